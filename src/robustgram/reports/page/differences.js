// The comparison as a ranking that can be sorted and filtered.
const PAGE_ROWS = 50;
const pageOf = (row) => Math.floor((data.live ? row.rank - 1 : comparison.rows.indexOf(row)) / PAGE_ROWS) + 1;
const qText = (q) => (q == null ? "–" : q < 0.001 ? "< 0.001" : fixed(q, 3));
const SUBJECT = "A word’s company also changes when the texts turn to another subject, so a difference need not be one of meaning. Read the passages.";

const meanings = () => ({
  change: ["Change", hasEffects
    ? "the size of the difference, shrunk as far as chance or too little text could explain it. It orders the ranking."
    : "how far the word’s company differs between the sides, less what shuffling the documents between them gives. It orders the ranking."],
  effect: ["Effect", `how far the word’s company differs between the sides${grouping?.drift === "remove" ? ", apart from what all words share there" : ""}. 0 is the same, 1 is unrelated and 2 is opposite. The brackets show where it would lie in another such sample of documents, 95 times in 100, so they may reach 0 for a word that differs beyond chance.`],
  q: ["q", `if all words with this q or less are taken to differ, about this share of them at most are flukes. Whole documents are its evidence. Up to ${comparison?.fdr ?? "the author’s limit"} counts as beyond chance.`],
  turn: ["Turn", `the first value after the greatest change. It is the best single cut${judged.some((row) => row.turn_low != null) ? ", and the brackets show those that fit about as well" : ", and has no interval"}. The change may have been gradual.`],
});
const turnText = (row) => (row.turn_low === row.turn_high ? row.turn : `${row.turn} (${row.turn_low} to ${row.turn_high})`);

const flagText = (flag) => flag
  .replace(/^phrase: (.*)/s, "One phrase, “$1”, explains much of the difference.")
  .replace(/^document: (.*)/s, "One document, $1, explains much of the difference.")
  .replace(/^one (phrase|document)$/, "One $1 explains much of the difference.")
  .replace(/^few sources: (.*)/s, "It rests on few sources: $1.");

const SORTS = new Map(Object.entries({
  rank: (row) => row.rank, word: (row) => row.word, change: (row) => row.change, effect: (row) => row.effect, q: (row) => row.q,
  side: (row) => row.turn ?? row.a, a: (row) => row.count_a, b: (row) => row.count_b,
}));
const SHOWN = new Map([
  ["", ["All words", () => true]],
  ["significant", ["Beyond chance", (row) => row.significant]],
  ["unflagged", ["Beyond chance, with no caution", (row) => row.significant && !row.flag]],
  ["others", ["Not beyond chance", (row) => !row.significant]],
]);

// `sort` is a key of SORTS, with a minus before it for the largest first. Blanks always come last.
function chosenRows({ filter = "", show = "", least, side, sort = "rank" }) {
  const [part, [, isShown]] = [folded(filter), SHOWN.get(show) ?? SHOWN.get("")];
  const valueOf = SORTS.get(sort.replace(/^-/, "")) ?? SORTS.get("rank");
  const [sign, { compare }] = [sort.startsWith("-") ? -1 : 1, new Intl.Collator(undefined, { numeric: true })];
  return comparison.rows
    .filter((row) => isShown(row) && !(Math.min(row.count_a, row.count_b) < +least))
    .filter((row) => (!side || String(SORTS.get("side")(row)) === side) && (!part || folded(row.word ?? "").includes(part)))
    .sort((first, second) => {
      const [a, b] = [valueOf(first), valueOf(second)];
      if (a == null || b == null) return (a == null) - (b == null);
      return sign * (typeof a === "number" && typeof b === "number" ? a - b : compare(a, b));
    });
}

// How many words were tested and found, and what the list leaves out.
function comparisonSummary() {
  const { tested, discoveries, rows, total } = comparison;
  const found = discoveries ?? rows.filter((row) => row.significant).length;
  const cut = rows.length < total || judged.length < tested ? ` This page lists only the first ${whole(judged.length)}.` : "";
  const counts = tested == null
    ? `Of the ${counted(judged.length, "word")} judged in this list, ${whole(found)} differ beyond chance. The result does not record how many were tested, so this may be only the top of a longer list.`
    : `Of ${counted(tested, "word")} tested, ${whole(found)} differ beyond chance, which is ${found && found < tested / 100 ? "under 1" : Math.round((100 * found) / tested)}%.`;
  const advice = !found ? " So the order of the list is no finding."
    : found > 0.1 * (tested ?? judged.length) && found > 20 ? " With so many, a word’s rank says more than that verdict." : "";
  return counts + cut + advice;
}

function rankingTable(state) {
  const rows = chosenRows(state);
  const last = Math.max(Math.ceil(rows.length / PAGE_ROWS), 1);
  const page = Math.min(Math.max(Math.floor(+state.page) || 1, 1), last);
  const shown = rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  const sort = state.sort ?? "rank";
  const sortable = (key, title, kind, cell, first = `-${key}`) => {
    const sorted = sort === key ? "ascending" : sort === `-${key}` && "descending";
    const onclick = () => go({ ...state, page: null, sort: !sorted ? first : sort === key ? `-${key}` : key });
    const arrow = make("span", { "aria-hidden": "true" }, { ascending: "▲ ", descending: "▼ " }[sorted]);
    return { title: make("button", { id: `sort-${key}`, onclick }, arrow, title), kind, cell, sorted, naming: key === "word" };
  };
  const names = !sidesVary ? sidesOf(comparison.rows[0]) : hasTurns ? ["before", "after"] : ["in the group", "elsewhere"];
  const columns = [
    sortable("rank", "Rank", "number", (row) => (row.rank ? whole(row.rank) : "–"), "rank"),
    sortable("word", "Word", null, (row) => [wordLink(row.word), row.flag && make("small", {}, `Caution, ${row.flag}`)], "word"),
    sortable("change", "Change", "number", (row) => fixed(row.change)),
    hasEffects && sortable("effect", "Effect", "number", (row) => [fixed(row.effect), row.low != null && make("small", {}, `(${fixed(row.low)} to ${fixed(row.high)})`)]),
    sortable("q", "q", "number", (row) => [qText(row.q), make("small", {}, row.q == null ? "not judged" : row.significant ? "beyond chance" : "may be chance")], "q"),
    sidesVary && sortable("side", hasTurns ? "Turn" : "Group", "name", (row) => (row.q == null ? "–" : [isolated(String(row.turn ?? row.a)), row.turn_low < row.turn_high && make("small", {}, `(${row.turn_low} to ${row.turn_high})`)]), "side"),
    ...["a", "b"].map((key, at) => sortable(key, ["Uses and neighbours", make("small", {}, isolated(names[at]))], "list",
      (row) => [`${whole(row[`count_${key}`])}: `, neighbourLinks(row[`neighbours_${key}`], row[`firm_${key}`])])),
  ];
  const filters = [state.filter && `containing “${state.filter}”`, state.show && SHOWN.get(state.show)?.[0].toLowerCase(),
    +state.least > 0 && `at least ${state.least} uses on each side`, state.side && `${hasTurns ? "turn" : "group"} ${state.side}`].filter(Boolean);
  const among = filters.length ? ` that pass the filters (${filters.join("; ")}), of ${whole(comparison.rows.length)} in all` : "";
  const count = !rows.length ? "No word passes these filters."
    : `Rows ${whole((page - 1) * PAGE_ROWS + 1)} to ${whole((page - 1) * PAGE_ROWS + shown.length)} of ${whole(rows.length)}${among}.`;
  const saved = ["rank", "word", "change", "effect", "low", "high", "p", "q", "significant", "flag", "turn", "turn_low", "turn_high", "a", "b", "count_a", "count_b", "neighbours_a", "neighbours_b", "firm_a", "firm_b"];
  return [count, [
    rows.length > 0 && table("The ranking", columns, shown, (row) => row.word === wordFor(state.word)),
    controls(
      last > 1 && pager(state, page, last, "#ranking-count"),
      rows.length > 0 && csvButton("differences", saved, rows, textsOf(comparison), `Words whose use differs: ${counted(rows.length, "row")}${among}. ${comparisonSummary()} ${SUBJECT}`, `Download ${counted(rows.length, "row")} (CSV)`)),
  ]];
}

// Only the table is drawn again, so that a filter keeps its focus and its cursor.
function updateDifferences(state, view = find("main")) {
  const [count, parts] = rankingTable(state);
  view.querySelector("#ranking-count").textContent = count;
  refill(view.querySelector("#ranking"), parts);
  for (const field of view.querySelectorAll("[name]")) if (field.value !== (state[field.name] ?? "")) field.value = state[field.name] ?? "";
}

function differencesView(state) {
  const field = (label, tag, name, attributes, ...options) => make("label", {}, label,
    make(tag, { name, oninput: ({ target }) => go({ ...currentState(), page: null, [name]: target.value }, tag === "input"), ...attributes }, options));
  const option = (value, label = value) => make("option", { value }, label);
  const sides = [...new Set(judged.map((row) => String(SORTS.get("side")(row))))].sort(new Intl.Collator(undefined, { numeric: true }).compare);
  const [a, b] = sidesOf(comparison.rows[0]).map(isolated);
  const view = make("div", {},
    heading(sidesVary && hasTurns ? "Words whose use changed most" : "Words whose use differs", !sidesVary && [" between ", a, " and ", b]),
    make("p", { class: "from" }, `From ${textsOf(comparison)}.`),
    make("p", { id: "summary" }, comparisonSummary(), sidesVary && (hasTurns
      ? " Each word’s uses are cut in two where they change most." : " Each word is shown for the group in which it stands out most, beside all the others.")),
    paragraph(SUBJECT),
    terms(meanings().change, hasEffects && meanings().effect, meanings().q, sidesVary && hasTurns && meanings().turn,
      ["Neighbours", "the words that best fit its surroundings on that side. The number before them is its uses there."],
      judged.some((row) => row.flag) && ["Caution", "one phrase, or a few documents or authors, explain much of the difference."]),
    controls(
      field("Word contains", "input", "filter", { type: "search", autocapitalize: "off", dir: "auto" }),
      field("Least uses a side", "input", "least", { type: "number", min: 0 }),
      field("Show", "select", "show", {}, [...SHOWN].map(([value, [label]]) => option(value, label))),
      sidesVary && field(hasTurns ? "Turn" : "Group", "select", "side", {}, option("", "Any"), sides.map((side) => option(side)))),
    make("p", { id: "ranking-count", role: "status" }),
    make("div", { id: "ranking" }));
  updateDifferences(state, view);
  return view;
}
