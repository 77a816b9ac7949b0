// @ts-check
// Move the map and pick its words, with a pointer, the keys, the wheel or the buttons.

const ZOOM_STEP = 1.6;

/** The moves that each have a button and a key. `across` and `down` are directions. */
const MAP_MOVES = [
  { label: "Zoom in", key: "+", across: 0, down: 0, zoomFactor: ZOOM_STEP },
  { label: "Zoom out", key: "-", across: 0, down: 0, zoomFactor: 1 / ZOOM_STEP },
  { label: "Left", key: "ArrowLeft", across: -1, down: 0, zoomFactor: 1 },
  { label: "Right", key: "ArrowRight", across: 1, down: 0, zoomFactor: 1 },
  { label: "Up", key: "ArrowUp", across: 0, down: -1, zoomFactor: 1 },
  { label: "Down", key: "ArrowDown", across: 0, down: 1, zoomFactor: 1 },
];

// How many presses move the map by the size of its frame.
const KEY_PRESSES_PER_FRAME = 10;
const BUTTON_PRESSES_PER_FRAME = 5;

/** The pixels that a pointer must travel before a press is a drag and no longer a click. */
const DRAG_THRESHOLD = 6;

/** The pixels by which a finger may miss a label. */
const FINGER_REACH = 22;

// How far the wheel turns to zoom by a factor of e. A browser counts in pixels or in lines.
const WHEEL_PIXELS_PER_ZOOM = 300;
const WHEEL_LINES_PER_ZOOM = 15;

/**
 * The distance from a point to the nearest edge of a box. It is 0 inside the box.
 * @param {number} x
 * @param {number} y
 * @param {Box} box
 */
function distanceToBox(x, y, { left, right, top, bottom }) {
  return Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
}

/**
 * Choose the word whose label is nearest to a point of the window, if one lies within `reach`.
 * @param {HTMLElement} frame
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
function chooseNearestLabel(frame, x, y, reach) {
  const labels = [...frame.querySelectorAll("[data-word]")].map((label) => ({
    word: label.getAttribute("data-word"),
    distance: distanceToBox(x, y, label.getBoundingClientRect()),
  }));
  labels.sort((a, b) => a.distance - b.distance);
  const nearest = labels[0];
  if (nearest && nearest.distance <= reach) navigate({ view: "map", word: nearest.word });
}

/**
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
function pointerDistance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/**
 * The distance between two fingers. It is never 0, so that a ratio of two gaps can zoom the map.
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
function fingerGap(a, b) {
  const distance = pointerDistance(a, b);
  return distance === 0 ? 1 : distance;
}

/**
 * Let a drag move the map, a pinch zoom it, and a click choose a word.
 * @param {MovableMap} map
 */
function listenToPointers(map) {
  const { frame } = map;
  /**
   * The last event of each pointer that is down, by its id.
   * @type {Map<number, PointerEvent>}
   */
  const pointers = new Map();
  let distanceTravelled = 0;
  const isDrag = () => distanceTravelled >= DRAG_THRESHOLD;

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.isPrimary) {
      pointers.clear();
      distanceTravelled = 0;
    }
    pointers.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    const previous = pointers.get(event.pointerId);
    if (!previous || !event.buttons) return;
    distanceTravelled += pointerDistance(event, previous);
    if (!isDrag()) return;

    frame.setPointerCapture(event.pointerId);
    const across = (previous.clientX - event.clientX) / frame.clientWidth;
    const down = (previous.clientY - event.clientY) / frame.clientHeight;
    const otherFinger = [...pointers.values()].find((pointer) => pointer !== previous);
    let zoomFactor = 1;
    if (otherFinger) zoomFactor = fingerGap(event, otherFinger) / fingerGap(previous, otherFinger);
    // Each finger reports its own movement, so the map moves by their mean.
    map.move(across / pointers.size, down / pointers.size, zoomFactor);
    pointers.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    const wasDown = pointers.delete(event.pointerId);
    if (wasDown && isDrag()) map.finishMoving();
  }

  /** @param {MouseEvent} event */
  function click(event) {
    const isSecondClick = event.detail >= 2;
    if (isDrag() || isSecondClick) return;
    chooseNearestLabel(frame, event.clientX, event.clientY, FINGER_REACH);
  }

  frame.onpointerdown = press;
  frame.onpointermove = drag;
  frame.onpointerup = release;
  frame.onpointercancel = release;
  frame.onclick = click;
}

/**
 * Let the keys of MAP_MOVES move the map, and Enter choose the word nearest its middle.
 * @param {MovableMap} map
 */
function listenToKeys(map) {
  map.frame.onkeydown = (event) => {
    if (event.key === "Enter") {
      const { left, top, width, height } = map.frame.getBoundingClientRect();
      chooseNearestLabel(map.frame, left + width / 2, top + height / 2, Infinity);
      return;
    }
    const key = event.key === "=" ? "+" : event.key; // many keyboards have both on one key
    const move = MAP_MOVES.find((candidate) => candidate.key === key);
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    map.move(
      move.across / KEY_PRESSES_PER_FRAME,
      move.down / KEY_PRESSES_PER_FRAME,
      move.zoomFactor,
    );
    map.finishMoving();
  };
}

/**
 * Let the wheel zoom the map while Ctrl is held. Without Ctrl, the wheel scrolls the page.
 * @param {MovableMap} map
 */
function listenToWheel(map) {
  /** @param {WheelEvent} event */
  function zoom(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const unitsPerZoom = isInPixels ? WHEEL_PIXELS_PER_ZOOM : WHEEL_LINES_PER_ZOOM;
    map.move(0, 0, Math.exp(-event.deltaY / unitsPerZoom));
    map.finishMoving();
  }

  map.frame.addEventListener("wheel", zoom, { passive: false });
}

/**
 * A button for each of MAP_MOVES, and one that shows the whole map.
 * @param {MovableMap} map
 */
function mapButtons(map) {
  const moveButtons = MAP_MOVES.map(({ label, across, down, zoomFactor }) => {
    function onclick() {
      map.move(across / BUTTON_PRESSES_PER_FRAME, down / BUTTON_PRESSES_PER_FRAME, zoomFactor);
      map.finishMoving();
    }

    return html("button", { onclick }, label);
  });

  function showWholeMap() {
    map.show(WHOLE_MAP);
    map.finishMoving();
  }

  return controls(moveButtons, html("button", { onclick: showWholeMap }, "Whole map"));
}
