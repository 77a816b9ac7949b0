"""How often a word's neighbours come back when the corpus is resampled.

A model is trained on each resample, which is called a run. A query is a word, or a set, phrase or
sense that the user names in place of one. A query that is no single word is merged: its uses become
one new word of the text, so that each run learns a vector for it.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Unpack

import numpy as np

from ....corpus.sources import Source
from ....options import listing_options, whole_number
from ....options.keywords import TrainOptions
from ....runtime.arrays import Key
from ....runtime.errors import UnknownWordError, UsageError
from ....runtime.progress import Progress
from ...queries.lists import Pairs, Words, read_optional_words, read_pairs
from ...queries.lookup import Lookup
from ...queries.pairs import find_pairs
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...queries.word_sets import find_word
from ...results.result import Result, answers_question
from ...results.stability import Neighbour
from ...senses.finder import QueryFinder
from ...study.choices import File
from ...study.data import StudyData
from .bootstrap import Resampler
from .population import population_of, refuse_shared_tokens
from .saved_runs import prepare_folder, run_path
from .tally import NeighbourTally

_RARE_PHRASE = (
    "The texts do not have it as a phrase, or it has too few uses to be learnt. `robustgram "
    "concordance` shows its uses, and --min-count says how many are needed."
)


@listing_options()
@answers_question
def stability(
    corpus: Source,
    words: Words | None = None,
    pairs: Pairs | None = None,
    *,
    runs: int = 20,
    resample: str = "document",
    cluster: str | None = None,
    top: int = 10,
    columns: Sequence[int | str] | None = None,
    labels: File | None = None,
    save_models: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Result[Neighbour]:
    """Show how often each word's neighbours come back when the corpus is resampled.

    A resample is a corpus that is drawn at random from your documents, with some taken twice and
    some not at all. A model is trained on each of `runs` resamples, as in `bootstrap`. A neighbour
    that comes back in most runs does not depend on a few documents.

    The rows give the `top` neighbours of each word that come back most often, and then the
    similarity of each of the `pairs`. `words` and `pairs` are lists or files. If a file of pairs
    has more than two columns, `columns` says which two to use.

    A word may also be a set such as "colour|color", a phrase such as "free trade", or a sense
    cluster such as "energy:vigour". A sense cluster needs `labels`, which is the table in which you
    named the clusters that `senses` found.

    Documents that share a value of the column `cluster`, such as an author, are drawn together.
    `save_models` names a folder in which the runs' models are kept.

    >>> import random, robustgram
    >>> topics = ["the cat chased a mouse", "our king ruled his land"] * 50
    >>> texts = [" ".join(random.choices(topic.split(), k=20)) for topic in topics]
    >>> (row,) = robustgram.stability(texts, pairs=[("cat", "mouse")], runs=3, dim=8, sample=0)
    >>> row.word, row.neighbour, row.together
    ('cat', 'mouse', 3)
    """
    whole_number(top, "--top")
    if words is None and pairs is None and not save_models:
        raise UsageError(
            "stability needs something to check. Name words with --words or --pairs, or give "
            "--save-models to keep the models of the runs."
        )
    display = Progress(progress)
    resampler = Resampler(runs, resample, cluster, options, display, fewest_runs=2)
    typed_words = read_optional_words(words)
    typed_pairs = [] if pairs is None else read_pairs(pairs, columns)
    finder = QueryFinder(labels)
    if save_models:
        prepare_folder(Path(save_models))

    all_typed = [*typed_words, *(word for pair in typed_pairs for word in pair)]
    study = resampler.open(corpus, with_text=may_have_phrase(all_typed))
    group_design = resampler.design_of(study)
    design = group_design.for_describing()
    merged_queries, new_names = _find_merged_queries(study, finder, all_typed)
    population = population_of(study, design, resample, merged_queries)  # what is drawn from

    # From here on, every query is a word of the population's vocabulary.
    vocabulary = population.text.vocabulary
    word_ids = []
    if typed_words:
        names = [new_names.get(typed, typed) for typed in typed_words]
        queries = Lookup(vocabulary, population.text.name, phrase_advice=_RARE_PHRASE).find(names)
        word_ids = [int(query.word_ids[0]) for query in queries]
    id_pairs = []
    if typed_pairs:
        name_pairs = [(new_names.get(a, a), new_names.get(b, b)) for a, b in typed_pairs]
        known_pairs = find_pairs(vocabulary, name_pairs, population.text.name, _RARE_PHRASE)
        for first, second in known_pairs.usable:
            id_pairs.append((int(first.word_ids[0]), int(second.word_ids[0])))

    tally = NeighbourTally(vocabulary, word_ids + [first for first, _ in id_pairs], top)
    for number, model in enumerate(resampler.models(population), 1):
        if all_typed:
            tally.add(model)
        if save_models:
            model.save(run_path(Path(save_models), number, runs))
    if save_models:
        display.say(f"Saved the runs in {save_models}.")
    result = Result(tally.rows(word_ids, id_pairs) if all_typed else [])
    if resample == "document":
        result.notes = list(group_design.notes)
    return result


def _find_merged_queries(
    study: StudyData, finder: QueryFinder, typed_words: list[Key]
) -> tuple[list[Query], dict[Key, Key]]:
    """The queries that must become words of their own, and the new name of each typed word.

    A typed word that the corpus lacks is passed over here, and is reported when it is looked up.
    """
    vocabulary = study.corpus.vocabulary
    merged: dict[Key, Query] = {}
    new_names: dict[Key, Key] = {}
    single_words = []
    for typed in dict.fromkeys(typed_words):
        word_id = find_word(vocabulary, typed)
        if word_id is not None:
            single_words.append(word_id)
            continue
        with suppress(UnknownWordError):
            queries = finder.find(study, [typed])
            # A list such as "war,peace" keeps its spelling, and is parted again when looked up.
            if len(queries) == 1 and "," not in str(typed):
                new_names[typed] = queries[0].name
            for query in queries:
                if vocabulary.exact(query.name) is None:
                    merged[query.name] = query
                else:
                    single_words.append(int(query.word_ids[0]))
    refuse_shared_tokens(study.corpus, list(merged.values()), np.array(single_words, np.int64))
    return list(merged.values()), new_names
