// All that is known of one word.
const FEW_USES = 20;
const NEIGHBOURS = 12;

function neighboursSection(word) {
  const row = rowOf.get(word);
  const title = "Its neighbours in all the texts";
  if (row === undefined) {
    return section("neighbours", title, null, paragraph(/[*|]/.test(word) ? "A set of words has no neighbours overall. Look up one of its forms." : `It has none here. ${whyNoVector()}`));
  }
  const near = nearest(row, NEIGHBOURS).map((n) => ({ word, neighbour: n.word, similarity: +n.similarity.toFixed(2), count: counts?.[n.row] }));
  const checked = data.stability.some((result) => result.byWord.get(word)?.some((n) => n.kind !== "pair"));
  const change = changeOf.get(word);
  const firm = new Set([change?.firm_a, change?.firm_b, ...data.trace.flatMap((result) => result.byWord.get(word) ?? []).map((point) => point.firm)].flat());
  const [random, typical] = model.yardsticks;
  const yardstick = `For scale: 19 in 20 pairs of words picked at random are below ${fixed(random)}, and a typical word’s nearest neighbour has ${fixed(typical)}.`;
  const sure = checked ? "This list is from one model. The next section shows which neighbours come back in others."
    : change?.firm_a ? "One that is marked firm holds when the word’s documents are resampled, on a side or in a group. Take the others as leads."
    : "This list is from one model, and another would partly differ. Take it as a lead, and not as a finding.";
  return section("neighbours", title, `From ${modelTexts()}.${counts ? ` The word has ${counted(counts[row], "use")} there.` : ""}`,
    counts && counts[row] < FEW_USES && caution("That is too few uses to trust its neighbours."),
    make("div", { class: "pair" },
      table(title, [
        { title: "Neighbour", cell: (n) => [wordLink(n.neighbour), firm.has(n.neighbour) && [" ", make("span", { class: "tag" }, "firm")]] },
        { title: "Similarity", kind: "number", cell: (n) => fixed(n.similarity) },
        counts && { title: "Its uses", kind: "number", cell: (n) => whole(n.count) + (n.count < FEW_USES ? " (few)" : "") },
      ], near),
      make("div", {},
        paragraph(yardstick),
        paragraph(sure),
        terms(
          ["Neighbours", `the ${near.length} words whose company is most like this word’s. They may be synonyms, opposites, or of the same topic.${model.spelling ? " This model also draws together words that are spelt alike." : ""}`],
          ["Similarity", "the cosine of the angle between two words’ vectors: 1 if they point the same way, and near 0 if they are unrelated. It is rounded, and can be off by 0.01."],
          counts && ["(few)", `the neighbour has under ${FEW_USES} uses, so it may be near by luck.`],
          words.length < model.total && ["Cut", `only the first ${whole(words.length)} of the model’s ${whole(model.total)} words were searched.`]),
        !checked && data.stability.length > 0 && onlyFor(data.stability, "The page checks"),
        controls(csvButton(`${word} neighbours`, ["word", "neighbour", "similarity", "count"], near, modelTexts(), `The neighbours of “${word}”. ${yardstick}`)))));
}

function steadiness({ kind, appeared, together, runs }) {
  if (together < 0.9 * runs) return `Doubtful: the two words were both in only ${together} of ${runs} runs`;
  if (kind === "pair") return "Chosen by the author";
  return appeared >= 0.8 * runs ? "Steady" : 2 * appeared >= runs ? "Comes and goes" : "Doubtful: near in under half of the runs";
}

function stabilitySection(word, result) {
  const rows = result.rows.filter((row) => row.word === word || (row.kind === "pair" && row.neighbour === word));
  if (!rows.length) return null;
  const { runs } = rows[0];
  const found = rows.filter((row) => row.neighbour != null);
  return section("stability", "Which neighbours hold", `From ${counted(runs, "run")} on ${textsOf(result)}.`,
    runs < 10 && caution(`With only ${counted(runs, "run")}, these counts and intervals are rough.`),
    !found.length ? paragraph("The word was too rare to be learnt in any run.") : table("Neighbours over the runs", [
      { title: "Neighbour", cell: (row) => wordLink(row.word === word ? row.neighbour : row.word) },
      { title: "Near in", kind: "number", cell: (row) => (row.word === word ? `${row.appeared} of ${runs}` : "–") },
      { title: "Similarity", kind: "number", cell: (row) => withInterval(row.similarity, row) },
      { title: "Runs with both", kind: "number", cell: (row) => `${row.together} of ${runs}` },
      { title: "Verdict", kind: "list", cell: steadiness },
    ], found),
    terms(
      ["Run", "a model learnt anew from resampled texts: documents or sentences drawn at random, some twice and some not at all."],
      ["Near in", "the runs in which it was among this word’s nearest. Steady means four in five or more."],
      ["Similarity", "the mean over the runs with both words. The brackets show where it would lie for another such corpus, 95 times in 100. They are wider for a neighbour that was found than for one that was chosen, since luck has a part in the finding."],
      ["Runs with both", "a rare word drops out of some runs. Its figures then rest on a few passages, however narrow the brackets."]),
    controls(csvButton(`${word} over the runs`, ["word", "neighbour", "kind", "appeared", "existed", "together", "runs", "similarity", "low", "high"], rows, textsOf(result), `The neighbours of “${word}” in models of resampled text.`)));
}

const quotation = (text, place) => make("blockquote", {}, make("div", { dir: "auto" }, text), place && make("cite", {}, place));

function verdictOf(row) {
  const [a, b] = sidesOf(row).map((side) => make("b", {}, isolated(side)));
  const sides = row.b === `${row.turn}..` ? [a, " and ", b] : ["in ", a, " and in ", b];
  if (row.q == null) return [`It could not be judged (${row.flag ?? "too rare"}). That does not mean that its use is the same.`];
  if (row.alone) {
    return ["Its uses ", sides, row.significant ? " differ by more than chance explains." : " do not differ by more than chance could explain.",
      " It was tested alone, and of many words that are tried so, one in twenty passes by luck."];
  }
  const rank = `${whole(row.rank)} of the ${comparison.tested == null ? `${counted(judged.length, "word")} listed` : `${counted(comparison.tested, "word")} tested`}`;
  return row.significant
    ? ["Its uses ", sides, ` differ by more than chance explains. By the size of the change it is number ${rank}.`]
    : ["Its uses ", sides, ` do not differ by more than chance could explain, though more text might show that they do. It is number ${rank}, which is no finding. Any contrast in the neighbours below may be luck.`];
}

function differenceSection(word) {
  const row = changeOf.get(word);
  const title = grouping?.ordered ?? hasTurns ? "Before and after" : "Side by side";
  if (!row) {
    const complete = comparison.tested != null && comparison.tested <= judged.length;
    return section("difference", title, null, paragraph(
      complete ? "It was not tested. A word needs enough uses in several documents on each side, and the author may have chosen the words."
        : `It is not among the ${counted(comparison.rows.length, "word")} that the comparison lists. It may rank lower, or not have been tested.`,
      " That does not mean that its use is the same."));
  }
  const side = (name, key) => make("div", {},
    make("h4", {}, isolated(name), `: ${counted(row[`count_${key}`], "use")}`),
    row[`neighbours_${key}`] && paragraph("Neighbours there: ", neighbourLinks(row[`neighbours_${key}`], row[`firm_${key}`], word)),
    row.significant && row[`drivers_${key}`] && paragraph("Company that sets it apart: ", wordLinks(row[`drivers_${key}`])),
    row[`passage_${key}`] && quotation(marking(row[`passage_${key}`], data.forms ?? word.split(/[|_]/)), row.significant ? "Picked as a clear case of the difference" : "Picked to be unlike the other side, and not to be typical"));
  return section("difference", title, `From ${textsOf(comparison)}.`,
    paragraph(verdictOf(row), " ", link({ view: "differences", word, page: !row.alone && pageOf(row) || null }, { id: "to-row", class: "unprinted" }, row.alone ? "Rank all words to allow for that." : "See its row in the ranking.")),
    row.significant && note(SUBJECT),
    row.q != null && row.flag && caution(flagText(row.flag)),
    row.q != null && Math.min(row.count_a, row.count_b) < FEW_USES && caution(`One side has only ${counted(Math.min(row.count_a, row.count_b), "use")}, so its neighbours and the size of the difference are rough.`),
    make("div", { class: "pair" }, sidesOf(row).map((name, at) => side(name, "ab"[at]))),
    row.q != null && row.firm_a && note(FIRM),
    row.q != null && terms(...[
      !row.alone && ["change", fixed(row.change)], hasEffects && ["effect", withInterval(row.effect, row)], ["q", qText(row.q)],
      sidesVary && row.turn != null && ["turn", turnText(row)],
    ].filter(Boolean).map(([name, value]) => [`${meanings()[name][0]} ${value}`, meanings()[name][1]])));
}

function wordView(state) {
  const word = wordFor(state.word);
  if (word === undefined) return notFoundView(state.word);
  const passages = data.concordance.map((result) => passagesSection(word, result)).filter(Boolean);
  const steady = data.stability.map((result) => stabilitySection(word, result)).filter(Boolean);
  const quotes = data.concordance.length > 0 || comparison?.rows.some((row) => row.passage_a);
  return [
    heading(isolated(word)),
    folded(word) !== folded(state.word) && note("This is the page’s form of ", quoted(state.word), "."),
    data.forms?.length > 1 && note("It stands for ", wordLinks(data.forms), data.forms.length === 40 ? " and maybe more." : "."),
    answerSection(word),
    traceSections(word),
    comparison && differenceSection(word),
    kindsSection(word, state),
    passages.length ? passages : !changeOf.get(word)?.passage_a && section("passages", "In the texts’ own words", null,
      paragraph(quotes ? "The page has no passage of this word." : "The page quotes none of the texts.", " Read some before you rely on a figure."),
      data.concordance.map(cutOf)),
    !data.live && neighboursSection(word),
    steady,
    !data.live && (steady.length > 0 || changeOf.has(word)) && note(
      "Neighbours and similarities differ from section to section, since each has its own texts or its own way of measuring. Compare figures only within a section."),
  ];
}
