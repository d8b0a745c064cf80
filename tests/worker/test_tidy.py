"""`xl(..., tidy=True)`: a table as people keep it gives the clean table, or words that name the cause."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st
from worker_client import TRUE, clock, day
from xl_support import failure_of, notes_of, value_of

from pyforcalc.convert.text_columns import tidy_cell
from pyforcalc.errors import CalcError, Refusal

TIDY = "headers=True, tidy=True"
HEADER, TEA, JAM, OIL = CLEAN = [["item", "units", "cost"], ["tea", 3, 1.5], ["jam", 5, 2.25], ["oil", 4, 10.0]]
GAP = []
YEARS = [["item", 2022, 2023], ["tea", 1, 2], ["jam", 10, 20]]
NAMES = [["name", "town", "job"], ["Ann", "Bonn", "cook"], ["Bo", "Rome", "vet"]]
# Dates and times as text, so that the rows can be read back.
ROWS = """[list(x.columns)] + [
    [None if pd.isna(v) else v if isinstance(v, (str, int, float)) else str(v).removesuffix(' 00:00:00') for v in row]
    for row in x.astype(object).values.tolist()]"""


@pytest.fixture
def mode():
    """The encoding makes no difference here."""
    return 1


def padded(rows):
    return [row + [None] * (max(map(len, rows)) - len(row)) for row in rows]


def tidied(worker, rows, options=TIDY, **reference):
    """The labels and the rows, and the notes."""
    rows = padded(rows)
    return ast.literal_eval(value_of(worker, ROWS, rows, options, **reference)), notes_of(
        worker, rows, options, **reference
    )


def column_of(cells):
    return [["key", "v"], *[[f"k{number}", cell] for number, cell in enumerate(cells)]]


FORMS = {
    "clean": (CLEAN, CLEAN),
    "title": ([["Stock"], *CLEAN], CLEAN),
    "titles and gaps": ([GAP, ["Stock"], [None, "in euros"], GAP, *CLEAN], CLEAN),
    "title with a date": ([["Exported", day(45351)], GAP, *CLEAN], CLEAN),
    "title with a number": ([["Year", 2024], *CLEAN], CLEAN),
    "facts above": ([["By", "Ann"], ["For", "Bo"], GAP, *[row[:2] for row in CLEAN]], [row[:2] for row in CLEAN]),
    "numbers above": ([["Year:", 2024], GAP, *[row[:2] for row in CLEAN]], [row[:2] for row in CLEAN]),
    "title of one column": ([["Stock"], GAP, ["units"], [3], [5]], [["units"], [3], [5]]),
    "title above years": ([["Stock"], *YEARS], YEARS),
    "wide title above years": ([["Exported", "by Ann"], *YEARS], YEARS),
    "groups above the header": ([[None, "amounts"], *CLEAN], CLEAN),
    "lines": ([HEADER, ["---", "---", "---"], TEA, JAM, [None, "-"], OIL], CLEAN),
    "accents": ([["cre\u0300me"], ["a\xa0b"]], [["crème"], ["a b"]]),
    "remarks without a label": (
        [["day", "item"], [day(45351), "tea"], [day(45352), "jam", "a", "b", "c"]],
        [
            ["day", "item", "col_2", "col_3", "col_4"],
            ["2024-02-29", "tea", None, None, None],
            ["2024-03-01", "jam", "a", "b", "c"],
        ],
    ),
    "long names are no footnotes": (
        [["firm", "n"], ["Acme", None], ["Bell", 1], GAP, ["Cole and Sons Trading Ltd"]],
        [["firm", "n"], ["Acme", None], ["Bell", 1], ["Cole and Sons Trading Ltd", None]],
    ),
    "title above words": ([["Staff"], *NAMES], NAMES),
    "wide title above words": ([["Exported", "by Ann"], GAP, *NAMES], NAMES),
    "blank corner": ([[None, "units"], ["tea", 3], ["jam", 5]], [["col_0", "units"], ["tea", 3], ["jam", 5]]),
    "blank rows": ([HEADER, GAP, TEA, [" ", "\xa0"], JAM, GAP, OIL, GAP], CLEAN),
    "blank columns": ([[None, row[0], None, *row[1:], None] for row in CLEAN], CLEAN),
    "padding": ([["\ufeffitem ", " units", "cost\n"], ["\xa0tea ", " 3 ", "1.5\u200b"], JAM, OIL], CLEAN),
    "repeated header": ([HEADER, TEA, GAP, ["item ", "units", "cost"], JAM, OIL], CLEAN),
    "total": ([*CLEAN, ["Total", 12, 13.75]], CLEAN),
    "total with an average": ([*CLEAN, GAP, ["TOTAL:", "12", 4.58]], CLEAN),
    "total below dates": (
        [["day", "n"], ["15.02.2024", 1], ["16.02.2024", 2], ["Total", 3]],
        [["day", "n"], ["2024-02-15", 1], ["2024-02-16", 2]],
    ),
    "footnotes": ([*CLEAN, ["Total", 12], ["* without tax"], ["Ann"]], CLEAN),
    "sentence below": ([*CLEAN, GAP, ["Prices are without tax"]], CLEAN),
    "a film is no total": ([*CLEAN[:2], ["Total Recall", 3, 9.5], OIL],) * 2,
    "an item without values": ([*CLEAN, ["salt", None, None]],) * 2,
    "a word that equals its label": ([["name"], ["Ann"], ["name"]],) * 2,
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_table(science, form):
    rows, expected = FORMS[form]
    assert tidied(science, rows) == (expected, [])


@pytest.mark.parametrize(
    ("rows", "count", "words"),
    [
        ([*CLEAN, ["Total", 4, 3]], 4, "Row 5 of %ref1% says 'Total'"),
        ([HEADER, TEA, JAM, ["A Sum", 8, 3.75], OIL, ["B Result", 4, 10], ["Total", 12]], 3, "'A Sum', is left out"),
        ([["land", "sex", "n"], ["A", "Total", 3], ["A", "f", 1], ["A", "m", 2]], 3, "Row 2 of %ref1% says 'Total'"),
        ([["Exported", "by Ann"], *NAMES], 3, "Row 1 of %ref1% is taken for the header"),
        (column_of(["3 kg", "12 kg"]), 2, "have a unit, as in '3 kg'"),
        ([*CLEAN, ["Average", 4, 4.58]], 4, "Row 5 of %ref1% says 'Average'"),
        ([*CLEAN, [None, 12, None]], 4, "Row 5 of %ref1% is read as data, but holds the sum"),
        ([*CLEAN, GAP, ["draft"]], 4, "Row 6 of %ref1% is read as data, but may be a footnote"),
        ([["Stock"], TEA, JAM, OIL], 2, "Row 2 of %ref1% is taken for the header"),
        ([HEADER, [None, "kg", "EUR"], TEA, JAM], 3, "'kg' in row 2"),
        ([*CLEAN, GAP, ["name", "age", "pay"], ["Bo", 30, 9]], 5, "'age' in row 6"),
        (column_of(["1", "2", "about 3"]), 3, "Column 'v' of %ref1% isn't converted to numbers, as it has 'about 3'"),
        (column_of(["15.02.2024", "16.02.2024", "31.02.2024"]), 3, "'31.02.2024' in row 4"),
        (column_of(["$5", "€7"]), 2, "different units"),
        (column_of(["5%", "7"]), 2, "different units"),
        (column_of(["2024-01-15T10:00+01:00", "2024-01-15T10:00Z"]), 2, "different units"),
        (column_of([day(45293), "15/02/2024"]), 2, "day and month swapped"),
        (column_of(["1", CalcError.REF]), 2, "#REF! in row 3, column 2"),
    ],
)
def test_what_is_in_doubt_stays_with_a_note(science, rows, count, words):
    table, notes = tidied(science, rows)
    assert len(table) - 1 == count
    assert words in notes[0]


SALES = [["day", "shop", "n"], ["2024-02-15", "A", 10], ["2024-02-16", "B", 20], ["2024-03-01", "A", 30]]


@pytest.mark.parametrize(
    "rows",
    [
        [*SALES, ["Total", None, 61]],
        [*SALES, [None, "Total", 100]],
        [*SALES, ["Total", "all", 600]],
        [*SALES[:3], ["Total", None, 29], SALES[3]],
        [*SALES[:3], ["February total", None, 29], SALES[3], ["March total", None, 30], ["Total", None, 60]],
        [SALES[0], ["Total", None, 60], *SALES[1:]],
    ],
)
def test_a_total_stays_out_after_a_correction_to_the_rows_above(science, rows):
    table, notes = tidied(science, rows)
    assert table == SALES
    assert "is left out as a total, though" in notes[0]


def test_a_total_that_could_be_data_and_would_double_the_sum_is_refused(science):
    assert "Row 5 of %ref1% says 'Total', but" in failure_of(science, [*CLEAN, ["Total", 20, 24.5]], TIDY)


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ([["a", 33.3], ["b", 33.3], ["c", 33.3]], ["Total", 100]),
        ([["N", 11], ["S", 20], ["E", 30]], ["Total", 60]),
        ([["a", 10], ["b", 21]], ["Total sales", 30]),
    ],
)
@pytest.mark.parametrize("later", [[], [["z", 5]]])
def test_a_total_that_is_a_little_off_is_left_out(science, rows, total, later):
    table, notes = tidied(science, [["item", "n"], *rows, total, *later])
    assert (table[1:], len(notes)) == (rows + later, 1)


LOOKALIKES = {
    "film": [["Up", "family", 2009, 96], ["Total Recall", None, 1990, 113], ["Heat", "crime", 1995, 170]],
    "company": [["Eni", "IT", 1, 77], ["Repsol", "ES", 2, 50], ["Total", "FR", 1, 176], ["Shell", "NL", 2, 345]],
    "surname": [["Lee", "a@x", 3, 71], ["Chan", "b@x", 3, 64], ["Sum", None, 2, 88], ["Wong", "c@x", 4, 90]],
    "kind of loss": [
        ["Partial", "closed", 2, 1200],
        ["Total", "closed", 1, 18000],
        ["Partial", "closed", 2, 900],
        ["Total", None, 1, 22000],
    ],
}


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_data_that_is_called_total_stays(science, kind):
    assert tidied(science, [["name", "group", "m", "n"], *LOOKALIKES[kind]])[0][1:] == LOOKALIKES[kind]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,200", "2.5", 7], [1200, 2.5, 7]),
        (["1,200", "1,234,567"], [1200, 1234567]),
        (["1.234,50", "1.200", "n/a", "-", "NULL"], [1234.5, 1200, None, None, None]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567.5", ".5", "0.125", "1.5E+03"], [1234567.5, 0.5, 0.125, 1500]),
        (["$1,200", "-$5", "$-5", "($5)", "$ (5)", "7"], [1200, -5, -5, -5, -5, 7]),
        (["12,50\xa0€", "3 €"], [12.5, 3]),
        (["１２", "１．５"], [12, 1.5]),
        (["(3)", "3-", "−3", "+3"], [-3, -3, -3, 3]),
        (["7%", "12.5 %", "0", 0.5], [0.07, 0.125, 0, 0.5]),
        (["TRUE", "false", TRUE], [True, False, True]),
        (["n/a", "-"], [None, None]),
        (
            ["15.02.2024", "3.2.2024", "2024-01-02", day(45351)],
            ["2024-02-15", "2024-02-03", "2024-01-02", "2024-02-29"],
        ),
        (["2/15/24", "2/3/2024 1:30 PM"], ["2024-02-15", "2024-02-03 13:30:00"]),
        (["01/01/2024", "2024/2/3"], ["2024-01-01", "2024-02-03"]),
        (["3 Feb 2024", "February 3rd, 2024", "03-Feb-24", "Sat, 3 Feb 2024"], ["2024-02-03"] * 4),
        (["9:30", "12:15 am", clock(0.5)], ["0 days 09:30:00", "0 days 00:15:00", "0 days 12:00:00"]),
        *[
            (texts, texts)
            for texts in (
                ["01234", "10115", "80331"],
                ["4000123412341234567", "12"],
                ["+4915112345678", "+4915112345679"],
                ["12E3", "14E5"],
                ["1.2.3", "1.2.10"],
                ["NA", "DE", "-"],
                ["NA", "None"],
            )
        ],
    ],
)
def test_text_is_converted(science, texts, expected):
    table, notes = tidied(science, column_of(texts))
    assert ([row[1] for row in table[1:]], notes) == (expected, [])


@pytest.mark.parametrize(
    ("texts", "both"),
    [
        (["1,200", "49"], ["is 1200 with a decimal point", "1.2 with a decimal comma"]),
        (["€1.500"], ["is 1.5 with a decimal point", "1500 with a decimal comma"]),
        (["7", "1.5", "2,5"], ["'1.5' is written with a decimal point", "'2,5' with a decimal comma"]),
        (["01/02/2024", "03/04/2024"], ["2024-02-01 with the day first", "2024-01-02 with the month first"]),
        (["15/02/2024", "02/16/2024"], ["'15/02/2024' is written with the day first", "'02/16/2024' with the month"]),
        (["15-02-24"], ["2024-02-15 with the day first", "2015-02-24 with the year first"]),
    ],
)
def test_a_column_that_reads_two_ways_fails_and_names_both(conda, texts, both):
    message = failure_of(conda, column_of(texts), TIDY)
    assert all(words in message for words in ["Column 'v' of %ref1% reads two ways", *both])


def test_the_result_reaches_the_sheet(science):
    rows = [
        ["Stock report"],
        GAP,
        ["Item ", " cost", "bought", "zip"],
        ["tea", "1.234,50", "03.02.2024", "01234"],
        GAP,
        ["oil", "n/a", "16.02.2024", "10115"],
    ]
    assert science.shows(f"xl('%ref1%', {TIDY})", padded(rows), form=["values", "range"]) == [
        ["Item", "cost", "bought", "zip"],
        ["tea", 1234.5, day(45325), "01234"],
        ["oil", None, day(45338), "10115"],
    ]


def test_without_headers_no_row_is_a_title(science):
    rows = [["tea"], GAP, [" jam", None, "2,5"]]
    assert tidied(science, rows, "tidy=True") == ([[0, 1, 2], ["tea", None, None], ["jam", None, 2.5]], [])


def test_a_table_keeps_its_own_header(science):
    rows = [["item ", None, None], ["tea", "big", "3"], ["sum", None, "9"]]
    assert tidied(science, rows, role="table\t1\t1") == ([["item", "col_1", "col_2"], ["tea", "big", 3]], [])


def test_one_cell_needs_only_the_standard_library(bare):
    for text, expected in [(" a ", "'a'"), ("1.234,00", "1234"), ("n/a", "None"), ("01234", "'01234'")]:
        assert value_of(bare, "x", [[text]], "tidy=True", role="cell") == expected
    assert "%ref1% reads two ways" in failure_of(bare, [["1,200"]], "tidy=True", role="cell")


@given(st.integers(-(10**14), 10**14), st.integers(0, 4), st.sampled_from([",.", ".,", " ,", "'."]), st.booleans())
def test_a_written_number_is_read_back_or_refused(digits, decimals, separators, is_grouped):
    text = f"{digits / 10**decimals:{',' * is_grouped}.{decimals}f}"
    try:
        assert tidy_cell(text.translate(str.maketrans(",.", separators)), "A1") == float(text.replace(",", ""))
    except Refusal:
        assert text[-4] in ".,"


CELLS = [None, "", " ", "-", "a", "Total", "* a b", "1", "2,5", "01", "15.02.2024", "9:30", 1, 2, 2022, 2023, 1e300]


@given(
    st.lists(st.lists(st.sampled_from([*CELLS, TRUE, day(1e9), CalcError.NA]), min_size=1, max_size=3), min_size=1),
    st.sampled_from(["tidy=True", TIDY]),
)
def test_any_cells_give_a_frame_or_name_a_doubtful_total(pool, rows, options):
    try:
        count = value_of(pool("conda", 1), "len(x)", padded(rows), options)
    except AssertionError:
        assert "says 'Total', but" in failure_of(pool("conda", 1), padded(rows), options)
    else:
        assert ast.literal_eval(count) <= len(rows)
