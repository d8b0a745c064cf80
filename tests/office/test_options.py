"""The option for missing values, and what else a worker is told with the scripts."""

import shutil
from pathlib import Path

import pytest
import uno
from harness import NA, NUM, interpreter, py
from harness.office import SECURITY
from harness.spills import column

PROPERTY = "PyForCalc.MissingValues"
REFUSED = uno.getClass("com.sun.star.uno.RuntimeException")
WITH_A_GAP = py("pd.Series([1, 0, 3]) / [1, 0, 1]")


@pytest.fixture
def service(office):
    return office.service("org.pyforcalc.Workbooks")


@pytest.fixture
def bare(office):
    office.set("Python/Interpreter", interpreter("bare"))


def stored(book):
    return book.document.DocumentProperties.UserDefinedProperties


def test_the_option_decides_what_a_missing_value_becomes(service, book):
    book.enter("A1", WITH_A_GAP)
    assert service.getMissingValues(book.document) == ""
    assert column(book, "A1:A4") == [1, NUM, 3]
    for choice, shown in [("blank", ""), ("#N/A", NA), ("#NUM!", NUM), ("", NUM)]:
        book.document.setModified(False)
        service.setMissingValues(book.document, choice)
        assert book.document.isModified()
        assert service.getMissingValues(book.document) == choice
        assert column(book, "A1:A4") == [1, shown, 3]
    assert stored(book).getPropertyValues() == ()
    with pytest.raises(REFUSED, match='"blank", "#NUM!", "#N/A".*not "zero"'):
        service.setMissingValues(book.document, "zero")


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_the_option_is_in_force_while_the_file_loads(office, service, book, tmp_path, suffix):
    service.setMissingValues(book.document, "#N/A")
    book.enter("A1", WITH_A_GAP)
    book.save_as(tmp_path / f"book{suffix}")
    reopened = office.open(tmp_path / f"book{suffix}")
    assert service.getMissingValues(reopened.document) == "#N/A"
    assert column(reopened, "A1:A4") == [1, NA, 3]


def test_a_file_of_format_1_still_opens(office, service, tmp_path):
    book = office.open(shutil.copy(Path(__file__).with_name("missing_values_1.fods"), tmp_path))
    assert service.getMissingValues(book.document) == "#N/A"
    assert column(book, "A1:A3") == [1, NA]


def test_a_later_format_fails_clearly_and_is_kept(bare, service, book):
    service.setMissingValues(book.document, "blank")
    stored(book).setPropertyValue(PROPERTY, "version=2 anything")
    assert "later version" in book.failure_of("1").Message
    with pytest.raises(REFUSED, match="later version"):
        service.setMissingValues(book.document, "")
    assert stored(book).getPropertyValue(PROPERTY) == "version=2 anything"


def test_a_damaged_option_fails_clearly_and_can_be_replaced(bare, service, book):
    for text in ["", "version=1 missing=", "version=1 missing=na\nfolder\t/tmp", "version=0 missing=na"]:
        service.setMissingValues(book.document, "blank")
        assert book.run("1") == 1
        stored(book).setPropertyValue(PROPERTY, text)
        assert f"damaged (document property {PROPERTY})" in book.failure_of("1").Message


@pytest.mark.parametrize("name", ["sum", "edate", "weeksinyear", "py"])
def test_a_function_cannot_take_a_name_that_calc_has(bare, service, book, name):
    script = "import pyforcalc\n@pyforcalc.function\ndef {}(x):\n    return x"
    service.setInitializationScript(book.document, script.format("gross"))
    assert book.run("gross(2)") == 2
    service.setInitializationScript(book.document, script.format(name))
    assert name.upper() in book.failure_of("1").Message


def test_modules_beside_a_workbook_follow_its_trust_and_its_folder(bare, office, tmp_path):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "beside.py").write_text(f"where = {name!r}")
    code = "import beside; beside.where"
    book = office.open_trusted(tmp_path / "first" / "book.ods")
    assert book.run(code) == "first"
    office.trust_folder(tmp_path / "second")
    book.document.storeAsURL((tmp_path / "second" / "book.ods").as_uri(), ())
    assert book.run(code) == "second"
    office.set(SECURITY + "SecureURL", ())
    assert "No module named 'beside'" in book.failure_of(code).Message
    assert str(tmp_path) not in book.run("import sys; str(sys.path)")
