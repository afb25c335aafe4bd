// The game that is being played: its positions, its address, and the buttons.
const LINE_STEP_MS = 450, GUESS_S = 0.5;

// The game from its start, with any moves that were undone, and the index of the position shown.
let nodes = [], shown = 0;
const here = () => nodes[shown];
const soFar = () => nodes.slice(0, shown + 1);
// The legal move that the arrow shows, and the timer of the best line while that plays.
let hinted = null, lineTimer = null;
// The tallest that a column has been. The cards may get smaller in a game, but never larger.
let tallestFans = 0;

// Actions wait for the server. They run in turn, so each starts from where the last one ended.
let lastAction = Promise.resolve();

function act(action) {
  lastAction = lastAction.then(action).catch((error) => {
    if (!(error instanceof Refusal)) reportError(error);
    stopLine();
    redraw();
    say(asSentence(error.message.replace(/^after: move \d+: /, "")), "refused");
  });
}

// An action of the player's ends the best line.
function actForPlayer(action) {
  stopLine();
  act(action);
}

function say(text, kind = "") {
  // A screen reader would repeat a text that was written again.
  if (element("caption").textContent !== text) element("caption").textContent = text;
  element("caption").className = kind;
  if (!element("offers").hasChildNodes()) return;
  element("offers").replaceChildren();
  redraw();
}

function takeView(node, { table, is_won }) {
  node.text = table.steps.at(-1).text;
  const position = positionAfter(table, node.moves.length);
  node.view = { position, legalMoves: table.legal_moves, isWon: is_won };
  if (is_won) node.offer([]);
}

async function fetchView(node) {
  if (!node.view) takeView(node, await ask("position", node.request));
}

const randomDeal = () => String(1 + Math.floor(Math.random() * 1e6));

// Starts the game that these keywords describe, and makes the moves. Returns false if the player
// would rather keep the board that is being set up.
async function openGame(game, moves = [], at = moves.length, isNew = true) {
  // The server would pick another deal for each request.
  if (game.board === "random") game = { ...game, board: randomDeal() };
  const reply = await ask("position", { ...game, after: moves });
  const opened = [new GameNode(game)];
  for (const { move, text } of reply.table.steps.slice(1)) {
    opened.push(Object.assign(opened.at(-1).child(move), { text }));
  }
  takeView(opened.at(-1), reply);
  opened[0].table = reply.table;
  opened[0].rules = reply.rules;
  await fetchView(opened[at]);
  if (draft && game.board !== draftBoard() && !mayDropDraft()) return false;
  if (isNew && nodes.length) history.pushState(null, "");
  nodes = opened;
  element("title").textContent = document.title = reply.title;
  resumeGame(at);
  const { warnings } = reply.table;
  if (warnings.length) {
    say(warnings.map(({ cause }) => asSentence(cause)).join(" "), "refused");
    offerOnTable(warnings.flatMap(({ remedies }) => remedies), { ...game, ...reply.rules });
  }
  return true;
}

// The keywords that the player has chosen, without those that describe the board.
function chosenSoFar() {
  const { board, board_format, ...game } = draft?.game ?? here()?.game ?? data.start;
  return game;
}

// The same, with the rules that the board's text has set.
const gameBeingPlayed = () => ({ ...chosenSoFar(), ...(draft ? {} : nodes[0]?.rules) });

// Puts the game's own cards on the table, in place of another game's or the editor's.
function resumeGame(at) {
  closeEditor();
  setTable(nodes[0].table);
  tallestFans = 0;
  show(at);
}

function show(index) {
  [shown, hinted, held] = [index, null, null];
  redraw();
  say(shown ? `${shown}. ${here().text}` : "Drag a card, or tap it and then its new place.");
  history.replaceState(null, "", addressOfGame());
  shareAlong(nodes);
  think(soFar(), report);
}

async function goTo(index) {
  if (!nodes[index]) return;
  await fetchView(nodes[index]);
  show(index);
}

// The server refuses an illegal move, and says why.
async function play(move) {
  const next = here().child(move);
  held = null;
  await fetchView(next);
  if (nodes[shown + 1] !== next) nodes = [...soFar(), next];
  show(shown + 1);
}

function report() {
  shareAlong(nodes);
  advise(soFar());
  listMoves(nodes, shown, (index) => actForPlayer(() => goTo(index)));
  element("undo").disabled = shown === 0;
  element("redo").disabled = shown === nodes.length - 1;
  element("hint").disabled = here().isLost || here().view.isWon;
  element("line").disabled = !here().line?.length;
  // A guess gives way to a win, a win to a shorter one, and either to the proof of a loss.
  if (hinted) showHint(hinted.move);
}

function redraw() {
  if (draft) return drawDraft();
  if (!here()) return;
  const { position } = here().view;
  element("peeking").hidden = !position.down.length;
  fitColumns(position);
  drawCards(position);
  drawMarks();
}

function fitColumns(position) {
  const fansIn = (each) => Math.max(...columnNames.map((name) => fansAbove(name, each.cards[name].length - 1, each)));
  // Room for the columns to grow keeps the cards at one size through most games.
  const growth = table.foundations === "hole" ? 0 : columnNames.length > 10 ? 1 : 5;
  const now = fansIn(position), atFirst = fansIn(positionAfter(table, 0));
  tallestFans = Math.max(tallestFans, atFirst + growth);
  if (now > tallestFans) tallestFans = now + 2;
  layOut(tallestFans, Math.max(atFirst, 0.8 * tallestFans));
}

function addressOfGame() {
  const fields = new URLSearchParams(nodes[0].game), { moves } = nodes.at(-1);
  if (moves.length) fields.set("moves", moves.join(" "));
  if (shown < moves.length) fields.set("at", shown);
  return `#${fields}`;
}

// The address is given, since an action that was still under way may have written over the browser's.
async function openAddress(address) {
  const { moves = "", at, ...fields } = Object.fromEntries(new URLSearchParams(new URL(address).hash.slice(1)));
  const typed = ([name, text]) => [name, name !== "board" && /^(\d+|true|false)$/.test(text) ? JSON.parse(text) : text];
  const stated = { board: "random", metric: "runs", ...Object.fromEntries(Object.entries(fields).map(typed)) };
  const game = Object.keys(fields).length ? stated : data.start, made = moves.split(" ").filter(Boolean);
  try {
    // The page leaves autoplay to the metric, which makes every move of a line the player's.
    if ("autoplay" in game) throw new Refusal("for autoplay, give metric=player");
    const isOpen = await openGame(game, made, /^\d+$/.test(at) ? Math.min(at, made.length) : made.length, false);
    // The browser has already gone back, so the entry that it left is made again.
    if (!isOpen) history.pushState(null, "", here() ? addressOfGame() : "#");
  } catch (error) {
    openChooser(game, String(game.board));
    showRefusal(error, "This address holds no game: ");
  }
}

// With no win in hand, the server may still name the move that looks best.
async function hint() {
  const node = here();
  if (node.isLost || node.view.isWon) return;
  let guess = null;
  if (!node.line) {
    const result = await ask("hint", { ...node.request, time_limit_s: GUESS_S });
    node.learn(result);
    guess = result.guess;
    if (node.isSettled) think(soFar(), report);
    else report();
  }
  held = null;
  showHint(guess);
}

function showHint(guess) {
  const node = here(), move = node.isLost ? null : node.line?.[0] ?? guess;
  hinted = node.view.legalMoves.find((legal) => legal.move === move);
  drawMarks();
  if (!hinted) return say(node.isLost ? "No move can win." : "No win has been found yet.");
  const claim = !node.line ? "A guess, which may lose" : node.isSettled ? "Best move" : "Best move found";
  say(`${claim}: ${hinted.text}`);
}

function stopLine() {
  clearTimeout(lineTimer);
  lineTimer = null;
  element("line").textContent = "Best line";
}

function playLine(delay) {
  const timer = setTimeout(() => act(async () => {
    if (timer === lineTimer && here().line?.length) await play(here().line[0]);
    if (timer !== lineTimer) return;
    if (here().line?.length) playLine(LINE_STEP_MS);
    else stopLine();
  }), delay);
  lineTimer = timer;
  element("line").textContent = "Pause";
}

function gameControl(id, key, action) {
  control(id, key, () => here() && actForPlayer(action));
}

gameControl("undo", "u", () => goTo(shown - 1));
gameControl("redo", "r", () => goTo(shown + 1));
gameControl("hint", "h", hint);
gameControl("rewind", "m", () => goTo(soFar().findIndex((node) => node.isLost) - 1));
gameControl("longer", "o", () => {
  // The server cuts this down to its own limit.
  Object.assign(here(), { seconds: 4 * here().seconds, stopReason: null });
  think(soFar(), report);
});
control("line", "p", () => (lineTimer || !here() ? stopLine() : playLine(0)));
control("help", "?", () => element("manual").showModal());
addEventListener("keydown", (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (isUndoKey && !draft && !element("chooser").open) element(event.shiftKey ? "redo" : "undo").click();
});
element("peek").addEventListener("change", ({ target }) => {
  felt.classList.toggle("backs", !target.checked);
  tallestFans = 0;
  redraw();
});
addEventListener("resize", redraw);
addEventListener("hashchange", ({ newURL }) => actForPlayer(() => openAddress(newURL)));
addEventListener("DOMContentLoaded", () => act(() => openAddress(location.href)));

