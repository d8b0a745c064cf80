"""Python > Edit in External Editor. The editor is a script that tells which file it was given."""

import os
import shlex
import time
from pathlib import Path

from harness import wait_until
from harness.processes import PATIENCE
from harness.python_cells import Notebook, cell

BAR = "org.pyforcalc.external"
UNDO_TITLE = "Edit in External Editor"


class Editor:
    """It keeps its text until it reloads, as an editor with unsaved changes does."""

    def __init__(self, window, folder):
        self.window = window
        told = folder / "the file"
        window.office.set("Editor/Command", shlex.join(["sh", "-c", 'printf %s "$1" > "$0"', str(told)]))
        window.press_for("org.pyforcalc:ExternalEditor")
        self.path = Path(wait_until(lambda: told.exists() and told.read_text(), "the editor"))
        self.reload()

    def on_disk(self):
        return self.path.read_text(encoding="utf-8")

    def await_text(self, text):
        wait_until(lambda: text in self.on_disk(), f"{text} in the file")

    def reload(self):
        self.text = self.on_disk()

    def save(self, *pairs):
        for old, new in pairs:
            assert self.text.count(old) == 1, old
            self.text = self.text.replace(old, new)
        self.path.write_text(self.text, encoding="utf-8")


def await_bar(window, topic=""):
    wait_until(lambda: window.controller.hasInfobar(BAR + topic), f"the bar {BAR}{topic}")


def test_both_sides_stay_in_step_and_a_save_is_one_undo_step(window, screen, tmp_path):
    book = Notebook(window.book)
    book.set_script("k = 10")
    book["A1"] = [[row, cell(f"xl('A{row}') * k")] for row in (1, 2, 3)]
    book["D1"] = cell("[1, 2]")
    book["Other.A1"] = [["6 * 7", "=PY(A1)"]]
    window.book.enter_array("F2:F3", '=PY("[5, 6, 7]")')
    window.await_values("B1:D2", [[10, "", 1], [20, "", 2]])
    undo = book.document.UndoManager
    undo.clear()
    book.document.setModified(False)
    editor = Editor(window, tmp_path)
    assert not book.document.isModified()
    assert not os.access(editor.path, os.X_OK)
    assert not editor.path.stem.isidentifier()
    assert editor.path.parent.stat().st_mode & 0o077 == 0

    editor.save(
        ("k = 10", "k = 100"), ("* k", "* k + 1"), ("[1, 2]", "[1, 2, 3]"), ("6 * 7", "6 * 8"), ("5, 6", "8, 9")
    )
    edited = [[101, "", 1, "", ""], [201, "", 2, "", 8], [301, "", 3, "", 9]]
    window.await_values("B1:F3", edited)
    assert book["Other.B1"] == 48
    assert undo.getAllUndoActionTitles() == (UNDO_TITLE,)
    assert book.document.isModified()
    assert editor.on_disk() == editor.text
    screen.save_picture("external-in-step")

    screen.press("ctrl+z")
    window.await_values("B1:F3", [[10, "", 1, "", ""], [20, "", 2, "", 5], [30, "", "", "", 6]])
    assert book["Other.B1"] == 42
    editor.await_text("k = 10\n")
    screen.press("ctrl+y")
    window.await_values("B1:F3", edited)
    editor.await_text("k = 100\n")
    assert book.document.isModified()
    editor.reload()

    window.select("A1")
    window.press_for(".uno:InsertRowsBefore")
    editor.await_text("# %% Sheet1.B2:B4")
    window.book.sheet.Name = "Q1 = 5%"
    editor.await_text("# %% Q1 %3D 5%25.B2:B4")
    editor.save(("k + 1", "k + 2"))
    window.await_values("B2:B4", [[102], [202], [302]])
    editor.await_text("xl('A2') * k + 2")

    window.press_for("org.pyforcalc:ExternalStop")
    wait_until(lambda: not editor.path.parent.exists(), "the file's removal")
    assert not window.controller.hasInfobar(BAR)


def test_a_conflict_loses_neither_side(window, screen, tmp_path):
    book = Notebook(window.book)
    book["A1"] = [[cell("'first'"), cell("'other'")]]
    editor = Editor(window, tmp_path)
    book["A1"] = cell("'calc'")
    editor.await_text("'calc'")
    editor.save(("'first'", "'file'"), ("'other'", "'more'"))
    await_bar(window, ".conflict")
    screen.save_picture("external-conflict")
    assert (book["A1"], book["B1"], editor.on_disk()) == ("calc", "other", editor.text)

    window.press_for("org.pyforcalc:ExternalUseFile")
    window.await_values("A1:B1", [["file", "more"]])
    book.document.UndoManager.undo()
    editor.await_text("'calc'")

    editor.save(("'file'", "'again'"))
    await_bar(window, ".conflict")
    window.press_for("org.pyforcalc:ExternalUseWorkbook")
    editor.await_text("'calc'")
    (kept,) = editor.path.parent.glob("*.kept-1.py")
    assert (book["A1"], kept.read_text(encoding="utf-8")) == ("calc", editor.text)

    editor.reload()
    editor.save(("'other'", "'last'\n# %%\n"))
    await_bar(window, ".fault")
    editor.save(("# %%\n", ""))
    window.await_values("B1", [["last"]])
    await_bar(window)

    window.book.sheet.protect("")
    editor.save(("'last'", "'locked'"))
    await_bar(window, ".fault")
    screen.save_picture("external-fault")
    window.book.close()
    assert editor.on_disk() == editor.text


def test_a_save_in_the_instant_after_the_file_is_renewed_is_taken(window, tmp_path):
    book = Notebook(window.book)
    book["A1"] = cell("'first'")
    editor = Editor(window, tmp_path)
    for turn in range(6):
        book["A1"] = cell(f"'calc {turn}'")
        # No pause between looks, and a text of the same size, so that the file's time and size may not tell.
        deadline = time.monotonic() + PATIENCE
        while f"calc {turn}" not in editor.text and time.monotonic() < deadline:
            editor.reload()
        editor.save((f"calc {turn}", f"file {turn}"))
        window.await_values("A1", [[f"file {turn}"]])


def test_a_command_that_is_no_editor_gets_a_bar_and_runs_nothing(office, window, tmp_path):
    for name in ("python3", "xdg-open"):
        (tmp_path / name).write_text('#!/bin/sh\ntouch "$0 ran"\n')
        (tmp_path / name).chmod(0o755)
    for command in (f"{tmp_path}/python3 -u", f"{tmp_path}/xdg-open", "no-such-editor", "'open", "false"):
        office.set("Editor/Command", command)
        window.press_for("org.pyforcalc:ExternalEditor")
        await_bar(window, ".editor")
        window.press_for("org.pyforcalc:ExternalStop")
        wait_until(lambda: not window.controller.hasInfobar(BAR + ".editor"), "the bar to go")
    assert not list(tmp_path.glob("* ran"))
