"""A picture that lands on a sheet that isn't showing leaves the user's work alone."""

import resource

import pytest
from harness import py, wait_until

PICTURE = "import PIL.Image; gate('plot', PIL.Image.new('L', (40, 30))) if data else 0"


@pytest.fixture
def window(office, screen, gates):
    return gates.open_window(office, screen)


@pytest.fixture
def other(window, book, gates):
    """A sheet whose plot waits at its gate."""
    book.document.Sheets.insertNewByName("Other", 1)
    sheet = book.document.Sheets.Other
    sheet.getCellRangeByName("D7").Formula = py(PICTURE, "$Sheet1.A1")
    book.settle()
    window.type_in("A1", "1")
    gates.await_call("plot")
    return sheet


def land(gates, sheet):
    gates.open("plot")
    wait_until(lambda: sheet.DrawPage.Count == 1, "the picture")


def await_anchor(screen, sheet):
    screen.press("ctrl+Next")
    wait_until(lambda: sheet.DrawPage.getByIndex(0).Anchor.AbsoluteName == "$Other.$D$7", "the picture's anchor")


@pytest.mark.parametrize(("start", "rest", "value"), [("hel", "lo", "hello"), ("=A1+", "2", 3)])
def test_typing_goes_on(window, screen, book, gates, other, start, rest, value):
    window.select("B3")
    screen.type(start)
    window.await_editing()
    land(gates, other)
    assert book.value("B3") == ""
    screen.type(rest + "\n")
    window.await_values("B3", [[value]])
    await_anchor(screen, other)


def test_the_selection_stays_and_the_workbook_can_be_saved(window, office, screen, book, gates, other, tmp_path):
    window.select("B2")
    screen.press("shift+Right", "shift+Down", "Return")  # the cursor goes on to the block's second cell
    wait_until(lambda: window.controller.ViewData.split(";")[3].startswith("1/2/"), "the cursor to be in B3")
    view = window.controller.ViewData
    land(gates, other)
    assert (window.selection(), window.controller.ViewData) == ("B2:C3", view)

    resource.prlimit(office.process.pid, resource.RLIMIT_FSIZE, (2**27, 2**27))  # a save without end fills the disk
    book.save_as(tmp_path / "copy.ods")
    await_anchor(screen, other)
