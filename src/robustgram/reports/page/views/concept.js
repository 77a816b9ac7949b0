// @ts-check
// The view of a concept's score in each group. The concept is given by some seed words, which are
// the address's `concept`, and perhaps by those of its `opposite`.

const CONCEPT_TITLE = "Score a concept";
const CONCEPT_PARAMETERS = ["concept", "opposite"];

const CONCEPT_MEANING =
  "Every word of a document counts as far as it is used like the concept’s words, so a document " +
  "need not have those words themselves.";

const SCORE_CAPTION =
  "A score of 0 is that of the average document. About one document in six scores above 1, and " +
  "as many score below −1. Each thin bar is a confidence interval, which holds the group’s " +
  "true score 95 times in 100.";

/** @param {State} state */
async function loadConcept(state) {
  if (!data.live) return dataSource.get("score", { number: state.number });
  if (!state.concept) return undefined;
  return dataSource.get("score", pickParameters(state, CONCEPT_PARAMETERS));
}

/**
 * A concept's name, such as "war, army against peace".
 * @param {Scores} answer
 */
function conceptName({ towards, away_from }) {
  const opposite = away_from.length > 0 ? ` against ${away_from.join(", ")}` : "";
  return towards.join(", ") + opposite;
}

/**
 * The sentence that a concept's view opens with.
 * @param {Scores} answer
 */
function conceptSentence({ test, rows }) {
  if (!test) {
    const lack = rows.length > 1 ? "could not be compared" : "are not grouped";
    return `Each document has a score, but the texts ${lack}.`;
  }
  if (test.p > SIGNIFICANCE_LEVEL) {
    return "These texts do not show that the groups differ on this concept by more than chance.";
  }
  const trends = { rising: "rose", falling: "fell" };
  const finding = Object.hasOwn(trends, test.difference)
    ? `The score of this concept ${trends[/** @type {"rising" | "falling"} */ (test.difference)]}`
    : `The score of this concept is ${test.difference} than in the other texts`;
  if (test.remarkable === false) {
    return `${finding}, but many random lists of words differ as clearly, so that is unremarkable.`;
  }
  return test.remarkable
    ? `${finding}, more clearly than that of almost any random list of words.`
    : `${finding}.`;
}

/**
 * The sentences on how large and how clear the difference is.
 * @param {ScoreTest} test
 */
function conceptEvidence({ difference, change, change_low, change_high, p, usual_p }) {
  const size = formatEstimate(change, { low: change_low, high: change_high });
  const isTrend = difference === "rising" || difference === "falling";
  const verdict = p <= SIGNIFICANCE_LEVEL ? "is beyond chance" : "could be chance";
  const sentences = [
    isTrend
      ? `From the first period to the last, the score changes by ${size}.`
      : `The clearest difference is that the score is ${difference}, by ${size}.`,
    `That ${verdict} (${formatTest("p", p)}).`,
  ];
  if (p <= SIGNIFICANCE_LEVEL && usual_p != null) {
    const share = usual_p < 0.01 ? "under 1%" : formatPercent(usual_p);
    sentences.push(
      "The language as a whole differs between groups, so the score of almost any list of words " +
        `differs too. Of random lists of similarly frequent words, ${share} differ as clearly.`,
    );
  }
  return paragraph(userText(sentences.join(" ")));
}

/**
 * The passages of a group in order of their scores, or null if there is no server to list them.
 * @param {ScoreRow} row
 * @returns {Destination | null}
 */
function scoredDestination({ span, score }) {
  if (!data.live || score == null) return null;
  const lowest = data.grouping?.by && score < 0 ? "yes" : null;
  const seeds = pickParameters(currentState(), CONCEPT_PARAMETERS);
  return { view: "scored", ...seeds, span: data.grouping?.by ? span : null, lowest };
}

/** @param {ScoreRow[]} rows */
function scoresTable(rows) {
  /** @param {ScoreRow} row */
  function scoreCell(row) {
    const destination = scoredDestination(row);
    const text = formatEstimate(row.score, row);
    return [
      destination ? link(destination, {}, text) : text,
      row.note ? smallLine(row.note) : null,
    ];
  }

  /** @type {Column<ScoreRow>[]} */
  const columns = [
    { title: groupingTitle(), className: "name", cell: (row) => userText(groupNameOf(row)) },
    { title: "Documents", className: "number", cell: (row) => formatNumber(row.documents) },
    { title: "Score", className: "number", cell: scoreCell },
  ];
  return dataTable("The score in each group", columns, rows);
}

/** The button that saves each document's score. It needs the server. */
function documentScoresButton() {
  if (!data.live) return null;
  const seeds = pickParameters(currentState(), CONCEPT_PARAMETERS);
  const table = {
    name: "scores of the documents",
    rows: async () => (await askForEverything("score", seeds)).documents ?? [],
    description: `Each document’s score on the concept “${seeds.concept}”.`,
  };
  return csvButton(table, "Download each document’s score (CSV)");
}

/** @param {Scores} answer */
function groupScoresContent(answer) {
  const { rows, test } = answer;
  const name = `score of ${conceptName(answer)}`;
  const title = `The score of “${conceptName(answer)}”`;
  if (rows.length === 1) return controls(documentScoresButton());

  const estimates = rows.map((row) => ({
    ...row,
    value: row.score,
    destination: scoredDestination(row),
  }));
  const chart = groupChart("Score", estimates);
  const columns = ["span", "score", "low", "high", "documents", "note"];
  return html(
    "div",
    { class: "scores" },
    test ? conceptEvidence(test) : null,
    scrollingIfWide(chart),
    sourceLine(SCORE_CAPTION),
    collapsible("Show the scores of all the groups", scoresTable(rows)),
    controls(
      csvButton({ name, columns, rows, description: `${title}. ${conceptSentence(answer)}` }),
      svgButton({ name, getFigure: () => chart, title, caption: SCORE_CAPTION }),
      documentScoresButton(),
    ),
  );
}

/**
 * What one end of the score stands for: its words, further seeds, and its most extreme passages.
 * @param {Pole} pole
 * @param {"high" | "low"} end
 */
function poleBlock({ words, suggestions, passages }, end) {
  const seeds = pickParameters(currentState(), CONCEPT_PARAMETERS);
  const destination = { view: "scored", ...seeds, lowest: end === "low" ? "yes" : null };
  const moreLink = link(destination, {}, `Read more passages with a ${end} score`);
  return html(
    "div",
    {},
    html("h4", {}, `A ${end} score`),
    paragraph("It comes most from these words: ", wordLinks(words)),
    suggestions.length > 0 ? paragraph("You might add these: ", wordLinks(suggestions)) : null,
    passages.map(quoteWholePassage),
    data.live ? html("p", { class: "unprinted" }, moreLink) : null,
  );
}

/** @param {SeedRow[]} seeds */
function seedsTable(seeds) {
  /** @type {Column<SeedRow>[]} */
  const columns = [
    { title: "Word", cell: (seed) => wordLink(seed.word) },
    {
      title: "Stands for",
      cell: ({ pole }) => (pole === "towards" ? "the concept" : "its opposite"),
    },
    {
      title: "Uses",
      className: "number",
      cell: ({ word, uses }) => passagesLink(word, {}, formatNumber(uses)),
    },
    {
      title: "Fits the other words better than",
      className: "number",
      cell: ({ fit }) => (fit == null ? NO_VALUE : `${formatPercent(fit)} of common words`),
    },
  ];
  return dataTable("The concept’s words", columns, seeds);
}

/**
 * The form in which a reader types a concept, or in a written report the links to its concepts.
 * @param {State} state
 */
function conceptChoice(state) {
  if (!data.live) return otherAnswersLinks("concept", "concepts", data.scores.map(conceptName));
  const fields = [
    wordListField(
      "concept",
      "Words for the concept",
      "Type a few, with commas, such as war, army.",
      state,
    ),
    wordListField("opposite", "Words for its opposite", "You can leave this empty.", state),
  ];
  return addressForm("concept", "Score", html("div", { class: "fields wider" }, fields));
}

/**
 * @param {State} state
 * @param {Scores | undefined} answer
 * @returns {Content}
 */
function conceptView(state, answer) {
  const top = [viewHeading(CONCEPT_TITLE), conceptChoice(state)];
  if (!answer) {
    const purpose =
      "Name a concept by a few words, and see how much each group of texts has of it.";
    return [top, paragraph(`${purpose} ${CONCEPT_MEANING}`)];
  }
  if (answer.refusal) return [top, refusalParagraph(answer.refusal)];
  return [
    top,
    html("h3", { id: "concept-name" }, userText(conceptName(answer))),
    html("p", { id: "answer" }, userText(conceptSentence(answer))),
    noticeList(answer.notices),
    groupScoresContent(answer),
    section(
      "poles",
      "What the score measures",
      paragraph(
        `${CONCEPT_MEANING} If these words and passages are not what you mean, the score ` +
          "measures something else.",
      ),
      sideBySide(poleBlock(answer.upper, "high"), poleBlock(answer.lower, "low")),
      collapsible("Show how well the concept’s words fit together", seedsTable(answer.seeds)),
    ),
    designNote(),
    commandList(answer.commands),
  ];
}
