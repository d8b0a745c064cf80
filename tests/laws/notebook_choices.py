"""Chooses a notebook's steps and code at random."""

import random
import re

from areas import Cell
from choices import Chooser
from formulas import FIRST_SHEET

STEPS = {
    "enter": 22,
    "enter_manually": 2,
    "type": 10,
    "count": 6,
    "block": 2,
    "manual": 2,
    "clear": 6,
    "fill": 2,
    "move": 4,
    "copy": 3,
    "insert": 3,
    "delete": 3,
    "sheet": 3,
    "sort": 3,
    "recalculate": 2,
    "undo": 6,
    "kill": 1,
    "reopen": 1,
}
# K stands for one of the names of numbers, A of lists and F of functions. With = after it, it is set and not read.
# R stands for a reference, and X for a number from one.
NAMES = {"K": "kmn", "A": "abc", "F": "fg"}
CODE = {
    "numbers": ["K= = X", "K= = X", "K= = (K + X) % 97", "K += 1", "K * 10 + K", "K + X", "K=, K= = K, X; 0"],
    "lists": [
        "A= = [X]; 0",
        "A= = [K, 1]; 0",
        "A.append(X); 0",
        "A[0] = K",
        "A += [X]; 0",
        "A= = A + [2]; 0",
        "str(A)",
    ],
    "aliases": [
        "A= = [X]; 0",
        "A= = A; 0",
        "A.reverse(); 0",
        "d = {'x': A}; 0",
        "d['x'].append(X); 0",
        "str(d)",
        "str(A)",
    ],
    "hidden_changes": ["A= = [X]; 0", "grow(A, X); 0", r"if X % 2: grow(A, 7)\n0", "str(A)"],
    "imports": [
        "import math as lib; 0",
        "import operator as lib; 0",
        "lib.__name__",
        "from math import isqrt as F=; 0",
    ],
    "definitions": [
        r"def F=(x): return x + K\n0",
        r"def F=(x): return x + X\n0",
        r"def F=(x):\n\tA.append(x)\n\treturn len(A)\n0",
        "F= = lambda x: x * 2 + len(A); 0",
        "F(X)",
        "K= = F(3) % 97",
    ],
    "classes": [
        r"class Box:\n\tdef __init__(self, v): self.v = v\n\tdef get(self): return self.v + K\n0",
        "p = Box(X); 0",
        "p.v += 1; 0",
        "p.get()",
        "p.v",
    ],
    "del": ["del K; 0", "del A; 0"],
    "loops": [r"for i in range(X % 3): K += i + 1\n0", r"for K= in range(X % 3): pass\n0", r"if X % 2: K= = 50\n0"],
    "failures": ["K= = 12 // (X % 3)", "A.append(6 // (X % 2)); 0", "A= = [1]; 1 // (X % 3)"],
    "seeds": ["random.seed(X); 0", "random.randrange(1000)", "random.randrange(1000)"],
    "spills": ["up_to(X)", "up_to(K)", "A= = up_to(X)", "K= = X; up_to(k)"],
    "hiding": ["exec('k = 41'); 0", "globals().get('m', -1)"],
}
OTHERS = {
    "objects": [("object", "[X, K]"), ("object", "A"), ("object", "A= = [X]"), ("object", "K + 1")],
    "py": [("py", "num(R) + 1"), ("py", "up_to(R)")],
    "plain": [("formula", "N(R)+1"), ("formula", "SUM(PY.SPILL(R))")],
    "functions": [("formula", "TWICE(R)+1"), ("formula", "UP_TO(R)")],
}
ALWAYS = ("enter", "type", "numbers")
FEATURES = [name for name in (*STEPS, *CODE, *OTHERS) if name not in ALWAYS]
MOST_FORMULAS = 18


class NotebookChooser(Chooser):
    features, weights, most_formulas = FEATURES, STEPS, MOST_FORMULAS

    def __init__(self, seed, without):
        self._random = random.Random(seed)
        share = self._random.choice([0.4, 0.7, 1])
        self._features = {*ALWAYS, *(each for each in FEATURES if each not in without and self._chance(share))}
        self._tag = 0
        self._queued = []

    def _input(self):
        read = [
            each for entry in self._model.twin.formulas.values() for each in entry.sources if each and not each.column
        ]
        return self._pick(read) if read and self._chance(0.9) else Cell(FIRST_SHEET, self._random.randrange(6), 0)

    def _order(self, cell):
        return self._model.twin.sheets.index(cell.sheet), cell.row, cell.column

    def _place_of_number(self, cell, wants_formula):
        left = [each for each in self._model.twin.formulas if each.column < cell.column]
        if not self._chance(0.15):
            left = [each for each in left if self._order(each) < self._order(cell)]
        source = Cell(FIRST_SHEET, self._random.randrange(6), 0)
        if left and self._chance(0.9 if wants_formula else 0.25):
            source = self._pick(self._model.areas[self._pick(left)].cells())
        sheet = "" if source.sheet == cell.sheet else f"{source.sheet}."
        return f"<{sheet}{source.area().address(self._pick(['', '$']))}>"

    def _code(self, cell):
        """Mostly code whose names are there, since a notebook of NameErrors shows little."""
        ran = self._model.ran
        cells = [each for each in ran if self._order(each) < self._order(cell) or self._chance(0.1)]
        known = {name for each in cells if not ran[each].has_failed for name in ran[each].written}
        options = [("cell", code) for name in CODE if name in self._features for code in CODE[name]]
        options += [each for name in OTHERS if name in self._features for each in OTHERS[name]]
        while True:
            kind, pattern = self._pick(options)
            read = set(re.findall(r"\b(?:d(?=[\[)])|p(?=\.)|lib(?=\.)|Box(?=\()|k(?=\)))", pattern))

            def name(match, read=read):
                names = NAMES[match[1]]
                if match[2]:
                    return self._pick(names)
                read.add(chosen := self._pick([each for each in names if each in known] or names))
                return chosen

            code = re.sub(r"\b([KAF])\b(=?)", name, pattern)
            if read <= known or self._chance(0.04):
                break
        code = re.sub(r"\bR\b", lambda _: self._place_of_number(cell, True), code)
        code = re.sub(r"\bX\b", lambda _: f"num({self._place_of_number(cell, False)})", code)
        return "typed" if kind == "cell" and "<" in code and self._chance(0.15) else kind, code

    def _enter(self):
        cell = self._formula_cell() if self._chance(0.2) else self._some_cell()
        kind, code = self._code(cell)
        self._tag += 1
        return f"enter {cell} {kind} {self._tag} {code}"

    def _enter_manually(self):
        return self._enter().replace("enter", "enter_manually", 1)

    def _count(self):
        return f"count {self._input()}={self._random.randrange(10)}"

    def _sort(self):
        keys = Cell(FIRST_SHEET, self._random.randrange(4), 0).area(self._random.randint(2, 4))
        return f"sort {keys} {self._pick(['up', 'down'])}"
