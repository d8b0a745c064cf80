"""The initialization script and the shared namespace, which a workbook stores."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import uno
from harness import VALUE, interpreter, py
from harness.paths import OFFICE_PROGRAMS

AWKWARD_SCRIPT = (
    "  \tdef f():\r\n    return 'é😀 _x000D_ \\n \\u0041 <&>\"]]>'  \n\n"
    + "".join(map(chr, range(1, 160)))
    + "\u2028\ufffe"
    + " " * 600
    + "x = 1\n" * 4000
    + " "
)
REFUSED = uno.getClass("com.sun.star.uno.RuntimeException")


@pytest.fixture
def service(office):
    office.set("Python/Interpreter", interpreter("bare"))
    return office.service("org.pyforcalc.Workbooks")


def stored(book):
    return book.document.DocumentProperties.UserDefinedProperties


def test_setting_the_script_recalculates_and_marks_the_workbook(service, book):
    book.enter("A1", py("rate * 2"))
    assert (book.value("A1"), service.getInitializationScript(book.document)) == (VALUE, "")
    for rate in (3, 4):
        book.document.setModified(False)
        service.setInitializationScript(book.document, f"rate = {rate}")
        assert book.value("A1") == 2 * rate
        assert book.document.isModified()
    service.setInitializationScript(book.document, "")
    assert book.value("A1") == VALUE
    assert not stored(book).getPropertyValues()


def test_each_workbook_has_its_own_script(office, service, book):
    service.setInitializationScript(book.document, "rates = [1]")
    assert [book.run("rates.append(2); len(rates)") for _ in range(2)] == [2, 2]
    assert office.open().failure_of("rates").Message.startswith("NameError")


def test_an_error_shows_on_every_cell_with_the_scripts_line(service, book):
    service.setInitializationScript(book.document, "a = 1\n{}['x']")
    book.enter("A1", py("1"))
    book.enter("A2", '=PY.OBJECT("2")')
    assert [failure.Message for failure in book.failures()] == ["KeyError: 'x' (initialization script, line 2)"] * 2


def test_a_script_that_crashes_runs_once_until_a_reset(service, office, tmp_path):
    book = office.open_trusted(tmp_path / "book.ods")
    log = tmp_path / "runs"
    script = f"import os\nwith open({str(log)!r}, 'a') as log: log.write('x')\nos._exit(3)"
    service.setInitializationScript(book.document, script)
    for code in "123":
        assert re.search("crashed.*initialization script", book.failure_of(code).Message)
    assert log.read_text() == "x"
    service.reset(book.document)
    assert log.read_text() == "xx"


def test_the_script_runs_again_in_a_new_worker(service, book):
    service.setInitializationScript(book.document, "rate = 3")
    book.enter("A1", '=PY.OBJECT("[rate]")')
    book.failure_of("import os; os._exit(1)")
    assert book.run("rate + data[0]", "A1") == 6


def test_the_shared_namespace_and_reset(service, book):
    service.setInitializationScript(book.document, "log = []")
    assert not service.getSharedNamespace(book.document)
    service.setSharedNamespace(book.document, True)
    book.enter("A1", py("log.append(1); result = total = len(log)"))
    book.enter("A2", py("total * 10", "A1"))
    assert book.values("A1:A2") == [[1], [10]]
    book.recalculate()
    assert book.values("A1:A2") == [[2], [20]]
    service.reset(book.document)
    assert book.values("A1:A2") == [[1], [10]]
    service.setSharedNamespace(book.document, False)
    assert book.values("A1:A2") == [[1], [VALUE]]


@pytest.mark.parametrize("suffix", [".ods", ".fods", ".xlsx"])
def test_any_text_survives_saving(office, service, book, tmp_path, suffix):
    service.setInitializationScript(book.document, AWKWARD_SCRIPT)
    service.setSharedNamespace(book.document, True)
    book.save_as(tmp_path / f"book{suffix}")
    reopened = office.open(tmp_path / f"book{suffix}")
    assert service.getInitializationScript(reopened.document) == AWKWARD_SCRIPT
    assert service.getSharedNamespace(reopened.document)
    assert max(len(part.Value) for part in stored(reopened).getPropertyValues()) <= 255


@pytest.mark.parametrize("suffix", [".ods", ".fods", ".xlsx"])
def test_the_script_is_in_force_while_the_file_loads(office, service, book, tmp_path, suffix):
    service.setInitializationScript(book.document, "import os\nworker = os.getpid()")
    book.enter("A1", py("worker"))
    saved = book.value("A1")
    book.save_as(tmp_path / f"book{suffix}")
    for setting in ("OOXMLRecalcMode", "ODFRecalcMode"):
        office.set(f"/org.openoffice.Office.Calc/Formula/Load/{setting}", 0)
    reopened = office.open(tmp_path / f"book{suffix}")
    assert reopened.value("A1") == reopened.worker() != saved


def test_scripts_survive_an_office_without_the_extension(office, service, book, tmp_path):
    service.setInitializationScript(book.document, "def double(n):\n    return 2 * n  # 😀")
    book.save_as(tmp_path / "book.ods")
    (tmp_path / "profile").mkdir()
    convert = [OFFICE_PROGRAMS / "soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run([*convert, "--convert-to", "xlsx", "book.ods"], cwd=tmp_path, check=True, timeout=120)
    assert office.open(tmp_path / "book.xlsx").run("double(4)") == 8


def test_a_file_of_format_1_still_opens(office, service, tmp_path):
    book = office.open(shutil.copy(Path(__file__).with_name("scripts_format_1.fods"), tmp_path))
    assert service.getInitializationScript(book.document) == 'def greet(name_x):\n    return "😀\\t" + name_x\n'
    assert service.getSharedNamespace(book.document)
    assert book.value("A1") == "😀\tyou"


def test_a_later_format_fails_clearly_and_is_kept(service, book):
    service.setInitializationScript(book.document, "rate = 3")
    assert book.run("rate") == 3
    stored(book).setPropertyValue("PyForCalc.Scripts", "version=2 anything")
    assert "later version" in book.failure_of("rate").Message
    for change, value in ((service.setInitializationScript, "x = 1"), (service.setSharedNamespace, True)):
        with pytest.raises(REFUSED, match="later version"):
            change(book.document, value)
    assert [part.Value for part in stored(book).getPropertyValues()] == ["version=2 anything", "[rate = 3]"]


@pytest.mark.parametrize("part", [None, "[rate = ]", "[rate = 33]", "rate = 3", "[rate = \\]"])
def test_a_damaged_script_does_not_run_and_can_be_replaced(service, book, part):
    service.setInitializationScript(book.document, "rate = 3")
    if part is None:
        stored(book).removeProperty("PyForCalc.Scripts.1")
    else:
        stored(book).setPropertyValue("PyForCalc.Scripts.1", part)
    assert "damaged" in book.failure_of("1").Message
    service.setInitializationScript(book.document, "rate = 4")
    assert book.run("rate") == 4
