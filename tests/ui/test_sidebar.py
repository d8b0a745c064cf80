"""What the sidebar's panel says of the selected cell."""

from harness import VALUE, interpreter, py, wait_until
from harness.python_cells import Notebook, cell
from sidebar import Sidebar
from window import Window


def test_each_cell_gets_its_own_report_and_looking_changes_nothing(window, book, screen, sidebar):
    book.fill("A1", [["north", 4], ["south", 0], ["east", "many"]])
    share = "region, count = data[0].value, data[1].value\nprint('sharing in', region)\n120 / count"
    for row in (1, 2, 3):
        book.enter(f"C{row}", py(share, f"A{row}", f"B{row}"))
    book.enter("E1", py("data.values", "A1:B3"))
    book.enter("A5", '=PY.OBJECT("dict(rows=len(data.values))";PY.RANGE(A1:B3))')
    book.enter("A6", "=PY.RANGE(A1:B3)")
    book.enter("A7", py("import random; print('drew', x := random.random()); x", "RAND()"))
    book.settle()
    sidebar.await_text("This cell runs no Python.", "7 in all, 2 failed")
    in_order = [f"Sheet1.{cell}" for cell in ("C2", "C3", "C1", "E1", "A5", "A6", "A7")]
    wait_until(lambda: [entry.split()[0] for entry in sidebar.entries()] == in_order, "the failures to come first")
    drawn, steps = book.value("A7"), book.document.UndoManager.AllUndoActionTitles
    book.document.setModified(False)

    sidebar.click(sidebar.entries()[0], "LIST_ITEM")
    sidebar.await_text("ZeroDivisionError", "sharing in south", "line 3", "    120 / count")
    assert window.selection() == "C2"
    screen.press("Down")
    assert "ZeroDivisionError" not in sidebar.await_text("TypeError", "sharing in east")
    sidebar.look_at("C1", "Number, in ", "sharing in north")
    sidebar.look_at("F2", "Sheet1.E1:F3", "Array, 3 rows \N{MULTIPLICATION SIGN} 2 columns")
    sidebar.look_at("A5", "Handle to dict 1, in ", "{'rows': 3}")
    sidebar.look_at("A6", "south     0")
    sidebar.look_at("A7", f"drew {drawn}")
    assert book.value("A7") == drawn
    assert not book.document.isModified()
    assert book.document.UndoManager.AllUndoActionTitles == steps

    sidebar.look_at("C2", "ZeroDivisionError")
    book.enter("B2", "5")
    sidebar.await_text("Number, in ", "7 in all, 1 failed")
    sidebar.open("PropertyDeck")
    book.enter("B3", "6")
    window.select("C3")
    sidebar.open("PythonForCalcDeck")
    assert "failed" not in sidebar.await_text("7 in all\n", "sharing in east", "Number, in ")


def test_remedies_and_a_long_list(book, sidebar):
    book.enter("A1", "1")
    book.enter("A2", "=1/0")
    book.enter("B1", py("len(data.values)", "A1:A2"))
    before = book.range("B1").Formula
    for row in (1, 2):
        book.enter(f"C{row}", py("raise ValueError(data.value * 11)", f"A1+{row}"))
    sidebar.look_at("B1", "Err:504", "Sheet1.A2 holds #DIV/0!")
    sidebar.click("Use PY.RANGE", "PUSH_BUTTON")
    sidebar.await_text("Number, in ")
    assert book.value("B1") == 2
    book.document.UndoManager.undo()
    assert book.range("B1").Formula == before

    # Only Calc can work these arguments out, and the two failures look alike.
    assert "ValueError:" not in sidebar.look_at("C1", "Calculate the cell again")
    sidebar.click("Calculate Again", "PUSH_BUTTON")
    sidebar.await_text("ValueError: 22")

    book.range("E1:E600").setFormulaArray(tuple((py(str(row)),) for row in range(600)))
    sidebar.await_text("603 in all, 3 failed; only 500 lines are listed")


def test_python_cells_functions_and_notes(book, screen, sidebar):
    cells = Notebook(book)
    cells.set_script("@pyforcalc.function\ndef gross(net):\n    print('net', net)\n    return net * 1.25")
    cells["A1"] = [["region", "units"], ["North", 10], ["South", 12], ["North", 7], ["East", "=NA()"], ["South", 6]]
    code = 'sales = xl("A:B", headers=True)\nprint(len(sales), "rows")\nsales.groupby("region").unit.sum()'
    cells["D1"] = cell(code)
    cells["F1"] = cell("[xl('B2'), 2]", holds_object=True)
    cells["F2"] = "=GROSS(B2)"
    cells["F3"] = cell("xl('B2:B6')[0].mean()")
    cells["F4"] = "=SUM(PY.SPILL(F2))"
    book.settle()
    sidebar.await_text("5 in all, 1 failed, 1 with notes")
    steps = book.document.UndoManager.AllUndoActionTitles
    book.document.setModified(False)
    assert sidebar.entries() == [
        'Sheet1.D1  #VALUE!  sales = xl("A:B", headers=True)',
        "Sheet1.F3  Note  xl('B2:B6')[0].mean()",
        "Sheet1.F1  [xl('B2'), 2]",
        'Sheet1.F2  =PY.CALL("gross";B2)',
        "Sheet1.F4  =SUM(PY.SPILL(F2))",
    ]
    assert "%ref" not in sidebar.look_at("D1", code[:30], "AttributeError", "5 rows", "Sheet1.D1, line 3")
    sidebar.look_at("F1", "Object: list 2", "[10, 2]")
    sidebar.look_at("F2", "Function gross\nNumber, in ", "net 10", '=PY.CALL("gross";B2)')
    sidebar.look_at("F4", "=SUM(PY.SPILL(F2))")
    assert "%ref" not in sidebar.look_at("F3", "of B2:B6 is read as a missing value")
    screen.save_picture("notes")
    assert not book.document.isModified()
    assert book.document.UndoManager.AllUndoActionTitles == steps
    cells["B5"] = 9
    sidebar.await_text("5 in all, 1 failed\n")


def test_saved_results_are_named_in_a_bar_and_the_panel(office, screen, tmp_path):
    notebook = Notebook(office.open())
    notebook["A1"] = [[4], [cell("np.arange(xl('A1'))")]]
    notebook["C1"] = cell("xl('A2#').sum()[0]")
    assert notebook["C1"] == 6
    notebook.book.save_as(tmp_path / "book.ods")
    notebook.book.close()
    office.set("Python/Interpreter", interpreter("bare"))
    window = Window(office, screen, office.open(tmp_path / "book.ods", Hidden=False))
    has_bar = window.controller.hasInfobar
    wait_until(lambda: has_bar("org.pyforcalc.packages.saved"), "the bar")
    sidebar = Sidebar(window)
    sidebar.await_text("2 in all, 2 with saved results")
    sidebar.look_at("A2", "saved in the file, not a fresh one", "get numpy with Python > Install Packages")
    assert sidebar.entries()[0] == "Sheet1.C1  Saved  xl('A2#').sum()[0]"
    screen.save_picture("saved-results")
    window.type_in("A1", "5")
    window.await_values("C1", [[VALUE]])
    wait_until(
        lambda: has_bar("org.pyforcalc.packages") and not has_bar("org.pyforcalc.packages.saved"), "the usual bar"
    )
    sidebar.close()
