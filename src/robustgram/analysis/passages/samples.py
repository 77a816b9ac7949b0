"""Draw a few passages of a word from each group."""

from dataclasses import replace

import numpy as np

from ..design.groups import Groups
from ..study.data import StudyData
from ..study.word_sets import WordSet
from .quoting import Passage

EACH = 2  # passages of a word in a group
_WIDTH = 110  # characters on each side


def sample_passages(study: StudyData, word: WordSet, groups: Groups) -> list[Passage]:
    """A word's passages in the order of the groups. Every use in a group has the same chance."""
    random = np.random.default_rng([study.options.seed, int(word.rows[0])])
    places = random.permutation(study.places(word))
    of = groups.of[study.corpus.documents.searchsorted(places, "right") - 1]
    return [
        replace(study.quoter.passage(at, at, _WIDTH), group=name, span=span, metadata={})
        for group, name in enumerate(groups.names)
        for span in [groups.span(group, group)]
        for at in sorted(places[of == group][:EACH].tolist())
    ]
