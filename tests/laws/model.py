"""Laws 1, 5 and 6: what each cell must show.

Each formula is checked against the values that its inputs show. With no circular reference, that amounts to a fresh
full calculation, and it needs no guess at random numbers, or at which of two spills came first.
"""

import datetime
import math
import re

import cell_code
from cell_code import LOST, Run, add_up
from formulas import HANDLES, NAMED_OBJECT, SPILLS, STAMPED, WITHOUT_PYTHON
from views import ERROR

REF = 524
PERCENT = "0%"


class Violation(Exception):
    """`what` names the kind of fault, which shrinking keeps. `tag` is that of the formula concerned."""

    def __init__(self, law, what, detail, tag=None):
        super().__init__(f"law {law}, {what}: {detail}")
        self.what, self.tag = what, tag
        self.suspects = set()  # the tags of the formulas that may play a part


class Model:
    """Checks the view of the workbook under test against the twin's. Raises Violation.

    `runs` is the log, and `doubts` says what the workbook's past leaves open.
    """

    def __init__(self, subject, twin, runs, doubts):
        self.subject, self.twin, self.runs, self.doubts = subject, twin, runs, doubts
        self.areas = {}  # what each formula fills
        self.blocked = {}  # what it would fill
        self.typed = {}  # the areas of dates and logicals
        self.pictures = []  # the anchor and width of each
        self._check_user_cells()
        for cell, formula in sorted(twin.formulas.items(), key=lambda item: item[0].column):
            self._check_formula(cell, formula)
        self._check_the_rest_is_blank()
        self._check_stamps()

    def _check_user_cells(self):
        if self.subject.sheets != self.twin.sheets:
            raise Violation(6, "wrong sheets", f"expected {self.twin.sheets}, found {self.subject.sheets}")
        for cell, text in self.twin.texts.items():
            formula, found = self.twin.formulas.get(cell), self.subject.texts.get(cell, "")
            if formula and formula.kind not in WITHOUT_PYTHON:
                text, is_kept = formula.for_subject(), formula.mark.lower() in found.lower()
            else:
                # Files spell deleted references, and the sheet of a range's end, in their own ways.
                is_kept = _without_second_sheets(found) == _without_second_sheets(text) or (
                    "#REF!" in text and "#REF!" in found
                )
            if not is_kept:
                raise Violation(6, "lost cell", f"{cell} should hold {text!r}, and holds {found!r}")

    def _total(self, formula):
        """The sum of the argument as the code gets it, or ERROR if the code can't run."""
        if formula.kind == "named":
            return add_up(NAMED_OBJECT)
        if formula.source is None:
            return ERROR
        values = [self.subject.values.get(cell, 0) for cell in formula.source.cells()]
        if formula.passing == "typed" or formula.kind == "range":
            return add_up([values])
        if ERROR in values:
            return ERROR
        if formula.kind in WITHOUT_PYTHON or formula.passing == "summed":
            total = math.fsum(value for value in values if isinstance(value, float))
            return total if formula.kind in WITHOUT_PYTHON else int(total + 1)
        if formula.passing == "compared":
            return sum(3 for value in values if isinstance(value, str) or value > 2)
        handle = self.twin.formulas.get(formula.source.first)
        if len(values) == 1 and handle and handle.kind in HANDLES:
            total = self._total(handle)
            return add_up(cell_code.held(Run(0, 0, total, 0))) if handle.kind == "object" else total
        return add_up([values])

    def _check_formula(self, cell, formula):
        kind, shown = formula.kind, self.subject.values.get(cell, "")
        total = self._total(formula)
        self.areas[cell] = cell.area()
        if kind == "witness":
            is_right = formula.source is None or isinstance(shown, float)
        elif total is ERROR:
            is_right = shown is ERROR
        elif kind in HANDLES:
            is_right = isinstance(shown, str) and shown.startswith("Range " if kind == "range" else "list ")
        elif kind == "reader":
            if shown not in (expected := self._recalled(formula, shown)):
                self._fail(cell, formula, f"should show {expected[0]}, and shows {shown!r}")
            return
        else:
            self._check_result(cell, formula, self._result(cell, formula, total))
            return
        if not is_right:
            self._fail(cell, formula, f"shows {shown!r} for an input of {'an error' if total is ERROR else total}")

    def _recalled(self, reader, shown):
        writer = self.twin.formulas.get(reader.source.first)
        if not writer or writer.tag != reader.tag - 1:
            return [shown]  # nothing orders the two any more
        return [self._total(writer) * 2, *([LOST] if self.doubts.has_lost_names else [])]

    def _result(self, cell, formula, total):
        kind = formula.kind
        run = self._run_shown(cell, formula, total) if kind in STAMPED else Run(0, formula.tag, total, 0)
        if kind == "picture":
            self.pictures.append((str(cell), cell_code.picture_width(total)))
            return "Picture"
        if kind == "failing" and total % 3 == 0:
            return ERROR
        compute = {
            "sum": lambda run: run.total,
            "array": lambda run: run.total,
            "draw": lambda _: self.subject.values[cell],
            "slow": cell_code.scalar,
            "nested": lambda run: add_up(cell_code.column(run)),
            "writer": lambda _: "ok",
        }
        return (compute.get(kind) or getattr(cell_code, kind))(run)

    def _stamp(self, cell, formula):
        return self.subject.values.get(cell._replace(column=cell.column + (formula.kind == "pair")))

    def _run_shown(self, cell, formula, total):
        """The run whose result the cell shows, or, if it is blocked, may have."""
        own = [run for run in self.runs if run.tag == formula.tag and run.total == total]
        if own and self.subject.values.get(cell) is ERROR and formula.kind in SPILLS:
            if own[-1].serial >= self.doubts.runs_before_undo:
                return own[-1]
            return max(own, key=lambda run: len(cell_code.restless(run)))
        stamp = self._stamp(cell, formula)
        for run in own:
            if isinstance(stamp, float) and run.serial == int(stamp):
                return run
        return self._fail(cell, formula, f"shows {stamp!r}, which no run of its code gave for an input of {total}")

    def _check_result(self, cell, formula, result):
        rows = result if isinstance(result, list) else [[result]]
        area = cell.area(len(rows), len(rows[0]))
        cells = area.cells()
        # It may have given up on another size, before its input changed once more.
        if self.subject.values.get(cell) is ERROR and (
            len(cells) > 1
            or (formula.source and self._may_never_rest(formula) and self.subject.error_code(cell) == REF)
        ):
            self.blocked[cell] = area
            return
        expected = [_as_shown(value) for row in rows for value in row]
        found = [self.subject.values.get(each, "") for each in cells]
        if not all(map(_is_close, expected, found)):
            self._fail(cell, formula, f"should show {expected} in {area}, and shows {found}")
        for each in cells[1:]:
            if each in self.twin.texts or self.subject.texts.get(each) != self.subject.texts[cell]:
                self._fail(cell, formula, f"should fill {each}, which holds {self.subject.texts.get(each)!r}")
        self.areas[cell] = area
        if isinstance(rows[0][0], (bool, datetime.date)):
            self.typed[cell] = area

    def _check_the_rest_is_blank(self):
        filled = {cell for area in self.areas.values() for cell in area.cells()} | self.twin.texts.keys()
        for cell in self.subject.texts.keys() - filled:
            raise Violation(1, "stray cell", f"{cell} should be blank, and holds {self.subject.texts[cell]!r}")
        for cell, area in self.blocked.items():
            if filled.isdisjoint(area.cells()[1:]) and not self._may_never_rest(self.twin.formulas[cell]):
                self._fail(cell, self.twin.formulas[cell], f"shows an error, though {area} is free")
            if (code := self.subject.error_code(cell)) != REF:
                self._fail(cell, self.twin.formulas[cell], f"is blocked, and shows error {code} instead of #REF!")

    def _may_never_rest(self, formula):
        """Each resize computes volatile formulas again. If that changes its size or its input, it may give up."""
        if formula.passing == "volatile" and formula.kind in STAMPED:
            return True
        inputs = [other for cell, other in self.twin.formulas.items() if other.reach(cell).meets(formula.source)]
        return any(map(self._may_never_rest, (other for other in inputs if other.source)))

    def _check_stamps(self):
        owners = {}
        for cell, formula in self.twin.formulas.items():
            if formula.kind in STAMPED and self.subject.values[cell] is not ERROR:
                owner = owners.setdefault(self._stamp(cell, formula), cell)
                # Where Calc copies a formula with its value, the twin shows that too.
                if self.twin.values[owner] != self.twin.values[cell]:
                    raise Violation(2, "shared result", f"{owner} and {cell} show the result of one run", formula.tag)

    def check_pictures(self):
        if self.subject.pictures != sorted(self.pictures):
            raise Violation(1, "wrong pictures", f"expected {sorted(self.pictures)}, found {self.subject.pictures}")

    def check_formats(self, users, were_dates):
        """`users` are the twin's formats. `were_dates` are the areas of dates before an edit that moved nothing."""
        for area, code in users:
            if (found := self.subject.format_of(area)) != code:
                raise Violation(6, "lost format", f"{area} should have the format {code}, and has {found}")
        for area in self.typed.values():
            if self.subject.format_of(area) in ("General", None):
                for cell in area.cells():
                    if self.subject.format_of(cell.area()) == "General":
                        raise Violation(1, "wrong format", f"{cell} shows a date or logical as a number")
        for first, area in were_dates.items():
            if first in self.areas and first not in self.typed and self.twin.formulas[first].kind == "dates":
                for cell in set(area.cells()) & set(self.areas[first].cells()):
                    if self.subject.values[cell] is not ERROR and "YY" in self.subject.format_of(cell.area()):
                        raise Violation(1, "wrong format", f"{cell} shows a number as a date")

    def _fail(self, cell, formula, detail):
        law = 3 if formula.kind in WITHOUT_PYTHON else 1
        if self.subject.values.get(cell, "") is ERROR:
            detail += f" (None is error {self.subject.error_code(cell)})"
        raise Violation(law, "wrong value", f"{cell}, {formula.for_subject()}, {detail}", formula.tag)


def check_nothing_waits(subject, twin):
    """A headless office gives final values at the first look. Column A holds no formulas, so no errors either."""
    for cell, formula in twin.formulas.items():
        is_sound = formula.kind == "slow" and formula.source and formula.source.right == 0
        if is_sound and subject.values.get(cell, "") is ERROR:
            raise Violation(5, "not final", f"{cell}, {formula.for_subject()}, showed an error at first")


def _without_second_sheets(formula):
    return re.sub(r":\$?\w+\.", ":", formula)


def _as_shown(value):
    return (value - cell_code.NULL_DATE.date()).days if isinstance(value, datetime.date) else value


def _is_close(expected, found):
    if isinstance(expected, float) and isinstance(found, float):
        return math.isclose(expected, found)
    return expected == found
