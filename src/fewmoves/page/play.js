// The controls that step through the game.
const STEP_MS = 600;
const endings = { won: "Won", illegal: "Illegal", unfinished: "Unfinished", no_solution: "No moves" };
// The page counts the moves that a solution implies too, so its numbers can run ahead.
const reason = game.reason?.replace(/^move /, "written move ");
// Each is called with the position whenever one is shown.
const views = [drawCards];
let shown = 0, timer = null;

function show(moves) {
  shown = Math.max(0, Math.min(game.steps.length, moves));
  const position = positionAfter(shown), isOver = shown === game.steps.length;
  for (const view of views) view(position);
  element("slider").value = shown;
  element("counter").textContent = `${shown} / ${game.steps.length}`;
  element("caption").textContent = shown ? `${shown}. ${game.steps[shown - 1].text}` : "The start";
  element("ending").className = game.outcome;
  element("ending").textContent =
    isOver ? [endings[game.outcome], reason].filter(Boolean).join(": ") : "";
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

// Gives a button and its key their action.
function control(id, key, action) {
  element(id).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const isButtonPress = event.key === " " && event.target instanceof HTMLButtonElement;
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (event.key.toLowerCase() !== key.toLowerCase() || isButtonPress || isShortcut) return;
    event.preventDefault();
    action();
  });
}

control("first", "Home", () => goTo(0));
control("back", "ArrowLeft", () => goTo(shown - 1));
control("forward", "ArrowRight", () => goTo(shown + 1));
control("last", "End", () => goTo(Infinity));
control("play", " ", () => {
  if (!timer && shown === game.steps.length) show(0);
  setPlaying(!timer);
});
element("slider").max = game.steps.length;
element("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));

function redraw(moves) {
  layOut();
  show(moves);
}

addEventListener("resize", () => redraw(shown));
// An address that ends in #20 opens after move 20.
addEventListener("DOMContentLoaded", () => redraw(Math.trunc(location.hash.slice(1)) || 0));

