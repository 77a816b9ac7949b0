"""List a word's passages a page at a time, in the order of the groups' column and of the texts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.passages.search import nearest
from ..analysis.questions import answers
from ..analysis.questions.concordance import groups_of, matches_of, require_uses
from ..analysis.senses.named import Finder
from ..analysis.study.data import StudyData
from .asked import Asked

_PASSAGES, _WIDTH, _NEAR = 50, 160, 15  # on a page, characters on each side, and words


def page_of_passages(
    study: StudyData, finder: Finder, asked: Asked, shorten: Callable[[str], str]
) -> tuple[dict[str, Any], list[object]]:
    """Return the page, and the flags with which `concordance` lists the same passages."""
    matches = matches_of(study, asked.word, finder)
    require_uses(study, asked.word, matches)
    beside = matches_of(study, asked.near, finder) if asked.near else None
    others = nearest(study, matches, beside, _NEAR) if beside else {}
    found = np.array(list(others), np.int64) if beside else np.arange(len(matches.firsts))
    found = found[study.listing_order(matches.firsts[found])]
    documents = study.corpus.documents.searchsorted(matches.firsts[found], "right") - 1
    groups = groups_of(study, replace(asked, cluster="", control="").grouping, documents)
    values = (
        study.columns({asked.by: "--by"})[asked.by].values[documents] if asked.by else groups.of
    )
    spans = [groups.span(at, at) for at in range(len(groups.names))]
    order = np.lexsort((values, groups.of))
    flags = [*asked.flags("by", "step", "near"), *(["--window", _NEAR] if beside else [])]
    if asked.span:
        group = spans.index(asked.span) if asked.span in spans else -1
        order = order[groups.of[order] == group]
        first, last = groups.names[group], groups.lasts[group]
        if not last.startswith("under"):
            flags += ["--where", f"{asked.by}={first}{'' if str(first) == last else f'..{last}'}"]

    def row(at: int) -> dict[str, Any]:
        own, also = int(found[at]), tuple[int, ...]()
        if beside:
            also = int(beside.firsts[others[own]]), int(beside.lasts[others[own]])
        place = int(matches.firsts[own]), int(matches.lasts[own])
        passage = study.quoter.passage(*place, _WIDTH, also)
        cells = {
            n: c[:200] for n, c in passage.metadata.items() if c and n not in ("file", "folder")
        }
        return answers.passage_row(passage, shorten) | {
            "span": spans[groups.of[at]],
            "cells": cells,
        }

    pages = max(-(-len(order) // _PASSAGES), 1)
    page = min(max(int(asked.page[:9]) if asked.page.isdecimal() else 1, 1), pages)
    sizes = np.bincount(groups.of, minlength=len(spans)).tolist()
    return {
        "rows": [row(at) for at in order[(page - 1) * _PASSAGES : page * _PASSAGES].tolist()],
        "total": len(order),
        "page": page,
        "size": _PASSAGES,
        "spans": [own for own in zip(spans, sizes, strict=True) if all(own)],
    }, flags
