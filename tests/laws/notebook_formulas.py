"""The formulas of a notebook. In the twin each is a plain formula that holds the code as text, and its references.

A reference is to a column on the left and a spill is one column wide, so only names can close a circle.
"""

import re
from functools import cached_property
from typing import NamedTuple

from areas import Area
from views import View

PYTHON_CELLS = ("cell", "object", "typed")
TALLEST_SPILL = 4
NOWHERE = Area("", 0, 0, 0, 0)
# In a step's code, <A1> or <Other.$A$1> is a reference. In `code` here, it is <>.
REFERENCE = re.compile(r"<((?:\w+\.)?\$?[A-Z]\$?\d+)>")
LABELLED = re.compile(r'COUNTA\("(\w+) (\d+) ([^"]*)"(.*)\)')


class Entry(NamedTuple):
    """`kind` is one of PYTHON_CELLS, `py` for PY with an argument, or `formula`, for which `code` is Calc's."""

    kind: str
    tag: int  # copies share it
    code: str
    references: tuple
    sources: tuple = ()  # the cells that they mean, and None for a deleted one

    @classmethod
    def from_step(cls, kind, tag, code):
        return cls(kind, int(tag), REFERENCE.sub("<>", code), tuple(REFERENCE.findall(code)))

    @classmethod
    def from_twin(cls, text, sheet):
        kind, tag, code, rest = LABELLED.search(text).groups()
        references = tuple(rest.split(";")[1:])
        sources = tuple(None if "#REF!" in each else Area.parse(each, sheet).first for each in references)
        return cls(kind, int(tag), code, references, sources)

    @property
    def source(self):
        """For the steps, which only ask whether a reference is lost."""
        return None if None in self.sources else NOWHERE

    @property
    def reference(self):
        """For the steps, which only ask whether a sheet is relative."""
        return next((each for each in self.references if re.match(r"\w+\.", each)), "")

    def reach(self, cell):
        return cell.area(TALLEST_SPILL if "up_to" in self.code.lower() else 1)

    def filled_in(self, texts):
        remaining = iter(texts)
        return re.sub("<>", lambda _: next(remaining), self.code).replace(r"\n", "\n").replace(r"\t", "    ")

    def _calcs_references(self):
        return [f"${each}" if "." in each else each for each in self.references]

    def for_twin(self):
        return "=COUNTA(" + ";".join([f'"{self.kind} {self.tag} {self.code}"', *self._calcs_references()]) + ")"

    def for_subject(self):
        if self.kind == "formula":
            return f"={self.filled_in(self._calcs_references())}"
        logged = f"ran({self.tag}, [])\n"
        if self.kind == "py":
            return f'=PY("{logged}{self.filled_in(["data"])}";{self._calcs_references()[0]})'
        code = logged + self.filled_in(f"xl('{each.replace('.', '.!'[self.tag % 2])}')" for each in self.references)
        return {"cell": '=PY.CELL("{}")', "object": '=PY.CELL("{}";1)', "typed": '=PY("{}")'}[self.kind].format(code)


class TwinView(View):
    @cached_property
    def formulas(self):
        """In the order of sheets, rows and columns."""
        return {cell: Entry.from_twin(text, cell.sheet) for cell, text in self.texts.items() if text.startswith("=")}
