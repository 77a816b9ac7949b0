// @ts-check
// The one sentence that a word's view opens with.

const SLIGHT = 0.25; // an effect, below which the sentence says that it is small

/**
 * Up to three of a side's neighbours that the other lacks: the firm ones, or else with a "perhaps".
 * @param {Change} row
 * @param {"a" | "b"} side
 */
function likeness(row, side) {
  const other = row[side === "a" ? "neighbours_b" : "neighbours_a"] ?? [];
  const [all, firm] = [row[`neighbours_${side}`], row[`firm_${side}`]].map((list) => (list ?? []).filter((word) => !other.includes(word)));
  return all.length > 0 && [firm.length ? "more like " : "perhaps more like ", inProse((firm.length ? firm : all).slice(0, 3))];
}

/** @param {string[]} list */
const inProse = (list) => list.map((word, at) => [at ? (at < list.length - 1 ? ", " : " and ") : "", make("i", {}, wordLink(word))]);

/**
 * @param {Change} row
 * @returns {Child[]}
 */
function changeSentence(row) {
  const [first, second] = [likeness(row, "a"), likeness(row, "b")];
  const [shown, slight] = [first && second, (row.effect ?? 1) < SLIGHT ? " a little" : ""];
  if (row.turn == null) {
    const [a, b] = sidesOf(row).map(isolated);
    return [`It is used${slight} differently in `, a, " and in ", b, shown && [": ", first, " in the first, and ", second, " in the second"], "."];
  }
  const when = row.turn_low === row.turn_high || row.turn_low == null ? `around ${row.turn}` : `somewhere between ${row.turn_low} and ${row.turn_high}`;
  const roughly = +grouping?.step > 1 ? ` (in steps of ${grouping.step})` : "";
  return [`Its use changed${slight}, most of all ${when}${roughly}`, shown && [": it was used ", first, ", and later ", second], "."];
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
