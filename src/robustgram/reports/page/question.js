// @ts-check
// What only `explore` has around its views: the form of the question, errors, and commands.

/** @type {Overview} */
let overview;

/** @param {Child} [message] */
function showError(message) {
  refill(find("#error"), message && caution(message));
  if (message) find("#error").scrollIntoView({ block: "nearest" });
}

/**
 * A handler that shows what goes wrong in it, and leaves the page as it was.
 * @param {() => Promise<void>} work
 */
function reporting(work) {
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    showError();
    work().catch((/** @type {Error} */ error) => showError(error.message));
  };
}

/** @param {string[]} [commands] */
function commandsOf(commands = []) {
  return commands.length > 0 && make("div", { class: "commands" }, note("To repeat this in a terminal:"),
    commands.map((command) => make("div", {}, make("code", {}, command), controls(copyButton("Copy the command", command)))));
}

/**
 * The question that an address has, or else the one that the server offers first.
 * @param {State} state
 * @returns {State}
 */
function questionOf(state) {
  if (!state.asked) return overview.question;
  return Object.fromEntries(["asked", ...GROUPING, ...MEASURES].map((name) => [name, state[name]]));
}

/** @param {State} state */
function questionInProse({ by, step, cluster, control, against, towards, away_from }) {
  return [
    by ? `By ${by}${step ? (+step ? ` in steps of ${step}` : `, ${step} by ${step}`) : ""}` : "All the texts together",
    cluster && `each ${cluster} counts once`,
    by && control && `${control} is held fixed`,
    against && `measured against ${against}`,
    towards && `on an axis from ${away_from} to ${towards}`,
  ].filter(Boolean).join("; ");
}

/** @param {State} state */
function questionForm(state) {
  const names = overview.columns.filter(({ values }) => values > 1).map(({ name }) => name);
  /** @type {(label: string, name: string) => Child} */
  const column = (label, name) => make("label", {}, label, make("select", { name, id: `ask-${name}` },
    ["", ...names].map((value) => make("option", { value, selected: value === state[name] }, value || "None"))));
  /** @type {(label: string, name: string, placeholder: string) => Child} */
  const typed = (label, name, placeholder) => make("label", {}, label, make("input", { name, id: `ask-${name}`, value: state[name], placeholder, autocapitalize: "off", dir: "auto" }));
  const form = make("form", {},
    make("div", { class: "fields" },
      column("Group by", "by"), typed("In steps of", "step", "10, or month"),
      column("Count as one the texts of each", "cluster"), column("Hold fixed", "control"),
      typed("Measure against", "against", "words"), typed("Or on an axis from", "away_from", "he, his"), typed("to", "towards", "she, her")),
    controls(make("button", { id: "ask" }, "Ask")));
  form.onchange = (/** @type {Event} */ { target }) => target === find("#ask-by") && (find("#ask-step").value = "");
  form.onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const chosen = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    go({ ...currentState(), page: null, span: null, side: null, ...Object.fromEntries(chosen), asked: "yes" });
  };
  return form;
}

/**
 * Draw the form, unless it shows this question already, so that it keeps its focus.
 * @param {State} state
 */
function showQuestion(state) {
  const [holder, text] = [find("#question"), questionInProse(state)];
  if (holder.dataset.shown === text) return;
  const [open, focused] = [holder.firstChild?.open, holder.contains(document.activeElement) && document.activeElement?.id];
  holder.dataset.shown = text;
  refill(holder, make("details", { open }, make("summary", {}, make("b", {}, "Question: "), isolated(text), ". Change it"), questionForm(state)));
  if (focused) document.getElementById(focused)?.focus();
}
