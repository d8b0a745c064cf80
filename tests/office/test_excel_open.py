"""Python in Excel workbooks compute on opening."""

import zipfile
from urllib.parse import quote

import pytest
from harness import NAME, VALUE, interpreter, properties
from harness.excel_books import CONVERTERS, ExcelBook, Formula, Object, Picture, Py, png
from harness.python_cells import Notebook

PLOT = "import matplotlib.pyplot as plt\nplt.figure(figsize=(4, 2))\nplt.plot([1, 3, 2])"
SAVED = "It shows the result saved in the file"
SHEET = "xl/worksheets/sheet1.xml"
QUERY = "299a85dc-0000-47cf-88ff-786a48c5cb22"


def sales_book(**options):
    book = ExcelBook(**options)
    book["A1"] = [["shop", "units"], ["north", 3], ["south", 5]]
    book.add_table("Sales", "A1:B3", query=QUERY)
    book.queries[QUERY] = "All sales"
    book["D1"] = Py("sales = xl(%P2%, headers=True)", "Sales[#All]", is_object=True, cached=Object("DataFrame"))
    book["D2"] = Py("[int(n) * 2 for n in sales.units]", cached=[[6], [10]])
    book["E1"] = Py("int(sales.units.sum())", cached=8)
    book["E2"] = Formula("E1+1", cached=9)
    return book


def opened(office, book, path, **options):
    return Notebook(office.open(book.save(path, **options)))


def shapes(notebook, address="A1"):
    notebook.book.settle()
    return list(notebook.range(address).Spreadsheet.DrawPage)


def is_untouched(notebook):
    return not notebook.document.isModified() and not notebook.document.UndoManager.isUndoPossible()


def test_every_kind_of_reference_stays_live(office, tmp_path):
    book = sales_book(initialization=CONVERTERS + "rate = 100")
    book.names |= {"Bonus": "'It''s'!$B$1", "Doubled": "_xlfn.ANCHORARRAY(Sheet1!$D$2)"}
    book["It's!B1"] = 7
    book["It's!A1"] = Py(
        '# xl(%P2%)\nf"{xl(%P2%)} %P3% {xl(%P3%)[0].sum()} {xl(%P4%)} {len(xl(%P5%))} {len(sales) * rate}"',
        *("Sheet1!$B$2", "_xlfn.ANCHORARRAY(Sheet1!D2)", "Bonus", "Sales[]"),
    )
    book["F1"] = Py("int(xl(%P2%).units.max())", f'_xlfn.PQSOURCE("{QUERY}")')
    book["F2"] = Formula("SUM(_xlfn.ANCHORARRAY(D2))+COUNTA(Sales[#All])+SUM(Doubled)", cached=-1)
    book["F3"] = Formula("_xlfn._DF_Python_typeName(D1)", cached="old")
    book["G2"] = Formula("_xlfn.ANCHORARRAY(D2)", cached=[[0], [0], [0]], is_dynamic=True)
    book["I2"] = Formula('_FV(D1,"arrayPreview")', is_dynamic=True)
    notebook = opened(office, book, tmp_path / "sales.xlsm")
    assert is_untouched(notebook)
    assert notebook["It's.A1"] == "3 %P3% 16 7 2 200"
    assert [notebook[address] for address in ("E2", "F1", "F2", "F3", "G2")] == [9, 5, 38, "DataFrame", [[6], [10]]]
    assert notebook["I2"] == [["", "shop", "units"], [0, "north", 3], [1, "south", 5]]

    notebook.book.sheet.Rows.insertByIndex(0, 1)
    notebook["B3"] = 13
    assert (notebook["It's.A1"], notebook["E3"], notebook["G3"]) == ("13 %P3% 36 7 2 200", 19, [[26], [10]])
    assert notebook.reopened(tmp_path / "sales.ods")["E3"] == 19


def test_the_older_layout_gets_excels_initialization_even_if_the_file_is_not_local(office, tmp_path):
    book = sales_book(is_older_layout=True)
    book["F1"] = Py("warnings.__name__")
    with zipfile.ZipFile(tmp_path / "outer.zip", "w") as outer:
        outer.write(book.save(tmp_path / "old.xlsx"), "old.xlsx")
    remote = office.open_url(f"vnd.sun.star.zip://{quote((tmp_path / 'outer.zip').as_uri(), safe='')}/old.xlsx")
    for notebook in map(Notebook, (remote, office.open(tmp_path / "old.xlsx", AsTemplate=True))):
        assert (notebook["E2"], notebook["F1"]) == (9, "warnings")


def test_a_spill_whose_other_cells_have_empty_formulas_is_whole(office, tmp_path):
    path = sales_book().save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read(SHEET).replace(b'<c r="D3">', b'<c r="D3"><f ca="1"/>')
    notebook = opened(office, sales_book(), tmp_path / "volatile.xlsx", replacing={SHEET: sheet})
    notebook["B3"] = 6
    assert notebook["D2"] == [[6], [12]]


def test_a_protected_sheet_computes_on_hold_and_stays_so(office, tmp_path):
    book = sales_book()
    book.protect()
    book.is_manual = True
    notebook = opened(office, book, tmp_path / "locked.xlsx")
    assert (notebook["D2"], notebook["E2"], notebook.book.failures()) == ([[6], [10]], 9, [])
    assert notebook.book.sheet.isProtected()
    assert not notebook.document.isAutomaticCalculationEnabled()
    assert is_untouched(notebook)


def test_a_password_keeps_out_only_the_spills(office, tmp_path):
    book = sales_book()
    book.protect(password_hash="CC1A")
    notebook = opened(office, book, tmp_path / "locked.xlsx")
    assert (notebook["E2"], notebook.book.value("D2")) == (9, NAME)
    assert notebook.book.sheet.isProtected()


def picture_book():
    book = ExcelBook()
    book["A1"] = Py(PLOT, is_object=True, cached=Object("PngImageFile", png()))
    book.link_picture("C2:E20", "Sheet1!A1", png())
    book["A2"] = Py(PLOT + "\n# not shown", is_object=True, cached=Object("PngImageFile", png()))
    book["Cells!B2"] = Py(PLOT, cached=Picture(png(40, 20)))
    book.merge("Cells!B2:D30")
    book["Blank!B2"] = Py(PLOT)
    book.merge("Blank!B2:D30")
    book["Blank!F2"] = Py("1")
    book.merge("Blank!F2:H30")
    book["Logo!B2"] = Picture(png())
    return book


def test_pictures_take_excels_places_with_no_duplicates(office, tmp_path):
    notebook = opened(office, picture_book(), tmp_path / "plots.xlsx")
    assert [shape.Anchor.AbsoluteName for shape in shapes(notebook)] == ["$Sheet1.$C$2"]
    for _ in ("as opened", "from an .ods file"):
        (linked,) = shapes(notebook)
        assert linked.Graphic.SizePixel.Width > 40
        assert linked.Size.Height == pytest.approx(notebook.range("C2:E20").Size.Height, rel=0.02)
        for sheet in ("Cells", "Blank"):
            (fitted,) = shapes(notebook, f"{sheet}.A1")
            assert fitted.Visible
            assert fitted.Size.Width == pytest.approx(notebook.range(f"{sheet}.B2:D30").Size.Width, rel=0.02)
            assert fitted.Size.Width / fitted.Size.Height == pytest.approx(2, rel=0.15)
        assert [logo.Graphic.SizePixel.Width for logo in shapes(notebook, "Logo.A1")] == [40]
        notebook = notebook.reopened(tmp_path / "plots.ods")


@pytest.mark.parametrize("python", ["none", "bare"])
def test_saved_results_stay_until_an_input_changes(office, tmp_path, python):
    book = sales_book()
    book["G1"] = Py(PLOT, cached=Picture(png()))
    book["H1"] = Py(PLOT, is_object=True, cached=Object("PngImageFile", png()))
    book.link_picture("H2:J9", "H1", png())
    office.set("Python/Interpreter", interpreter("bare") if python == "bare" else str(tmp_path / "no-python"))
    notebook = opened(office, book, tmp_path / "sent.xlsx")
    assert (notebook["D1"][:9], notebook["D2"], notebook["E2"]) == ("DataFrame", [[6], [10]], 9)
    assert [(shape.Visible, shape.Graphic.SizePixel.Width) for shape in shapes(notebook)] == [(True, 40)] * 2
    assert [failure.Message.startswith(SAVED) for failure in notebook.book.failures()] == [True] * 5
    notebook["B2"] = 4
    assert (notebook["E1"], notebook["D2"]) == (VALUE, [[VALUE], [VALUE]])


@pytest.mark.parametrize("has_python", [True, False])
def test_an_earlier_cell_can_read_a_later_one(office, tmp_path, has_python):
    book = ExcelBook()
    book["A1"] = [[Py("xl(%P2%) + 1", "B1", cached=41), Formula("SUM(C1:C9)*2", cached=40)]]
    book["C1"] = [[Py("xl(%P2%)", "D1", cached=20), Py("20", cached=20)]]
    book["A2"] = Py("int(xl(%P2%)[0].sum())", "Later[]", cached=7)
    book["F3"] = [["n"], [Py("7", cached=7)], [0]]
    book.add_table("Later", "F3:F5")
    if not has_python:
        office.set("Python/Interpreter", str(tmp_path / "no-python"))
    notebook = opened(office, book, tmp_path / "ahead.xlsx")
    assert [notebook[address] for address in ("A1", "B1", "C1", "D1", "A2", "F4")] == [41, 40, 20, 20, 7, 7]


def test_a_drawn_cell_stays_an_object_if_a_formula_refers_to_it(office, tmp_path):
    book = ExcelBook()
    for column in "ABC":
        book[f"{column}1"] = Py(PLOT, is_object=True, cached=Object("PngImageFile", png()))
        book.link_picture(f"{column}5:{column}9", f"Sheet1!{column}1", png())
    book["A2"] = Py("type(xl(%P2%)).__name__", "A1")
    book["Other!A2"] = Formula("Sheet1!B1")
    notebook = opened(office, book, tmp_path / "drawn.xlsx")
    assert (notebook["A2"], notebook["Other.A2"][:12]) == ("PngImageFile", "PngImageFile")
    assert [shape.Graphic.SizePixel.Width == 40 for shape in shapes(notebook)] == [True, True, False]


def test_what_cannot_be_converted_stays_and_the_rest_computes(office, tmp_path):
    book = sales_book()
    book["G1"] = Py("xl(%P2%)", "Sheet1:Other!A1")
    book["G2"] = Py("# \x01\n" * 10_000)
    book["H1"] = Formula("_xlfn.UNHEARD(Sales[#All])", cached=12)
    book["G3"] = Formula("_xlfn._xlws.PY(99,0)", is_dynamic=True)
    notebook = opened(office, book, tmp_path / "odd.xlsx", replacing={"xl/richData/rdrichvalue.xml": "<a>" * 1000})
    assert (notebook["E2"], notebook["G1"], notebook["G2"], notebook["G3"]) == (9, VALUE, NAME, NAME)
    assert notebook["H1"] == 12
    assert 'xl(""Sheet1:Other!A1"")' in notebook.formula("G1")
    assert "_xlws.py(" in notebook.formula("G2")


def test_an_encrypted_file_is_left_alone(office, tmp_path):
    plain = opened(office, sales_book(), tmp_path / "plain.xlsx", replacing={"xl/python.xml": "<python>"})
    assert (plain["B2"], plain["E1"]) == (3, NAME)
    secret = tmp_path / "secret.xlsx"
    plain.document.storeToURL(secret.as_uri(), properties(FilterName="Calc MS Excel 2007 XML", Password="word"))
    notebook = Notebook(office.open(secret, Password="word"))
    assert notebook["B2"] == 3
    assert "_xlws.py(" in notebook.formula("E1")
