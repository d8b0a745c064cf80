"""Variables of Python cells where failures, loops, settings, files and restarts come into it."""

import os
import signal

import pytest
from harness import VALUE, py, wait_for_end
from harness.python_cells import COUNTING_SCRIPT, WORKBOOKS, Notebook, cell


@pytest.fixture
def notebook(bare_book):
    return Notebook(bare_book)


def test_readers_fail_with_a_cell_that_changes_their_value_through_a_function(office, tmp_path):
    notebook = Notebook(office.open())
    notebook["A1"] = [["u"], [1], [-5], [3]]
    notebook["C1"] = "u"
    notebook["E1"] = [
        [cell("df = xl('A1:A4', headers=True)", True)],
        [cell("def clean(d, c): d.drop(d[d[c] < 0].index, inplace=True)")],
        [cell("clean(df, xl('C1'))")],
        [cell("df['typo'].sum()")],
        [cell("df.u.sum()")],
    ]
    assert notebook["E5"] == 4
    notebook["C1"] = "typo"
    assert notebook["E5"] == VALUE
    notebook.book.save_as(tmp_path / "book.ods")
    reopened = Notebook(office.open_trusted(tmp_path / "book.ods"))
    assert reopened["E5"] == VALUE
    reopened["C1"] = "u"
    assert reopened["E5"] == 4


def test_readers_fail_with_a_cell_that_has_lost_its_reference(notebook):
    notebook["A9"] = 0
    notebook["B1"] = [
        [cell("xs = [1]\ndef grow(items): items.append(1)")],
        [cell("if xl('A9'): grow(xs)")],
        [cell("len(xs)")],
    ]
    assert notebook["B3"] == 1
    notebook.book.sheet.Rows.removeByIndex(8, 1)
    assert notebook["B3"] == VALUE


def test_readers_fail_with_a_cell_whose_own_source_has_failed(notebook):
    notebook["A1"] = 1
    notebook["B1"] = [
        [cell("xs = [1]\ndef grow(items, item): items.append(item)")],
        [cell("k = 1 / xl('A1')")],
        [cell("grow(xs, k)")],
        [cell("len(xs)")],
    ]
    assert notebook["B4"] == 2
    notebook["A1"] = 0
    assert notebook["B4"] == VALUE
    notebook["A1"] = 1
    assert notebook["B4"] == 2


def test_draws_fail_with_their_seed(notebook):
    notebook["A1"] = 1
    notebook["B1"] = [[cell("random.seed(10 // xl('A1'))")], [cell("random.random()")]]
    drawn = notebook["B2"]
    notebook["A1"] = 0
    assert notebook["B2"] == VALUE
    notebook["A1"] = 1
    assert notebook["B2"] == drawn


def test_a_loop_variable_ties_no_cells_together(notebook):
    notebook.set_script(COUNTING_SCRIPT)
    notebook["A1"] = 1
    notebook["B1"] = [
        [cell("for x in [1, 2]: x / xl('A1')")],
        [cell("ran('b'); ys = [3, 4]\nfor x in ys: pass")],
        [cell("for x in []: pass")],
        [cell("x")],
    ]
    assert notebook["B4"] == 4
    notebook.take_runs()
    notebook["A1"] = 0
    assert (notebook["B4"], notebook.take_runs()) == (4, "")


def test_a_loop_variable_closes_no_circle(office):
    notebook = Notebook(office.open())
    notebook["A1"] = cell("for i in xl('B5#')[0]: t = i\nt")
    notebook["B5"] = cell("out = []\nfor i in range(len('abc')): out.append(i + 1)\nout")
    assert notebook["A1"] == 3


def test_settings_close_no_circle(notebook):
    notebook["A1"] = cell("import decimal; decimal.getcontext().prec = 3; k * 2")
    notebook["B5"] = [[cell("k = 21")], [cell("str(decimal.Decimal(1) / 3)")]]
    assert (notebook["A1"], notebook["B6"]) == (42, "0.333")


def test_a_file_beside_the_workbook_does_not_run_unasked(office, notebook, tmp_path):
    for name in ("org", "msvcrt"):
        (tmp_path / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    notebook["A1"] = py("import copy, subprocess; 1")
    notebook.book.save_as(tmp_path / "book.ods")
    assert Notebook(office.open_trusted(tmp_path / "book.ods"))["A1"] == 1
    assert not (tmp_path / "ran").exists()


def test_a_set_keeps_its_order_in_a_new_worker(notebook):
    notebook["A1"] = 0
    notebook["B1"] = [
        [cell("letters = list(set('abcdefghijkl')); ''.join(letters)")],
        [cell("xl('A1'); ''.join(letters)")],
    ]
    before = notebook["B2"]
    worker = int(notebook.book.evaluate(py("import os; os.getpid()")))
    os.kill(worker, signal.SIGKILL)
    wait_for_end([worker])
    notebook["A1"] = 1
    assert notebook["B2"] == before


def test_a_cell_that_changes_a_setting_can_read_a_later_cell(notebook):
    notebook["B5"] = cell("21")
    notebook["A1"] = cell("import decimal; decimal.getcontext().prec = 3; xl('B5') * 2")
    notebook["A6"] = cell("str(decimal.Decimal(1) / 3)")
    assert (notebook["A1"], notebook["B5"], notebook["A6"]) == (42, 21, "0.333")


def test_a_backup_of_a_sheet_that_takes_over_a_name_gets_a_note(office, notebook):
    def notes():
        return {note.Address: note.Text for note in office.service(WORKBOOKS).getNotes(notebook.document)}

    notebook["Data.A1"] = [[8, cell("units = xl('A1')"), cell("units + 1")]]
    notebook["Report.A1"] = cell("units * 2")
    assert (notebook["Report.A1"], notes()) == (16, {})
    notebook.document.Sheets.copyByName("Data", "Backup", 2)
    assert list(notes()) == ["Report.A1"]
    assert "takes units from Backup.B1, and not from Data.B1" in notes()["Report.A1"]
    notebook["Backup.B1"] = ""
    assert notes() == {}
