"""Show what a score measures: its words, its extreme passages, and how its seeds fit together."""

from collections.abc import Collection

import numpy as np

from ....runtime.arrays import Doubles, Floats, Key, Longs, unit
from ....runtime.errors import list_some, warn
from ...measurements.span_sums import sum_spans, word_shares
from ...measurements.word_space import word_space_of
from ...numeric.codes import first_occurrences
from ...results.scores import Pole, ScoredPassage, Seed
from ...study.data import StudyData
from ..steps.passages import are_copies, passage_cuts, quote_passage
from .concept import Concept
from .documents import RawScores, Scale

_N_WORDS = 15
_N_SUGGESTIONS = 10
_N_PASSAGES = 3
_PASSAGES_LOOKED_AT = 1000  # for some that are from different documents
_FEWEST_USES = 10  # of a word that is suggested
_MOST_COMMON_WORDS = 20_000
_LEAST_FIT = 0.9  # A seed should fit the others better than this share of the common words does.
_LEAST_CORRELATION = 0.5**0.5  # below which the scores without a seed share under half the variance
_SAMPLED_DOCUMENTS = 2000
_SAMPLED_TOKENS = 2000  # of each


def describe_poles(
    study: StudyData, concept: Concept, word_values: Floats, scale: Scale
) -> tuple[Pole, Pole]:
    """The upper and the lower end. `word_values` (n_words,) says what each word adds to a score."""
    space = word_space_of(study)
    # A word's share of all the scores grows with its uses. Common words that lean only a little one
    # way would fill that list, so it goes by the variance that a word adds.
    contributions = study.counts_without_copies * space.weights**2 * word_values * abs(word_values)

    common_ids = _common_words(study)
    seed_ids = [seed.query.word_ids for seed in concept.seeds if not seed.query.is_phrase]
    new_ids = np.setdiff1d(common_ids, np.concatenate([common_ids[:0], *seed_ids]))

    cuts = passage_cuts(study)
    extremity = extremity_of_passages(study, word_values, scale)

    poles = []
    for sign in (+1, -1):
        words = _keys(study, _highest(sign * contributions, _N_WORDS))
        suggestions = []
        own_vectors = [seed.vector for seed in concept.seeds if seed.sign == sign]
        if own_vectors:
            suggestions = _suggestions(study, new_ids, own_vectors, sign * concept.direction)
        poles.append(Pole(words, suggestions, _passages(study, cuts, sign * extremity)))
    return poles[0], poles[1]


def extremity_of_passages(study: StudyData, word_values: Floats, scale: Scale) -> Doubles:
    """How far each passage (n_passages,) lies above the mean score. A copy has 0."""
    cuts = passage_cuts(study)
    sums = sum_spans(study.corpus, word_space_of(study).weights, word_values, cuts)
    # Dividing by the root keeps a very short passage from being extreme by accident.
    extremity: Doubles = (sums.values - scale.mean * sums.weights) / np.sqrt(sums.weights.clip(1))
    extremity[are_copies(study, cuts)] = 0
    return extremity


def _suggestions(
    study: StudyData, word_ids: Longs, seed_vectors: list[Floats], direction: Floats
) -> list[Key]:
    """Words that are both like a pole's seeds, and far along the `direction` towards that pole."""
    directions = np.array([unit(np.mean(seed_vectors, axis=0)), direction])
    likeness = word_space_of(study).project(directions, word_ids).sum(axis=1)
    return _keys(study, word_ids[_highest(likeness, _N_SUGGESTIONS)])


def _passages(study: StudyData, cuts: Longs, extremity: Doubles) -> list[ScoredPassage]:
    """The passages with the highest `extremity` (n_passages,), each from another document."""
    highest = _highest(extremity, _PASSAGES_LOOKED_AT)
    one_of_each = np.sort(first_occurrences(study.corpus.documents_at(cuts[highest])))
    passages = []
    for passage in highest[one_of_each[:_N_PASSAGES]].tolist():
        text, quotation = quote_passage(study, int(cuts[passage]), int(cuts[passage + 1]))
        passages.append(ScoredPassage(text, quotation.file, quotation.line))
    return passages


def _highest(values: Floats | Doubles, n: int) -> Longs:
    """The indices of up to `n` of the `values` that are above 0, with the highest first."""
    indices = np.flatnonzero(values > 0)
    if len(indices) > n:
        indices = np.sort(indices[np.argpartition(-values[indices], n)[:n]])
    return indices[np.argsort(-values[indices], kind="stable")]


def _keys(study: StudyData, word_ids: Longs) -> list[Key]:
    return [study.corpus.keys[word_id] for word_id in word_ids.tolist()]


def _common_words(study: StudyData) -> Longs:
    word_ids = word_space_of(study).word_ids[:_MOST_COMMON_WORDS]
    is_common = study.corpus.counts[word_ids] >= _FEWEST_USES
    return word_ids[is_common] if is_common.any() else word_ids


def check_seeds(
    study: StudyData, concept: Concept, scores: RawScores, deciding: Collection[int]
) -> list[Seed]:
    """Describe each seed, and warn of those that fit badly or decide too much.

    `deciding` has the positions of the seeds without which the groups' difference is lost.
    """
    fits = _fits(study, concept)
    correlations = _correlations_without(study, concept, scores)
    changes_scores = {position for position, r in correlations.items() if r < _LEAST_CORRELATION}
    seeds = [
        Seed(
            word=seed.query.name,
            pole="towards" if seed.sign > 0 else "away from",
            uses=seed.query.count_uses(study.corpus.counts),
            fit=fits.get(position),
            correlation_without=correlations.get(position),
            decides=position in changes_scores or position in deciding,
        )
        for position, seed in enumerate(concept.seeds)
    ]

    misfits = [seeds[position].word for position, fit in fits.items() if fit < _LEAST_FIT]
    if misfits:
        warn(
            f"These seed words do not agree with the others: {list_some(misfits, 20)}. Many "
            "ordinary words fit the other seeds as well, so the texts may use them in another "
            "sense. Read their passages, and leave out any that do not mean what you do."
        )
    for positions, outcome in (
        (changes_scores, "the documents would get quite different scores"),
        (deciding, "the groups would not differ in this way beyond chance"),
    ):
        if positions:
            words = list_some([seeds[position].word for position in sorted(positions)], 20)
            warn(
                f"One seed word decides the result. Without any one of these, {outcome}: {words}. "
                "Add further seed words, so that the result rests on the concept."
            )
    return seeds


def _fits(study: StudyData, concept: Concept) -> dict[int, float]:
    """For each seed, the share of common words that fit the other seeds less well than it does.

    A seed may fit by lying far towards its pole of the others' direction, or by being like the
    other seeds of its pole. But opposites are alike too, so likeness does not save a seed that lies
    on the wrong side.
    """
    if not concept.directions_without:
        return {}
    common_vectors = unit(word_space_of(study).vectors(_common_words(study)))
    pole_sums = {
        sign: sum(seed.vector for seed in concept.seeds if seed.sign == sign) for sign in (+1, -1)
    }
    fits = {}
    for position, direction in concept.directions_without.items():
        seed = concept.seeds[position]
        yardsticks = np.array([seed.sign * direction, pole_sums[seed.sign] - seed.vector])
        is_beaten = common_vectors @ yardsticks.T < yardsticks @ seed.vector
        along_direction, like_its_pole = is_beaten.mean(axis=0).tolist()
        is_on_its_side = along_direction >= 0.5
        fits[position] = max(along_direction, like_its_pole) if is_on_its_side else along_direction
    return fits


def _correlations_without(
    study: StudyData, concept: Concept, scores: RawScores
) -> dict[int, float]:
    """For each seed, how the scores without it correlate with the real ones, in a sample."""
    if not concept.directions_without:
        return {}
    corpus = study.corpus
    space = word_space_of(study)
    scored = np.flatnonzero(scores.has_score)
    documents = scored[:: 1 + len(scored) // _SAMPLED_DOCUMENTS]
    starts = corpus.documents[documents]
    stops = np.minimum(corpus.documents[documents + 1], starts + _SAMPLED_TOKENS)
    sample = word_shares(corpus, space, starts, stops)

    directions = np.vstack([concept.direction, *concept.directions_without.values()])
    sample_scores = sample.shares @ concept.values(space, directions, sample.word_ids)
    standardised = unit((sample_scores - sample_scores.mean(axis=0)).T)
    correlations = standardised[1:] @ standardised[0]
    return dict(zip(concept.directions_without, correlations.tolist(), strict=True))
