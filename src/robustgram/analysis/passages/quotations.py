"""Find the passages that a comparison quotes in the corpus's own text."""

import os
from collections.abc import Sequence

from ...corpus.sources import Source
from ...text.entries import STANDARD_INPUT
from ...text.readers.frames import is_frame
from ...text.written import written_texts
from ...training.load_corpus import encoded_file, paths_of
from ..study.study import Study
from .reasons import Quotation
from .search import Search, Tokens, passage_at

_REACH, _WIDTH = 20, 70  # tokens that are matched, and characters that are shown, on each side


def _can_read_again(source: Source) -> bool:
    paths = paths_of(source)
    texts = isinstance(source, Sequence) and all(isinstance(i, str | os.PathLike) for i in source)
    usable = all(path.is_file() or path.is_dir() for path in paths) and STANDARD_INPUT not in paths
    return (texts or bool(paths) or is_frame(source)) and usable and not encoded_file(source)


def as_written(quoted: list[Quotation], study: Study) -> list[str]:
    """Each quotation with its place, as it was written or else as its tokens.

    It is the use of its word that has most of its tokens around it. Token lists, generators and
    encoded corpora cannot be read again.
    """
    rules = study.corpus.word_rules
    shown = [f"{' '.join(q.tokens)} ({study.place(q.document)})" for q in quoted]
    best, tokens = [len(q.tokens) // 2 for q in quoted], Tokens(rules)
    for side, source in enumerate(study.sources):
        wanted: dict[str, list[int]] = {}
        for at, each in enumerate(quoted):
            if not study.sides or each.document in study.sides[side].documents:
                wanted.setdefault(each.word, []).append(at)
        if not (wanted and rules.name in ("unicode", "whitespace") and _can_read_again(source)):
            continue
        search = Search(tokens, wanted)
        for stretch in written_texts(source, study.options):
            for hit in search.hits(stretch.text):
                near = set(hit.tokens[max(hit.first - _REACH, 0) : hit.last + _REACH + 1])
                for at in wanted[hit.query]:
                    if (likeness := sum(word in near for word in quoted[at].tokens)) > best[at]:
                        passage = passage_at(stretch, hit.span, [], _WIDTH)
                        text = " ".join((passage.left + passage.match + passage.right).split())
                        best[at], shown[at] = likeness, f"{text} ({passage.file}:{passage.line})"
    return shown
