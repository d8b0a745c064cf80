"""Which modules this Python has, found without importing any."""

from __future__ import annotations

import ast
import os
import pkgutil
import sys
from collections.abc import Iterator
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec

from pyforcalc.run.program import READY_MODULES
from pyforcalc.services.advice.scanning import Statement

# No package would bring these: a workbook gets the first, and the others belong to Pythons that are built otherwise.
_NO_PACKAGES = {"excel", "__main__", *getattr(sys, "stdlib_module_names", ())}


@lru_cache(maxsize=32)
def modules_in(package: str) -> list[str]:
    """Those at the top for an empty name."""
    folders = sys.path
    for part in package.split(".") if package else ():
        # The spec of a namespace package looks for its parent among the imported, unless it seems to have none.
        spec = PathFinder.find_spec(part, folders) if part else None
        if not spec or not spec.submodule_search_locations:
            return []
        folders = list(spec.submodule_search_locations)
    found = {module.name for module in pkgutil.iter_modules(filter(os.path.isdir, folders))}
    return sorted(name for name in found.union(() if package else sys.builtin_module_names) if name.isidentifier())


def missing_modules(statements: list[Statement], other_names: set[str], caret: int) -> list[str]:
    """`other_names` come from the script and other cells."""
    wanted = dict.fromkeys([*_imported(statements, caret), *_ready(statements, other_names)])
    return [name for name in wanted if name not in _NO_PACKAGES and name not in sys.modules and not find_spec(name)]


def _imported(statements: list[Statement], caret: int) -> Iterator[str]:
    try_indent = None
    for statement in statements:
        if not statement.tokens:
            continue
        first, last = statement.tokens[0], statement.tokens[-1]
        if try_indent is not None and statement.indent <= try_indent:
            try_indent = None
        if try_indent is None and first[0] == "try":
            try_indent = statement.indent  # Such code does without what it can't import.
        node = statement.parse() if try_indent is None and first[0] in ("import", "from") else None
        if isinstance(node, ast.Import):
            names = [alias.name.partition(".")[0] for alias in node.names]
            is_half_typed = last.end() == caret and any(name.startswith(last[0]) for name in modules_in(""))
            yield from (name for name in names if not (is_half_typed and name == last[0]))
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _ready(statements: list[Statement], other_names: set[str]) -> Iterator[str]:
    """The modules behind names such as `sns`. One that ever stands without a dot after it is taken for a variable."""
    used: dict[str, bool] = {}
    for tokens, _ in statements:
        for index, token in enumerate(tokens):
            if token[0] in READY_MODULES and not (index and tokens[index - 1][0] == "."):
                has_dot = index + 1 < len(tokens) and tokens[index + 1][0] == "."
                used[token[0]] = used.get(token[0], token[0] not in other_names) and has_dot
    return (READY_MODULES[name].partition(".")[0] for name, is_module in used.items() if is_module)
