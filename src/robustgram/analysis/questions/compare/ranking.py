"""Rank the words, and fill in the figures that depend on all of them."""

from dataclasses import replace

import numpy as np

from ...statistics.discoveries import posterior_chances, q_values, reliabilities
from .comparer import Finding


def rank_findings(
    findings: list[Finding], fdr: float, top: int | None
) -> tuple[list[Finding], int]:
    """The `top` findings with the largest change first, and the number of discoveries among all.

    A significant word is never cut from the list in favour of one that is not.
    """
    p = np.array([finding.row.p for finding in findings], float)
    distances = np.array([finding.row.distance for finding in findings], float)
    signals = np.array([finding.signal for finding in findings])
    noises = np.array([finding.noise for finding in findings])

    q = q_values(p)
    is_significant = q <= fdr
    # A word's change is its distance, shrunk for noise and for the chance that it does not differ.
    changes = distances * reliabilities(signals, noises) * posterior_chances(p)
    order = np.lexsort((p, -changes))  # by falling change, and then by rising p

    # The significant words are the first to get a place, and those that stay keep their order.
    significant_first = np.argsort(~is_significant[order], kind="stable")
    kept_ranks = np.sort(significant_first[:top])

    ranked = []
    for word in order[kept_ranks].tolist():
        row = replace(
            findings[word].row,
            q=float(q[word]),
            significant=bool(is_significant[word]),
            change=float(changes[word]),
            chance=float(distances[word] - changes[word]),
        )
        ranked.append(replace(findings[word], row=row))
    return ranked, int(is_significant.sum())
