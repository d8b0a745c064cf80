"""A workbook that is marked as from Excel: its order, its results and the fields of its objects."""

from harness import NUM
from harness.python_cells import Notebook, cell

REMOVABLE = 128
SCRIPT = """import pandas as pd
import not_installed as sns
import excel
excel.set_xl_array_conversion(excel.convert_to_dataframe)
"""


def test_a_workbook_from_excel_keeps_its_rules(book):
    book.document.DocumentProperties.UserDefinedProperties.addProperty("PyForCalc.FromExcel", REMOVABLE, "version=1")
    sheet = Notebook(book)
    sheet.set_script(SCRIPT)
    sheet["A1"] = [["item", "units"], ["pen", "3"], ["", "5"], ["ink", ""]]
    sheet["D1"] = cell("rate")
    sheet["D2"] = cell("rate = 2")
    sheet["D3"] = cell("sales = xl('A1:B4', True)", holds_object=True)
    sheet["D4"] = cell("{'total': sales.units.sum() * rate}")
    sheet["D5"] = cell("sns.boxplot(sales)")
    sheet["D6"] = cell("xl('query:Sales', query='1-2')")
    sheet["D7"] = cell("plt.plot(sales.units)", holds_object=True)
    sheet["F8"] = cell("sales[1:]")
    sheet["J1"] = '=PY.CALL("excel.field";D4;"total")'
    sheet["J2"] = '=PY.CALL("excel.field";D3;"arrayPreview")'
    sheet["N1"] = '=PY.CALL("excel.field";D7;"image")'
    assert sheet["F8"] == [["", "item", "units"], [1, 0, 5], [2, "ink", NUM]]
    assert sheet["J1"] == 16
    assert sheet["J2"] == [["", "item", "units"], [0, "pen", 3], [1, 0, 5], [2, "ink", 0]]
    assert book.sheet.DrawPage.Count == 1
    assert "Excel's order applies" in sheet.why("D1")
    assert "No module named 'not_installed'" in sheet.why("D5")
    assert "Power Query source 'Sales'" in sheet.why("D6")

    sheet["B4"] = "1"
    assert sheet["J1"] == 18
    assert sheet["J2"][-1] == [2, "ink", 1]
