"""The scenarios that the engine's unit tests run on their fake, here in the real Calc."""

import pytest
from harness import CHECKOUT, py

FUNCTIONS = """
import datetime, sys
def counted(function):
    def call(data):
        sys.runs = getattr(sys, "runs", 0) + 1
        first = data[0] if isinstance(data, list) else data
        return function(int(sum(cell for row in first for cell in row if isinstance(cell, (int, float)))))
    return call
down = counted(lambda n: list(range(1, max(n, 1) + 1)))
across = counted(lambda n: [list(range(1, max(n, 1) + 1))])
total = counted(lambda n: n)
labelled = counted(lambda n: ["n"] + [sys.runs] * n)
run = counted(lambda n: sys.runs)
restless = counted(lambda n: list(range(1, sys.runs % 3 + 3)))
positive = counted(lambda n: n > 0)
dates = counted(lambda n: [datetime.date(2024, 1, 1 + day) for day in range(n)])
@counted
def fail(n):
    raise ValueError(n)
"""


def scenarios():
    for text in (CHECKOUT / "tests/engine/scenarios.txt").read_text().split("\n== ")[1:]:
        title, *lines = text.strip().splitlines()
        yield pytest.param(lines, id=title)


def word_for(value):
    return f"{value:g}" if isinstance(value, float) else str(value).partition(" (line")[0] or "_"


def runs(book):
    """From an array formula, which is computed even with AutoCalculate off."""
    book.enter_array("Z99", py("import sys; getattr(sys, 'runs', 0)"))
    count = book.value("Z99")
    book.clear("Z99")
    return count


@pytest.mark.parametrize("lines", list(scenarios()))
def test_scenario(office, book, lines):
    office.service("org.pyforcalc.Workbooks").setInitializationScript(book.document, FUNCTIONS)
    runs_seen = 0
    for line in lines:
        verb, target, rest = [*line.split(" ", 2), "", ""][:3]
        if verb == "type":
            book.enter(target, rest)
        elif verb == "clear":
            book.clear(target)
        elif verb == "shows":
            assert " ".join(word_for(value) for row in book.values(target) for value in row) == rest, line
        elif verb == "runs":
            before, runs_seen = runs_seen, runs(book)
            assert runs_seen - before == int(target), line
        elif verb == "manual":
            book.document.enableAutomaticCalculation(False)
        elif verb == "f9":
            book.document.calculate()
        else:
            assert verb == "wait"
            book.settle()
