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
