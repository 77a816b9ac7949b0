"""The three measures by which `tune` can judge a run."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..evaluation.evaluate import score
from ..evaluation.held_out import predictor_of
from ..evaluation.next_item import mrr_of_all_steps, require_steps
from ..methods.likelihood import likelihood
from ..model.model import Model
from ..model.new_text import all_tokens
from ..options import Options
from ..runtime.errors import RobustgramError, counted
from ..text.word_pairs import Judgements


class Judge(NamedTuple):
    """A measure of a run, by which higher is better."""

    name: str
    # It is called with a model and the held-out fold, which the model was not trained on. The
    # fold's vocabulary has only the words that all the runs of the search share.
    score: Callable[[Model, Corpus], float]


def judge_by_likelihood() -> Judge:
    """Judge by the sampled likelihood of the held-out fold."""

    def sampled_likelihood(model: Model, held_out: Corpus) -> float:
        return likelihood(predictor_of(model), held_out, exact=False).sampled

    return Judge("held-out log-likelihood", sampled_likelihood)


def judge_by_test_file(test: Judgements) -> Judge:
    """Judge by the score on a test file, over the lines that all the runs cover."""

    def score_on_shared_words(model: Model, held_out: Corpus) -> float:
        result = score(model, test, among=set(held_out.keys))
        if result.score is None:
            raise RobustgramError(
                f"{test.path} cannot judge this corpus: the vocabulary covers {result.covered} of "
                f"its {counted(result.total, 'line')}, which gives no score. Give a test file with "
                "more of the corpus's words, or leave out --test."
            )
        return result.score

    return Judge(f"score on {test.path.name}", score_on_shared_words)


def judge_by_next_item(sequences: Source, corpus: Corpus, reading_options: Options) -> Judge:
    """Judge by the mean reciprocal rank (MRR) of each next item in `sequences`.

    The sequences are read now, since Ray's workers may lack the file.
    """
    # --metadata and --where pick documents of the corpus, and do not apply to the sequences.
    without_selection = replace(reading_options, metadata="", where=())
    text = all_tokens(corpus.vocabulary, sequences, without_selection)
    require_steps(corpus.vocabulary, text)  # fail before any training if nothing can be predicted
    return Judge("MRR of the next item", lambda model, _: mrr_of_all_steps(model, text))
