// Lays the cards out. Every step has passed the verifier, so no rule is checked here.
const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const felt = element("felt");
const count = (length) => [...Array(length).keys()];
const columnNames = game.columns.map((_, index) => String(index + 1));

// Spider has several of each card, so a card is known by its index in `faces`.
const faces = [];
const numbered = (cards) => cards.map((card) => faces.push(card) - 1);
const piles = {};
game.columns.forEach((cards, index) => {
  piles[index + 1] = { label: index + 1, start: numbered(cards), faceDown: game.faceDown[index] };
});
const leftShelf = Object.keys(game.cells), rightShelf = [];
for (const [name, card] of Object.entries(game.cells)) {
  piles[name] = { label: name.toLowerCase(), start: numbered(card === null ? [] : [card]) };
}
if (game.piles.foundations === "suits") {
  game.foundations.forEach((height, suit) => {
    piles[`F${suit}`] = { suit, start: numbered(count(height).map((rank) => 4 * rank + suit)) };
    rightShelf.push(`F${suit}`);
  });
} else {
  const start = numbered(game.hole === null ? [] : [game.hole]);
  piles.F = { label: start.length ? "hole" : "removed", start };
  rightShelf.push("F");
}
if (game.piles.stock !== "none") {
  piles.S = { dx: 5, label: "stock", start: numbered(game.stock).reverse() };
  leftShelf.push("S");
}

const targetOf = (step, card) => (step.target in piles ? step.target : `F${faces[card] & 3}`);

function positionAfter(moves) {
  const cards = Object.fromEntries(Object.entries(piles).map(([n, pile]) => [n, [...pile.start]]));
  const down = new Set(Object.values(piles).flatMap((pile) => pile.start.slice(0, pile.faceDown ?? 0)));
  let moved = [], tallest = Math.max(...game.columns.map((column) => column.length));
  const made = game.steps.slice(0, moves).flatMap((step) => [step, ...step.automatic]);
  for (const step of [...game.automatic, ...made]) {
    if (step.source === "S") {
      moved = cards.S.splice(-game.columns.length).reverse();
      moved.forEach((card, index) => cards[index + 1].push(card));
    } else {
      moved = cards[step.source].splice(-step.cards);
      down.delete(cards[step.source].at(-1));
      cards[targetOf(step, moved[0])].push(...moved);
    }
    tallest = Math.max(tallest, ...columnNames.map((name) => cards[name].length));
  }
  return { cards, down, moved, tallest };
}

// A card is 100 by 140. `fan` is how much of a covered card shows, if its column has the room.
const ROOMY = { pitch: 116, fan: 31, label: 32, face: cardFace };
const COMPACT = { pitch: 104, fan: 48, label: 36, face: compactFace };
const LEAST_ROOMY_CARD_PX = 64, TALLEST = Math.max(2, positionAfter(Infinity).tallest);
let style, columnRoom, drawn;

// Gives each pile its place, and returns the size of the whole.
function arrange(box, rows) {
  const { pitch, fan, label } = style;
  const perRow = Math.ceil(columnNames.length / rows);
  const shelfPiles = leftShelf.length + rightShelf.length;
  const hasTwoShelves = style === COMPACT && shelfPiles > Math.max(perRow, 8) && box.height > box.width;
  const across = Math.max(perRow, hasTwoShelves ? leftShelf.length : shelfPiles);
  const put = (name, index, y) => Object.assign(piles[name], { x: index * pitch, y });
  const shelfHeight = 148 + label, top = label + shelfHeight * (hasTwoShelves ? 2 : 1);
  rightShelf.forEach((name, index) => put(name, across - rightShelf.length + index, label));
  leftShelf.forEach((name, index) => put(name, index, top - shelfHeight));

  // A tall column is squeezed before all the cards are made smaller for its sake.
  const width = across * pitch + 4;
  const wanted = fan * (TALLEST - 1), least = Math.min(wanted, fan * 7);
  const free = (width * box.height / box.width - top + label) / rows - shelfHeight;
  columnRoom = Math.max(least, Math.min(wanted, free));
  const rowHeight = shelfHeight + columnRoom;
  columnNames.forEach((name, i) => put(name, i % perRow, top + Math.floor(i / perRow) * rowHeight));
  return { width, height: top - label + rows * rowHeight };
}

const scaleIn = (box, size) => Math.min(box.width / size.width, box.height / size.height);

// Over ten columns may lie in several rows: as many as make the cards largest.
function arrangeBest(box) {
  const scales = (columnNames.length > 10 ? [1, 2, 3] : [1]).map((rows) => scaleIn(box, arrange(box, rows)));
  return arrange(box, 1 + Math.max(0, scales.indexOf(Math.max(...scales))));
}

function layOut() {
  const box = felt.getBoundingClientRect();
  style = ROOMY;
  let size = arrangeBest(box);
  if (100 * scaleIn(box, size) < LEAST_ROOMY_CARD_PX) {
    style = COMPACT;
    size = arrangeBest(box);
  }
  felt.classList.toggle("compact", style === COMPACT);
  felt.setAttribute("viewBox", `${48 - style.pitch / 2} 0 ${size.width} ${size.height}`);
  felt.setAttribute("preserveAspectRatio", "xMidYMin meet");
  felt.innerHTML =
    Object.values(piles).map(({ x, y, label, suit }) =>
      `<rect class="slot" x="${x}" y="${y}" width="100" height="140" rx="8"/>` +
      (label ? `<text class="label" x="${x + 50}" y="${y - 9}">${label}</text>`
             : `<g fill="#fff3">${pip(suit, x + 50, y + 70, 2.4)}</g>`)).join("") +
    faces.map((card) => `<g class="card">${style.face(card)}</g>`).join("");
  drawn = [...felt.querySelectorAll(".card")];
}

// The corner of the card at this depth in a pile of this size.
function placeOf(name, depth, size) {
  const { x, y, dx = 0 } = piles[name];
  const dy = columnNames.includes(name) ? Math.min(style.fan, columnRoom / Math.max(1, size - 1)) : 0;
  return { x: x + depth * dx, y: y + depth * dy };
}

function drawCards({ cards, down, moved }) {
  const places = Object.entries(cards).flatMap(([name, pile]) =>
    pile.map((card, depth) => ({ card, ...placeOf(name, depth, pile.length) })));
  // Cards that just moved lie on top. Their order must be settled before they start to glide.
  places.sort((a, b) => moved.includes(a.card) - moved.includes(b.card));
  for (const { card } of places) felt.append(drawn[card]);
  // Cards that were only just made must not glide in from the corner.
  if (drawn.every((card) => card.style.transform)) felt.getBoundingClientRect();
  for (const { card, x, y } of places) {
    drawn[card].style.transform = `translate(${x}px, ${y}px)`;
    drawn[card].classList.toggle("moved", moved.includes(card));
    drawn[card].classList.toggle("down", down.has(card));
  }
}

