"""Asks jedi about what our own rules don't know: other libraries, the code's classes, and what functions return."""

from __future__ import annotations

import ast
import re
import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pyforcalc.services.advice.signatures import Signature
from pyforcalc.services.advice.values import Value

# To tell the kind of an imported name, jedi reads its module. Names go without one after this many seconds.
_TIME_FOR_KINDS = 0.04
_KINDS = {"statement": "attribute", "instance": "attribute", "property": "attribute", "namespace": "module"}


@lru_cache(maxsize=1)
def _jedi() -> Any:
    try:
        import jedi
        from parso import grammar

        # Its parser has no setting to keep its cache in memory. On disk, it sets a file's time, which the sandbox
        # refuses; and the folder would go with the worker anyway.
        parser: Any = grammar
        save = parser.try_to_save_module
        parser.try_to_save_module = lambda *given, **options: save(*given, **{**options, "pickling": False})
    except Exception:
        return None
    return jedi


def has_jedi() -> bool:
    return _jedi() is not None


class Inference:
    """`names` are those that the code doesn't bind itself. jedi fails on some code, and then knows nothing."""

    def __init__(self, before_caret: str, script: str, names: dict[str, Value]) -> None:
        self._before_caret = before_caret
        self._script = script
        self._names = names

    def members(self) -> dict[str, str]:
        found = {}
        with suppress(Exception):
            completions = self._reader().complete() if has_jedi() else ()
            deadline = time.monotonic() + _TIME_FOR_KINDS
            for each in completions:
                kind = each.type if time.monotonic() < deadline else ""
                found[each.name] = _KINDS.get(kind, kind)
        return found

    def signature(self) -> Signature | None:
        with suppress(Exception):
            for each in self._reader().get_signatures() if has_jedi() else ():
                return Signature(each.name, [parameter.to_string() for parameter in each.params])
        return None

    def _reader(self) -> Any:
        jedi = _jedi()
        lines = [_declaration(name, value) for name, value in self._names.items() if name in self._before_caret]
        source = "\n".join([*lines, self._script, self._before_caret])
        # With an import that leads nowhere, jedi can't spend seconds in the source of pandas.
        source = re.sub(r"\b(import|from) pandas\b", r"\1 no_pandas", source)
        # With a path, only the lines that changed are parsed again. Nothing is read from there.
        return jedi.Script(source, path="/nowhere/cell.py", project=_project(), environment=_environment())


@lru_cache(maxsize=1)
def _project() -> Any:
    return _jedi().Project("/nowhere", smart_sys_path=False)


@lru_cache(maxsize=1)
def _environment() -> Any:
    """Any other would start a second Python."""
    return _jedi().InterpreterEnvironment()


def _declaration(name: str, value: Value) -> str:
    if value.definition:
        return ast.unparse(value.definition)
    module, _, member = (value.made_by or value.path).rpartition(".")
    if value.made_by and not value.is_from_pandas:
        return f"import {module}; {name}: {value.made_by}"
    if value.path:
        return f"from {module} import {member} as {name}" if module else f"import {member} as {name}"
    return ""
