// @ts-check
// The section of a word's view that sets the two sides of the comparison next to each other.
// A word's `Change` is its row in the comparison. These are the fields that matter here:
// - `q` is the p-value, corrected for the number of words. A word without one was not judged.
// - `alone` says that the word was tested by itself, with no ranking of all words.
// - `effect` is the size of the difference, and `change` is the score that orders the ranking.
// - `turn` is the change point, which is the first period after the word's greatest change.
// - `firm_a` and `firm_b` list the neighbours that are stable under resampling.
// - `drivers_a` and `drivers_b` list the context words that set each side apart.

/** What separates the words of a set or a phrase, as in "king|queen" or "new york". */
const SET_OR_PHRASE_SEPARATOR = /[|_ ]/;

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
 * @param {Comparison} result
 */
function rankPhrase(change, result) {
  const rank = formatRank(change);
  if (result.tested == null) {
    return `${rank} of the ${formatCount(judgedChanges.length, "word")} listed`;
  }
  return `${rank} of the ${formatCount(result.tested, "word")} tested`;
}

/**
 * The sentences that say whether a word's difference could be chance.
 * @param {Change} change
 * @param {Comparison} result
 * @returns {Content}
 */
function verdictText(change, result) {
  if (change.q == null) {
    const reason = change.flag ?? "too rare";
    return `This word could not be tested (${reason}). Its use may still differ.`;
  }

  const finding = change.significant
    ? " differ by more than chance would explain"
    : " do not differ by more than chance could explain";
  const claim = ["The uses of this word ", sidesPhrase(change), finding];
  if (change.alone && !change.significant) {
    return [claim, ", though more text might show that they do."];
  }
  if (change.alone) {
    return [
      claim,
      ". This word was tested alone. If you try many words one at a time, up to one in twenty " +
        "that do not really differ will pass this test by chance.",
    ];
  }
  const rank = rankPhrase(change, result);
  if (change.significant) {
    return [claim, `. By the size of the difference, this word ranks number ${rank}.`];
  }
  return [
    claim,
    `, though more text might show that they do. This word ranks number ${rank}, but a ` +
      "difference of this size could be chance. So could any contrast between the neighbours " +
      "below.",
  ];
}

/**
 * The link to a word's row in the ranking. For a word that was tested alone, the link has the
 * server rank all words. In a written report, a named word may have a verdict but no row in the
 * ranking. It is then in `data.unlisted`, and gets no link.
 * @param {string} word
 * @param {Change} change
 * @param {Comparison} result
 */
function rankingLink(word, change, result) {
  if (data.unlisted.includes(change)) return null;
  const page = change.alone ? null : rankingPageOf(change, result);
  let text = "See this word’s row in the ranking.";
  if (change.alone) {
    text = change.significant ? "Rank all words to correct for that." : "Rank all words.";
  }
  return link({ view: "differences", word, page }, { id: "to-row", class: "unprinted" }, text);
}

/**
 * The caution on a judged word that is rare on one side, or else null.
 * @param {Change} change
 */
function fewUsesCaution(change) {
  const uses = Math.min(change.count_a, change.count_b);
  if (change.q == null || uses >= FEW_USES) return null;
  return caution(
    `One side has only ${formatCount(uses, "use")}, so the neighbours on that side and the ` +
      "size of the difference are uncertain.",
  );
}

/**
 * What is known of a word on one side: its uses, its neighbours, its context words and a passage.
 * @param {string} word
 * @param {Change} change
 * @param {"a" | "b"} side
 * @param {string} name The side's name
 */
function sideBlock(word, change, side, name) {
  const uses = formatCount(change[`count_${side}`], "use");
  const block = html("div", {}, html("h4", {}, userText(name), `: ${uses}`));

  const neighbours = change[`neighbours_${side}`];
  if (neighbours) {
    const links = neighbourLinks(neighbours, change[`firm_${side}`], (neighbour) =>
      sharedPassagesLink(word, neighbour),
    );
    block.append(paragraph("Neighbours: ", links));
  }

  const contextWords = change[`drivers_${side}`];
  if (contextWords && change.significant) {
    block.append(paragraph("Nearby words that set this side apart: ", wordLinks(contextWords)));
  }

  const passage = change[`passage_${side}`];
  if (passage) {
    const forms = data.forms?.length ? data.forms : word.split(SET_OR_PHRASE_SEPARATOR);
    const citation = change.significant
      ? "This passage was picked as a clear example of the difference."
      : "This passage was picked for being unlike the other side, and may not be typical.";
    block.append(blockquote(markWords(passage, forms), citation));
  }
  return block;
}

/**
 * A judged word's figures, each with its meaning.
 * @param {Change} change
 */
function changeGlossary(change) {
  /** @type {Definition[]} */
  const definitions = [];
  if (hasEffects) {
    definitions.push([`Effect ${formatEstimate(change.effect, change)}`, effectMeaning()]);
  } else {
    definitions.push([`Change ${formatDecimal(change.change)}`, changeMeaning()]);
  }
  definitions.push([`q ${formatQ(change.q)}`, qMeaning()]);
  // With more than two groups, the sides vary from word to word.
  if (sidesVary && change.turn != null) {
    let term = `Change point ${change.turn}`;
    if (change.turn_low !== change.turn_high) term += ` ${formatChangePointRange(change)}`;
    definitions.push([term, changePointMeaning()]);
  }
  return glossary(definitions);
}

/**
 * The sentences that say why the comparison may not list a word.
 * @param {Comparison} result
 */
function whyNotListed(result) {
  const listsAllTested = result.tested != null && result.tested <= judgedChanges.length;
  if (listsAllTested) {
    return (
      "This word was not tested. A word needs enough uses in several documents on each side, " +
      "and the page’s author may have tested only certain words."
    );
  }
  return (
    `This word is not among the ${formatCount(result.rows.length, "word")} that the ` +
    "comparison lists. It may rank lower, or may not have been tested."
  );
}

/**
 * The section on a word in the comparison, or null if the page has no comparison.
 * @param {string} word
 */
function comparisonSection(word) {
  if (!comparison) return null;
  const title = groupsAreOrdered() ? "Before and after" : "Side by side";
  const change = changeByWord.get(word);
  if (!change) {
    const text = `${whyNotListed(comparison)} Its use may still differ.`;
    return section("difference", title, paragraph(text));
  }

  const isJudged = change.q != null;
  const [nameA, nameB] = sideNames(change);
  return section(
    "difference",
    title,
    sourceLine(`From ${textsOfResult(comparison)}.`),
    paragraph(verdictText(change, comparison), " ", rankingLink(word, change, comparison)),
    change.significant ? note(SUBJECT_CAVEAT) : null,
    flagCaution(change),
    fewUsesCaution(change),
    note(NEIGHBOURS_MEANING),
    sideBySide(sideBlock(word, change, "a", nameA), sideBlock(word, change, "b", nameB)),
    isJudged && change.firm_a ? note(STABLE_NEIGHBOURS_NOTE) : null,
    isJudged ? changeGlossary(change) : null,
  );
}
