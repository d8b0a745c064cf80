"""Slow calls. Code waits at a gate until the test opens it, so nothing depends on the clock.

A read through the API computes an outdated cell on the spot, and would wait at the gate too. So after an edit the tests
first wait for the call to begin.
"""

import threading

import pytest
from harness import NA, VALUE, is_running, py, wait_until
from sidebar import Sidebar


@pytest.fixture
def window(office, screen, gates):
    return gates.open_window(office, screen)


def test_the_user_works_on_and_only_the_latest_inputs_count(window, screen, book, gates):
    book.fill("A1", [["done"]])
    gates.open("done")
    book.enter("B1", py("gate(data, [[data, 1], [data, 2]])", "A1"))
    book.enter("E1", py("note('reader'); repr(data[0][0])", "PY.RANGE(B1:C2)"))
    book.enter("F1", "=PY.ERROR(B1)")
    book.settle()
    before = len(gates.log())

    window.type_in("A1", "old")
    gates.await_call("old")
    window.type_in("A4", "=6*7")
    window.await_values("A4", [[42]])
    assert book.values("B1:F2") == [[NA, NA, "", NA, NA], [NA, NA, "", "", ""]]
    screen.save_picture("background")

    window.type_in("A1", "new")
    gates.await_call("new")  # so the old call was interrupted
    gates.open("old")
    assert book.value("B1") == NA
    gates.open("new")
    window.await_values("B1:F2", [["new", 1, "", "'new'", ""], ["new", 2, "", "", ""]])
    book.settle()
    assert gates.log()[before:] == ["old", "new", "reader"]

    window.type_in("A1", "never")
    gates.await_call("never")
    window.press_for("org.pyforcalc:Stop")
    window.await_values("B1", [[VALUE]])
    assert [failure.Message for failure in book.failures()] == ["Stopped: the code was cancelled"] * 2
    gates.open("never")
    screen.press("ctrl+shift+F9")
    window.await_values("B1:C2", [["never", 1], ["never", 2]])


def test_recalculating_pasting_and_changing_sheets_go_to_the_background(window, screen, book, gates):
    def goes_on_after(*keys):
        calls = len(gates.log())
        gates.close("call")
        screen.xdotool("key", "--delay", 1, *keys)  # at once, to come before our own timer
        wait_until(lambda: len(gates.log()) > calls, "the call to begin")
        assert book.value("A9") == ""  # answered only if Calc isn't held up
        gates.open("call")
        book.settle()

    gates.open("call")
    book.enter("A1", py("gate('call', 1)"))
    book.settle()
    goes_on_after("F9")
    goes_on_after("ctrl+shift+F9")
    screen.press("ctrl+c", "Down")
    goes_on_after("ctrl+v")
    assert book.values("A1:A2") == [[1], [1]]

    book.clear("A1:A2")
    book.document.Sheets.insertNewByName("Other", 1)
    other = book.document.Sheets.Other.getCellRangeByName("A1")
    other.Formula = py("gate('call', data * 2)", "$Sheet1.A2")
    book.settle()
    goes_on_after("4", "Return", "ctrl+Next")
    assert other.Value == 8


def test_a_waiting_spill_can_be_removed_but_not_split(window, screen, book, gates):
    book.fill("A1", [["done"]])
    gates.open("done")
    book.enter("B2", py("gate(data, [1, 2, 3])", "A1"))
    book.settle()
    window.type_in("A1", "slow")
    gates.await_call("slow")
    sidebar = Sidebar(window)
    sidebar.look_at("B4", "Python is still calculating.", "1 in all, 1 waiting")
    sidebar.close()

    window.select("B3")
    screen.press("shift+space", "ctrl+KP_Add")
    window.await_title("Python for Calc")
    screen.press("Return")
    window.await_title(window.title)

    for keys, left in [(["Delete"], ""), (["7", "Return"], 7)]:
        window.select("B2")
        screen.press(*keys)
        window.await_values("B2:B4", [[left], [""], [""]])
        book.settle()  # returns only because the call is interrupted
        calls = len(gates.log())
        screen.press("ctrl+z")
        wait_until(lambda calls=calls: len(gates.log()) > calls, "the call to begin again")
        window.await_values("B2:B4", [[NA]] * 3)
    gates.open("slow")
    window.await_values("B2:B5", [[1], [2], [3], [""]])


def test_each_call_runs_once_and_spills_follow(window, screen, book, gates):
    book.fill("A1", [[0]])
    for row in range(1, 31):
        book.enter(f"B{row}", "=IF($A$1;" + py("note('same'); import random; random.random()")[1:] + ";0)")
    first, second = py("gate('first', 1)")[1:], py("gate('second', 2)")[1:]
    book.enter("C1", f"=IF(A1;{first}+{second};0)")
    book.enter("D1", "=IF(A1;" + py("gate('use', sum(data))", "PY.OBJECT(\"gate('make', [3, 4])\")")[1:] + ";0)")
    book.settle()
    gates.open("make")
    gates.open("use")
    window.type_in("A1", "1")
    gates.await_call("first")
    window.select("A5")
    gates.open("first")
    gates.await_call("second")
    window.select("A6")
    gates.open("second")
    window.await_values("C1:D1", [[3, 7]])
    book.settle()
    assert len({row[0] for row in book.values("B1:B30")}) == 30
    assert sorted(gates.log()) == sorted(["same"] * 30 + ["first", "second", "make", "use"])

    # A spill's growth calls for slow code in turn.
    book.enter("G1", py("gate('grown', 1) if data == 2 else 0", "F2"))
    window.type_in("F1", py("gate('spill', [1, 2])"))
    gates.await_call("spill")
    window.select("A7")
    gates.open("spill")
    gates.await_call("grown")
    window.select("A8")
    gates.open("grown")
    window.await_values("F1:G2", [[1, 1], [2, ""]])
    assert gates.log()[-2:] == ["spill", "grown"]


def test_volatile_arguments_and_manual_calculation_come_to_rest(window, screen, book, gates):
    window.type_in("A1", py("gate('volatile', 5)", "RAND()"))
    gates.await_call("volatile")
    window.select("A5")
    gates.open("volatile")
    window.await_values("A1", [[5]])
    book.clear("A1")

    for address in ("B1", "B2"):
        book.enter(address, py("time.sleep(0.3 * data[0]); 6 * data[0]", "A1", "RAND()"))
    window.type_in("A1", "2")
    window.await_values("B1:B2", [[12], [12]])
    book.clear("B1:B2")

    book.document.enableAutomaticCalculation(False)
    window.type_in("C1", py("gate('manual', [7, 8])"))
    gates.await_call("manual")
    window.select("A6")
    gates.open("manual")
    window.await_values("C1:C2", [[7], [8]])
    assert gates.log().count("manual") == 1
    assert not book.document.isAutomaticCalculationEnabled()


def test_saving_waits_and_closing_is_safe(window, office, screen, book, gates, tmp_path):
    window.type_in("A1", py("gate('saved', 1234.5)"))
    gates.await_call("saved")
    window.select("A5")
    opener = threading.Timer(0.5, gates.open, ["saved"])
    opener.start()
    book.save_as(tmp_path / "copy.fods")
    opener.join()
    assert 'office:value="1234.5"' in (tmp_path / "copy.fods").read_text()
    assert gates.log() == ["saved"]

    window.type_in("A2", py("gate('closed')"))
    gates.await_call("closed")
    window.select("A6")
    worker = int((tmp_path / "pid").read_text())
    book.close()
    wait_until(lambda: not is_running(worker), "the worker to end")


def test_a_macro_gets_final_values(window, office, screen, book):
    library = office.service("com.sun.star.script.ApplicationScriptLibraryContainer").createLibrary("Slow")
    library.insertByName(
        "Module",
        """Sub Main
            sheet = ThisComponent.Sheets(0)
            sheet.getCellRangeByName("A1").Formula = "=PY(""time.sleep(0.8); 42"")"
            sheet.getCellRangeByName("B1").String = "read " & sheet.getCellRangeByName("A1").Value
        End Sub""",
    )
    window.press_for("vnd.sun.star.script:Slow.Module.Main?language=Basic&location=application")
    wait_until(lambda: book.value("B1"), "the macro")
    assert book.value("B1") == "read 42"


def test_a_file_opens_before_its_slow_calls_end(window, office, screen, book, gates, tmp_path):
    gates.open("load")
    book.enter("A1", py("gate('load', [1, 2])"))
    book.document.store()
    (tmp_path / "copy.ods").write_bytes((tmp_path / "slow.ods").read_bytes())
    (tmp_path / "load").unlink()
    (tmp_path / "log").write_text("")

    book = window.open_as_the_user(tmp_path / "copy.ods")
    gates.await_call("load")
    assert book.values("A1:A2") == [[NA], [NA]]
    gates.open("load")
    wait_until(lambda: book.values("A1:A2") == [[1], [2]], "the results")
    assert gates.log() == ["load"]
