"""Python starts while a workbook loads, if the file looks as if it will need a slow library."""

import pytest
from harness import wait_until
from harness.processes import descendants
from harness.python_cells import cell

# A module that only the early start imports, and the first thing that the workbook's code does.
WAS_EARLY = "import sys; early = 'pyforcalc.services.preload' in sys.modules; int(early) + 0 * len(pd.Series([1]))"


def saved(office, path, formula):
    book = office.open()
    book.fill("A1", [[f"pd. {row}", row, "np."] for row in range(40_000)])
    book.enter("H1", formula)
    book.settle()
    book.save_as(path)
    book.close()
    return path


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_the_workbook_gets_that_worker_and_closing_ends_it(office, tmp_path, suffix):
    path, before = saved(office, tmp_path / f"large{suffix}", cell(WAS_EARLY)), office.workers()

    def opens_with_it():
        book = office.open(path)
        book.settle()
        early = book.value("H1")
        assert len(office.workers() - before) == 1
        book.close()
        return early == 1

    wait_until(opens_with_it, "a worker that started early")
    wait_until(lambda: office.workers() <= before, "the worker to end")


def test_a_trusted_workbook_does_not_get_the_sandboxed_worker(office, tmp_path):
    path = saved(office, tmp_path / "large.ods", cell("import os; len(pd.Series(os.listdir()))"))
    before = office.workers()
    assert office.open_trusted(path).value("H1") >= 1
    assert len(office.workers() - before) == 1


def test_data_that_looks_like_code_starts_nothing(office, tmp_path):
    path, before = saved(office, tmp_path / "plain.ods", "=1+1"), set(descendants(office.process.pid))
    assert office.open(path).value("H1") == 2
    assert set(descendants(office.process.pid)) <= before
