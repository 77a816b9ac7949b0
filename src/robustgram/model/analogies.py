"""Answer many analogy questions, "a is to b as c is to what?", at once."""

from collections.abc import Callable, Sequence

import numpy as np

from ..runtime.arrays import Floats, Longs, unit

_COSINES_AT_A_TIME = 1 << 24


def batches(rows: Longs, words: int) -> list[Longs]:
    """Split `rows` (n_rows, …) into parts whose cosines with so many `words` fit in memory."""
    n_batches = 1 + len(rows) * words // _COSINES_AT_A_TIME
    return np.array_split(rows, n_batches)


def accepted_ids(answer: str, find: Callable[[str], int | None]) -> list[int]:
    """The word ids that count as this answer, where `find` gives a word's id or None.

    An answer such as `her/hers` stands for either word, unless it is itself in the vocabulary.
    """
    word_id = find(answer)
    if word_id is not None:
        return [word_id]
    alternative_ids = map(find, answer.split("/"))
    return [word_id for word_id in alternative_ids if word_id is not None]


def _best_answers(unit_vectors: Floats, questions: Longs, canonical_ids: Longs) -> Longs:
    """For each of `questions` (n_questions, 3), the canonical id of the word nearest b − a + c.

    `unit_vectors` is (n_words, dim). `canonical_ids` (n_words,) gives each word the id of the word
    that it counts as, such as that of king for King.
    """
    a, b, c = questions.T
    cosines = (unit_vectors[b] - unit_vectors[a] + unit_vectors[c]) @ unit_vectors.T

    # The question's three words are no answers, and nor are their variants, such as King for king.
    asked_ids = canonical_ids[questions]
    np.put_along_axis(cosines, asked_ids, -np.inf, axis=1)
    variants = np.flatnonzero(canonical_ids != np.arange(len(canonical_ids)))
    # For each question and each variant (n_questions, n_variants), whether it counts as a, b or c.
    is_asked_variant = (canonical_ids[variants][:, None] == asked_ids[:, None]).any(axis=2)
    cosines[:, variants] = np.where(is_asked_variant, -np.inf, cosines[:, variants])

    best_ids: Longs = canonical_ids[cosines.argmax(axis=1)]
    return best_ids


def is_answered_right(
    vectors: Floats,
    questions: Longs,
    wanted: Sequence[list[int]],
    canonical_ids: Longs | None = None,
) -> np.ndarray:
    """For each question, whether the word nearest b − a + c, other than those three, is wanted.

    `vectors` is (n_words, dim). `questions` (n_questions, 3 or more) starts with the word ids of a,
    b and c, and `wanted` has the ids of each question's right answers. `canonical_ids` (n_words,)
    gives each word the id of the word that it counts as. The result is (n_questions,).
    """
    unit_vectors = unit(vectors)
    if canonical_ids is None:
        canonical_ids = np.arange(len(vectors))
    answers = []
    for batch in batches(questions[:, :3], len(vectors)):
        answers += _best_answers(unit_vectors, batch, canonical_ids).tolist()
    is_right = [
        answer in canonical_ids[right_ids]
        for answer, right_ids in zip(answers, wanted, strict=True)
    ]
    return np.array(is_right, bool)
