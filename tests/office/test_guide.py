"""The guide's examples, read from its Markdown, show what it says they do.

A table or a block of code belongs to the last cell that the text before it names in backticks. A table is typed in
there, or compared with the sheet if that text ends in "shows:". Python becomes a Python cell, or the initialization
script if the text speaks of that. Other code is a formula, filled down if the address is a range. "`A1` shows `4.5`"
is checked too.
"""

import re

import pytest
from harness import CHECKOUT, interpreter
from harness.python_cells import Notebook, cell
from harness.spills import TO_BOTTOM

ADDRESS = r"`((?:\w+\.)?[A-Z]\d+(?::[A-Z]\d+)?)`"
BLOCK = re.compile(r"(?ms)```.*?```|\S.*?(?=\n\n|\Z)")
RECIPES = ["Clean a table", "Join two tables", "Pivot", "Work with dates", "Forecast", "Plot", "Fill a function down"]


def sections_of(page):
    """The text under each heading; that before the first is under ""."""
    parts = re.split(r"(?m)^## (.*)\n", (CHECKOUT / page).read_text(encoding="utf-8"))
    return dict(zip(["", *parts[1::2]], parts[::2]))


def rows_of(table):
    lines = [line for line in table.splitlines() if not line.startswith("|--")]
    return [[text.strip() for text in line[1:-1].split("|")] for line in lines]


def cells_at(notebook, address, rows):
    corner = notebook.range(address).RangeAddress
    sheet = notebook.document.Sheets.getByIndex(corner.Sheet)
    return [
        [sheet.getCellByPosition(corner.StartColumn + column, corner.StartRow + row) for column in range(len(texts))]
        for row, texts in enumerate(rows)
    ]


def type_table(notebook, address, rows):
    for cells, texts in zip(cells_at(notebook, address, rows), rows):
        for each, text in zip(cells, texts):
            each.FormulaLocal = text


def check_shown(notebook, address, rows):
    notebook.book.settle()
    assert notebook.book.failures() == []
    assert [[each.String for each in cells] for cells in cells_at(notebook, address, rows)] == rows
    if notebook.range(address).ArrayFormula:
        spill = notebook.spill(address)
        assert (spill.Rows.Count, spill.Columns.Count) == (len(rows), len(rows[0]))
    if rows == [["Picture"]]:
        assert [shape.Anchor.AbsoluteName for shape in notebook.book.sheet.DrawPage] == [
            notebook.range(address).AbsoluteName
        ]


def follow(notebook, section):
    """Does what the section says, and gives the number of results that it checked."""
    text, checked = "", 0
    for block in BLOCK.findall(section):
        address = ["", *re.findall(ADDRESS, text)][-1]
        code = "\n".join(block.splitlines()[1:-1])
        if block.startswith("|") and text.endswith("shows:"):
            check_shown(notebook, address, rows_of(block))
            checked += 1
        elif block.startswith("|"):
            type_table(notebook, address, rows_of(block))
        elif block.startswith("```python") and "Initialization Script" in text:
            notebook.set_script(code)
        elif block.startswith("```python"):
            notebook[address] = cell(code)
        elif block.startswith("```"):
            notebook[address.partition(":")[0]] = code
            if ":" in address:
                notebook.book.settle()
                notebook.range(address).fillAuto(TO_BOTTOM, 1)
        else:
            text = block.strip()
            for shown_at, value in re.findall(ADDRESS + r"\sshows\s`(.*?)`", text):
                check_shown(notebook, shown_at, [[value]])
                checked += 1
    return checked


@pytest.fixture(params=["debian", "conda"])
def notebook(office, request):
    office.set("Python/Interpreter", interpreter(request.param))
    return Notebook(office.open())


def test_recipes(notebook):
    # One workbook serves them all, since each new Python has to import pandas.
    sections = sections_of("docs/guide/recipes.md")
    follow(notebook, sections.pop(""))
    assert set(RECIPES) <= set(sections)
    for title, section in sections.items():
        notebook.book.clear()
        assert follow(notebook, section) == len(re.findall(r"`\sshows\b", section)) > 0, title


def test_the_tutorial_and_the_readme(notebook):
    assert follow(notebook, sections_of("docs/guide/tutorial.md")["From a table to a chart"]) == 3
    notebook.book.clear("F1:I9")
    notebook["F1"], notebook["I1"] = re.findall(r"(?m)^    (=.*)", sections_of("README.md")[""])
    check_shown(notebook, "F1", [["region", "units"], ["North", "16"], ["South", "4"], ["West", "12"]])
    check_shown(notebook, "I1", [["Picture"]])
