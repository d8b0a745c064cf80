"""The script of a workbook from Excel. It imports Excel's libraries, whether or not the workbook uses them."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyforcalc.run.program import SCRIPT_FILENAME, Program, failed_imports
from pyforcalc.run.syntax import compile_tree

_GUARD = "__optional_import__"


class Initialization(Program):
    """A top-level import that fails leaves its names unbound, so that only the code that uses one fails."""

    def __init__(self, code: str) -> None:
        super().__init__(code, SCRIPT_FILENAME)
        self._seed[_GUARD] = _optional_import
        self.unavailable = failed_imports

    def _compile(self, source: str) -> None:
        tree = ast.parse(source, self.filename)
        tree.body = [guarded for statement in tree.body for guarded in _guarded(statement)]
        self._statements, self._expression = compile_tree(ast.fix_missing_locations(tree), self.filename)


def _guarded(statement: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            single = ast.copy_location(ast.Import([alias]), statement)
            yield _in_guard(single, alias.name, [alias.asname or alias.name.partition(".")[0]])
    elif isinstance(statement, ast.ImportFrom) and statement.module != "__future__" and statement.names[0].name != "*":
        yield _in_guard(statement, statement.module or ".", [alias.asname or alias.name for alias in statement.names])
    else:
        yield statement


def _in_guard(statement: ast.stmt, module: str, names: list[str]) -> ast.stmt:
    guard = ast.Call(ast.Name(_GUARD, ast.Load()), [ast.Constant(text) for text in (module, *names)], [])
    return ast.copy_location(ast.With([ast.withitem(guard)], [statement]), statement)


def _optional_import(module: str, *names: str) -> Any:
    # It is among the script's names. With a decorator's closure, `Script.copy_plain_names` would give up on them.
    return _recording_failure(module, names)


@contextmanager
def _recording_failure(module: str, names: tuple[str, ...]) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        for name in names:
            failed_imports[name] = f"{name} needs {module}, which {sys.executable} can't import: {error}"
