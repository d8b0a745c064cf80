"""Who computes a formula: our add-in, the one that does nothing, or LibrePy."""

import contextlib
import time
from dataclasses import dataclass, field

from harness import Office, quoted


@dataclass
class Side:
    office: Office
    function: str
    counts_seen: set = field(default_factory=set)

    @property
    def is_floor(self):
        return self.function == "NOTHING"

    @property
    def is_ours(self):
        return self.function == "PY"

    def formula(self, code, *arguments):
        """`CELL` in the code stands for a one-cell argument's value, which LibrePy must index."""
        code = code.replace("CELL", "data" if self.is_ours else "data.values[0][0]")
        return f"={self.function}({';'.join([quoted(code), *arguments])})"

    def finish(self, book):
        """What follows a calculation is part of its cost."""
        if self.is_ours:
            book.settle()

    def check(self, found, expected):
        """The floor computes nothing, but must have been called: it gives a new number each time."""
        if self.is_floor:
            expected = "a new count" if found in self.counts_seen else float(found)
            self.counts_seen.add(found)
        if found != expected:
            raise AssertionError(f"{self.function} gave {found!r}, not {expected!r}")


class _Enough(Exception):
    pass


_is_enough = False


def check_last_result(workload):
    """A workload checks each result as it goes on, so this lets it go on until it would start the clock again."""
    global _is_enough
    _is_enough = True
    try:
        with contextlib.suppress(_Enough):
            next(workload)
    finally:
        _is_enough = False


def seconds(work):
    if _is_enough:
        raise _Enough
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
