"""Show a word's kinds of use, and each kind's share in each group.

The manual says "kind" for what the code calls a sense. The `labels` are the table in which a person
has named and merged the kinds.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from ....corpus.encoded import Extras
from ....corpus.sources import Source
from ....formats import destination, output_kinds
from ....formats.stored import inputs_of
from ....model.model import Model
from ....options import listing_options, named_files, whole_number
from ....options.keywords import TrainOptions
from ....runtime.errors import UsageError, counted, warn
from ....runtime.progress import Progress
from ...design.roles import ColumnRoles
from ...queries.lists import Words, read_words
from ...queries.query import Query
from ...results.result import answers_question
from ...results.senses import Senses, Share
from ...senses import label_table
from ...senses.contexts import Contexts
from ...senses.describing import typical_passages, with_brackets, words_of_senses
from ...senses.finder import QueryFinder
from ...senses.labels import MOST_SENSES
from ...senses.sorting import DEFAULT_N_CLUSTERS, UNSORTED, SortedUses, sort_by_kmeans
from ...study.choices import EmbedderFunction, File, VectorArguments
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.groups import group_design_of
from ..steps.limits import warn_if_unwritten
from .counting import ShareCounter
from .use_table import save_uses


@listing_options()
@answers_question
def senses(
    corpus: Source,
    words: Words,
    *,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    kinds: int | None = None,
    labels: File | None = None,
    save_labels: File | None = None,
    uses: File | None = None,
    model: Model | File | None = None,
    embedder: EmbedderFunction | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Senses:
    """Sort each word's uses into sense clusters, and give each cluster's share of the uses.

    A sense cluster is a set of uses with similar contexts. It may be a sense, a topic or a fixed
    phrase, and only a reader can say which. `kinds` says how many clusters to make, and is eight by
    default. `save_labels` writes a table in which you can name and merge the clusters, and `labels`
    reads that table back. `uses` writes a table of every use with its cluster.

    With `by`, the shares are given for each group of that column, and each cluster gets a test of
    whether its share differs between the groups. `step` cuts a column of numbers or dates into
    periods of that length.

    Documents that share a value of the column `cluster`, such as an author, count as one source.
    The columns in `control` are held fixed, which means that only documents that are alike in them
    are compared. Both arguments have the same defaults as in `compare`.

    A word may also be a set such as "colour|color", or a phrase such as "free trade". A word may
    even be a sense cluster from the `labels`, such as "energy:vigour", whose uses are then sorted
    further.

    With a `model` of pretrained vectors, nothing is trained. `embedder` is a function of your own
    that gives each use a vector, as for `Study.uses`.

    >>> import random, robustgram
    >>> farm, desk = "cat dog barn hay rat mouse", "screen disk file key chip mouse"
    >>> topics = (farm, farm, desk) * 40
    >>> texts = [" ".join(random.choices(topic.split(), k=30)) for topic in topics]
    >>> first, second = robustgram.senses(texts, "mouse", kinds=2, dim=8, sample=0)
    >>> first.words[0] in farm.split(), second.words[0] in desk.split()
    (True, True)
    """
    if kinds is not None:
        whole_number(kinds, "--kinds", least=2, most=MOST_SENSES)
        if labels is not None:
            raise UsageError(
                "The file of --labels already says what the sense clusters are, so their number "
                "cannot be chosen. Leave out --kinds."
            )
    typed_words = read_words(words)
    finder = QueryFinder(labels)
    input_files = [*inputs_of(corpus), *named_files(options)]
    _check_outputs(input_files, labels, uses, save_labels)
    roles = ColumnRoles.of_arguments(by, step, control, cluster)
    request = StudyRequest(
        options,
        Progress(progress),
        Extras(
            roles.needed_columns,
            every_column=roles.may_choose_cluster or uses is not None,
            text=True,
        ),
        VectorArguments(model, embedder=embedder),
    )

    study = open_study([corpus], request)
    group_design = group_design_of(study, roles)
    counter = ShareCounter(study, group_design)
    warn_if_unwritten(study)
    sortings = [
        _sort_uses(study, query, finder, kinds or DEFAULT_N_CLUSTERS)
        for query in finder.find(study, typed_words)
    ]
    if save_labels is not None:
        label_table.save_labels(Path(save_labels), sortings, finder.labels)
    if uses is not None:
        save_uses(Path(uses), sortings)

    rows = [row for sorted_uses in sortings for row in _described_shares(sorted_uses, counter)]
    middles = counter.groups.middles
    are_adjusted = bool(group_design.controls)
    result = Senses(rows, by or "", None if middles is None else middles.tolist(), are_adjusted)
    result.true_spans = counter.groups.true_spans
    result.notes = group_design.notes_for_describing()
    return result


def _sort_uses(study: StudyData, query: Query, finder: QueryFinder, n_clusters: int) -> SortedUses:
    """Sort a query's uses as the labels say, or by k-means if there are no labels.

    The query may itself be a sense, such as "energy:vigour". Unless the labels have rows that
    divide this sense further, it is sorted by k-means too.
    """
    is_undivided_sense = finder.is_sense(query.name) and not finder.names_word(study, query.name)
    if finder.labels and not is_undivided_sense:
        return finder.named_senses(study, query)
    return sort_by_kmeans(Contexts(study, query), n_clusters)


def _described_shares(sorted_uses: SortedUses, counter: ShareCounter) -> list[Share]:
    """A word's rows, each with the words and the passages of its sense."""
    n_unsorted = int(np.count_nonzero(sorted_uses.use_senses == UNSORTED))
    if n_unsorted:
        word = sorted_uses.contexts.query.name
        warn(
            f"Left out {counted(n_unsorted, 'use')} of {word!r} with no words around, since a use "
            "without context cannot be put in a sense cluster. The shares are of the other uses."
        )

    rows = []
    words = words_of_senses(sorted_uses)
    for sense, shares in enumerate(counter.shares(sorted_uses)):
        quotations = typical_passages(sorted_uses, sorted_uses.context_senses == sense)
        passages = [with_brackets(quotation) for quotation in quotations]
        places = [quotation.location for quotation in quotations]
        for share in shares:
            rows.append(replace(share, words=words[sense], passages=passages, places=places))
    return rows


def _check_outputs(
    inputs: list[Path], labels: File | None, uses: File | None, save_labels: File | None
) -> None:
    """Refuse, before any work, to write over the texts or over names that the user has given."""
    outputs = {}
    if uses is not None:
        outputs["--uses"] = Path(uses)
    if save_labels is not None:
        outputs["--save-labels"] = Path(save_labels)
    destination.require_distinct(outputs)

    for flag, path in outputs.items():
        if path.suffix.lower() != ".csv":
            raise UsageError(f"{flag} writes CSV, so its name must end in .csv, unlike {path}.")
        is_file_of_labels = labels is not None and path.exists() and path.samefile(labels)
        if flag == "--uses":
            if is_file_of_labels:
                raise UsageError(
                    f"{path} has your labels, and --uses would overwrite them. Give --uses another "
                    "name."
                )
            destination.check(path, output_kinds.USES, inputs)
        else:
            destination.check(path, output_kinds.ANY, inputs)
            if path.exists() and not is_file_of_labels:
                raise UsageError(
                    f"{path} exists, and may hold the names that you gave to sense clusters. To "
                    "keep those names, give the file as --labels too. To start again, remove the "
                    "file."
                )
