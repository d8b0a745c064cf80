"""The service behind the editor's completions, signatures and marks. In the code here, `‸` is the caret."""

import json

import pytest
from worker_client import shown_rows

SALES = {"name": "sales", "type": "DataFrame", "columns": ["region", "units", "unit price", "count"]}
SHEET = {"role": ["range"], "tail": "", "rows": [["day", "city", 2024, "city"], [1, "Oslo", 2, "Rome"]]}


class Adviser:
    def __init__(self, worker):
        self.worker = worker

    def __call__(self, marked, kind="cell", script="", variables=(SALES,), ranges=None, completes=True):
        before, _, after = marked.partition("‸")
        question = {"kind": kind, "script": script, "variables": variables, "ranges": ranges or {}}
        question |= {"caret": len(before.encode("utf-16-le", "surrogatepass")) // 2, "completes": completes}
        outcome = self.worker.ask("advice", f"{json.dumps(question)}\n{before}{after}")
        assert not hasattr(outcome, "traceback"), outcome.traceback
        return json.loads(shown_rows(outcome)[0][0])

    def offers(self, marked, **surroundings):
        return [text for text, _ in self(marked, **surroundings)["completions"]]

    def columns(self, marked, **surroundings):
        return [text for text, kind in self(marked, **surroundings)["completions"] if kind == "column"]

    def marked(self, code, **surroundings):
        fault = self(code, completes=False, **surroundings)["fault"]
        return fault and code.encode("utf-16-le", "surrogatepass")[2 * fault[0] : 2 * fault[1]].decode("utf-16-le")


@pytest.fixture(params=["bare", "debian", "conda"])
def advise(request, workers):
    return Adviser(workers(request.param, "advice"))


@pytest.fixture(params=["debian", "conda"])
def with_pandas(request, workers):
    return Adviser(workers(request.param, "advice"))


@pytest.fixture(params=["debian", "conda"])
def with_jedi(request, workers):
    """An old jedi, and the one that an install would bring today."""
    return Adviser(workers(request.param, "advice"))


def test_a_fault_is_placed_in_utf16_units(advise):
    assert advise.marked("a = '😀é'\r\nb = '😀é' $ 2") == "$"
    assert advise.marked("a = '😀é'; break") == "break"
    assert advise.marked("a = 1\0") == "\0"
    assert advise("a = '\ud800'")["fault"] == [5, 6, "Python code can't hold the character U+D800"]
    assert advise("if a:\n")["fault"][2].startswith(("expected an indented block", "unexpected EOF"))
    assert advise("(" * 5000)["fault"]
    assert advise.offers("a." * 5000 + "b") == []


def test_what_would_run_has_no_fault(advise):
    for code in ("", "# only a note", "len(“abc”) – 1", "    a = 1\n    a", "'\\d'"):
        assert [advise.marked(code, kind=kind) for kind in ("cell", "formula", "script")] == [None] * 3
    assert advise.marked("%matplotlib inline\n1") is None
    assert advise.marked("%matplotlib inline\n1", kind="formula") == "%"


def test_neither_the_code_nor_the_script_runs(advise, tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for code in (f"{touch}.wr", f"f = {touch}\nf.write(", f"def f(a={touch}): pass\nf(", "import this\nthis."):
        advise(code, script=touch)
    assert not list(tmp_path.iterdir())
    assert advise.worker.shows("import sys; 'this' in sys.modules").serial == 0


def test_names_depend_on_the_place(advise):
    assert advise("sal")["completions"] == [["sales", "DataFrame"]]
    assert advise.offers("x") == ["xl"]
    assert advise.offers("x", kind="formula") == advise.offers("dat") == []
    assert advise.offers("dat", kind="formula") == ["data"]
    assert advise.offers("whi") == ["while"]
    assert advise.offers("enu") == ["enumerate"]
    assert advise.offers("pl") == ["plt"]
    assert advise.offers("vat", script="VAT = 0.19\ndef vat_of(net):\n    vat_inside = 1") == ["vat_of", "VAT"]
    assert advise.offers("def f(weight):\n    return wei") == ["weight"]
    assert advise.offers("def f(weight):\n    return 1\nwei") == []
    assert advise.offers("[1 for each in sales if eac") == ["each"]
    assert advise.offers("def f():\n    lat‸\ndef later(): pass") == ["later"]
    assert advise.offers("f'{sal") == ["sales"]
    assert advise("'😀' + sal‸ + 1")["from"] == 7
    for code in ("# sal", "'sal", "'''\nsal", "f'{{sal", "def sal", "1.e"):
        assert advise.offers(code) == [], code


def test_modules_and_our_own_interface(advise):
    assert "statistics" in advise.offers("import os, stati")
    assert advise.offers("import xml.et") == advise.offers("from xml import et") == ["etree"]
    assert advise.offers("from collections import deque, Ord") == ["OrderedDict"]
    assert advise.offers("from collections im") == ["import"]
    assert advise("math.sqr")["completions"] == [["sqrt", "function"]]
    assert advise.offers("dt.date.tod") == ["today"]
    assert advise.offers("@pyforcalc.", kind="script") == ["function", "i_dont_know", "script", "test"]
    assert advise.offers("data.to_p", kind="formula") == ["to_pandas"]
    assert advise.offers("name = 'a'\nname.upp") == ["upper"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("sales.u", ["units"]),
        ('sales["u', ["units", "unit price"]),
        ('sales["R‸"]', ["region"]),
        ("sales[['units', 're", ["region"]),
        ("sales.loc[sales.units > 1, 're", ["region"]),
        ("sales[sales['units'] > 1].groupby(['re", ["region"]),
        ("(sales\n  .dropna()  # why\n  .groupby('region')['units", ["units"]),
        ("sales.sort_values(by='re", ["region"]),
        ("sales.plot.bar(x='re", ["region"]),
        ("sns.barplot(data=sales, x='re", ["region"]),
        ("sales.query('count > 1 and re", ["region"]),
        ("sales.groupby('region').agg(total=('units", ["units"]),
        ("sales.groupby('region').agg(total=('units', 'c", []),
        ("sales[sales.region == '", []),
        ("sales.plot(kind='", []),
        ("sales.to_csv('", []),
        ("top = sales[['units']].assign(tax=1)\ntop['net'] = 2\ntop['", ["units", "tax", "net"]),
        ("sales.rename(columns={'units': 'n'}).drop(columns=['count', 'region'])['", ["n", "unit price"]),
        ("sales.drop(columns='units', inplace=True)\nsales['u", ["unit price"]),
        ("pd.DataFrame({'rate': [1]}).merge(sales)['r", ["rate", "region"]),
        ("pd.DataFrame({'it\\'s\\n': [1]})['", ["it\\'s\\n"]),
        ("def f(sales):\n    sales['", []),
        ("def f(sales):\n    pass\noops = = 'open\nsales['r", ["region"]),
        ("for _, row in sales.iterrows():\n    row['r", ["region"]),
        ("sales.assign(a=lambda each: each.r", ["region"]),
        ("def load():\n    return sales[['units']]\nload()['", ["units"]),
        ("sales = 1\nsales['", []),
    ],
)
def test_columns(advise, code, expected):
    assert advise.columns(code) == expected


def test_the_columns_of_a_range_are_asked_for(advise):
    code = "df = xl('A:D', headers=True)\ndf['"
    assert advise(code)["references"] == ["A:D"]
    assert advise.columns(code, ranges={"A:D": SHEET})[:2] == ["day", "city"]
    assert advise.columns(code, ranges={"A:D": None}) == advise.columns("xl('A:D')['", ranges={"A:D": SHEET}) == []


@pytest.mark.parametrize(
    ("switches", "top"),
    [
        ("headers=True", SHEET),
        ("headers=True, tidy=True", {**SHEET, "rows": [["Report", ""], ["", ""], [" day ", "n"], ["a", 1], ["b", 2]]}),
        ("headers=True", {**SHEET, "role": ["table", "1", "0"], "tail": "[[day]:[2024]]"}),
    ],
)
def test_those_columns_are_the_ones_that_the_code_would_get(with_pandas, switches, top):
    rows = [[cell or None for cell in row] for row in top["rows"]]
    code = f"[c for c in xl('%ref1%{top['tail']}', {switches}).columns if isinstance(c, str)] + ['end']"
    real = with_pandas.worker.shows(code, rows, form=["values", "\t".join(top["role"])])
    offered = with_pandas.columns(f"xl('T', {switches})['", ranges={"T": top})
    assert offered[0] == "day"
    assert [[name] for name in [*offered, "end"]] == real


def test_members_of_pandas(with_pandas):
    assert with_pandas("sales.")["completions"][:3] == [["region", "column"], ["units", "column"], ["abs", "method"]]
    assert "sum" in with_pandas.offers("sales.groupby('region').units.su")
    assert with_pandas.offers("sales['region'].str.strip().str.upp") == ["upper"]
    assert with_pandas.offers("pd.to_datetime(sales.region).dt.quar") == ["quarter"]
    assert with_pandas.offers("(sales.units * 2).rolling(3).mea") == ["mean"]
    assert with_pandas.offers("np.zeros(3).resh") == ["reshape"]
    assert with_pandas.offers("sales.sort_values('units', ascen") == ["ascending="]
    assert with_pandas("np.zeros(")["parameter"] == "shape"
    assert with_pandas("np.sqrt(")["parameter"] == "x"
    advice = with_pandas("sales.groupby('region', sort=‸)")
    assert advice["signature"].startswith("groupby(by=None, ")
    assert advice["parameter"] == "sort=True"


def test_signatures(advise):
    def shown(code, **surroundings):
        advice = advise(code, completes=False, **surroundings)
        return advice["signature"], advice["parameter"]

    assert shown("xl('A,B', ") == ("xl(reference, headers=False, tidy=False)", "headers=False")
    script = "def vat(net: float, /, *more, rate=0.19, **rest):\n    return net"
    assert shown("vat([1, ", script=script) == ("vat(net: float, /, *more, rate=0.19, **rest)", "net: float")
    assert [shown(f"vat(1, {rest}", script=script)[1] for rest in ("2, 3", "rate=", "r=")] == [
        "*more",
        "rate=0.19",
        "**rest",
    ]
    grow = {"name": "grow", "type": "function", "signature": "grow(rows, by=2) -> list"}
    assert shown("grow(len(a), ", variables=[grow]) == ("grow(rows, by=2)", "by=2")
    assert shown("sorted(a, key=") == ("sorted(iterable, /, *, key=None, reverse=False)", "key=None")
    assert shown("xl('A1') + 1") == shown("def xl(") == ("", "")


def test_jedi_knows_the_rest(with_jedi):
    assert with_jedi("")["has_jedi"]
    assert with_jedi.offers("import os\nos.path.base") == ["basename"]
    assert with_jedi.offers("class Loan:\n    rate = 1\nLoan().ra") == ["rate"]
    assert with_jedi.offers("label().upp", script="def label():\n    return 'a'") == ["upper"]
    assert with_jedi.offers("re.compile('a').fullm") == ["fullmatch"]
    assert with_jedi("import textwrap\ntextwrap.indent('a', ")["parameter"].startswith("prefix")


def test_missing_modules(advise):
    code = "import os, no_such.part as p\nif a:\n    from nor_this import b\nfrom . import c\nimport excel\n1 +"
    assert advise(code)["missing"] == ["no_such", "nor_this"]
    assert advise("try:\n    import no_such\nexcept ImportError:\n    pass\n'import nor_this'")["missing"] == []
    assert advise("import statis")["missing"] == []
    assert advise("import statis\n")["missing"] == ["statis"]


def test_a_bare_python_says_what_it_lacks(workers):
    advise = Adviser(workers("bare", "advice"))
    assert not advise("")["has_jedi"]
    assert advise("sns.barplot(); st = 'a'; st.upper(); a.np.b; sp.x", script="sp = 1")["missing"] == ["seaborn"]


def test_any_start_of_real_code_gets_an_answer(advise):
    code = "df = xl('A:D', True)[1:][[]].loc[()]\n@a.b\nclass C(B):\n"
    code += "\tdef f(s, *a: int): f'{s.x!r}'; (lambda: {**a})[0](\\\n)]"
    for warmed in ("pandas", "jedi"):
        assert shown_rows(advise.worker.ask("advice", json.dumps({"warm": warmed}))) == [["{}"]]
    for end in range(len(code) + 1):
        assert advise(f"{code[:end]}‸{code[end:]}", ranges={"A:D": SHEET})["from"] <= end
