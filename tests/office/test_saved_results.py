"""A cell that this machine can't compute keeps the result in the file, while its code and inputs are the same."""

import zipfile
from pathlib import Path

import pytest
from harness import NUM, VALUE, CellError, interpreter, properties, py
from harness.python_cells import SALES, Notebook, cell
from harness.spills import dispatch, type_in
from PIL import Image

SAVED = "It shows the result saved in the file"
SCRIPT = "@pyforcalc.function\ndef root(x: float):\n    import numpy\n    return float(numpy.sqrt(x))"
FORMULAS = {
    "A1": 4,
    "A2": 9,
    "B1": py("np.sqrt(data).item()", "A1"),
    "B2": py("np.sqrt(data).item()", "A2"),
    "B3": py("np.sqrt(data).item()", "B2+7+B2*2"),
    "C1": '=PY.OBJECT("np.arange(data)";A1)',
    "C2": py("int(data.sum())", "C1"),
    "C3": '=PY("int(data.sum())";PY.OBJECT("np.arange(data)";A2))',
    "D1": "=IFERROR(ROOT(A1)*10;0)",
    "D2": "=ROOT(ROOT(A1))",
    "D3": py("data + 1", "B1"),
    "E1": py("np.random.default_rng().random()"),
    "E2": py("np.random.default_rng().random()"),
    "Report.A1": cell("sales = xl('Data.A:E', headers=True)", holds_object=True),
    "Report.A2": cell("sales[['day', 'shop', 'units', 'paid']]"),
    "Report.F1": cell("len(xl('A1'))"),
    "Report.F2": "=SUM(C3:C6)",
    "Report.H1": cell("sales.plot(y='units')"),
}
# Calc computes these, and any Python the last.
NOT_SAVED = {"Sheet1.A1", "Sheet1.A2", "Report.F2", "Sheet1.D3"}


def everything(notebook):
    """What each cell shows, with its format."""
    notebook.book.settle()
    areas = [notebook.range(area) for area in ("A1:E3", "Report.A1:H7")]
    return [
        [area.getCellByPosition(column, row).String for column in range(area.Columns.Count)]
        for area in areas
        for row in range(area.Rows.Count)
    ]


def saved_cells(notebook):
    return {failure.Address for failure in notebook.book.failures() if failure.Message.startswith(SAVED)}


def pictures(notebook):
    return [shape.Visible for shape in notebook.range("Report.A1").Spreadsheet.DrawPage]


def sent(office, notebook, path, python="bare"):
    """The workbook as a colleague with another Python opens it."""
    notebook.book.save_as(path)
    notebook.book.close()
    office.set("Python/Interpreter", interpreter(python) if python == "bare" else python)
    return Notebook(office.open(path))


@pytest.fixture
def report(office):
    notebook = Notebook(office.open())
    notebook.set_script(SCRIPT)
    notebook["Data.A1"] = SALES
    for address, formula in FORMULAS.items():
        notebook[address] = formula
    assert (notebook["B3"], notebook["C3"], notebook["D1"], notebook["Report.F2"]) == (4, 36, 20, 19)
    return notebook


@pytest.mark.parametrize("python", ["bare", "/nowhere/python"])
@pytest.mark.parametrize("suffix", [".ods", ".fods", ".xlsx"])
def test_every_kind_of_cell_keeps_its_result_through_two_saves(office, report, tmp_path, suffix, python):
    expected = everything(report)
    python_cells = {address if "." in address else f"Sheet1.{address}" for address in FORMULAS} - NOT_SAVED
    for name in ("first", "second"):
        report = sent(office, report, tmp_path / f"{name}{suffix}", python)
        assert (everything(report), pictures(report)) == (expected, [True])
        assert saved_cells(report) == python_cells | (set() if python == "bare" else {"Sheet1.D3"})
        assert not report.document.isModified()
        report.document.calculateAll()
        assert (everything(report), pictures(report)) == (expected, [True])


def test_a_change_of_inputs_or_code_fails_as_usual(office, report, tmp_path):
    report = sent(office, report, tmp_path / "book.ods")
    assert "numpy" in report.why("B1")
    # The same call as B2's.
    type_in(report.book, "A1", "9")
    assert [report[address] for address in ("B1", "B2", "C1", "D1")] == [VALUE, 3, VALUE, 0]
    assert isinstance(report["C2"], CellError) and isinstance(report["D3"], CellError)
    dispatch(report.book, "Undo")
    assert [report[address] for address in ("B1", "B2", "C2", "D1", "D3")] == [2, 3, 6, 20, 3]

    report["B5"] = FORMULAS["B2"]
    assert (report["B5"], report["B2"]) == (VALUE, 3)
    report["B2"] = py("np.sqrt(data).item() ", "A2")
    assert report["B2"] == VALUE

    report["Data.D2"] = 100
    assert (report["Report.A1"], report["Report.F1"], report["Report.H1"]) == (VALUE, VALUE, VALUE)
    assert report["Report.A2"] == [[VALUE] * 4] * 5
    assert pictures(report) == [False]
    report.document.storeToURL((tmp_path / "failed.xlsx").as_uri(), properties(FilterName="Calc MS Excel 2007 XML"))
    with zipfile.ZipFile(tmp_path / "failed.xlsx") as saved:
        images = [Image.open(saved.open(name)).size for name in saved.namelist() if name.endswith(".png")]
    assert images == [(1, 1)]
    assert not [address for address in saved_cells(report) if address.startswith("Report")]

    report.set_script(SCRIPT + " + 1")
    assert report["D1"] == 0


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
@pytest.mark.parametrize("python", ["bare", "/nowhere/python"])
def test_a_linked_cell_fails_when_any_of_its_inputs_changes(office, tmp_path, suffix, python):
    notebook = Notebook(office.open())
    notebook["A1"] = [[2], [3]]
    codes = ["k = 5; np.nan", "z = xl('A2')", "k * xl('A1')", "k * z"]
    notebook["B1"] = [[cell(code)] for code in codes]
    expected = [NUM, 3, 10, 15]
    assert [notebook[f"B{row}"] for row in (1, 2, 3, 4)] == expected
    notebook = sent(office, notebook, tmp_path / f"book{suffix}", python)
    assert saved_cells(notebook) >= {"Sheet1.B3", "Sheet1.B4"}
    notebook.document.calculateAll()
    assert [notebook[f"B{row}"] for row in (1, 2, 3, 4)] == expected
    notebook["A1"] = 100
    assert (notebook["B3"], notebook["B4"]) == (VALUE, 15)
    notebook["A2"] = 100
    assert notebook["B4"] == VALUE


def test_an_edit_is_noticed_without_undo(office, tmp_path):
    notebook = Notebook(office.open())
    notebook["A1"] = [[4, FORMULAS["B1"]]]
    assert notebook["B1"] == 2
    office.set("/org.openoffice.Office.Common/Undo/Steps", 0)
    notebook = sent(office, notebook, tmp_path / "book.xlsx")
    notebook["A1"] = 100
    assert notebook["B1"] == VALUE


def test_results_follow_their_cells_and_give_way_to_fresh_ones(office, report, tmp_path):
    report = sent(office, report, tmp_path / "book.ods")
    drawn = report["E1"], report["E2"]
    report.book.sheet.Rows.insertByIndex(0, 2)
    report.document.calculateAll()
    assert (report["B3"], report["C4"], report["E3"], report["E4"]) == (2, 6, *drawn)
    office.set("Python/Interpreter", interpreter("debian"))
    office.service("org.pyforcalc.Workbooks").reset(report.document)
    assert (report["B3"], report["Report.F2"], report.book.failures()) == (2, 19, [])
    assert report["E3"] not in drawn


def test_a_protected_sheet_and_a_password(office, report, tmp_path):
    expected = everything(report)
    for sheet in report.document.Sheets:
        sheet.protect("")
    path = tmp_path / "book.ods"
    report.document.storeAsURL(path.as_uri(), properties(FilterName="calc8", Password="secret"))
    report.book.close()
    office.set("Python/Interpreter", interpreter("bare"))
    assert everything(Notebook(office.open(path, Password="secret"))) == expected


def test_a_long_column_and_a_chain(office, tmp_path):
    notebook = Notebook(office.open())
    notebook["A1"] = 0
    notebook.range("A2:A300").setFormulaArray([[py("np.add(data, 1).item()", f"A{row}")] for row in range(1, 300)])
    notebook.range("B1:B300").setFormulaArray([[py("np.add(data, 2).item()", "ROW()")] for row in range(300)])
    assert notebook["A300"] == 299
    notebook = sent(office, notebook, tmp_path / "book.ods")
    assert (notebook["A300"], notebook["B300"], len(saved_cells(notebook))) == (299, 302, 599)


def test_what_the_sandbox_refuses_and_what_really_fails(office, tmp_path):
    (tmp_path / "rate.txt").write_text("7")
    (tmp_path / "trusted").mkdir()
    office.open().save_as(tmp_path / "trusted/own.ods")
    notebook = Notebook(office.open_trusted(tmp_path / "trusted/own.ods"))
    notebook["A1"] = py(f"int(open({str(tmp_path / 'rate.txt')!r}).read())")
    notebook["A2"] = py("import sys; 1 / (sys.version_info > (3, 10))")
    assert (notebook["A1"], notebook["A2"]) == (7, 1)
    notebook.document.storeToURL((tmp_path / "copy.ods").as_uri(), properties(FilterName="calc8"))
    office.set("Python/Interpreter", interpreter("bare"))
    copy = Notebook(office.open(tmp_path / "copy.ods"))
    copy["B1"] = "=PY.ERROR(A1)"
    assert (copy["A1"], copy["A2"]) == (7, VALUE)
    assert copy["B1"].startswith(SAVED) and "The sandbox blocks" in copy["B1"]


def test_version_1_of_the_results_inside_formulas(office):
    office.set("Python/Interpreter", interpreter("bare"))
    notebook = Notebook(office.open(Path(__file__).with_name("inner_results_1.fods")))
    # The last formula's inner result doesn't add up to what the file shows for it.
    assert [notebook[f"A{row}"] for row in (1, 2, 3)] == [5, "a_x0041_", VALUE]


def test_a_file_without_results_has_none_to_keep(office):
    office.set("Python/Interpreter", interpreter("bare"))
    notebook = Notebook(office.open(Path(__file__).parents[2] / "examples/sales.fods"))
    assert notebook.book.failures() and not saved_cells(notebook)
