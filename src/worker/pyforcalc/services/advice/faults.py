"""The first syntax error, by the rules that the code would be run with."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from pyforcalc.errors import Refusal
from pyforcalc.run.notebook.cell_code import CellCode
from pyforcalc.run.program import FILENAME, Program

_NO_SOURCE = re.compile("[\0\ud800-\udfff]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_WORD = re.compile(r"\w+|\S|")


class Fault(NamedTuple):
    begin: int
    end: int
    message: str


@lru_cache(maxsize=1)
def first_fault(code: str, is_cell: bool) -> Fault | None:
    if stray := _NO_SOURCE.search(code):
        return Fault(*stray.span(), f"Python code can't hold the character U+{ord(stray[0]):04X}")
    try:
        (CellCode(code, FILENAME, has_own_xl=False) if is_cell else Program(code)).compile_or_repair()
    except Refusal:
        return None  # Blank code has yet to be written.
    except SyntaxError as error:
        return _located(error, code)
    except (RecursionError, MemoryError):
        return Fault(0, 1, "The code is nested too deeply")
    except ValueError as error:
        return Fault(0, 1, str(error))
    return None


def _located(error: SyntaxError, code: str) -> Fault:
    lines = list(_LINE.finditer(code))

    def offset(line_number: int, column: int) -> int:
        line = lines[min(line_number, len(lines)) - 1]
        before = line[0].rstrip("\r\n")
        # The parser counts characters. The compiler, which has no text to show, counts bytes.
        if error.text is None:
            return line.start() + len(before.encode()[: max(column - 1, 0)].decode(errors="ignore"))
        return line.start() + len(before[: max(column - 1, 0)])

    begin = offset(max(error.lineno or 1, 1), error.offset or 1)
    last_line, last_column = getattr(error, "end_lineno", None), getattr(error, "end_offset", None)
    end = offset(last_line, last_column) if last_line and last_column else begin
    if end <= begin:
        word = _WORD.match(code, begin)
        end = word.end() if word else begin
    return Fault(begin, end, error.msg)
