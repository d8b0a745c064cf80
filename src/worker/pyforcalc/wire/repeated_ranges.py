"""Cells that read the same large range send the same bytes one after another, which need unpacking only once."""

from __future__ import annotations

from pyforcalc.wire.envelopes import Argument, read_calc_range

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pyforcalc.wire.grid import Grid

_FEWEST_BYTES = 80_000
_MOST_RANGES = 2


class RecentRange:
    def __init__(self, packed: memoryview, argument: Argument) -> None:
        self.packed = packed
        self.argument = argument
        self.has_come_again = False
        # For what is made of it, by how.
        self.products: dict[object, object] = {}


recent: list[RecentRange] = []


def read_range(data: bytes, position: int) -> tuple[Argument, int]:
    """As `read_calc_range`."""
    for known in recent:
        if data.startswith(known.packed, position):
            known.has_come_again = True
            return known.argument, position + len(known.packed)
    argument, end = read_calc_range(data, position)
    if end - position >= _FEWEST_BYTES:
        recent[:] = [RecentRange(memoryview(data)[position:end], argument), *recent[: _MOST_RANGES - 1]]
    return argument, end


def products_of(grid: Grid) -> dict[object, object] | None:
    """None unless the grid has come more than once."""
    return next((known.products for known in recent if known.argument.grid is grid and known.has_come_again), None)
