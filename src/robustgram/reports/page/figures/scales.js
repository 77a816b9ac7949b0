// @ts-check
// Turn values into positions in a figure, and draw the axes that explain them.

/**
 * @typedef {object} GroupScale
 * @property {boolean} isNumeric Whether the groups are rising numbers, which a line may join
 * @property {number} slotWidth The width that each group can take without touching the next
 * @property {(group: GroupKey) => number} toX The middle of a group's slot
 */

/** Only where there are more groups than this, and they have an order, may some go unnamed. */
const MAX_GROUPS_ALL_NAMED = 30;
const MAX_GROUP_NAME_LENGTH = 24;
const GROUP_FONT_SIZE = 12;

/** The angles, in degrees, at which to try the groups' names if they do not fit side by side. */
const NAME_SLANTS = [45, 60];
const UPRIGHT = 90;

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
 * Whether a figure may name only some of its groups.
 * @param {GroupKey[]} groups
 */
function mayThinNames(groups) {
  const areOrdered = data.grouping?.ordered ?? areRisingNumbers(groups);
  return areOrdered && groups.length > MAX_GROUPS_ALL_NAMED;
}

/**
 * The width that a plot needs for the names of its groups.
 * @param {GroupKey[]} groups
 */
function widthForNames(groups) {
  return mayThinNames(groups) ? 0 : groups.length * GROUP_FONT_SIZE;
}

/**
 * Rising positions, moved apart where they are closer than `spacing`.
 * @param {number[]} positions
 * @param {number} spacing
 * @param {number} limit No position is moved beyond this
 */
function spreadApart(positions, spacing, limit) {
  const spread = [...positions];
  for (let index = 1; index < spread.length; index++) {
    spread[index] = Math.max(spread[index], spread[index - 1] + spacing);
  }
  let ceiling = Math.max(limit, lastOf(positions));
  for (let index = spread.length - 1; index >= 0; index--) {
    spread[index] = roundPixels(Math.min(spread[index], ceiling));
    ceiling = spread[index] - spacing;
  }
  return spread;
}

/**
 * The smallest angle, in degrees, at which names neither touch nor pass the figure's left edge.
 * @param {number[]} positions The middle of each name's group
 * @param {number[]} lengths The length of each name
 */
function slantOfNames(positions, lengths) {
  const gap = positions.length > 1 ? smallestGap(positions) : Infinity;
  const levelRoom = Math.min(gap, 2 * positions[0]);
  if (Math.max(...lengths) + 8 <= levelRoom) return 0;

  /** @param {number} degrees */
  function fits(degrees) {
    const radians = (degrees * Math.PI) / 180;
    const staysInside = lengths.every(
      (length, index) => length * Math.cos(radians) < positions[index],
    );
    return staysInside && gap * Math.sin(radians) >= GROUP_FONT_SIZE;
  }

  return NAME_SLANTS.find(fits) ?? UPRIGHT;
}

/**
 * The points whose groups are named: all of them, unless there are many in order.
 * @template {{group?: GroupKey}} Point
 * @param {Point[]} points
 * @param {GroupScale} scale
 */
function namedPoints(points, scale) {
  if (!mayThinNames(points.map((point) => point.group))) return points;
  const named = [];
  let previousX = -Infinity;
  for (const point of points) {
    const x = scale.toX(point.group);
    if (x - previousX < 2 * GROUP_FONT_SIZE) continue;
    named.push(point);
    previousX = x;
  }
  return named;
}

/**
 * The groups' names under a plot, slanted if they do not fit side by side. A short stroke joins
 * each name to its group, since the names of groups that lie close together are moved apart.
 * @param {{group?: GroupKey, span?: string}[]} points One for each group
 * @param {GroupScale} scale
 * @param {Box} box The plot
 * @returns {Panel}
 */
function groupAxis(points, scale, { right, bottom }) {
  const named = namedPoints(points, scale);
  const names = named.map((point) => truncate(groupNameOf(point), MAX_GROUP_NAME_LENGTH));
  const lengths = names.map((name) => textWidth(name, `${GROUP_FONT_SIZE}px`));
  const groupXs = named.map((point) => scale.toX(point.group));
  const slant = slantOfNames(groupXs, lengths);
  const nameXs = spreadApart(groupXs, GROUP_FONT_SIZE, right);

  const strokes = groupXs.map((x, index) => svgLine(x, bottom, nameXs[index], bottom + 5));
  const labels = names.map((name, index) => {
    const x = nameXs[index];
    if (slant === 0) return svgText(x, bottom + 18, name, { "text-anchor": "middle" });
    const transform = `translate(${x + 4} ${bottom + 11}) rotate(${-slant})`;
    return svgText(0, 0, name, { "text-anchor": "end", transform });
  });
  const drop = Math.max(...lengths) * Math.sin((slant * Math.PI) / 180);
  const height = slant === 0 ? 22 : Math.ceil(drop) + 16;
  const texts = svg("g", { class: "group-names", "font-size": GROUP_FONT_SIZE }, labels);
  return { shapes: inColour("soft", strokes, texts), bottom: bottom + height };
}
