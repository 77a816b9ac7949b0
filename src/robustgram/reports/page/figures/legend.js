// @ts-check
// The legend of a figure, which has a sample of each sort of mark, and says what that mark shows.

/**
 * @typedef {object} LegendEntry
 * @property {Content} sample Shapes from x = 0 to LEGEND_SAMPLE_WIDTH, around y = 0
 * @property {string} text
 */

/**
 * A part of a figure, and the height at which it ends.
 * @typedef {{shapes: Content, bottom: number}} Panel
 */

const LEGEND_SAMPLE_WIDTH = 24;
const LEGEND_TEXT_OFFSET = 30;
const LEGEND_ENTRY_GAP = 22;
const LEGEND_LINE_HEIGHT = 18;
const LEGEND_MIDDLE = LEGEND_SAMPLE_WIDTH / 2;

/**
 * The entry for the estimates of a series.
 * @param {string} text
 * @param {boolean} isJoined Whether a line joins them
 * @returns {LegendEntry}
 */
function estimateEntry(text, isJoined) {
  const line = svgPolyline(["0,0", `${LEGEND_SAMPLE_WIDTH},0`], { "stroke-width": 2 });
  const marker = svg("circle", { cx: LEGEND_MIDDLE, r: MARKER_RADIUS });
  return { sample: inColour("series-0", isJoined ? line : null, marker), text };
}

/** @returns {LegendEntry} */
function intervalEntry() {
  const bar = svgLine(LEGEND_MIDDLE, -7, LEGEND_MIDDLE, 7);
  return { sample: inColour("series-0", bar), text: "95% confidence interval" };
}

/** @returns {LegendEntry} */
function greyBandEntry() {
  const band = svg("rect", {
    y: -6,
    width: LEGEND_SAMPLE_WIDTH,
    height: 12,
    opacity: BAND_OPACITY,
  });
  return { sample: inColour("soft", band), text: "How far 90% of words of similar frequency move" };
}

/**
 * A legend at the top of a figure. It takes as many lines as it needs, so nothing is cut off.
 * @param {LegendEntry[]} entries
 * @param {number} width
 * @returns {Panel}
 */
function legendPanel(entries, width) {
  const shapes = [];
  let x = 0;
  let bottom = 0;
  for (const { sample, text } of entries) {
    const entryWidth = LEGEND_TEXT_OFFSET + textWidth(text);
    if (x + entryWidth > width) x = 0;
    if (x === 0) bottom += LEGEND_LINE_HEIGHT;

    const lines = wrapText(text, width - LEGEND_TEXT_OFFSET);
    const texts = lines.map((line, index) =>
      svgText(LEGEND_TEXT_OFFSET, 4 + index * LEGEND_LINE_HEIGHT, line),
    );
    const middleY = bottom - LEGEND_LINE_HEIGHT / 2;
    shapes.push(movedTo(x, middleY, sample, inColour("ink", texts)));
    bottom += (lines.length - 1) * LEGEND_LINE_HEIGHT;
    x += entryWidth + LEGEND_ENTRY_GAP;
  }
  return { shapes: svg("g", { class: "legend" }, shapes), bottom };
}
