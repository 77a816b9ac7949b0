// @ts-check
// Where a written report's views get their data: from the page itself. Most of it is ready to use,
// but most words' traces and passages are packed, and are unpacked when a word is shown.
// analysis/views/packing.py packs them. A packed word, note or file name is an id, which is its
// index in `texts`.

/**
 * A word's similarity, its interval and its usual range in one group.
 * @param {PackedFigures} hundredths
 */
function unpackFigures(hundredths) {
  const values = hundredths.map((value) => (value == null ? undefined : value / 100));
  const [similarity, low, high, usual_low, usual_high] = values;
  return { similarity, low, high, usual_low, usual_high };
}

/**
 * A word's uses and neighbours in one group, and its figures against each other word.
 * @param {PackedGroup} packedGroup
 * @param {string[]} texts
 */
function unpackGroup(packedGroup, texts) {
  if (packedGroup === 0) {
    const cells = { count: 0, rate: 0, documents: 0, note: "no uses", neighbours: [], firm: [] };
    return { cells, figures: [] };
  }

  const [count, rate, documents, repeats, noteId, neighbourIds = [], ...figures] = packedGroup;
  const neighbours = [];
  const firm = [];
  for (const id of neighbourIds) {
    const isStable = id >= 0; // a neighbour that is not stable under resampling has −1 − its id
    const neighbour = texts[isStable ? id : -1 - id];
    neighbours.push(neighbour);
    if (isStable) firm.push(neighbour);
  }
  const groupNote = texts[noteId] === "" ? undefined : texts[noteId];
  return { cells: { count, rate, documents, repeats, note: groupNote, neighbours, firm }, figures };
}

/**
 * A word's packed trace, as the rows that it would have in a result.
 * @param {string} word
 * @param {Packed} packed
 * @param {Group[]} groups
 * @returns {TracePoint[]}
 */
function unpackTrace(word, { traces, texts }, groups) {
  const [againstIds, ...packedGroups] = traces[word];
  // A word that is measured against nothing still has one point in each group.
  const againstWords = againstIds.length > 0 ? againstIds.map((id) => texts[id]) : [undefined];
  return packedGroups.flatMap((packedGroup, groupIndex) => {
    const { group, span } = groups[groupIndex];
    const { cells, figures } = unpackGroup(packedGroup, texts);
    return againstWords.map((against, seriesIndex) => {
      const similarities = unpackFigures(figures[seriesIndex] ?? []);
      return { word, group, span, against, ...cells, ...similarities };
    });
  });
}

/**
 * A word's packed passages, as the rows that they would have in a result.
 * @param {string} word
 * @param {Packed} packed
 * @param {Group[]} groups
 * @returns {Passage[]}
 */
function unpackPassages(word, { passages, texts }, groups) {
  if (!Object.hasOwn(passages, word)) return [];
  return passages[word].map(([groupIndex, fileId, line, left, match, right]) => {
    const { group, span } = groups[groupIndex];
    return { word, group, span, file: texts[fileId], line, left, match, right, sides: true };
  });
}

/**
 * Add a word's packed trace and passages to the results, unless they are there already.
 * @param {string} word
 */
function unpackWord(word) {
  const { packed, grouping } = data;
  if (!packed || !grouping || !Object.hasOwn(packed.traces, word)) return;
  const pointsByWord = data.trace[0].byWord;
  if (pointsByWord.has(word)) return;

  pointsByWord.set(word, unpackTrace(word, packed, grouping.groups));
  for (const passage of unpackPassages(word, packed, grouping.groups)) {
    data.concordance[0].rows.push(passage);
  }
}

/** @type {DataSource} */
const fileSource = {
  async loadView(state) {
    const word = resolveWord(state.word);
    if (word !== undefined) unpackWord(word);
    return null;
  },

  async loadSenses(word) {
    if (!Object.hasOwn(data.kinds, word)) return undefined;
    return { kinds: data.kinds[word] };
  },
};
