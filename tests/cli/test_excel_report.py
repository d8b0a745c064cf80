"""What `run` and `check` say about a Python in Excel workbook."""

import json

from cli_support import read_csv
from excel_books import CachedNone, ExcelBook, Object, Py, Raised


def test_differences_are_notes(user):
    book = ExcelBook()
    book["A1"] = [
        [
            Py("k = 0.1 + 0.2", cached=0.3),
            Py("k * 10", cached=4),
            Py("[1, 'b', 'c']", cached=[[1], ["x"], ["y"]]),
            Py("[1, 2]", cached=[[1], [2], [3]]),
            Py("5", cached=Raised("NameError", "no")),
            Py("None", cached=CachedNone),
            Py("{}", is_object=True, cached=Object("dict")),
            Py("6"),
        ]
    ]
    done = user("run", book.save(user.work / "book.xlsx"), "-o", "out.csv")
    assert (done.returncode, read_csv(user.work / "out.csv")[0][2:5]) == (0, ["1", "1", "5"])
    assert done.stderr.splitlines() == [
        "Sheet1.B1: note: Excel saved 4, but on opening it gave 3",
        'Sheet1.C1: note: Excel saved "x" in C2, but on opening it gave "b" (2 of its cells differ)',
        "Sheet1.D1: note: Excel saved a table of 3 by 1, but on opening it gave a table of 2 by 1",
        'Sheet1.E1: note: Excel saved the error "NameError", but on opening it gave 5',
    ]


def test_unconverted_cells_fail_and_check_lists_them(user):
    book = ExcelBook()
    book.queries["1234"] = "Web sales"
    book["A1"] = [[Py("xl(%P2%)", '_xlfn.PQSOURCE("1234")'), Py("xl(%P2%)", "#REF!"), Py("1", cached=2)]]
    path = book.save(user.work / "book.xlsx")
    done = user("run", path, "-o", "out.csv")
    assert done.returncode == 1
    assert "Sheet1.A1: It couldn't be converted from Excel: it reads the query Web sales" in done.stderr
    assert "Sheet1.B1: It couldn't be converted from Excel: it reads #REF!" in done.stderr
    findings = json.loads(user("check", path, "--json").stdout)["findings"]
    notes = {finding["where"]: finding["message"] for finding in findings if finding["rule"] == "cell-note"}
    assert sorted(notes) == ["Sheet1.A1", "Sheet1.B1", "Sheet1.C1"]
    assert notes["Sheet1.C1"] == "Excel saved 2, but on opening it gave 1"


def test_code_that_cannot_be_read_is_named_and_the_rest_opens(user):
    book = ExcelBook()
    book["A1"] = [[7, Py("1")]]
    path = book.save(user.work / "book.xlsx", replacing={"xl/python.xml": "<python>" + " " * (65 << 20) + "</python>"})
    done = user("run", path, "-o", "out.csv")
    assert (done.returncode, read_csv(user.work / "out.csv")) == (1, [["7", "#NAME?"]])
    assert "Sheet1.B1: It couldn't be converted from Excel" in done.stderr
    assert "xl/python.xml is larger than 64 MB" in done.stderr
