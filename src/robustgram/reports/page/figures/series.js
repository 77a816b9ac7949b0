// @ts-check
// Draw a series: an estimate for each group, with a thin bar for its confidence interval. A grey
// band behind it may show the range in which 90% of words of similar frequency would stay.

/**
 * One estimate, in pixels.
 * @typedef {object} PlotPoint
 * @property {number} x
 * @property {number} y
 * @property {number} lowY One end of the interval. Without an interval, both ends are at `y`.
 * @property {number} highY
 * @property {number} [usualLowY] One end of the range of words of similar frequency
 * @property {number} [usualHighY]
 */

const MARKER_RADIUS = 3.5;
const BAND_OPACITY = 0.2;

/** The width of the grey band behind a point that no line reaches. */
const LONE_BAND_WIDTH = 14;

/**
 * Place an estimate in a figure. The result is null where there is no estimate.
 * @param {number} x
 * @param {number | null | undefined} estimate
 * @param {Interval & UsualRange} ranges
 * @param {(value: number) => number} toY
 * @returns {PlotPoint | null}
 */
function plotPoint(x, estimate, ranges, toY) {
  if (estimate == null) return null;
  return {
    x,
    y: toY(estimate),
    lowY: toY(ranges.low ?? estimate),
    highY: toY(ranges.high ?? estimate),
    usualLowY: ranges.usual_low == null ? undefined : toY(ranges.usual_low),
    usualHighY: ranges.usual_high == null ? undefined : toY(ranges.usual_high),
  };
}

/**
 * The stretches of points between the nulls. A line is never drawn across such a gap.
 * @param {(PlotPoint | null)[]} points
 */
function splitAtGaps(points) {
  /** @type {PlotPoint[][]} */
  const stretches = [[]];
  for (const point of points) {
    if (point) {
      lastOf(stretches).push(point);
    } else {
      stretches.push([]);
    }
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

/**
 * Each point as "x,y", at one of its heights.
 * @param {PlotPoint[]} points
 * @param {Exclude<keyof PlotPoint, "x">} height
 */
function coordinatesAt(points, height) {
  return points.map((point) => `${point.x},${point[height]}`);
}

/**
 * The grey band behind some joined points. A single point gets a short piece of it.
 * @param {PlotPoint[]} points Each has both ends of the range
 */
function greyBand(points) {
  let corners = points;
  if (points.length === 1) {
    const [point] = points;
    corners = [-0.5, 0.5].map((side) => ({ ...point, x: point.x + side * LONE_BAND_WIDTH }));
  }
  const lowerEdge = coordinatesAt(corners, "usualLowY");
  const upperEdge = coordinatesAt(corners, "usualHighY").reverse();
  const outline = [...lowerEdge, ...upperEdge].join(" ");
  return svg("polygon", { class: "band", points: outline, opacity: BAND_OPACITY });
}

/**
 * The thin bar between the ends of a point's confidence interval.
 * @param {PlotPoint} point
 */
function intervalBar({ x, lowY, highY }) {
  return svgLine(x, lowY, x, highY);
}

/**
 * The shapes of one series: any grey band, and on it the bars, the line and the markers.
 * @param {(PlotPoint | null)[]} points A null is a group with no estimate
 * @param {boolean} isJoined Whether the groups have an order, so that a line may join them
 * @param {number} radius The size of the markers
 */
function seriesShapes(points, isJoined, radius = MARKER_RADIUS) {
  /** @param {(PlotPoint | null)[]} somePoints */
  function stretchesOf(somePoints) {
    const stretches = splitAtGaps(somePoints);
    return isJoined ? stretches : stretches.flat().map((point) => [point]);
  }

  const pointsWithRange = points.map((point) => {
    const hasRange = point?.usualLowY !== undefined && point.usualHighY !== undefined;
    return hasRange ? point : null;
  });
  const bands = stretchesOf(pointsWithRange).map(greyBand);
  const lines = stretchesOf(points)
    .filter((stretch) => stretch.length > 1)
    .map((stretch) => svgPolyline(coordinatesAt(stretch, "y"), { "stroke-width": 2 }));
  const estimates = points.filter((point) => point !== null);
  const markers = estimates.map(({ x, y }) => svg("circle", { cx: x, cy: y, r: radius }));
  const bars = estimates.map(intervalBar);
  return [inColour("soft", bands), inColour("series-0", bars, lines, markers)];
}

/**
 * An invisible strip over a group, which leads to the group's passages when it is clicked. It
 * serves a pointer only, since the figure's table has the same links for the keyboard.
 * @param {GroupKey} group
 * @param {GroupScale} scale
 * @param {{top: number, bottom: number}} extent
 * @param {string} tooltip
 * @param {Destination} destination
 */
function passagesStrip(group, scale, { top, bottom }, tooltip, destination) {
  const attributes = {
    class: "hit",
    x: scale.toX(group) - scale.slotWidth / 2,
    y: top,
    width: scale.slotWidth,
    height: bottom - top,
    onclick: () => navigate(destination),
  };
  return svg("rect", attributes, svg("title", {}, `${tooltip}. Click for the passages.`));
}
