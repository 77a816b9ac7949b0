// @ts-check
// The view of `explore` that writes a page for a colleague. The page is to have what the reader has
// seen, so everything that was looked up is ticked at first.

/**
 * A box to tick for each of some things that were asked, or null if there are none.
 * @param {string} name The parameter that lists the ticked ones
 * @param {string} legend
 * @param {string[]} texts
 */
function sendingChoices(name, legend, texts) {
  if (texts.length === 0) return null;
  const boxes = texts.map((value) => tickBox({ name, value, checked: true }, userText(value)));
  return fieldset(legend, html("div", { class: "choices" }, boxes));
}

/**
 * Have the server write the page, and the browser save it.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} report The element in which to say that the page was saved
 */
async function writePage(form, report) {
  await allEditsSaved();
  const chosen = new FormData(form);
  const entries = unique([...chosen.keys()]).map((name) => [name, chosen.getAll(name).join("\n")]);
  const asking = withQuestion("page", Object.fromEntries(entries));
  const { name, text, notices, commands } = await ask("page", asking);
  saveFile(name, "text/html", text);
  const saved = paragraph(`Your browser has saved ${name}.`);
  setContent(report, saved, noticeList(notices), commandList(commands));
}

/** @returns {Content} */
function sendView() {
  const { words, named_words, concepts, searches, searches_in_other_words } = workStatus;
  const allWords = unique([lastShownWord, ...words, ...named_words]).filter((word) => word !== "");
  const searchChoices = html(
    "fieldset",
    { class: "plain", disabled: true },
    sendingChoices("searches", "Searches, which need passages", searches),
    sendingChoices("searches_in_other_words", "Searches in other words", searches_in_other_words),
  );
  const passagesBox = tickBox(
    { id: "with-passages", name: "passages", value: "yes" },
    "Quote passages. Leave this off if the texts are private.",
  );
  passagesBox.onchange = () => {
    searchChoices.disabled = tickedValues(passagesBox).length === 0;
  };

  const report = html("div", { id: "sent", role: "status" });
  const form = html(
    "form",
    {},
    sendingChoices("words", "Words to show in full. The page opens at the first.", allWords),
    sendingChoices("concepts", "Concepts", concepts),
    passagesBox,
    note("Even without passages, the page reveals which words the texts use, and how often."),
    searchChoices,
    controls(html("button", { id: "write-page", class: "main" }, "Write the page")),
  );
  form.onsubmit = showingErrorsIn(report, () => writePage(form, report));
  return [
    viewHeading("Write a page for a colleague"),
    paragraph(
      "The page is one file, which opens in any browser with nothing installed. It has the " +
        "question above, with the same figures, names and warnings that you see here. Your " +
        "colleague can also read the ranking and the key words, and look up any tested word.",
    ),
    descriptionSection(),
    section("contents", "Choose what the page has", form, report),
  ];
}
