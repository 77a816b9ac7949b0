// @ts-check
// The view of `explore` that lists passages in order of their score on a concept.

const SCORED_PARAMETERS = ["concept", "opposite", "span", "lowest"];

/** @param {State} state */
function loadScoredPassages(state) {
  return dataSource.get("scored", pickParameters(state, [...SCORED_PARAMETERS, "page"]));
}

/**
 * @param {State} state
 * @param {Listing<WholePassage> | undefined} listing
 * @returns {Content}
 */
function scoredPassagesView(state, listing) {
  const title = "Passages by their score";
  if (!listing || listing.refusal) return refusedView(title, listing?.refusal ?? "");

  const { rows, total, page, size } = listing;
  const [end, otherEnd] = state.lowest ? ["lowest", "highest"] : ["highest", "lowest"];
  const concept = state.opposite ? `${state.concept} against ${state.opposite}` : state.concept;
  const selection = `${narrowingPhrase(state)}, with the ${end} score on “${concept}” first.`;
  const toConcept = { view: "concept", ...pickParameters(state, CONCEPT_PARAMETERS) };
  const reversed = { ...state, page: null, lowest: state.lowest ? null : "yes" };
  const asking = pickParameters(state, SCORED_PARAMETERS);
  const table = {
    name: "passages by score",
    columns: ["span", "file", "line", "passage", "about"],
    rows: async () => (await askForEverything("scored", asking)).rows.map(withColumnsAsText),
    description: `All passages${selection}`,
  };
  return [
    viewHeading(title),
    paragraph(
      link(toConcept, {}, "Back to the concept"),
      " · ",
      link(reversed, {}, `Put the ${otherEnd} first`),
    ),
    html("p", { id: "passage-count" }, userText(`Passages ${rowRangePhrase(listing)}${selection}`)),
    html("div", { class: "passages" }, rows.map(quoteWholePassage)),
    controls(
      pager(state, page, Math.ceil(total / size), "#passage-count"),
      csvButton(table, `Download all ${formatCount(total, "passage")} (CSV)`),
    ),
  ];
}
