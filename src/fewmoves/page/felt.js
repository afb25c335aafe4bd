// What every page shares: the drawing of the table that table.py describes, and a few controls.
// A position is { cards, down, moved }: each pile's cards, each column's count of face-down cards,
// and the cards that have just moved.
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const count = (length) => [...Array(length).keys()];
const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const felt = element("felt");
felt.innerHTML = '<g id="slots"></g><g id="cards"></g><g id="marks"></g>';

const isColumn = (name) => /^\d/.test(name);
const isHome = (name) => name[0] === "F";
const isCell = (name) => /^[A-EG-L]$/.test(name);

// A card is 100 by 140. `fan` is how much of a covered card shows, if its column has the room.
const ROOMY = { pitch: 116, fan: 31, label: 32, face: cardFace };
const COMPACT = { pitch: 104, fan: 48, label: 36, face: compactFace };
const LEAST_ROOMY_CARD_PX = 64;
// The share of a fan that a card needs if only its back shows.
const BACK_FAN = 0.35;

let table, columnNames, leftShelf, rightShelf;
// Set by `layOut`: each pile's corner, how far a column may reach, and each card's element.
let style, corners, columnRoom, drawn;

function setTable(next) {
  table = next;
  const names = Object.keys(table.steps[0].piles);
  columnNames = names.filter(isColumn);
  rightShelf = names.filter(isHome);
  leftShelf = names.filter((name) => !isColumn(name) && !isHome(name));
  drawn = null;
}

function positionAfter({ steps }, moves) {
  const cards = {};
  for (const { piles } of steps.slice(0, moves + 1)) Object.assign(cards, piles);
  return { cards, down: steps[moves].down, moved: steps[moves].moved };
}

const hasWaste = () => leftShelf.includes("W");
const faceDownIn = (name, { cards, down }) =>
  name === "S" ? cards.S.length : (isColumn(name) && down[name - 1]) || 0;

// How many places a pile takes on its shelf. The waste and Spider's stock are spread out.
const spanOf = (name) => (name === "W" || (name === "S" && !hasWaste()) ? 2 : 1);

// Gives each pile its place, and returns the size of the whole.
function arrange(box, rows, maySplitShelf, wantedFans, leastFans) {
  const { pitch, fan, label } = style;
  const perRow = Math.ceil(columnNames.length / rows);
  const left = leftShelf.reduce((sum, name) => sum + spanOf(name), 0), shelf = left + rightShelf.length;
  const hasTwoShelves = maySplitShelf && shelf > Math.max(perRow, 8);
  const across = Math.max(perRow, hasTwoShelves ? left : shelf);
  const put = (name, index, y) => (corners[name] = { x: index * pitch, y });
  const shelfHeight = 148 + label, top = label + shelfHeight * (hasTwoShelves ? 2 : 1);
  corners = {};
  leftShelf.forEach((name, index) => put(name, index, top - shelfHeight));
  rightShelf.forEach((name, index) => put(name, across - rightShelf.length + index, label));

  // A tall column is squeezed before all the cards are made smaller for its sake.
  const width = across * pitch + 4;
  const free = (width * box.height / box.width - top + label) / rows - shelfHeight;
  columnRoom = Math.min(fan * wantedFans, Math.max(fan * leastFans, free));
  const rowHeight = shelfHeight + columnRoom;
  columnNames.forEach((name, index) =>
    put(name, (across - perRow) / 2 + index % perRow, top + Math.floor(index / perRow) * rowHeight));
  return { width, height: top - label + rows * rowHeight };
}

// Fits the table to the screen. A column gets room for `wantedFans` covered cards if that costs
// nothing, and for `leastFans` in any case.
function layOut(wantedFans, leastFans) {
  const box = felt.getBoundingClientRect(), oldStyle = style;
  const scaleOf = (size) => Math.min(box.width / size.width, box.height / size.height);
  // Over ten columns may lie in several rows, and many cells on a shelf of their own.
  const shapes = (columnNames.length > 10 ? [1, 2, 3] : [1]).flatMap((rows) => [[rows, false], [rows, true]]);
  const inShape = (shape) => arrange(box, ...shape, wantedFans, leastFans);
  let size;
  for (style of [ROOMY, COMPACT]) {
    const scales = shapes.map((shape) => scaleOf(inShape(shape)));
    size = inShape(shapes[Math.max(0, scales.indexOf(Math.max(...scales)))]);
    if (100 * scaleOf(size) >= LEAST_ROOMY_CARD_PX) break;
  }
  felt.classList.toggle("compact", style === COMPACT);
  felt.setAttribute("viewBox", `${48 - style.pitch / 2} 0 ${size.width} ${size.height}`);
  felt.setAttribute("preserveAspectRatio", "xMidYMin meet");
  if (drawn && style === oldStyle) return;
  element("cards").innerHTML = table.faces.map((face) =>
    `<g class="card" data-card="${cardName(face)}">${style.face(face)}</g>`).join("");
  drawn = [...element("cards").children];
}

// How far down its column a card lies, in fans, if nothing is squeezed.
function fansAbove(name, depth, position) {
  const backs = felt.classList.contains("backs") ? Math.min(depth, faceDownIn(name, position)) : 0;
  return depth - backs * (1 - BACK_FAN);
}

// The corner of the card at this depth in its pile. The last card's is the default.
function placeOf(name, position, depth = Math.max(0, position.cards[name].length - 1)) {
  const { x, y } = corners[name], size = position.cards[name].length;
  if (name === "W") return { x: x + 42 * Math.max(0, depth - Math.max(0, size - 3)), y };
  if (name === "S") return { x: x + (hasWaste() ? 0 : 20 * Math.min(5, Math.floor(depth / columnNames.length))), y };
  if (!isColumn(name)) return { x, y };
  const fan = Math.min(style.fan, columnRoom / Math.max(1, fansAbove(name, size - 1, position)));
  return { x, y: y + fan * fansAbove(name, depth, position) };
}

function slotOf(name, { cards }) {
  const { x, y } = corners[name], suit = isHome(name) ? SUIT_LETTERS.indexOf(name[1]) : -1;
  const labels = { F: table.foundations === "hole" ? "hole" : "removed", W: "waste" };
  const label = name === "S" ? `stock ${cards.S.length}` : labels[name] ?? name.toLowerCase();
  const turnsOver = name === "S" && cards.W?.length;
  return `<rect class="slot" data-pile="${name}" x="${x}" y="${y}" width="100" height="140" rx="8"/>` +
    (suit < 0 ? `<text class="label" x="${x + 50}" y="${y - 9}">${label}</text>`
              : `<g fill="#fff3">${pip(suit, x + 50, y + 70, 2.4)}</g>`) +
    (turnsOver ? `<path class="turn" d="M${x + 72} ${y + 56}a26 26 0 1 0 4 18m-2-34v18h-18"/>` : "");
}

function drawCards(position) {
  const { cards, moved } = position;
  element("slots").innerHTML = Object.keys(cards).map((name) => slotOf(name, position)).join("");
  const places = Object.entries(cards).flatMap(([name, pile]) => pile.map((card, depth) =>
    ({ card, isDown: depth < faceDownIn(name, position), ...placeOf(name, position, depth) })));
  // Cards that just moved lie on top. Their order must be settled before they start to glide.
  places.sort((a, b) => moved.includes(a.card) - moved.includes(b.card));
  const onTable = new Set(places.map(({ card }) => drawn[card]));
  element("cards").append(...onTable);
  // Cards that were only just made must not glide in from the corner.
  if ([...onTable].every((card) => card.style.transform)) felt.getBoundingClientRect();
  for (const card of drawn) card.classList.toggle("absent", !onTable.has(card));
  for (const { card, isDown, x, y } of places) {
    drawn[card].style.transform = `translate(${x}px, ${y}px)`;
    drawn[card].classList.toggle("moved", moved.includes(card) && !isDown);
    drawn[card].classList.toggle("down", isDown);
  }
}

// The pile on which a move's cards land.
function landingOf({ source, target, cards }, position) {
  // Spider's stock deals to every column, so the middle one stands for them all.
  if (source === "S") return hasWaste() ? "W" : columnNames[columnNames.length >> 1];
  if (target in corners) return target;
  return `F${SUIT_LETTERS[table.faces[position.cards[source].at(-cards)] & 3]}`;
}

// A frame around so many cards at the end of a pile, or around its empty place.
function outline(kind, name, cards, position) {
  const first = placeOf(name, position, Math.max(0, position.cards[name].length - cards));
  const height = placeOf(name, position).y - first.y + 140;
  return `<rect class="${kind}" x="${first.x}" y="${first.y}" width="100" height="${height}" rx="8"/>`;
}

// A frame around the cards that move, and a curve to where they land.
function arrow(kind, move, position) {
  const from = placeOf(move.source, position), to = placeOf(landingOf(move, position), position);
  const [x1, y1, x2, y2] = [from.x + 50, from.y + 90, to.x + 50, to.y + 90];
  const [bendX, bendY] = [(x1 + x2) / 2 + (y1 - y2) / 8, (y1 + y2) / 2 + Math.abs(x2 - x1) / 8];
  const angle = (Math.atan2(y2 - bendY, x2 - bendX) * 180) / Math.PI;
  return `<g class="arrow ${kind}">${outline("", move.source, move.cards, position)}
    <path class="shaft" d="M${x1} ${y1}Q${bendX} ${bendY} ${x2} ${y2}"/>
    <path d="M-24-15L0 0L-24 15" transform="translate(${x2} ${y2}) rotate(${angle})"/></g>`;
}

// The text may be a user's own, so it never passes through innerHTML.
function addTo(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

// Lights a row of the list of moves, or none, and scrolls to it.
function markRow(row) {
  const list = element("moves"), old = list.querySelector("[aria-current]");
  if (old === row) return;
  old?.removeAttribute("aria-current");
  if (!row) return;
  row.setAttribute("aria-current", "step");
  const fromTop = row.offsetTop - list.scrollTop;
  if (fromTop < 0 || fromTop + row.offsetHeight > list.clientHeight) {
    list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }
}

// Whether a key is meant for the browser, a dialog or a button, and not for the page's shortcuts.
function isForOthers(event) {
  const isButtonPress = [" ", "Enter"].includes(event.key) && event.target.matches?.("button, [type=checkbox]");
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  return isButtonPress || isShortcut || document.querySelector("dialog[open]") !== null;
}

// Gives a button and its key their action. The key works only while the button shows.
function control(id, key, action) {
  element(id).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const isOurs = event.key.toLowerCase() === key.toLowerCase() && !isForOthers(event);
    if (!isOurs || element(id).closest("[hidden]")) return;
    event.preventDefault();
    action();
  });
}

