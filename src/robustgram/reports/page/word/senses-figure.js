// @ts-check
// The small plots of a sense cluster's share of a word's uses in each group.

const SHARE_TICKS = [0, 0.5, 1];
const SHARE_FONT_SIZE = 11;
const SHARE_MARKER_RADIUS = 2.5;
const MIN_SHARE_PLOT_WIDTH = 225;
const SHARE_LEFT_MARGIN = 40;
const SHARE_RIGHT_MARGIN = 10;

// The grid of plots in a saved figure.
const PLOTS_PER_ROW = 4;
const SAVED_TITLE_HEIGHT = 28;

/**
 * The height of a share in a plot that reaches from 0% to 100%.
 * @param {number} share
 * @param {Box} box
 */
function shareToY(share, { top, bottom }) {
  return roundPixels(bottom - (bottom - top) * share);
}

/**
 * A plot's grid with its percentages.
 * @param {Box} box
 */
function shareGrid(box) {
  const { left, right } = box;
  const toEnd = { "text-anchor": "end", "font-size": SHARE_FONT_SIZE };

  const lines = [];
  const labels = [];
  for (const tick of SHARE_TICKS) {
    const y = shareToY(tick, box);
    lines.push(svgLine(left, y, right, y));
    labels.push(svgText(left - 5, y + 4, formatPercent(tick), toEnd));
  }
  return [inColour("rule", lines), inColour("soft", labels)];
}

/**
 * The mark of a share that has no confidence interval.
 * @param {number} cx
 * @param {number} cy
 */
function openCircle(cx, cy) {
  return svg("circle", { cx, cy, r: SHARE_MARKER_RADIUS, fill: "none", stroke: "currentColor" });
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
    return openCircle(scale.toX(group), toY(share));
  });
  return [
    seriesShapes(points, scale.isNumeric, SHARE_MARKER_RADIUS),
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
      const tooltip = `${shownSpan(span)}: ${formatPercent(share)}, ${formatCount(count, "use")}`;
      const destination = { view: "passages", word, clusters: sense.clusters[0], span };
      return passagesStrip(group, scale, box, tooltip, destination);
    });
}

/**
 * The width of a sense cluster's plot, which leaves room for the names of its groups.
 * @param {SenseCluster} sense
 */
function sharePlotWidth(sense) {
  const namesWidth = widthForNames(sense.shares.map((row) => row.group));
  return Math.max(MIN_SHARE_PLOT_WIDTH, SHARE_LEFT_MARGIN + namesWidth + SHARE_RIGHT_MARGIN);
}

/**
 * One sense cluster's plot, whose top left corner is at (0, 0).
 * @param {string} word
 * @param {SenseCluster} sense
 * @returns {Panel}
 */
function sharePlot(word, sense) {
  const right = sharePlotWidth(sense) - SHARE_RIGHT_MARGIN;
  const box = { left: SHARE_LEFT_MARGIN, right, top: 8, bottom: 88 };
  const groups = sense.shares.map((row) => row.group);
  const scale = groupScale(groups, box.left, box.right);
  const axis = groupAxis(sense.shares, scale, box);
  const marks = shareMarks(sense.shares, scale, box);
  const strips = shareStrips(word, sense, scale, box);
  return { shapes: [shareGrid(box), axis.shapes, marks, strips], bottom: axis.bottom };
}

/**
 * The legend that the plots of a word's sense clusters share.
 * @param {SenseCluster[]} senses
 * @param {number} width
 */
function sharesLegend(senses, width) {
  const isJoined = areRisingNumbers(senses[0].shares.map((row) => row.group));
  const name = areSharesAdjusted() ? "Adjusted share" : "Share of the word’s uses";
  const entries = [estimateEntry(name, isJoined), intervalEntry()];
  const shares = senses.flatMap((sense) => sense.shares);
  if (shares.some(({ share, low }) => share != null && low == null)) {
    const sample = inColour("series-0", openCircle(LEGEND_MIDDLE, 0));
    entries.push({ sample, text: "Too few documents for an interval" });
  }
  return legendPanel(entries, width);
}

/**
 * The legend above the cards, or null if there is only one group and so no plot.
 * @param {SenseCluster[]} senses
 */
function sharesLegendFigure(senses) {
  if (senses[0].shares.length <= 1) return null;
  const width = figureWidth();
  const legend = sharesLegend(senses, width);
  return figure(SHARES_MEANING, width, legend.bottom + 8, legend.shapes);
}

/**
 * The figure on a sense cluster's card, or null if there is only one group.
 * @param {string} word
 * @param {SenseCluster} sense
 */
function senseCardFigure(word, sense) {
  if (sense.shares.length <= 1) return null;
  const plot = sharePlot(word, sense);
  const label = `The share of sense cluster ${sense.kind} in each group. A table follows.`;
  return scrollingIfWide(figure(label, sharePlotWidth(sense), plot.bottom, plot.shapes));
}

/**
 * The plots of all a word's sense clusters in one figure, to be saved.
 * @param {string} word
 * @param {SenseCluster[]} senses
 */
function allSensesFigure(word, senses) {
  const plotWidth = sharePlotWidth(senses[0]);
  const width = PLOTS_PER_ROW * plotWidth;
  const legend = sharesLegend(senses, width);
  const plots = senses.map((sense) => sharePlot(word, sense));
  const rowHeight = SAVED_TITLE_HEIGHT + plots[0].bottom;
  const placedPlots = plots.map((plot, index) => {
    const x = (index % PLOTS_PER_ROW) * plotWidth;
    const rowTop = legend.bottom + Math.floor(index / PLOTS_PER_ROW) * rowHeight;
    const title = panelTitle(8, -4, truncate(senseTitle(senses[index]), 25));
    return movedTo(x, rowTop + SAVED_TITLE_HEIGHT, title, plot.shapes);
  });
  const height = legend.bottom + Math.ceil(senses.length / PLOTS_PER_ROW) * rowHeight;
  const label = `The share of each sense cluster of “${word}”`;
  return figure(label, width, height, legend.shapes, placedPlots);
}
