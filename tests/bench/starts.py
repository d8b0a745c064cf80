"""Workloads for the wait before a first result. They work as in `workloads`."""

import subprocess
import tempfile
import time
from pathlib import Path

from harness import Office, interpreter
from harness.python_cells import cell
from sides import Side, seconds
from workloads import fill


def first_formula(side, _size):
    while True:
        book = side.office.open()
        first = book.range("A1")
        time.sleep(0.1)  # a new document has idle work of its own
        yield seconds(
            lambda first=first, book=book: (
                first.setFormula(side.formula("1 + 1")),
                first.getValue(),
                side.finish(book),
            )
        )
        side.check(book.value("A1"), 2)
        book.close()


def first_formula_in(office):
    office.open().enter("A1", "=1+1")  # Calc's own first formula loads its function list
    runs = first_formula(Side(office, "PY"), 1)
    time.sleep(0.5)
    took = next(runs)
    next(runs)  # checks it
    return took


def first_formula_of_an_office(side, _size):
    office = Office(side.office.profile)
    try:
        while True:
            yield first_formula_in(office)
            office.reset()
            office.quit()
            office.start_again()
    finally:
        office.stop()


def first_formula_after_installing(side, _size):
    while True:
        office = Office(side.office.profile)
        try:
            took = first_formula_in(office)
        finally:
            office.stop()
        yield took


def python_running(code):
    return seconds(lambda: subprocess.run([interpreter("debian"), "-c", code], env={}, check=True))


def bare_interpreter(_side, _size):
    while True:
        yield python_running("pass")


def importing_pandas(_side, _size):
    while True:
        yield python_running("import pandas")


def openings(side, rows, formula):
    """The time until a file is open and its formula, which is in the last row, has its result."""
    with tempfile.TemporaryDirectory() as folder:
        book, path = side.office.open(), Path(folder) / "orders.ods"
        fill(book, rows, lambda row: [f"region {row % 5}", f"order {row}", row, 0.5, 1])
        book.enter(f"H{rows}", formula)
        book.save_as(path)
        book.close()
        while True:
            books = []
            yield seconds(lambda books=books: (books.append(side.office.open(path)), side.finish(books[0])))
            if side.is_ours and not side.office.workers():
                raise AssertionError("the result came from no Python")
            side.check(books[0].value(f"H{rows}"), 100)
            books[0].close()


def open_with_pandas(side, rows):
    return openings(side, rows, cell("float(xl('A1:E100')[4].sum())"))


def longer_of_loading_and_importing(side, rows):
    for loading in openings(side, rows, "=SUM(E1:E100)"):
        yield max(loading, python_running("import pandas"))
