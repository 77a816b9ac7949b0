"""The design of `regress`: the terms of a formula, which formulaic reads."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas
from formulaic import Formula as Parser
from formulaic import SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode
from formulaic.parser.types import Factor as ParsedFactor
from formulaic.parser.types import Term as Product
from numpy.typing import NDArray

from ...options import Options
from ...runtime.arrays import Doubles
from ...runtime.errors import RobustgramError, UsageError, counted, some, warn
from ...text.columns import Column
from ...text.tables import plain
from . import far_values
from .columns import complete, factor_of, levels_of, numbers_of, require_values
from .expressions import Expression, read_expression
from .factors import Design, Factor, Levels, Numbers, combined
from .groups import MOST_GROUPS

_EXAMPLE = 'Write it as in "party * gender + age", with `backticks` around a name that has spaces.'
_MOST_CELLS = 10_000
_MOST_TERMS, _MOST_PRODUCTS = 200, 5000  # and those that are multiplied out before like ones merge
_WIDEST = 200  # columns of an interaction of numbers


def _expression(factor: Any) -> Expression:
    if factor.eval_method.value == "lookup":
        return Expression("", [factor.expr])
    return read_expression(factor.expr)


def _products(node: Any) -> float:
    """The most terms that multiplying out a parsed formula may give."""
    if not isinstance(node, ASTNode):
        return 1
    sizes = [min(_products(argument), _MOST_PRODUCTS + 1) for argument in node.args]
    symbol = node.operator.symbol
    if symbol in ("**", "^"):
        power = str(node.args[1])
        return max(sizes[0], 2) ** min(int(power), 20) if power.isdecimal() else sum(sizes)
    if symbol == ":":
        return math.prod(sizes)
    return sum(sizes) + (math.prod(sizes) if symbol == "*" else 0)


def _too_many_terms(text: str) -> UsageError:
    return UsageError(
        f"--formula {text[:200]!r} has too many terms, and there may be {_MOST_TERMS}. "
        "Keep only the interactions that your question is about."
    )


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0].rstrip(".")


class Formula:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise UsageError(f"--formula takes text, not {text!r}. {_EXAMPLE}")
        try:
            if _products(DefaultFormulaParser().get_ast(text)) > _MOST_PRODUCTS:
                raise _too_many_terms(text)
            parsed = Parser(text)
            if not isinstance(parsed, SimpleFormula):
                raise UsageError(
                    f"--formula {text!r} has several parts. Give only the right side of a ~, with "
                    "the words in --words and any clusters in --cluster."
                )
            terms = ([f for f in t.factors if f.eval_method.value != "literal"] for t in parsed)
            self._terms = [term for term in terms if term]
            factors = (factor for term in self._terms for factor in term)
            self._expressions = {factor.expr: _expression(factor) for factor in factors}
        except UsageError:
            raise
        except (
            FormulaicError,
            SyntaxError,
            ValueError,
            TypeError,
            IndexError,
            RecursionError,
        ) as error:
            raise UsageError(f"--formula {text!r}: {_first_line(error)}. {_EXAMPLE}") from None
        if len(self._terms) > _MOST_TERMS:
            raise _too_many_terms(text)
        columns = [expression.columns for expression in self._expressions.values()]
        if not (columns and all(columns)):
            raise UsageError(f"--formula {text!r} has a term with no column, or none. {_EXAMPLE}")
        self.columns = {name: "--formula" for names in columns for name in names}

    def design(
        self, columns: Mapping[str, Column], cluster: str | None, options: Options
    ) -> Design:
        """A document that lacks one of the columns is left out."""
        require_values(columns, self.columns | ({cluster: "--cluster"} if cluster else {}))
        factors = {
            name: _factor(name, expression, [columns[c] for c in expression.columns], options)
            for name, expression in self._expressions.items()
        }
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
        for term in terms:
            widths = [factor.values.shape[1] for factor in term if isinstance(factor, Numbers)]
            if math.prod(widths) > _WIDEST:
                raise UsageError(
                    f"--formula multiplies curves into {math.prod(widths):,} columns, and there "
                    f"may be {_WIDEST}. Lower their df."
                )
        groups = np.full(size, -1)
        groups[kept] = combined([own[kept] for own in codes], int(kept.sum()))
        if groups.max() >= _MOST_CELLS:
            raise RobustgramError(
                f"The names in --formula come in {groups.max() + 1:,} combinations, and there may "
                f"be {_MOST_CELLS:,}. Leave out a column, or give it as --cluster."
            )
        return Design(terms, clusters, groups)


def _far(values: Doubles, column: Column, options: Options) -> NDArray[np.bool_]:
    """Which documents' `values` of a column, or of a function of it, are far. They are named."""
    if far_values.is_chosen(column.name, options):
        return np.zeros(len(values), bool)
    is_far = far_values.far_values(values)
    if is_far.any():
        cells = sorted({column.names[code] for code in column.codes[is_far].tolist()})
        warn(
            f"Left out {counted(is_far.sum(), 'document')} whose {column.name!r} is {some(cells)}, "
            "which lies so far from all the other values that it alone would decide the result. "
            + far_values.advice(column.name)
        )
    return is_far


def _evaluated(
    name: str, expression: Expression, columns: list[Column], known: NDArray[np.bool_]
) -> Levels | Doubles:
    """An expression's levels, or its values (n_documents, n_columns), for the `known` documents."""
    is_names = expression.code == "C(v0)" and columns[0].has_codes
    cells = {
        f"v{at}": column.labels if column.kind == "text" or is_names else column.values
        for at, column in enumerate(columns)
    }
    formula = SimpleFormula([Product([ParsedFactor(expression.code, eval_method="python")])])
    try:
        with np.errstate(all="ignore"):
            matrix = formula.get_model_matrix(
                pandas.DataFrame(cells)[known], context={}, output="sparse", ensure_full_rank=False
            )
    except Exception as error:  # the factor is the user's own Python
        fault = _first_line(error.__cause__ or error)
        raise UsageError(f"--formula: {fault}. Check {name}.") from None
    if matrix.shape[0] < known.sum() or not np.isfinite(matrix.data).all() or not known.any():
        raise RobustgramError(
            f"{name} is no number for some values of {columns[0].name!r}. Change it in "
            "--formula, or leave those documents out with --where."
        )
    kind, state = matrix.model_spec.encoder_state[expression.code]
    if kind.value == "categorical":
        codes = np.full(len(known), -1)
        codes[known] = matrix @ np.arange(matrix.shape[1])
        labels = [f"{v:.12g}" if isinstance(v, float) else str(v) for v in state["categories"]]
        return Levels(name, labels, codes)
    values = np.full((len(known), matrix.shape[1]), np.nan)
    values[known] = matrix.toarray()
    return values


def _only_listed(levels: Levels, listed: list[str]) -> Levels:
    """The levels that C() lists, in its order. Documents of any other are left out."""
    places = {plain(label): at for at, label in enumerate(levels.labels)}
    wanted = [
        plain(label).removesuffix(".0") if plain(label) not in places else plain(label)
        for label in listed
    ]
    lacking = [label for label, key in zip(listed, wanted, strict=True) if key not in places]
    if lacking:
        warn(
            f"In {levels.name}, no document has {some(lacking)}. "
            f"The documents have {some(levels.labels, 12)}."
        )
    kept = list(dict.fromkeys(places[key] for key in wanted if key in places))
    ranks = np.full(len(levels.labels) + 1, -1)
    ranks[kept] = np.arange(len(kept))
    codes = ranks[levels.codes]
    unlisted = (codes < 0) & (levels.codes >= 0)
    if unlisted.any():
        others = [label for at, label in enumerate(levels.labels) if at not in kept]
        documents = counted(unlisted.sum(), "document")
        warn(f"Left out {documents} of {some(others)}, which {levels.name} does not list.")
    return Levels(levels.name, [levels.labels[at] for at in kept], codes, unlisted)


def _factor(name: str, expression: Expression, columns: list[Column], options: Options) -> Factor:
    first = columns[0]
    if first.kind == "text" and not expression.code:
        return _sorted(levels_of(first))
    if first.has_codes and not expression.code:
        return factor_of(first)
    if not expression.code:
        is_far = _far(first.values, first, options)
        return replace(factor_of(first, is_far), explained=is_far)
    known = np.all([[bool(label) for label in column.labels] for column in columns], axis=0)
    found = _evaluated(name, expression, columns, known)
    if isinstance(found, Levels):
        return found if expression.levels is None else _only_listed(found, expression.levels)
    is_curve = found.shape[1] > 1
    is_far = _far(first.values if is_curve else found[:, 0], first, options)
    if is_far.any():  # a spline's knots, or a mean, must not depend on them
        found = _evaluated(name, expression, columns, known & ~is_far)
        assert not isinstance(found, Levels)
    if is_curve:
        numbers = numbers_of(name, found, first.values, first.show, expression.columns)
    else:
        numbers = numbers_of(name, found, found[:, 0], "{:.4g}".format, expression.columns)
    return replace(numbers, explained=is_far)


def _sorted(levels: Levels) -> Levels:
    """The levels in alphabetical order, as in R."""
    order = sorted(range(len(levels.labels)), key=lambda at: levels.labels[at].casefold())
    ranks = np.append(np.argsort(order), -1).astype(np.int64)
    return Levels(levels.name, [levels.labels[at] for at in order], ranks[levels.codes])
