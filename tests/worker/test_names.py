"""The service that tells what a Python cell's code reads and binds."""

import pytest
from linker import names_of


@pytest.fixture(params=["bare", "debian", "conda"])
def parser(request, workers):
    worker = workers(request.param, "cells")
    assert worker.run_scripts("rate = 1") is None
    return worker


def described(parser, code):
    lines = names_of(parser, code)[0]
    del lines["effect"]
    lines["peeks"] = lines.get("peeks", set()) - {"<settings>"}
    return "; ".join(" ".join([kind, *sorted(names)]) for kind, names in lines.items() if names or kind != "peeks")


NAMES = [
    ("b = a + rate; np.sum(b)", "reads a; peeks np rate; binds b; defines b"),
    ("a = a + 1", "reads a; binds a; defines a"),
    ("a += 1; del b", "reads a b; binds a b; changes a"),
    ("[x * k for x in xs if x]", "reads k xs"),
    ("[x for x in x]", "reads x"),
    ("if c: a = 1\na", "reads c; peeks a; binds a; defines a"),
    ("if c: a = 1\nelse: a = 2\na", "reads c; binds a; defines a"),
    ("for i in xs: t = i", "reads xs; binds i t; defines i t"),
    ("for i in range(3): i", "peeks range; binds i; defines i"),
    ("try: a = b\nexcept E: pass", "reads E b; binds a; defines a"),
    ("c and (a := 1)", "reads c; binds a; defines a"),
    ("a: T", "reads T"),
    ("def f(p=d):\n q = 1\n return p + q + k", "reads d; binds f; defines f"),
    ("def f(): return g()\ndef g(): return k\ndef h(): return j\nf()", "reads k; binds f g h; defines f g h"),
    ("def f():\n v = 1\n return lambda: v + k\nf", "reads k; binds f; defines f"),
    ("def f():\n global n\n n = 1\nf()", "peeks n; binds f n; defines f n"),
    ("@d\ndef f(): return k", "reads d k; binds f; defines f"),
    ("f = lambda: k", "binds f; defines f"),
    ("g(lambda: k)", "reads g k"),
    ("class C(B):\n a = a\n b = a\n def m(self): return k", "reads B a; binds C; defines C"),
    ("class C:\n k = 1\n def m(self): return k\nC()", "reads k; binds C; defines C"),
    ("a['x'] = 1; b.c.d += 1; del e[0]", "reads a b e; changes a b e"),
    ("a.dropna(inplace=True); b.dropna(inplace=False); c.append(1); d.add(1)", "reads a b c d; changes a c"),
    ("import os.path; os.environ['a'] = ''; plt.rcParams['b'] = 1", "peeks plt; binds os; defines os"),
    ("df.query('x > @k')", "reads df k"),
    ("eval('a')", "peeks eval; hides"),
    ("from math import *; sqrt(2)", "peeks sqrt; hides"),
    ("vars(a)", "reads a; peeks vars"),
    ("%matplotlib inline\na", "reads a"),
    ("a = = 1\nb, c = (\ndef f(:\nimport x as y\nd['k'] = 1", "binds a b c d f y; defines a b c f y"),
    ("", ""),
    ("\0", ""),
    ("+".join("a" * 300), "reads a"),
]


@pytest.mark.parametrize(("code", "lines"), NAMES, ids=range(len(NAMES)))
def test_what_code_reads_and_binds(parser, code, lines):
    assert described(parser, code) == lines


@pytest.mark.parametrize(
    ("code", "references"),
    [
        ("xl('A1') + xl(\"B2\", True)", ["A1", "B2"]),
        ("len('xl(\"Z9\")')  # xl('Z8')", []),
        ("'\u00e9\U0001f600' + xl(headers=True, reference=r'A1')\r\nxl('''B2''')\rxl('C3')", ["A1", "B2", "C3"]),
        ("xl('A'\n   '1') if xl('B2') else 0", ["A1", "B2"]),
        ("'A1' + f\"{xl('A1')} 'A1' {xl('B2'):{xl('C3')}}\" + xl('A' '1')", ["A1", "B2", "C3", "A1"]),
        ("f'''\u00e9\n  {1 +\n xl(\"A1\")}'''", ["A1"]),
        ("%matplotlib inline\ndef f(): return xl('A1')", ["A1"]),
        ("def f(xl): return xl('A1')\nbook.xl('B2')", []),
        ("xl = str; xl('A1')", []),
        ("xl('A' + '1')", []),
        ("a = xl('A1', True\n# xl('Z9')\nb = 'open\nxl( \"'It''s'.B2#\") + book.xl('Z8')", ["A1", "'It''s'.B2#"]),
    ],
)
def test_the_pieces_add_up_to_the_code(parser, code, references):
    pieces = names_of(parser, code)[1]
    assert pieces[2::3] == references
    assert [eval(f"({source})") for source in pieces[1::3]] == references
    assert "".join(piece for position, piece in enumerate(pieces) if position % 3 != 2) == code


def test_code_is_repaired_and_never_run(parser, tmp_path):
    assert names_of(parser, "  xl(\u201cA1\u201d)")[1] == ["xl(", '"A1"', "A1", ")"]
    assert described(parser, f"open({str(tmp_path / 'made')!r}, 'w')") == "peeks open"
    assert not list(tmp_path.iterdir())


def test_the_scripts_own_xl_is_an_ordinary_name(parser):
    assert described(parser, "xl('A1')") == "xl"
    parser.run_scripts("def xl(text): return text")
    assert described(parser, "xl('A1')") == "peeks xl"
    assert parser.shows("xl('A' + '1')", form=["values"]) == parser.shows("xl('A1')") == "A1"
