"""A word's senses: their words, their typical passages, and their shares in each group.

A word's uses are sorted into clusters. The user may name those, and the clusters that share a name
form a sense, which the page calls a kind.
"""

import zlib
from typing import Any

import numpy as np

from ...reports.page_data import Row
from ..queries.query import Query
from ..questions.senses.counting import ShareCounter
from ..senses.describing import typical_contexts, words_of_senses
from ..senses.sorting import DEFAULT_N_CLUSTERS, SortedUses, n_clusters_for
from .answer import Answer, part_of_view
from .page_rows import share_row
from .passage_samples import quote_uses
from .scope import Scope

SAVED_LAYOUT = "saved"  # the layout of clusters that a file of labels has fixed


@part_of_view
def senses_of(scope: Scope, query: Query) -> Answer:
    finder = scope.finder
    sorted_uses = finder.senses_or_clusters(scope.study, query)
    shares = ShareCounter(scope.study, scope.group_design).shares(sorted_uses)
    words = words_of_senses(sorted_uses)
    rows = []
    for sense, name in enumerate(sorted_uses.sense_names):
        cluster_names = enumerate(sorted_uses.cluster_names)
        row = {
            "kind": name,
            "clusters": [cluster for cluster, its_name in cluster_names if its_name == name],
            "words": [str(word) for word in words[sense]],
            "passages": _typical_passages(scope, sorted_uses, sense),
            "shares": [share_row(share) for share in shares[sense]],
        }
        rows.append(row)

    arguments: dict[str, Any] = {"words": [query.name]}
    layout = layout_of(sorted_uses)
    if finder.labels and finder.has_senses(scope.study, query.name):
        arguments["labels"] = finder.labels.file_name
        layout = SAVED_LAYOUT
    elif n_clusters_for(sorted_uses.contexts) != DEFAULT_N_CLUSTERS:
        arguments["kinds"] = n_clusters_for(sorted_uses.contexts)
    content = {"kinds": rows, "layout": layout}
    return Answer(content, [scope.command("senses", **arguments)])


def layout_of(sorted_uses: SortedUses) -> str:
    """A checksum of which use is in which cluster, by which a page notices that this changed."""
    return str(zlib.crc32(sorted_uses.context_clusters.astype(np.int32).tobytes()))


def use_cells(sorted_uses: SortedUses, context: int) -> Row:
    """What a passage's row needs so that the passage can be moved to another sense."""
    use_id = sorted_uses.contexts.ids[context].decode()
    return {"use": use_id, "cluster": int(sorted_uses.context_clusters[context])}


def _typical_passages(scope: Scope, sorted_uses: SortedUses, sense: int) -> list[Row]:
    if not scope.redaction.may_quote:
        return []
    contexts = sorted_uses.contexts
    chosen = typical_contexts(sorted_uses, sorted_uses.context_senses == sense).tolist()
    rows = quote_uses(scope, contexts.query, contexts.offsets[chosen].tolist())
    return [
        row | use_cells(sorted_uses, context) for row, context in zip(rows, chosen, strict=True)
    ]
