// @ts-check
// The part of the question's form that picks documents. A condition is written as for --where, such
// as "party=Whig" or "year=1900..1950". Conditions on one column are alternatives.

/**
 * Some fields, and a function that gives the values that they allow in their column.
 * @typedef {{element: HTMLElement, values: () => string[]}} ValuePicker
 */

/** @param {string} name */
function columnNamed(name) {
  return overview.columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** The columns that tell some documents from others. */
function varyingColumns() {
  return overview.columns.filter((column) => column.values > 1);
}

/**
 * A box to tick for each of a column's values.
 * @param {ColumnInfo} column
 * @param {string[]} chosen
 * @returns {ValuePicker}
 */
function choicesPicker({ name, choices = [] }, chosen) {
  const wanted = new Set(chosen.map((value) => value.toLowerCase()));
  const boxes = choices.map(([value, count]) => {
    const label = [userText(value), ` (${formatNumber(count)})`];
    return tickBox({ value, checked: wanted.delete(value.toLowerCase()) }, label);
  });
  // The command line may have given a value that is not among the column's, such as a range.
  for (const value of wanted) boxes.push(tickBox({ value, checked: true }, userText(value)));
  const attributes = { class: "choices", role: "group", "aria-label": `Values of ${name}` };
  const element = html("div", attributes, boxes);
  return { element, values: () => tickedValues(element) };
}

/**
 * The fields for the two ends of a range. An end that is left empty is open.
 * @param {ColumnInfo} column
 * @param {string} chosen Such as "1900..1950", or a single value
 * @returns {ValuePicker}
 */
function rangePicker({ range = [] }, chosen) {
  const [low, high = low] = chosen.split("..");
  const fields = [low, high].map((value, end) => textField({ value, placeholder: range[end] }));
  const element = controls(
    html("label", {}, "From", fields[0]),
    html("label", {}, "To", fields[1]),
  );

  function values() {
    const [from, to] = fields.map((field) => field.value.trim());
    if (!from && !to) return [];
    return [from === to ? from : `${from}..${to}`];
  }

  return { element, values };
}

/**
 * A field in which to type a value, for a column that has too many to list.
 * @param {ColumnInfo} column
 * @param {string} chosen
 * @returns {ValuePicker}
 */
function typedPicker({ first }, chosen) {
  const field = textField({ value: chosen, placeholder: first[0] });
  const element = controls(html("label", {}, "Is", field));
  return { element, values: () => (field.value.trim() ? [field.value.trim()] : []) };
}

/**
 * @param {ColumnInfo} column
 * @param {string[]} chosen Only a column with choices may have several
 */
function valuePicker(column, chosen) {
  if (column.choices) return choicesPicker(column, chosen);
  return column.range ? rangePicker(column, chosen[0] ?? "") : typedPicker(column, chosen[0] ?? "");
}

/** One condition of the form: a menu of the columns, and the fields for the chosen one's values. */
class ConditionRow {
  valuesHolder = html("div");

  /**
   * @param {ColumnInfo} column
   * @param {string[]} chosen
   * @param {() => void} remove
   */
  constructor(column, chosen, remove) {
    /** @type {[string, string][]} */
    const choices = unique([column, ...varyingColumns()]).map(({ name }) => [name, name]);
    this.menu = menuField({}, choices, column.name);
    this.menu.onchange = () => this.pickFrom(columnNamed(this.menu.value) ?? column, []);
    this.picker = this.pickFrom(column, chosen);
    const removeButton = html("button", { type: "button", onclick: remove }, "Remove");
    const top = controls(html("label", {}, "Column", this.menu), removeButton);
    this.element = html("div", { class: "condition" }, top, this.valuesHolder);
  }

  /**
   * @param {ColumnInfo} column
   * @param {string[]} chosen
   * @returns {ValuePicker}
   */
  pickFrom(column, chosen) {
    this.picker = valuePicker(column, chosen);
    setContent(this.valuesHolder, this.picker.element);
    return this.picker;
  }

  /** @returns {string[]} */
  conditions() {
    return this.picker.values().map((value) => `${this.menu.value}=${value}`);
  }
}

/** All the conditions of the form, with the button that adds one. */
class ConditionList {
  /** @type {Set<ConditionRow>} */
  rows = new Set();
  holder = html("div");
  addButton = html("button", { id: "add-condition", type: "button" }, "Add a condition");

  /** @param {Map<string, string[]>} valuesOfColumns */
  constructor(valuesOfColumns) {
    for (const [name, values] of valuesOfColumns) {
      const column = columnNamed(name) ?? { name, values: 0, first: [] };
      const rowValues = column.choices ? [values] : values.map((value) => [value]);
      for (const chosen of rowValues) this.add(column, chosen);
    }
    const columns = varyingColumns();
    const likeliest = columns.find((column) => column.range ?? column.choices) ?? columns[0];
    this.addButton.hidden = !likeliest;
    this.addButton.onclick = () => this.add(likeliest, []).menu.focus();
  }

  /**
   * @param {ColumnInfo} column
   * @param {string[]} chosen
   */
  add(column, chosen) {
    const row = new ConditionRow(column, chosen, () => {
      this.rows.delete(row);
      row.element.remove();
      this.addButton.focus();
    });
    this.rows.add(row);
    this.holder.append(row.element);
    return row;
  }

  conditions() {
    return [...this.rows].flatMap((row) => row.conditions());
  }
}
