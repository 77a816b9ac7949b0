// @ts-check
// The first view of `explore`: what was read and guessed, and what can be kept and sent.

function readSection() {
  const { read, columns, notices } = overview;
  const facts = [
    ...Object.entries(read.read_as).map(([topic, guesses]) => [topic.replaceAll("_", " "), guesses.join(", ")]),
    ...Object.entries(read.left_out).map(([what, times]) => ["left out", `${what} (${whole(times)})`]),
    ...read.skipped.slice(0, 50).map(({ file, reason }) => ["skipped", `${file} (${reason})`]),
    ...columns.slice(0, 60).map(({ name, values, first }) => [`column ${name}`, `${counted(values, "value")}: ${first.join(", ")}${values > first.length ? " …" : ""}`]),
  ];
  return section("read", "What was read and guessed", null,
    notices.map((notice) => caution(notice)),
    table("What was read", [
      { title: "What", cell: (/** @type {string[]} */ [name]) => isolated(name) },
      { title: "Found", cell: (/** @type {string[]} */ [, value]) => isolated(value) },
    ], facts),
    make("h4", {}, "Some lines, as their words were taken"),
    read.sample.map(({ tokens }) => quotation(tokens.join(" "))));
}

function keepSection() {
  const outcome = make("div", { role: "status" });
  const keep = async () => {
    const { path, commands } = await ask("keep", "Saving the study");
    overview.kept = true;
    answered.clear(); // their commands name the texts
    refill(outcome, paragraph("Saved ", make("code", {}, path), "."), commandsOf(commands));
  };
  return section("keep", "Keep the study", null,
    paragraph("Save all that was read and learnt as one file in the folder that you started in. It opens in a second or two, and every command takes it."),
    controls(make("button", { id: "keep", onclick: reporting(keep) }, "Keep the study")), outcome);
}

/** @param {State} state */
function overviewView(state) {
  const { tokens, words, documents } = overview.read;
  const offered = overview.spellings.filter((word) => word.length > 5).slice(20, 200).filter((_, at) => at % 30 === 0);
  return [
    heading("The texts"),
    make("p", { id: "answer" }, isolated(overview.texts), ` has ${counted(tokens, "word")} of text in ${counted(documents, "document")}, and ${whole(words)} different words.`),
    paragraph("Type a word above, a set such as ", make("code", {}, "colour|color"), ", or a pattern such as ", make("code", {}, "slave*"), ". ",
      offered.length > 0 && ["Or try ", wordLinks(offered), ". "], state.by && [link({ view: "differences" }, {}, "Rank all words"), " to find those that differ most."]),
    state.by ? groupsSection() : note("To follow words through time, the texts need a column of dates: in their names, such as 1861-letter.txt, or in a table that --metadata names."),
    readSection(),
    !overview.kept && keepSection(),
  ];
}

/** @type {Record<string, string>} */
const typedForPage = {};

/** @param {State} state */
function sendView(state) {
  /** @type {(label: string, name: string) => Child} */
  const field = (label, name) => make("label", {}, label, make("input", {
    name, value: typedForPage[name], maxlength: 1000, dir: "auto",
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => (typedForPage[name] = target.value),
  }));
  const [quoting, outcome] = [make("input", { type: "checkbox", name: "passages" }), make("div", { role: "status" })];
  const write = async () => {
    const given = { ...asked(state, "word", ...GROUPING, "against"), ...typedForPage, passages: quoting.checked ? "yes" : "" };
    const { name, text, commands } = await ask("page", "Writing the page", given);
    save(name, "text/html", text);
    refill(outcome, paragraph(`Your browser has saved ${name}.`), commandsOf(commands));
  };
  return [
    heading("Write a page for a colleague"),
    paragraph("It is one file, which opens in any browser with nothing installed. It answers the question above for every word that can be tested, and has your names for kinds.",
      state.towards && " It does not have the axis.",
      state.word && [" It opens at ", quoted(state.word), "."]),
    make("form", { onsubmit: reporting(write) },
      make("div", { class: "fields broad" }, field("Title", "title"), field("What the texts are", "description"), field("Where they come from", "source")),
      make("label", { class: "tick" }, quoting, "Quote passages. Leave this off if the texts are private."),
      note("Even without passages, it has the texts’ words and their counts."),
      controls(make("button", { id: "write-page" }, "Write the page"))),
    outcome,
  ];
}
