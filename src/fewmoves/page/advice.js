// Puts what is known into words. `nodes` is the game up to the position that is shown.
const STOPS = {
  time_limit: "The time ran out.",
  memory_limit: "The memory ran out.",
  interrupted: "The search was stopped.",
};

// Returns the kind of verdict, the verdict, and how far the win is or where it was lost.
function verdictOn(nodes) {
  const here = nodes.at(-1), { lower, line, stopReason } = here;
  if (here.view.isWon) {
    const [start] = nodes, excess = here.moves.length - start.lower;
    const measure = excess ? `The shortest win takes ${start.lower}.` : "No win is shorter.";
    return ["won", `Won in ${plural(here.moves.length, "move")}!`, start.isSettled ? measure : ""];
  }
  if (here.isLost) {
    const first = nodes.findIndex((node) => node.isLost);
    if (first === 0) return ["lost", "This game cannot be won.", nodes[1] ? "It was lost from the start." : ""];
    if (!nodes[first - 1].line) return ["lost", "This game is lost.", `Move ${first} lost it, unless it was lost already.`];
    return ["lost", "This game is lost.", `Move ${first} lost it: ${nodes[first].text}.`];
  }
  const stop = stopReason ? ` ${STOPS[stopReason] ?? asSentence(stopReason)}` : "";
  if (line) {
    if (here.isSettled) return ["winnable", "This game can be won.", `It needs ${plural(lower, "more move")}.`];
    const range = lower ? `${lower} to ${line.length}` : `at most ${line.length}`;
    return ["winnable", "This game can be won.", `It needs ${range} more moves.${stop}`];
  }
  const least = lower ? `Any win takes ${lower} moves or more.` : "";
  return ["open", stopReason ? "Unknown if it can be won." : "Looking for a win…", least + stop];
}

function costInWords(cost) {
  if (cost?.most === 0) return "The last move wasted nothing.";
  // Until the bounds show a waste, or rule it out, there is nothing to say.
  if (!cost?.least) return "";
  return `The last move wasted ${plural(cost.least, "move")}${cost.least < cost.most ? " or more" : ""}.`;
}

function advise(nodes) {
  const here = nodes.at(-1), [kind, verdict, needed] = verdictOn(nodes);
  const cost = nodes[1] && kind !== "won" ? costOf(nodes.at(-2), here) : null;
  const first = nodes.findIndex((node) => node.isLost);
  element("advice").className = kind;
  element("advice").ariaBusy = search !== null;
  // A screen reader would repeat a verdict that was written again.
  if (element("verdict").textContent !== verdict) element("verdict").textContent = verdict;
  element("needed").textContent = needed;
  element("cost").textContent = costInWords(cost);
  element("cost").className = cost?.least ? "wastes" : "";
  element("rewind").hidden = first < 1;
  element("rewind").textContent = `Undo move ${first}`;
  element("longer").hidden = !here.maySearchLonger;
}

// Lists the whole game, with the moves that were undone. The rows stay, and only their text changes.
function listMoves(nodes, shown, goTo) {
  const list = element("moves");
  while (list.children.length >= nodes.length) list.lastChild.remove();
  while (list.children.length < nodes.length - 1) {
    const row = addTo(addTo(list, "li"), "button"), number = list.children.length;
    for (const [tag, text] of [["span", number], ["span"], ["b"]]) addTo(row, tag, text);
    row.addEventListener("click", () => goTo(number));
  }
  [...list.querySelectorAll("button")].forEach((row, index) => {
    const [before, after] = nodes.slice(index, index + 2), cost = costOf(before, after);
    const loses = before.line && after.isLost;
    const waste = cost?.least ? `${cost.least < cost.most ? "≥ " : ""}+${cost.least}` : "";
    row.children[1].textContent = after.text;
    row.children[2].textContent = loses ? "loses" : waste;
    row.className = `${loses ? "loses" : waste && "wastes"} ${index < shown ? "" : "undone"}`;
  });
  markRow(list.children[shown - 1]?.firstChild);
}

