"""Whatever goes on to use a cell's value gets the result of slow code, and never the #N/A of a waiting cell."""

import subprocess
import threading
import zipfile

import pytest
import uno
from harness import NA, properties, py, wait_until
from harness.spills import dispatch

TABLE = "[['k', 'v'], ['a', data], ['b', 2]]"


@pytest.fixture
def window(office, screen, gates):
    return gates.open_window(office, screen)


def make_wait(window, gates, formulas):
    """Types 5 into A1, whose formulas then wait for the gate "5"."""
    window.book.fill("A1", [[1]])
    gates.open("1")
    for address, result in formulas.items():
        window.book.enter(address, py(f"gate(data + 0.0, {result})", "$A$1"))
    window.book.settle()
    window.type_in("A1", "5")
    gates.await_call("5")
    assert window.book.value(next(iter(formulas))) == NA


def run_while_waiting(window, gates, address, command):
    window.controller.select(window.book.range(address))
    opener = threading.Timer(1.5, gates.open, ["5"])  # however early it opens, the values must be right
    opener.start()
    window.press_for(".uno:" + command)
    opener.join()


def add_chart(book, address):
    place = uno.createUnoStruct("com.sun.star.awt.Rectangle", 12000, 3000, 9000, 6000)
    book.sheet.Charts.addNewByName("bars", place, (book.range(address).RangeAddress,), True, True)


def bars(book):
    """The chart's own copy of its cells."""
    labels, values = book.sheet.Charts.getByIndex(0).EmbeddedObject.UsedData.DataSequences
    return dict(zip(labels.Values.Data, values.Values.Data))


def add_pivot_table(book, source, address):
    tables = book.sheet.DataPilotTables
    table = tables.createDataPilotDescriptor()
    table.SourceRange = book.range(source).RangeAddress
    for index, place in enumerate(["ROW", "DATA"]):
        orientation = uno.Enum("com.sun.star.sheet.DataPilotFieldOrientation", place)
        table.DataPilotFields.getByIndex(index).Orientation = orientation
    tables.insertNewByName("sums", book.range(address).CellAddress, table)


def test_goal_seek(window, screen, book, gates):
    book.fill("A2", [[1]])
    book.enter("B2", py("slow_once(data * 2 + 1)", "A2"))
    book.settle()
    window.select("B2")
    window.press_for(".uno:GoalSeekDialog")
    window.await_title("Goal Seek")
    gates.slow_the_next_call()
    screen.press("alt+v")
    screen.type("7\tA2")
    screen.press("alt+o")
    window.await_title("LibreOffice Calc")
    screen.press("alt+y")
    window.await_values("A2:B2", [[pytest.approx(3), pytest.approx(7)]])


def test_solver(window, screen, book, gates):
    book.fill("A1", [[1]])
    book.enter("B1", py("slow_once(data * 2 + 1)", "A1"))
    book.settle()
    window.select("B1")
    window.press_for(".uno:SolverDialog")
    window.await_title("Solver")
    gates.slow_the_next_call()
    screen.press("alt+v")
    screen.type("\t7\t\tA1")
    screen.press("alt+s")
    window.await_title("Solving Result")
    screen.press("Return")
    window.await_values("A1:B1", [[pytest.approx(3), pytest.approx(7)]])


def test_sorting(window, book, gates):
    book.fill("C1", [[6], [0], [4]])
    make_wait(window, gates, {"C2": "data"})
    run_while_waiting(window, gates, "C1:C3", "SortAscending")
    window.await_values("C1:C3", [[4], [5], [6]])


def test_formula_to_value(window, book, gates):
    make_wait(window, gates, {"C1": "data * 2"})
    run_while_waiting(window, gates, "C1", "ConvertFormulaToValue")
    wait_until(lambda: book.range("C1").Formula == "10", "the value")


def test_copying(window, screen, book, gates):
    make_wait(window, gates, {"C1": "[0, data]"})
    run_while_waiting(window, gates, "C2", "Copy")
    window.select("E1")
    screen.press("ctrl+v")
    window.await_values("E1", [[5]])


def test_a_paste_that_is_typed_while_copy_waits_comes_after_it(window, screen, book, gates):
    make_wait(window, gates, {"C1": "[0, data]"})
    window.select("C2")
    target = window.cell_point("E1")

    def copy_with_input_in_the_queue():
        screen.xdotool("mousemove", *target, "click", 1)
        screen.xdotool("key", "ctrl+v")
        gates.open("5")
        dispatch(book, "Copy")

    window.office.on_main_thread(copy_with_input_in_the_queue)
    window.await_values("E1", [[5]])


def test_refreshing_a_pivot_table(window, book, gates):
    book.fill("C1", [["k", "v"], ["a", 0]])
    add_pivot_table(book, "C1:D2", "A10")
    make_wait(window, gates, {"D2": "data"})
    run_while_waiting(window, gates, "A13", "RecalcPivotTable")
    window.await_values("A13:B13", [["a", 5]])


def test_a_chart_follows_a_result_from_the_background(window, book, gates):
    book.fill("C1", [["k", "v"], ["a", 0], ["b", 2]])
    add_chart(book, "C1:D3")
    make_wait(window, gates, {"D2": "data"})
    assert bars(book) == {"a": "#N/A", "b": 2}
    window.select("A5")
    chart = book.sheet.Charts.getByIndex(0).EmbeddedObject
    chart.setModified(False)
    gates.open("5")
    wait_until(lambda: bars(book) == {"a": 5, "b": 2}, "the bars")
    assert chart.isModified()  # or it isn't drawn again


@pytest.mark.parametrize("kind", ["calc8", "calc_pdf_Export"])
def test_a_chart_is_written_with_the_results_that_the_save_waits_for(window, book, gates, tmp_path, kind):
    book.fill("C1", [["k", "v"], ["a", 0], ["b", 2]])
    add_chart(book, "C1:D3")
    make_wait(window, gates, {"D2": "data * 1000"})
    assert bars(book)["a"] == "#N/A"
    window.select("A5")
    opener, path = threading.Timer(0.5, gates.open, ["5"]), tmp_path / "written"
    opener.start()
    book.document.storeToURL(path.as_uri(), properties(FilterName=kind))
    opener.join()
    if kind == "calc8":
        assert b'office:value="5000"' in zipfile.ZipFile(path).read("bars/content.xml")
    else:
        assert "4000" in subprocess.check_output(["pdftotext", path, "-"], text=True).split()  # on its axis


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
@pytest.mark.parametrize("reader", ["chart", "pivot table"])
def test_opening_a_file(window, book, tmp_path, suffix, reader):
    lookup = '=GETPIVOTDATA("v";A13;"k";"a")'
    book.fill("A1", [[5]])
    book.enter("C1", py("import time; time.sleep(0.8); " + TABLE, "A1"))
    book.settle()
    if reader == "chart":
        add_chart(book, "C1:D3")
    else:
        add_pivot_table(book, "C1:D3", "A10")
        book.enter("F1", lookup)
    book.save_as(tmp_path / f"copy{suffix}")
    window.open_as_the_user(tmp_path / f"copy{suffix}")
    window.await_values("C2:D2", [["a", 5]])
    if reader == "chart":
        assert bars(book) == {"a": 5, "b": 2}
    else:
        book.enter("F2", lookup)
        assert book.values("F1:F2") == [[5], [5]]


def test_multiple_operations(window, book):
    book.fill("A1", [[0, "", 10], [0, "", 20]])
    book.enter("B1", py("time.sleep(0.3 * bool(data[1])); data[0] + data[1]", "A1", "A2"))
    for row in (1, 2):
        book.range(f"D{row}").FormulaLocal = f"=MULTIPLE.OPERATIONS(B1,A1,C{row})"
    book.settle()
    window.type_in("A2", "3")
    wait_until(lambda: book.value("A2") == 3, "the entry")
    assert book.values("B1:D2") == [[3, 10, 13], ["", 20, 23]]


def test_iteration(window, book, gates):
    book.document.IsIterationEnabled = True
    book.fill("A1", [[0]])
    book.enter("B1", py("slow_once(data[0] + data[1] / 2)", "A1", "C1"))
    book.enter("C1", "=B1")
    book.settle()
    gates.slow_the_next_call()
    window.type_in("A1", "4")
    wait_until(lambda: book.value("A1") == 4, "the entry")
    assert book.value("B1") == pytest.approx(8, abs=0.01)
