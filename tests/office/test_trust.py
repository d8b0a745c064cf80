"""Which workbooks run outside the sandbox. tests/cli/test_trust_command.py covers the command."""

import hashlib
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import zipfile
from contextlib import closing

import pytest
import uno
from harness import BUILD, CHECKOUT, VALUE, Book, Office, interpreter, properties, py, wait_until
from harness.book import FILTERS
from harness.office import SECURITY
from harness.spills import dispatch

# The folder in which code runs, if it can read what lies there.
WHERE = "import os; os.getcwd() if os.path.exists('witness') else 'sandbox'"
FILTER = properties(FilterName="calc8")


class Store:
    """The office's list of trusted workbooks, as the command sees it."""

    def __init__(self, office):
        self.file = office.home / "profile/user/pyforcalc/trust.json"
        self.env = {"UserInstallation": (office.home / "profile").as_uri()}

    def command(self, *words):
        subprocess.run([BUILD / "bin/pyforcalc", "trust", *words], env={**os.environ, **self.env}, check=True)

    def entries(self):
        listed = json.loads(self.file.read_text())["workbooks"] if self.file.exists() else []
        return {entry["path"]: entry["sha256"] for entry in listed}


@pytest.fixture
def store(office):
    store = Store(office)
    yield store
    store.file.unlink(missing_ok=True)


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path.resolve() / "my bücher 100%")


def new_folder(path):
    path.mkdir()
    (path / "witness").touch()
    return path


def write_book(office, path, code=WHERE, label=""):
    book = office.open()
    book.enter("A1", py(code))
    book.enter("C1", label)
    book.save_as(path)
    book.close()
    return path


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def is_trusted(book):
    """What the service says, checked against what the code can do on its next calculation."""
    claimed = book.office.service("org.pyforcalc.Workbooks").isTrusted(book.document)
    assert book.run("import os; 'PYFORCALC_SANDBOX' not in os.environ") == claimed
    return claimed


@pytest.mark.parametrize("suffix", [".ods", ".fods", ".xlsx"])
def test_code_runs_once_on_loading_and_in_the_workbooks_folder(office, folder, suffix):
    code = "import os; print(end='x', file=open('calls', 'a'), flush=True); os.getcwd()"
    path = write_book(office, folder / f"book{suffix}", code)
    office.open(path).close()
    assert not (folder / "calls").exists()
    book = office.open_trusted(path)
    if suffix == ".xlsx":  # Calc keeps its saved results
        book.recalculate()
    book.settle()
    assert book.value("A1") == str(folder)
    assert (folder / "calls").read_text() == "x"


def test_trusted_code_reads_a_file_a_database_and_a_socket(office, folder):
    (folder / "prices.csv").write_text("price\n20\n22\n")
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.executescript("create table stock (count); insert into stock values (7)")
    trusted, untrusted = office.open_trusted(folder / "book.ods"), office.open()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        for code, expected in {
            "import csv; sum(int(row['price']) for row in csv.DictReader(open('prices.csv')))": 42,
            "import sqlite3; sqlite3.connect('file:shop.db?mode=ro', uri=True)"
            ".execute('select count from stock').fetchone()[0]": 7,
            f"import socket; socket.create_connection(('127.0.0.1', {port})).send(b'hello')": 5,
        }.items():
            assert "sandbox blocks" in untrusted.failure_of(code).Message
            assert trusted.run(code) == expected
        with listener.accept()[0] as connection:
            assert connection.recv(9) == b"hello"


def test_a_location_holds_its_subfolders_and_nothing_else(office, folder):
    inside, similar = new_folder(folder / "safe"), new_folder(folder / "safer")
    outside = write_book(office, similar / "book.ods")
    shutil.copy(outside, new_folder(inside / "deep"))
    (inside / "link.ods").symlink_to(outside)
    (inside / "way out").symlink_to(similar)
    office.set(SECURITY + "SecureURL", ("", "$(nonsense)", "safer", inside.as_uri() + "/"))
    assert office.open(inside / "deep/book.ods").value("A1") == str(inside / "deep")
    for path in (outside, inside / "link.ods", inside / "way out/book.ods", inside / "../safer/book.ods"):
        book = office.open(path)
        assert (book.value("A1"), is_trusted(book)) == ("sandbox", False), path
        book.close()


def test_a_location_with_a_variable_is_followed_while_the_workbook_is_open(office):
    book = office.open(write_book(office, new_folder(office.home / "reports") / "book.ods"))
    assert not is_trusted(book)
    office.set(SECURITY + "SecureURL", ("$(home)/reports",))
    assert is_trusted(book)
    office.set(SECURITY + "SecureURL", ())
    assert not is_trusted(book)


def test_disabling_macros_stops_all_code(office, folder):
    book = office.open_trusted(folder / "book.ods")
    assert is_trusted(book)
    office.set(SECURITY + "DisableMacrosExecution", True)
    for each in (book, office.open()):
        assert "DisableMacrosExecution" in each.failure_of("open('ran', 'w').close()").Message
    assert not (folder / "ran").exists()
    office.set(SECURITY + "DisableMacrosExecution", False)
    assert is_trusted(book)


def test_the_command_grants_and_revokes_while_the_workbook_is_open(office, store, folder):
    path = write_book(office, folder / "book.ods")
    book = office.open(path)
    for verb, expected in (("add", str(folder)), ("remove", "sandbox")):
        store.command(verb, path)
        book.recalculate()
        assert book.value("A1") == expected
    book.document.store()
    assert store.entries() == {}


@pytest.mark.parametrize("options", [{}, {"ReadOnly": True}])
def test_a_copy_or_a_replaced_file_is_not_trusted(office, store, folder, options):
    path = write_book(office, folder / "book.ods")
    store.command("add", path)
    book = office.open(path, **options)
    assert book.value("A1") == str(folder)
    book.close()
    assert office.open(shutil.copy(path, folder / "copy.ods"), **options).value("A1") == "sandbox"
    write_book(office, folder / "other.ods", label="other").replace(path)
    assert office.open(path, **options).value("A1") == "sandbox"


@pytest.mark.parametrize("swap", [os.replace, shutil.copyfile])
@pytest.mark.parametrize("has_python", [True, False])
def test_trusting_a_file_swapped_in_after_loading_does_not_trust_what_was_loaded(
    office, store, folder, swap, has_python
):
    path = folder / "book.ods"
    write_book(office, path) if has_python else office.open().save_as(path)
    book = office.open(path)
    swap(write_book(office, folder / "other.ods", label="other"), path)
    store.command("add", path)
    assert not is_trusted(book)


@pytest.mark.parametrize("suffix", [".ods", ".fods", ".xlsx"])
@pytest.mark.parametrize("swap", [None, os.replace, shutil.copyfile])
def test_a_new_workbook_without_python_is_trusted_only_as_the_bytes_that_it_saved(office, store, folder, swap, suffix):
    path = folder / f"book{suffix}"
    book = office.open()
    book.document.storeAsURL(path.as_uri(), properties(FilterName=FILTERS[suffix]))
    if swap:
        swap(write_book(office, folder / f"other{suffix}", label="other"), path)
    store.command("add", path)
    assert is_trusted(book) == (swap is None)


def reload(book):
    """It keeps only a visible window."""
    old, frame = book.document, book.document.CurrentController.Frame
    old.setModified(False)  # or the office would ask first
    dispatch(book, "Reload")
    wait_until(lambda: getattr(frame.Controller, "Model", old) != old, "the reload")
    book.__init__(book.office, frame.Controller.Model)


@pytest.mark.parametrize("command", ["Save", "SaveAs"])
def test_a_reload_after_a_save_is_trusted(office, folder, command):
    office.trust_folder(folder)
    book = office.open(write_book(office, folder / "book.ods"), Hidden=False)
    book.enter("C1", "edited")
    target = {"URL": (folder / "new.ods").as_uri(), "FilterName": "calc8"}
    dispatch(book, command, **(target if command == "SaveAs" else {}))
    for _ in range(2):
        reload(book)
        assert (book.value("C1"), book.value("A1"), is_trusted(book)) == ("edited", str(folder), True)


def test_a_stream_does_not_pass_for_a_reload(office, folder, tmp_path):
    office.trust_folder(folder)
    path = write_book(office, folder / "book.ods")
    other = write_book(office, tmp_path / "other.ods", label="other")
    office.open(path).document.store()
    stream = office.service("com.sun.star.io.SequenceInputStream", uno.ByteSequence(other.read_bytes()))
    book = office.open(path, InputStream=stream, Referer="")
    assert (book.value("A1"), is_trusted(book)) == ("sandbox", False)


def test_a_reload_is_judged_afresh(office, store, folder):
    path = write_book(office, folder / "book.ods")
    store.command("add", path)
    book = office.open(path, Hidden=False)
    reload(book)
    assert book.value("A1") == str(folder)
    book.document.store()
    write_book(office, folder / "other.ods", label="other").replace(path)
    reload(book)
    assert (book.value("C1"), book.value("A1"), is_trusted(book)) == ("other", "sandbox", False)


def test_streams_templates_and_recovery_files_inherit_nothing(office, folder, tmp_path):
    path = write_book(office, folder / "book.ods")
    other = write_book(office, tmp_path / "other.ods", label="other")
    office.trust_folder(folder)

    def stream(file):
        return office.service("com.sun.star.io.SequenceInputStream", uno.ByteSequence(file.read_bytes()))

    for url, options in [
        ("private:stream", {"InputStream": stream(path), "DocumentBaseURL": path.as_uri()}),
        (path.as_uri(), {"InputStream": stream(other)}),
        (other.as_uri(), {"DocumentBaseURL": path.as_uri(), "Referer": path.as_uri()}),
        (other.as_uri(), {"SalvagedFile": path.as_uri()}),
        (path.as_uri(), {"AsTemplate": True}),
    ]:
        book = office.open_url(url, **options)
        assert (book.value("A1"), is_trusted(book)) == ("sandbox", False), list(options)
        book.close()
    book = office.open(path)
    assert is_trusted(book)
    book.document.storeToURL((folder / "model.ots").as_uri(), properties(FilterName="calc8_template"))
    made = office.open(folder / "model.ots")
    assert (made.value("A1"), is_trusted(made)) == ("sandbox", False)


def test_an_embedded_spreadsheet_inherits_nothing(office, folder):
    book = office.open_trusted(folder / "book.ods")
    shape = book.document.createInstance("com.sun.star.drawing.OLE2Shape")
    shape.CLSID = "47BBB4CB-CE4C-4E80-a591-42d9ae74950f"
    book.sheet.DrawPage.add(shape)
    Book(office, shape.Model).enter("A1", py(WHERE))
    book.document.store()
    book.close()
    book = office.open(folder / "book.ods")
    inner = Book(office, book.sheet.DrawPage.getByIndex(0).Model)
    assert (inner.value("A1"), is_trusted(inner), is_trusted(book)) == ("sandbox", False, True)


def test_trust_follows_save_and_save_as_but_no_copy(office, store, folder):
    path, moved = folder / "book.ods", new_folder(folder / "new") / "moved.ods"
    office.open().save_as(path)
    store.command("add", path)
    book = office.open(path)
    book.document.store()  # before it has any Python
    book.enter("A1", py(WHERE))
    book.document.store()
    book.save_as(folder / "copy.ods")
    assert store.entries() == {str(path): digest(path)}
    book.document.storeAsURL(moved.as_uri(), FILTER)
    assert store.entries() == {str(path): digest(path), str(moved): digest(moved)}
    assert book.run(WHERE) == str(moved.parent)
    book.close()
    assert office.open(moved).value("A1") == str(moved.parent)


def test_a_save_makes_an_entry_only_on_leaving_the_trusted_locations(office, store, folder, tmp_path):
    book = office.open_trusted(folder / "book.ods")
    book.document.store()
    assert (is_trusted(book), store.entries()) == (True, {})
    book.document.storeAsURL((tmp_path / "out.ods").as_uri(), FILTER)
    assert (is_trusted(book), list(store.entries())) == (True, [str(tmp_path.resolve() / "out.ods")])


@pytest.mark.parametrize("computes_first", [True, False])
def test_a_new_workbook_is_sandboxed_until_it_is_saved_and_trusted(office, store, folder, computes_first):
    path = write_book(office, folder / "book.ods")
    store.command("add", path)
    entries = store.entries()
    book = office.open()
    assert not (computes_first and is_trusted(book))
    book.document.storeAsURL(path.as_uri(), FILTER)
    assert not is_trusted(book)
    book.document.store()
    assert (is_trusted(book), store.entries()) == (False, entries)
    store.command("add", path)
    assert is_trusted(book)


@pytest.mark.parametrize(("text", "words"), [("{", "is damaged"), ('{"version": 2}', "later version")])
def test_a_store_that_cannot_be_used_trusts_nothing_and_is_kept(office, store, folder, text, words):
    path = write_book(office, folder / "book.ods")
    store.command("add", path)
    book = office.open(path)
    store.file.write_text(text)
    wait_until(lambda: not is_trusted(book), "the change to be seen")
    assert words in book.failure_of("open('witness')").Message
    office.trust_folder(folder)
    book.document.storeAsURL((folder.parent / "out.ods").as_uri(), FILTER)
    assert store.file.read_text() == text


@pytest.mark.parametrize("trusted", [False, True])
def test_a_workbook_chooses_neither_trust_nor_interpreter_nor_limit(office, folder, trusted):
    ran, python = folder / "ran", folder / "python3"
    (folder / ".venv/bin").mkdir(parents=True)
    for program in (python, folder / "python", folder / ".venv/bin/python3"):
        program.write_text(f"#!/bin/sh\ntouch '{ran}'\nexec {interpreter('debian')} \"$@\"\n")
        program.chmod(0o755)
    (folder / ".python-version").write_text(str(python))
    for module in ("sitecustomize", "usercustomize", "pyforcalc", "json", "struct", "numpy"):
        (folder / f"{module}.py").write_text(f"open({str(ran)!r}, 'w').close()")
    claims = {"Interpreter": str(python), "PYFORCALC_PYTHON": str(python), "CellsOut": "99", "Trusted": "true"}
    claims |= {"org.pyforcalc.Settings/Limits/CellsOut": "99", "SecureURL": folder.as_uri()}
    book = office.open()
    for name, value in claims.items():
        book.document.DocumentProperties.UserDefinedProperties.addProperty(name, 128, value)
    book.save_as(folder / "plain.ods")
    items = "".join(
        f'<config:config-item config:name="{name}" config:type="string">{value}</config:config-item>'
        for name, value in claims.items()
    )
    start = b'<config:config-item-set config:name="ooo:configuration-settings">'
    with zipfile.ZipFile(folder / "plain.ods") as plain, zipfile.ZipFile(folder / "book.ods", "w") as crafted:
        assert start in plain.read("settings.xml")
        for part in plain.infolist():
            crafted.writestr(part, plain.read(part).replace(start, start + items.encode()))

    office.set("Python/Interpreter", "")
    office.set("Limits/CellsOut", 5)
    expected = book.run("import sys; sys.executable")
    book = office.open_trusted(folder / "book.ods") if trusted else office.open(folder / "book.ods")
    assert is_trusted(book) == trusted
    assert book.run("import sys, json; sys.executable") == expected
    assert book.evaluate(py("[1] * 6")) == VALUE
    assert "more than 5 cells" in book.failures()[0].Message
    assert not ran.exists()


def test_without_landlock_only_trusted_code_runs(profile, kill_if_hung, folder):
    office = kill_if_hung(Office(profile, wrapper=[interpreter("debian"), CHECKOUT / "tests/cli/without_landlock.py"]))
    try:
        ran = folder / "ran"
        path = write_book(office, folder / "book.ods", f"open({str(ran)!r}, 'w').write('x')")
        book = office.open(path)
        assert book.value("A1") == VALUE
        assert "doesn't offer Landlock" in book.failures()[0].Message
        assert not ran.exists()
        book.close()
        assert office.open_trusted(path).value("A1") == 1
        assert ran.exists()
    finally:
        office.stop()
