"""A sitting with the editor: picking cells, running, and going from cell to cell."""

import pytest
import uno
from editor import Editor, edit, formula
from harness import py, wait_until
from harness.paths import QT_PLUGIN
from harness.python_cells import Notebook, cell
from screen import has_hue
from window import Window, box_of

SALES = [["region", "units"], ["North", 10], ["South", 12], ["North", 7], ["East", 9], ["South", 6]]


def await_line(editor, number):
    wait_until(lambda: editor.control("cursor").Text.startswith(f"Line {number},"), f"the caret in line {number}")


def click_in_preview(editor, down):
    corner = editor.control("preview").AccessibleContext.getLocationOnScreen()
    editor.screen.click((corner.X + 40, corner.Y + down))


@pytest.mark.parametrize(("plugin", "theme"), [("gtk3", "Adwaita:dark"), (QT_PLUGIN, "Fusion"), ("gen", "")])
def test_picking_running_and_saving_on_other_desktops(start_office, screen, plugin, theme):
    # Freed memory is spoilt, so that closing the editor fails if it uses the grid that a screen reader has read.
    spoiling = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    office = start_office(SAL_USE_VCLPLUGIN=plugin, GTK_THEME=theme, **spoiling)
    screen.await_office = office.catch_up
    try:
        window = Window(office, screen, office.open(Hidden=False))
        window.book.fill("A1", SALES)
        window.type_in("D1", "=PY()")
        editor = Editor(window, "Python in Sheet1.D1")
        screen.drag(window.cell_point("A1"), window.cell_point("B6"))
        editor.await_code('xl("A:B", headers=True)')
        window.await_keyboard(editor.title)
        screen.type(".tal(2)\n0")
        editor.run('Line 1: xl("A:B", headers=True).tal(2)\nAttributeError')
        click_in_preview(editor, 10)
        await_line(editor, 1)
        editor.set_code('xl("A:B", headers=True).tail(2)')
        editor.run("Result: 2 × 3")
        assert editor.table()[1:] == [["3", "East", "9"], ["4", "South", "6"]]
        screen.save_picture(f"grid-{plugin}")
        editor.save()
        window.await_values("E2:F3", [["East", 9], ["South", 6]])
    finally:
        screen.save_picture(f"last-{plugin}")
        office.kill()


def test_selected_cells_go_to_the_caret_and_typing_never_to_the_sheet(window, screen, book):
    book.fill("A1", SALES)
    book.document.Sheets.copyByName("Sheet1", "Data", 1)
    editor = edit(window, "D1")
    screen.type("x = ")
    window.select("B3")
    editor.await_code('x = xl("B3")')
    screen.press("shift+Down")
    editor.await_code('x = xl("B3:B4")')
    screen.press("ctrl+shift+Down")
    editor.await_code('x = xl("B3:B")')
    screen.type(".size + xl(")
    editor.await_code('x = xl("B3:B").size + xl(')

    window.await_keyboard(editor.title)
    window.select("A2")
    editor.await_code('x = xl("B3:B").size + xl("A2")')
    screen.press("Escape")
    editor.await_code('x = xl("B3:B").size + xl(')

    for key, code in [("Delete", ""), ("ctrl+z", ""), ("ctrl+x", '"A3")')]:
        window.await_keyboard(editor.title)
        window.select("A3")
        editor.await_code('x = xl("B3:B").size + xl("A3")')
        screen.press(key)
        window.await_keyboard(editor.title)
        editor.await_code('x = xl("B3:B").size + xl(' + code)
    screen.press(*["BackSpace"] * len(code))
    editor.await_code('x = xl("B3:B").size + xl(')

    window.controller.select(book.range("D1"))
    screen.press("alt+e")
    window.await_keyboard(window.title)
    screen.press("ctrl+Next", "ctrl+Home", "Right", "Down")
    editor.await_code('x = xl("B3:B").size + xl("Data.B2")')
    screen.press("F4")
    window.await_keyboard(editor.title)
    screen.type("  # done")
    code = 'x = xl("B3:B").size + xl("Data.$B$2")  # done'
    editor.await_code(code)

    window.select("A5")  # in a comment, a click only selects
    window.click("Save", "PUSH_BUTTON")
    editor.await_closing()
    window.await_values("D1", [[14]])
    assert window.controller.Selection.AbsoluteName == "$Sheet1.$D$1"
    assert book.values("A1:B6") == SALES
    assert Editor(window, "Python in Sheet1.D1", "F2").code() == code
    screen.press("Escape")
    editor.await_closing()


def test_a_filtered_selection_is_one_range_and_arguments_are_typed(window, screen, book):
    book.fill("A1", [["odd", "n"], *([n % 2, n] for n in range(1, 10_001))])
    table = book.range("A1:B10001")
    conditions = table.createFilterDescriptor(True)
    conditions.ContainsHeader = True
    field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField")
    field.Operator, field.IsNumeric, field.NumericValue = (
        uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL"),
        True,
        1,
    )
    conditions.FilterFields = (field,)
    table.filter(conditions)

    editor = edit(window, "D1")
    window.controller.select(book.range("A1:B10000"))
    assert window.controller.Selection.Count > 4000
    editor.await_code('xl("A:B", headers=True)')
    editor.choose_kind("End", "PY with arguments")
    editor.rewrite("len(data[0].values) * data[1].value + data[2].value")
    screen.press("alt+a")
    editor.await_arguments("data = PY.RANGE(A1:B10001)")
    screen.press("alt+w")
    editor.await_arguments("data[0] = PY.RANGE(A1:B10001)", "data[1] = ")
    screen.type("py.range($B$4)")
    screen.press("alt+w")
    screen.type("SUM(B2:B3);1")
    editor.run("argument 3: it holds several arguments")
    screen.press("alt+x", "End", "BackSpace", "BackSpace", "BackSpace")
    editor.run("argument 3: it lacks a closing bracket")
    screen.press("alt+x", "End", "parenright")
    editor.run("Result: 30006")
    screen.save_picture("typed-arguments")
    book.sheet.Columns.insertByIndex(0, 1)
    screen.press("alt+s")
    window.await_values("E1", [[30006]])
    assert formula(book, "E1").endswith(";RANGE(B1:C10001);RANGE($C$4);SUM(C2:C3))")

    window.await_keyboard(window.title)
    editor = Editor(window, "Python in Sheet1.E1", "F2")
    screen.press("alt+g", "End")
    wait_until(lambda: editor.control("argument").Text == "SUM(C2:C3)", "the argument's text")
    screen.press("alt+x", "End")
    screen.type("*2")
    editor.save()
    window.await_values("E1", [[30009]])


def test_runs_share_a_python_and_see_the_variables_as_they_are_now(window, screen, book):
    cells = Notebook(book)
    cells["A1"] = 5
    cells["B1"] = cell("import time; made = time.time_ns(); xs = [xl('A1')]")
    assert cells["B1"] == 5
    book.settle()
    book.document.setModified(False)
    editor = edit(window, "B3")
    editor.set_code("import os; xs.append(1); mine = 1; f'{os.getpid()} {made} {xs}'")
    first = editor.run("[5, 1]")
    assert editor.run("[5, 1]") == first
    assert not book.document.isModified()
    cells["A1"] = 6
    assert cells["B1"] == 6
    process = first.split()[1]
    assert editor.run("[6, 1]").split()[1] == process
    window.office.service("com.sun.star.frame.DispatchHelper").executeDispatch(
        window.controller.Frame, "org.pyforcalc:Reset", "", 0, ()
    )
    assert cells["B1"] == 6
    assert editor.run("[6, 1]").split()[1] != process

    editor.set_code("def half(n):\n    return json.loads(n)\n\nhalf('x')")
    shown = editor.run("JSONDecodeError")
    assert shown.startswith("Line 2: return json.loads(n)\nJSONDecodeError")
    # Some offices take Python's ~~~ under a line for the marks of access keys.
    assert editor.spoken_preview().replace("~", "") == f"Preview: {shown}".replace("~", "")
    screen.save_picture("traceback")
    screen.press("alt+j")
    await_line(editor, 2)
    editor.set_code("1\nmine")
    editor.run("Line 2: mine\nNameError")
    editor.set_code("1\n2 +* 3")
    assert editor.run("Line 2: 2 +* 3\nSyntaxError").count("File ") == 1

    editor.set_code("pd.DataFrame({'day': pd.to_datetime(['2024-02-29']), 'kind': pd.Categorical(['a']), 'n': [0.5]})")
    editor.run("Result: 1 × 3")
    (day, *titles), row = editor.table()
    assert day.startswith("day (datetime64")
    assert (titles, row) == (["kind (category)", "n (float64)"], ["2024-02-29", "a", "0.5"])
    editor.set_code("[[n, 'a' if n < 999 else 1, True] for n in range(1000)]")
    editor.run("Result: 1000 × 3, of which the first 200 × 3")
    assert editor.table()[:2] == [["number", "mixed", "logical"], ["0", "a", "TRUE"]]
    editor.set_code("plt.plot(xs * 2, lw=9)")
    editor.run("Result: a picture")
    assert editor.control("picture").isVisible()
    wait_until(lambda: has_hue(screen.colours_in(box_of(editor.control("picture"))), 2), "the plot's blue line")
    assert not editor.control("table").isVisible()
    screen.save_picture("plot")
    assert (formula(book, "B3"), book.sheet.DrawPage.Count) == ("", 0)
    screen.press("Escape")
    editor.answer("alt+n")
    editor.await_closing()


def test_it_stays_open_moves_on_and_keeps_its_size(window, screen, book):
    book.enter("A1", py("1"))
    book.enter("A2", py("data * 2", "A1"))
    book.enter("A3", '=PY.OBJECT("3")')
    editor = Editor(window, "Python in Sheet1.A1", "F2")
    usual = editor.dialog.PosSize
    screen.press("alt+y", "alt+c")
    editor.rewrite("5")
    window.controller.setFirstVisibleRow(500)
    screen.press("ctrl+s")
    window.await_values("A1:A2", [[5], [10]])
    wait_until(lambda: window.controller.getFirstVisibleRow() == 0, "the view to return to the cell")
    screen.type("0")
    screen.press("ctrl+s")
    window.await_values("A1:A2", [[50], [100]])
    window.office.on_main_thread(book.document.UndoManager.undo)
    window.await_values("A1:A2", [[5], [10]])
    screen.press("ctrl+s")  # what the editor shows is no longer in the sheet
    editor.answer("alt+y")
    window.await_values("A1:A2", [[50], [100]])

    window.select("A2")
    editor.await_title("Python in Sheet1.A2")
    editor.set_code("data * 3")
    window.select("A3")
    screen.press("F2")
    editor.answer("Escape")
    window.await_keyboard(editor.title)
    assert editor.code() == "data * 3"
    screen.click(window.cell_point("A3"), times=2)
    editor.answer("alt+y")
    editor.await_title("Python in Sheet1.A3")
    window.await_values("A2", [[150]])
    assert editor.code() == "3"

    window.await_keyboard(editor.title)
    code_width = editor.control("code_holder").PosSize.Width
    screen.xdotool("getactivewindow", "windowsize", usual.Width + 100, usual.Height - 60)
    wait_until(lambda: abs(editor.control("code_holder").PosSize.Width - code_width - 100) < 5, "wider code")
    window.click("Close", "PUSH_BUTTON")
    editor.await_closing()
    editor = edit(window, "A1")
    size = editor.dialog.PosSize
    assert (size.Width, size.Height) == pytest.approx((usual.Width + 100, usual.Height - 60), abs=3)
    screen.xdotool("getactivewindow", "windowsize", usual.Width, usual.Height)
    wait_until(lambda: editor.dialog.PosSize.Width == usual.Width, "the usual size")
    screen.press("alt+y")
    editor.save()


def test_small_keys_do_what_they_do_elsewhere_and_giving_up_leaves_the_cell_empty(window, screen, book):
    window.type_in("D1", "=PY()")
    editor = Editor(window, "Python in Sheet1.D1")
    status = editor.control("code_status")
    screen.type("math.sqrt(4")
    wait_until(lambda: status.Text.startswith("sqrt(x"), "the signature")
    screen.press("Escape")
    wait_until(lambda: not status.Text.startswith("sqrt(x"), "the signature to go")
    screen.press("shift+Home", "Left")
    screen.type("(")
    screen.press("shift+Right", "shift+Right", "Right")
    screen.type("-")
    editor.await_code("(ma-th.sqrt(4")
    screen.press("ctrl+Tab", "Escape")
    editor.answer("alt+n")
    editor.await_closing()
    assert book.range("D1").Formula == ""
