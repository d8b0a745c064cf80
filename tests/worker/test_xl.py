"""What `xl` gives for each kind of reference."""

import pytest
from worker_client import FALSE, NULL_1904, TRUE, clock, day, span
from xl_support import failure_of, notes_of, value_of

from pyforcalc.errors import CalcError

SALES = [["Day", "Units", "a [b] #'"], [day(45351), 3, "x"], [day(45352), 5, "y"], ["Total", 8, None]]
TABLE = "table\t1\t1"
SPLIT = "[list(x.columns), *x.astype(object).where(x.notna(), None).values.tolist()]"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (3, "3"),
        (2.5, "2.5"),
        (2.0**60, "1.152921504606847e+18"),
        ("007", "'007'"),
        (None, "None"),
        ("", "None"),
        (TRUE, "True"),
        (day(45351), "datetime.datetime(2024, 2, 29, 0, 0)"),
        (clock(0.4375), "datetime.time(10, 30)"),
        (span(1.5), "datetime.timedelta(days=1, seconds=43200)"),
        (CalcError.NA, "CalcError.NA"),
    ],
)
def test_one_cell_is_its_plain_value(bare, cell, expected):
    for role in ("cell", "value"):
        assert value_of(bare, "x", [[cell]], role=role) == expected


def test_a_range_names_pandas_where_that_is_missing(bare):
    assert "%ref1% needs pandas" in failure_of(bare, [[1], [2]])
    assert "%ref1% needs pandas" in failure_of(bare, SALES, role=TABLE)


def test_a_range_of_any_shape_is_a_new_frame(science):
    for rows, shape in [([[1]], "(1, 1)"), ([[1, 2]], "(1, 2)"), ([[1], [2], [None]], "(3, 1)")]:
        assert value_of(science, "x.shape", rows) == shape
    assert value_of(science, "x.shape", [[1, 2]], role="value") == "(1, 2)"
    assert value_of(science, "x.shape", [[1]], tail="#") == "(1, 1)"
    assert value_of(science, "list(x.columns), list(x.index)", [[5, 6], [7, 8]]) == "([0, 1], [0, 1])"
    code = "a = xl('%ref1%'); a.iloc[0, 0] = 9.5; xl('%ref1%').iloc[0, 0]"
    assert science.shows(code, [[1.5], [2]], form=["values", "range"]) == 1.5


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([1, 2], "i", "[1, 2]"),
        ([1, 2.5], "f", "[1.0, 2.5]"),
        ([1, None, ""], "f", "[1.0, None, None]"),
        ([None, None], "f", "[None, None]"),
        ([TRUE, FALSE], "b", "[True, False]"),
        ([TRUE, None], "b", "[True, None]"),
        ([day(45351.5), None], "M", "[Timestamp('2024-02-29 12:00:00'), None]"),
        ([clock(0.25), span(1.5), None], "m", "[Timedelta('0 days 06:00:00'), Timedelta('1 days 12:00:00'), None]"),
        (["a", None, ""], "O", "['a', None, None]"),
        (["a", 1, 2.5, TRUE, clock(0.5)], "O", "['a', 1, 2.5, True, datetime.timedelta(seconds=43200)]"),
        ([day(45351), 7], "O", "[datetime.datetime(2024, 2, 29, 0, 0), 7]"),
    ],
)
def test_columns_have_one_type(science, cells, kind, expected):
    rows = [[cell] for cell in cells]
    code = "x[0].dtype.kind, [None if pd.isna(v) else v for v in x[0].astype(object)]"
    assert value_of(science, code, rows) == f"({kind!r}, {expected})"
    assert notes_of(science, rows) == []


def test_dates_follow_the_null_date(science):
    assert value_of(science, "str(x[0][0])", [[day(0)]], null_date=NULL_1904) == "'1904-01-01 00:00:00'"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (["item", 2022, 2.5], "['item', 2022, 2.5]"),
        ([2022, 2.5], "[2022, 2.5]"),
        ([2022, 2023], "[2022, 2023]"),
        (["a", day(45351)], "['a', datetime.datetime(2024, 2, 29, 0, 0)]"),
        (["a", None, "a", " a"], "['a', 'col_1', 'a_1', ' a']"),
    ],
)
def test_labels(science, header, expected):
    assert value_of(science, "x.columns.tolist()", [header, [0.5] * len(header)], "headers=True") == expected


@pytest.mark.parametrize("options", ["headers=True", "headers=True, tidy=True"])
def test_an_open_range_ends_at_its_last_value(science, options):
    rows = [["a", "b"], [1, "x"], [2, None], ["", ""], ["", None]]
    assert value_of(science, "x.a.tolist()", rows, options, role="open") == "[1, 2]"
    assert value_of(science, "x.shape, int(x.a.sum())", rows[:1], options, role="open") == "((0, 2), 0)"
    assert value_of(science, "x.shape", [[None, None]], options, role="open") == "(0, 2)"
    assert value_of(science, "x.shape", [[None, None]], options.replace("True", "False", 1), role="open") == "(0, 2)"


def test_a_type_error_says_what_was_odd_about_the_cells(science):
    reply = science.call("xl('%ref1%')[0].max() + 1", [["1"], ["2"], [3]], form=["values", "range"])
    assert reply.outcome.message.startswith("TypeError") and "tidy=True" in reply.outcome.message


def test_errors_are_missing_and_leave_a_note(science):
    rows = [["a", "b"], [1, "x"], [2, CalcError.NA], [CalcError.DIV0, "y"]]
    assert value_of(science, SPLIT, rows, "headers=True") == "[['a', 'b'], [1.0, 'x'], [2.0, None], [None, 'y']]"
    assert science.shows("xl('%ref1%')[0] * 2", [[1], [CalcError.NA]], form=["values", "range"]) == [[2], [None]]
    assert notes_of(science, rows[:3]) == ["The #N/A in row 3, column 2 of %ref1% is read as a missing value"]
    assert "2 errors in %ref1%" in notes_of(science, rows)[0]
    assert "#N/A in row 3, column 2" in notes_of(science, rows, role="table\t1\t0", tail="[b]")[0]
    assert notes_of(science, rows[:3], role="table\t1\t0", tail="[a]") == []


@pytest.mark.parametrize(
    ("column", "is_noted"),
    [
        (["units", "10", "205"], True),
        (["cost", "1.234,50", "n/a"], True),
        (["cost", 3, "4"], True),
        (["id", 3, "4"], True),
        (["salary", "45000", "52000", "61500", "38000", "70000"], True),
        (["place", "01234", "10115"], False),
        (["Customer ID", "12", "345"], False),
        (["order", "50001", "50002", "50003", "50004", "50005"], False),
        (["card", "4000123412341234567"], False),
        (["house", "12", "12a"], False),
        (["cost", 3, "n/a"], False),
    ],
)
def test_numbers_stored_as_text_leave_a_note(conda, column, is_noted):
    notes = notes_of(conda, [[cell] for cell in column], "headers=True")
    assert [f"Column {column[0]!r} of %ref1%" in note and "tidy=True" in note for note in notes] == [True] * is_noted


@pytest.mark.parametrize(
    ("tail", "rows", "columns"),
    [
        ("", [1, 2], [0, 1, 2]),
        ("[]", [1, 2], [0, 1, 2]),
        ("[#Data]", [1, 2], [0, 1, 2]),
        ("[#all]", [0, 1, 2, 3], [0, 1, 2]),
        ("[#Headers]", [0], [0, 1, 2]),
        ("[#Totals]", [3], [0, 1, 2]),
        ("[[#Headers],[#Data]]", [0, 1, 2], [0, 1, 2]),
        ("[[#Data];[#Totals];[Units]]", [1, 2, 3], [1]),
        ("[UNITS]", [1, 2], [1]),
        ("[[Units]]", [1, 2], [1]),
        ("[ [#All], [Units] ]", [0, 1, 2, 3], [1]),
        ("[[Day]:[Units]]", [1, 2], [0, 1]),
        ("[[#All],[Units]:[Day]]", [0, 1, 2, 3], [0, 1]),
        ("[a '[b'] '#'']", [1, 2], [2]),
    ],
)
def test_parts_of_a_table(conda, tail, rows, columns):
    def shown(options):
        code = f"x = xl({'%ref1%' + tail!r}, {options}); {SPLIT}"
        return conda.shows(code + " + [[0] * x.shape[1]]", SALES, form=["values", TABLE])[:-1]

    def part(rows):
        return [[SALES[row][column] for column in columns] for row in rows]

    assert shown("headers=False")[1:] == part(rows)
    assert shown("headers=True") == part([0, *filter(None, rows)])


def test_one_cell_of_a_table_is_its_value(bare):
    assert value_of(bare, "x", SALES, role=TABLE, tail="[[#Totals],[Units]]") == "8"
    assert value_of(bare, "x", SALES, role=TABLE, tail="[[#Headers],[units]]") == "'Units'"
    assert value_of(bare, "x", [[2022, 2023], [1, 2.5]], role=TABLE, tail="[[#Totals],[2023]]") == "2.5"


@pytest.mark.parametrize(
    ("role", "tail", "words"),
    [
        (TABLE, "[Unit]", "no column 'Unit'. Did you mean 'Units'?"),
        (TABLE, "[zzz]", "Its columns are ['Day', 'Units'"),
        (TABLE, "[@Units]", "own row"),
        (TABLE, "[@[Units]]", "own row"),
        (TABLE, "[[#This Row],[Units]]", "own row"),
        (TABLE, "[#Everything]", "none of #All"),
        (TABLE, "[[#Headers],[#Totals]]", "not one block"),
        (TABLE, "[[Day],[Units]]", "one span"),
        (TABLE, "[[Day]:[#All]]", "one span"),
        (TABLE, "[[Day]", "no reference"),
        (TABLE, "#", "no reference"),
        ("table\t1\t0", "[#Totals]", "no totals row"),
        ("table\t0\t0", "[#Headers]", "no header row"),
        ("table\t0\t0", "[Units]", "no header row"),
        ("range", "[Units]", "only a table or database range"),
        ("range", "+1", "no reference"),
    ],
)
def test_a_wrong_part_names_the_cause(bare, role, tail, words):
    message = failure_of(bare, SALES, role=role, tail=tail)
    assert "%ref1%" + tail in message
    assert words in message


@pytest.mark.parametrize("options", ["headers=2", "headers='yes'", "tidy=None", "headers=[0, 1]"])
def test_options_are_true_or_false(bare, options):
    assert "is True or False" in failure_of(bare, [[1]], options, role="cell")
