"""What docs/internals/wire-format.md says that a reader finds. It uses neither codec, so a shared fault shows."""

import math
import struct

PLAIN_NAN = 0x7FF8_0000_0000_0000
BLANK_MARK = 0x7FF8_B1A0_0000_0000
ERROR_MARK = 0x7FF8_E440_0000_0000
SIGN = 1 << 63
# Each numeric type's kind where all its numbers in a column are whole, and where not.
KINDS = {"number": (1, 2), "logical": (3, 3), "date": (4, 5), "time": (6, 6), "duration": (7, 7)}
_UTF8_MEMBERS = ("version", "output", "message", "traceback")


def bits_of(number):
    return int.from_bytes(struct.pack("<d", number), "little")


def number_of(bits):
    return struct.unpack("<d", bits.to_bytes(8, "little"))[0]


def grid_of(rows, columns, cells, ndim=2):
    return {"ndim": ndim, "rows": rows, "columns": columns, "cells": list(cells)}


def numeric(cell):
    """A cell's type and number, if it has one."""
    if isinstance(cell, dict) and "error" not in cell:
        ((name, bits),) = cell.items()
        return name, number_of(bits)
    return None


def is_whole(number):
    return abs(number) <= 2**53 and number == int(number)


def _column_kind(column):
    pairs = list(filter(None, map(numeric, column)))
    if len({name for name, _ in pairs}) != 1:
        return 8 if pairs else 0
    return KINDS[pairs[0][0]][not all(is_whole(number) for _, number in pairs)]


def _cell_as_read(cell):
    name, number = numeric(cell) or (None, 0)
    if math.isnan(number):
        return {"number": PLAIN_NAN}
    return {name: bits_of(number != 0)} if name == "logical" else as_read(cell)


def as_read(value, member=None):
    if isinstance(value, str):
        if member in _UTF8_MEMBERS:
            return value.encode("utf-8", "backslashreplace").decode()
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if isinstance(value, list):
        return list(map(as_read, value))
    if not isinstance(value, dict):
        return value
    if "cells" not in value:
        return {name: as_read(item, name) for name, item in value.items()}
    cells, columns = list(map(_cell_as_read, value["cells"])), value["columns"]
    kinds = bytes(_column_kind(cells[column::columns]) for column in range(columns))
    return {**value, "cells": cells, "kinds": kinds, "is_numeric": not any(isinstance(cell, str) for cell in cells)}


def on_a_sheet(cell):
    """A sheet has no NaN or infinity, and doesn't tell empty text from a blank. A number's type is only a format."""
    if pair := numeric(cell):
        return pair[1] if math.isfinite(pair[1]) else {"error": 6}
    return cell or None
