"""Undo and Redo hold the user's steps and no others, whenever a spill changes size."""

import pytest
from harness import REF, py
from harness.spills import FORMULAS, array_at, column

# Its height depends on no cell, so it changes at a recalculation, with no step to join.
OF_SET_HEIGHT = py("import sys; list(range(1, getattr(sys, 'height', 2) + 1))")
# Random, but never the same twice running, so that every run calls for a resize.
OF_RANDOM_HEIGHT = py(
    "import sys; sys.height = random.choice([n for n in range(2, 9) if n != getattr(sys, 'height', 0)]); "
    "[sys.height * 100 + data] * sys.height",
    "A1",
)


@pytest.fixture
def book(bare_book):
    return bare_book


@pytest.fixture
def spilled(book):
    book.enter("B1", OF_SET_HEIGHT)
    assert column(book, "B1:B9") == [1, 2]
    return book


def resize_later(book, height):
    """The next recalculation gives the spill this height."""
    book.run(f"import sys; sys.height = {height}")
    book.clear("H1")
    book.settle()


def history(book):
    manager = book.document.UndoManager
    return len(manager.getAllUndoActionTitles()), len(manager.getAllRedoActionTitles())


def rows_of_array(book, row):
    array = array_at(book.sheet, 1, row - 1)
    return array.StartRow + 1, array.EndRow + 1


def formula_cells(book):
    return book.range("B1:B20").queryContentCells(FORMULAS).RangeAddressesAsString


@pytest.mark.parametrize("height", [5, 1])
def test_redo_survives_a_late_resize(spilled, height):
    resize_later(spilled, height)
    spilled.enter("D1", "mine")
    spilled.settle()
    spilled.document.UndoManager.undo()
    before = history(spilled)
    spilled.recalculate()
    assert column(spilled, "B1:B9") == list(range(1, height + 1))
    assert history(spilled) == before
    spilled.document.UndoManager.redo()
    assert column(spilled, "D1:D1") == ["mine"]
    assert column(spilled, "B1:B9") == list(range(1, height + 1))


def test_undo_and_redo_pass_a_spill_of_random_size(book):
    def assert_shown(number):
        values = column(book, "B1:B20")
        assert values == [len(values) * 100 + number] * len(values)
        assert (book.value("A1"), rows_of_array(book, 1)) == (number, (1, len(values)))

    book.enter("A1", "0")
    book.enter("B1", OF_RANDOM_HEIGHT)
    assert_shown(0)
    for number in (1, 2, 3):
        book.enter("A1", str(number))
        assert_shown(number)
    for number in (2, 1, 0):
        book.document.UndoManager.undo()
        assert_shown(number)
        assert history(book) == (2 + number, 3 - number)
    for number in (1, 2, 3):
        book.document.UndoManager.redo()
        assert_shown(number)
        assert history(book) == (2 + number, 3 - number)


@pytest.mark.parametrize("typed", ["mine", "=6*7"])
def test_a_redo_into_a_spill_that_has_grown_since_blocks_it(spilled, typed):
    resize_later(spilled, 5)
    spilled.enter("B4", typed)
    value = spilled.value("B4")
    spilled.settle()
    spilled.document.UndoManager.undo()
    spilled.recalculate()
    assert column(spilled, "B1:B9") == [1, 2, 3, 4, 5]
    spilled.document.UndoManager.redo()
    assert column(spilled, "B1:B9") == [REF, "", "", value]
    assert spilled.range("B4").Formula == typed
    assert formula_cells(spilled) == ("Sheet1.B1,Sheet1.B4" if typed.startswith("=") else "Sheet1.B1")
    assert rows_of_array(spilled, 1) == (1, 1)
    spilled.document.UndoManager.undo()
    assert column(spilled, "B1:B9") == [1, 2, 3, 4, 5]
    assert rows_of_array(spilled, 4) == (1, 5)


def test_an_undo_into_a_spill_that_has_grown_since_blocks_it(spilled):
    resize_later(spilled, 5)
    spilled.enter("B4", "mine")
    spilled.clear("B4")
    spilled.enter("D1", "undone")
    spilled.settle()
    spilled.document.UndoManager.undo()
    spilled.recalculate()
    assert column(spilled, "B1:B9") == [1, 2, 3, 4, 5]
    spilled.document.UndoManager.undo()
    assert column(spilled, "B1:B9") == [REF, "", "", "mine"]
    assert formula_cells(spilled) == "Sheet1.B1"
    for _ in range(2):
        spilled.document.UndoManager.redo()
    assert column(spilled, "B1:B9") == [1, 2, 3, 4, 5]
    assert spilled.value("D1") == "undone"


def undo_a_deleted_row(book, sizes, at="B2", is_across=False, prepare=lambda: None):
    """A spill that reads the row has these sizes: at first, without the row, and with the row back."""
    book.document.Sheets.insertNewByName("Data", 1)
    data = book.document.Sheets.getByName("Data")
    setter = data.getCellRangeByName("Z1")

    def set_size(size):
        book.document.UndoManager.lock()
        setter.setFormula(py(f"import sys; sys.size = {size}"))
        setter.getValue()
        book.document.UndoManager.unlock()

    set_size(sizes[0])
    numbers = "list(range(1, sys.size + 1))"
    book.enter(at, py(f"import sys; [{numbers}]" if is_across else f"import sys; {numbers}", "$Data.A3:A5"))
    book.settle()
    prepare()
    set_size(sizes[1])
    data.Rows.removeByIndex(3, 1)
    book.settle()
    set_size(sizes[2])
    book.document.UndoManager.undo()
    book.value(at)  # as painting does, before the settle step
    book.settle()


@pytest.mark.parametrize("between", [1, 4, 6])
@pytest.mark.parametrize("last", [2, 7])
@pytest.mark.parametrize("is_across", [False, True])
def test_a_result_of_another_size_after_the_undo_of_a_deleted_row(book, between, last, is_across):
    undo_a_deleted_row(book, [4, between, last], is_across=is_across)
    shown = [value for row in book.values("B2:J2" if is_across else "B2:B10") for value in row]
    assert shown == [*range(1, last + 1), *[""] * (9 - last)]


@pytest.mark.parametrize("row", [6, 7])
def test_the_users_own_array_blocks_that_result(book, row):
    undo_a_deleted_row(book, [4, 4, 7], prepare=lambda: book.enter_array(f"B{row}", "=B2"))
    assert (book.value("B2"), book.range(f"B{row}").Formula) == (REF, "{=B2}")


def test_the_sheets_edge_blocks_that_result(book):
    undo_a_deleted_row(book, [4, 4, 7], at="B1048572")
    assert book.values("B1048572:B1048576") == [[REF], [""], [""], [""], [""]]


def test_a_protected_spill_keeps_its_formula_with_that_result(book):
    undo_a_deleted_row(book, [4, 4, 2], prepare=lambda: book.sheet.protect(""))
    assert "sys.size" in book.range("B2").Formula
    # It is blocked if the settle step has asked for its size before anything has computed it.
    assert book.values("B2:B3") in ([[1], [2]], [[REF], [REF]])
