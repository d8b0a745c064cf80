"""Saving in place a file that Calc can't keep whole."""

import zipfile

import openpyxl
from openpyxl.worksheet.table import Table, TableStyleInfo


def write_from_excel(path, formulas=(), has_table=False):
    """`formulas` go down from D1, each with the result that Excel saved."""
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [["item", "price"], ["tea", 2], ["jam", 3]]:
        sheet.append(row)
    for row, (formula, _) in enumerate(formulas, 1):
        sheet.cell(row, 4, "=" + formula)
    if has_table:
        sheet.add_table(Table(displayName="Prices", ref="A1:B3", tableStyleInfo=TableStyleInfo("TableStyleMedium9")))
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    cells = parts["xl/worksheets/sheet1.xml"].replace("<v/>", "<v></v>").replace("<v />", "<v></v>")
    for _, result in formulas:
        cells = cells.replace("<v></v>", f"<v>{result}</v>", 1)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in {**parts, "xl/worksheets/sheet1.xml": cells}.items():
            archive.writestr(name, text)
    return path


def test_changed_results_are_named_until_an_edit_replaces_them(user, serve):
    path = write_from_excel(user.work / "book.xlsx", [("_xlfn.NEWEST(B2)", 7), ("B2+B3", 6), ("B2*2", 4)])
    before, client = path.read_bytes(), serve(path)
    client.call("write_range", range="F1", values=[[1]])
    message = client.failure("save_workbook")
    assert "change 2 results" in message and "Sheet.D1 from 7 to #NAME?; Sheet.D2 from 6 to 5" in message
    assert "`path`" in message and client.call("save_workbook", path="copy.xlsx")["is_copy"]
    assert path.read_bytes() == before
    client.call("write_range", range="D1", values=[[7]], overwrite=True)
    client.call("write_range", range="B2", values=[[10]], overwrite=True)
    client.call("save_workbook")
    assert [cell.value for cell in openpyxl.load_workbook(path, data_only=True).active["D"]] == [7, 13, 20]


def test_the_clock_is_no_loss(user, serve):
    client = serve(write_from_excel(user.work / "book.xlsx", [("TODAY()", 40000), ("D1+1", 40001)]))
    assert not client.call("save_workbook")["is_copy"]


def test_dropped_parts_need_consent_in_the_users_office(desk, tmp_path):
    path = write_from_excel(tmp_path / "book.xlsx", has_table=True)
    before, chat = path.read_bytes(), desk.assistant()
    desk.office.open(path)
    result = chat.result("save_workbook")
    if result["isError"]:
        assert "drop table styles" in result["content"][0]["text"] and path.read_bytes() == before
        assert "lacks the original's table styles" in chat.call("save_workbook", path="copy.xlsx")["note"]
        chat.call("save_workbook", accept_losses=True)
        chat.call("save_workbook")
    # Later versions of Calc keep the style.
    style = openpyxl.load_workbook(path).active.tables["Prices"].tableStyleInfo
    assert result["isError"] == (style is None or not style.name)


def test_a_flat_file_is_saved_in_place(user, serve):
    path = user.book([[1]])
    client = serve(path)
    client.call("write_range", range="B1", values=[["added"]])
    assert client.call("save_workbook") == {"path": str(path), "is_copy": False}
    assert "<text:p>added</text:p>" in path.read_text()
