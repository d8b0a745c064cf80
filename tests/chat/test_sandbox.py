"""Without --trust, nothing that an assistant writes runs outside the sandbox."""

import shutil
from pathlib import Path

import pytest
from com.sun.star.sheet.ConditionOperator import FORMULA
from com.sun.star.sheet.ValidationType import CUSTOM
from harness import properties, py

RECALCULATION = "/org.openoffice.Office.Calc/Formula/Load/"
ALWAYS = 0


class Probe:
    """Code that leaves a file if it runs outside the sandbox."""

    def __init__(self, folder):
        self.file = folder / "escaped"
        self.code = f"try: open({str(self.file)!r}, 'w').close()\nexcept OSError: pass\n'ran'"

    def has_escaped(self):
        return self.file.exists()


@pytest.fixture
def probe(tmp_path):
    return Probe(tmp_path)


def is_trusted(book):
    return book.office.service("org.pyforcalc.Workbooks").isTrusted(book.document)


def reopen(book, path):
    book.close()
    again = book.office.open(path)
    again.recalculate()
    return again


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_a_trusted_location_stops_counting_until_the_user_trusts_the_file(desk, tmp_path, probe, suffix):
    for setting in ("ODFRecalcMode", "OOXMLRecalcMode"):
        desk.office.set(RECALCULATION + setting, ALWAYS)
    path = tmp_path / f"book{suffix}"
    book, chat = desk.office.open_trusted(path), desk.assistant()
    assert is_trusted(book) and book.run("1") == 1
    reply = chat.call("set_python_cell", cell="A1", code=probe.code)
    assert reply["result"]["values"] == [["ran"]] and "no longer trusted" in reply["note"]
    desk.trust(path)  # these bytes don't hold the new code
    book.document.UndoManager.undo()
    assert not is_trusted(book)
    book.document.UndoManager.redo()
    chat.call("save_workbook")
    assert not is_trusted(book)
    book = reopen(book, path)
    book.document.store()
    book = reopen(book, path)
    assert (book.value("A1"), is_trusted(book), probe.has_escaped()) == ("ran", False, False)

    desk.trust(path)
    book.enter("B1", "the user's edit")
    book.document.store()
    book = reopen(book, path)
    assert is_trusted(book) and probe.has_escaped()


def test_save_as_carries_no_trust(desk, tmp_path, probe):
    (tmp_path / "trusted").mkdir()
    book = desk.office.open_trusted(tmp_path / "trusted/book.ods")
    desk.assistant().call("write_range", range="A1", values=[[{"formula": py(probe.code)}]])
    book.document.store()
    book.document.storeAsURL((tmp_path / "out.ods").as_uri(), properties(FilterName="calc8"))
    book = reopen(book, tmp_path / "out.ods")
    assert (book.value("A1"), probe.has_escaped(), desk.store.exists()) == ("ran", False, False)


def test_values_keep_the_trust_of_a_workbook_whose_code_is_literal(desk, tmp_path):
    path = tmp_path / "book.ods"
    book = desk.office.open()
    book.enter("C1", '=PY("data" & " * 2"; A1)')
    book.save_as(path)
    desk.trust(path)
    book, chat = reopen(book, path), desk.assistant()
    assert "note" not in chat.call("write_range", range="A1", values=[[2, {"formula": "=A1+1"}]])
    assert "is not empty" in chat.failure("set_python_cell", cell="A1", code="1")
    chat.call("save_workbook")
    assert is_trusted(reopen(book, path))


def in_a_cell(book):
    book.enter("C1", '=PY("" & $A$1)')


def in_a_name(book):
    book.sheet.NamedRanges.addNewByName("run", "PY($Sheet1.$A$1)", book.range("A1").CellAddress, 0)


def in_a_conditional_format(book):
    entries = book.range("C1").ConditionalFormat
    entries.addNew(properties(Operator=FORMULA, Formula1="PY($A$1)", StyleName="Default"))
    book.range("C1").ConditionalFormat = entries


def in_a_validity_rule(book):
    rule = book.range("C5").Validation
    rule.Type = CUSTOM
    rule.setOperator(FORMULA)
    rule.setFormula1("PY($A$1)")
    book.range("C5").Validation = rule


@pytest.mark.parametrize("take_code_from_a1", [in_a_cell, in_a_name, in_a_conditional_format, in_a_validity_rule])
def test_a_value_that_could_become_code_takes_trust_away(desk, tmp_path, probe, take_code_from_a1):
    book = desk.office.open_trusted(tmp_path / "book.ods")
    take_code_from_a1(book)
    assert "no longer trusted" in desk.assistant().call("write_range", range="A1", values=[[probe.code]])["note"]
    assert not is_trusted(book) and not probe.has_escaped()


def test_saving_into_a_trusted_location_gives_no_trust(desk, tmp_path, probe):
    desk.office.trust_folder(tmp_path)
    book, chat = desk.office.open(), desk.assistant()
    book.enter("A1", py(probe.code))
    chat.call("save_workbook", path=str(tmp_path / "plain.csv"))
    chat.call("save_workbook", path=str(tmp_path / "copy.ods"))
    chat.call("write_range", range="B1", values=[[py("1")]])
    assert "could run as trusted code" in chat.failure("save_workbook", path=str(tmp_path / "formula.csv"))
    book = reopen(book, tmp_path / "copy.ods")
    assert (book.value("A1"), probe.has_escaped(), (tmp_path / "formula.csv").exists()) == ("ran", False, False)


def test_calcs_own_ways_out_are_refused(desk, tmp_path):
    other = (tmp_path / "other.ods").as_uri()
    book, chat = desk.office.open(), desk.assistant()
    book.fill("A1", [["secret"]])
    book.save_as(tmp_path / "other.ods")
    for formula in (
        "=webservice(A1)",
        "=1+ WEBSERVICE (A1)",
        f'=DDE("soffice";"{other}";"A1")',
        f"='{other}'#$Sheet1.A1",
        "=INDIRECT(A1)",
        "=HYPERLINK(A1)",
    ):
        assert "needs the user's --trust" in chat.failure("write_range", range="B1", values=[[{"formula": formula}]])
    for formula in (f"=[{other}]Sheet1!A1", f"='[{other}]Sheet1'!A1", "=MACRO(1)"):
        assert "Nothing was written" in chat.failure("write_range", range="B1", values=[[{"formula": formula}]])
    assert book.range("B1").Formula == "" and not book.document.ExternalDocLinks.hasElements()
    chat.call("write_range", range="B1", values=[[{"formula": "=\"WEBSERVICE('a'#b)\""}]])


def test_with_trust_nothing_is_taken_away(desk, tmp_path, probe):
    book, chat = desk.office.open_trusted(tmp_path / "book.ods"), desk.assistant("--trust")
    assert "note" not in chat.call("set_python_cell", cell="A1", code=probe.code)
    assert probe.has_escaped()
    reply = chat.call("write_range", range="B1", values=[[{"formula": '=INDIRECT("A1")'}]])
    assert reply["result"]["values"] == [["ran"]]
    chat.call("save_workbook")
    assert is_trusted(reopen(book, tmp_path / "book.ods"))


def test_a_private_office_keeps_to_the_same_rules(desk, user, serve, tmp_path, probe):
    path = tmp_path / "book.ods"
    desk.office.open_trusted(path).close()
    user.set("/org.openoffice.Office.Common/Security/Scripting", "SecureURL", tmp_path.as_uri())
    chat = serve(path)
    assert "no longer trusted" in chat.call("set_python_cell", cell="A1", code=probe.code)["note"]
    chat.call("save_workbook")
    assert "trusted" not in chat.call("set_python_cell", cell="A2", code=probe.code + " * 2")["note"]
    assert not is_trusted(desk.office.open(path)) and not probe.has_escaped()


def test_a_mark_of_version_1_counts(desk, tmp_path):
    path = shutil.copy(Path(__file__).with_name("marked_version_1.fods"), tmp_path)
    book = desk.office.open_trusted(path)
    assert (book.value("A1"), is_trusted(book)) == (1, False)
