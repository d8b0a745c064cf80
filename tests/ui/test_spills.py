"""What Calc refuses to do to part of an array, it does to a spill."""

from harness import REF, py, wait_until

# Each run of the code leaves a mark, which RUNS counts.
COUNTED = "import sys; sys.runs = getattr(sys, 'runs', 0) + 1; "
THREE = py(COUNTED + "[10, 20, 30]")


def runs(book):
    book.settle()
    book.enter("K20", py("import sys; sys.runs"))
    count = book.value("K20")
    book.document.UndoManager.undo()
    return count


def column(*values):
    return [[value] for value in values]


def steps(book):
    return len(book.document.UndoManager.AllUndoActionTitles)


def spill(book, address, formula):
    book.enter(address, formula)
    book.settle()


def choose(window, address):
    window.controller.select(window.book.range(address))


def run(window, command, address=None):
    if address:
        choose(window, address)
    helper = window.office.service("com.sun.star.frame.DispatchHelper")
    helper.executeDispatch(window.controller.Frame, ".uno:" + command, "", 0, ())


def add_note(book, address):
    book.sheet.Annotations.insertNew(book.range(address).CellAddress, "mine")


def test_keys_on_the_first_cell(window, screen, book):
    add_note(book, "B3")
    spill(book, "B2", THREE)
    book.enter("D1", "=SUM(B2:B4)")
    whole, formula, before = column(10, 20, 30), book.range("B2").Formula, steps(book)
    book.document.setModified(False)

    window.select("B2")
    screen.type("7")
    window.await_values("B2:B4", column(10, "", ""))
    screen.press("Escape")
    window.await_values("B2:B4", whole)
    wait_until(lambda: not book.document.isModified(), "the workbook to be as it was")
    assert (book.range("B2").Formula, steps(book), book.value("D1")) == (formula, before, 60)
    assert runs(book) == 1

    window.select("B2")
    screen.type("75\n")
    window.await_values("B2:B4", column(75, "", ""))
    screen.press("ctrl+z")
    window.await_values("B2:B4", whole)
    assert (book.range("B2").Formula, steps(book)) == (formula, before)
    screen.press("ctrl+y")
    window.await_values("B2:B4", column(75, "", ""))
    screen.press("ctrl+z")
    window.await_values("B2:B4", whole)

    window.select("B2")
    screen.type(py("[1, 2]") + "\n")
    window.await_values("B2:B4", column(1, 2, ""))
    screen.press("ctrl+z")
    window.await_values("B2:B4", whole)

    window.select("B2")
    screen.press("Delete")
    window.await_values("B2:B4", column("", "", ""))
    assert (book.value("D1"), book.range("B3").Annotation.String, steps(book)) == (0, "mine", before + 1)
    screen.press("ctrl+z")
    window.await_values("B2:B4", whole)

    for key, left in [("Escape", whole), ("Return", column("", "", ""))]:
        screen.press("BackSpace")
        window.await_title("Delete Contents")
        screen.press(key)
        window.await_keyboard(window.title)
        window.await_values("B2:B4", left)
    assert (book.range("B3").Annotation.String, steps(book)) == ("mine", before + 1)
    screen.press("ctrl+z")
    window.await_values("B2:B4", whole)

    window.select("B2")
    screen.press("ctrl+x")
    window.await_values("B2:B4", column("", "", ""))
    window.select("F2")
    screen.press("ctrl+v")
    window.await_values("F2:F4", whole)
    assert (book.range("D1").Formula, book.range("F3").Annotation.String) == ("=SUM(F2:F4)", "mine")

    # The test ends with the window closing in the middle of an entry.
    window.select("F2")
    screen.type("7")
    window.await_values("F2:F4", column(10, "", ""))


def test_rows_through_a_spill_that_keeps_its_size(window, screen, book):
    add_note(book, "B4")
    spill(book, "B2", THREE)
    book.fill("A2", column("a", "b", "c"))
    book.document.Sheets.insertNewByName("Other", 1)
    other = book.document.Sheets.getByName("Other").getCellRangeByName("A1")
    other.Formula = "=$Sheet1.B3"
    book.document.NamedRanges.addNewByName("all", "$Sheet1.$B$2:$B$4", book.range("A1").CellAddress, 0)
    book.enter("D1", "=SUM(B2:B4)")
    book.enter("E1", "=SUM(all)")
    book.enter("F1", py(COUNTED + "data", "B4"))
    spill(book, "G1", py(COUNTED + "[row[0] + 1 for row in data]", "B2:B4"))
    book.enter("D9", "=B4&A4")
    before, count = steps(book), runs(book)

    def check(letters, last_reader):
        window.await_values("A2:A5", column(*letters))
        book.settle()
        assert book.values("B2:B5") == column(10, 20, 30, "")
        assert book.values("D1:F1") == [[60, 60, 30]]
        assert book.values("G1:G4") == column(11, 21, 31, "")
        assert (other.Value, book.value(last_reader), book.sheet.Annotations.Count) == (20, "30c", 1)

    window.select("B3")
    screen.press("shift+space", "ctrl+KP_Add")
    check(["a", "", "b", "c"], "D10")
    assert (steps(book), runs(book)) == (before + 1, count)
    screen.press("ctrl+z")
    check(["a", "b", "c", ""], "D9")
    screen.press("ctrl+y")
    check(["a", "", "b", "c"], "D10")
    screen.press("ctrl+z")
    check(["a", "b", "c", ""], "D9")

    count = runs(book)
    window.select("B3")
    screen.press("shift+space", "ctrl+minus")
    check(["a", "c", "", ""], "D8")
    assert (steps(book), runs(book)) == (before + 1, count)
    screen.press("ctrl+z")
    check(["a", "b", "c", ""], "D9")
    screen.press("ctrl+y")
    check(["a", "c", "", ""], "D8")

    # A cell that moves into the way is kept.
    book.enter("B5", "mine")
    run(window, "DeleteRows", "B4")
    window.await_values("B2:B4", column(REF, "", "mine"))
    book.clear("B4")
    window.await_values("B2:B4", column(10, 20, 30))
    run(window, "DeleteRows", "A2")
    window.await_values("B1:B4", column("", "", "", ""))
    screen.press("ctrl+z")
    window.await_values("B2:B4", column(10, 20, 30))


def test_a_spill_follows_its_input_from_the_menus(window, screen, book):
    book.fill("A1", column(1, 2, 3))
    spill(book, "B1", py("[[(row[0] or 0) * 2, 'x'] for row in data]", "A1:A3"))
    book.enter("E3", "=B3")

    _, y = window.cell_point("A2")
    screen.click((15, y), button=3)
    wait_until(lambda: window.selection().startswith("A2:"), "the row to be selected")
    book.settle()  # passes through the main loop, which the menu has entered
    screen.press("b")
    window.await_values("A1:C4", [[1, 2, "x"], [2, 4, "x"], ["", 0, "x"], [3, 6, "x"]])
    assert book.value("E4") == 6
    run(window, "DeleteRows", "B3")
    window.await_values("A1:C4", [[1, 2, "x"], [2, 4, "x"], [3, 6, "x"], ["", "", ""]])
    run(window, "InsertColumnsBefore", "C2")
    window.await_values("A3:F3", [[3, 6, "x", "", "", 6]])
    run(window, "InsertColumnsBefore", "B2")
    window.await_values("A3:G3", [[3, "", 6, "x", "", "", 6]])
    run(window, "DeleteColumns", "D2")
    window.await_values("A3:F3", [[3, "", 6, "x", "", 6]])

    # From cells outside it, and just before its first row or column.
    run(window, "InsertRowsBefore", "A1")
    window.await_values("A4:F4", [[3, "", 6, "x", "", 6]])
    run(window, "InsertRowsAfter", "A1")
    window.await_values("A5:F5", [[3, "", 6, "x", "", 6]])
    run(window, "InsertColumnsBefore", "C1")
    window.await_values("A5:G5", [[3, "", "", 6, "x", "", 6]])
    screen.press("ctrl+z", "ctrl+z", "ctrl+z")
    window.await_values("A3:F3", [[3, "", 6, "x", "", 6]])


def test_the_editor_opens_from_any_cell(window, screen, book):
    spill(book, "B2", THREE)
    window.select("B3")
    for open_editor in (lambda: screen.press("F2"), lambda: screen.click(window.cell_point("B4"), times=2)):
        open_editor()
        window.await_keyboard("Sheet1.B2")
        screen.press("Escape")
        window.await_keyboard(window.title)


def paste(window, source, target):
    choose(window, source)
    run(window, "Copy")
    assert window.selection() == source
    choose(window, target)
    window.screen.press("ctrl+v")


def test_part_of_a_spill_is_copied_as_values(window, screen, book):
    book.fill("A1", column(1, 2, "beside"))
    table = "import datetime; [[data * 10, 'a'], [1 / 3, '007'], [datetime.date(2024, 5, 6), 'c']]"
    spill(book, "B1", py(COUNTED + table, "A1"))
    before, count = steps(book), runs(book)

    window.select("B2")
    screen.press("shift+Right", "shift+Down", "ctrl+c")
    window.select("E1")
    screen.press("ctrl+v")
    window.await_values("E1:F2", [[1 / 3, "007"], [45418, "c"]])
    assert (book.range("E2").String, book.range("E2").Formula) == ("2024-05-06", "45418")
    assert (steps(book), runs(book)) == (before + 1, count)
    paste(window, "A3:B3", "E4")
    window.await_values("E4:F4", [["beside", 45418]])
    paste(window, "C1:C1048576", "H1")
    window.await_values("H1:H4", column("a", "007", "c", ""))

    # The first cell stands for the formula, whose reference moves: from A1 to A8.
    book.enter("A8", "2")
    paste(window, "B1", "B8")
    window.await_values("B8:C10", [[20, "a"], [1 / 3, "007"], [45418, "c"]])


def test_replace_all_changes_a_spills_code(window, screen, book):
    book.fill("A1", [["plum"]])
    spill(book, "B1", py("list('plum')"))
    spill(book, "D1", THREE)
    before, formula = steps(book), book.range("B1").Formula

    screen.press("ctrl+h")
    window.await_title("Find and Replace")
    screen.type("plum")
    screen.press("alt+p")
    screen.type("fig")
    screen.press("alt+l")
    replaced = [["fig", "f"], ["", "i"], ["", "g"], ["", ""]]
    window.await_values("A1:B4", replaced)
    assert (book.range("B1").Formula, steps(book)) == (formula.replace("plum", "fig"), before + 1)
    assert runs(book) == 1

    run(window, "Undo")
    window.await_values("A1:B4", [["plum", "p"], ["", "l"], ["", "u"], ["", "m"]])
    run(window, "Redo")
    window.await_values("A1:B4", replaced)


def test_calc_still_refuses(window, book):
    spill(book, "A1", THREE)
    book.enter_array("B1:B3", py("[1, 2, 3]"))
    book.document.Sheets.insertNewByName("Other", 1)

    def refuses(address, prepare=lambda: None):
        choose(window, address)
        prepare()
        before = steps(book)
        for command in ("DeleteRows", "InsertRowsBefore"):
            run(window, command)
        return (book.values("A1:A3"), steps(book)) == (column(10, 20, 30), before)

    assert refuses("A2:B2")
    book.clear("B1:B3")
    assert refuses("A2", lambda: book.sheet.protect(""))
    book.sheet.unprotect("")
    assert refuses("A2", lambda: run(window, "TableSelectAll"))
    run(window, "TableDeselectAll")
    assert not refuses("A2")
