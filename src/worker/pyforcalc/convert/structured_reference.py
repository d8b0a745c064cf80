"""Which part of a table a structured reference means, as in `Sales[Units]` or `Sales[[#All],[Day]:[Units]]`."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyforcalc.convert.to_lists import plain_cell
from pyforcalc.errors import Refusal
from pyforcalc.wire.grid import Grid

# An apostrophe takes the meaning from the character after it.
_NAME = r"(?:'.|[^'\[\]])*"
_ITEM = re.compile(rf"\s*(?:\[({_NAME})\]|([^'\[\],;:]+))\s*([,;:]|\Z)", re.DOTALL)
_AREAS = {
    "#all": {"#headers", "#data", "#totals"},
    "#headers": {"#headers"},
    "#data": {"#data"},
    "#totals": {"#totals"},
}
_FORMS = "Write one as in [Units], [#All], [[#All],[Units]] or [[Day]:[Units]], with ' before a [, ], # or ' in a name"


class TablePart(NamedTuple):
    """`rows` include the table's header row only if the reference asks for it."""

    rows: range
    columns: range
    has_header: bool
    is_cell: bool


def select(grid: Grid, null_date: int, mark: str, tail: str, has_header: bool, has_totals: bool) -> TablePart:
    try:
        specifiers, names = _parse(tail)
        rows = _rows(specifiers, grid.rows, has_header, has_totals)
        columns = range(grid.columns)
        if names:
            if not has_header:
                raise ValueError("the table has no header row, so its columns have no names")
            labels = [_label(plain_cell(grid, column, null_date)) for column in columns]
            ends = [_position(name, labels) for name in names]
            columns = range(min(ends), max(ends) + 1)
    except ValueError as error:
        raise Refusal(f"{mark}{tail}: {error}") from None
    return TablePart(rows, columns, has_header, len(names) == 1 and specifiers in ({"#headers"}, {"#totals"}))


def _parse(tail: str) -> tuple[set[str], list[str]]:
    """The specifiers such as `#all`, and the names of no column, one, or the two ends of a span."""
    specifiers, names = set(), []
    joints = ""
    for item, joint in _items(tail):
        word = item.strip().casefold()
        if word.startswith("@") or word == "#this row":
            raise ValueError("xl can't take the formula's own row of a table. Refer to the cell, as in xl('B2')")
        if not word.startswith("#"):
            names.append(re.sub("'(.)", r"\1", item, flags=re.DOTALL))
            joints += joint
        elif word in _AREAS and joint != ":":
            specifiers.add(word)
        else:
            raise ValueError(f"{item} is none of #All, #Data, #Headers and #Totals. Write '# for a # in a name")
    if len(names) > 2 or joints.count(":") != max(len(names) - 1, 0) or (len(names) == 2 and joints[0] != ":"):
        raise ValueError("a reference takes one column, or one span of columns as in [[Day]:[Units]]")
    return specifiers, names


def _items(tail: str) -> list[tuple[str, str]]:
    """Each item, and the sign that joins it to the next."""
    if not tail:
        return []
    inner = tail[1:-1]
    if tail[0] + tail[-1] != "[]":
        raise ValueError(f"this is no reference to a part of a table. {_FORMS}")
    if inner.lstrip().startswith("@") or re.fullmatch(_NAME, inner, re.DOTALL):
        return [(inner, "")] if inner.strip() else []
    items: list[tuple[str, str]] = []
    position = 0
    while not items or items[-1][1]:
        match = _ITEM.match(inner, position)
        if not match:
            raise ValueError(f"this is no reference to a part of a table. {_FORMS}")
        items.append((match[2].strip() if match[1] is None else match[1], match[3]))
        position = match.end()
    return items


def _rows(specifiers: set[str], count: int, has_header: bool, has_totals: bool) -> range:
    if specifiers == {"#headers"} and not has_header:
        raise ValueError("the table has no header row")
    if specifiers == {"#totals"} and not has_totals:
        raise ValueError("the table has no totals row")
    areas = set().union(*[_AREAS[specifier] for specifier in specifiers or ["#data"]])
    if areas == {"#headers", "#totals"}:
        raise ValueError("the header and the totals are not one block. Write [#All]")
    data_start = int(has_header)
    data_end = max(count - has_totals, data_start)
    start = 0 if "#headers" in areas else data_start if "#data" in areas else count - 1
    return range(start, count if "#totals" in areas else data_end if "#data" in areas else data_start)


def _label(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")


def _position(name: str, labels: list[str]) -> int:
    for simplified in (str, str.casefold, _without_case_and_padding):
        found = [position for position, label in enumerate(labels) if simplified(label) == simplified(name)]
        if len(found) > 1:
            raise ValueError(f"the table has {len(found)} columns called {name!r}")
        if found:
            return found[0]
    from difflib import get_close_matches

    known = {label.casefold(): label for label in labels if label}
    if nearest := get_close_matches(name.casefold(), known, 1):
        raise ValueError(f"the table has no column {name!r}. Did you mean {known[nearest[0]]!r}?")
    raise ValueError(f"the table has no column {name!r}. Its columns are {list(known.values())}")


def _without_case_and_padding(label: str) -> str:
    return " ".join(label.casefold().split())
