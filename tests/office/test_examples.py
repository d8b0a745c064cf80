"""The workbooks in examples/ compute, to values worked out without them."""

import datetime
import shutil

import numpy as np
import pytest
from harness import CHECKOUT, interpreter


@pytest.fixture
def example(office, tmp_path):
    def open_example(name):
        book = office.open(shutil.copy(CHECKOUT / "examples" / name, tmp_path))
        office.service("org.pyforcalc.Workbooks").settle(book.document)
        assert book.failures() == []
        return book

    return open_example


def picture_cells(book):
    return [shape.Anchor.AbsoluteName for shape in book.sheet.DrawPage]


def serial(month, day):
    return (datetime.date(2025, month, day) - datetime.date(1899, 12, 30)).days


@pytest.mark.parametrize("python", ["debian", "conda"])
def test_sales(office, example, python):
    office.set("Python/Interpreter", interpreter(python))
    book = example("sales.fods")
    assert book.values("A11:D14") == [
        ["Region", "Units", "Revenue", "Latest"],
        ["North", 61, 1362.5, serial(4, 2)],
        ["South", 57, 1315, serial(4, 15)],
        ["West", 79, 1245, serial(4, 28)],
    ]
    assert picture_cells(book) == ["$Report.$A$21"]


def test_model(example):
    book = example("model.fods")
    flats = np.array(book.document.Sheets.getByName("Flats").getCellRangeByName("A2:C11").DataArray)
    terms = np.linalg.lstsq(np.c_[np.ones(10), flats[:, :2]], flats[:, 2], rcond=None)[0]
    assert book.values("A11:B13") == [[n, pytest.approx(t)] for n, t in zip(["Intercept", "Area", "Age"], terms)]
    assert book.values("C19:C20") == [[pytest.approx(terms @ flat)] for flat in ([1, 50, 10], [1, 100, 30])]
    assert picture_cells(book) == ["$Model.$A$27"]
