"""A cell's code: compiled once, and run for each call."""

from __future__ import annotations

import builtins
import sys

from pyforcalc.errors import CalcError, Refusal
from pyforcalc.run.review import prepare_review

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping
    from types import CodeType
    from typing import Any

FILENAME = "<cell>"
SCRIPT_FILENAME = "<initialization script>"

READY_MODULES = {
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "sp": "sympy",
    "st": "scipy.stats",
    "sm": "statsmodels.api",
    "dt": "datetime",
    "pyforcalc": "pyforcalc",
    **{name: name for name in ("math", "re", "random", "statistics", "collections", "itertools", "json", "csv")},
}

# Why the script of a workbook from Excel couldn't import each of these names. No ready module takes their place.
failed_imports: dict[str, str] = {}


class Program:
    """`source` is the text that runs, after any repair. `unavailable` says why a ready module didn't load."""

    def __init__(self, code: str, filename: str = FILENAME) -> None:
        self.source = code
        self.filename = filename
        self.names: set[str] = set()
        self.unavailable: dict[str, str] = {}
        self.defines_functions = False
        self._statements: CodeType | None = None
        self._expression: CodeType | None = None
        self._free_names: set[str] | None = None
        self._unloaded: list[str] | None = None
        self._seed: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins, "CalcError": CalcError}

    def ready_names(self, defined: Container[str] = ()) -> dict[str, Any]:
        """A new namespace with what is ready without an import. Names that are `defined` elsewhere aren't loaded."""
        if self._unloaded != []:
            self._prepare(defined)
        return self._seed.copy()

    def run(self, namespace: dict[str, Any], top_level: Mapping[str, Any] | None = None) -> object:
        """The value of the last statement. Call `ready_names` first."""
        if self._statements:
            exec(self._statements, namespace, top_level)
        return eval(self._expression, namespace, top_level) if self._expression else None

    def ready_module(self, name: str) -> object | None:
        if name in failed_imports:
            return None
        module = READY_MODULES[name]
        try:
            __import__(module)
        except Exception as error:
            # The code may never reach the name, so this is no failure yet.
            self.unavailable[name] = f"{name} needs {module}, which {sys.executable} can't import: {error}"
            return None
        self.unavailable.pop(name, None)
        return sys.modules[module]

    def free_names(self) -> set[str]:
        """The names that the code may read before it has bound them itself."""
        if self._free_names is None:
            from pyforcalc.run.syntax import free_names

            self._free_names = free_names(self.source, self.filename)
        return self._free_names

    def compile_or_repair(self) -> None:
        """Settles `source`. It imports no ready module, and runs nothing."""
        if not self.source.strip():
            raise Refusal("The code is blank")
        prepare_review(self.source)
        try:
            self._compile(self.source)
        except SyntaxError:
            from pyforcalc.run.repair import repairs

            for source in repairs(self.source):
                try:
                    self._compile(source)
                except SyntaxError:
                    continue
                self.source = source
                return
            raise

    def _prepare(self, defined: Container[str]) -> None:
        if self._unloaded is None:
            self.compile_or_repair()
            self.names = _names_in(self._statements) | _names_in(self._expression)
            if "xl" in self.names and "xl" not in defined and self.filename != SCRIPT_FILENAME:
                self._refuse_calls_of_xl()
            mentioned = READY_MODULES.keys() & self.names
            self._unloaded = sorted(mentioned and mentioned & self.free_names())
        for name in [name for name in self._unloaded if name not in defined]:
            if module := self.ready_module(name):
                self._seed[name] = module
                self._unloaded.remove(name)

    def _refuse_calls_of_xl(self) -> None:
        from pyforcalc.run.notebook.scopes import calls_undefined_xl

        if calls_undefined_xl(self.source):
            raise Refusal(
                'xl works only in a Python cell: write =PY.CELL("..."), '
                "or PY with no other argument as the whole formula"
            )

    def _compile(self, source: str) -> None:
        try:
            self._expression = compile(source, self.filename, "eval", dont_inherit=True)
            return
        except SyntaxError:
            pass
        from pyforcalc.run.syntax import compile_cell

        self._statements, self._expression = compile_cell(source, self.filename)
        self.defines_functions = type(self._statements) in map(type, self._statements.co_consts)


def _names_in(code: CodeType | None) -> set[str]:
    """Global and attribute names, also in nested functions."""
    if code is None:
        return set()
    return set(code.co_names).union(*[_names_in(inner) for inner in code.co_consts if type(inner) is type(code)])
