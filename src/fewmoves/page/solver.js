// What is known of each position, and the searches that find out more.
const FIRST_SEARCH_S = 15, RETRY_MS = 1000;

// A position of one game: its keywords, and the moves that lead here. Every answer is stored in
// the node that it was asked for, so none can be shown for another position or for other rules.
class GameNode {
  // From the server: the position, its legal moves, and the last move in words.
  view = null;
  text = "";
  // No win takes fewer moves than `lower`, and `line` is the shortest that was found.
  lower = 0;
  line = null;
  isLost = false;
  // Why a search ended with the question open, and the time that the next one may take.
  stopReason = null;
  seconds = FIRST_SEARCH_S;
  isUndecided = false;
  #children = new Map();

  constructor(game, moves = []) {
    this.game = game;
    this.moves = moves;
  }

  get request() {
    return { ...this.game, after: this.moves };
  }

  get isSettled() {
    return this.isLost || this.line?.length === this.lower;
  }

  // Whether the question is open, and another search could get further than the last.
  get maySearchLonger() {
    const isAtLimit = this.stopReason === "memory_limit" || (this.stopReason === "time_limit" && this.seconds >= data.mostSeconds);
    return !this.isSettled && this.stopReason !== null && !isAtLimit;
  }

  child(move) {
    if (!this.#children.has(move)) this.#children.set(move, new GameNode(this.game, [...this.moves, move]));
    return this.#children.get(move);
  }

  offer(line) {
    if (!this.line || line.length < this.line.length) this.line = line;
  }

  learn({ status, lower_bound, upper_bound, moves }) {
    this.isLost ||= status === "unsolvable";
    this.lower = Math.max(this.lower, lower_bound ?? 0);
    if (upper_bound !== null) this.offer(moves);
  }
}

// Passes what is known along a game. Each move counts as one, so it brings a win at most one nearer.
function shareAlong(nodes) {
  const pairs = nodes.slice(1).map((after, index) => [nodes[index], after, after.moves.at(-1)]);
  for (const [before, after, move] of pairs) {
    after.isLost ||= before.isLost;
    after.lower = Math.max(after.lower, before.lower - 1);
    if (before.line?.[0] === move) after.offer(before.line.slice(1));
  }
  for (const [before, after, move] of pairs.reverse()) {
    if (after.line) before.offer([move, ...after.line]);
  }
}

// The least and the most by which a move has lengthened the shortest win.
function costOf(before, after) {
  if (!before.line || after.isLost) return null;
  const most = after.line ? after.line.length + 1 - before.lower : Infinity;
  return { least: Math.max(0, after.lower + 1 - before.line.length), most };
}

// The search that the player most wants, given the game up to the position that is shown.
function nextSearch(nodes) {
  const here = nodes.at(-1), [start] = nodes;
  // Halving the positions that may be winnable finds the move that lost.
  const open = here.isLost ? nodes.filter((node) => !node.line && !node.isLost && !node.isUndecided) : [];
  if (open.length) return { node: open[open.length >> 1], name: "decide" };
  // A win is measured against the start. Else the earlier positions give the costs of the moves,
  // from the last one back, until a position is too hard.
  const node = here.view.isWon && !start.isSettled ? start : nodes.findLast((each) => !each.isSettled);
  return node && !node.stopReason ? { node, name: "solve" } : null;
}

// Aborts the request of the search that is running, which makes the server stop it.
let search = null;

function stopSearch() {
  search?.abort();
  search = null;
}

// Searches until nothing more is wanted, and calls `onNews` after each change.
async function think(nodes, onNews) {
  stopSearch();
  const controller = new AbortController(), { signal } = controller;
  for (let next; !signal.aborted && (next = nextSearch(nodes)); ) {
    const { node, name } = next;
    search = controller;
    onNews();
    const body = { ...node.request, time_limit_s: node.seconds };
    // Under "player" a line omits the automatic moves, so it would not be read back as it is.
    if (node.line && body.metric !== "player") body.start_from = node.line;
    let reason = "the reply was cut short";
    try {
      for await (const result of follow(name, body, signal)) {
        node.learn(result);
        reason = result.stop_reason ?? reason;
        onNews();
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === 429) {
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
        continue;
      }
      reason = error.message;
    }
    if (name === "solve") node.stopReason = reason;
    else node.isUndecided = true;
  }
  if (signal.aborted) return;
  search = null;
  onNews();
}

