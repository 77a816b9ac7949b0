// @ts-check
// Save a figure as SVG, with a title and a caption so that it can be read without the page.

/** A character that XML does not allow, such as U+0001. A user's words may have any character. */
const FORBIDDEN_IN_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
const REPLACEMENT_CHARACTER = "\ufffd";

const TITLE_LINE_HEIGHT = 21;
const CAPTION_LINE_HEIGHT = 17;
const CAPTION_MARGIN = 8;

/** Lines are measured in the plain font, so a title in large, bold type gets less of the width. */
const TITLE_SHARE_OF_WIDTH = 0.72;

/**
 * Copies of a figure's shapes, without those of the class "hit", which only serve the pointer or
 * the keyboard.
 * @param {Element} original
 */
function copyShapes(original) {
  const copy = /** @type {Element} */ (original.cloneNode(true));
  for (const shape of copy.querySelectorAll(".hit")) shape.remove();
  return [...copy.childNodes];
}

/**
 * A copy of a figure on a white ground, with its title above it and its caption below.
 * @param {Element} original
 * @param {string} title
 * @param {string} caption
 */
function standaloneFigure(original, title, caption) {
  const width = Number(original.getAttribute("width"));
  const titleLines = wrapText(title, TITLE_SHARE_OF_WIDTH * width);
  const captionWidth = width - 2 * CAPTION_MARGIN;
  const captionLines = [caption, provenanceText()].flatMap((text) => wrapText(text, captionWidth));

  const shapesTop = TITLE_LINE_HEIGHT * titleLines.length + 16;
  const shapesBottom = shapesTop + Number(original.getAttribute("height"));
  const height = shapesBottom + CAPTION_LINE_HEIGHT * captionLines.length + 14;

  const titleFont = { "font-size": 16, "font-weight": "bold" };
  const titleTexts = titleLines.map((line, index) =>
    svgText(CAPTION_MARGIN, 22 + TITLE_LINE_HEIGHT * index, line, titleFont),
  );
  const captionTexts = captionLines.map((line, index) =>
    svgText(CAPTION_MARGIN, shapesBottom + 18 + CAPTION_LINE_HEIGHT * index, line),
  );
  return figure(
    title,
    width,
    height,
    svg("rect", { width, height, fill: "#fff" }),
    inColour("ink", titleTexts),
    svg("g", { transform: `translate(0 ${shapesTop})` }, copyShapes(original)),
    inColour("soft", captionTexts),
  );
}

/**
 * A button that saves a figure.
 * @param {object} options
 * @param {string} options.name The file's name, without ".svg"
 * @param {() => Element} options.getFigure It is called at the click, as a figure may have moved
 * @param {string} options.title
 * @param {string} options.caption
 */
function svgButton({ name, getFigure, title, caption }) {
  function onclick() {
    const standalone = standaloneFigure(getFigure(), title, caption);
    const xml = new XMLSerializer().serializeToString(standalone);
    saveFile(`${name}.svg`, "image/svg+xml", xml.replace(FORBIDDEN_IN_XML, REPLACEMENT_CHARACTER));
  }

  return html("button", { class: "svg", onclick }, "Download the figure (SVG)");
}
