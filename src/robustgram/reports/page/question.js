// @ts-check
// The question of `explore`: how the texts are grouped, and what a word is measured against. It is
// kept in the address, where `asked=yes` marks a question that the reader chose.

/** The columns to group by, to count as one source and to hold fixed, and the groups' width. */
const GROUPING_PARAMETERS = ["by", "step", "cluster", "control"];

/** The lists of words to measure against, and of those at the two ends of an axis. */
const MEASURE_PARAMETERS = ["against", "towards", "away_from"];

/** As the column to count as one source or to hold fixed, this stops the server choosing one. */
const NO_COLUMN = "none";

/**
 * The question that an address has, or else the one that the server offers first.
 * @param {State} state
 * @returns {Record<string, string | undefined>}
 */
function questionOf(state) {
  if (!state.asked) return overview.question;
  return pickParameters(state, ["asked", ...GROUPING_PARAMETERS, ...MEASURE_PARAMETERS]);
}

/**
 * How the texts are grouped, such as "By year in steps of 10" or "By date, month by month".
 * @param {State} state
 */
function groupingPhrase({ by, step }) {
  if (!by) return "All the texts together";
  if (!step) return `By ${by}`;
  if (Number(step)) return `By ${by} in steps of ${step}`;
  return `By ${by}, ${step} by ${step}`;
}

/**
 * The whole question in one line.
 * @param {State} state
 */
function questionSummary(state) {
  const { by, cluster, control, against, towards, away_from } = state;
  const phrases = [groupingPhrase(state)];
  if (cluster) {
    phrases.push(`each ${cluster === NO_COLUMN ? "document" : cluster} counts as one source`);
  }
  if (by && control) phrases.push(`${control === NO_COLUMN ? "nothing" : control} is held fixed`);
  if (against) phrases.push(`measured against ${against}`);
  if (towards) phrases.push(`on an axis from ${away_from} to ${towards}`);
  return phrases.join("; ");
}

/**
 * A menu of the columns that have more than one value, for the parameter `name`.
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string>} firstChoices The choices that are no column, by their values
 * @param {State} state
 */
function columnMenu(label, name, firstChoices, state) {
  const columns = overview.columns.filter((column) => column.values > 1);
  const choices = [...Object.entries(firstChoices), ...columns.map(({ name }) => [name, name])];
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === state[name] }, text),
  );
  return html("label", {}, label, html("select", { name, id: `ask-${name}` }, options));
}

/**
 * A field in which to type the parameter `name`.
 * @param {string} label
 * @param {string} name
 * @param {string} placeholder
 * @param {State} state
 */
function questionField(label, name, placeholder, state) {
  const field = html("input", {
    name,
    id: `ask-${name}`,
    value: state[name],
    placeholder,
    autocapitalize: "off",
    dir: "auto",
  });
  return html("label", {}, label, field);
}

/**
 * Show the present view for the question in the form. The view forgets its page and its group,
 * which the new question may not have.
 * @param {HTMLFormElement} form
 */
function submitQuestion(form) {
  /** @type {Destination} */
  const destination = { ...currentState(), page: null, span: null, side: null };
  for (const [name, value] of new FormData(form)) {
    destination[name] = String(value).trim();
  }
  navigate({ ...destination, asked: "yes" });
}

/** @param {State} state */
function questionForm(state) {
  const safeChoices = { "": "Choose for me", [NO_COLUMN]: "None" };
  const fields = html(
    "div",
    { class: "fields" },
    columnMenu("Group the texts by", "by", { "": "None" }, state),
    questionField("Length of each period", "step", "such as 10, or month", state),
    columnMenu("Treat as one source the texts with the same", "cluster", safeChoices, state),
    columnMenu("Compare only texts with the same (hold fixed)", "control", safeChoices, state),
    questionField("Measure similarity to these words", "against", "such as war, free trade", state),
    questionField("Axis: words at the lower end", "away_from", "such as he, his", state),
    questionField("Axis: words at the upper end", "towards", "such as she, her", state),
  );

  // A step that suits one column seldom suits another.
  const stepField = /** @type {HTMLInputElement} */ (getElement("#ask-step", fields));
  getElement("#ask-by", fields).onchange = () => {
    stepField.value = "";
  };

  const form = html("form", {}, fields, controls(html("button", { id: "ask" }, "Ask")));
  form.onsubmit = (event) => {
    event.preventDefault();
    submitQuestion(form);
  };
  return form;
}

/**
 * Draw the question and its form, unless they show this question already.
 * @param {State} state
 */
function drawQuestion(state) {
  const holder = getElement("#question");
  const text = questionSummary(state);
  if (holder.dataset.shown === text) return;
  holder.dataset.shown = text;

  const isOpen = holder.querySelector("details")?.open;
  const summary = html(
    "summary",
    {},
    html("b", {}, "Question: "),
    userText(text),
    ". Change the question",
  );
  setContentKeepingFocus(holder, html("details", { open: isOpen }, summary, questionForm(state)));
}
