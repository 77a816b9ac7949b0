// @ts-check
// The section on a word's sense clusters. Each cluster has a card with its context words, its share
// in each group, and its typical passages.

const SENSES_TITLE = "Its senses";

const SENSES_MEANING =
  "Each card is a cluster of uses that have much the same words around them. It may be a " +
  "sense, a topic or a fixed phrase, and only reading the passages can tell you which. A " +
  "change in the clusters’ shares does not prove a change of meaning.";

const SHARES_MEANING =
  "Each point is a cluster’s share of the word’s uses in one group. Each thin bar is a " +
  "confidence interval, which holds the true share 95 times in 100. An open point has too " +
  "few documents for an interval.";

const SHARES_TABLE_MEANING =
  "Each column is a sense cluster. The range under a share is its confidence interval, " +
  "which holds the true share 95 times in 100. A share without a range has too few " +
  "documents for one.";

const ADJUSTED_SHARES_MEANING =
  "The shares are adjusted. Each is an estimate of what the share would be if the groups were " +
  "alike in what is held fixed, so it differs from the share that the counts give.";

/** The name of a cluster that no reader has named, such as "3". */
const NUMBER_AS_NAME = /^\d+$/;

/** Whether some column is held fixed, so that the shares are not plain counts. */
function areSharesAdjusted() {
  return Boolean(data.grouping?.controls.length);
}

/**
 * The number of a cluster's uses in all the groups.
 * @param {SenseCluster} sense
 */
function senseUses(sense) {
  return sum(sense.shares.map((row) => row.count));
}

/**
 * The sense that has a cluster among its own.
 * @param {SenseCluster[]} senses
 * @param {number} cluster
 */
function senseWithCluster(senses, cluster) {
  return senses.find((sense) => sense.clusters.includes(cluster));
}

/**
 * A cluster's name. If that is only a number, the first context words follow: "3. cat, dog, goat".
 * @param {SenseCluster} sense
 */
function senseTitle(sense) {
  if (!NUMBER_AS_NAME.test(sense.kind)) return sense.kind;
  return `${sense.kind}. ${sense.words.slice(0, 3).join(", ")}`;
}

/**
 * A cluster's size, such as "40 uses, 25%". With the server, it is a link to those uses.
 * @param {string} word
 * @param {SenseCluster} sense
 * @param {number} wordUses The uses in all the word's clusters
 */
function senseSize(word, sense, wordUses) {
  const uses = senseUses(sense);
  const size = `${formatCount(uses, "use")}, ${formatPercent(uses / Math.max(wordUses, 1))}`;
  if (uses === 0) return size; // the sense was found in documents that this question leaves out
  const label = `${size}: the passages of the sense ${sense.kind}`;
  return passagesLink(word, { clusters: String(sense.clusters[0]) }, size, label);
}

/**
 * The note on whether a cluster's share differs between the groups, or null if it was not tested.
 * @param {SenseCluster} sense
 */
function senseVerdict(sense) {
  const { q } = sense.shares[0];
  if (q == null) return null;
  const verdict =
    q <= SIGNIFICANCE_LEVEL
      ? "by more than chance would explain"
      : "by no more than chance could explain";
  return note(
    `This cluster’s share differs between the groups ${verdict} (${formatTest("q", q)}).`,
  );
}

/**
 * A cluster's most typical passage, with the others collapsed below it.
 * @param {SenseCluster} sense
 * @param {SenseEditor} [editor]
 * @returns {Content}
 */
function senseQuotations(sense, editor) {
  const quotations = sense.passages.map((passage) => [
    quotePassage(passage),
    editor?.passageControls(passage),
  ]);
  if (quotations.length <= 1) return quotations;
  const [first, ...others] = quotations;
  return [first, collapsible(formatCount(others.length, "more passage"), others)];
}

/**
 * @param {string} word
 * @param {SenseCluster} sense
 * @param {number} wordUses The uses in all the word's clusters
 * @param {SenseEditor} [editor]
 */
function senseCard(word, sense, wordUses, editor) {
  return html(
    "article",
    { class: "kind" },
    html("h4", {}, userText(senseTitle(sense))),
    editor?.cardControls(sense),
    note(senseSize(word, sense, wordUses), ". ", userText(sense.words.join(", "))),
    senseCardFigure(word, sense),
    senseVerdict(sense),
    senseQuotations(sense, editor),
  );
}

/**
 * A share as a link to its passages, above its interval if it has one.
 * @param {string} word
 * @param {SenseCluster} sense
 * @param {SenseShare} row
 */
function shareCell(word, { clusters }, { span, count, share, low, high }) {
  const text = formatPercent(share);
  const narrowing = { clusters: String(clusters[0]), span };
  const range = low == null ? null : smallLine(`${formatPercent(low)} to ${formatPercent(high)}`);
  return [count > 0 ? passagesLink(word, narrowing, text) : text, range];
}

/**
 * The table with a row for each group and a column for each cluster.
 * @param {string} word
 * @param {SenseCluster[]} senses
 */
function sharesTable(word, senses) {
  const spans = senses[0].shares.map((row) => shownSpan(row.span));
  /** @type {Column<number>[]} */
  const columns = [
    {
      title: groupingTitle(),
      className: "name",
      cell: (groupIndex) => userText(spans[groupIndex]),
    },
  ];
  for (const sense of senses) {
    columns.push({
      title: userText(sense.kind),
      className: "number",
      cell: (groupIndex) => shareCell(word, sense, sense.shares[groupIndex]),
    });
  }
  return dataTable("Each sense cluster’s share in each group", columns, [...spans.keys()]);
}

/**
 * The buttons that save the shares as a table and as a figure.
 * @param {string} word
 * @param {SenseCluster[]} senses
 */
function sensesDownloads(word, senses) {
  const name = `${word} senses`;
  let title = `Sense clusters of “${word}”: each cluster’s share of the word’s uses`;
  if (data.grouping?.by) title += `, by ${data.grouping.by}`;

  let meaning = SENSES_MEANING;
  if (areSharesAdjusted()) meaning = `${ADJUSTED_SHARES_MEANING} ${meaning}`;

  const rows = senses.flatMap(({ kind, words, shares }) =>
    shares.map((row) => ({ word, kind, words, ...row })),
  );
  const tableButton = csvButton({
    name,
    columns: ["word", "kind", "words", "span", "count", "share", "low", "high", "p", "q", "note"],
    rows,
    texts: corpusName(),
    description: `${title}. ${meaning}`,
  });
  const figureButton = svgButton({
    name,
    getFigure: () => allSensesFigure(word, senses),
    title,
    caption: `${SHARES_MEANING} ${meaning}`,
  });
  return controls(tableButton, figureButton);
}

/**
 * The cards of a word's clusters, the table of their shares, and the buttons that save them.
 * @param {string} word
 * @param {Senses} answer
 * @param {SenseEditor} [editor] Only `explore` has one
 */
function sensesContent(word, { kinds: senses, notices }, editor) {
  const wordUses = sum(senses.map(senseUses));
  const cards = senses.map((sense) => senseCard(word, sense, wordUses, editor));
  return [
    noticeList(notices),
    areSharesAdjusted() ? note(ADJUSTED_SHARES_MEANING) : null,
    sharesLegendFigure(senses),
    html("div", { class: "cards", style: `--card-width:${sharePlotWidth(senses[0])}px` }, cards),
    collapsible("The shares as a table", note(SHARES_TABLE_MEANING), sharesTable(word, senses)),
    sensesDownloads(word, senses),
  ];
}

/**
 * @param {string} word
 * @param {Senses | undefined} answer
 */
function sensesSection(word, answer) {
  if (!answer) return null;
  const meaning = paragraph(SENSES_MEANING);
  if (data.live)
    return section("kinds", SENSES_TITLE, meaning, new SenseEditor(word, answer).element);
  return answerSection("kinds", SENSES_TITLE, answer, () => [meaning, sensesContent(word, answer)]);
}
