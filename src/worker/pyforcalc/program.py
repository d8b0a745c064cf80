"""A cell's code: compiled once, and run in a fresh namespace for each call."""

from __future__ import annotations

import builtins
import sys

from pyforcalc.errors import CalcError, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType
    from typing import Any

FILENAME = "<cell>"

READY_MODULES = {
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "sp": "sympy",
    "st": "scipy.stats",
    "sm": "statsmodels.api",
    "dt": "datetime",
    **{name: name for name in ("math", "re", "random", "statistics", "collections", "itertools", "json", "csv")},
}


class Program:
    """`source` is the text that runs, after any repair. `unavailable` says why a ready module didn't load."""

    def __init__(self, code: str) -> None:
        self.source = code
        self.unavailable: dict[str, str] = {}
        self.defines_functions = False
        self._statements: CodeType | None = None
        self._expression: CodeType | None = None
        self._unloaded: list[str] | None = None
        self._seed: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins, "CalcError": CalcError}

    def run(self, ranges: Sequence[object]) -> object:
        if self._unloaded != []:
            self._prepare()
        namespace = self._seed.copy()
        namespace["ranges"] = ranges
        namespace["data"] = ranges[0] if len(ranges) == 1 else ranges or None
        if self._statements:
            exec(self._statements, namespace)
        value = eval(self._expression, namespace) if self._expression else None
        return namespace.get("result", value)

    def _prepare(self) -> None:
        if self._unloaded is None:
            self._compile_or_repair()
            self._unloaded = self._ready_names()
        for name in list(self._unloaded):
            module = READY_MODULES[name]
            try:
                __import__(module)
            except Exception as error:
                # The code may never reach the name, so this is no failure yet.
                self.unavailable[name] = f"{name} needs {module}, which {sys.executable} can't import: {error}"
            else:
                self._seed[name] = sys.modules[module]
                self._unloaded.remove(name)
                self.unavailable.pop(name, None)

    def _compile_or_repair(self) -> None:
        if not self.source.strip():
            raise Refusal("The code is blank")
        try:
            self._compile(self.source)
        except SyntaxError:
            from pyforcalc.repair import repairs

            for source in repairs(self.source):
                try:
                    self._compile(source)
                except SyntaxError:
                    continue
                self.source = source
                return
            raise

    def _compile(self, source: str) -> None:
        try:
            self._expression = compile(source, FILENAME, "eval", dont_inherit=True)
            return
        except SyntaxError:
            pass
        from pyforcalc.syntax import compile_cell

        self._statements, self._expression = compile_cell(source, FILENAME)
        self.defines_functions = type(self._statements) in map(type, self._statements.co_consts)

    def _ready_names(self) -> list[str]:
        mentioned = READY_MODULES.keys() & (_names_in(self._statements) | _names_in(self._expression))
        if not mentioned:
            return []
        from pyforcalc.syntax import free_names

        return sorted(mentioned & free_names(self.source, FILENAME))


def _names_in(code: CodeType | None) -> set[str]:
    """Global and attribute names, also in nested functions."""
    if code is None:
        return set()
    return set(code.co_names).union(*[_names_in(inner) for inner in code.co_consts if type(inner) is type(code)])
