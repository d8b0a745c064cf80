"""A workbook as people keep them, and arguments as models send them."""

import pytest
from cli_support import formula, script_head

SCRIPT = "".join(f"v{number}={number};" for number in range(2500))
LOCAL_NAME = """<table:named-expressions><table:named-range table:name="Mine" table:base-cell-address="$Q1.$A$1"
table:cell-range-address="$Q1.$B$1"/></table:named-expressions>"""
DATABASE = """<table:database-ranges>
<table:database-range table:name="Sales" table:target-range-address="Sheet1.A4:Sheet1.B6"/></table:database-ranges>"""
TABLE = [["Day", "Amount"], ["2024-03-01", 1.5], ["2024-03-02", 2]]


@pytest.fixture(scope="module")
def client(module_user, module_serve):
    days = [formula(f"DATE(2024;3;{day})", "date") for day in (1, 2)]
    report = [["Sales report"], [None, "in euros"], [None], TABLE[0], [days[0], 1.5], [days[1], 2]]
    sheets = {"Notes": [["Title"], [1, 2], [3, 4]], "Years ": [["Item", 2024], ["x", 1]], "Q1": [[5, 6]]}
    book = module_user.book(report, head=script_head(SCRIPT), **sheets)
    end = "</table:table></office:spreadsheet>"
    book.write_text(book.read_text().replace(end, f"{LOCAL_NAME}</table:table>{DATABASE}</office:spreadsheet>"))
    return module_serve(book)


def values(client, address):
    return client.call("read_range", range=address)["values"]


def test_a_table_is_found_below_its_titles(client):
    report, notes, *_ = client.call("describe_workbook")["sheets"]
    assert (report["used_range"], report["table_range"]) == ("Sheet1.A1:B6", "Sheet1.A4:B6")
    assert [(field["header"], field["type"]) for field in report["fields"]] == [("Day", "date"), ("Amount", "number")]
    assert "table_range" not in notes


def test_a_sheet_named_like_a_cell_is_not_taken_for_the_cell(client):
    assert "Write 'Q1' with the single quotes" in client.failure("read_range", range="Q1")
    assert [values(client, address) for address in ("'Q1'", "Q1!A1", "Sheet1.Q1")] == [[[5, 6]], [[5]], [[None]]]


def test_database_ranges_and_the_names_of_one_sheet(client):
    sales, mine = client.call("describe_workbook")["named_ranges"]
    assert sales == {"name": "Sales", "range": "Sheet1.A4:B6"}
    assert (mine["name"], mine["sheet"]) == ("Mine", "Q1")
    assert (values(client, "sales"), values(client, "Q1!Mine")) == (TABLE, [[6]])
    advice = client.failure("read_range", range="Mine").split("as in ")[1].split(". ")[0]
    assert values(client, advice) == [[6]]


def test_a_long_script_comes_in_pages(client):
    pages = [client.call("describe_workbook")]
    while "next" in pages[-1]:
        pages.append(client.call("describe_workbook", **pages[-1]["next"][0]))
    assert len(pages) > 2
    assert "".join(page["initialization_script"] for page in pages) == SCRIPT


def test_the_next_page_is_of_the_same_workbook(client):
    assert client.call("read_range", range="Sales", max_rows=1, workbook="book")["next"]["workbook"] == "book"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("1,200.50", "like numbers"),
        ("-15%", "like numbers"),
        ("2024-03-01 10:30", "like dates"),
        ("2024-03-01T10:30:00Z", "like dates"),
        ("3/1/2024", "like dates"),
        ("007", None),
        ("3 PM or so", None),
    ],
)
def test_a_write_says_what_stays_text_and_that_it_is_unsaved(client, text, warning):
    note = client.call("write_range", range="Notes.A9", values=[[text]], overwrite=True)["note"]
    assert values(client, "Notes.A9") == [[text]]
    assert "save_workbook" in note
    assert warning in note if warning else "as text" not in note


def test_a_sheet_of_years_with_a_space_after_its_name(client):
    sheet = client.call("describe_workbook")["sheets"][2]
    assert [field["first"] for field in sheet["fields"]] == values(client, sheet["name"])[0] == ["Item", 2024]


@pytest.mark.parametrize(
    ("text", "result", "is_noted"),
    [
        ("=SUM(A2:A3*B2:B3)", 2, True),
        ("=max(len(Notes!A1:A3))", 1, True),
        ("=SUM(IF(A2:A3 > 2, B2:B3, 0))", 0, True),
        ("=A2:A3", 1, True),
        ("=TRANSPOSE(A2:B3)", 1, True),
        ("=SUMPRODUCT((A2:A3>2)*B2:B3)", 4, False),
        ("=IF(SUM(A2:A3)>0, 2*MAX(B2:B3), 0)", 8, False),
        ('=COUNTIF(A2:A3, ">2")&"1:2"', "11:2", False),
    ],
)
def test_a_formula_that_would_need_an_array_is_noted(client, text, result, is_noted):
    reply = client.call("write_range", range="Notes.D2", values=[[{"formula": text}]], overwrite=True)
    assert (reply["result"]["values"], "no array formulas" in reply["note"]) == ([[result]], is_noted)


@pytest.mark.parametrize(("number", "is_noted"), [(1234567890123456, True), (999999999999999, False)])
def test_a_number_that_saving_would_round_is_noted(client, number, is_noted):
    note = client.call("write_range", range="Notes.A9", values=[[number]], overwrite=True)["note"]
    assert ("15 digits" in note) == is_noted
