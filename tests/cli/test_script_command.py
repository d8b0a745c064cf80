"""`pyforcalc script`."""

import openpyxl
from cli_support import py


def run_script(user, code, *arguments):
    (user.work / "job.py").write_text(code)
    return user("script", "job.py", *arguments)


def test_a_report_is_made_from_a_csv_file(user):
    (user.work / "sales.csv").write_text("shop,amount\na,1.5\nb,2\n")
    code = """sales = xl("Sheet1.A:B", headers=True)
book.sheets.add("Total")["A1"].value = [["Total", sales["amount"].sum()]]
print(len(sales))
"""
    done = run_script(user, code, "sales.csv", "-o", "report.xlsx")
    assert (done.returncode, done.stdout) == (0, "2\n"), done.stderr
    assert list(openpyxl.load_workbook(user.work / "report.xlsx")["Total"].values) == [("Total", 3.5)]


def test_only_the_new_sheet_goes_to_standard_output(user):
    done = run_script(user, 'book.sheets.add("R")["A1"].value = [[1, "a"]]\nprint("noise")', "-o", "-", "--sheet", "R")
    assert (done.returncode, done.stdout) == (0, "1,a\n") and "noise" in done.stderr


def test_cells_are_reported_as_the_script_leaves_them(user):
    book = user.book([[0, py("1 / data", "[.A1]")], [1, py("1 / data", "[.A2]")]])
    done = run_script(user, 'book.sheets[0]["A1"].value = [[4], [0]]', book, "-o", "-")
    assert (done.returncode, done.stdout) == (1, "4,0.25\n0,#VALUE!\n")
    assert "Sheet1.B2" in done.stderr and "Sheet1.B1" not in done.stderr


def test_a_failure_writes_nothing(user):
    done = run_script(user, 'book.sheets[0]["A1"].value = 1\n1 / 0', "-o", "out.ods")
    assert done.returncode == 1 and "line 2" in done.stderr and "ZeroDivisionError" in done.stderr
    assert user.files() == ["job.py"]


def test_only_a_trusted_script_reaches_the_current_folder(user):
    code = 'book.sheets[0]["A1"].value = open("job.py").read(4)'
    assert run_script(user, code, "-o", "-").returncode == 1
    assert run_script(user, code, "-o", "-", "--trust").stdout == "book\n"
