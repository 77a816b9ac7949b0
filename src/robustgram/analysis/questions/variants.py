"""List the words that a corpus spells in more than one way."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from ...corpus.encoded import Corpus, Extras
from ...corpus.sources import Source
from ...formats import destination, output_kinds
from ...formats.stored import inputs_of
from ...options import CONCORDANCE_OPTIONS, listing_options, named_files
from ...options.keywords import ConcordanceOptions
from ...runtime.errors import UsageError, warn
from ...runtime.progress import Progress
from ..queries.lists import Words, read_optional_words
from ..queries.phrases import may_have_phrase
from ..results.result import answers_question
from ..results.variants import Variant, Variants
from ..senses.finder import QueryFinder
from ..senses.spelling.letters import Pair
from ..senses.spelling.replacements import commonest_spellings, write_replacements
from ..senses.spelling.search import variant_search
from ..study.choices import File
from ..study.data import StudyData
from ..study.opening import StudyRequest, open_study

_MOST_WORDS_SOUGHT_SINGLY = 2_000  # for more, it is quicker to find all the pairs of the corpus


@listing_options(CONCORDANCE_OPTIONS)
@answers_question
def variants(
    corpus: Source,
    words: Words | None = None,
    *,
    output: File | None = None,
    **options: Unpack[ConcordanceOptions],
) -> Variants:
    """List likely spelling variants, such as "freyheit" for "freiheit". Nothing is trained.

    Two words are suggested if they are spelt almost alike, stand between the same words, and are
    used by texts that differ in the same letters in other words too. So the corpus needs many
    documents, each of which mostly keeps to its own spelling. Some suggestions are wrong, and many
    variants are missed.

    With `words`, only the variants of those words are listed. `output` names a file in which to
    save the suggestions. You can edit that file, and then give it as the option `replace`.

    >>> import robustgram
    >>> new = "the colour of his armour won the favour of a neighbour"
    >>> old = "the color of his armor won the favor of a neighbor"
    >>> (row,) = robustgram.variants([new] * 20 + [old] * 10, "colour")
    >>> row.variant, row.variant_count, row.query
    ('color', 10, 'colour|color')
    """
    for name, value in options.items():
        if name not in CONCORDANCE_OPTIONS and value is not None:
            raise UsageError(
                f"The search for variants does not use {name}, so leave that option out. The "
                f"options that it takes are {', '.join(CONCORDANCE_OPTIONS)}."
            )
    typed_words = read_optional_words(words)
    if output is not None:
        inputs = [*inputs_of(corpus), *named_files(options)]
        destination.check(Path(output), output_kinds.WORDS, inputs)
    extras = Extras(text=may_have_phrase(typed_words))
    study = open_study([corpus], StudyRequest(options, Progress(), extras))

    if typed_words:
        queries = QueryFinder().find_without_hints(study, typed_words)
        word_ids = [word_id for query in queries for word_id in sorted(query.word_ids.tolist())]
        pairs_by_word = _pairs_of_words(study, word_ids)
    else:
        pairs_by_word = _pairs_by_commoner_word(study)

    if output is not None:
        pairs = [pair for pairs in pairs_by_word.values() for pair in pairs]
        _save(Path(output), study.corpus, pairs)
    rows = []
    for word_id, pairs in pairs_by_word.items():
        rows += _rows_of_word(study.corpus, word_id, pairs)
    return Variants(rows)


def _pairs_of_words(study: StudyData, word_ids: Sequence[int]) -> dict[int, list[Pair]]:
    """The pairs of each of these words, in their order."""
    search = variant_search(study)
    if len(word_ids) <= _MOST_WORDS_SOUGHT_SINGLY:
        return {word_id: search.pairs_of_word(word_id) for word_id in word_ids}
    pairs_by_word = defaultdict(list)
    for pair in search.all_pairs():
        pairs_by_word[pair.first_id].append(pair)
        pairs_by_word[pair.second_id].append(pair)
    return {word_id: pairs_by_word[word_id] for word_id in word_ids}


def _pairs_by_commoner_word(study: StudyData) -> dict[int, list[Pair]]:
    """All pairs, each under its commoner word. The words with the commonest variants come first."""
    pairs = variant_search(study).all_pairs()
    pairs.sort(key=lambda pair: max(pair.first_id, pair.second_id))  # a lower id is a commoner word
    pairs_by_word = defaultdict(list)
    for pair in pairs:
        pairs_by_word[min(pair.first_id, pair.second_id)].append(pair)
    return pairs_by_word


def _rows_of_word(corpus: Corpus, word_id: int, pairs: Sequence[Pair]) -> list[Variant]:
    """A row for each of a word's variants, the commonest first."""
    changes = {pair.other_than(word_id): pair.change for pair in pairs}
    variant_ids = sorted(changes)
    query = "|".join(str(corpus.keys[each_id]) for each_id in [word_id, *variant_ids])
    return [
        Variant(
            word=str(corpus.keys[word_id]),
            count=int(corpus.counts[word_id]),
            variant=str(corpus.keys[variant_id]),
            variant_count=int(corpus.counts[variant_id]),
            change=str(changes[variant_id]),
            query=query,
        )
        for variant_id in variant_ids
    ]


def _save(path: Path, corpus: Corpus, pairs: Sequence[Pair]) -> None:
    write_replacements(path, corpus, commonest_spellings(pairs))
    if not pairs:
        warn(
            f"No spelling variants were found, so {path} lists none. Add lines of your own before "
            "you give it as --replace."
        )
    elif corpus.word_rules.replacements:
        warn(
            f"The texts were read with --replace, and {path} has only further suggestions. Copy "
            "the lines that you want into your first file, since --replace takes one file."
        )
    if pairs and corpus.word_rules.lemmas:
        warn(
            f"The texts were read with --lemmas, so {path} lists only lemmas, and --replace would "
            "miss their other forms. Make the file from the texts without --lemmas."
        )
