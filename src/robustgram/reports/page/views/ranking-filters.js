// @ts-check
// The fields and menus above the ranking, which put their filters into the address.

/**
 * A field that, as each letter is typed, sets the address's parameter of the same name.
 * @param {string} label
 * @param {Attributes} attributes
 */
function filterField(label, attributes) {
  const field = html("input", attributes);
  field.oninput = () => {
    const state = amendAddress({ page: null, [field.name]: field.value });
    updateRanking(getElement("main"), state);
  };
  return html("label", {}, label, field);
}

/**
 * A menu that sets the address's parameter `name`.
 * @param {string} label
 * @param {string} name
 * @param {{value: string, text: string}[]} choices
 */
function filterMenu(label, name, choices) {
  const options = choices.map(({ value, text }) => html("option", { value }, text));
  const menu = html("select", { name }, options);
  menu.oninput = () => navigate({ ...currentState(), page: null, [name]: menu.value });
  return html("label", {}, label, menu);
}

/** The menu of the words' change points or groups, or null if all words have the same sides. */
function sideMenu() {
  if (!sidesVary) return null;
  const keys = unique(judgedChanges.map((change) => String(sideKey(change))));
  keys.sort(naturalCollator().compare);
  const choices = keys.map((key) => ({ value: key, text: key }));
  return filterMenu(sideKeyTitle(), "side", [{ value: "", text: "Any" }, ...choices]);
}

function rankingFilters() {
  return controls(
    filterField("Word contains", {
      name: "filter",
      type: "search",
      autocapitalize: "off",
      dir: "auto",
    }),
    filterField("Minimum uses on each side", { name: "least", type: "number", min: 0 }),
    filterMenu("Show", "show", VERDICT_FILTERS),
    sideMenu(),
  );
}

/**
 * Make the filters show what the address has. A field that is right already is not touched, so
 * that it keeps its cursor.
 * @param {HTMLElement} view
 * @param {State} state
 */
function syncFilters(view, state) {
  for (const field of [...view.querySelectorAll("input"), ...view.querySelectorAll("select")]) {
    if (!field.name) continue; // the pager's field
    const value = state[field.name] ?? "";
    if (field.value !== value) field.value = value;
  }
}
