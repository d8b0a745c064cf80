"""Each note appears on its mistake, and not on the correct code nearest to it."""

import pytest
from worker_client import Worker, day

CELL = ["values", "range"]
SALES = [
    ["date", "shop", "year", "paid", "text", "units"],
    [45235, "north", 2023, 1, "10", 3],
    [45269, "south", 2023, 0, "20", 5],
    [45306, "north", 2024, 1, "5", 3],
]
YEARS = [["item", 2022, 2023], ["tea", 1, 2], ["jam", 10, 20]]
COLUMN = [[8], [3], [5]]
BLOCK = [[8, 1], [3, 2]]
DF = "df = data.to_pandas()\n"


@pytest.fixture
def mode():
    return 0


def notes_of(worker, code, *arguments, **options):
    reply = worker.call(code, *arguments, **options)
    assert not hasattr(reply.outcome, "traceback"), reply.outcome.message
    return " ".join(line[1] for line in reply.remarks if line[0] == "note")


@pytest.mark.parametrize(
    ("code", "arguments", "words"),
    [
        ("result = data * 2\nresult / 4", [5], "variable result"),
        ("result = 2.25; round(result)", [], "variable result"),
        ("[v * 10 for v in data]", [COLUMN], "for (v,) in data"),
        ("sum(1 for v in data.values if v == 3)", [COLUMN], "for (v,) in data"),
        ("a, b = data\n', '.join(str(v) for v in b)", [BLOCK, COLUMN], "for (v,) in data[1]"),
        ("out = []\nfor v in ranges[0]:\n    out.append(f'{v}')\nout", [COLUMN], "for (v,) in ranges[0]"),
        ("len(data)", ["hello"], "data.value"),
        ("data[:3]", ["hello"], "data.value"),
        ("word = data[1]; word[::-1]", [1, "hello"], "data[1].value"),
    ],
)
def test_mistakes_without_packages(worker, code, arguments, words):
    for _ in range(2):
        assert words in notes_of(worker, code, *arguments)
    assert notes_of(worker, "1") == ""


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("result = data * 2", [5]),
        ("# df.info()", []),
        ("result = data * 2; result", [5]),
        ("result = 1; other = 2", []),
        ("result = [2, 1]; result.sort()", []),
        ("result = [2, 1]; result.pop()", []),
        ("result = {}; result.setdefault('k', 1)", []),
        ("result = 1; print(result)", []),
        ("import sys; result = 1; sys.stdout.write('x')", []),
        ("[v * 10 for (v,) in data]", [COLUMN]),
        ("[v[0] * 10 for v in data]", [COLUMN]),
        ("[row[0] for row in data if row]", [COLUMN]),
        ("[sum(row) for row in data]", [COLUMN]),
        ("[len(row) for row in data]", [BLOCK]),
        ("data = [1, 2]; [v * 10 for v in data]", [COLUMN]),
        ("len(data)", [COLUMN]),
        ("len(data)", ["a", "b"]),
        ("len(data.value)", ["hello"]),
        ("data.value[:3]", ["hello"]),
        ("[data[i][0] for i in range(len(data))]", ["hello"]),
        ("''.join(row[0] for row in data)", [[["10"], ["20"]]]),
    ],
)
def test_correct_code_without_packages(worker, code, arguments):
    assert notes_of(worker, code, *arguments) == ""


@pytest.mark.parametrize(
    ("code", "argument", "words"),
    [
        (DF + "df.set_index('item').sum()", YEARS, "(2022, 2023) are left out"),
        (DF + "df.set_index('item').T", YEARS, "(2022, 2023) are left out"),
        (DF + "df.units.groupby(df.year.values).sum()", SALES, "(2023, 2024) are left out"),
        (DF + "pd.to_datetime(df.date).dt.year", SALES, "date_cols=['date']"),
        (DF + "df['date'] = pd.to_datetime(df['date'])\ndf", SALES, "date_cols=['date']"),
        ("pd.to_datetime(data.ravel())", [[45235], [45269]], "PY.RANGE"),
        (DF + "df.loc[df.paid]", SALES, "== 1"),
        (DF + "df.loc[df['paid'], 'units'].sum()", SALES, "== 1"),
        ("np.sort(data)", COLUMN, "data.ravel()"),
        ("a = np.array(data); np.argsort(a)", COLUMN, "data.ravel()"),
        ("np.diff(data.to_numpy())", COLUMN, "np.diff"),
        (DF + "df.text.sum()", SALES, "parse_strings"),
        (DF + "int(df['text'].sum())", SALES, "parse_strings"),
        (DF + "df.groupby('shop')[['text']].sum()", SALES, "'105'"),
        ("np.sum(data)", [["10"], ["20"], ["5"]], "'10205'"),
    ],
)
def test_mistakes_with_pandas(science, code, argument, words):
    assert words in notes_of(science, code, argument)


@pytest.mark.parametrize("column", ["year", "units"])
def test_counted_integers_are_shown_or_noted(science, column):
    code = DF + f"df.{column}.value_counts()"
    is_shown = len(science.shows(code, SALES)[0]) == 2
    assert is_shown != ("left out" in notes_of(science, code, SALES))


@pytest.mark.parametrize(
    ("code", "argument"),
    [
        (DF + "df.set_index('item').sum().reset_index()", YEARS),
        (DF + "df[df.units > 3]", SALES),
        (DF + "df.sort_values('units').year", SALES),
        (DF + "df.groupby('year').units.sum()", SALES),
        (DF + "df.year.value_counts().reset_index()", SALES),
        (DF + "df.year.map(df.year.value_counts()).tail(2)", SALES),
        (DF + "pd.to_datetime(df.date, unit='D', origin='1899-12-30')", SALES),
        (DF + "pd.to_datetime(df.year, format='%Y')", SALES),
        (DF + "df['year'] = df.year.astype(str)\npd.to_datetime(df.year)", SALES),
        ("pd.to_datetime(data.to_pandas(date_cols=True).date)", SALES),
        (DF + "pd.to_datetime(df.date)", [["date"], [day(45235)]]),
        (DF + "pd.to_datetime(df.date)", [["date"], ["2024-01-02"]]),
        (DF + "df.loc[df.paid == 1]", SALES),
        (DF + "df['paid'] = df.paid > 0\ndf.loc[df.paid]", SALES),
        ("np.sort(data, axis=0)", COLUMN),
        ("np.sort(data, None)", COLUMN),
        ("np.sort(data.ravel())", COLUMN),
        ("np.sort(data)", BLOCK),
        ("[v * 10 for v in data.to_numpy()]", COLUMN),
        (DF + "df.units.sum()", SALES),
        (DF + "df.text.astype(int).sum()", SALES),
        (DF + "df.groupby('text').units.sum().reset_index()", SALES),
        ("data.to_pandas(parse_strings=True).text.sum()", SALES),
        ("result = pd.Series([1]); result.plot()", 1),
    ],
)
def test_correct_code_with_pandas(science, code, argument):
    assert notes_of(science, code, argument) == ""


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("pd.to_datetime(df.date)", "Format its cells as dates"),
        ("df.loc[df.paid]", "== 1"),
        ("df.year.value_counts()", ""),
        ("result = df.units.sum(); result / 2", ""),
        ("df.groupby('shop')", "Add a step"),
        ("df.units.rolling(2)", "Add a step"),
        ("by_shop = df.groupby('shop')", ""),
        ("dict(all=11, shops=df.groupby('shop').size())", "without its labels"),
        ("dict(all=11, units=df.units)", ""),
        ("df.head", "write head()"),
        ("first = df.head", ""),
        ("df.info()", "only prints"),
        ("df.info(); df.dropna(inplace=True)", ""),
    ],
)
def test_python_cells(science, code, words):
    notes = notes_of(
        science, f"df = xl('%ref1%', headers=True)\n{code}", [row[:4] + row[5:] for row in SALES], form=CELL
    )
    assert words in notes
    assert bool(notes) == bool(words)


def test_looking_for_mistakes_repeats_no_warning(worker):
    assert worker.call("len(data) is 1", COLUMN).output.count("SyntaxWarning") == 1


def test_counted_zeros_and_ones_are_shown_or_noted_in_a_cell(science):
    code = "pd.Series([0, 0, 1]).value_counts()"
    is_shown = science.shows(code, form=["values"])[-1] == [1, 1]
    assert is_shown != ("left out" in notes_of(science, code, form=["values"]))


def test_an_object_cell_may_hold_a_grouping(science):
    assert notes_of(science, "pd.Series([1]).groupby([1])", form=["object"]) == ""


@pytest.fixture
def own_worker(interpreters):
    workers = []

    def start(name="bare"):
        workers.append(Worker(interpreters(name)))
        return workers[-1]

    yield start
    for worker in workers:
        worker.close()


def test_a_name_from_a_cell_that_is_not_referred_to(own_worker):
    worker = own_worker()
    assert worker.run_scripts("rate = 2", shared=True) is None
    for number in (5, 6, 7):
        assert notes_of(worker, "total = data * rate", number) == ""
    for arguments in ([], [3], [3], ["x"]):
        assert notes_of(worker, "total + 1", *arguments).startswith("total comes from another cell")
    assert notes_of(worker, "total + 1", 14) == ""
    assert notes_of(worker, "half = total / 4", 14) == ""
    assert notes_of(worker, "half + total", 3.5) == ""
    for own in (
        "total = 1; total + rate",
        "[half for half in (1, 2)]",
        "(lambda half: half)(1)",
        "from math import e as half; half",
        "rate",
    ):
        assert notes_of(worker, own) == ""
    assert notes_of(worker, "def twice(n): return 2 * n") == ""
    assert "twice comes" in notes_of(worker, "twice(1)")
    assert notes_of(worker, "twice(2)", 0) == ""
    assert "variable result" in notes_of(worker, "result = 1; result + 1")
    assert notes_of(worker, "1 + 1") == ""


@pytest.mark.parametrize("name", ["bare", "debian", "conda"])
def test_files_that_the_sandbox_hides(own_worker, monkeypatch, tmp_path, name):
    """The worker learns from its environment that it is in the sandbox, where it starts in an empty folder."""
    monkeypatch.chdir(tmp_path)
    trusted = own_worker(name)
    monkeypatch.setenv("PYFORCALC_SANDBOX", "1")
    worker = own_worker(name)
    for code, words in (
        ("import os; os.listdir()", "has no files"),
        ("import os; list(os.walk('.'))[0][2]", "has no files"),
        ("import glob; glob.glob('*.csv')", "No file matches '*.csv'"),
        ("from glob import glob; len(glob(data.value))", "No file matches 'in/*.txt'"),
        ("from pathlib import Path; list(Path().glob('*.csv'))", "No file matches '*.csv'"),
        ("import sqlite3; sqlite3.connect('shop.db').execute('select * from sqlite_master')", "new, empty database"),
    ):
        notes = notes_of(worker, code, "in/*.txt")
        assert words in notes
        assert notes.count("trust the workbook") == 1
        assert notes_of(trusted, code, "in/*.txt") == ""
    failure = worker.fails("import sqlite3; sqlite3.connect('shop.db').execute('select * from sales')")
    assert "new, empty one" in failure.message
    for code in (
        "import glob; open('own.csv', 'w').close(); glob.glob('*.csv')",
        "from pathlib import Path; list(Path().rglob('*.csv'))",
        "import os; os.listdir('.')",
        "import sqlite3; sqlite3.connect(':memory:').execute('select 1')",
        "import sqlite3; sqlite3.connect('own.db').execute('CREATE TABLE t (n)')",
    ):
        assert notes_of(worker, code) == ""
