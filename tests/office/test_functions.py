"""Functions of the initialization script, typed by name."""

import pytest
from harness import DIV0, NAME, VALUE
from harness.python_cells import Notebook
from harness.spills import TO_BOTTOM, dispatch, type_in

SCRIPT = """
@pyforcalc.function
def gross(net: float, rate: float = 0.5):
    return net * (1 + rate)

@pyforcalc.function
def kinds(*values):
    return ' '.join(type(value).__name__ for value in values)

@pyforcalc.function
def up_to(count: int):
    return [[n, f'n{n}'] for n in range(1, count + 1)] or 1 / 0
"""


@pytest.fixture
def notebook(bare_book):
    notebook = Notebook(bare_book)
    notebook.set_script(SCRIPT)
    return notebook


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_in_any_formula_and_filled_down(notebook, tmp_path, suffix):
    notebook["A1"] = [[2], [4], [""]]
    notebook["B1"] = '=IFERROR(Gross(GROSS(A1);1)+SUM(A1);"gross(A1)")'
    assert notebook["B1"] == 8
    notebook.range("B1:B3").fillAuto(TO_BOTTOM, 1)
    notebook = notebook.reopened(tmp_path / f"book{suffix}")
    notebook["A2"] = 6
    assert [notebook[f"B{row}"] for row in (1, 2, 3)] == [8, 24, 0]


@pytest.mark.parametrize("start", ["=KINDS(", '=PY.CALL("kinds";'])
def test_references_arrive_with_their_types(notebook, start):
    notebook["Data.A1"] = [["=DATE(2024;1;2)", "", "=TRUE()", 1]]
    notebook["A1"] = start + 'Data.A1;Data.B1;$Data.$C$1;Data.A1:D1;Data.D1/2;"x")'
    assert notebook["A1"] == "datetime NoneType bool list float str"


def test_no_arguments_and_one_left_out(notebook):
    notebook["A1"] = [["=KINDS()", "=GROSS(2;)", '=GROSS("x")']]
    assert (notebook["A1"], notebook["B1"]) == ("", 3)
    assert "net" in notebook.why("C1")


def test_a_result_spills_and_keeps_its_size_when_it_fails(notebook):
    notebook["A1"] = [[2, "=UP_TO(A1)"]]
    assert notebook["B1"] == [[1, "n1"], [2, "n2"]]
    notebook["A1"] = 0
    assert notebook["B1"] == [[VALUE] * 2] * 2
    assert "ZeroDivisionError" in notebook.why("B1")


def test_a_function_that_is_defined_later_and_then_renamed(notebook):
    notebook["Other.A1"] = "=TWICE(4)"
    assert notebook["Other.A1"] == NAME
    notebook.set_script("@pyforcalc.function\ndef twice(x): return 2 * x")
    assert notebook["Other.A1"] == 8
    notebook.set_script("@pyforcalc.function\ndef double(x): return 2 * x")
    assert "no function TWICE" in notebook.why("Other.A1")


def test_a_typing_error_that_is_put_right(notebook):
    notebook["A1"] = "=GROS(2)"
    assert notebook["A1"] == NAME
    notebook["A1"] = "=GROSS(2)"
    assert notebook["A1"] == 3


def test_one_undo_takes_back_the_entry(notebook):
    type_in(notebook.book, "A1", "=GROSS(2)")
    assert notebook["A1"] == 3
    dispatch(notebook.book, "Undo")
    assert notebook["A1"] == ""
    dispatch(notebook.book, "Redo")
    assert notebook["A1"] == 3


def test_in_a_file_that_a_script_wrote(office, notebook, tmp_path):
    notebook["A1"] = [[2, "=1+1", "=2+2", "=3+3"]]
    path = tmp_path / "book.fods"
    notebook.book.save_as(path)
    text = path.read_text().replace("of:=1+1", "of:=GROSS([.A1])")
    text = text.replace("of:=2+2", "of:=PY.CELL(&quot;k = xl('A1') * 2&quot;)").replace(
        "of:=3+3", "of:=PY(&quot;k + 1&quot;)"
    )
    path.with_name("written.fods").write_text(text)
    written = Notebook(office.open(path.with_name("written.fods")))
    assert written.book.values("B1:D1") == [[3, 4, 5]]


def test_a_module_beside_a_trusted_workbook(office, notebook, tmp_path):
    (tmp_path / "rates.py").write_text("VAT = 0.25\n")
    notebook.set_script("import rates\n@pyforcalc.function\ndef vat(net): return net * rates.VAT")
    notebook["A1"] = "=VAT(8)"
    notebook.book.save_as(tmp_path / "book.ods")
    assert Notebook(office.open_trusted(tmp_path / "book.ods"))["A1"] == 2


def test_functions_of_a_module_are_found_by_name(office, notebook, tmp_path):
    (tmp_path / "rates.py").write_text("import pyforcalc\n@pyforcalc.function\ndef vat(net): return net / 4\n")
    notebook.set_script("import rates")
    notebook.book.save_as(tmp_path / "book.ods")
    trusted = Notebook(office.open_trusted(tmp_path / "book.ods"))
    trusted["A1"] = "=VAT(8)"
    assert trusted["A1"] == 2


def test_cells_that_a_formula_picks_arrive_with_their_types(notebook):
    notebook["A1"] = [["=DATE(2024;1;2)"], [""], ["=TRUE()"]]
    notebook.book.define("Last", "INDEX($A$1:$A$3;3)")
    notebook["C1"] = '=KINDS((A1);INDEX(A1:A3;2);OFFSET(A1;2;0);INDIRECT("A1");Last;A1:INDEX(A:A;1);INDEX({1;2};1))'
    assert notebook["C1"] == "datetime NoneType bool datetime bool list int"


def test_a_range_that_shrinks_to_one_cell_is_still_a_list(notebook):
    notebook["A1"] = [["", "=KINDS(A2:A3)"], ["north", ""], ["south", ""]]
    assert notebook["B1"] == "list"
    notebook.book.sheet.Rows.removeByIndex(2, 1)
    assert notebook["B1"] == "list"


def test_a_number_parameter_gets_its_cell_plainly_until_its_annotation_goes(notebook, tmp_path):
    notebook["A1"] = [["=DATE(1900;1;9)"], [""], ["=TRUE()"], ["x"], ["=1/0"]]
    notebook["B1"] = "=GROSS(A1)"
    assert notebook.formula("B1") == '=PY.CALL("gross";A1)'
    notebook.range("B1:B5").fillAuto(TO_BOTTOM, 1)
    assert [notebook[f"B{row}"] for row in range(1, 6)] == [15, 0, 1.5, VALUE, DIV0]
    assert "argument 'net' of GROSS must be a number" in notebook.why("B4")
    notebook = notebook.reopened(tmp_path / "book.ods")
    notebook.set_script("@pyforcalc.function\ndef gross(net): return type(net).__name__")
    assert [notebook[f"B{row}"] for row in range(1, 6)] == ["datetime", "NoneType", "bool", "str", DIV0]


@pytest.mark.parametrize("first", ["float", "float | CalcError"])
def test_a_function_that_takes_errors_gets_one_though_no_other_call_has_run(notebook, first):
    script = "@pyforcalc.function\ndef safe(x: '{}'): return 2".format
    notebook["A1"] = "=1/0"
    notebook.set_script(script(first))
    notebook["B1"] = '=IFERROR(PY.CALL("safe";A1);-1)'
    assert notebook["B1"] == (-1 if first == "float" else 2)
    notebook.set_script(script("float | CalcError"))
    assert notebook["B1"] == 2
