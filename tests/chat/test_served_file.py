"""The life of the private office behind `pyforcalc mcp BOOK`."""

import os
import signal

import pytest
from chat_support import endless_code, started_python, text_of
from cli_support import py, wait_until
from harness import is_running


def office_of(user):
    (office,) = [pid for pid, words in user.processes().items() if words[0].endswith(b"soffice.bin")]
    return office


@pytest.fixture(scope="module")
def trusted(module_user, module_serve):
    # Only a cancellation can end the endless code in time.
    module_user.env["PYFORCALC_TIMEOUT"] = "3600"
    return module_serve(module_user.book([[py("[[1], [2]]"), py("import os; os.getcwd()")]]), "--trust")


def test_formulas_are_computed_and_spilled_with_the_given_trust(trusted):
    assert trusted.call("read_range", range="A1:B2")["values"] == [[1, str(trusted.user.work)], [2, None]]


@pytest.mark.parametrize(("tool", "arguments"), [("run_python", {}), ("set_python_cell", {"cell": "D1"})])
def test_cancelling_stops_the_python_and_the_waiting_call(trusted, tool, arguments):
    marker = trusted.user.work / tool
    running = trusted.begin_call(tool, code=endless_code(marker), **arguments)
    waiting = trusted.begin_call("write_range", range="F1", values=[[1]])
    python = started_python(marker)
    assert "tools" in trusted.request("tools/list")["result"]
    trusted.cancel(waiting)
    trusted.cancel(running)
    # Neither gets a response, or it would come before this one.
    assert trusted.call("read_range", range="F1")["values"] == [[None]]
    if tool == "run_python":
        wait_until(lambda: not is_running(python))
    assert trusted.call("set_python_cell", cell="H1", code="6 * 7", overwrite=True)["result"]["values"] == [[42]]


def test_a_lost_office_is_reported_and_the_file_opened_again(user, serve):
    client = serve(user.book([[1]]))
    client.call("write_range", range="A1", values=[[2]], overwrite=True)
    os.kill(office_of(user), signal.SIGKILL)
    message = client.failure("read_range", range="A1")
    assert "SIGKILL" in message and "since the last save_workbook is lost" in message
    assert client.call("read_range", range="A1")["values"] == [[1]]
    assert client.close() == 0
    wait_until(lambda: not user.processes())


def test_without_trust_the_workbooks_own_code_is_sandboxed(user, serve):
    marker = user.work / "marker"
    client = serve(user.book([[py(f"open({str(marker)!r}, 'w').name")]]))
    assert "PermissionError" in client.call("describe_workbook")["python_cells"][0]["error"]
    assert not marker.exists()


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
def test_the_handshake_and_the_end_do_not_wait_for_a_workbook_that_never_finishes(user, serve, ending):
    user.env["PYFORCALC_TIMEOUT"] = "3600"
    marker = user.work / "marker"
    client = serve(user.book([[py(endless_code(marker))]]), "--trust")
    started_python(marker)
    assert client.initialize("2025-11-25")["serverInfo"]["name"] == "pyforcalc"
    if ending:
        client.begin_call("describe_workbook")
        client.request("ping")
        client.process.send_signal(ending)
        assert client.process.wait(60) == -ending
    else:
        assert client.close() == 0
    if ending == signal.SIGTERM:
        assert "stopped before this call" in text_of(client.receive()["result"])
    wait_until(lambda: not user.processes())


def test_a_damaged_file_is_the_answer_to_each_call(user, serve):
    (user.work / "bad.ods").write_text("no workbook")
    client = serve("bad.ods")
    assert "cannot open" in client.failure("describe_workbook")
    assert "cannot open" in client.log()
