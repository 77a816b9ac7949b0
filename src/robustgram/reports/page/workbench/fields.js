// @ts-check
// The fields from which the forms of `explore` are made. Each has a label and a line of help.

/** @param {Attributes} attributes */
function textField(attributes) {
  const plain = { autocapitalize: "off", autocomplete: "off", spellcheck: "false", dir: "auto" };
  return html("input", { ...plain, ...attributes });
}

/**
 * @param {Attributes} attributes
 * @param {[value: string, text: string][]} choices
 * @param {string | undefined} chosen
 */
function menuField(attributes, choices, chosen) {
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === chosen }, text),
  );
  return html("select", attributes, options);
}

/**
 * @param {Attributes} attributes
 * @param {Content} label
 */
function tickBox(attributes, label) {
  const box = html("input", { type: "checkbox", ...attributes });
  return html("label", { class: "tick" }, box, html("span", {}, label));
}

/**
 * The values of the ticked boxes in an element.
 * @param {ParentNode} holder
 */
function tickedValues(holder) {
  const boxes = [...holder.querySelectorAll("input")];
  return boxes.filter((box) => box.checked).map((box) => box.value);
}

/**
 * A field under its label, and above its help. A refusal that concerns it goes in its `.errors`.
 * @param {string} label
 * @param {string} help
 * @param {HTMLElement} field It must have an id
 * @param {...Content} extras
 */
function labelledField(label, help, field, ...extras) {
  const helpId = `${field.id}-help`;
  field.setAttribute("aria-describedby", helpId);
  return html(
    "div",
    { class: "field" },
    html("label", { for: field.id }, label),
    field,
    html("p", { id: helpId, class: "note" }, help),
    extras,
    html("div", { id: `${field.id}-errors`, class: "errors" }),
  );
}

/**
 * A field for words with commas between them, into which a saved list can be put.
 * @param {string} name The parameter of the address
 * @param {string} label
 * @param {string} help
 * @param {State} state
 */
function wordListField(name, label, help, state) {
  const field = textField({ id: `ask-${name}`, name, value: state[name] });
  const lists = Object.entries(workStatus.lists);
  if (lists.length === 0) return labelledField(label, help, field);

  /** @type {[string, string][]} */
  const choices = lists.map(([listName, words]) => [words, listName]);
  const attributes = { id: `list-for-${name}`, "aria-label": `${label}: use a saved list` };
  const menu = menuField(attributes, [["", "Use a saved list"], ...choices], "");
  menu.onchange = () => {
    if (menu.value) field.value = menu.value;
  };
  return labelledField(label, help, field, menu);
}

/**
 * A form that goes to a view, with what its fields hold as the parameters.
 * @param {string} view
 * @param {string} action The text of its button
 * @param {...Content} fields
 */
function addressForm(view, action, ...fields) {
  const button = html("button", { id: `ask-for-${view}`, class: "main" }, action);
  const form = html("form", { class: "unprinted" }, fields, controls(button));
  form.onsubmit = (event) => {
    event.preventDefault();
    const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    navigate({ view, word: currentState().word, ...Object.fromEntries(entries) });
  };
  return form;
}

/**
 * A field with which the reader picks a table on their computer. `use` is given the file for the
 * server, and anything that it throws is shown beside the field.
 * @param {string} id
 * @param {string} label
 * @param {string} help
 * @param {(file: {name: string, content: string}) => Promise<void>} use
 */
function tableField(id, label, help, use) {
  const field = html("input", { id, type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods" });
  const block = labelledField(label, help, field);
  field.onchange = showingErrorsIn(getElement(".errors", block), async () => {
    const [file] = field.files ?? [];
    if (!file) return;
    const content = await base64Of(file);
    field.value = ""; // so that the same file can be picked again, once it has been corrected
    await use({ name: file.name, content });
  });
  return block;
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").pop() ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}
