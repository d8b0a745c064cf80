"""The command on Python cells, functions and PY.SPILL, in files that a script wrote."""

import json
import os
import re
import zipfile

import openpyxl
import pytest
from cli_support import formula, py, python_cell, read_csv, script_head
from test_record import record, replay

SCRIPT = """
@pyforcalc.function
@pyforcalc.test("adds half", lambda f: f(2) == 3, source="By hand")
def gross(net: float, rate: float = 0.5):
    return net * (1 + rate)
"""
ERROR_IN_RANGE = "int(xl('A1:A2')[0].count())"


def notebook(user, factor=3, name="book.fods", script=SCRIPT):
    rows = [
        [2, python_cell("k = xl('A2') * 2"), python_cell("[k, k + 1]"), python_cell("{'k': k}", holds_object=True)],
        [factor, formula("PY(\"xl('Sheet1!A1') + k\")")],
        [formula("GROSS([.A1])"), formula("SUM(PY.SPILL([.C1]))"), python_cell("xl('D1')['k']"), python_cell("7")],
    ]
    return user.book(rows, name, head=script_head(script))


def expected(factor):
    k = 2 * factor
    return [["2", f"{k}", f"{k}"], [f"{factor}", f"{k + 2}", f"{k + 1}"], ["3", f"{2 * k + 1}", f"{k}"]]


def values(path):
    return [row[:3] for row in read_csv(path)]


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_run_completes_typed_formulas_and_its_output_computes_again(user, suffix):
    saved = user.compute(notebook(user), "saved" + suffix)
    part, old = ("content.xml", 'office:value="3"') if suffix == ".ods" else ("xl/worksheets/sheet1.xml", "<v>3</v>")
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(user.work / f"edited{suffix}", "w") as edited:
        for name in source.namelist():
            data = source.read(name)
            edited.writestr(name, data.decode().replace(old, old.replace("3", "5"), 1) if name == part else data)
    output = user.compute("edited" + suffix)
    assert values(output) == expected(5)
    assert re.fullmatch("dict[ -~]*", read_csv(output)[0][3])


@pytest.mark.parametrize(
    ("typed", "value"), [("=GROSS(A1)", "3"), ("=py.cell(\"xl('A1') * 4\")", "8"), ("=PY(\"xl('A1')\")", "2")]
)
def test_one_formula_among_many_from_openpyxl(user, typed, value):
    book = openpyxl.load_workbook(user.compute(user.book([[2]], head=script_head(SCRIPT)), "empty.xlsx"))
    for _ in range(1500):
        book.active.append(["=1+1"])
    book.active.append([typed])
    book.save(user.work / "plain.xlsx")
    # This openpyxl drops the document's properties, which hold the script.
    plain, empty = (zipfile.ZipFile(user.work / name) for name in ("plain.xlsx", "empty.xlsx"))
    with plain, empty, zipfile.ZipFile(user.work / "many.xlsx", "w") as many:
        for name in empty.namelist():
            many.writestr(name, (plain if name == "xl/worksheets/sheet1.xml" else empty).read(name))
    assert read_csv(user.compute("many.xlsx"))[-1] == [value]


def test_a_function_of_a_script_that_fails_is_a_failed_cell(user):
    rows = [[formula("GROSS(2)"), formula("UNHEARD(2)")]]
    done = user("run", user.book(rows, head=script_head("1 / 0" + SCRIPT)), "-o", "out.csv")
    assert done.returncode == 1 and "B1" not in done.stderr
    assert re.search("Sheet1.A1: the function gross can't be called: .*ZeroDivisionError", done.stderr)


def test_notes_are_printed_once_and_change_no_status(user):
    book = user.book([[1, python_cell(ERROR_IN_RANGE), python_cell(ERROR_IN_RANGE)], [formula("1/0")]])
    done = user("run", book, "-o", "out.csv")
    assert (done.returncode, done.stdout, read_csv(user.work / "out.csv")[0]) == (0, "", ["1", "1", "1"])
    assert re.fullmatch(r"Sheet1.B1: note: The #DIV/0! .*A1:A2.* \(also in 1 more cell\)\n", done.stderr)
    done = user("check", book)
    assert done.returncode == 0 and "0 warnings, 1 note." in done.stdout
    assert re.search(r"Sheet1.B1: note: The #DIV/0! .* \[cell-note\]", done.stdout)


def test_a_record_has_the_code_as_written_and_follows_variables(user):
    first = record(user, notebook(user), "first")
    assert {address: cell["code"] for address, cell in first.items()} == {
        "B1": "k = xl('A2') * 2",
        "C1": "[k, k + 1]",
        "D1": "{'k': k}",
        "B2": "xl('Sheet1!A1') + k",
        "A3": "gross(...)",
        "B3": None,
        "C3": "xl('D1')['k']",
        "D3": "7",
    }
    assert first["D1"]["formula"] == "=PY.CELL(\"{'k': k}\";1)" and list(first["D1"]["result"][0][0]) == ["handle"]
    assert "%ref" not in json.dumps(first) and "PY.AT" not in json.dumps(first)
    status, report = replay(user, "first", "--against", "book.fods")
    assert (status, report["identical"]) == (0, True)

    second = record(user, notebook(user, factor=4), "second")
    same = [address for address in first if first[address]["input_sha256"] == second[address]["input_sha256"]]
    assert same == ["A3", "D3"] and all(cell["input_sha256"] for cell in first.values())
    status, report = replay(user, "--compare", "first", "second")
    assert (status, {change["cell"][7:] for change in report["changed"]}) == (1, {"B1", "C1", "B2", "B3", "C3"})


def test_check_passes_sound_cells_and_functions(user):
    done = user("check", notebook(user))
    assert done.returncode == 0, done.stdout
    assert done.stdout.startswith("PASSED: 7 Python cells, 0 failed; 1 anchor held") and "gross: healthy" in done.stdout


def test_check_scans_python_cells_and_shows_their_addresses(user):
    careless = "%matplotlib inline\ntry: n = xl('A1')\nexcept: n = 0\nn"
    rows = [[0, python_cell(careless), python_cell("m = 1 / xl('A1')"), python_cell("m"), formula('GROSS("x")')]]
    report = json.loads(user("check", user.book(rows, head=script_head(SCRIPT)), "--json").stdout)
    assert report["complete"] and "%ref" not in json.dumps(report)
    assert ("Sheet1.B1", "bare-except", 3) in [
        (each["where"], each["rule"], each["line"]) for each in report["findings"]
    ]
    cards = {card["cell"][7:]: card for card in report["cards"]}
    assert {cell: card["code"] for cell, card in cards.items()} == {
        "C1": "m = 1 / xl('A1')",
        "D1": "m",
        "E1": "gross(...)",
    }
    assert "C1" in cards["D1"]["observed"]


def test_saved_results_are_written_but_never_count_as_computed(user):
    user.compute(user.book([[3, python_cell("np.arange(xl('A1'))"), py("2 * data", "[.A1]")]]), "sent.ods")
    user.env["PYFORCALC_PYTHON"] = os.environ["PYFORCALC_TEST_PYTHON_BARE"]
    done = user("run", "sent.ods", "-o", "out.csv")
    assert done.returncode == 1 and "Sheet1.B1: It shows the result saved in the file" in done.stderr
    assert [row[1] for row in read_csv(user.work / "out.csv")] == ["0", "1", "2"]
    cells = record(user, "sent.ods", "record", status=1)
    assert "numpy" in cells["B1"]["error"] and "error" not in cells["C1"]
    done = user("check", "sent.ods")
    assert done.returncode == 1 and "2 Python cells, 1 failed" in done.stdout
