"""The pages under Tools > Options, and Trust This Workbook."""

import contextlib
import hashlib
import json
import subprocess

import pytest
import uno
from harness import VALUE, interpreter, py, wait_until
from window import GONE, Window, walk

KEYS = {"Settings": "g", "Trust": "t"}
PAGES = ["Interpreter", "Limits and Spills", "Assistant", "Trusted Workbooks", "Packages"]
INTERPRETER = "Python program, environment folder or command"
FOCUSED = uno.getConstantByName("com.sun.star.accessibility.AccessibleStateType.FOCUSED")


@pytest.fixture(autouse=True)
def keys_for_commands(office):
    """Unlike a menu's letter, a shortcut can't come too early."""
    keys = office.service("com.sun.star.ui.GlobalAcceleratorConfiguration")
    for name, key in KEYS.items():
        event = uno.createUnoStruct("com.sun.star.awt.KeyEvent")
        event.KeyCode = uno.getConstantByName(f"com.sun.star.awt.Key.{key.upper()}")
        event.Modifiers = 1 | 2 | 4  # Shift, Ctrl and Alt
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
    window.await_keyboard(window.title)
    window.screen.press(f"ctrl+alt+shift+{KEYS[command]}")


def controls(window):
    """Those of the open dialogs."""
    for top in window.tops():
        if top and top != window.controller.Frame.ContainerWindow and top.isVisible():
            yield from walk(top)


def shown(window, words):
    """All the text of a visible control that holds these words, or None."""
    with contextlib.suppress(*GONE):
        return next((name for context in controls(window) if words in (name := context.getAccessibleName())), None)
    return None


def await_text(window, words):
    return wait_until(lambda: shown(window, words), f"the words {words}")


def await_report(window, words):
    """A screen reader sees only the lines that are scrolled into view, so this asks the control itself."""
    page = window.control("Test report").getAccessibleParent().getAccessibleContext()
    report = page.getAccessibleChild(page.getAccessibleChildCount() - 1)
    wait_until(lambda: words in report.getText(), f"{words} in the report")
    return report.getText()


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


def has_focus(window, name):
    def is_focused(context):
        if hasattr(states := context.getAccessibleStateSet(), "contains"):
            return states.contains(FOCUSED)
        return states & FOCUSED  # from LibreOffice 7.5 on

    with contextlib.suppress(*GONE):
        return any(context.getAccessibleName() == name and is_focused(context) for context in controls(window))
    return False


def go_to(window, name, key):
    window.screen.press(key)
    wait_until(lambda: has_focus(window, name), f"{name} to have the keyboard")


def retype(window, name, key, text):
    go_to(window, name, key)
    field = window.control(name, "TEXT")
    window.screen.press("ctrl+a")
    window.screen.type(text)
    wait_until(lambda: field.Text == text, f"{name} to hold {text}")


def open_page(window, page, first_control):
    version = window.office.setting("/org.openoffice.Setup/Product/ooSetupVersion")
    run(window, "Settings")
    if float(version) >= 24:  # the dialog opens in its search field
        window.await_title("Options")
        window.control(INTERPRETER)
        window.screen.press("Tab")
    for earlier in PAGES[: PAGES.index(page)]:
        window.await_title(earlier)
        window.screen.press("Down")
    window.await_title(page)
    window.control(first_control)
    go_to(window, first_control, "Tab")


def close_options(window, key):
    window.await_title("Options")
    window.screen.press(key)
    window.await_keyboard(window.title)


def test_the_interpreter_is_tested_and_then_used(office, window, screen, book, tmp_path):
    debian = interpreter("debian")
    office.set("Python/Interpreter", debian)
    book.enter("A1", py("import sys; sys.executable"))
    window.await_values("A1", [[debian]])
    venv = tmp_path / "venv"
    subprocess.run([debian, "-m", "venv", "--without-pip", venv], check=True)

    open_page(window, "Interpreter", INTERPRETER)
    await_text(window, "/usr/bin/python3  (Python 3.")
    go_to(window, "Found on this computer", "alt+f")
    screen.press("Home")
    await_text(window, "the first Python found")
    retype(window, INTERPRETER, "alt+p", "/nowhere")
    await_text(window, "it doesn't exist")
    screen.press("alt+t")
    assert "/nowhere" in await_report(window, "1 problem found")
    screen.save_picture("settings-problem")
    close_options(window, "Escape")
    assert office.setting("Python/Interpreter") == debian

    open_page(window, "Interpreter", INTERPRETER)
    retype(window, INTERPRETER, "alt+p", str(venv))
    screen.press("alt+t")
    report = await_report(window, "No problems found")
    assert f"at {venv}/bin/python3" in report
    assert "gave 42" in report
    screen.save_picture("settings-interpreter")
    assert office.setting("Python/Interpreter") == debian
    close_options(window, "alt+o")
    screen.press("ctrl+shift+F9")
    window.await_values("A1", [[f"{venv}/bin/python3"]])


def test_limits_and_spills(office, window, screen, book):
    for path in ("Limits/TimeoutSeconds", "Limits/CellsIn", "Limits/CellsOut", "Spill/Enabled"):
        office.set(path, office.setting(path))
    book.enter("A1", py("[1, 2]"))
    window.await_values("A1:A2", [[1], [2]])

    open_page(window, "Limits and Spills", "Time for one call")
    retype(window, "Time for one call", "alt+t", "90.5")
    screen.press("alt+a")
    wait_until(lambda: office.setting("Limits/TimeoutSeconds") == 90.5, "Apply")
    retype(window, "Cells into one call", "alt+i", "1,000")
    await_text(window, "Cells into one call must be a whole number")
    retype(window, "Cells out of one call", "alt+u", "3")
    go_to(window, "Spill a result into as many cells as it needs", "alt+s")
    screen.save_picture("settings-limits")
    screen.press("alt+o")
    assert 'not "1,000". It stays at 50000000.' in answer(window, "other changes were saved", "Return", "settings-bad")
    wait_until(lambda: not shown(window, "Time for one call"), "the options to close")
    # When a message and its dialog close together, the window manager may give the keyboard to no window.
    screen.click(window.cell_point("A1"))
    window.await_keyboard(window.title)
    assert office.setting("Limits/CellsIn") == 50_000_000
    book.enter("B1", py("[4, 5]"))
    book.enter("C1", py("[1, 2, 3, 4]"))
    book.enter("C2", "=PY.ERROR(C1)")
    window.await_values("C2", [["The result has more than 3 cells, the limit on cells out"]])
    window.await_values("B1", [[4]])
    book.settle()
    assert book.values("A1:B2") == [[1, 4], [2, ""]]

    screen.press("ctrl+alt+shift+p")
    window.await_keyboard("Python in")
    screen.press("ctrl+a")
    screen.type("[7, 8, 9]")
    screen.press("alt+s")
    window.await_values("A1:A3", [[7], [8], [9]])


def test_assistant_access_and_its_configuration(office, window, screen):
    office.set("Chat/Enabled", False)
    folder = office.home / "profile/user/pyforcalc"
    open_page(window, "Assistant", "Let a chat assistant read and edit the open workbooks")
    screen.press("space", "alt+p")
    await_text(window, "Copied")
    screen.save_picture("settings-assistant")
    assert not (folder / "chat/socket").exists()
    close_options(window, "alt+o")
    wait_until((folder / "chat/socket").exists, "the office to serve")

    open_page(window, "Interpreter", INTERPRETER)
    screen.press("ctrl+a", "ctrl+v")
    field = window.control(INTERPRETER, "TEXT")
    pasted = wait_until(lambda: "mcpServers" in field.Text and field.Text, "the paste")
    close_options(window, "Escape")
    assert json.loads(pasted)["mcpServers"]["calc"]["command"] == str(folder / "pyforcalc")


def test_trusted_workbooks_are_listed_and_removed(window, screen, trust_list, tmp_path):
    changed, kept = tmp_path / "changed.ods", tmp_path / "kept.ods"
    for path in (changed, kept):
        path.write_text("as trusted")
    entries = [{"path": str(path), "sha256": digest(path)} for path in (changed, kept)]
    trust_list.parent.mkdir(exist_ok=True)
    trust_list.write_text(json.dumps({"version": 1, "workbooks": entries}))
    changed.write_text("changed")

    for key, left in (("Escape", [changed, kept]), ("alt+o", [kept])):
        open_page(window, "Trusted Workbooks", "Workbooks")
        await_text(window, "Lapsed: changed.ods")
        await_text(window, "Trusted: kept.ods")
        screen.press("Home")
        await_text(window, "the file has changed")
        screen.save_picture("settings-trust")
        screen.press("alt+m")
        wait_until(lambda: not shown(window, "Lapsed: changed.ods"), "the entry to go")
        close_options(window, key)
        assert list(listed(trust_list)) == list(map(str, left))
