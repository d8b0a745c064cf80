"""Down a filled column, the payloads of a form differ only in their ids, their handles and a few numbers."""

from __future__ import annotations

from struct import Struct

from pyforcalc.wire.cells import FLOAT, INT
from pyforcalc.wire.envelopes import HANDLE_SIZE
from pyforcalc.wire.fields import read_text
from pyforcalc.wire.messages import CALL_HEAD, ONE_CELL

_CELL_SIZE = 16
_PLAIN_KINDS = frozenset((INT, FLOAT))


class NumberForm:
    """The layout of one valid payload, whose `count` arguments may each be a plain number."""

    def __init__(self, payload: bytes, count: int) -> None:
        first = read_text(payload, CALL_HEAD.size)[1] + 8 + len(ONE_CELL)
        end = first + count * (_CELL_SIZE + len(ONE_CELL)) - len(ONE_CELL)
        self._pieces = (payload[4:first], *[ONE_CELL] * (count - 1), payload[end:-HANDLE_SIZE])
        self._unpack = Struct(f"<4x{'Qd'.join(f'{len(piece)}s' for piece in self._pieces)}{HANDLE_SIZE}x").unpack
        self.is_valid = (
            count > 0
            and end < len(payload) - HANDLE_SIZE
            and payload.endswith(ONE_CELL, 0, first)
            and self.numbers_in(payload) is not None
        )

    def numbers_in(self, payload: bytes) -> tuple[float, ...] | None:
        """For a payload of the same length. None unless it is this form with plain numbers."""
        fields = self._unpack(payload)
        if fields[::3] != self._pieces or not _PLAIN_KINDS.issuperset(fields[1::3]):
            return None
        numbers = fields[2::3]
        if 0 in numbers:  # A cell's plain value is never -0.
            numbers = tuple([number + 0.0 for number in numbers])
        return numbers if (total := sum(numbers)) == total else None
