// The advice, the list of moves and the arrows. All speak of the move that is about to be played.
const mistakes = count(costs.length).filter(isMistake);
const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function outlook({ lower, upper }) {
  if (lower === null) return "No win is possible from here.";
  if (upper === null) return `It is unknown if this can be won. It takes ${lower} moves or more.`;
  if (upper === 0) return "The game is won.";
  return `${lower === upper ? plural(upper, "move") : `${lower} to ${upper} moves`} still needed.`;
}

function damage({ loses, cost, leastCost }) {
  return loses ? "loses the game" : `wastes ${leastCost}${cost === null ? " or more" : ""}`;
}

function mark(index) {
  const { loses, cost, leastCost } = costs[index];
  if (loses) return "loses";
  if (leastCost) return `${cost === null ? "≥ " : ""}+${leastCost}`;
  return cost === null && positions[index + 1].lower !== null ? "?" : "";
}

// The text may be the author's own, so it never passes through innerHTML.
function addTo(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

const rows = costs.map(({ loses, written }, index) => {
  const row = addTo(addTo(element("moves"), "li"), "button");
  addTo(row, "span", index + 1);
  addTo(row, "span", game.steps[index].text);
  addTo(row, "b", mark(index));
  if (isMistake(index)) row.className = loses ? "loses" : "wastes";
  if (isMistake(index) && written) addTo(row, "small", `written as ${written}`);
  row.addEventListener("click", () => {
    goTo(index);
    // On a phone the list lies below the cards.
    element("player").scrollIntoView();
  });
  return row;
});

function markRow() {
  const list = element("moves"), row = rows[shown];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!row) return;
  row.setAttribute("aria-current", "step");
  const fromTop = row.offsetTop - list.scrollTop;
  if (fromTop < 0 || fromTop + row.offsetHeight > list.clientHeight) {
    list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }
}

function advise() {
  const step = mistakes.includes(shown) ? costs[shown] : null;
  element("outlook").textContent = outlook(positions[shown]);
  element("mistake").textContent =
    step ? `Move ${shown + 1} ${damage(step)}: ${game.steps[shown].text}` : "";
  element("better").textContent = step?.better ? `Better: ${step.better.text}` : "";
  element("previousMistake").disabled = !mistakes.some((index) => index < shown);
  element("nextMistake").disabled = !mistakes.some((index) => index > shown);
}

// An outline of the cards that move, and a curve to where they land.
function arrow(kind, step, cards) {
  const source = cards[step.source], depth = source.length - step.cards;
  const first = placeOf(step.source, depth, source.length);
  const last = placeOf(step.source, source.length - 1, source.length);
  // A deal from the stock lands on every column, so the middle one stands for them all.
  const name = step.source === "S" ? columnNames[columnNames.length >> 1] : targetOf(step, source[depth]);
  const landing = placeOf(name, Math.max(0, cards[name].length - 1), cards[name].length);
  const [x1, y1, x2, y2] = [first.x + 50, last.y + 90, landing.x + 50, landing.y + 90];
  const [bendX, bendY] = [(x1 + x2) / 2 + (y1 - y2) / 8, (y1 + y2) / 2 + Math.abs(x2 - x1) / 8];
  const angle = (Math.atan2(y2 - bendY, x2 - bendX) * 180) / Math.PI;
  return `<g class="arrow ${kind}">
    <rect x="${first.x}" y="${first.y}" width="100" height="${last.y - first.y + 140}" rx="8"/>
    <path class="shaft" d="M${x1} ${y1}Q${bendX} ${bendY} ${x2} ${y2}"/>
    <path d="M-24-15L0 0L-24 15" transform="translate(${x2} ${y2}) rotate(${angle})"/></g>`;
}

function drawArrows({ cards }) {
  for (const old of felt.querySelectorAll(".arrow")) old.remove();
  if (!mistakes.includes(shown)) return;
  const { better } = costs[shown];
  felt.insertAdjacentHTML("beforeend",
    arrow("played", game.steps[shown], cards) + (better ? arrow("better", better, cards) : ""));
}

document.body.classList.toggle("flawless", !mistakes.length);
element("summary").textContent = game.analysis.summary.join(" ");
control("previousMistake", "p", () => goTo(mistakes.findLast((index) => index < shown) ?? shown));
control("nextMistake", "n", () => goTo(mistakes.find((index) => index > shown) ?? shown));
views.push(advise, markRow, drawArrows);
