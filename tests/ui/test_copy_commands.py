"""The two commands that save a copy, and the bar after a save in Excel's format."""

import zipfile

import uno
from editor import open_menu
from harness import properties, wait_until
from harness.book import py
from harness.excel_books import ExcelBook, Py
from harness.excel_files import ExcelFile
from harness.python_cells import cell

OWN_DIALOGS = "/org.openoffice.Office.Common/Misc/UseSystemFileDialog"


def save_copy(window, screen, letter, title, path):
    open_menu(screen, lambda: screen.press("alt+n"))
    screen.press(letter)
    window.await_title(title)
    window.control("Cancel", "PUSH_BUTTON")
    screen.save_picture(title)
    screen.press("ctrl+a")
    screen.type(str(path))
    screen.press("Return")


def dismiss(window, screen, picture):
    window.await_title("Python for Calc")
    screen.save_picture(picture)
    screen.press("Return")
    window.await_keyboard(window.title)


def test_copies_leave_the_workbook_as_it_is(window, office, screen, book, tmp_path):
    office.set(OWN_DIALOGS, False)
    book.enter("A1", cell("random.random()"))
    book.enter("A2", py("data * 2", "A1"))
    book.enter("A3", "1")
    book.enter("A4", '=1+PY("random.random()"; NOW())')
    rule = book.range("A3").Validation
    rule.Type = uno.Enum("com.sun.star.sheet.ValidationType", "CUSTOM")
    rule.setFormula1('ORG.PYFORCALC.ADDIN.PY("True")')
    book.range("A3").Validation = rule
    formats = book.range("A3").ConditionalFormat
    for condition in ('ORG.PYFORCALC.ADDIN.PY("True")', "A3=12345"):
        operator = uno.Enum("com.sun.star.sheet.ConditionOperator", "FORMULA")
        formats.addNew(properties(Operator=operator, Formula1=condition, StyleName="Good"))
    book.range("A3").ConditionalFormat = formats
    book.settle()
    book.document.setModified(False)

    def state():
        return book.values("A1:A4"), book.document.UndoManager.AllUndoActionTitles, book.document.isModified()

    before = state()
    save_copy(window, screen, "x", "Save a Copy for Excel", tmp_path / "excel")
    dismiss(window, screen, "copy for Excel")
    saved = ExcelFile(tmp_path / "excel.xlsx")
    assert saved.python("A1") == ("random.random()", "0")
    assert abs(float(saved.value("A1")) - before[0][0][0]) < 1e-14

    save_copy(window, screen, "v", "Save a Copy with Values", tmp_path / "values.ods")
    dismiss(window, screen, "copy with values")
    with zipfile.ZipFile(tmp_path / "values.ods") as archive:
        content = archive.read("content.xml").decode()
    for text in (saved.text, content):
        assert "ORG.PYFORCALC" not in text.upper()
        assert "=12345" in text
    assert state() == before


def test_a_bar_tells_what_excel_cannot_compute(window, screen, tmp_path):
    excel = ExcelBook()
    excel["A1"] = Py("1 + 1", cached=2)
    document = window.open_as_the_user(excel.save(tmp_path / "book.xlsx")).document
    window.book.enter("B1", py("data * 2", "A1"))
    document.store()
    wait_until(lambda: document.CurrentController.hasInfobar("org.pyforcalc.saved"), "the bar")
    screen.save_picture("saved for Excel")
    window.book.enter("B1", "")
    document.store()
    assert not document.CurrentController.hasInfobar("org.pyforcalc.saved")
