// @ts-check
// Passages, with the word marked: a few in a word's view, and all of them in a view of their own.

/**
 * A text in which each of some words is marked.
 * @param {string} text
 * @param {string[]} marks
 */
function marking(text, marks) {
  const wanted = new Set(marks.map(folded));
  return text.split(/([\p{L}\p{M}\p{N}]+)/u).map((part, at) => (at % 2 && wanted.has(folded(part)) ? make("mark", {}, part) : part));
}

/**
 * @param {Quote} row
 * @param {string[]} also Further words to mark
 */
function quote(row, also = []) {
  const group = row.span ?? (row.group != null && groupName(row.group));
  const cells = Object.entries(row.cells ?? {}).slice(0, 12).map(([name, cell]) => `${name}: ${clipped(cell, 60)}`);
  const told = [grouping?.by !== "" && group, row.about, ...cells, `${row.file}, line or row ${row.line}`];
  return quotation(
    ["…", marking(row.left ?? "", also), make("mark", {}, row.match), marking(row.right ?? "", also), "…"],
    told.filter(Boolean).map((part, at) => [at ? " · " : "", isolated(part)]));
}

/**
 * A link to a word's passages, or to some of them. Without any in the page, it is only its text.
 * @param {string} word
 * @param {State} narrowing
 * @param {Child} text
 * @param {string} [label]
 */
function passagesLink(word, narrowing, text, label) {
  return data.live || quotesOf(word).length ? link({ view: "passages", word, ...narrowing }, { "aria-label": label }, text) : text;
}

/**
 * @param {string} word
 * @param {{rows: Quote[]}[]} results
 * @returns {Quote[]}
 */
function quotesOf(word, results = data.concordance) {
  const key = `_${folded(word)}_`;
  return results.flatMap((result) => result.rows.filter((row) => (row.word != null ? row.word === word : `_${folded(row.match ?? "")}_`.includes(key))));
}

/**
 * A few passages, in order. They take in both ends, and the groups on each side of any turn.
 * @param {string} word
 * @param {any} result
 */
function passagesSection(word, result) {
  const rows = quotesOf(word, [result]);
  if (!rows.length) return null;
  const turn = changeOf.get(word)?.significant ? rows.findIndex((row) => row.group === changeOf.get(word).turn) : -1;
  const spaced = Array.from({ length: 6 }, (_, at) => Math.round((at * (rows.length - 1)) / 5));
  const few = rows.length <= 8 ? rows : rows.filter((_, at) => spaced.includes(at) || at === turn || at === turn - 1);
  const how = !grouping ? "The page’s author picked them, and they need not be typical."
    : `They were drawn at random from each ${"sides" in rows[0] ? "side" : "group"}.`;
  const more = data.live ? "Read all its passages" : few.length < rows.length && `Read all ${whole(rows.length)} that this page has`;
  return section("passages", "In the texts’ own words", `From ${textsOf(result)}. ${how}`,
    few.map((row) => quote(row)),
    cutOf(result),
    controls(more && passagesLink(word, {}, more), passagesButton(word, rows, textsOf(result), how)));
}

/**
 * @param {string} word
 * @param {Quote[]} rows
 * @param {string} texts
 * @param {string} how
 */
function passagesButton(word, rows, texts, how) {
  const flat = rows.map((row) => ({ ...row, about: row.about ?? Object.entries(row.cells ?? {}).map((cell) => cell.join(": ")) }));
  return csvButton(`${word} passages`, ["span", "file", "line", "left", "match", "right", "about"], flat, texts, `Passages of “${word}”. ${how}`, "Download these passages (CSV)");
}

/**
 * What the file has of a word's passages, in the form in which the server lists them.
 * @param {string} word
 * @param {State} state
 * @returns {Listing}
 */
function heldPassages(word, { span }) {
  const all = quotesOf(word);
  const rows = all.filter((row) => !span || row.span === span);
  const spans = [...grouped(all.filter((row) => row.span), (/** @type {Quote} */ row) => row.span)];
  return { rows, total: rows.length, page: 1, size: Infinity, spans: spans.map(([name, own]) => [name, own.length]) };
}

/** @param {State} state */
function passagesView(state) {
  const word = data.live ? state.word : wordFor(state.word);
  if (!word) return notFoundView(state.word);
  /** @type {Listing} */
  const { rows, total, page, size, spans } = data.live ? data.listing : heldPassages(word, state);
  const [first, last] = [rows.length && (page > 1 ? (page - 1) * size : 0) + 1, Math.max(Math.ceil(total / size), 1)];
  const narrowed = [state.kind && ` of the kind “${state.kind}”`, state.near && ` near “${state.near}”`, state.span && ` in ${state.span}`].filter(Boolean).join("");
  const count = rows.length ? `Passages ${whole(first)} to ${whole(first + rows.length - 1)} of ${whole(total)}${narrowed}.` : `There is no passage${narrowed}.`;
  /** @param {string} name */
  const setting = (name) => (/** @type {{target: HTMLInputElement}} */ { target }) => go({ ...state, page: null, [name]: target.value.trim() });
  const options = [["", "All"], ...spans.map(([span, uses]) => [span, `${span} (${whole(uses)})`])];
  return [
    heading("Passages of ", make("i", {}, isolated(word))),
    paragraph(link({ view: "word", word }, { id: "to-word" }, "Back to its answer"),
      state.kind && [" · ", link({ ...state, kind: null, page: null }, {}, "All its kinds")],
      state.near && [" · ", link({ view: "passages", word: state.near, span: state.span }, {}, "Passages of ", quoted(state.near), " itself")]),
    !data.live && note("The page has only a sample of them."),
    controls(
      spans.length > 1 && make("label", {}, groupTitle(), make("select", { id: "span", onchange: setting("span") },
        options.map(([value, label]) => make("option", { value, selected: value === (state.span ?? "") }, label)))),
      data.live && make("label", {}, "Near the word", make("input", { id: "near", value: state.near, onchange: setting("near"), autocapitalize: "off", dir: "auto" }))),
    make("p", { id: "passage-count", role: "status" }, count, !rows.length && state.near && " A neighbour is used in like company, and need not stand beside the word."),
    make("div", { class: "passages" }, rows.map((row) => quote(row, state.near ? [state.near] : []))),
    controls(last > 1 && pager(state, page, last, "#passage-count"), rows.length > 0 && passagesButton(word, rows, corpusName(), count)),
  ];
}
