"""Functions, classes and closure variables of the user's code. They are never copied: their state is put in place."""

from __future__ import annotations

import dis
from contextlib import suppress
from types import CellType, CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from pyforcalc.run import script
from pyforcalc.run.notebook.names import ANY_NAME, HIDING_FUNCTIONS, names_in_texts

_GLOBAL_ACCESS = ("LOAD_GLOBAL", "LOAD_NAME", "DELETE_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_needs: WeakKeyDictionary[CodeType, set[str]] = WeakKeyDictionary()


def is_definition(value: object) -> bool:
    if type(value) is FunctionType:
        return value.__globals__ is script.current.namespace
    return issubclass(type(value), type) and getattr(value, "__module__", None) == "__main__"


def state_of(definition: Any) -> Any:
    """What can change in it. The values are not copied."""
    if type(definition) is CellType:
        with suppress(ValueError):
            return [definition.cell_contents]
        return []
    if type(definition) is FunctionType:
        return definition.__defaults__, definition.__kwdefaults__, definition.__dict__, definition.__closure__
    return {name: value for name, value in vars(definition).items() if _is_own(name, value)}, definition.__bases__


def install(definition: Any, state: Any) -> None:
    if type(definition) is CellType:
        if state:
            definition.cell_contents = state[0]
        elif state_of(definition):
            del definition.cell_contents
    elif type(definition) is FunctionType:
        definition.__defaults__, definition.__kwdefaults__, definition.__dict__, _ = state
    else:
        present, wanted = state_of(definition)[0], state[0]
        for name in present.keys() - wanted.keys():
            type.__delattr__(definition, name)
        for name, value in wanted.items():
            if name not in present or present[name] is not value:
                type.__setattr__(definition, name, value)


def needs_of(code: CodeType) -> set[str]:
    """The global names that the code uses."""
    if code not in _needs:
        names = {step.argval for step in dis.get_instructions(code) if step.opname in _GLOBAL_ACCESS}
        if names & HIDING_FUNCTIONS:
            names.add(ANY_NAME)
        names.update(*names_in_texts(code.co_names, [text for text in code.co_consts if isinstance(text, str)]))
        _needs[code] = names.union(*[needs_of(inner) for inner in code.co_consts if isinstance(inner, CodeType)])
    return _needs[code]


def _is_own(name: str, value: object) -> bool:
    """Python, `abc` and `enum` keep their own records in a class."""
    is_reserved = (name.startswith("_") and name.endswith("_")) or name == "_abc_impl"
    return not is_reserved or (type(value) is FunctionType and not name.startswith("__annotate"))
