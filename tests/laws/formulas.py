"""The kinds of formula, each spelled once for the workbook under test and once for its twin.

In the twin, a Python formula is a stand-in with the same reference. It draws a new number whenever Calc computes it,
and its label says what it stands for. So Calc itself tells the model where each formula is and what it refers to,
whatever has been filled, moved or undone.

A formula refers only to columns on its left, and results extend right and down, so no reference is circular.
"""

import re
from typing import NamedTuple, Optional

from areas import Area

FIRST_SHEET = "Data"
RANGE_NAMES = {"first": f"${FIRST_SHEET}.$A$1", "inputs": f"${FIRST_SHEET}.$A$1:$A$4"}
OBJECT_NAME, NAMED_OBJECT = "model", [[10], [20]]

# The largest result of each kind that spills, as (rows, columns).
SPILLS = {
    "column": (5, 1),
    "row": (1, 3),
    "table": (4, 2),
    "failing": (5, 1),
    "dates": (4, 1),
    "pair": (1, 2),
    "restless": (5, 1),
}
WITHOUT_PYTHON = ("sum", "array", "witness")
HANDLES = ("object", "range", "named")
KINDS = (*SPILLS, *WITHOUT_PYTHON, *HANDLES, "scalar", "slow", "logical", "draw", "nested", "picture", "writer")
# The model knows these by their tags, so they are never copied. A reader's tag follows its writer's.
UNIQUE = ("restless", "writer", "reader")
# These show which run made them.
STAMPED = ("draw", "pair", "restless")

# How the reference is passed.
ARGUMENTS = {
    "plain": "{}",
    "summed": "SUM({})+1",
    "compared": "({}>2)*3",
    "typed": "PY.RANGE({})",
    "boxed": 'PY.OBJECT("[[add_up(data)]]";{})',
    "volatile": "{};NOW()",
}
LABELLED = re.compile(r'COUNTA\("(\w+) (\d+) (\w+)";([^;)]+)')


class Formula(NamedTuple):
    kind: str
    tag: int  # copies share it
    passing: str
    reference: str
    source: Optional[Area] = None  # what the reference means, unless that is deleted

    @classmethod
    def from_twin(cls, text, sheet, names):
        kind, tag, passing, reference = LABELLED.search(text).groups()
        address = names.get(reference, reference)
        source = None if "#REF!" in address or kind == "named" else Area.parse(address, sheet)
        return cls(kind, int(tag), passing, reference, source)

    @property
    def is_entered_as_array(self):
        return self.kind == "array" or self.passing == "compared"

    @property
    def mark(self):
        """Text that the formula holds however the extension rewrites it."""
        return {"range": "RANGE(", "named": OBJECT_NAME}.get(self.kind, f"ran({self.tag},")

    def reach(self, cell):
        """What it may fill from `cell`."""
        return cell.area(*SPILLS.get(self.kind, (1, 1)))

    def for_twin(self):
        now = ";NOW()" if self.passing == "volatile" else ""
        label = f'0*COUNTA("{self.kind} {self.tag} {self.passing}";{self.reference}{now})'
        # N() keeps Calc from giving the cell the format of its input.
        return f"={label}+N(SUM({self.reference}))" if self.kind in ("sum", "array") else f"={label}+RAND.NV()"

    def for_subject(self):
        if self.kind in WITHOUT_PYTHON:
            return self.for_twin()
        run = f"ran({self.tag}, ranges[0])"
        arguments = ARGUMENTS[self.passing].format(self.reference)
        spill_mark = "   " if self.is_entered_as_array else ""
        return {
            "range": f"=PY.RANGE({self.reference})",
            "named": f"={OBJECT_NAME}",
            "object": f'=PY.OBJECT("held({run})";{arguments})',
            "nested": f'=SUM(PY("column({run})";{arguments}))',
            "writer": f"=PY(\"total{self.tag} = {run}.total; 'ok'\";{arguments})",
            "reader": f"=PY(\"recall({run}, globals().get('total{self.tag - 1}'))\";{arguments})",
        }.get(self.kind, f'=PY("{self.kind}({run})";{arguments}{spill_mark})')
