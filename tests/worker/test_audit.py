"""The worker's half of `pyforcalc check`: versions, the scanner and anchors."""

import datetime
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from worker_client import Worker

PYTHONS = ["bare", "debian", "conda"]
SCRIPT = "initialization script"


def ask(worker, do, **request):
    (reply,) = worker.ask("audit", json.dumps({"do": do, **request})).strings
    assert reply.isascii()
    return json.loads(reply)


def scan(worker, script, *codes):
    cells = [{"where": f"Sheet1.A{row}", "code": code} for row, code in enumerate(codes, 1)]
    return ask(worker, "scan", script=script, cells=cells)


def verdict(worker, script, index=0):
    reply = ask(worker, "test", script=script, index=index)
    return reply["outcome"], reply["observed"], reply["expected"]


def claiming(predicate, body="return net * 1.2"):
    return f"@pyforcalc.test('the claim', {predicate}, source='a receipt')\ndef gross(net):\n    {body}"


@pytest.fixture(params=PYTHONS)
def auditor(request, pool):
    return pool(request.param, 1)


def test_versions_are_read_without_importing(fresh):
    reply = ask(fresh, "versions")
    assert reply["python"] == fresh.version
    assert fresh.shows("import sys; len({'numpy', 'pandas'} & set(sys.modules))") == 0


@pytest.mark.parametrize("python", ["debian", "conda"])
def test_versions_name_the_packages(pool, python):
    worker = pool(python, 1)
    packages = ask(worker, "versions")["packages"]
    assert worker.shows("[np.__version__, pd.__version__]") == [[packages["numpy"]], [packages["pandas"]]]


def test_first_distribution_wins_and_damage_is_skipped(interpreters, tmp_path, monkeypatch):
    for folder, metadata in {
        "a/My_Lib-2.dist-info": b"Name: My_.Lib\nVersion: 2\n",
        "a/binary-1.dist-info": b"\xff\xfe",
        "a/blank-1.dist-info": b"",
        "b/my_lib-1.dist-info": b"Name: my-lib\nVersion: 1\n",
    }.items():
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "METADATA").write_bytes(metadata)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}/a:{tmp_path}/b")
    worker = Worker(interpreters("bare"))
    try:
        assert ask(worker, "versions")["packages"]["my-lib"] == "2"
    finally:
        worker.close()


def handling(clause, body, attempt="x = g()"):
    return f"def _f():\n  for _ in 'a':\n    try: {attempt}\n    except{clause}: {body}"


FLAGGED = {
    "swallowed-exception": [
        handling(" Exception", "pass"),
        handling(" (KeyError, BaseException) as e", "return 0"),
        handling(" Exception", "return np.log(2)"),
        handling(" ValueError", "..."),
        "from contextlib import suppress\nwith suppress(Exception): g()",
    ],
    "bare-except": [handling("", "print('failed')")],
    "none-passthrough": [
        "def _f(x):\n  if x is None: return None\n  return x + 1",
        "def _f(x):\n  if x == None: return x\n  return x + 1",
        "def _f(x, y):\n  if x is None or y is None: return\n  return x + y",
        "def _f(x):\n  if x is not None: return x + 1\n  return None",
        "def _f(x): return x + 1 if x is not None else None",
    ],
    "always-true-test": [
        *(f"if {test}: 1" for test in ("True", "x == x", "x == 1 or 2", "len(x) >= 0", "-1 < len(x)", "2 > 1")),
        *(f"assert {test}" for test in ("(a, 'b')", "x != 1 or x != 2", "x or not x", "a and (x == 1 or 'b')")),
        "[x for x in xs if not False]",
        "while len(x) >= 0: x.pop()",
    ],
    "vague-todo": ["1 # TODO", "1 # todo: fix this later", "# FIXME(anna): handle errors\n1", "def _f():\n  'TODO'"],
    "no-anchor": ["def f(): return 1", "@pyforcalc.test('a', lambda: g(), source='b')\ndef f(): return 1"],
}
CLEAN = [
    handling(" ValueError", "return None"),
    handling(" (ValueError, TypeError)", "continue"),
    handling(" ValueError", "pass", "return g()"),
    handling(" ImportError", "pass"),
    handling(" Exception as e", "return str(e)"),
    handling(" Exception", "logger.info('failed')"),
    handling(" Exception", "return CalcError.NA"),
    handling("", "close(); raise"),
    "import contextlib\nwith contextlib.suppress(KeyError): g()",
    "def _f(x):\n  if x is None: return 0\n  return x",
    "def _f(x):\n  if x is None: raise ValueError\n  return x",
    "def _f(x):\n  if x is None: return\n  x.append(1)",
    "def _f(x):\n  if x is None or x < 0: return None\n  return x",
    "[None if x is None else x * 2 for x in data]",
    "while True: break",
    "[x for x in xs if x == x]",
    "df[df.a == df.a]",
    *(f"if {test}: 1" for test in ("x != x", "g() == g()", "len(x) > 0", "len(x) <= 0", "x == 1 or y", "(x or 1) > 2")),
    *(f"if {test}: 1" for test in ("x != 1 or y != 2", "x != 1 and x != 2", "[*x]", "False", "not x", "1 < x < 2")),
    "1 # TODO: handle leap years",
    "1 # TODO: fix #12",
    "# TODO:\n# take the rate from the sheet\n1",
    "1 # todo el rango",
    "status = '# TODO'",
    "def test_f():\n  def inner(): 1\nclass A:\n  def method(self): 1",
]


def test_each_rule_flags_its_cases_and_nothing_else(auditor):
    cases = [(code, [rule]) for rule, codes in FLAGGED.items() for code in codes] + [(code, []) for code in CLEAN]
    for code, rules in cases:
        reply = scan(auditor, "", code)
        assert ([finding["rule"] for finding in reply["findings"]], reply["unread"]) == (rules, []), code


def test_findings_come_in_order_with_places(auditor):
    script = (
        "from pyforcalc import test as claim\r\n"
        "def pure(x): print(x); return x\r\n"
        "def _load(): return pd.read_csv('a')\r\n"
        "def rates(): return _load()\r\n"
        "@claim('a', lambda: True, source='b')\r\n"
        "def _anchor_apart(): ...\r\n"
        "def apart():\r\n"
        "    '''Text.\r\n\r\n    TODO'''\r\n"
        "raise SystemExit"
    )
    reply = scan(auditor, script, "  x = \u201ca\u201d\n  try: 1\n  except: pass", "def f(): return 1")
    assert [(each["where"], each["line"], each["rule"], each["severity"]) for each in reply["findings"]] == [
        (SCRIPT, 2, "no-anchor", "warning"),
        (SCRIPT, 4, "no-anchor", "note"),
        (SCRIPT, 5, "always-true-test", "warning"),
        (SCRIPT, 10, "vague-todo", "warning"),
        ("Sheet1.A1", 3, "bare-except", "warning"),
        ("Sheet1.A1", 3, "swallowed-exception", "warning"),
        ("Sheet1.A2", 1, "no-anchor", "warning"),
    ]
    assert "initialization script only" in reply["findings"][-1]["message"]
    functions = [(each["name"], each["line"], each["is_anchored"]) for each in reply["functions"]]
    assert functions == [("pure", 2, False), ("rates", 4, False), ("apart", 7, True)]


def test_what_does_not_compile_is_unread(auditor):
    reply = scan(auditor, "a = 1\nb = = 2", "return 1", " ", "1\0", "-" * 20_000 + "1", "if True: 1")
    assert [each["where"] for each in reply["unread"]] == [SCRIPT, *(f"Sheet1.A{row}" for row in (1, 2, 3, 4))]
    assert reply["unread"][0]["reason"].endswith("line 2)")
    assert [each["where"] for each in reply["findings"]] == ["Sheet1.A5"]


def test_fingerprint_follows_behaviour_alone_in_every_python(pool):
    body = "    return f'{x!r:>{n}} {x=} {x:}' 'a' f'{{\U0001fae8' + x[1:, ...] + {**x, 1: None}[lambda *, k: 1e3]"
    plain = f"@cache\ndef f(x, /, n=2):\n{body}"
    anchor = "@pyforcalc.test(\n  'a', lambda: g(), source='b')\n"
    dressed = f"\n{anchor}@cache\n{anchor}def f( x, /,\n  n = 0x2 ):  # Why\n    'Text.'\n\n{body}"
    changed = [plain.replace(*edit) for edit in [("=2", "=2.0"), ("!r", "!s"), ("@cache", ""), ("'a'", "'b'")]]

    def function(python, script):
        return scan(pool(python, 1), script)["functions"][0]

    same = {function(python, script)["fingerprint"] for python in PYTHONS for script in (plain, dressed)}
    assert len(same) == 1
    assert len(same | {function("bare", script)["fingerprint"] for script in changed}) == 5
    assert function("bare", anchor + plain)["code"] == plain


def test_the_example_that_needs_a_cluster_has_no_findings(pool):
    """tests/cli gives the other examples a whole check."""
    table = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    text = (Path(__file__).parents[2] / "examples" / "dask.fods").read_text()
    rows = list(ElementTree.fromstring(text).iter(f"{table}table-row"))
    codes = [
        "\n".join("".join(row[0].itertext()) for row in rows[int(first) - 1 : int(last or first)])
        for first, last in re.findall(r"(?:PY|OBJECT)\(\[\.A(\d+)(?::\.A(\d+))?\]", text)
    ]
    assert len(codes) == text.count("table:formula") > 0
    assert scan(pool("bare", 1), "", *codes) == {"findings": [], "unread": [], "functions": []}


def test_anchors_do_nothing_in_recalculation(fresh):
    assert (
        fresh.shows("import sys; str([name for name in sys.modules if 'anchors' in name or 'audit' in name])") == "[]"
    )
    anchors = [
        "pyforcalc.test('a', lambda: 1 / 0, source='b')",
        "test('a', sorce=1, self=2, kind=3)",
        "test(lambda: 1 / 0)",
        "test(math.isfinite)",
        "test()",
        "test",
        "i_dont_know(None, 1, 2)",
        "pyforcalc.i_dont_know",
    ]
    script = "from pyforcalc import test, i_dont_know\noriginal = object()\n" + "".join(
        f"@{anchor}\n@{anchor}\n@(lambda f: original)\ndef f{n}(): ...\n" for n, anchor in enumerate(anchors)
    )
    assert fresh.run_scripts(script) is None
    assert fresh.shows(f"sum(globals()[f'f{{n}}'] is globals()['original'] for n in range({len(anchors)}))") == 8


def test_anchors_are_listed_in_the_order_of_the_source(auditor):
    script = (
        "import functools\n"
        "@pyforcalc.test('early', lambda f: f is gross, source='s')\n"
        "def _anchor_gross(): ...\n"
        "@functools.cache\n"
        "@pyforcalc.test(\n    'cached', predicate=lambda f: f.cache_info().hits == 0, source=' t ')\n"
        "@pyforcalc.i_dont_know('refunds', since=dt.date(2024, 1, 31))\n"
        "def gross(net): return net\n"
        "def _claim(n): return pyforcalc.test(f'{n} stays', lambda n=n: net(n) == n, source='u')\n"
        "@_claim(1)\n"
        "def net(n): return n"
    )
    reply = ask(auditor, "anchors", script=script)
    assert reply["failure"] is None
    assert [tuple(anchor.values()) for anchor in reply["anchors"]] == [
        ("gross", "test", "early", "s", "", 2, ""),
        ("gross", "test", "cached", "t", "", 5, ""),
        ("gross", "i_dont_know", "refunds", "", "2024-01-31", 7, ""),
        ("net", "test", "1 stays", "u", "", 11, ""),
    ]
    assert [verdict(auditor, script, index)[0] for index in (0, 1, 3)] == ["passed"] * 3
    assert ask(auditor, "anchors", script="") == {"failure": None, "anchors": []}


def test_invalid_anchors_say_why(auditor):
    later = datetime.date.today() + datetime.timedelta(2)
    good = "pyforcalc.test('a', lambda: 1 / 0, source='b')"
    on_a_function = {
        "test('a', bool)": "No source",
        "test('a', bool, source=' ')": "No source",
        "test('a', bool, sorce='b')": "'sorce'",
        "test('a', bool, 'b', 'c')": "Too many",
        "test('', bool, source='b')": "no description",
        "test": "no description",
        "test('a', True, source='b')": "isn't callable",
        "test('a', lambda f, x: f(x), source='b')": "no argument, or one",
        "i_dont_know('a')": "No date",
        "i_dont_know('a', since='20240131')": "YYYY-MM-DD",
        "i_dont_know('a', since='2024-02-30')": "YYYY-MM-DD",
        f"i_dont_know('a', since='{later}')": "future",
    }
    for script, reason in {
        **{f"@pyforcalc.{anchor}\ndef f(): ...": reason for anchor, reason in on_a_function.items()},
        f"@{good}\ndef _anchor_gone(): ...": "no function 'gone'",
        f"class A:\n  @{good}\n  def f(self): ...\ndef f(): ...": "top level",
        f"@{good}\nclass A: ...": "top level",
        f"def f():\n  @{good}\n  def g(): ...": "top level",
        f"def f():\n  @{good}\n  def g(): ...\nf(); f()": "top level",
        f"if False:\n  @{good}\n  def f(): ...": "didn't reach",
        f"{good}\ndef f(): ...": "decorates nothing",
    }.items():
        (anchor,) = ask(auditor, "anchors", script=script)["anchors"]
        assert reason in anchor["invalid"], script
        if anchor["kind"] == "test":
            assert verdict(auditor, script)[:2] == ("failed", anchor["invalid"])


def test_a_failure_says_what_was_observed(auditor):
    for predicate, observed, expected in [
        ("lambda f: f(100) == 119", "f(100) = 120.0", "== 119"),
        ("lambda: 119 > gross(100)", "gross(100) = 120.0", "< 119"),
        ("lambda f: f(100) in [1 + 1]", "f(100) = 120.0", "in [2]"),
        ("lambda f: 1 < f(100) < 2", "the predicate gave False", "the claim"),
        ("lambda f: None", "the predicate gave None, not True or False; is a return missing?", "the claim"),
        ("lambda f: f(1)", "the predicate gave a value of type float, not True or False", "the claim"),
        ("lambda f: f(1) / 0 == {}[1]", "ZeroDivisionError", "the claim"),
        ("lambda: {}['k'] == 1", "KeyError: 'k' (initialization script, line 1)", "the claim"),
        ("lambda: __import__('sys').exit(0)", "SystemExit: 0", "the claim"),
    ]:
        outcome = verdict(auditor, claiming(predicate))
        assert (outcome[0], outcome[1][: len(observed)], outcome[2]) == ("failed", observed, expected)
    observed = verdict(auditor, claiming("lambda f: f(1)", r"raise ValueError('\ud800' * 5000)"))[1]
    assert len(observed) <= 1000
    assert observed.startswith("ValueError: \ufffd")


@pytest.mark.parametrize("python", ["debian", "conda"])
def test_numpy_bools_pass_and_arrays_do_not(pool, python):
    worker = pool(python, 1)
    assert verdict(worker, claiming("lambda f: np.isclose(f(100), 120)"))[0] == "passed"
    assert verdict(worker, claiming("lambda f: f(np.float64(100)) == 119"))[1].endswith(" = 120.0")
    for values in ("np.array([0])", "pd.DataFrame([0])"):
        outcome, observed, _ = verdict(worker, claiming(f"lambda f: f({values}) == 0"))
        assert (outcome, observed[-10:]) == ("failed", "use .all()")


def test_each_test_calls_once_and_starts_afresh(auditor):
    script = "seen = []\n" + claiming("lambda f: f(1) == 5", "seen.append(net); return len(seen)")
    assert [verdict(auditor, script)[1] for _ in range(2)] == ["f(1) = 1"] * 2


def test_a_predicate_made_in_a_loop_must_bind_its_case(auditor):
    def script(parameters):
        anchor = f"@pyforcalc.test('a', lambda {parameters}: all(f(x) == y for _ in 'a'), source='s')"
        return f"def g(x): return x\nfor x, y in [(1, 999), (2, 2)]:\n    {anchor}\n    def _anchor_g(): ..."

    first, last = ask(auditor, "anchors", script=script("f"))["anchors"]
    assert ("reads x, which the script changes later" in first["invalid"], last["invalid"]) == (True, "")
    assert [verdict(auditor, script("f, x=x, y=y"), index)[0] for index in (0, 1)] == ["failed", "passed"]


def test_a_missing_package_cannot_run(pool):
    worker = pool("bare", 1)
    attempt = "try: import absent\n    except ImportError as error: "
    for body, outcome, reason in [
        ("import absent", "cannot_run", "No module named 'absent'"),
        ("return sm.OLS", "cannot_run", "sm needs statsmodels"),
        (attempt + "raise ValueError('no model') from error", "cannot_run", "No module named 'absent'"),
        (attempt + "return 1 / 0", "failed", "ZeroDivisionError"),
        ("return misspelt", "failed", "NameError"),
        ("from math import removed", "failed", "cannot import name"),
    ]:
        script = claiming("lambda f: f(1) == 1", body)
        assert verdict(worker, script)[0] == outcome
        assert reason in verdict(worker, script)[1]
        failure = ask(worker, "anchors", script=f"{script}\ngross(1)")["failure"]
        assert (failure["cannot_run"], reason in failure["message"]) == (outcome == "cannot_run", True)
        assert verdict(worker, f"{script}\ngross(1)")[0] == outcome


def test_what_the_sandbox_blocks_cannot_run(interpreters, pool, monkeypatch):
    script = claiming("lambda f: f(1) == 1", "open('no such rates.csv')")
    assert verdict(pool("bare", 1), script)[0] == "failed"
    monkeypatch.setenv("PYFORCALC_SANDBOX", "1")
    worker = Worker(interpreters("bare"))
    try:
        outcome, observed, _ = verdict(worker, script)
        assert (outcome, "The sandbox blocks" in observed) == ("cannot_run", True)
        fallback = "try: open('no such rates.csv')\n    except OSError: return misspelt"
        assert verdict(worker, claiming("lambda f: f(1) == 1", fallback))[0] == "failed"
    finally:
        worker.close()


def test_the_time_limit_is_no_verdict(pool):
    stopped = claiming("lambda f: f(1)", "raise KeyboardInterrupt")
    for script in (stopped, f"{stopped}\ngross(1)"):
        request = json.dumps({"do": "test", "script": script, "index": 0})
        failure = pool("bare", 1).ask("audit", request)
        assert failure.message.startswith("KeyboardInterrupt")
