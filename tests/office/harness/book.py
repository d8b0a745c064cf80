"""One open workbook. Addresses are on its first sheet, and formulas are English, with `;` between arguments."""

from collections import namedtuple
from dataclasses import dataclass
from pathlib import Path

from .structs import properties


@dataclass(frozen=True)
class CellError:
    """A real error in a cell. It never equals text that looks like one."""

    name: str

    def __repr__(self):
        return self.name


Failure = namedtuple("Failure", "Address Message Traceback")
ERRORS = {
    503: (NUM := CellError("#NUM!")),
    519: (VALUE := CellError("#VALUE!")),
    521: (NULL := CellError("#NULL!")),
    524: (REF := CellError("#REF!")),
    525: (NAME := CellError("#NAME?")),
    532: (DIV0 := CellError("#DIV/0!")),
    32767: (NA := CellError("#N/A")),
}
FILTERS = {".ods": "calc8", ".fods": "OpenDocument Spreadsheet Flat XML", ".xlsx": "Calc MS Excel 2007 XML"}
ALL_CONTENTS_AND_FORMATS = 1023
# Where a formula goes when a test doesn't care: to the right of any test's inputs.
OUTPUT = "H1"


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def py(code, *arguments):
    """The formula that runs `code`."""
    return "=PY(" + ";".join([quoted(code), *arguments]) + ")"


class Book:
    def __init__(self, office, document):
        assert document is not None, "the office could not load the workbook"
        self.office = office
        self.document = document
        self.sheet = document.Sheets.getByIndex(0)

    def range(self, address, shape=None):
        """The range at `address`, or the one of `shape` (rows, columns) that starts there."""
        cells = self.sheet.getCellRangeByName(address)
        if shape is None:
            return cells
        corner = cells.RangeAddress
        left, top = corner.StartColumn, corner.StartRow
        return self.sheet.getCellRangeByPosition(left, top, left + shape[1] - 1, top + shape[0] - 1)

    def define(self, name, content):
        """Gives a name to a range or an expression, for the whole workbook."""
        self.document.NamedRanges.addNewByName(name, content, self.range("A1").CellAddress, 0)

    def enter(self, address, typed):
        """Enters a formula, number or text as if typed."""
        self.range(address).setFormula(typed)

    def enter_array(self, address, formula, shape=None):
        self.range(address, shape).setArrayFormula(formula)

    def fill(self, address, rows):
        """Writes numbers and text as they are, from `address` on. "" leaves a cell empty."""
        self.range(address, (len(rows), len(rows[0]))).setDataArray(tuple(map(tuple, rows)))

    def values(self, address, shape=None):
        """Rows of float, str ("" for a blank) or CellError."""
        cells = self.range(address, shape)

        def error_at(row, column):
            code = cells.getCellByPosition(column, row).getError()
            return ERRORS.get(code, CellError(f"Err:{code}"))

        return [
            [error_at(row, column) if value is None else value for column, value in enumerate(values)]
            for row, values in enumerate(cells.getDataArray())
        ]

    def value(self, address):
        return self.values(address)[0][0]

    def evaluate(self, formula, shape=None):
        """The value of a plain formula, or the rows of an array formula of `shape`. It stays until the next one."""
        self.clear("H1:AMJ1048576")
        if shape is None:
            self.enter(OUTPUT, formula)
            return self.value(OUTPUT)
        self.enter_array(OUTPUT, formula, shape)
        return self.values(OUTPUT, shape)

    def run(self, code, *arguments):
        """The value of code that must not fail."""
        value = self.evaluate(py(code, *arguments))
        assert value != VALUE, self.failures()
        return value

    def failure_of(self, code, *arguments):
        """The failure (Address, Message, Traceback) of code that must give #VALUE!."""
        assert self.evaluate(py(code, *arguments)) == VALUE
        (failure,) = self.failures()
        return failure

    def failures(self):
        found = self.office.service("org.pyforcalc.Workbooks").getFailures(self.document)
        return [Failure(failure.Address, failure.Message, failure.Traceback) for failure in found]

    def settle(self):
        """Spills, formats and pictures follow a calculation by themselves; this spares a test the wait."""
        self.office.service("org.pyforcalc.Workbooks").settle(self.document)

    def worker(self):
        return int(self.run("import os; os.getpid()"))

    def recalculate(self):
        self.document.calculateAll()

    def clear(self, address=None):
        (self.range(address) if address else self.sheet).clearContents(ALL_CONTENTS_AND_FORMATS)

    def save_as(self, path):
        self.document.storeToURL(Path(path).as_uri(), properties(FilterName=FILTERS[Path(path).suffix]))

    def close(self):
        if self.document is not None:
            document, self.document = self.document, None
            document.close(True)
