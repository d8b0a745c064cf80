"""Chooses steps at random, aimed at what the workbook holds."""

import random

from areas import Cell
from formulas import ARGUMENTS, FIRST_SHEET, HANDLES, KINDS, OBJECT_NAME, RANGE_NAMES, SPILLS, UNIQUE, WITHOUT_PYTHON

STEPS = {
    "enter": 24,
    "type": 24,
    "block": 4,
    "unseen": 2,
    "manual": 4,
    "clear": 6,
    "fill": 2,
    "move": 3,
    "copy": 2,
    "insert": 3,
    "delete": 2,
    "sheet": 2,
    "show": 2,
    "format": 3,
    "recalculate": 2,
    "undo": 5,
    "kill": 1,
    "reopen": 1,
}
ALWAYS = ("enter", "type", "plain")
# What --without and --only take.
FEATURES = [name for name in (*STEPS, *KINDS, *ARGUMENTS, "names") if name not in ALWAYS]
MOST_FORMULAS = 24
FEW_FEATURES = 12  # so few were picked on purpose


class Chooser:
    """Each workbook leaves out some features by chance, so that the others meet more often."""

    features, weights, most_formulas = FEATURES, STEPS, MOST_FORMULAS

    def __init__(self, seed, without):
        self._random = random.Random(seed)
        share = self._random.choice([0.4, 0.7, 1])
        wanted = [feature for feature in FEATURES if feature not in without]
        chosen = {feature for feature in wanted if self._random.random() < share or len(wanted) < FEW_FEATURES}
        self._features = chosen | set(ALWAYS)
        if self._features.isdisjoint(KINDS) or "column" in wanted:
            self._features.add("column")
        self._tag = 0
        self._queued = ["share"] if "writer" in self._features else []

    def next_step(self, model):
        self._model = model
        if self._queued:
            return self._queued.pop(0)
        weights = {name: weight for name, weight in self.weights.items() if name in self._features}
        count = len(model.twin.formulas)
        weights["enter"] *= 4 if count < 5 else count < self.most_formulas
        (name,) = self._random.choices(list(weights), list(weights.values()))
        make = getattr(self, f"_{name}", None)
        return make() if make else name

    def _pick(self, options):
        return self._random.choice(list(options))

    def _chance(self, share):
        return self._random.random() < share

    def _some_sheet(self):
        return FIRST_SHEET if self._chance(0.5) else self._pick(self._model.twin.sheets)

    def _some_cell(self, columns=range(1, 6)):
        return Cell(self._some_sheet(), self._random.randrange(10), self._pick(columns))

    def _formula_cell(self):
        formulas = self._model.twin.formulas
        return self._pick(formulas) if formulas and self._chance(0.8) else self._some_cell()

    def _input(self):
        sources = [formula.source for formula in self._model.twin.formulas.values() if formula.source]
        read = [cell for source in sources if source.left == 0 for cell in source.cells() if cell.column == 0]
        return self._pick(read) if read and self._chance(0.9) else Cell(FIRST_SHEET, self._random.randrange(6), 0)

    def _source(self, cell, kind):
        earlier = [(each, f) for each, f in self._model.twin.formulas.items() if each.column < cell.column]
        if kind != "restless" and earlier and self._chance(0.6):
            each, formula = self._pick(earlier)
            if formula.kind in SPILLS and self._chance(0.8):
                height, width = SPILLS[formula.kind]
                return each.area(height + 1, min(width, cell.column - each.column))
            return each.area()
        return Cell(FIRST_SHEET, self._random.randrange(6), 0).area(self._pick([1, 1, 1, 3]))

    def _reference(self, cell, source):
        return ("" if source.sheet == cell.sheet else f"${source.sheet}.") + source.address(self._pick(["", "$"]))

    def _enter(self):
        kinds = [kind for kind in KINDS if kind in self._features]
        kind = self._pick(kinds + [kind for kind in kinds if kind in ("column", "draw", "witness")])
        cell = self._some_cell()
        source = self._source(cell, kind)
        reference = self._reference(cell, source)
        passing = "plain"
        if kind not in (*WITHOUT_PYTHON, *HANDLES, "restless") and self._chance(0.35):
            passing = self._pick(each for each in ARGUMENTS if each in self._features)
        if passing == "compared" and kind not in SPILLS:
            passing = "plain"
        if passing == "compared":
            reference = self._reference(cell, Cell(FIRST_SHEET, self._random.randrange(3), 0).area(4))
        elif kind == "named":
            reference = OBJECT_NAME
        elif "names" in self._features and self._chance(0.1):
            reference = self._pick(RANGE_NAMES)
        is_single = kind in (*UNIQUE, "array") or passing == "compared" or SPILLS.get(kind, (1,))[0] > 1
        is_single |= source.shape != (1, 1) and self._chance(0.6)  # a column of these rules out Undo
        area = cell.area(1 if is_single else self._pick([1, 1, 3]))
        self._tag += 2
        if kind == "writer":
            reader = cell._replace(column=cell.column + 1)
            self._queued.append(f"enter {reader} reader {self._tag + 1} plain {cell.area().address()}")
        return f"enter {area} {kind} {self._tag} {passing} {reference}"

    def _assignments(self):
        return " ".join(f"{self._input()}={self._random.randrange(10)}" for _ in range(self._pick([1, 1, 1, 2, 3])))

    def _type(self):
        return f"type {self._assignments()}"

    def _unseen(self):
        return f"unseen {self._assignments()}"

    def _manual(self):
        return f"manual {self._assignments()}"

    def _block(self):
        """Types where a spill may want to go, or over a formula."""
        cell = self._formula_cell()
        cell = cell._replace(row=cell.row + self._random.randrange(5))
        return f"type {cell}={self._pick(['mine', '6'])}"

    def _clear(self):
        used = [cell for cell in self._model.twin.texts if cell.column > 0]
        return f"clear {self._pick(used) if used and self._chance(0.9) else self._input()}"

    def _fill(self):
        return f"fill {self._formula_cell().area(self._random.randint(2, 4))}"

    def _source_and_target(self):
        cell = self._formula_cell() if self._chance(0.8) else self._input()
        return f"{cell.area(self._pick([1, 1, 2]), self._pick([1, 1, 2]))} {self._some_cell([cell.column])}"

    def _move(self):
        return f"move {self._source_and_target()}"

    def _copy(self):
        return f"copy {self._source_and_target()}"

    def _insert(self):
        return f"insert {self._pick(['row', 'row', 'column'])} {self._some_cell()}"

    def _delete(self):
        return f"delete {self._pick(['row', 'row', 'column'])} {self._some_cell()}"

    def _sheet(self):
        action = self._pick(["add", "copy", "rename", "front", "remove"])
        self._tag += 2
        old, new = self._pick(self._model.twin.sheets), f"Sheet_{self._tag}"
        return f"sheet {action} " + {"add": new, "copy": f"{old} {new}", "rename": f"{old} {new}"}.get(action, old)

    def _show(self):
        return f"show {self._pick(self._model.twin.sheets)}"

    def _format(self):
        cell = self._formula_cell() if self._chance(0.8) else self._input()
        return f"format {cell.area(self._pick([1, 1, 3]))} {self._pick(['percent', 'percent', 'general'])}"

    def _undo(self):
        count = self._pick([1, 1, 2, 3])
        between = ["recalculate"] if "recalculate" in self._features and self._chance(0.2) else []
        self._queued += ["undo"] * (count - 1) + between + ["redo"] * self._random.randint(0, count)
        return "undo"

    def _reopen(self):
        return f"reopen {self._pick(['ods', 'xlsx'])}"
