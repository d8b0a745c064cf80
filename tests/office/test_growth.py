"""The formats and charts that follow a spill as it grows."""

import pytest
import uno
from harness import REF, VALUE, py, wait_until
from harness.spills import column, counted, runs

# A header and as many rows as A1 says, from C1 on.
TABLE = "[['name', 'amount']] + [[f'n{n}', n] for n in range(1, int(data) + 1)]"
YELLOW, BLUE, RED, NO_FILL = 0xFFFF00, 0x0000FF, 0xFF0000, -1
BOLD = 150


def table(book, rows, code=TABLE):
    book.enter("A1", str(rows))
    book.enter("C1", counted(code, "A1"))
    book.settle()


def resize(book, rows):
    book.enter("A1", str(rows))
    book.settle()


def step(book, direction):
    getattr(book.document.UndoManager, direction)()
    book.settle()


def set_format(book, address, code):
    formats, english = book.document.NumberFormats, uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", "")
    key = formats.queryKey(code, english, False)
    book.range(address).NumberFormat = key if key >= 0 else formats.addNew(code, english)


def shown(book, *addresses):
    return [book.range(address).String for address in addresses]


def fills(book, rows, name="D"):
    return [book.range(f"{name}{row}").CellBackColor for row in rows]


def look(book, address):
    cell = book.range(address)
    names = ["CellStyle", "CharWeight", "CharHeight", "CharFontName", "CharColor", "CellBackColor", "IsTextWrapped"]
    return [cell.getPropertyValue(name) for name in names] + [cell.HoriJustify.value, cell.BottomBorder2.LineWidth]


def dress(book, address):
    cells = book.range(address)
    cells.CharWeight, cells.CharHeight, cells.CharFontName, cells.CellBackColor = BOLD, 13, "DejaVu Serif", YELLOW
    cells.HoriJustify, cells.IsTextWrapped = uno.Enum("com.sun.star.table.CellHoriJustify", "CENTER"), True
    cells.BottomBorder2 = uno.createUnoStruct("com.sun.star.table.BorderLine2", BLUE, 0, 26, 0, 0, 26)


def add_condition(book, address):
    entries = book.range(address).ConditionalFormat
    greater = uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER")
    terms = {"Operator": greater, "Formula1": "1", "StyleName": "Bad"}
    entries.addNew(tuple(uno.createUnoStruct("com.sun.star.beans.PropertyValue", n, 0, v, 0) for n, v in terms.items()))
    book.range(address).ConditionalFormat = entries


def conditions(book):
    formats = book.sheet.ConditionalFormats.getConditionalFormats()
    return [one.Range.RangeAddressesAsString.replace("Sheet1.", "") for one in formats]


def add_chart(book, *addresses, sheet=None, name="chart"):
    place = uno.createUnoStruct("com.sun.star.awt.Rectangle", 500, 6000, 14000, 8000)
    ranges = tuple(book.range(address).RangeAddress for address in addresses)
    (sheet or book.sheet).Charts.addNewByName(name, place, ranges, True, True)
    return (sheet or book.sheet).Charts.getByName(name).EmbeddedObject


def ranges(book, sheet=0, index=0):
    """Those of the categories and of each series."""
    data = book.document.Sheets.getByIndex(sheet).Charts.getByIndex(index).EmbeddedObject.UsedData.DataSequences
    return [one.Values.SourceRangeRepresentation.rpartition(".")[2].replace("$", "") for one in data]


def down_to(row):
    return [f"C2:C{row}", f"D2:D{row}"]


def test_new_rows_look_like_the_last_and_one_undo_takes_all_back(office, book, tmp_path):
    table(book, 2)
    book.range("C2:C3").CellStyle = "Good"
    dress(book, "D2:D3")
    set_format(book, "D2:D3", "0.00")
    add_condition(book, "D2:D3")
    add_chart(book, "C1:D3")
    plain, undo = look(book, "A9"), book.document.UndoManager

    def assert_grown(workbook):
        assert shown(workbook, "C6", "D4", "D6") == ["n5", "3.00", "5.00"]
        assert [look(workbook, cell) for cell in ("C6", "D6")] == [look(workbook, cell) for cell in ("C3", "D3")]
        assert fills(workbook, range(3, 8)) == [YELLOW] * 4 + [NO_FILL]
        assert conditions(workbook) == ["D2:D6"]
        assert ranges(workbook) == down_to(6)

    runs_before, steps = runs(book), len(undo.AllUndoActionTitles)
    resize(book, 5)
    assert len(undo.AllUndoActionTitles) == steps + 1
    assert_grown(book)
    step(book, "undo")
    assert [look(book, cell) for cell in ("C4", "D4", "D6")] == [plain] * 3
    assert (book.range("D4:D6").NumberFormat, conditions(book), ranges(book)) == (0, ["D2:D3"], down_to(3))
    assert column(book, "D2:D9") == [1, 2]
    step(book, "redo")
    assert_grown(book)
    assert runs(book) == runs_before + 3
    for suffix in (".ods", ".xlsx"):
        book.save_as(tmp_path / f"book{suffix}")
        reopened = office.open(tmp_path / f"book{suffix}")
        assert_grown(reopened)
        resize(reopened, 7)
        assert (shown(reopened, "D8"), look(reopened, "D8")) == (["7.00"], look(reopened, "D3"))
        assert (conditions(reopened), ranges(reopened)) == (["D2:D8"], down_to(8))


@pytest.mark.parametrize("is_conditional", [False, True])
def test_formats_that_the_new_rows_have_stay(book, is_conditional):
    table(book, 2)
    dress(book, "D2:D3")
    set_format(book, "D2:D3", "0.00")
    if is_conditional:
        add_condition(book, "D2:D3")
    book.range("D4").CellBackColor = RED
    set_format(book, "D5", "0%")
    book.range("D6").CellStyle = "Good"
    book.sheet.Annotations.insertNew(book.range("D7").CellAddress, "kept")
    before = [look(book, f"D{row}") for row in range(4, 8)]
    resize(book, 6)
    assert fills(book, [4, 5, 7]) == [RED, YELLOW, YELLOW]
    assert book.range("D4").CharWeight == BOLD
    assert shown(book, "D4", "D5", "D6", "D7") == ["3.00", "400%", "5", "6.00"]
    assert look(book, "D6") == before[2]
    step(book, "undo")
    assert [look(book, f"D{row}") for row in range(4, 8)] == before
    assert book.range("D7").Annotation.String == "kept"


@pytest.mark.parametrize("code", [TABLE, "list(range(int(data) + 1))"], ids=["a header", "one cell"])
def test_a_first_row_is_not_copied(book, code):
    table(book, 0, code)
    book.range("C1:D1").CellBackColor = YELLOW
    resize(book, 2)
    assert fills(book, [1, 2, 3], "C") == [YELLOW, NO_FILL, NO_FILL]


def test_dates_and_logicals_still_show_as_such(book):
    day = "dt.date(2024, 1, n + 1)"
    table(book, 2, f"[[{day}, {day}, True if n > 1 else n, n if n > 1 else {day}, n] for n in range(int(data))]")
    book.range("C1:G2").CellBackColor = YELLOW
    set_format(book, "D1:D2", "DD.MM.YY")
    set_format(book, "E1:E2", "0.00")
    for change in (lambda: resize(book, 3), lambda: (step(book, "undo"), step(book, "redo"))):
        change()
        assert shown(book, "C3", "D3", "E3", "F3", "G3") == ["2024-01-03", "03.01.24", "TRUE", "2", "2"]
        assert book.range("C3:G3").CellBackColor == YELLOW
    step(book, "undo")
    assert [book.range(f"{name}3").NumberFormat for name in "CDEFG"] == [0] * 5


def test_a_chart_on_any_sheet_follows_both_ways(book):
    book.sheet.Name = "It's a; b"
    book.document.Sheets.insertNewByName("Report", 1)
    table(book, 3)
    chart = add_chart(book, "C1:D4", sheet=book.document.Sheets.getByIndex(1))
    (series,) = chart.FirstDiagram.CoordinateSystems[0].ChartTypes[0].DataSeries
    series.Color = RED
    for rows, expected in [(5, down_to(6)), (1, ["C2", "D2"]), (0, ["C2", "D2"]), (4, down_to(5))]:
        resize(book, rows)
        assert ranges(book, 1) == expected
    (data,) = series.DataSequences
    assert (data.Values.Data, data.Values.Role, data.Label.Data) == ((1, 2, 3, 4), "values-y", ("amount",))
    assert series.Color == RED


def test_other_charts_stay(book):
    table(book, 3)
    book.fill("F1", [["x", "y"], ["a", 1], ["b", 2], ["c", 3]])
    add_chart(book, "C1:D3", name="the first two")
    add_chart(book, "F1:G4", name="beside it")
    add_chart(book, "C1:D4", name="in rows").Diagram.DataRowSource = uno.Enum(
        "com.sun.star.chart.ChartDataRowSource", "ROWS"
    )
    before = [ranges(book, index=index) for index in range(3)]
    for rows in ("x", 6):
        resize(book, rows)
        assert [ranges(book, index=index) for index in range(3)] == before


def test_a_chart_of_several_blocks_in_another_syntax(start_office):
    office = start_office()  # which keeps the syntax until it ends
    office.set("/org.openoffice.Office.Calc/Formula/Syntax/Grammar", 2)
    book = office.open()
    table(book, 4)
    chart = add_chart(book, "C1:D2", "C4:D5")
    resize(book, 6)
    assert chart.UsedData.DataSequences[1].Values.Data == (1, 3, 4, 5, 6)


def test_formats_and_charts_outlast_a_failure_and_an_obstacle(book):
    table(book, 2)
    book.range("D2:D3").CellBackColor = YELLOW
    add_chart(book, "C1:D3")
    resize(book, "x")
    assert (book.value("C1"), ranges(book)) == (VALUE, down_to(3))
    resize(book, 6)
    step(book, "undo")
    resize(book, 4)
    assert (ranges(book), fills(book, [5, 6])) == (down_to(5), [YELLOW, NO_FILL])
    book.enter("C7", "in the way")
    resize(book, 7)
    assert (book.value("C1"), ranges(book)) == (REF, down_to(5))
    book.sheet.Rows.insertByIndex(0, 1)
    book.clear("C8")
    book.settle()
    assert (ranges(book), fills(book, [9, 10])) == (["C3:C9", "D3:D9"], [YELLOW, NO_FILL])


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_they_follow_a_formula_that_is_entered_anew(office, book, tmp_path, suffix):
    table(book, 2)
    book.range("D2:D3").CellBackColor = YELLOW
    add_chart(book, "C1:D3")
    book.save_as(tmp_path / f"book{suffix}")
    book = office.open(tmp_path / f"book{suffix}")
    book.settle()
    book.range("C1:D3").setArrayFormula("")
    book.enter("C1", py(TABLE, "4"))
    book.settle()
    assert (ranges(book), fills(book, [5, 6])) == (down_to(5), [YELLOW, NO_FILL])


def test_formats_and_charts_make_no_code_run_more_often(book):
    def runs_to_grow(rows):
        book.settle()
        before = runs(book)
        resize(book, rows)
        assert len(column(book, "D2:D9")) == rows
        return runs(book) - before

    table(book, 2)
    book.enter("H1", counted("str(data)", "D2:D9"))
    book.settle()
    without = runs_to_grow(3)
    add_chart(book, "C1:D4")
    dress(book, "D2:D4")
    add_condition(book, "D2:D4")
    assert runs_to_grow(5) == without


@pytest.mark.parametrize("is_read_only", [False, True])
def test_growing_while_the_file_loads_modifies_nothing(office, book, tmp_path, is_read_only):
    size = tmp_path / "size"
    size.write_text("2")
    book = office.open_trusted(tmp_path / "book.ods")
    table(book, 0, TABLE.replace("data", "open('size').read()"))
    book.range("D2:D3").CellBackColor = YELLOW
    add_chart(book, "C1:D3")
    book.document.store()
    book.close()
    size.write_text("4")
    book = office.open(tmp_path / "book.ods", ReadOnly=is_read_only)
    assert column(book, "D2:D9") == [1, 2, 3, 4]
    wait_until(lambda: not book.document.isModified(), "the chart to count as unmodified", seconds=10)
    assert not book.document.UndoManager.isUndoPossible()
    assert (ranges(book), fills(book, [5])) == (down_to(5), [YELLOW])
    book.save_as(tmp_path / "copy.ods")
    assert ranges(office.open(tmp_path / "copy.ods")) == down_to(5)
    if not is_read_only:
        book.document.store()
        book.close()
        assert ranges(office.open(tmp_path / "book.ods")) == down_to(5)
