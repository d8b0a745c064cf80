"""check_workbook. tests/cli/test_check.py has the states and the cards in full."""

import json

from chat_support import endless_code, started_python
from cli_support import py as py_cell
from harness import is_running, py, wait_until

SCRIPT = '@pyforcalc.test("doubles", lambda f: f(2) == 4, source="arithmetic")\ndef double(x): return x * {}'


def set_script(book, script):
    book.office.service("org.pyforcalc.Workbooks").setInitializationScript(book.document, script)


def test_an_assistant_finds_and_fixes_faults_in_an_open_workbook(desk, tmp_path):
    book, chat = desk.office.open(), desk.assistant()
    set_script(book, SCRIPT.format(3))
    book.enter("A1", py("{}['x']"))
    book.enter("A2", '=PY("if True: pass" & CHAR(10) & "[" & B1 + 1 & ", 2]")')
    assert "never been saved" in chat.call("check_workbook")["note"]

    book.save_as(tmp_path / "book.ods")
    book.close()
    book = desk.office.open(tmp_path / "book.ods")
    reply = chat.call("check_workbook")
    assert (reply["verdict"], reply["functions"]) == ("PROBLEMS", [{"name": "double", "line": 2, "state": "degrading"}])
    assert [(finding["where"], finding["rule"]) for finding in reply["findings"]] == [("Sheet1.A2", "always-true-test")]
    assert all(words in reply["open_cards"] for words in ("2 open", "f(2) = 6", "Sheet1.A1", "KeyError: 'x'"))
    assert (book.document.isModified(), book.values("A2:A3")) == (False, [[1], [2]])
    assert not book.document.UndoManager.isUndoPossible()

    set_script(book, SCRIPT.format(2))
    chat.call("set_python_cell", cell="A1", code="double(1)", overwrite=True)
    assert chat.call("check_workbook")["open_cards"] == "No open failure cards.\n"
    (file,) = (desk.store.parent / "cards").glob("*.json")
    assert [card["resolved"] for card in json.loads(file.read_text())["cards"]] == [True, True]


def test_a_cancelled_check_stops_its_anchor_and_writes_no_card(desk, tmp_path):
    book, chat = desk.office.open_trusted(tmp_path / "book.ods"), desk.assistant()
    marker = tmp_path / "started"
    set_script(book, f'@pyforcalc.test("ends", lambda f: f(), source="s")\ndef slow(): {endless_code(marker)}')
    before = set(desk.store.parent.glob("cards/*.json"))
    number = chat.begin_call("check_workbook")
    python = started_python(marker)
    chat.cancel(number)
    wait_until(lambda: not is_running(python), "the anchor's Python to end")
    assert chat.call("read_range", range="A1")["values"] == [[None]]
    assert set(desk.store.parent.glob("cards/*.json")) == before


def test_a_served_file_keeps_its_cards_in_the_users_profile_and_its_reply_short(user, serve):
    book = user.book([[py_cell(f"assert True  # TODO\n{{}}[{number}]")] for number in range(150)])
    reply = serve(book, "--read-only").call("check_workbook")
    assert "150 Python cells, 150 failed" in reply["summary"] and "more findings are left out" in reply["note"]
    assert len(json.dumps(reply)) < 24_000
    (file,) = (user.profile / "pyforcalc/cards").glob("*.json")
    assert json.loads(file.read_text())["workbook"] == str(book)
