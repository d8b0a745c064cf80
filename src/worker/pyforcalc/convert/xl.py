"""What `xl` gives for a reference. One cell needs only the standard library."""

from __future__ import annotations

import sys

from pyforcalc.convert.to_lists import plain_cell
from pyforcalc.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pyforcalc.wire.envelopes import Argument


def xl_value(
    role: list[str],
    argument: Argument,
    null_date: int,
    mark: str,
    tail: str,
    headers: bool = False,
    tidy: bool = False,
) -> object:
    """`role` is the argument's line in the form. `tail` is what follows the mark in the string."""
    check_switch("headers", headers)
    check_switch("tidy", tidy)
    grid, tail = argument.grid, tail.strip()
    if role[0] == "table":
        from pyforcalc.convert.structured_reference import select

        part = select(grid, null_date, mark, tail, has_header=role[1] == "1", has_totals=role[2] == "1")
        if part.is_cell:
            return _one_cell(plain_cell(grid, part.rows[0] * grid.columns + part.columns[0], null_date), mark, tidy)
        require("pandas", f"The table {mark}")
        from pyforcalc.convert.frames import frame_of_table

        return frame_of_table(grid, null_date, mark, part, headers, tidy)
    check_tail(mark, tail)
    if role[0] in ("cell", "value") and grid.rows == grid.columns == 1:
        return _one_cell(plain_cell(grid, 0, null_date), mark, tidy)
    require("pandas", f"The range {mark}{tail}")
    from pyforcalc.convert.frames import frame_of_range

    return frame_of_range(grid, null_date, mark + tail, headers, tidy, is_open=role[0] == "open")


def require(library: str, subject: str) -> None:
    try:
        __import__(library)
    except ImportError as error:
        raise Refusal(f"{subject} needs {library}, which {sys.executable} can't import: {error}") from None


def check_tail(mark: str, tail: str) -> None:
    """For a reference that is no table."""
    if tail.startswith("["):
        raise Refusal(f"{mark}{tail}: only a table or database range takes brackets, and {mark} is neither")
    if tail not in ("", "#"):
        raise Refusal(f"{mark}{tail} is no reference: {tail!r} can't follow {mark}")


def check_switch(name: str, value: object) -> None:
    if not (value is True or value is False or (getattr(value, "ndim", 0) == 0 and value in (0, 1))):
        raise TypeError(f"xl's {name} is True or False, not {value!r}")


def _one_cell(value: object, mark: str, tidy: bool) -> object:
    if not (tidy and isinstance(value, str)):
        return value
    from pyforcalc.convert.text_columns import tidy_cell

    return tidy_cell(value, mark)
