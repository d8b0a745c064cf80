"""The editor with Python cells, functions and PY.SPILL."""

import pytest
from editor import OPEN, Editor, edit, formula
from harness import VALUE
from harness.python_cells import Notebook, cell
from test_spills import choose, column, steps

SALES = [["region", "units"], ["North", 10], ["South", 12], ["North", 7], ["East", 9], ["South", 6]]


@pytest.fixture
def cells(book):
    return Notebook(book)


def insert(editor, cells, code):
    editor.window.controller.select(cells)
    editor.await_code(code)


def test_a_new_cell_is_a_python_cell(window, screen, book, cells):
    book.fill("A1", SALES)
    editor = edit(window, "D1")
    rest = '\nprint(len(sales), "rows")\nsales.groupby("region").units.sum()'
    editor.rewrite("sales = " + rest)
    screen.press("ctrl+Home", "End")
    code = 'sales = xl("A:B", headers=True)' + rest
    insert(editor, book.range("A1:B1048576"), code)
    assert editor.run("Result") == "Result: 3 × 2\n\nOutput:\n5 rows"
    assert editor.table()[0][1] == "units (int64)"
    assert editor.table()[1:] == [["East", "9"], ["North", "17"], ["South", "18"]]
    assert formula(book, "D1") == ""
    editor.save()
    totals = [["region", "units"], ["East", 9], ["North", 17], ["South", 18]]
    window.await_values("D1:E4", totals)

    stored, before = cells.formula("D1"), steps(book)
    editor = edit(window, "E3", first="D1")
    assert editor.code() == code
    editor.save()
    assert (cells.formula("D1"), steps(book)) == (stored, before)

    editor = edit(window, "D1")
    editor.choose_kind("Down", "Python cell: object")
    assert "North" in editor.run("Result: Series 3")
    editor.save()
    assert cells["D1"].startswith("Series 3")
    assert (book.values("D2:E2"), steps(book)) == ([["", ""]], before + 1)
    screen.press("ctrl+z")
    window.await_values("D1:E4", totals)
    assert cells.formula("D1") == stored

    editor = edit(window, "G1")
    written = []
    for picked, call in [
        ("B2", '"B2"'),
        ("B2:B4", '"B2:B4"'),
        ("A2:A4", '"A2:A4"'),
        ("B1:B4", '"B1:B4", headers=True'),
        ("A3:B6", '"A3:B"'),
        ("D1:E4", '"D1#", headers=True'),
        ("My data.A1:A2", "\"'My data'.A1:A2\""),
    ]:
        written.append(f"xl({call})")
        insert(editor, cells.range(picked), ",".join(written))
        screen.type(",")
    screen.type("\n")
    editor.set_code(f"str([np.size(each) for each in ({','.join(written)})])")
    editor.run("Result: [1, 3, 3, 3, 8, 6, 2]")
    editor.save()
    assert cells["G1"] == "[1, 3, 3, 3, 8, 6, 2]"


def test_the_preview_sees_what_the_cell_would(window, screen, book, cells):
    book.document.NamedRanges.addNewByName("twice", "$Sheet1.$A$1*2", book.range("A1").CellAddress, 0)
    cells["A1"] = [[4, "x"], ["=1/0", 5]]
    book.document.DatabaseRanges.addNewByName("Table", book.range("B1:B2").RangeAddress)
    cells["C1"] = cell("random.seed(1); xs = [xl('A1')]; k = 1")
    cells["C2"] = cell("broken = 1 / 0")
    cells["C4"] = cell("k = 2; later = 3")
    cells["C5"] = cell("{'a': 7}", holds_object=True)
    cells["C6"] = cell("len(xs)")
    assert cells["C6"] == 1
    editor = edit(window, "C3")
    for code, shown in [
        ("xs.append(k); str([xs, later, xl('C5'), xl('twice')])", "Result: [[4, 1], 3, {'a': 7}, 8]"),
        ("round(random.random(), 6)", "Result: 0.134364"),
        ("int(xl('Table[x]').sum().sum())", "Result: 5"),
        ("len(xl('A1:A2'))", "Note: The #DIV/0! in row 2, column 1 of A1:A2"),
        ("xl('A1') + ''", "xl('A1') + ''"),
        ("broken", "takes broken from Sheet1.C2, which failed"),
        ("xl('C:C')", "circle"),
        ("xl('Nowhere!A1')", "Nowhere!A1"),
    ]:
        editor.set_code(code)
        assert "%ref" not in editor.run(shown)
    assert (cells["C6"], formula(book, "C3")) == (1, "")

    code = "".join(f"line_{n} = xl('A1') + {n}  # {'long ' * 25}\n" for n in range(500)) + "line_499"
    editor.set_code(code)
    editor.run("Result: 503")
    editor.save()
    assert cells["C3"] == 503
    editor = Editor(window, "Python in Sheet1.C3", "F2")
    assert editor.code() == code
    screen.press("ctrl+End")
    screen.type("+1")
    editor.save()
    assert cells["C3"] == 504


def test_addresses_follow_their_cells_while_the_editor_is_open(window, screen, book, cells):
    book.fill("A1", column(1, 20, 300))
    cells["C1"] = "=1+" + cell("xl('$A$1') + xl('Sheet1!A2')")[1:]
    book.settle()
    book.sheet.Rows.insertByIndex(1, 1)
    editor = edit(window, "C1")
    assert editor.code() == "xl('$A$1') + xl('Sheet1!A3')"
    screen.press("ctrl+End")
    screen.type(" + ")
    insert(editor, book.range("A4"), "xl('$A$1') + xl('Sheet1!A3') + xl(\"A4\")")
    book.sheet.Rows.insertByIndex(0, 1)
    editor.title = "Python in Sheet1.C2"
    editor.run("Result: 321")
    assert editor.code() == "xl('$A$2') + xl('Sheet1!A4') + xl(\"A5\")"
    book.sheet.Columns.insertByIndex(0, 1)
    screen.press("alt+s")
    window.await_values("D2", [[322]])


def test_a_formula_without_code_is_edited_as_text(window, screen, book, cells):
    cells.set_script("@pyforcalc.function\ndef upto(n):\n    return list(range(n))")
    book.fill("A1", column(3, 2, "x"))
    cells["C1"] = "=UPTO(A1)"
    cells["E1"] = "=PY.SPILL(C1)"
    assert cells["E1"] == column(0, 1, 2)
    stored = cells.formula("E1")
    choose(window, "E2")
    editor = Editor(window, "Formula in Sheet1.E1", OPEN)
    assert editor.code() == "=PY.SPILL(C1)"
    editor.save()
    assert cells.formula("E1") == stored

    choose(window, "C2")
    editor = Editor(window, "Formula in Sheet1.C1", "F2")
    assert editor.code() == '=PY.CALL("upto";A1)'
    screen.save_picture("formula")
    editor.rewrite('=PY.CALL("upto";A3)')
    editor.save()
    window.await_values("C1:C3", column(VALUE, "", ""))
    screen.press("ctrl+z")
    window.await_values("C1:E3", [[0, "", 0], [1, "", 1], [2, "", 2]])
