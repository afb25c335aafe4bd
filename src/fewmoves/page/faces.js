// Card faces, 100 by 140, drawn with paths so that they need no font of symbols.
const SUIT_PATHS = [
  "M0-10a4.7 4.7 0 0 1 3.7 7.6a4.7 4.7 0 1 1-2.7 6.2q.3 4 2.8 6.2h-7.6" +
    "q2.5-2.2 2.8-6.2a4.7 4.7 0 1 1-2.7-6.2A4.7 4.7 0 0 1 0-10z",
  "M0-10.5q3.5 5.5 8 10.5q-4.5 5-8 10.5q-3.5-5.5-8-10.5q4.5-5 8-10.5z",
  "M0 10C-3 5-9.5 1-9.5-4.5a4.8 4.8 0 0 1 9.5-1a4.8 4.8 0 0 1 9.5 1C9.5 1 3 5 0 10z",
  "M0-10C3-5 9-2 9 2.5a4.2 4.2 0 0 1-8 1.7q.3 3.8 2.8 5.8h-7.6q2.5-2 2.8-5.8" +
    "a4.2 4.2 0 0 1-8-1.7C-9-2-3-5 0-10z",
];
const SUIT_LETTERS = "CDHS";
const RANK_NAMES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RANK_LETTERS = "A23456789TJQK";
const cardName = (card) => RANK_LETTERS[card >> 2] + SUIT_LETTERS[card & 3];
// For each rank from the two: the heights of the pairs of pips, and of those in the middle.
const PIPS = [
  [[], [0, 1]], [[], [0, 0.5, 1]], [[0, 1], []], [[0, 1], [0.5]], [[0, 0.5, 1], []],
  [[0, 0.5, 1], [0.25]], [[0, 0.5, 1], [0.25, 0.75]], [[0, 1 / 3, 2 / 3, 1], [0.5]],
  [[0, 1 / 3, 2 / 3, 1], [1 / 6, 5 / 6]],
];
const HATS = [
  "M38 47q0-11 13-10q13 0 12 10z M58 39q6-7 12-4q-3 6-10 7z",
  "M39 47l-2-9l7 4l6-7l6 7l7-4l-2 9z",
  "M38 47v-12l6 6l6-7l6 7l6-6v12z",
];

function pip(suit, x, y, scale, isUpsideDown = false) {
  const turn = isUpsideDown ? "rotate(180)" : "";
  return `<path d="${SUIT_PATHS[suit]}" transform="translate(${x} ${y}) scale(${scale}) ${turn}"/>`;
}

function bothWays(drawing) {
  return `${drawing}<g transform="rotate(180 50 70)">${drawing}</g>`;
}

function middleOf(rank, suit) {
  if (rank === 0) return pip(suit, 50, 72, 2.4);
  if (rank >= 10) {
    const figure = `<path d="M27 70q4-11 16-11h14q12 0 16 11z"/>
      <path d="M37 47h26v10q-13 8-26 0z" fill="#7a5230"/>
      <ellipse cx="50" cy="52" rx="9" ry="10" fill="#f6d7b0"/>
      <path d="M45.5 51h2.5M52 51h2.5M47.5 57q2.5 1.5 5 0" stroke="#333" fill="none"/>
      <path d="${HATS[rank - 10]}" fill="${rank === 10 ? "#2b5aa6" : "#e0a91b"}"/>`;
    return `<rect x="17" y="32" width="66" height="76" rx="4" fill="#fbf0cf" stroke="#d9b552"/>
      ${bothWays(figure)}<path d="M27 70h46" stroke="#e0a91b" stroke-width="2"/>`;
  }
  const [pairs, middles] = PIPS[rank - 1];
  const at = (x) => (height) => pip(suit, x, 41 + 58 * height, 0.85, height > 0.5);
  return [...pairs.map(at(31)), ...pairs.map(at(69)), ...middles.map(at(50))].join("");
}

function cardFace(card) {
  const rank = card >> 2, suit = card & 3;
  const index = `<text x="7" y="24" font-size="23" font-weight="bold">${RANK_NAMES[rank]}</text>
    ${pip(suit, 84, 16, 0.9)}`;
  return onPaper(suit, bothWays(index) + middleOf(rank, suit));
}

// On a small screen only the rank and the suit can be read, so they get all the room.
function compactFace(card) {
  const rank = card >> 2, suit = card & 3;
  return onPaper(suit, `<text x="5" y="40" font-size="44" font-weight="bold" letter-spacing="-4"
    >${RANK_NAMES[rank]}</text>${pip(suit, 78, 24, 1.7)}${pip(suit, 50, 94, 3.2)}`);
}

function onPaper(suit, drawing) {
  return `<rect class="paper" width="100" height="140" rx="8"/>
    <g class="face" fill="${suit === 1 || suit === 2 ? "#c62828" : "#1b1b1f"}">${drawing}</g>
    <rect class="shade" width="100" height="140" rx="8"/>
    <g class="back"><rect x="5" y="5" width="90" height="130" rx="5"/>
      <path d="M50 34L76 70L50 106L24 70zM50 52L63 70L50 88L37 70z"/></g>`;
}

