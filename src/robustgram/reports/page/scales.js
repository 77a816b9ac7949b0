// @ts-check
// Turn values into positions in a figure, and draw the axes that explain them.

/**
 * @typedef {object} GroupScale
 * @property {boolean} isNumeric Whether the groups are rising numbers, which a line may join
 * @property {number} slotWidth The width that each group can take without touching the next
 * @property {(group: GroupKey) => number} toX The middle of a group's slot
 */

/**
 * About `count` round values, such as 0, 0.2 and 0.4, that reach from `low` or below to `high` or
 * above.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function tickValues(low, high, count) {
  // If all values are equal, their size sets the step. If they are all 0, any step will do.
  let range = high - low;
  if (range === 0) range = Math.abs(high);
  if (range === 0) range = 1;

  const roughStep = range / count;
  const powerOfTen = 10 ** Math.floor(Math.log10(roughStep));
  const multiple = [1, 2, 5].find((factor) => factor * powerOfTen >= roughStep) ?? 10;
  const step = powerOfTen * multiple;

  const firstStep = Math.floor(low / step);
  const stepCount = Math.max(Math.ceil(high / step) - firstStep, 1);
  const ticks = [];
  for (let index = 0; index <= stepCount; index++) {
    const tick = (firstStep + index) * step;
    ticks.push(Number(tick.toPrecision(10))); // so that 3 * 0.1 is 0.3
  }
  return ticks;
}

/**
 * A vertical scale that fits some values into a box. `toY` gives a value's height, and `grid` has
 * the lines across the box, with their numbers on the left.
 * @param {number[]} values
 * @param {number} tickCount About how many lines to draw
 * @param {Box} box
 */
function valueScale(values, tickCount, { left, right, top, bottom }) {
  const lowest = values.reduce((a, b) => Math.min(a, b));
  const highest = values.reduce((a, b) => Math.max(a, b));
  const ticks = tickValues(lowest, highest, tickCount);
  const range = lastOf(ticks) - ticks[0];

  /** @param {number} value */
  function toY(value) {
    return roundPixels(bottom - ((bottom - top) * (value - ticks[0])) / range);
  }

  const lines = ticks.map((tick) => svgLine(left, toY(tick), right, toY(tick)));
  const numbers = ticks.map((tick) => {
    const text = formatNumber(tick).replace("-", "−");
    return svgText(left - 6, toY(tick) + 4, text, { "text-anchor": "end" });
  });
  return { toY, grid: [inColour("rule", lines), inColour("soft", numbers)] };
}

/**
 * @param {GroupKey[]} groups
 * @returns {groups is number[]}
 */
function areRisingNumbers(groups) {
  let previous = -Infinity;
  for (const group of groups) {
    if (typeof group !== "number" || group <= previous) return false;
    previous = group;
  }
  return true;
}

/**
 * The smallest step from one of some rising numbers to the next. It is 1 for a single number.
 * @param {number[]} numbers
 */
function smallestGap(numbers) {
  if (numbers.length < 2) return 1;
  let gap = Infinity;
  for (let index = 1; index < numbers.length; index++) {
    gap = Math.min(gap, numbers[index] - numbers[index - 1]);
  }
  return gap;
}

/**
 * A horizontal scale for groups. Numbers lie at their values, and mere names are evenly spaced.
 * @param {GroupKey[]} groups
 * @param {number} left
 * @param {number} right
 * @returns {GroupScale}
 */
function groupScale(groups, left, right) {
  const isNumeric = areRisingNumbers(groups);
  const values = isNumeric ? groups : [...groups.keys()];
  const gap = smallestGap(values);
  // A slot is as wide as the smallest gap, and half a slot is kept free at each end.
  const slotWidth = ((right - left) * gap) / (lastOf(values) - values[0] + gap);

  const xByGroup = new Map();
  for (const [index, group] of groups.entries()) {
    const slotsBefore = (values[index] - values[0]) / gap;
    xByGroup.set(group, roundPixels(left + slotWidth * (0.5 + slotsBefore)));
  }
  return { isNumeric, slotWidth, toX: (group) => xByGroup.get(group) };
}

/**
 * The groups' names under a figure, and the height at which they end. Names that do not fit side by
 * side are turned to run vertically, unless they are numbers. A name that would overlap the one
 * before it is left out.
 * @param {{group?: GroupKey, span?: string}[]} points One for each group
 * @param {GroupScale} scale
 * @param {number} top
 * @param {number} width The width of the whole figure
 */
function groupAxis(points, scale, top, width) {
  const names = points.map((point) => truncate(point.span ?? groupName(point.group ?? ""), 24));
  const labelLength = Math.max(...names.map((name) => textWidth(name))) + 10;
  const isUpright = !scale.isNumeric && labelLength * points.length > width - 60;
  const spacing = isUpright ? 14 : labelLength;
  const maxX = isUpright ? Infinity : width - labelLength / 2 + 4;

  const labels = [];
  let previousX = -Infinity;
  for (const [index, point] of points.entries()) {
    const x = Math.min(scale.toX(point.group), maxX);
    if (x - previousX < spacing) continue;
    previousX = x;
    const placement = isUpright
      ? { "text-anchor": "end", transform: `translate(${x + 4} ${top + 6}) rotate(-90)` }
      : { "text-anchor": "middle", transform: `translate(${x} ${top + 17})` };
    labels.push(svgText(0, 0, names[index], placement));
  }
  const height = isUpright ? labelLength : 22;
  return { labels: inColour("soft", labels), bottom: top + height };
}
