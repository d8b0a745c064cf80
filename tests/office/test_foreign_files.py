"""Workbooks from scripts, from LibrePy, and from an office without the extension."""

import json
import subprocess
from xml.sax.saxutils import escape, quoteattr

import openpyxl
import pytest
from harness import BUILD, NAME, NUM, REF, CellError, interpreter, properties, py
from harness.paths import OFFICE_PROGRAMS
from harness.python_cells import Notebook

LIBREPY = "ORG.EXTENSION.WRITERAGENT.PYTHONFUNCTION."
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:{version}"'
    for prefix, version in {"office": "1.0", "table": "1.0", "text": "1.0", "meta": "1.0", "of": "1.2"}.items()
)
TABLE = "[['a', 'b'], [1 / 3, None], [True, '007']]"
TABLE_CELLS = [["a", "b"], [pytest.approx(1 / 3), ""], [1, "007"]]


def cell(value):
    if value is None:
        return "<table:table-cell/>"
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value!r}"/>'
    if value.startswith("{"):
        span = 'table:number-matrix-columns-spanned="2" table:number-matrix-rows-spanned="1"'
        return f"<table:table-cell {span} table:formula={quoteattr('of:' + value[1:-1])}/>"
    if value.startswith("="):
        return f"<table:table-cell table:formula={quoteattr('of:' + value)}/>"
    return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'


def write_flat(path, rows, **stored):
    meta = "".join(f'<meta:user-defined meta:name="{k}">{escape(v)}</meta:user-defined>' for k, v in stored.items())
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<office:document office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.spreadsheet" {NAMESPACES}>'
        f'<office:meta>{meta}</office:meta><office:body><office:spreadsheet><table:table table:name="Sheet1">'
        f"{body}</table:table></office:spreadsheet></office:body></office:document>",
        encoding="utf-8",
    )
    return path


def write_xlsx(path, rows, change=lambda workbook: None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    change(workbook)
    workbook.save(path)
    return path


def settled(book):
    book.office.service("org.pyforcalc.Workbooks").settle(book.document)
    return book


def assert_untouched(book):
    assert not book.document.isModified()
    assert book.document.UndoManager.AllUndoActionTitles == ()


def convert(home, source, suffix):
    """Opens and saves the file with `soffice --convert-to`, in the profile under `home`."""
    command = [OFFICE_PROGRAMS / "soffice", f"-env:UserInstallation={(home / 'profile').as_uri()}", "--headless"]
    folder = source.parent / "converted"
    subprocess.run(
        [*command, "--convert-to", suffix[1:], "--outdir", folder, source],
        env={"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"},
        timeout=180,
        check=True,
    )
    return folder / source.with_suffix(suffix).name


@pytest.fixture(scope="session")
def without_extension(tmp_path_factory):
    home = tmp_path_factory.mktemp("plain")
    return lambda source, suffix: convert(home, source, suffix)


def test_names_in_any_case_from_openpyxl(office, tmp_path):
    cases = [
        ('=PY("data * 2",B1)', 42),
        ('=python("data + 1",A1)', 43),
        ("=Py(\"data.value\",'PY(1)'!A1)", 5),
        ('=IFERROR(PY("6"),0)+pY("1")', 7),
        ('=PY("\'py(1) ""PY(\'")', 'py(1) "PY('),
        ('=PY("x = 2\nx + 1")', 3),
        ('=PY("data.nrows",py.Range(B1:B1))', 1),
        ('=PY("sum(data)",Py.Object("[1, 2]"))', 3),
        ("=py.error(A1)", ""),
        ("=Answer+1", 8),
        ("=A1+1", 43),
        ('="PY(1)"', "PY(1)"),
        ('=COPY("1")', NAME),
        ("=_xlfn._xlws.PY(0,1)", NAME),
    ]

    def add_the_rest(workbook):
        workbook.create_sheet("PY(1)")["A1"] = 5
        workbook.active["B1"] = 21
        array = '=py("[data.value, 2]",B1)'
        answer = openpyxl.workbook.defined_name.DefinedName("Answer", attr_text='PY("7")')
        if openpyxl.__version__.startswith("3.0."):
            workbook.active["D1"] = array
            workbook.active.formula_attributes["D1"] = {"t": "array", "ref": "D1:D2"}
            workbook.defined_names.append(answer)
        else:
            workbook.active["D1"] = openpyxl.worksheet.formula.ArrayFormula("D1:D2", array)
            workbook.defined_names.add(answer)

    book = office.open(write_xlsx(tmp_path / "script.xlsx", [[formula] for formula, _ in cases], add_the_rest))
    assert book.values("A1", (len(cases), 1)) == [[value] for _, value in cases]
    assert book.values("D1:D2") == [[21], [2]]
    assert_untouched(book)


@pytest.mark.parametrize("options", [{"Hidden": True}, {"Hidden": False}, {"Hidden": True, "ReadOnly": True}])
def test_a_flat_file_keeps_its_spaces(office, tmp_path, options):
    path = write_flat(tmp_path / "script.fods", [['=py( "2" ; 1 )*3'], ['{=Python("[[1, 2]]"   )}']])
    document = office.desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, properties(**options))
    try:
        cells = document.Sheets.getByIndex(0).getCellRangeByName("A1:B2")
        assert cells.DataArray == ((6, ""), (1, 2))
        assert cells.getCellByPosition(0, 0).FormulaLocal == '=PY( "2" , 1 )*3'
        assert cells.getCellByPosition(0, 1).FormulaLocal == '{=PYTHON("[[1, 2]]"   )}'
        assert not document.isModified()
    finally:
        document.close(True)


def test_code_that_calc_has_cut_never_runs(office, tmp_path):
    book = office.open(write_xlsx(tmp_path / "long.xlsx", [[f'=PY("1{" " * 9000}+ 1")']]))
    assert isinstance(book.value("A1"), CellError)


@pytest.mark.parametrize("suffix", [".xlsx", ".ods", ".fods"])
def test_one_formula_among_many_in_a_hidden_row(office, without_extension, tmp_path, suffix):
    def hide(workbook):
        workbook.active.row_dimensions[3001].hidden = True

    path = write_xlsx(tmp_path / "many.xlsx", [["=1+1"]] * 3000 + [['=IFERROR(pY("3"),0)']], hide)
    assert office.open(path if suffix == ".xlsx" else without_extension(path, suffix)).value("A3001") == 3


def test_a_workbook_without_python_starts_no_worker(office, tmp_path):
    before = office.workers()
    book = office.open(write_xlsx(tmp_path / "plain.xlsx", [["=1+1", "PY(1)"]]))
    assert book.values("A1:B1") == [[2, "PY(1)"]]
    assert office.workers() <= before
    assert_untouched(book)


def test_convert_to_writes_the_values(profile, tmp_path):
    subprocess.run(["cp", "-a", profile, tmp_path / "profile"], check=True)
    path = write_xlsx(tmp_path / "script.xlsx", [['=py("[[1, 2], [3, 4]]")']])
    assert convert(tmp_path, path, ".csv").read_text() == "1,2\n3,4\n"


def librepy_file(path, rows, **stored):
    stored = {"WriterAgentSpillRegistry": json.dumps({"Sheet1:0,0": [[0, 1], [1, 0], [2, 0], [2, 1]]}), **stored}
    return write_flat(path / "librepy.fods", rows, **stored)


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_a_librepy_workbook(office, without_extension, tmp_path, suffix):
    rows = [
        [f'={LIBREPY}PY("table")', "b", None, f"={LIBREPY}PYTHON(\"[data.value + '!', 2]\";[.B3])"],
        [1 / 3, None, "mine", 2],
        [1, "007"],
        ["mine too"],
    ]
    scripts = json.dumps({"version": 1, "scripts": {"other": "1 / 0", "INIT": f"# größe\ntable = {TABLE}"}})
    source = librepy_file(tmp_path, rows, WriterAgentDocumentPythonScripts=scripts)
    book = settled(office.open(without_extension(source, suffix)))
    assert book.values("A1:B3") == TABLE_CELLS
    assert book.range("B3").Formula.startswith("{=")
    assert book.values("C1:D2") == [["", "007!"], ["mine", 2]]
    assert book.value("A4") == "mine too"
    assert_untouched(book)

    book.save_as(tmp_path / f"ours{suffix}")
    reopened = office.open(tmp_path / f"ours{suffix}")
    reopened.recalculate()
    assert settled(reopened).values("A1:B3") == TABLE_CELLS


@pytest.mark.parametrize(
    ("rest", "stored"),
    [
        ([[0.333], [1, "007"]], {}),
        ([[1 / 3], [1, 7]], {}),
        ([[1 / 3, "note"], [1, "007"]], {}),
        ([["=1/3"], [1, "007"]], {}),
        ([[1 / 3], [1, "007"]], {"WriterAgentSpillRegistry": "{}"}),
        ([[1 / 3], [1, "007"]], {"WriterAgentSpillRegistry": "{", "WriterAgentDocumentPythonScripts": "["}),
    ],
)
def test_cells_that_may_be_the_users_stay(office, tmp_path, rest, stored):
    book = settled(office.open(librepy_file(tmp_path, [[f'={LIBREPY}PY("{TABLE}")', "b"], *rest], **stored)))
    expected = [[pytest.approx(1 / 3) if value == "=1/3" else value for value in [*row, ""][:2]] for row in rest]
    assert book.values("A1:B3") == [[REF, "b"], *expected]


@pytest.mark.parametrize("stored_nan", [0, "nan"])
def test_a_spilled_nan_gives_way(office, tmp_path, stored_nan):
    book = settled(office.open(librepy_file(tmp_path, [[f'={LIBREPY}PY("[1, math.nan]")'], [stored_nan]])))
    assert book.values("A1:A2") == [[1], [NUM]]


def test_a_librepy_spill_loses_nothing_while_spills_are_off(office, tmp_path):
    office.set("Spill/Enabled", False)
    book = settled(office.open(librepy_file(tmp_path, [[f'={LIBREPY}PY("[1, 2]")'], [2]])))
    assert book.values("A1:A2") == [[1], [2]]
    assert "PY(" in book.range("A1:A2").ArrayFormula


def test_a_script_at_the_top_of_the_json(office, tmp_path):
    scripts = json.dumps({"INIT": "rate = 3"})
    path = librepy_file(tmp_path, [[f'={LIBREPY}PY("rate")']], WriterAgentDocumentPythonScripts=scripts)
    assert office.open(path).value("A1") == 3


@pytest.mark.parametrize(("first", "second"), [(".ods", ".ods"), (".xlsx", ".xlsx"), (".ods", ".xlsx")])
def test_saved_without_the_extension(office, book, without_extension, tmp_path, first, second):
    book.fill("A1", [[2]])
    book.enter("B1", py('x = "a;b"\nlen(x) * data', "A1"))
    book.enter("B2", '=IFERROR(PY("data + 1";A1);-1)')
    book.enter("B3", py("data.value", "PY.RANGE(A1)"))
    book.enter_array("C1:C2", py("[data.value, 5]", "A1"))
    book.enter("D1", py("list(range(data))", "A1"))
    book.enter("E1", py("[['n', data.value]]", "A1"))
    expected = [[6, 2, 0, "n", 2], [3, 5, 1, "", ""], [2, "", "", "", ""]]
    assert settled(book).values("B1:F3") == expected
    formulas = book.range("B1:F3").FormulaArray
    assert "TEXTS()" in formulas[0][3]
    book.save_as(tmp_path / f"book{first}")

    reopened = settled(office.open(without_extension(tmp_path / f"book{first}", second)))
    assert reopened.range("B1:F3").FormulaArray == formulas
    assert reopened.values("B1:F3") == expected
    reopened.fill("A1", [[3]])
    assert settled(reopened).values("B1:F3") == [[9, 3, 0, "n", 3], [4, 5, 1, "", ""], [3, "", 2, "", ""]]


def test_the_command_takes_over_a_librepy_spill(tmp_path):
    rows = [[f'={LIBREPY}PY("table")', 2], [3, 4], ["=SUM([.A1:.B2])"]]
    scripts = json.dumps({"INIT": "table = [[1, 2], [3, 4]]"})
    path = librepy_file(tmp_path, rows, WriterAgentDocumentPythonScripts=scripts)
    subprocess.run(
        [BUILD / "bin/pyforcalc", "run", path, "-o", tmp_path / "out.csv"],
        env={
            "HOME": str(tmp_path),
            "PYFORCALC_OFFICE": str(OFFICE_PROGRAMS),
            "PYFORCALC_PYTHON": interpreter("debian"),
        },
        timeout=180,
        check=True,
    )
    assert (tmp_path / "out.csv").read_text().split() == ["1,2", "3,4", "10,"]


def through_xls(office, book, folder):
    book.document.storeToURL((folder / "book.xls").as_uri(), properties(FilterName="MS Excel 97"))
    return office.open(folder / "book.xls")


def test_an_xls_file_computes_and_its_spills_grow(office, book, tmp_path):
    book.enter("A1", "2")
    book.enter("B1", py("list(range(1, int(data) + 1))", "A1"))
    book.enter("C1", py("['a'] + [7] * int(data)", "PY.RANGE(A1)"))
    book.define("four", 'ORG.PYFORCALC.ADDIN.PY("4")')
    book.enter("D1", "=four")
    book.settle()
    book = through_xls(office, book, tmp_path)
    assert book.values("B1:D3") == [[1, "a", 4], [2, 7, ""], ["", 7, ""]]
    assert not book.document.isModified()
    book.save_as(tmp_path / "book.ods")
    for opened in (book, office.open(tmp_path / "book.ods")):
        opened.enter("A1", "4")
        opened.settle()
        assert opened.values("B4:C5") == [[4, 7], ["", 7]]


def test_code_that_xls_has_cut_does_not_run(office, book, tmp_path):
    book.enter("A1", py("1" + " " * 300 + "+ 1"))
    book.enter("A2", py("1 + 1"))
    assert through_xls(office, book, tmp_path).values("A1:A2") == [[CellError("Err:531")], [2]]


def fill_with_python_cells(book):
    notebook = Notebook(book)
    notebook.set_script("@pyforcalc.function\ndef gross(net):\n    return net * 1.5")
    notebook["A1"] = [[2], [4]]
    notebook["B1"] = "=PY.CELL(\"n = len(xl('A:A')) + len(xl('A2:A'))\")"
    notebook["B2"] = "=GROSS(A1)"
    notebook["B3"] = "=SUM(PY.SPILL(C1))"
    notebook["B4"] = "=PY.CELL(\"sum(xl('B5')) + len(xl('C1#'))\")"
    notebook["B5"] = '=PY.CELL("[n, n]";1)'
    notebook["C1"] = '=PY.CELL("list(range(n))")'
    assert settled(book).values("B1:B4") == [[3], [3], [3], [9]]


def assert_python_cells_follow_edits(book):
    assert settled(book).values("B1:B4") == [[3], [3], [3], [9]]
    assert_untouched(book)
    book.fill("A1", [[10], [4], [1]])
    assert settled(book).values("B1:B4") == [[5], [15], [10], [15]]


@pytest.mark.parametrize(("first", "second"), [(".ods", ".ods"), (".ods", ".xlsx"), (".xlsx", ".xlsx")])
def test_python_cells_saved_without_the_extension(office, book, without_extension, tmp_path, first, second):
    fill_with_python_cells(book)
    book.save_as(tmp_path / f"book{first}")
    assert_python_cells_follow_edits(office.open(without_extension(tmp_path / f"book{first}", second)))


def test_python_cells_in_an_xls_file(office, book, tmp_path):
    fill_with_python_cells(book)
    notebook = Notebook(book)
    notebook["B1"] = "=PY.CELL(\"n = len(xl('A:A')) * 2 - 1\")"
    notebook["E1"] = "=PY.CELL(\"len(xl('A2:A'))\")"
    opened = through_xls(office, book, tmp_path)
    assert "A reference is lost" in Notebook(opened).why("E1")
    assert_python_cells_follow_edits(opened)


def test_names_that_excel_has_marked_as_unknown(office, tmp_path):
    written = openpyxl.Workbook()
    formulas = ['_xludf.PY("data + 1",A1)', '_xludf.ORG.PYFORCALC.ADDIN.PY("7")', """_xludf.PY.CELL("xl('A1')")"""]
    written.active.append([2, *(f"={formula}" for formula in formulas), "=_xludf.twice(A1)", '=_xludf.OTHER("1")'])
    written.save(tmp_path / "book.xlsx")
    notebook = Notebook(office.open(tmp_path / "book.xlsx"))
    assert [notebook[f"{column}1"] for column in "BCD"] == [3, 7, 2]
    assert notebook.formula("B1").startswith("=PY.PY(") and isinstance(notebook["F1"], CellError)
    notebook.set_script("@pyforcalc.function\ndef twice(x): return 2 * x")
    assert notebook["E1"] == 4
