"""Cells that read one large range share the reading. Calc's own SUM says what they must show."""

import random

import pytest
from harness.python_cells import Notebook, cell
from harness.spills import dispatch

ROWS = 6000
DATA = f"A1:B{ROWS}"


@pytest.fixture
def book(office):
    book = office.open()
    book.fill("A1", [[1, 2]] * ROWS)
    for row in (1, 2, 3):
        book.enter(f"E{row}", cell(f"float(xl('A:B').select_dtypes('number').sum().sum()) + {row} - {row}"))
    book.enter("E4", "=SUM(A:B)")
    # In the middle of an edit to a wrapped cell, Calc computes the others in its row, to fit that.
    book.range("A1:E3").IsTextWrapped = True
    book.settle()
    return book


def test_after_any_edits_and_with_no_pause_between_them(book):
    document, rng = book.document, random.Random(1)

    def edit():
        book.range(f"A{rng.choice([1, 2, 3, 4000])}").setValue(rng.randrange(1000))

    def while_locked():
        document.lockControllers()
        edit()
        book.values("E1:E2")
        edit()
        document.unlockControllers()

    def unannounced():
        document.disableSetModified()
        edit()
        document.enableSetModified()

    steps = [
        edit,
        while_locked,
        unannounced,
        book.recalculate,
        lambda: book.fill("A2", [[rng.randrange(9), 5]]),
        lambda: book.enter("B2", "=H1*2"),
        lambda: book.enter("B3000", rng.choice(["=H1", "2"])),
        lambda: book.enter("H1", str(rng.randrange(1000))),
        lambda: book.sheet.Rows.removeByIndex(100, 1),
        lambda: (edit(), dispatch(book, "Undo")),
    ]
    for _ in range(60):
        step = rng.choice(steps)
        step()
        *python, (total,) = book.values("E1:E4")
        assert python == [[total]] * 3, steps.index(step)


def test_a_new_format_counts_at_the_next_full_calculation(book):
    book.enter("A1", "1")
    assert book.values("E1:E3") == [[3 * ROWS]] * 3
    book.range(DATA).getCellRangeByPosition(1, 0, 1, ROWS - 1).NumberFormat = 36  # a date
    book.recalculate()
    assert book.values("E1:E3") == [[ROWS]] * 3


def test_a_spill_that_lands_in_the_range_is_seen(book):
    notebook = Notebook(book)
    notebook[f"A{ROWS + 1}"] = cell("[1000] * int(xl('H1') or 1)")
    for count in (3, 1, 5):
        notebook["H1"] = count
        assert [notebook[f"E{row}"] for row in (1, 2, 3)] == [3 * ROWS + 1000 * count] * 3


def test_one_cell_is_read_from_the_right_sheet_as_sheets_come_and_go(office):
    notebook = Notebook(office.open())
    sheets = notebook.document.Sheets
    notebook["One.A1"], notebook["Two.A1"] = 1, 2
    notebook["B1"] = cell("xl('Two!A1')")
    for change in (
        lambda: sheets.moveByName("Two", 1),
        lambda: sheets.removeByName("One"),
        lambda: sheets.insertNewByName("New", 1),
    ):
        change()
        notebook.book.recalculate()
        assert notebook["B1"] == 2


MACRO = """
Function Edits(sheet)
    For n = 1 To 6
        sheet.getCellByPosition(0, n Mod 3).setValue(100 * n)
        For row = 0 To 2
            Edits = Edits & (sheet.getCellByPosition(4, row).getValue() - sheet.getCellByPosition(4, 3).getValue())
        Next
    Next
End Function
"""


def test_a_macro_whose_edits_have_calc_compute_before_it_announces_them(office, book):
    """No timer comes between these edits, so each meets the reading of the last."""
    libraries = office.service("com.sun.star.script.ApplicationScriptLibraryContainer")
    libraries.createLibrary("SharedReads").insertByName("Module", MACRO)
    provider = office.service("com.sun.star.script.provider.MasterScriptProviderFactory").createScriptProvider("")
    macro = provider.getScript("vnd.sun.star.script:SharedReads.Module.Edits?language=Basic&location=application")
    assert macro.invoke((book.sheet,), (), ())[0] == "0" * 18
