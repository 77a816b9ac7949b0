// @ts-check
// The view of `explore` that writes a report for a colleague.

/** The longest text that the server takes. */
const MAX_PREFACE_LENGTH = 1000;

/**
 * The report's title, description and source as they were typed, so that they outlast the view.
 * @type {Record<string, string>}
 */
const typedPreface = {};

/**
 * @param {string} label
 * @param {"title" | "description" | "source"} name
 */
function prefaceField(label, name) {
  const field = html("input", {
    name,
    value: typedPreface[name],
    maxlength: MAX_PREFACE_LENGTH,
    dir: "auto",
  });
  field.oninput = () => {
    typedPreface[name] = field.value;
  };
  return html("label", {}, label, field);
}

/**
 * Have the server write the report, and the browser save it.
 * @param {State} state
 * @param {boolean} withPassages
 * @param {HTMLElement} status The element in which to say that the report was saved
 */
async function writeReport(state, withPassages, status) {
  const parameters = {
    ...requestParameters(state, ["word", ...GROUPING_PARAMETERS, "against"]),
    ...typedPreface,
    passages: withPassages ? "yes" : "",
  };
  const { name, text, commands } = await ask("page", "Writing the page", parameters);
  saveFile(name, "text/html", text);
  setContent(status, paragraph(`Your browser has saved ${name}.`), commandList(commands));
}

/**
 * The paragraph that says what the report will have.
 * @param {State} state
 */
function reportContentsParagraph(state) {
  const text = paragraph(
    "The page is one file, which opens in any browser with nothing installed. It answers the " +
      "question above for every word that can be tested, and keeps the names that you gave to " +
      "sense clusters.",
  );
  if (state.towards) text.append(" The page will not show your axis.");
  if (state.word) text.append(" The page will open at ", ...inQuotes(state.word), ".");
  return text;
}

/**
 * @param {State} state
 * @returns {Content}
 */
function sendView(state) {
  const status = html("div", { role: "status" });
  const passagesBox = html("input", { type: "checkbox", name: "passages" });
  const passagesLabel = "Quote passages. Leave this off if the texts are private.";
  const fields = [
    prefaceField("Title", "title"),
    prefaceField("What the texts are", "description"),
    prefaceField("Where the texts come from", "source"),
  ];
  const onsubmit = showingErrors(() => writeReport(state, passagesBox.checked, status));
  const form = html(
    "form",
    { onsubmit },
    html("div", { class: "fields broad" }, fields),
    html("label", { class: "tick" }, passagesBox, passagesLabel),
    note("Even without passages, the page reveals which words the texts use, and how often."),
    controls(html("button", { id: "write-page" }, "Write the page")),
  );
  return [
    viewHeading("Write a page for a colleague"),
    reportContentsParagraph(state),
    form,
    status,
  ];
}
