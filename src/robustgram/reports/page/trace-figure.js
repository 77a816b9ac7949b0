// @ts-check
// The figure of a word through the groups: its similarities above, and its rate below.

/**
 * A word's similarity to one other word or axis, in each group.
 * @typedef {{name: string, points: TracePoint[]}} Series
 */

/**
 * What the parts of the figure share.
 * @typedef {object} TraceLayout
 * @property {number} width
 * @property {number} left The left edge of the plots, which leaves room for the axes' numbers
 * @property {number} right
 * @property {GroupScale} scale
 */

/**
 * A part of the figure, and the height at which it ends.
 * @typedef {{shapes: Content, bottom: number}} Panel
 */

const TRACE_TOP = 14;
const SIMILARITY_PLOT_HEIGHT = 250;
const MAX_BAR_WIDTH = 40;

/** The room between a plot and the text above it. */
const PLOT_MARGIN = 16;

// An entry of the legend is a sample of the series' line, and then the series' name.
const LEGEND_SAMPLE_WIDTH = 26;
const LEGEND_NAME_OFFSET = 34;
const LEGEND_ENTRY_PADDING = 58;
const LEGEND_LINE_HEIGHT = 18;

/**
 * A short piece of a series, for the legend. It is a single marker if the series is not joined.
 * @param {number} seriesIndex
 * @param {boolean} isJoined
 * @param {number} left
 * @param {number} y
 */
function legendSample(seriesIndex, isJoined, left, y) {
  const start = { x: left, y, lowY: y, highY: y };
  const end = { ...start, x: left + LEGEND_SAMPLE_WIDTH };
  return seriesShapes(isJoined ? [start, end] : [end], seriesIndex, isJoined);
}

/**
 * The legend of the series, which takes as many lines as it needs.
 * @param {Series[]} allSeries
 * @param {TraceLayout} layout
 * @param {number} firstBaseline
 * @returns {Panel}
 */
function legendPanel(allSeries, { width, left, right, scale }, firstBaseline) {
  const maxNameLength = width < 500 ? 26 : 60;
  const shapes = [];
  let x = left;
  let baseline = firstBaseline;
  for (const [index, series] of allSeries.entries()) {
    const name = truncate(series.name, maxNameLength);
    const overflows = x + LEGEND_NAME_OFFSET + textWidth(name) > right;
    if (overflows && x > left) {
      x = left;
      baseline += LEGEND_LINE_HEIGHT;
    }
    shapes.push(legendSample(index, scale.isNumeric, x, baseline - 4));
    shapes.push(inColour(`series-${index}`, svgText(x + LEGEND_NAME_OFFSET, baseline, name)));
    x += LEGEND_ENTRY_PADDING + textWidth(name);
  }
  return { shapes, bottom: baseline };
}

/**
 * All the similarities that the vertical scale must reach.
 * @param {Series[]} allSeries
 */
function plottedSimilarities(allSeries) {
  return allSeries
    .flatMap((series) => series.points)
    .flatMap((point) => [
      point.similarity,
      point.low,
      point.high,
      point.usual_low,
      point.usual_high,
    ])
    .filter((value) => value != null);
}

/**
 * How far to move a series sideways, so that the bars in a group do not hide each other.
 * @param {number} seriesIndex
 * @param {number} seriesCount
 * @param {GroupScale} scale
 */
function seriesOffset(seriesIndex, seriesCount, scale) {
  if (scale.isNumeric) return 0;
  const spacing = Math.min(12, scale.slotWidth / 5);
  return (seriesIndex - (seriesCount - 1) / 2) * spacing;
}

/**
 * The upper part of the figure: a title, the legend, and a plot of each series.
 * @param {string} word
 * @param {Series[]} allSeries
 * @param {TraceLayout} layout
 * @returns {Panel}
 */
function similarityPanel(word, allSeries, layout) {
  const { left, right, scale } = layout;
  const title = panelTitle(4, TRACE_TOP, `How much “${truncate(word, 20)}” is used like`);
  const legend = legendPanel(allSeries, layout, TRACE_TOP + 20);

  const top = legend.bottom + PLOT_MARGIN;
  const bottom = top + SIMILARITY_PLOT_HEIGHT;
  const values = [0, ...plottedSimilarities(allSeries)];
  const { toY, grid } = valueScale(values, 7, { left, right, top, bottom });
  const plots = allSeries.map((series, index) => {
    const offset = seriesOffset(index, allSeries.length, scale);
    const points = series.points.map((point) =>
      plotPoint(scale.toX(point.group) + offset, point.similarity, point, toY),
    );
    return seriesShapes(points, index, scale.isNumeric);
  });
  return { shapes: [title, legend.shapes, grid, plots], bottom };
}

/**
 * The lower part of the figure: a title, a bar for each group's rate, and the groups' names.
 * @param {TracePoint[]} groupPoints One point for each group
 * @param {TraceLayout} layout
 * @param {number} titleY
 * @param {number} bottom The height on which the bars stand
 * @returns {Panel}
 */
function ratePanel(groupPoints, { width, left, right, scale }, titleY, bottom) {
  const rates = groupPoints.map((point) => point.rate ?? 0);
  const box = { left, right, top: titleY + PLOT_MARGIN, bottom };
  const { toY, grid } = valueScale([0, ...rates], 2, box);

  const barWidth = Math.min(0.7 * scale.slotWidth, MAX_BAR_WIDTH);
  const bars = groupPoints.map((point, index) => {
    const x = scale.toX(point.group) - barWidth / 2;
    const y = toY(rates[index]);
    return svg("rect", { x, width: barWidth, y, height: bottom - y, opacity: 0.75 });
  });

  const axis = groupAxis(groupPoints, scale, bottom, width);
  const axisName = truncate(groupingTitle(), 60);
  const centred = { "text-anchor": "middle" };
  const axisTitle = svgText((left + right) / 2, axis.bottom + 14, axisName, centred);
  const title = panelTitle(4, titleY, "Uses in a million words");
  const shapes = [title, grid, inColour("soft", bars, axisTitle), axis.labels];
  return { shapes, bottom: axis.bottom + 22 };
}

/**
 * A clickable strip over each group in which the page can show passages of the word.
 * @param {string} word
 * @param {TracePoint[]} groupPoints One point for each group
 * @param {GroupScale} scale
 * @param {{top: number, bottom: number}} extent
 */
function traceStrips(word, groupPoints, scale, extent) {
  const quotedSpans = new Set(passagesOf(word).map((passage) => passage.span));
  return groupPoints
    .filter(({ count, span }) => count > 0 && (data.live || quotedSpans.has(span)))
    .map(({ group, span, count }) => {
      const tooltip = `${span}: ${formatCount(count, "use")}`;
      return passagesStrip(group, scale, extent, tooltip, { view: "passages", word, span });
    });
}

/** From this rate on, the axis may have a number such as 100,000, which needs a wider margin. */
const WIDE_RATE = 50_000;

/**
 * The whole figure. Without any series it has only the rates, which then get more height.
 * @param {string} word
 * @param {TracePoint[]} groupPoints One point for each group
 * @param {Series[]} allSeries At most MAX_SERIES
 */
function traceFigure(word, groupPoints, allSeries) {
  const width = figureWidth();
  const highestRate = Math.max(...groupPoints.map((point) => point.rate ?? 0));
  const left = highestRate >= WIDE_RATE ? 68 : 54;
  const right = width - 8;
  const groups = groupPoints.map((point) => point.group);
  const scale = groupScale(groups, left, right);
  const layout = { width, left, right, scale };

  const similarities = allSeries.length > 0 ? similarityPanel(word, allSeries, layout) : null;
  const rateTitleY = similarities ? similarities.bottom + 30 : TRACE_TOP;
  const rateHeight = similarities ? 84 : 130;
  const barsBottom = rateTitleY + rateHeight;
  const rates = ratePanel(groupPoints, layout, rateTitleY, barsBottom);

  const stripsTop = similarities ? 50 : TRACE_TOP + 10;
  const strips = traceStrips(word, groupPoints, scale, { top: stripsTop, bottom: barsBottom });

  const label = `“${word}” through the groups. The table that follows has the same figures.`;
  return figure(label, width, rates.bottom, similarities?.shapes, rates.shapes, strips);
}
