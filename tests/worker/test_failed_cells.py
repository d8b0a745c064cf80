"""Which later cells fail with a cell that has failed."""

import pytest
from linker import Book, Failed

DEFINITIONS = """
def grow(items, by): items.append(by)
def grow_second(first, second): grow(items=second, by=len(first))
def grow_copy(items):
    items = list(items)
    items.append(1)
def grow_all(*lists):
    for each in lists: each[0] = 1
def grow_b(): grow(b, 1)
def count():
    global n
    n += 1
def total(items): return sum(items) + n
def start(number): random.seed(number)
class Box:
    def keep(self, item): self.item = item
    def look(self): return self.item
"""
READERS = {"a": "len(a)", "alias": "len(alias)", "b": "len(b)", "n": "n", "box": "bool(box)", "draw": "random.random()"}
CHANGES = [
    ("grow(a, n)", "a alias"),
    ("a.append(1)", "a alias"),
    ("grow_second(a, b)", "b"),
    ("grow_all(n, b)", "n b"),
    ("grow_b()", "b"),
    ("count()", "n"),
    ("list(map(grow_all, b))", "b"),
    ("box.keep(a)", "box"),
    ("last = b.pop()", "b"),
    ("for row in b: row[0] = 1", "b"),
    ("[row.clear() for row in b]", "b"),
    ("random.shuffle(b)", "b"),
    ("random.seed(n)", "draw"),
    ("start(n)", "draw"),
    ("import decimal; decimal.getcontext().prec = n", " ".join(READERS)),
    ("grow_copy(a); total(b); box.look(); len(a); a.nosuch.sum(); b['typo']; print(a, b)", ""),
    ("mine = a[:]; mine.append(1); def_ = lambda: count()", ""),
]


@pytest.mark.parametrize("is_in_script", [False, True])
@pytest.mark.parametrize(("code", "spoiled"), CHANGES)
def test_the_readers_of_what_it_may_change(workers, code, spoiled, is_in_script):
    book = Book(workers("bare", "cells"), DEFINITIONS * is_in_script)
    book.fill(DEFINITIONS * (not is_in_script), "a = alias = [1]; b = [[2]]; n = 3; box = Box(); 0")
    values = book.fill(f"1 / 0\n{code}", *READERS.values())[1:]
    assert {name for name, value in zip(READERS, values) if value == Failed("cell 2 failed")} == set(spoiled.split())


def test_a_cell_that_changed_nothing_holds_up_no_reader_once_it_computes(workers):
    book = Book(workers("bare", "cells"), DEFINITIONS)
    book.fill("a = [1]; 0", "if 1 / xl('A1') > 1: grow(a, 1)", "len(a)")
    assert book[2] == Failed("cell 1 failed")
    book.enter("A1", 1)
    book.enter("A1", 2)
    assert (book[2], book.ran) == (1, [1])


def test_loops_over_one_name_have_nothing_to_do_with_each_other(workers):
    book = Book(workers("bare", "cells"))
    book.inputs["A1"] = 1
    book.fill("for x in [1][:]: x / xl('A1')", "for x in [7][:]: pass", "for x in []: pass", "x")
    book.enter("A1", 0)
    assert (book[3], book.ran) == (7, [0])
