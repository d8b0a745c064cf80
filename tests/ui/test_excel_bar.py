"""The bar that says what differs from Excel."""

from harness import interpreter, wait_until
from harness.excel_books import ExcelBook, Py

BAR = "org.pyforcalc.excel"


def test_the_bar_lists_what_differs_once_slow_cells_have_finished(window, screen, tmp_path):
    book = ExcelBook()
    book["A1"] = Py("import time\ntime.sleep(1)\nk = 3", cached=3)
    book["A2"] = Py("k * 2", cached=7)
    book["A3"] = Py("xl(%P2%)", "#REF!")
    window.open_as_the_user(book.save(tmp_path / "from excel.xlsx"))
    wait_until(lambda: window.controller.hasInfobar(BAR), "the bar")
    window.await_values("A1:A2", [[3], [6]])
    window.book.settle()
    assert not window.book.document.isModified()
    window.press_for("org.pyforcalc:ExcelFindings")
    window.await_title("Python for Calc")
    screen.save_picture("excel-bar")
    screen.press("Return")


def test_saved_results_get_their_bar_on_opening(office, window, tmp_path):
    book = ExcelBook()
    book["A1"] = Py("np.add(1, 2)", cached=3)
    office.set("Python/Interpreter", interpreter("bare"))
    window.open_as_the_user(book.save(tmp_path / "from excel.xlsx"))
    wait_until(lambda: window.controller.hasInfobar("org.pyforcalc.packages.saved"), "the bar")
    window.await_values("A1", [[3]])
