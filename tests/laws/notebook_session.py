"""Plays steps on a notebook and its twin, and checks it against plain Python after each."""

import re
import time
from collections import Counter
from pathlib import Path

import cell_code
import notebook_script
import uno
from harness import interpreter
from harness.structs import properties
from model import Violation
from notebook_choices import NotebookChooser
from notebook_formulas import Entry, TwinView
from notebook_model import NotebookModel, run_limits
from session import LATE_SECONDS, Session
from steps import LAST_COLUMN, PAUSE_SECONDS, Effect, Steps, require
from views import View


class NotebookSteps(Steps):
    def _require_clear_of_filled_columns(self, *areas):
        formulas = self._model.twin.formulas
        for cell, entry in formulas.items():
            neighbours = [formulas.get(cell._replace(row=cell.row + step)) for step in (-1, 1)]
            if any(
                each and each.code == entry.code and (each.tag == entry.tag or each.kind == "formula")
                for each in neighbours
            ):
                require(not any(area.meets(each.area()) for area in areas for each in (cell, *entry.sources) if each))

    def _require_copyable(self, area):
        """A fill can revive a lost reference, and Calc itself then doesn't compute its formula after an edit."""
        require(all(entry.source or not area.meets(cell.area()) for cell, entry in self._model.twin.formulas.items()))

    def _entry(self, place, kind, tag, *words):
        entry = Entry.from_step(kind, tag, " ".join(words))
        require(all(sheet in self._model.twin.sheets for sheet in re.findall(r"(\w+)\.", " ".join(entry.references))))
        return self._writable(self._area(place)).first, entry

    def _write(self, cell, entry):
        self._session.twin.cell(cell).setFormula(entry.for_twin())
        self._session.subject.cell(cell).setFormula(entry.for_subject())

    def enter(self, *arguments):
        r"""`enter Data.B1 cell 7 k = num(<A1>)`. In the code, \n starts a line and \t indents it."""
        self._write(*self._entry(*arguments))
        return Effect()

    def enter_manually(self, *arguments):
        """The same with AutoCalculate off, then F9."""
        cell, entry = self._entry(*arguments)
        self._turn_autocalculate_off()
        self._write(cell, entry)
        time.sleep(PAUSE_SECONDS)
        for workbook in self._both:
            workbook.document.calculate()
        return Effect()

    def count(self, assignment):
        """Types an input as `type` does, and checks which cells run."""
        assignments = self._assignments([assignment])
        require(assignments[0][0] not in self._model.twin.formulas)
        self._session.start_counting()
        return self._type(assignments)

    def sort(self, place, direction):
        """`sort Data.A1:A4 up` sorts those rows by their first column."""
        area = self._writable(self._area(place)._replace(right=LAST_COLUMN))
        require(not any(self._model.subject.texts.get(cell, "").startswith("{") for cell in area.cells()))
        self._require_clear_of_filled_columns(area)
        key = uno.createUnoStruct("com.sun.star.table.TableSortField")
        key.IsAscending = direction == "up"
        keys = uno.Any("[]com.sun.star.table.TableSortField", (key,))
        for workbook in self._both:
            workbook.range(area).sort(properties(SortFields=keys, ContainsHeader=False))
        return self._moved()


class NotebookSession(Session):
    steps, chooser = NotebookSteps, NotebookChooser
    script_text = "\n".join(
        [
            *(Path(module.__file__).read_text() for module in (cell_code, notebook_script)),
            "twice, up_to = pyforcalc.function(twice), pyforcalc.function(up_to)",
        ]
    )

    def __enter__(self):
        self._office.set("Python/Interpreter", interpreter("bare"))
        self._is_counting = False
        return super().__enter__()

    def _first_model(self):
        return NotebookModel(View(self.subject), TwinView(self.twin))

    def _let_late_runs_end(self):
        while True:
            known = len(self.runs)
            time.sleep(LATE_SECONDS)
            self._read_log()
            if len(self.runs) == known:
                return

    def start_counting(self):
        self._let_late_runs_end()
        self._is_counting = True

    def _check(self, effect):
        before, known_runs = self.model, len(self.runs)
        twin = TwinView(self.twin)
        self.model = self._wait_until_right(lambda subject: NotebookModel(subject, twin))
        self._check_history(twin)
        if self._is_counting:
            self._is_counting = False
            self._check_runs(before, self.runs[known_runs:], effect)

    def _check_runs(self, before, runs, effect):
        limits = run_limits(before, self.model, effect.typed)
        for tag, count in Counter(run.tag for run in runs).items():
            # After a restart, the cells that an affected one takes names from run again too.
            if count > limits[tag] and not self.doubts.has_lost_names:
                law, what = (2, "run again") if limits[tag] else (3, "computed untouched")
                raise Violation(law, what, f"the code with tag {tag} ran {count} times, not {limits[tag]}", tag)

    def tags_behind(self, violation):
        """The tag of the formula that `violation` is about, and of those that it last needed."""
        entries = self.model.twin.formulas
        cells = {cell for cell, entry in entries.items() if entry.tag == violation.tag}
        while more := {each for cell in cells for each in self.model.needs[cell]} - cells:
            cells |= more
        return {violation.tag, *(entries[cell].tag for cell in cells)}
