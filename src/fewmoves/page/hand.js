// Moving cards by mouse, touch or keyboard. The server lists the legal moves, and a gesture picks one.
const DRAG_PX = 6, DROP_REACH = 120;

// The cards that are picked up, as { source, cards }. `cards` is null if only the pile was named.
let held = null;
// The pile that the arrow keys have reached.
let cursor = null;
// From a press until its release: where it began, and the cards that follow the pointer.
let press = null;

const positionShown = () => (draft ? draftPosition() : here().view.position);
const pilesInOrder = () => [...leftShelf, ...rightShelf, ...columnNames];
// Any foundation stands for the one that a card belongs on.
const asTarget = (name) => (isHome(name) ? "F" : name);

// The legal moves of the held cards, the longest run first.
function movesOf({ source, cards }) {
  const isMeant = (move) => move.source === source && (cards === null || move.cards === cards);
  return here().view.legalMoves.filter(isMeant).sort((a, b) => b.cards - a.cards);
}

// Where a second tap sends the cards: home, onto a card, to a cell, or else to an empty column.
function likeliestMove(moves) {
  const { cards } = positionShown();
  const rank = ({ target }) => (target === "F" ? 0 : isCell(target) ? 2 : cards[target].length ? 1 : 3);
  return moves.toSorted((a, b) => rank(a) - rank(b))[0];
}

// Spells any move, so that the server can say why it is illegal.
function spell({ source, cards }, target) {
  return source + (isColumn(source) && isColumn(target) ? "-" : "") + target + (cards > 1 ? `x${cards}` : "");
}

function moveHeld(cardsHeld, name, isExact) {
  const target = asTarget(name), isThere = (move) => move.target === target;
  // A tap on a column's last card also stands for the run that it ends.
  const move = movesOf(cardsHeld).find(isThere) ?? (!isExact && movesOf({ ...cardsHeld, cards: null }).find(isThere));
  if (move) return play(move.move);
  held = null;
  if (name === "S" || name === "W" || (isHome(cardsHeld.source) && !isColumn(name))) return redraw();
  return play(spell(cardsHeld, target));
}

// A tap, a click or a key has chosen a pile, and perhaps so many of its cards.
function choosePile(name, cards = null) {
  hinted = null;
  if (name === "S") return play("S");
  const position = positionShown(), pile = position.cards[name];
  if (held && held.source !== name && name !== "W") return moveHeld(held, name, false);
  if (held?.source === name && (cards === null || cards === held.cards)) {
    const move = likeliestMove(movesOf(held));
    if (move) return play(move.move);
    held = null;
  } else {
    held = pile.length ? { source: name, cards } : null;
    // The hole and Spider's removed runs are the only place for their cards, so one tap will do.
    const moves = held ? movesOf(held) : [];
    if ("F" in corners && moves.length === 1 && moves[0].target === "F") return play(moves[0].move);
    if (held && !movesOf({ source: name, cards: null }).length) {
      say(`${cardName(table.faces[pile.at(-1)])} has no move.`, "refused");
      held = null;
    }
  }
  if (held) say(`${describePile(name, held.cards ?? 1)}. Where to?`);
  drawMarks();
}

function describePile(name, cards) {
  const position = positionShown(), faceUp = position.cards[name].slice(faceDownIn(name, position));
  const names = faceUp.slice(-cards).map((card) => cardName(table.faces[card]));
  return `${asSentence(pileInWords(name)).slice(0, -1)}: ${names.join(" ") || (position.cards[name].length ? "face down" : "empty")}`;
}

function pileInWords(name) {
  if (isColumn(name) || isCell(name)) return `${isCell(name) ? "cell" : "column"} ${name.toLowerCase()}`;
  return { S: "the stock", W: "the waste" }[name] ?? (table.foundations === "hole" ? "the hole" : "the foundation");
}

function drawMarks() {
  const position = positionShown(), marks = [], inHand = press?.dragged ? press.held : held;
  if (inHand) {
    const targets = new Set(movesOf(inHand).map((move) => landingOf(move, position)));
    marks.push(...[...targets].map((name) => outline("target", name, 1, position)));
  }
  if (held) marks.push(outline("held", held.source, held.cards ?? 1, position));
  if (cursor in corners) marks.push(outline("cursor", cursor, 1, position));
  if (hinted) marks.push(arrow("better", hinted, position));
  element("marks").innerHTML = marks.join("");
}

// Pointers.

function pointOf({ clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(felt.getScreenCTM().inverse());
}

// The pile at a point, and how many of its cards lie from that point on. A column reaches down
// through all of its room.
function pileAt({ x, y }) {
  const position = positionShown(), margin = (style.pitch - 100) / 2;
  const name = pilesInOrder().find((each) => {
    const corner = corners[each], bottom = corner.y + 140 + (isColumn(each) ? columnRoom : 0);
    return x >= corner.x - margin && x <= placeOf(each, position).x + 100 + margin && y >= corner.y && y <= bottom;
  });
  if (!name) return null;
  const pile = position.cards[name];
  if (!isColumn(name) || !pile.length) return { source: name, cards: 1 };
  const depth = depthAt(name, position, y);
  return { source: name, cards: Math.max(1, pile.length - Math.max(depth, faceDownIn(name, position))) };
}

// The depth of the card that shows at this height in a column.
const depthAt = (name, position, y) => position.cards[name].findLastIndex((_, depth) => placeOf(name, position, depth).y <= y);

// The pile on which a dragged card with this corner is dropped. One that takes it is preferred.
function dropTarget(corner, cardsHeld) {
  const position = positionShown();
  const distanceTo = (name) => {
    const top = corners[name].y, last = placeOf(name, position);
    return Math.hypot(corner.x - last.x, Math.max(0, top - corner.y, corner.y - last.y - (isColumn(name) ? 100 : 0)));
  };
  const near = pilesInOrder().filter((name) => distanceTo(name) < DROP_REACH).sort((a, b) => distanceTo(a) - distanceTo(b));
  if (near[0] === cardsHeld.source) return null;
  const takesIt = (name) => movesOf(cardsHeld).some(({ target }) => target === asTarget(name));
  return near.find((name) => takesIt(name) && distanceTo(name) < 0.7 * DROP_REACH) ?? near[0];
}

felt.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.isPrimary || !(draft || here())) return;
  stopLine();
  felt.setPointerCapture(event.pointerId);
  press = { event, node: here(), held: pileAt(pointOf(event)), dragged: null };
  cursor = null;
});

felt.addEventListener("pointermove", (event) => {
  if (!press?.held || !event.isPrimary || draft || press.node !== here()) return;
  const { source, cards } = press.held, position = positionShown(), pile = position.cards[source];
  if (!press.dragged) {
    const isFar = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > DRAG_PX;
    const mayLeave = source !== "S" && (!isHome(source) || movesOf(press.held).length > 0);
    if (!isFar || !mayLeave || !pile.length) return;
    press.dragged = pile.slice(-cards).map((card) => drawn[card]);
    held = hinted = null;
    drawMarks();
    felt.append(...press.dragged);
  }
  const from = pointOf(press.event), to = pointOf(event);
  press.dragged.forEach((card, index) => {
    const place = placeOf(source, position, pile.length - cards + index);
    const corner = { x: place.x + to.x - from.x, y: place.y + to.y - from.y };
    card.classList.add("dragged");
    card.style.transform = `translate(${corner.x}px, ${corner.y}px)`;
    if (index === 0) press.corner = corner;
  });
});

function release(event) {
  if (!press || !event.isPrimary) return;
  const { node, held: pressed, dragged, corner } = press, isDone = event.type === "pointerup";
  press = null;
  if (draft) return pressed && isDone && tapDraftPile(pressed.source, pointOf(event).y);
  for (const card of dragged ?? []) card.classList.remove("dragged");
  // A card that was drawn anew during the drag has left its old element behind.
  for (const card of dragged ?? []) (drawn.includes(card) ? element("cards").append(card) : card.remove());
  act(() => {
    if (pressed && isDone && !dragged) return choosePile(pressed.source, pressed.cards);
    const target = dragged && isDone && node === here() && dropTarget(corner, pressed);
    if (target) return moveHeld(pressed, target, true);
    held = null;
    return redraw();
  });
}

felt.addEventListener("pointerup", release);
felt.addEventListener("pointercancel", release);

// Keys.

function neighbourOf(name, key) {
  const names = pilesInOrder(), index = names.indexOf(name);
  if (index < 0) return columnNames[0];
  return names.at((index + (key === "ArrowRight" ? 1 : -1)) % names.length);
}

// Returns the action of a key, if it has one.
function actionOfKey(key) {
  const name = key === "0" ? "10" : key.toUpperCase();
  if (name in corners) return () => choosePile(name);
  if (name === "F") return () => held && moveHeld(held, name, false);
  if (key === "Enter" || key === " ") return () => cursor in corners && choosePile(cursor);
  if (key === "Escape") return () => {
    held = hinted = cursor = null;
    drawMarks();
  };
  if (key === "ArrowLeft" || key === "ArrowRight") return () => {
    cursor = neighbourOf(cursor, key);
    // Enter must now reach the cards, and not the button that was pressed last.
    felt.focus();
    say(describePile(cursor, isColumn(cursor) ? Infinity : 1));
    drawMarks();
  };
  if (key === "ArrowUp" || key === "ArrowDown") return () => {
    if (!held) return;
    const most = movesOf({ ...held, cards: null })[0].cards;
    held.cards = Math.max(1, Math.min(most, (held.cards ?? 1) + (key === "ArrowUp" ? 1 : -1)));
    say(`${describePile(held.source, held.cards)}. Where to?`);
    drawMarks();
  };
  return null;
}

addEventListener("keydown", (event) => {
  const action = here() && !draft && !event.defaultPrevented && !isForOthers(event) && actionOfKey(event.key);
  if (!action) return;
  event.preventDefault();
  actForPlayer(action);
});

