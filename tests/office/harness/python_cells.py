"""What the tests of Python cells and functions share. An address may name its sheet, as in Data.B2."""

from .book import Book, quoted
from .spills import array_at

WORKBOOKS = "org.pyforcalc.Workbooks"
# `ran('a')` in a cell's code notes that it ran.
COUNTING_SCRIPT = "import sys\ndef ran(tag):\n    sys.ran = getattr(sys, 'ran', '') + tag\n"
SALES = [
    ["day", "shop", "item", "units", "paid"],
    ["=DATE(2023;11;5)", "north", "pen", "3", "=TRUE()"],
    ["=DATE(2023;12;9)", "south", "ink", "5", "=FALSE()"],
    ["=DATE(2024;1;15)", "north", "ink", "3", "=TRUE()"],
    ["=DATE(2024;3;9)", "east", "pen", "8", "=TRUE()"],
]


def cell(code, holds_object=False):
    """A Python cell as it is typed. Calc takes no string of more than 1,024 characters."""
    pieces = "&".join(quoted(code[start : start + 900]) for start in range(0, len(code), 900))
    return f"=PY.CELL({pieces}{';1' if holds_object else ''})"


class Notebook:
    def __init__(self, book):
        self.book = book
        self.document = book.document

    def _on_sheet(self, address):
        sheet, _, cells = address.rpartition(".")
        book = Book(self.book.office, self.document)
        if sheet:
            if not self.document.Sheets.hasByName(sheet):
                self.document.Sheets.insertNewByName(sheet, self.document.Sheets.Count)
            book.sheet = self.document.Sheets.getByName(sheet)
        return book, cells

    def range(self, address):
        book, cells = self._on_sheet(address)
        return book.range(cells)

    def __setitem__(self, address, typed):
        """Takes what is typed into one cell, or rows of that. It replaces a whole spill."""
        book, first = self._on_sheet(address)
        if isinstance(typed, list):
            for row, texts in enumerate(typed):
                for column, text in enumerate(texts):
                    book.range(first, (len(typed), len(texts))).getCellByPosition(column, row).setFormula(str(text))
            return
        if book.range(first).getArrayFormula():
            self.spill(address).clearContents(16)
        book.enter(first, str(typed))

    def spill(self, address):
        book, first = self._on_sheet(address)
        corner = book.range(first).CellAddress
        area = array_at(book.sheet, corner.Column, corner.Row)
        return book.sheet.getCellRangeByPosition(area.StartColumn, area.StartRow, area.EndColumn, area.EndRow)

    def __getitem__(self, address):
        """Settles. One value, or the rows of the spill there."""
        self.book.settle()
        book, first = self._on_sheet(address)
        cells = self.spill(address)
        rows = book.values(first, (cells.Rows.Count, cells.Columns.Count))
        return rows[0][0] if len(rows) == 1 == len(rows[0]) else rows

    def formula(self, address):
        self.book.settle()
        return self.range(address).Formula.replace("ORG.PYFORCALC.ADDIN.", "PY.")

    def why(self, address):
        """The message of a cell that has failed."""
        full = address if "." in address else f"{self.document.Sheets.getByIndex(0).Name}.{address}"
        return {failure.Address: failure.Message for failure in self.book.failures()}[full]

    def set_script(self, script):
        self.book.office.service(WORKBOOKS).setInitializationScript(self.document, script)

    def take_runs(self):
        """With COUNTING_SCRIPT: the tags that have run since the last time, in order."""
        self.book.settle()
        self["Z99"] = "=PY(\"import sys; sys.__dict__.pop('ran', '')\")"
        tags = self.range("Z99").String
        self["Z99"] = ""
        return tags

    def reopened(self, path):
        self.book.save_as(path)
        self.book.close()
        return Notebook(self.book.office.open(path))
