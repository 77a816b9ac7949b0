"""The design of `regress`: the terms of a formula, which the library formulaic parses."""

import math
from collections.abc import Mapping
from typing import Any

import formulaic
import numpy as np
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode

from ...options import Options
from ...runtime.arrays import Bools, Longs
from ...runtime.errors import RobustgramError, UsageError, list_some
from ...text.columns import Column
from ..numeric.codes import combine_codes
from .columns import complete_cases, factor_of, levels_of, require_values
from .design import LEFT_OUT, Design
from .expressions import Expression, read_expression
from .factors import Factor, Levels, Numbers, Term
from .formula_factors import first_line, make_factor
from .groups import MOST_GROUPS
from .roles import ColumnRoles

_EXAMPLE = 'Write it as in "party * gender + age", with `backticks` around a name that has spaces.'
_MOST_TERMS = 200
_MOST_PRODUCTS = 5000  # terms that multiplying out may give, before equal ones are merged
_MOST_COLUMNS = 200  # of an interaction of curves
_MOST_CELLS = 10_000  # combinations of categories
_PARSING_FAULTS = (FormulaicError, SyntaxError, ValueError, TypeError, IndexError, RecursionError)


class Formula:
    """A formula that has been parsed and checked, which is done before the corpus is read."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise UsageError(f"--formula takes text, not {text!r}. {_EXAMPLE}")
        self._terms: list[list[str]] = []  # each as the names of its factors
        self._expressions: dict[str, Expression] = {}  # by the name of the factor
        try:
            self._parse(text)
        except UsageError:
            raise
        except _PARSING_FAULTS as error:
            raise UsageError(f"--formula {text!r}: {first_line(error)}. {_EXAMPLE}") from None

        if len(self._terms) > _MOST_TERMS:
            raise _too_many_terms(text)
        expressions = self._expressions.values()
        if not expressions or not all(expression.columns for expression in expressions):
            raise UsageError(
                f"--formula {text!r} has a term with no column, or has no term at all. {_EXAMPLE}"
            )

    def _parse(self, text: str) -> None:
        if _count_products(DefaultFormulaParser().get_ast(text)) > _MOST_PRODUCTS:
            raise _too_many_terms(text)
        parsed = formulaic.Formula(text)
        if not isinstance(parsed, formulaic.SimpleFormula):
            raise UsageError(
                f"--formula {text!r} has several parts. Give only what would stand to the right of "
                "a ~. Name the words with --words, and any column of sources with --cluster."
            )
        for term in parsed:
            # The intercept is the literal 1. Every fit has one anyway.
            factors = [factor for factor in term.factors if factor.eval_method.value != "literal"]
            if factors:
                self._terms.append([factor.expr for factor in factors])
            for factor in factors:
                self._expressions[factor.expr] = _expression_of(factor)

    def needed_columns(self, roles: ColumnRoles) -> dict[str, str]:
        """The name of each column that the design needs, with its flag: {"age": "--formula"}."""
        flag_of_column: dict[str, str] = {}
        for expression in self._expressions.values():
            flag_of_column |= dict.fromkeys(expression.columns, "--formula")
        return roles.needed_columns | flag_of_column

    def design(self, columns: Mapping[str, Column], roles: ColumnRoles, options: Options) -> Design:
        """The design for these `columns`. A document that lacks one of them is left out."""
        require_values(columns, self.needed_columns(roles))
        factors = {}
        for name, expression in self._expressions.items():
            its_columns = [columns[column_name] for column_name in expression.columns]
            factors[name] = make_factor(name, expression, its_columns, options)
        controls = [factor_of(columns[name]) for name in roles.controls if name not in factors]
        clusters = levels_of(columns[roles.cluster]) if roles.cluster else None

        n_documents = len(next(iter(columns.values())).codes)
        is_complete = complete_cases([*factors.values(), *controls, clusters], n_documents)
        for name, factor in factors.items():
            _check_levels(name, factor)
        if not is_complete.any():
            raise RobustgramError(
                f"No document has a value in all of the columns {list_some(list(columns))}, so "
                "there is nothing to compare. Fill in the empty cells, or leave out one of the "
                "columns."
            )

        terms = [tuple(factors[name] for name in names) for names in self._terms]
        for term in terms:
            _check_width(term)
        groups = _combinations(list(factors.values()), is_complete)
        return Design(terms, clusters, groups, controls=[(control,) for control in controls])


def _expression_of(parsed_factor: Any) -> Expression:
    if parsed_factor.eval_method.value == "lookup":  # it is the bare name of a column
        return Expression(code="", columns=[parsed_factor.expr])
    return read_expression(parsed_factor.expr)


def _count_products(node: Any) -> float:
    """The most terms that multiplying out a node of a formula's syntax tree may give."""
    if not isinstance(node, ASTNode):
        return 1
    counts = [min(_count_products(argument), _MOST_PRODUCTS + 1) for argument in node.args]
    symbol = node.operator.symbol
    if symbol == ":":  # (a + b):c gives a:c + b:c
        return math.prod(counts)
    if symbol == "*":  # a * b gives a + b + a:b
        return sum(counts) + math.prod(counts)
    if symbol in ("**", "^") and str(node.args[1]).isdecimal():
        power = min(int(str(node.args[1])), 20)  # 2 to that power is already too many
        count: float = max(counts[0], 2) ** power
        return count
    return sum(counts)


def _too_many_terms(text: str) -> UsageError:
    return UsageError(
        f"--formula {text[:200]!r} has too many terms: the limit is {_MOST_TERMS}. Keep only the "
        "interactions that your question is about."
    )


def _check_levels(name: str, factor: Factor) -> None:
    if len(factor.labels) < 2:
        has = f"only the value {factor.labels[0]!r}" if factor.labels else "no values"
        raise RobustgramError(
            f"The term {name!r} has {has}, so there is nothing to compare. Leave it out of "
            "--formula."
        )
    if len(factor.labels) > MOST_GROUPS:
        raise RobustgramError(
            f"The term {name!r} has {len(factor.labels):,} values, such as "
            f"{list_some(factor.labels)}, and the limit is {MOST_GROUPS:,}. If the values are "
            "sources, such as authors, give the column as --cluster instead."
        )


def _check_width(term: Term) -> None:
    n_columns = math.prod(factor.values.shape[1] for factor in term if isinstance(factor, Numbers))
    if n_columns > _MOST_COLUMNS:
        raise UsageError(
            f"--formula multiplies curves into {n_columns:,} columns, and the limit is "
            f"{_MOST_COLUMNS}. Give the curves a lower df."
        )


def _combinations(factors: list[Factor], is_complete: Bools) -> Longs:
    """Each document's combination of all the categorical factors, or LEFT_OUT."""
    codes = [factor.codes[is_complete] for factor in factors if isinstance(factor, Levels)]
    combinations = np.full(len(is_complete), LEFT_OUT)
    combinations[is_complete] = combine_codes(codes, int(is_complete.sum()))
    n_combinations = combinations.max() + 1
    if n_combinations > _MOST_CELLS:
        raise RobustgramError(
            f"The values of the columns in --formula come in {n_combinations:,} combinations, and "
            f"the limit is {_MOST_CELLS:,}. Leave out a column, or give it as --cluster."
        )
    return combinations
