// @ts-check
// The figure of a word through the groups. It has a legend, a small panel for each word or axis
// that the word is measured against, and perhaps a last panel for how often the word is used.

/**
 * A word's similarity to one other word, or its position on an axis, in each group.
 * @typedef {{name: string, points: TracePoint[], poles: Poles | null}} Series
 */

/**
 * The words at the two ends of an axis.
 * @typedef {{upper: string, lower: string}} Poles
 */

/**
 * What one panel has of its own. `draw` is given the box of the plot.
 * @typedef {{title: string, draw: (box: Box, scale: GroupScale) => Content}} TracePlot
 */

const MAX_SERIES = 4;
const MAX_PANELS_ACROSS = 3;
const MIN_PANEL_WIDTH = 300;
const TRACE_PLOT_HEIGHT = 190;
const PANEL_TITLE_LINE_HEIGHT = 16;
const PANEL_RIGHT_MARGIN = 12;
const POLE_LABEL_HEIGHT = 20;
const MAX_BAR_WIDTH = 40;

/** Titles are measured in the plain font, so their bold type gets less of the width. */
const BOLD_SHARE_OF_WIDTH = 0.86;

/** From this rate on, the axis may have a number such as 100,000, which needs a wider margin. */
const WIDE_RATE = 50_000;

/**
 * All the values that the vertical scale of some series must reach.
 * @param {Series[]} allSeries
 */
function plottedValues(allSeries) {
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
 * A series with its grid, and with a darker line at 0.
 * @param {Series} series
 * @param {number[]} values Those that the vertical scale must reach
 * @param {Box} box
 * @param {GroupScale} scale
 */
function seriesOnGrid(series, values, box, scale) {
  const { toY, grid } = valueScale([0, ...values], 6, box);
  const zeroLine = inColour("soft", svgLine(box.left, toY(0), box.right, toY(0)));
  const points = series.points.map((point) =>
    plotPoint(scale.toX(point.group), point.similarity, point, toY),
  );
  const radius = clamp(scale.slotWidth / 3, 2, MARKER_RADIUS);
  return [grid, zeroLine, seriesShapes(points, scale.isNumeric, radius)];
}

/**
 * The plot of a word's similarity to one other word.
 * @param {string} word
 * @param {Series} series
 * @param {number[]} sharedValues Those of all such plots, which so get the same scale
 * @returns {TracePlot}
 */
function similarityPlot(word, series, sharedValues) {
  return {
    title: `Similarity of “${truncate(word, 24)}” to “${truncate(series.name, 24)}”`,
    draw: (box, scale) => seriesOnGrid(series, sharedValues, box, scale),
  };
}

/**
 * The plot of a word's position on an axis, with 0 in the middle and a pole named at each end.
 * @param {string} word
 * @param {Series} series
 * @param {Poles} poles
 * @returns {TracePlot}
 */
function axisPlot(word, series, poles) {
  const reach = Math.max(...plottedValues([series]).map(Math.abs));

  /** @type {TracePlot["draw"]} */
  function draw(box, scale) {
    const { left, right, top, bottom } = box;
    const innerBox = { ...box, top: top + POLE_LABEL_HEIGHT, bottom: bottom - POLE_LABEL_HEIGHT };
    const labels = [
      svgText(left, top + 12, fitText(`↑ towards ${poles.upper}`, right - left)),
      svgText(left, bottom - 4, fitText(`↓ towards ${poles.lower}`, right - left)),
    ];
    return [seriesOnGrid(series, [-reach, reach], innerBox, scale), inColour("ink", labels)];
  }

  return { title: `Position of “${truncate(word, 24)}” on the axis`, draw };
}

/**
 * The plot with a bar for a word's rate in each group.
 * @param {string} word
 * @param {TracePoint[]} groupPoints One point for each group
 * @returns {TracePlot}
 */
function ratePlot(word, groupPoints) {
  const rates = groupPoints.map((point) => point.rate ?? 0);

  /** @type {TracePlot["draw"]} */
  function draw(box, scale) {
    const { toY, grid } = valueScale([0, ...rates], 4, box);
    const width = Math.min(0.7 * scale.slotWidth, MAX_BAR_WIDTH);
    const bars = groupPoints.map((point, index) => {
      const x = scale.toX(point.group) - width / 2;
      const y = toY(rates[index]);
      return svg("rect", { x, width, y, height: box.bottom - y, opacity: 0.75 });
    });
    return [grid, inColour("soft", bars)];
  }

  return { title: `Uses of “${truncate(word, 24)}” per million words`, draw };
}

/**
 * A clickable strip over each group in which the page can show passages of the word.
 * @param {string} word
 * @param {TracePoint[]} groupPoints One point for each group
 * @param {GroupScale} scale
 * @param {Box} box
 */
function traceStrips(word, groupPoints, scale, box) {
  return groupPoints.map((point) => {
    const destination = point.count > 0 ? passagesDestination(word, { span: point.span }) : null;
    const tooltip = `${groupNameOf(point)}: ${formatCount(point.count, "use")}`;
    return destination && passagesStrip(point.group, scale, box, tooltip, destination);
  });
}

/**
 * The entries of the legend. A figure of rates alone needs none.
 * @param {Series[]} allSeries
 * @param {boolean} isJoined Whether a line joins the groups
 */
function traceLegendEntries(allSeries, isJoined) {
  if (allSeries.length === 0) return [];
  const measures = allSeries.map(({ poles }) => (poles ? "Position on the axis" : "Similarity"));
  const entries = [estimateEntry(unique(measures).join(" / "), isJoined), intervalEntry()];
  if (hasGreyBand(allSeries)) entries.push(greyBandEntry());
  return entries;
}

/**
 * Whether any of some series has the range of words of similar frequency.
 * @param {Series[]} allSeries
 */
function hasGreyBand(allSeries) {
  return allSeries.some((series) => series.points.some((point) => point.usual_low != null));
}

/**
 * A panel for each plot, with its title and its groups' names. All are of the same size, and have
 * their top left corner at (0, 0).
 * @param {string} word
 * @param {TracePlot[]} plots
 * @param {TracePoint[]} groupPoints One point for each group
 * @param {number} left The left edge of a plot, which leaves room for the numbers of its scale
 * @param {number} width
 * @returns {Panel[]}
 */
function tracePanels(word, plots, groupPoints, left, width) {
  const titleWidth = BOLD_SHARE_OF_WIDTH * width;
  const titles = plots.map((plot) => wrapText(plot.title, titleWidth));
  const titleLineCount = Math.max(...titles.map((lines) => lines.length));
  const top = (titleLineCount + 1) * PANEL_TITLE_LINE_HEIGHT;
  const box = { left, right: width - PANEL_RIGHT_MARGIN, top, bottom: top + TRACE_PLOT_HEIGHT };
  const groups = groupPoints.map((point) => point.group);
  const scale = groupScale(groups, box.left, box.right);
  const columnName = fitText(groupingTitle(), box.right - box.left);

  return plots.map((plot, index) => {
    const title = titles[index].map((line, lineIndex) =>
      panelTitle(0, (lineIndex + 1) * PANEL_TITLE_LINE_HEIGHT, fitText(line, titleWidth)),
    );
    const axis = groupAxis(groupPoints, scale, box);
    const centred = { "text-anchor": "middle" };
    const axisTitle = svgText((box.left + box.right) / 2, axis.bottom + 12, columnName, centred);
    const strips = traceStrips(word, groupPoints, scale, box);
    const shapes = [title, plot.draw(box, scale), axis.shapes, inColour("soft", axisTitle), strips];
    return { shapes, bottom: axis.bottom + 22 };
  });
}

/**
 * How many panels to set side by side, so that the rows are about equally full.
 * @param {number} panelCount
 * @param {number} fittingCount How many there is room for
 */
function panelsAcross(panelCount, fittingCount) {
  const rowCount = Math.ceil(panelCount / clamp(fittingCount, 1, MAX_PANELS_ACROSS));
  return Math.ceil(panelCount / rowCount);
}

/**
 * Whether the view has a section on how often a word is used, so that the figure need not show it.
 * @param {string} word
 */
function hasFrequencySection(word) {
  return data.live || Object.hasOwn(data.featured, word);
}

/**
 * The whole figure. It is wider than the page only if the names of the groups need that.
 * @param {string} word
 * @param {TracePoint[]} groupPoints One point for each group
 * @param {Series[]} allSeries At most MAX_SERIES
 */
function traceFigure(word, groupPoints, allSeries) {
  const sharedValues = plottedValues(allSeries.filter((series) => !series.poles));
  const plots = allSeries.map((series) => {
    if (series.poles) return axisPlot(word, series, series.poles);
    return similarityPlot(word, series, sharedValues);
  });
  if (!hasFrequencySection(word)) plots.push(ratePlot(word, groupPoints));

  const groups = groupPoints.map((point) => point.group);
  const highestRate = Math.max(...groupPoints.map((point) => point.rate ?? 0));
  const left = highestRate >= WIDE_RATE ? 62 : 48;
  const neededWidth = left + widthForNames(groups) + PANEL_RIGHT_MARGIN;
  const width = Math.max(figureWidth(), neededWidth);
  const fittingCount = Math.floor(width / Math.max(neededWidth, MIN_PANEL_WIDTH));
  const across = mayThinNames(groups) ? 1 : panelsAcross(plots.length, fittingCount);
  const panelWidth = Math.floor(width / across);

  const entries = traceLegendEntries(allSeries, areRisingNumbers(groups));
  const legend = legendPanel(entries, figureWidth());
  const panelsTop = legend.bottom + 6;
  const panels = tracePanels(word, plots, groupPoints, left, panelWidth);
  const panelHeight = panels[0].bottom;
  const placedPanels = panels.map((panel, index) => {
    const x = (index % across) * panelWidth;
    const y = panelsTop + Math.floor(index / across) * panelHeight;
    return movedTo(x, y, panel.shapes);
  });

  const height = panelsTop + Math.ceil(panels.length / across) * panelHeight;
  const label = `A chart of “${word}” in each group. The table that follows has the same numbers.`;
  return figure(label, width, height, legend.shapes, placedPanels);
}
