"""Variables between Python cells, against the same cells run from top to bottom in one plain namespace."""

import json
import random
import re

import pytest
from linker import Book, Failed

# It runs in a worker of its own, for the sake of that interpreter. A cell that fails counts as never having run.
ORACLE = """
script, cells, outcomes = *json.loads(data.value), {}
def run_all():
    import ast, decimal
    decimal.setcontext(decimal.Context())
    names = {"__name__": "__main__", "random": random, "math": math, "collections": collections, "itertools": itertools}
    exec(script, names)
    for position, code in cells:
        if not outcomes.get(position, "").startswith("!"):
            *statements, last = ast.parse(code).body
            try:
                exec(compile(ast.Module(statements, []), "cell", "exec"), names)
                outcomes[position] = eval(compile(ast.Expression(last.value), "cell", "eval"), names)
            except Exception as error:
                outcomes[position] = "!" + type(error).__name__
                return False
    return True
while not run_all():
    pass
json.dumps(list(outcomes.items()))
"""


def expected(oracle, script, cells):
    return dict(json.loads(oracle.shows(ORACLE, json.dumps([script, cells]))))


def shown(book, position):
    value = book[position]
    return "!" + value.message.partition(":")[0].split()[0] if isinstance(value, Failed) else value


def check_story(worker, oracle, story):
    """A story is a script and cells, parted by `|`. What follows a cell's `=>` is shown. Each cell then runs again."""
    script, *parts = (part.strip() for part in story.split("|"))
    cells = []
    for position, part in enumerate(parts):
        statements, _, value = part.partition("=>")
        cells.append((position, f"{statements.strip()}\nrepr(({value or None}))"))
    outcomes = expected(oracle, script, cells)
    assert not any(outcome.startswith("!") for outcome in list(outcomes.values())[:-1]), outcomes
    book = Book(worker, script)
    book.fill(*(code for _, code in cells))
    assert {position: shown(book, position) for position in outcomes} == outcomes, book[len(cells) - 1]
    for position, code in reversed(cells):
        book.set(position, code)
        assert {position: shown(book, position) for position in outcomes} == outcomes


STORIES = [
    "| a = [1] | b = a | a.append(2) | => b, b is a",
    "| a = []; box = {'k': a} | a = box['k']; box['k'].append(box) | => a[0] is box",
    "| a = [1]; b = a | b = [5] | a.append(2) | => a, b",
    "| a = [1]; b = a | a.append(2); del a | => b | => a",
    "| xs = [[1]]; ys = [1] | xs[0] = ys | ys += [2] | => xs",
    "| xs = [[1], [2]] | for row in xs: row.append(0) | => xs",
    "| def grow(v): v.append(1) | xs = [] | grow(xs) | grow(xs) | => xs",
    "| def f(): return k | k = 1 | => f() | k = 2 | => f()",
    "| def f(): return g() | k = 3 | def g(): return k\nv = f() | => v",
    "| n = 0\ndef bump():\n global n\n n += 1 | bump() | bump() | => n",
    "| def make():\n global made\n made = [1] | make() | => made",
    "| def f(seen=[]):\n seen.append(1)\n return len(seen) | => f() | => f() | => f()",
    "| def counter():\n n = 0\n def up():\n  nonlocal n\n  n += 1\n def get(): return n\n return up, get"
    " | up, get = counter() | up() | up() | => get()",
    "| def f(): return f.calls\nf.calls = 1 | f.calls += 1 | => f()",
    "| class P:\n count = 0\n def __init__(self): P.count += 1 | p = P() | q = P() | => p.count, isinstance(q, P)",
    "| class P: pass | p = P() | P.k = 5 | => p.k | del P.k | => p.k",
    "| class P:\n items = [] | p = P() | class P: pass | p.items.append(1) | => p.items, isinstance(p, P)",
    "| class A:\n def m(self): return k | class B(A):\n def m(self): return super().m() + 1 | k = 1 | => B().m()",
    "| class P:\n @property\n def v(self): return k\n @staticmethod\n def s(): return j | p = P() | k = 1; j = 2"
    " | => p.v, p.s()",
    "| class P:\n __slots__ = ('x',) | p = P(); p.x = [1] | p.x.append(2) | => p.x",
    "| class P:\n def __getattr__(self, name): return self.d[name] | p = P(); p.d = {'x': 1} | p.d['x'] += 1 | => p.x",
    "| from dataclasses import dataclass, field\n@dataclass\nclass D:\n xs: list = field(default_factory=lambda: [k])"
    " | k = 1 | d = D() | d.xs.append(2) | => d.xs, d == D([1, 2])",
    "| import enum\nclass C(enum.Enum):\n A = 1\n def v(s): return k | c = [C.A] | k = 4 | => c[0] is C(1), c[0].v()",
    "| import abc\nclass A(abc.ABC):\n x = 1 | T = collections.namedtuple('T', 'a') | t = T([A()]) | => t.a[0].x",
    "| import functools\n@functools.lru_cache\ndef f(x): return x * k | k = 2 | => f(3)",
    "| import functools\nf = functools.partial(lambda a: a + [k], [1]) | k = 2 | => f()",
    "| import contextlib\n@contextlib.contextmanager\ndef c(): yield k | k = 2 | with c() as v: pass | => v",
    "| d = collections.defaultdict(lambda: [k]) | k = 1 | d['a'] | => dict(d)",
    "| xs = []; add = xs.append | add(1) | => xs",
    "| d = {}; keys = d.keys() | d['a'] = 1 | => list(keys)",
    "| none = object(); xs = [none, math.nan] | => xs[0] is none, math.nan in xs",
    "| import os.path as p; from math import sqrt | => p.basename('a/b'), sqrt(4)",
    "| from math import * | => floor(pi)",
    "| k = 1 | exec('j = k + 1') | globals()['m'] = j + 1 | => eval('m')",
    "| def look(name): return globals()[name] | k = 7 | => look('k')",
    "| x = 1 | if x > 5: x = 9 | for x in []: pass | try: x = 1 / 0\nexcept Exception: pass | => x",
    "| e = 1 | try: 1 / 0\nexcept Exception as e: pass | => e",
    "| e = 1 | try: 1\nexcept Exception as e: pass | => e | if e:\n x = e = 2\n del e | => x | => e",
    "| x = 1 | def f(): return x | for x in []: pass\nv = f() | for x in [2][:]: pass | => v, f()",
    "| x = 1 | for x in []: pass\ndef f(): return x\nv = f() | for x in []: pass\nw = eval('x') | => v, w, x",
    "x = [1]; y = x | for x in []: pass | for x in []: pass\ny.append(2) | => x",
    "| for math in []: pass | => math.pi",
    "| i = 5 | v = [i for i in range(3)] | w = [(last := i) for i in range(3)] | => i, last",
    "| sum = 5 | def f(): return sum | => f() | del sum | => f()([1, 2])",
    "| g = (i * k for i in range(9)) | k = 2 | => next(g) | => next(g) | k = 3 | => list(g)",
    "| xs = [1]; it = iter(xs) | xs.append(2) | => next(it) | => list(it)",
    "| xs = [1]; g = (x for x in xs) | xs.append(2) | => list(g), xs",
    "| c = itertools.count() | => next(c) | => next(c)",
    "| import io, csv; o = io.StringIO(); w = csv.writer(o) | w.writerow([1]) | w.writerow([2]) | => o.getvalue()",
    "| import tempfile; f = tempfile.TemporaryFile(); f.write(b'a\\nb\\n'); f.seek(0) | => f.readline() | => f.read()",
    "| import hashlib; h = hashlib.sha256() | h.update(b'a') | => h.hexdigest()",
    "| import queue; q = queue.Queue() | q.put(1) | => q.qsize()",
    "| node = None\nfor i in range(5000): node = [node] | node.append(1) | => len(node)",
    "| r = random.Random(1) | => r.random() | => r.random()",
    "| random.seed(1) | => random.random() | x = 1 | => random.random() | random.seed(1) | => random.random()",
    "| from random import seed, choice; seed(2) | => choice(range(999)) | => choice(range(999))",
    "| import decimal; decimal.getcontext().prec = 3 | => decimal.Decimal(1) / 3",
    "random.seed(3) | => random.random() | => random.random()",
    "rates = [1]; alias = rates | => rates | rates.append(2) | => alias",
    "rates = [1]; alias = rates | alias = 0 | rates.append(2) | => alias, rates",
    "k = 1\ndef f(): return k | => f() | k = 2 | => f() | del k | => f()",
    "seen = []\ndef count():\n seen.append(1)\n return len(seen) | => count() | => count() | => seen",
    "class P:\n n = 0 | P.n += 1 | => P.n",
    "ids = (i for i in range(9)) | => next(ids) | => next(ids)",
]
SCIENCE_STORIES = [
    "| a = np.arange(6) | v = a[::-2] | a += 10 | => v | v[0] = 0 | => a",
    "| a = np.zeros((2, 3), order='F'); t = a.T[1:] | del a | u = t[0] | t += 1 | => u, t.strides",
    "| a = np.array([[], 'x'], object); first = a[0]; v = a[:1] | first.append(1) | => v",
    "| a = np.array(['2024-01-01'], 'M8[D]'); v = a[:] | a += 1 | => v",
    "| a = np.zeros(2, [('x', int), ('y', float)]); x = a['x']; w = a[1:] | x += 1 | => w",
    "| a = np.array(5); m = np.ma.array([1, 2], mask=[0, 1]); e = np.zeros((0, 2)) | a += 1; m += 1 | => a, m, e",
    "| df = pd.DataFrame({'x': [1, None]}) | same = df | df.dropna(inplace=True) | => same",
    "| df = pd.DataFrame({'x': [1, 2]}) | def f(t): t.iloc[0, 0] += 1 | f(df) | => df",
    "| df = pd.DataFrame({'x': [1, 2]}) | def f(t): t.index.name = 'n' | f(df) | => df",
    "| df = pd.DataFrame({'x': [1, 2]}); other = df.rename(columns=str.upper) | df.iloc[0, 0] = 9 | => other",
    "| df = pd.DataFrame({'x': [1, None]}) | x = df['x'] | x.fillna(0, inplace=True) | => df",
    "| df = pd.DataFrame({'x': [1, 2], 's': 'a'}) | x = df.x; top = df[:1] | df.loc[0, 'x'] = 9 | => x, top",
    "| a = np.zeros((2, 2)) | df = pd.DataFrame(a) | a += 1 | => df",
    "| df = pd.DataFrame({'x': [[1], [2]]}) | cell = df.x[0] | cell.append(3) | => df",
    "| df = pd.DataFrame({'x': [1, 2]}) | k = 1 | => df.query('x > @k')",
    "| df = pd.DataFrame({'x': [1, 2]}) | def f(): return df.query('x > @k') | k = 1 | => f()",
    "| df = pd.DataFrame({'x': [1, 2], 'k': 'a'}); g = df.groupby('k') | => g.x.sum() | => g.size()",
    "| df = pd.DataFrame({'x': [1, 2]}); rows = df.iterrows() | => next(rows) | => next(rows)",
    "| s = pd.Series(['a', None], pd.Index(['k', 'l'], object), object) | => s, s.index, s.dtype",
    "| s = pd.Series(pd.Categorical(['a', 'b']), pd.date_range('2024', periods=2, tz='UTC')) | => s, s.index",
    "| np.random.seed(1) | => np.random.rand() | random.seed(1) | => np.random.randn(), random.random()",
    "| np.random.seed(1); df = pd.DataFrame({'x': range(99)}) | => df.sample(2) | => df.sample(2)",
    "| rng = np.random.default_rng(1) | => rng.random() | => rng.random()",
    "| import matplotlib.pyplot as plt; fig, ax = plt.subplots(); plt.close(fig) | => ax.figure is fig, len(ax.lines)",
]
IMPORTS = "import numpy as np, pandas as pd\n"


@pytest.mark.parametrize("name", ["bare", "debian", "conda"])
@pytest.mark.parametrize("story", STORIES)
def test_cells_show_what_a_notebook_would(workers, name, story):
    check_story(workers(name, "cells"), workers(name, "oracle"), story)


@pytest.mark.parametrize("name", ["debian", "conda"])
@pytest.mark.parametrize("story", SCIENCE_STORIES)
def test_arrays_and_frames_behave_as_in_a_notebook(workers, name, story):
    check_story(workers(name, "cells"), workers(name, "oracle"), IMPORTS + story)


# In these, A and B stand for lists, N and M for numbers, V and W for arrays, D and E for frames. Each name gets the
# suffix of a family, and no cell uses two families.
SCRIPT = "kept_ = [0]; also_ = kept_; n_ = 1\ndef tally_():\n kept_.append(n_)\n return len(kept_)\n"
FIRST = (
    "a_ = [1]; b_ = [2]; c_ = [3]; m_ = 2; it_ = (i for i in range(99))\ndef f_(): return n_\n"
    "class K_:\n log = []\n def add(self, x): self.log.append(x + m_)\no_ = K_()\n"
)
STEPS = [
    *("A = [N]", "A = B", "A = B[:]", "A.append(N)", "A += [7]", "A = [B, 1]", "A.append(B)", "A[0] = N", "del A"),
    *("grow = lambda v: v.append(5)\ngrow(A)", "A, B = B, A", "A = kept_", "also_ = [9]", "N = tally_()", "A = o_.log"),
    *("N = M + 1", "N += 1", "N = len(A)", "del N", "N = 1 // (M % 3)", "if N % 2: A = B", "if N % 2: list.clear(A)"),
    *("for N in range(M % 3): A.append(N)", "try: N = A[2] + 0\nexcept (IndexError, TypeError): pass"),
    *("def f_(): return len(A) + N", "def f_(s=[]):\n s.append(1)\n return len(s)", "N = f_()", "N = f_()"),
    *("def f_():\n global N\n N += 1\n return 0", "f_ = (lambda v: lambda: v.append(0) or len(v))(A)"),
    *("o_ = K_()", "o_.add(N)", "K_.log = A", "o_.log = [N]", "class K_:\n log = [0]\n def add(self, x): A.append(x)"),
    *(
        "it_ = (i + N for i in range(99))",
        "it_ = iter(A)",
        "N = next(it_, 0) == 1",
        "A = [next(it_, 0)]",
        "pass",
        "pass",
    ),
]
SEEDED_STEPS = ["random.seed(N)", "N = random.randrange(99)", "random.shuffle(A)", "exec('N = M + 2')"]
SHOWN = ["A", "A, N", "N", "A is B", "kept_, also_", "o_.log", "0", "0"]
SCIENCE_FIRST = "v_ = np.arange(4); w_ = v_[1:]; d_ = pd.DataFrame({'x': [1.0, None], 's': ['a', None]}); e_ = d_\n"
SCIENCE_STEPS = [
    *("V = W[::-1]", "V = W + N", "V += 1", "np.negative(V, V)", "A = [V]", "D = E", "D = E.copy()", "D['x'] += N"),
    *("D = E.assign(y=N)", "D.fillna({'x': N}, inplace=True)", "D.pipe(pd.DataFrame.__setitem__, 'z', N)"),
]
NAMES = {"AB": "abc", "NM": "nm", "VW": "vw", "DE": "de"}


def in_family(code, family):
    return re.sub(r"(?<=[A-Za-z])_\b", f"_{family}", code)


def random_cell(dice, family, has_science):
    steps = STEPS + SEEDED_STEPS * (family == 0) + SCIENCE_STEPS * 2 * has_science
    lines = dice.choices(steps, k=dice.choice([1, 1, 2]))
    lines.append(f"repr(({dice.choice(SHOWN + ['V, W', 'D'] * 2 * has_science)}))")
    names = {letter: dice.choice(choices) + "_" for letters, choices in NAMES.items() for letter in letters}
    return in_family(re.sub(r"\b[ABNMVWDE]\b", lambda letter: names[letter[0]], "\n".join(lines)), family)


@pytest.mark.parametrize(
    ("name", "seed"), [("bare", 0), ("bare", 1), ("bare", 2), ("debian", 3), ("conda", 4), ("conda", 5)]
)
def test_random_edits_give_a_notebooks_values_and_run_only_what_they_affect(workers, name, seed):
    dice, has_science = random.Random(seed), name != "bare" and seed % 3 != 2
    script = IMPORTS * has_science + "random.seed(0)\n" + in_family(SCRIPT, 0) + in_family(SCRIPT, 1)
    book = Book(workers(name, "cells"), script, shared=seed % 2 == 1)
    codes = {family: in_family(FIRST + SCIENCE_FIRST * has_science, family) + "'first'" for family in (0, 1)}
    book.fill(*codes.values())
    for step in range(60):
        position = dice.randrange(2, 26)
        codes[position] = None if dice.random() < 0.15 else random_cell(dice, position % 2, has_science)
        earlier_cells = list(book.cells.values())
        book.set(position, codes[position])
        joins_families = any("hides" in cell.names for cell in [*earlier_cells, *book.cells.values()])
        assert all(at >= position and (at % 2 == position % 2 or joins_families) for at in book.ran), (position, codes)
        if step % 20 == 19:
            book.restart()
        # The host fails these itself, for the sake of a cell that they read from.
        blocked = {at for at in book.cells if shown(book, at) == "!cell"}
        cells = [(at, codes[at]) for at in sorted(book.cells.keys() - blocked)]
        outcomes = expected(workers(name, "oracle"), script, cells)
        assert {at: shown(book, at) for at, _ in cells} == outcomes, "\n".join(f"#{at}\n{code}" for at, code in cells)
        if own_failures := [at for at, outcome in outcomes.items() if outcome.startswith("!")]:
            assert all(at > own_failures[0] for at in blocked)
            if dice.random() < 0.5:
                book.set(own_failures[0], None)
        else:
            assert not blocked
