"""set_initialization_script."""

from cli_support import py, script_head, write_book

TOOL = "set_initialization_script"
DOUBLE = "@pyforcalc.function\ndef twice(x):\n    return 2 * x\n"


def test_a_script_is_one_undo_step_and_is_not_replaced_unasked(desk):
    book, chat = desk.office.open(), desk.assistant()
    assert chat.call(TOOL, code="rate = 2")["functions"] == []
    chat.call("set_python_cell", cell="A1", code="rate * 10")
    assert "append: true" in chat.failure(TOOL, code="rate = 3")
    assert chat.call(TOOL, code=DOUBLE + "rate += 1", append=True)["functions"] == ["twice"]
    assert book.value("A1") == 30
    book.document.UndoManager.undo()
    assert chat.call("describe_workbook")["initialization_script"] == "rate = 2"
    assert book.value("A1") == 20

    result = chat.result(TOOL, code="rate = 1 / 0", overwrite=True)
    assert result["isError"] and "ZeroDivisionError" in result["content"][0]["text"]
    assert "structuredContent" not in result


def test_an_assistants_script_runs_in_the_sandbox(desk, tmp_path):
    desk.office.open_trusted(write_book(tmp_path / "book.fods", [[py("1")]], head=script_head("rate = 2")))
    marker = tmp_path / "marker"
    message = desk.assistant().failure(TOOL, code=f"open({str(marker)!r}, 'w')", append=True)
    assert "PermissionError" in message and "no longer trusted" in message
    assert not marker.exists()
