"""Work out one factor of a formula, such as party, np.log(age) or C(year), for every document."""

from dataclasses import replace
from typing import Any

import formulaic
import numpy as np
import pandas
from formulaic.parser import types as formulaic_types

from ...options import Options
from ...runtime.arrays import Bools, Doubles
from ...runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from ...text.columns import Column
from ...text.tables import plain
from . import far_values
from .columns import factor_of, levels_of, numbers_of
from .expressions import Expression
from .factors import Factor, Levels, Numbers


def first_line(error: BaseException) -> str:
    """What another library's error says, in a form that fits into one of our messages."""
    return str(error).partition("\n")[0].rstrip(".")


def make_factor(
    name: str, expression: Expression, columns: list[Column], options: Options
) -> Factor:
    """The factor that an expression gives. `columns` are those that the expression names."""
    if not expression.code:  # the factor is the bare name of a column
        return _plain_factor(columns[0], options)

    has_values = np.ones(len(columns[0].codes), bool)
    for column in columns:
        has_values &= np.array([bool(label) for label in column.labels])
    result = _evaluate(name, expression, columns, has_values)
    if not isinstance(result, Levels):
        return _numeric_factor(name, expression, columns, result, options)
    if expression.levels is None:
        return result
    return _only_listed(result, expression.levels)


def _plain_factor(column: Column, options: Options) -> Factor:
    if column.kind == "text":
        return _in_alphabetical_order(levels_of(column))
    if column.has_codes:  # its numbers are labels, such as 1.1 and 1.10, so none can be far off
        return factor_of(column)
    is_far = _find_far_values(column.values, column, options)
    return replace(factor_of(column, is_far), already_reported=is_far)


def _in_alphabetical_order(levels: Levels) -> Levels:
    """The levels in the order that R would give them."""
    order = sorted(range(len(levels.labels)), key=lambda code: levels.labels[code].casefold())
    return _select_levels(levels, order)


def _select_levels(levels: Levels, chosen: list[int]) -> Levels:
    """Only the `chosen` levels, in that order. The documents of the others get no value."""
    # A document without a value has the code −1, which picks the extra last entry, and so stays −1.
    new_codes = np.full(len(levels.labels) + 1, -1)
    new_codes[chosen] = np.arange(len(chosen))
    return Levels(levels.name, [levels.labels[code] for code in chosen], new_codes[levels.codes])


def _numeric_factor(
    name: str, expression: Expression, columns: list[Column], values: Doubles, options: Options
) -> Numbers:
    """The factor for the `values` (n_documents, n_columns) that an expression gave."""
    first_column = columns[0]
    is_curve = values.shape[1] > 1  # such as a spline
    # A curve's far values are looked for in the column behind it, such as the year.
    judged_values = first_column.values if is_curve else values[:, 0]
    if not np.isfinite(judged_values).any():
        raise UsageError(
            f"--formula: {name} is a curve, which needs a column of numbers or dates, and "
            f"{first_column.name!r} has none. Put the numbers in a column of their own."
        )
    is_far = _find_far_values(judged_values, first_column, options)
    if is_far.any():  # a spline's knots, or a mean, must not depend on the far values
        has_values = ~np.isnan(values[:, 0])
        without_far = _evaluate(name, expression, columns, has_values & ~is_far)
        assert not isinstance(without_far, Levels)
        values = without_far

    if is_curve:
        numbers = numbers_of(name, values, judged_values, first_column.show, expression.columns)
    else:
        numbers = numbers_of(name, values, values[:, 0], "{:.4g}".format, expression.columns)
    return replace(numbers, already_reported=is_far)


def _find_far_values(values: Doubles, column: Column, options: Options) -> Bools:
    """Which documents' `values`, which come from `column`, lie far off. Those get a warning."""
    if far_values.is_chosen(column.name, options):
        return np.zeros(len(values), bool)
    is_far = far_values.far_values(values)
    if is_far.any():
        cells = sorted({column.names[code] for code in column.codes[is_far].tolist()})
        warn(
            f"Left out {counted(is_far.sum(), 'document')} whose {column.name!r} is "
            f"{list_some(cells)}, which lies so far from all the other values that it alone would "
            "decide the result. " + far_values.advice(column.name)
        )
    return is_far


def _evaluate(
    name: str, expression: Expression, columns: list[Column], is_used: Bools
) -> Levels | Doubles:
    """An expression's levels if it is categorical, or else its values (n_documents, n_columns).

    Only the documents that `is_used` (n_documents,) marks get a value.
    """
    matrix = _model_matrix(name, expression, columns, is_used)
    has_lost_rows = matrix.shape[0] < is_used.sum()  # formulaic drops the rows that give NaN
    if has_lost_rows or not np.isfinite(matrix.data).all() or not is_used.any():
        raise RobustgramError(
            f"{name} is no number for some values of {columns[0].name!r}, as happens with the "
            "logarithm of 0. Change that term in --formula, or leave those documents out with "
            "--where."
        )

    kind, state = matrix.model_spec.encoder_state[expression.code]
    if kind.value == "categorical":
        codes = np.full(len(is_used), -1)
        # Each row has a single 1, so this product gives the number of the column that has it.
        codes[is_used] = matrix @ np.arange(matrix.shape[1])
        return Levels(name, [_label(category) for category in state["categories"]], codes)
    values = np.full((len(is_used), matrix.shape[1]), np.nan)
    values[is_used] = matrix.toarray()
    return values


def _label(category: object) -> str:
    return f"{category:.12g}" if isinstance(category, float) else str(category)


def _model_matrix(name: str, expression: Expression, columns: list[Column], is_used: Bools) -> Any:
    """Let formulaic run the expression, which gives a sparse row for each used document."""
    # In C(code), the codes 1.1 and 1.10 must stay apart, so they are passed as text.
    keeps_codes = expression.code == "C(v0)" and columns[0].has_codes
    variables = {}
    for number, column in enumerate(columns):
        is_text = column.kind == "text" or keeps_codes
        variables[f"v{number}"] = column.labels if is_text else column.values
    table = pandas.DataFrame(variables)[is_used]

    factor = formulaic_types.Factor(expression.code, eval_method="python")
    formula = formulaic.SimpleFormula([formulaic_types.Term([factor])])
    try:
        with np.errstate(all="ignore"):
            return formula.get_model_matrix(
                table, context={}, output="sparse", ensure_full_rank=False
            )
    except Exception as error:  # the factor is the user's own Python, which may raise anything
        fault = first_line(error.__cause__ or error)
        raise UsageError(f"--formula: {fault}. Check {name}.") from None


def _only_listed(levels: Levels, listed: list[str]) -> Levels:
    """The levels that C() lists, in its order. The documents of any other are left out."""
    code_of_label = {plain(label): code for code, label in enumerate(levels.labels)}
    chosen: list[int] = []
    lacking = []
    for label in listed:
        key = plain(label)
        if key not in code_of_label:
            key = key.removesuffix(".0")  # 1900.0 is the level 1900
        if key not in code_of_label:
            lacking.append(label)
        elif code_of_label[key] not in chosen:
            chosen.append(code_of_label[key])
    if lacking:
        warn(
            f"In {levels.name}, no document has {list_some(lacking)}, so the result says nothing "
            f"of that. The documents have {list_some(levels.labels, most=12)}. Check the spelling "
            "in --formula."
        )

    selected = _select_levels(levels, chosen)
    is_unlisted = selected.is_missing() & ~levels.is_missing()
    if is_unlisted.any():
        others = [label for code, label in enumerate(levels.labels) if code not in chosen]
        documents = counted(is_unlisted.sum(), "document")
        warn(
            f"Left out {documents} of {list_some(others)}, which {levels.name} does not list. To "
            "include those documents, add their values to the list in --formula."
        )
    return replace(selected, already_reported=is_unlisted)
