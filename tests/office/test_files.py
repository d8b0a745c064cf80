"""Formulas survive saving and reopening."""

import pytest
from harness import VALUE, py


@pytest.mark.parametrize("suffix", [".ods", ".fods", ".xlsx"])
def test_save_and_reopen(office, book, tmp_path, suffix):
    book.fill("A1", [[21]])
    book.enter("B1", '=PYTHON("data * 2";A1)')
    book.enter("C1", py("1 / (data - 21)", "A1"))
    book.enter_array("D1:E1", py("[[data.value, '012']]", "A1"))
    book.save_as(tmp_path / f"book{suffix}")
    book.close()

    reopened = office.open(tmp_path / f"book{suffix}")
    assert reopened.values("B1:E1") == [[42, VALUE, 21, "012"]]
    reopened.fill("A1", [[23]])
    assert reopened.values("B1:E1") == [[46, 0.5, 23, "012"]]
    assert reopened.range("B1").FormulaLocal.startswith("=PYTHON(")


def test_the_stored_names_never_change(book, tmp_path):
    book.enter("A1", '=PY("1") + PYTHON("2")')
    book.save_as(tmp_path / "book.fods")
    stored = (tmp_path / "book.fods").read_text(encoding="utf-8")
    assert "ORG.PYFORCALC.ADDIN.PY(" in stored
    assert "ORG.PYFORCALC.ADDIN.PYTHON(" in stored
