// @ts-check
// Put the keyboard's focus and the scrolling where a reader expects them after a view is drawn.

/** The pixels of a new view that must show under its heading, or else the page scrolls up. */
const MIN_ROOM_BELOW_HEADING = 100;

/** The elements of the view that can take the focus, in order. */
function focusableElements() {
  const selector = "main :is(a, button, summary, input, select, [tabindex])";
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** Note in the browser's history which element has the focus, so that Back can return to it. */
function saveFocusInHistory() {
  const index = focusableElements().findIndex((element) => element === document.activeElement);
  history.replaceState({ focus: index }, "");
}

/**
 * The element that had the focus when the reader left this entry of the history, if any did.
 * @returns {HTMLElement | undefined}
 */
function focusSavedInHistory() {
  return focusableElements()[history.state?.focus];
}

/**
 * Replace all that an element holds. If the focus was in it, the new element with that id gets it.
 * @param {HTMLElement} holder
 * @param {Content} content
 */
function setContentKeepingFocus(holder, content) {
  const focused = holder.contains(document.activeElement) ? document.activeElement : null;
  setContent(holder, content);
  const successor = focused?.id ? document.getElementById(focused.id) : null;
  successor?.focus({ preventScroll: true });
  if (focused instanceof HTMLInputElement && successor instanceof HTMLInputElement) {
    const { selectionStart, selectionEnd } = focused;
    if (selectionStart !== null) successor.setSelectionRange(selectionStart, selectionEnd);
  }
}

/**
 * Whether the reader only adjusted a view, as by sorting it or by changing the question. Going to
 * another view, to another word's view, or anywhere by the search box is more than that.
 * @param {State} previousState
 * @param {State} state
 * @param {string} focusedId The id of the element that had the focus before the change
 */
function isAdjustment(previousState, state, focusedId) {
  const usedSearchBox = focusedId === "query";
  const changedQuestion = focusedId === "change-question";
  if (state.view !== previousState.view || usedSearchBox) return false;
  return state.view !== "word" || changedQuestion;
}

/**
 * The link in the ranking's highlighted row, if the reader came to see that row's page.
 * @param {State} state
 * @returns {HTMLElement | null}
 */
function soughtRowLink(state) {
  if (state.view !== "differences" || !state.page) return null;
  return document.querySelector("tr[aria-current] a");
}

/** Scroll to the tabs, unless they and the start of the view can be seen already. */
function scrollToViewStart() {
  const bar = getElement("#bar");
  const isBarAboveWindow = bar.getBoundingClientRect().top < 0;
  const headingBottom = getElement("#heading").getBoundingClientRect().bottom;
  const isHeadingTooLow = headingBottom > innerHeight - MIN_ROOM_BELOW_HEADING;
  if (isBarAboveWindow || isHeadingTooLow) bar.scrollIntoView();
}

/**
 * Move the focus into a view that has just been drawn, and scroll to what the reader came for.
 * @param {State} previousState
 * @param {State} state
 * @param {string} focusedId The id of the element that had the focus before the change
 * @param {boolean} isNewVisit It is false for Back and Forward, where the browser scrolls by itself
 */
function focusAndScroll(previousState, state, focusedId, isNewVisit) {
  const refusedField = document.querySelector("#question-form .refusal")?.parentElement;
  if (refusedField && isNewVisit && focusedId === "change-question") {
    refusedField.scrollIntoView({ block: "center" });
    /** @type {HTMLElement | null} */ (document.querySelector("[aria-invalid]"))?.focus();
    return;
  }
  // The reader may have moved on to the question or the word box while the view was loading.
  const { activeElement } = document;
  if (activeElement?.id !== focusedId && activeElement?.closest("#question-form, #query")) return;

  const isAdjusted = isAdjustment(previousState, state, focusedId);
  const savedElement = isNewVisit ? null : focusSavedInHistory();
  const usedControl = isAdjusted ? document.getElementById(focusedId) : null;
  const rowLink = isAdjusted ? null : soughtRowLink(state);
  const target = savedElement ?? usedControl ?? rowLink ?? getElement("#heading");
  target.focus({ preventScroll: true });

  if (!isNewVisit) return;
  if (focusedId === "change-question") {
    scrollToViewStart();
  } else if (rowLink) {
    rowLink.scrollIntoView({ block: "center" });
  } else if (isAdjusted) {
    document.querySelector("#map")?.scrollIntoView({ block: "nearest" });
  } else {
    scrollToViewStart();
  }
}
