"""A study under one question, which is what every view is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...reports.page_data import DesignSummary, GroupSize, Row, Table, name_texts
from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, logging_warnings
from ..design.design import LEFT_OUT
from ..design.group_design import GroupDesign
from ..design.groups import MOST_GROUPS, Groups
from ..frame.building import frame_of
from ..frame.frame import Frame
from ..queries.query import Query
from ..questions.concordance import passage_of
from ..questions.steps.groups import group_design_of
from ..questions.steps.limits import check_groups, warn_if_unwritten
from ..results.result import Question
from ..senses.finder import QueryFinder
from ..study.data import StudyData
from ..study.quoting import Quotation
from .inquiry import Inquiry
from .page_rows import cited_cells, passage_row
from .redaction import Redaction
from .wording import for_the_page


@dataclass(frozen=True, eq=False)
class Scope:
    study: StudyData
    inquiry: Inquiry
    finder: QueryFinder
    redaction: Redaction
    group_design: GroupDesign
    groups: Groups  # those of the `group_design`, in the order in which they are shown
    frame: Frame  # which says what text counts
    # The warnings that concern the question as a whole. They are shown once, and not in each part.
    warnings: Sequence[str]

    @classmethod
    def of(cls, study: StudyData, inquiry: Inquiry, finder: QueryFinder, may_quote: bool) -> Self:
        """Read the columns, and refuse a design that a page cannot show. This needs no model."""
        with logging_warnings() as warnings:
            group_design = group_design_of(study, inquiry.roles)
            shown_design = group_design.in_display_order()
            _check_number_of_groups(shown_design.groups)
            frame = frame_of(study, shown_design.for_describing(), cut_documents=True)
            check_groups(frame, shown_design.groups)
            warn_if_unwritten(study)
        redaction = Redaction.for_corpus(study.sources().paths, may_quote)
        groups = shown_design.groups
        return cls(study, inquiry, finder, redaction, group_design, groups, frame, list(warnings))

    # What the page says of the question

    def summary(self) -> DesignSummary:
        """The question, the sizes of its groups, and what the statement of the method needs."""
        study = self.study
        inquiry = self.inquiry
        design = self.group_design
        arguments = inquiry.grouping_arguments()
        notes = dict.fromkeys([*design.notes, *design.notes_for_describing()])
        return DesignSummary(
            texts=name_of_texts(study),
            where=conditions_of(study),
            by=inquiry.roles.by or "",
            step=arguments["step"],
            against=list(map(str, inquiry.against)),
            towards=list(map(str, inquiry.towards)),
            away_from=list(map(str, inquiry.away_from)),
            groups=self._group_sizes(),
            true_spans=self.groups.true_spans,
            controls=[control.name for control in design.controls],
            cluster=design.clusters.name if design.clusters else None,
            notes=self.notices(notes),
            notices=self.notices(self.warnings),
            own_model=study.model_source.is_own,
            drift=inquiry.drift,
            ordered=self.groups.are_ordered,
            least=study.options.min_count,
        )

    def _group_sizes(self) -> list[GroupSize]:
        groups = self.groups
        is_kept = groups.codes != LEFT_OUT
        codes = groups.codes[is_kept]
        lengths = np.diff(self.study.corpus.documents)[is_kept]  # in tokens
        n_documents = np.bincount(codes, minlength=len(groups))
        n_tokens = np.bincount(codes, weights=lengths, minlength=len(groups))
        return [
            GroupSize(name, groups.label(group), int(n_documents[group]), int(n_tokens[group]))
            for group, name in enumerate(groups.names)
        ]

    def notices(self, messages: Iterable[str]) -> list[str]:
        """Warnings or errors as a page shows them: with no flags, and with no folders."""
        short_names = {self.study.corpus.name: name_of_texts(self.study)}
        if self.finder.labels:
            path = self.finder.labels.file_name
            short_names[path] = Path(path).name
        notices = []
        for message in messages:
            notice = self.redaction.notice(message)
            for path, short_name in short_names.items():
                notice = notice.replace(path, short_name)
            notices.append(for_the_page(notice))
        return notices

    # What the views share

    def table(self, rows: list[Row]) -> Table:
        return Table(rows, total=len(rows), texts=name_of_texts(self.study))

    def cited_columns(self) -> list[str]:
        """The columns that make the groups, are held fixed or name the sources."""
        design = self.group_design
        names = list(self.inquiry.roles.needed_columns)
        names += [control.name for control in design.controls]
        if design.clusters:
            names.append(design.clusters.name)
        return list(dict.fromkeys(names))

    def passage_row(self, quotation: Quotation, offset: int) -> Row:
        """The row of the passage at a token offset, with its group and its cited columns."""
        passage = passage_of(quotation)
        group = int(self.groups.codes[self.study.corpus.document_at(offset)])
        if self.inquiry.roles.by and group != LEFT_OUT:
            passage = replace(
                passage, group=self.groups.names[group], span=self.groups.label(group)
            )
        row = passage_row(passage, self.redaction)
        row["cited"] = cited_cells(passage, self.cited_columns())
        return row

    def command(self, name: str, queries: Iterable[Query] = (), **arguments: Any) -> Question:
        """The command with this question's groups, and with the labels if a query needs them."""
        arguments = {**arguments, **self.inquiry.grouping_arguments()}
        arguments.setdefault("labels", self.labels_for(query.name for query in queries))
        return Question(name, arguments)

    def labels_for(self, names: Iterable[Key]) -> str | None:
        """The file of labels, if any of these queries is a named sense such as energy:vigour."""
        labels = self.finder.labels
        return labels.file_name if labels and any(map(self.finder.is_sense, names)) else None


def name_of_texts(study: StudyData) -> str:
    """The name of the texts, which a study's file remembers, without any folder."""
    name = study.file.record["name"] if study.file else study.corpus.name
    return name_texts(name, where=())


def conditions_of(study: StudyData) -> list[str]:
    """The conditions of --where, whether they picked the documents now or when they were read."""
    conditions = [*study.corpus.read_with.get("where", []), *study.options.where]
    return list(dict.fromkeys(conditions))


def _check_number_of_groups(groups: Groups) -> None:
    if len(groups) > MOST_GROUPS:
        raise RobustgramError(
            f"The column {groups.column_name!r} has {len(groups):,} groups, and a page can show at "
            f"most {MOST_GROUPS:,}. Join dates or numbers into periods with --step, or pick some "
            "of the groups with --where."
        )
