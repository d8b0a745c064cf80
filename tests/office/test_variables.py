"""Names that Python cells share. tests/laws checks the same on random notebooks."""

import os
import random
import signal

import pytest
from harness import VALUE, CellError, py, wait_for_end
from harness.python_cells import COUNTING_SCRIPT, Notebook, cell
from harness.spills import TO_BOTTOM, dispatch, type_in


@pytest.fixture
def notebook(bare_book):
    notebook = Notebook(bare_book)
    notebook.set_script(COUNTING_SCRIPT)
    return notebook


def column(notebook, *codes, first="B1"):
    notebook[first] = [[cell(code)] for code in codes]
    notebook.take_runs()


def test_only_what_an_edit_affects_runs_again(notebook):
    notebook["A1"] = [[1], [2]]
    column(
        notebook,
        "ran('a'); xs = [xl('A1')]; 0",
        "ran('b'); sum(xs) + xl('A2')",
        "ran('c'); len(xs)",
        "ran('d'); k = 5",
        "ran('e'); k + xs[0]",
    )
    notebook["A2"] = 3
    assert notebook.take_runs() == "b"
    notebook["A1"] = 10
    assert notebook.take_runs() == "abce"
    notebook["B4"] = cell("ran('d'); k = 6")
    assert notebook.take_runs() == "de"
    notebook.range("A1").Rows.insertByIndex(0, 2)
    assert notebook.take_runs() == ""
    assert notebook["B7"] == 16


def test_a_spill_that_grows_runs_its_readers_once(notebook):
    notebook["A1"] = 2
    notebook["B1"] = [[cell("ran('a'); xs = list(range(xl('A1')))"), cell("ran('b'); [x * 2 for x in xs]")]]
    notebook.take_runs()
    notebook["A1"] = 3
    assert notebook.take_runs() == "ab"
    assert notebook["C1"] == [[0], [2], [4]]


def test_the_order_is_sheets_then_rows_then_columns(notebook):
    for address in ("Other.A1", "A2", "B1"):
        notebook[address] = cell(f"seen += ' {address}'")
    notebook["A1"] = cell("seen = 'A1'")
    assert notebook["Other.A1"] == "A1 B1 A2 Other.A1"
    notebook["Other.A1"] = cell("seen")
    notebook.book.settle()
    notebook.document.Sheets.moveByName("Other", 0)
    assert notebook["Other.A1"] == "A1"


def test_a_change_reaches_an_alias(notebook):
    notebook["A1"] = 2
    column(notebook, "a = [1]; 0", "b = a; 0", "def grow(xs): xs.append(xl('A1'))", "grow(a)", "str(b)")
    assert notebook["B5"] == "[1, 2]"
    notebook["A1"] = 3
    assert notebook["B5"] == "[1, 3]"


def test_a_function_sees_the_names_of_its_caller(notebook):
    column(notebook, "def f(): return k", "k = 1", "f()", "k = 2; f()", "del k", "f()")
    assert [notebook[f"B{row}"] for row in (3, 4, 6)] == [1, 2, VALUE]


def test_code_that_hides_its_names(notebook):
    column(notebook, "k = 1", "exec('j = k + 1')", "j * 10")
    notebook["B1"] = cell("k = 4")
    assert notebook["B3"] == 50


def test_typed_py_that_reads_a_variable_becomes_a_cell(notebook):
    notebook["A1"] = [[py("j = k + 1"), py("j * 2")]]
    assert notebook["B1"] == VALUE
    notebook["A2"] = cell("k = 1")
    assert notebook["B1"] == 4


def test_a_name_from_a_plain_formula_gets_a_hint(notebook):
    notebook["A1"] = [[py("rate = 2"), cell("rate")]]
    assert "Sheet1.A1 sets it" in notebook.why("B1")


def test_readers_of_a_failed_cell_name_it(notebook):
    notebook["Other.A1"] = cell("k + 1")
    column(notebook, "k = 1", "k = 1 / 0")
    assert notebook.why("Other.A1") == "It takes k from Sheet1.B2, which failed"
    notebook["B2"] = cell("k = (")
    assert notebook["Other.A1"] == VALUE


def test_a_circle_names_its_cells(notebook):
    column(notebook, "a = c", "b = a", "c = b")
    assert [notebook[f"B{row}"] for row in (1, 2, 3)] == [VALUE] * 3
    assert "Sheet1.B1 takes c from Sheet1.B3, which needs Sheet1.B2, which needs Sheet1.B1" in notebook.why("B1")
    notebook["B2"] = cell("b = 7")
    assert notebook["B1"] == 7


def test_a_circle_through_a_reference_fails(notebook):
    column(notebook, "a = xl('B2')", "str(a)")
    assert [type(notebook[f"B{row}"]) for row in (1, 2)] == [CellError] * 2
    assert "circ" in notebook.why("B1")


@pytest.mark.parametrize("command", ["Delete", "DeleteRows"])
def test_one_undo_brings_back_a_defining_cell(notebook, command):
    column(notebook, "k = 1", "k = 2", "k * 10")
    notebook.document.CurrentController.select(notebook.range("B2"))
    dispatch(notebook.book, "ClearContents" if command == "Delete" else command)
    reader = "B3" if command == "Delete" else "B2"
    assert notebook[reader] == 10
    dispatch(notebook.book, "Undo")
    assert notebook["B3"] == 20
    dispatch(notebook.book, "Redo")
    assert notebook[reader] == 10


def test_moving_a_defining_cell(notebook):
    column(notebook, "k = 1", "k = 2", "k * 10")
    notebook.book.sheet.moveRange(notebook.range("B9").CellAddress, notebook.range("B2").RangeAddress)
    assert notebook["B3"] == 10
    notebook.book.sheet.moveRange(notebook.range("B1").CellAddress, notebook.range("B9").RangeAddress)
    assert notebook["B3"] == 20


def test_deleting_one_of_several_like_cells(notebook):
    notebook["A1"] = [[1], [2], [3]]
    column(notebook, "k = xl('A1')", "k = xl('A2')", "k = xl('A3')", "k * 10 + (xl('A4') or 0)")
    notebook.range("A2").Rows.removeByIndex(0, 1)
    notebook["A3"] = 1
    assert notebook["B3"] == 31


def test_a_long_chain_that_is_computed_from_its_end(notebook):
    notebook["A1"] = 0
    column(notebook, "n = xl('A1')", "n += 1")
    notebook.range("B2:B600").fillAuto(TO_BOTTOM, 1)
    assert notebook["B600"] == 599
    notebook["A1"] = 1000
    assert notebook.book.value("B600") == 1599


def test_variables_come_back_after_the_worker_is_killed(notebook):
    notebook["A1"] = 1
    column(notebook, "xs = [random.random()]; xs[0]", "xs.append(2)", "xs[0] + sum(xs[1:]) * xl('A1')")
    worker = int(notebook.book.evaluate(py("import os; os.getpid()")))
    os.kill(worker, signal.SIGKILL)
    wait_for_end([worker])
    notebook["A1"] = 3
    assert notebook["B3"] == notebook["B1"] + 6


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_reopening(notebook, tmp_path, suffix):
    notebook["A1"] = 1
    notebook["C1"] = cell("{'k': 5}", holds_object=True)
    column(notebook, "a = [random.random()]; a[0]", "b = a; 0", "a.extend([1])", "sum(b) * xl('A1') + xl('C1')['k']")
    notebook = notebook.reopened(tmp_path / f"book{suffix}")
    assert not notebook.document.isModified()
    notebook["A1"] = 2
    assert notebook["B4"] == (notebook["B1"] + 1) * 2 + 5


def test_a_seed_governs_later_cells(notebook):
    column(notebook, "random.seed(7)", "random.random()", "random.random()")
    draws = random.Random(7)
    expected = [draws.random(), draws.random()]
    assert [notebook["B2"], notebook["B3"]] == expected
    notebook.book.recalculate()
    assert [notebook["B2"], notebook["B3"]] == expected


def test_with_autocalculate_off_a_new_link_is_made_at_once_and_the_rest_waits(notebook):
    column(notebook, "k = 1", "0", "m = k * 10", "m + 1")
    notebook.document.enableAutomaticCalculation(False)
    type_in(notebook.book, "B2", cell("k = 2"))
    assert (notebook["B2"], notebook["B3"], notebook["B4"]) == (2, 20, 11)
    notebook.document.calculate()
    assert notebook["B4"] == 21


def test_a_plain_formula_takes_an_object_cell(notebook):
    notebook["A1"] = [[cell("[1, 2, 3]", holds_object=True), py("sum(data)", "A1"), cell("7", holds_object=True)]]
    assert notebook["A1"].startswith("list")
    assert (notebook["B1"], notebook["C1"]) == (6, 7)


def test_an_assignment_of_what_no_cells_can_show_is_held_as_an_object(notebook):
    column(notebook, "cube = [[[1, 2]], [[3, 4]]]", "cube[1][0][1]", "cube")
    assert notebook["B1"].startswith("list")
    assert (notebook["B2"], notebook["B3"]) == (4, VALUE)


@pytest.mark.parametrize("value", ["random.SystemRandom().random()", "[time.time()]", "iter([time.time()])"])
def test_cells_agree_if_a_variable_comes_back_with_another_value(notebook, value):
    notebook["A1"] = 1
    first = "x = next(iter([x] if isinstance(x, float) else x))"
    column(notebook, f"import time; x = {value}; 0", first, "x", "x * xl('A1')")
    worker = int(notebook.book.evaluate(py("import os; os.getpid()")))
    os.kill(worker, signal.SIGKILL)
    wait_for_end([worker])
    notebook["A1"] = 2
    assert notebook["B4"] == 2 * notebook["B3"] == 2 * notebook["B2"]


def test_a_name_comes_from_the_script_once_that_defines_it(notebook):
    column(notebook, "k", "k = 2")
    assert notebook["B1"] == 2
    notebook.set_script("k = 1")
    assert notebook["B1"] == 1


def test_py_becomes_a_python_cell_for_a_name_from_a_star_import(notebook):
    column(notebook, "from math import *")
    notebook["B2"] = py("floor(2.5)")
    assert notebook["B2"] == 2
