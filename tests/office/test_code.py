"""What counts as code, and which value it gives."""

import pytest
from harness import NA, VALUE, py


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('=PYTHON("3 ** 8")', 6561),
        ('=py("3 ** 8")', 6561),
        (py("result = 2; 5"), 2),
        (py("a = 12; c = a // 3"), 4),
        (py("a, *b = (n := 1), 2, 3; repr(b)"), "[2, 3]"),
        (py("import os"), ""),
        (py("print(1); 2"), 2),
        (py("import os, warnings; os.write(1, b'PYFC'); os.write(2, b'x'); warnings.warn('w'); 2"), 2),
        ('=PY("1 + " & "2")', 3),
        ('=PY("data + 1";PY("20"))', 21),
        ('=IFERROR(PY("{}[1]");"caught")', "caught"),
        ('=SUM(PY("1 / 0");1)', VALUE),
        (py("CalcError.NA"), NA),
    ],
)
def test_value(expect, formula, expected):
    expect(formula, expected)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["len(“abc”)"], 3),
        (["len(‘abc’)"], 3),
        (["5 – 3"], 2),
        (["1\u00a0+\u00a02"], 3),
        (["  x = 2", "  x * 3"], 6),
        (["'“a” – b'"], "“a” – b"),
        (["def f(x):", "    return x + 1", "f(1)"], 2),
        (["x = 2", "", "x * 4", ""], 8),
        (["x = 2\nx * 5"], 10),
    ],
)
def test_code_in_cells(warm_book, expect, lines, expected):
    warm_book.fill("A1", [[line] for line in lines])
    expect("=PY(A1)" if len(lines) == 1 else f"=PY(A1:A{len(lines)})", expected)


@pytest.mark.parametrize("code", ['""', '"  "', "A1", "A1:A3"])
def test_blank_code_fails(expect, code):
    expect(f"=PY({code})", VALUE)


@pytest.mark.only_with("dev")
def test_names_are_ready_without_an_import(warm_book):
    names = "np, pd, plt, sns, sp, st, sm, math, dt, re, random, statistics, collections, itertools, json, csv"
    assert warm_book.run(f"' '.join(module.__name__ for module in ({names}))") == (
        "numpy pandas matplotlib.pyplot seaborn sympy scipy.stats statsmodels.api "
        "math datetime re random statistics collections itertools json csv"
    )


def test_a_module_is_loaded_only_when_named(book):
    is_loaded = "import sys; 'pandas' in sys.modules"
    assert book.run(is_loaded) == 0
    assert book.run("pd; " + is_loaded) == 1


def test_each_cell_has_a_fresh_namespace(warm_book):
    assert warm_book.run("left_over = 1; result = 7") == 7
    assert warm_book.run("8") == 8
    assert "NameError" in warm_book.failure_of("left_over").Message


def test_a_failure_names_its_cell_and_line(book):
    book.fill("A1", [["d = {}"], ["d['x']"]])
    book.enter("C3", "=PY(A1:A2)")
    book.enter("C4", py("1"))
    assert book.values("C3:C4") == [[VALUE], [1]]
    (failure,) = book.failures()
    assert failure.Address.replace("$", "").endswith("C3")
    assert failure.Message == "KeyError: 'x' (line 2)"
    assert "d['x']" in failure.Traceback

    book.fill("A1", [["d = {'x': 4}"]])
    assert book.value("C3") == 4
    assert book.failures() == []


@pytest.mark.parametrize(
    ("code", "named"),
    [("1 +", "SyntaxError"), ("raise SystemExit(3)", "SystemExit"), ("input()", "EOFError")],
)
def test_code_that_stops_early_fails_alone(warm_book, code, named):
    assert named in warm_book.failure_of(code).Message
    assert warm_book.run("1") == 1
