"""Read two corpora as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...corpus.build import with_phrases
from ...corpus.encoded import Corpus, Wanted
from ...corpus.sources import Source
from ...corpus.written import joined
from ...options import Options
from ...runtime.arrays import Key
from ...runtime.errors import UsageError
from ...runtime.progress import Progress
from ...runtime.spool import Spool, blocks
from ...text.word_rules import Function
from ...training.load_corpus import read


@dataclass(frozen=True)
class Side:
    name: str
    documents: range


def _joined(first: Corpus, second: Corpus, names: tuple[str, str]) -> Corpus:
    if first.word_rules != second.word_rules or type(first.keys[0]) is not type(second.keys[0]):
        raise UsageError("The sides are not cut into words alike. Give both in the same form.")
    places: dict[Key, int] = {key: at for at, key in enumerate(first.keys)}
    seconds = np.array([places.setdefault(key, len(places)) for key in second.keys])
    ids, counts, size = Spool(np.int32), np.zeros(len(places), np.int64), len(first.ids)
    counts[: len(first.keys)] = first.counts
    counts[seconds] += second.counts
    order, keys = np.argsort(-counts, kind="stable"), list(places)
    ranks = order.argsort().astype(np.int32)
    for corpus, own in ((first, ranks), (second, ranks[seconds])):
        for block in blocks(corpus.ids):
            ids.append(own[block])
    origins = first.origins and second.origins and first.origins.before(second.origins, names)
    text = None
    first_text, second_text = first.written_with_lines(), second.written_with_lines()
    if origins and first_text and second_text:
        text = joined(first_text, second_text)
    return replace(
        first,
        origins=origins,
        written=text,
        name="the two sides",
        keys=[keys[at] for at in order.tolist()],
        counts=counts[order],
        ids=ids.finish(),
        lines=np.append(first.lines, size + second.lines[1:]),
        documents=np.append(first.documents, size + second.documents[1:]),
        tokens_read=first.tokens_read + second.tokens_read,
    )


def read_sides(
    sources: Sequence[Source],
    options: Options,
    progress: Progress,
    function: Function | None,
    wanted: Wanted,
) -> tuple[Corpus, list[Side]]:
    """Both corpora with every word, and which documents each has."""
    discover = options.phrases == "auto"  # on both sides at once, so that they are cut alike
    every = replace(options, min_count=1, drop_top=0, phrases="" if discover else options.phrases)
    first, second = (read(source, every, progress, function, wanted) for source in sources)
    short = [Path(text.name).name or text.name for text in (first, second)]
    a, b = next(names for names in (short, [first.name, second.name], "AB") if len(set(names)) == 2)
    corpus, size = _joined(first, second, (a, b)), len(first.documents) - 1
    sides = [Side(a, range(size)), Side(b, range(size, len(corpus.documents) - 1))]
    return with_phrases(corpus, options, discover).limited(every) if discover else corpus, sides
