"""Spills under the states that a workbook or an office can be in."""

import subprocess
import time

import pytest
from harness import REF, VALUE, Book, properties, py, wait_until
from harness.spills import column, counted, dispatch, runs, type_in, up_to

# No two runs in a row give the same size. Each cell of the result holds that size.
NEW_SIZE = "import sys; n = sys.size_{0} = getattr(sys, 'size_{0}', 0) % 7 + 2; [n] * n"


def whole_size(book, address):
    shown = column(book, address)
    assert len(shown) > 1
    assert shown == [len(shown)] * len(shown)
    return len(shown)


def test_an_idle_office_rests_with_volatile_and_blocked_spills(book):
    book.fill("B2", [["mine", "mine"]])
    book.enter("A1", py("[random.random()] * 2", "RAND()"))
    book.enter("B1", py("[1, 2]", "RAND()"))
    book.enter("C1", py("[1, 2]"))
    book.enter("D1", py(NEW_SIZE.format("d"), "NOW()"))
    book.enter("E1", "=PY.ERROR(B1)")
    book.enter("F1", py("1 / 0", "RAND()"))
    book.enter("G1", "=PY.ERROR(F1)")
    book.settle()

    def rests():
        before = book.value("A1")
        time.sleep(0.6)  # longer than the longest wait between settle steps
        return book.value("A1") == before

    wait_until(rests, "the office to rest")
    assert len(column(book, "A1:A9")) == 2
    assert "B2 is not empty" in book.value("E1")
    assert "ZeroDivisionError" in book.value("G1")
    whole_size(book, "D1:D9")


@pytest.mark.parametrize("arguments", ["NOW()", "RAND()", "2;RANDBETWEEN(1;1000000000)/2"])
def test_a_volatile_formula_is_resized_without_running_again(book, arguments):
    book.enter("B1", py(NEW_SIZE.format("b"), arguments))
    assert column(book, "B1:B9") == [2, 2]
    book.recalculate()
    assert column(book, "B1:B9") == [4] * 4


def test_volatile_spills_and_what_reads_them_come_to_rest(book):
    book.enter("B1", py(NEW_SIZE.format("b"), "RAND()"))
    book.enter("C1", py(NEW_SIZE.format("c"), "RAND()"))
    book.enter("D1", py("[row[0] for row in data if row[0]]", "B1:B9"))
    book.enter("E1", "=SUM(C1:C9)")
    for _ in range(3):
        assert whole_size(book, "B1:B9") == whole_size(book, "D1:D9")
        assert whole_size(book, "C1:C9") ** 2 == book.value("E1")
        book.recalculate()


def test_a_volatile_formula_that_reads_a_spill_follows_it(book):
    book.enter("B1", py("[sum(row[0] or 0 for row in data[1])] * 2", "RAND()", "C1:C9"))
    book.enter("C1", up_to("A1"))
    for count, total in [(3, 6), (5, 15), (2, 3)]:
        book.enter("A1", str(count))
        assert column(book, "B1:B9") == [total] * 2


def test_the_same_volatile_code_in_a_blocked_and_a_free_cell(book):
    book.enter("C2", "mine")
    for address in ("B1", "C1"):
        book.enter(address, py("[1, 2]", "RAND()"))
    for _ in range(2):
        book.settle()
        assert book.values("B1:C2") == [[1, REF], [2, "mine"]]
        book.recalculate()


def test_the_same_code_in_a_blocked_cell_and_one_that_reads_today(book):
    book.fill("A1", [[2], [1]])
    book.enter("C2", "mine")
    book.enter("C1", up_to("A1"))
    book.enter("A3", "=A2+0*TODAY()")
    book.enter("B1", up_to("A3"))
    book.settle()
    assert book.values("B1:C1") == [[1, REF]]


def test_a_volatile_size_is_shown_whole(book):
    book.enter("A1", "=RANDBETWEEN(2;30)")
    book.enter("B1", up_to("A1"))
    for _ in range(4):
        shown = column(book, "B1:B40")
        assert shown in ([REF], list(range(1, int(book.value("A1")) + 1)))
        book.recalculate()


def test_changeable_code_runs_once_and_is_shown_whole(book):
    book.enter("B1", counted(NEW_SIZE.format("b")))
    for count in range(1, 5):
        whole_size(book, "B1:B40")
        assert runs(book) == count
        book.recalculate()


@pytest.mark.parametrize("name", ["CODE1", "code", "STEP2024"])
def test_code_from_a_named_range(book, name):
    book.fill("A1", [["n = 3"], ["[7] * n"]])
    book.define(name, "$Sheet1.$A$1:$A$2")
    book.enter("B1", f"=PY({name})")
    assert column(book, "B1:B9") == [7, 7, 7]


@pytest.mark.parametrize("name", ["A1", "Q1.2024", 'a"b(', "$x"])
def test_a_sheet_with_an_awkward_name(book, name):
    book.sheet.Name = name
    book.fill("A1", [[3], ["[1] * int(data)"]])
    book.enter("B1", f"=PY($'{name}'.A2;$'{name}'.A1)")
    assert column(book, "B1:B9") == [1, 1, 1]


@pytest.mark.parametrize("code", ["n = 2\nif n:\n\tx = ['a\"   )', 1]\nx\n", "x = 1\r\n['a\"   )', x]  # {'"])
def test_code_of_several_lines(book, code):
    book.enter("B1", py(code))
    assert column(book, "B1:B9") == ['a"   )', 1]


@pytest.mark.parametrize("formula", ['=PY("[1, 2]";)', '=PY(\n"[1, 2]"\n)', '= py( "[1, 2]" ; {1;2|3;4} ) '])
def test_a_loosely_typed_formula(book, formula):
    book.enter("B1", formula)
    assert column(book, "B1:B9") == [1, 2]


def test_hidden_and_filtered_rows(book):
    book.enter("B1", up_to("A1"))
    book.sheet.Rows.getByIndex(1).IsVisible = False
    book.sheet.Rows.getByIndex(2).IsFiltered = True
    book.sheet.Rows.getByIndex(5).IsFiltered = True
    book.enter("B6", "mine")
    for count, expected in [(5, [1, 2, 3, 4, 5]), (1, [1, "", "", "", ""]), (6, [REF, "", "", "", ""])]:
        book.enter("A1", str(count))
        assert column(book, "B1:B9") == [*expected, "mine"]


def test_with_autocalculate_off_one_recalculation_reaches_what_reads_a_spill(book):
    book.enter("A1", "2")
    book.enter("B1", up_to("A1"))
    book.enter("C1", py("[row[0] for row in data if row[0]]", "B1:B9"))
    book.enter("D1", "=SUM(C1:C9)")
    book.settle()
    book.document.enableAutomaticCalculation(False)
    book.enter("A1", "4")
    book.recalculate()
    book.settle()
    assert book.value("D1") == 10
    assert not book.document.isAutomaticCalculationEnabled()


def test_with_autocalculate_off_a_new_spill_computes_nothing_else(book):
    book.enter("A2", "=A1")
    book.settle()
    book.document.enableAutomaticCalculation(False)
    book.enter("A1", "4")
    type_in(book, "B1", py("[1, 2]"))
    assert column(book, "B1:B9") == [1, 2]
    assert book.value("A2") == 0


def test_tracked_changes(book, tmp_path):
    book.document.RecordChanges = True
    type_in(book, "A1", "3")
    type_in(book, "B1", up_to("A1"))
    assert column(book, "B1:B9") == [1, 2, 3]
    type_in(book, "A1", "2")
    assert column(book, "B1:B9") == [1, 2]
    for command, expected in [("Undo", [1, 2, 3]), ("Undo", []), ("Redo", [1, 2, 3]), ("Redo", [1, 2])]:
        dispatch(book, command)
        assert column(book, "B1:B9") == expected
    book.save_as(tmp_path / "book.fods")
    assert column(book.office.open(tmp_path / "book.fods"), "B1:B9") == [1, 2]


def test_a_read_only_workbook(book, office, tmp_path):
    book.enter("B1", py(NEW_SIZE.format("b")))
    book.save_as(tmp_path / "book.ods")
    options = properties(Hidden=True, ReadOnly=True)
    opened = Book(office, office.desktop.loadComponentFromURL((tmp_path / "book.ods").as_uri(), "_blank", 0, options))
    for _ in range(3):
        opened.recalculate()
        whole_size(opened, "B1:B40")
    assert opened.document.isReadonly()
    assert not opened.document.isModified()
    opened.close()


@pytest.mark.parametrize("index", [0, 1])
def test_deleting_a_sheet_that_holds_spills(book, index):
    book.enter("C2", "mine")
    book.enter("B1", up_to("A1"))
    book.enter("C1", py("[1, 2]"))
    book.enter("D1", py("1 / 0"))
    book.enter("A1", "3")
    book.settle()
    sheets = book.document.Sheets
    sheets.copyByName("Sheet1", "Copy", index)
    book.settle()
    sheets.getByName("Copy").getCellRangeByName("E1").Formula = "=PY.ERROR(D1)"
    assert sheets.getByName("Copy").getCellRangeByName("E1").String
    sheets.removeByName("Copy")
    book.enter("A1", "2")
    book.clear("C2")
    book.settle()
    assert book.values("B1:D3") == [[1, 1, VALUE], [2, 2, ""], ["", "", ""]]


def test_undo_and_redo_before_it_has_settled(book):
    book.document.UndoManager.clear()
    type_in(book, "B1", py("[1, 2]"))
    dispatch(book, "Undo")
    assert column(book, "B1:B9") == []
    dispatch(book, "Redo")
    assert column(book, "B1:B9") == [1, 2]
    dispatch(book, "Undo")
    assert column(book, "B1:B9") == []


def test_closing_and_quitting_straight_after_an_edit(start_office):
    office = start_office()
    for closes in (True, True, False):
        book = office.open()
        book.enter("B1", py("[1, 2]"))
        assert book.value("B1") == 1
        if closes:
            book.close()
    assert office.quit() == 0


def test_undo_redo_and_formats_in_german(start_office, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    book = start_office(LANG="de_DE.UTF-8", LC_ALL="de_DE.UTF-8", LOCPATH=str(tmp_path)).open()
    type_in(book, "B1", py("['n', data, dt.date(2024, 1, 2), True, dt.timedelta(2)]", "1,5"))
    for _ in range(2):
        book.settle()
        assert [book.range(f"B{row}").String for row in range(1, 6)] == ["n", "1,5", "2024-01-02", "WAHR", "48:00:00"]
        dispatch(book, "Undo")
        assert column(book, "B1:B9") == []
        dispatch(book, "Redo")
    type_in(book, "D1", py("dt.date(2024, 1, 2) if data else 5", "B2"))
    book.settle()
    book.save_as(tmp_path / "book.ods")
    book = book.office.open(tmp_path / "book.ods")
    book.enter("D1", py("5"))
    book.settle()
    assert book.range("D1").String == "5"


def test_with_spills_off_a_formula_shows_its_first_value(office, book):
    book.fill("D2", [["mine"]])
    book.enter("D1", py("[7, 8]"))
    assert column(book, "D1:D3") == [REF, "mine"]
    office.set("Spill/Enabled", False)
    book.enter("A1", py("[5, 6, 7]"))
    book.enter("B1", py("[['a', 1], [2, 'b']]"))
    book.enter("C3", '=B1="a"')
    book.enter_array("E1:E2", py("[1, 2]"))
    book.clear("D2")
    book.settle()
    assert book.values("A1:E3") == [[5, "a", "", 7, 1], ["", "", "", "", 2], ["", "", 1, "", ""]]
    assert not book.failures()

    office.set("Spill/Enabled", True)
    book.recalculate()
    book.settle()
    assert book.values("A1:D2") == [[5, "a", 1, 7], [6, 2, "b", 8]]


def test_with_spills_off_an_existing_spill_goes_on(office, book, tmp_path):
    def resized(size):
        book.fill("A1", [[size]])
        return column(book, "B1:B6")

    book.enter("B1", up_to("A1"))
    assert resized(2) == [1, 2]
    office.set("Spill/Enabled", False)
    book.fill("B5", [["mine"]])
    assert resized(5) == [REF, "", "", "", "mine"]
    book.clear("B5")
    assert column(book, "B1:B6") == [1, 2, 3, 4, 5]
    assert resized("text") == [VALUE]
    assert resized(3) == [1, 2, 3]
    assert resized(1) == [1]
    book.save_as(tmp_path / "shrunk.ods")
    book.close()
    book = office.open(tmp_path / "shrunk.ods")
    assert resized(4) == [1, 2, 3, 4]
