"""Python cells and functions in the background. test_background.py says how the gates work."""

import pytest
from harness import NA, VALUE
from harness.python_cells import Notebook, cell


@pytest.fixture
def window(office, screen, gates):
    return gates.open_window(office, screen)


def test_readers_wait_and_each_slow_cell_runs_once(window, book, gates):
    book.fill("A1", [["first"]])
    window.type_in("B1", "=PY(\"xs = gate(xl('A1'), [1, 2, len(xl('A1'))])\")")
    gates.await_call("first")
    window.type_in("D1", cell("note('name'); sum(xs)"))
    window.type_in("E1", "=PY(\"note('spill'); int(xl('B1#')[0].sum())\")")
    window.type_in("F1", "=SUM(PY.SPILL(B1))")
    window.type_in("G1", "=SLOW(B3)")
    window.type_in("A5", "=6*7")
    window.await_values("A5", [[42]])
    assert book.values("B1:F1") == [[NA, "", NA, NA, NA]]
    gates.open("function")
    gates.open("first")
    window.await_values("D1:G1", [[8, 8, 8, 10]])
    book.settle()
    assert gates.log().count("first") == 1

    before = len(gates.log())
    gates.close("function")
    window.type_in("A1", "old")
    gates.await_call("old")
    window.await_values("B1:G1", [[NA, "", NA, NA, NA, NA]])
    window.type_in("A1", "newest")
    gates.await_call("newest")
    gates.open("newest")
    window.await_values("B3", [[6]])
    window.type_in("A6", "=6*7")
    window.await_values("A6", [[42]])
    assert book.value("G1") == NA
    gates.open("function")
    window.await_values("D1:G1", [[9, 9, 9, 12]])
    book.settle()
    assert sorted(gates.log()[before:]) == ["function", "name", "newest", "old", "spill"]


def test_stop(window, screen, book, gates):
    cells = Notebook(book)
    book.fill("A1", [["done"]])
    gates.open("done")
    cells["B1"] = cell("xs = gate(xl('A1'), [1, 2])")
    cells["D1"] = cell("sum(xs)")
    assert cells["D1"] == 3
    window.type_in("A1", "never")
    gates.await_call("never")
    window.type_in("F1", cell("xs[0] + 4"))
    window.press_for("org.pyforcalc:Stop")
    window.await_values("B1:D2", [[VALUE, "", VALUE], [VALUE, "", ""]])
    assert cells.why("B1") == "Stopped: the code was cancelled"
    window.await_values("F1", [[VALUE]])
    assert gates.log().count("never") == 1
    gates.open("never")
    screen.press("ctrl+shift+F9")
    window.await_values("B1:F2", [[1, "", 3, "", 5], [2, "", "", "", ""]])


def test_parallel_calls_overtake_each_other_and_follow_edits_and_stop(window, book, gates):
    names = ["a", "b", "c", "d"]
    book.fill("A1", [[name] for name in names])
    for row, name in enumerate(names, 1):
        gates.open(name + "0")
        book.enter(f"B{row}", f"=APART(A{row}&$D$1*1)")
    book.settle()
    window.type_in("D1", "1")
    gates.await_call("b1")
    gates.await_call("c1")
    gates.open("c1")
    window.await_values("B1:B4", [[NA], [NA], ["C1"], [NA]])
    gates.open("new1")
    window.type_in("A2", "new")
    window.await_values("B1:B4", [[NA], ["NEW1"], ["C1"], [NA]])
    gates.await_call("d1")
    window.press_for("org.pyforcalc:Stop")
    window.await_values("B1:B4", [[VALUE], ["NEW1"], ["C1"], [VALUE]])
    assert Notebook(book).why("B4") == "Stopped: the code was cancelled"
    assert sorted(name for name in gates.log() if name.endswith("1")) == ["a1", "b1", "c1", "d1", "new1"]
