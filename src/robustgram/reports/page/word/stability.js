// @ts-check
// The section on which of a word's neighbours come back in models of resampled text. Each such
// model is a run. A row counts the runs that had both words (`together`), and those in which the
// neighbour was among the word's nearest (`appeared`).

/** The number of runs below which the counts and ranges are called rough. */
const FEW_RUNS = 10;

// The shares of the runs that the verdicts need.
const MIN_SHARE_WITH_BOTH_WORDS = 0.9;
const MIN_SHARE_FOR_STEADY = 0.8;
const MIN_SHARE_FOR_COMES_AND_GOES = 0.5;

/** @type {Definition[]} */
const STABILITY_DEFINITIONS = [
  [
    "Run",
    "A model that was trained again on resampled texts. To resample, documents or sentences " +
      "are drawn at random, some twice and some not at all.",
  ],
  [
    "Runs as a neighbour",
    "The number of runs in which the neighbour was among this word’s nearest. A neighbour is " +
      "called stable if that holds in at least four runs out of five.",
  ],
  [
    "Similarity",
    "The average similarity over the runs that had both words. The brackets show where the " +
      "similarity would lie for another such corpus, 95 times in 100. They are wider for a " +
      "neighbour that the runs found than for one that the author chose, because chance plays " +
      "a part in which neighbours are found.",
  ],
  [
    "Runs with both words",
    "A rare word is missing from some runs. Its similarity then rests on a few passages, and " +
      "is doubtful even if the range in brackets is narrow.",
  ],
];

/** @type {(keyof StabilityRow)[]} */
const STABILITY_CSV_COLUMNS = [
  "word",
  "neighbour",
  "kind",
  "appeared",
  "existed",
  "together",
  "runs",
  "similarity",
  "low",
  "high",
];

/**
 * The few words that say how far a neighbour can be trusted.
 * @param {StabilityRow} row
 */
function stabilityVerdict({ kind, appeared, together, runs }) {
  if (together < MIN_SHARE_WITH_BOTH_WORDS * runs) {
    return `Doubtful: the two words were both in only ${together} of ${runs} runs`;
  }
  if (kind === "pair") return "Chosen by the author";
  if (appeared >= MIN_SHARE_FOR_STEADY * runs) return "Stable";
  if (appeared >= MIN_SHARE_FOR_COMES_AND_GOES * runs) {
    return "Unstable: a neighbour in only some runs";
  }
  return "Doubtful: a neighbour in under half of the runs";
}

/**
 * The table of a word's neighbours over the runs. In a pair that the author chose, `word` may be
 * the row's `neighbour`. The row's `appeared` is then about the other word's nearest words, and is
 * not shown.
 * @param {string} word
 * @param {StabilityRow[]} rows
 * @param {number} runs
 */
function stabilityTable(word, rows, runs) {
  const pairs = rows.filter((row) => row.neighbour != null);
  if (pairs.length === 0) return paragraph("The word was too rare to be learnt in any run.");

  /** @type {Column<StabilityRow>[]} */
  const columns = [
    { title: "Neighbour", cell: (row) => wordLink(row.word === word ? row.neighbour : row.word) },
    {
      title: "Runs as a neighbour",
      className: "number",
      cell: (row) => (row.word === word ? `${row.appeared} of ${runs}` : NO_VALUE),
    },
    {
      title: "Similarity",
      className: "number",
      cell: (row) => formatEstimate(row.similarity, row),
    },
    {
      title: "Runs with both words",
      className: "number",
      cell: (row) => `${row.together} of ${runs}`,
    },
    { title: "Verdict", className: "list", cell: stabilityVerdict },
  ];
  return dataTable("Neighbours over the runs", columns, pairs);
}

/**
 * The section on a word in one result of `stability`, or null if that result lacks the word.
 * @param {string} word
 * @param {Result<StabilityRow>} result
 */
function stabilitySection(word, result) {
  const rows = result.rows.filter(
    (row) => row.word === word || (row.kind === "pair" && row.neighbour === word),
  );
  if (rows.length === 0) return null;

  const { runs } = rows[0];
  const runsText = formatCount(runs, "run");
  const roughness = `With only ${runsText}, these counts and ranges are rough.`;
  const download = csvButton({
    name: `${word} over the runs`,
    columns: STABILITY_CSV_COLUMNS,
    rows,
    texts: textsOfResult(result),
    description: `The neighbours of “${word}” in models of resampled text.`,
  });
  return section(
    "stability",
    "Which neighbours are stable",
    sourceLine(`From ${runsText} on ${textsOfResult(result)}.`),
    runs < FEW_RUNS ? caution(roughness) : null,
    stabilityTable(word, rows, runs),
    glossary(STABILITY_DEFINITIONS),
    controls(download),
  );
}
