"""render_range, and the layout that reads show."""

import base64
import io
import json

import openpyxl
import pytest
import uno
from chat_support import text_of
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from PIL import Image

RED, GREEN, WHITE = (255, 0, 0), (0, 255, 0), (255, 255, 255)
BARS = (0, 0, 255)


def write_report(path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Report"
    for row in [["Region", "Amount"], ["north", 3], ["south", 5], ["secret", 1], ["Total"]]:
        sheet.append(row)
    sheet["A1"].font = Font(name="Calibri", size=11, bold=True, color="FF0000")
    sheet["B2"].number_format = "0.00"
    sheet["B3"].comment = Comment("checked", "Jo")
    sheet.merge_cells("A5:B5")
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["C"].hidden = True
    sheet["D1"] = "x"
    chart = BarChart()
    chart.title = "Sales"
    chart.add_data(Reference(sheet, 2, 1, 2, 3), titles_from_data=True)
    chart.series[0].graphicalProperties.solidFill = "0000FF"
    sheet.add_chart(chart, "E2")
    sheet.print_area = "A1:B2"
    for name in ("Far", "Grid", "Mirrored"):
        far = book.create_sheet(name)
        far.print_options.gridLines = name == "Grid"
        far.sheet_view.rightToLeft = name == "Mirrored"
        far["Z500"].fill, far["AB503"].fill = (PatternFill("solid", fgColor=color) for color in ("FF0000", "00FF00"))
        far["AB503"] = " "
    book.save(path)
    return path


@pytest.fixture(scope="module")
def client(module_user, module_serve):
    return module_serve(write_report(module_user.work / "report.xlsx"))


def rendered(client, address):
    result = client.result("render_range", range=address)
    assert not result["isError"] and "structuredContent" not in result, text_of(result)
    (picture,) = [part for part in result["content"] if part["type"] == "image"]
    return json.loads(text_of(result)), Image.open(io.BytesIO(base64.b64decode(picture["data"]))).convert("RGB")


def share_of(color, image):
    return list(image.getdata()).count(color) / image.width / image.height


@pytest.mark.parametrize("sheet", ["Far", "Grid", "Mirrored"])
def test_a_picture_is_cropped_to_its_range(client, sheet):
    reply, image = rendered(client, f"{sheet}.Z500:AB503")
    assert reply == {"range": f"{sheet}.Z500:AB503"}
    left, right = (image.width - 5, 4) if sheet == "Mirrored" else (4, image.width - 5)
    corners = [image.getpixel((x, y)) for y in (4, image.height - 5) for x in (left, right)]
    assert corners == [RED, WHITE, WHITE, GREEN]


def test_a_sheet_comes_with_its_chart_and_a_large_one_is_cut(client):
    reply, image = rendered(client, "Report")
    assert "note" not in reply and share_of(BARS, image) > 0.05
    assert share_of(BARS, rendered(client, "Report.A1:B5")[1]) == 0
    reply, image = rendered(client, "Far")
    assert "Far.A1:AB503 is too large" in reply["note"] and 1400 < min(image.size) <= max(image.size) <= 1560
    assert "hidden" in client.failure("render_range", range="Report.A4")


def test_looking_changes_nothing_in_the_users_office(desk, tmp_path):
    book, chat = desk.office.open(write_report(tmp_path / "report.xlsx")), desk.assistant()
    document = book.document
    document.CurrentController.select(book.range("B2:B3"))
    areas = document.Sheets[0].PrintAreas
    assert share_of(BARS, rendered(chat, "Report")[1]) > 0.05
    chat.call("read_range", range="Report", layout=True)
    chat.call("describe_workbook")
    assert not document.isModified() and not document.UndoManager.isUndoPossible()
    assert document.CurrentSelection.AbsoluteName == "$Report.$B$2:$B$3"
    assert document.Sheets[0].PrintAreas == areas


def test_reads_show_the_layout(client):
    assert "layout" not in client.call("read_range", range="Report")
    layout = client.call("read_range", range="Report", layout=True)["layout"]
    assert {"cells": ["A1"], "bold": True, "font_color": "#FF0000"} in layout["formats"]
    assert {"cells": ["B2"], "number_format": "0.00"} in layout["formats"]
    assert layout["comments"] == [{"cell": "B3", "text": "checked"}]
    assert (layout["merged"], layout["hidden_rows"], layout["hidden_columns"]) == (["A5:B5"], ["4:4"], ["C:C"])
    (chart,) = layout["charts"]
    assert (chart["type"], chart["title"], chart["over"][:10]) == ("column", "Sales", "Report.E2:")
    assert chart["data"][-1].endswith(":B3")
    report, far, *_ = client.call("describe_workbook")["sheets"]
    counts = {"charts": 1, "comments": 1, "hidden_rows": 1, "hidden_columns": 1, "merged_cells": True}
    assert (report["also_has"], far.get("also_has")) == (counts, None)


def test_reads_show_pivot_tables(desk):
    book, chat = desk.office.open(), desk.assistant()
    book.fill("A1", [["Region", "Amount"], ["north", 3], ["south", 5]])
    tables = book.document.Sheets[0].DataPilotTables
    pivot = tables.createDataPilotDescriptor()
    pivot.SourceRange = book.range("A1:B3").RangeAddress
    for index, role in enumerate(["ROW", "DATA"]):
        pivot.DataPilotFields[index].Orientation = uno.Enum("com.sun.star.sheet.DataPilotFieldOrientation", role)
    tables.insertNewByName("Totals", book.document.Sheets[0].getCellByPosition(4, 0).CellAddress, pivot)
    (found,) = chat.call("read_range", range="A1", layout=True)["layout"]["pivot_tables"]
    assert (found["name"], found["source"]) == ("Totals", "Sheet1.A1:B3")
    assert (found["rows"], found["values"]) == (["Region"], ["sum of Amount"])


def test_a_chart_from_a_file_is_drawn_with_the_cells_of_now(user, serve):
    client = serve(write_report(user.work / "report.xlsx"))
    assert share_of(BARS, rendered(client, "Report")[1]) > 0.05
    client.call("write_range", range="Report.B2:B3", values=[[0], [0]], overwrite=True)
    assert share_of(BARS, rendered(client, "Report")[1]) < 0.001
