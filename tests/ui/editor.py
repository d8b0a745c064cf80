"""Drives the editor's window."""

import contextlib
from pathlib import Path
from xml.etree import ElementTree

from harness import wait_until
from window import inside_border, role

DIALOG = ElementTree.parse(Path(__file__).parents[2] / "oxt/dialogs/editor.xdl")
CONTROLS = [each.get("{http://openoffice.org/2000/dialog}id") for each in DIALOG.getroot()[0]]
OPEN = "ctrl+alt+shift+p"


class Editor:
    """The editor's window, once its code has the keyboard."""

    def __init__(self, window, title, *keys):
        self.window, self.screen, self.title = window, window.screen, title
        if keys:
            self.screen.press(*keys)
        window.await_keyboard(title)
        self.dialog = wait_until(lambda: next((top for top in window.tops() if self._is_mine(top)), None), "the editor")

    def _is_mine(self, top):
        return top and top.isVisible() and getattr(top, "Title", None) == self.title

    def control(self, name):
        """By its id in the dialog's file. A field inside a border can be reached only while it shows."""
        window = self.dialog.getWindows()[2 + CONTROLS.index(name)]  # the dialog's scroll bars come first
        context = window.AccessibleContext
        is_border = (
            name not in ("table", "picture")
            and context.AccessibleRole == role("PANEL")
            and context.AccessibleChildCount > 0
        )
        return inside_border(window) if is_border else window

    def code(self):
        return self.control("code").getText()

    def set_code(self, code):
        self.control("code").setText(code)

    def await_code(self, code):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: self.code() == code, "the code")
        assert self.code() == code

    def _preview_text(self):
        field = self.control("preview")
        return field if field.isVisible() else self.control("summary")

    def preview(self):
        return self.window.office.on_main_thread(lambda: self._preview_text().getText())

    def spoken_preview(self):
        """Newer offices give a screen reader the field's text, and 7.4 only its name."""
        field = self.control("preview").AccessibleContext
        return f"{field.AccessibleName}: {field.getText()}" if hasattr(field, "getText") else field.AccessibleName

    def table(self):
        """The titles and first rows of the preview's grid, as a screen reader gets them."""
        grid = self.control("table").getAccessibleContext().getAccessibleChild(0).getAccessibleContext()
        parts = (grid.getAccessibleChild(index).getAccessibleContext() for index in range(grid.AccessibleChildCount))
        titles, _, cells = parts

        # The grid's cells don't list this interface, so Python doesn't offer its methods.
        reflection = self.window.office.service("com.sun.star.reflection.CoreReflection")
        get_text = reflection.forName("com.sun.star.accessibility.XAccessibleText").getMethod("getText")
        columns = range(cells.AccessibleColumnCount)
        assert self.control("table").isVisible()
        return [[titles.getAccessibleChild(column).AccessibleName for column in columns]] + [
            [get_text.invoke(cells.getAccessibleCellAt(row, column), ())[0] for column in columns]
            for row in range(min(cells.AccessibleRowCount, 5))
        ]

    def arguments(self):
        return list(self.control("arguments").getItems())

    def await_arguments(self, *labels):
        wait_until(lambda: self.arguments() == list(labels), f"the arguments {labels}")

    def await_title(self, title):
        self.title = title
        wait_until(lambda: self.dialog.Title == title, title)

    def choose_kind(self, key, kind):
        self.screen.press("alt+k", key)
        wait_until(lambda: self.control("kind").getSelectedItem() == kind, kind)
        self.screen.press("alt+c")

    def rewrite(self, typed, expected=None):
        self.screen.press("ctrl+a")
        self.screen.type(typed)
        self.await_code(expected or typed)

    def await_preview(self, text):
        wait_until(lambda: text in self.preview(), f"{text} in the preview")
        return self.preview()

    def run(self, text):
        self._preview_text().setText("")
        self.screen.press("alt+r")
        return self.await_preview(text)

    def answer(self, key):
        self.window.await_keyboard("Python for Calc")
        self.screen.press(key)

    def await_closing(self):
        wait_until(lambda: not any(map(self._is_mine, self.window.tops())), "the editor to close")
        self.window.await_keyboard(self.window.title)

    def save(self):
        self.screen.press("alt+s")
        self.await_closing()


def edit(window, cell, first=None):
    window.controller.select(window.book.range(cell))
    return Editor(window, f"Python in Sheet1.{first or cell}", OPEN)


def open_menu(screen, gesture):
    def windows():
        return set(screen.xdotool("search", "--onlyvisible", "--name", "", check=False).split())

    before = windows()
    gesture()
    wait_until(lambda: windows() - before, "a menu")


def formula(book, cell):
    return book.range(cell).Formula.replace("ORG.PYFORCALC.ADDIN.", "")
