"""Results as Calc receives them."""

import struct

import pytest
from worker_client import FALSE, NULL_1904, NUM, TRUE, clock, day, span

from pyforcalc.errors import CalcError
from pyforcalc.wire.envelopes import PNG, Image
from pyforcalc.wire.grid_codec import pack_split_grid

FROM_BITS = "import struct; bits = lambda n: struct.unpack('<d', struct.pack('<Q', n))[0]\n"
MARKED_NANS = "[bits(0x7FF8B1A000000000), bits(0x7FF8E44000000007), bits(0xFFF8000000000207)]"


def column(*cells):
    return [[cell] for cell in cells]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("None", None),
        ("[[None, math.nan, math.inf, -math.inf, 1]]", [[None, NUM, NUM, NUM, 1]]),
        ("math.nan", NUM),
        (FROM_BITS + MARKED_NANS, column(NUM, NUM, NUM)),
        ("[1.5] * 500 + [None]", column(*[1.5] * 500, None)),
        ("from decimal import Decimal as D; [D('1.1'), D('NaN'), D('sNaN')]", column(1.1, NUM, NUM)),
        ("from fractions import Fraction as F; [F(1, 4), F(10 ** 400)]", column(0.25, NUM)),
        ("[2 ** 53, -2 ** 53, 2 ** 53 + 1, -2 ** 53 - 1]", column(2**53, -(2**53), str(2**53 + 1), str(-(2**53) - 1))),
        ("2 ** 63 + 1", "9223372036854775809"),
        pytest.param("10 ** 5000", "1" + "0" * 5000, id="5001 digits"),
        ("1 < 2", TRUE),
        ("[True, 1, False, 0.5]", column(TRUE, 1, FALSE, 0.5)),
        ("[['=1+1', '012', '1/2', '日本😀', '', 'a\\0\\ud800']]", [["=1+1", "012", "1/2", "日本😀", "", "a\0\ud800"]]),
        ("import enum\nclass S(str, enum.Enum): A = 'a'\nclass N(enum.IntEnum): B = 2\n[S.A, N.B]", column("a", 2)),
        (
            "[dt.date(2024, 1, 2), dt.datetime(2024, 1, 2, 12), dt.date(1, 1, 1)]",
            column(*map(day, (45293, 45293.5, -693593))),
        ),
        ("dt.datetime(2024, 1, 2, 6, tzinfo=dt.timezone(dt.timedelta(hours=9)))", day(45293.25)),
        ("[dt.time(6), dt.timedelta(hours=36), dt.timedelta(hours=-1)]", column(clock(0.25), span(1.5), span(-1 / 24))),
        ("[CalcError.NA, CalcError.DIV0]", column(CalcError.NA, CalcError.DIV0)),
        ("import copy; copy.deepcopy(CalcError.REF) is CalcError.REF", TRUE),
        ("(1, 'a')", column(1, "a")),
        ("range(2)", column(0, 1)),
        ("(i for i in (1, 2))", column(1, 2)),
        ("import array; array.array('d', [1, 2])", column(1, 2)),
        ("[]", None),
        ("[[], []]", None),
        ("{}", None),
        ("iter(())", None),
        ("[(1, 2), range(2), iter('ab')]", [[1, 2], [0, 1], ["a", "b"]]),
        ("zip('ab', (1, 2))", [["a", 1], ["b", 2]]),
        ("def f():\n    row = [0, 0]\n    for row[0] in (1, 2): yield row\nf()", [[1, 0], [2, 0]]),
        ("def f():\n    row = [0]\n    for row[0] in (1, 2, 3): yield row\nf()", column(1, 2, 3)),
        ("{'a': 1, 2: None}", [["a", 1], [2, None]]),
        ("{'a': [1, 2], 'b': 3, (1, 2): {'c': 4}}", [["a", 1, 2], ["b", 3, None], ["(1, 2)", "{'c': 4}", None]]),
        ("[{1}, 1j, b'x', {'a': 1}]", column("{1}", "1j", "b'x'", "{'a': 1}")),
    ],
)
def test_standard_types(worker, code, expected):
    assert worker.shows(code) == expected


@pytest.mark.parametrize("number", [-0.0, 5e-324, 0.1 + 0.2, -1e-300, 1.7976931348623157e308, 2.0**53 + 2])
def test_floats_keep_their_bits(pool, mode, number):
    for worker in (pool("bare", mode), pool("bare", 0)):
        assert struct.pack("d", worker.shows(repr(number))) == struct.pack("d", number)


def test_serials_follow_the_null_date(science):
    code = "[dt.date(1904, 1, 2), np.datetime64('1904-01-03'), dt.time(6), dt.timedelta(1)]"
    assert science.shows(code, null_date=NULL_1904) == column(day(1), day(2), clock(0.25), span(1))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("[[1, 2], [3]]", "row 2 has length 1"),
        ("[[1], [2], 3]", "row 3 is one value"),
        ("[1, 2, [3]]", "row 3 is a sequence"),
        ("[[[1, 2, 3]] * 2]", "shape (1, 2, 3)"),
        ("{'k': [[1]]}", "'k'"),
        ("a = []; a.append(a); a", "contains itself"),
        ("a = [1]; a.append(a); a", "row 2 is the list itself"),
    ],
)
def test_shapes_that_fail(worker, code, cause):
    assert cause in worker.fails(code).message


@pytest.mark.parametrize(
    "code",
    [
        "[0] * 7",
        "[[0] * 4] * 2",
        "range(10 ** 30)",
        "itertools.count()",
        "itertools.repeat([1, 2])",
        "itertools.repeat([])",
        "[itertools.count()]",
        "{'k': itertools.count()}",
        "dict.fromkeys('abcd')",
        "data",
    ],
)
def test_limit_on_cells_out(worker, code):
    worker.configure(cells_out=6)
    assert "more than 6 cells, the limit on cells out" in worker.fails(code, [[1] * 7]).message
    assert worker.shows("[[0] * 3] * 2") == [[0] * 3] * 2


@pytest.mark.parametrize("code", ["np.broadcast_to(0, (10 ** 6, 10 ** 6))", "pd.DataFrame({'a': range(6)})"])
def test_limit_on_arrays_and_frames(science, code):
    science.configure(cells_out=6)
    assert "limit on cells out" in science.fails(code).message


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("np.arange(2)", column(0, 1)),
        ("np.arange(6).reshape(2, 3).T[::-1]", [[2, 5], [1, 4], [0, 3]]),
        ("np.array([1.5, 2], '>f8')", column(1.5, 2)),
        ("np.matrix([[1, 2]])", [[1, 2]]),
        ("np.array(3)", 3),
        ("np.zeros((0, 3))", None),
        ("np.array([True, False])", column(TRUE, FALSE)),
        ("[np.bool_(True), np.int8(-1), np.str_('a'), np.array(2), np.float16(0.5)]", column(TRUE, -1, "a", 2, 0.5)),
        ("np.array([1, 2 ** 53 + 1, -2 ** 63])", column(1, str(2**53 + 1), str(-(2**63)))),
        ("np.array([2 ** 64 - 1], 'uint64')", str(2**64 - 1)),
        ("np.uint64(2 ** 64 - 1)", str(2**64 - 1)),
        ("np.array([0.1], 'float32')", 0.10000000149011612),
        ("np.float32(0.1)", 0.10000000149011612),
        (FROM_BITS + f"np.array({MARKED_NANS})", column(NUM, NUM, NUM)),
        (FROM_BITS + f"pd.Series({MARKED_NANS})", column(None, NUM, NUM)),
        ("np.ma.array([[1, np.nan, 3]], mask=[[0, 0, 1]])", [[1, NUM, None]]),
        ("np.ma.array(['a', 'b'], mask=[1, 0])", column(None, "b")),
        ("[np.ma.array([1, 2], mask=[1, 0])]", [[None, 2]]),
        ("np.ma.masked", None),
        ("np.array([['a', '']])", [["a", ""]]),
        ("np.array([1j])", "1j"),
        ("np.array([None, np.nan, 'a'], object)", column(None, NUM, "a")),
        ("np.array([(1, 'x')], [('n', int), ('s', 'U1')])", [["n", "s"], [1, "x"]]),
        ("[np.arange(2), np.ones(2)]", [[0, 1], [1, 1]]),
        ("np.datetime64('2024-01-02T12:00', 'ns')", day(45293.5)),
        ("[np.datetime64('2024-01-02T12', u) for u in ('h', 'm', 's', 'ms', 'us', '6h')]", column(*[day(45293.5)] * 6)),
        (
            "[np.datetime64('2024', 'Y'), np.datetime64('2024-02'), np.datetime64('NaT', 's')]",
            column(day(45292), day(45323), None),
        ),
        ("np.array(['1899-12-29T18', 'NaT', '9999-12-31'], 'M8[s]')", column(day(-0.25), None, day(2958465))),
        ("[np.array(['2024-01-02'], 'M8[ns]')]", day(45293)),
        ("[np.timedelta64(1, 'W'), np.timedelta64(-1, 'h')]", column(span(7), span(-1 / 24))),
        ("[[pd.NaT, pd.NA, 1]]", [[None, None, 1]]),
        ("[pd.Timestamp('2024-01-02 06:00', tz='Asia/Tokyo'), pd.Timedelta('6h')]", column(day(45293.25), span(0.25))),
        ("pd.Series(pd.date_range('2024-01-02 06:00', periods=1, tz='Asia/Tokyo'))", day(45293.25)),
        ("pd.Series(pd.to_timedelta(['6h', None]))", column(span(0.25), None)),
        ("d = pd.DataFrame(dict(q=[0.0, 2.0])); d / d", column("q", NUM, 1)),
        ("pd.DataFrame([[1, 2]], columns=list('aa'))", [["a", "a"], [1, 2]]),
        ("pd.DataFrame([[1, 2]])", [[1, 2]]),
        ("pd.crosstab(pd.Series(['a', 'a'], name='k'), pd.Series([0, 1], name='n'))", [["k", 0, 1], ["a", 1, 1]]),
        ("pd.DataFrame(dict(k=['a'], n=[0], v=[5])).pivot(index='k', columns='n', values='v')", [["k", 0], ["a", 5]]),
        ("pd.DataFrame([[1, 2]], columns=[1, 0])", [[1, 0], [1, 2]]),
        ("pd.DataFrame([[1, 2]], columns=[False, True])", [[FALSE, TRUE], [1, 2]]),
        ("pd.DataFrame([[1]], columns=pd.to_datetime(['2024-01-02']))", column(day(45293), 1)),
        ("pd.DataFrame({'a': [2 ** 53 + 1], 'b': [0.5]})", [["a", "b"], [str(2**53 + 1), 0.5]]),
        ("pd.DataFrame(columns=['a', 'b'])", [["a", "b"]]),
        ("pd.DataFrame()", None),
        ("pd.Series([], dtype=float)", None),
        ("pd.DataFrame({'a': [1]}, index=['x'])", [[None, "a"], ["x", 1]]),
        ("pd.DataFrame({'a': [1]}, index=[7])", column("a", 1)),
        ("pd.DataFrame({'a': [1]}, index=pd.Index([7], name='k'))", [["k", "a"], [7, 1]]),
        ("pd.Series({'x': 1, 'y': 2})", [["x", 1], ["y", 2]]),
        ("pd.Series({('x', 1): 2}, name='v')", [[None, None, "v"], ["x", 1, 2]]),
        ("pd.DataFrame({'k': ['x'], 'v': [1]}).groupby('k').agg(['sum']).reset_index()", [["k", "v / sum"], ["x", 1]]),
        ("pd.Index(['a', 'b'], name='n')", column("a", "b")),
        ("pd.MultiIndex.from_tuples([('a', 1)])", [["a", 1]]),
        ("pd.Series(['a', 'b', 'a']).unique()", column("a", "b")),
        ("pd.Series(['a', None, np.nan])", column("a", None, None)),
        ("pd.Series(['a', None], dtype='string')", column("a", None)),
        ("pd.Series([1, np.nan, np.inf, CalcError.NA, [1]], dtype=object)", column(1, None, NUM, CalcError.NA, "[1]")),
        ("pd.Series([2 ** 53 + 1, None, 1], dtype='Int64')", column(str(2**53 + 1), None, 1)),
        ("pd.Series([True, None], dtype='boolean')", column(TRUE, None)),
        ("pd.Series([0.5, None], dtype='Float64')", column(0.5, None)),
        ("pd.Series(pd.Categorical.from_codes([0, -1], [2 ** 53 + 1]))", column(str(2**53 + 1), None)),
        ("pd.Series(pd.to_datetime(['2024-01-02', None])).astype('category')", column(day(45293), None)),
        ("pd.Series([1.0, np.nan], dtype='Sparse[float]')", column(1, NUM)),
        ("pd.Series(pd.period_range('2024-01', periods=1, freq='M'))", "2024-01"),
        ("pd.Series([1]).groupby(pd.cut([1], [0, 2]), observed=True).sum()", [["(0, 2]", 1]]),
        (
            "{'s': pd.Series(['a', None]), 't': pd.to_datetime(['2024-01-02'])}",
            [["s", "a", None], ["t", day(45293), None]],
        ),
    ],
)
def test_numpy_and_pandas(science, code, expected):
    assert science.shows(code) == expected


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("np.zeros((2, 3, 4))", "(2, 3, 4)"),
        ("[pd.DataFrame([[1]])]", "3-D"),
        ("np.timedelta64(1, 'M')", "no fixed length"),
    ],
)
def test_arrays_that_fail(science, code, cause):
    assert cause in science.fails(code).message


@pytest.mark.parametrize(
    "array",
    [
        "np.random.default_rng(1).integers(0, 9, (40, 3)) / [1, 2, 1]",
        "np.random.default_rng(2).integers(-2 ** 54, 2 ** 54, (40, 2))",
        "np.random.default_rng(3).integers(-2 ** 62, 2 ** 62, (40, 2)).astype('M8[ns]')",
        "np.random.default_rng(4).integers(-2 ** 62, 2 ** 62, (40, 2)).astype('m8[ns]')",
    ],
)
def test_array_frame_and_list_give_the_same_bytes(science, array):
    forms = ("a", "[list(row) for row in a]", "pd.DataFrame(a)", "pd.DataFrame(a).astype(object)")
    assert len({pack_split_grid(science.call(f"a = {array}\n{form}").outcome) for form in forms}) == 1


COLUMNS = "{'n': [2 ** 53 + 1, None], 'x': [math.nan, None], 's': ['a', None], 'b': [True, None], "
COLUMNS += "'d': [dt.date(2024, 1, 2), None]}"
COLUMN_CELLS = [list("nxsbd"), [str(2**53 + 1), NUM, "a", TRUE, day(45293)], [None] * 5]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"pl.DataFrame({COLUMNS})", COLUMN_CELLS),
        (f"pa.table({COLUMNS})", COLUMN_CELLS),
        (f"pa.record_batch({COLUMNS})", COLUMN_CELLS),
        (
            f"pa.table({COLUMNS}).to_pandas(types_mapper=pd.ArrowDtype).drop(columns='x').iloc[:, :2].s",
            column("s", "a", None),
        ),
        ("pd.Series([2 ** 53 + 1, None], dtype='int64[pyarrow]')", column(str(2**53 + 1), None)),
        ("pl.Series([1, 2])", column(1, 2)),
        ("pl.Series('a', [0.5])", column("a", 0.5)),
        ("pl.Series(['a'], dtype=pl.Categorical)", "a"),
        ("pl.Series([dt.datetime(2024, 1, 2, 6)]).dt.replace_time_zone('Asia/Tokyo')", day(45293.25)),
        ("pl.DataFrame()", None),
        ("pa.chunked_array([[1], [None]])", column(1, None)),
        ("[pa.array([1, None])]", [[1, None]]),
    ],
)
def test_polars_and_arrow(conda, code, expected):
    assert conda.shows(f"import polars as pl, pyarrow as pa\n{code}") == expected


@pytest.mark.parametrize(
    "code",
    [
        "plt.plot([1, 2])",
        "plt.hist([1, 2])",
        "plt.plot([1, 2]); plt.show()",
        "plt.subplots(1, 2)[1]",
        "plt.plot([1]); plt.title('t')",
        "from matplotlib.figure import Figure; Figure().add_subplot()",
    ],
)
@pytest.mark.parametrize("name", ["debian", "conda"])
def test_figures_are_pictures(pool, name, code):
    worker = pool(name, 0)
    picture = worker.shows(code)
    assert isinstance(picture, Image)
    assert picture.format == PNG
    assert 10_000 < picture.width < 17_000
    assert worker.shows("None") is None


def test_figure_never_reaches_the_next_call(science):
    assert science.shows("plt.figure(); 3") == 3
    assert science.shows("len(plt.get_fignums())") == 0
    science.fails("plt.figure(); plt.figure(); 1 / 0")
    assert science.shows("[len(plt.get_fignums()), plt.get_backend().lower()]") == column(0, "agg")


def test_pil_image_and_the_limit_on_pictures(science):
    code = "from PIL import Image; Image.new('CMYK', (96, 48))"
    picture = science.shows(code)
    assert (picture.width, picture.height) == (2540, 1270)
    science.configure(picture_bytes=len(picture.content) - 1)
    assert "limit on pictures" in science.fails(code).message
    assert "limit on pictures" in science.fails("plt.figure()").message
