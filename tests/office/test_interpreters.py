"""Which Python runs, and that each supported one does."""

import subprocess
from pathlib import Path

import pytest
from harness import NUM, interpreter, py

WHICH = "import sys; sys.executable"
TABLE = [["name", "amount"], *([f"row {n}", n + 0.5 if n % 3 else ""] for n in range(40)), ["last", 1]]


@pytest.mark.parametrize("kind", ["bare", "debian", "conda"])
def test_every_interpreter_carries_a_table_both_ways(office, book, kind):
    office.set("Python/Interpreter", interpreter(kind))
    assert book.run(WHICH) == interpreter(kind)
    book.fill("A1", TABLE)
    for code in ["data", "data.values"] + ([] if kind == "bare" else ["data.to_pandas()"]):
        for rows in (3, len(TABLE)):
            assert book.evaluate(py(code, f"A1:B{rows}"), (rows, 2)) == TABLE[:rows], book.failures()
    assert book.evaluate(py("[[None, math.nan, dt.date(2024, 1, 2)]]"), (1, 3)) == [["", NUM, 45293]]


def test_a_missing_package_is_named(office, book):
    office.set("Python/Interpreter", interpreter("bare"))
    assert "numpy" in book.failure_of("np.ones(2)").Message


def test_polars_and_arrow_frames(office, book):
    office.set("Python/Interpreter", interpreter("conda"))
    for maker in ("import polars; polars.DataFrame", "import pyarrow; pyarrow.table"):
        for repeats in (1, 40):
            code = f"{maker}(dict(n=[1, None] * {repeats}, s=[None, '012'] * {repeats}))"
            rows = [["n", "s"], *[[1, ""], ["", "012"]] * repeats]
            assert book.evaluate(py(code), (len(rows), 2)) == rows, book.failures()


def test_the_setting_takes_a_quoted_venv_under_home(office, book):
    venv = office.home / "my env"
    subprocess.run([interpreter("debian"), "-m", "venv", "--without-pip", venv], check=True)
    assert book.run("import sys; sys.prefix") != str(venv)
    office.set("Python/Interpreter", '"~/my env"')
    assert book.run("import sys; sys.prefix") == str(venv)


def test_a_wrong_setting_is_named_and_can_be_mended(office, book):
    office.set("Python/Interpreter", "/no/such/python")
    assert "/no/such/python" in book.failure_of("1").Message
    office.set("Python/Interpreter", "")
    assert book.run("int(np.ones(3).sum())") == 3


def test_the_variable_overrides_the_setting(start_office):
    assert start_office(PYFORCALC_PYTHON=interpreter("bare")).open().run(WHICH) == interpreter("bare")


def test_with_no_python_the_message_says_what_to_install(start_office, tmp_path):
    library = tmp_path / "hide.so"
    source = Path(__file__).with_name("hide_python.cpp")
    subprocess.run(["g++", "-std=c++20", "-w", "-shared", "-fPIC", source, "-o", library], check=True)
    office = start_office(LD_PRELOAD=str(library))
    office.set("Python/Interpreter", "")
    assert "apt install python3" in office.open().failure_of("1").Message
