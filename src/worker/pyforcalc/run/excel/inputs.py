"""What `xl` gives by Excel's rules, or through the converters of the module `excel`."""

from __future__ import annotations

from typing import Any

from pyforcalc.convert.structured_reference import TablePart, select
from pyforcalc.convert.to_lists import plain_cell, plain_rows
from pyforcalc.convert.xl import check_switch, check_tail, require, xl_value
from pyforcalc.notes import note
from pyforcalc.run import script
from pyforcalc.run.excel import hooks
from pyforcalc.wire.envelopes import Argument


def converted_xl_value(
    role: list[str], argument: Argument, null_date: int, mark: str, tail: str, keywords: dict[str, Any]
) -> object:
    """As `xl_value`. `keywords` are the arguments that the code gave after the reference."""
    follows_excel = script.current.follows_excel
    grid, tail = argument.grid, tail.strip()
    is_query = follows_excel and keywords.pop("query", None) is not None
    if is_query:
        keywords["headers"] = role[0] != "table" or role[1] == "1"
        # A totals row is the table's own, and no row of the query.
        tail = "[[#Headers],[#Data]]" if role[0] == "table" else tail
    if role[0] == "table":
        part = select(grid, null_date, mark, tail, has_header=role[1] == "1", has_totals=role[2] == "1")
    else:
        check_tail(mark, tail)
        is_cell = role[0] in ("cell", "value") and grid.rows == grid.columns == 1
        part = TablePart(range(grid.rows), range(grid.columns), False, is_cell)
    if follows_excel and len(part.rows) == len(part.columns) == 1 and role[0] != "open" and tail != "#":
        part = part._replace(is_cell=not is_query)

    if part.is_cell and hooks.chosen["scalar"] is not hooks.convert_to_scalar:
        keywords.pop("headers", None)
        return hooks.chosen["scalar"](_first_cell(argument, part, null_date), **keywords)
    if not part.is_cell and hooks.chosen["array"] is not hooks.convert_to_dataframe:
        rows = plain_rows(grid, null_date)[part.rows.start : part.rows.stop]
        return hooks.chosen["array"]([row[part.columns.start : part.columns.stop] for row in rows], **keywords)

    headers, tidy = keywords.pop("headers", False), keywords.pop("tidy", False)
    for name in keywords:
        if not follows_excel:
            raise TypeError(f"xl() got an unexpected keyword argument {name!r}")
        note(f"xl ignores its keyword {name}, since the workbook has set no converter that takes it.")
    if tidy or not follows_excel:
        return xl_value(role, argument, null_date, mark, tail, headers, tidy)
    check_switch("headers", headers)
    if part.is_cell:
        return _first_cell(argument, part, null_date)
    name = mark if role[0] == "table" else mark + tail
    require("pandas", f"The {'table' if role[0] == 'table' else 'range'} {name}")
    from pyforcalc.convert.frames import frame_as_in_excel

    return frame_as_in_excel(grid, null_date, name, part, headers, is_open=role[0] == "open")


def _first_cell(argument: Argument, part: TablePart, null_date: int) -> object:
    return plain_cell(argument.grid, part.rows[0] * argument.grid.columns + part.columns[0], null_date)
