"""The bars that offer trust and help."""

from harness import py, wait_until
from harness.python_cells import cell

SANDBOX, PYTHON, PACKAGE = (f"org.pyforcalc.{kind}" for kind in (0, 1, "packages"))


def test_a_bar_comes_and_goes_with_its_cause_and_stays_closed(window, book, office, tmp_path):
    has = window.controller.hasInfobar
    (tmp_path / "notes.txt").write_text("mine")
    blocked = py(f"open({str(tmp_path / 'notes.txt')!r}).read()")
    book.enter("A1", blocked)
    book.enter("A2", py("import no_such_package"))
    wait_until(lambda: has(SANDBOX) and has(PACKAGE), "both bars")

    book.enter("A2", py("1"))
    wait_until(lambda: not has(PACKAGE), "the package's bar to go")
    assert has(SANDBOX)

    window.controller.removeInfobar(SANDBOX)  # as its close button does
    book.enter("A3", blocked)
    book.enter("A2", py("import no_such_package"))
    wait_until(lambda: has(PACKAGE), "the package's bar to come back")
    assert not has(SANDBOX)

    office.set("Python/Interpreter", str(tmp_path / "no-python"))
    book.recalculate()
    wait_until(lambda: has(PYTHON) and not has(PACKAGE), "the bar for a missing Python alone")


def test_python_cells_get_the_bars_too(window, book, office, tmp_path):
    has = window.controller.hasInfobar
    book.enter("A1", cell("import no_such_package; xl('B1')"))
    wait_until(lambda: has(PACKAGE), "the package's bar")
    book.enter("A1", "")
    office.set("Python/Interpreter", str(tmp_path / "no-python"))
    book.enter("A2", cell("xl('B1')"))
    wait_until(lambda: has(PYTHON) and not has(PACKAGE), "the bar for a missing Python alone")
