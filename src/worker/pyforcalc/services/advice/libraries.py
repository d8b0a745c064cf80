"""Looks into the ready modules themselves. That is exact and quick where jedi, which reads their source, is neither."""

from __future__ import annotations

import importlib
import inspect
from functools import lru_cache

from pyforcalc.run.program import READY_MODULES
from pyforcalc.services.advice.values import Value

# No other module is imported for being named in the code.
_PACKAGES = {"builtins", *(module.partition(".")[0] for module in READY_MODULES.values())}


@lru_cache(maxsize=256)
def thing_at(path: str) -> object | None:
    parent, _, name = path.rpartition(".")
    if path.partition(".")[0] not in _PACKAGES or name.startswith("__"):
        return None
    try:
        owner = thing_at(parent) if parent else None
        if owner is not None and hasattr(owner, name):
            found: object = getattr(owner, name)
            return found
        return importlib.import_module(path) if not parent or inspect.ismodule(owner) else None
    except (Exception, SystemExit):
        return None


def class_of(value: Value) -> type | None:
    maker = thing_at(value.made_by)
    return maker if isinstance(maker, type) else None


def members_of(value: Value) -> dict[str, str] | None:
    """Each with its kind. None if they aren't known."""
    owner = class_of(value) or (None if value.owner else thing_at(value.path))
    if owner is None:
        return None
    # The others are what the worker happens to have imported of itself.
    names = owner.__all__ if value.path == "pyforcalc" else dir(owner)  # type: ignore[attr-defined]
    return {name: kind_of(inspect.getattr_static(owner, name, None), isinstance(owner, type)) for name in names}


def kind_of(thing: object, is_in_class: bool = False) -> str:
    if inspect.ismodule(thing):
        return "module"
    if isinstance(thing, type):
        return "class"
    if callable(thing) or isinstance(thing, (classmethod, staticmethod)):
        return "method" if is_in_class else "function"
    return "attribute" if is_in_class or thing is None else type(thing).__name__
