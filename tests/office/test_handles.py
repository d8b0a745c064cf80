"""PY.RANGE and PY.OBJECT."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
import uno
from harness import DIV0, VALUE, is_running, properties, py, quoted, uno_date, wait_until

TIMES = "\N{MULTIPLICATION SIGN}"
TOKEN = "\u2061\u2062\u2063\u2064"
STRINGS = "[[str(cell) for cell in row] for row in data]"
# Each run leaves a mark that outlasts its namespace.
COUNTED = "import sys; sys.runs = getattr(sys, 'runs', 0) + 1; "
RUNS = "import sys; getattr(sys, 'runs', 0)"


def py_object(code, *arguments):
    return "=PY.OBJECT(" + ";".join([quoted(code), *arguments]) + ")"


def label(book, address):
    return book.value(address).rstrip(TOKEN)


def set_format(book, address, code, language="en", country="US"):
    locale = uno.createUnoStruct("com.sun.star.lang.Locale", language, country, "")
    formats = book.document.NumberFormats
    key = formats.queryKey(code, locale, False)
    book.range(address).NumberFormat = key if key >= 0 else formats.addNew(code, locale)


def enter_typed_table(book):
    book.fill("A1", [["when", "paid", "rate"]])
    for row, cells in enumerate([["=DATE(2024;2;29)", "=TRUE()", "=1/0"], ["=DATE(2025;1;1)", "=FALSE()", "2"]], 2):
        for column, typed in zip("ABC", cells):
            book.enter(f"{column}{row}", typed)


def kill_worker(book):
    worker = book.worker()
    os.kill(worker, signal.SIGKILL)
    wait_until(lambda: not is_running(worker), "the worker to end")


def test_a_python_result_comes_in_with_the_type_that_it_has_now(book):
    book.enter("B1", py("[5, True, dt.date(2024, 1, 2), 5][int(data)]", "A1"))
    book.enter("C1", py("type(data.value).__name__", "PY.RANGE(B1)"))
    for choice, name in enumerate(["int", "bool", "datetime", "int"]):
        book.enter("A1", str(choice))
        book.settle()
        assert book.value("C1") == name


def test_dates_logicals_and_errors_of_formulas_come_in_typed(warm_book, expect):
    enter_typed_table(warm_book)
    expect(py("int(data.to_pandas().when.dt.year.sum())", "PY.RANGE(A1:C3)"), 4049)
    expect(py("data[1][1] is True and data[2][1] is False", "PY.RANGE(A1:C3)"), 1)
    expect(py("data", "PY.RANGE(C2:C3)"), [[DIV0], [2]])
    expect(py("int(data.to_pandas().rate.isna().sum())", "PY.RANGE(A1:C3)"), 1)


@pytest.mark.parametrize(
    ("code", "number", "expected"),
    [
        ("YYYY-MM-DD;@", 45351, "datetime.datetime(2024, 2, 29, 0, 0)"),
        ("YYYY-MM-DD HH:MM:SS;@", 45351.5, "datetime.datetime(2024, 2, 29, 12, 0)"),
        ("HH:MM:SS;@", 0.25, "datetime.time(6, 0)"),
        ("[HH]:MM:SS;@", 0.25, "datetime.timedelta(seconds=21600)"),
        ("BOOLEAN;@", 1, "True"),
        ("BOOLEAN", 0, "False"),
        ("BOOLEAN", 3, "3"),
        ("MMM YY", 45351, "datetime.datetime(2024, 2, 29, 0, 0)"),
        ("DD.MM.YYYY;;", 45351, "datetime.datetime(2024, 2, 29, 0, 0)"),
        ('DD.MM.YYYY;;"none"', 45351, "datetime.datetime(2024, 2, 29, 0, 0)"),
        ("[HH]:MM;[RED]-[HH]:MM", -0.25, "datetime.timedelta(days=-1, seconds=64800)"),
        ("[MM]:SS", 0.25, "datetime.timedelta(seconds=21600)"),
        ('[RED]HH:MM" [h]"', 0.25, "datetime.time(6, 0)"),
        ("HH:MM", 1.25, "datetime.timedelta(days=1, seconds=21600)"),
        ('[HH]:MM;"owed";"-"', 0.25, "datetime.timedelta(seconds=21600)"),
        ("0.00%", 0.25, "0.25"),
        ('0.0" days";"DD"', 2, "2"),
        ("[$$-409]#,##0.00", 2, "2"),
    ],
)
def test_a_number_takes_the_type_of_its_format(warm_book, expect, code, number, expected):
    warm_book.fill("A1", [[number], ["text"], [""]])
    set_format(warm_book, "A1:A3", code)
    expect(py("repr([row[0] for row in data])", "PY.RANGE(A1:A3)"), f"[{expected}, 'text', None]")


def test_each_error_keeps_its_kind(warm_book, expect):
    formulas = ["=NA()", "=1/0", '="a"+1', "=#REF!", "=unknown", "=#NUM!", "=#NULL!", "=SQRT(-1)"]
    for row, formula in enumerate(formulas, 1):
        warm_book.enter(f"A{row}", formula)
    expect(py("' '.join(row[0].name for row in data)", "PY.RANGE(A1:A8)"), "NA DIV0 VALUE REF NAME NUM NULL VALUE")


def test_formats_land_on_the_right_cells_of_a_long_range(warm_book):
    warm_book.range("B2:C40000").setDataArray(((1.0, 1.0),) * 39999)
    for address in ("C2", "B32769:C32771", "B40000"):
        set_format(warm_book, address, "BOOLEAN")
    warm_book.enter("C39999", "=NA()")
    code = "str([(r + 2, c) for r, row in enumerate(data) for c, cell in enumerate(row) if type(cell) is not int])"
    middle = [(row, column) for row in range(32769, 32772) for column in (0, 1)]
    assert warm_book.run(code, "PY.RANGE(B2:C40000)") == str([(2, 1), *middle, (39999, 1), (40000, 0)])


def test_blanks_and_addresses(bare_book):
    book = bare_book
    assert book.run("data.value is None", "PY.RANGE(A1)") == 1
    assert book.run("f'{data.address} {data.shape}'", "PY.RANGE($B$2:C9)") == "Sheet1.B2:C9 (8, 2)"
    book.document.Sheets.insertNewByName("Q1 $.x", 1)
    book.enter("E1", "=PY.RANGE($'Q1 $.x'.A1:B2)")
    assert label(book, "E1") == "Range 'Q1 $.x'.A1:B2"
    assert book.run("data.address", "E1") == "'Q1 $.x'.A1:B2"
    assert book.evaluate("=PY.RANGE($Sheet1.A1:$'Q1 $.x'.B2)") == VALUE


def test_whole_columns_end_at_their_own_last_used_row(bare_book):
    book = bare_book
    book.enter("G1", py("data.address", "PY.RANGE(A:C)"))
    assert book.value("G1") == "Sheet1.A1:C1"
    book.fill("A1", [["region", "units", "zip"], ["north", 10, "02138"], ["south", "", "00501"], ["north", 5, ""]])
    set_format(book, "A1:C9000", "0.0")
    assert book.run("data.nrows", "PY.RANGE(A:C)") == 4
    book.fill("D700000", [[1]])
    assert book.run("[data.nrows, 0][0]", "PY.RANGE(A:C)") == 4
    for row in (5, 22, 23, 1000, 4097):
        book.enter(f"B{row}", '=""')
        assert book.value("G1") == f"Sheet1.A1:C{row}"
    assert book.run("data.address", "PY.RANGE(C2:C1048576)") == "Sheet1.C2:C3"
    assert book.run("data.address", "PY.RANGE(3:4)") == "Sheet1.A3:C4"


def test_the_limit_on_cells_in_counts_held_ranges(office, bare_book):
    assert bare_book.evaluate("=PY.RANGE(A2:G1000000)") != VALUE
    office.set("Limits/CellsIn", 10)
    assert bare_book.evaluate("=PY.RANGE(I2:AMI1000000)") == VALUE
    assert bare_book.run("data.size", "PY.RANGE(A1:B5)") == 10
    assert "CellsIn" in bare_book.failure_of("1", "PY.RANGE(A1:B5)", "A1").Message


def test_a_range_of_python_cells_is_computed_first(bare_book):
    book = bare_book
    book.enter("A1", py("sum(row[0] for row in data)", "PY.RANGE(B1:B30)"))
    book.fill("C1", [[1]])
    for row in range(1, 31):
        book.enter(f"B{row}", py("data.value + 1", f"PY.RANGE({f'B{row + 1}' if row < 30 else 'C1'})"))
    book.fill("C1", [[0]])
    assert book.value("A1") == 465
    book.recalculate()
    assert book.value("A1") == 465


def test_a_range_that_holds_its_own_formula_is_circular(bare_book):
    bare_book.enter("A3", py("data.nrows", "PY.RANGE(A:A)"))
    assert bare_book.value("A3") == VALUE
    bare_book.enter("B1", "=PY.RANGE(C1:C2)")
    bare_book.enter("C2", py("data.nrows", "B1"))
    assert all(bare_book.range(address).getError() for address in ("B1", "C2"))


def test_a_range_handle_crosses_the_wire_once_for_each_change(bare_book):
    book = bare_book
    book.fill("A1", [[1], [2]])
    book.enter("B1", "=PY.RANGE(A1:A2)")
    remember = "import sys; sys.grids = getattr(sys, 'grids', set()) | {data._grid}; data[0][0] + len(sys.grids) * 100"
    for row in range(1, 21):
        book.enter(f"C{row}", py(remember, "B1"))
    assert book.values("C1:C20") == [[101]] * 20
    book.fill("A1", [[5]])
    assert book.values("C1:C20") == [[205]] * 20


@pytest.mark.only_with("dev")
def test_german_formats_and_the_1904_null_date(start_office, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    book = start_office(LANG="de_DE.UTF-8", LC_ALL="de_DE.UTF-8", LOCPATH=str(tmp_path)).open()
    book.document.NullDate = uno_date(1904, 1, 1)
    for column, typed in zip("ABCDEF", ["29.02.2024", "06:30", "WAHR", "1,5", "0,25", "0,25"]):
        book.range(f"{column}1").FormulaLocal = typed
    set_format(book, "E1", "[ROT]HH:MM", "de", "DE")
    set_format(book, "F1", "[HH]:MM", "de", "DE")
    assert book.value("A1") == 43889
    assert book.evaluate(py(STRINGS, "PY.RANGE(A1:F1)"), (1, 6)) == [
        ["2024-02-29 00:00:00", "06:30:00", "True", "1.5", "06:00:00", "6:00:00"]
    ]


def test_an_object_arrives_as_itself(warm_book, expect):
    warm_book.enter("A1", py_object("dict(k=7)"))
    warm_book.enter("A2", py_object("pd.DataFrame(np.ones((1000, 5))) * data['k']", "A1"))
    assert label(warm_book, "A2") == f"DataFrame 1000{TIMES}5"
    expect(py('data["k"]', "A1"), 7)
    expect(py("[data[0].sum().sum(), data[1].value]", "A2:A2", "2"), [[35000], [2]])
    expect(py("[data[0].imag, len(data[1])]", 'PY.OBJECT("3j")', "INDEX(A1:A2;2)"), [[3], [1000]])
    expect(py("data.pop('k')", "A1"), 7)
    expect(py("type(data[0][0]).__name__", "A1:A2"), "str")


def test_equal_formulas_hold_separate_objects(bare_book):
    for row in range(1, 41):
        bare_book.enter(f"A{row}", py_object(COUNTED + "[sys.runs]"))
        bare_book.enter(f"B{row}", py("data[0]", f"A{row}"))
    assert bare_book.values("B1:B40") == [[run] for run in range(1, 41)]
    bare_book.recalculate()
    seen = bare_book.values("B1:B40")
    assert sorted(seen) == [[run] for run in range(41, 81)]
    assert [[bare_book.run("data[0]", f"A{row}")] for row in range(1, 41)] == seen
    assert bare_book.run(RUNS) == 80


def test_settling_runs_no_objects_code_again(bare_book):
    book = bare_book
    for row in (1, 2):
        book.enter(f"A{row}", py_object(COUNTED + "[sys.runs]"))
    book.enter("C1", py("data[0] + data[1]", "A1", "A2"))
    book.enter("D1", py("data * 2", py_object(COUNTED + "[9]")[1:]))
    book.settle()
    assert book.values("D1:D2") == [[9], [9]]
    assert book.value("C1") != book.value("C2")
    assert book.run(RUNS) == 3


def test_a_spill_of_dates_comes_in_typed(bare_book):
    bare_book.enter("C1", py("data[1][0].year", "PY.RANGE(A1:A2)"))
    bare_book.enter("A1", py("[dt.date(2024, 1, 2)] * 2"))
    bare_book.settle()
    assert bare_book.value("C1") == 2024


def test_a_failing_object_says_why(bare_book):
    bare_book.enter("A1", py_object("1 / 0"))
    assert bare_book.value("A1") == VALUE
    assert bare_book.failures()[0].Message.startswith("ZeroDivisionError")


def test_only_the_whole_text_of_this_workbooks_handle_counts(office, bare_book):
    other = office.open()
    for book in (bare_book, other):
        book.enter("A1", py_object("[1]"))
        book.enter("A2", "=PY.RANGE(C1:C2)")
    real = bare_book.value("A1")
    changed = real[:-1] + TOKEN.replace(real[-1], "")[0]
    for text in ("list 1", changed, "dict" + real[4:], real + " ", other.value("A1"), other.value("A2")):
        bare_book.fill("B1", [[text]])
        assert bare_book.run("data.value", "B1") == text
    assert bare_book.run("type(data).__name__", 'A1&""') == "list"


def test_the_token_draws_as_nothing(bare_book, tmp_path):
    def page(name):
        bare_book.document.storeToURL((tmp_path / name).as_uri(), properties(FilterName="calc_pdf_Export"))
        return subprocess.check_output(["pdftoppm", "-gray", "-r", "100", tmp_path / name])

    bare_book.range("A1").CharUnderline = 1
    bare_book.enter("A1", py_object("[1]"))
    with_token = page("handle.pdf")
    bare_book.fill("A1", [["list 1"]])
    assert page("text.pdf") == with_token
    bare_book.fill("A1", [["list 1 ."]])
    assert page("more.pdf") != with_token


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_handles_work_after_reopening(office, bare_book, tmp_path, suffix):
    book = bare_book
    enter_typed_table(book)
    book.enter("E1", "=PY.RANGE(A:C)")
    book.enter("E2", py_object("[row[0].year for row in data[1:]]", "E1"))
    book.enter("E3", py("sum(data[0]) + data[1]", "E2", "F1"))
    assert book.value("E3") == 4049
    book.save_as(tmp_path / f"book{suffix}")
    book.close()

    reopened = office.open(tmp_path / f"book{suffix}")
    assert [label(reopened, "E1"), label(reopened, "E2"), reopened.value("E3")] == [
        "Range Sheet1.A1:C3",
        "list 2",
        4049,
    ]
    reopened.fill("F1", [[1]])
    reopened.settle()
    assert reopened.value("E3") == 4050


@pytest.mark.parametrize("ending", ["kill", "crash", "time-out"])
def test_handles_work_after_the_worker_is_lost(office, bare_book, ending):
    book = bare_book
    book.fill("A1", [[1], [2]])
    book.enter("B1", py_object("[row[0] for row in data[0]] + data[1]", "PY.RANGE(A1:A2)", 'PY.OBJECT("[3]")'))
    book.enter("B2", py_object("sum(data)", "B1"))
    book.enter("B3", "=PY.RANGE(A1:A2)")
    assert book.run("data", "B2") == 6
    book.settle()
    first = book.worker()
    if ending == "kill":
        kill_worker(book)
    elif ending == "crash":
        assert "crashed" in book.failure_of("import os; os._exit(3)").Message
    else:
        office.set("Limits/TimeoutSeconds", 1.0)
        assert "Timed out" in book.failure_of("sum(itertools.repeat(0))").Message
        office.set("Limits/TimeoutSeconds", 60.0)
    assert book.run("data[0] + data[1][1][0]", "B2", "B3") == 8
    assert book.worker() != first


def test_an_object_that_crashes_when_made_again_gets_one_try(office, tmp_path):
    book = office.open_trusted(tmp_path / "book.ods")
    log = tmp_path / "runs"
    code = f"import os\nwith open({str(log)!r}, 'a') as log: log.write('x')\n"
    book.enter("A1", py_object(code + "if os.path.getsize(log.name) == 2: os._exit(3)\n[7]"))
    assert book.run("data[0]", "A1") == 7
    kill_worker(book)
    for attempt in range(3):
        message = book.failure_of(f"data[0] + {attempt}", "A1").Message
        assert "PY.OBJECT" in message
        assert "crashed" in message
    assert log.read_text() == "xx"
    book.recalculate()
    assert book.run("data[0]", "A1") == 7


def test_an_object_is_freed_with_its_cell(bare_book):
    book = bare_book
    book.enter("A1", py_object("import sys, weakref; s = {1}; sys.watched = weakref.ref(s); s"))
    book.fill("B1", [[book.value("A1")]])
    book.settle()
    is_alive = "import sys; sys.watched() is not None"
    assert book.run(is_alive) == 1
    book.enter("A1", "")
    book.settle()
    assert book.run(is_alive) == 0
    assert book.run("type(data.value).__name__", "B1") == "str"


def test_undo_brings_a_freed_object_back(bare_book):
    book = bare_book
    book.enter("A1", py_object("[7]"))
    book.enter("B1", py("data[0]", "A1"))
    book.settle()
    book.enter("A1", "")
    book.settle()
    book.document.UndoManager.undo()
    book.settle()
    assert book.value("B1") == 7


def test_a_nested_object_still_works_when_its_formula_is_entered_again(bare_book):
    bare_book.enter("A1", py("data['x']", 'PY.OBJECT("dict(k=1)")'))
    for _ in range(2):
        bare_book.settle()
        assert [failure.Message for failure in bare_book.failures()] == ["KeyError: 'x' (line 1)"]


def resident_megabytes(process):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


@pytest.mark.parametrize("settles", [True, False])
@pytest.mark.only_with("dev")
def test_memory_is_flat_over_a_thousand_recalculations(bare_book, settles):
    book = bare_book
    worker = book.worker()
    book.fill("A2", [["x" * 200_000]])
    book.enter("B1", "=PY.RANGE(A1:A2)")
    book.enter("B2", py_object("[b'x' * 500_000, data[0][0]]", "B1"))
    book.enter("B3", py("data[1]", "B2"))
    counter, result = book.range("A1"), book.range("B3")
    for turn in range(1000):
        counter.Value = turn
        assert result.Value == turn
        if settles and turn % 5 == 0:
            book.settle()
        if turn == 50:
            before = resident_megabytes(worker)
    assert resident_megabytes(worker) - before < 30
