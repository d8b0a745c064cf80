"""What `run` computes, writes and reports."""

import contextlib
import os
import pty
import subprocess
import zipfile

import openpyxl
from cli_support import PYTHON, formula, py, read_csv

DOUBLED = [[21, py("data * 2", "[.A1]")]]


def test_ods_is_computed_and_computes_again(user):
    with zipfile.ZipFile(user.compute(user.book(DOUBLED), "out.ods")) as package:
        assert 'office:value="42"' in package.read("content.xml").decode()
    assert read_csv(user.compute("out.ods")) == [["21", "42"]]


def test_xlsx_is_computed_and_its_stored_values_are_not_trusted(user):
    count = user.home / "count"
    count.write_text("1")
    output = user.compute(user.book([[py(f"int(open({str(count)!r}).read())")]]), "out.XLSX", "--trust")
    with open(output, "rb") as file:
        assert openpyxl.load_workbook(file, data_only=True).active["A1"].value == 1
    count.write_text("2")
    assert read_csv(user.compute(output, "out.csv", "--trust")) == [["2"]]


def test_pdf_shows_the_result(user):
    output = user.compute(user.book([[py("'ab' * 2")]]), "out.pdf")
    assert "abab" in subprocess.run(["pdftotext", output, "-"], capture_output=True, text=True, check=True).stdout


def test_code_runs_once_whether_it_fails_or_not(user):
    log = f"with open({str(user.home / 'log')!r}, 'a') as file: file.write"
    book = user.book([[py(f"{log}('a')"), py(f"{log}('b'); 1 / 0")]])
    assert user("run", book, "-o", "out.ods", "--trust").returncode == 1
    assert sorted((user.home / "log").read_text()) == ["a", "b"]


def test_failed_cells_are_reported_and_the_output_is_written(user):
    book = user.book(
        [[py("1 + 1"), py("{}['x']")], [formula("1/0"), py("data", "[.A2:.A3]")], [py("CalcError.NA")]],
        Second=[[py("raise ValueError(chr(27) + '[2J' + chr(155) + 'é')")]],
    )
    done = user("run", book, "-o", "out.csv", "--sheet", "sheet1")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Sheet1.B1: KeyError: 'x' (line 1)\n    Traceback" in done.stderr
    assert "Sheet1.B2: Calc did not call Python" in done.stderr
    assert "Second.A1: ValueError: \\x1B[2J\\xC2\\x9Bé" in done.stderr
    assert "\x1b" not in done.stderr
    assert done.stderr.endswith("3 cells failed; out.csv was written all the same.\n")
    assert read_csv(user.work / "out.csv") == [["2", "#VALUE!"], ["#DIV/0!", "Err:504"], ["#N/A", ""]]


def test_a_function_name_that_calc_does_not_load_is_a_failure(user):
    book = openpyxl.Workbook()
    book.active.append(['=PY("1")', '=NOSUCH("PY(1)")', '=ORG.OTHER.PYTHON("1")'])
    book.save(user.work / "script.xlsx")
    done = user("run", "script.xlsx", "-o", "out.csv")
    assert done.returncode == 1
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == ["Sheet.C1", "pyforcalc"]
    assert "doesn't know this function" in done.stderr
    assert read_csv(user.work / "out.csv") == [["1", "#NAME?", "#NAME?"]]


def test_a_python_formula_that_calc_cannot_parse_is_a_failure(user):
    row = [py("1" + " " * 1100), formula('ORG.PYFORCALC.ADDIN.PY("1"))'), formula("SUM(1))")]
    done = user("run", user.book([row]), "-o", "out.csv")
    assert done.returncode == 1
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == ["Sheet1.A1", "Sheet1.B1", "pyforcalc"]


def test_csv_holds_only_the_label_of_a_handle(user):
    done = user("run", user.book([[5, formula("ORG.PYFORCALC.ADDIN.RANGE([.A1])")]]), "-o", "out.csv")
    assert (done.returncode, read_csv(user.work / "out.csv")) == (0, [["5", "Range Sheet1.A1"]])


def test_csv_loses_nothing_and_ignores_the_locale(user):
    user.env["LANG"] = "de_DE.UTF-8"
    cases = [
        (py("0.1 + 0.2", style="rounded"), "0.30000000000000004"),
        (py("2**53"), "9007199254740992"),
        (py("-1e-300"), "-1e-300"),
        (py("1e22"), "1e+22"),
        (1000000, "1000000"),
        (None, '""'),
        ("007", '"007"'),
        (py("'=1+1'"), '"=1+1"'),
        (py("'a,' + chr(34) + chr(10) + 'ü€😀'"), '"a,""\nü€😀"'),
        (py("dt.date(2024, 2, 29)", style="date"), "2024-02-29"),
        (py("dt.datetime(2024, 2, 29, 23, 59, 59, 123456)", style="date"), "2024-02-29 23:59:59.123456"),
        (py("dt.datetime(2324, 1, 1, 1, 1, 1)", style="date"), "2324-01-01 01:01:01"),
        (py("-0.25", style="date"), "1899-12-29 18:00:00"),
        (py("1e9", style="date"), "1000000000"),
        (py("-dt.timedelta(hours=25, milliseconds=5)", style="time"), "-25:00:00.005"),
        (py("True", style="logical"), "TRUE"),
        (py("5", style="logical"), "5"),
        (py("math.nan"), "#NUM!"),
    ]
    output = user.compute(user.book([[content] for content, _ in cases]))
    assert output.read_bytes().decode() == "".join(f"{text}\n" for _, text in cases)


def test_csv_of_a_large_sheet_with_another_null_date(user):
    null_date = '<table:calculation-settings><table:null-date table:date-value="1904-01-01"/>'
    rows = [[number, *[None] * 198, formula(f"{number}", "date")] for number in range(1200)]
    table = read_csv(user.compute(user.book(rows, settings=null_date + "</table:calculation-settings>")))
    assert [row[0] for row in table] == [str(number) for number in range(1200)]
    assert [table[number][199] for number in (0, 1199)] == ["1904-01-01", "1907-04-14"]


def test_csv_says_which_sheets_it_left_out(user):
    book = user.book([[1]], Totals=[[None], [None, py("2")]], Empty=[[None]])
    done = user("run", book, "-o", "out.csv")
    assert (done.returncode, read_csv(user.work / "out.csv")) == (0, [["1"]])
    assert "Left out: Totals, Empty" in done.stderr
    assert read_csv(user.compute(book, "out.csv", "--sheet", "Totals")) == [["", ""], ["", "2"]]
    assert read_csv(user.compute(book, "out.csv", "--sheet", "Empty")) == []
    done = user("run", book, "-o", "other.csv", "--sheet", "Nope")
    assert (done.returncode, user.files()) == (2, ["book.fods", "out.csv"])
    assert "The sheets are: Sheet1, Totals, Empty" in done.stderr


def test_progress_shows_on_a_terminal_and_is_wiped(user):
    screen, terminal = pty.openpty()
    with user.start("run", user.book(DOUBLED), "-o", "out.csv", stderr=terminal) as process:
        assert process.wait(120) == 0
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # how a terminal says that nothing more will come
        while part := os.read(screen, 4096):
            shown += part
    os.close(screen)
    assert b"Calculating, call 1" in shown
    assert shown.endswith(b"\r\x1b[K")


def test_the_users_settings_apply_and_their_profile_is_only_read(user):
    book = user.book([[py("import sys; sys.prefix")], [py("[1, 2, 3]")]])
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", user.home / "a&b"], check=True)
    del user.env["PYFORCALC_PYTHON"]
    user.set("/org.pyforcalc.Settings/Python", "Interpreter", "~/a&b")
    assert read_csv(user.compute(book))[0] == [str(user.home / "a&b")]

    user.set("/org.pyforcalc.Settings/Limits", "CellsOut", 2)
    before = {path: path.stat().st_mtime_ns for path in user.profile.parent.rglob("*")}
    done = user("run", book, "-o", "out.csv")
    assert (done.returncode, done.stderr[:10]) == (1, "Sheet1.A2:")
    assert {path: path.stat().st_mtime_ns for path in user.profile.parent.rglob("*")} == before


def test_damaged_settings_are_not_taken_for_defaults(user):
    user.profile.mkdir(parents=True)
    (user.profile / "registrymodifications.xcu").write_text("<oor:items><item")
    done = user("run", user.book(DOUBLED), "-o", "out.csv")
    assert (done.returncode, user.files()) == (3, ["book.fods"])
    assert "registrymodifications.xcu can't be read" in done.stderr


def test_macros_do_not_run_and_links_are_not_updated(user):
    macro = (
        '<office:scripts><office:script script:language="ooo:Basic"><ooo:libraries>'
        '<ooo:library-embedded ooo:name="Standard"><ooo:module ooo:name="Module1"><ooo:source-code>'
        "Function Mine()\nMine = 77\nEnd Function"
        "</ooo:source-code></ooo:module></ooo:library-embedded></ooo:libraries></office:script></office:scripts>"
    )
    other = user.book([[88]], name="other.fods")
    book = user.book([[formula("MINE()"), formula(f"['{other.as_uri()}'#$Sheet1.A1]"), py("1")]], head=macro)
    user.set("/org.openoffice.Office.Common/Security/Scripting", "MacroSecurityLevel", 0)
    [[from_macro, from_link, from_python]] = read_csv(user.compute(book))
    assert (from_macro != "77", from_link != "88", from_python) == (True, True, "1")


def test_the_spill_setting_applies(user):
    user.set("/org.pyforcalc.Settings/Spill", "Enabled", "false")
    assert user("run", user.book([[py("[4, 5, 6]")]]), "-o", "out.csv").returncode == 0
    assert read_csv(user.work / "out.csv") == [["4"]]


def test_frozen_panes_and_the_active_sheet_stay(user):
    book = openpyxl.Workbook()
    book.active = book.create_sheet("Second")
    book.active.append([1, 2])
    book.active.freeze_panes = "B3"
    book.save(user.work / "book.xlsx")
    user.compute("book.xlsx", "between.ods")
    saved = openpyxl.load_workbook(user.compute("between.ods", "out.xlsx")).active
    assert (saved.title, saved.freeze_panes) == ("Second", "B3")


def test_a_chart_in_a_pdf_follows_a_cell_that_is_set(user):
    book = openpyxl.Workbook()
    book.active.append([3])
    chart = openpyxl.chart.BarChart()
    chart.add_data(openpyxl.chart.Reference(book.active, 1, 1, 1, 1))
    book.active.add_chart(chart, "A3")
    book.save(user.work / "book.xlsx")
    file = user.compute("book.xlsx", "out.pdf", "--set", "A1=8765")
    assert "8000" in subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True).stdout.split()
