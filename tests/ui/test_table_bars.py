"""The bars about tables and arrays that Calc doesn't let grow."""

from harness import wait_until
from harness.python_cells import Notebook, cell

BAR = "org.pyforcalc.table"
ARRAY_BAR = "org.pyforcalc.array"


def test_the_bar_takes_new_rows_into_the_table_as_one_undo_step(window, screen, book):
    cells = Notebook(book)
    cells["A1"] = [["units"], [1], [2]]
    book.document.DatabaseRanges.addNewByName("Sales", book.range("A1:A3").RangeAddress)
    cells["A6"] = [["price"], [100]]
    book.document.DatabaseRanges.addNewByName("Prices", book.range("A6:A7").RangeAddress)
    cells["C1"] = [[cell("int(xl('Sales')[0].sum())"), "=SUM(Sales[units])"]]
    window.await_values("C1:D1", [[3, 3]])
    assert not window.controller.hasInfobar(BAR)

    window.type_in("A4", "10\n20")
    window.await_values("A4:A5", [[10], [20]])
    wait_until(lambda: window.controller.hasInfobar(BAR), "the bar")
    screen.save_picture("table-bar")
    window.press_for("org.pyforcalc:ExtendTable")
    window.await_values("C1:D1", [[33, 33]])
    wait_until(lambda: not window.controller.hasInfobar(BAR), "the bar to go")

    screen.press("ctrl+z")
    window.await_values("C1:D1", [[3, 3]])
    wait_until(lambda: window.controller.hasInfobar(BAR), "the bar to return")


def test_the_bar_comes_for_code_that_is_written_after_the_row(window, book):
    cells = Notebook(book)
    cells["A1"] = [["units"], [1], [2], [10]]
    book.document.DatabaseRanges.addNewByName("Sales", book.range("A1:A3").RangeAddress)
    window.type_in("E1", '=PY("[1, 2]")')
    window.await_values("E2", [[2]])
    assert not window.controller.hasInfobar(BAR)
    window.type_in("C1", "=PY(\"len(xl('Sales'))\")")
    wait_until(lambda: window.controller.hasInfobar(BAR), "the bar")


def test_an_array_of_a_python_table_is_offered_to_spill(window, office, screen, book):
    cells = Notebook(book)
    cells["A1"] = [["N", 1], ["S", 2], ["N", 3]]
    cells["D1"] = cell("xl('A:B').values.tolist()")
    window.await_values("D3:E3", [["N", 3]])
    window.type_in("G8", "=SUM(PY.SPILL(D1))")
    window.await_values("G8", [[6]])
    assert not window.controller.hasInfobar(ARRAY_BAR)

    if office.service("com.sun.star.sheet.FunctionDescriptions").hasByName("FILTER"):
        window.type_in("G1", '=FILTER(PY.SPILL(D1);INDEX(PY.SPILL(D1);0;1)="N")')
        grown = [["N", 1], ["N", 3], ["N", 9]]
    else:
        window.select("G1")
        screen.type("=TRANSPOSE(PY.SPILL(D1))")
        screen.press("ctrl+shift+Return")
        grown = [["N", "S", "N", "N"], [1, 2, 3, 9]]
    wait_until(lambda: window.controller.hasInfobar(ARRAY_BAR), "the bar")
    screen.save_picture("array-bar")
    window.press_for("org.pyforcalc:SpillArray")
    wait_until(lambda: not window.controller.hasInfobar(ARRAY_BAR), "the bar to go")
    cells["A4"] = [["N", 9]]
    assert cells["G1"] == grown
