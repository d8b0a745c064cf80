"""`run --values` and `run --for-excel`, and `run` on a workbook from Excel."""

import subprocess
import zipfile

import pytest
from cli_support import OFFICE, PYTHON, formula, py, python_cell, read_csv, script_head
from excel_books import ExcelBook, Py
from excel_files import ExcelFile

SCRIPT = '''"""Prices."""
from __future__ import annotations

@pyforcalc.function
@pyforcalc.test("doubles", lambda f: f(1) == 2)
def gross(net: float):
    return math.floor(net * 2)
'''
TABLE = "[['=1+1', True, dt.date(2024, 2, 29)], ['a\\nb  c', None, float('nan')], ['007', 2.5, 4]]"
SPILL = "ORG.PYFORCALC.ADDIN.SPILL([.A1])"
CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,{}"


def as_a_colleague_sees(user, path, shows_formulas=False):
    """In an office that has no extension."""
    command = [OFFICE / "program/soffice", "--headless", "--convert-to", CSV.format(str(shows_formulas).lower()), path]
    subprocess.run(command, cwd=user.work, env=user.env, check=True, capture_output=True, timeout=120)
    return read_csv(path.with_suffix(".csv"))


@pytest.mark.parametrize("extension", ["ods", "xlsx"])
def test_a_copy_with_values_needs_no_extension(user, extension):
    rows = [
        [python_cell(TABLE)],
        [None],
        [None],
        [python_cell("frame = pd.DataFrame({'a': [1, 2]})", True), formula("[.A4]"), py("1 / 0")],
        [formula(f"COUNT({SPILL})"), formula(f"SUM(ISTEXT({SPILL})*([.B3]=2.5))>0"), formula("[.B3]*2")],
        [formula("GROSS([.B3])+1"), formula("Twice+1"), formula("Plain")],
        [python_cell("frame.plot()"), py("ran = __import__('sys').__dict__; ran['n'] = ran.get('n', 0) + 1; ran['n']")],
    ]
    names = {"Five": 'ORG.PYFORCALC.ADDIN.PY("5")', "Twice": "Five*2", "Plain": "[$Sheet1.$C$3]*3"}
    done = user("run", user.book(rows, head=script_head(SCRIPT), names=names), "-o", f"out.{extension}", "--values")
    assert done.returncode == 1
    assert "The name Twice: left out, because it calls Python" in done.stderr
    copy = user.work / f"out.{extension}"
    with zipfile.ZipFile(copy) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
        assert any(name.endswith(".png") and "Thumbnails" not in name for name in archive.namelist())
    assert not any(word in text.lower() for word in ("pyforcalc", "python picture", "\u2061", "\u2064"))
    assert 'name="Picture 1"' in text
    assert as_a_colleague_sees(user, copy) == [
        ["=1+1", "TRUE", "2024-02-29"],
        ["a\nb  c", "", "#NUM!"],
        ["007", "2.5", "4"],
        ["DataFrame 2×1", "DataFrame 2×1", "#VALUE!"],
        ["4", "TRUE", "5"],
        ["6", "11", "12"],
        ["Picture", "1", ""],
    ]
    assert as_a_colleague_sees(user, copy, shows_formulas=True)[4:6] == [
        ["=COUNT(A1:C3)", "{=SUM(ISTEXT(A1:C3)*(B3=2.5))>0}", "=B3*2"],
        ["6", "11", "=Plain"],
    ]


def test_a_copy_for_excel_lists_what_became_values(user):
    rows = [
        ["n", None, python_cell("n = xl('A:A', headers=True).n"), python_cell("later + 1")],
        [3, None, None, python_cell("clean = xl('A1:A3', headers=True, tidy=True)", True)],
        [5, None, None, python_cell("len(clean)")],
        [None, None, python_cell("later = gross(n.sum()) + len(re.findall('a', 'aa'))"), python_cell("xl('D2').size")],
        [None, None, formula("GROSS([.A2])"), py("data + 1", "[.A2]")],
        [None, None, py("6 * 7"), formula("SUM(ORG.PYFORCALC.ADDIN.SPILL([.C1]))")],
    ]
    done = user("run", user.book(rows, head=script_head(SCRIPT)), "-o", "out.xlsx", "--for-excel")
    assert done.returncode == 0, done.stderr
    lost = "which is no Python cell in Excel"
    assert done.stderr.splitlines()[:-1] == [
        "Sheet1.C1: A:A became A1:A3, the range in use, which won't grow",
        "Sheet1.D1: became a value, because it takes later from Sheet1.C4, which Excel runs after it",
        "Sheet1.D2: became a value, because Excel's xl has no tidy",
        f"Sheet1.D3: became a value, because it takes clean from Sheet1.D2, {lost}",
        f"Sheet1.D4: became a value, because it takes an object from Sheet1.D2, {lost}",
        "Sheet1.C5: became a value, because Excel's formulas can't call a Python function",
        "Sheet1.D5: became a value, because Excel's PY takes no arguments",
    ]
    saved = ExcelFile(user.work / "out.xlsx")
    assert saved.python("C1") == ("n = xl(%P2%, headers=True).n", "0,A1:A3")
    assert saved.python("C6") == ("6 * 7", "0")
    assert saved.formula("D6") == "SUM(_xlfn.ANCHORARRAY(C1))"
    assert [(saved.formula(cell), saved.value(cell)) for cell in ("D1", "D2")] == [
        (None, "19"),
        (None, "DataFrame 2×1"),
    ]
    assert "ORG.PYFORCALC" not in saved.text.upper()
    assert "PyForCalc." not in saved.text

    # As in Excel, where there is no pyforcalc.
    stubs = "import sys, unittest.mock as m\nfor n in 'excel seaborn statsmodels'.split(): sys.modules[n] = m.Mock()\n"
    check = f"{stubs}exec({saved.initialization!r})\nassert gross(2.6) == 5 and re and pd"
    subprocess.run([PYTHON, "-c", check], cwd=user.work, env=user.env, check=True)
    assert read_csv(user.compute(user.work / "out.xlsx"))[3][2] == "18"


def test_run_keeps_excels_format_and_tells_what_excel_cannot_run(user):
    book = ExcelBook()
    book["A1"] = [[20, Py("xl(%P2%) + 1", "A1"), Py("len(xl(%P2%))", "E:E")]]
    done = user("run", book.save(user.work / "book.xlsx"), "-o", "out.xlsx")
    assert done.returncode == 0
    assert "Sheet1.C1: Excel will read all of E:E" in done.stderr
    saved = ExcelFile(user.work / "out.xlsx")
    assert (saved.python("B1"), saved.value("B1")) == (("xl(%P2%) + 1", "0,A1"), "21")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out.ods", "--for-excel"], "--for-excel is for .xlsx"),
        (["out.csv", "--values"], "--values is for .ods and .xlsx"),
        (["out.xlsx", "--values", "--for-excel"], "not both"),
    ],
)
def test_a_copy_needs_its_format(user, arguments, cause):
    done = user("run", user.book([[1]]), "-o", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert user.files() == ["book.fods"]
