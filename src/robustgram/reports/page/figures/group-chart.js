// @ts-check
// A chart of one estimate in each group, such as a word's rate or a concept's score.

/**
 * @typedef {object} GroupEstimate
 * @property {GroupKey} group
 * @property {string} span
 * @property {number | undefined} value
 * @property {number | null} [low]
 * @property {number | null} [high]
 * @property {Destination | null} destination The group's passages, if the page has any
 */

const CHART_HEIGHT = 170;
const MAX_CHART_WIDTH = 720;
const CHART_LEFT_MARGIN = 62;

/**
 * @param {number} x
 * @param {number} y The height of its tip
 */
function upwardArrow(x, y) {
  return svgPolyline([`${x - 3},${y + 4}`, `${x},${y}`, `${x + 3},${y + 4}`], {});
}

/**
 * @param {string} measure What the estimates are, such as "Uses per million words"
 * @param {GroupEstimate[]} estimates
 * @param {number} ceiling The scale need not reach above this. A bar that does gets an arrow.
 */
function groupChart(measure, estimates, ceiling = Infinity) {
  const groups = estimates.map((estimate) => estimate.group);
  const neededWidth = CHART_LEFT_MARGIN + widthForNames(groups) + PANEL_RIGHT_MARGIN;
  const roomyWidth = mayThinNames(groups) ? figureWidth() : MAX_CHART_WIDTH;
  const width = Math.max(Math.min(figureWidth(), roomyWidth), neededWidth);
  const entries = [estimateEntry(measure, areRisingNumbers(groups)), intervalEntry()];
  const legend = legendPanel(entries, Math.min(width, figureWidth()));

  const top = legend.bottom + 14;
  const right = width - PANEL_RIGHT_MARGIN;
  const box = { left: CHART_LEFT_MARGIN, right, top, bottom: top + CHART_HEIGHT };
  const scale = groupScale(groups, box.left, box.right);
  const values = estimates.flatMap(({ value, low, high }) => [value, low, high]);
  const reached = values.filter((value) => value != null).map((value) => Math.min(value, ceiling));
  const { toY, grid } = valueScale([0, ...reached], 5, box);
  const zeroLine = inColour("soft", svgLine(box.left, toY(0), box.right, toY(0)));
  /** @param {number} value */
  const toYInBox = (value) => Math.max(toY(value), box.top);
  const points = estimates.map((estimate) =>
    plotPoint(scale.toX(estimate.group), estimate.value, estimate, toYInBox),
  );
  const arrows = estimates
    .filter(({ high }) => high != null && toY(high) < box.top)
    .map(({ group }) => upwardArrow(scale.toX(group), box.top));
  const radius = clamp(scale.slotWidth / 3, 2, MARKER_RADIUS);

  const axis = groupAxis(estimates, scale, box);
  const columnName = fitText(groupingTitle(), box.right - box.left);
  const centred = { "text-anchor": "middle" };
  const axisTitle = svgText((box.left + box.right) / 2, axis.bottom + 12, columnName, centred);
  const strips = estimates.map((estimate) => {
    const { group, destination } = estimate;
    return destination && passagesStrip(group, scale, box, groupNameOf(estimate), destination);
  });

  const label = `${measure}, in each group. The table that follows has the same numbers.`;
  const marks = [seriesShapes(points, scale.isNumeric, radius), inColour("series-0", arrows)];
  const shapes = [legend.shapes, grid, zeroLine, marks, axis.shapes, inColour("soft", axisTitle)];
  return figure(label, width, axis.bottom + 22, shapes, strips);
}
