"""Finds conditions that are true whatever the values."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_COMPARISONS: dict[type, Callable[[Any, Any], object]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_UNKNOWN = object()


def always_true_part(test: ast.expr, may_filter_nan: bool = False) -> ast.expr | None:
    """The test itself, or an operand of its `and`, `or` or `not`. With `may_filter_nan`, `x == x` has a use."""
    if _is_true(test, may_filter_nan):
        return test
    operands = test.values if isinstance(test, ast.BoolOp) else filter(None, [_negated(test)])
    return next(filter(None, (always_true_part(each, may_filter_nan) for each in operands)), None)


def _is_true(node: ast.expr, may_filter_nan: bool) -> bool:
    if isinstance(node, ast.BoolOp):
        truths = [_is_true(each, may_filter_nan) for each in node.values]
        return all(truths) if isinstance(node.op, ast.And) else any(truths) or _covers_every_case(node.values)
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        return all(_holds(*step, may_filter_nan) for step in zip(sides, node.ops, sides[1:]))
    if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
        return any(not isinstance(each, ast.Starred) for each in node.elts)
    if operand := _negated(node):
        return not _literal(operand)
    value = _literal(node)
    return isinstance(node, (ast.Lambda, ast.GeneratorExp)) or (value is not _UNKNOWN and bool(value))


def _holds(left: ast.expr, comparison: ast.cmpop, right: ast.expr, may_filter_nan: bool) -> bool:
    if isinstance(comparison, (ast.Eq, ast.LtE, ast.GtE, ast.Is)) and _are_same(left, right):
        return not may_filter_nan
    # If the least length passes a lower bound, every length does.
    first = 0 if _is_length(left) and isinstance(comparison, (ast.Gt, ast.GtE)) else _literal(left)
    second = 0 if _is_length(right) and isinstance(comparison, (ast.Lt, ast.LtE)) else _literal(right)
    with suppress(KeyError, TypeError):
        return _UNKNOWN not in (first, second) and bool(_COMPARISONS[type(comparison)](first, second))
    return False


def _covers_every_case(alternatives: list[ast.expr]) -> bool:
    """As `x or not x` and `x != 1 or x != 2` do."""
    for negated in filter(None, map(_negated, alternatives)):
        if any(_are_same(negated, each) for each in alternatives):
            return True
    excluded = [
        (each.left, value)
        for each in alternatives
        if isinstance(each, ast.Compare) and list(map(type, each.ops)) == [ast.NotEq]
        if (value := _literal(each.comparators[0])) is not _UNKNOWN
    ]
    return any(one != other and _are_same(left, right) for (left, one), (right, other) in zip(excluded, excluded[1:]))


def _are_same(left: ast.expr, right: ast.expr) -> bool:
    """Two calls may give different values."""
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(left))
    return type(left) is type(right) and not has_call and ast.dump(left) == ast.dump(right)


def _negated(node: ast.expr) -> ast.expr | None:
    return node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not) else None


def _is_length(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "len"


def _literal(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, OverflowError):
        return _UNKNOWN
