"""The codec's decisions: sizes, kinds, and which encoding carries a grid."""

from __future__ import annotations

from pyforcalc.contracts import ensures, requires
from pyforcalc.wire.cells import DATE, DATETIME, FLOAT, INT, MAX_EXACT_INT, MIXED, NONE, TEXT

AUTO, ALWAYS, NEVER = range(3)
DEFAULT_THRESHOLD = 64
MAX_CELLS = 2**31 - 1
MAX_EMPTY_EXTENT = 2**20


@requires(lambda rows, columns: rows >= 0 and columns >= 0)
@ensures(lambda result, rows, columns: result is None or result == rows * columns <= MAX_CELLS)
def cell_count(rows: int, columns: int) -> int | None:
    """The number of cells, or None if no grid can have this shape."""
    count = rows * columns
    if count > MAX_CELLS or (count == 0 and max(rows, columns) > MAX_EMPTY_EXTENT):
        return None
    return count


@requires(lambda cells, mode, threshold: cells >= 0 and threshold >= 0 and mode in (AUTO, ALWAYS, NEVER))
@ensures(lambda result, mode: mode == AUTO or result[0] == (mode == ALWAYS))
@ensures(lambda result, cells, mode, threshold: mode != AUTO or result[0] == (cells >= threshold))
def choose_binary(cells: int, mode: int, threshold: int) -> tuple[bool, str]:
    """Whether a grid travels as a split_grid, and why."""
    if mode == ALWAYS:
        return True, "the mode is always"
    if mode == NEVER:
        return False, "the mode is never"
    if cells >= threshold:
        return True, "at or above the threshold"
    return False, "below the threshold"


@ensures(lambda result, number: not result or int(number) == number)
def is_whole(number: float) -> bool:
    return number.is_integer() and -MAX_EXACT_INT <= number <= MAX_EXACT_INT


@requires(lambda columns, numbers, kinds: len(numbers) == len(kinds) and _contract_fills_rows(columns, kinds))
@ensures(lambda result, kinds: len(result) == len(kinds) and TEXT not in result)
def settle_kinds(columns: int, numbers: list[float], kinds: bytes) -> bytes:
    """Each cell's kind on the wire: int or float, and date or datetime, go by the whole column; text has none."""
    settled = bytearray(kinds.replace(bytes([TEXT]), bytes([NONE])))
    for column in range(columns if kinds else 0):
        own = settled[column::columns]
        for pair in ((INT, FLOAT), (DATE, DATETIME)):
            if pair[0] in own or pair[1] in own:
                members = (number for number, kind in zip(numbers[column::columns], own) if kind in pair)
                wrong, right = pair[::-1] if _all_whole(list(members)) else pair
                own = own.replace(bytes([wrong]), bytes([right]))
        settled[column::columns] = own
    return bytes(settled)


@requires(lambda columns, kinds: _contract_fills_rows(columns, kinds) and max(kinds, default=NONE) < MIXED)
@ensures(lambda result, columns: len(result) == columns and max(result, default=NONE) <= MIXED)
def column_kinds(columns: int, kinds: bytes) -> bytes:
    """One kind for each column, from its cells' settled kinds."""
    result = bytearray(columns)
    for column in range(columns if kinds else 0):
        present = kinds[column::columns].replace(b"\0", b"")
        if present:
            result[column] = present[0] if present.count(present[0]) == len(present) else MIXED
    return bytes(result)


def _all_whole(numbers: list[float]) -> bool:
    return all(map(float.is_integer, numbers)) and max(map(abs, numbers)) <= MAX_EXACT_INT


def _contract_fills_rows(columns: int, kinds: bytes) -> bool:
    rows = len(kinds) // columns if columns > 0 else 0
    return columns >= 0 and cell_count(rows, columns) == len(kinds)
