// The moves still needed at each position. A band shows where only bounds are known.
const { positions, steps: costs } = data.analysis;
const isMistake = (index) => costs[index].loses || costs[index].leastCost > 0;
const chart = element("chart");
const MARGIN = { left: 26, right: 8, top: 8, bottom: 18 };

function chartScales() {
  const { width, height } = chart.getBoundingClientRect();
  const most = positions.reduce((top, { lower, upper }) => Math.max(top, upper ?? lower ?? 0), 1);
  const perMove = (width - MARGIN.left - MARGIN.right) / Math.max(1, costs.length);
  const x = (moves) => MARGIN.left + moves * perMove;
  const y = (needed) => MARGIN.top + (1 - needed / most) * (height - MARGIN.top - MARGIN.bottom);
  return { x, y, most, perMove };
}

// At most five round numbers from 0.
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((size) => most / size < 5);
  return count(Math.floor(most / step) + 1).map((index) => index * step);
}

function drawChart() {
  const { x, y, most } = chartScales(), end = costs.length;
  const line = (attribute, x1, y1, x2, y2) => `<path ${attribute} d="M${x1} ${y1}L${x2} ${y2}"/>`;
  // A win can only be thrown away, so the positions with a plan come first and the lost last.
  const notLost = positions.filter(({ lower }) => lower !== null);
  const winnable = positions.filter(({ upper }) => upper !== null);
  const uppers = notLost.map(({ upper }, index) => `${x(index)},${y(upper ?? most)}`);
  const lowers = notLost.map(({ lower }, index) => `${x(index)},${y(lower)}`);
  const parts = [
    ...ticks(most).map((needed) => line('class="grid"', x(0), y(needed), x(end), y(needed)) +
      `<text x="${x(0) - 5}" y="${y(needed) + 4}" text-anchor="end">${needed}</text>`),
    ...ticks(end).map((moves) =>
      `<text x="${x(moves)}" y="${y(0) + 14}" text-anchor="middle">${moves}</text>`),
    `<polygon class="open" points="${[...uppers, ...lowers.reverse()].join(" ")}"/>`,
    `<polyline class="needed" points="${uppers.slice(0, winnable.length).join(" ")}"/>`,
  ];
  if (notLost.length <= end) {
    const from = x(Math.max(0, notLost.length - 0.5));
    parts.push(`<path class="hopeless" d="M${from} ${y(0)}V${y(most)}H${x(end)}V${y(0)}z"/>`);
  }
  const { lower, upper: optimum } = positions[0];
  if (optimum !== null && optimum === lower) {
    const moves = Math.min(optimum, end);
    parts.push(line('class="perfect"', x(0), y(optimum), x(moves), y(optimum - moves)));
  }
  for (const index of count(end).filter(isMistake)) {
    const { loses, leastCost } = costs[index];
    const radius = loses ? 5 : Math.min(5, 1 + Math.sqrt(leastCost));
    parts.push(`<circle class="${loses ? "loses" : "wastes"}" r="${radius}"
      cx="${x(index)}" cy="${y(positions[index].upper)}"/>`);
  }
  chart.innerHTML = parts.join("") + line('id="cursor"', x(shown), y(0), x(shown), y(most));
}

function pointAt(event) {
  const across = event.clientX - chart.getBoundingClientRect().left - MARGIN.left;
  goTo(Math.round(across / chartScales().perMove));
}

chart.addEventListener("click", pointAt);
chart.addEventListener("pointermove", (event) => event.buttons && pointAt(event));
views.push(drawChart);

