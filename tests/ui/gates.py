"""Code that is slow for just as long as a test needs."""

from harness import wait_until
from window import Window

SCRIPT = """
import os, pathlib, time
folder = pathlib.Path({folder!r})
def note(name):
    with open(folder / "log", "a") as log:
        print(name, file=log)
def gate(name, result=None):
    name = f"{{name:g}}" if isinstance(name, float) else name
    (folder / "pid").write_text(str(os.getpid()))
    note(name)
    while not (folder / name).exists():
        time.sleep(0.01)
    return result
@pyforcalc.function
def slow(number):
    return gate("function", number * 2)
@pyforcalc.function(parallel=True)
def apart(name):
    return gate(name, name.upper())
def slow_once(result):
    if (folder / "slow once").exists():
        (folder / "slow once").unlink()
        time.sleep(0.8)
    return result
"""


class Gates:
    """The test's side of `gate` and `slow_once`, which the code in `open_window`'s workbook can call."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "log").touch()

    def log(self):
        return (self.folder / "log").read_text().split()

    def await_call(self, name):
        wait_until(lambda: name in self.log(), f"the call {name} to begin")

    def open(self, name):
        (self.folder / name).touch()

    def close(self, name):
        (self.folder / name).unlink()

    def slow_the_next_call(self):
        """It takes longer than Calc is held up for a call that may go to the background."""
        (self.folder / "slow once").touch()

    def open_window(self, office, screen):
        path = self.folder / "slow.ods"
        book = office.open_trusted(path)
        script = SCRIPT.format(folder=str(self.folder))
        office.service("org.pyforcalc.Workbooks").setInitializationScript(book.document, script)
        book.document.store()
        book.close()
        return Window(office, screen, office.open(path, Hidden=False))
