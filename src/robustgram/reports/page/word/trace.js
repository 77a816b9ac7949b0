// @ts-check
// The section on a word's trace, which follows the word through the groups. This file has the
// explanations of the figure and the table, and the buttons that save them. A point is the word in
// one group, measured against one other word or axis. A series is the points against one of those.

const TRACE_TITLE = "Words that it is used like";

const TRACE_CSV_COLUMNS = [
  "word",
  "group",
  "count",
  "rate",
  "documents",
  "against",
  "similarity",
  "low",
  "high",
  "neighbours",
  "note",
  "span",
  "usual_low",
  "usual_high",
  "trend",
  "trend_p",
  "firm",
];

const SIMILARITY_MEANING =
  "Similarity says how alike the contexts of two words are, where a word’s context is the " +
  "words around it. It is a cosine and not a percentage: 1 means the same contexts, and 0 " +
  "means unrelated ones.";

/** The name that Python gives an axis, such as "she, her vs he, his". The upper pole is first. */
const AXIS_NAME = /^(.+?) vs (.+)$/s;

/**
 * A word's points in one trace, arranged for the figure and the table.
 * @typedef {object} WordTrace
 * @property {string} word
 * @property {TracePoint[]} points
 * @property {TracePoint[][]} pointsByGroup A group's points share their counts and neighbours
 * @property {Series[]} allSeries Only the series that have a similarity in some group
 */

/**
 * The poles of a series that is on an axis, or null if it is measured against a word.
 * @param {string} name
 * @returns {Poles | null}
 */
function polesOf(name) {
  // A phrase that a word is measured against may have "vs" in it too.
  if (data.grouping?.towards.length === 0 || data.grouping?.against.includes(name)) return null;
  const match = AXIS_NAME.exec(name);
  return match ? { upper: match[1], lower: match[2] } : null;
}

/**
 * @param {string} word
 * @param {TracePoint[]} points
 * @returns {WordTrace}
 */
function arrangeTrace(word, points) {
  const pointsByGroup = [...groupBy(points, (point) => point.group).values()];
  const allSeries = [];
  for (const [name, seriesPoints] of groupBy(points, (point) => point.against)) {
    const hasSimilarity = seriesPoints.some((point) => point.similarity != null);
    if (name == null || !hasSimilarity) continue;
    allSeries.push({ name, points: seriesPoints, poles: polesOf(name) });
  }
  return { word, points, pointsByGroup, allSeries };
}

// The explanations

/**
 * The sentences that name a trace's texts, and anything that it holds fixed.
 * @param {Result<TracePoint>} result
 */
function traceSourceText(result) {
  const text = `From ${textsOfResult(result)}.`;
  const controlColumns = data.grouping?.controls ?? [];
  if (controlColumns.length === 0) return text;
  return `${text} Only documents that are alike in ${controlColumns.join(" and ")} are compared.`;
}

/**
 * The sentences on how the similarities were made, which both the figure and the CSV need.
 * @param {WordTrace} trace
 */
function traceCaveats({ allSeries }) {
  const sentences = [];
  if (data.grouping?.drift === "remove") {
    sentences.push(
      "The language as a whole differs between the groups. That general change is subtracted, " +
        "so the result shows only what is particular to this word.",
    );
  }
  const hasNoYardstick = data.grouping?.against.length === 0 && data.grouping.towards.length === 0;
  if (hasNoYardstick && allSeries.length > 0) {
    sentences.push(
      "robustgram chose what to measure this word against, from its similar words and without " +
        "regard to the groups.",
    );
  }
  return sentences;
}

/**
 * Whether a trace measures its word against any other word, and not only on an axis.
 * @param {WordTrace} trace
 */
function hasSimilarities({ allSeries }) {
  return allSeries.some((series) => !series.poles);
}

/**
 * The sentences that say how to read a word's position on an axis.
 * @param {string} word
 * @param {Poles} poles
 */
function axisMeaning(word, { upper, lower }) {
  return (
    `The axis is a scale between two lists of words. Above 0, “${word}” is used more like ` +
    `“${upper}”, and below 0 it is used more like “${lower}”.`
  );
}

/**
 * The sentences that say how to read the figure. A figure of rates alone needs none.
 * @param {WordTrace} trace
 */
function traceCaption(trace) {
  if (trace.allSeries.length === 0) return "";
  const sentences = [];
  if (hasSimilarities(trace)) {
    sentences.push("The higher the similarity, the more alike the two words are used.");
  }
  for (const { poles } of trace.allSeries) {
    if (poles) sentences.push(axisMeaning(trace.word, poles));
  }
  sentences.push(
    "Each thin bar is a confidence interval, which holds the true value 95 times in 100.",
  );
  if (hasGreyBand(trace.allSeries)) {
    sentences.push(
      "Most words move a little. The grey band shows how far 90% of words of similar frequency " +
        "move, so a point outside it is unusual.",
    );
  }
  return sentences.join(" ");
}

/**
 * The sentences on the figure that a first reading can do without.
 * @param {WordTrace} trace
 */
function traceSmallPrint(trace) {
  const sentences = [];
  if (hasGreyBand(trace.allSeries)) {
    sentences.push(
      "The words of similar frequency are measured in each group, which is why the band’s height " +
        "and width vary.",
    );
  }
  const seriesPoints = trace.allSeries.flatMap((series) => series.points);
  if (seriesPoints.some((point) => point.count > 0 && point.similarity == null)) {
    sentences.push("A group has no point if it has too few uses, or too few sources.");
  }
  return [...sentences, ...traceCaveats(trace)].join(" ");
}

/**
 * The sentence on a series' trend, or null if it has none.
 * @param {Series} series
 */
function trendItem({ name, points, poles }) {
  const { trend, trend_p, usual_trend } = points.find((point) => point.trend != null) ?? {};
  if (trend == null || trend_p == null || usual_trend == null) return null;
  const subject = poles ? "Its position on the axis" : ["Its similarity to ", inQuotes(name)];
  const movement = `${trend < 0 ? "falls" : "rises"} by ${formatDecimal(Math.abs(trend))}`;
  const verdict =
    trend_p <= SIGNIFICANCE_LEVEL
      ? "Few words of similar frequency move so clearly"
      : "Many words of similar frequency move as clearly";
  const test = formatTest("p", trend_p);
  return html(
    "li",
    {},
    subject,
    ` ${movement} from the chart’s first point to its last. ${verdict} (${test}).`,
  );
}

/** @param {WordTrace} trace */
function traceGlossary(trace) {
  /** @type {Definition[]} */
  const definitions = [];
  const smallPrint = traceSmallPrint(trace);
  if (smallPrint) definitions.push(["The chart", smallPrint]);
  if (hasSimilarities(trace)) definitions.push(["Similarity", SIMILARITY_MEANING]);
  const stableNote = trace.points[0].firm ? STABLE_NEIGHBOURS_NOTE : "";
  definitions.push(
    [
      "Similar words in this group",
      "The words that are used most like this word in that group alone. If the group has few " +
        `uses, they are partly chance. ${stableNote}`,
    ],
    [
      "Uses",
      "How often the word occurs in the group. Text that repeats earlier text is counted only " +
        "once, so the list of all passages may be longer than this number.",
    ],
    ["Documents", "The number of the group’s documents in which the word occurs."],
  );
  if (data.grouping?.cluster) {
    definitions.push([
      "Source",
      `All the documents with the same ${data.grouping.cluster} count as one source, which is ` +
        "one piece of evidence. If a group has only one or two sources, the width of its " +
        "confidence interval is estimated from the other groups.",
    ]);
  }
  return glossary(definitions, "How the chart was made, and what its terms mean");
}

/**
 * The note that the table has more series than the figure can draw, if it has.
 * @param {WordTrace} trace
 */
function undrawnSeriesNote({ allSeries }) {
  if (allSeries.length <= MAX_SERIES) return null;
  return note(
    `The figure shows only the first ${MAX_SERIES} of the ${allSeries.length} similarities. ` +
      "The table has them all.",
  );
}

// The section

/**
 * The title of a word's trace, such as "“mouse” by year".
 * @param {string} word
 */
function traceTitle(word) {
  return data.grouping ? `“${word}” by ${data.grouping.by}` : `“${word}” through the groups`;
}

/**
 * The buttons that save a trace's table and its figure.
 * @param {WordTrace} trace
 * @param {Result<TracePoint>} result
 * @param {Element} drawing
 */
function traceDownloads(trace, result, drawing) {
  const name = `${trace.word} by group`;
  const title = traceTitle(trace.word);
  const tableButton = csvButton({
    name,
    columns: TRACE_CSV_COLUMNS,
    rows: trace.points,
    texts: textsOfResult(result),
    description: [`${title}.`, ...traceCaveats(trace)].join(" "),
  });
  const caption = [
    hasSimilarities(trace) ? SIMILARITY_MEANING : "",
    traceCaption(trace),
    traceSmallPrint(trace),
    hasFrequencySection(trace.word) ? "" : "The last panel shows how often the word is used.",
    traceSourceText(result),
  ].join(" ");
  return controls(tableButton, svgButton({ name, getFigure: () => drawing, title, caption }));
}

/**
 * What is shown of a word in one trace. If there is nothing to draw, it is only the table.
 * @param {WordTrace} trace
 * @param {Result<TracePoint>} result
 */
function traceContent(trace, result) {
  const { word, pointsByGroup, allSeries } = trace;
  const table = traceTable(trace);
  const meaning = note(NEIGHBOURS_MEANING);
  const groupCount = pointsByGroup.length;
  const hasNothingToDraw = allSeries.length === 0 && hasFrequencySection(word);
  if (data.grouping && (groupCount === 1 || hasNothingToDraw)) {
    return [meaning, table, note(STABLE_NEIGHBOURS_NOTE)];
  }

  const groupPoints = pointsByGroup.map((points) => points[0]);
  const drawing = traceFigure(word, groupPoints, allSeries.slice(0, MAX_SERIES));
  const groupsPhrase = groupCount > 1 ? `all ${formatNumber(groupCount)} groups` : "the group";
  const trends = allSeries.map(trendItem);
  const sourceText = data.grouping ? "" : traceSourceText(result);
  return [
    scrollingIfWide(drawing),
    sourceLine(`${traceCaption(trace)} ${sourceText}`),
    undrawnSeriesNote(trace),
    trends.some(Boolean) ? html("ul", { class: "trends" }, trends) : null,
    data.grouping || !changeByWord.has(word) ? meaning : null,
    collapsible(`Show the numbers and the similar words of ${groupsPhrase}`, table),
    traceGlossary(trace),
    traceDownloads(trace, result, drawing),
  ];
}

/**
 * A section for each trace that has a word, or else a list of the words that were traced.
 * @param {string} word
 * @param {Traces | undefined} answer
 * @returns {Content}
 */
function traceSections(word, answer) {
  if (!answer) return null;
  if (answer.refusal) return answerSection("trace", TRACE_TITLE, answer, () => null);
  const sections = answer.traces.map((result) =>
    answerSection("trace", TRACE_TITLE, answer, () => [
      noticeList(answer.notices),
      traceContent(arrangeTrace(word, result.rows), result),
    ]),
  );
  if (sections.length > 0 || data.trace.length === 0) return sections;
  return section(
    "trace",
    TRACE_TITLE,
    paragraph(
      "This page does not trace this word through the groups. The page’s author can add it.",
    ),
    coveredWordsList(data.trace, "This page traces"),
  );
}
