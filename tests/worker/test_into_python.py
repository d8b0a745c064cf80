"""Arguments as the code sees them."""

import pytest
from worker_client import FALSE, NULL_1904, NUM, TRUE, Worker, clock, day, span

from pyforcalc.errors import ERROR_BY_CODE, CalcError

SALES = [["region", "units", "zip"], ["north", 10, "02138"], ["south", None, "00501"], ["north", 5, None]]
TYPED = [
    ["when", "paid", "rate", "at", "took"],
    [day(45351), TRUE, CalcError.DIV0, clock(0.4375), span(1.5)],
    [day(45658.25), FALSE, 2, None, span(-0.25)],
]
SQUARE = [[1, 2], [3, 4]]


def test_data_and_ranges(worker):
    assert worker.shows("repr((data, ranges))") == "(None, [])"
    assert worker.shows("data is ranges[0]", 1) == TRUE
    assert worker.shows("[data is ranges, len(ranges), data[1].ncols]", 1, SQUARE) == [[TRUE], [2], [2]]
    assert worker.shows("data.address", SQUARE, address="Säle.A1:B2") == "Säle.A1:B2"
    assert worker.shows("data.address", 1, address="S.A1") == "S.A1"
    assert worker.shows("data.address is None", 1) == TRUE


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[252]], "[[252]]"),
        ([[2.0**60]], "[[1.152921504606847e+18]]"),
        (
            [[1, 1, 2**53, 2**53 + 2], [2, 2.5, 1, 1]],
            "[[1, 1.0, 9007199254740992, 9007199254740994.0], [2, 2.5, 1, 1.0]]",
        ),
        ([["007", "TRUE", "", None, "😀\0", "\ud800"]], r"[['007', 'TRUE', None, None, '😀\x00', '\ud800']]"),
        ([["\ud83d", "\ude00"]], r"[['\ud83d', '\ude00']]"),
        ([[TRUE], [2], ["x"], [CalcError.NA], [FALSE]], "[[True], [2], ['x'], [CalcError.NA], [False]]"),
        ([[day(45351)]], "[[datetime.datetime(2024, 2, 29, 0, 0)]]"),
        ([[day(73051 + 1 / 3)]], "[[datetime.datetime(2100, 1, 1, 8, 0)]]"),
        ([[day(-0.25), day(1e9)]], "[[datetime.datetime(1899, 12, 29, 18, 0), 1000000000.0]]"),
        ([[clock(0.4375), clock(1.0)]], "[[datetime.time(10, 30), datetime.timedelta(days=1)]]"),
        ([[span(1.5)]], "[[datetime.timedelta(days=1, seconds=43200)]]"),
    ],
)
def test_cell_values(worker, rows, expected):
    assert worker.shows("repr(data.values)", rows) == expected


def test_dates_follow_the_null_date(worker):
    assert worker.shows("data.isoformat()", day(1), null_date=NULL_1904) == "1904-01-02T00:00:00"


@pytest.mark.parametrize("rows", [SALES, TYPED, [list(ERROR_BY_CODE.values())]])
@pytest.mark.parametrize("code", ["data", "data.values", "list(data)"])
def test_range_passes_through(worker, code, rows):
    assert worker.shows(code, rows) == rows


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("str((data.shape, data.nrows, data.ncols, len(data)))", "((2, 2), 2, 2, 2)"),
        ("[sum(row) for row in data]", [[3], [7]]),
        ("data[-1]", [[3], [4]]),
        ("data[1:]", [[3, 4]]),
        ("data[1, 0]", 3),
        ("data[:, 1]", [[2], [4]]),
        ("data[0, :]", [[1], [2]]),
        ("data * 2 * 2 + 1", [[5, 9], [13, 17]]),
        ("10 - data", [[9, 8], [7, 6]]),
        ("-data + data * [10, 100]", [[9, 198], [27, 396]]),
        ("1 / (data - 1)", [[NUM, 1], [0.5, 1 / 3]]),
        ("round(data, -1)", [[0, 0], [0, 0]]),
        ("data > 2", [[FALSE, FALSE], [TRUE, TRUE]]),
        ("[3 in data, 5 in data]", [[TRUE], [FALSE]]),
        ("data[0][0] = 'x'; data", [["x", 2], [3, 4]]),
        ("data.values.pop(); data * 1", [[1, 2]]),
    ],
)
def test_range_is_a_grid(worker, code, expected):
    assert worker.shows(code, SQUARE) == expected


@pytest.mark.parametrize("code", ["float(data)", "bool(data)", "data.value", "hash(data)"])
def test_many_cells_are_not_one_value(worker, code):
    assert "2 x 2 cells has no single value" in worker.fails(code, SQUARE).message


@pytest.mark.parametrize(
    ("code", "cell", "expected"),
    [
        ("data * 2", 21, 42),
        ("2 ** data + data // 2 - data % 2", 3, 8),
        ("data ** 40", 3, str(3**40)),
        ("data", -0.5, -0.5),
        ("[float(data), int(data), round(data), abs(-data), math.floor(data)]", 2.6, [[2.6], [2], [3], [2.6], [2]]),
        ("list(range(data))", 2, [[0], [1]]),
        ("'abc'[data]", 1, "b"),
        ("f'{data:.1f} {data} {data!r}' + ' %d' % data", 2, "2.0 2 2 2"),
        ("'yes' if data else 'no'", 0, "no"),
        ("'yes' if data else 'no'", None, "no"),
        ("[data == 2, 3 > data, data != 2, data in (1, 2)]", 2, [[TRUE], [TRUE], [FALSE], [TRUE]]),
        ("{'k': 5}[data]", "k", 5),
        ("data.upper() + '!' + data", "ab", "AB!ab"),
        ("['b' in data, len(data), data[0][0], [row for row in data][0][0]]", "abc", [[TRUE], [1], ["abc"], ["abc"]]),
        ("data + dt.timedelta(1)", day(5), day(6)),
        ("data == CalcError.NA and data.value is CalcError.NA", CalcError.NA, TRUE),
        ("data.value is None", None, TRUE),
        ("str(data.shape)", 1, "(1, 1)"),
    ],
)
def test_one_cell_is_its_value(worker, code, cell, expected):
    assert worker.shows(code, cell) == expected


def test_function_that_needs_a_real_str_points_to_value(worker):
    assert ".value gives" in worker.fails("json.loads(data)", "1").message


def test_ranges_combine(worker):
    assert worker.shows("data[0] * data[1]", 10, [[1], [None]]) == [[10], [NUM]]
    assert worker.shows("data[0] + data[1]", [[1], [2]], [[10, 20]]) == [[11, 21], [12, 22]]
    assert worker.shows("[sum(data), max(data)]", 1, 2) == [[3], [2]]
    assert "broadcast" in worker.fails("data[0] + data[1]", [[1], [2]], [[1], [2], [3]]).message
    assert "#N/A" in worker.fails("if data: 1", CalcError.NA).message


@pytest.mark.parametrize(
    ("code", "rows", "expected"),
    [
        ("np.sum(data)", [[10], [None], [5]], NUM),
        ("np.sum(data)", [[10], [CalcError.NA]], NUM),
        ("np.nansum(data)", [[10], [None], [""], [CalcError.NA], [5]], 15),
        ("[np.mean(data), data.max(), np.median(data), np.linalg.norm(data[1])]", SQUARE, [[2.5], [4], [2.5], [5]]),
        ("np.sum(data, axis=0)", SQUARE, [[4], [6]]),
        ("data.T @ data", SQUARE, [[10, 14], [14, 20]]),
        ("data[data > 2]", SQUARE, [[3], [4]]),
        ("np.prod(data)", [[2**40, 2**40]], 2.0**80),
        ("np.power(data, 70)", 2, 2.0**70),
        ("np.sum(data)", 2, 2),
        ("np.where(np.arange(2) > 0, data, 0)", 3, [[0], [3]]),
        ("np.linspace(0, data, 2)", 3, [[0], [3]]),
        ("np.concatenate([data, data])", 3, [[3], [3]]),
        ("pd.Series(['a', 'b']).isin(data)", [["a"], ["c"], [None]], [[TRUE], [FALSE]]),
        ("pd.Series(['a', 'b'], dtype='category').isin(data)", [["a"], ["c"]], [[TRUE], [FALSE]]),
        ("pd.Series([1, 5], dtype='Int64').isin(data)", SQUARE, [[TRUE], [FALSE]]),
        ("pd.Series([1, 5]).isin(data)", SQUARE, [[TRUE], [FALSE]]),
        ("pd.Index([1, 5]).isin(data)", SQUARE, [[TRUE], [FALSE]]),
        ("pd.DataFrame([[1, 5]]).isin(data)", SQUARE, [[TRUE, FALSE]]),
        ("pd.Series(pd.to_datetime(['2024-02-29'])).isin(data)", [[day(45351)], [day(45000)]], TRUE),
        ("np.arange(2) * data", 3, [[0], [3]]),
        ("str(np.asarray(data).shape)", 3, "(1, 1)"),
        ("a = data.to_numpy(); a[0] = 9; b = np.asarray(data); b += 1; c = data[:, 0]; c *= 0; data", SQUARE, SQUARE),
        ("data.values[0][0] = 11; np.sum(data)", SQUARE, 20),
        ("data.to_numpy()", [[TRUE, day(3), None]], [[1, 3, NUM]]),
        ("data.to_numpy().dtype.name", SQUARE, "float64"),
        ("data.to_numpy(int).dtype.name", SQUARE, "int64"),
        (
            "repr(data.to_numpy().tolist())",
            [["a", 1, 1.5, None, CalcError.NA, TRUE]],
            "[['a', 1, 1.5, None, None, True]]",
        ),
        ("data.to_numpy()", SALES, SALES),
        ("data[1:, 1].dtype.name", SALES, "float64"),
        ("data[1:, 0]", SALES, [["north"], ["south"], ["north"]]),
        ("pd.Series([1, 2]) * data", 3, [[3], [6]]),
        ("pd.DataFrame({'a': [1, 2]}) * data", 3, [["a"], [3], [6]]),
        ("data - pd.Series([1, 2])", 3, [[2], [1]]),
        ("pd.Series(['a', 'b']) == data", "b", [[FALSE], [TRUE]]),
        ("s = pd.Series([1, 5]); s[s > data]", 3, 5),
        ("pd.DataFrame({'a': [1, 2]}).assign(b=data)", 3, [["a", "b"], [1, 3], [2, 3]]),
        ("pd.DataFrame({'a': [1, 2]})[data.value]", "a", [["a"], [1], [2]]),
        ("pd.DataFrame(data)", [[1, None], [2, 3]], [[1, None], [2, 3]]),
    ],
)
def test_with_numpy(science, code, rows, expected):
    assert science.shows(code, rows) == expected


def test_integer_arrays_refuse_what_they_cannot_hold(science):
    assert "blank" in science.fails("data.to_numpy(int)", [[1, None]]).message
    assert "int8" in science.fails("np.array(data, 'int8')", [[1, 300]]).message
    assert "to_numpy" in science.fails("np.add(data, 1, out=data)", SQUARE).message


LABELS = "repr(list(data.to_pandas({}).columns))"
FAMILIES = "''.join(t.kind for t in data.to_pandas({}).dtypes)"


@pytest.mark.parametrize(
    ("code", "rows", "expected"),
    [
        ("data.to_pandas()", SALES, SALES),
        ("data.to_pandas()", [*SALES, [None, "", None], [None] * 3], SALES),
        ("data.to_pandas()", [["a"], [None], [1], [None]], [["a"], [None], [1]]),
        ("len(data.to_pandas())", [["a"], [1], [CalcError.NA]], 2),
        ("data.to_pandas()", [["a", "b"]], [["a", "b"]]),
        ("data.to_pandas()", [["a"], ["\ud800"]], [["a"], ["\ud800"]]),
        ("data.to_pandas()", [["a"], ["x"], [1], [day(2)], [TRUE]], [["a"], ["x"], [1], [day(2)], [TRUE]]),
        ("data.to_pandas()", [["a"], [day(2958465)], [None], [day(1)]], [["a"], [day(2958465)], [None], [day(1)]]),
        ("data.to_pandas().drop(columns='rate')", TYPED, [row[:2] + row[3:] for row in TYPED]),
        ("data.to_pandas().zip[0]", SALES, "02138"),
        ("data.to_pandas().groupby('region').units.sum()", SALES, [["region", "units"], ["north", 15], ["south", 0]]),
        ("data.to_pandas().sort_values('units').units * 2", SALES, [["units"], [10], [20], [None]]),
        ("d = data.to_pandas(); d.iloc[0, 1] = 7; d.units[0] + data[1][1]", SALES, 17),
        (FAMILIES.format(""), TYPED, "MbfOm"),
        (FAMILIES.format(""), [[0.5, "b", "c"], [1, 1.5, None], [2, 2, None]], "iff"),
        ("int(data.to_pandas().when.dt.year.sum())", TYPED, 4049),
        ("int(data.to_pandas().rate.isna().sum())", TYPED, 1),
        ("d = data.to_pandas(); d[d.ok].n", [["ok", "n"], [TRUE, 1], [None, 2], [FALSE, 3]], [["n"], [1]]),
        (LABELS.format(""), [["a", "a", None, "a", 2024]], "['a', 'a_1', 'col_2', 'a_2', 2024]"),
        (LABELS.format(""), [["a", "a", "a_1"]], "['a', 'a_2', 'a_1']"),
        (LABELS.format("header_row=None"), SQUARE, "['col_0', 'col_1']"),
        ("data.to_pandas(header_row=1)", [["title", None], ["a", "b"], [1, 2]], [["a", "b"], [1, 2]]),
        ("data.to_pandas(index_col=0).units['south':'south'].index", SALES, "south"),
        ("data.to_pandas(index_col=['region', 'zip']).index.nlevels", SALES, 2),
        (
            "data.to_pandas(parse_strings=True)",
            [list("abcde"), ["12", "5%", "2024-02-29", "1,234", "12345678901234567"], [3, "$1,200.50", None, "1", "1"]],
            [list("abcde"), [12, 0.05, day(45351), "1,234", "12345678901234567"], [3, 1200.5, None, "1", "1"]],
        ),
        ("data.to_pandas(date_cols=['a', 1])", [["a", "b"], [9, "2024-02-29"]], [["a", "b"], [day(9), day(45351)]]),
        ("data.to_pandas(date_cols='a', date_origin='1904-01-01')", [["a"], [0]], [["a"], [day(1462)]]),
        (
            FAMILIES.format("date_cols=True"),
            [["OrderDate", "salary", "day", "x"], [45000, 45000, 3, "2024-01-01"]],
            "MiiM",
        ),
        (FAMILIES.format("date_cols=0"), [["a", "b"], [None, 1]], "Mi"),
    ],
)
def test_to_pandas(science, code, rows, expected):
    assert science.shows(code, rows) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("df.k.tolist()", [["a"], [None], ["b"]]),
        ("df.k.to_numpy()", [["a"], [None], ["b"]]),
        ("df.k.unique()", [["a"], [None], ["b"]]),
        ("df.k[1]", None),
        ("df.iloc[1].tolist()", [[None], [2]]),
        ("df.to_numpy()", [["a", 1], [None, 2], ["b", 3]]),
        ("df.k.to_dict()", [[0, "a"], [1, None], [2, "b"]]),
        ("df.to_dict('list')", [["k", "a", None, "b"], ["n", 1, 2, 3]]),
        ("list(df.itertuples(index=False))", [["a", 1], [None, 2], ["b", 3]]),
        ("df[df.n > 1].sort_values('k').k.tolist()", [["b"], [None]]),
        ("df.set_index('k').index.tolist()", [["a"], [None], ["b"]]),
        ("df.merge(pd.DataFrame({'k': ['b']})).n.tolist()", 3),
        ("[int(df.k.isna().sum()), np.nan, df[df.k == 'z'].n.mean()]", [[1], [NUM], [NUM]]),
    ],
)
def test_a_blank_in_a_text_column_goes_back_as_a_blank(science, code, expected):
    assert science.shows(f"df = data.to_pandas()\n{code}", [["k", "n"], ["a", 1], [None, 2], ["b", 3]]) == expected


def test_a_text_column_with_a_blank_has_the_type_of_any_other(science):
    assert science.shows("len(set(map(str, data.to_pandas().dtypes)))", [["k", "m"], ["a", "b"], [None, "c"]]) == 1


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["01234", "10115"], None),
        (["-007"], None),
        (["00.5"], None),
        (["1.500", "49"], None),
        (["€1.500"], None),
        (["1,500", "2.25"], None),
        (["0", "0.5", "-0.125", " ", "10"], [0, 0.5, -0.125, None, 10]),
        (["1.500", "2.25"], [1.5, 2.25]),
        (["1.500", "1234.500"], [1.5, 1234.5]),
        (["$1.500", "$1,500", "1.500e3"], [1.5, 1500, 1500]),
    ],
)
def test_parse_strings_leaves_codes_and_doubtful_numbers_as_text(science, texts, numbers):
    shown = science.shows("data.to_pandas(parse_strings=True)", [[cell] for cell in ["a", *texts]])
    assert [row[0] for row in shown[1:]] == (numbers or texts)


@pytest.mark.parametrize(
    "code",
    [
        "df[key]",
        "df.loc[:, key]",
        "df.get(key)",
        "[key in df, key in df.columns]",
        "df.iloc[0][key]",
        "df.groupby(key).size()",
        "df.groupby('region')[key].sum()",
        "df.sort_values(key)",
        "df.set_index(key)",
    ],
)
def test_one_cell_is_a_label(science, code):
    code = "df, key = ranges[0].to_pandas(), ranges[1]{}\n" + code
    assert science.shows(code.format(""), SALES, "units") == science.shows(code.format(".value"), SALES, "units")


def test_one_cell_is_a_label_in_a_pandas_that_the_code_imports(interpreters):
    worker = Worker(interpreters("conda"))
    try:
        assert worker.shows("import pandas\npandas.Series({'a': 7})[data]", "a") == 7
    finally:
        worker.close()


@pytest.mark.parametrize("code", ["df[[key]]", "df.drop(columns=key)", "df[key] = 1", "df.drop_duplicates(key)"])
def test_pandas_that_takes_one_cell_for_a_list_points_to_value(science, code):
    assert ".value" in science.fails(f"df, key = ranges[0].to_pandas(), ranges[1]\n{code}", SALES, "units").message


def test_a_missing_label_is_just_that(science):
    message = science.fails("ranges[0].to_pandas()[ranges[1]]", SALES, "x").message
    assert message == "KeyError: 'x' (line 1). The columns are 'region', 'units', 'zip'."


def test_date_columns_follow_the_null_date(science):
    code = "data.to_pandas(date_cols=[0]).iloc[0].dt.year.tolist()"
    assert science.shows(code, [["a", "b"], [1, day(1)]], null_date=NULL_1904) == [[1904], [1904]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [("header_row=9", "header_row is 9"), ("index_col='x'", "index_col names 'x'"), ("date_cols=[0]", "'north'")],
)
def test_to_pandas_names_a_bad_option(science, options, cause):
    assert cause in science.fails(f"data.to_pandas({options})", SALES).message


def test_one_cell_keeps_the_sign_of_zero(science):
    for number, sign in ((0.0, 1), (-0.0, -1)):
        assert science.shows("math.copysign(1, data.to_numpy()[0, 0])", number) == sign


@pytest.mark.parametrize(("rows", "expected"), [(1, TRUE), ([[1], [0]], [[TRUE], [FALSE]])])
def test_a_cell_changed_to_an_equal_value_of_another_type_is_changed(bare, rows, expected):
    assert bare.shows("for row in data.values: row[0] = bool(row[0])\ndata", rows) == expected
