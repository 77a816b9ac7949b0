"""Find the passages that are nearest in meaning to some words or a sentence."""

from typing import Unpack

import numpy as np

from ....corpus.encoded import Extras
from ....corpus.sources import Source
from ....model.model import Model
from ....options import listing_options, whole_number
from ....options.keywords import TrainOptions
from ....runtime.errors import UsageError, warn
from ....runtime.progress import Progress
from ...results.matches import Match, Matches
from ...results.result import answers_question
from ...study.choices import File, VectorArguments
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.limits import warn_if_unwritten
from ..steps.passages import passage_cuts, quote_passage
from .ranking import rank_passages, telling_words
from .terms import read_terms

_MOST_PASSAGES = 10_000
_RUN_LENGTH = 3  # tokens. A near copy has half of its runs of this length in a better passage.


@listing_options()
@answers_question
def search(
    corpus: Source,
    text: str,
    *,
    top: int = 10,
    other_words: bool = False,
    model: Model | File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Matches:
    """Find the `top` passages that are nearest in meaning to a `text`, with the best first.

    The text may be a few words or a whole sentence. A passage has about a hundred words. It ranks
    high if it and its document have the text's rarer words, and if its words are used like the
    text's. With `other_words`, only passages that have none of the text's words are listed, apart
    from the commonest words of the corpus. Near copies of a passage are listed once.

    With a `model` of pretrained vectors, nothing is trained.

    >>> import random, robustgram
    >>> topics = ["cat dog barn hay", "screen disk file chip"] * 100
    >>> texts = [" ".join(random.choices(topic.split(), k=6)) for topic in topics]
    >>> found = robustgram.search(texts, "cat", other_words=True, dim=8, sample=0)
    >>> set(found[0].passage.split()) <= {"dog", "barn", "hay"}
    True
    """
    whole_number(top, "--top", most=_MOST_PASSAGES)
    if not isinstance(text, str):
        raise UsageError("Give the words to search for as one string, such as 'poor relief'.")
    extras = Extras(every_column=True, text=True)
    request = StudyRequest(options, Progress(progress), extras, VectorArguments(model=model))

    return search_in(open_study([corpus], request), text, top, other_words)


def search_in(study: StudyData, text: str, top: int, other_words: bool) -> Matches:
    """Search a study that is open."""
    warn_if_unwritten(study)
    terms = read_terms(study, text)
    cuts = passage_cuts(study)
    ranking = rank_passages(study, terms, cuts, top, other_words)
    word_ids = telling_words(study, terms.word_ids)

    matches = Matches()
    shown_with_run: dict[tuple[int, ...], list[int]] = {}
    for passage, similarity, cosine in zip(*(field.tolist() for field in ranking), strict=True):
        start, stop = cuts[passage : passage + 2].tolist()
        ids = study.corpus.ids[start:stop]
        runs = _runs_in(ids.tolist())
        sharers = [shown for run in runs for shown in shown_with_run.get(run, [])]
        if sharers and 2 * np.bincount(sharers).max() >= len(runs):
            continue
        for run in runs:
            shown_with_run.setdefault(run, []).append(len(matches))

        quoted, quotation = quote_passage(study, start, stop)
        shared = [study.corpus.keys[word] for word in word_ids[np.isin(word_ids, ids)].tolist()]
        place = (quotation.file, quotation.line)
        matches.append(Match(quoted, similarity, cosine, shared, *place, quotation.metadata))
        if len(matches) == top:
            break
    if not matches:
        warn(
            "No passage was found. Either every passage has the text's words, or those words are "
            "too rare for the model to know what they mean. Leave out --other-words."
        )
    return matches


def _runs_in(word_ids: list[int]) -> set[tuple[int, ...]]:
    n_runs = max(len(word_ids) - _RUN_LENGTH + 1, 1)
    return {tuple(word_ids[start : start + _RUN_LENGTH]) for start in range(n_runs)}
