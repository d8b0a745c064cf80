"""The sidebar's panel, as a user works it."""

import contextlib

import uno
from harness import wait_until
from screen import WIDTH
from window import GONE, role, walk

DECK_BUTTONS_WIDTH = 52


def has_state(context, name):
    state = uno.getConstantByName(f"com.sun.star.accessibility.AccessibleStateType.{name}")
    states = context.getAccessibleStateSet()
    return bool(states & state) if isinstance(states, int) else states.contains(state)  # a number since 7.5


class Sidebar:
    def __init__(self, window):
        self.window = window
        self.open("PythonForCalcDeck")
        self.find_panel()

    def find_panel(self):
        self.panel = self.window.control("Edit\N{HORIZONTAL ELLIPSIS}", "PUSH_BUTTON").getAccessibleParent()

    def open(self, deck):
        self.window.controller.Sidebar.setVisible(True)
        wait_until(lambda: self.window.controller.Sidebar.Decks.hasByName(deck), "the deck")
        self.window.controller.Sidebar.Decks.getByName(deck).activate(True)  # closes one that is open

    def close(self):
        """Or the next window would open with this one's deck."""
        self.open("PropertyDeck")
        self.open("PropertyDeck")

    def text(self):
        with contextlib.suppress(*GONE):
            panel = self.panel.getAccessibleContext()
            controls = map(panel.getAccessibleChild, range(panel.getAccessibleChildCount()))
            return "".join(each.getText() + "\n" for each in controls if hasattr(each, "getText"))
        return ""

    def await_text(self, *parts):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: all(part in self.text() for part in parts), "the panel")
        text = self.text()
        assert [part for part in parts if part not in text] == [], text
        return text

    def look_at(self, address, *parts):
        self.window.controller.select(self.window.book.range(address))
        return self.await_text(*parts)

    def click(self, name, kind=None, below=0, times=1):
        """The panel doesn't know its place on the screen, which is on the right and ends level with the sheet."""
        control, panel = self.window.control(name, kind), self.panel.getAccessibleContext()
        sheet = self.window.controller.Frame.ComponentWindow.getAccessibleContext()
        _, y = self.window.middle(sheet)
        below_top = control.getLocationOnScreen().Y - panel.getLocationOnScreen().Y + control.getSize().Height // 2
        top = y + sheet.getSize().Height // 2 - panel.getSize().Height
        left = WIDTH - DECK_BUTTONS_WIDTH - panel.getSize().Width
        across = control.getLocationOnScreen().X - panel.getLocationOnScreen().X + min(control.getSize().Width // 2, 40)
        self.window.screen.click((left + across, top + below_top + below), times=times)

    def entries(self):
        return [each.getAccessibleName() for each in walk(self.panel) if each.getAccessibleRole() == role("LIST_ITEM")]

    def await_entries(self, *entries):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: self.entries() == list(entries), "the list")
        assert self.entries() == list(entries)

    def focus(self):
        """The name that a screen reader gives the control that has the keyboard."""

        def find():
            focused = [each for each in walk(self.panel) if has_state(each, "FOCUSED")]
            return focused[0].getAccessibleName() if focused else None

        return self.window.office.on_main_thread(find)

    def tab_to(self, name, key="Tab"):
        """Returns the names of the controls on the way."""
        passed = []
        while self.focus() != name:
            assert len(passed) < 15, passed
            self.window.screen.press(key)
            passed.append(self.focus())
        return passed

    def is_checked(self, name):
        return has_state(self.window.control(name, "CHECK_BOX"), "CHECKED")
