// Find the word that was typed, or say why it is not there and what may have been meant.
const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/’/g, "'").trim().replace(/\s+/g, "_");
const unpunctuated = (text) => text.replace(/^[\p{P}\p{S}\s]+|[\p{P}\p{S}\s]+$/gu, "");

let spellings;
const allSpellings = () => (spellings ??= (data.live ? overview.spellings : [...new Set([...words, ...resultWords])]).map((word) => [folded(word), word]));

// The page's word for what was typed, if case, accents and punctuation are all that differ.
function wordFor(typed = "") {
  if (data.live) return shown.view === "word" ? data.word : typed.toLowerCase();
  const forms = /[*|]/.test(typed) ? [typed] : [typed, unpunctuated(typed)];
  const exact = forms.flatMap((form) => [form, form.toLowerCase().normalize()]).find(isKnown);
  const keys = forms.map(folded).filter(Boolean);
  return exact ?? allSpellings().find(([key]) => keys.includes(key))?.[1];
}

function completions(typed, most) {
  const start = folded(typed);
  return start ? allSpellings().filter(([key]) => key.startsWith(start)).slice(0, most).map(([, word]) => word) : [];
}

// The letters to add, drop, change or swap to turn one word into another, or Infinity past `most`.
function edits(a, b, most) {
  if (Math.abs(a.length - b.length) > most) return Infinity;
  let older, last = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    if (Math.min(...row) > most) return Infinity;
    [older, last] = [last, row];
  }
  return last[b.length];
}

function suggestions(typed) {
  const wanted = folded(unpunctuated(typed) || typed).slice(0, 60);
  const most = wanted.length > 4 ? 2 : 1;
  const alike = allSpellings().map(([key, word]) => [edits(wanted, key, most), word]).filter(([count]) => count <= most);
  return [...new Set([...alike.sort((a, b) => a[0] - b[0]).slice(0, 6).map(([, word]) => word), ...completions(wanted, 6)])];
}

// Why a single word has no vector on the page.
function whyNoVector() {
  const rare = !model.method ? `The vectors of ${model.texts} do not have it.`
    : model.least > 1 ? `A word needs ${model.least} uses in ${model.texts} to be learnt, so it has fewer or none.`
    : `It does not occur as a word in ${model.texts}.`;
  return rare
    + (model.dropped ? ` Or it is among the ${whole(model.dropped)} commonest words, which were left out.` : "")
    + (words.length < model.total ? ` Or it is in the model, but not among the first ${whole(words.length)} of its ${whole(model.total)} words, which are all that this page holds.` : "");
}

// The page's words that a pattern or a set stands for.
function formsOf(typed) {
  const fits = (key, form) => {
    const [first, ...rest] = form.split("*");
    const end = rest.reduce((at, part) => (at < 0 || key.indexOf(part, at) < 0 ? -1 : key.indexOf(part, at) + part.length), key.startsWith(first) ? first.length : -1);
    return rest.length ? end >= 0 && key.endsWith(rest.at(-1)) : key === first;
  };
  const forms = typed.split("|").map(folded);
  return allSpellings().filter(([key]) => forms.some((form) => fits(key, form))).map(([, word]) => word).slice(0, 60);
}

function notFoundView(typed) {
  const pattern = /[*|]/.test(typed);
  const parts = typed.split(/[^\p{L}\p{M}\p{N}'’]+/u).filter(Boolean);
  const known = pattern ? formsOf(typed) : parts.length > 1 ? parts.slice(0, 12).map(wordFor).filter(Boolean) : [];
  const alike = pattern ? [] : suggestions(typed).filter((word) => !known.includes(word));
  const reason = pattern ? "The page cannot count several forms as one word, unless its author asked for that set. Look them up one at a time."
    : parts.length > 1 ? `It is read as several words, ${parts.slice(0, 12).map((part) => `“${part}”`).join(" and ")}, and the page does not hold them as one. Look them up one at a time.`
    : `${whyNoVector()} That is no proof that the texts never use it.`;
  return [
    heading(quoted(clipped(typed, 80)), " is not on this page"),
    make("p", { id: "reason" }, reason),
    make("div", { id: "suggestions" },
      known.length > 0 && paragraph(`Of its ${pattern ? "forms" : "parts"}, the page has: `, wordLinks(known)),
      alike.length > 0 && paragraph("Spelt much like it: ", wordLinks(alike))),
  ];
}

find("#query").oninput = ({ target }) => refill(find("#completions"), completions(target.value, 8).map((value) => make("option", { value })));
find("#search").onsubmit = (event) => {
  event.preventDefault();
  const word = find("#query").value.trim();
  if (word) go({ view: currentState().view === "map" && wordFor(word) ? "map" : "word", word });
};
