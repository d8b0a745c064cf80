"""Drives the editor's window."""

from harness import wait_until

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

    def field(self, label):
        """The control after the label that starts so."""
        context = self.dialog.AccessibleContext
        peers = [context.getAccessibleChild(index) for index in range(context.getAccessibleChildCount())]
        return next(b for a, b in zip(peers, peers[1:]) if a.AccessibleContext.AccessibleName.startswith(label))

    def code(self):
        return self.field(("Code", "Formula")).getText()

    def preview(self):
        return self.field("Preview").getText()

    def arguments(self):
        return list(self.field("Arguments").getItems())

    def choose_kind(self, key, kind):
        self.screen.press("alt+k", key)
        wait_until(lambda: self.field("Kind").getSelectedItem() == kind, kind)
        self.screen.press("alt+c")

    def rewrite(self, typed, expected=None):
        self.screen.press("ctrl+a")
        self.screen.type(typed)
        wait_until(lambda: self.code() == (expected or typed), "the code")

    def await_preview(self, text):
        wait_until(lambda: text in self.preview(), f"{text} in the preview")
        return self.preview()

    def run(self, text):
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
