// @ts-check
// The section on a word's sense clusters. Each cluster has a card with its context words, its share
// in each group, and its typical passages.

const SENSES_MEANING =
  "A sense cluster is a set of uses that have similar words around them. It may be a " +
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

/** The q up to which a difference between the groups counts as beyond chance. */
const SHARES_FDR = 0.05;

const NO_SENSES_NOTE =
  "This page has no sense clusters for this word. It has them only for the first hundred " +
  "words of the ranking and for words that its author named, if those have enough uses.";

/** The name of a cluster that no reader has named, such as "3". */
const NUMBER_AS_NAME = /^\d+$/;

/** A word that is narrowed to one of its clusters, such as "mouse:animal". */
const WORD_WITH_SENSE = /.:./;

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
  if (!data.live) return size;
  const label = `Read the ${size} of sense cluster ${sense.kind}`;
  return passagesLink(word, { kind: sense.kind }, size, label);
}

/**
 * The note on whether a cluster's share differs between the groups, or null if it was not tested.
 * @param {SenseCluster} sense
 */
function senseVerdict(sense) {
  const { q } = sense.shares[0];
  if (q == null) return null;
  const verdict =
    q <= SHARES_FDR ? "by more than chance would explain" : "by no more than chance could explain";
  return note(`This cluster’s share differs between the groups ${verdict} (q ${formatQ(q)}).`);
}

/**
 * A cluster's most typical passage, with the others collapsed below it.
 * @param {SenseCluster} sense
 * @returns {Content}
 */
function senseQuotations(sense) {
  const quotations = sense.passages.map((passage) => quotePassage({ ...passage, span: undefined }));
  if (quotations.length <= 1) return quotations;
  const [first, ...others] = quotations;
  return [first, collapsible(formatCount(others.length, "more passage"), others)];
}

/**
 * @param {string} word
 * @param {SenseCluster} sense
 * @param {number} wordUses The uses in all the word's clusters
 */
function senseCard(word, sense, wordUses) {
  return html(
    "article",
    { class: "kind" },
    html("h4", {}, userText(senseTitle(sense))),
    note(senseSize(word, sense, wordUses), ". ", userText(sense.words.join(", "))),
    senseCardFigure(word, sense),
    senseVerdict(sense),
    senseQuotations(sense),
  );
}

/**
 * A share, above its interval if it has one.
 * @param {SenseShare} row
 */
function shareCell({ share, low, high }) {
  if (low == null) return formatPercent(share);
  return [formatPercent(share), smallLine(`${formatPercent(low)} to ${formatPercent(high)}`)];
}

/**
 * The table with a row for each group and a column for each cluster.
 * @param {SenseCluster[]} senses
 */
function sharesTable(senses) {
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
      cell: (groupIndex) => shareCell(sense.shares[groupIndex]),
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
  const name = `${word} kinds`;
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
 * @param {SenseCluster[]} senses
 */
function sensesContent(word, senses) {
  const wordUses = sum(senses.map(senseUses));
  const cards = senses.map((sense) => senseCard(word, sense, wordUses));
  return [
    areSharesAdjusted() ? note(ADJUSTED_SHARES_MEANING) : null,
    sharesLegendFigure(senses),
    html("div", { class: "cards", style: `--card-width:${sharePlotWidth(senses[0])}px` }, cards),
    collapsible("The shares as a table", note(SHARES_TABLE_MEANING), sharesTable(senses)),
    sensesDownloads(word, senses),
  ];
}

/**
 * Whether a word stands for one sense, such as "mouse:animal", and so gets no senses of its own. A
 * word of the corpus that merely has a colon, such as "12:30", is among the server's `forms`.
 * @param {string} word
 */
function isSingleSense(word) {
  return data.live && WORD_WITH_SENSE.test(word) && !data.forms?.includes(word);
}

/**
 * The section starts empty and is filled later, so that the rest of the view need not wait for it.
 * @param {string} word
 * @param {State} state
 */
function sensesSection(word, state) {
  if (!data.grouping || isSingleSense(word)) return null;
  const body = html("div");

  /** @param {Senses | undefined} senses */
  function showSenses(senses) {
    const readerHasLeft = state !== shownState;
    if (readerHasLeft) return;
    if (!senses) {
      setContent(body, note(NO_SENSES_NOTE));
      return;
    }
    const form = senses.parts ? senseNamingForm(word, senses.parts, state, showSenses) : null;
    const content = [sensesContent(word, senses.kinds), form, commandList(senses.commands)];
    setContentKeepingFocus(body, content);
  }

  /** @param {Error} error */
  function showFailure(error) {
    setContent(body, note(error.message));
  }

  dataSource.loadSenses(word, state).then(showSenses, showFailure);
  return section("kinds", "Sense clusters", sourceLine(SENSES_MEANING), body);
}
