// @ts-check
// The statement of the method and the citation, at the foot of every view, for a reader to copy.

function citationText() {
  let software = `robustgram ${data.version}`;
  if (data.model.method === "Robust Gram") {
    software += " (Kekeç and Tax, “Robust Gram Embeddings”, EMNLP 2016)";
  }
  const sentences = [withFullStop(pageTitle()), `Report made on ${data.date} with ${software}.`];
  if (data.description) sentences.push(`Texts: ${withFullStop(data.description)}`);
  sentences.push(...corpusCredits());
  return sentences.join(" ");
}

function drawFooter() {
  const hasNoResult = data.live && (shownOutcome.loaded == null || !data.grouping);
  if (hasNoResult) {
    setContent(getElement("footer"));
    return;
  }
  setContent(
    getElement("footer"),
    paragraph(
      "These results describe these texts only. They cannot say why a word is used as it is.",
    ),
    html("h2", {}, "Method"),
    withCopyButton(html("p", { id: "method" }, methodText()), "Copy the method"),
    html("h2", {}, "Cite this page"),
    withCopyButton(html("p", { id: "citation" }, citationText()), "Copy the citation"),
  );
}
