// @ts-check
// A word's kinds of use: each with its words, its share in each group, and its typical passages.
const KINDS_MEAN = "A kind of use is a set of passages with like words around them. It may be a sense, a topic or a phrase, and only a reader can say which. Shares that move do not prove a change of meaning.";
const SHARES_MEAN = "A band or bar shows where the share in another such sample of documents would lie, 95 times in 100. An open point has too few documents for one.";

/** @param {number | null} share */
const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);

/** @param {Kind} kind */
const usesOf = (kind) => kind.shares.reduce((sum, { count }) => sum + count, 0);

/** @param {Kind} kind */
const titleOf = (kind) => (/^\d+$/.test(kind.kind) ? `${kind.kind}. ${kind.words.slice(0, 3).join(", ")}` : kind.kind);

/**
 * One kind's shares, drawn from a corner at (0, 0).
 * @param {string} word
 * @param {Kind} kind
 * @param {number} width
 */
function sharesPanel(word, { kind, shares }, width) {
  const [left, right, top, bottom] = [40, width - 10, 8, 88];
  const scale = horizontalScale(shares.map(({ group }) => group), left, right);
  const y = (/** @type {number} */ share) => +(bottom - (bottom - top) * share).toFixed(1);
  const points = shares.map((own) => ({ ...own, similarity: own.low == null ? null : own.share }));
  const ends = [...new Set([shares[0], shares[shares.length - 1]])];
  return [
    inked("rule", [0, 0.5, 1].map((share) => stroke(left, y(share), right, y(share)))),
    inked("soft", [0, 0.5, 1].map((share) => lettering(left - 5, y(share) + 4, percent(share), { "text-anchor": "end", "font-size": 11 })),
      ends.map((own, at) => lettering(at ? right : left, bottom + 15, clipped(own.span, 14), { "text-anchor": at ? "end" : "start", "font-size": 11 }))),
    seriesShapes(points, 0, scale.x, y, scale.numeric, 2.5),
    inked("series-0", shares.map((own) => own.share != null && own.low == null
      && shape("circle", { cx: scale.x(own), cy: y(own.share), r: 2.5, fill: "none", stroke: "currentColor" }))),
    data.live && hitAreas(shares, scale, top, bottom, (/** @type {Share} */ own) => [`${own.span}: ${percent(own.share)}, ${counted(own.count, "use")}`, { view: "passages", word, kind, span: own.span }]),
  ];
}

/**
 * All the panels in one figure, to be saved.
 * @param {string} word
 * @param {Kind[]} kinds
 */
function sharesFigure(word, kinds) {
  const panels = kinds.map((kind, at) => shape("g", { transform: `translate(${(at % 4) * 220} ${24 + Math.floor(at / 4) * 140})` },
    inked("ink", lettering(8, -4, clipped(titleOf(kind), 25), { "font-weight": "bold" })), sharesPanel(word, kind, 220)));
  return figure(`The share of each kind of use of “${word}”`, 880, 140 * Math.ceil(kinds.length / 4), panels);
}

/**
 * @param {string} word
 * @param {Kind} kind
 * @param {number} total
 */
function kindCard(word, kind, total) {
  const size = `${counted(usesOf(kind), "use")}, ${percent(usesOf(kind) / Math.max(total, 1))}`;
  const [first, ...rest] = kind.passages.map((row) => quote({ ...row, span: undefined }));
  return make("article", { class: "kind" },
    make("h4", {}, isolated(titleOf(kind))),
    note(data.live ? passagesLink(word, { kind: kind.kind }, size, `Read the ${size} of the kind ${kind.kind}`) : size, ". ", isolated(kind.words.join(", "))),
    kind.shares.length > 1 && figure(`The share of the kind ${kind.kind} in each group. A table follows.`, 250, 108, sharesPanel(word, kind, 250)),
    first, rest.length > 0 && folding(`${counted(rest.length, "more passage")}`, rest));
}

/**
 * The form in which a reader names the kinds. Those that get the same name are merged.
 * @param {string} word
 * @param {NonNullable<Sorted["parts"]>} parts
 * @param {State} state
 * @param {(sorted: Sorted) => void} show
 */
function namingForm(word, parts, state, show) {
  const fields = parts.map(({ name }) => make("input", { value: name, required: true, maxlength: 60, dir: "auto" }));
  const rename = async () => {
    const names = fields.map((field) => field.value);
    const sorted = await ask("rename", "Naming the kinds", { ...asked(state, "by", "step", "cluster"), word, names });
    forget("kinds", "passages", "word");
    show(sorted);
  };
  const download = async () => {
    if (fields.some((field, at) => field.value !== parts[at].name)) await rename();
    const { name, text } = await ask("labels", "Writing the kinds", { word });
    save(name, "text/csv", text);
  };
  return make("form", { class: "names unprinted", onsubmit: reporting(rename) },
    make("h4", {}, "Name and merge them"),
    note(`Kinds that get the same name are merged. Then ask for ${word}:NAME as for any word. Names last until robustgram is ended, so save them.`),
    make("div", { class: "fields" }, parts.map(({ words }, at) => make("label", {}, isolated(`${at + 1}. ${words.slice(0, 4).join(", ")}`), fields[at]))),
    controls(make("button", { id: "rename" }, "Use these names"), make("button", { id: "save-kinds", type: "button", onclick: reporting(download) }, "Save them for senses --labels")));
}

/**
 * @param {string} word
 * @param {Sorted} sorted
 */
function kindsContent(word, { kinds }) {
  const total = kinds.reduce((sum, kind) => sum + usesOf(kind), 0);
  const rows = kinds.flatMap(({ kind, words, shares }) => shares.map((own) => ({ word, kind, words, ...own })));
  const title = `Kinds of use of “${word}”: each one’s share of the word’s uses${grouping.by ? `, by ${grouping.by}` : ""}`;
  const columns = kinds.map((kind) => ({
    title: isolated(kind.kind), kind: "number",
    cell: (/** @type {number} */ at) => [percent(kind.shares[at].share), kind.shares[at].low != null && make("small", {}, `${percent(kind.shares[at].low)} to ${percent(kind.shares[at].high)}`)],
  }));
  return [
    make("div", { class: "cards" }, kinds.map((kind) => kindCard(word, kind, total))),
    folding("The shares as a table", note(SHARES_MEAN),
      table("Each kind’s share in each group", [{ title: groupTitle(), kind: "name", cell: (/** @type {number} */ at) => isolated(kinds[0].shares[at].span) }, ...columns], [...kinds[0].shares.keys()])),
    controls(
      csvButton(`${word} kinds`, ["word", "kind", "words", "span", "count", "share", "low", "high", "note"], rows, corpusName(), `${title}. ${KINDS_MEAN}`),
      svgButton(`${word} kinds`, () => sharesFigure(word, kinds), title, `${SHARES_MEAN} ${KINDS_MEAN}`)),
  ];
}

/**
 * It fills itself in, so that the rest of the view need not wait for it.
 * @param {string} word
 * @param {State} state
 */
function kindsSection(word, state) {
  if (!grouping || (data.live && /.:./.test(word) && !data.forms.includes(word))) return null;
  const [inside, view] = [make("div"), shown];
  /** @param {Sorted | undefined} sorted */
  const show = (sorted) => {
    if (view !== shown) return;
    const focused = inside.contains(document.activeElement) && document.activeElement?.id;
    refill(inside, !sorted ? note("The page has them for the first hundred words of the ranking, and for those that its author named, if they have enough uses.")
      : [kindsContent(word, sorted), sorted.parts && namingForm(word, sorted.parts, state, show), commandsOf(sorted.commands)]);
    if (focused) document.getElementById(focused)?.focus();
  };
  source.kinds(word, state).then(show, (/** @type {Error} */ error) => refill(inside, note(error.message)));
  return section("kinds", "Its kinds of use", KINDS_MEAN, inside);
}
