// @ts-check
// The title and the preface at the top of every view.

/** What the page can tell its reader, as a phrase that follows "This page shows". */
function pagePurpose() {
  if (!comparison) return "which words are used alike";
  if (groupsAreOrdered()) {
    return "how the use of words changed over time, and how strong the evidence is";
  }
  return "how the use of words differs between groups of texts, and how strong the evidence is";
}

/** The paragraph that tells a written report's reader what the page and its texts are. */
function preface() {
  const text = paragraph(`This page shows ${pagePurpose()}. `);
  if (data.description) text.append(userText(withFullStop(data.description)), " ");
  text.append(corpusSizeSentence());
  if (data.source) text.append(" Source: ", userText(data.source));
  return text;
}

function drawHeader() {
  setContent(getElement("h1"), userText(pageTitle()));
  const credit = data.source ? paragraph("Source: ", userText(data.source)) : null;
  setContent(getElement("#preface"), data.live ? credit : preface());
}
