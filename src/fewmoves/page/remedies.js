// The settings that would mend a refusal or a doubtful reading, as buttons that use the dialog.
const SETTING_NAMES = { draw: "Cards drawn", ranks: "Highest rank", board_format: "Read as" };

const nameOfSetting = (key) => SETTING_NAMES[key] ?? capitalised(key.replace("_", " "));

function nameOfValue(key, value) {
  if (key === "game") return nameOfGame(value);
  if (key === "board_format") return [...element("boardFormat").options].find((option) => option.value === value).text;
  return { true: "yes", false: "no" }[value] ?? String(value);
}

// The values that the dialog offers for a setting in this game.
function choicesOf(key, game) {
  if (key === "game") return Object.keys(data.games);
  if (key === "board_format") return [...element("boardFormat").options].map((option) => option.value);
  return data.games[game]?.rules[key]?.choices ?? [];
}

// Adds a row for each remedy that the dialog can apply. `prepare` fills the dialog for the request
// that they are for.
function offerRemedies(box, remedies, game, prepare = () => {}) {
  for (const { key, values, condition } of remedies) {
    const choices = choicesOf(key, game), offered = values.filter((value) => choices.includes(value));
    if (!(values.length ? offered : choices).length) continue;
    const row = addTo(box, "p", condition && `${capitalised(condition)}:`);
    const offer = (text, action) => Object.assign(addTo(row, "button", text), { type: "button" }).addEventListener("click", () => {
      prepare();
      action();
    });
    for (const value of offered) offer(`${nameOfSetting(key)}: ${nameOfValue(key, value)}`, () => retryWith(key, value));
    if (!values.length) offer(`Choose ${nameOfSetting(key).toLowerCase()}…`, () => revealSetting(key).focus());
  }
}

// Offers remedies under the cards, until the caption changes.
function offerOnTable(remedies, game) {
  offerRemedies(element("offers"), remedies, game.game, () => openChooser(game, game.board));
  redraw();
}

// Shows and marks the dialog's list for a setting, and returns it.
function revealSetting(key) {
  const list = element("choices").elements[key];
  list.classList.add("asked");
  list.parentElement.hidden = false;
  if (element("rules").contains(list)) element("rules").parentElement.open = true;
  return list;
}

function retryWith(key, value) {
  const list = revealSetting(key);
  list.value = value;
  list.dispatchEvent(new Event("change"));
  element("choices").requestSubmit();
}

// Says in the dialog why it could not start a game, and points at the settings that might help.
function showRefusal({ message, remedies = [] }, opening = "") {
  const game = element("game").value;
  element("refusal").textContent = asSentence(opening + message);
  element("remedies").replaceChildren();
  offerRemedies(element("remedies"), remedies, game);
  for (const { key, values } of remedies) {
    if (!values.length && choicesOf(key, game).length) revealSetting(key);
  }
  element("remedies").scrollIntoView({ block: "nearest" });
}

