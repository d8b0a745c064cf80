import re
from pathlib import Path

from editor import Editor, edit, formula, open_menu
from harness import py, wait_until


def test_writing_running_and_saving_a_new_formula(window, screen, book):
    book.fill("A1", [[1], [2], [3]])
    editor = edit(window, "C1")
    editor.choose_kind("End", "PY with arguments")
    code = 'def twice(row):\n    print("saw", row)\n    return row[0] * 2\n[twice(row) for row in dat]'
    screen.type('def twice(row):\nprint("saw", row)\nreturn row[0] * 2\n')
    screen.press("shift+Tab", "Tab", "shift+Tab")
    screen.type("[twice(row) for row in dat]")
    wait_until(lambda: editor.code() == code, "indented code")

    screen.drag(window.cell_point("A1"), window.cell_point("A3"))
    wait_until(lambda: window.selection() == "A1:A3", "the selection")
    window.click("Add Selection", "PUSH_BUTTON")
    wait_until(lambda: editor.arguments() == ["data = PY.RANGE(A1:A3)"], "the argument")
    window.await_keyboard(editor.title)
    screen.type(" ")  # goes to the code, and not to the button
    wait_until(lambda: editor.code() == code + " ", "the space")
    screen.press("BackSpace")
    assert "line 4" in editor.run("NameError")

    screen.press("alt+c", "ctrl+End", "Left", "a", "ctrl+Return")
    assert editor.await_preview("Result") == "Result: 3 × 1\n\nOutput:\nsaw [1]\nsaw [2]\nsaw [3]"
    assert editor.table() == [["number"], ["2"], ["4"], ["6"]]
    assert formula(book, "C1") == ""
    screen.save_picture("arguments")
    editor.save()
    window.await_values("C1:C4", [[2], [4], [6], [""]])

    editor = edit(window, "C3", first="C1")
    assert editor.code() == code.replace("dat]", "data]")
    editor.rewrite("while True: pass")
    editor.run("Running")
    screen.press("alt+o")
    editor.await_preview("Stopped")
    editor.rewrite("[[7, 8]]")
    screen.press("ctrl+Tab", "Tab", "Tab", "Tab", "Tab", "space")
    wait_until(lambda: editor.arguments() == ["data = A1:A3"], "a plain argument")
    editor.save()
    window.await_values("C1:D2", [[7, 8], ["", ""]])
    assert formula(book, "C1") == '{=PY("[[7, 8]]";A1:A3   )}'
    for key, rows in [("ctrl+z", [[2, ""], [4, ""]]), ("ctrl+y", [[7, 8], ["", ""]])]:
        screen.press(key)
        window.await_values("C1:D2", rows)


def test_the_rest_of_a_formula_survives(window, screen, book):
    book.fill("A1", [[1], [2]])
    book.document.NamedRanges.addNewByName("rate", "$Sheet1.$A$2", book.range("A1").CellAddress, 0)
    arguments = '$A$1;A$1:$A2;rate;SUM(A1:A2)*2;"a;b)";B9;{1;2|3;4}'
    book.enter("C1", f'=1+LEN(PY("0";{arguments}))')
    editor = edit(window, "C1")
    editor.rewrite("str([r.values for r in data])")
    seen = "[[[1]], [[1], [2]], [[2]], [[6]], [['a;b)']], [[0]], [[1, 2], [3, 4]]]"
    assert editor.run("Result").startswith(f"Result: {seen}\n")
    assert book.range("D1:Z9").queryContentCells(1023).Count == 0
    book.sheet.Rows.insertByIndex(0, 1)
    editor.screen.press("alt+s")
    window.await_values("C1:C2", [[""], [1 + len(seen)]])
    moved = '$A$2;A$2:$A3;rate;SUM(A2:A3)*2;"a;b)";B10;{1;2|3;4}'
    assert formula(book, "C2") == f'=1+LEN(PY("str([r.values for r in data])";{moved}))'
    window.await_keyboard(window.title)

    book.enter_array("E1:E3", '=PY("[1, 2, 3]")')
    editor = edit(window, "E2", first="E1")
    editor.rewrite("[4, 5, 6, 7]")
    editor.save()
    window.await_values("E1:E4", [[4], [5], [6], [""]])
    for key, rows in [("ctrl+z", [[1], [2], [3]]), ("ctrl+y", [[4], [5], [6]])]:
        screen.press(key)
        window.await_values("E1:E3", rows)

    book.enter("G1", '=PY.OBJECT("1")')
    editor = edit(window, "G1")
    code = 'text = """' + 'é\t"x" _x0041_ \n' * 200 + '"""\n{len(text)}'
    editor.set_code(code)
    editor.save()
    assert formula(book, "G1").startswith("=OBJECT(")
    assert book.run("data.pop()", "G1") == 200 * 15
    editor = edit(window, "G1")
    assert editor.code() == code
    screen.press("Escape")
    editor.await_closing()


def test_code_in_cells_is_edited_there(window, screen, book):
    book.fill("A1", [["x = 1"], ["x + 1"], ["keep"]])
    book.enter("C1", "=PY(A1:A2;5)")
    window.select("C1")
    open_menu(screen, lambda: screen.click(window.cell_point("C1"), button=3))
    editor = Editor(window, "Python in Sheet1.C1", "End", "Return")
    assert editor.code() == "x = 1\nx + 1"
    editor.rewrite("x = 2\ny = 3\nx * y")
    screen.press("alt+m")
    wait_until(lambda: editor.arguments() == [], "no argument")
    editor.save()
    window.await_values("A1:C3", [["x = 2", "", 6], ["y = 3\nx * y", "", ""], ["keep", "", ""]])
    assert formula(book, "C1") == "=PY(A1:A2)"
    screen.press("ctrl+z")
    window.await_values("A1:C2", [["x = 1", "", 2], ["x + 1", "", ""]])
    assert formula(book, "C1") == "=PY(A1:A2;5)"


def test_nothing_is_lost_without_a_question(window, screen, book):
    book.enter("A1", py("1"))
    editor = edit(window, "A1")
    editor.rewrite("2")
    book.enter("A1", "mine")
    screen.press("alt+s")
    editor.answer("alt+n")
    window.await_keyboard(editor.title)
    assert book.value("A1") == "mine"
    screen.press("Escape")
    editor.answer("Escape")
    window.await_keyboard(editor.title)
    screen.press("alt+s")
    editor.answer("alt+y")
    editor.await_closing()
    window.await_values("A1", [[2]])

    book.enter("A2", py("2"))
    editor = edit(window, "A1")
    editor.rewrite("3")
    book.sheet.Rows.removeByIndex(0, 1)
    screen.press("alt+s")
    editor.answer("Return")
    editor = Editor(window, "Python in a deleted cell")
    screen.press("Escape")
    editor.answer("alt+n")
    editor.await_closing()
    assert book.value("A1") == 2

    book.document.Sheets.copyByName("Sheet1", "Copy", 1)
    editor = edit(window, "A1")
    editor.rewrite("while True: pass")
    editor.run("Running")
    book.document.Sheets.removeByName("Sheet1")
    screen.press("alt+s")
    editor.answer("Return")
    window.await_keyboard("Python in a deleted cell")
    assert book.document.Sheets.Copy.getCellByPosition(0, 0).Value == 2
    book.close()
    wait_until(lambda: not window.find("Add Selection"), "the editor to go with its workbook")


def test_the_menu_has_the_order_of_the_guide(window):
    guide = (Path(__file__).parents[2] / "docs/guide/window.md").read_text(encoding="utf-8")
    entries = re.findall(r"(?m)^\| ([A-Z][\w ]+?) [(|]", guide.split("## ")[1])[1:]

    def shown():
        bar = window.controller.Frame.LayoutManager.getElement("private:resource/menubar/menubar").XMenuBar
        menus = {bar.getItemText(bar.getItemId(at)): bar.getItemId(at) for at in range(bar.getItemCount())}
        menu = bar.getPopupMenu(menus["Pytho~n"])
        return [menu.getItemText(menu.getItemId(at)) for at in range(menu.getItemCount())]

    assert [text.replace("~", "").rstrip(".") for text in window.office.on_main_thread(shown) if text] == entries


def test_typing_in_the_script_starts_below_its_list_of_packages(window, office, screen, book):
    listed = "# /// script\n# dependencies = []\n# ///\n"
    office.service("org.pyforcalc.Workbooks").setInitializationScript(book.document, listed)
    open_menu(screen, lambda: screen.press("alt+n"))
    editor = Editor(window, "Initialization Script", "i")
    screen.type("k = 1")
    editor.await_code(listed + "k = 1")
    editor.save()


def test_the_menu_leads_to_the_script_reset_and_help(window, office, screen, book):
    book.enter("A1", py("RATE"))
    open_menu(screen, lambda: screen.press("alt+n"))
    editor = Editor(window, "Initialization Script", "i")
    editor.rewrite("RATE = 1 / 0")
    editor.run("ZeroDivisionError")
    screen.press("alt+c")
    editor.rewrite("import os; RATE = os.getpid()")
    screen.press("alt+n", "alt+i", "Down")
    screen.save_picture("script")
    editor.save()
    workbooks = office.service("org.pyforcalc.Workbooks")
    assert workbooks.getSharedNamespace(book.document)
    assert workbooks.getMissingValues(book.document) == "blank"
    first = wait_until(lambda: isinstance(book.value("A1"), float) and book.value("A1"), "the script's value")
    screen.press("ctrl+alt+shift+F9")
    wait_until(lambda: isinstance(value := book.value("A1"), float) and value != first, "a new process")
    screen.press("ctrl+z")
    wait_until(lambda: workbooks.getInitializationScript(book.document) == "", "the script to be undone")
    assert workbooks.getMissingValues(book.document) == ""

    open_menu(screen, lambda: screen.press("alt+n"))
    screen.press("h")
    window.await_keyboard("Python for Calc Help")
    screen.press("Escape")
    window.await_keyboard(window.title)
