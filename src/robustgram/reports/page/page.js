// @ts-check
// Start the page, and show the view that the address names. This is the file to read first.
//
// reports/report.py joins all the scripts into one, so they share their top-level names. A change
// of address leads to `showCurrentState`. That has the view load its answers from the data source,
// and then calls the view's function, which returns the elements to show.
//
// A state is the parameters in the address (see common/address.js). The same scripts serve a
// written report, which holds all its answers, and `explore`, where `data.live` is true and a
// server is asked. The scripts in workbench/ are only for `explore`.

/**
 * Where the views get their answers: from the page's own file, or from the server of `explore`.
 * An answer is undefined if a written report does not have it.
 * @typedef {object} DataSource
 * @property {<Name extends keyof Answers>(name: Name, asking?: Asking) =>
 *   Promise<Answers[Name] | undefined>} get
 */

/**
 * @typedef {object} View
 * @property {string} [tab] The text of the view's tab
 * @property {string} [under] For a view without a tab, the view whose tab is marked
 * @property {(state: State) => Promise<unknown>} [load]
 * @property {(state: State, loaded: any) => Content} render It is given what `load` gave
 * @property {(state: State) => void} [update] It redraws only what depends on the address
 * @property {() => string[]} [method] The sentences on how its figures were made
 * @property {string[]} [remembers] The parameters to which its tab comes back
 * @property {boolean} [needsNoQuestion] Whether it can be shown if the question is refused
 */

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
 * What was loaded for that view, or the error that it shows in place of that.
 * @type {{loaded?: unknown, error?: Refusal}}
 */
let shownOutcome = {};

/**
 * The state that was last asked for, whose answers may still be on their way.
 * @type {State | undefined}
 */
let requestedState;

/**
 * What each view last had of the parameters that it remembers.
 * @type {Record<string, Destination>}
 */
const rememberedParameters = {};

let widthOfFigures = figureWidth();

/** The views that this page has, by their names in the address, in the order of their tabs. */
function availableViews() {
  const { live } = data;
  /** @type {Record<string, View>} */
  const views = {};
  if (live)
    views.texts = { tab: "Texts", load: loadTexts, render: textsView, needsNoQuestion: true };
  views.word = { tab: "Word", load: loadWord, render: wordView, method: wordMethod };
  views.passages = { under: "word", load: loadPassages, render: passagesView };
  if (live || comparison) {
    views.differences = {
      tab: "Differences",
      load: () => dataSource.get("ranking"),
      render: differencesView,
      update: (state) => updateRanking(getElement("main"), state),
      method: rankingMethod,
      remembers: RANKING_PARAMETERS,
    };
  }
  if (live || data.keywords) {
    views.keywords = {
      tab: "Key words",
      load: () => dataSource.get("keywords"),
      render: keywordsView,
      method: keywordsMethod,
    };
  }
  if (live || data.scores.length > 0) {
    views.concept = {
      tab: "Concept",
      load: loadConcept,
      render: conceptView,
      method: conceptMethod,
      remembers: CONCEPT_PARAMETERS,
    };
  }
  if (live || data.searches.length > 0) {
    views.search = {
      tab: "Search",
      load: loadSearch,
      render: searchView,
      method: searchMethod,
      remembers: SEARCH_PARAMETERS,
    };
  }
  views.map = { tab: "Map", load: () => dataSource.get("map"), render: mapView };
  if (!live) return { ...views, about: { tab: "About", render: aboutView } };

  views.scored = {
    under: "concept",
    load: loadScoredPassages,
    render: scoredPassagesView,
    method: conceptMethod,
  };
  views.lists = { tab: "Lists", render: listsView, needsNoQuestion: true };
  views.send = { tab: "Send", render: sendView };
  return views;
}

/**
 * Whether a view shows a single word.
 * @param {string} view
 */
function isAboutWord(view) {
  return view === "word" || view === "passages";
}

/** The state in the address, with another view in place of one that the page does not have. */
function stateToShow() {
  const state = currentState();
  if (!Object.hasOwn(VIEWS, state.view)) state.view = DEFAULT_VIEW;
  if (isAboutWord(state.view) && !state.word) state.word = OPENING_WORD;
  return state;
}

/** @param {State} state */
function drawTabs(state) {
  const { under = state.view, remembers = [] } = VIEWS[state.view];
  rememberedParameters[state.view] = pickParameters(state, remembers);
  const word = state.word || lastShownWord;
  const links = [];
  for (const [view, { tab }] of Object.entries(VIEWS)) {
    if (!tab) continue;
    const attributes = { id: `tab-${view}`, "aria-current": view === under ? "page" : null };
    links.push(link({ ...rememberedParameters[view], view, word }, attributes, tab));
  }
  setContentKeepingFocus(getElement("nav"), links);
}

/**
 * What the title of a view's window and of a refusal call it.
 * @param {State} state
 */
function subjectOf({ view, word }) {
  if (isAboutWord(view) && word) return word;
  return VIEWS[VIEWS[view].under ?? view].tab ?? "";
}

/**
 * Draw the view from what has been loaded for it. A refusal leaves nothing of an earlier answer.
 * @param {State} state
 */
function drawView(state) {
  const { loaded, error } = shownOutcome;
  const content = error
    ? refusedView(truncate(subjectOf(state), 80), error.message)
    : VIEWS[state.view].render(state, loaded);
  setContent(getElement("main"), content);
  drawFooter();
}

/**
 * Load what a view needs.
 * @param {State} state
 * @returns {Promise<typeof shownOutcome>}
 */
async function loadView(state) {
  const view = VIEWS[state.view];
  try {
    if (data.live) {
      const questionError = await loadQuestion(state);
      if (questionError && !view.needsNoQuestion) throw questionError;
    }
    return { loaded: await view.load?.(state) };
  } catch (error) {
    return { error: /** @type {Refusal} */ (error) };
  }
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
  const typedWord = searchField.value;
  const main = getElement("main");
  drawTabs(state); // the server may take a while, so this shows at once what has been asked for
  main.setAttribute("aria-busy", "true");
  const outcome = await loadView(state);
  if (state !== requestedState) return;
  main.removeAttribute("aria-busy");

  const previousState = shownState;
  const { update } = VIEWS[state.view];
  const hasSameAnswer = previousState?.view === state.view && isSameAnswer(outcome, shownOutcome);
  shownState = state;
  shownOutcome = outcome;
  drawHeader();
  drawQuestionLine();
  document.title = `${subjectOf(state)} · ${pageTitle()}`;
  if (update && hasSameAnswer) {
    update(state);
  } else {
    drawView(state);
  }
  if (!previousState) return; // the page has just opened, so the focus is left alone

  // The reader may have begun to type the next word while this one was loading.
  if (searchField.value !== typedWord) return;
  const isWordMissing = state.view === "word" && !outcome.loaded;
  searchField.value = isWordMissing ? state.word : "";
  focusAndScroll(previousState, state, focusedId, isNewVisit);
}

/**
 * @param {typeof shownOutcome} first
 * @param {typeof shownOutcome} second
 */
function isSameAnswer(first, second) {
  if (first.error || second.error) return false;
  return !data.live || first.loaded === second.loaded;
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
  // The address is read again, since the map writes its viewport only there. The view is loaded
  // again too, since its senses may have been edited.
  if (shownState === requestedState) showCurrentState({ isNewVisit: false });
}

async function startPage() {
  if (data.live) await openWorkbench();
  await showCurrentState({ isNewVisit: false });
}

addEventListener("resize", redrawAfterResize);
addEventListener("popstate", () => showCurrentState({ isNewVisit: false }));
startPage().catch((error) => setContent(getElement("main"), refusedView("Sorry", error.message)));
