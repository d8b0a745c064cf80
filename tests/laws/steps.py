"""What a user does. A step is a line of text: the name of a method of `Steps`, then its arguments.

A step is done to the workbook under test and to its twin. One that doesn't fit the workbook, as happens while a script
shrinks, raises `Unfit` and changes nothing.
"""

import re
import time
from dataclasses import dataclass
from typing import Optional

import uno
from areas import Area
from formulas import FIRST_SHEET, UNIQUE, Formula
from views import COLUMNS, ROWS

CONTENTS = 1 | 2 | 4 | 16
FORMAT_KEYS = {"percent": 10, "general": 0}
TO_BOTTOM = uno.Enum("com.sun.star.sheet.FillDirection", "TO_BOTTOM")
LAST_ROW, LAST_COLUMN = ROWS - 6, COLUMNS - 4  # leaves room for any spill
MOST_SHEETS = 3
PAUSE_SECONDS = 0.2


class Unfit(Exception):
    pass


@dataclass
class Effect:
    """What a step lets Calc and the extension compute."""

    edits: int = 1
    typed: tuple = ()
    early_edits: int = 0  # before F9; Calc computes an array after each if anything reads it
    is_recalculation: bool = False
    moves_cells: bool = False
    is_undo: bool = False
    is_pause: bool = False
    computes_anything: bool = False
    formatted: Optional[Area] = None


def require(condition):
    if not condition:
        raise Unfit


class Steps:
    def __init__(self, session):
        self._session = session
        self._model = session.model
        self._both = (session.twin, session.subject)  # the twin first, to meet Calc's own faults

    def _area(self, text):
        area = Area.parse(text)
        require(area.sheet in self._model.twin.sheets and area.bottom <= LAST_ROW and area.right <= LAST_COLUMN)
        return area

    def _with_whole_spills(self, area):
        while cut := [spill for spill in self._model.areas.values() if area.cuts(spill)]:
            area = area.joined(cut[0])
        return area

    def _writable(self, area):
        """Calc refuses to change a part of an array."""
        require(area.bottom <= LAST_ROW and area.right <= LAST_COLUMN)
        require(not any(area.meets(spill) for spill in self._model.areas.values() if spill.shape != (1, 1)))
        return area

    def _require_copyable(self, area):
        formulas = self._model.twin.formulas.items()
        require(not any(formula.kind in UNIQUE and area.meets(cell.area()) for cell, formula in formulas))

    def _require_clear_of_filled_columns(self, *areas):
        """Calc itself throws, or stops computing a formula, if a move or fill splits a filled column or its inputs."""
        formulas = self._model.twin.formulas
        for cell, formula in formulas.items():
            neighbours = [formulas.get(cell._replace(row=cell.row + step)) for step in (-1, 1)]
            if any(each and each.kind == formula.kind for each in neighbours):
                require(not any(area.meets(each) for area in areas for each in (cell.area(), formula.source) if each))

    def _moved(self, are_sheets_the_same=True, **more):
        for workbook in self._both:
            workbook.find_sheets(are_sheets_the_same)
        return Effect(moves_cells=True, **more)

    def _assignments(self, texts):
        pairs = [text.split("=") for text in texts]
        return [(self._writable(self._area(place)).first, value) for place, value in pairs]

    def _type(self, assignments):
        for workbook in self._both:
            for cell, value in assignments:
                workbook.cell(cell).setFormula(value)
        return Effect(edits=len(assignments), typed=tuple(cell for cell, _ in assignments))

    def type(self, *assignments):
        """`type Data.A1=3 Data.A2=4`, with no look in between."""
        return self._type(self._assignments(assignments))

    def unseen(self, *assignments):
        """The same, and nothing reads the workbook for a moment."""
        effect = self.type(*assignments)
        time.sleep(PAUSE_SECONDS)
        return effect

    def _turn_autocalculate_off(self):
        for workbook in self._both:
            # F9 also computes the cell under the cursor.
            workbook.controller.select(workbook.controller.getActiveSheet().getCellByPosition(0, 0))
            workbook.document.enableAutomaticCalculation(False)
        self._session.is_manual = True

    def manual(self, *assignments):
        """The same with AutoCalculate off, then F9. Nothing is read in between: that would compute arrays."""
        typed = self._assignments(assignments)
        self._turn_autocalculate_off()
        effect = self._type(typed)
        time.sleep(PAUSE_SECONDS)
        for workbook in self._both:
            workbook.document.calculate()
        return Effect(typed=effect.typed, early_edits=effect.edits)

    def enter(self, place, kind, tag, passing, reference):
        """`enter Data.B1:B3 column 7 plain A1`. Relative references shift from row to row."""
        area = self._writable(self._area(place))
        require(all(sheet in self._model.twin.sheets for sheet in re.findall(r"(\w+)\.", reference)))
        require(kind not in ("writer", "reader") or self._session.is_shared)
        formulas = [Formula(kind, int(tag), passing, _shifted(reference, n)) for n in range(area.shape[0])]
        for workbook, spell in zip(self._both, (Formula.for_twin, Formula.for_subject)):
            for cell, formula in zip(area.cells(), formulas):
                if formula.is_entered_as_array:
                    workbook.cell(cell).setArrayFormula(spell(formula))
                else:
                    workbook.cell(cell).setFormula(spell(formula))
        return Effect(edits=len(formulas))

    def clear(self, place):
        area = self._with_whole_spills(self._area(place))
        for workbook in self._both:
            workbook.range(area).clearContents(CONTENTS)
        return Effect()

    def fill(self, place):
        """Fills down from the first row."""
        area = self._writable(self._area(place))
        self._require_copyable(area.first.area(1, area.shape[1]))
        self._require_clear_of_filled_columns(area)
        require(not any(self._model.subject.texts.get(cell, "").startswith("{") for cell in area.cells()))
        for workbook in self._both:
            workbook.range(area).fillAuto(TO_BOTTOM, 1)
        return self._moved()

    def _transfer(self, method, source, target):
        source = self._with_whole_spills(self._area(source))
        target = self._area(target).first._replace(column=source.left).area(*source.shape)
        require(source != target)
        self._writable(target)
        if method == "copyRange":
            self._require_copyable(source)
            self._require_clear_of_filled_columns(target)
        else:
            self._require_clear_of_filled_columns(source, target)
        for workbook in self._both:
            corner = workbook.cell(target.first).getCellAddress()
            getattr(workbook.sheet(source.sheet), method)(corner, workbook.range(source).getRangeAddress())
        return self._moved()

    def move(self, source, target):
        """`move Data.B1:B2 Other.B5`. Cells keep their columns, so that no reference becomes circular."""
        return self._transfer("moveRange", source, target)

    def copy(self, source, target):
        return self._transfer("copyRange", source, target)

    def _change_lines(self, method, lines, place):
        cell = self._area(place).first
        line = cell._replace(column=0).area(1, COLUMNS) if lines == "row" else cell._replace(row=0).area(ROWS, 1)
        require(not any(map(line.cuts, self._model.areas.values())))
        # Calc revives a deleted reference when lines come back near it, but not in a formula that was entered again.
        require(all(formula.source or formula.kind == "named" for formula in self._model.twin.formulas.values()))
        if method == "insertByIndex":
            used = [each for each in self._model.twin.texts if each.sheet == cell.sheet]
            require(all(each.row < LAST_ROW if lines == "row" else each.column < LAST_COLUMN for each in used))
        for workbook in self._both:
            sheet = workbook.sheet(cell.sheet)
            getattr(sheet.getRows() if lines == "row" else sheet.getColumns(), method)(getattr(cell, lines), 1)
        return self._moved()

    def insert(self, lines, place):
        """`insert row Data.B3`, or `column`."""
        return self._change_lines("insertByIndex", lines, place)

    def delete(self, lines, place):
        return self._change_lines("removeByIndex", lines, place)

    def sheet(self, action, name, other=""):
        """`sheet add New`, `copy Old New`, `rename Old New`, `front Old` or `remove Old`."""
        sheets = self._model.twin.sheets
        # Names refer to the first sheet, and Calc gives its copy names of its own.
        require(name != FIRST_SHEET and (name in sheets) != (action == "add") and other not in sheets)
        require(action not in ("add", "copy") or len(sheets) < MOST_SHEETS)
        # Calc renames any picture on a sheet that it moves, in Undo steps of their own. The twin has no pictures.
        require(action != "front" or not self._session.subject.sheet(name).getDrawPage().getCount())
        if action == "copy":
            self._require_copyable(Area(name, 0, 0, ROWS, COLUMNS))
        for workbook in self._both:
            {
                "add": lambda w: w.sheets.insertNewByName(name, len(sheets)),
                "copy": lambda w: w.sheets.copyByName(name, other, len(sheets)),
                "rename": lambda w: w.sheet(name).setName(other),
                "front": lambda w: w.sheets.moveByName(name, 0),
                "remove": lambda w: w.sheets.removeByName(name),
            }[action](workbook)
        return self._moved(are_sheets_the_same=False)

    def show(self, name):
        require(name in self._model.twin.sheets)
        for workbook in self._both:
            workbook.controller.setActiveSheet(workbook.sheet(name))
        return Effect()

    def format(self, place, name):
        """`format Data.B1 percent`, or `general`."""
        area = self._area(place)
        # The extension formats a result when it is computed, so General would stay until then.
        require(name != "general" or not any(map(area.meets, self._model.typed.values())))
        for workbook in self._both:
            workbook.range(area).setPropertyValue("NumberFormat", FORMAT_KEYS[name])
        return Effect(formatted=area)

    def recalculate(self):
        for workbook in self._both:
            workbook.document.calculateAll()
        self._session.doubts.has_lost_names = False
        return Effect(is_recalculation=True)

    def _rewind(self, method):
        require(self._model.twin.history[method.title()])
        # Calc itself stops computing a filled column that reads ranges, if Undo takes one of its cells.
        formulas = self._model.twin.formulas
        for cell, formula in formulas.items():
            below = formulas.get(cell._replace(row=cell.row + 1))
            require(not (below and below.tag == formula.tag and formula.source and formula.source.shape != (1, 1)))
        self._session.doubts.runs_before_undo = len(self._session.runs)
        for workbook in self._both:
            getattr(workbook.history, method)()
        return self._moved(are_sheets_the_same=False, is_undo=True)

    def undo(self):
        return self._rewind("undo")

    def redo(self):
        return self._rewind("redo")

    def kill(self):
        require(self._session.kill_worker())
        return Effect()

    def reopen(self, suffix):
        """`reopen ods`, or `xlsx`."""
        # A move can leave a reference whose sheet is relative, which .xlsx can't hold. The twin would keep it.
        references = [formula.reference for formula in self._model.twin.formulas.values()]
        require(suffix != "xlsx" or not any(re.match(r"\w+\.", reference) for reference in references))
        self._session.reopen(suffix)
        return Effect(computes_anything=True)

    def share(self):
        """Turns the shared namespace on."""
        require(not self._session.is_shared)
        self._session.share_namespace()
        return Effect(computes_anything=True)

    def pause(self):
        time.sleep(2 * PAUSE_SECONDS)
        return Effect(is_pause=True)


def _shifted(reference, rows):
    return re.sub(r"\b([A-Z])(\d+)", lambda match: f"{match[1]}{int(match[2]) + rows}", reference)
