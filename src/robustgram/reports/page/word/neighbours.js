// @ts-check
// The section on a word's nearest neighbours in the model of all the texts.

/** The number of uses below which a word's neighbours are not to be trusted. */
const FEW_USES = 20;
const NEIGHBOUR_COUNT = 12;
const NEIGHBOURS_TITLE = "Similar words in all the texts";

/**
 * @typedef {object} NeighbourRow
 * @property {string} word
 * @property {string} neighbour
 * @property {number} similarity
 * @property {number | undefined} count The neighbour's uses, if the model records them
 */

/**
 * A word's nearest neighbours. The page's vectors are too coarse for more than two decimals.
 * @param {string} word
 * @param {number} wordId
 * @returns {NeighbourRow[]}
 */
function neighbourRows(word, wordId) {
  return nearestWords(wordId, NEIGHBOUR_COUNT).map((neighbour) => ({
    word,
    neighbour: neighbour.word,
    similarity: Number(neighbour.similarity.toFixed(2)),
    count: data.counts?.[neighbour.wordId],
  }));
}

/**
 * The neighbours of a word that are stable under resampling, on either side or in any group.
 * @param {string} word
 */
function stableNeighboursOf(word) {
  const change = changeByWord.get(word);
  const points = data.trace.flatMap((result) => result.byWord.get(word) ?? []);
  const lists = [change?.firm_a, change?.firm_b, ...points.map((point) => point.firm)];
  return new Set(lists.flatMap((list) => list ?? []));
}

/**
 * Whether a word's neighbours were also looked for in models of resampled text.
 * @param {string} word
 */
function hasStabilityCheck(word) {
  const rows = data.stability.flatMap((result) => result.byWord.get(word) ?? []);
  return rows.some((row) => row.kind !== "pair"); // a "pair" is two words that the author chose
}

/**
 * @param {string} word
 * @param {NeighbourRow[]} rows
 */
function neighboursTable(word, rows) {
  const stableNeighbours = stableNeighboursOf(word);

  /** @param {NeighbourRow} row */
  function neighbourCell({ neighbour }) {
    if (!stableNeighbours.has(neighbour)) return wordLink(neighbour);
    return [wordLink(neighbour), " ", html("span", { class: "tag" }, "stable")];
  }

  /** @param {NeighbourRow} row */
  function countCell({ count = 0 }) {
    return count < FEW_USES ? `${formatNumber(count)} (few)` : formatNumber(count);
  }

  /** @type {Column<NeighbourRow>[]} */
  const columns = [
    { title: "Similar word", cell: neighbourCell },
    { title: "Similarity", className: "number", cell: (row) => formatDecimal(row.similarity) },
  ];
  if (data.counts) columns.push({ title: "Uses", className: "number", cell: countCell });
  return dataTable(NEIGHBOURS_TITLE, columns, rows);
}

/** The sentence that says what counts as a high similarity in this model. */
function yardstickSentence() {
  const [random, typical] = data.model.yardsticks;
  return (
    "For comparison, 95% of random pairs of words have a similarity below " +
    `${formatDecimal(random)}. A typical word and its nearest neighbour have a similarity of ` +
    `${formatDecimal(typical)}.`
  );
}

/**
 * The sentences that say how far a word's neighbours can be trusted.
 * @param {string} word
 */
function reliabilityText(word) {
  if (hasStabilityCheck(word)) {
    return (
      "This list comes from one model. The next section shows which neighbours come back when " +
      "the model is trained again on resampled texts."
    );
  }
  const wereNeighboursResampled = changeByWord.get(word)?.firm_a !== undefined;
  if (wereNeighboursResampled) {
    return (
      "A neighbour that is marked “stable” would probably be found in another sample of such " +
      "texts too, in at least one of the groups or sides. Treat the other neighbours as leads " +
      "to follow up."
    );
  }
  return (
    "This list comes from one model, and training again would give a partly different list. " +
    "Treat it as a lead to follow up, and not as a finding."
  );
}

/** @param {number} neighbourCount */
function neighboursGlossary(neighbourCount) {
  let neighboursMeaning =
    `The ${neighbourCount} words whose contexts (the words around them) are most like this ` +
    "word’s. They may be synonyms, opposites, or words on the same topic.";
  if (data.model.spelling) {
    neighboursMeaning += " This model also draws together words that are spelt alike.";
  }
  /** @type {Definition[]} */
  const definitions = [
    ["Neighbours", neighboursMeaning],
    [
      "Similarity",
      "How alike the contexts of two words are: 1 if they are the same, and near 0 if they are " +
        "unrelated. It is a cosine and not a percentage. It is rounded, and can be off by 0.01.",
    ],
  ];
  if (data.counts) {
    definitions.push([
      "(few)",
      `The neighbour has fewer than ${FEW_USES} uses, so it may be in the list by chance.`,
    ]);
  }
  if (isVocabularyCut()) {
    definitions.push([
      "Words searched",
      `Only the first ${formatNumber(data.words.length)} of the model’s ` +
        `${formatNumber(data.model.total)} words were searched.`,
    ]);
  }
  return glossary(definitions);
}

/**
 * The block beside the table, which says how to read the table and has the button that saves it.
 * @param {string} word
 * @param {NeighbourRow[]} rows
 */
function neighboursExplanation(word, rows) {
  const onlyOthersAreChecked = data.stability.length > 0 && !hasStabilityCheck(word);
  const download = csvButton({
    name: `${word} neighbours`,
    columns: ["word", "neighbour", "similarity", "count"],
    rows,
    texts: textsOfModel(),
    description: `The neighbours of “${word}”. ${yardstickSentence()}`,
  });
  return html(
    "div",
    {},
    paragraph(yardstickSentence()),
    paragraph(reliabilityText(word)),
    neighboursGlossary(rows.length),
    onlyOthersAreChecked
      ? coveredWordsList(data.stability, "This page checks the neighbours of")
      : null,
    controls(download),
  );
}

/** @param {string} word */
function neighboursSection(word) {
  const wordId = wordIds.get(word);
  if (wordId === undefined) {
    const isSeveralWords = isSetOrPattern(word) || word.includes(" ");
    const reason = isSeveralWords
      ? "Neighbours in all the texts are listed only for single words. Look up one of the words " +
        "of this set or phrase."
      : `This page cannot list neighbours for this word. ${whyNoVector()}`;
    return section("neighbours", NEIGHBOURS_TITLE, paragraph(reason));
  }

  const rows = neighbourRows(word, wordId);
  const uses = data.counts?.[wordId];
  let sourceText = `From ${textsOfModel()}.`;
  if (uses !== undefined) sourceText += ` The word has ${formatCount(uses, "use")} there.`;
  const isExplainedAbove =
    changeByWord.has(word) || data.trace.some((result) => result.byWord.has(word));
  const isRare = uses !== undefined && uses < FEW_USES;
  return section(
    "neighbours",
    NEIGHBOURS_TITLE,
    sourceLine(sourceText),
    isExplainedAbove ? null : note(NEIGHBOURS_MEANING),
    isRare
      ? caution(
          `This word has fewer than ${FEW_USES} uses, which is too few to trust its neighbours.`,
        )
      : null,
    sideBySide(neighboursTable(word, rows), neighboursExplanation(word, rows)),
  );
}
