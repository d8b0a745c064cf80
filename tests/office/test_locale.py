"""Neither the locale nor the null date changes a value."""

import subprocess

from harness import py, uno_date


def test_german_locale(start_office, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    office = start_office(LANG="de_DE.UTF-8", LC_ALL="de_DE.UTF-8", LOCPATH=str(tmp_path), PYFORCALC_TIMEOUT="90.5")
    book = office.open()
    book.fill("A1", [[1234.5, "1,5"]])
    assert book.range("A1").String == "1234,5"

    book.range("C1").FormulaLocal = '=SUM(PY("[data * 2, 0.25]";A1);0,5)'
    assert book.value("C1") == 2469.75
    for mode in ("never", "always"):
        office.set("Wire/BinaryMode", mode)
        assert book.run("repr(data.values)", "A1:B1") == "[[1234.5, '1,5']]"
        row = ["1,5", "1.5", "1.2.2024", "WAHR", "012", 1.5]
        assert book.evaluate(py(repr([row])), (1, len(row))) == [row]
        assert book.evaluate('=PY("dt.date(2024, 1, 2)")=DATE(2024;1;2)') == 1


def test_each_workbook_counts_from_its_own_null_date(office):
    usual, from_1904 = office.open(), office.open()
    from_1904.document.NullDate = uno_date(1904, 1, 1)
    dates = "[dt.date(1904, 1, 2), np.datetime64('2024-01-02T12:00'), dt.time(6), dt.timedelta(2)]"
    for mode in ("never", "always"):
        office.set("Wire/BinaryMode", mode)
        assert usual.evaluate(py(dates), (4, 1)) == [[1463], [45293.5], [0.25], [2]]
        assert from_1904.evaluate(py(dates), (4, 1)) == [[1], [43831.5], [0.25], [2]]
        assert from_1904.evaluate('=PY("dt.date(2024, 1, 2)")=DATE(2024;1;2)') == 1
        assert from_1904.run("str(data.to_pandas(date_cols=[0]).d[0])", '{"d"|1}') == "1904-01-02 00:00:00"


def test_changing_the_null_date_reaches_a_running_worker(book):
    assert book.run("dt.date(1904, 1, 2)") == 1463
    book.document.NullDate = uno_date(1904, 1, 1)
    assert book.run("dt.date(1904, 1, 2)") == 1
