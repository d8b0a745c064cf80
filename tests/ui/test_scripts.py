"""Run Script, buttons and Run Code Once."""

import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from editor import Editor, open_menu
from harness import wait_until
from harness.python_cells import Notebook
from harness.spills import unlock
from window import Window

SCRIPT = '''
@pyforcalc.script
def add_one(book):
    """Counts the runs in A1."""
    sheet = book.sheets[0]
    sheet["A1"].value = (sheet["A1"].value or 0) + 1
    sheet["A2"].value = book.selection.address

def helper(): pass

@pyforcalc.script
def broken():
    book.sheets[0]["A1"].value = "half"
    print("so far")
    1 / 0

@pyforcalc.script
def endless(book):
    book.sheets[0]["A1"].value = "half"
    book.sheets.add("New")["A1"].value
    while True: pass
'''


@pytest.fixture(autouse=True)
def scripts(book):
    Notebook(book).set_script(SCRIPT)


def choose(window, key, title=None):
    open_menu(window.screen, lambda: window.screen.press("alt+n"))
    window.screen.press(key)
    if title:
        window.await_keyboard(title)


def undo_titles(book):
    return book.document.UndoManager.AllUndoActionTitles


def buttons(book):
    page = book.sheet.DrawPage
    return [shape for shape in map(page.getByIndex, range(page.Count)) if shape.Visible]


def insert_button(window, cell):
    window.select(cell)
    choose(window, "f", "Insert Button")
    window.screen.press("Return")
    wait_until(lambda: "Insert Button" in undo_titles(window.book), "the button")
    window.await_keyboard(window.title)


def press(window, cell, count):
    """Clicks the button that covers the cell, which must bring A1 to `count`."""
    window.screen.click(window.cell_point(cell))
    window.await_values("A1", [[count]])


def test_running_from_the_list(window, screen, book):
    window.controller.select(book.range("C3:D4"))
    choose(window, "u", "Run Script")
    listed = window.control("Scripts of this workbook", "LIST")
    names = [listed.getAccessibleChild(index).AccessibleContext.AccessibleName for index in range(3)]
    assert names == ["add_one  –  Counts the runs in A1.", "broken", "endless"]
    screen.save_picture("run-script")
    screen.press("Return")
    window.await_values("A1:A2", [[1], ["$C$3:$D$4"]])
    window.await_keyboard(window.title)

    choose(window, "u", "Run Script")
    screen.press("Down", "Return")
    window.await_keyboard("Script broken")
    assert window.find("The script failed. Nothing in the workbook was changed.")
    screen.save_picture("script-failed")
    screen.press("Escape")
    window.await_keyboard(window.title)

    choose(window, "u", "Run Script")
    screen.press("End", "Return")
    window.await_keyboard("Running a Script")
    wait_until(lambda: book.document.Sheets.Count == 2, "the script's changes")
    assert book.value("A1") == "half"
    screen.save_picture("script-running")
    window.click("Stop", "PUSH_BUTTON")
    window.await_values("A1", [[1]])
    assert book.document.Sheets.Count == 1
    window.await_keyboard(window.title)
    screen.press("ctrl+z")
    window.await_values("A1:A2", [[""], [""]])


def test_a_workbook_without_scripts_gets_an_example(window, screen, book):
    Notebook(book).set_script("def plain(): pass")
    choose(window, "u", "Python for Calc")
    screen.save_picture("no-scripts")
    screen.press("alt+y")
    assert Editor(window, "Initialization Script").code() == "def plain(): pass"
    screen.press("Escape")


def test_a_button(window, screen, book, office):
    before = undo_titles(book)
    insert_button(window, "C2")
    assert undo_titles(book) == ("Insert Button", *before)
    screen.press("ctrl+z")
    wait_until(lambda: not buttons(book), "the button to go")
    screen.press("ctrl+y")
    wait_until(lambda: buttons(book), "the button to return")
    window.select("E9")
    press(window, "C2", 1)
    assert book.value("A2") == "$E$9"
    screen.save_picture("button")
    screen.press("ctrl+z")
    window.await_values("A1:A2", [[""], [""]])

    point = window.cell_point("C2")  # only the active pane can tell
    window.controller.freezeAtPosition(0, 4)
    window.select("E9")
    screen.click(point)
    window.await_values("A1", [[1]])

    other = Window(office, screen, office.open(Hidden=False))
    Notebook(other.book).set_script(SCRIPT.replace("+ 1", "+ 10"))
    insert_button(other, "C2")
    press(other, "C2", 10)
    assert book.value("A1") == 1

    other.book.document.Sheets.copyByName("Sheet1", "Copy", 1)
    other.controller.setActiveSheet(other.book.document.Sheets.getByIndex(1))
    press(other, "C2", 20)

    Notebook(other.book).set_script("")
    screen.click(other.cell_point("C2"))
    other.await_keyboard("Python for Calc")
    screen.save_picture("button-without-script")
    screen.press("Return")
    other.await_keyboard(other.title)
    assert other.book.value("A1") == 20


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_a_button_survives_saving(window, book, tmp_path, suffix):
    insert_button(window, "C2")
    book.sheet.Rows.insertByIndex(1, 2)
    for count in (1, 2):
        book.save_as(tmp_path / f"{count}.{suffix}")
        window.open_as_the_user(tmp_path / f"{count}.{suffix}")
        wait_until(lambda: buttons(book), "the button")
        assert [shape.Control.Label for shape in buttons(book)] == ["Add one"]
        assert (book.value("A1") or 0, book.document.isModified(), undo_titles(book)) == (count - 1, False, ())
        press(window, "C4", count)


def test_buttons_of_the_first_format(window, book, tmp_path):
    """The sample has a button on C2, the record of a lost one on C6, and a damaged record."""
    window.open_as_the_user(Path(shutil.copy(Path(__file__).with_name("buttons_1.fods"), tmp_path)))
    wait_until(lambda: len(buttons(book)) == 2, "both buttons")
    press(window, "C2", 1)
    press(window, "C6", 101)


def test_running_code_once(window, screen, book):
    book.fill("B1", [[" a "], ["b "], [3]])
    window.controller.select(book.range("B1:B3"))
    choose(window, "o")
    editor = Editor(window, "Run Code Once")
    screen.save_picture("once-empty")
    code = "for cell in book.selection:\n    cell.value = cell.value.strip()\nprint('done')"
    editor.set_code(code)
    assert editor.run("AttributeError").startswith("Line 2: cell.value = cell.value.strip()")
    screen.save_picture("once-failed")
    assert book.values("B1:B3") == [[" a "], ["b "], [3]]
    assert window.selection() == "B1:B3"
    window.await_keyboard(editor.title)
    screen.press("alt+j")
    wait_until(lambda: editor.control("cursor").getText().startswith("Line 2"), "the caret in that line")
    screen.press("Escape")
    editor.await_closing()

    window.controller.select(book.range("B1:B2"))
    choose(window, "o")
    editor = Editor(window, "Run Code Once")
    assert editor.code() == code
    assert editor.run("done") == "Output:\ndone"
    assert book.values("B1:B2") == [["a"], ["b"]]
    window.await_keyboard(editor.title)
    screen.press("Escape")
    editor.await_closing()
    screen.press("ctrl+z")
    window.await_values("B1:B2", [[" a "], ["b "]])


def test_saving_in_place_and_a_protected_sheet(window, screen, book, tmp_path):
    insert_button(window, "C2")
    unlock(book.range("A1:A2"))
    book.sheet.protect("")
    book.save_as(path := tmp_path / "book.xlsx")
    window.open_as_the_user(path)
    wait_until(lambda: buttons(book), "the button")
    press(window, "C2", 1)
    book.document.store()
    assert not book.document.isModified()
    assert "PyForCalc.Buttons1.1" in zipfile.ZipFile(path).read("docProps/custom.xml").decode()

    book.sheet.unprotect("")
    book.sheet.DrawPage.remove(buttons(book)[0])
    book.document.store()
    assert "PyForCalc.Buttons" not in zipfile.ZipFile(path).read("docProps/custom.xml").decode()


def test_the_editor_finds_no_fault_with_a_script(window, screen):
    choose(window, "i")
    editor = Editor(window, "Initialization Script")
    editor.run("ran without an error")
    assert editor.control("code_status").getText() == ""
    screen.press("Escape")
    editor.await_closing()


def test_panes_freeze_where_the_script_says(window, screen, book, tmp_path):
    Notebook(book).set_script("""
@pyforcalc.script
def freeze(book):
    book.sheets.add("New").freeze_panes.freeze_at("1:1")
    book.sheets[0].freeze_panes.freeze_at("B3")
    book.sheets[0]["A1"].value = "frozen"
""")
    choose(window, "u", "Run Script")
    screen.press("Return")
    window.await_values("A1", [["frozen"]])
    window.await_keyboard(window.title)
    book.save_as(tmp_path / "frozen.xlsx")
    assert [sheet.freeze_panes for sheet in openpyxl.load_workbook(tmp_path / "frozen.xlsx")] == ["C4", "A2"]
