"""describe_workbook, read_range and find, on one shared workbook."""

import json

import pytest
from cli_support import formula, py

LONG_TEXT = "".join(f"{number}😀" for number in range(8000))
LONG_CODE = "len('" + "x" * 900 + "' + \"" + "y" * 900 + '")'
WIDE = [[row * 1000 + column for column in range(120)] for row in range(60)]
TALL = [["n", "label"]] + [[row, f"row {row}"] for row in range(2500)]
TABLE = "[['k', 'v'], ['a', 1], ['b', 2]]"
FORMATTED_BLANK = '<table:table-cell table:style-name="shaded"/>'
SHADED = """<office:styles><style:style style:name="shaded" style:family="table-cell"><style:table-cell-properties
xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0" fo:background-color="#ff0000"/>
</style:style></office:styles>"""
BASE = 'table:base-cell-address="$Sheet1.$A$1"'
NAMES = f"""<table:calculation-settings><table:null-date table:date-value="1904-01-01"/></table:calculation-settings>
<table:named-expressions>
<table:named-range table:name="Amounts" {BASE} table:cell-range-address="$Sheet1.$C$2:.$C$3"/>
<table:named-range table:name="Through" {BASE} table:cell-range-address="$Sheet1.$A$1:$Kinds.$A$2"/>
<table:named-expression table:name="Rate" {BASE} table:expression="of:=1+2"/>
</table:named-expressions>"""


def literal(text):
    return '"' + text.replace('"', '""') + '"'


def blanks(count):
    return f'<table:table-cell table:number-columns-repeated="{count}"/>'


@pytest.fixture(scope="module")
def client(module_user, module_serve):
    sales = [
        ["Region", "Day", "Amount", "Paid"],
        ["North", formula("DATE(2024;3;1)", "date"), 10.5, formula("TRUE()", "logical")],
        ["Süd", formula("DATE(2024;3;2)", "date"), 7, formula("FALSE()", "logical")],
    ]
    kinds = [
        [0.1 + 0.2, 2**53, 1e300, None, formula('""'), "=1+1"],
        [formula("1/0"), "#DIV/0!", py("float('nan')"), formula("D2"), formula("CHAR(-1)")],
        [
            formula("0.5", "date"),
            formula("0.4375", "time"),
            formula("-1.5", "time"),
            formula("1E+20", "date"),
            formula("EDATE([.A3];1)"),
        ],
        ["2024-03-01", py("'a' + chr(0xD800)"), formula("ORG.PYFORCALC.ADDIN.RANGE([$Sheet1.A1:.D3])")],
    ]
    joined = "&".join(map(literal, (LONG_CODE[:950], LONG_CODE[950:])))
    code = [[py(TABLE), None, py("{}['key']"), formula(f"ORG.PYFORCALC.ADDIN.PY({joined})")]]
    sheets = {
        "Kinds": kinds,
        "It's v1.2": [[FORMATTED_BLANK], [None, "inside"]],
        "Code": code,
        "Wide": WIDE,
        "Tall": TALL,
        "Long": [[LONG_TEXT, "short"]],
        "Empty": [[None]],
        "Many": [[py(f"{row}  # {'padding ' * 20}")] for row in range(200)],
        "Sparse": [["near"]] + [[None]] * 400 + [[blanks(16000), "far away"]],
    }
    return module_serve(module_user.book(sales, head=SHADED, settings=NAMES, **sheets))


def values(client, address):
    return client.call("read_range", range=address)["values"]


def pages(client, tool, **arguments):
    while arguments:
        reply = client.call(tool, **arguments)
        assert len(json.dumps(reply, ensure_ascii=False)) < 40_000
        yield reply
        arguments = reply.get("next")


def found(client, text, **options):
    return [match["cell"] for page in pages(client, "find", text=text, **options) for match in page["matches"]]


@pytest.mark.parametrize(
    ("address", "meaning"),
    [
        ("Sheet1.A1:B2", "Sheet1.A1:B2"),
        (" =sheet1!$a$1:b$2 ", "Sheet1.A1:B2"),
        ("$Sheet1.B2:$Sheet1.A1", "Sheet1.A1:B2"),
        ("c3", "Sheet1.C3"),
        ("A:C", "Sheet1.A1:C3"),
        ("Sheet1!2:3", "Sheet1.A2:D3"),
        ("B2:C", "Sheet1.B2:C3"),
        ("'It''s v1.2'!B2", "'It''s v1.2'.B2"),
        ("It's v1.2.B2", "'It''s v1.2'.B2"),
        ("amounts", "Sheet1.C2:C3"),
        ("Sheet1", "Sheet1.A1:D3"),
    ],
)
def test_addresses(client, address, meaning):
    assert client.call("read_range", range=address)["range"] == meaning


@pytest.mark.parametrize("address", ["Nowhere.A1", "A0", "A", "A1:B2:C3", "A99999999999", "Sheet1.A1:Kinds.A2", ""])
def test_a_wrong_address_lists_the_sheets(client, address):
    assert "The sheets are: Sheet1, Kinds, 'It''s v1.2', Code" in client.failure("read_range", range=address)


@pytest.mark.parametrize("name", ["Through", "Rate"])
def test_a_name_must_be_one_block(client, name):
    assert "not of one block" in client.failure("read_range", range=name)


def test_values_are_typed(client):
    reply = client.call("read_range", range="A:D")
    assert reply["values"][1:] == [["North", "2024-03-01", 10.5, True], ["Süd", "2024-03-02", 7, False]]
    assert (reply["has_header"], reply["column_types"]) == (True, ["text", "date", "number", "boolean"])
    assert "note" not in reply


def test_awkward_values_stay_apart(client):
    numbers, errors, dates, texts = values(client, "Kinds.A1:F4")
    assert numbers == [0.1 + 0.2, 2**53, 1e300, None, None, "=1+1"]
    assert errors[:5] == [
        {"error": "#DIV/0!"},
        "#DIV/0!",
        {"error": "#NUM!"},
        {"error": "Err:522"},
        {"error": "Err:502"},
    ]
    assert dates[:4] == ["1904-01-01T12:00:00", "10:30:00", "-PT36H00M00S", 1e20]
    assert texts[:3] == [{"text": "2024-03-01"}, "a\ufffd", {"handle": "Range Sheet1.A1:D3"}]


def test_formulas_are_shown_as_written(client):
    reply = client.call("read_range", range="Code", formulas=True)
    assert [row[:2] for row in reply["values"]] == [["k", "v"], ["a", 1], ["b", 2]]
    spill = {"cell": "Code.A1", "formula": f'=PY("{TABLE}")', "spill": "Code.A1:B3"}
    assert reply["formulas"] == [
        spill,
        {"cell": "Code.C1", "formula": "=PY(\"{}['key']\")"},
        {"cell": "Code.D1", "formula": f"=PY({literal(LONG_CODE)})"},
    ]
    assert reply["python_errors"] == [{"cell": "Code.C1", "error": "KeyError: 'key' (line 1)"}]
    assert client.call("read_range", range="Code.B3", formulas=True)["formulas"] == [spill]
    others = {each["formula"] for each in client.call("read_range", range="Kinds", formulas=True)["formulas"]}
    assert {"=PY.RANGE($Sheet1.A1:D3)", "=EDATE(A3;1)"} <= others


def test_pages_reach_every_row(client):
    all_pages = list(pages(client, "read_range", range="Tall.A:B"))
    assert (all_pages[0]["rows"], all_pages[0]["tail"]) == (len(TALL), TALL[-3:])
    assert len(all_pages) > 1
    assert [row for page in all_pages for row in page["values"]] == TALL
    assert "2501 rows" in client.failure("read_range", range="Tall.A:B", row_offset=2501)


def test_pages_reach_every_column(client):
    cells = [cell for page in pages(client, "read_range", range="Wide") for row in page["values"] for cell in row]
    assert sorted(cells) == [cell for row in WIDE for cell in row]


def test_pages_reach_every_formula(client):
    cells = [
        each["cell"] for page in pages(client, "read_range", range="Many", formulas=True) for each in page["formulas"]
    ]
    assert cells == [f"Many.A{row}" for row in range(1, 201)]


def test_long_text_is_cut_and_can_be_read_whole(client):
    reply = client.call("read_range", range="Long")
    assert "text_offset" in reply["note"]
    part = reply["values"][0][0]
    text = part["text"]
    while "next_text_offset" in part:
        part = client.call("read_range", range="Long.A1", text_offset=part["next_text_offset"])["values"][0][0]
        text += part["text"]
    assert text == LONG_TEXT


def test_describe(client):
    reply = client.call("describe_workbook")
    sheets = {sheet["name"]: sheet for sheet in reply["sheets"]}
    assert sheets["Sheet1"]["used_range"] == "Sheet1.A1:D3"
    assert sheets["Sheet1"]["fields"][1] == {"column": "B", "header": "Day", "type": "date"}
    assert sheets["It's v1.2"]["used_range"] == "'It''s v1.2'.B2"
    assert sheets["Empty"] == {"name": "Empty", "rows": 0, "columns": 0}
    assert "70 columns are left out" in sheets["Wide"]["note"]
    assert {"name": "Amounts", "range": "Sheet1.C2:C3"} in reply["named_ranges"]
    assert {"name": "Rate", "expression": "1+2"} in reply["named_ranges"]
    failed = reply["python_cells"][0]
    assert (failed["cell"], failed["error"]) == ("Code.C1", "KeyError: 'key' (line 1)")
    assert "{}['key']" in failed["traceback"]
    assert (reply["python_cell_count"], reply["python_error_count"]) == (206, 1)


def test_describe_pages_reach_every_python_cell(client):
    cells, arguments = [], [{}]
    while arguments:
        reply = client.call("describe_workbook", **arguments[0])
        cells += [cell["cell"] for cell in reply["python_cells"]]
        arguments = reply.get("next")
    assert len(cells) == len(set(cells)) == 206


@pytest.mark.parametrize(
    ("text", "options", "cells"),
    [
        ("SÜD", {}, ["Sheet1.A3"]),
        ("SÜD", {"match_case": True}, []),
        ("2024-03", {}, ["Sheet1.B2", "Sheet1.B3", "Kinds.A4"]),
        ("10.50", {"range": "Sheet1"}, ["Sheet1.C2"]),
        ("row 7", {"whole_cell": True}, ["Tall.B9"]),
        ("#div/0", {"range": "Kinds"}, ["Kinds.A2", "Kinds.B2"]),
        ("N.rth", {"range": "Sheet1"}, []),
        ("date(", {"range": "Sheet1"}, ["Sheet1.B2", "Sheet1.B3"]),
        ("date(", {"range": "Sheet1", "in": "values"}, []),
        ("=1+1", {"range": "Kinds", "in": "formulas"}, []),
        ("PY(\"[['k'", {"range": "Code"}, ["Code.A1"]),
        ("PY.TEXTS", {"range": "Code"}, []),
        ("far away", {}, ["Sparse.WQK402"]),
    ],
)
def test_find(client, text, options, cells):
    assert found(client, text, **options) == cells


def test_find_pages_reach_every_match(client):
    assert found(client, "row 2", range="Tall") == [f"Tall.B{n + 2}" for n in range(2500) if str(n).startswith("2")]
