"""Cut a corpus's table of lemmas down to the forms of the documents that --where has picked.

While a question is asked about some of a study's documents, they keep the whole study's table,
which saves a pass over their text. But the table lists words of the excluded documents too, and so
gives away what those said. Such forms are therefore removed before the picked documents are saved
as a new study, model or corpus.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..runtime import spool
from ..runtime.errors import warn
from .encoded import Corpus
from .written import Written


def with_own_forms(corpus: Corpus) -> Corpus:
    """The corpus whose table of lemmas has no form that only excluded documents have."""
    rules = corpus.word_rules
    if not (rules.lemmas and rules.lemmas.has_excluded_forms):
        return corpus

    forms = []
    if corpus.written:
        from .streams import tokenise  # this loads Numba

        tokens = tokenise(_blocks_of(corpus.written), rules.cutter).keys
        forms = rules.forms_in(map(str, tokens))
    else:
        warn(
            f"{corpus.name} was saved without its written text, so it cannot tell which forms of "
            "each word the picked documents have. What is made from those documents will therefore "
            "know only the lemmas. Ask about lemmas, or give the original texts instead."
        )
    lemmas = replace(rules.lemmas.of_forms(forms), has_excluded_forms=False)
    return replace(corpus, word_rules=replace(rules, lemmas=lemmas))


def _blocks_of(text: Written) -> Iterator[bytes]:
    n_bytes = int(text.starts[-1])
    for start in range(0, n_bytes, spool.BLOCK):
        yield text.between(start, min(start + spool.BLOCK, n_bytes))
        spool.release(text.data)
