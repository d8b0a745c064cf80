"""What each cell of a notebook must show, and which cells an input's edit may run.

As in model.py, a reference gives what its cell shows, which without a circle amounts to a fresh full calculation.
"""

from collections import Counter

from model import REF, Violation
from notebook_formulas import PYTHON_CELLS
from notebook_script import num, twice, up_to
from plain_python import ANY_DRAW, SCRIPT, PlainPython, as_python, parsed
from views import ERROR

# The names that can share objects, and those of them through which functions run. See notebook_choices.py.
SHARING = {"a", "b", "c", "d", "p", "Box", "f", "g"}
CALLING = {"p", "Box", "f", "g"}
ANYTHING = object()


def reached(edges, starts):
    """What one or more edges lead to."""
    found, waiting = set(), list(starts)
    while waiting:
        new = edges.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


class NotebookModel:
    """Checks the view of the workbook under test against the twin's. Raises Violation."""

    def __init__(self, subject, twin):
        self.subject, self.twin = subject, twin
        self._entries = entries = twin.formulas
        self._check_user_cells()
        self.areas = {cell: self._area(cell) for cell in entries}
        self._filled = {cell for area in self.areas.values() for cell in area.cells()} | twin.texts.keys()
        for cell in subject.texts.keys() - self._filled:
            raise Violation(1, "stray cell", f"{cell} should be blank, and holds {subject.texts[cell]!r}")
        self._codes = {
            cell: parsed(entry.filled_in(f"xl{tuple(source or ())}" for source in entry.sources))
            for cell, entry in entries.items()
            if entry.kind in PYTHON_CELLS
        }
        self.referred = {cell: self._formulas_at(entry.sources) for cell, entry in entries.items()}
        self._in_functions = {name for code in self._codes.values() for name in code.in_functions}
        self.circles = self._possible_circles()
        objects = {cell for cell, entry in entries.items() if entry.kind == "object"}
        self.ran = PlainPython(self._codes, objects, subject.values, self._gives_up).ran
        self.needs = {
            cell: self.referred[cell] | (self.ran[cell].needs if cell in self.ran else set()) for cell in entries
        }
        for cell, entry in entries.items():
            self._check_result(cell, entry, self._result(cell, entry))

    def _check_user_cells(self):
        if self.subject.sheets != self.twin.sheets:
            raise Violation(6, "wrong sheets", f"expected {self.twin.sheets}, found {self.subject.sheets}")
        for cell, text in self.twin.texts.items():
            entry, found = self._entries.get(cell), self.subject.texts.get(cell, "")
            if not entry:
                is_kept = found == text
            else:
                is_kept = found.startswith(("=", "{=")) and (entry.kind == "formula" or f"ran({entry.tag}," in found)
            if not is_kept:
                raise Violation(6, "lost cell", f"{cell} should hold {text!r}, and holds {found!r}")
            if entry and entry.kind in PYTHON_CELLS and "AT(" not in found:
                raise Violation(1, "not completed", f"{cell} holds {found!r}", entry.tag)

    def _area(self, cell):
        """What the formula fills now."""
        text, height = self.subject.texts[cell], 1
        while text.startswith("{"):
            below = cell._replace(row=cell.row + height)
            if below in self.twin.texts or self.subject.texts.get(below) != text:
                break
            height += 1
        return cell.area(height)

    def _formulas_at(self, places):
        areas = [place.area() for place in places if place]
        return {cell for cell, entry in self._entries.items() if any(map(entry.reach(cell).meets, areas))}

    def _may_use(self, code):
        names = code.reads | code.sets
        if names & SHARING:
            names |= SHARING | self._in_functions
        return names

    def _possible_circles(self):
        """The cells that may be in a circle or behind one, judged by their text. They may fail, but not be wrong."""
        edges = {cell: set(referred) for cell, referred in self.referred.items()}
        writers, certain, hiding = {}, set(), set()
        for cell, code in self._codes.items():
            used = self._may_use(code)
            for name in writers if code.hides else used:
                edges[cell] |= writers.get(name, set())
            edges[cell] |= hiding
            for name in used - certain:
                if name in code.reads or name not in code.defines:
                    edges[cell].update(
                        [c for c, other in self._codes.items() if name in other.defines and c != cell][-1:]
                    )
            for name in code.sets | (used & {*SHARING, "random"}):
                writers.setdefault(name, set()).add(cell)
            certain |= code.sets
            hiding |= {cell} if code.hides else set()
        circling = {cell for cell in edges if cell in reached(edges, [cell])}
        return {cell for cell in edges if reached(edges, [cell]) & circling}

    def _gives_up(self, cell, spoiled):
        """Where the contract allows both a failure and a value, the cell's own choice counts."""
        entry, code = self._entries[cell], self._codes[cell]
        if None in entry.sources:
            return True
        if self.subject.values.get(cell, "") is not ERROR:
            return False
        if self._is_crowded(cell) and self.subject.error_code(cell) == REF:  # blocked, and has its variables
            return False
        used = code.reads | (code.sets if "if " in entry.code or "for " in entry.code else set())
        if used & CALLING:
            used |= self._in_functions
        return cell in self.circles or bool(spoiled if code.hides else spoiled & used)

    def _is_crowded(self, cell):
        return any(
            each in self._filled and not self.areas[cell].meets(each.area())
            for each in self._entries[cell].reach(cell).cells()
        )

    def _result(self, cell, entry):
        if cell in self.ran:
            return self.ran[cell].value
        (source,) = entry.sources
        shown = self.subject.values.get(source, "")
        if source is None or shown is ERROR or (cell in self.circles and self.subject.values.get(cell, "") is ERROR):
            return ERROR
        is_object = isinstance(shown, str) and source in self.ran and self._entries[source].kind == "object"
        value = self.ran[source].value if is_object else as_python(shown)
        if entry.kind == "py":
            return eval(entry.filled_in(["data"]), {**SCRIPT, "data": value})
        if "SPILL" in entry.code:
            if source not in self.areas:
                return ANYTHING
            return sum(num(self.subject.values.get(each, "")) for each in self.areas[source].cells())
        return {"N(<>)+1": lambda _: num(shown) + 1, "TWICE(<>)+1": lambda v: twice(v) + 1, "UP_TO(<>)": up_to}[
            entry.code
        ](value)

    def _check_result(self, cell, entry, result):
        found = [self.subject.values.get(each, "") for each in self.areas[cell].cells()]
        if result is ANYTHING:
            return
        if result is ERROR:
            is_right = all(each is ERROR for each in found) if cell in self.ran else found[0] is ERROR
        elif result is ANY_DRAW:
            is_right = len(found) == 1 and isinstance(found[0], float)
        elif isinstance(result, list) and entry.kind == "object":
            is_right = len(found) == 1 and str(found[0]).startswith("list")
        else:
            wanted = result if isinstance(result, list) else [result]
            in_the_way = self._filled.intersection(cell.area(len(wanted)).cells()) - set(self.areas[cell].cells())
            is_right = all(each is ERROR for each in found) if in_the_way else found == wanted
        if not is_right:
            error = f" (None is error {self.subject.error_code(cell)})" if ERROR in found else ""
            expected = "an error" if result is ERROR else repr(result)
            detail = f"{cell}, {self.subject.texts[cell]!r}, should show {expected}, and shows {found}{error}"
            raise Violation(1, "wrong value", detail, entry.tag)


def run_limits(before, after, typed):
    """How often the code of each tag may run after an edit of the cells `typed`."""
    entries = after.twin.formulas
    readers = {}
    for model in (before, after):
        for cell, needed in model.needs.items():
            for each in needed:
                readers.setdefault(each, set()).add(cell)
    edited = {cell for cell, entry in entries.items() if not set(typed).isdisjoint(entry.sources)}
    affected = edited | reached(readers, edited)
    limits = Counter(entries[cell].tag for cell in affected)
    # A resize is a second edit for the formulas that refer to the spill, or are linked to it. And which cell a name
    # comes from can change with what a run did, which shows only afterwards.
    resized = {cell for cell in entries if before.areas[cell] != after.areas[cell]}
    again = {cell for cell in entries if after.needs[cell] & resized} | before.circles | after.circles
    again |= {cell for cell in entries if before.needs[cell] != after.needs[cell]}
    for cell in again | reached(readers, again):
        limits[entries[cell].tag] += len(entries)
    return limits
