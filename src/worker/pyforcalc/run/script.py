"""The initialization script, and what it left."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyforcalc.run.program import Program


_UNCHANGING = (type(None), bool, int, float, complex, str, bytes, type(sys))


class Script:
    """`namespace` holds the globals of its functions, and `names` what was in there when it ended."""

    def __init__(self, program: Program | None = None) -> None:
        self.program = program
        self.namespace: dict[str, Any] = {}
        self.names: dict[str, Any] = {}
        self.seeds: dict[Any, object] = {}
        # Whether formulas other than Python cells have run since, and could have changed its values in place.
        self.may_have_changed = False

    def start(self) -> None:
        if self.program:
            from pyforcalc.run.notebook.seeds import seeded_states

            self.run(self.namespace)
            self.names, self.seeds = self.namespace.copy(), seeded_states()

    def run(self, namespace: dict[str, Any]) -> None:
        if self.program:
            namespace.update(self.program.ready_names())
            self.program.run(namespace)

    def has_values_that_can_change(self) -> bool:
        return not all(
            _is_fixed(value) for name, value in self.names.items() if name not in ("__builtins__", "CalcError")
        )


def _is_fixed(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_fixed, value))
    if type(value) is type(_is_fixed):
        defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        return not (value.__closure__ or value.__dict__) and _is_fixed(defaults)
    if isinstance(value, type):
        return value.__module__ != "__main__"
    return type(value) in _UNCHANGING or type(value) is type(len)


current = Script()
