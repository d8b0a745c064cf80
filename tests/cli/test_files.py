"""The arguments of `run`, and what it does to the files around it."""

import os
import shutil
import stat
import zipfile

import pytest
from cli_support import py, read_csv

ANSWER = [[py("6 * 7")]]


def assert_refused(user, words, *arguments):
    before = user.files()
    done = user(*arguments)
    assert (done.returncode, done.stdout, user.files()) == (2, "", before), done.stderr
    assert words in done.stderr


def test_help_and_version(user):
    assert user("--help").stdout.startswith("Usage: pyforcalc run BOOK... -o OUT")
    assert user("run", "-h").returncode == 0
    name, version = user("--version").stdout.split()
    assert (name, version.count(".")) == ("pyforcalc", 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Usage:"),
        ("walk", 'no command "walk"'),
        ("doctor now", "takes no arguments"),
        ("run book.fods", "-o OUT"),
        ("run -o out.csv", "at least one workbook, but got 0"),
        ("run book.fods book.fods -o out.csv", "one workbook, but got 2"),
        ("run book.fods -o out.csv --fast", "--fast"),
        ("run book.fods -o a.csv -o b.csv", "more than once"),
        ("run book.fods -o out.ods --sheet Sheet1", "--sheet is for .csv"),
        ("run book.fods -o out.csv --json", "--json is for replay, check; not for run"),
        ("record book.fods", "-o DIR"),
        ("record book.fods -o .", "it holds"),
        ("record book.fods -o book.fods/record", "book.fods isn't a folder"),
        ("record absent.ods -o record", "cannot open absent.ods"),
        ("replay a b", "--compare A B, or A --against BOOK"),
        ("replay --compare a b --against book.fods", "--compare A B, or A --against BOOK"),
        ("replay --compare a b --trust", "--trust is for --against"),
        ("replay --compare a b --tolerance nan", "a number of 0 or more"),
        ("replay --compare a b --tolerance=-1", "a number of 0 or more"),
        ("replay --compare a b --tolerance 0,1", "a number of 0 or more"),
        ("replay --compare a b", "cannot read a: No such file"),
        ("replay --compare book.fods b", "a record is a folder"),
        ("replay folder.csv --against book.fods", "it holds no record"),
        ("check book.fods --json --context", "not both"),
        ("card book.fods 123", 'has no card "123"'),
        ("run absent.ods -o out.csv", "cannot open absent.ods: No such file"),
        ("run . -o out.csv", "it is a folder"),
        ("run pipe.ods -o out.csv", "isn't an ordinary file"),
        ("run empty.ods -o out.csv", "it is empty"),
        ("run book.fods -o out.txt", ".ods, .xlsx, .fods, .csv, .json or .pdf"),
        ("run book.fods -o absent/out.csv", "the folder absent doesn't exist"),
        ("run book.fods -o folder.csv", "it is a folder"),
        ("run book.fods -o pipe.ods", "isn't an ordinary file"),
        ("run book.fods -o loop.ods", "symbolic links"),
        ("run hard.ods -o hard.ods", "the workbook itself"),
        ("run book.fods -o hard.ods", "the workbook itself"),
        ("run book.fods -o soft.ods", "the workbook itself"),
    ],
)
def test_wrong_arguments(user, arguments, words):
    book = user.book(ANSWER)
    os.link(book, user.work / "hard.ods")
    (user.work / "soft.ods").symlink_to("book.fods")
    (user.work / "loop.ods").symlink_to("loop.ods")
    (user.work / "empty.ods").touch()
    (user.work / "folder.csv").mkdir()
    os.mkfifo(user.work / "pipe.ods")
    assert_refused(user, words, *arguments.split())


def test_files_that_are_not_workbooks_leave_the_old_output(user):
    good = user.compute(user.book(ANSWER), "good.ods")
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(user.work / "inside.ods", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name)[:-200] if name == "content.xml" else source.read(name))
    (user.work / "cut.ods").write_bytes(good.read_bytes()[:2000])
    (user.work / "cut.fods").write_bytes((user.work / "book.fods").read_bytes()[:-60])
    (user.work / "noise.xlsx").write_bytes(bytes(range(256)) * 9)
    (user.work / "table.csv").write_text('a,b\n1,"=PY(""1"")"\n')
    (user.work / "out.csv").write_text("old")
    for name, cause in {
        "inside.ods": "LibreOffice says: Read Error",
        "cut.ods": "it is damaged",
        "cut.fods": "LibreOffice says: General",
        "noise.xlsx": "it is damaged, or it isn't a spreadsheet",
        "table.csv": "it is plain text",
    }.items():
        assert_refused(user, f"cannot open {name}: {cause}", "run", name, "-o", "out.csv")
    assert (user.work / "out.csv").read_text() == "old"


def test_a_warning_from_loading_is_passed_on(user):
    row_end = b"</table:table-row>"
    too_many = b'<table:table-cell office:value-type="float" office:value="1"/>' * 16400 + row_end
    good = user.compute(user.book(ANSWER), "good.ods")
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(user.work / "wide.ods", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(row_end, too_many, 1))
    assert "warning: The data could not be loaded completely" in user("run", "wide.ods", "-o", "out.csv").stderr


def test_permissions(ordinary_user):
    user = ordinary_user
    user.book(ANSWER).chmod(0o444)
    user.book(ANSWER, name="secret.fods").chmod(0)
    (user.work / "closed").mkdir(0o555)
    (user.work / "kept.csv").touch(0o444)
    assert_refused(user, "cannot open secret.fods: Permission denied", "run", "secret.fods", "-o", "out.csv")
    for name in ("closed/out.csv", "kept.csv"):
        assert_refused(user, f"cannot write {name}: Permission denied", "run", "book.fods", "-o", name)
    assert read_csv(user.compute("book.fods")) == [["42"]]


@pytest.mark.parametrize("language", ["C.UTF-8", "C", "xx_XX.ISO-8859-1"])
def test_awkward_names(user, language):
    user.env["LANG"] = language
    name = "-a b#c%20d?é日本;$HOME"
    user.book(ANSWER, name=f"{name}.fods")
    for source, target in (("fods", "ods"), ("ods", "csv")):
        done = user("run", f"--output={name}.{target}", "--", f"{name}.{source}")
        assert done.returncode == 0, done.stderr
    assert user.files() == [f"{name}.csv", f"{name}.fods", f"{name}.ods"]
    assert read_csv(user.work / f"{name}.csv") == [["42"]]


def test_a_name_that_is_not_utf8(user):
    name = os.fsdecode(b"\xe9.fods")
    user.book(ANSWER, name=name)
    assert_refused(user, "cannot open \\xE9.fods: LibreOffice needs its path to be UTF-8", "run", name, "-o", "o.csv")


def test_the_input_is_untouched_and_never_locked(user):
    book = user.book([[py(f"import os; ' '.join(os.listdir({str(user.work)!r}))")]])
    before = (book.read_bytes(), book.stat().st_mtime_ns)
    assert read_csv(user.compute(book, user.home / "out.csv", "--trust")) == [["book.fods"]]
    assert (book.read_bytes(), book.stat().st_mtime_ns) == before


def test_an_output_keeps_its_link_and_permissions(user):
    book = user.book(ANSWER)
    assert user.compute(book, "new.ods").stat().st_mode == book.stat().st_mode
    real = user.home / "real.ods"
    real.touch(0o640)
    (user.work / "link.ods").symlink_to("../home/real.ods")
    assert user.compute(book, "link.ods").is_symlink()
    assert (zipfile.is_zipfile(real), stat.S_IMODE(real.stat().st_mode)) == (True, 0o640)


def test_relative_links_lead_from_the_outputs_own_folder(user):
    link = '<table:table-cell><text:p><text:a xlink:href="{}">notes</text:a></text:p></table:table-cell>'
    output = user.compute(user.book([[link.format((user.work / "notes.txt").as_uri())]]), "out.ods")
    with zipfile.ZipFile(output) as package:
        # In a package, the first step leaves the package itself.
        assert 'xlink:href="../notes.txt"' in package.read("content.xml").decode()


def test_the_command_works_through_a_link_but_not_as_a_lone_copy(user):
    book = user.book(ANSWER)
    (user.home / "link").symlink_to(user.command)
    assert user("run", book, "-o", "out.csv", program=user.home / "link").returncode == 0
    done = user("run", book, "-o", "out.csv", program=shutil.copy(user.command, user.home))
    assert done.returncode == 3
    assert "libpyforcalc.so is missing" in done.stderr
