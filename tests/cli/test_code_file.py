"""pyforcalc code export and import, and the recipe for git."""

import re
from pathlib import Path

import openpyxl
import pytest
from cli_support import formula, py, python_cell, read_csv, script_head
from excel_books import ExcelBook, Py

GUIDE = Path(__file__).resolve().parents[2] / "docs/guide/own-editor.md"
ODD = "it's ü = {1}. %"


def mixed_book(user, first=1):
    rows = [
        [first, python_cell("xl('A1') * k"), py("data + 1", "[.A1]"), formula('PY("1")+PY("20")&"!"')],
        [
            2,
            python_cell("xl('A2') * k"),
            py("data + 1", "[.A2]"),
            formula(f"PY([$'{ODD.replace(chr(39), 2 * chr(39))}'.A1:.A2])"),
        ],
        [3, python_cell("xl('A3') * k"), py("data + 1", "[.A3]"), python_cell("[len(s), 0]")],
    ]
    odd = [["y = 5", python_cell('s = """\n# %% no cell\n"""\n\n', holds_object=True)], ["y + 1"]]
    return user.book(rows, head=script_head("k = 10\n"), **{ODD: odd})


def export(user, book):
    done = user("code", "export", book)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def edited(text, *pairs):
    for old, new in pairs:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def without_bases(text):
    return re.sub(r' base="\w+"', "", text)


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_edits_of_every_kind_of_code_come_back(user, suffix):
    book = user.compute(mixed_book(user), "book" + suffix)
    assert user("code", "export", book, "-o", "book.py").returncode == 0
    text = (user.work / "book.py").read_text(encoding="utf-8")
    assert re.findall(r"^# %% (.*)", without_bases(text), re.MULTILINE) == [
        "Initialization script pyforcalc=1 newlines=1",
        "Sheet1.B1:B3",
        'Sheet1.C1:C3 kind="PY"',
        'Sheet1.D1 kind="PY"',
        'Sheet1.D1 call=2 kind="PY"',
        "Sheet1.D3",
        """it's ü %3D %7B1}. %25.A1:A2 kind="text\"""",
        """it's ü %3D %7B1}. %25.B1 kind="object" newlines=2""",
    ]
    text = edited(
        text,
        ("k = 10", "k = 100"),
        ("xl('A1') * k", "xl('A1') * k + xl('C1')"),
        ("data + 1", "data + 2"),
        ("\n20\n", "\nlen('\"_x0041_')\n"),
        ("[len(s), 0]", "[len(s), 0, 7]"),
        ("y + 1", "y += 1\ny * 2"),
        ("no cell", "still no cell"),
    )
    text = edited(text, ("# %% Sheet1.D3", "# %% Sheet1.E2\nk / 4\n\n# %% Sheet1.D3"))
    (user.work / "book.py").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    done = user("code", "import", book, "book.py", "-o", "out" + suffix)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert without_bases(export(user, "out" + suffix)) == without_bases(text)
    if suffix == ".xlsx":
        saved = openpyxl.load_workbook(user.work / "out.xlsx", data_only=True).active
        assert [saved[address].value for address in ("B3", "D2", "D5", "E2")] == [305, 12, 7, 25]
    assert read_csv(user.compute("out" + suffix, "out.csv", "--sheet", "Sheet1")) == [
        ["1", "103", "3", "9!", ""],
        ["2", "204", "4", "12", "25"],
        ["3", "305", "5", "20", ""],
        ["", "", "", "0", ""],
        ["", "", "", "7", ""],
    ]


def test_an_unchanged_file_changes_nothing_and_one_that_does_not_fit_is_refused(user):
    book = user.compute(mixed_book(user), "book.ods")
    code = user.work / "book.py"
    text = export(user, book)
    code.write_text(text, encoding="utf-8")
    assert user("code", "import", book, code, "-o", "out.ods").returncode == 0
    assert (user.work / "out.ods").read_bytes() == book.read_bytes()

    other = user.book([[None, None, None, py("3")], [None, python_cell("xl('A1') * k")]], head=script_head("k = 2"))
    code.write_text(edited(text, ("k = 10", "k = 3")), encoding="utf-8")
    done = user("code", "import", other, code, "-o", "out.ods")
    assert done.returncode == 2
    assert "line 1: the script has changed in both the file and the workbook" in done.stderr
    assert "line 4: Sheet1.B1 holds no code in the workbook; the code that was exported is in Sheet1.B2" in done.stderr
    assert f'the workbook has no sheet "{ODD}"' in done.stderr

    code.write_text(edited(text, ("k = 10", "k = 3")) + "# %% Sheet1.A1\n5\n", encoding="utf-8")
    done = user("code", "import", book, code, "-o", "out.ods")
    assert (done.returncode, "Sheet1.A1 can't be written: it holds something else" in done.stderr) == (2, True)
    assert (user.work / "out.ods").read_bytes() == book.read_bytes()


def test_export_runs_no_code_and_import_runs_only_the_new(user):
    def leaves(name):
        return f"open({name!r}, 'w').write('x')"

    book = ExcelBook()
    book["A1"] = Py(leaves("old"), cached=1)
    book.is_manual = True  # such a file is computed as it opens
    manual = book.save(user.work / "excel.xlsx")
    own = user.book([[py(leaves("old")), 1]], head=script_head(leaves("script")))
    assert user("trust", "add", manual, own).returncode == 0
    assert leaves("old") in export(user, manual)
    (user.work / "book.py").write_text(edited(export(user, own), ("'old'", "'new'")), encoding="utf-8")
    assert user.files() == ["book.fods", "book.py", "excel.xlsx"]
    assert user("code", "import", own, "book.py", "-o", "out.ods").returncode == 0
    assert user.files() == ["book.fods", "book.py", "excel.xlsx", "new", "out.ods", "script"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export"], "code takes export BOOK"),
        (["export", "book.fods", "--trust"], "are for code import"),
        (["export", "book.fods", "-o", "other.ods"], "must end in .py"),
        (["import", "book.fods", "book.fods"], "-o OUT"),
        (["import", "book.fods", "gone.py", "-o", "out.ods"], "cannot open gone.py"),
        (["import", "book.fods", "book.fods", "-o", "out.csv"], "must end in .ods or .xlsx"),
    ],
)
def test_wrong_arguments_are_refused(user, arguments, cause):
    user.book([[1]])
    done = user("code", *arguments)
    assert (done.returncode, cause in done.stderr, user.files()) == (2, True, ["book.fods"])


def test_the_recipe_of_the_guide_makes_git_show_the_code(user):
    def shell(commands):
        done = user("-ec", commands, program="/bin/sh")
        assert done.returncode == 0, done.stderr
        return done.stdout

    user.env["PATH"] += f":{user.command.parent}"
    user.compute(user.book([[py("'old'"), python_cell("'same'")]]), "book.ods")
    recipe = re.search(
        r"^## Git\n.*?\n\n((?:    [^\n]*\n)+)", GUIDE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )
    shell("git init -q; git config user.name A; git config user.email a@example.org\n" + recipe[1])
    shell("git add book.ods .gitattributes; git commit -qm first")
    user.compute(user.book([[py("'new'"), python_cell("'same'")]]), "book.ods")
    lines = without_bases(shell("git diff")).splitlines()
    assert [line for line in lines if line[:2] in ("-'", "+'", " '")] == ["-'old'", "+'new'", " 'same'"]
