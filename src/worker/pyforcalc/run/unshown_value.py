"""In `PY`, the variable `result` wins over the last expression. This notes an expression that was meant to be shown."""

from __future__ import annotations

import ast
from functools import lru_cache

from pyforcalc.notes import note
from pyforcalc.run.quiet_parse import last_expression_of

_CALCULATING_MODULES = ("np", "pd", "math", "statistics")
_CALCULATING_BUILTINS = (
    "abs",
    "dict",
    "float",
    "format",
    "int",
    "len",
    "list",
    "max",
    "min",
    "round",
    "sorted",
    "str",
    "sum",
)
# Called for what they do, though they give a value too.
_ACTIONS = ("pop", "popitem", "popleft", "setdefault", "write", "seek", "fit", "plot", "hist", "boxplot", "execute")
_DRAWING_PACKAGES = ("matplotlib", "seaborn")


def note_unshown_value(source: str, value: object) -> None:
    """`value` is that of the last statement, where it is neither None nor the same as `result`."""
    if _ends_in_a_calculation(source) and str(type(value).__module__).partition(".")[0] not in _DRAWING_PACKAGES:
        note(
            "The cell shows the variable result, and not the value of its last line. "
            "Give the variable another name, or use a Python cell, where it is an ordinary one."
        )


@lru_cache(maxsize=1024)
def _ends_in_a_calculation(source: str) -> bool:
    last = last_expression_of(source)
    if not isinstance(last, ast.Call):
        return last is not None
    root = last.func
    if isinstance(root, ast.Name):
        return root.id in _CALCULATING_BUILTINS
    while isinstance(root, (ast.Attribute, ast.Subscript, ast.Call)):
        if isinstance(root, ast.Attribute) and (root.attr in _ACTIONS or root.attr.startswith(("set", "add_"))):
            return root.attr == "set_index"
        root = root.func if isinstance(root, ast.Call) else root.value
    return not isinstance(root, ast.Name) or root.id in ("result", *_CALCULATING_MODULES)
