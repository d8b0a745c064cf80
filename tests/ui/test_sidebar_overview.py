"""The sidebar's lists of cells, variables and functions, and the workbook's options."""

import pytest
from editor import open_menu
from harness import NA, py, wait_until
from harness.python_cells import COUNTING_SCRIPT, WORKBOOKS, Notebook, cell

TIMES = "\N{MULTIPLICATION SIGN}"
SCRIPT = COUNTING_SCRIPT + "@pyforcalc.function\ndef gross(net, rate=0.25):\n    return net * (1 + rate)"
SALES = [["region", "units"], ["North", 10], ["South", 4], ["North", 6]]
VARIABLES = [
    f"sales  DataFrame 3{TIMES}2  Sheet1.D1  region, units",
    "rate  float  Model.B2",
    "totals  Series 2  Model.B4",
]
FUNCTIONS = ["=GROSS(net, rate=0.25)", "ran(tag)  Script", "share(part, whole)  Model.B3"]


@pytest.fixture
def cells(book):
    cells = Notebook(book)
    cells.set_script(SCRIPT)
    cells["A1"] = SALES
    cells["D1"] = cell("import math\nran('a')\nsales = xl('A:B', headers=True)\nlen(sales)")
    cells["Model.B2"] = cell("ran('b')\nrate = 0.5")
    cells["Model.B3"] = cell("def share(part, whole):\n    return part / whole")
    cells["Model.B4"] = cell("totals = sales.groupby('region').units.sum() * rate\nshare(8, int(totals.sum()))")
    assert cells["Model.B4"] == 0.8
    return cells


def await_cursor(window, address):
    wait_until(lambda: window.controller.Selection.AbsoluteName.replace("$", "") == address, f"the cursor at {address}")


def test_variables_of_all_sheets_are_listed_without_running_python(window, book, cells, sidebar):
    cells.take_runs()
    steps = book.document.UndoManager.AllUndoActionTitles
    book.document.setModified(False)
    sidebar.click("Variables")
    sidebar.await_entries(*VARIABLES)
    sidebar.click(VARIABLES[2], "LIST_ITEM")
    await_cursor(window, "Model.B4")
    sidebar.await_text("sales from Sheet1.D1", "rate from Model.B2", "share from Model.B3")
    assert not book.document.isModified()
    assert book.document.UndoManager.AllUndoActionTitles == steps
    assert cells.take_runs() == ""

    cells["A5"] = [["East", 1]]
    cells.range("Model.A1").Spreadsheet.Rows.insertByIndex(0, 1)
    grown = VARIABLES[0].replace(f"3{TIMES}", f"4{TIMES}")
    sidebar.await_entries(grown, "rate  float  Model.B3", "totals  Series 3  Model.B5")
    cells["Model.B3"] = cell("rate = 1 / 0")
    sidebar.await_entries(grown, "rate  no value  Model.B3")


def test_a_function_starts_a_call_or_leads_to_its_definition(window, book, screen, cells, sidebar):
    sidebar.click("Functions")
    sidebar.await_entries(*FUNCTIONS)
    window.select("F1")
    sidebar.click(FUNCTIONS[0], "LIST_ITEM")
    window.await_editing()
    screen.type("B2)\n")
    window.await_values("F1", [[12.5]])

    # The line is still marked, but these clicks aren't on it.
    sidebar.click(FUNCTIONS[2], "LIST_ITEM", below=40)
    window.select("F2")
    screen.type("=1+")
    sidebar.click(FUNCTIONS[0], "LIST_ITEM", times=2)
    wait_until(lambda: sidebar.focus() is None, "the keyboard to return to the cell")
    screen.type("B3)\n")
    window.await_values("F2", [[6]])

    window.select("B2")
    sidebar.click(FUNCTIONS[0], "LIST_ITEM")
    window.await_editing()
    screen.press("Escape", "Escape")
    book.sheet.protect("")
    sidebar.click(FUNCTIONS[0], "LIST_ITEM")
    window.await_title("Python for Calc")
    screen.press("Return")
    window.await_title(window.title)
    assert book.value("B2") == 10

    window.select("C2")  # the list's tooltip covers its next lines
    sidebar.click(FUNCTIONS[2], "LIST_ITEM")
    await_cursor(window, "Model.B3")
    sidebar.click(FUNCTIONS[1], "LIST_ITEM")
    window.await_keyboard("Initialization Script")
    screen.press("Escape")
    window.await_title(window.title)


def test_the_keyboard_reaches_everything_and_each_control_has_a_name(window, screen, cells, sidebar):
    sidebar.await_text("4 in all")
    sidebar.close()
    window.controller.Sidebar.setVisible(False)
    open_menu(screen, lambda: screen.press("alt+n"))
    screen.press("b")
    sidebar.find_panel()
    wait_until(lambda: sidebar.focus() == "Cells", "the keyboard to reach the panel")
    sidebar.tab_to("Variables")
    screen.press("space")
    sidebar.await_entries(*VARIABLES)
    assert sidebar.tab_to("Python variables") == ["Functions", "Options", "Python variables"]
    screen.press("Down", "End", "Up")
    await_cursor(window, "Model.B2")
    sidebar.await_text("rate = 0.5")
    screen.press("Return", "Right")
    await_cursor(window, "Model.C2")

    sidebar.click("Functions")
    sidebar.await_entries(*FUNCTIONS)
    sidebar.tab_to("Python functions")
    screen.press("End", "Home", "Return")
    window.await_editing()
    screen.type("8)\n")
    wait_until(lambda: cells["Model.C2"] == 10, "the call")

    sidebar.click("Options")
    assert sidebar.tab_to("Trust\N{HORIZONTAL ELLIPSIS}")[:3] == [
        "PY formulas share one namespace",
        "Missing values",
        "Edit Script\N{HORIZONTAL ELLIPSIS}",
    ]


def test_options_take_effect_and_follow_undo(office, window, book, screen, sidebar):
    workbooks = office.service(WORKBOOKS)
    workbooks.setInitializationScript(book.document, "kept = 1")
    book.enter("A1", cell("pd.Series([None, kept])"))
    book.settle()
    sidebar.click("Options")
    sidebar.click("PY formulas share one namespace", "CHECK_BOX")
    wait_until(lambda: workbooks.getSharedNamespace(book.document), "the switch")
    sidebar.tab_to("Missing values")
    screen.press("End")
    window.await_values("A1:A2", [[NA], [1]])
    screen.save_picture("sidebar-options")
    assert workbooks.getInitializationScript(book.document) == "kept = 1"

    window.select("C1")
    screen.press("ctrl+z")
    wait_until(lambda: book.value("A1") != NA, "the choice to be undone")
    screen.press("ctrl+z")
    wait_until(lambda: not sidebar.is_checked("PY formulas share one namespace"), "the switch to follow")
    assert not workbooks.getSharedNamespace(book.document)


def test_filled_formulas_share_a_line_and_tracebacks_name_cells(window, book, cells, sidebar):
    book.range("H1:H200").setFormulaArray(tuple((f'=PY.CALL("gross";G{row})',) for row in range(1, 201)))
    book.range("G1:G200").setDataArray((*[(1,)] * 6, ("seven",), *[(1,)] * 193))
    cells["Model.D1"] = cell("share(1, 0)")
    cells["Model.D2"] = py("1 / 0")
    book.settle()
    sidebar.await_text("206 in all, 3 failed")
    places = [entry.split("  ")[0] for entry in sidebar.entries()]
    assert places[:5] == ["Sheet1.H7", "Model.D1", "Model.D2", "Sheet1.D1", "Sheet1.H1 and 198 more"]
    assert places[5:] == ["Model.B2", "Model.B3", "Model.B4"]

    sidebar.click(sidebar.entries()[1], "LIST_ITEM")
    assert "<cell" not in sidebar.await_text("Model.D1, line 1", "Model.B3, line 2, in share")
    sidebar.click(sidebar.entries()[2], "LIST_ITEM")
    assert "<cell" not in sidebar.await_text("Model.D2, line 1")
    sidebar.click(sidebar.entries()[-1], "LIST_ITEM")
    shown = sidebar.await_text("totals = ", "\\\n")
    assert "sales.groupby('region').units.sum()" not in shown


def test_the_tutorials_failed_cell(book, screen, sidebar):
    """Its picture is the one in the README."""
    cells = Notebook(book)
    cells["A1"] = [
        ["day", "region", "item", "units"],
        ["=DATE(2025;1;6)", "North", "pen", 10],
        ["=DATE(2025;1;20)", "South", "ink", 4],
        ["=DATE(2025;2;3)", "North", "ink", 6],
        ["=DATE(2025;2;17)", "West", "pen", 12],
    ]
    cells["F1"] = cell('sales = xl("A:D", headers=True)', holds_object=True)
    cells["F2"] = cell("target = 15\ntotals = sales.groupby('region').units.sum()\ntotals")
    cells["I1"] = cell('print(len(sales), "rows")\nsales.groupby("item").unit.sum() / target')
    book.settle()
    sidebar.click("Variables")
    sidebar.look_at("I1", "AttributeError", "4 rows", "Sheet1.I1, line 2", "sales from Sheet1.F1")
    sidebar.await_entries(
        f"sales  DataFrame 4{TIMES}4  Sheet1.F1  day, region, item, units",
        "target  int  Sheet1.F2",
        "totals  Series 3  Sheet1.F2",
    )
    screen.save_picture("sidebar")
