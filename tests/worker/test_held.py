"""Objects and ranges that stay in the worker."""

import pytest

TIMES = "\N{MULTIPLICATION SIGN}"


def assert_isolated(worker, make, change, read="repr(data)"):
    handle = worker.keep(make)
    before = worker.shows(read, handle)
    assert worker.shows(f"{change}\n{read}", handle) != before
    assert worker.shows(read, handle) == before


@pytest.mark.parametrize(
    ("make", "change"),
    [
        ("[1, 2]", "data.append(3)"),
        ("{'a': [[1], {'b': {2}}]}", "data['a'][1]['b'].add(3)"),
        ("([1], 2)", "data[0].clear()"),
        ("collections.namedtuple('P', 'x')([1])", "data.x.append(2)"),
        ("collections.defaultdict(list, a=[1])", "data['a'].append(2); data['b']"),
        ("collections.OrderedDict(a=[1])", "data['a'].append(2)"),
        ("collections.Counter('aab')", "data['a'] += 1"),
        ("collections.deque([[1]], 3)", "data[0].append(2)"),
        ("bytearray(b'ab')", "data[0] = 0"),
        ("x = [1]; x.append(x); x", "data[1].append(2)"),
        ("import types, sys; types.SimpleNamespace(a=[1], out=sys)", "data.a.append(2)"),
        ("import dataclasses as d; d.make_dataclass('D', 'a', frozen=True)([1])", "data.a.append(2)"),
        ("class M:\n def __repr__(self): return repr(self.a)\nm = M(); m.a = [1]; m", "data.a.append(2)"),
        ("import sqlite3; {'db': sqlite3.connect(':memory:'), 'rows': [1]}", "data['rows'].append(2)"),
    ],
)
def test_a_change_to_an_object_stays_in_its_cell(worker, make, change):
    assert_isolated(worker, make, change)


@pytest.mark.parametrize(
    ("make", "change"),
    [
        ("np.arange(3.0)", "data += 1"),
        ("np.ma.array([1, 2], mask=[0, 1])", "data.mask[0] = True"),
        ("np.array([[1], [2, 3]], object)", "data[0].append(5)"),
        ("{'a': [np.zeros(2)]}", "data['a'][0][0] = 1"),
        ("pd.DataFrame({'a': [1, 2]})", "data.loc[0, 'a'] = 9"),
        ("pd.DataFrame({'a': [1, 2]})", "data['b'] = 1; data.drop(0, inplace=True)"),
        ("pd.DataFrame({'a': [1, 2]})", "data.index.name = 'n'"),
        ("pd.DataFrame({'n': [1, 2], 'a': [[1], [2]], 'b': [{}, 'x']})", "data.a[0].append(9)"),
        ("pd.DataFrame({'a': [[1], [2]], 'b': [{}, 'x']})", "data.b[0]['k'] = 1"),
        ("pd.Series([[1], [2]])", "data[0].append(9)"),
    ],
)
def test_a_change_to_an_array_or_frame_stays_in_its_cell(science, make, change):
    assert_isolated(science, make, change)


def test_a_change_to_a_polars_frame_stays_in_its_cell(conda):
    assert_isolated(conda, "import polars; polars.DataFrame({'a': [1, 2]})", "data[0, 'a'] = 9")


def test_a_change_to_a_range_stays_in_its_cell(worker):
    held = worker.hold([[1, "a"], [2, "b"]])
    for handle in (held, worker.keep("data.values; data", held), worker.keep("[data]", held)):
        pick = "r = data[0] if isinstance(data, list) else data\n"
        assert worker.shows(pick + "r[0][0] = 9; r", handle) == [[9, "a"], [2, "b"]]
        assert worker.shows(pick + "r", handle) == [[1, "a"], [2, "b"]]


@pytest.mark.parametrize(
    "make",
    [
        "import sqlite3; sqlite3.connect(':memory:')",
        "import io; io.StringIO()",
        "math",
        "(n for n in range(3))",
        "iter([1])",
        "random.Random(1)",
        "object()",
        "class Client:\n def close(self): pass\nClient()",
        "import threading\nclass Client: pass\nc = Client(); c.sent = []; c.lock = threading.Lock(); c",
    ],
)
def test_resources_are_shared(worker, make):
    alone, inside = worker.keep(make), worker.keep(make.rpartition("\n")[0] + "\n" + _in_a_list(make))
    assert worker.shows("int(data[0] is data[1])", alone, alone) == 1
    assert worker.shows("int(data[0][0] is data[1][0] and data[0] is not data[1])", inside, inside) == 1


def _in_a_list(code):
    statements, _, value = code.rpartition("\n")[2].rpartition("; ")
    return f"{statements}\n[{value}]"


def test_one_object_under_two_keys_stays_one(bare):
    assert bare.shows("data['a'].append(2); data['b']", bare.keep("x = [1]; dict(a=x, b=x)")) == [[1], [2]]


@pytest.mark.parametrize(
    ("code", "label"),
    [
        ("pd.DataFrame(np.zeros((1000, 5)))", f"DataFrame 1000{TIMES}5"),
        ("np.zeros(4)", "ndarray 4"),
        ("dict(k=7)", "dict 1"),
        ("np.float64(1)", "float64"),
        ("None", "None"),
        ("class Odd:\n shape = property(lambda self: 1 / 0)\nOdd()", "Odd"),
    ],
)
def test_labels(science, code, label):
    assert science.shows(code, keep_as=bytes(16))[0][0] == label


@pytest.mark.parametrize(
    ("code", "preview"),
    [
        ("pd.DataFrame({'n': [1, 20], 'x': [0.5, 1 / 3]})", "    n         x\n0   1       0.5\n1  20  0.333333"),
        ("pd.Series(range(11), name='n')", "\n".join(["   n", *(f"{n}  {n}" for n in range(10)), "\u2026"])),
        ("np.zeros(2)", "float64\n[0. 0.]"),
        ("list(range(10**5))", "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ...]"),
        ("class Odd:\n __repr__ = lambda self: chr(0xD800)\nOdd()", "?"),
    ],
)
def test_previews(science, code, preview):
    assert science.shows(code, keep_as=bytes(16))[0][1] == preview


def test_a_released_object_is_destroyed(fresh):
    handle = fresh.keep("import sys, weakref\nclass A: pass\na = A(); sys.watched = weakref.ref(a); [a, 1][0]")
    is_alive = "import gc, sys; gc.collect(); int(sys.watched() is not None)"
    assert fresh.shows(is_alive) == 1
    fresh.release(handle, bytes(16))
    assert fresh.shows(is_alive) == 0


def test_a_failure_in_a_held_function_names_the_calling_line(bare):
    failure = bare.fails("x = 0\ndata(x)", bare.keep("\n\ndef inverse(n):\n    return 1 // n\ninverse"))
    assert failure.message.endswith("(line 2)")
    assert "return 1 // n" in failure.traceback
    assert "data(x)" in failure.traceback
