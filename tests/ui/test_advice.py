"""The Python behind the editor's completions: what it learns of the workbook, and how it lives."""

from pathlib import Path

from editor import edit
from harness import wait_for_end, wait_until
from harness.python_cells import WORKBOOKS
from window import Window


def shown(editor):
    context = editor.dialog.AccessibleContext
    peers = (context.getAccessibleChild(index) for index in range(context.getAccessibleChildCount()))
    return [peer for peer in peers if peer.isVisible()]


def choices(editor):
    lists = (peer for peer in shown(editor) if hasattr(peer, "getItems"))
    return [item.split("  ")[0] for peer in lists for item in peer.getItems() if "  " in item]


def await_choices(editor, typed, expected):
    editor.screen.type(typed)
    wait_until(lambda: choices(editor) == expected, f"{expected} after {typed}")


def await_text(editor, start):
    names = lambda: (peer.AccessibleContext.AccessibleName for peer in shown(editor))  # noqa: E731
    wait_until(lambda: any(name.startswith(start) for name in names()), start)


def test_it_knows_the_sheets_the_cells_and_the_script(office, window, screen, book):
    book.document.Sheets.insertNewByName("Data", 1)
    data = book.document.Sheets.getByName("Data")
    data.getCellRangeByName("A1:C2").setDataArray((("city", "unit price", "größe"), ("Oslo", 2, 3)))
    office.service(WORKBOOKS).setInitializationScript(book.document, "def vat(net, rate=0.19):\n    return net * rate")
    book.enter("A1", "=PY(\"rates = pd.DataFrame({'old': [1]}); 1\")")
    book.enter("A2", "=PY(\"rates = pd.DataFrame({'low': [1], 'high': [2]}); 2\")")
    book.enter("A9", "=PY(\"rates = pd.DataFrame({'later': [1]}); raw = 9\")")
    book.settle()
    editor = edit(window, "C3")
    await_choices(editor, 'df = xl("Data!A:C", headers=True)\ndf["', ["city", "unit price", "größe"])
    screen.save_picture("advice-columns")
    await_choices(editor, "u", ["unit price"])
    screen.press("Tab")
    await_choices(editor, '"] * ra', ["rates", "raw", "random", "raise", "range"])
    await_choices(editor, 'tes["', ["low", "high"])
    screen.type('low"] * vat(')
    await_text(editor, "vat(net, rate=0.19)")
    screen.type("1)\n$")
    await_text(editor, "Line 3: invalid syntax")
    screen.press("BackSpace")
    await_choices(editor, "import os; os.path.basen", ["basename"])
    screen.type("ame\nimport no_such_module\n")
    await_text(editor, "Install no")
    editor.rewrite("1")
    editor.save()


def test_it_is_sandboxed_and_lasts_as_long_as_its_workbook(office, screen, tmp_path):
    (tmp_path / "my_rules.py").write_text("RATE = 1")
    office.open_trusted(tmp_path / "trusted.ods").close()
    book = office.open(tmp_path / "trusted.ods", Hidden=False)
    window = Window(office, screen, book)
    assert book.run("import my_rules; my_rules.RATE") == 1
    others = office.workers()

    editor = edit(window, "C3")
    screen.type("import my_rules, no_such_module\n")
    await_text(editor, "Install no")  # alone: the workbook's own module is no package
    (helper,) = office.workers() - others
    assert "Seccomp:\t2" in Path(f"/proc/{helper}/status").read_text()
    assert b"PYFORCALC_SANDBOX=1" in Path(f"/proc/{helper}/environ").read_bytes()
    editor.rewrite("1")
    editor.save()

    editor = edit(window, "C4")
    await_choices(editor, "math.sq", ["sqrt"])
    assert helper in office.workers()
    editor.rewrite("2")
    editor.save()
    book.close()
    wait_for_end({helper})
