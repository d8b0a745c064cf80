"""How a cell's code is compiled, what it can name, and how it fails."""

import pytest


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("3 ** 8", 6561),
        ("result = 2; 5", 2),
        ("result = None\n5", None),
        ("def f():\n    global result\n    result = 3\nf()", 3),
        ("if False:\n    result = 1\n5", 5),
        ("a = 12; c = a // 3", 4),
        ("a: int = 4", 4),
        ("a, b = c = 1, 2", [[1], [2]]),
        ("a, b = 1, 2", None),
        ("for i in range(3):\n    i", None),
        ("# nothing", None),
        ("a, *b = (n := 1), 2, 3; repr(b)", "[2, 3]"),
        ("def f(x):\n    return x + 1\nf(1)", 2),
        ("k = 2\n[k * i for i in (1, 2)]", [[2], [4]]),
        ("def f(x: int): pass\nf.__annotations__['x'].__name__", "int"),
        ("import dataclasses\n@dataclasses.dataclass\nclass P:\n    x: int\nP(1).x", 1),
        ("type(globals()).__name__", "dict"),
        ("len(“abc”)", 3),
        ("len(‘abc’) – 1", 2),
        ("„a“ + ‚b‘ + «\u00a0c\u00a0»", "abc"),
        ("5\u00a0−\u00a02", 3),
        ("  x = 1\n\n  if x:\n      x = 2\n  x", 2),
        ("\u00a0\u00a0x = 1\n\u00a0\u00a0x", 1),
        ("“a – b\u00a0c”", "a – b\u00a0c"),
        ("“it’s”", "it’s"),
        ("‘it’s’", "it’s"),
        ("'“kept”' + “x” # it’s", "“kept”x"),
        ('"mixed” * 2', "mixedmixed"),
        ("d = {‘k’: 1}; f“{d[‘k’] – 1} – x”", "0 – x"),
        ("“““a\nb”””", "a\nb"),
        ("'“compiles” – so\u00a0unchanged'", "“compiles” – so\u00a0unchanged"),
        ("math.floor(2.5) + dt.date(2000, 1, 2).day + statistics.mean([1, 3])", 6),
        ("json.dumps(re.findall('a', 'aa')) + str(len(collections.Counter(itertools.chain('ab'))))", '["a", "a"]2'),
        ("next(csv.reader(['a,b']))[random.randint(1, 1)]", "b"),
        ("def f():\n    return (lambda: math.pi > 3)()\nint(f())", 1),
        ("dt = dt.date(2000, 1, 2); dt.day", 2),
    ],
)
def test_value(worker, code, expected):
    assert worker.shows(code) == expected


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("", "The code is blank"),
        (" \n\u00a0", "The code is blank"),
        ("x = 1\n{}['x']", "KeyError: 'x' (line 2)"),
        ("def f():\n    raise ValueError('a\\nb')\nf()", "ValueError: a b (line 2)"),
        ("1\n2 +* 3", "SyntaxError: invalid syntax (line 2)"),
        ("1\nreturn 3", "SyntaxError: 'return' outside function (line 2)"),
        ("raise SystemExit(3)", "SystemExit: 3 (line 1)"),
        ("raise GeneratorExit", "GeneratorExit (line 1)"),
        ("class E(Exception):\n    def __str__(self): raise TypeError\nraise E", "E (line 3)"),
        ("raise ValueError('\\ud800')", "ValueError: \\ud800 (line 1)"),
        ("x = 1\n(1 // 0 * 0 if i else {}[7] for i in [0])", "KeyError: 7 (line 2)"),
    ],
)
def test_failure_message(worker, code, message):
    assert worker.fails(code).message == message
    assert worker.shows("1") == 1


def test_endless_recursion_fails(worker):
    assert worker.fails("def f(): f()\nf()").message.startswith("RecursionError")


def test_traceback_has_only_the_users_frames(worker):
    code = "try:\n    data.value\nexcept TypeError as e:\n    raise ValueError(“why”) from e"
    traceback = worker.fails(code, [[1, 2]]).traceback
    assert "data.value" in traceback
    assert 'raise ValueError("why") from e' in traceback
    assert "pyforcalc" not in traceback


def test_namespace_is_fresh(worker):
    code = "n = globals().get('n', 0) + 1"
    assert [worker.shows(code), worker.shows(code)] == [1, 1]
    worker.shows("result = 9")
    assert worker.shows("2") == 2


def test_namespace_with_a_function_is_freed(pool):
    code = "import gc, time\ngc.disable()\nclass Big:\n    def __del__(self): gc.enable(); print('freed')\n"
    assert pool("bare", 0).call(code + "big = Big(); time.sleep(1.1)").output == "freed\n"


def test_modules_load_only_when_read(fresh):
    fresh.shows("sp = 2\nfor st in [sp]: st\nclass A: np = pd = 1\n(lambda sm: sm + A.np)(sp), 'plt', None")
    assert fresh.shows("data * 2", 4) == 8
    heavy = "{'numpy', 'pandas', 'sympy', 'scipy', 'matplotlib', 'statsmodels', 'ast', 'traceback', 'datetime'}"
    assert fresh.shows(f"import sys; str(sorted({heavy} & set(sys.modules)))") == "[]"


def test_scientific_names(pool):
    code = "[m.__name__ for m in (np, pd, plt, sns, sp, st, sm)]"
    names = ["numpy", "pandas", "matplotlib.pyplot", "seaborn", "sympy", "scipy.stats", "statsmodels.api"]
    assert pool("debian", 0).shows(code) == [[name] for name in names]


def test_missing_package_is_named(bare):
    assert "pd needs pandas" in bare.fails("pd.Series([1])").message
    assert bare.shows("1 if True else pd") == 1


def test_print_and_warnings_are_output(worker):
    code = "import sys, warnings\nprint('é'); print(2, file=sys.stderr); sys.stdout.buffer.write(b'3')\n"
    for _ in range(2):
        output = worker.call(code + "warnings.warn('careful'); 4").output
        assert output.startswith("é\n2\n3")
        assert "UserWarning: careful" in output
    assert worker.call("print(1); 1 / 0").output == "1\n"
    assert worker.call("import sys; sys.stdout.close(); sys.stdout = None").output == ""
    assert worker.call("print(5)").output == "5\n"


def test_output_is_cut_at_the_limit(worker):
    worker.configure(output_bytes=5)
    assert worker.call("print('abcd')").output == "abcd\n"
    output = worker.call("for _ in range(1000): print('ééé')").output
    assert output == "éé\n[Cut at 5 bytes, the limit on captured output]\n"
