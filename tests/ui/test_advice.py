"""The Python behind the editor's completions: what it learns of the workbook, and how it lives."""

from pathlib import Path

from harness import interpreter, wait_for_end, wait_until
from harness.python_cells import WORKBOOKS, cell
from test_code_field import Field
from window import Window


def await_choices(field, typed, expected):
    field.screen.type(typed)
    wait_until(lambda: field.choices() == expected, f"{expected} after {typed}")


def await_offer(field, start):
    button = field.control("code_offer")
    wait_until(lambda: button.isVisible() and button.AccessibleContext.AccessibleName.startswith(start), start)


def test_it_knows_the_sheets_the_cells_and_the_script(office, window, screen, book):
    book.document.Sheets.insertNewByName("Data", 1)
    data = book.document.Sheets.getByName("Data")
    data.getCellRangeByName("A1:C2").setDataArray((("city", "unit price", "größe"), ("Oslo", 2, 3)))
    office.service(WORKBOOKS).setInitializationScript(book.document, "def vat(net, rate=0.19):\n    return net * rate")
    book.enter("A1", cell("rates = pd.DataFrame({'old': [1]}); 1"))
    book.enter("A2", cell("rates = pd.DataFrame({'low': [1], 'high': [2]}); 2"))
    book.enter("A9", cell("rates = pd.DataFrame({'later': [1]}); raw = 9"))
    book.settle()
    field = Field(window, "C3")
    await_choices(field, 'df = xl("Data!A:C", headers=True)\ndf["', ["city", "unit price", "größe"])
    screen.save_picture("advice-columns")
    await_choices(field, "u", ["unit price"])
    screen.press("Tab")
    await_choices(field, '"] * ra', ["rates", "raw", "random", "raise", "range"])
    await_choices(field, 'tes["', ["low", "high"])
    screen.type('low"] * vat(')
    field.await_label("code_status", "vat(net, rate=0.19)")
    screen.type("1)\n$")
    field.await_label("code_status", "Line 3: invalid syntax")
    screen.press("BackSpace")
    await_choices(field, "import os; os.path.basen", ["basename"])
    screen.type("ame\nimport no_such_module\n")
    await_offer(field, "Install no")
    field.editor.rewrite("1")
    field.editor.save()


def test_a_bare_python_gives_names_columns_and_signatures(office, window, screen, book):
    office.set("Python/Interpreter", interpreter("bare"))
    book.fill("A1", [["region", "units"], ["North", 2]])
    field = Field(window, "D1")
    await_choices(field, "math.sq", ["sqrt"])
    await_offer(field, "Get More Completions")
    await_choices(field, 'rt(xl("A:B", headers=True)["', ["region", "units"])
    field.await_label("code_status", "sqrt(x")
    field.editor.rewrite("1")
    field.editor.save()


def test_the_newest_jedi_works_in_the_sandbox(office, window):
    office.set("Python/Interpreter", interpreter("conda"))
    field = Field(window, "D1")
    await_choices(field, "import os; os.path.basen", ["basename"])
    field.editor.rewrite("1")
    field.editor.save()


def test_it_is_sandboxed_and_lasts_as_long_as_its_workbook(office, screen, tmp_path):
    (tmp_path / "my_rules.py").write_text("RATE = 1")
    office.open_trusted(tmp_path / "trusted.ods").close()
    book = office.open(tmp_path / "trusted.ods", Hidden=False)
    window = Window(office, screen, book)
    assert book.run("import my_rules; my_rules.RATE") == 1
    others = office.workers()

    field = Field(window, "C3")
    screen.type("import my_rules, no_such_module\n")
    await_offer(field, "Install no")  # alone: the workbook's own module is no package
    field.editor.rewrite("1")
    field.editor.save()
    wait_until(lambda: len(office.workers() - others) == 1, "the preview's Python to end with the editor")
    (helper,) = office.workers() - others
    assert "Seccomp:\t2" in Path(f"/proc/{helper}/status").read_text()
    assert b"PYFORCALC_SANDBOX=1" in Path(f"/proc/{helper}/environ").read_bytes()

    field = Field(window, "C4")
    await_choices(field, "math.sq", ["sqrt"])
    assert helper in office.workers()
    field.editor.rewrite("2")
    field.editor.save()
    book.close()
    wait_for_end({helper})


def test_an_interpreter_that_is_a_command_is_never_started(office, window, tmp_path):
    command = tmp_path / "reach"
    command.write_text(f'#!/bin/sh\ntouch {tmp_path}/started\nexec "$@"\n')
    command.chmod(0o755)
    office.set("Python/Interpreter", f"{command} {interpreter('debian')}")
    field = Field(window, "D1")
    window.screen.type("math.")
    field.await_label("code_status", "The code isn't checked as you type, because the interpreter is a command")
    assert not (tmp_path / "started").exists()
    window.screen.press("Escape")
    field.editor.answer("alt+n")
    field.editor.await_closing()
