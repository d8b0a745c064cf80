"""Spills under the edits that people make around them."""

import random
import subprocess

import pytest
import uno
from harness import REF, Book, properties, py
from harness.spills import FORMULAS, array_at, column, dispatch, type_in, up_to

TO_BOTTOM = uno.Enum("com.sun.star.sheet.FillDirection", "TO_BOTTOM")


@pytest.fixture
def spilled(book):
    """B2:B4 holds 1, 2, 3, by the count in A2; the user's cell is B7."""
    book.enter("A2", "3")
    book.enter("B2", up_to("A2"))
    book.enter("B7", "mine")
    book.settle()
    return book


def test_rows_and_columns_inserted_and_deleted_before_it(spilled):
    spilled.sheet.Rows.insertByIndex(0, 1)
    spilled.sheet.Rows.insertByIndex(0, 2)
    spilled.sheet.Columns.insertByIndex(0, 1)
    spilled.enter("B5", "4")
    assert column(spilled, "C5:C20") == [1, 2, 3, 4, "", "mine"]
    spilled.sheet.Rows.removeByIndex(0, 4)
    spilled.sheet.Columns.removeByIndex(0, 1)
    spilled.enter("A1", "2")
    assert column(spilled, "B1:B20") == [1, 2, "", "", "", "mine"]


def test_inserting_a_row_clears_the_way(spilled):
    spilled.enter("A2", "6")
    assert column(spilled, "B2:B20") == [REF, "", "", "", "", "mine"]
    spilled.sheet.Rows.insertByIndex(4, 1)
    assert column(spilled, "B2:B20") == [1, 2, 3, 4, 5, 6, "mine"]


def test_a_copy_has_its_own_size(spilled):
    spilled.enter("D2", "5")
    spilled.sheet.copyRange(spilled.range("E2").CellAddress, spilled.range("B2:B4").RangeAddress)
    assert column(spilled, "E2:E20") == [1, 2, 3, 4, 5]
    assert column(spilled, "B2:B6") == [1, 2, 3]


def test_a_copy_that_gives_one_value_shrinks(spilled):
    spilled.enter("D2", "1")
    spilled.settle()
    spilled.sheet.copyRange(spilled.range("E2").CellAddress, spilled.range("B2:B4").RangeAddress)
    assert column(spilled, "E2:E20") == [1]


def test_edits_far_down_a_large_sheet_are_noticed(book):
    book.enter("A9000", "1")
    book.enter("B5000", up_to("A9000"))
    book.settle()
    book.enter("A9000", "3")
    assert column(book, "B5001:B5009") == [2, 3]
    book.sheet.Rows.insertByIndex(0, 1000)
    book.settle()
    book.enter("A10000", "2")
    assert column(book, "B6001:B6009") == [2]
    for address, rest in [("B100", "B101:B109"), ("B90000", "B90001:B90009"), ("Z100", "Z101:Z109")]:
        book.enter(address, up_to("A10000"))
        assert column(book, rest) == [2]


@pytest.mark.parametrize("code", ["data > 0", "dt.date(2024, 1, int(data))", "[[True, 'n'], [False, float(data)]]"])
def test_an_edit_that_keeps_size_and_kinds_leaves_far_formulas_unread(book, code):
    book.fill("A7", [[1]])
    book.fill("A9000", [[2]])
    book.enter("B7", py(code, "A7"))
    book.enter("B9000", py(code, "A9000"))
    book.settle()
    ours = book.range("B7").NumberFormat
    # Whatever reads B9000 takes the edit's result for its own, and gives it that format again.
    book.range("B9000").NumberFormat = 0
    book.settle()
    book.enter("A7", "2")
    book.settle()
    assert book.values("B7:C8") == book.values("B9000:C9001")
    assert book.range("B7").NumberFormat == ours != 0
    assert book.range("B9000").NumberFormat == 0


def test_each_change_of_size_or_kind_on_a_large_sheet_is_followed(book):
    results = "[True, dt.date(1899, 12, 31), 1, [1, 2], [1, True], [1, 2, 3], [1, 'n', 3], 1, True]"
    shown = [["TRUE"], ["1899-12-31"], ["1"], ["1", "2"], ["1", "TRUE"], ["1", "2", "3"], ["1", "n", "3"], ["1"]]
    book.enter("A9000", "8")
    for row in (7, 5000):
        book.enter(f"B{row}", py(f"{results}[int(data)]", "A9000"))
    for index, texts in enumerate(shown):
        book.enter("A9000", str(index))
        book.settle()
        for row in (7, 5000):
            assert [book.range(f"B{row + down}").String for down in range(3)] == [*texts, "", ""][:3]


@pytest.mark.parametrize("resumes", [False, True])
def test_a_cell_computed_long_after_its_edit_loses_its_format_on_a_large_sheet(book, resumes):
    book.enter("A9000", "dt.date(2024, 1, 2)")
    book.enter("B5000", "=PY(A9000)")
    book.enter("D2", py("3 + 4"))
    book.settle()
    book.document.enableAutomaticCalculation(False)
    book.enter("A9000", "3 + 4")
    book.settle()
    assert book.range("B5000").String == "2024-01-02"
    if resumes:
        book.document.enableAutomaticCalculation(True)
    else:
        book.document.calculate()
    assert book.value("B5000") == 7
    book.settle()
    assert book.range("B5000").String == "7"


def test_a_moved_spill_goes_on_following(spilled):
    spilled.sheet.moveRange(spilled.range("E5").CellAddress, spilled.range("B2:B4").RangeAddress)
    spilled.enter("A2", "4")
    assert column(spilled, "E5:E20") == [1, 2, 3, 4]
    assert column(spilled, "B2:B6") == []


def test_a_spill_edited_to_code_that_another_cell_has_long_held(spilled):
    spilled.enter("D2", py("7"))
    spilled.settle()
    spilled.enter_array("B2:B4", '=PY("7"   )')
    assert column(spilled, "B2:B6") == [7]


def test_fill_down(book):
    book.fill("A1", [[1], [3], [2]])
    book.enter("B1", py("[list(range(1, int(data) + 1))]", "A1"))
    book.settle()
    book.range("B1:B3").fillAuto(TO_BOTTOM, 1)
    book.settle()
    assert book.values("B1:E3") == [[1, "", "", ""], [1, 2, 3, ""], [1, 2, "", ""]]


def test_a_renamed_and_a_copied_sheet(spilled):
    spilled.sheet.Name = "It's (new)"
    spilled.document.Sheets.copyByName("It's (new)", "Copy", 0)
    copy = Book(spilled.office, spilled.document)
    copy.enter("A2", "2")
    spilled.enter("A2", "4")
    assert column(copy, "B2:B6") == [1, 2]
    assert column(spilled, "B2:B6") == [1, 2, 3, 4]


def test_the_selection_plays_no_part_and_stays(spilled):
    spilled.document.Sheets.insertNewByName("Other", 1)
    other = spilled.document.Sheets.getByIndex(1)
    controller = spilled.document.CurrentController
    controller.select(other.getCellRangeByName("B2:C9"))
    spilled.enter("A2", "4")
    assert column(spilled, "B2:B6") == [1, 2, 3, 4]
    assert other.queryContentCells(FORMULAS).Count == 0
    assert controller.Selection.AbsoluteName == "$Other.$B$2:$C$9"


def test_two_workbooks(spilled, office):
    second = office.open()
    second.enter("A2", "2")
    second.enter("B2", up_to("A2"))
    spilled.enter("A2", "4")
    assert column(second, "B2:B6") == [1, 2]
    assert column(spilled, "B2:B6") == [1, 2, 3, 4]


@pytest.mark.parametrize("suffix", [".ods", ".xlsx", ".fods"])
def test_settles_before_a_save_and_goes_on_after_reopening(spilled, office, tmp_path, suffix):
    spilled.enter_array("C2:C3", up_to("A2"))
    spilled.enter("D2", py("[['n', 1]] * int(data)", "A2"))
    spilled.enter("F3", "mine")
    spilled.enter("F2", up_to("A2"))
    spilled.enter("A2", "4")
    spilled.save_as(tmp_path / f"book{suffix}")
    book = office.open(tmp_path / f"book{suffix}")
    assert book.values("B5:E5") == [[4, "", "n", 1]]
    assert column(book, "F2:F9") == [REF, "mine"]
    assert not book.document.isModified()
    assert not book.document.UndoManager.isUndoPossible()
    book.clear("F3")
    assert column(book, "F2:F9") == [1, 2, 3, 4]
    book.enter("A2", "3")
    assert [column(book, f"{name}2:{name}6") for name in "BCD"] == [[1, 2, 3], [1, 2], ["n"] * 3]


@pytest.mark.parametrize("suffix", [".csv", ".pdf"])
def test_settles_before_an_export(book, tmp_path, suffix):
    target = tmp_path / f"out{suffix}"
    book.enter("A1", py("['alpha', 'omega']"))
    name = "calc_pdf_Export" if suffix == ".pdf" else "Text - txt - csv (StarCalc)"
    book.document.storeToURL(target.as_uri(), properties(FilterName=name))
    text = target.read_text() if suffix == ".csv" else subprocess.check_output(["pdftotext", target, "-"], text=True)
    assert "omega" in text


class TestUndo:
    def test_one_step_takes_back_a_formula_with_its_spill(self, book):
        type_in(book, "B1", py("[['n', 1.5], [dt.date(2024, 1, 2), 2]]", "1.5"))
        book.settle()
        spill = book.values("B1:C2")
        assert spill == [["n", 1.5], [45293, 2]]
        for _ in range(2):
            dispatch(book, "Undo")
            book.settle()
            assert book.values("B1:C2") == [["", ""], ["", ""]]
            assert book.range("B2").NumberFormat == 0
            assert not book.document.UndoManager.isUndoPossible()
            dispatch(book, "Redo")
            book.settle()
            assert book.values("B1:C2") == spill
            assert book.range("B2").String == "2024-01-02"

    def test_steps_back_and_forth_through_resizes(self, spilled):
        undo = spilled.document.UndoManager
        states = [column(spilled, "B2:B9")]
        for count in ("5", "1", "7", "2"):
            type_in(spilled, "A2", count)
            states.append(column(spilled, "B2:B9"))
        for expected in reversed(states[:-1]):
            undo.undo()
            assert column(spilled, "B2:B9") == expected
        for expected in states[1:]:
            undo.redo()
            assert column(spilled, "B2:B9") == expected

    def test_brings_back_the_cell_that_was_in_the_way(self, spilled):
        spilled.enter("A2", "6")
        spilled.settle()
        spilled.clear("B7")
        assert column(spilled, "B2:B9") == [1, 2, 3, 4, 5, 6]
        spilled.document.UndoManager.undo()
        assert column(spilled, "B2:B9") == [REF, "", "", "", "", "mine"]

    def test_inside_a_macros_own_step(self, book):
        undo = book.document.UndoManager
        undo.enterUndoContext("Macro")
        book.enter("B1", py("[1, 2]"))
        assert column(book, "B1:B3") == [1, 2]
        undo.leaveUndoContext()
        undo.undo()
        assert column(book, "B1:B3") == []


class RandomEditor:
    """Edits a sheet of spills. The sizes come from a second sheet; each user's cell holds a text of its own."""

    SIDE = 12
    AREA = "A1:Z60"

    def __init__(self, book, seed):
        self.book, self.sheet, self.random = book, book.sheet, random.Random(seed)
        book.document.Sheets.insertNewByName("Sizes", 1)
        self.sizes = book.document.Sheets.getByIndex(1).getCellRangeByName("A1:A3")
        self.sizes.setDataArray(((2,), (3,), (1,)))
        self.made = 0
        book.settle()
        book.document.UndoManager.clear()

    def place(self):
        return self.random.randrange(self.SIDE), self.random.randrange(self.SIDE)

    def free_cell(self):
        while (cell := self.sheet.getCellByPosition(*self.place())).Formula:
            pass
        return cell

    def whole_formula(self):
        areas = self.sheet.queryContentCells(FORMULAS).RangeAddresses
        area = self.random.choice(areas) if areas else None
        return area and array_at(self.sheet, area.StartColumn, area.StartRow)

    def cells(self, a):
        return self.sheet.getCellRangeByPosition(a.StartColumn, a.StartRow, a.EndColumn, a.EndRow)

    def add_formula(self):
        first = self.random.choice(["'n'", "7"])
        rows, columns = (f"$Sizes.$A${self.random.randint(1, 3)}" for _ in range(2))
        self.free_cell().Formula = py(f"[[{first}] + [1] * (int(data[1]) - 1)] * int(data[0])", rows, columns)

    def add_user_cell(self):
        self.made += 1
        self.free_cell().String = f"mine {self.made}"

    def resize(self):
        self.sizes.getCellByPosition(0, self.random.randrange(3)).Value = self.random.randint(1, 4)

    def delete_formula(self):
        if area := self.whole_formula():
            self.cells(area).clearContents(FORMULAS)

    def delete_user_cell(self):
        if areas := self.sheet.queryContentCells(4).RangeAddresses:
            self.cells(self.random.choice(areas)).clearContents(4)

    def shift(self):
        lines = self.random.choice([self.sheet.Rows, self.sheet.Columns])
        change = self.random.choice([lines.insertByIndex, lines.removeByIndex])
        try:
            change(self.random.randrange(self.SIDE), 1)
        except uno.getClass("com.sun.star.uno.RuntimeException"):
            pass  # Calc refuses to cut through an array

    def copy_or_move(self):
        if area := self.whole_formula():
            self.random.choice([self.sheet.copyRange, self.sheet.moveRange])(self.free_cell().CellAddress, area)

    def undo(self):
        if self.book.document.UndoManager.isUndoPossible():
            self.book.document.UndoManager.undo()

    def edit(self):
        edits = [self.add_formula, self.add_user_cell, self.resize] * 2
        edits += [self.delete_formula, self.delete_user_cell, self.shift, self.copy_or_move, self.undo]
        self.random.choice(edits)()

    def user_cells(self):
        rows = self.book.range(self.AREA).FormulaArray
        return {(r, c): text for r, row in enumerate(rows) for c, text in enumerate(row) if text.startswith("mine")}

    def check_each_formula_shows_its_whole_result_or_is_blocked(self):
        texts, values = self.book.range(self.AREA).FormulaArray, self.book.values(self.AREA)
        sizes = [int(row[0]) for row in self.sizes.DataArray]
        for r, row in enumerate(texts):
            for c, text in enumerate(row):
                if "PY(" not in text or ((area := array_at(self.sheet, c, r)).StartRow, area.StartColumn) != (r, c):
                    continue
                rows, columns = (sizes[int(part[0]) - 1] for part in text.split("$Sizes.$A$")[1:])
                if values[r][c] == REF:
                    assert sum(bool(t) for line in texts[r : r + rows] for t in line[c : c + columns]) > 1
                else:
                    expected = [["n" if "'n'" in text else 7] + [1] * (columns - 1)] * rows
                    assert [line[c : area.EndColumn + 1] for line in values[r : area.EndRow + 1]] == expected


@pytest.mark.parametrize("seed", range(3))
def test_random_edits(book, seed):
    editor = RandomEditor(book, seed)
    for step in range(60):
        editor.edit()
        user_cells = editor.user_cells()
        book.settle()
        assert editor.user_cells() == user_cells, f"step {step}"
        editor.check_each_formula_shows_its_whole_result_or_is_blocked()
        if step % 5 == 4:
            values = book.values(editor.AREA)
            book.recalculate()
            book.settle()
            assert book.values(editor.AREA) == values, f"step {step}"


def test_a_copy_whose_reference_falls_off_the_sheet_shrinks_to_one_error(book):
    book.enter("A1", "3")
    book.enter("B5", up_to("A1"))
    book.settle()
    book.sheet.copyRange(book.range("D1").CellAddress, book.range("B5:B7").RangeAddress)
    assert column(book, "D1:D9") == [REF]
