"""A Python cell that only does arithmetic on single cells. It can leave nothing behind, so it needs no stage."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable

from pyforcalc.convert.to_lists import plain_number
from pyforcalc.run import script
from pyforcalc.run.excel import hooks
from pyforcalc.run.notebook.cell_code import MARK, CellCode

_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Constant)
_OPERATORS = (ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.Load)
_BUILTINS = frozenset(("abs", "float", "int", "max", "min", "round"))


class _NotArithmetic(Exception):
    pass


class _ArgumentsForXl(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id not in script.current.names:
            if node.func.id == "xl" and len(node.args) == 1 and not node.keywords:
                if mark := MARK.fullmatch(str(getattr(node.args[0], "value", ""))):
                    return ast.parse(f"plain(number{mark[1]})", mode="eval").body
            elif node.func.id in _BUILTINS and not node.keywords:
                return ast.Call(node.func, [self.visit(each) for each in node.args], [])  # type: ignore[misc]
        if isinstance(node, _OPERATIONS + _OPERATORS):
            return self.generic_visit(node)
        raise _NotArithmetic


def as_arithmetic(code: CellCode, count: int) -> Callable[..., object] | None:
    """For a cell that has run with `count` single cells and no links: its code as a function of their numbers.

    That function gives NotImplemented where the cell would fail, since only a real run can describe the failure.
    """
    if script.current.follows_excel or hooks.chosen != hooks.DEFAULTS:
        return None
    statements = code.parse(code.source).body
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        return None
    try:
        expression = ast.unparse(_ArgumentsForXl().visit(statements[0].value))
        parameters = ", ".join(f"number{index + 1}" for index in range(count))
        calculate = eval(f"lambda {parameters}: ({expression})", {"__builtins__": builtins, "plain": plain_number})
    except (_NotArithmetic, RecursionError):
        return None

    def run(*numbers: float) -> object:
        try:
            return calculate(*numbers)
        except Exception:
            return NotImplemented

    return run
