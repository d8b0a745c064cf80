"""Each workload is a generator: it prepares a workbook, then yields the time of one more run, without end.

Every run has an input that no earlier run had, and its result is checked, so code that didn't run is found out.
"""

import functools
import itertools
import statistics
import subprocess
import tempfile
from pathlib import Path

import uno
from harness import interpreter
from harness.spills import fill_down
from sides import seconds

ROWS_AT_ONCE = 20_000
SUM = uno.Enum("com.sun.star.sheet.GeneralFunction", "SUM")


def fill(book, rows, make_row):
    book.document.lockControllers()
    for start in range(0, rows, ROWS_AT_ONCE):
        book.fill(f"A{start + 1}", [make_row(row) for row in range(start, min(rows, start + ROWS_AT_ONCE))])
    book.document.unlockControllers()
    book.document.UndoManager.clear()


def timed_edit(side, book, address, value, watched):
    cell, result = book.range(address), book.range(watched)
    return seconds(lambda: (cell.setValue(value), result.getValue(), side.finish(book)))


def many_cells_book(side, count, code="CELL * 2 + 1", formula=None, prepare=lambda book: None):
    book = side.office.open()
    prepare(book)
    fill(book, count, lambda row: [row])
    book.enter("B1", formula or side.formula(code, "A1"))
    side.finish(book)
    if book.range("B1").getArrayFormula():
        book.clear("B:C")
    fill_down(book, f"B1:B{count}", book.range("B1").Formula if formula else side.formula(code, "A1"))
    book.recalculate()
    side.finish(book)
    return book


def many_cells(side, count, **options):
    book = many_cells_book(side, count, **options)
    book.document.enableAutomaticCalculation(False)
    for run in itertools.count(1):
        fill(book, count, lambda row, run=run: [row + run * count])
        yield seconds(lambda: (book.recalculate(), side.finish(book)))
        for row, (found,) in enumerate(book.values(f"B1:B{count}")):
            side.check(found, (row + run * count) * 2 + 1)


def one_edit_among_many(side, count):
    book = many_cells_book(side, count)
    for run in itertools.count(count):
        yield timed_edit(side, book, "A7", run, "B7")
        side.check(book.value("B7"), run * 2 + 1)


def one_edit_among_logicals(side, count):
    book = many_cells_book(side, count, "CELL % 2 == 1")
    for run in itertools.count(count):
        yield timed_edit(side, book, "A7", run, "B7")
        side.check(book.value("B7"), run % 2)


def one_edit_among_dates(side, count):
    book = many_cells_book(side, count, "dt.date(1899, 12, 30) + dt.timedelta(int(CELL) + 100)")
    for run in itertools.count(count):
        yield timed_edit(side, book, "A7", run, "B7")
        side.check(book.value("B7"), run + 100)


def one_formula(side, book, formula, expected):
    """`expected` holds while E2 is 0, and E2 adds to it."""
    book.enter("H1", formula)
    side.finish(book)
    for run in itertools.count(1):
        yield timed_edit(side, book, "E2", run, "H1")
        side.check(book.value("H1"), expected + run)


def numbers_book(side, rows):
    book = side.office.open()
    fill(book, rows, lambda row: [row, 0.5, 1, 2, 0])
    return book, rows * (rows - 1) / 2 + rows * 3.5


def sum_numbers(side, rows):
    book, total = numbers_book(side, rows)
    return one_formula(side, book, side.formula("float(np.sum(data))", f"A1:E{rows}"), total)


def orders_book(side, rows):
    book = side.office.open()
    fill(book, rows, lambda row: [f"region {row % 5}", f"order {row}", row, 0.5, 0] if row else list("abcde"))
    return book


def group_frame(side, rows):
    book = orders_book(side, rows)
    code = "g = data.to_pandas().groupby('a')[['c', 'e']].sum(); float(g.to_numpy().sum())"
    return one_formula(side, book, side.formula(code, f"A1:E{rows}"), rows * (rows - 1) / 2)


def whole_columns(side, rows):
    book, total = numbers_book(side, rows)
    return one_formula(
        side, book, side.formula("float(np.sum(data))", "PY.RANGE(A:E)" if side.is_ours else "A:E"), total
    )


def shared_handle(side, rows):
    book, total = numbers_book(side, rows)
    if side.is_ours:
        book.enter("G1", f"=PY.RANGE(A1:E{rows})")
    argument = "G1" if side.is_ours else f"A1:E{rows}"
    book.range("H1:H50").setFormulaArray(
        tuple((side.formula(f"float(np.sum(data)) + {n}", argument),) for n in range(50))
    )
    results, cell = book.range("H1:H50"), book.range("E2")
    side.finish(book)
    for run in itertools.count(1):
        yield seconds(lambda run=run: (cell.setValue(run), results.getDataArray(), side.finish(book)))
        for n, (found,) in enumerate(book.values("H1:H50")):
            side.check(found, total + run + n)


def large_formula(side, rows):
    return f"=NOTHING({rows};H1)" if side.is_floor else side.formula(f"np.full(({rows}, 5), float(CELL))", "H1")


def check_large(side, book, rows, run):
    expected = rows * 5 * (1 if side.is_floor else run)
    if (found := book.range(f"A1:F{rows + 1}").computeFunction(SUM)) != expected:
        raise AssertionError(f"{side.function} filled the sheet with a sum of {found}, not {expected}")


def large_result(side, rows):
    book = side.office.open()
    book.enter("H1", "1")
    if side.is_ours:
        book.enter("A1", large_formula(side, rows))
    else:
        book.enter_array(f"A1:E{rows}", large_formula(side, rows))
    side.finish(book)
    cell, result = book.range("H1"), book.range(f"A1:E{rows}")
    for run in itertools.count(2):
        # The sum makes Calc compute every cell of the array, as our settle step does.
        yield seconds(lambda run=run: (cell.setValue(run), result.computeFunction(SUM), side.finish(book)))
        check_large(side, book, rows, run)


def result_with_text(side, rows):
    book = side.office.open()
    book.enter("H1", "1")
    book.enter("A1", side.formula(f"[[f'order {{n}}', n, int(CELL)] for n in range({rows})]", "H1"))
    side.finish(book)
    for run in itertools.count(2):
        yield timed_edit(side, book, "H1", run, "A1")
        side.check(book.values(f"A{rows}:C{rows}"), [[f"order {rows - 1}", rows - 1, run]])


def at_a_tenth(workload):
    return lambda side, size: workload(side, size // 10)


def first_fill(side, rows, enter):
    book = side.office.open()
    for run in itertools.count(1):
        book.enter("H1", str(run))
        result = book.range(f"A1:E{rows}")
        yield seconds(lambda result=result: (enter(book), side.finish(book), result.computeFunction(SUM)))
        check_large(side, book, rows, run)
        book.clear("A:E")
        side.finish(book)
        book.document.UndoManager.clear()


def first_spill(side, rows):
    return first_fill(side, rows, lambda book: book.enter("A1", large_formula(side, rows)))


def first_array(side, rows):
    return first_fill(side, rows, lambda book: book.enter_array(f"A1:E{rows}", large_formula(side, rows)))


def dates_and_numbers(side, rows, period):
    """Each row whose number divides by `period` is a date, and so needs a format."""
    book = side.office.open()
    code = f"[dt.date(2024, 1, 2) if n % {period} == 0 else int(CELL) for n in range(1, {rows + 1})]"
    for run in itertools.count(1):
        book.enter("H1", str(run))
        yield seconds(lambda: (book.enter("A1", side.formula(code, "H1")), side.finish(book)))
        shown = [book.range(f"A{row}").String for row in (rows - 1, rows)]
        side.check(shown, ["2024-01-02" if row % period == 0 else str(run) for row in (rows - 1, rows)])
        book.clear("A:A")
        side.finish(book)
        book.document.UndoManager.clear()


def alternating_dates(side, rows):
    return dates_and_numbers(side, rows, 2)


def only_dates(side, rows):
    return dates_and_numbers(side, rows, 1)


def many_spills(side, count, first_cell):
    book = many_cells_book(side, count, f"[[{first_cell}, CELL * 3]]")
    book.document.enableAutomaticCalculation(False)
    for run in itertools.count(1):
        fill(book, count, lambda row, run=run: [row + run * count])
        yield seconds(lambda: (book.recalculate(), side.finish(book)))
        side.check(book.values(f"C1:C{count}"), [[(row + run * count) * 3] for row in range(count)])


def reopen_many_spills(side, count, first_cell):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "spills.ods"
        many_cells_book(side, count, f"[[{first_cell}, CELL * 3]]").save_as(path)
        while True:
            books = []
            yield seconds(lambda books=books: (books.append(side.office.open(path)), side.finish(books[0])))
            side.check(books[0].values(f"C1:C{count}"), [[row * 3] for row in range(count)])
            books[0].close()


EQUAL, DISTINCT = "'OK'", "f'OK {CELL}'"
equal_spills = functools.partial(many_spills, first_cell=EQUAL)
distinct_spills = functools.partial(many_spills, first_cell=DISTINCT)
reopen_equal_spills = functools.partial(reopen_many_spills, first_cell=EQUAL)
reopen_distinct_spills = functools.partial(reopen_many_spills, first_cell=DISTINCT)


def loop_code(count):
    return f"total = data + 0\nfor n in range({count}):\n    total += n % 7\nresult = total"


def loop_in_a_cell(side, count):
    book = side.office.open()
    code = loop_code(count).replace("data + 0", "int(CELL)")
    return one_formula(side, book, side.formula(code, "E2"), sum(n % 7 for n in range(count)))


def loop_in_python(_side, count):
    code = f"import time\ndata = 1\nstart = time.perf_counter()\n{loop_code(count)}\nprint(time.perf_counter() - start)"
    while True:
        yield float(subprocess.check_output([interpreter("debian"), "-c", code], env={}))


def plain_book(side, rows):
    book = side.office.open()
    fill(book, rows, lambda row: [row])
    fill_down(book, f"B1:B{rows}", "=A1*2")
    return book


def require_no_worker(side):
    if side.office.workers():
        raise AssertionError("a workbook with no Python started a worker")


def load_without_python(side, rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plain.ods"
        plain_book(side, rows).save_as(path)
        while True:
            books = []
            yield seconds(lambda books=books: books.append(side.office.open(path)))
            require_no_worker(side)
            side.check(books[0].value(f"B{rows}"), (rows - 1) * 2)
            books[0].close()


def edit_without_python(side, rows):
    book = plain_book(side, rows)
    cell, result = book.range("A7"), book.range("B7")
    while True:
        yield statistics.fmean(seconds(lambda n=n: (cell.setValue(n), result.getValue())) for n in range(300))
        side.check(result.getValue(), 598)
        require_no_worker(side)
