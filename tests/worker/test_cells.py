"""Running one Python cell: its references, its value, what it leaves, and what that costs."""

import signal
import time

import pytest
from linker import Book, Failed, ObjectOf
from worker_client import TRUE

from pyforcalc.wire.envelopes import Image

COUNT = "import gc; gc.collect(); sum({} for o in gc.get_objects() if type(o).__name__ == {!r})"
STORED_BYTES = COUNT.format("len(o.content)", "Piece")


@pytest.fixture(params=["bare", "debian", "conda"])
def book(request, workers):
    return Book(workers(request.param, "cells"))


@pytest.fixture(params=["debian", "conda"])
def lab(request, workers):
    """A workbook with numpy, pandas and matplotlib."""
    return Book(workers(request.param, "cells"))


def test_the_value_is_the_last_expression_or_assignment(book):
    codes = ["result = 10; result / 4", "n = 2", "n += 1", "%matplotlib inline\ndisplay(n, 'a')", "\u201cab\u201d"]
    assert book.fill(*codes) == [2.5, 2, 3, None, "ab"]
    assert book.cells[3].reply.output == "3\na\n"
    assert book.fill("data")[0].message.startswith("NameError: name 'data'")
    assert book.fill("%matplotlib inline\n1 / 0")[0].message.endswith("(line 2)")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("xl('A' + '1')", "must be a string literal"),
        ("xl(f'A{1}')", "must be a string literal"),
        ("def f(): xl()", "must be a string literal"),
        ("list(map(xl, ['A1']))", "xl can only be called"),
        ("xl('Foo')", "xl('Foo'): this workbook has no such cell, range, sheet, name or table"),
    ],
)
def test_a_wrong_xl_fails_before_any_code_runs(book, code, message):
    reply = book.worker.call(f"print('ran')\n{code}", form=["values"])
    assert message in reply.outcome.message
    assert reply.output == ""


def test_xl_outside_a_python_cell_says_where_it_works(book):
    reply = book.worker.call("print('ran'); xl('A1')", 1)
    assert '=PY.CELL("...")' in reply.outcome.message
    assert reply.output == ""
    assert book.worker.shows("xl = len; xl('A1')") == 2


def test_a_variable_may_be_called_xl(book):
    assert book.fill("xl = 'book'", "xl.upper()") == ["book", "BOOK"]


def test_a_function_reads_the_range_of_the_cell_that_defined_it(book):
    book.inputs.update(A1=2, B1=10)
    assert book.fill("def f(): return 8 / xl('A1')", "f() + xl('B1')") == [None, 14]
    book.enter("A1", 0)
    lines = book.cells[1].reply.outcome.traceback.splitlines()
    assert lines[lines.index("    f() + xl('%ref1%')") + 1].startswith("  File")
    assert "    def f(): return 8 / xl('......')" in lines


def test_a_failure_is_described_with_the_cells_own_names(book):
    assert book.fill("totals = 1; totls")[0].message.endswith("Did you mean totals?")
    assert book.worker.fails("totals").message.startswith("NameError")


def test_an_object_cell_shows_a_label_or_a_plain_value(book):
    values = [book.set(0, code, is_object=True) for code in ("[1, 2]", "2.5", "'a'", "True", "None")]
    assert values == ["list 2", 2.5, "a", TRUE, None]
    assert book.cells[0].remarks == []


@pytest.mark.parametrize("shared", [False, True])
def test_every_reader_gets_its_own_copy_of_an_object(book, shared):
    book = Book(book.worker, "@pyforcalc.function\ndef first(items): return next(iter(items))", shared)
    book.inputs["A1"] = ObjectOf(0)
    for code in ("xs = [1, 2]", "k = 1; xs = (i + k for i in range(2))"):
        book.set(0, code, is_object=True)
        for _ in range(2):
            assert book.set(1, "sum(xl('A1')) + sum(xl('A1')) + sum(xs)") == 9
            assert book.worker.shows("sum(data)", book.cells[0].handle) == 3
            assert book.worker.shows("first", book.cells[0].handle, form=["function", "cell"]) == 1
    assert book.worker.fails("k").message.startswith("NameError")
    kept = book.worker.keep("[1]")
    assert book.worker.shows("xl('%ref1%').append(2); len(xl('%ref1%'))", kept, form=["values", "cell"]) == 1


def test_showing_an_iterator_leaves_it_whole_for_later_cells(book):
    assert book.fill("g = (i for i in range(2))", "list(g)") == [[[0], [1]]] * 2


def test_names_come_from_a_later_cell_if_no_earlier_one_has_them(book):
    assert book.fill("def f(): return k + sum([j])", "f() + m", "k = 1", "j = 2; m = 3", "sum = 0")[1] == 6
    book.set(2, None)
    assert book[1].message.startswith("NameError: name 'k'")


def test_readers_of_a_cell_with_a_syntax_error_fail(book):
    assert book.fill("k = 1", "k = (2", "k")[2] == Failed("cell 1 failed")


def test_cells_and_other_formulas_keep_their_changes_apart(book):
    for shared in (False, True):
        for size in (1, 20_000, 1_100_000):
            script = f"seen = []; large = [0.5] * {size}\ndef count():\n seen.append(1)\n return len(seen)"
            book = Book(book.worker, script, shared)
            assert book.worker.shows("left = 1; count()") == 1
            assert book.fill("count()", "count()", "mine = 1")[:2] == [1, 2]
            assert book.fill("left")[0].message.startswith("NameError")
            assert book.worker.shows("count()") == 2
            assert book.worker.fails("mine").message.startswith("NameError")


def test_a_connection_is_shared_and_its_changes_are_in_order(book):
    made = "import sqlite3; db = sqlite3.connect(':memory:'); db.execute('create table t(x)'); box = [db]; 0"
    cells = (
        made,
        "db.execute('insert into t values (4)'); 0",
        "box[0] is db and db.execute('select x from t').fetchall()",
    )
    assert book.fill(*cells)[2] == 4


def test_a_cached_function_follows_its_globals(book):
    book.fill("import functools\n@functools.cache\ndef f(): return k", "k = 1", "f()")
    book.set(1, "k = 2")
    assert book[2] == 2


def test_a_seed_reaches_later_cells_and_nothing_else(book):
    first, _, seeded = book.fill("random.random()", "random.seed(1)", "random.random()")
    assert book.cells[0].remarks == [["reads", "<random>"]]
    assert book.set(0, "random.random()") not in (first, seeded)
    book.set(1, "random.seed(1)")
    assert book[2] == seeded != book.worker.shows("random.random()")
    book.set(1, "random.seed()")
    assert book[2] != seeded
    assert book.cells[2].remarks == [["reads", "<random>"]]


@pytest.mark.parametrize("name", ["debian", "conda"])
def test_a_seed_counts_in_the_cell_that_first_imports_its_library(workers, name):
    book = Book(workers(name, "first import"))
    drawn = book.fill("import numpy; numpy.random.seed(0); numpy.seterr(divide='raise'); 0", "numpy.random.rand()")[1]
    assert drawn == book.worker.shows("np.random.RandomState(0).rand()") != book.worker.shows("np.random.rand()")
    assert book.fill("numpy.geterr()['divide']") == ["raise"]
    assert book.worker.shows("np.geterr()['divide']") == "warn"


def test_what_is_made_again_draws_the_same_numbers(book):
    book.fill("xs = [random.random()]; g = (x for x in xs[:]); print('made'); xs[0]", "0")
    for _ in range(2):
        assert book.set(1, "next(g)") == book[0]
        assert book.cells[1].reply.output == ""


def test_a_maker_that_fails_the_second_time_is_named(book, tmp_path):
    (file := tmp_path / "lines").write_text("a")
    assert book.fill(f"f = open({str(file)!r}); 0", "f.read()")[1] == "a"
    file.unlink()
    assert book.set(1, "f.read()").message.startswith(
        "The code that makes f had to run again, and failed: FileNotFound"
    )


def test_an_interrupted_cell_leaves_the_scripts_names(book, tmp_path):
    book = Book(book.worker, "k = 1\ndef f(): return k")
    book.worker.send(f"k = 2; open({str(tmp_path / 'started')!r}, 'w').close()\nwhile True: pass", form=["values"])
    while not list(tmp_path.iterdir()):
        time.sleep(0.01)
    book.worker.process.send_signal(signal.SIGINT)
    assert book.worker.receive().outcome.message.startswith("KeyboardInterrupt")
    assert book.worker.shows("f()") == 1 == book.fill("f()")[0]


def test_settings_reach_later_cells_only(lab):
    read = "[pd.get_option('display.max_rows'), plt.rcParams['font.size']]"
    change = "pd.set_option('display.max_rows', 3); plt.rcParams['font.size'] = 4"
    before, _, after = lab.fill(read, change, read)
    assert after == [[3], [4]] != before == lab.set(0, read) == lab.worker.shows(read)
    lab.set(1, None)
    assert lab[2] == before


def test_a_figure_is_carried_from_cell_to_cell(lab):
    cells = "fig, ax = plt.subplots(); n = 1", "ax.plot([1, 2]); n = 2", "len(ax.lines)", "ax.set_title('a')"
    made, drawn, lines, titled = lab.fill(*cells)
    assert [type(each) for each in (made, drawn, titled)] == [Image] * 3
    assert lines == 1
    lab.set(1, cells[1])
    assert lab[2] == 1


FRAME = """
df = pd.DataFrame({'x': [1.0, np.nan, 3.0], 's': ['a', None, 'b'], 'd': pd.date_range('2024', periods=3, tz='UTC')})
df['y'] = 2.0; df['c'] = df.s.astype('category'); df['n'] = pd.array([1, None, 2]); df['z'] = 3.0
by_two = df.set_index(['s', 'd']); groups = df.copy().groupby('s'); x = df.x.copy(); a = np.arange(6.0).reshape(2, 3)
rows = [{'v': np.nan, 'day': dt.date.today(), 'tags': {'a', 'b'}}]; rng = np.random.default_rng(); 0
"""


@pytest.mark.parametrize(
    "code",
    [
        "df.values; df.describe(); df.loc[1]; df.x.sum(); df.s.str.upper(); df.c.cat.codes; df.d.dt.year; repr(df)",
        "df.groupby('s').x.sum(); df.merge(df); df.T; df.sort_values('x'); df.index.is_unique",
        "len(by_two.loc['a']) + len(by_two.sort_index()) + groups.x.sum().sum()",
        "x.mean() + a.T.sum() + len(repr(rows)) + len(repr(rng))",
    ],
)
def test_a_reader_leaves_nothing(lab, code):
    assert not isinstance(lab.fill(FRAME, code)[1], Failed)
    assert lab.cells[1].remarks == []


def test_a_fitted_formula_leaves_the_readers_of_its_frame_apart(workers):
    book = Book(workers("debian", "cells"))
    made = "df = pd.DataFrame({'x': [1, 2, 3], 'y': [1, 4, 9]})\ndef square(v): return v * v"
    fitted = "model = sm.formula.ols('y ~ square(x)', df).fit(); 0"
    assert book.fill(made, fitted, "len(df)", "model.predict({'x': 4})[0]")[2:] == [3, pytest.approx(16)]
    assert book.cells[2].remarks == []


def test_what_is_derived_from_a_frame_does_not_depend_on_its_siblings(lab):
    lab.fill(FRAME, "one = df.x * 2; 0", "two = df[['x', 'y']]; 0", "three = df.assign(k=a[0]); 0", "len(df)")
    lab.set(1, "one = df.y * 2; 0")
    assert lab.ran == [1]


@pytest.mark.parametrize("step", ["df['c'] += 1", "df = df.assign(c=df.c + 1)", "df = df + 1"])
def test_a_long_chain_over_a_large_frame_holds_few_copies(lab, step):
    lab.fill("df = pd.DataFrame(np.random.rand(100_000, 3)).assign(c=0); 0", *[f"{step}; df.c[0]"] * 200)
    assert lab[200] == 200
    frame_bytes = 100_000 * 4 * 8
    assert lab.worker.shows(STORED_BYTES) < 35 * frame_bytes
    lab.set(20.5, "df.c[0]")
    assert (lab[20.5], lab.ran, lab.cells[20.5].remarks) == (20, [20.5], [])
    lab.worker.release(*(cell.handle for cell in lab.cells.values()))
    assert lab.worker.shows(STORED_BYTES) == 0


def test_a_version_that_comes_out_differently_leaves_a_note(lab):
    lab.fill("a = np.zeros(1_000_000); 0", *["a = a + np.random.default_rng().random(); 0"] * 12)
    lab.set(1.5, "a[0]")
    assert "gave another value" in lab.cells[1.5].remarks[0][1]
