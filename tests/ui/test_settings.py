"""The pages under Tools > Options, and Trust This Workbook."""

import contextlib
import hashlib
import json

import pytest
import uno
from harness import VALUE, interpreter, py, wait_until
from window import GONE, Window, role, walk

KEYS = {"Settings": "g", "Trust": "t"}


@pytest.fixture(autouse=True)
def keys_for_commands(office):
    keys = office.service("com.sun.star.ui.GlobalAcceleratorConfiguration")
    for name, key in KEYS.items():
        event = uno.createUnoStruct("com.sun.star.awt.KeyEvent")
        event.KeyCode, event.Modifiers = uno.getConstantByName(f"com.sun.star.awt.Key.{key.upper()}"), 7
        keys.setKeyEvent(event, f"org.pyforcalc:{name}")
    keys.store()


@pytest.fixture
def trust_list(office):
    path = office.home / "profile/user/pyforcalc/trust.json"
    yield path
    path.unlink(missing_ok=True)


def listed(trust_list):
    entries = json.loads(trust_list.read_text())["workbooks"] if trust_list.exists() else []
    return {entry["path"]: entry["sha256"] for entry in entries}


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def run(window, command):
    window.await_title(window.title)
    window.screen.press(f"ctrl+alt+shift+{KEYS[command]}")


def shown(window, words):
    """All the text of a visible control that holds these words, or None."""
    for top in window.tops():
        with contextlib.suppress(*GONE):
            for context in walk(top) if top and top.isVisible() else ():
                for text in (context.getAccessibleName(), getattr(context, "Text", "")):
                    if words in text:
                        return text
    return None


def await_text(window, words):
    return wait_until(lambda: shown(window, words), f"the words {words}")


def answer(window, words, key, picture=None):
    text = await_text(window, words)
    wait_until(lambda: window.screen.title() == "Python for Calc", "the message to have the keyboard")
    if picture:
        window.screen.save_picture(picture)
    window.screen.press(key)
    wait_until(lambda: not shown(window, words), "the message to close")
    return text


def test_trust_is_for_what_is_open(office, screen, trust_list, tmp_path):
    path = tmp_path / "prices.fods"
    (tmp_path / "price.txt").write_text("12")
    draft = office.open()
    draft.enter("A1", py("int(open('price.txt').read())"))
    draft.save_as(path)
    book = office.open(path, Hidden=False)
    window = Window(office, screen, book)
    window.await_values("A1", [[VALUE]])

    book.fill("C1", [["edited"]])
    run(window, "Trust")
    answer(window, "changes that aren't saved", "alt+y", "trust-save")
    assert str(path) in answer(window, "outside the sandbox", "Return", "trust-question")
    assert "edited" in path.read_text()
    assert listed(trust_list) == {}

    run(window, "Trust")
    answer(window, "outside the sandbox", "alt+y")
    window.await_values("A1", [[12]])
    assert listed(trust_list) == {str(path): digest(path)}

    run(window, "Trust")
    answer(window, "Take that back?", "alt+y", "trust-back")
    window.await_values("A1", [[VALUE]])
    assert listed(trust_list) == {}

    book.document.store()
    run(window, "Trust")
    await_text(window, "outside the sandbox")
    path.write_text(swapped := path.read_text().replace("edited", "swapped"))
    answer(window, "outside the sandbox", "alt+y")
    answer(window, "has changed since you opened it", "Return", "trust-changed")
    book.fill("C1", [["edited again"]])
    run(window, "Trust")
    answer(window, "has changed since you opened it", "Return")
    assert (listed(trust_list), path.read_text()) == ({}, swapped)
