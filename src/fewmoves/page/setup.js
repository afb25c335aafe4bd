// Choosing a game: by its deal's number, from pasted text, or card by card.
const METRICS = {
  runs: "A run counts as one",
  cards: "Each card counts as one",
  player: "Safe cards go home for free",
};
const chooser = element("chooser");

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

function nameOfGame(game) {
  const words = game.split("-").map((word) => (word === "and" ? word : capitalised(word)));
  return words.join(" ").replace("Freecell", "FreeCell").replace(/Bakers$/, "Bakers Game").replace("Bakers", "Baker's");
}

// Fills the dialog's lists for the game that is selected. `game` may set their values.
function offerRules(game = {}) {
  const { rules, metrics } = data.games[element("game").value];
  const metric = metrics.includes(game.metric) ? game.metric : metrics[0];
  element("metric").replaceChildren(...metrics.map((name) => new Option(METRICS[name], name, false, name === metric)));
  element("metricLabel").hidden = metrics.length === 1;
  element("rules").replaceChildren();
  for (const [name, { own, choices }] of Object.entries(rules)) {
    const label = addTo(element("rules"), "label", nameOfSetting(name));
    const list = Object.assign(addTo(label, "select"), { name });
    list.append(...choices.map((value) => new Option(nameOfValue(name, value), value, false, value === (game[name] ?? own))));
  }
  // A game with few rules has room to show them, and so does one whose rules were changed.
  const isShort = Object.keys(rules).length <= 4;
  element("rules").parentElement.open = isShort || Object.keys(rules).some((name) => name in game);
}

// Only the rules that were changed or asked for are named, so that a pasted board may set the others.
function chosenRules() {
  const game = { game: element("game").value, metric: element("metric").value };
  for (const list of element("rules").querySelectorAll("select")) {
    const { own, choices } = data.games[game.game].rules[list.name];
    const value = choices[list.selectedIndex];
    if (value !== own || list.classList.contains("asked")) game[list.name] = value;
  }
  return game;
}

// The size of a deck that was pasted is no choice of the player's, and would refuse the next board.
function rulesToOffer() {
  const { ranks, columns, ...others } = gameBeingPlayed();
  return { ...chosenSoFar(), ...others };
}

function openChooser(game = rulesToOffer(), text = "") {
  stopLine();
  element("game").value = Object.hasOwn(data.games, game.game) ? game.game : "freecell";
  element("game").classList.remove("asked");
  offerRules(game);
  element("deal").value = "";
  element("pasted").value = text;
  const format = choicesOf("board_format").includes(game.board_format) ? game.board_format : "auto";
  element("boardFormat").value = format;
  element("boardFormat").parentElement.hidden = format === "auto";
  element("refusal").textContent = "";
  element("remedies").replaceChildren();
  if (!chooser.open) chooser.showModal();
}

// Closes the dialog if the action succeeds, and else shows why it did not.
function fromChooser(action) {
  act(async () => {
    try {
      await action();
      chooser.close();
      felt.focus();
    } catch (error) {
      showRefusal(error);
    }
  });
}

element("game").append(...Object.keys(data.games).map((game) => new Option(nameOfGame(game), game)));
element("game").addEventListener("change", () => offerRules({ metric: element("metric").value }));
element("deal").addEventListener("input", () => (element("pasted").value = ""));
element("pasted").addEventListener("input", () => (element("deal").value = ""));
element("close").addEventListener("click", () => chooser.close());
// An address that held no game gives way to that of the game which is still on the table.
chooser.addEventListener("close", () => here() && history.replaceState(null, "", addressOfGame()));
element("setUp").addEventListener("click", () => fromChooser(() => openEditor(chosenRules())));
element("choices").addEventListener("submit", (event) => {
  event.preventDefault();
  const pasted = element("pasted").value;
  const game = { ...chosenRules(), board: pasted.trim() ? pasted : element("deal").value.trim() || "random" };
  if (pasted.trim() && element("boardFormat").value !== "auto") game.board_format = element("boardFormat").value;
  fromChooser(() => openGame(game));
});
control("new", "n", () => openChooser());
addEventListener("paste", (event) => {
  const board = event.clipboardData.getData("text");
  if (!chooser.open && board.trim()) actForPlayer(() => openPasted(board));
});

// The rules stay as they are. Those that the last board set give way only to a board that cannot be
// read under them, such as one of another deck.
async function openPasted(board) {
  const game = gameBeingPlayed();
  try {
    await openGame({ ...game, board });
  } catch (error) {
    await openGame({ ...chosenSoFar(), board }).catch(() => {
      openChooser(game, board);
      showRefusal(error);
    });
  }
}

// The editor. Its draft has the game's keywords, the pile that is chosen, each placing of cards so
// far as { name, cards, isDown }, and a rank that was typed.
let draft = null;

const mayDropDraft = () => !draft?.placings.length || confirm("Discard the cards that you have set up?");

async function openEditor(game) {
  // Any deal has the game's piles and its deck.
  const reply = await ask("position", { ...game, board: 1 });
  if (!mayDropDraft()) return;
  stopSearch();
  hinted = null;
  setTable(reply.table);
  draft = { game, pile: columnNames[0], placings: [], typed: "", hasFaceDown: "face_down" in reply.board };
  const faces = [...new Set(table.faces)].sort((a, b) => (a & 3) - (b & 3) || a - b);
  element("palette").replaceChildren();
  element("palette").style.setProperty("--ranks", (Math.max(...faces) >> 2) + 1);
  for (const face of faces) {
    const suit = face & 3, button = addTo(element("palette"), "button", RANK_NAMES[face >> 2]);
    button.insertAdjacentHTML("beforeend", `<svg viewBox="-11 -11 22 22">${pip(suit, 0, 0, 1)}</svg>`);
    Object.assign(button, { value: face, ariaLabel: cardName(face), className: suit % 3 ? "red" : "" });
    button.addEventListener("click", () => place(face));
  }
  element("faceDown").checked = false;
  element("faceDownLabel").hidden = !draft.hasFaceDown;
  element("title").textContent = `Set up ${nameOfGame(game.game)}`;
  showEditor(true);
  tallestFans = 0;
  chooseDraftPile(draft.pile);
}

function showEditor(isShown) {
  element("editing").hidden = !isShown;
  element("playing").hidden = element("peeking").hidden = isShown;
  felt.classList.toggle("backs", !isShown && !element("peek").checked);
}

function closeEditor() {
  draft = null;
  element("title").textContent = document.title;
  showEditor(false);
}

function draftPosition() {
  const cards = Object.fromEntries(pilesInOrder().map((name) => [name, []]));
  const down = columnNames.map(() => 0);
  for (const { name, cards: placed, isDown } of draft.placings) {
    // The stock is entered in the order in which its cards will come.
    if (name === "S") cards.S.unshift(...placed);
    else cards[name].push(...placed);
    if (isDown && isColumn(name)) down[name - 1] = cards[name].length;
  }
  return { cards, down, moved: [] };
}

function spareCard(face) {
  const placed = new Set(draft.placings.flatMap(({ cards }) => cards));
  return table.faces.findIndex((each, card) => each === face && !placed.has(card));
}

function drawDraft() {
  const position = draftPosition();
  fitColumns(position);
  drawCards(position);
  element("marks").innerHTML = outline("cursor", draft.pile, 1, position);
  for (const button of element("palette").children) button.disabled = spareCard(Number(button.value)) < 0;
}

function chooseDraftPile(name) {
  draft.pile = name;
  drawDraft();
  const order = name === "S" ? ", the next card first" : isHome(name) ? ": only the top card" : "";
  const turning = mayTurnCardsIn(name) && draftPosition().cards[name].length > 1 ? ", or a card of this one to turn it over" : "";
  say(`Choose a card for ${pileInWords(name)}${order}. Tap another pile to fill that${turning}.`);
}

const mayTurnCardsIn = (name) => draft.hasFaceDown && isColumn(name);

// Leaves so many cards of the chosen column face down, but never its last.
function turnDown(cards) {
  const placings = draft.placings.filter(({ name }) => name === draft.pile);
  placings.forEach((placing, depth) => (placing.isDown = depth < Math.min(cards, placings.length - 1)));
  chooseDraftPile(draft.pile);
}

// In the chosen column, a tap turns a card down with those under it, or up with those on it.
function tapDraftPile(name, y) {
  if (name !== draft.pile || !mayTurnCardsIn(name)) return chooseDraftPile(name);
  const position = draftPosition(), depth = depthAt(name, position, y), down = faceDownIn(name, position);
  const isLast = depth === position.cards[name].length - 1;
  turnDown(depth < down ? depth : isLast ? down : depth + 1);
}

function clearDraftPile(name) {
  draft.placings = draft.placings.filter((placing) => placing.name !== name);
}

function place(face) {
  if (spareCard(face) < 0) return say(`${cardName(face)} is not left to place.`, "refused");
  const isHole = table.foundations === "hole";
  const name = isHome(draft.pile) && table.foundations === "suits" ? `F${SUIT_LETTERS[face & 3]}` : draft.pile;
  if (isCell(name) || (isHome(name) && isHole)) clearDraftPile(name);
  // The lower cards of the suit are home too.
  const faces = isHome(name) && !isHole ? count((face >> 2) + 1).map((rank) => 4 * rank + (face & 3)) : [face];
  const cards = faces.map(spareCard).filter((card) => card >= 0);
  draft.placings.push({ name, cards, isDown: element("faceDown").checked });
  const row = isCell(name) ? leftShelf : isColumn(name) && element("byRows").checked ? columnNames : [name];
  chooseDraftPile(row[(row.indexOf(name) + 1) % row.length]);
}

// The draft as JSON, which the server checks as it does any other board.
function draftBoard() {
  const { cards, down } = draftPosition();
  const named = (name) => cards[name].map((card) => cardName(table.faces[card]));
  const board = { columns: columnNames.map(named), cells: leftShelf.filter(isCell).map((name) => named(name)[0] ?? null) };
  if (table.foundations !== "hole") board.foundations = rightShelf.flatMap(named);
  else if (cards.F.length) [board.hole] = named("F");
  if ("S" in cards) board.stock = named("S").reverse();
  if ("W" in cards) board.waste = named("W");
  // With no marks the server works out which cards lie face down. Zeros would say that none do.
  return JSON.stringify(down.some(Boolean) ? { ...board, face_down: down } : board);
}

control("takeBack", "Backspace", () => chooseDraftPile(draft.placings.pop()?.name ?? draft.pile));
control("emptyPile", "Delete", () => {
  clearDraftPile(draft.pile);
  drawDraft();
});
// The address does not hold a draft, so the browser asks before a reload.
addEventListener("beforeunload", (event) => draft?.placings.length && event.preventDefault());
// It has no key, since a slip would lose all the cards.
element("cancel").addEventListener("click", () => act(() => (here() ? mayDropDraft() && resumeGame(shown) : openChooser())));
control("done", "Enter", () => act(async () => {
  if (!draft) return;
  // The rules are all named, or a few cards might pass for a whole game with a smaller deck.
  const { rules } = data.games[draft.game.game];
  const game = { ranks: rules.ranks.own, columns: rules.columns.own, ...draft.game, board: draftBoard() };
  await openGame(game).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    const howToMark = "choose a column, and tap the last of its face-down cards";
    say(asSentence(error.message.replace(/write each face-down card.*/, howToMark)), "refused");
    offerOnTable(error.remedies, game);
  });
}));
addEventListener("keydown", (event) => {
  if (!draft || isForOthers(event)) return;
  const key = event.key.toUpperCase().replace(/^[01]$/, "T");
  if (["ArrowLeft", "ArrowRight"].includes(event.key)) chooseDraftPile(neighbourOf(draft.pile, event.key));
  else if (["ArrowUp", "ArrowDown"].includes(event.key) && mayTurnCardsIn(draft.pile)) {
    event.preventDefault();
    turnDown(faceDownIn(draft.pile, draftPosition()) + (event.key === "ArrowDown" ? 1 : -1));
  } else if (key.length === 1 && RANK_LETTERS.includes(key)) draft.typed = key;
  else if (key.length === 1 && SUIT_LETTERS.includes(key) && draft.typed) {
    place(4 * RANK_LETTERS.indexOf(draft.typed) + SUIT_LETTERS.indexOf(key));
    draft.typed = "";
  }
});
