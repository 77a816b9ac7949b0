// @ts-check
// Draw a series: an estimate for each group, with its interval. An estimate may also have a usual
// range, in which it would stay if the word moved as 90% of words of similar frequency do.

/**
 * One estimate, in pixels.
 * @typedef {object} PlotPoint
 * @property {number} x
 * @property {number} y
 * @property {number} lowY One end of the interval. Without an interval, both ends are at `y`.
 * @property {number} highY
 * @property {number} [usualLowY] One end of the usual range
 * @property {number} [usualHighY]
 */

/** The dashes of each series' line, so that the lines can be told apart without their colours. */
const SERIES_DASHES = [null, "7 4", "2 3", "9 3 2 3"];
const MAX_SERIES = SERIES_DASHES.length;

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
 * The pale band between the ends of the points' intervals.
 * @param {PlotPoint[]} points
 */
function intervalBand(points) {
  const lowerEdge = coordinatesAt(points, "lowY");
  const upperEdge = coordinatesAt(points, "highY").reverse();
  return svg("polygon", { points: [...lowerEdge, ...upperEdge].join(" "), opacity: 0.13 });
}

/**
 * The dotted line along one end of the usual range, if every point has that end.
 * @param {PlotPoint[]} points
 * @param {"usualLowY" | "usualHighY"} height
 */
function usualRangeLine(points, height) {
  if (points.some((point) => point[height] === undefined)) return null;
  const dots = { "stroke-dasharray": "1 4", "stroke-linecap": "round" };
  return svgPolyline(coordinatesAt(points, height), dots);
}

/**
 * The mark on a point. Series take circles and squares in turn.
 * @param {PlotPoint} point
 * @param {number} seriesIndex
 * @param {number} radius
 */
function pointMarker({ x, y }, seriesIndex, radius) {
  if (seriesIndex % 2 === 0) return svg("circle", { cx: x, cy: y, r: radius });
  return svg("rect", { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
}

/**
 * The shapes of one series. Joined points get a line, the band of their intervals, and dotted lines
 * for any usual range. A point that stands alone gets a bar for its interval, and no usual range.
 * @param {(PlotPoint | null)[]} points A null is a group with no estimate
 * @param {number} seriesIndex It picks the colour, the dashes and the marker
 * @param {boolean} isJoined Whether the groups have an order, so that a line may join them
 * @param {number} radius The size of the markers
 */
function seriesShapes(points, seriesIndex, isJoined, radius = 3.5) {
  const lineStyle = { "stroke-width": 2, "stroke-dasharray": SERIES_DASHES[seriesIndex] };

  /** @param {PlotPoint[]} stretch */
  function stretchShapes(stretch) {
    const markers = stretch.map((point) => pointMarker(point, seriesIndex, radius));
    if (!isJoined || stretch.length === 1) {
      const bars = stretch.map((point) => svgLine(point.x, point.lowY, point.x, point.highY));
      return [bars, markers];
    }
    return [
      intervalBand(stretch),
      svgPolyline(coordinatesAt(stretch, "y"), lineStyle),
      markers,
      usualRangeLine(stretch, "usualLowY"),
      usualRangeLine(stretch, "usualHighY"),
    ];
  }

  return inColour(`series-${seriesIndex}`, splitAtGaps(points).map(stretchShapes));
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
