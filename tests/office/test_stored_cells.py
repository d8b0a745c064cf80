"""Python cells and functions that were saved in the first stored form keep working."""

import shutil
from pathlib import Path

from harness.python_cells import Notebook


def test_a_workbook_of_version_1(office, tmp_path):
    notebook = Notebook(office.open(shutil.copy(Path(__file__).with_name("python_cells_1.fods"), tmp_path)))
    read = lambda: [notebook[f"A{row}"] for row in (2, 4, 5, 6, 7, 8)]  # noqa: E731
    assert read() == [1, 16, 8, 5, 8, 7]
    notebook["A1"] = 4
    notebook["Data.A4"] = [["pad", 10]]
    assert read() == [2, 36, 16, 20, 36, 14]
    assert notebook["A3"].startswith("DataFrame 3")
    assert notebook["C1"] == [["item", "units"], ["pen", 6], ["ink", 10], ["pad", 20]]
