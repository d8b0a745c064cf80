"""Edits to the spills of Python cells and functions."""

import pytest
from harness import VALUE
from harness.python_cells import Notebook, cell
from harness.structs import properties
from test_spills import column, paste, run, steps

UPTO = "@pyforcalc.function\ndef tens(n):\n    return [10 // n * k for k in (1, 2, 3)]"
FORMS = {"cell": cell("[10 // xl('A1') * k for k in (1, 2, 3)]"), "function": "=TENS(A1)"}
WHOLE = column(10, 20, 30)


@pytest.fixture
def cells(book):
    return Notebook(book)


@pytest.fixture(params=FORMS)
def spill(request, cells):
    """In B2:B4, with a reader of each kind in D1:F1."""
    cells.set_script(UPTO)
    cells["A1"] = 1
    cells["B2"] = FORMS[request.param]
    assert cells["B2"] == WHOLE
    cells["D1"] = [["=SUM(B2:B4)", "=SUM(PY.SPILL(B2))", cell("int(xl('B2#')[0].sum())")]]
    assert cells["F1"] == 60


def test_keys_and_lines(window, screen, book, cells, spill):
    def check(first="B2", last="B4", size=1):
        window.await_values(f"{first}:{last}", [[value * size] for [value] in WHOLE])
        window.await_values("D1:F1", [[60 * size] * 3])

    def follows_its_input(*place):
        check(*place)
        cells["A1"] = 2
        check(*place, size=0.5)
        cells["A1"] = 1
        check(*place)

    stored = cells.formula("B2")
    window.select("B2")
    screen.type("7")
    screen.press("Escape")
    follows_its_input()
    for keys, left in [(["7", "Return"], 7), (["Delete"], "")]:
        window.select("B2")
        screen.press(*keys)
        window.await_values("B2:B4", column(left, "", ""))
        window.await_values("D1:F1", [[left or 0, VALUE, VALUE]])
        screen.press("ctrl+z")
        check()
    assert cells.formula("B2") == stored

    for command in ("InsertRowsBefore", "DeleteRows"):
        run(window, command, "B3")
        follows_its_input()
        cells["A1"] = 0
        window.await_values("B2:B5", column(VALUE, VALUE, VALUE, ""))
        book.settle()
        run(window, command, "B3")
        window.await_values("B2:B5", column(VALUE, VALUE, VALUE, ""))
        window.await_values("D1:F1", [[VALUE] * 3])
        cells["A1"] = 1
        check()
        assert book.range("D1").Formula == "=SUM(B2:B4)"

    cells["A1"] = 0
    window.await_values("B4", [[VALUE]])
    window.select("B2")
    screen.type("7")
    screen.press("Escape")
    window.await_values("B2:B4", column(VALUE, VALUE, VALUE))
    cells["A1"] = 1
    check()

    cells["A7"] = 5
    paste(window, "B2", "B8")
    window.await_values("B8:B10", column(2, 4, 6))
    window.select("B2")
    screen.press("ctrl+x")
    window.select("H2")
    screen.press("ctrl+v")
    follows_its_input("H2", "H4")


def test_fill_and_sort(window, book, cells):
    cells.set_script(UPTO)
    book.fill("A1", column(3, 1, 2))
    cells["B1"] = [[cell("n = xl('A1') * 2"), cell("n + 1"), "=SUM(TENS(A1))"]]
    book.settle()
    run(window, "FillDown", "B1:D3")
    window.await_values("A1:D3", [[3, 6, 7, 18], [1, 2, 3, 60], [2, 4, 5, 30]])
    run(window, "SortAscending", "A1:D3")
    window.await_values("A1:D3", [[1, 2, 3, 60], [2, 4, 5, 30], [3, 6, 7, 18]])
    run(window, "Undo")
    window.await_values("A1:D3", [[3, 6, 7, 18], [1, 2, 3, 60], [2, 4, 5, 30]])


def test_replace_all_sees_the_code_as_written(window, book, cells):
    def replace(old, new):
        search = {"SearchString": old, "ReplaceString": new, "Command": 3, "CellType": 0, "AlgorithmType2": 1}
        arguments = properties(Quiet=True, **{f"SearchItem.{name}": value for name, value in search.items()})
        helper = window.office.service("com.sun.star.frame.DispatchHelper")
        helper.executeDispatch(window.controller.Frame, ".uno:ExecuteSearch", "", 0, arguments)
        book.settle()

    book.fill("A1", column(5, 7))
    cells["C1"] = cell("ref = [xl('A1'), 1]; ref")
    cells["D1"] = cell("ref[0] + xl('A1')")
    first, second = [[5, 10], [1, ""]], [[7, 14], [2, ""]]
    window.await_values("C1:D2", first)
    stored, before = [cells.formula(each) for each in ("C1", "D1")], steps(book)
    replace("%", "")
    assert ([cells.formula(each) for each in ("C1", "D1")], steps(book)) == (stored, before)
    replace("ref", "pair")
    assert book.values("C1:D2") == first
    assert "pair[0] + xl('%ref1%')" in cells.formula("D1")
    replace("1", "2")
    assert (book.values("C1:D2"), steps(book)) == (second, before + 2)
    run(window, "Undo")
    window.await_values("C1:D2", first)
    run(window, "Redo")
    window.await_values("C1:D2", second)
    cells["A2"] = 8
    window.await_values("C1:D1", [[8, 16]])
