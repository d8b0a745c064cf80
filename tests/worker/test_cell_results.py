"""Results of Python cells and functions, where they differ from those of PY, and the option for missing values."""

import pytest
from worker_client import FALSE, NUM, TRUE, Worker, day

from pyforcalc.errors import CalcError
from pyforcalc.wire.envelopes import Image, Table

CELL = ["values"]
NA = CalcError.NA
POINT = "P = collections.namedtuple('P', 'x y')\n"
ITEM = "import dataclasses\n@dataclasses.dataclass\nclass Item:\n    name: str\n    size: object\n"


@pytest.fixture
def mode():
    return 0


@pytest.fixture
def debian(pool):
    return pool("debian", 0)


def column(*cells):
    return [[cell] for cell in cells]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[['a', 1, 2], ['b'], []]", [["a", 1, 2], ["b", None, None], [None] * 3]),
        ("['title', (1, 2)]", [["title", None], [1, 2]]),
        ("(range(n) for n in (1, 2))", [[0, None], [0, 1]]),
        ("[math.nan, math.inf, None]", column(NUM, NUM, None)),
        ("{8, 3, 5}", column(3, 5, 8)),
        ("frozenset(['b', 10, 9, 'a', None])", column(9, 10, None, "a", "b")),
        ("{('b', 1), ('a', 2)}", [["a", 2], ["b", 1]]),
        ("set()", None),
        ("{'k': {2, 1}}", [["k", 1, 2]]),
        ("dict(b=1, a=2).keys()", column("b", "a")),
        ("dict(b=1, a=2).values()", column(1, 2)),
        ("dict(b=1, a=2).items()", [["b", 1], ["a", 2]]),
        ("collections.deque([2, 1])", column(2, 1)),
        ("collections.Counter('aab')", [["a", 2], ["b", 1]]),
        ("[dict(a=1, b=2), dict(c=[3], a=4)]", [["a", "b", "c"], [1, 2, None], [4, None, "[3]"]]),
        ("[dict(a=1), None, {}]", column("a", 1, None, None)),
        ("def f():\n    row = {}\n    for row['n'] in (1, 2): yield row\nf()", column("n", 1, 2)),
        ("def f():\n    row = [0]\n    for row[0] in (1, 2): yield row\nf()", column(1, 2)),
        ("dict(n=dict(pen=1), s=dict(ink=2))", [[None, "pen", "ink"], ["n", 1, None], ["s", None, 2]]),
        ("dict(n=dict(pen=1), s=2)", [["n", "{'pen': 1}"], ["s", 2]]),
        (POINT + "[P(1, 2), P(3, 4)]", [["x", "y"], [1, 2], [3, 4]]),
        (POINT + "dict(a=P(1, 2))", [[None, "x", "y"], ["a", 1, 2]]),
        (POINT + "P(1, [2, 3])", [["x", 1, None], ["y", 2, 3]]),
        (POINT + "P(P(1, 2), [[3, 4], [5, 6]])", [["x / x", 1, None], ["x / y", 2, None], ["y", 3, 4], [None, 5, 6]]),
        (ITEM + "Item('pen', dt.date(2024, 1, 2))", [["name", "pen"], ["size", day(45293)]]),
        (ITEM + "[Item('pen', True)]", [["name", "size"], ["pen", TRUE]]),
    ],
)
def test_standard_types(worker, code, expected):
    assert worker.shows(code, form=CELL) == expected


def test_records_have_a_header_and_one_member_is_an_array(bare):
    assert isinstance(bare.call("[dict(a=1)]", form=CELL).outcome, Table)
    assert bare.call("{5}", form=CELL).outcome.ndim == 1


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("[[[1, 2]]]", "3-D"),
        ("a = [1]; a.append(a); a", "contains itself"),
        ("set(range(7))", "limit on cells out"),
        ("itertools.count()", "limit on cells out"),
        ("itertools.repeat({})", "limit on cells out"),
        ("itertools.repeat([])", "limit on cells out"),
        ("[[1], itertools.count()]", "limit on cells out"),
        ("[[1], [2], [3, 4, 5]]", "limit on cells out"),
        ("[dict(a=1), dict(b=1), dict(c=1)]", "limit on cells out"),
    ],
)
def test_shapes_that_fail(bare, code, cause):
    bare.configure(cells_out=6)
    assert cause in bare.fails(code, form=CELL).message


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("pd.Series([5, 6], [2022, 2023])", [[2022, 5], [2023, 6]]),
        ("pd.Series([5, 6], [1, 0])", [[1, 5], [0, 6]]),
        ("pd.Series([5, 6], [0, 1])", column(5, 6)),
        ("pd.Series([5, 6]).rename_axis('k')", [[0, 5], [1, 6]]),
        ("pd.DataFrame({'a': [5, 6]}).tail(1)", [[None, "a"], [1, 6]]),
        ("pd.DataFrame({'a': [5, 6]}).query('a > 9')", "a"),
        ("pd.DataFrame([[5], [6]])[0] * 2", column(10, 12)),
        ("pd.DataFrame({2022: [5]})[2022]", column(2022, 5)),
        ("pd.Series([1, np.nan, np.inf, -np.nan])", column(1, None, NUM, None)),
        ("pd.Series([0.0]) / 0", None),
        ("pd.Series([1], [np.nan])", [[None, 1]]),
        ("pd.DataFrame([[1, 2]], columns=[0.5, np.nan])", [[0.5, None], [1, 2]]),
        ("pd.Series([CalcError.NA, CalcError.NUM, np.nan, 'a'])", column(NA, NUM, None, "a")),
        ("pd.Series([1.0, np.nan], dtype='Sparse[float]')", column(1, None)),
        ("{'k': pd.Series([1, np.nan])}", [["k", 1, None]]),
        ("[pd.Series([np.nan, 1]), np.array([np.nan])]", [[None, 1], [NUM, None]]),
        ("[pd.Series(dict(a=1, b=np.nan)), pd.Series(dict(b=2))]", [["a", "b"], [1, None], [None, 2]]),
        ("{'k': pd.Series(dict(a=1))}", [[None, "a"], ["k", 1]]),
        ("pd.Series(pd.to_datetime(['2024-01-02'])).groupby([0]).unique()", "[2024-01-02]"),
        ("pd.Series([[np.int64(1), 'a'], {'b', 'a'}])", column("[1, 'a']", "{'a', 'b'}")),
        ("np.array([1, np.nan])", column(1, NUM)),
        ("np.array([[1], [2, 3]], object)", [[1, None], [2, 3]]),
        ("pd.DataFrame({'a': [1]}).itertuples()", [["Index", "a"], [0, 1]]),
        ("import scipy.sparse as s; s.csr_matrix([[0, 2]])", [[0, 2]]),
        (
            "from scipy.optimize import OptimizeResult as R; R(x=np.ones(2), ok=False)",
            [["x", 1, 1], ["ok", FALSE, None]],
        ),
    ],
)
def test_numpy_and_pandas(science, code, expected):
    assert science.shows(code, form=CELL) == expected


@pytest.mark.parametrize(
    ("code", "name", "number"),
    [
        ("st.linregress([1, 2, 3], [3, 5, 7])", "slope", 2),
        ("st.linregress([1, 2, 3], [3, 5, 7])", "intercept_stderr", 0),
        ("st.ttest_ind([1, 2, 3], [1, 2, 3])", "pvalue", 1),
        ("st.describe([1, 2, 3])", "minmax", 1),
        ("st.chi2_contingency([[10, 10], [10, 10]])", "expected_freq", 10),
        ("st.binomtest(5, 10)", "pvalue", 1),
        ("from scipy.optimize import minimize; minimize(lambda p: (p[0] - 3) ** 2 + p[1] ** 2, [0, 1])", "x", 3),
    ],
)
def test_scipy_results(science, code, name, number):
    assert {row[0]: row[1] for row in science.shows(code, form=CELL)}[name] == pytest.approx(number, abs=1e-5)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("sp.Rational(1, 4)", 0.25),
        ("sp.sqrt(2)", 2**0.5),
        ("sp.factorial(25)", "15511210043330985984000000"),
        ("[sp.oo, sp.nan, sp.true, sp.I, x + 1, sp.Float('1e-40')]", column(NUM, NUM, TRUE, "I", "x + 1", 1e-40)),
        ("sp.solve(x ** 2 - 4)", column(-2, 2)),
        ("sp.solveset(x ** 2 - 4)", column(-2, 2)),
        ("sp.solve([x - 4], [x])", [["x", 4]]),
        ("sp.solve(x ** 2 - 4, dict=True)", column("x", -2, 2)),
        ("sp.solve(x ** 3 - 3 * x + 1)[0]", pytest.approx(0.3472963553338607)),
        ("sp.Matrix([[1, x], [sp.S.Half, 0]])", [[1, "x"], [0.5, 0]]),
        ("pd.Series([sp.Integer(2)])", 2),
    ],
)
def test_sympy(debian, code, expected):
    assert debian.shows(f"x = sp.Symbol('x')\n{code}", form=CELL) == expected


@pytest.mark.parametrize("part", ["summary()", "summary().tables[1]", "summary2()"])
def test_statsmodels(debian, part):
    fit = "x = np.arange(30); fit = sm.OLS(1 + 2 * x + np.resize([1e-6, -1e-6], 30), sm.add_constant(x)).fit()"
    rows = debian.shows(f"{fit}; fit.{part}", form=CELL)
    assert next(row[1] for row in rows if row[0] == "x1") == pytest.approx(2)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("pd.DataFrame({'a': [0.25]}).style.format('{:.0%}')", column("a", 0.25)),
        ("pd.DataFrame({'a': [1], 'b': [2]}, ['k']).style.hide().hide(['a'], axis=1)", column("b", 2)),
        ("pl.LazyFrame({'a': [1, math.nan, None]}, strict=False)", column("a", 1, None, None)),
    ],
)
def test_styler_and_lazy_frame(conda, code, expected):
    assert conda.shows(f"import polars as pl\n{code}", form=CELL) == expected


def test_size_is_checked_before_a_sparse_matrix_is_filled(science):
    code = "import scipy.sparse as s; s.coo_matrix((10 ** 6, 10 ** 6))"
    assert "limit on cells out" in science.fails(code, form=CELL).message


def test_a_drawn_figure_is_the_result(science):
    assert isinstance(science.shows("plt.plot([1, 2]); n = 3", form=CELL), Image)
    assert science.shows("plt.figure(); 3", form=CELL) == 3
    reply = science.call("plt.figure(); pd.DataFrame([1, 2]).plot(); 3", form=CELL)
    assert isinstance(reply.outcome, Image)
    assert not [line for line in reply.remarks if line[0] == "note"]
    reply = science.call("plt.plot([1]); plt.figure(); plt.plot([2])", form=CELL)
    assert any("2 figures" in line[-1] for line in reply.remarks)


def test_a_function_shows_as_a_cell_does(interpreters):
    worker = Worker(interpreters("debian"))
    script = "@pyforcalc.function\ndef members(): return {2, 1}\n"
    script += "@pyforcalc.function\ndef chart(): return len(plt.plot([1, 2]))"
    try:
        assert worker.run_scripts(script) is None
        assert worker.shows("members", form=["function"]) == column(1, 2)
        assert isinstance(worker.shows("chart", form=["function"]), Image)
    finally:
        worker.close()


GAPS = "pd.DataFrame(dict(x=[1, np.nan], s=['a', None], d=pd.to_datetime(['2024-01-02', None]), "
GAPS += "n=pd.array([1, None]), e=[np.inf, CalcError.REF]))"


@pytest.mark.parametrize("name", ["debian", "conda"])
def test_the_option_for_missing_values(interpreters, name):
    worker = Worker(interpreters(name))
    try:
        for option, gap in (("blank", None), ("num", NUM), ("na", NA)):
            assert worker.run_scripts("", options=f"missing\t{option}") is None
            for form in (None, CELL):
                expected = [[1, "a", day(45293), 1, NUM], [gap] * 4 + [CalcError.REF]]
                assert worker.shows(GAPS, form=form)[1:] == expected
                assert worker.shows("[pd.Series([1, np.nan])]", form=form) == [[1, gap]]
                assert worker.shows("[np.nan, None]", form=form) == column(NUM, None)
                assert worker.shows("np.array([np.nan])", form=form) == NUM
        assert worker.run_scripts("") is None
        assert worker.shows(GAPS)[2][:4] == [NUM, None, None, None]
        assert worker.shows(GAPS, form=CELL)[2][:4] == [None] * 4
    finally:
        worker.close()
