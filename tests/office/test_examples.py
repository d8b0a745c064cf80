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
        book.settle()
        assert book.failures() == []
        return book

    return open_example


def picture_cells(book):
    return [shape.Anchor.AbsoluteName for shape in book.sheet.DrawPage]


def serial(month, day):
    return (datetime.date(2025, month, day) - datetime.date(1899, 12, 30)).days


def test_basics_needs_only_the_standard_library(office, example):
    office.set("Python/Interpreter", interpreter("bare"))
    book = example("basics.fods")
    assert book.values("D2:D4") == [[297.5], [428.4], [pytest.approx(169.575, abs=0.006)]]
    assert book.values("B9:B12") == [[11], [400], ["south"], [110]]
    assert book.values("A15:B17") == [["south", 510], ["north", 392.5], ["west", 210]]


@pytest.mark.parametrize("python", ["debian", "conda"])
def test_sales(office, example, python):
    office.set("Python/Interpreter", interpreter(python))
    book = example("sales.fods")
    assert book.values("F3:I6") == [
        ["Region", "Units", "Revenue", "Latest"],
        ["North", 61, 1362.5, serial(4, 2)],
        ["South", 57, 1315, serial(4, 15)],
        ["West", 79, 1245, serial(4, 28)],
    ]
    assert picture_cells(book) == ["$Sales.$F$9"]
    book.range("A15:D15").DataArray = ((serial(4, 28), "East", 30, 9.5),)
    book.settle()
    assert book.values("F7:I7") == [["East", 30, 285, serial(4, 28)]]


def test_model(example):
    book = example("model.fods")
    flats = np.array(book.document.Sheets.getByName("Flats").getCellRangeByName("A2:C11").DataArray)
    terms = np.linalg.lstsq(np.c_[np.ones(10), flats[:, :2]], flats[:, 2], rcond=None)[0]
    assert book.values("A9:B11") == [[n, pytest.approx(t)] for n, t in zip(["Intercept", "Area", "Age"], terms)]
    assert book.values("C15:C16") == [[pytest.approx(terms @ flat)] for flat in ([1, 50, 10], [1, 100, 30])]
    assert picture_cells(book) == ["$Model.$A$19"]
