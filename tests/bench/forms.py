"""Workloads for Python cells and functions, and for what people would use instead. They work as in `workloads`."""

import functools
import itertools

from harness.python_cells import Notebook, cell
from harness.spills import fill_down
from sides import seconds
from workloads import fill, many_cells, numbers_book, one_formula, orders_book

FUNCTIONS = """
@pyforcalc.function
def of_float(x: float):
    return x * 2 + 1

@pyforcalc.function
def of_anything(x):
    return x * 2 + 1
"""
BASIC = "Function InBasic(x As Double) As Double\n    InBasic = x * 2 + 1\nEnd Function"
READERS = CHAINS = 20
KEYS = 1_000


def define_functions(book):
    Notebook(book).set_script(FUNCTIONS)


def define_in_basic(book):
    libraries = book.office.service("com.sun.star.script.ApplicationScriptLibraryContainer")
    libraries.loadLibrary("Standard")
    if not libraries.getByName("Standard").hasByName("Bench"):
        libraries.getByName("Standard").insertByName("Bench", BASIC)


float_function = functools.partial(many_cells, formula="=OF_FLOAT(A1)", prepare=define_functions)
plain_function = functools.partial(many_cells, formula="=OF_ANYTHING(A1)", prepare=define_functions)
basic_function = functools.partial(many_cells, formula="=INBASIC(A1)", prepare=define_in_basic)
python_cells = functools.partial(many_cells, formula=cell('xl("A1") * 2 + 1'))


def group_in_a_cell(side, rows):
    code = f"float(xl('A1:E{rows}', headers=True).groupby('a')[['c', 'e']].sum().to_numpy().sum())"
    return one_formula(side, orders_book(side, rows), cell(code), rows * (rows - 1) / 2)


def readers_of_one_range(side, rows, make_book=orders_book):
    book = make_book(side, rows)
    code = f"float(xl('A1:E{rows}', headers=True).iloc[:, 4].sum())"
    book.range(f"H1:H{READERS}").setFormulaArray(tuple((cell(f"{code} + {n}"),) for n in range(READERS)))
    results, edited = book.range(f"H1:H{READERS}"), book.range("E2")
    book.settle()
    for run in itertools.count(1):
        yield seconds(lambda run=run: (edited.setValue(run), results.getDataArray(), book.settle()))
        side.check(book.values(f"H1:H{READERS}"), [[run + n] for n in range(READERS)])


def readers_of_numbers(side, rows):
    return readers_of_one_range(side, rows, lambda *where: numbers_book(*where)[0])


def chains_book(side, cells):
    """Each row is a chain: an input, a frame that is made of it, and steps that each add 1 to the one before."""
    book, length = side.office.open(), cells // CHAINS
    fill(book, CHAINS, lambda _: [0])

    def step(row, n):
        if n == 0:
            return f"t{row}_0 = pd.DataFrame({{'x': np.full(1000, xl('A{row + 1}'))}})"
        last = f"t{row}_{n - 1}"
        return f"float({last}.x.mean())" if n == length - 1 else f"t{row}_{n} = {last}.assign(x={last}.x + 1)"

    steps = tuple(
        tuple(cell(step(row, n), holds_object=n < length - 1) for n in range(length)) for row in range(CHAINS)
    )
    book.range("B1", (CHAINS, length)).setFormulaArray(steps)
    book.settle()
    return book, book.sheet.getCellByPosition(length, 6), length - 2


def one_chain(side, cells):
    book, end, added = chains_book(side, cells)
    edited = book.range("A7")
    for run in itertools.count(1):
        yield seconds(lambda run=run: (edited.setValue(run), end.getValue(), book.settle()))
        side.check(end.getValue(), run + added)


def all_chains(side, cells):
    book, end, added = chains_book(side, cells)
    book.document.enableAutomaticCalculation(False)
    for run in itertools.count(1):
        book.enter("A7", str(run))
        yield seconds(lambda: (book.recalculate(), book.settle()))
        side.check(end.getValue(), run + added)


def summary(side, rows, enter):
    """The sums by key are in E1:E1000, from the key 0 on, and follow one edit."""
    book = side.office.open()
    fill(book, rows, lambda row: [f"key {row % KEYS:03}", 1])
    enter(book)
    book.settle()
    edited, sums = book.range("B1"), book.range(f"E1:E{KEYS}")
    for run in itertools.count(2):
        yield seconds(lambda run=run: (edited.setValue(run), sums.getDataArray(), book.settle()))
        side.check(book.values(f"E1:E{KEYS}"), [[rows // KEYS + run - 1]] + [[rows // KEYS]] * (KEYS - 1))


def summary_by_pandas(side, rows):
    code = f"xl('A1:B{rows}').groupby(0)[1].sum().reset_index().to_numpy().tolist()"
    return summary(side, rows, lambda book: book.enter("D1", cell(code)))


def summary_by_sumifs(side, rows):
    def enter(book):
        book.fill("D1", [[f"key {key:03}"] for key in range(KEYS)])
        fill_down(book, f"E1:E{KEYS}", f"=SUMIFS($B$1:$B${rows};$A$1:$A${rows};D1)")

    return summary(side, rows, enter)
