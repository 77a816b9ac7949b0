"""Go from the label of some groups, as a result gives it, back to those groups."""

from dataclasses import dataclass

import numpy as np

from ...runtime.arrays import Bools
from ...text.columns import Column
from ..design.groups import Groups
from ..numeric.codes import run_starts


@dataclass(frozen=True)
class Span:
    """One group or a run of periods, such as "1900–1959". With no label, it is all the texts."""

    label: str = ""
    is_outside: bool = False  # every other group is meant

    def groups_among(self, groups: Groups) -> Bools:
        """Which of the `groups` (n_groups,) are meant. A group without a name is in no span."""
        if not self.label:
            return np.ones(len(groups), bool)
        is_inside = np.zeros(len(groups), bool)
        is_inside[self._run_in(groups)] = True
        is_named = np.array([name != "" for name in groups.names])
        is_meant: Bools = is_named & (is_inside != self.is_outside)
        return is_meant

    def _run_in(self, groups: Groups) -> slice:
        labels = [groups.label(group) for group in range(len(groups))]
        if self.label in labels:
            return slice(labels.index(self.label), labels.index(self.label) + 1)
        for first, name in enumerate(groups.names):
            if not (groups.are_conditions or self.label.startswith(str(name))):
                continue
            for last in range(first + 1, len(groups)):
                if groups.span(first, last) == self.label:
                    return slice(first, last + 1)
        return slice(0)


def conditions_for(groups: Groups, is_chosen: Bools, column: Column) -> tuple[str, ...]:
    """The values of --where that pick some groups (n_groups,), such as "year=1900..1919".

    `groups.codes` is (n_documents,), and `column` is the one that made the groups.
    """
    if groups.are_conditions or not groups.are_ordered:
        return tuple(f"{column.name}={groups.names[group]}" for group in np.flatnonzero(is_chosen))

    conditions = []
    starts = run_starts(is_chosen.astype(np.int64)).tolist()
    for first, stop in zip(starts, [*starts[1:], len(groups)], strict=True):
        if not is_chosen[first]:
            continue
        low: object = groups.names[first]
        high: object = groups.ends[stop - 1]
        # --where cannot read such ends as "under 1" or "1860-Q1", so the documents' own are used.
        if str(high).startswith("under") or "Q" in str(high):
            is_in_run = (first <= groups.codes) & (groups.codes < stop)
            values = column.spans[column.codes[is_in_run]]
            low = column.show(float(values.min()))
            high = column.show(float(values.max()))
        value = low if str(low) == str(high) else f"{low}..{high}"
        conditions.append(f"{column.name}={value}")
    return tuple(conditions)
