"""In a shared namespace, notes a cell that reads another's name with no reference that would make Calc update it.

The worker doesn't know which cells a formula refers to. It sees their values, so an argument that holds what the other
cell gave counts as a reference to it.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from pyforcalc.convert.recognize import RangeBase
from pyforcalc.notes import note
from pyforcalc.run.program import READY_MODULES
from pyforcalc.run.quiet_parse import statements_of

_MOST_REMEMBERED = 1024
_MOST_CELLS_SEARCHED = 1024
_OWN_NAMES = frozenset(("data", "ranges", *READY_MODULES))
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Stands for a result, such as a table or a date, that a cell may show in many ways.
_ANY_VALUE = object()


class _Code:
    """What is known of the cells that have one source."""

    def __init__(self, source: str) -> None:
        self.reads, self.binds = _reads_and_binds(source)
        self.results: set[object] = set()
        # The code of the cells that these refer to, directly or through others.
        self.follows: set[_Code] = set()


class StaleReads:
    def __init__(self) -> None:
        self._by_source: dict[str, _Code] = {}
        self._setters: dict[str, _Code] = {}

    def review(self, source: str, arguments: Sequence[object], value: object) -> None:
        code = self._by_source.get(source)
        if code is None:
            if len(self._by_source) >= _MOST_REMEMBERED:
                return
            code = self._by_source[source] = _Code(source)
            code.follows = self._referred_to(arguments)
        for name in code.reads:
            setter = self._setters.get(name, code)
            if setter is not code and setter not in code.follows:
                code.follows |= self._referred_to(arguments)
                if setter not in code.follows:
                    note(
                        f"{name} comes from another cell, so this one goes stale unless it refers to that cell. "
                        "Pass that cell as an argument, or use Python cells, which follow each other's names."
                    )
        for name in code.binds:
            self._setters[name] = code
        code.results.add(_as_argument(value) if len(code.results) < _MOST_REMEMBERED else _ANY_VALUE)

    def _referred_to(self, arguments: Sequence[object]) -> set[_Code]:
        values: set[object] = set()
        for argument in arguments:
            grid = argument._grid if isinstance(argument, RangeBase) else None
            if not isinstance(argument, RangeBase) or (grid and grid.rows * grid.columns > _MOST_CELLS_SEARCHED):
                return set(self._by_source.values())
            values.add(_ANY_VALUE)
            values.update(_as_argument(cell) for row in argument.values if type(row) is list for cell in row)
        direct = [code for code in self._by_source.values() if not values.isdisjoint(code.results)]
        return set(direct).union(*[code.follows for code in direct])


def _as_argument(value: object) -> object:
    """A hash, so that no long text is kept. Calc hands over a lone blank as 0."""
    if value is None or type(value) is str:
        return hash(value or 0)
    return hash(value) if isinstance(value, (int, float)) else _ANY_VALUE


def _reads_and_binds(source: str) -> tuple[list[str], set[str]]:
    """The names that the code takes from the namespace, and those that it puts there."""
    reads: set[str] = set()
    binds: set[str] = set()
    imported: set[str] = set()
    for statement in statements_of(source):
        nodes = list(ast.walk(statement))
        imported.update(node.asname or node.name.partition(".")[0] for node in nodes if isinstance(node, ast.alias))
        loaded = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        bound = _bound_by(statement)
        inner = {node.arg for node in nodes if isinstance(node, ast.arg)}
        inner.update(node.name for node in nodes if isinstance(node, ast.ExceptHandler) and node.name)
        inner.update(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        if isinstance(statement, (ast.Assign, ast.AugAssign)):
            # These read their value before they bind.
            inner -= bound
            loaded |= bound if isinstance(statement, ast.AugAssign) else set()
        reads |= loaded - inner - binds - imported
        binds |= bound
    return sorted(reads - _OWN_NAMES), binds - _OWN_NAMES


def _bound_by(statement: ast.AST) -> set[str]:
    names = set()
    pending = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            names.add(node.name)
        if not isinstance(node, _SCOPES + _COMPREHENSIONS):
            pending += ast.iter_child_nodes(node)
    return names
