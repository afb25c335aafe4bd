// The advice, the list of moves and the arrows. All speak of the move that is about to be played.
const mistakes = count(costs.length).filter(isMistake);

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

const rows = costs.map(({ loses, written }, index) => {
  const row = addTo(addTo(element("moves"), "li"), "button");
  addTo(row, "span", index + 1);
  addTo(row, "span", steps[index].text);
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

function advise() {
  const step = mistakes.includes(shown) ? costs[shown] : null;
  element("outlook").textContent = outlook(positions[shown]);
  element("mistake").textContent =
    step ? `Move ${shown + 1} ${damage(step)}: ${steps[shown].text}` : "";
  element("better").textContent = step?.better ? `Better: ${step.better.text}` : "";
  element("previousMistake").disabled = !mistakes.some((index) => index < shown);
  element("nextMistake").disabled = !mistakes.some((index) => index > shown);
}

function drawArrows(position) {
  const better = costs[shown]?.better;
  element("marks").innerHTML = !mistakes.includes(shown) ? "" :
    arrow("played", steps[shown], position) + (better ? arrow("better", better, position) : "");
}

document.body.classList.toggle("flawless", !mistakes.length);
element("summary").textContent = data.analysis.summary.join(" ");
control("previousMistake", "p", () => goTo(mistakes.findLast((index) => index < shown) ?? shown));
control("nextMistake", "n", () => goTo(mistakes.find((index) => index > shown) ?? shown));
views.push(advise, () => markRow(rows[shown]), drawArrows);
