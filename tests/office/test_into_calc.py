"""How results land in cells. `expect` checks each formula under both encodings."""

import pytest
from harness import DIV0, NA, NAME, NULL, NUM, REF, VALUE, py

# The low bits are the ones that Calc reads as #N/A.
NAN_WITH_PAYLOAD = "__import__('struct').unpack('>d', bytes.fromhex('7ff8000000007fff'))[0]"

CELLS = [
    ("None", ""),
    ("pd.NA", ""),
    ("pd.NaT", ""),
    ("np.datetime64('NaT')", ""),
    ("np.ma.masked", ""),
    ("math.nan", NUM),
    ("math.inf", NUM),
    ("-math.inf", NUM),
    (NAN_WITH_PAYLOAD, NUM),
    ("0.1 + 0.2", 0.30000000000000004),
    ("1.7976931348623157e308", 1.7976931348623157e308),
    ("__import__('decimal').Decimal('1.25')", 1.25),
    ("__import__('fractions').Fraction(1, 3)", 1 / 3),
    ("np.float32(0.5)", 0.5),
    ("np.uint8(200)", 200),
    ("-2 ** 53", -(2**53)),
    ("2 ** 53 + 1", "9007199254740993"),
    ("2 ** 63 + 1", "9223372036854775809"),
    ("np.int64(2 ** 62 + 1)", "4611686018427387905"),
    ("True", 1),
    ("False", 0),
    ("np.False_", 0),
    ("'=1+1'", "=1+1"),
    ("'012'", "012"),
    ("'1/2'", "1/2"),
    ("'#N/A'", "#N/A"),
    ("'日本😀'", "日本😀"),
    ("dt.date(2024, 1, 2)", 45293),
    ("dt.datetime(2024, 1, 2, 6)", 45293.25),
    ("dt.datetime(2024, 1, 2, 6, tzinfo=dt.timezone(dt.timedelta(hours=9)))", 45293.25),
    ("pd.Timestamp('2024-01-02 18:00')", 45293.75),
    ("np.datetime64('2024-01-02T12:00', 'ns')", 45293.5),
    ("dt.time(6)", 0.25),
    ("dt.timedelta(hours=36)", 1.5),
    ("CalcError.NA", NA),
    ("CalcError.DIV0", DIV0),
    ("CalcError.VALUE", VALUE),
    ("CalcError.REF", REF),
    ("CalcError.NAME", NAME),
    ("CalcError.NUM", NUM),
    ("CalcError.NULL", NULL),
    ("1 + 2j", "(1+2j)"),
]


@pytest.mark.parametrize(("code", "cell"), CELLS)
def test_cell_alone_and_in_small_and_large_grids(expect, code, cell):
    expect(py(code), cell)
    for rows in (1, 32):
        expect(py(f"[[{code}, 1.5]] * {rows}"), [[cell, 1.5]] * rows)


@pytest.mark.parametrize(
    ("code", "rows"),
    [
        ("[[None, math.nan, math.inf, 1]]", [["", NUM, NUM, 1]]),
        ("[[pd.NaT, pd.NA, 1]]", [["", "", 1]]),
        ("[['=1+1', '012', '1/2', '日本😀']]", [["=1+1", "012", "1/2", "日本😀"]]),
        ("[1, 'a']", [[1], ["a"]]),
        ("(1, 2)", [[1], [2]]),
        # Calc gives a UNO boolean in a matrix the value of whichever number it read last.
        ("[0, True, 5, False, True]", [[0], [1], [5], [0], [1]]),
        ("np.arange(100) % 2 == 1", [[0], [1]] * 50),
        ("np.array([1, 2])", [[1], [2]]),
        ("range(100)", [[n] for n in range(100)]),
        ("(n * n for n in (2, 3))", [[4], [9]]),
        ("pd.Index(['a', 'b'])", [["a"], ["b"]]),
        ("[]", [[""]]),
        ("np.array([])", [[""]]),
        ("np.arange(6).reshape(2, 3)", [[0, 1, 2], [3, 4, 5]]),
        ("np.arange(200.).reshape(2, 100).T", [[n, n + 100] for n in range(100)]),
        ("np.ma.array([1., 2.], mask=[True, False])", [[""], [2]]),
        (f"np.array([{NAN_WITH_PAYLOAD}, 1] * 40)", [[NUM], [1]] * 40),
        ("dict(a=1, b='x')", [["a", 1], ["b", "x"]]),
        ("pd.DataFrame([[1, 2]])", [[1, 2]]),
        ("pd.DataFrame([[1, 2]], columns=list('aa'))", [["a", "a"], [1, 2]]),
        ("pd.DataFrame(dict(n=range(100)))", [["n"], *([n] for n in range(100))]),
        ("d = pd.DataFrame(dict(q=[0.0, 2.0])); d / d", [["q"], [NUM], [1]]),
        ("pd.DataFrame(dict(s=['a', None], n=pd.array([None, 2], 'Int64')))", [["s", "n"], ["a", ""], ["", 2]]),
        ("pd.DataFrame(dict(k=[7], v=[8])).set_index('k')", [["k", "v"], [7, 8]]),
        ("pd.DataFrame(dict(v=[8]), index=['r'])", [["", "v"], ["r", 8]]),
        ("pd.DataFrame(dict(v=[8]), index=[5])", [["v"], [8]]),
        ("pd.DataFrame({('a', 'x'): [1], ('a', 'y'): [2]})", [["a / x", "a / y"], [1, 2]]),
        ("pd.Series([1, 2])", [[1], [2]]),
        ("pd.Series([1, 2], name='n')", [["n"], [1], [2]]),
    ],
)
def test_grid(expect, code, rows):
    # Surplus cells of an array formula show #N/A, which proves that the grid ends here. Calc repeats a lone row or
    # column instead.
    if len(rows[0]) > 1:
        rows = [[*row, NA] for row in rows]
    if len(rows) > 1:
        rows = [*rows, [NA] * len(rows[0])]
    expect(py(code), rows)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('=COUNT(PY("[1.5] * 500 + [None]"))', 500),
        ('=AVERAGE(PY("[2, None, 4]"))', 3),
        ('=IF(PY("1 < 2");"yes";"no")', "yes"),
        ('=IF(PY("1 > 2");"yes";"no")', "no"),
        ('=PY("dt.date(2024, 1, 2)")=DATE(2024;1;2)', 1),
        ('=SUM(PY("np.ones((2, 3))"))', 6),
        ('=INDEX(PY("[[1, 2], [3, 4]]");2;1)', 3),
        ('=ROWS(PY("range(70)")) & "x" & COLUMNS(PY("range(70)"))', "70x1"),
        ('=SUM(PY("np.arange(100000)"))', 4999950000),
        ("=LEN(PY(\"'x' * 100000\"))", 100000),
    ],
)
def test_result_inside_a_formula(expect, formula, expected):
    expect(formula, expected)


@pytest.mark.parametrize("mode", ["never", "always"])
@pytest.mark.parametrize(
    ("code", "named"),
    [("[[1, 2], [3]]", "row"), ("[[1, 2]] * 99 + [[3]]", "row"), ("np.zeros((2, 3, 4))", "(2, 3, 4)")],
)
def test_what_is_no_grid_fails(warm_book, mode, code, named):
    warm_book.office.set("Wire/BinaryMode", mode)
    assert named in warm_book.failure_of(code).Message.lower()


@pytest.mark.parametrize(
    "code", ["[5]", "[[5]]", "np.array([[5]])", "pd.Series([5])", "pd.DataFrame([5])", "iter([5])"]
)
def test_a_grid_of_one_cell_is_still_an_array(expect, code):
    call = py(code)[1:]
    expect(f"=ROWS({call})&COLUMNS({call})&INDEX({call};1;1)&MATCH(5;{call};0)", "1151")


def test_a_grid_of_one_cell_still_serves_as_a_value(warm_book, expect):
    expect(py("[5]") + "+1", 6)
    expect(py("['a']") + '="a"', 1)
    expect(py("[]") + '=""', 1)
    expect(f"=ROWS({py('[]')[1:]})", 1)
    expect(f"=IFERROR({py('[math.nan]')[1:]};7)", 7)
    expect(py("data * 2", py("[5]")[1:]), 10)
    expect(py("[5]") + "*{1|2}", [[5], [10]])
