"""For functions and Python cells that are filled down a column of numbers: from a payload straight to a call."""

from __future__ import annotations

from collections.abc import Callable

from pyforcalc.wire.number_forms import NumberForm

Run = Callable[..., object]
# With the null date, and whether it is a function's.
Shortcut = tuple[Run, int, bool]

_LONGEST_PAYLOAD = 4096
_MOST_LENGTHS = 256
# A row of formulas may have several forms of one length.
_MOST_OF_ONE_LENGTH = 8


class Shortcuts:
    def __init__(self) -> None:
        self._by_length: dict[int, list[tuple[NumberForm, Shortcut | None]]] = {}

    def find(self, payload: bytes) -> tuple[Shortcut, tuple[float, ...]] | None:
        for form, shortcut in self._by_length.get(len(payload), ()):
            if shortcut and (numbers := form.numbers_in(payload)):
                return shortcut, numbers
        return None

    def learn(
        self,
        payload: bytes,
        roles: list[list[str]],
        make: Callable[[int], Run | None],
        null_date: int,
        is_function: bool,
    ) -> None:
        """After the payload has run in the usual way. `make` gets the number of arguments."""
        if len(payload) > _LONGEST_PAYLOAD or any(role[0] not in ("cell", "value") for role in roles):
            return
        known = self._by_length.get(len(payload), [])
        if any(form.numbers_in(payload) for form, _ in known):
            return
        form = NumberForm(payload, len(roles))
        if form.is_valid:
            if len(self._by_length) >= _MOST_LENGTHS:
                self._by_length.clear()
            run = make(len(roles))
            learned = form, (run, null_date, is_function) if run else None
            self._by_length[len(payload)] = [learned, *known[: _MOST_OF_ONE_LENGTH - 1]]
