"""The bar about rows that are typed under a table."""

from harness import wait_until
from harness.python_cells import Notebook, cell

BAR = "org.pyforcalc.table"


def test_the_bar_takes_new_rows_into_the_table_as_one_undo_step(window, screen, book):
    cells = Notebook(book)
    cells["A1"] = [["units"], [1], [2]]
    book.document.DatabaseRanges.addNewByName("Sales", book.range("A1:A3").RangeAddress)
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
