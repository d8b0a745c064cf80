"""write_range, set_python_cell and save_workbook. test_sandbox.py covers what they do to trust."""

import re
import subprocess
import zipfile
import zlib

import openpyxl
import pytest
from chat_support import text_of
from cli_support import read_csv
from harness import DIV0, NA, REF, py, uno_date, wait_until

BLANK = [["", ""], ["", ""]]


@pytest.fixture
def book(desk):
    return desk.office.open()


@pytest.fixture
def chat(desk):
    return desk.assistant()


def steps(book):
    return list(book.document.UndoManager.getAllUndoActionTitles())


def formats(book, address):
    cells = book.range(address)
    return [cells.getCellByPosition(column, 0).NumberFormat for column in range(cells.Columns.Count)]


def formula(text):
    return {"formula": text}


def test_text_stays_text_and_undo_takes_back_values_and_formats(book, chat):
    texts = ["=1+1", "007", "'1", "1,5", "TRUE", "1/2", " a ", "=a\nb", "2023-02-30", "2024-02-29T10:00:00Z", "😀"]
    row = [*texts, {"text": "2024-02-29"}, 2**53 + 1, -(2**53), 0.1, None, True, "2024-02-29T06:00:00"]
    expected = [[*texts, "2024-02-29", str(2**53 + 1), -(2**53), 0.1, "", 1, 45351.25]]
    width = book.range("R1").Columns.Width
    note = chat.call("write_range", range="a1", values=[row])["note"]
    assert "written as text, to keep every digit" in note and "start with =" in note
    assert (book.values("A1:R1"), book.range("R1").String) == (expected, "2024-02-29 06:00:00")
    assert book.range("R1").Columns.Width > width
    assert steps(book) == ["Assistant's edit"]
    book.document.UndoManager.undo()
    assert (book.values("A1:R1"), formats(book, "A1:R1")) == ([[""] * 18], [0] * 18)
    assert book.range("R1").Columns.Width == width
    book.document.UndoManager.redo()
    assert (book.values("A1:R1"), book.range("Q1").String) == (expected, "TRUE")


def test_what_read_range_gives_can_be_written_back(book, chat):
    book.document.NullDate = uno_date(1904, 1, 1)
    times = ["1899-01-02", "2024-02-29T13:45:07.250", "23:59:59", "PT36H05M00S", "-PT01H00M00.000001S"]
    row = [*times, {"text": "2024-02-29"}, False, 1e300, 3, "007", None, {"error": "#DIV/0!"}, {"error": "#N/A"}]
    for values in (row, row[::-1], row[3:] + row[:3]):  # each over the formats of the last
        chat.call("write_range", range="A1:M1", values=[values], overwrite=True)
        assert chat.call("read_range", range="A1:M1")["values"] == [values]
    book.document.UndoManager.undo()
    book.document.UndoManager.redo()
    assert book.values("I1:J1") == [[DIV0, NA]]


def test_the_locale_changes_nothing(user, serve, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    user.env.update(LANG="de_DE.UTF-8", LC_ALL="de_DE.UTF-8", LOCPATH=str(tmp_path))
    chat = serve(user.book([[None]]))
    values = ["1,5", "1.5", "WAHR", "1.2.2024", "2024-02-29", True, 1.5]
    formulas = [formula("=SUM(1.5,G1)"), formula('=PY("data * 2",G1)')]
    assert chat.call("write_range", range="A1", values=[values + formulas])["result"]["values"] == [[*values, 3, 3]]


def test_a_format_of_the_right_type_stays(book, chat):
    book.enter("A1", "5%")
    percent, date = 11, 36
    book.range("A1").NumberFormat, book.range("B1").NumberFormat = percent, date
    chat.call("write_range", range="A1", values=[[0.5, "2024-02-29"]], overwrite=True)
    assert formats(book, "A1:B1") == [percent, date]


def test_comments_stay_and_undo_brings_back_what_was_overwritten(book, chat):
    old = [["old", ""], ["", 1], [2, ""]]
    book.fill("A1", old)
    book.sheet.Annotations.insertNew(book.range("B2").CellAddress, "keep me")
    rows = [[None, formula("=DATE(2024;2;29)")], ["=007", formula("=A3+1")], [5, "'1"]]
    chat.call("write_range", range="A1", values=rows, overwrite=True)
    new = [["", 45351], ["=007", 6], [5, "'1"]]
    undo = book.document.UndoManager
    for move, values in [(book.settle, new), (undo.undo, old), (undo.redo, new), (undo.undo, old)]:
        move()
        assert (book.values("A1:B3"), book.range("B2").Annotation.String) == (values, "keep me")
        assert (book.range("B1").NumberFormat != 0) == (values == new)


def test_formulas_in_calcs_and_excels_syntax(book, chat):
    book.document.Sheets.insertNewByName("it's 1", 1)
    book.fill("A1", [[1], [2]])
    book.define("both", "$Sheet1.$A$1:$A$2")
    cases = {
        "=SUM(A1:A2; 1.5)": 4.5,
        "sum(sheet1!a1:a2,'it''s 1'!A:A, both)": 6,
        '=IF(A1>5,,"a,b!""")': 'a,b!"',
        "=INDEX({1,2;3,4},2,1)*INDEX({1;2|3;4};1;2)": 6,
        "=-A2^2 * +50% + PI()*0": 2,
        "=IFNA(#N/A, TRUE)": True,
        "=EOMONTH(1,0)": 1,
        "=COM.SUN.STAR.SHEET.ADDIN.ANALYSIS.GETEOMONTH(1;0)": 1,
        "=DATE(2024,2,29)": "2024-02-29",
        f'=LEN("{"x" * 3000}")': 3000,
        '=py("data * 2", PY.RANGE(A2))': 4,
    }
    reply = chat.call("write_range", range="C:C", values=[[formula(text)] for text in cases])
    assert [value for (value,) in reply["result"]["values"]] == list(cases.values())
    failed = chat.call("write_range", range="D1", values=[[formula("=1/0"), formula(py("{}['k']"))]])
    assert failed["formula_errors"] == [
        {"cell": "Sheet1.D1", "error": "#DIV/0!"},
        {"cell": "Sheet1.E1", "error": "#VALUE!", "cause": "KeyError: 'k' (line 1)"},
    ]


def test_a_bad_cell_writes_nothing(book, chat):
    for value, cause in [
        (formula("=SUM(1"), "closing bracket is missing"),
        (formula("=1)"), "bracket too many"),
        (formula('="a'), "no closing quote"),
        (formula("=1+"), "value is missing"),
        (formula("="), "value is missing"),
        (formula("=1 2"), "operator is missing"),
        (formula("=1,5"), "outside a function"),
        (formula("=SUMME(1)"), '"summe"'),
        (formula("=Nowhere!A1"), '"nowhere"'),
        (formula("=1\0+1"), "control character"),
        (formula("{=A1:A2}"), "array formula"),
        (formula("=1" + "+1" * 5000), "more parts"),
        ({"text": "a", "length": 9, "next_text_offset": 1}, "was cut"),
        ({"error": "Err:502"}, "#N/A"),
        ({"formulas": "=1"}, "a cell is null"),
    ]:
        message = chat.failure("write_range", range="A1", values=[[1, 2], [3, value]])
        assert "Nothing was written: for Sheet1.B2" in message and cause in message, value
    assert (book.values("A1:B2"), steps(book), book.document.isModified()) == (BLANK, [], False)


def test_an_obstacle_writes_nothing(book, chat):
    def refusal(address, values=((1, 2), (3, 4)), **options):
        before = steps(book)
        message = chat.failure("write_range", range=address, values=values, **options)
        assert steps(book) == before
        return message

    book.enter("B2", '=""')
    book.range("E2:F2").merge(True)
    book.enter_array("H2:H9", "=1")
    assert "Sheet1.B2 is not empty" in refusal("A1")
    assert "Sheet1.E2 is merged" in refusal("D1", overwrite=True)
    for address in ("G1", "H4", "H9"):
        assert "part of the array or spill in Sheet1.H2:H9" in refusal(address, overwrite=True)
    assert "edge of the sheet" in refusal("A1048576")
    assert "has 3 rows of 2" in refusal("K1:L3")
    assert "row 2 of `values` has 1" in refusal("K1", [[1, 2], [3]])
    assert "no cell" in refusal("K1", [[]])
    chat.call("write_range", range="E2", values=[["title"]])
    chat.call("write_range", range="H2", values=[[None]] * 8, overwrite=True)
    assert book.values("E2:H2") == [["title", "", "", ""]]
    book.sheet.protect("")
    assert "Sheet1.K1 is protected" in refusal("K1")
    assert book.values("K1:L2") == BLANK


def test_a_large_write_recalculates_once(desk, chat, tmp_path):
    book = desk.office.open_trusted(tmp_path / "book.ods")
    book.enter("F1", py("print(end='x', file=open('calls', 'a'), flush=True); data.nrows", "PY.RANGE(A:D)"))
    book.settle()
    (tmp_path / "calls").unlink()
    rows = [[row, f"0{row}", "2024-02-29", formula(f"=A{row}*2")] for row in range(1, 2001)]
    assert chat.call("write_range", range="A1", values=rows)["result"]["tail"][-1][3] == 4000
    assert (book.value("F1"), (tmp_path / "calls").read_text()) == (2000, "x")
    book.document.UndoManager.undo()
    assert book.values("A1:D2000") == [[""] * 4] * 2000
    book.document.UndoManager.redo()
    assert book.values("D1:D2000") == [[row * 2] for row in range(1, 2001)]


def test_arrays_beside_the_written_rows_follow_and_the_rows_are_fitted(book, chat):
    book.fill("A1", [[1], [2], [3]])
    book.enter_array("C1:C3", "=A1:A3*2")
    book.enter("D1", py("data * 3", "A1:A3"))
    book.settle()
    rows = [book.sheet.Rows.getByIndex(row) for row in range(5)]
    rows[4].Height = 1000
    fitted, sized = rows[3].Height, rows[4].Height
    chat.call("write_range", range="A2", values=[[20], [30], ["a\nb\nc"], ["a\nb\nc\nd"]], overwrite=True)
    assert book.values("C1:D3") == [[2, 3], [40, 60], [60, 90]]
    assert rows[3].Height > fitted and rows[4].Height == sized
    book.document.UndoManager.undo()
    assert book.values("C1:D3") == [[2, 3], [4, 6], [6, 9]]


def test_formulas_are_computed_with_autocalculate_off(book, chat):
    book.document.enableAutomaticCalculation(False)
    reply = chat.call("write_range", range="A1", values=[[2, formula("=A1*2")]])
    assert reply["result"]["values"] == [[2, 4]] and "AutoCalculate is off" in reply["note"]
    assert chat.call("set_python_cell", cell="D1", code="[1, 2]")["result"]["values"] == [[1], [2]]
    assert not book.document.isAutomaticCalculationEnabled()


def test_a_cancelled_write_is_taken_back(desk, chat, tmp_path):
    book = desk.office.open_trusted(tmp_path / "book.ods")
    book.fill("A1", [[1]])
    book.enter("C1", py("while data == 2: open('started', 'w').close()\ndata * 10", "A1"))
    book.settle()
    before = steps(book)
    number = chat.begin_call("write_range", range="A1", values=[[2], [3]], overwrite=True)
    wait_until((tmp_path / "started").exists, "the code to start")
    chat.cancel(number)
    assert chat.call("read_range", range="A1:C2")["values"] == [[1, None, 10], [None, None, None]]
    assert steps(book) == before and not book.document.UndoManager.isRedoPossible()


def test_a_python_cell_spills_and_is_one_undo_step(book, chat):
    chat.call("write_range", range="A1", values=[["day", "n"], ["2024-02-29", 1], ["2024-03-01", 2]])
    first = chat.call("set_python_cell", cell="D1", code="[[row[0], 'x'] for row in data][1:]", ranges=["a:b"])
    assert first["result"]["range"] == "Sheet1.D1:E2"
    assert first["result"]["values"] == [["2024-02-29", "x"], ["2024-03-01", "x"]]
    assert "Sheet1.D1 is not empty" in chat.failure("set_python_cell", cell="D1", code="1")
    assert "spill in Sheet1.D1:E2" in chat.failure("set_python_cell", cell="E2", code="1", overwrite=True)
    assert "its own argument" in chat.failure("set_python_cell", cell="A9", code="1", ranges=["A:B"])
    assert "one cell" in chat.failure("set_python_cell", cell="H1:H2", code="1")
    second = chat.call("set_python_cell", cell="D1", code="[data * 1, 7, 8]", ranges=["B2"], overwrite=True)
    assert second["result"]["values"] == [[1], [7], [8]]
    assert len(steps(book)) == 3

    undo = book.document.UndoManager
    states = [[["", ""]] * 3, [[45351, "x"], [45352, "x"], ["", ""]], [[1, ""], [7, ""], [8, ""]]]
    for move, state in [(undo.undo, 1), (undo.undo, 0), (undo.redo, 1), (undo.redo, 2)]:
        move()
        book.settle()
        assert book.values("D1:E3") == states[state]
        assert (book.range("D2").NumberFormat != 0) == (state == 1)
    book.fill("B2", [[5]])
    assert book.value("D1") == 5


def test_a_python_cell_reports_its_traceback_or_obstacle(book, chat):
    text = text_of(chat.result("set_python_cell", cell="A1", code="x = 1\n{}['k']"))
    assert "KeyError: 'k' (line 2)" in text and "Traceback" in text
    book.fill("A3", [["mine"]])
    assert "Sheet1.A3 is not empty" in chat.failure("set_python_cell", cell="A1", code="[1, 2, 3]", overwrite=True)
    assert book.values("A1:A3") == [[REF], [""], ["mine"]]


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_any_code_survives_a_file(desk, book, chat, tmp_path, suffix):
    odd = '"" \t\n\x01\x1b\x7f\x85\u2028\ufffe\uffff _x0041_x000a_ _x1_ <&> “é” \'"' + "😀" * 300
    texts = [odd, odd + 'a"' * 60_000]
    for row, text in enumerate(texts, 1):
        code = f"import zlib\r\nif True:\n\ttext = '''{text}'''\n[[len(text), zlib.crc32(text.encode())]]"
        chat.call("set_python_cell", cell=f"A{row}", code=code)
        read = chat.call("read_range", range=f"A{row}", formulas=True)["formulas"][0]["formula"]
        assert row == 2 or read == py(code)
    written = [book.range(address).Formula for address in ("A1", "A2")]
    assert max(map(len, re.findall('"((?:[^"]|"")*)"', written[0]))) <= 255
    chat.call("save_workbook", path=str(tmp_path / f"copy{suffix}"))
    again = desk.office.open(tmp_path / f"copy{suffix}")
    again.recalculate()
    assert again.values("A1:B2") == [[len(text), zlib.crc32(text.encode())] for text in texts]
    assert [again.range(address).Formula for address in ("A1", "A2")] == written


def test_saving_in_the_users_office(desk, book, chat, tmp_path):
    assert "absolute `path`" in chat.failure("save_workbook")
    path = tmp_path / "book.ods"
    book.save_as(path)
    book.close()
    book, chat = desk.office.open(path), desk.assistant()
    chat.call("write_range", range="A1", values=[[1]])
    assert chat.call("save_workbook", path="copy.xlsx") == {"path": str(tmp_path / "copy.xlsx"), "is_copy": True}
    assert book.document.isModified()
    for _ in range(2):
        assert chat.call("save_workbook") == {"path": str(path), "is_copy": False}
    assert not book.document.isModified()
    path.write_bytes(b"someone else's")
    assert "has changed on disk" in chat.failure("save_workbook", overwrite=True)
    assert path.read_bytes() == b"someone else's"
    chat.call("save_workbook", force=True)
    book.close()
    assert desk.office.open(path, ReadOnly=True).value("A1") == 1
    assert "read-only" in chat.failure("save_workbook")
    assert "read-only" in chat.failure("write_range", range="B1", values=[[1]])


def test_saving_in_a_private_office(desk, book, user, serve):
    path = user.work / "book.xlsx"
    book.document.Sheets.insertNewByName("Other", 1)
    book.save_as(path)
    chat = serve(path)
    chat.call("write_range", range="Other.A1", values=[[0.1, "2024-02-29"]])
    chat.call("set_python_cell", cell="Other.A2", code="[[data * 2, 'b']]", ranges=["A1"])
    assert "here Other" in chat.call("save_workbook", path="out.csv", sheet="other")["note"]
    assert read_csv(user.work / "out.csv") == [["0.1", "2024-02-29"], ["0.2", "b"]]
    chat.call("save_workbook", path="out.PDF")
    assert (user.work / "out.PDF").read_bytes().startswith(b"%PDF")

    (user.work / "theirs.ods").write_text("theirs")
    (user.work / "notes").write_text("notes")
    (user.work / "link.csv").symlink_to("notes")
    for options, cause in [
        ({"path": "theirs.ods"}, "exists"),
        ({"path": "theirs.ods", "force": True}, "exists"),
        ({"path": "link.csv", "overwrite": True}, "must end in"),
        ({"path": "run.sh"}, "must end in"),
        ({"path": "nowhere/a.ods"}, "doesn't exist"),
        ({"path": "a.ods", "sheet": "Other"}, "is for .csv"),
        ({"path": "a.csv", "sheet": "Nope"}, "Sheet1, Other"),
    ]:
        assert cause in chat.failure("save_workbook", **options)
    assert [(user.work / name).read_text() for name in ("theirs.ods", "notes")] == ["theirs", "notes"]
    chat.call("save_workbook", path="theirs.ods", overwrite=True)
    assert zipfile.is_zipfile(user.work / "theirs.ods")

    holder = desk.office.open(path)
    assert "is open in LibreOffice" in chat.failure("save_workbook")
    holder.close()
    for _ in range(2):
        chat.call("save_workbook")
    reopened = desk.office.open(path)
    assert reopened.document.Sheets.getByName("Other").getCellRangeByName("A2:B2").DataArray == ((0.2, "b"),)
    reopened.close()
    book.save_as(path)
    assert "has changed on disk" in chat.failure("save_workbook")
    assert user.files() == ["book.xlsx", "link.csv", "notes", "out.PDF", "out.csv", "theirs.ods"]


def test_a_formula_does_not_keep_the_type_of_what_it_replaces(book, chat):
    chat.call("write_range", range="A1", values=[["2024-03-01", 400], ["2024-03-05", 590]])
    for text, value in [("=MAX(A1:A2)", "2024-03-05"), ("=MIN(A1:A2)", "2024-03-01"), ("=SUM(B1:B2)", 990)]:
        reply = chat.call("write_range", range="D1", values=[[formula(text)]], overwrite=True)
        assert reply["result"]["values"] == [[value]]
    book.document.UndoManager.undo()
    assert chat.call("read_range", range="D1")["values"] == [["2024-03-01"]]


def test_dates_widen_the_usual_columns_of_a_file_from_excel(desk, chat, tmp_path):
    source = openpyxl.Workbook()
    source.active.column_dimensions["C"].width = 4
    source.save(tmp_path / "book.xlsx")
    book = desk.office.open(tmp_path / "book.xlsx")

    def widths():
        return [book.document.Sheets[0].Columns[index].Width for index in range(4)]

    before = widths()
    chat.call("write_range", range="A1", values=[["2024-03-01", formula("=NOW()"), "2024-03-01", 5]])
    assert min(widths()[:2]) > 2200 > before[0] and widths()[2:] == before[2:]
    book.document.UndoManager.undo()
    assert (widths(), steps(book)) == (before, [])
