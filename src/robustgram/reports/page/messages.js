// @ts-check
// What the server of `explore` adds to a view: errors, notices, and the commands that repeat it.

/**
 * Show an error above the view, in place of any earlier one.
 * @param {Content} message
 */
function showError(message) {
  const holder = getElement("#error");
  setContent(holder, caution(message));
  holder.scrollIntoView({ block: "nearest" });
}

function clearError() {
  setContent(getElement("#error"));
}

/**
 * An event handler that does some work. If that fails, it shows the error and leaves the view.
 * @param {() => Promise<void>} work
 * @returns {(event: Event) => void}
 */
function showingErrors(work) {
  return (event) => {
    event.preventDefault();
    clearError();
    work().catch((error) => showError(error.message));
  };
}

/**
 * The section with the server's warnings, or null if there are none.
 * @param {string[]} notices
 */
function noticesSection(notices = []) {
  if (notices.length === 0) return null;
  const notes = notices.map((notice) => note(notice));
  return section("notices", "Bear in mind", notes);
}

/**
 * Some commands, each with a button that copies it, or null if there are none.
 * @param {string[]} commands
 */
function commandList(commands = []) {
  if (commands.length === 0) return null;
  const items = commands.map((command) => {
    const code = html("code", {}, command);
    return html("div", {}, withCopyButton(code, "Copy the command"));
  });
  return html("div", { class: "commands" }, note("To repeat this in a terminal:"), items);
}
