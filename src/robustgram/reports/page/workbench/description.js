// @ts-check
// The fields in which a reader says what the texts are. Every page, figure and citation carries it.

/**
 * @param {"title" | "description" | "source"} name
 * @param {string} label
 * @param {string} help
 */
function descriptionField(name, label, help) {
  const input = html("input", { id: `texts-${name}`, value: workStatus[name], dir: "auto" });
  const field = new SavedField(input, async (old, value) => {
    await ask("describe", { name, old, new: value });
    data[name] = value;
    drawHeader();
    drawFooter();
  });
  return labelledField(label, help, input, field.messages);
}

function descriptionSection() {
  const fields = [
    descriptionField("title", "Title", "Such as State of the Union messages, 1790 to 2020."),
    descriptionField("source", "Source", "The archive or the edition that the texts come from."),
    descriptionField("description", "Description", "A sentence or two, if the title needs them."),
  ];
  return section(
    "description unprinted",
    "Say what the texts are",
    paragraph("Every page, figure, table and citation that you save will carry this."),
    html("div", { class: "fields broad" }, fields),
  );
}
