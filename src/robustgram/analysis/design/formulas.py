"""The design of `regress`: the terms of a formula, which formulaic reads."""

import ast
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas
from formulaic import Formula as Parser
from formulaic import SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser.types import Term as Product
from formulaic.transforms import TRANSFORMS

from ...runtime.errors import RobustgramError, UsageError, some
from ...text.columns import Column
from .columns import complete, factor_of, levels_of, numbers_of
from .factors import Design, Factor, Levels, combined
from .groups import MOST_GROUPS

_EXAMPLE = 'Write it as in "party * gender + age", with `backticks` around a name that has spaces.'
_MOST_CELLS = 10_000
_QUOTED = re.compile("`([^`]*)`")


def _variables(factor: Any) -> list[str]:
    """The columns that a factor reads. formulaic's own list lacks those inside bs() and poly()."""
    if factor.eval_method.value == "lookup":
        return [factor.expr]
    nodes = list(ast.walk(ast.parse(_QUOTED.sub("0", factor.expr))))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
    return [*_QUOTED.findall(factor.expr), *(name for name in names if name not in TRANSFORMS)]


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


class Formula:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise UsageError(f"--formula takes text, not {text!r}. {_EXAMPLE}")
        try:
            parsed = Parser(text)
            if not isinstance(parsed, SimpleFormula):
                raise UsageError(
                    f"--formula {text!r} has several parts. Give only the right side of a ~, with "
                    "the words in --words and any clusters in --cluster."
                )
            terms = ([f for f in t.factors if f.eval_method.value != "literal"] for t in parsed)
            self._terms = [term for term in terms if term]
            self._factors = {factor.expr: factor for term in self._terms for factor in term}
            names = [name for factor in self._factors.values() for name in _variables(factor)]
        except (FormulaicError, SyntaxError) as error:
            raise UsageError(f"--formula {text!r}: {_first_line(error)}. {_EXAMPLE}") from None
        if not (names and all(map(_variables, self._factors.values()))):
            raise UsageError(f"--formula {text!r} has a term with no column, or none. {_EXAMPLE}")
        self.columns = dict.fromkeys(names, "--formula")

    def design(self, columns: Mapping[str, Column], cluster: str | None) -> Design:
        """A document that lacks one of the columns is left out."""
        factors = {expr: _factor(factor, columns) for expr, factor in self._factors.items()}
        clusters = levels_of(columns[cluster]) if cluster else None
        size = len(next(iter(columns.values())).codes)
        kept = complete([*factors.values(), *filter(None, [clusters])], size)
        for name, factor in factors.items():
            if len(factor.labels) < 2:
                has = f"only the value {factor.labels[0]!r}" if factor.labels else "no values"
                raise RobustgramError(f"{name!r} has {has}. Leave it out of --formula.")
            if len(factor.labels) > MOST_GROUPS:
                raise RobustgramError(
                    f"{name!r} has {len(factor.labels):,} values, such as {some(factor.labels)}, "
                    f"and a term may have {MOST_GROUPS:,}. If they are authors, give --cluster."
                )
        if not kept.any():
            raise RobustgramError(f"No document has all of {some(list(columns))}. Leave one out.")
        codes = [factor.codes for factor in factors.values() if isinstance(factor, Levels)]
        terms = [tuple(factors[factor.expr] for factor in term) for term in self._terms]
        groups = np.full(size, -1)
        groups[kept] = combined([own[kept] for own in codes], int(kept.sum()))
        if groups.max() >= _MOST_CELLS:
            raise RobustgramError(
                f"The names in --formula come in {groups.max() + 1:,} combinations, and there may "
                f"be {_MOST_CELLS:,}. Leave out a column, or give it as --cluster."
            )
        return Design(terms, clusters, groups)


def _factor(factor: Any, columns: Mapping[str, Column]) -> Factor:
    own = {name: columns[name] for name in _variables(factor)}
    first = next(iter(own.values()))
    if factor.eval_method.value == "lookup":
        plain = factor_of(first)
        return _sorted(plain) if isinstance(plain, Levels) else plain
    known = np.all([[bool(label) for label in column.labels] for column in own.values()], axis=0)
    cells = {n: c.labels if c.kind == "text" else c.values for n, c in own.items()}
    try:
        with np.errstate(all="ignore"):
            matrix = SimpleFormula([Product([factor])]).get_model_matrix(
                pandas.DataFrame(cells)[known], context={}, output="sparse", ensure_full_rank=False
            )
    except Exception as error:  # the factor is the user's own Python
        raise UsageError(f"--formula: {_first_line(error)}. Check {factor.expr}.") from None
    if matrix.shape[0] < known.sum() or not np.isfinite(matrix.data).all() or not known.any():
        raise RobustgramError(
            f"{factor.expr} is no number for some values of {first.name!r}. Change it in "
            "--formula, or leave those documents out with --where."
        )
    kind, state = matrix.model_spec.encoder_state[factor.expr]
    if kind.value == "categorical":
        codes = np.full(len(known), -1)
        codes[known] = matrix @ np.arange(matrix.shape[1])
        labels = [f"{v:.12g}" if isinstance(v, float) else str(v) for v in state["categories"]]
        return Levels(factor.expr, labels, codes)
    values = np.full((len(known), matrix.shape[1]), np.nan)
    values[known] = matrix.toarray()
    if values.shape[1] == 1:
        return numbers_of(factor.expr, values, values[:, 0], "{:.4g}".format, own)
    return numbers_of(factor.expr, values, first.values, first.show, own)


def _sorted(levels: Levels) -> Levels:
    """The levels in alphabetical order, as in R."""
    order = sorted(range(len(levels.labels)), key=lambda at: levels.labels[at].casefold())
    ranks = np.append(np.argsort(order), -1).astype(np.int64)
    return Levels(levels.name, [levels.labels[at] for at in order], ranks[levels.codes])
