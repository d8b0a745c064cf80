import pytest
from harness import NA, NUM, REF, VALUE, CellError, py, wait_until
from harness.spills import column, counted, runs, unlock, up_to


def test_spills_by_itself_with_nothing_reading_the_formula(book):
    book.enter("B1", py("[[1, 2], [3, 4]]"))
    wait_until(lambda: book.value("C2") == 4, "the spill")
    assert book.values("B1:D3") == [[1, 2, ""], [3, 4, ""], ["", "", ""]]


def test_the_first_python_formula_of_an_office_spills_by_itself(start_office):
    book = start_office().open()
    book.enter("B1", py("[1, 2]"))
    wait_until(lambda: book.value("B2") == 2, "the spill")


def test_grows_by_itself_after_an_input_changes(book):
    book.enter("A1", "1")
    book.enter("B1", up_to("A1"))
    assert column(book, "B1:B9") == [1]
    book.enter("A1", "5")
    wait_until(lambda: book.value("B5") == 5, "the spill")


def test_a_described_frame(warm_book):
    warm_book.fill("A1", [["x"], [1], [3]])
    warm_book.enter("C1", py("data.to_pandas().describe()", "A1:A500"))
    warm_book.settle()
    assert warm_book.values("C1:D3") == [["", "x"], ["count", 2], ["mean", 2]]
    assert warm_book.values("C9:D10") == [["max", 3], ["", ""]]


def test_a_nested_call_does_not_spill(book):
    formula = '=SUM(PY("[1, None, 5]"))'
    book.enter("B1", formula)
    assert column(book, "B1:B3") == [6]
    assert book.range("B1").FormulaLocal == formula


def test_follows_its_result_through_every_size(book):
    book.enter("A1", "3")
    book.enter("B1", up_to("A1"))
    book.enter("C1", "=SUM(B1:B9)")
    for typed, expected in [("3", [1, 2, 3]), ("5", [1, 2, 3, 4, 5]), ("2", [1, 2]), ("1", [1]), ("0", [])] * 2:
        book.enter("A1", typed)
        assert column(book, "B1:B9") == expected
        assert book.value("C1") == sum(expected)


@pytest.mark.parametrize(("typed", "error"), [("x", VALUE), ("=NA()", NA)])
def test_shrinks_to_one_error_and_comes_back(book, typed, error):
    book.enter("B1", up_to("A1"))
    for entry, expected in [("3", [1, 2, 3]), (typed, [error]), ("2", [1, 2])]:
        book.enter("A1", entry)
        assert column(book, "B1:B9") == expected


def test_shrinks_when_calc_refuses_to_call(book):
    book.fill("A1", [[1], [2]])
    book.enter("B1", py("data", "A1:A2"))
    assert column(book, "B1:B3") == [1, 2]
    book.enter("A2", "=1/0")
    assert column(book, "B1:B3") == [CellError("Err:504")]


def test_a_table_of_errors_is_still_a_table(book):
    book.enter("B1", py("[CalcError.NA, CalcError.NA]"))
    book.enter("C1", py("[math.nan, math.nan]"))
    assert column(book, "B1:B3") == [NA, NA]
    assert column(book, "C1:C3") == [NUM, NUM]


def test_changes_width_and_height_at_once(book):
    book.enter("C1", py("[[7] * (4 - int(data))] * int(data)", "A1"))
    for height in (1, 3, 2):
        book.enter("A1", str(height))
        book.settle()
        assert book.values("C1:E3") == [
            [7 if r < height and c < 4 - height else "" for c in range(3)] for r in range(3)
        ]


@pytest.mark.parametrize("places", ["BCDE", "EDCB"])
def test_a_chain_of_spills(book, places):
    book.enter(f"{places[0]}1", up_to("A1"))
    for source, target in zip(places, places[1:]):
        book.enter(f"{target}1", py("[row[0] * 2 for row in data if row[0] is not None]", f"{source}1:{source}20"))
    for count in (4, 2, 6):
        book.enter("A1", str(count))
        assert column(book, f"{places[-1]}1:{places[-1]}20") == [8 * n for n in range(1, count + 1)]


def test_code_runs_once_for_each_calculation(book):
    book.fill("A1", [[3], [2]])
    book.enter("B1", counted("['n'] + [0] * int(data)", "A1"))
    book.enter("C1", counted("['n'] + [0] * int(data)", "A2"))
    book.settle()
    assert runs(book) == 2
    book.enter("A1", "5")
    assert len(column(book, "B1:B9")) == 6
    assert len(column(book, "C1:C9")) == 3
    assert runs(book) == 3
    book.recalculate()
    book.settle()
    assert runs(book) == 5


def test_the_same_random_code_gives_each_cell_its_own_result(book):
    book.range("B1:C1").setFormulaArray(((py("['n', random.random()]"),) * 2,))
    assert column(book, "B1:B2") != column(book, "C1:C2")


@pytest.mark.parametrize("code", ["A1", "A1:A2", 'A1&""', "$Sheet1.A1"])
def test_code_from_a_cell_or_an_expression(book, code):
    book.enter("B1", f"=PY({code})")
    for count in (3, 2):
        book.enter("A1", f"[1] * {count}")
        assert column(book, "B1:B9") == [1] * count


def test_volatile_arguments(book):
    book.enter("B1", py("[1, 2, 3]", "RAND()"))
    book.enter("C2", "mine")
    book.enter("C1", py("[4, 5, 6]", "RAND()"))
    assert column(book, "B1:B9") == [1, 2, 3]
    assert column(book, "C1:C9") == [REF, "mine"]


def test_a_spill_over_its_own_input_is_an_error(book):
    book.enter("B1", py("[1, 2, 3]", "B3:B4"))
    assert column(book, "B1:B9") == [REF]
    assert "its own input" in book.failures()[0].Message


def test_an_array_formula_keeps_the_size_that_the_user_chose(book):
    book.enter("A1", "3")
    book.enter_array("B1:B2", up_to("A1"))
    book.enter_array("C1:C4", up_to("A1"))
    book.enter_array("D1:D1", up_to("A1"))
    assert [column(book, f"{name}1:{name}9") for name in "BCD"] == [[1, 2], [1, 2, 3, NA], [1]]


def test_with_autocalculate_off_only_a_recalculation_resizes(book):
    book.enter("A1", "1")
    book.enter("A2", "=A1")
    book.enter("B1", up_to("A2"))
    book.settle()
    book.document.enableAutomaticCalculation(False)
    book.enter("A1", "3")
    assert column(book, "B1:B9") == [1]
    book.recalculate()
    assert column(book, "B1:B9") == [1, 2, 3]
    assert not book.document.isAutomaticCalculationEnabled()


def test_comments_in_a_spill_survive(book):
    book.enter("B1", up_to("A1"))
    book.sheet.Annotations.insertNew(book.range("B3").CellAddress, "check this")
    for count in ("3", "2", "1"):
        book.enter("A1", count)
        book.settle()
    assert book.range("B3").Annotation.String == "check this"


class TestBlocked:
    @pytest.mark.parametrize("typed", ["mine", "0", '=""'])
    def test_by_a_cell_until_it_is_cleared(self, book, typed):
        book.enter("B3", typed)
        book.enter("B1", counted("[1, 2, 3]"))
        assert column(book, "B1:B2") == [REF]
        assert book.range("B3").Formula == typed
        assert [(f.Address, f.Message) for f in book.failures()] == [
            ("Sheet1.B1", "The 3×1 result can't spill: Sheet1.B3 is not empty")
        ]
        book.clear("B3")
        wait_until(lambda: book.value("B2") == 2, "the spill")
        assert runs(book) == 1

    def test_when_it_grows_and_after_each_recalculation(self, book):
        book.enter("B4", "mine")
        book.enter("B1", up_to("A1"))
        blocked = [REF, "", "", "mine"]
        for typed, expected in [("3", [1, 2, 3, "mine"]), ("4", blocked), ("5", blocked), ("1", [1, "", "", "mine"])]:
            book.enter("A1", typed)
            assert column(book, "B1:B9") == expected
            book.recalculate()
            assert column(book, "B1:B9") == expected

    def test_one_of_two_cells_with_the_same_code(self, book):
        book.enter("C2", "mine")
        for address in ("B1", "C1", "D1"):
            book.enter(address, counted("[1, 2]"))
        for expected_runs in (3, 6):
            book.settle()
            assert book.values("B1:D2") == [[1, REF, 1], [2, "mine", 2]]
            assert runs(book) == expected_runs
            book.recalculate()

    def test_by_another_spill_until_that_shrinks(self, book):
        book.enter("A1", "3")
        book.enter("C1", up_to("A1"))
        book.settle()
        book.enter("B3", py("[[8, 9]]"))
        assert column(book, "B3:B3") == [REF]
        book.enter("A1", "2")
        book.settle()
        assert book.values("B3:C3") == [[8, 9]]

    @pytest.mark.parametrize(("merged", "named"), [("B2:C2", "B2"), ("A3:B4", "B3"), ("B1:C1", "B1")])
    def test_by_merged_cells(self, book, merged, named):
        book.range(merged).merge(True)
        book.enter("B1", py("[1, 2, 3]"))
        assert column(book, "B1:B9") == [REF]
        assert f"Sheet1.{named} is merged" in book.failures()[0].Message
        book.range(merged).merge(False)
        assert column(book, "B1:B9") == [1, 2, 3]

    def test_by_protected_cells(self, book):
        unlock(book.range("A1:B2"))
        book.sheet.protect("")
        book.enter("B1", py("[1, 2, 3]"))
        assert column(book, "B1:B9") == [REF]
        assert "Sheet1.B3 is protected" in book.failures()[0].Message
        book.sheet.unprotect("")
        assert column(book, "B1:B9") == [1, 2, 3]

    @pytest.mark.parametrize("count", [4, 2, 1])
    def test_a_protected_spill_never_shows_part_of_a_result(self, book, count):
        unlock(book.range("A1"))
        book.enter("A1", "3")
        book.enter("B1", up_to("A1"))
        book.settle()
        book.sheet.protect("secret")
        for typed, expected in [(count, [REF] * 3), (3, [1, 2, 3]), (count, [REF] * 3)]:
            book.enter("A1", str(typed))
            assert column(book, "B1:B9") == expected
        book.sheet.unprotect("secret")
        assert column(book, "B1:B9") == list(range(1, count + 1))

    def test_by_the_edge_of_the_sheet(self, book):
        book.enter("A1048575", py("[1, 2, 3]"))
        book.enter("B1048575", py("[1, 2]"))
        book.enter("C1", py("[[1] * 16383]"))
        book.settle()
        assert book.values("A1048575:B1048576") == [[REF, 1], ["", 2]]
        assert [failure.Address for failure in book.failures() if "edge" in failure.Message] == [
            "Sheet1.C1",
            "Sheet1.A1048575",
        ]


TABLE = "[['north', 15], ['south', None], ['012', CalcError.NA]]"


@pytest.mark.parametrize("ignore_case", [True, False])
@pytest.mark.parametrize("entry", ["spill", "array"])
def test_other_formulas_can_compare_the_text_of_a_mixed_table(warm_book, entry, ignore_case):
    book = warm_book
    if entry == "spill":
        book.enter("A1", py(TABLE))
    else:
        book.enter_array("A1:B3", py(TABLE))
    book.settle()
    assert book.values("A1:B3") == [["north", 15], ["south", ""], ["012", NA]]
    book.document.IgnoreCase = ignore_case
    for formula, expected in [
        ('=A1="north"', 1),
        ("=A1=A2", 0),
        ('=B2=""', 1),
        ('=VLOOKUP("NORTH";A1:B3;2;0)', 15),
        ('=SUMIF(A1:A2;"north";B1:B2)', 15),
        ("=MATCH(A2;A1:A3;0)", 2),
        ("=COUNT(B1:B2)", 1),
    ]:
        assert book.evaluate(formula) == expected, formula


@pytest.mark.parametrize(
    ("formula", "expected"),
    [('=VLOOKUP("north";{};2;0)', 15), ('=INDEX({};2;1)="south"', 1), ('=MATCH("south";INDEX({};0;1);0)', 2)],
)
def test_a_formula_can_compare_the_text_of_a_nested_mixed_table(book, formula, expected):
    book.enter("A1", formula.format(counted(TABLE)[1:]))
    assert column(book, "A1:A3") == [expected]
    assert runs(book) == 1


def test_a_spill_that_reads_another_sheet_runs_once_for_each_edit(book):
    book.document.Sheets.insertNewByName("Other", 1)
    book.enter("B1", counted("[1] * int(ranges[1])", "$Other.A1:ZZ9", "A1"))
    book.settle()
    book.enter("A1", "3")
    assert column(book, "B1:B9") == [1, 1, 1]
    assert runs(book) == 2
