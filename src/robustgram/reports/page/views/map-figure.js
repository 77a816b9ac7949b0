// @ts-check
// Draw the part of the map that is in view, with a label for each word that there is room for.
// The marked words are the word that the reader chose and its neighbours. The others are plain.

/**
 * A word on the map. On the whole map, `x` and `y` go from 0 to 1. In a figure they are pixels.
 * @typedef {{wordId: number, word: string, x: number, y: number}} MapPoint
 */

/**
 * @typedef {object} MapScene
 * @property {MapPoint[]} points All the mapped words, by word id
 * @property {string | undefined} word The word that the reader chose, if the page knows it
 * @property {number | undefined} wordId That word's id, if it has a vector
 * @property {MapPoint | undefined} chosenPoint That word's point, if it is mapped
 * @property {MapPoint[]} neighbours The mapped words that are most similar to that word
 */

/**
 * The point of the map that is in the middle of the frame, and the magnification. At a `zoom` of 1,
 * the whole map fills the frame.
 * @typedef {{x: number, y: number, zoom: number}} Viewport
 */

/** @typedef {{width: number, height: number}} Size */

/** @typedef {{left: number, middleY: number, width: number}} LabelBox */

/** @typedef {LabelBox & {wordId: number, word: string, text: string}} MapLabel */

/** @typedef {{colour: string, dot: Attributes, label: Attributes}} LayerStyle */

/** No more labels are added once the frame has one for every so many square pixels. */
const AREA_PER_LABEL = 3000;
const LABEL_HEIGHT = 16;
const LABEL_GAP = 10;

/** How far above or below its dot a marked word's label may go, in the order that is tried. */
const LABEL_RISES = [-13, 13, -30, 30];

/**
 * How each layer of words is drawn.
 * @type {Record<"plain" | "neighbour" | "chosen", LayerStyle>}
 */
const LAYER_STYLES = {
  plain: { colour: "soft", dot: { r: 1.5, opacity: 0.3 }, label: {} },
  neighbour: { colour: "series-0", dot: { r: 3 }, label: { "font-weight": "bold" } },
  chosen: {
    colour: "series-1",
    dot: { r: 4.5 },
    label: { "font-weight": "bold", "text-decoration": "underline" },
  },
};

/**
 * The boxes to try for a label, with the best first. A marked word gets more tries.
 * @param {MapPoint} point In pixels
 * @param {number} width The width of the label's text
 * @param {boolean} isMarked
 * @returns {LabelBox[]}
 */
function candidateBoxes({ x, y }, width, isMarked) {
  const boxes = [
    { left: x + 6, middleY: y, width },
    { left: x - 6 - width, middleY: y, width },
  ];
  if (!isMarked) return boxes;
  for (const rise of LABEL_RISES) {
    for (const left of [x - width / 2, x + 4, x - 4 - width]) {
      boxes.push({ left, middleY: y + rise, width });
    }
  }
  return boxes;
}

/**
 * Whether a label lies wholly inside the frame.
 * @param {LabelBox} box
 * @param {Size} size
 */
function fitsFrame({ left, middleY, width }, size) {
  const fitsAcross = left > 2 && left + width < size.width - 2;
  return fitsAcross && middleY > 9 && middleY < size.height - 9;
}

/**
 * @param {LabelBox} a
 * @param {LabelBox} b
 */
function labelsCollide(a, b) {
  return (
    Math.abs(a.middleY - b.middleY) < LABEL_HEIGHT &&
    a.left < b.left + b.width + LABEL_GAP &&
    b.left < a.left + a.width + LABEL_GAP
  );
}

/**
 * Put a label beside each dot that has room for one. Earlier points get the first choice.
 * @param {MapPoint[]} points In pixels
 * @param {Set<number>} markedIds The ids of the words whose labels are bold
 * @param {Size} size
 */
function placeLabels(points, markedIds, size) {
  /** @type {MapLabel[]} */
  const labels = [];

  /** @param {LabelBox} box */
  function isFree(box) {
    return fitsFrame(box, size) && !labels.some((label) => labelsCollide(label, box));
  }

  const maxLabels = (size.width * size.height) / AREA_PER_LABEL;
  for (const point of points) {
    const isMarked = markedIds.has(point.wordId);
    const text = truncate(point.word, 24);
    const width = textWidth(text, isMarked ? "bold 13px" : "13px");
    const box = candidateBoxes(point, width, isMarked).find(isFree);
    if (box) labels.push({ ...box, wordId: point.wordId, word: point.word, text });
    if (labels.length > maxLabels) break;
  }
  return labels;
}

/**
 * A point of the map, in the pixels of the figure.
 * @param {MapPoint} point
 * @param {Viewport} viewport
 * @param {Size} size
 * @returns {MapPoint}
 */
function toPixels(point, viewport, size) {
  return {
    ...point,
    x: roundPixels(((point.x - viewport.x) * viewport.zoom + 0.5) * size.width),
    y: roundPixels(((point.y - viewport.y) * viewport.zoom + 0.5) * size.height),
  };
}

/**
 * The dots and labels of the words, in three layers with the chosen word on top.
 * @param {MapScene} scene
 * @param {Viewport} viewport
 * @param {Size} size
 */
function wordLayers({ points, chosenPoint, neighbours }, viewport, size) {
  const markedPoints = chosenPoint ? [chosenPoint, ...neighbours] : neighbours;
  const markedIds = new Set(markedPoints.map((point) => point.wordId));
  const plainPoints = points.filter((point) => !markedIds.has(point.wordId));

  // The marked words come first, and then the most frequent, so that those get labels.
  const visiblePoints = [...markedPoints, ...plainPoints]
    .map((point) => toPixels(point, viewport, size))
    .filter(({ x, y }) => x > 0 && x < size.width && y > 0 && y < size.height);
  const labels = placeLabels(visiblePoints, markedIds, size);

  /** @param {number} wordId */
  function styleOf(wordId) {
    if (wordId === chosenPoint?.wordId) return LAYER_STYLES.chosen;
    return markedIds.has(wordId) ? LAYER_STYLES.neighbour : LAYER_STYLES.plain;
  }

  return [LAYER_STYLES.plain, LAYER_STYLES.neighbour, LAYER_STYLES.chosen].map((style) => {
    const layerPoints = visiblePoints.filter((point) => styleOf(point.wordId) === style);
    const layerLabels = labels.filter((label) => styleOf(label.wordId) === style);
    return wordLayer(layerPoints, layerLabels, style);
  });
}

/**
 * Some dots and labels in one style.
 * @param {MapPoint[]} points In pixels
 * @param {MapLabel[]} labels
 * @param {LayerStyle} style
 */
function wordLayer(points, labels, style) {
  const dots = points.map(({ x, y }) => svg("circle", { cx: x, cy: y, ...style.dot }));
  const texts = labels.map(({ left, middleY, text, word }) =>
    svgText(left.toFixed(1), middleY + 4, text, { "data-word": word, ...style.label }),
  );
  return inColour(style.colour, dots, texts);
}

/**
 * The lines from the chosen word to its neighbours, or null if that word is not mapped.
 * @param {MapScene} scene
 * @param {Viewport} viewport
 * @param {Size} size
 */
function neighbourLines({ chosenPoint, neighbours }, viewport, size) {
  if (!chosenPoint) return null;
  const start = toPixels(chosenPoint, viewport, size);
  const lines = neighbours.map((neighbour) => {
    const end = toPixels(neighbour, viewport, size);
    return svgLine(start.x, start.y, end.x, end.y);
  });
  return inColour("series-0", svg("g", { opacity: 0.4 }, lines));
}

/**
 * The cross in the middle of the frame, which shows a keyboard's user where Enter picks a word.
 * @param {Size} size
 */
function crosshair({ width, height }) {
  const x = width / 2;
  const y = height / 2;
  const arm = 9;
  const lines = [svgLine(x - arm, y, x + arm, y), svgLine(x, y - arm, x, y + arm)];
  return inColour("ink", svg("g", { class: "hit sight" }, lines));
}

/**
 * @param {MapScene} scene
 * @param {Viewport} viewport
 */
function mapFigure(scene, viewport) {
  const width = figureWidth() - 2; // less the frame's border
  const height = Math.round(clamp(0.55 * width, 340, 560));
  const size = { width, height };
  const label =
    "A map of the most frequent words. The tables that follow list the words near its middle.";
  return figure(
    label,
    width,
    height,
    neighbourLines(scene, viewport, size),
    crosshair(size),
    wordLayers(scene, viewport, size),
  );
}
