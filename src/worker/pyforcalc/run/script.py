"""The initialization script, and what it left."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyforcalc.run.program import Program


_UNCHANGING = (type(None), bool, int, float, complex, str, bytes, type(sys))
_MOST_PLAIN_CONTAINERS = 1_000
_MOST_PLAIN_ITEMS = 10_000


class Script:
    """`namespace` holds the globals of its functions, and `names` what was in there when it ended."""

    def __init__(self, program: Program | None = None, follows_excel: bool = False) -> None:
        self.program = program
        self.follows_excel = follows_excel
        self.namespace: dict[str, Any] = {}
        self.names: dict[str, Any] = {}
        self.seeds: dict[Any, object] = {}
        # Whether formulas other than Python cells have run since, and could have changed its values in place.
        self.may_have_changed = False

    def start(self) -> None:
        if self.program:
            from pyforcalc.run.notebook.seeds import forget_seeds, seeded_states

            forget_seeds()
            self.run(self.namespace)
            self.names, self.seeds = self.namespace.copy(), seeded_states()

    def run(self, namespace: dict[str, Any]) -> None:
        if self.program:
            namespace.update(self.program.ready_names())
            self.program.run(namespace)

    def copy_plain_names(self) -> bool:
        """Keeps `names` apart from what formulas change, if that takes no more than copying a few containers."""
        copies: dict[int, Any] = {}
        try:
            names = {name: _plain_copy(value, copies) for name, value in self.names.items() if name != "__builtins__"}
        except (_NotPlain, RecursionError):
            return False
        self.names = names
        return True


class _NotPlain(Exception):
    pass


def _plain_copy(value: Any, copies: dict[int, Any]) -> Any:
    kind = type(value)
    if _is_fixed(value):
        return value
    if id(value) not in copies:
        if (
            kind not in (dict, list, tuple, set)
            or len(copies) > _MOST_PLAIN_CONTAINERS
            or len(value) > _MOST_PLAIN_ITEMS
        ):
            raise _NotPlain
        copies[id(value)] = (
            {_plain_copy(key, copies): _plain_copy(item, copies) for key, item in value.items()}
            if kind is dict
            else kind([_plain_copy(item, copies) for item in value])
        )
    return copies[id(value)]


def _is_fixed(value: Any) -> bool:
    kind = type(value)
    if kind in _UNCHANGING or kind.__module__ == "datetime":
        return True
    if kind is type(_is_fixed):
        defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        return not (value.__closure__ or value.__dict__) and _is_fixed(defaults)
    if issubclass(kind, type):
        return bool(value.__module__ != "__main__")
    if kind is type(len):
        return value.__self__ is None or type(value.__self__) is type(sys)
    return kind is tuple and all(map(_is_fixed, value))


current = Script()
