// @ts-check
// The one sentence that a word's view opens with.

/**
 * Up to three of a side's neighbours that the other lacks. Firm ones go first.
 * @param {Change} row
 * @param {"a" | "b"} side
 */
function ownNeighbours(row, side) {
  const other = row[side === "a" ? "neighbours_b" : "neighbours_a"] ?? [];
  const [all, firm] = [row[`neighbours_${side}`], row[`firm_${side}`]].map((list) => (list ?? []).filter((word) => !other.includes(word)));
  return (firm.length ? firm : all).slice(0, 3);
}

/** @param {string[]} list */
const inProse = (list) => list.map((word, at) => [at ? (at < list.length - 1 ? ", " : " and ") : "", make("i", {}, wordLink(word))]);

/**
 * @param {Change} row
 * @returns {Child[]}
 */
function changeSentence(row) {
  const [first, second] = [ownNeighbours(row, "a"), ownNeighbours(row, "b")];
  const shown = first.length > 0 && second.length > 0;
  if (row.turn == null) {
    const [a, b] = sidesOf(row).map(isolated);
    return ["It is used differently in ", a, " and in ", b, shown && [": more like ", inProse(first), " in the first, and more like ", inProse(second), " in the second"], "."];
  }
  const when = row.turn_low === row.turn_high || row.turn_low == null ? `around ${row.turn}` : `somewhere between ${row.turn_low} and ${row.turn_high}`;
  const roughly = +grouping?.step > 1 ? ` (in steps of ${grouping.step})` : "";
  return [`Its use changed, most of all ${when}${roughly}`, shown && [": it was used more like ", inProse(first), ", and came to be used more like ", inProse(second)], "."];
}

/**
 * @param {string} word
 * @returns {Child[]}
 */
function answerFor(word) {
  /** @type {Change | undefined} */
  const row = changeOf.get(word);
  const what = grouping?.ordered ?? hasTurns ? "changed" : "differs between the groups";
  if (row?.q == null) {
    if (row || (comparison && grouping) || grouping?.by) return [`These texts have too little of it to say whether its use ${what}.`];
    const near = data.trace[0]?.byWord.get(word)?.[0].neighbours ?? (rowOf.has(word) ? nearest(rowOf.get(word), 3).map((n) => n.word) : []);
    return near.length ? ["It is used most like ", inProse(near.slice(0, 3)), "."] : [];
  }
  return row.significant ? changeSentence(row) : [`These texts do not show that its use ${what} by more than chance.`];
}

/** @param {string} word */
function answerSection(word) {
  const [sentence, row] = [answerFor(word), changeOf.get(word)];
  return [
    sentence.length > 0 && make("p", { id: "answer" }, sentence),
    row?.q != null && row.flag && caution(flagText(row.flag)),
  ];
}
