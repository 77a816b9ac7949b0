// @ts-check
// The section on how often a word is used in each group.

const FREQUENCY_TITLE = "How often it is used";
const RATE_NAME = "Uses per million words";

const RATES_CAPTION =
  "Each thin bar is a confidence interval, which holds the true rate 95 times in 100. It is long " +
  "if a few sources have most of the uses. A bar with an arrow goes on past the top of the chart.";

/**
 * A log ratio as a number of times, such as "2.5" for 1.32.
 * @param {number} logRatio
 */
function formatTimes(logRatio) {
  const times = 2 ** logRatio;
  if (times > 1000) return "over 1,000";
  if (times < 0.01) return "under 0.01";
  return times >= 10 ? formatNumber(Math.round(times)) : formatDecimal(times, times < 1 ? 2 : 1);
}

/**
 * The sentence on whether a word's rate differs between the groups, or null if it was not tested.
 * @param {FrequencyRow} row Every row of a word has the same test
 */
function frequencyVerdict({ q, significant, difference }) {
  if (q == null) return null;
  if (!significant)
    return "Its frequency differs between the groups no more than chance could explain.";
  if (difference === "rising") return "On the whole, the word is more frequent in the later texts.";
  if (difference === "falling")
    return "On the whole, the word is less frequent in the later texts.";
  return `Its frequency is ${difference} than in the other texts.`;
}

/**
 * The sentences on how large the difference between the rates is.
 * @param {Frequencies} answer
 */
function frequencyEvidence({ rows, adjusted }) {
  const { q, significant, side, log_ratio = 0, log_ratio_low = 0, log_ratio_high = 0 } = rows[0];
  if (q == null) return null;
  const range = `${formatTimes(log_ratio_low)} to ${formatTimes(log_ratio_high)}`;
  const sentences = [
    `In ${side} the word is used ${formatTimes(log_ratio)} times as often as in the other texts.`,
    `The true figure is probably from ${range} times.`,
    significant ? "That is more than chance would explain" : "That could be chance",
  ];
  const ending = adjusted
    ? " These figures allow for what is held fixed, and the chart does not."
    : "";
  return paragraph(userText(`${sentences.join(" ")} (${formatTest("p", q)}).${ending}`));
}

/**
 * @param {string} word
 * @param {FrequencyRow[]} rows
 */
function frequencyTable(word, rows) {
  /** @param {FrequencyRow} row */
  function rateCell({ rate, low, high, note: remark }) {
    const range =
      low == null || high == null ? remark : `${formatRate(low)} to ${formatRate(high)}`;
    return [formatRate(rate), range ? smallLine(range) : null];
  }

  /** @type {Column<FrequencyRow>[]} */
  const columns = [
    { title: groupingTitle(), className: "name", cell: (row) => userText(groupNameOf(row)) },
    { title: "Uses", className: "number", cell: (row) => usesCell(word, row) },
    { title: RATE_NAME, className: "number", cell: rateCell },
    {
      title: "Documents that have it",
      className: "number",
      cell: (row) => `${formatNumber(row.documents)} of ${formatNumber(row.all_documents)}`,
    },
  ];
  if (rows.some((row) => row.repeats)) {
    columns.push({
      title: "Further uses in repeated text",
      className: "number",
      cell: (row) => formatNumber(row.repeats),
    });
  }
  return dataTable(FREQUENCY_TITLE, columns, rows);
}

/**
 * @param {string} word
 * @param {Frequencies} answer
 */
function frequencyContent(word, answer) {
  const { rows } = answer;
  const table = frequencyTable(word, rows);
  const name = `${word} frequency`;
  const title = `How often “${word}” is used`;
  const tableButton = csvButton({
    name,
    columns: [
      ...["word", "span", "count", "rate", "low", "high", "documents", "all_documents", "tokens"],
      ...["repeats", "difference", "side", "log_ratio", "log_ratio_low", "log_ratio_high", "p"],
    ],
    rows,
    description: `${title}.`,
  });
  if (rows.length === 1) return [noticeList(answer.notices), table, controls(tableButton)];

  const estimates = rows.map((row) => {
    const destination = row.count > 0 ? passagesDestination(word, { span: row.span }) : null;
    return { ...row, value: row.rate, destination };
  });
  // The interval of a group with few sources can be so long that it would flatten all the rates.
  const ceiling = 2 * Math.max(...rows.map((row) => row.rate ?? 0));
  const chart = groupChart(RATE_NAME, estimates, ceiling);
  const figureButton = svgButton({ name, getFigure: () => chart, title, caption: RATES_CAPTION });
  return [
    frequencyEvidence(answer),
    noticeList(answer.notices),
    scrollingIfWide(chart),
    sourceLine(RATES_CAPTION),
    collapsible("Show the counts of all the groups", table),
    controls(tableButton, figureButton),
  ];
}

/**
 * @param {string} word
 * @param {Frequencies | undefined} answer
 */
function frequencySection(word, answer) {
  if (!answer) return null;
  return answerSection("frequency", FREQUENCY_TITLE, answer, () => frequencyContent(word, answer));
}
