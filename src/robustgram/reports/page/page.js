// @ts-check
// Start the page, and show the view that the address names. This is the file to read first.
//
// reports/report.py joins all the scripts into one, so they share their top-level names. A change
// of address leads to `showCurrentState`. That has the data source fill `data` (see data.js), and
// then calls the view's function, which reads `data` and returns the elements to show.
//
// A state is the parameters in the address (see address.js). The same scripts serve a written
// report, which holds all its data, and `explore`, where `data.live` is true and a server is asked.

/**
 * Where the views get their data: from the page's own file, or from the server of `explore`.
 * @typedef {object} DataSource
 * @property {(state: State) => Promise<DataUpdate | null>} loadView Get what a view needs. The
 *   caller puts any update into `data`, unless the reader has asked for another view meanwhile.
 * @property {(word: string, state: State) => Promise<Senses | undefined>} loadSenses
 */

/**
 * @typedef {object} View
 * @property {string} [tab] The text of the view's tab. The passages have none.
 * @property {(state: State) => Content} render
 */

/** Two words with a space between them, as in "general welfare". */
const SEVERAL_WORDS = /\S\s+\S/;

/** The pixels by which the page's width must change before the figures are drawn again. */
const MIN_WIDTH_CHANGE = 40;

const dataSource = data.live ? serverSource : fileSource;
const VIEWS = availableViews();

/**
 * The state whose view is on the screen.
 * @type {State | undefined}
 */
let shownState;

/**
 * The state that was last asked for, whose data may still be on its way.
 * @type {State | undefined}
 */
let requestedState;

/** The ranking's last order, filters and page, to which its tab comes back. */
let lastRankingParameters = {};

let widthOfFigures = figureWidth();

/** The views that this page has, by their names in the address, in the order of their tabs. */
function availableViews() {
  /** @type {Record<string, View>} */
  const views = {};
  if (data.live) views.texts = { tab: "Texts", render: overviewView };
  views.word = { tab: "Word", render: wordView };
  views.passages = { render: passagesView };
  if (data.live || comparison) views.differences = { tab: "Differences", render: differencesView };
  views.map = { tab: "Map", render: mapView };
  if (data.live) {
    views.send = { tab: "Send", render: sendView };
  } else {
    views.about = { tab: "About", render: aboutView };
  }
  return views;
}

/**
 * Whether a view shows a single word, and so cannot be drawn without one.
 * @param {string} view
 */
function needsWord(view) {
  return view === "word" || view === "passages";
}

/** The state in the address, with another view in place of one that cannot be shown. */
function stateToShow() {
  const state = currentState();
  if (!Object.hasOwn(VIEWS, state.view)) state.view = DEFAULT_VIEW;
  if (needsWord(state.view) && !state.word) {
    if (data.live) state.view = "texts";
    else state.word = OPENING_WORD;
  }
  return state;
}

/** @param {State} state */
function drawTabs(state) {
  const currentView = state.view === "passages" ? "word" : state.view;
  const links = [];
  for (const [view, { tab }] of Object.entries(VIEWS)) {
    if (!tab) continue;
    const parameters = view === "differences" ? lastRankingParameters : {};
    const attributes = { "aria-current": view === currentView ? "page" : null };
    links.push(link({ ...parameters, view, word: state.word }, attributes, tab));
  }
  setContent(getElement("nav"), links);
}

/**
 * Draw a view from the data that has been loaded for it.
 * @param {State} state
 */
function drawView(state) {
  const view = VIEWS[state.view].render(state);
  setContent(getElement("main"), view, noticesSection(data.notices), commandList(data.commands));
  setContent(getElement("footer"), footerContent());
}

/**
 * Say why a view could not be loaded. Several words may still be found as a phrase.
 * @param {string} message
 * @param {State} state
 */
function showLoadingError(message, { view, word }) {
  if (view === "word" && SEVERAL_WORDS.test(word)) {
    showError([message, " ", link({ view: "passages", word }, {}, "Find it as a phrase.")]);
  } else {
    showError(message);
  }
}

/**
 * Put what a view needs into `data`. If that fails, the last view stays, under the error.
 * @param {State} state
 * @returns {Promise<boolean>} Whether the view is ready, and is still the one that is wanted
 */
async function loadDataFor(state) {
  const main = getElement("main");
  const isStillWanted = () => state === requestedState;
  main.setAttribute("aria-busy", "true");
  try {
    const update = await dataSource.loadView(state);
    if (update && isStillWanted()) updateData(update);
    return isStillWanted();
  } catch (error) {
    if (isStillWanted()) showLoadingError(/** @type {Error} */ (error).message, state);
    return false;
  } finally {
    if (isStillWanted()) main.removeAttribute("aria-busy");
  }
}

/**
 * Draw a state's view, its tabs and its title. Where only the ranking's order, filters or page have
 * changed, the rest of that view is left as it is.
 * @param {State} state
 * @param {boolean} wasRankingShown Whether the last view was the ranking of this same comparison
 */
function drawState(state, wasRankingShown) {
  const isRanking = state.view === "differences";
  if (isRanking) lastRankingParameters = pickParameters(state, RANKING_PARAMETERS);
  if (isRanking && wasRankingShown && comparison) {
    updateRanking(getElement("main"), comparison, state);
  } else {
    drawView(state);
  }
  drawTabs(state);
  const subject = needsWord(state.view) ? state.word : VIEWS[state.view].tab;
  document.title = `${subject} · ${pageTitle()}`;
}

/**
 * Load and show the view that the address names.
 * @param {{isNewVisit: boolean}} options `isNewVisit` is true where a link or a control led here,
 *   and false for Back, Forward and the opening of the page
 */
async function showCurrentState({ isNewVisit }) {
  const state = stateToShow();
  requestedState = state;
  const focusedId = document.activeElement?.id ?? "";
  const previousComparison = comparison;
  if (data.live) {
    // The server may take a while, so these show at once what has been asked for.
    drawQuestion(state);
    clearError();
    drawTabs(state);
  }
  const isReady = await loadDataFor(state);
  if (!isReady) return;

  const previousState = shownState;
  shownState = state;
  const wasRankingShown =
    previousState?.view === "differences" && comparison === previousComparison;
  drawState(state, wasRankingShown);
  if (!previousState) return; // the page has just opened, so the focus is left alone
  resetSearchField(state);
  focusAndScroll(previousState, state, focusedId, isNewVisit);
}

/** Draw the view's figures again for a new width, so that their letters keep their size. */
function redrawAfterResize() {
  const main = getElement("main");
  if (!shownState || !main.querySelector("svg")) return;
  if (Math.abs(figureWidth() - widthOfFigures) < MIN_WIDTH_CHANGE) return;
  const hasFocus = main.contains(document.activeElement);
  const isTyping = hasFocus && document.activeElement instanceof HTMLInputElement;
  if (isTyping || matchMedia("print").matches) return;

  widthOfFigures = figureWidth();
  // The map writes its viewport only into the address, so the state must be read from there again.
  if (shownState === requestedState) Object.assign(shownState, stateToShow());
  drawView(shownState);
  if (hasFocus) getElement("#heading").focus({ preventScroll: true });
}

async function startPage() {
  if (data.live) await openStudy();
  drawHeader();
  await showCurrentState({ isNewVisit: false });
}

addEventListener("resize", redrawAfterResize);
addEventListener("popstate", () => showCurrentState({ isNewVisit: false }));
startPage().catch((error) => showError(error.message));
