// @ts-check
// The small plots of a sense cluster's share of a word's uses in each group.

const SHARE_TICKS = [0, 0.5, 1];
const SHARE_FONT_SIZE = 11;
const SHARE_MARKER_RADIUS = 2.5;

// The grid of plots in a saved figure.
const PLOTS_PER_ROW = 4;
const SAVED_PLOT_WIDTH = 220;
const SAVED_PLOT_HEIGHT = 140;

/**
 * The height of a share in a plot that reaches from 0% to 100%.
 * @param {number} share
 * @param {Box} box
 */
function shareToY(share, { top, bottom }) {
  return roundPixels(bottom - (bottom - top) * share);
}

/**
 * A plot's grid with its percentages, and the names of the first and the last group.
 * @param {SenseShare[]} shares
 * @param {Box} box
 */
function shareAxes(shares, box) {
  const { left, right, bottom } = box;
  const fromStart = { "text-anchor": "start", "font-size": SHARE_FONT_SIZE };
  const toEnd = { "text-anchor": "end", "font-size": SHARE_FONT_SIZE };

  const lines = [];
  const labels = [];
  for (const tick of SHARE_TICKS) {
    const y = shareToY(tick, box);
    lines.push(svgLine(left, y, right, y));
    labels.push(svgText(left - 5, y + 4, formatPercent(tick), toEnd));
  }
  labels.push(svgText(left, bottom + 15, truncate(shares[0].span, 14), fromStart));
  if (shares.length > 1) {
    labels.push(svgText(right, bottom + 15, truncate(lastOf(shares).span, 14), toEnd));
  }
  return [inColour("rule", lines), inColour("soft", labels)];
}

/**
 * The shares that have an interval, as a series, and the others as open circles.
 * @param {SenseShare[]} shares
 * @param {GroupScale} scale
 * @param {Box} box
 */
function shareMarks(shares, scale, box) {
  /** @param {number} share */
  const toY = (share) => shareToY(share, box);

  const points = shares.map((row) => {
    if (row.low == null) return null;
    return plotPoint(scale.toX(row.group), row.share, row, toY);
  });
  const openCircles = shares.map(({ group, share, low }) => {
    if (share == null || low != null) return null;
    const circle = { cx: scale.toX(group), cy: toY(share), r: SHARE_MARKER_RADIUS };
    return svg("circle", { ...circle, fill: "none", stroke: "currentColor" });
  });
  return [
    seriesShapes(points, 0, scale.isNumeric, SHARE_MARKER_RADIUS),
    inColour("series-0", openCircles),
  ];
}

/**
 * A clickable strip over each group that has uses in a sense cluster. It needs the server.
 * @param {string} word
 * @param {SenseCluster} sense
 * @param {GroupScale} scale
 * @param {Box} box
 */
function shareStrips(word, sense, scale, box) {
  if (!data.live) return null;
  return sense.shares
    .filter(({ count }) => count > 0)
    .map(({ group, span, share, count }) => {
      const tooltip = `${span}: ${formatPercent(share)}, ${formatCount(count, "use")}`;
      const destination = { view: "passages", word, kind: sense.kind, span };
      return passagesStrip(group, scale, box, tooltip, destination);
    });
}

/**
 * The shapes of one sense cluster's plot, whose top left corner is at (0, 0).
 * @param {string} word
 * @param {SenseCluster} sense
 * @param {number} width
 */
function sharePlot(word, sense, width) {
  const box = { left: 40, right: width - 10, top: 8, bottom: 88 };
  const groups = sense.shares.map((row) => row.group);
  const scale = groupScale(groups, box.left, box.right);
  return [
    shareAxes(sense.shares, box),
    shareMarks(sense.shares, scale, box),
    shareStrips(word, sense, scale, box),
  ];
}

/**
 * The figure on a sense cluster's card, or null if there is only one group.
 * @param {string} word
 * @param {SenseCluster} sense
 */
function senseCardFigure(word, sense) {
  if (sense.shares.length <= 1) return null;
  const width = 250;
  const height = 108;
  const label = `The share of the kind ${sense.kind} in each group. A table follows.`;
  return figure(label, width, height, sharePlot(word, sense, width));
}

/**
 * The plots of all a word's sense clusters in one figure, to be saved.
 * @param {string} word
 * @param {SenseCluster[]} senses
 */
function allSensesFigure(word, senses) {
  const plots = senses.map((sense, index) => {
    const x = (index % PLOTS_PER_ROW) * SAVED_PLOT_WIDTH;
    const y = 24 + Math.floor(index / PLOTS_PER_ROW) * SAVED_PLOT_HEIGHT;
    const title = panelTitle(8, -4, truncate(senseTitle(sense), 25));
    const plot = sharePlot(word, sense, SAVED_PLOT_WIDTH);
    return svg("g", { transform: `translate(${x} ${y})` }, title, plot);
  });
  const width = PLOTS_PER_ROW * SAVED_PLOT_WIDTH;
  const height = Math.ceil(senses.length / PLOTS_PER_ROW) * SAVED_PLOT_HEIGHT;
  return figure(`The share of each kind of use of “${word}”`, width, height, plots);
}
