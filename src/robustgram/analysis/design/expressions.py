"""Read one factor of a formula, such as np.log(age) or C(party), and find the columns in it."""

import ast
import re
from dataclasses import dataclass

from ...runtime.errors import UsageError

MOST_COLUMNS = 50  # that a spline or a polynomial may have
_BACKTICKS = re.compile("`([^`]*)`")
_MODULES = ("np", "numpy")
_ACCESSORS = ("str", "dt")  # of pandas, as in party.str.lower()
_BASES = ("bs", "cr", "cs", "cc", "poly")  # the functions that give several columns


@dataclass(frozen=True)
class Expression:
    # Python code with v0, v1 and so on for the columns, so that no column is taken for a function.
    # It is empty if the factor is the bare name of a column.
    code: str
    columns: list[str]  # the names of v0, v1 and so on
    levels: list[str] | None = None  # those that C() lists


def _dotted_name(node: ast.expr) -> list[str]:
    """The parts of a name such as meta.board, or none if the node is something else."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        start = _dotted_name(node.value)
        return [*start, node.attr] if start else []
    return []


def _is_call(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


class _Renamer(ast.NodeTransformer):
    """Renames the columns of an expression to v0, v1 and so on, and lists them in `columns`.

    It also refuses what would take too long to work out. `text` is the factor, for messages.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self.columns: list[str] = []

    def _variable(self, column: str) -> ast.Name:
        if column not in self.columns:
            self.columns.append(column)
        return ast.Name(f"v{self.columns.index(column)}", ast.Load())

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._variable(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        parts = _dotted_name(node)
        if not parts or node.attr in _ACCESSORS:
            return self.generic_visit(node)  # any column is in what stands before the dot
        if parts[0] in _MODULES:  # as in np.pi
            return node
        return self._variable(".".join(parts))  # a column with a dot in its name

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Rename the columns among a call's arguments, and leave the function's name alone."""
        if _is_call(node, "Q"):  # Q("my column") quotes a name
            return self._variable(str(ast.literal_eval(node.args[0])))
        if _is_call(node, "C") and (len(node.args) > 1 or node.keywords):
            raise UsageError(
                f"--formula: in {self._text}, C() must come first to have arguments. Write C(...) "
                "around the whole term, or give it only the column's name."
            )
        if _is_call(node, *_BASES):
            self._check_size(node)
        function_name = _dotted_name(node.func)
        is_of_module = bool(function_name) and function_name[0] in _MODULES
        if isinstance(node.func, ast.Attribute) and not is_of_module:
            node.func.value = self.visit(node.func.value)  # a method of a column
        node.args = [self.visit(argument) for argument in node.args]
        for keyword in node.keywords:
            keyword.value = self.visit(keyword.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """Turn a power's integer base into a float, so 9**9**9 overflows and does not hang."""
        base = node.left
        is_power = isinstance(node.op, ast.Pow)
        if is_power and isinstance(base, ast.Constant) and type(base.value) is int:
            base.value = float(base.value)
        return self.generic_visit(node)

    def _check_size(self, call: ast.Call) -> None:
        """Refuse a curve of too many columns. Its size is a keyword, or its second argument."""
        sizes = [keyword.value for keyword in call.keywords if keyword.arg in ("df", "degree")]
        for size in [*call.args[1:2], *sizes]:
            # A size that is not written out could be anything, so it counts as too large.
            number = size.value if isinstance(size, ast.Constant) else float("inf")
            if isinstance(number, int | float) and number > MOST_COLUMNS:
                raise UsageError(
                    f"--formula: in {self._text}, df and degree must be plain numbers up to "
                    f"{MOST_COLUMNS}. A curve seldom needs more than 5."
                )


def read_expression(text: str) -> Expression:
    """Parse a factor. Text that is no expression raises `SyntaxError` or `ValueError`."""
    quoted = _BACKTICKS.sub(lambda name: f"Q({name[1]!r})", text)
    tree = ast.parse(quoted.strip(), mode="eval").body
    levels = None
    if isinstance(tree, ast.Call) and _is_call(tree, "C"):
        # Of the further arguments of C(), only `levels` is kept. The others choose contrasts, which
        # make no difference, since a term is tested as a whole.
        for keyword in tree.keywords:
            if keyword.arg == "levels":
                levels = list(map(str, ast.literal_eval(keyword.value)))
        tree.args = tree.args[:1]
        tree.keywords = []
    renamer = _Renamer(text)
    code = ast.unparse(renamer.visit(tree))
    return Expression(code, renamer.columns, levels)
