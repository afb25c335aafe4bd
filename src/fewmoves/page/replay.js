// The controls that step through the game.
const STEP_MS = 600;
const steps = data.table.steps.slice(1);
const endings = { won: "Won", illegal: "Illegal", unfinished: "Unfinished", no_solution: "No moves" };
// The page counts the moves that a solution implies too, so its numbers can run ahead.
const reason = data.reason?.replace(/^move /, "written move ");
// Each is called with the position whenever one is shown.
const views = [drawCards];
let shown = 0, timer = null;

function show(moves) {
  shown = Math.max(0, Math.min(steps.length, moves));
  const position = positionAfter(data.table, shown), isOver = shown === steps.length;
  for (const view of views) view(position);
  element("slider").value = shown;
  element("counter").textContent = `${shown} / ${steps.length}`;
  element("caption").textContent = shown ? `${shown}. ${steps[shown - 1].text}` : "The start";
  element("ending").className = data.outcome;
  element("ending").textContent =
    isOver ? [endings[data.outcome], reason].filter(Boolean).join(": ") : "";
  if (isOver) setPlaying(false);
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = isPlaying ? setInterval(() => show(shown + 1), STEP_MS) : null;
  element("play").textContent = isPlaying ? "Pause" : "Play";
}

function goTo(moves) {
  setPlaying(false);
  show(moves);
}

control("first", "Home", () => goTo(0));
control("back", "ArrowLeft", () => goTo(shown - 1));
control("forward", "ArrowRight", () => goTo(shown + 1));
control("last", "End", () => goTo(Infinity));
control("play", " ", () => {
  if (!timer && shown === steps.length) show(0);
  setPlaying(!timer);
});
element("slider").max = steps.length;
element("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));

element("title").textContent = document.title;
setTable(data.table);
const tallest = data.table.steps.flatMap(({ piles }) => columnNames.map((name) => piles[name]))
  .reduce((most, pile) => Math.max(most, pile?.length ?? 0), 2);

function redraw(moves) {
  layOut(tallest - 1, 7);
  show(moves);
}

addEventListener("resize", () => redraw(shown));
// An address that ends in #20 opens after move 20.
addEventListener("DOMContentLoaded", () => redraw(Math.trunc(location.hash.slice(1)) || 0));

