// @ts-check
// The view in which a reader keeps lists of words, to use them again in any field for words.

/**
 * The links that put a list to use. They take the words that its field has when they are clicked.
 * @param {HTMLInputElement} input
 */
function listUseLinks(input) {
  const asOneWord = { view: "word", word: input.value };
  const asConcept = { view: "concept", concept: input.value };
  input.addEventListener("input", () => {
    asOneWord.word = input.value;
    asConcept.concept = input.value;
  });
  return [
    link(asOneWord, {}, "Look them up as one word"),
    link(asConcept, {}, "Score them as a concept"),
  ];
}

/**
 * A saved list, whose words can be edited. If it is deleted, that can be undone where it stood.
 * @param {string} name
 * @param {string} words
 * @param {number} index
 */
function savedListBlock(name, words, index) {
  const input = textField({ id: `list-${index}`, value: words });
  const field = new SavedField(input, (old, value) => ask("save_list", { name, old, new: value }));
  const deleteButton = html("button", { class: "delete" }, "Delete");
  let deletedWords = "";
  deleteButton.onclick = () => {
    [input.value, deletedWords] = [deletedWords, input.value];
    deleteButton.textContent = deletedWords ? "Undo" : "Delete";
    input.dispatchEvent(new Event("input"));
  };
  const actions = controls(listUseLinks(input), deleteButton);
  return labelledField(name, "A list with no words is deleted.", input, field.messages, actions);
}

function newListForm() {
  const nameField = textField({ id: "new-list-name", required: true, maxlength: 80 });
  const wordsField = textField({ id: "new-list-words", required: true });
  const errors = html("div");

  async function saveList() {
    const asking = { name: nameField.value.trim(), old: "", new: wordsField.value.trim() };
    await queueEdit(() => ask("save_list", asking));
    await showCurrentState({ isNewVisit: false });
  }

  const fields = [
    labelledField("Name", "Such as Transport.", nameField),
    labelledField("Words", "With commas, such as canal, railroad*, post road.", wordsField),
  ];
  return html(
    "form",
    { onsubmit: showingErrorsIn(errors, saveList) },
    html("div", { class: "fields broad" }, fields),
    controls(html("button", { id: "save-list", class: "main" }, "Save the list")),
    errors,
  );
}

/** @returns {Content} */
function listsView() {
  const lists = Object.entries(workStatus.lists);
  const blocks = lists.map(([name, words], index) => savedListBlock(name, words, index));
  return [
    viewHeading("Lists of words"),
    paragraph(
      "A list that you save here is kept with the study. Wherever a form asks for words, you can " +
        "then choose it from a menu.",
    ),
    blocks.length > 0
      ? section("lists", "Your lists", html("div", { class: "fields broad" }, blocks))
      : null,
    section("new-list", "A new list", newListForm()),
  ];
}
