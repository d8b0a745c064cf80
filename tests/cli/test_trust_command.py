"""`trust`, and trust in `run` and `doctor`. tests/office/test_trust.py covers the office."""

from pathlib import Path

import pytest
from cli_support import PYTHON, py, read_csv, write_book

HERE = Path(__file__).resolve().parent
SECURITY = "/org.openoffice.Office.Common/Security/Scripting"
WHERE_CODE = "import os; 'trusted' if os.path.exists('witness') else 'sandbox'"
WHERE = [[py(WHERE_CODE)]]


def book_in(folder):
    folder.mkdir(parents=True)
    (folder / "witness").touch()
    return write_book(folder / "book.fods", WHERE)


def verdict(user, book, *options):
    [[value]] = read_csv(user.compute(book, "out.csv", *options))
    return value


def store_of(user):
    (user.profile / "pyforcalc").mkdir(parents=True, exist_ok=True)
    return user.profile / "pyforcalc/trust.json"


def test_the_option_trusts_one_run_in_the_workbooks_folder(user):
    book = book_in(user.work / "reports")
    assert [verdict(user, book, "--trust"), verdict(user, book)] == ["trusted", "sandbox"]
    assert not user.profile.exists()


def test_run_honours_the_list_until_the_file_changes(user):
    book = book_in(user.work / "reports")
    user.compute(book, "reports/book.ods")
    book = book.with_suffix(".ods")
    assert user("trust", "add", "reports/book.ods").returncode == 0
    before = store_of(user).read_bytes()
    assert verdict(user, book) == "trusted"
    trusted_bytes = book.read_bytes()
    user.compute(user.book([[py(f"{WHERE_CODE}  # changed")]]), book)
    assert book.read_bytes() != trusted_bytes
    assert verdict(user, book) == "sandbox"
    assert store_of(user).read_bytes() == before


def test_run_honours_a_location_with_a_variable(user):
    book = book_in(user.profile / "reports")
    user.set(SECURITY, "SecureURL", "$(user)/reports")
    assert verdict(user, book) == "trusted"


def test_add_list_and_remove(user):
    kept, changed, gone = (user.book([[1]], name) for name in ("a\n.fods", "b.fods", "c.fods"))
    (user.work / "link").symlink_to(kept)
    assert user("trust", "list").stdout == ""
    assert user("trust", "add", "link", "b.fods", gone).returncode == 0
    changed.write_text("other")
    gone.unlink()
    assert user("trust", "list").stdout.splitlines() == [
        f"trusted  {user.work}/a\\x0A.fods",
        f"lapsed   {changed} (the file has changed)",
        f"lapsed   {gone} (No such file or directory)",
    ]
    assert user("trust", "remove", "link", "c.fods").returncode == 0
    assert user("trust", "list").stdout == f"lapsed   {changed} (the file has changed)\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["add", "other.fods", "absent"], "cannot trust absent: No such file"),
        (["add", "."], "it is a folder"),
        (["remove", "book.fods", "other.fods"], "other.fods isn't in"),
        (["add"], "trust takes add BOOK"),
        (["list", "book.fods"], "trust takes add BOOK"),
        (["list", "--trust"], "not for trust"),
    ],
)
def test_bad_input_changes_nothing(user, words, message):
    book, _ = user.book([[1]]), user.book([[2]], "other.fods")
    user("trust", "add", book)
    done = user("trust", *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert user("trust", "list").stdout == f"trusted  {book}\n"


def test_commands_at_once_lose_no_entry(user):
    for process in [user.start("trust", "add", user.book([[n]], f"{n}.fods")) for n in range(12)]:
        assert process.communicate(timeout=60) == ("", "")
    assert user("trust", "list").stdout.count("trusted  ") == 12


def test_version_1_of_the_list_is_read(user):
    (user.work / "book.fods").write_text("abc")
    store_of(user).write_text((HERE / "trust_version_1.json").read_text().replace("/FOLDER", str(user.work)))
    assert user("trust", "list").stdout == f"trusted  {user.work}/book.fods\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is damaged"),
        ("[]", "is damaged"),
        ('{"version": 1, "workbooks": [{"path": "/a", "sha256": "b"}]}', "is damaged"),
        ('{"version": 2, "workbooks": []}', "later version"),
    ],
)
def test_a_list_that_cannot_be_used_is_kept(user, text, words):
    store_of(user).write_text(text)
    for arguments in (["list"], ["add", user.book([[1]])], ["remove", "book.fods"]):
        done = user("trust", *arguments)
        assert (done.returncode, words in done.stderr) == (3, True), done.stderr
    assert store_of(user).read_text() == text


def test_run_and_doctor_report_a_damaged_list(user):
    store_of(user).write_text("{")
    done = user("run", user.book([[1]]), "-o", "out.csv")
    assert (done.returncode, "is damaged" in done.stderr) == (0, True)
    assert "PROBLEM  The list of trusted workbooks" in user("doctor").stdout


def test_disabled_macros_stop_even_a_trusted_run(user):
    user.set(SECURITY, "DisableMacrosExecution", "true")
    done = user("run", user.book([[py("open('ran', 'w').close()")]]), "-o", "out.csv", "--trust")
    assert (done.returncode, user.files()) == (1, ["book.fods", "out.csv"])
    assert "DisableMacrosExecution" in done.stderr
    assert "PROBLEM  macros are disabled" in user("doctor").stdout


def test_without_landlock_only_trusted_code_runs(user):
    def command(*arguments):
        return user(HERE / "without_landlock.py", user.command, *arguments, program=PYTHON)

    ran = user.home / "ran"
    run = ("run", user.book([[py(f"open({str(ran)!r}, 'w').close()")]]), "-o", "out.csv")
    done = command(*run)
    assert (done.returncode, ran.exists()) == (1, False)
    assert "doesn't offer Landlock" in done.stderr
    assert (command(*run, "--trust").returncode, ran.exists()) == (0, True)
    done = command("doctor")
    assert done.returncode == 1
    assert "doesn't offer Landlock" in done.stdout
    assert "Fix: use such a system" in done.stdout
