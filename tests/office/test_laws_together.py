"""Features that work alone, used together."""

import pytest
from harness import REF, py
from harness.spills import column, counted, dispatch, runs, type_in, unlock, up_to

FILLED = "[row[0] for row in data if row[0]]"


@pytest.mark.parametrize("is_array", [True, False])
def test_undo_leaves_what_the_user_put_where_a_spill_was(book, is_array):
    book.enter("B1", py("import sys; sys.n = getattr(sys, 'n', 2) + 1; list(range(sys.n))"))
    book.settle()
    type_in(book, "H1", "x")
    dispatch(book, "Undo")
    book.recalculate()
    assert column(book, "B1:B9") == [0, 1, 2, 3]
    book.clear("B1:B9")
    book.fill("A1", [[2]] * 4)
    if is_array:
        book.enter_array("B1:B4", "=A1:A4*1")
    else:
        book.range("B1:B4").setFormulaArray((("=$A$2",),) * 4)
    type_in(book, "H1", "y")
    dispatch(book, "Undo")
    assert column(book, "B1:B9") == [2] * 4


@pytest.mark.parametrize("reference", ["K3:K8", "K:K", "$K$3:$K$8"])
def test_a_reference_to_a_deleted_column_stays_lost(book, reference):
    book.fill("K3", [[1], [2], [3]])
    book.enter("A20", py("[1, 2]", f"PY.RANGE({reference})"))
    assert column(book, "A20:A29") == [1, 2]
    book.sheet.Columns.removeByIndex(10, 1)
    book.settle()
    book.recalculate()
    assert column(book, "A20:A29") == [REF]


def test_a_spill_that_is_computed_through_indirect_grows(book):
    book.enter("A1", "3")
    for address, formula in [
        ("B1", up_to("A1")),
        ("F1", py("[0, 0] + " + FILLED, "B4:B20")),
        ("D1", py("[9, 9] + " + FILLED, "F3:F20")),
        ("H1", py("[5] * int(ranges[1])", 'INDIRECT("D1:D20")', "A1", "B1")),
    ]:
        book.enter(address, formula)
        book.settle()
    book.enter("A1", "6")
    assert column(book, "D1:D20") == [9, 9, 4, 5, 6]


@pytest.mark.parametrize("has_twin", [True, False])
def test_a_row_through_a_random_spill_never_brings_in_another_cells_draws(book, has_twin):
    draws = py("[random.random() for _ in range(4)]")
    book.enter("B1", draws)
    book.settle()
    if has_twin:
        book.enter("E10", f"=SUM({draws[1:]})")
    else:
        book.recalculate()
    before = column(book, "B1:B9")
    book.document.CurrentController.select(book.range("A3"))
    dispatch(book, "InsertRowsBefore")
    after = column(book, "B1:B9")
    assert len(after) == 4
    assert sum(after) != pytest.approx(book.value("E11")) if has_twin else after == before


def test_a_blocked_spill_that_moves_onto_a_deleted_twin_still_spills(book):
    book.fill("A1", [[1], [2]])
    book.enter("C2", "mine")
    for row in (1, 2):
        book.enter(f"B{row}", py("[[data * 1, 7, 8]]", f"A{row}"))
    book.settle()
    book.sheet.Rows.removeByIndex(0, 1)
    assert column(book, "B1:B2") == [REF]
    book.clear("C1")
    book.settle()
    assert book.values("B1:D1") == [[2, 7, 8]]


def test_a_protected_spill_that_is_blocked_leaves_other_formulas_alone(book):
    book.fill("A1", [[3], [4]])
    book.enter("B1", up_to("A1"))
    book.enter("D2", "mine")
    book.enter("D1", py("[1] * int(data)", "A2"))
    book.enter("F1", "=SUM(" + py("[1] * int(data)", "A2")[1:] + ")")
    book.settle()
    unlock(book.range("A1"))
    book.sheet.protect("")
    book.enter("A1", "5")
    book.settle()
    assert book.values("B1:F1") == [[REF, "", REF, "", 4]]


def test_a_long_chain_of_dates_through_typed_ranges(book):
    book.enter("A1", py("dt.date(2024, 1, 1)"))
    links = [py("data.value + dt.timedelta(1)", f"PY.RANGE(A{row})") for row in range(1, 61)]
    book.range("A2:A61").setFormulaArray(tuple((link,) for link in links))
    book.enter("C1", py("[data.value.day] * 2", "PY.RANGE(A61)"))
    assert column(book, "C1:C3") == [1, 1]
    assert book.range("A61").String == "2024-03-01"


def test_f9_computes_a_spill_that_was_shown_before_its_input_was_computed(book):
    book.enter("A1", "2")
    book.enter("D1", "=A1")
    book.enter("B1", up_to("D1"))
    book.enter("E1", "=SUM(B1:B9)")
    book.settle()
    book.document.enableAutomaticCalculation(False)
    book.enter("A1", "4")
    assert column(book, "B1:B9") == [1, 2]
    dispatch(book, "Calculate")
    assert column(book, "B1:B9") == [1, 2, 3, 4]
    assert book.value("E1") == 10


def test_a_macro_that_switches_autocalculate_off_keeps_its_later_edits_waiting(book):
    book.enter("D1", "=A1")
    book.enter("B1", py("[1, 2]"))
    assert book.value("B1") == 1
    book.document.enableAutomaticCalculation(False)
    book.enter("A1", "4")
    assert column(book, "B1:B9") == [1, 2]
    assert book.value("D1") == 0


def test_what_reads_a_spill_follows_it_when_an_xlsx_file_is_opened(office, book, tmp_path):
    book.enter("B1", counted("[1, random.random()]"))
    book.enter("C1", "=B2*1")
    book.save_as(tmp_path / "book.xlsx")
    reopened = office.open(tmp_path / "book.xlsx")
    assert column(reopened, "B1:B2")[1] == reopened.value("C1")
    assert not reopened.document.isModified()
    assert runs(reopened) == 1


@pytest.mark.parametrize("argument", ["A{}", "A{}*1"])
def test_undoing_the_last_of_several_entries_leaves_the_others_their_formats(book, argument):
    book.fill("A1", [[1], [2]])
    book.range("B1:B2").setFormulaArray(tuple((py("data > 0", argument.format(row)),) for row in (1, 2)))
    book.enter("D1", "later")
    book.settle()
    book.document.UndoManager.undo()
    book.settle()
    assert [book.range(address).String for address in ("B1", "B2", "D1")] == ["TRUE", "TRUE", ""]


def test_spills_go_on_after_the_cells_of_a_range_handle_are_deleted(book):
    book.enter("F1", "=PY.RANGE(A6)")
    book.settle()
    book.sheet.Rows.removeByIndex(5, 1)
    book.enter("B1", py("[1, 2]"))
    assert column(book, "B1:B3") == [1, 2]


def test_equal_random_spills_on_a_handle_stay_apart_when_an_xlsx_file_is_opened(office, book, tmp_path):
    book.enter("A1", '=PY.OBJECT("[1]")')
    for row in (1, 2, 3):
        book.enter(f"C{row}", py("[['n', random.random()]]", "$A$1"))
    book.save_as(tmp_path / "book.xlsx")
    assert len(set(column(office.open(tmp_path / "book.xlsx"), "D1:D3"))) == 3
