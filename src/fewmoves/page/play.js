// Moves the cards. Every step has passed the verifier, so no rule is checked here.
const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const PITCH = 116, FAN = 31, STEP_MS = 600;
const faces = [];
const numbered = (cards) => cards.map((card) => faces.push(card) - 1);
const count = (length) => [...Array(length).keys()];

// A pile is a place on the felt, and the step from one of its cards to the next.
const piles = {};
const perRow = game.columns.length > 10 ? 9 : game.columns.length;
game.columns.forEach((cards, index) => {
  piles[index + 1] = {
    x: (index % perRow) * PITCH, y: 215 + Math.floor(index / perRow) * 250, dy: FAN,
    label: index + 1, start: numbered(cards), faceDown: game.faceDown[index] ?? 0,
  };
});
const cellNames = Object.keys(game.cells);
cellNames.forEach((name, index) => {
  const start = numbered(game.cells[name] === null ? [] : [game.cells[name]]);
  piles[name] = { x: index * PITCH, y: 28, label: name.toLowerCase(), start };
});
const width = Math.max(perRow, cellNames.length + 4);
if (game.family === "freecell") {
  game.foundations.forEach((height, suit) => {
    const start = numbered(count(height).map((rank) => 4 * rank + suit));
    piles[`F${suit}`] = { x: (width - 4 + suit) * PITCH, y: 28, suit, start };
  });
} else {
  const start = numbered(game.hole === null ? [] : [game.hole]);
  piles.F = { x: (width - 1) * PITCH, y: 28, label: start.length ? "hole" : "removed", start };
}
if (game.family === "spider") {
  piles.S = { x: 0, y: 28, dx: 5, label: "stock", start: numbered(game.stock).reverse() };
}

function positionAfter(moves) {
  const cards = Object.fromEntries(Object.entries(piles).map(([n, pile]) => [n, [...pile.start]]));
  const down = new Set(Object.values(piles).flatMap((pile) => pile.start.slice(0, pile.faceDown ?? 0)));
  let moved = [], tallest = Math.max(...game.columns.map((column) => column.length));
  for (const step of game.steps.slice(0, moves)) {
    if (step.source === "S") {
      moved = cards.S.splice(-game.columns.length).reverse();
      moved.forEach((card, index) => cards[index + 1].push(card));
    } else {
      moved = cards[step.source].splice(-step.cards);
      down.delete(cards[step.source].at(-1));
      (cards[step.target] ?? cards[`F${faces[moved[0]] & 3}`]).push(...moved);
    }
    tallest = Math.max(tallest, ...game.columns.map((_, index) => cards[index + 1].length));
  }
  return { cards, down, moved, tallest };
}

const felt = element("felt");
const bottom = piles[game.columns.length].y + FAN * (positionAfter(Infinity).tallest - 1) + 150;
felt.setAttribute("viewBox", `-6 0 ${width * PITCH - 4} ${bottom}`);
felt.setAttribute("preserveAspectRatio", "xMidYMin meet");
felt.innerHTML =
  Object.values(piles).map(({ x, y, label, suit }) =>
    `<rect class="slot" x="${x}" y="${y}" width="100" height="140" rx="8"/>` +
    (label ? `<text class="label" x="${x + 50}" y="${y - 9}">${label}</text>`
           : `<g fill="#fff3">${pip(suit, x + 50, y + 70, 2.4)}</g>`)).join("") +
  faces.map((card) => `<g class="card">${cardFace(card)}</g>`).join("");
const drawn = [...felt.querySelectorAll(".card")];

const endings = { won: "Won", illegal: "Illegal", unfinished: "Unfinished", no_solution: "No moves" };
// The page counts the moves that a solution implies too, so its numbers can run ahead.
const reason = game.reason?.replace(/^move /, "written move ");
let shown = 0, timer = null;

function show(moves) {
  shown = Math.max(0, Math.min(game.steps.length, moves));
  const { cards, down, moved } = positionAfter(shown);
  const places = Object.entries(piles).flatMap(([name, { x, y, dx = 0, dy = 0 }]) =>
    cards[name].map((card, depth) => ({ card, x: x + depth * dx, y: y + depth * dy })));
  // Cards that just moved lie on top. Their order must be settled before they start to glide.
  places.sort((a, b) => moved.includes(a.card) - moved.includes(b.card));
  for (const { card } of places) felt.append(drawn[card]);
  felt.getBoundingClientRect();
  for (const { card, x, y } of places) {
    drawn[card].style.transform = `translate(${x}px, ${y}px)`;
    drawn[card].classList.toggle("moved", moved.includes(card));
    drawn[card].classList.toggle("down", down.has(card));
  }
  const isOver = shown === game.steps.length;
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

const actions = {
  first: () => goTo(0),
  back: () => goTo(shown - 1),
  forward: () => goTo(shown + 1),
  last: () => goTo(Infinity),
  play: () => {
    if (!timer && shown === game.steps.length) show(0);
    setPlaying(!timer);
  },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", " ": "play" };
for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
addEventListener("keydown", (event) => {
  const isButtonPress = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!keys[event.key] || isButtonPress || event.altKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
element("slider").max = game.steps.length;
element("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
// An address that ends in #20 opens after move 20.
show(Number(location.hash.slice(1)) || 0);
