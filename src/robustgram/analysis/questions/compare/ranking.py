"""Rank the words, and fill in the figures that depend on all of them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...statistics.discoveries import posterior_chances, q_values, reliabilities
from ...statistics.effects import lower_ends
from ...statistics.pooled_null import judge
from .comparer import Finding


class Ranking(NamedTuple):
    findings: list[Finding]  # the largest change first
    n_discoveries: int  # among all the words, with any that were cut from the list
    least_p: float  # the lowest p that any word could have had


def rank_findings(findings: list[Finding], fdr: float, top: int | None) -> Ranking:
    """Keep the `top` findings. A significant word is never cut in favour of one that is not."""
    verdicts = judge([finding.evidence for finding in findings])
    p = verdicts.p
    effects = np.array([finding.row.effect for finding in findings], float)
    half_widths = np.array([finding.half_width for finding in findings])
    lows = lower_ends(effects, half_widths, verdicts.needed_shares)
    distances = np.array([finding.row.distance for finding in findings], float)
    signals = np.array([finding.signal for finding in findings])
    noises = np.array([finding.noise for finding in findings])

    q = q_values(p)
    is_significant = q <= fdr
    # A word's change is its distance, shrunk for noise and for the chance that it does not differ.
    # That order agrees better with people's than one by the effect does.
    changes = distances * reliabilities(signals, noises) * posterior_chances(p)
    order = np.lexsort((p, -changes))  # by falling change, and then by rising p

    # The significant words are the first to get a place, and those that stay keep their order.
    significant_first = np.argsort(~is_significant[order], kind="stable")
    kept_ranks = np.sort(significant_first[:top])

    ranked = []
    for word in order[kept_ranks].tolist():
        row = replace(
            findings[word].row,
            low=float(lows[word]),
            p=float(p[word]),
            least_p=float(verdicts.least_p[word]),
            q=float(q[word]),
            significant=bool(is_significant[word]),
            change=float(changes[word]),
            chance=float(distances[word] - changes[word]),
        )
        ranked.append(replace(findings[word], row=row))
    return Ranking(ranked, int(is_significant.sum()), float(verdicts.least_p.min()))
