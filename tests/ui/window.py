"""A workbook in a real window. Controls are found as a screen reader finds them, and worked by keys and mouse."""

import contextlib
import uuid

import uno
from harness import wait_until
from screen import HEIGHT

GONE = (uno.getClass("com.sun.star.uno.RuntimeException"), uno.getClass("com.sun.star.lang.IndexOutOfBoundsException"))


def role(name):
    return uno.getConstantByName(f"com.sun.star.accessibility.AccessibleRole.{name}")


def walk(accessible):
    """Every accessible context from this one down, but for a sheet's cells and a menu's items."""
    with contextlib.suppress(*GONE):
        context = accessible.getAccessibleContext()
        yield context
        if context.getAccessibleRole() not in (role("TABLE"), role("MENU_BAR"), role("DOCUMENT_SPREADSHEET")):
            for index in range(context.getAccessibleChildCount()):
                if child := context.getAccessibleChild(index):
                    yield from walk(child)


def box_of(control):
    """Its left, top, right and bottom on the screen."""
    corner, size = control.AccessibleContext.getLocationOnScreen(), control.AccessibleContext.getSize()
    return corner.X, corner.Y, corner.X + size.Width, corner.Y + size.Height


class SeenControl:
    """The control inside a border, where the office shows it only as it would to a screen reader."""

    def __init__(self, border, context):
        self._border, self.AccessibleContext = border, context

    def __getattr__(self, name):
        return getattr(self._border if name in ("isVisible", "PosSize") else self.AccessibleContext, name)

    def _items(self):
        return [each for each in walk(self.AccessibleContext) if each.getAccessibleRole() == role("LIST_ITEM")]

    def getItems(self):
        return [each.getAccessibleName() for each in self._items()]

    Items = property(getItems)

    def getSelectedItem(self):
        selected = uno.getConstantByName("com.sun.star.accessibility.AccessibleStateType.SELECTED")
        return next((each.getAccessibleName() for each in self._items() if each.getAccessibleStateSet() & selected), "")


def inside_border(border):
    child = border.AccessibleContext.getAccessibleChild(0)
    return child if hasattr(child, "isVisible") else SeenControl(border, child.getAccessibleContext())


class Window:
    def __init__(self, office, screen, book):
        self.office, self.screen, self.book = office, screen, book
        self.controller = book.document.CurrentController
        self.toolkit = office.service("com.sun.star.awt.Toolkit")
        self.title = f"book-{uuid.uuid4().hex[:4]}"
        self.controller.Frame.setTitle(self.title)
        self.controller.Frame.ContainerWindow.IsMaximized = True
        wait_until(lambda: self.controller.Frame.ContainerWindow.PosSize.Width > 1300, "the window to fill the screen")
        self.await_title(self.title)
        self.select("B2")  # shows that the layout has come to rest
        self.select("A1")

    def middle(self, context):
        """Where a control is on the screen."""
        corner, size = context.getLocationOnScreen(), context.getSize()
        shift = 0
        while context.getAccessibleRole() != role("DIALOG") and (parent := context.getAccessibleParent()):
            context = parent.getAccessibleContext()
        if context.getAccessibleRole() != role("DIALOG"):
            # The office counts GTK's menu bar only at times, but our window ends where the screen does.
            shift = HEIGHT - context.getSize().Height - context.getLocationOnScreen().Y
        return corner.X + size.Width // 2, corner.Y + size.Height // 2 + shift

    def await_title(self, text):
        """Waits until a window with this in its title has the keyboard."""
        wait_until(lambda: text in self.screen.title(), f"a window called {text}")

    def await_keyboard(self, title):
        """For a window of UNO's own. The office learns of the focus late, and drops the keys that come before."""

        def has_focus():
            with contextlib.suppress(*GONE):
                top = self.toolkit.getActiveTopWindow()
                return top and title in (top.getProperty("Title") or "")

        self.await_title(title)
        wait_until(has_focus, f"the office's focus in {title}")

    def tops(self):
        return [self.toolkit.getTopWindow(index) for index in range(self.toolkit.getTopWindowCount())]

    def find(self, name, kind=None):
        """The visible control with this accessible name and role ("PUSH_BUTTON"), or None."""

        def search():
            for top in reversed(self.tops()):
                with contextlib.suppress(*GONE):
                    for each in walk(top) if top and top.isVisible() else ():
                        if each.getAccessibleName() == name and (not kind or each.getAccessibleRole() == role(kind)):
                            return each
            return None

        return self.office.on_main_thread(search)

    def control(self, name, kind=None):
        return wait_until(lambda: self.find(name, kind), f"a control called {name}")

    def click(self, name, kind=None):
        self.screen.click(self.middle(self.control(name, kind)))

    def grid(self):
        controls = walk(self.controller.Frame.ComponentWindow)
        return next(each for each in controls if each.getAccessibleRole() == role("DOCUMENT_SPREADSHEET"))

    def cell_point(self, address):
        """Where a visible cell is on the screen."""
        cell = self.book.range(address).RangeAddress

        def point():
            table = self.grid().getAccessibleChild(0).getAccessibleContext()
            return self.middle(table.getAccessibleCellAt(cell.StartRow, cell.StartColumn).getAccessibleContext())

        return self.office.on_main_thread(point)

    def selection(self):
        return self.controller.Selection.AbsoluteName.replace("$", "").partition(".")[2]

    def select(self, address):
        """Clicks a cell."""
        for attempts_left in reversed(range(12)):
            # A bar that comes or goes moves the cells.
            self.screen.click(self.cell_point(address))
            try:
                wait_until(lambda: self.selection() == address, f"{address} to be selected", seconds=3)
                return
            except AssertionError:
                if not attempts_left:
                    raise

    def type_in(self, address, text):
        self.select(address)
        self.screen.type(text + "\n")

    def await_editing(self):
        """Waits until a cell is open for typing, which a screen reader sees as a second child of the sheet."""
        wait_until(lambda: self.grid().getAccessibleChildCount() > 1, "the cell to be edited")

    def press_for(self, url):
        """Runs a command as the user does, with no script on the stack."""
        key = uno.createUnoStruct("com.sun.star.awt.KeyEvent")
        key.KeyCode = uno.getConstantByName("com.sun.star.awt.Key.F4")
        self.book.document.getUIConfigurationManager().getShortCutManager().setKeyEvent(key, url)
        self.screen.press("F4")

    def open_as_the_user(self, path):
        """The file takes the place of this window's workbook. Returns `self.book`, which now stands for it."""
        url, frame = path.as_uri(), self.controller.Frame
        self.book.document.setModified(False)
        self.press_for(f".uno:Open?URL:string={url}&Referer:string=private:user&FrameName:string=_self")

        def is_open():
            # Meanwhile the frame has no view, and a load's progress bar lets calls in before the load has ended.
            view = frame.Controller
            return view and url == view.Model.URL and not frame.isActionLocked()

        wait_until(lambda: self.office.on_main_thread(is_open), "the file to open")
        self.controller = frame.Controller
        self.book.document = self.controller.Model
        self.book.sheet = self.book.document.Sheets.getByIndex(0)
        return self.book

    def await_values(self, address, rows):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: self.book.values(address) == rows, "the cells")
        assert self.book.values(address) == rows
