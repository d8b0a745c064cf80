"""`run` with inputs, other outputs and several workbooks."""

import datetime
import json
import zipfile

import openpyxl
import pytest
from cli_support import formula, py, python_cell, read_csv


def test_values_are_set_before_any_code_runs(user):
    rows = [[1, py("100 / data", "[.A1]")], [0, py("1 / data", "[.A2]")], ["x"], ["x"], ["x"], ["x"], [formula("1+1")]]
    book = user.book(rows, names={"Rate": "[$Sheet1.$A$2]"}, Other=[])
    values = ["A1=8", "Rate=0.5", "Sheet1.A3==1+1", "A4=2024-02-29", "A5=TRUE", "A6=007", "A7="]
    done = user("run", book, "-o", "out.xlsx", *(f"--set={value}" for value in values))
    assert done.returncode == 0, done.stderr
    assert "A6=007 gives text" in done.stderr and "replaces formulas, the first in Sheet1.A7" in done.stderr
    sheet = openpyxl.load_workbook(user.work / "out.xlsx", data_only=True)["Sheet1"]
    assert [cell.value for cell in sheet["A"]][:6] == [8, 0.5, "=1+1", datetime.datetime(2024, 2, 29), True, "007"]
    assert (sheet["B1"].value, sheet["B2"].value, sheet["A7"].value) == (12.5, 2, None)


@pytest.mark.parametrize(("amounts", "fixed_sum"), [([5], 5), ([5, 6, 7, 8], 11)])
def test_a_sheet_is_replaced_and_its_readers_follow(user, amounts, fixed_sum):
    readers = [
        [formula("SUM([$Data.B1:.B1048576])"), formula("SUM([$Data.B2:.B3])")],
        [python_cell('xl("Data.A:B", headers=True)["n"].tolist()')],
    ]
    book = user.book(readers, Data=[["id", "n", "old"], ["a", 1, "old"], ["b", 2, "old"]])
    (user.work / "new.csv").write_text("id,n\n" + "".join(f"x,{amount}\n" for amount in amounts))
    done = user("run", book, "--input", "Data=new.csv", "-o", "out.json")
    assert done.returncode == 0, done.stderr
    assert json.loads((user.work / "out.json").read_text()) == {
        "version": 1,
        "sheets": {
            "Sheet1": [[sum(amounts), fixed_sum], *([amount, None] for amount in amounts)],
            "Data": [["id", "n"], *(["x", amount] for amount in amounts)],
        },
    }
    assert ("Sheet1.B1 covers only Data.B2:B3" in done.stderr) == (fixed_sum != sum(amounts))


def test_a_range_goes_to_standard_output_alone(user):
    rows = [["left out"], [1, formula("DATE(2024;2;29)", "date"), py("print('noise')\n'a,b'")], [2, py("1 / 0")]]
    done = user("run", user.book([], Totals=rows), "--sheet", "Totals", "--range", "B:C", "-o", "-")
    assert (done.returncode, done.stdout) == (1, ',\n2024-02-29,"a,b"\n#VALUE!,\n')
    assert "ZeroDivisionError" in done.stderr and user.files() == ["book.fods"]


def test_set_text_does_not_run_as_trusted_code(user):
    book = user.book([["1", formula("ORG.PYFORCALC.ADDIN.PY([.A1])")]])
    assert user("trust", "add", book).returncode == 0
    code = f"A1=open({str(user.work / 'made')!r}, 'w').write('x')"
    done = user("run", book, "--set", code, "-o", "-")
    assert done.returncode == 1 and "it runs in the sandbox" in done.stderr and "made" not in user.files()
    done = user("run", book, "--set", code, "-o", "-", "--trust")
    assert done.returncode == 0 and "may run outside the sandbox" in done.stderr and "made" in user.files()


def test_several_workbooks_share_an_office_and_a_failure_stops_none(user):
    user.book([[0, py("data + 1", "[.A1]")]], "a.fods", names={"Rate": "[$Sheet1.$A$1]"})
    (user.work / "b.ods").write_bytes(b"PK\x03\x04 damaged")
    user.book([[0]], "c.fods", names={"Rate": "[$Sheet1.$A$1:.$A$2]"})
    user.book([[py("data * 2", "[.B1]"), 0]], "d.fods", names={"Rate": "[$Sheet1.$B$1]"})
    done = user("run", "a.fods", "b.ods", "c.fods", "d.fods", "--set", "Rate=5", "-o", "{name}.csv")
    assert done.returncode == 2
    assert "--set takes one cell" in done.stderr and "nothing was written for b.ods, c.fods" in done.stderr
    assert [read_csv(file) for file in sorted(user.work.glob("*.csv"))] == [[["5", "6"]], [["10", "5"]]]

    (user.work / "out").mkdir()
    assert user("run", "a.fods", "d.fods", "-o", "out/").returncode == 0
    assert 'office:value="1"' in (user.work / "out/a.fods").read_text() and (user.work / "out/d.fods").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run book.fods -o ./", "one of the workbooks"),
        ("run book.fods sub/book.ods -o {name}.pdf", "also the output of book.fods"),
        ("run book.fods -o - --set A1", "CELL=VALUE"),
        ("run book.fods -o - --input Sheet1=none.csv", "cannot open none.csv"),
        ("run book.fods -o in.csv --input Sheet1=in.csv", "it is an --input"),
        ("run book.fods -o out.ods --range A1", "--range is for .csv and .json"),
        ("run book.fods -o - --decimal x", "a point or a comma"),
        ("script none.py -o out.ods", "cannot open none.py"),
        ("mcp new.csv --create", "must end in .ods or .xlsx"),
    ],
)
def test_wrong_arguments_write_nothing(user, arguments, cause):
    user.book([[1]])
    (user.work / "in.csv").write_text("1\n")
    done = user(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
    assert user.files() == ["book.fods", "in.csv"]


def test_a_scripts_chart_and_its_later_title_reach_an_ods_file(user):
    (user.work / "add.py").write_text("s = book.sheets[0]; s.charts.add(source='A1:B2', chart_type='pie', title='Old')")
    (user.work / "title.py").write_text("book.sheets[0].charts[0].title = 'New'")
    assert user("script", "add.py", user.book([["a", "b"], ["x", 1]]), "-o", "one.ods").returncode == 0
    assert user("script", "title.py", "one.ods", "-o", "two.ods").returncode == 0
    for name, title in (("one.ods", "Old"), ("two.ods", "New")):
        with zipfile.ZipFile(user.work / name) as file:
            (chart,) = (file.read(part).decode() for part in file.namelist() if part.endswith("/content.xml"))
        assert "chart:circle" in chart and f">{title}<" in chart
