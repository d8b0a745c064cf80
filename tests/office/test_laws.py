"""Which code runs, and whose result a cell shows. tests/laws checks the same on random workbooks."""

import time

import pytest
from harness import REF, py, quoted
from harness.spills import column, counted, fill_down, runs, up_to

PERCENT = 10  # the key of a built-in format
FILLED = "[row[0] for row in data if row[0] is not None]"


@pytest.fixture
def book(bare_book):
    return bare_book


def add_sheet(book, name):
    book.document.Sheets.insertNewByName(name, book.document.Sheets.Count)
    return book.document.Sheets.getByName(name)


class TestEqualCallsAreSeparate:
    @pytest.mark.parametrize("count", ["9", "2"])
    def test_random_readers_of_a_resized_spill_each_draw(self, book, count):
        book.enter("A1", "5")
        book.enter("B1", up_to("A1"))
        fill_down(book, "D1:D200", py("random.random() + 0 * len(data)", "$B$1:$B$50"))
        assert len(set(column(book, "D1:D200"))) == 200
        book.enter("A1", count)
        assert len(column(book, "B1:B50")) == int(count)
        assert len(set(column(book, "D1:D200"))) == 200

    def test_a_reader_of_the_shared_namespace_runs_again_after_a_resize(self, office, book):
        office.service("org.pyforcalc.Workbooks").setSharedNamespace(book.document, True)
        book.enter("A1", "3")
        book.enter("B1", up_to("A1"))
        book.enter("D1", py(f"total = sum({FILLED}); 'ok'", "B1:B9"))
        book.enter("E1", py("total * 2", "D1"))
        for count, expected in [("3", 12), ("5", 30), ("2", 6), ("7", 56)]:
            book.enter("A1", count)
            assert column(book, "E1:E1") == [expected]

    def test_spills_with_the_same_first_cell_keep_their_own_rows(self, office, book, tmp_path):
        book.fill("A1", [[n] for n in range(300)])
        fill_down(book, "B1:B300", counted("[['OK', data * 3]]", "A1"))
        expected = [["OK", n * 3] for n in range(300)]
        book.settle()
        assert book.values("B1:C300") == expected
        before = runs(book)
        book.recalculate()
        book.settle()
        assert book.values("B1:C300") == expected
        assert runs(book) == before + 300
        book.save_as(tmp_path / "book.ods")
        reopened = office.open(tmp_path / "book.ods")
        reopened.settle()
        assert reopened.values("B1:C300") == expected

    @pytest.mark.parametrize("template", ["={}", "=SUM({})"])
    def test_a_blocked_cell_does_not_block_a_precedent_with_its_code(self, book, template):
        code = "[7] * int(ranges[0])"
        book.fill("A1", [[2], [1]])
        book.enter("D3", "mine")
        book.enter("C1", template.format(py(code, "A2", "RAND()")[1:]))  # so each edit leaves it dirty
        book.enter("D1", py(code, "A1", "C1"))
        blocked = [REF, "", "mine"]
        for count, expected in [("3", blocked), ("4", blocked), ("2", [7, 7, "mine"]), ("5", blocked)]:
            book.enter("A1", count)
            assert column(book, "D1:D9") == expected
            assert column(book, "C1:C9") == [7]

    def test_a_blocked_reader_of_a_spill_shows_a_result_that_fits(self, book):
        code = "[7] * (sum(row[0] or 0 for row in data) % 5 + 1)"
        book.enter("A1", "1")
        book.enter("D2", "mine")
        book.enter("B1", up_to("A1"))
        book.enter("D1", py(code, "B1:B9"))
        for count, expected in [("2", REF), ("4", 7), ("3", REF), ("5", 7)]:
            book.enter("A1", count)
            assert column(book, "D1:D9") == [expected, "mine"]


class TestWithAutoCalculateOff:
    """Calc computes an array whenever anything reads it, from stale inputs, and F9 then passes it by."""

    @staticmethod
    def edit_and_press_f9(book, pause):
        book.document.enableAutomaticCalculation(False)
        book.enter("A1", "4")
        if pause == "settle":
            book.settle()
        else:
            time.sleep(1)  # nothing is meant to happen, so there is nothing to wait for
        book.document.calculate()
        book.settle()

    @pytest.mark.parametrize("pause", ["settle", "idle"])
    def test_f9_brings_a_spill_up_to_date(self, book, pause):
        book.enter("A1", "2")
        book.enter("D1", "=A1")
        other = add_sheet(book, "Other")
        other.getCellRangeByName("B1").Formula = up_to("$Sheet1.D1")
        book.settle()
        self.edit_and_press_f9(book, pause)
        assert other.getCellRangeByName("B1:B5").DataArray == ((1,), (2,), (3,), (4,), ("",))

    @pytest.mark.parametrize("pause", ["settle", "idle"])
    def test_f9_brings_an_array_without_python_up_to_date(self, book, pause):
        book.enter("A1", "2")
        book.enter("D1", "=A1")
        book.enter("F1", py("1"))
        array = add_sheet(book, "Other").getCellRangeByName("B1:B2")
        array.ArrayFormula = "=$Sheet1.D1*{1|10}"
        book.settle()
        assert array.DataArray == ((2,), (20,))
        self.edit_and_press_f9(book, pause)
        assert array.DataArray == ((4,), (40,))


@pytest.mark.parametrize("is_automatic", [True, False])
class TestNothingElseIsComputed:
    @staticmethod
    def add_bystanders(book, is_automatic):
        """Each gives another value whenever it is computed, and none is volatile."""
        book.enter("K1", "=RAND.NV()")
        book.enter("K2", py("random.random()"))
        book.enter("K3", f"=PY.OBJECT({quoted('[random.random()]')})")
        book.enter("K4", py("data[0]", "K3"))
        values = column(book, "K1:K4")
        assert [type(value) for value in values] == [float, float, str, float]
        book.document.enableAutomaticCalculation(is_automatic)
        return values

    def test_for_the_formats_of_many_logicals(self, book, is_automatic):
        book.fill("A1", [[n] for n in range(150)])
        before = self.add_bystanders(book, is_automatic)
        fill_down(book, "B1:B150", py("data > 3", "A1"))
        if not is_automatic:
            book.document.calculate()
        assert column(book, "B1:B150") == [0] * 4 + [1] * 146
        assert book.range("B150").String == "TRUE"
        assert column(book, "K1:K4") == before

    def test_for_a_spill_whose_first_cell_has_a_format(self, book, is_automatic):
        book.enter("A1", "2")
        book.enter("B1", py("[data / 4] * 150", "A1"))
        book.settle()
        book.range("B1").NumberFormat = PERCENT
        before = self.add_bystanders(book, is_automatic)
        book.enter("A1", "3")
        if not is_automatic:
            book.document.calculate()
        assert column(book, "B1:B200") == [0.75] * 150
        assert [book.range(address).String for address in ("B1", "B2", "B150")] == ["75%", "0.75", "0.75"]
        assert column(book, "K1:K4") == before


def test_an_operator_on_a_range_gives_a_range_at_every_size(book):
    book.fill("A1", [[10, 0], [20, ""], [30, ""], [40, ""]])
    book.enter("D1", py("['over'] + [r[0] for r in ranges[0] if r[0] > ranges[1]]", "A1:A4*2", "B1"))
    for limit, expected in [("0", [20, 40, 60, 80]), ("100", []), ("30", [40, 60, 80])]:
        book.enter("B1", limit)
        assert column(book, "D1:D9") == ["over", *expected]


def test_a_long_chain_of_spills(book):
    links = 220
    book.enter("A1", "2")
    book.enter("B1", py("[[1] * int(data)]", "A1"))
    fill_down(book, f"B2:B{links}", py("[[value + 1 for value in data[0] if value is not None]]", "B1:F1"))
    for width in (2, 3):
        book.enter("A1", str(width))
        book.settle()
        assert book.values(f"B1:E{links}") == [[n] * width + [""] * (4 - width) for n in range(1, links + 1)]


def test_a_spill_that_alternates_dates_and_numbers(book):
    code = "[dt.date(2024, 1, 2) if (n + int(data)) % 2 else 7 for n in range(2000)]"
    book.enter("B1", py(code, "A1"))
    book.enter("D1", py("''.join(type(row[0]).__name__[0] for row in data)", "PY.RANGE(B1:B2000)"))
    for shift, types, texts in [("0", "id", ["7", "2024-01-02"]), ("1", "di", ["2024-01-02", "7"])]:
        book.enter("A1", shift)
        assert column(book, "D1:D1") == [types * 1000]
        assert [book.range(f"B{row}").String for row in (1, 2, 1999, 2000)] == texts * 2


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_rows_added_to_a_reopened_spill_of_dates_follow_its_type(office, book, tmp_path, suffix):
    book.fill("A1", [[3], [1]])
    code = "[dt.date(2024, 1, n) if ranges[1] else n for n in range(1, int(ranges[0]) + 1)]"
    book.enter("B1", py(code, "A1", "A2"))
    book.enter("D1", py("' '.join(type(row[0]).__name__ for row in data)", "PY.RANGE(B1:B6)"))
    book.settle()
    book.save_as(tmp_path / f"book{suffix}")
    book = office.open(tmp_path / f"book{suffix}")
    book.enter("A1", "6")
    assert len(column(book, "B1:B9")) == 6
    book.enter("A2", "0")
    assert column(book, "B1:B9") == [1, 2, 3, 4, 5, 6]
    assert book.value("D1").split() == ["int"] * 6
    assert [book.range(f"B{n}").String for n in range(1, 7)] == list("123456")


@pytest.mark.parametrize("handle", ['PY.OBJECT("[10, 20, 30]")', "PY.RANGE($Sheet1.$C$1:$C$3)"])
def test_a_handle_from_a_name_lives_while_a_cell_shows_it(book, handle):
    book.enter("A1", "1")
    book.fill("C1", [[10], [20], [30]])
    book.define("model", handle)
    book.enter("G1", "=model")
    book.enter("H1", py("len(ranges[0]) * ranges[1]", "G1", "A1"))
    for factor in (1, 2, 3):
        book.enter("A1", str(factor))
        assert column(book, "H1:H1") == [3 * factor]


@pytest.mark.parametrize("is_nested", [False, True])
def test_the_address_of_a_range_follows_rows_and_columns(book, is_nested):
    book.fill("A2", [[1], [2]])
    if not is_nested:
        book.enter("C2", "=PY.RANGE(A2:A3)")
    book.enter("D2", py("data.address", "PY.RANGE(A2:A3)" if is_nested else "C2"))
    assert column(book, "D2:D2") == ["Sheet1.A2:A3"]
    book.sheet.Rows.insertByIndex(0, 2)
    assert column(book, "D4:D4") == ["Sheet1.A4:A5"]
    book.sheet.Columns.insertByIndex(0, 1)
    assert column(book, "E4:E4") == ["Sheet1.B4:B5"]
    book.sheet.Rows.removeByIndex(0, 3)
    assert column(book, "E1:E1") == ["Sheet1.B1:B2"]
