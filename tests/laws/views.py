"""Reads a workbook as a user sees it. It calls nothing of the extension."""

from functools import cached_property

import uno
from areas import Area, Cell
from formulas import RANGE_NAMES, Formula

ROWS, COLUMNS = 22, 11  # nothing lies beyond these
ERROR = None  # what Calc's data array holds for any error
UnoException = uno.getClass("com.sun.star.uno.Exception")


class Workbook:
    """An open document. It keeps its UNO objects, since fetching one costs more than reading a sheet."""

    def __init__(self, book):
        self.book, self.document = book, book.document
        self.sheets = self.document.Sheets
        self.history = self.document.UndoManager
        self.controller = self.document.CurrentController
        self._format_codes = {0: "General"}
        self._sheet_objects = {}
        self.find_sheets()

    def find_sheets(self, are_the_same=False):
        """Call it after anything that may have moved cells: ranges move with them."""
        if not are_the_same:
            self._sheet_objects = {name: self.sheets.getByName(name) for name in self.sheets.getElementNames()}
        self._ranges = {}
        self.grids = {name: self.range(Cell(name, 0, 0).area(ROWS, COLUMNS)) for name in self._sheet_objects}

    def sheet(self, name):
        return self._sheet_objects[name]

    def cell(self, cell):
        return self.range(cell.area())

    def range(self, area):
        if area not in self._ranges:
            sheet = self.sheet(area.sheet)
            self._ranges[area] = (
                sheet.getCellByPosition(area.left, area.top)
                if area.shape == (1, 1)
                else sheet.getCellRangeByPosition(area.left, area.top, area.right, area.bottom)
            )
        return self._ranges[area]

    def format_code(self, key):
        if key not in self._format_codes:
            self._format_codes[key] = self.document.NumberFormats.getByKey(key).FormatString
        return self._format_codes[key]


class View:
    """A workbook at one moment. Blank cells are left out. The properties are read when they are first used."""

    def __init__(self, workbook):
        self._workbook = workbook
        self.sheets = list(workbook.grids)
        self.values = self._read("getDataArray")
        self.texts = self._read("getFormulaArray")

    def _read(self, method):
        return {
            Cell(sheet, row, column): content
            for sheet, grid in self._workbook.grids.items()
            for row, line in enumerate(getattr(grid, method)())
            for column, content in enumerate(line)
            if content != ""
        }

    def error_code(self, cell):
        return self._workbook.cell(cell).getError()

    @cached_property
    def history(self):
        history = self._workbook.history
        return {"Undo": history.getAllUndoActionTitles(), "Redo": history.getAllRedoActionTitles()}

    def format_of(self, area):
        """The code of the format that all of `area` has, or None if they differ."""
        cells = self._workbook.range(area)
        if area.shape != (1, 1) and cells.getPropertyState("NumberFormat").value == "AMBIGUOUS_VALUE":
            return None
        return self._workbook.format_code(cells.getPropertyValue("NumberFormat"))

    @cached_property
    def formats(self):
        """The areas that have a format, with its code."""
        found = []
        for sheet, grid in self._workbook.grids.items():
            for ranges in grid.getUniqueCellFormatRanges():
                if key := ranges.getPropertyValue("NumberFormat"):
                    for a in ranges.getRangeAddresses():
                        area = Area(sheet, a.StartRow, a.StartColumn, a.EndRow, a.EndColumn)
                        found.append((area, self._workbook.format_code(key)))
        return found

    @cached_property
    def pictures(self):
        """The anchor and the width in pixels of each one that is visible."""
        try:
            return sorted(
                (shape.Anchor.AbsoluteName.replace("$", ""), shape.Graphic.SizePixel.Width)
                for sheet in self.sheets
                for shape in self._workbook.sheet(sheet).getDrawPage()
                if shape.Visible
            )
        except (AttributeError, UnoException) as error:  # as when one is removed while it is read
            return f"one that can't be read: {error}"

    @cached_property
    def formulas(self):
        """Of the twin only."""
        used = {name for name in RANGE_NAMES if any(name in text for text in self.texts.values())}
        names = {name: self._workbook.document.NamedRanges.getByName(name).Content for name in used}
        return {
            cell: Formula.from_twin(text, cell.sheet, names)
            for cell, text in self.texts.items()
            if text.startswith(("=", "{="))
        }
