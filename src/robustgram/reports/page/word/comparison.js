// @ts-check
// The section of a word's view that sets the two sides of the comparison next to each other.
// A word's `Change` is its row in the comparison. These are the fields that matter here:
// - `q` is the p-value, corrected for the number of words. A word without one was not judged.
// - `alone` says that it is a set, a phrase or a sense, which the ranking of all words lacks.
// - `effect` is the size of the difference, and `change` is the score that orders the ranking.
// - `turn` is the change point, which is the first period after the word's greatest change.
// - `firm_a` and `firm_b` list the neighbours that are stable under resampling.
// - `drivers_a` and `drivers_b` list the context words that set each side apart.

/** What separates the words of a set or a phrase, as in "king|queen" or "new york". */
const SET_OR_PHRASE_SEPARATOR = /[|_ ]/;

/** What Python calls the second side, where the first is one of several groups. */
const OTHER_GROUPS = "the others";

/**
 * The words that name a word's two sides, such as "in **early** and in **late**".
 * @param {Change} change
 */
function sidesPhrase(change) {
  const [nameA, nameB] = sideNames(change).map((name) => html("b", {}, userText(name)));
  // The sides of a change point have names such as "before 1900", which need no "in".
  if (isSplitAtChangePoint(change)) return [nameA, " and ", nameB];
  return ["in ", nameA, " and in ", nameB];
}

/**
 * A word's rank among the others, such as "3 of the 500 words tested".
 * @param {Change} change
 */
function rankPhrase(change) {
  const rank = formatRank(change);
  if (change.tested == null) {
    return `${rank} of the ${formatCount(judgedChanges.length, "word")} listed`;
  }
  return `${rank} of the ${formatCount(change.tested, "word")} tested`;
}

/**
 * The sentences that say whether a word's difference could be chance.
 * @param {Change} change
 * @returns {Content}
 */
function verdictText(change) {
  if (change.q == null) {
    const reason = change.flag ?? "too rare";
    return `This word could not be tested (${reason}). Its use may still differ.`;
  }

  const subject = ["The uses of this word ", sidesPhrase(change)];
  if (change.significant) {
    const standing = change.alone
      ? "A set, a phrase or a sense is tested alone. If you try many, up to one in twenty that " +
        "do not really differ will pass this test by chance."
      : `By the size of the difference, this word ranks number ${rankPhrase(change)}.`;
    return [subject, ` differ by more than chance would explain. ${standing}`];
  }
  if (passesOnlyAlone(change)) {
    return [
      subject,
      ` would count as different if this were the only word tested ` +
        `(${formatTest("p", change.p)}). But ` +
        `it ranks number ${rankPhrase(change)}, and among so many words some look like this by ` +
        "luck. So rely on it only if you chose the word before you saw any results.",
    ];
  }
  const standing = change.alone
    ? "A set, a phrase or a sense is tested alone."
    : `This word ranks number ${rankPhrase(change)}, but a difference of this size could be ` +
      "chance.";
  return [
    subject,
    " do not differ by more than chance could explain, though more text might show that they " +
      `do. ${standing} Any contrast between the two lists below could be chance too.`,
  ];
}

/**
 * The link to a word's row in the ranking, or null if the ranking has no such row.
 * @param {string} word
 * @param {Change} change
 */
function rankingLink(word, change) {
  const rowIndex = data.live ? (change.rank ?? 0) - 1 : rowIndexOf(word);
  if (rowIndex < 0) return null;
  const page = Math.floor(rowIndex / RANKING_PAGE_SIZE) + 1;
  const attributes = { id: "to-row", class: "unprinted" };
  return link({ view: "differences", word, page }, attributes, "See its row in the ranking.");
}

/**
 * The caution on a judged word that is rare on one side, or else null.
 * @param {Change} change
 */
function fewUsesCaution(change) {
  const uses = Math.min(change.count_a, change.count_b);
  if (change.q == null || uses >= FEW_USES) return null;
  return caution(
    `One side has only ${formatCount(uses, "use")}, so the similar words on that side and the ` +
      "size of the difference are uncertain.",
  );
}

/**
 * What picks the passages of one side of a word's row.
 * @param {Change} change
 * @param {"a" | "b"} side
 * @returns {Narrowing}
 */
function sideNarrowing(change, side) {
  if (side === "b" && change.b === OTHER_GROUPS) return { span: change.a, outside: "yes" };
  return { span: change[side] };
}

/**
 * The passage that shows one side best, or null if the page quotes none.
 * @param {WordHeading} heading
 * @param {Change} change
 * @param {"a" | "b"} side
 * @param {Passage | undefined} passage A result that the page's author gave has only a text
 */
function sideQuotation({ word }, change, side, passage) {
  if (passage) return quotePassage(passage);
  const text = change[`passage_${side}`];
  return text ? blockquote(markWords(text, word.split(SET_OR_PHRASE_SEPARATOR))) : null;
}

/**
 * What is known of a word on one side: its uses, its similar words, and its context words.
 * @param {string} word
 * @param {Change} change
 * @param {"a" | "b"} side
 * @param {string} name The side's name
 */
function sideFacts(word, change, side, name) {
  const narrowing = sideNarrowing(change, side);
  const uses = passagesLink(word, narrowing, formatCount(change[`count_${side}`], "use"));
  /** @param {string} other */
  const toPassages = (other) => sharedPassagesLink(word, other, narrowing);
  const facts = [html("h4", {}, userText(name), ": ", uses)];

  const neighbours = change[`neighbours_${side}`];
  if (neighbours) {
    facts.push(paragraph("Similar words: ", neighbourLinks(neighbours, change[`firm_${side}`])));
  }
  const contextWords = change[`drivers_${side}`];
  if (contextWords && change.significant) {
    const links = wordLinks(contextWords, toPassages);
    facts.push(paragraph("Nearby words that set this side apart: ", links));
  }
  return facts;
}

/**
 * A judged word's figures, each with its meaning.
 * @param {Change} change
 */
function changeGlossary(change) {
  /** @type {Definition[]} */
  const definitions = [];
  if (change.effect == null) {
    definitions.push([`Change ${formatDecimal(change.change)}`, changeMeaning()]);
  } else {
    definitions.push([`Effect ${formatEstimate(change.effect, change)}`, effectMeaning()]);
  }
  definitions.push([formatTest("q", change.q), qMeaning()]);
  const hasChoiceOfSides = data.grouping ? data.grouping.groups.length > 2 : sidesVary;
  if (hasChoiceOfSides && change.turn != null) {
    let term = `Change point ${change.turn}`;
    if (change.turn_low !== change.turn_high) term += ` ${formatChangePointRange(change)}`;
    definitions.push([term, changePointMeaning(change.turn_low != null)]);
  }
  return glossary(definitions, "The figures to quote, and what they mean");
}

/**
 * The section on a word in the comparison, or null if nothing was compared.
 * @param {WordHeading} heading
 * @param {Verdict | undefined} verdict
 */
function comparisonSection(heading, verdict) {
  const title = groupsAreOrdered() ? "Before and after" : "Side by side";
  const reason = verdict?.reason ?? verdict?.refusal;
  if (reason) {
    return section("difference", title, paragraph(userText(reason), " Its use may still differ."));
  }
  if (!verdict?.change) return null;

  const { word } = heading;
  const { change, sides = [] } = verdict;
  const names = sideNames(change);
  const blocks = /** @type {const} */ (["a", "b"]).map((side, index) => {
    const quotation = sideQuotation(heading, change, side, sides[index]);
    return html("div", {}, sideFacts(word, change, side, names[index]), quotation);
  });
  const isQuoted = sides.length > 0 || Boolean(change.passage_a);
  const isJudged = change.q != null;
  return section(
    "difference",
    title,
    data.grouping || !comparison ? null : sourceLine(`From ${textsOfResult(comparison)}.`),
    paragraph(verdictText(change), " ", rankingLink(word, change)),
    fewUsesCaution(change),
    noticeList(verdict.notices),
    sideBySide(blocks),
    isQuoted ? note("Each passage was picked as the one that is least like the other side.") : null,
    data.grouping ? null : note(NEIGHBOURS_MEANING),
    isJudged && change.firm_a ? note(STABLE_NEIGHBOURS_NOTE) : null,
    change.significant ? note(SUBJECT_CAVEAT) : null,
    designNote(),
    isJudged ? changeGlossary(change) : null,
    commandList(verdict.commands),
  );
}
