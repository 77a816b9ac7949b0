// @ts-check
// Choose the part of the map that is in view, and keep that choice in the address.

/** @type {Viewport} */
const WHOLE_MAP = { x: 0.5, y: 0.5, zoom: 0.9 };
const MIN_ZOOM = 0.5;
const MAX_ZOOM = 60;

/** A map of up to this many words opens whole, even if a word is chosen. */
const SMALL_MAP_WORDS = 100;

/** The share of the frame that a word and its neighbours take when the map opens. */
const NEIGHBOURS_SHARE_OF_FRAME = 0.75;

/**
 * The nearest viewport whose middle is on the map, and whose zoom is allowed.
 * @param {Viewport} viewport
 * @returns {Viewport}
 */
function clampViewport({ x, y, zoom }) {
  return { x: clamp(x, 0, 1), y: clamp(y, 0, 1), zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM) };
}

/**
 * A viewport as the address's `at`, such as "0.500_0.500_0.900".
 * @param {Viewport} viewport
 */
function formatViewport({ x, y, zoom }) {
  return [x, y, zoom].map((value) => value.toFixed(3)).join("_");
}

/**
 * The viewport that the address's `at` stands for, or null if it stands for none.
 * @param {string} text
 */
function parseViewport(text) {
  const [x, y, zoom] = text.split("_").map(Number);
  if (![x, y, zoom].every(Number.isFinite)) return null;
  return clampViewport({ x, y, zoom });
}

/**
 * A viewport that has all of some points in its frame.
 * @param {MapPoint[]} points
 * @param {number} maxZoom
 * @returns {Viewport}
 */
function viewportAround(points, maxZoom) {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const left = Math.min(...xs);
  const right = Math.max(...xs);
  const top = Math.min(...ys);
  const bottom = Math.max(...ys);
  const extent = Math.max(right - left, bottom - top, 0.001);
  const zoom = Math.min(maxZoom, NEIGHBOURS_SHARE_OF_FRAME / extent);
  return { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
}

/**
 * The viewport in the address, or else one around the chosen word's neighbours, or the whole map.
 * @param {MapScene} scene
 * @param {State} state
 */
function openingViewport({ points, chosenPoint, neighbours }, state) {
  const savedViewport = parseViewport(state.at ?? "");
  if (savedViewport) return savedViewport;
  if (neighbours.length === 0 || points.length <= SMALL_MAP_WORDS) return WHOLE_MAP;

  // At this zoom, about 8 × 8 words would be in view if the words were evenly spread.
  const maxZoom = Math.sqrt(points.length) / 8;
  return viewportAround(chosenPoint ? [chosenPoint, ...neighbours] : neighbours, maxZoom);
}
