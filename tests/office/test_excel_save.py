"""A workbook that came from Excel goes back in Excel's format, however it is saved."""

import zipfile

import pytest
from harness import properties
from harness.book import FILTERS
from harness.excel_books import CONVERTERS, ExcelBook, Formula, Object, Picture, Py, png
from harness.excel_files import ExcelFile
from harness.python_cells import Notebook, cell

PLOT = "import matplotlib.pyplot as plt\nplt.figure(figsize=(4, 2))\nplt.plot([1, 3, 2])"
QUERY = "299a85dc-0000-47cf-88ff-786a48c5cb22"
LONG = "# a_x0041_ <&> \x0c xl('A1')\n" + "total = 1\n" * 150 + "f'{xl(%P2%)}'"
# The office's own exception for a failed save.
REFUSED = "SfxBaseModel"
LACKS_CODE = "The saved file lacks Python code"


def small_book():
    book = ExcelBook()
    book["A1"] = 20
    book["B1"] = Py("xl(%P2%) + 1", "A1", cached=21)
    return book


def test_cells_edits_and_pictures_go_back_and_come_again(office, tmp_path):
    book = ExcelBook(CONVERTERS + "rate = 100\n")
    book["A1"] = [["shop", "units"], ["north", 3], ["south", 5]]
    book.add_table("Sales", "A1:B3", query=QUERY)
    book.queries[QUERY] = "All sales"
    book.names["Bonus"] = "'It''s'!$B$1"
    book["It's!B1"] = 7
    kept = {
        "D1": Py("sales = xl(%P2%, headers=True)", "Sales[#All]", is_object=True, cached=Object("DataFrame")),
        "D2": Py("[[s, int(n) * rate] for s, n in sales.values]", cached=[["north", 300], ["south", 500]]),
        "D5": Py("int(xl(%P2%)[1].sum()) + xl(%P3%)", "_xlfn.ANCHORARRAY(D2)", "Bonus", is_object=True, cached=807),
        "D6": Py(LONG, "'It''s'!$B$1", cached="7"),
        "D7": Py("xl(%P2%)", "'Sheet1:It''s'!A1", cached=0),
        "H1": Py(PLOT, cached=Picture(png())),
        "H12": Py(PLOT + " # floating", is_object=True, cached=Object("PngImageFile", png())),
    }
    for address, content in kept.items():
        book[address] = content
    book.merge("H1:K8")
    book.link_picture("I14:L22", "Sheet1!H12", png())
    book["D8"] = Py("len(xl(%P2%))", f'_xlfn.PQSOURCE("{QUERY}")', cached=2)
    book["F1"] = Formula("SUM(_xlfn.ANCHORARRAY(D2))", cached=800)
    book["F2"] = Formula("_xlfn._DF_Python_typeName(D1)", cached="DataFrame")
    book["F3"] = Formula("COUNTA(Sales[#All])", cached=6)
    path = book.save(tmp_path / "book.xlsx")

    notebook = Notebook(office.open(path))
    notebook["B2"] = 4
    notebook["F5"] = cell("xl('B2') > 3")
    notebook["F6"] = '=PY("data * 2"; B3)'
    notebook["F7"] = '=PY.OBJECT("[1, 2, 3]")'
    notebook["F8"] = '=PY("sum(data)"; F7)'
    notebook.document.store()

    saved = ExcelFile(path)
    assert saved.initialization == book.initialization
    for address, original in kept.items():
        code = original.code.replace("_x0041_", "_x005F_x0041_").replace("\x0c", "_x000C_")
        assert saved.python(address) == (code, ",".join([str(int(original.is_object)), *original.arguments]))
    assert saved.python("D8") == ("len(xl(%P2%, headers=True))", "0,Sales[[#Headers],[#Data]]")
    assert saved.python("F5") == ("xl(%P2%) > 3", "0,B2")
    assert [saved.formula(f"F{row}") for row in (1, 2, 3)] == [
        book.sheets["Sheet1"].cells[row, 5].text for row in range(3)
    ]
    assert saved.formula("F6").startswith("ORG.PYFORCALC.ADDIN.PY(")
    assert [saved.value(address) for address in ("E2", "D5", "F1", "F6", "D1")] == [
        "400",
        "907",
        "900",
        "10",
        "#VALUE!",
    ]
    assert saved.cell("F5").get("t") == "b"
    assert saved.rich_value("D1")[1]["Python_typeName"] == "DataFrame"
    assert saved.rich_value("D5")[1]["basicValue"] == "907"
    assert saved.rich_value("H1")[0] == "_localImage"
    assert saved.rich_value("H12")[1]["Python_typeName"] == "PngImageFile"
    links = saved.xml("xl/drawings/drawing1.xml").findall(".//{*}pic")
    assert [link.find(".//{*}imageFormula").get("formula") for link in links] == ["'Sheet1'!H12"]
    assert not any(word in saved.text for word in ("PyForCalc.Scripts", "ADDIN.AT", "Python picture", "BOOLEAN"))

    notebook.book.close()
    again = Notebook(office.open(path))
    assert again["F8"] == 6
    again["B3"] = 6
    assert [again[address] for address in ("D5", "D6", "D8", "F1", "F6")] == [1007, "7", 2, 1000, 12]
    assert len(again.book.sheet.DrawPage) == 2
    assert [failure.Address for failure in again.book.failures()] == ["Sheet1.D7"]


def test_saving_changes_no_result_and_no_dynamic_array(office, tmp_path):
    book = ExcelBook()
    book["A1"] = [["shop", "units"], ["north", 3], ["south", 5], ["Total", 8]]
    book.add_table("Sales", "A1:B4", query=QUERY)
    book.queries[QUERY] = "All sales"
    book["D2"] = Py("max(0, int(xl(%P2%).units.sum()))", f'_xlfn.PQSOURCE("{QUERY}")', cached=8)
    book["E1"] = Formula("_xlfn._xlws.SORT(B2:B3)", cached=[[3], [5]], is_dynamic=True)
    book["F1"] = Formula("B2:B3*2", cached=[[6], [10]], is_dynamic=True)
    book["G1"] = Py("int(xl(%P2%)[0].sum())", "_xlfn.ANCHORARRAY(F1)", cached=16)
    part = "xl/tables/table1.xml"
    with zipfile.ZipFile(book.save(tmp_path / "plain.xlsx")) as archive:
        table = archive.read(part).replace(b'totalsRowShown="0"', b'totalsRowCount="1"')
    path = book.save(tmp_path / "book.xlsx", {part: table})
    notebook = Notebook(office.open(path))
    notebook["D1"] = '=PY("max = 10; max")'
    assert [notebook[address] for address in ("D1", "D2", "G1")] == [10, 8, 16]
    notebook.document.store()
    assert "Sheet1.D1: only Python for Calc can compute it" in office.take_new_log()
    assert [ExcelFile(path).cell(address).get("cm") for address in ("E1", "F1")] == ["1", "1"]
    notebook.book.close()
    again = Notebook(office.open(path))
    assert [again[address] for address in ("D1", "D2", "G1")] == [10, 8, 16]
    assert again.book.failures() == []


def test_every_way_of_saving_and_no_other_workbook(office, book, tmp_path):
    notebook = Notebook(office.open(small_book().save(tmp_path / "book.xlsm")))
    notebook["A1"] = 30
    notebook.document.store()
    assert "macroEnabled" in ExcelFile(tmp_path / "book.xlsm").text

    notebook = notebook.reopened(tmp_path / "between.ods")
    notebook.book.save_as(tmp_path / "copy.xlsx")
    notebook.document.storeAsURL((tmp_path / "as.xlsx").as_uri(), properties(FilterName=FILTERS[".xlsx"]))
    for name in ("book.xlsm", "copy.xlsx", "as.xlsx"):
        saved = ExcelFile(tmp_path / name)
        assert (saved.python("B1"), saved.value("B1")) == (("xl(%P2%) + 1", "0,A1"), "31")
    assert not notebook.document.isModified()

    locked = tmp_path / "locked.xlsx"
    notebook.document.storeToURL(locked.as_uri(), properties(FilterName=FILTERS[".xlsx"], Password="secret"))
    assert "Excel can't run" in office.take_new_log()
    assert Notebook(office.open(locked, Password="secret"))["B1"] == 31

    assert office.service("com.sun.star.comp.oox.xls.ExcelFilter").ImplementationName.startswith("com.sun.star.")
    book.enter("A1", cell("1 + 1"))
    book.save_as(tmp_path / "native.xlsx")
    assert ExcelFile(tmp_path / "native.xlsx").formula("A1").startswith("ORG.PYFORCALC.ADDIN.CELL(")


def test_a_failed_save_leaves_the_old_file(office, tmp_path):
    path = small_book().save(tmp_path / "book.xlsx")
    before = path.read_bytes()
    notebook = Notebook(office.open(path))
    notebook["A1"] = 30
    notebook.book.settle()
    notebook.document.DocumentProperties.UserDefinedProperties.setPropertyValue("PyForCalc.Scripts", "version=1")
    with pytest.raises(Exception, match=REFUSED):
        notebook.document.store()
    assert "damaged" in office.take_new_log()
    assert path.read_bytes() == before
    assert notebook.document.isModified()


def test_code_that_would_crash_calcs_filter_is_refused(office, tmp_path):
    book = small_book()
    book["A2"] = Py("# " + "long " * 100_000 + "\n1", cached=1)
    notebook = Notebook(office.open(book.save(tmp_path / "book.xlsx")))
    with pytest.raises(Exception, match=REFUSED):
        notebook.book.save_as(tmp_path / "copy.xlsx")
    assert "Sheet1.A2 is too long" in office.take_new_log()


def test_code_that_could_not_be_converted_goes_back(office, tmp_path):
    book = small_book()
    book["H1"] = [["n"], [3]]
    book.add_table("Sales", "H1:H2")
    kept = {
        # It has more pieces than a formula can have.
        "C1": Py("# _x é " + "a\x0c" * 5000 + "\nxl(%P2%)", "$A$1", is_object=True, cached=20),
        "D1": Py("[111, 222]", cached=[[111], [222]]),
        "E1": Py(
            "[xl(%P2%), xl(%P3%), xl(%P4%)]", "_xlfn.ANCHORARRAY(D1)", "Sales[#All]", "Sales[]", cached=[[1], [2]]
        ),
    }
    for address, content in kept.items():
        book[address] = content
    book.protect(password_hash="CC1A")
    path = book.save(tmp_path / "book.xlsx")
    notebook = Notebook(office.open(path))
    notebook.document.store()
    notebook.reopened(tmp_path / "between.ods").book.save_as(tmp_path / "copy.xlsx")
    for saved in map(ExcelFile, (path, tmp_path / "copy.xlsx")):
        for address, original in kept.items():
            arguments = ",".join([str(int(original.is_object)), *original.arguments])
            assert saved.python(address) == (original.code.replace("\x0c", "_x000C_"), arguments)
        assert saved.cell("D1").find("{*}f").get("ref") == "D1:D2"
        assert "PyForCalc.Unconverted" not in saved.text
    assert "lacks" not in office.take_new_log()


def test_code_that_could_not_be_read_is_not_saved_over_and_each_save_says_so(office, tmp_path):
    path = small_book().save(tmp_path / "damaged.xlsx", {"xl/python.xml": "<python"})
    before = path.read_bytes()
    notebook = Notebook(office.open(path))
    notebook["A1"] = 30
    with pytest.raises(Exception, match=REFUSED):
        notebook.document.store()
    assert "Save under another name" in office.take_new_log()
    options = properties(FilterName=FILTERS[".xlsx"])
    notebook.document.storeAsURL((tmp_path / "other.xlsx").as_uri(), options)
    assert LACKS_CODE in office.take_new_log()
    with pytest.raises(Exception, match=REFUSED):
        notebook.document.storeAsURL(path.as_uri(), options)
    assert path.read_bytes() == before
    assert LACKS_CODE not in office.take_new_log()
    notebook = notebook.reopened(tmp_path / "other.ods")
    assert LACKS_CODE in office.take_new_log()
    notebook.document.store()
    assert LACKS_CODE in office.take_new_log()
