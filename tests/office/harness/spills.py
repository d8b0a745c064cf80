"""What the tests of spills share."""

import uno

from .book import py
from .structs import properties

FORMULAS = 16
TO_BOTTOM = uno.Enum("com.sun.star.sheet.FillDirection", "TO_BOTTOM")


def counted(code, *arguments):
    """The formula for `code`, which also counts its runs in the worker."""
    return py(f"import sys; sys.runs = getattr(sys, 'runs', 0) + 1; {code}", *arguments)


def runs(book):
    book.enter("Z99", py("import sys; getattr(sys, 'runs', 0)"))
    count = book.value("Z99")
    book.clear("Z99")
    return count


def up_to(reference):
    """A column of 1 to the number in a cell."""
    return py("list(range(1, int(data) + 1))", reference)


def column(book, address):
    """Settles, then reads one column without the blanks at its end."""
    book.settle()
    values = [row[0] for row in book.values(address)]
    while values and values[-1] == "":
        values.pop()
    return values


def fill_down(book, address, formula):
    """With AutoCalculate off meanwhile: if the first cell spilled before the fill, Calc would refuse that."""
    was_on = book.document.isAutomaticCalculationEnabled()
    book.document.enableAutomaticCalculation(False)
    book.enter(address.partition(":")[0], formula)
    book.range(address).fillAuto(TO_BOTTOM, 1)
    book.document.enableAutomaticCalculation(was_on)


def array_at(sheet, column_index, row_index):
    """The address of the array formula that fills a cell, or of the cell."""
    cursor = sheet.createCursorByRange(sheet.getCellByPosition(column_index, row_index))
    cursor.collapseToCurrentArray()
    return cursor.RangeAddress


def unlock(cells):
    cells.CellProtection = uno.createUnoStruct("com.sun.star.util.CellProtection", False, False, False, False)


def dispatch(book, command, **arguments):
    """Runs a command of the window, as a menu or key would."""
    frame = book.document.CurrentController.Frame
    helper = book.office.service("com.sun.star.frame.DispatchHelper")
    helper.executeDispatch(frame, f".uno:{command}", "", 0, properties(**arguments))


def type_in(book, address, text):
    book.document.CurrentController.select(book.range(address))
    dispatch(book, "EnterString", StringName=text)
