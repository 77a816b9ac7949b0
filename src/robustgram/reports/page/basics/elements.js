// @ts-check
// Build the page's HTML elements. Users' text enters only as text nodes and attributes, and never
// as markup. `Content`, which is what an element can hold, is defined at the end of types.d.ts.

/**
 * An element's attributes. Those that are false, null or undefined are left out. A function is set
 * as an event handler, such as `onclick`.
 * @typedef {Record<string, string | number | boolean | null | undefined | Function>} Attributes
 */

/**
 * A term, and the words that explain it.
 * @typedef {[term: string, meaning: string]} Definition
 */

/**
 * The first element that matches a selector, where the caller knows that there is one.
 * @param {string} selector
 * @param {ParentNode} parent
 */
function getElement(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      Reflect.set(element, name, value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, String(value));
    }
  }
}

/**
 * @param {Element} element
 * @param {Content} content
 */
function appendContent(element, content) {
  if (Array.isArray(content)) {
    for (const child of content) appendContent(element, child);
  } else if (content != null) {
    element.append(content);
  }
}

/**
 * Replace all that an element holds.
 * @param {Element} element
 * @param {...Content} content
 */
function setContent(element, ...content) {
  element.replaceChildren();
  appendContent(element, content);
}

/**
 * Make an HTML element, as in `html("p", { id: "answer" }, "Some text")`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
function html(tag, attributes = {}, ...content) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  appendContent(element, content);
  return element;
}

/**
 * Some items with a separator between each two.
 * @param {Content[]} items
 * @param {string} separator
 * @returns {Content}
 */
function joinContent(items, separator) {
  return items.map((item, index) => (index === 0 ? item : [separator, item]));
}

/** @param {...Content} content */
function paragraph(...content) {
  return html("p", {}, content);
}

/**
 * A paragraph in small, grey print.
 * @param {...Content} content
 */
function note(...content) {
  return html("p", { class: "note" }, content);
}

/**
 * A paragraph on a yellow ground.
 * @param {...Content} content
 */
function caution(...content) {
  return html("p", { class: "caution" }, content);
}

/**
 * The line that says which texts some figures come from.
 * @param {string} text
 */
function sourceLine(text) {
  return html("p", { class: "from" }, text);
}

/**
 * A second, smaller line in a table's cell.
 * @param {Content} content
 */
function smallLine(content) {
  return html("small", {}, content);
}

/**
 * A user's text, isolated so that a right-to-left script cannot reorder the words around it.
 * @param {string} text
 */
function userText(text) {
  return html("bdi", {}, text);
}

/**
 * A user's text between quotation marks.
 * @param {string} text
 */
function inQuotes(text) {
  return ["“", userText(text), "”"];
}

/**
 * A row of buttons and fields, which is not printed.
 * @param {...Content} content
 */
function controls(...content) {
  return html("div", { class: "controls unprinted" }, content);
}

/**
 * Blocks that stand side by side where there is room.
 * @param {...Content} blocks
 */
function sideBySide(...blocks) {
  return html("div", { class: "pair" }, blocks);
}

/**
 * The heading of a view, which can take the focus when the view opens.
 * @param {...Content} content
 */
function viewHeading(...content) {
  return html("h2", { id: "heading", tabindex: -1 }, content);
}

/**
 * A part of a view, under a title.
 * @param {string} className
 * @param {string} title
 * @param {...Content} content
 */
function section(className, title, ...content) {
  return html("section", { class: className }, html("h3", { dir: "auto" }, title), content);
}

/**
 * Content that is hidden until the reader clicks its summary.
 * @param {string} summary
 * @param {...Content} content
 */
function collapsible(summary, ...content) {
  return html("details", {}, html("summary", {}, summary), content);
}

/**
 * The collapsed list that explains a section's terms.
 * @param {Definition[]} definitions
 */
function glossary(definitions, summary = "What these terms mean") {
  const entries = definitions.map(([term, meaning]) =>
    html("div", {}, html("dt", {}, `${term}: `), html("dd", {}, meaning)),
  );
  return collapsible(summary, html("dl", { class: "terms" }, entries));
}

/**
 * An element, and below it a button that copies its text. The button also selects the text, so
 * that the reader can copy it by hand where the browser withholds the clipboard.
 * @param {HTMLElement} element
 * @param {string} label The text of the button
 */
function withCopyButton(element, label) {
  const status = html("span", { role: "status" });

  async function copy() {
    getSelection()?.selectAllChildren(element);
    try {
      await navigator.clipboard.writeText(element.textContent);
      status.textContent = "Copied.";
    } catch {
      status.textContent =
        "The browser did not allow copying. The text is selected, so copy it with your keyboard " +
        "or menu.";
    }
  }

  return [element, controls(html("button", { onclick: copy }, label), status)];
}
