"""A Python cell's references are real ones."""

import pytest
import uno
from harness import DIV0, NA, REF, VALUE, CellError, properties
from harness.python_cells import SALES, Notebook, cell
from harness.spills import TO_BOTTOM, dispatch, type_in, unlock

UNITS = "xl('{}', headers=True).units.sum()"


@pytest.fixture
def notebook(bare_book):
    return Notebook(bare_book)


@pytest.fixture
def with_pandas(office):
    return Notebook(office.open())


def test_the_stored_form(notebook):
    notebook["A1"] = 2
    notebook["B1"] = cell("k = xl('A1') + xl('$A$1') + xl('A1')")
    notebook["Other.C3"] = cell('xl("Sheet1!A1") * k')
    assert notebook.formula("B1") == (
        """=PY.CELL("k = xl('%ref1%') + xl('%ref2%') + xl('%ref1%')";0;"v1";PY.AT(B1);PY.AT(A1);PY.AT($A$1))"""
    )
    assert notebook.formula("Other.C3") == (
        """=PY.CELL("xl(""%ref1!%"") * k";0;"v1";PY.AT(C3);PY.AT($Sheet1.A1);PY.AT($Sheet1.$B$1;"k"))"""
    )
    assert notebook["Other.C3"] == 12


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_every_kind_of_reference_follows_new_rows_after_reopening(with_pandas, tmp_path, suffix):
    notebook = with_pandas
    notebook["My data.A1"] = notebook["v1.2.A1"] = notebook["Data.A1"] = SALES
    notebook.book.define("Fixed", "$Data.$A$1:$E$5")
    notebook.book.define("Growing", "OFFSET($Data.$A$1;0;0;COUNTA($Data.$B:$B);5)")
    notebook.book.define("Rate", "0.5")
    notebook.document.DatabaseRanges.addNewByName("Sales", notebook.range("Data.A1:E5").RangeAddress)
    on_data = ["Data!A1:E5", "Data.A1:E5", "$data.a1:Data.E5", "Data!A:E", "Data!B1:D", "Data!1:5", "fixed", "Growing"]
    codes = [UNITS.format(reference) for reference in [*on_data, "Sales[#All]", "Sales"]]
    codes += ["xl('Sales[units]')[0].sum()", "xl('Sales')[3].sum() * xl('Rate') * 2"]
    others = [
        "xl(\"'My data'!A1:E5\", headers=True).units.sum()",
        UNITS.format("My data!A:E"),
        UNITS.format("v1.2!A:E"),
    ]
    notebook["A1"] = [[cell(code)] for code in codes + others]
    read = lambda: [notebook[f"A{row + 1}"] for row in range(len(codes + others))]  # noqa: E731
    assert read() == [19] * len(codes + others), notebook.book.failures()
    notebook = notebook.reopened(tmp_path / f"book{suffix}")
    notebook.range("Data.A3").Rows.insertByIndex(0, 1)
    notebook["Data.B3"] = [["west", "ink", 100]]
    assert read() == [119] * len(codes) + [19] * len(others), notebook.book.failures()


def test_references_follow_rows_columns_and_sheets(notebook):
    notebook["Data.B2"] = 4
    notebook["C3"] = cell("12 / xl('Data!B2')")
    assert notebook["C3"] == 3
    data = notebook.document.Sheets.getByName("Data")
    data.Rows.insertByIndex(0, 2)
    data.Columns.removeByIndex(0, 1)
    data.Name = "It's new"
    notebook.range("A1").Rows.insertByIndex(0, 1)
    notebook.document.Sheets.moveByName("It's new", 0)
    notebook["It's new.A4"] = 0
    assert notebook["Sheet1.C4"] == VALUE
    (failure,) = notebook.book.failures()
    assert r"12 / xl('\'It\'\'s new\'!A4')" in failure.Traceback
    notebook["It's new.A4"] = 6
    assert notebook["Sheet1.C4"] == 2


def test_references_follow_their_cells_while_the_code_has_a_syntax_error(notebook):
    notebook["Data.B2"] = 4
    notebook["C3"] = cell("round(xl('Data!B2') + 1")
    assert "SyntaxError" in notebook.why("C3")
    notebook.document.Sheets.getByName("Data").Rows.insertByIndex(0, 2)
    (failure,) = notebook.book.failures()
    assert "round(xl('Data!B4') + 1" in failure.Traceback


@pytest.mark.parametrize("lost", ["row", "column", "sheet", "name"])
def test_a_lost_reference_fails_and_says_so(notebook, lost):
    notebook["Data.B2"] = 4
    notebook.book.define("Four", "$Data.$B$2")
    notebook["A1"] = cell(f"k = xl('{'Four' if lost == 'name' else 'Data!B2'}'); [k, k]")
    notebook["C1"] = cell("k + 1")
    assert notebook["C1"] == 5
    data = notebook.document.Sheets.getByName("Data")
    {
        "row": lambda: data.Rows.removeByIndex(1, 1),
        "column": lambda: data.Columns.removeByIndex(1, 1),
        "sheet": lambda: notebook.document.Sheets.removeByName("Data"),
        "name": lambda: notebook.document.NamedRanges.removeByName("Four"),
    }[lost]()
    assert [type(row[0]) for row in notebook["A1"]] == [CellError] * 2
    assert "A reference is lost" in notebook.why("A1")
    assert notebook.why("C1") == "It takes k from A1, which failed"


def test_a_name_that_is_defined_later_is_found(notebook):
    notebook["A1"] = 4
    notebook["B1"] = cell("xl('Later') + 1")
    assert "xl('Later')" in notebook.why("B1")
    notebook.book.define("Later", "$Sheet1.$A$1")
    assert notebook["B1"] == 5


def test_filling_moves_what_has_no_dollar(notebook):
    notebook["A1"] = [[1], [2], [3]]
    notebook["C1"] = cell("xl('A1') * 10 + xl('$A$1')")
    assert notebook["C1"] == 11
    notebook.range("C1:C3").fillAuto(TO_BOTTOM, 1)
    notebook["A1"] = 5
    assert [notebook[f"C{row}"] for row in (1, 2, 3)] == [55, 25, 35]


def test_an_open_range_can_be_filled_down_and_survives_deleted_rows(with_pandas):
    with_pandas["A1"] = [[1], [2], [4]]
    with_pandas["C1"] = cell("xl('A1:A')[0].sum()")
    assert with_pandas["C1"] == 7
    with_pandas.range("C1:C3").fillAuto(TO_BOTTOM, 1)
    with_pandas.range("A9:A10").Rows.removeByIndex(0, 2)
    with_pandas["A20"] = 10
    assert [with_pandas[f"C{row}"] for row in (1, 2, 3)] == [17, 16, 14]


def test_copying_to_another_sheet_and_workbook(office, notebook):
    notebook["A1"], notebook["Data.A1"], notebook["Other.A1"] = 1, 20, 3
    notebook["B1"] = [[cell("xl('A1') * 2"), cell("xl('A1') + xl('Data!A1')")]]
    assert notebook["C1"] == 21
    notebook.book.sheet.copyRange(notebook.range("Other.B1").CellAddress, notebook.range("B1:C1").RangeAddress)
    assert (notebook["Other.B1"], notebook["Other.C1"]) == (6, 23)
    second = Notebook(office.open())
    second["A1"] = 7
    notebook.document.CurrentController.select(notebook.range("B1"))
    second.document.CurrentController.select(second.range("B1"))
    second.document.CurrentController.insertTransferable(notebook.document.CurrentController.getTransferable())
    assert second["B1"] == 14


def test_text_that_is_copied_from_a_formula_runs_in_its_own_name(notebook):
    notebook["A1"] = [[1], [5]]
    notebook["B1"] = [[cell("k = xl('A1')"), cell("k * 10")]]
    assert notebook["C1"] == 10
    notebook["B9"] = notebook.range("B1").Formula.replace("AT(A1)", "AT(A2)")
    assert [notebook[address] for address in ("B1", "C1", "B9")] == [1, 10, 5]


def test_code_can_be_edited_in_the_stored_form(notebook):
    notebook["A1"] = [[1], [5]]
    notebook["B1"] = cell("xl('A1')")
    notebook["B1"] = notebook.formula("B1").replace("xl('%ref1%')", "xl('A2') * 10 + xl('%ref1%')")
    assert notebook["B1"] == 51


def test_sorting(notebook):
    notebook["A1"] = [[number, cell(f"n = xl('A{row + 1}') * 10")] for row, number in enumerate([3, 1, 2])]
    notebook["D9"] = cell("n")
    assert notebook["D9"] == 20
    first_column = uno.createUnoStruct("com.sun.star.table.TableSortField")
    first_column.IsAscending = True
    notebook.range("A1:B3").sort(properties(SortFields=uno.Any("[]com.sun.star.table.TableSortField", (first_column,))))
    assert [notebook[address] for address in ("B1", "B2", "B3", "D9")] == [10, 20, 30, 30]


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_50_references_in_500_lines(notebook, tmp_path, suffix):
    notebook["A1"] = [[row] for row in range(1, 51)]
    lines = [f"total += xl('A{line // 10 + 1}')  # the line with the number {line}" for line in range(500)]
    notebook["C1"] = cell("\n".join(["total = 0", *lines, "total"]))
    assert notebook["C1"] == 12750
    notebook = notebook.reopened(tmp_path / f"book{suffix}")
    notebook["A50"] = 0
    assert notebook["C1"] == 12250


def test_too_many_references_are_refused(notebook):
    notebook["C1"] = cell("[" + ",".join(f"xl('A{row}')" for row in range(1, 252)) + "]")
    assert "at most 250" in notebook.why("C1")


def test_one_undo_takes_back_the_entry_with_its_references(notebook):
    notebook["A1"] = 2
    type_in(notebook.book, "B1", "=PY(\"list(range(xl('A1')))\")")
    assert notebook["B1"] == [[0], [1]]
    dispatch(notebook.book, "Undo")
    assert notebook.book.values("A1:B2") == [[2, ""], ["", ""]]
    dispatch(notebook.book, "Redo")
    assert notebook["B1"] == [[0], [1]]


def test_inside_a_larger_formula(notebook):
    notebook["A1"] = 2
    notebook["B1"] = "=1+" + cell("k = xl('A1') * 2")[1:]
    notebook["C1"] = cell("k")
    notebook["D1"] = cell("1") + "+" + cell("2")[1:]
    notebook["E1"] = "=PY.CELL(A1)"
    assert notebook["B1"] == 5
    assert "Sheet1.B1 sets it" in notebook.why("C1")
    assert "only one PY.CELL" in notebook.why("D1")
    assert "code in quotes" in notebook.why("E1")


def test_a_later_stored_form_is_left_alone(notebook):
    notebook["A1"] = '=PY.CELL("1";0;"v2";PY.AT(A1))'
    assert notebook["A1"] == NA
    assert "later version" in notebook.why("A1")
    assert '"v2"' in notebook.formula("A1")


def test_py_stays_as_it_is_if_the_script_defines_xl(notebook):
    notebook.set_script("def xl(text):\n    return 1 / len(text)")
    notebook["A1"] = [["=PY(\"xl('A1')\")", "=PY(\"xl('')\")"]]
    assert (notebook["A1"], notebook["B1"]) == (0.5, VALUE)
    assert "CELL" not in notebook.formula("B1")


def test_a_cell_that_reads_itself_fails(notebook):
    notebook["A1"] = cell("xl('A1')")
    assert type(notebook["A1"]) is CellError
    assert "circ" in notebook.why("A1")


class TestSpills:
    def test_a_blocked_spill_keeps_its_size_and_its_variables(self, notebook):
        notebook["A1"], notebook["B4"] = 2, "mine"
        notebook["B1"] = cell("xs = list(range(xl('A1')))")
        notebook["D1"] = [["=SUM(B2:B3)", cell("len(xs)"), "=SUM(PY.SPILL(B1))"]]
        assert notebook["D1"] == 1
        notebook["A1"] = 5
        assert [notebook[address] for address in ("B1", "D1", "E1", "F1")] == [[[REF], [REF]], REF, 5, REF]
        notebook["B4"] = ""
        assert [notebook[address] for address in ("D1", "E1", "F1")] == [3, 5, 10]

    def test_reading_a_failed_spill_names_it(self, with_pandas):
        with_pandas["A1"] = 1
        with_pandas["B1"] = [[cell("[1, 2 / xl('A1')]"), cell("xl('B1#')[0].sum()")]]
        assert with_pandas["C1"] == 3
        with_pandas["A1"] = 0
        assert with_pandas.why("C1") == "It reads the spill at B1, which failed"
        with_pandas.range("B1:B2").clearContents(16)
        with_pandas["B1"] = [[1], [2]]
        assert with_pandas.why("C1") == "No spill starts at Sheet1.B1: it holds no formula"

    def test_py_spill_in_ordinary_formulas(self, notebook):
        notebook["A1"] = 2
        notebook["B1"] = '=PY("[[chr(97 + n), n] for n in range(int(data))] or 1 / 0";A1)'
        notebook["E1"] = [
            ['=VLOOKUP("c";PY.SPILL(B1);2;0)', "=ROWS(PY.SPILL(B1))", "=ROWS(PY.SPILL(A1))", "=PY.SPILL(B1)"]
        ]
        assert [notebook[address] for address in ("E1", "F1", "G1", "H1")] == [NA, 2, VALUE, [["a", 0], ["b", 1]]]
        notebook["A1"] = 3
        assert [notebook[address] for address in ("E1", "F1")] == [2, 3]
        notebook["A1"] = 0
        assert [notebook[address] for address in ("E1", "F1", "H1")] == [VALUE, VALUE, [[VALUE] * 2] * 3]

    def test_an_error_cell_is_a_value(self, notebook):
        notebook["A1"] = [["=1/0", cell("xl('A1')"), cell("str(xl('A1'))")]]
        assert (notebook["B1"], notebook["C1"]) == (DIV0, "#DIV/0!")

    def test_a_protected_spill_that_needs_another_link_shows_an_error(self, notebook):
        notebook["A1"] = cell("k = 1")
        notebook["Locked.A1"] = cell("[k, k]")
        assert notebook["Locked.A1"] == [[1], [1]]
        unlock(notebook.range("A2"))
        notebook.document.Sheets.getByName("Locked").protect("")
        notebook["A2"] = cell("k = 2")
        assert notebook["Locked.A1"] == [[REF], [REF]]
        assert "protected" in notebook.why("Locked.A1")
        notebook.document.Sheets.getByName("Locked").unprotect("")
        assert notebook["Locked.A1"] == [[2], [2]]


def test_a_range_that_shrinks_to_one_cell_is_still_a_frame(with_pandas, tmp_path):
    with_pandas["A2"] = [["north"], ["south"]]
    with_pandas.book.define("Shops", "$Sheet1.$A$2:$A$3")
    with_pandas["C1"] = [[cell("len(xl('A2:A3'))"), cell("len(xl('Shops'))"), cell("len(xl('A2:A2'))")]]
    assert [with_pandas[address] for address in ("C1", "D1", "E1")] == [2, 2, 1]
    with_pandas.book.sheet.Rows.removeByIndex(2, 1)
    for notebook in (with_pandas, None):
        notebook = notebook or with_pandas.reopened(tmp_path / "book.ods")
        assert [notebook[address] for address in ("C1", "D1", "E1")] == [1, 1, 1]


def test_a_name_can_change_from_cells_to_a_value(notebook):
    notebook["D2"] = 3
    notebook.book.define("Rate", "$Sheet1.$D$2")
    notebook["A1"] = cell("xl('Rate') * 2")
    assert notebook["A1"] == 6
    notebook.document.NamedRanges.getByName("Rate").setContent("0.5")
    assert notebook["A1"] == 1


def test_a_sheet_before_a_name_picks_that_sheets_or_the_workbooks(notebook):
    notebook["Data.A1"] = [[1], [2]]
    notebook.book.define("Rate", "$Data.$A$1")
    data = notebook.range("Data.A1")
    data.Spreadsheet.NamedRanges.addNewByName("Rate", "$Data.$A$2", data.CellAddress, 0)
    notebook["B1"] = cell("[[xl('Rate'), xl('Sheet1!Rate'), xl('Data!Rate')]]")
    assert notebook["B1"] == [[1, 1, 2]]


def test_a_row_under_a_table_is_noted_unless_it_is_a_total(office, with_pandas):
    with_pandas["A1"] = [["item", "units"], ["tea", 1], ["jam", 2]]
    with_pandas["D1"] = [["unread"], [1], [2]]
    for name, cells in [("Sales", "A1:B3"), ("Unread", "D1:D2")]:
        with_pandas.document.DatabaseRanges.addNewByName(name, with_pandas.range(cells).RangeAddress)
    with_pandas["F1"] = cell("len(xl('sales'))")

    def notes():
        assert with_pandas["F1"] == 2
        found = office.service("org.pyforcalc.Workbooks").getNotes(with_pandas.document)
        return [(note.Address, note.Text.partition(".")[0]) for note in found]

    assert notes() == []
    for row in (["oil", 3], ["Summer hat", "=2*3"], ["oil", "=B3+1"]):
        with_pandas["A4"] = [row]
        assert notes() == [("Sheet1.F1", "Row 4 is just below the table Sales, but not in it")]
    for row in (["All", "=SUM(B2:B3)"], ["All", "=SUM(Sales[units])"], ["Total", 3], ["Source: shop", 1]):
        with_pandas["A4"] = [row]
        assert notes() == []


def test_a_copy_in_another_workbook_does_not_read_some_other_table(office, with_pandas):
    with_pandas["Data.A1"] = SALES
    with_pandas.document.DatabaseRanges.addNewByName("Sales", with_pandas.range("Data.A1:E5").RangeAddress)
    with_pandas["B1"] = cell("len(xl('Sales'))")
    assert with_pandas["B1"] == 4
    other = Notebook(office.open())
    other["F1"] = [["x"], [1], [2]]
    other.document.DatabaseRanges.addNewByName("Costs", other.range("F1:F3").RangeAddress)
    for each in (with_pandas, other):
        each.document.CurrentController.select(each.range("B1"))
    other.document.CurrentController.insertTransferable(with_pandas.document.CurrentController.getTransferable())
    assert other["B1"] == VALUE
    assert "It read the table Sales, and Calc has put Costs in its place" in other.why("B1")
