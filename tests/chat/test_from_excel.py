"""A Python in Excel workbook, as an assistant sees it."""

from harness.excel_books import ExcelBook, Py


def test_what_differs_on_opening_is_still_told_after_an_edit(user, serve):
    book = ExcelBook()
    book["A1"] = [[2, Py("xl(%P2%) * 2", "A1", cached=4), Py("3", cached=5)]]
    client = serve(book.save(user.work / "book.xlsx"))
    client.call("write_range", range="A1", values=[[10]], overwrite=True)
    assert client.call("read_range", range="B1")["values"] == [[20]]
    differences = client.call("describe_workbook")["differs_from_excel"]
    assert differences == ["Sheet1.C1: Excel saved 5, but on opening it gave 3"]
