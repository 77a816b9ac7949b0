// @ts-check
// Build the SVG elements of figures. Lengths are in pixels, and y grows downwards.

/**
 * The edges of a rectangle in a figure.
 * @typedef {{left: number, right: number, top: number, bottom: number}} Box
 */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const MIN_FIGURE_WIDTH = 280;

/**
 * The colours on a light ground. Each name is also a class, by which page.css sets a dark one.
 * @type {Record<string, string>}
 */
const COLOURS = {
  ink: "#1b1f24",
  soft: "#555e68",
  rule: "#d3d8de",
  "series-0": "#0066a3",
  "series-1": "#b84d00",
};

const measuringContext = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/**
 * Make an SVG element, as `html` makes an HTML one.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
function svg(tag, attributes = {}, ...content) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  setAttributes(element, attributes);
  appendContent(element, content);
  return element;
}

/**
 * The root element of a figure.
 * @param {string} label What a screen reader says in place of the figure
 * @param {number} width
 * @param {number} height
 * @param {...Content} shapes
 */
function figure(label, width, height, ...shapes) {
  const attributes = {
    role: "img",
    "aria-label": label,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": "sans-serif",
    "font-size": 13,
  };
  return svg("svg", attributes, shapes);
}

/**
 * A group of shapes in one colour.
 * @param {string} colour A key of COLOURS
 * @param {...Content} shapes
 */
function inColour(colour, ...shapes) {
  return svg("g", { class: colour, color: COLOURS[colour], fill: "currentColor" }, shapes);
}

/**
 * @param {number | string} x
 * @param {number} y The height of the text's baseline
 * @param {string} text
 * @param {Attributes} attributes
 */
function svgText(x, y, text, attributes = {}) {
  return svg("text", { x, y, ...attributes }, text);
}

/**
 * The bold title of a part of a figure.
 * @param {number} x
 * @param {number} y The height of the text's baseline
 * @param {string} text
 */
function panelTitle(x, y, text) {
  return inColour("ink", svgText(x, y, text, { "font-weight": "bold" }));
}

/**
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 */
function svgLine(x1, y1, x2, y2) {
  return svg("line", { x1, y1, x2, y2, stroke: "currentColor" });
}

/**
 * A line through some points.
 * @param {string[]} coordinates Each point as "x,y"
 * @param {Attributes} attributes
 */
function svgPolyline(coordinates, attributes) {
  const points = coordinates.join(" ");
  return svg("polyline", { points, fill: "none", stroke: "currentColor", ...attributes });
}

/**
 * Some shapes, with their origin moved to a point.
 * @param {number} x
 * @param {number} y
 * @param {...Content} shapes
 */
function movedTo(x, y, ...shapes) {
  return svg("g", { transform: `translate(${x} ${y})` }, shapes);
}

/**
 * A figure, in a frame that scrolls sideways if the figure is wider than the page.
 * @param {Element} drawing
 * @returns {Content}
 */
function scrollingIfWide(drawing) {
  if (Number(drawing.getAttribute("width")) <= figureWidth()) return drawing;
  const attributes = { class: "wide", role: "group", "aria-label": "The figure", tabindex: 0 };
  const hint = html("p", { class: "note unprinted" }, "This figure scrolls sideways.");
  return [hint, html("div", attributes, drawing)];
}

/** The width that the page has for a figure. */
function figureWidth() {
  return Math.max(MIN_FIGURE_WIDTH, getElement("main").clientWidth);
}

/**
 * The width that a text takes in a figure.
 * @param {string} text
 * @param {string} font The weight and size, as CSS writes them
 */
function textWidth(text, font = "13px") {
  measuringContext.font = `${font} sans-serif`;
  return measuringContext.measureText(text).width;
}

/**
 * Break a text at its spaces into lines that fit a width.
 * @param {string} text
 * @param {number} width
 */
function wrapText(text, width) {
  const fullLines = [];
  let line = "";
  for (const word of text.split(" ")) {
    const longerLine = `${line} ${word}`;
    if (line && textWidth(longerLine) > width) {
      fullLines.push(line);
      line = word;
    } else {
      line = longerLine.trimStart();
    }
  }
  return [...fullLines, line];
}

/**
 * A text that fits a width, and that ends in "…" if it had to be cut.
 * @param {string} text
 * @param {number} width
 */
function fitText(text, width) {
  let length = [...text].length;
  while (length > 1 && textWidth(truncate(text, length)) > width) length--;
  return truncate(text, length);
}

/**
 * A coordinate to a tenth of a pixel, which keeps a saved figure short.
 * @param {number} pixels
 */
function roundPixels(pixels) {
  return Number(pixels.toFixed(1));
}
