// @ts-check
// Where the views of `explore` get their answers: from the server, for the question in the address.

/** Which documents there are, how they are grouped, what is one source, and what is held fixed. */
const GROUPING_PARAMETERS = ["where", "by", "step", "cluster", "control"];

/** The lists of words to measure against, and of those at the two ends of an axis. */
const MEASURE_PARAMETERS = ["against", "towards", "away_from"];

const QUESTION_PARAMETERS = [...GROUPING_PARAMETERS, ...MEASURE_PARAMETERS];

/**
 * The part of the question that an answer depends on. Leaving out the rest lets it be kept longer.
 * @param {keyof Answers} name
 */
function parametersThatMatterTo(name) {
  if (name === "model" || name === "map") return ["where"];
  const isMeasured = name === "groups" || name === "trace" || name === "page";
  return isMeasured ? QUESTION_PARAMETERS : GROUPING_PARAMETERS;
}

/**
 * Some parameters, together with the question in a state.
 * @param {keyof Answers} name
 * @param {Asking} asking
 * @param {State} state
 */
function withQuestion(name, asking, state = currentState()) {
  return { ...pickParameters(state, parametersThatMatterTo(name)), ...asking };
}

/** @type {DataSource} */
const serverSource = {
  get(name, asking = {}) {
    return askCached(name, withQuestion(name, asking));
  },
};

/**
 * All the rows of a list, for a download. They are too many to keep.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Asking} asking
 */
async function askForEverything(name, asking) {
  const answer = await ask(name, withQuestion(name, { ...asking, everything: "yes" }));
  const { refusal } = /** @type {Part} */ (answer);
  if (refusal) throw new Error(refusal);
  return answer;
}
