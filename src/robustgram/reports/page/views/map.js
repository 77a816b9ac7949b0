// @ts-check
// The view of a map of the most frequent words. Python has computed their places, and a rarer word
// gets none. The map distorts distances, so the words that are truly most similar to the chosen
// word are marked, wherever they are drawn.

/** `data.places` has whole numbers, which are this many times the map's coordinates. */
const MAP_UNITS = 10_000;
const MAP_TABLE_ROWS = 10;

/** The address waits for a pause, as Safari refuses one that changes many times a second. */
const ADDRESS_DELAY_MS = 150;

const MAP_LABEL =
  "Map. The arrow keys move it, plus and minus zoom, and Enter marks the word nearest the middle.";

const MAP_INSTRUCTIONS =
  "Drag the map or use the arrow keys to move it. Zoom by pinching, with + and −, or with " +
  "Ctrl and the mouse wheel. Click a word to mark it, or press Enter to mark the word " +
  "nearest the middle.";

const MAP_SIMILARITY_MEANING =
  "How alike two words are used, from −1 to 1. Near 0 the words are unrelated, even if the " +
  "map draws them close together.";

/** The map in its frame, and the table of the words in its middle, which follow one viewport. */
class MovableMap {
  frame = html("div", { id: "map", role: "application", tabindex: 0, "aria-label": MAP_LABEL });
  middleTable = html("div", { id: "middle" });

  /** @type {number | undefined} */
  addressTimer;

  /**
   * @param {MapScene} scene
   * @param {State} state
   */
  constructor(scene, state) {
    this.scene = scene;
    this.state = state;
    this.viewport = openingViewport(scene, state);
    this.show(this.viewport);
    this.listMiddleWords();
  }

  /** @param {Viewport} viewport */
  show(viewport) {
    this.viewport = viewport;
    setContent(this.frame, mapFigure(this.scene, viewport));
  }

  /**
   * Shift and zoom the viewport. Call `finishMoving` after the last move of a gesture.
   * @param {number} across The shift to the right, as a share of the frame's width
   * @param {number} down The shift downwards, as a share of the frame's height
   * @param {number} zoomFactor
   */
  move(across, down, zoomFactor) {
    const { x, y, zoom } = this.viewport;
    this.show(clampViewport({ x: x + across / zoom, y: y + down / zoom, zoom: zoom * zoomFactor }));
  }

  /** Bring the table and the address up to date with the viewport. */
  finishMoving() {
    this.listMiddleWords();
    const destination = { ...this.state, at: formatViewport(this.viewport) };
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => {
      if (this.frame.isConnected) history.replaceState(history.state, "", addressOf(destination));
    }, ADDRESS_DELAY_MS);
  }

  /** Fill the table with the words that are drawn nearest the middle, but for the chosen word. */
  listMiddleWords() {
    const { scene, viewport } = this;
    /** @param {MapPoint} point */
    const distanceOf = (point) => Math.hypot(point.x - viewport.x, point.y - viewport.y);
    const nearestPoints = scene.points
      .filter((point) => point !== scene.chosenPoint)
      .sort((a, b) => distanceOf(a) - distanceOf(b))
      .slice(0, MAP_TABLE_ROWS);
    setContent(
      this.middleTable,
      mapWordTable("Words drawn nearest the middle", nearestPoints, scene),
    );
  }
}

/**
 * The mapped words, and what to mark among them.
 * @param {string} typed The word in the address
 * @returns {MapScene}
 */
function mapScene(typed) {
  // `data.places` is x0, y0, x1, y1 and so on.
  const mappedWords = data.words.slice(0, data.places.length / 2);
  const points = mappedWords.map((word, wordId) => ({
    wordId,
    word,
    x: data.places[2 * wordId] / MAP_UNITS,
    y: data.places[2 * wordId + 1] / MAP_UNITS,
  }));

  const word = resolveWord(typed);
  const wordId = word === undefined ? undefined : wordIds.get(word);
  if (wordId === undefined) return { points, word, wordId, chosenPoint: undefined, neighbours: [] };

  const nearest = nearestWords(wordId, MAP_TABLE_ROWS, points.length);
  const neighbours = nearest.map((neighbour) => points[neighbour.wordId]);
  return { points, word, wordId, chosenPoint: points[wordId], neighbours };
}

/**
 * A titled table of some mapped words, with their similarity to any chosen word.
 * @param {string} title
 * @param {MapPoint[]} points
 * @param {MapScene} scene
 */
function mapWordTable(title, points, { wordId }) {
  /** @type {Column<MapPoint>[]} */
  const columns = [{ title: "Word", cell: (point) => wordLink(point.word, "map") }];
  if (wordId !== undefined) {
    columns.push({
      title: ["Similarity to ", userText(data.words[wordId])],
      className: "number",
      cell: (point) => formatDecimal(cosine(wordId, point.wordId)),
    });
  }
  return [html("h3", {}, title), dataTable(title, columns, points)];
}

/**
 * The table of the chosen word's neighbours, or null if there are none.
 * @param {MapScene} scene
 */
function mapNeighboursTable(scene) {
  if (scene.neighbours.length === 0) return null;
  const title = "Most similar words on the map";
  return html("div", {}, mapWordTable(title, scene.neighbours, scene));
}

/**
 * Which of the model's words the map has, such as "the 2,000 most frequent of 9,000 words".
 * @param {MapScene} scene
 */
function mappedWordsPhrase({ points }) {
  const { total } = data.model;
  if (points.length >= total) return `all ${formatCount(points.length, "word")}`;
  return `the ${formatNumber(points.length)} ${firstWordsPhrase()} of ${formatNumber(total)} words`;
}

/** The sentences that say how little of the vectors the map can show. */
function mapLimitsText() {
  const flattening =
    `The map flattens ${formatCount(data.model.dim, "dimension")} to two (by a method called ` +
    "t-SNE), so words that lie close together may be unrelated. Directions and long " +
    "distances mean nothing.";
  const [checkedCount, keptCount] = data.faithfulness;
  if (checkedCount === 0) return flattening;
  return (
    `${flattening} Of the ${checkedCount} words drawn nearest to a word, ` +
    `${formatDecimal(keptCount, 1)} on average are really among the ${checkedCount} mapped ` +
    "words that are most similar to it."
  );
}

/**
 * The sentence that says how the chosen word is marked, or why it is not.
 * @param {MapScene} scene
 * @param {string} typed The word in the address
 * @returns {Content}
 */
function markingSentence({ word, wordId, chosenPoint }, typed) {
  if (chosenPoint) {
    return [
      wordLink(word),
      " is underlined. Lines join it to the most similar words on the map, which are in bold.",
    ];
  }
  if (wordId !== undefined) {
    return [
      wordLink(word),
      " is not frequent enough to be on the map. The mapped words that are most similar to it " +
        "are in bold.",
    ];
  }
  if (!typed) return null;
  if (data.live) return [inQuotes(typed), " is not among the mapped words."];
  return [inQuotes(typed), " is not among the words that this page holds, so nothing is marked."];
}

/**
 * The button that saves the part of the map that is in view.
 * @param {MovableMap} map
 */
function mapSvgButton({ scene, frame }) {
  let title = "A map of words";
  let caption = `From ${textsOfModel()}: ${mappedWordsPhrase(scene)}. ${mapLimitsText()}`;
  if (scene.chosenPoint) {
    title += ` around “${scene.word}”`;
    const marking = `“${scene.word}” is underlined. Lines join it to the most similar words.`;
    caption = `${marking} ${caption}`;
  }
  return svgButton({ name: "map", getFigure: () => getElement("svg", frame), title, caption });
}

/**
 * @param {State} state
 * @param {Answers["map"]} answer A written report has the map in its data already
 * @returns {Content}
 */
function mapView(state, answer) {
  if (data.live) updateData(answer);
  const scene = mapScene(state.word);
  const map = new MovableMap(scene, state);
  listenToPointers(map);
  listenToKeys(map);
  listenToWheel(map);
  return [
    viewHeading("Map"),
    sourceLine(
      `From ${textsOfModel()}. The map has ${mappedWordsPhrase(scene)}, and labels as many as ` +
        "there is room for.",
    ),
    html(
      "p",
      { id: "limits" },
      `The map is for browsing, and should not be cited as evidence. ${mapLimitsText()}`,
    ),
    html("p", { id: "marked" }, markingSentence(scene, state.word)),
    mapButtons(map),
    map.frame,
    html("p", { class: "note unprinted" }, MAP_INSTRUCTIONS),
    controls(mapSvgButton(map)),
    sideBySide(map.middleTable, mapNeighboursTable(scene)),
    scene.wordId === undefined ? null : glossary([["Similarity", MAP_SIMILARITY_MEANING]]),
  ];
}
