import base64
import json
import struct

import pytest
from chat_support import text_of
from cli_support import formula, py, script_head, wait_until

SCRIPT = "seen = []"
STALE_HANDLE = "Range" + "\u2061" * 64


@pytest.fixture(scope="module")
def client(module_user, module_serve):
    rows = [
        ["day", "amount"],
        [formula("DATE(2024;3;1)", "date"), 1.5],
        [formula("NA()"), None],
    ]
    handles = [
        [formula("ORG.PYFORCALC.ADDIN.RANGE([$Sheet1.A1:.B3])")],
        [formula("ORG.PYFORCALC.ADDIN.OBJECT(\"{'rows': len(data.values)}\";[.A1])")],
        [STALE_HANDLE],
        [py("seen.append(1); from_cell = len(seen); from_cell")],
    ]
    return module_serve(module_user.book(rows, head=script_head(SCRIPT, shared=True), Handles=handles))


def run(client, code, *ranges):
    return client.call("run_python", code=code, ranges=ranges)


def picture_sizes(result):
    pictures = [base64.b64decode(part["data"]) for part in result["content"] if part["type"] == "image"]
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)
    return [struct.unpack_from(">II", picture, 16) for picture in pictures]


def test_ranges_arrive_typed(client):
    reply = run(client, "print(data.values[1][0].year); data", "A:B")
    assert reply["output"] == "2024\n"
    assert reply["table"]["values"] == client.call("read_range", range="A:B")["values"]
    assert run(client, "ranges[0].value * len(ranges)", "B2", "A1") == {"value": 3, "type": "integer"}


def test_values_are_those_that_a_cell_would_show(client):
    code = "[None, math.nan, -math.inf, '#NUM!', 0.1 + 0.2, 'a\\ud800', dt.date(2024, 3, 1), dt.timedelta(hours=1)]"
    error = {"error": "#NUM!"}
    shown = [None, error, error, "#NUM!", 0.1 + 0.2, "a\ufffd", "2024-03-01", "PT01H00M00S"]
    assert run(client, code)["table"]["values"] == [[value] for value in shown]


def test_large_results_are_cut(client):
    reply = run(client, "print('start', 'x' * 100_000, 'end'); [[n] * 50 for n in range(3000)]")
    table = reply["table"]
    assert (table["rows"], table["columns"], table["column_types"][0]) == (3000, 50, "integer")
    assert (table["values"][0][0], table["tail"][-1][0]) == (0, 2999)
    assert "2985 rows" in table["note"]
    assert "10 columns" in table["note"]
    assert reply["output"].startswith("start")
    assert reply["output"].endswith("end\n")
    assert len(str(reply)) < 24_000


def test_nothing_lasts_from_a_call_or_comes_from_a_cell(client):
    code = "seen.append(1); math.leak = getattr(math, 'leak', 0) + 1; str((seen, math.leak, 'from_cell' in globals()))"
    assert [run(client, code)["value"] for _ in range(2)] == ["([1], 1, False)"] * 2
    assert client.call("describe_workbook")["initialization_script"] == SCRIPT


def test_a_failure_brings_output_and_traceback(client):
    text = client.failure("run_python", code="print('so' + ' far')\n1 / 0")
    assert "ZeroDivisionError: division by zero (line 2)" in text
    assert "so far" in text
    assert "Traceback" in text


def test_handles_stand_for_their_values(client):
    assert run(client, "data.values[1][1]", "Handles.A1") == {"value": 1.5, "type": "number"}
    reply = run(client, "data['rows']", "Handles.A2")
    assert reply["value"] == 3
    assert "PY.OBJECT ran again" in reply["note"]
    assert "Handles.A3 holds a handle" in client.failure("run_python", code="data", ranges=["Handles.A3"])


def test_every_figure_comes_with_the_value(client):
    code = """
plt.figure(figsize=(2, 2)); plt.plot([1]); plt.close()
plt.figure(figsize=(4, 2)); plt.plot([1]); plt.show()
plt.plot([1])
plt.figure()
42"""
    result = client.result("run_python", code=code)
    assert json.loads(text_of(result)) == {"value": 42, "type": "integer", "figures": 3}
    assert "structuredContent" not in result
    small, middle, large = (width for width, _ in picture_sizes(result))
    assert small < middle < large < 700


def test_a_returned_figure_comes_once_and_surplus_ones_are_counted(client):
    code = """
import matplotlib; matplotlib.use('Agg')
for n in range(11): plt.figure(figsize=(1, 1)).text(0, 0, n)
plt.gcf()"""
    result = client.result("run_python", code=code)
    assert len(picture_sizes(result)) == 9
    assert "Figures left out: 2." in text_of(result)


def test_a_crash_costs_one_call(client):
    client.failure("run_python", code="import os; os._exit(3)")
    assert run(client, "1")["value"] == 1


def test_cancelling_stops_the_python(client, module_user):
    code = "open('started', 'w').close()\nwhile True: pass"
    number = client.begin_call("run_python", code=code)
    started = wait_until(lambda: list(module_user.temp.rglob("started")))[0]
    client.cancel(number)
    wait_until(lambda: not started.exists(), seconds=30)
    assert run(client, "1")["value"] == 1


def test_a_trusted_workbook_is_not_enough_to_leave_the_sandbox(user, serve):
    book = user.book([[1, 2, 3]])
    user.set("/org.pyforcalc.Settings/Limits", "CellsIn", 2)
    assert user("trust", "add", book).returncode == 0
    sandboxed = serve(book)
    assert "--trust" in sandboxed.failure("run_python", code=f"open({str(book)!r}).read()")
    assert "CellsIn" in sandboxed.failure("run_python", code="1", ranges=["A1:B1", "C1"])
    assert sandboxed.call("read_range", range="A1:C1")["values"] == [[1, 2, 3]]


def test_trusted_code_runs_in_the_workbooks_folder(user, serve):
    assert run(serve(user.book([[1]]), "--trust"), "open('book.fods').read(5)")["value"] == "<?xml"


def test_only_trusted_code_imports_modules_from_the_workbooks_folder(user, serve):
    book = user.book([[1]])
    book.with_name("beside.py").write_text("rate = 3")
    assert user("trust", "add", book).returncode == 0
    assert "No module named 'beside'" in serve(book).failure("run_python", code="import beside")
    assert run(serve(book, "--trust"), "import beside; beside.rate")["value"] == 3


def test_disabled_macros_stop_even_trusted_code(user, serve):
    user.set("/org.openoffice.Office.Common/Security/Scripting", "DisableMacrosExecution", "true")
    assert "DisableMacrosExecution" in serve(user.book([[1]]), "--trust").failure("run_python", code="1")
