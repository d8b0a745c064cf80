"""A failure's message says what to write instead, where that is known, and guesses nothing otherwise."""

import pytest

CELL = ["values", "range"]
SALES = [["date", "Unit price", "paid", "units", 2023], [45235, 1.5, 1, 3, 0], [45269, 2, 0, 5, 0]]
COLUMN = [[8], [3], [5]]


@pytest.fixture
def mode():
    return 0


def hint_of(worker, code, *arguments, **options):
    message = worker.fails(code, *arguments, **options).message
    assert "(line " in message
    return message.rpartition("(line ")[2].partition("). ")[2]


@pytest.mark.parametrize("form", [None, ["values"]], ids=["PY", "cell"])
@pytest.mark.parametrize(
    ("code", "name", "hint"),
    [
        ("total = 1; totl", "totl", "Did you mean total?"),
        ("def f(amount): return amuont\nf(1)", "amuont", "Did you mean amount?"),
        ("numpy.pi", "numpy", "Did you mean np?"),
        ("statistcs.mean([1])", "statistcs", "Did you mean statistics?"),
        ("sqrt(2)", "sqrt", "Did you mean math.sqrt?"),
        ("SUM([1])", "SUM", "Did you mean sum?"),
        ("TRUE", "TRUE", "Did you mean True?"),
        ("os.sep", "os", "It needs `import os`."),
        ("df", "df", ""),
        ("revenue", "revenue", ""),
        ("rate", "rate", ""),
        ("sales", "sales", ""),
    ],
)
def test_nearest_name(worker, form, code, name, hint):
    assert worker.fails(code, form=form).message.startswith(f"NameError: name '{name}' is not defined")
    assert hint_of(worker, code, form=form) == hint


def test_names_of_the_other_form(worker):
    assert "xl('B2')" in hint_of(worker, "B2 * 2")
    assert "xl('B2')" in hint_of(worker, "B2 * 2", form=["values"])
    assert "reads cells with xl" in hint_of(worker, "data * 2", form=["values"])


def test_nearest_name_of_another_cell(fresh):
    fresh.shows("revenue = 1", form=["values"])
    assert hint_of(fresh, "revenu", form=["values"]) == "Did you mean revenue?"
    assert hint_of(fresh, "revenu") == ""


def test_nearest_function_of_the_script(fresh):
    assert fresh.run_scripts("def gross(net): return net") is None
    for form in (None, ["values"]):
        assert hint_of(fresh, "GROSS(1)", form=form) == "Did you mean gross?"
        assert hint_of(fresh, "gros(1)", form=form) == "Did you mean gross?"


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("df['unit']", "Did you mean the column 'units'?"),
        ("df['unit_price']", "Did you mean the column 'Unit price'?"),
        ("df['2023']", "Did you mean the column 2023?"),
        ("df[['date', 'Units']]", "Did you mean the column 'units'?"),
        ("df[['Units']]", "Did you mean the column 'units'?"),
        ("df.loc[0, 'Units']", "Did you mean the column 'units'?"),
        ("df.groupby('Paid').size()", "Did you mean the column 'paid'?"),
        ("df.groupby('paid')['Units'].sum()", "Did you mean the column 'units'?"),
        ("df.groupby('paid').agg({'Units': 'sum'})", "Did you mean the column 'units'?"),
        ("df.groupby('paid').Units.sum()", "Did you mean the column ['units']?"),
        ("df.sort_values('Units')", "Did you mean the column 'units'?"),
        ("df.set_index('Date')", "Did you mean the column 'date'?"),
        ("df.drop(columns='Date')", "Did you mean the column 'date'?"),
        ("df.pivot_table(index='paid', values='Units')", "Did you mean the column 'units'?"),
        ("df.merge(df.rename(columns={'date': 'Date'}), on='date')", "Did you mean the column 'Date'?"),
        ("df.query('Units > 1')", "Did you mean the column 'units'?"),
        ("df.unit_price", "Did you mean the column ['Unit price']?"),
        ("df.set_index('date')['date']", "'date' is in the index; .reset_index() makes it a column."),
        ("df['region']", "The columns are 'date', 'Unit price', 'paid', 'units', 2023."),
        ("df['date', 'units']", "Several columns take two pairs of brackets: [['date', 'units']]."),
        ("df.apply(lambda row: row['unit'], axis=1)", "Did you mean the column 'units'?"),
        ("df.apply(lambda row: row['units'])", "apply gives the function each column; for each row, add axis=1."),
        ("df.set_axis(['paris', 'rome']).loc['pari']", "Did you mean the row 'paris'?"),
        ("df.loc[7]", ""),
        ("df.units[7]", ""),
        ("df.groupbyy('paid')", ""),
        ("{'units': 1}['unit']", ""),
    ],
)
def test_nearest_column(science, code, hint):
    assert hint_of(science, f"df = data.to_pandas()\n{code}", SALES) == hint


def test_nearest_column_to_a_cell(science):
    assert hint_of(science, "data[0].to_pandas()[data[1]]", SALES, "unit") == "Did you mean the column 'units'?"


@pytest.mark.parametrize("code", ["xl('%ref1%')['units']", "xl('%ref1%').units", "xl('%ref1%').groupby('paid').size()"])
def test_forgotten_headers(science, code):
    assert "headers=True" in hint_of(science, code, SALES, form=CELL)


@pytest.mark.parametrize(
    ("code", "argument", "words"),
    [
        ("sum(data)", COLUMN, ".ravel()"),
        ("sum(data)", [[1, 2]], ".ravel()"),
        ("[v + 1 for v in data]", COLUMN, ".ravel()"),
        ("[v for v in data if v > 3]", COLUMN, ".ravel()"),
        ("[v.upper() for v in data]", [["a"], ["b"]], ".ravel()"),
        ("', '.join(data)", [["a"], ["b"]], ".ravel()"),
        ("set(data)", COLUMN, ".ravel()"),
        ("statistics.mean(data)", COLUMN, ".ravel()"),
        ("re.sub('a', 'b', data)", "hat", ".value"),
        ("data.groupby('paid')", SALES, ".to_pandas()"),
    ],
)
def test_a_range_taken_for_its_values(worker, code, argument, words):
    message = worker.fails(code, argument).message
    assert words in message
    assert "xl in a Python cell" in message


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("df.date.dt.year", "date_cols"),
        ("df.resample('D', on='date').sum()", "date_cols"),
        ("df[df.paid]", "== 1"),
        ("df[~df.paid]", "== 1"),
        ("df.head(data[1])", ".value"),
    ],
)
def test_plain_arguments_in_pandas(science, code, words):
    message = science.fails(f"df = data[0].to_pandas()\n{code}", SALES, 1).message
    assert words in message
    assert "xl in a Python cell" in message


@pytest.mark.parametrize("code", ["[1] + 1", "data[0][0] + 'a'", "1 / 0"])
def test_other_failures_have_no_hint(worker, code):
    assert hint_of(worker, code, COLUMN) == ""
