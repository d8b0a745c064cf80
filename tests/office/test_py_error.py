import pytest
from harness import py
from harness.spills import column, counted, runs


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (py("1 / 0"), "ZeroDivisionError: division by zero (line 1)"),
        ("=IFERROR(" + py("{}['x']")[1:] + ";0)", "KeyError: 'x' (line 1)"),
        ('=PY("1")+PY("{}[\'y\']")', "KeyError: 'y' (line 1)"),
        (py("1"), ""),
        (py("CalcError.VALUE"), ""),
        ("=1/0", ""),
        ("text", ""),
        ("", ""),
    ],
)
def test_gives_one_line_or_nothing_at_once(book, formula, expected):
    book.enter("A1", formula)
    book.enter("B1", "=PY.ERROR(A1)")
    assert book.value("B1") == expected
    assert column(book, "B1:B1") == ([expected] if expected else [])


def test_cells_with_the_same_code_each_have_their_own_without_running_again(book):
    book.fill("A1", [["x"], ["y"], ["ok"]])
    for row in (1, 2, 3):
        book.enter(f"B{row}", "=IFERROR(" + counted("{'ok': 1}[str(data)]", f"A{row}")[1:] + ";0)")
        book.enter(f"C{row}", f"=PY.ERROR(B{row})")
    assert column(book, "C1:C3") == ["KeyError: 'x' (line 1)", "KeyError: 'y' (line 1)"]
    book.enter("A1", "ok")
    assert column(book, "C1:C3") == ["", "KeyError: 'y' (line 1)"]
    assert runs(book) == 4


def test_explains_a_blocked_spill(book):
    book.enter("A2", "mine")
    book.enter("A1", py("[1, 2]"))
    book.enter("B1", "=PY.ERROR(A1)")
    assert column(book, "B1:B1") == ["The 2×1 result can't spill: Sheet1.A2 is not empty"]
    book.clear("A2")
    assert column(book, "B1:B1") == []


def test_explains_an_error_in_a_plain_range(book):
    book.enter("A2", "=1/0")
    book.enter("B1", py("data", "A1:A2"))
    book.enter("C1", "=PY.ERROR(B1)")
    assert "PY.RANGE" in column(book, "C1:C1")[0]
