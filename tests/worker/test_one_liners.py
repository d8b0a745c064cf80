"""A hundred lines of everyday pandas, each in a Python cell that has read a typed table through xl.

The expectations, in one_liners.txt, are model-labelled: a language model wrote the lines and judged their results.
"""

import datetime
from pathlib import Path

import pytest
from worker_client import FALSE, TRUE, Typed, day, shown_rows

from pyforcalc.wire.envelopes import Image, Table
from pyforcalc.wire.messages import Failure

SALES = [
    ["day", "shop", "item", "units", "price", "paid", "note"],
    [day(45235), "north", "pen", 3, 1.5, TRUE, "gift wrap"],
    [day(45269), "south", "ink", 5, 4, FALSE, None],
    [day(45306), "north", "ink", 3, 4.5, TRUE, "late"],
    [day(45360), "east", "pen", 8, None, TRUE, None],
    [day(45361), "north", "pen", 1, 2, FALSE, "gift"],
]


def read_cases():
    cases = []
    for line in Path(__file__).with_name("one_liners.txt").read_text().splitlines():
        if line.startswith(" "):
            cases[-1][1].append(line.strip())
        elif line and not line.startswith("#"):
            cases.append((line, []))
    return [pytest.param(code, shown, id=code) for code, shown in cases]


def text_of_cell(cell):
    if isinstance(cell, Typed):
        if cell.kind == "date":
            return f"@{datetime.datetime(1899, 12, 30) + datetime.timedelta(cell.serial)}".removesuffix(" 00:00:00")
        return str(bool(cell.serial)).upper() if cell.kind == "bool" else f"{cell.serial:g} {cell.kind}"
    if isinstance(cell, str):
        return repr(cell)
    return "" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell)


def text_of(outcome):
    if isinstance(outcome, Image):
        return "picture"
    grids = [outcome.labels, outcome.body] if isinstance(outcome, Table) else [outcome]
    rows = ["|".join(map(text_of_cell, row)) for grid in grids for row in shown_rows(grid)]
    return " ; ".join(rows).strip() or "blank"


@pytest.mark.parametrize(("code", "shown"), read_cases())
@pytest.mark.parametrize("name", ["debian", "conda"])
def test_one_liner(pool, name, code, shown):
    reply = pool(name, 0).call(f"df = xl('%ref1%', headers=True)\n{code}", SALES, form=["values", "range"])
    assert not isinstance(reply.outcome, Failure), reply.outcome.message
    expected = shown[-1] if name == "conda" else shown[0]
    notes = [line[1] for line in reply.remarks if line[0] == "note"]
    if expected.startswith("note: "):
        (note,) = notes
        assert expected.removeprefix("note: ") in note
    else:
        assert (text_of(reply.outcome), notes) == (expected, [])
