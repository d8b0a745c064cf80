from pathlib import Path

import pytest
import uno
from harness import py

TYPED = {
    "True": "TRUE",
    "False": "FALSE",
    "dt.date(2024, 2, 29)": "2024-02-29",
    "dt.datetime(2024, 2, 29, 13, 5, 9)": "2024-02-29 13:05:09",
    "dt.time(6, 30)": "06:30:00",
    "dt.timedelta(hours=30)": "30:00:00",
    "2.5": "2.5",
}


def shown(book, *addresses):
    book.settle()
    return [book.range(address).String for address in addresses]


def test_a_cell_follows_the_type_of_its_result(book):
    book.enter("B1", py("eval(str(data), {'dt': dt})", "A1"))
    for code, text in TYPED.items():
        book.range("A1").String = code
        assert shown(book, "B1") == [text]
    assert book.range("B1").NumberFormat == 0


@pytest.mark.parametrize("template", ["[{}]", "[[{}]]"])
def test_each_cell_of_a_spill(book, template):
    book.enter("A1", py(template.format(", ".join(TYPED))))
    cells = [f"A{n}" for n in range(1, 8)] if template == "[{}]" else [f"{name}1" for name in "ABCDEFG"]
    expected = list(TYPED.values())
    if template == "[{}]":  # dates that share a column with times of day line up with them
        expected[2] += " 00:00:00"
    assert shown(book, *cells) == expected


@pytest.mark.parametrize(("first", "text"), [("dt.date(2024, 1, 2)", "2024-01-02"), ("True", "TRUE")])
def test_the_first_cells_format_does_not_spread(book, office, tmp_path, first, text):
    def assert_shown(workbook, rows):
        cells = [f"{column}{row + 1}" for row in range(rows) for column in "BCD"]
        assert shown(workbook, *cells) == [text, "1", "06:30:00"] * rows

    book.enter("A1", "2")
    book.enter("B1", py(f"[[{first}, 1, dt.time(6, 30)]] * int(data)", "A1"))
    assert_shown(book, 2)
    book.enter("A1", "3")
    assert_shown(book, 3)
    for step, rows in [("undo", 2), ("redo", 3)]:
        getattr(book.document.UndoManager, step)()
        assert_shown(book, rows)
    for suffix in (".ods", ".xlsx"):
        book.save_as(tmp_path / f"book{suffix}")
        reopened = office.open(tmp_path / f"book{suffix}")
        assert_shown(reopened, 3)
        reopened.recalculate()
        assert_shown(reopened, 3)


@pytest.mark.parametrize("is_formatted_first", [True, False])
def test_a_format_that_the_user_gave_the_first_column_does_not_spread(book, office, tmp_path, is_formatted_first):
    def format_column():
        locale = uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", "")
        book.range("A1:A9").NumberFormat = book.document.NumberFormats.addNew("D MMM", locale)

    def enter():
        book.enter("A2", py("[['day', 'count'], [dt.date(2024, 1, 2), 7]]"))
        book.enter("D1", py("repr(data.value)", "PY.RANGE(B3)"))
        book.settle()

    for step in (format_column, enter) if is_formatted_first else (enter, format_column):
        step()
    expected = shown(book, "A3", "B3", "D1")
    assert expected[:2] == ["2 Jan", "7"] and "date" not in expected[2]
    book.sheet.Rows.insertByIndex(0, 1)
    for suffix in (".ods", ".fods", ".xlsx"):
        book.save_as(tmp_path / f"book{suffix}")
        reopened = office.open(tmp_path / f"book{suffix}")
        assert (shown(reopened, "A4", "B4", "D2"), reopened.document.isModified()) == (expected, False)
        reopened.recalculate()
        assert shown(reopened, "A4", "B4", "D2") == expected


@pytest.mark.parametrize("code", ["YYYY-MM-DD", "D MMM", "HH:MM", "0%", "[$€-407]#,##0.00", "0.000", "BOOLEAN"])
def test_nor_does_any_kind_of_format_spread_in_a_later_calculation(book, office, tmp_path, code):
    def format_first_column_and_calculate(workbook, number):
        formats, locale = (
            workbook.document.NumberFormats,
            uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", ""),
        )
        key = formats.queryKey(code, locale, False)
        workbook.range("A1:A9").NumberFormat = key if key >= 0 else formats.addNew(code, locale)
        workbook.enter("F1", str(number))
        assert shown(workbook, "B1", "B2", "D1") == ["1", str(number), f"{number}.0"]

    book.enter("F1", "1")
    book.enter("A1", py("[[0.5, 1], [0.5, data.value]]", "F1"))
    book.enter("D1", py("repr(float(data.value))", "PY.RANGE(B2)"))
    book.save_as(tmp_path / "plain.ods")
    format_first_column_and_calculate(book, 2)
    format_first_column_and_calculate(office.open(tmp_path / "plain.ods"), 3)
    book.save_as(tmp_path / "formatted.ods")
    reopened = office.open(tmp_path / "formatted.ods")
    assert shown(reopened, "B1", "B2", "D1") == ["1", "2", "2.0"]
    format_first_column_and_calculate(reopened, 4)


def test_a_format_that_the_user_gave_the_whole_spill_stays(book):
    book.enter("A1", py("[[0.5, data.value]]", "F1"))
    book.settle()
    percent = 10
    book.range("A1:B1").NumberFormat = percent
    book.enter("F1", "2")
    assert shown(book, "A1", "B1") == ["50%", "200%"]


def test_the_list_of_general_cells_of_version_1(office):
    """It also names a cell with a format of its own, a plain array's cell, and places that don't exist."""
    book = office.open(Path(__file__).with_name("general_format_1.fods"))
    assert shown(book, "A1", "B1", "C1", "B2") == ["2024", "7", "50%", "1900"]


def test_the_columns_of_a_frame(warm_book):
    code = "pd.DataFrame(dict(on=pd.to_datetime(['2024-01-02', None, '2024-01-04']), paid=[True, False, True], n=3))"
    warm_book.enter("A1", py(code))
    assert shown(warm_book, "A1", "A2", "A3", "A4", "B3", "C2") == ["on", "2024-01-02", "", "2024-01-04", "FALSE", "3"]


def test_a_format_that_the_user_chose_stays(book):
    locale = uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", "")
    book.range("B2").NumberFormat = book.document.NumberFormats.addNew("D MMM", locale)
    book.enter("B1", py("[dt.date(2024, 1, 2)] * int(data)", "A1"))
    book.enter("A1", "3")
    assert shown(book, "B1", "B2", "B3") == ["2024-01-02", "2 Jan", "2024-01-02"]
    book.enter("A1", "1")
    book.settle()
    book.fill("B2", [[45293], [45293]])
    assert shown(book, "B2", "B3") == ["2 Jan", "45293"]


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_our_formats_are_still_ours_after_reopening(book, office, tmp_path, suffix):
    book.enter("B1", py("[5, 6] if data else [dt.date(2024, 1, 2), True]", "A1"))
    book.save_as(tmp_path / f"book{suffix}")
    reopened = office.open(tmp_path / f"book{suffix}")
    assert shown(reopened, "B1", "B2") == ["2024-01-02", "TRUE"]
    reopened.enter("A1", "1")
    assert shown(reopened, "B1", "B2") == ["5", "6"]


def test_a_column_of_the_usual_width_makes_room_for_a_time_of_day(book):
    columns = [book.sheet.Columns.getByIndex(index) for index in range(3)]
    columns[1].Width = 1000
    before = [column.Width for column in columns]
    book.enter("A1", py("[[dt.datetime(2024, 1, 2, 3)] * 2 + [dt.date(2024, 1, 2)]]"))
    book.settle()
    assert columns[0].Width > before[0]
    assert [column.Width for column in columns[1:]] == before[1:]


def test_our_format_goes_when_the_code_is_replaced_by_that_of_another_cell(book):
    book.enter("A1", py("7"))
    book.enter("B1", py("dt.date(2024, 1, 2)"))
    assert shown(book, "B1") == ["2024-01-02"]
    book.enter("B1", py("7"))
    assert shown(book, "B1") == ["7"]


def test_a_typed_range_sees_the_formats_at_the_end_of_a_long_column(book):
    book.enter("C1", py("' '.join({type(row[0]).__name__ for row in data})", "PY.RANGE(B250:B300)"))
    book.fill("A1", [[row] for row in range(300)])
    book.range("B1:B300").setFormulaArray(tuple((py("data > 5", f"A{row + 1}"),) for row in range(300)))
    book.settle()
    assert (book.range("B300").String, book.value("C1")) == ("TRUE", "bool")
