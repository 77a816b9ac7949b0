// @ts-check
// The form in `explore` with which a reader names a word's sense clusters. The parts are the
// clusters as they were found. Parts that get the same name are merged into one sense.

const MAX_SENSE_NAME_LENGTH = 60;

/**
 * Give the server a name for each of a word's parts, and get the sense clusters that result.
 * @param {string} word
 * @param {string[]} names
 * @param {State} state
 */
async function renameSenses(word, names, state) {
  const parameters = { ...requestParameters(state, GROUPING_PARAMETERS), word, names };
  const senses = await ask("rename", "Naming the sense clusters", parameters);
  forgetAnswers("kinds", "passages", "word"); // the cached answers may use the old names
  return senses;
}

/**
 * The form with a field for each part's name. Parts that get the same name are merged.
 * @param {string} word
 * @param {SensePart[]} parts
 * @param {State} state
 * @param {(senses: Senses) => void} showSenses It is called with the renamed clusters
 */
function senseNamingForm(word, parts, state, showSenses) {
  const fields = parts.map(({ name }) =>
    html("input", { value: name, required: true, maxlength: MAX_SENSE_NAME_LENGTH, dir: "auto" }),
  );

  async function applyNames() {
    const names = fields.map((field) => field.value);
    showSenses(await renameSenses(word, names, state));
  }

  async function saveNames() {
    const isEdited = fields.some((field, index) => field.value !== parts[index].name);
    if (isEdited) await applyNames();
    const { name, text } = await ask("labels", "Saving the names", { word });
    saveFile(name, "text/csv", text);
  }

  const labelledFields = parts.map(({ words }, index) => {
    const label = `${index + 1}. ${words.slice(0, 4).join(", ")}`;
    return html("label", {}, userText(label), fields[index]);
  });
  const applyButton = html("button", { id: "rename" }, "Use these names");
  const saveButton = html(
    "button",
    { id: "save-kinds", type: "button", onclick: showingErrors(saveNames) },
    "Save the names (for --labels)",
  );
  return html(
    "form",
    { class: "names unprinted", onsubmit: showingErrors(applyNames) },
    html("h4", {}, "Name and merge the sense clusters"),
    note(
      `Sense clusters that get the same name are merged. You can then search for ${word}:NAME ` +
        "as for any word. The names are lost when robustgram stops, so save them if you want to " +
        "keep them.",
    ),
    html("div", { class: "fields" }, labelledFields),
    controls(applyButton, saveButton),
  );
}
