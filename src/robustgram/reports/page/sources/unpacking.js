// @ts-check
// Most words' traces and passages are packed in a written report, and are unpacked when a word is
// shown. analysis/views/packing.py packs them. A packed word, note or file name is an id, which is
// its index in `texts`.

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
 * A word's packed trace, as the rows that it would have in a result, or none if it is not packed.
 * @param {string} word
 * @returns {TracePoint[]}
 */
function unpackTrace(word) {
  if (!data.packed || !data.grouping || !Object.hasOwn(data.packed.traces, word)) return [];
  const { traces, texts } = data.packed;
  const { groups } = data.grouping;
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
 * A word's packed passages, which are one from each side.
 * @param {string} word
 * @returns {Passage[]}
 */
function unpackPassages(word) {
  if (!data.packed || !data.grouping || !Object.hasOwn(data.packed.passages, word)) return [];
  const { passages, texts } = data.packed;
  const { groups } = data.grouping;
  return passages[word].map(([groupIndex, fileId, line, left, match, right]) => {
    const { group, span } = groups[groupIndex];
    return { word, group, span, file: texts[fileId], line, left, match, right };
  });
}
