"""How arguments arrive. `expect` checks each formula under both encodings."""

import pytest
from harness import NUM, CellError, py
from harness.spills import column, counted, runs

SALES = [["region", "units", "zip"], ["north", 10, "02138"], ["south", "", "00501"], ["north", 5, ""]]


@pytest.mark.parametrize(
    ("code", "arguments", "expected"),
    [
        ("repr((data, ranges))", [], "(None, [])"),
        ("data is ranges[0] and len(ranges) == 1", ["A1:C4"], 1),
        ("data is ranges and len(ranges) == 2", ["A1", "B2"], 1),
        ("sum(float(np.sum(r)) for r in ranges)", ["B2", "B4"], 15),
        ("sum(i * r.value for i, r in enumerate(ranges))", [str(i) for i in range(100)], 328350),
        ("repr([r.values for r in ranges])", ["1.5", '"a"', "{1;2|3;4}"], "[[[1.5]], [['a']], [[1, 2], [3, 4]]]"),
        ("type(data).__name__", ["B2"], "CalcRange"),
        ("str(data.shape)", ["A1:C1"], "(1, 3)"),
        ("str(data.shape)", ["A1:A4"], "(4, 1)"),
        ("str((data.nrows, data.ncols, len(data), len(list(data))))", ["A1:C4"], "(4, 3, 4, 4)"),
        ("data[1][2] + data[2, 0]", ["A1:C4"], "02138south"),
        ("data * 2", ["B2"], 20),
        ("data.values[0][0]", ["B2"], 10),
        ("f'{float(data)} {len(range(data))} {data:.1f} {bool(data)} {data.value!r}'", ["B2"], "10.0 10 10.0 True 10"),
        ("data * 2 + 1", ["{1;2|3;4}"], [[3, 5], [7, 9]]),
        ("np.sum(data)", ["B2:B4"], NUM),
        ("np.nansum(data)", ["B2:B4"], 15),
        ("a = data.to_numpy(); a[0] = 1; f'{a.dtype} {a.tolist()}'", ["B2:B4"], "float64 [[1.0], [nan], [5.0]]"),
        ("str(data.to_numpy().dtype)", ["A1:C4"], "object"),
        ("data.to_pandas().zip[0]", ["A1:C4"], "02138"),
        ("len(data.to_pandas())", ["A1:C100"], 3),
        ("data.to_pandas(index_col=0).zip['south']", ["A1:C4"], "00501"),
        ("' '.join(data.to_pandas())", ['{"a";"a";""|1;2;3}'], "a a_1 col_2"),
        ("' '.join(data.to_pandas(header_row=None))", ["A1:B4"], "col_0 col_1"),
        ("str(data.to_pandas(date_cols=['d']).d[0])", ['{"d"|45293.5}'], "2024-01-02 12:00:00"),
        ("data", ["A1:C4"], SALES),
        ("data.to_pandas()", ["A1:C4"], SALES),
        ("data.to_pandas().groupby('region').units.sum()", ["A1:B4"], [SALES[0][:2], ["north", 15], ["south", 0]]),
    ],
)
def test_arguments(warm_book, expect, code, arguments, expected):
    warm_book.fill("A1", SALES)
    expect(py(code, *arguments), expected)


@pytest.mark.parametrize("repeats", [1, 40], ids=["small", "large"])
@pytest.mark.parametrize(
    ("column", "arrives"),
    [
        ([252, -1], [252, -1]),
        ([1, 2.5], [1.0, 2.5]),
        ([2.0**53, -(2.0**53)], [2**53, -(2**53)]),
        ([2.0**53 + 2, 1], [2.0**53 + 2, 1.0]),
        ([0.1 + 0.2, 1.7976931348623157e308], [0.1 + 0.2, 1.7976931348623157e308]),
        (["007", "TRUE", "#N/A", "日本😀"], ["007", "TRUE", "#N/A", "日本😀"]),
        ([1, "", "a"], [1, None, "a"]),
    ],
)
def test_column(warm_book, expect, column, arrives, repeats):
    # The second column must not change the first one's kind.
    warm_book.fill("A1", [[value, 0.5] for value in column * repeats])
    expect(py("repr([row[0] for row in data.values])", f"A1:B{len(column) * repeats}"), repr(arrives * repeats))


@pytest.mark.parametrize(
    ("typed", "arrives"),
    [
        ("252", "252"),
        ("'TRUE", "'TRUE'"),
        ("", "0"),
        ('=""', "None"),
        ("=DATE(2024;2;29)", "45351"),
        ("=TIME(6;0;0)", "0.25"),
        ("=TRUE()", "1"),
        ("=FALSE()", "0"),
    ],
)
def test_lone_cell(warm_book, expect, typed, arrives):
    warm_book.enter("A1", typed)
    expect(py("repr(data.values[0][0])", "A1"), arrives)


def test_an_error_in_a_range_stops_the_call(warm_book, expect):
    warm_book.enter("A2", "=1/0")
    expect(py("1", "A1:A3"), CellError("Err:504"))


def test_a_whole_column_has_every_row(warm_book):
    warm_book.fill("A1", [[1], [2]])
    assert warm_book.run("f'{data.nrows} {np.nansum(data)}'", "A:A") == "1048576 3.0"


@pytest.mark.parametrize("cells", [63, 64, 65, 5000])
def test_round_trip_around_the_threshold(warm_book, expect, cells):
    rows = [[(index / 7, f"text {index % 5}", "", -index)[index % 4]] for index in range(cells)]
    warm_book.fill("A1", rows)
    expect(py("data", f"A1:A{cells}"), rows)


def test_a_change_recalculates_the_chain(book):
    book.fill("A1", [[1]])
    book.enter("B1", py("data + 1", "A1"))
    book.enter("C1", py("sum(data.values[0])", "A1:B1"))
    assert book.values("B1:C1") == [[2, 3]]
    book.fill("A1", [[10]])
    assert book.values("B1:C1") == [[11, 21]]


@pytest.mark.parametrize("count", [2, 12])
def test_later_ranges_neither_cut_the_result_nor_repeat_the_call(book, count):
    book.fill("A1", [[1], [2]])
    formula = counted("[len(ranges), ranges[-1][1][0], 3, 4]", *["A1:A2"] * count)
    book.enter("C1", formula)
    assert column(book, "C1:C9") == [count, 2, 3, 4]
    assert runs(book) == 1
    assert book.evaluate(f"=SUM({formula[1:]})", (1, 1)) == [[count + 9]]
    assert book.evaluate(f"=SUMPRODUCT({py('7', *['{1|2}'] * count)[1:]})") == 7


def test_past_the_twelfth_argument_a_range_goes_through_py_range(book):
    book.fill("A1", [[1], [2]])
    assert "PY.RANGE" in book.failure_of("1", *["A1:A2"] * 13).Message
    book.enter("C1", py("[len(ranges), ranges[-1][1][0], 3]", *["A1"] * 20, *["PY.RANGE(A1:A2)"] * 20))
    assert column(book, "C1:C9") == [40, 2, 3]


def test_a_blank_is_never_cast_to_an_integer(warm_book):
    warm_book.fill("A1", [[1], [""]])
    assert "blank" in warm_book.failure_of("data.astype(int)", "A1:A2").Message
