// @ts-check
// The form in which the whole question is asked. The question is kept in the address, where
// `where` and `control` have an item on each line. analysis/views/wording.py knows these labels.

/** As the column to count as one source or to hold fixed, this stops the server choosing one. */
const NO_COLUMN = "none";

const QUESTION_HELP = {
  where:
    "All the documents are used, unless you add a condition. A document must pass the conditions " +
    "on every column. robustgram then learns the words anew from those documents alone.",
  by: "The column whose values are compared, such as year or party.",
  step:
    "Such as 20 years, or month. For periods of your own, leave this empty, and add a condition " +
    "on this column for each period.",
  groups: "Tick two or more, or none to compare them all.",
  cluster:
    "Texts by one author are alike, so together they count as one piece of evidence. Choose the " +
    "column that names the author or speaker.",
  control:
    "Only texts that are alike in this column are compared. Choose it if the groups also differ " +
    "in something else, such as their dates or genres.",
  against:
    "A word’s chart shows how much it is used like these. Put commas between them. If you leave " +
    "this empty, two of the word’s own similar words are used.",
  away_from:
    "An axis is a scale between two lists of words. For one end, type words such as he, his.",
  towards: "For the other end, type words such as she, her.",
};

/**
 * The question that an address has, or else the one that the server offers first.
 * @param {State} state
 * @returns {Asking}
 */
function questionOf(state) {
  const question = state.asked ? state : overview.question;
  return { ...pickParameters(question, QUESTION_PARAMETERS), asked: "yes" };
}

/** @param {string | undefined} text */
function linesOf(text = "") {
  return text.split("\n").filter((line) => line !== "");
}

/**
 * A menu of the columns that have more than one value.
 * @param {string} id
 * @param {[value: string, text: string][]} firstChoices The choices that are no column
 * @param {string | undefined} chosen
 */
function columnMenu(id, firstChoices, chosen) {
  /** @type {[string, string][]} */
  const columns = varyingColumns().map(({ name }) => [name, name]);
  return menuField({ id }, [...firstChoices, ...columns], chosen);
}

/**
 * @param {string} legend
 * @param {...Content} content
 */
function fieldset(legend, ...content) {
  return html("fieldset", {}, html("legend", {}, legend), content);
}

/** The fields that say how the documents are grouped. They follow the column that is chosen. */
class GroupingFields {
  groupsHolder = html("div", { id: "ask-groups" });

  /** @type {ValuePicker | undefined} */
  groupPicker;

  /**
   * @param {State} state
   * @param {string[]} chosenGroups
   */
  constructor(state, chosenGroups) {
    this.by = columnMenu("ask-by", [["", "Nothing: take all texts together"]], state.by);
    this.step = textField({ id: "ask-step", value: state.step });
    this.stepBlock = labelledField("Length of each period", QUESTION_HELP.step, this.step);
    this.by.onchange = () => {
      this.step.value = columnNamed(this.by.value)?.step ?? "";
      this.followColumn([]);
    };
    this.followColumn(chosenGroups);
    const byBlock = labelledField("Group by", QUESTION_HELP.by, this.by);
    this.content = [
      html("div", { class: "fields wider" }, byBlock, this.stepBlock),
      this.groupsHolder,
    ];
  }

  /** @param {string[]} chosenGroups */
  followColumn(chosenGroups) {
    const column = columnNamed(this.by.value);
    this.stepBlock.hidden = !column;
    this.groupPicker = column?.choices ? choicesPicker(column, chosenGroups) : undefined;
    setContent(this.groupsHolder);
    if (!this.groupPicker) return;
    // A column of names may still hold ranges, such as "1850s", which a step can join.
    this.stepBlock.hidden = !this.step.value && !column?.first.some((value) => /^\d/.test(value));
    const title = html("p", { class: "label" }, "Groups to compare");
    setContent(this.groupsHolder, title, this.groupPicker.element, note(QUESTION_HELP.groups));
  }

  conditions() {
    return (this.groupPicker?.values() ?? []).map((value) => `${this.by.value}=${value}`);
  }
}

/**
 * The menus for what is held fixed, and a function that gives the chosen columns.
 * @param {State} state
 */
function controlFields(state) {
  const [first, ...others] = linesOf(state.control);
  /** @type {[string, string][]} */
  const choices = [
    ["", "Choose for me"],
    [NO_COLUMN, "Nothing"],
  ];
  const menu = columnMenu("ask-control", choices, first);
  const secondMenu = columnMenu("ask-second-control", [["", "Nothing else"]], others[0]);
  secondMenu.setAttribute("aria-label", "Hold fixed as well");
  menu.onchange = () => {
    secondMenu.hidden = menu.value === "" || menu.value === NO_COLUMN;
  };
  menu.dispatchEvent(new Event("change"));

  const columns = () => (secondMenu.hidden ? [menu.value] : [menu.value, secondMenu.value]);
  return { block: labelledField("Hold fixed", QUESTION_HELP.control, menu, secondMenu), columns };
}

/** @param {State} state */
function questionForm(state) {
  const valuesOfColumns = valuesByColumn(linesOf(state.where));
  const groupColumn = columnNamed(state.by ?? "");
  const groupsKey = [...valuesOfColumns.keys()].find((name) => columnNamed(name) === groupColumn);
  let chosenGroups = /** @type {string[]} */ ([]);
  if (groupColumn?.choices && groupsKey) {
    chosenGroups = valuesOfColumns.get(groupsKey) ?? [];
    valuesOfColumns.delete(groupsKey);
  }
  const documents = new ConditionList(valuesOfColumns);
  const grouping = new GroupingFields(state, chosenGroups);
  const control = controlFields(state);
  /** @type {[string, string][]} */
  const sourceChoices = [
    ["", "Choose for me"],
    [NO_COLUMN, "Each document"],
  ];
  const sourceMenu = columnMenu("ask-cluster", sourceChoices, state.cluster);
  const sourceBlock = labelledField("One source", QUESTION_HELP.cluster, sourceMenu);
  const yardsticks = [
    wordListField("against", "Measure against", QUESTION_HELP.against, state),
    wordListField("away_from", "Axis: lower end", QUESTION_HELP.away_from, state),
    wordListField("towards", "Axis: upper end", QUESTION_HELP.towards, state),
  ];

  const form = html(
    "form",
    {},
    fieldset(
      "Which documents",
      note(QUESTION_HELP.where),
      documents.holder,
      controls(documents.addButton),
      html("div", { id: "ask-where-errors", class: "errors" }),
    ),
    fieldset("Which groups", grouping.content),
    fieldset(
      "What counts as evidence",
      html("div", { class: "fields wider" }, sourceBlock, control.block),
    ),
    fieldset("What a word is measured against", html("div", { class: "fields" }, yardsticks)),
    controls(html("button", { id: "ask", class: "main" }, "Ask")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const typedLists = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    askQuestion({
      ...Object.fromEntries(typedLists),
      where: unique([...documents.conditions(), ...grouping.conditions()]).join("\n"),
      by: grouping.by.value,
      step: grouping.stepBlock.hidden ? "" : grouping.step.value.trim(),
      cluster: sourceMenu.value,
      control: unique(control.columns()).join("\n").trim(),
    });
  };
  return form;
}

/**
 * Show the present view for a new question. The view forgets its page and its group, which the new
 * question may not have.
 * @param {Asking} question
 */
function askQuestion(question) {
  getElement("#question-form details").toggleAttribute("open", false);
  getElement("#change-question").focus();
  const forgotten = { page: null, span: null, outside: null, side: null, list: null };
  navigate({ ...currentState(), ...forgotten, ...question, asked: "yes" });
}

/**
 * Draw the form, unless it was drawn for this question already and may hold new typing.
 * @param {State} state
 */
function drawQuestionForm(state) {
  const holder = getElement("#question-form");
  const { texts_revision, lists } = workStatus;
  const shown = JSON.stringify([questionOf(state), texts_revision, lists]);
  if (holder.dataset.shown === shown) return;
  holder.dataset.shown = shown;

  const isOpen = holder.querySelector("details")?.open;
  const summary = html("summary", { id: "change-question" }, "Change the question");
  setContentKeepingFocus(holder, html("details", { open: isOpen }, summary, questionForm(state)));
}

/**
 * Open the form with the reason for a refusal beside its field, or take an earlier reason away.
 * @param {Refusal | null} refusal
 */
function showRefusalInForm(refusal) {
  const holder = getElement("#question-form");
  for (const errors of holder.querySelectorAll(".errors")) setContent(errors);
  for (const field of holder.querySelectorAll("[aria-invalid]"))
    field.removeAttribute("aria-invalid");
  if (!refusal?.field) return;

  getElement("details", holder).toggleAttribute("open", true);
  const field = holder.querySelector(`#ask-${refusal.field}`);
  field?.setAttribute("aria-invalid", "true");
  field?.closest(".field")?.removeAttribute("hidden");
  setContent(getElement(`#ask-${refusal.field}-errors`), refusalParagraph(refusal.message));
}
