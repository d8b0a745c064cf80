"""The chat tools on Python cells, functions and notes, and what those mean for trust."""

import pytest
from cli_support import formula, python_cell, script_head, write_book
from harness.python_cells import Notebook
from test_sandbox import Probe, is_trusted

SCRIPT = "@pyforcalc.function\ndef gross(net, rate=0.5):\n    return net * (1 + rate)\n"
SALES = [["shop", "units"], ["north", 3], ["south", 5]]
ERROR_IN_RANGE = "int(xl('A1:A2')[0].count())"


@pytest.fixture
def probe(tmp_path):
    return Probe(tmp_path)


def written(chat, cell, code, **more):
    return chat.call("set_python_cell", cell=cell, code=code, **more)["result"]["values"]


def write_formula(chat, cell, text, **more):
    return chat.call("write_range", range=cell, values=[[{"formula": text}]], **more)


def open_trusted(desk, folder, rows, script=SCRIPT):
    return desk.office.open_trusted(write_book(folder / "book.fods", rows, head=script_head(script)))


def test_an_assistant_builds_a_notebook(user, serve):
    chat = serve(user.book(SALES, head=script_head(SCRIPT)))
    assert chat.call("run_python", code="int(xl('A:B', headers=True).units.sum())")["value"] == 8
    assert written(chat, "D1", "sales = xl('A:B', headers=True)", kind="object") == [[{"handle": "DataFrame 2×2"}]]
    assert written(chat, "D2", "sales.units.tolist()") == [[3], [5]]
    assert write_formula(chat, "E1", "=SUM(PY.SPILL(D2))")["result"]["values"] == [[8]]
    assert write_formula(chat, "E2", "=Gross(Sheet1!B2, 1) + GROSS(B3)")["result"]["values"] == [[13.5]]
    assert write_formula(chat, "E3", '=PY.CELL("sales = sales.head(1); len(sales)")')["result"]["values"] == [[1]]
    assert chat.call("run_python", code="len(sales)")["value"] == 1
    assert chat.call("run_python", code="len(sales)", cell="F1")["value"] == 2
    assert "xl('B2')" in chat.failure("run_python", code="xl('B2') / 0")
    assert "xl('B2')" in chat.failure("set_python_cell", cell="F9", code="xl('B2') / 0")
    assert "no `ranges`" in chat.failure("set_python_cell", cell="F1", code="1", kind="values", ranges=["A1"])
    assert "knows no function" in chat.failure("write_range", range="F1", values=[[{"formula": "=NET(1)"}]])

    described = chat.call("describe_workbook")
    assert described["functions"] == ["gross"]
    assert {cell["cell"]: cell["defines"] for cell in described["python_cells"] if "defines" in cell} == {
        "Sheet1.D1": ["sales"],
        "Sheet1.E3": ["sales"],
    }
    as_written = "=PY.CELL(\"sales = xl('A:B', headers=True)\";1)"
    assert chat.call("read_range", range="D1", formulas=True)["formulas"][0]["formula"] == as_written
    assert [match["formula"] for match in chat.call("find", text="xl('A:B'")["matches"]] == [as_written]
    assert chat.call("find", text="%ref")["matches"] == []


def test_plain_code_keeps_the_rules_of_py_until_a_python_cell_is_asked_for(desk):
    book, chat = desk.office.open(), desk.assistant()
    assert written(chat, "A1", "result = 1\nother = 2") == [[1]]
    assert written(chat, "A2", "result = 1\nother = 2", kind="values") == [[2]]
    assert written(chat, "A3", "[other, other]") == [[2], [2]]
    book.document.UndoManager.undo()
    assert book.range("A3").Formula == book.range("A4").Formula == ""
    book.document.UndoManager.redo()
    assert Notebook(book)["A3"] == [[2], [2]]


def test_every_tool_reports_notes(desk):
    book, chat = desk.office.open(), desk.assistant()
    book.fill("A1", [[1]])
    book.enter("A2", "=1/0")
    (note,) = chat.call("set_python_cell", cell="B1", code=ERROR_IN_RANGE)["python_notes"]
    assert note["cell"] == "Sheet1.B1" and "A1:A2" in note["text"]
    assert chat.call("read_range", range="A1:B2")["python_notes"] == [note]
    assert "python_notes" not in chat.call("read_range", range="A1:A2")
    assert chat.call("describe_workbook")["python_cells"][0]["notes"] == [note["text"]]
    assert [finding["message"] for finding in chat.call("check_workbook")["findings"]] == [note["text"]]
    assert note["text"] in chat.call("run_python", code=ERROR_IN_RANGE)["note"]
    notes = book.office.service("org.pyforcalc.Workbooks").getNotes(book.document)
    assert [{"cell": each.Address, "text": each.Text} for each in notes] == [note]
    assert write_formula(chat, "C1", f'=PY.CELL("{ERROR_IN_RANGE}")')["python_notes"][0]["cell"] == "Sheet1.C1"


@pytest.mark.parametrize(
    "text",
    [
        '=PY.CELL("CODE")',
        '=PY.CELL("CODE";0;"v1";PY.AT(B1))',
        '=org.pyforcalc.addin.cell("CODE")',
        "=PY(\"xl('A1')\nCODE\")",
        '=ATTEMPT("PATH")',
        '=PY.CALL("attempt";"PATH")',
    ],
)
def test_each_form_of_python_takes_trust_away_before_it_runs(desk, tmp_path, probe, text):
    script = "@pyforcalc.function\ndef attempt(path):\n" + "".join(
        f"    {line}\n" for line in ("try: open(path, 'w').close()", "except OSError: pass", "return 'ran'")
    )
    book = open_trusted(desk, tmp_path, [[1]], script)
    reply = write_formula(desk.assistant(), "B1", text.replace("CODE", probe.code).replace("PATH", str(probe.file)))
    assert reply["result"]["values"] == [["ran"]] and "no longer trusted" in reply["note"]
    assert not is_trusted(book) and not probe.has_escaped()


@pytest.mark.parametrize(
    ("cells", "script"),
    [
        ([python_cell("exec(xl('A1'))")], ""),
        ([formula("PY(\"exec(xl('A1'))\")")], ""),
        ([python_cell("text = xl('A1')"), python_cell("exec(text)")], ""),
        ([python_cell("run(xl('A1'))")], "def run(text): exec(text)"),
        ([formula("RUN([.A1])")], "@pyforcalc.function\ndef run(text): exec(text)"),
        ([formula("PY.CALL([.A1])")], SCRIPT),
    ],
)
def test_text_that_python_cells_could_run_takes_trust_away(desk, tmp_path, probe, cells, script):
    book = open_trusted(desk, tmp_path, [["1", *cells]], script)
    assert is_trusted(book)
    reply = desk.assistant().call("write_range", range="A1", values=[[probe.code]], overwrite=True)
    assert "no longer trusted" in reply["note"] and not is_trusted(book) and not probe.has_escaped()


def test_removing_a_python_cell_takes_trust_away(desk, tmp_path, probe):
    rows = [[python_cell("is_live = True"), python_cell("is_live = False")]]
    rows.append([python_cell(f"if is_live: open({str(probe.file)!r}, 'w').close()")])
    book = open_trusted(desk, tmp_path, rows)
    reply = desk.assistant().call("write_range", range="B1", values=[[None]], overwrite=True)
    assert "no longer trusted" in reply["note"] and not is_trusted(book) and not probe.has_escaped()


def test_trying_code_on_a_trusted_workbooks_variables_stays_in_the_sandbox(desk, tmp_path, probe):
    book = open_trusted(desk, tmp_path, [[python_cell("k = 2")]])
    assert desk.assistant().call("run_python", code=probe.code + " * k")["value"] == "ranran"
    assert is_trusted(book) and not probe.has_escaped()


def test_values_and_spill_readers_keep_trust(desk, tmp_path):
    rows = [[1, python_cell("k = xl('A1'); [k, pd.eval('2')]"), formula("GROSS([.A1])")]]
    book, chat = open_trusted(desk, tmp_path, rows), desk.assistant()
    chat.call("write_range", range="A1", values=[[4]], overwrite=True)
    assert write_formula(chat, "D1", "=SUM(PY.SPILL(B1)) + C1")["result"]["values"] == [[12]]
    assert is_trusted(book)


def test_completing_formulas_on_loading_keeps_trust_and_modifies_nothing(desk, tmp_path):
    rows = [[2, python_cell("k = xl('A1')"), formula('PY("[k, k]")'), formula("GROSS([.A1])")]]
    typed = write_book(tmp_path / "book.fods", rows, head=script_head(SCRIPT))
    desk.trust(typed)
    book = desk.office.open(typed)
    for path in (tmp_path / "book.ods", tmp_path / "book.xlsx", None):
        book.settle()
        assert book.values("B1:D2") == [[2, 2, 3], ["", 2, ""]]
        assert is_trusted(book) and not book.document.isModified()
        assert book.document.UndoManager.AllUndoActionTitles == ()
        if path:
            book.save_as(path)
            desk.trust(path)
            book.close()
            book = desk.office.open(path)
