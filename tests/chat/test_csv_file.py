"""`pyforcalc mcp data.csv` and `mcp new.xlsx --create`. tests/cli/test_csv_input.py has more on the reader."""

import openpyxl
import pytest


def test_only_what_has_one_reading_is_converted(user, serve):
    (user.work / "data.CSV").write_bytes(
        "\ufeffzip,id,amount,day,remark\r\n"
        '007,12345678901234567,-0.30000000000000004,2024-02-29,"a, ""b""\r\n<c> & é"\r\n'
        "10001,1,1e-05,2024-02-29 13:45:00,=1+1\r\n"
        "\r\n"
        ',,"12",2023-02-30,"  x\t y "\r\n'
        ",,12E3,3/1/2024,".encode()
    )
    client = serve("data.CSV")
    assert client.call("read_range", range="Sheet1", workbook="data.CSV")["values"] == [
        ["zip", "id", "amount", "day", "remark"],
        ["007", "12345678901234567", -0.30000000000000004, "2024-02-29T00:00:00", 'a, "b"\n<c> & é'],
        ["10001", "1", 1e-05, "2024-02-29T13:45:00", "=1+1"],
        [None] * 5,
        [None, None, 12, "2023-02-30", "  x\t y "],
        [None, None, "12E3", "3/1/2024", None],
    ]
    assert client.call("read_range", range="D2")["values"] == [["2024-02-29"]]
    assert user.files() == ["data.CSV"]


def test_semicolons_leave_the_decimal_sign_open(user, serve):
    (user.work / "data.csv").write_text("a;b, c;d\n1,5;1.234;7\n")
    client = serve("data.csv")
    reply = client.call("read_range", range="2:2")
    assert reply["values"] == [["1,5", "1.234", 7]]
    for note in (reply["note"], client.call("describe_workbook")["note"]):
        assert "data.csv was split at semicolons" in note and '"1,5" (row 2, column 1)' in note


def test_edits_are_saved_as_a_new_workbook(user, serve):
    source = user.work / "data.txt"
    source.write_text("last, first\tage\tpaid\nMeier, Jo\t41\tTRUE\n")
    (user.work / "link.csv").symlink_to(source)
    client = serve("data.txt")
    client.call("write_range", range="B3", values=[[{"formula": "=B2+1"}]])
    for arguments in ({}, {"path": "data.txt"}, {"path": "link.csv", "overwrite": True}):
        assert "such as data.xlsx" in client.failure("save_workbook", **arguments)
    assert client.call("save_workbook", path="data.xlsx")["path"] == str(user.work / "data.xlsx")
    saved = openpyxl.load_workbook(user.work / "data.xlsx", data_only=True).active
    assert list(saved.values) == [("last, first", "age", "paid"), ("Meier, Jo", 41, True), (None, 42, None)]
    assert source.read_text() == "last, first\tage\tpaid\nMeier, Jo\t41\tTRUE\n"


def test_trusted_code_starts_beside_the_file(user, serve):
    (user.work / "data.csv").write_text("a\n1\n")
    serve("data.csv", "--trust").call("run_python", code="open('made', 'w').write('x')")
    assert user.files() == ["data.csv", "made"]


def test_a_new_workbook_appears_when_it_is_saved(user, serve):
    client = serve("new.xlsx", "--create")
    client.call("write_range", range="A1", values=[[1]])
    assert user.files() == []
    for value in (2, 3):
        client.call("write_range", range="A1", values=[[value]], overwrite=True)
        assert not client.call("save_workbook")["is_copy"]
        assert list(openpyxl.load_workbook(user.work / "new.xlsx").active.values) == [(value,)]
    again = user("mcp", "new.xlsx", "--create")
    assert again.returncode == 2 and "it exists" in again.stderr


def test_a_file_that_has_appeared_meanwhile_is_kept(user, serve):
    client = serve("new.ods", "--create")
    client.call("describe_workbook")
    (user.work / "new.ods").write_text("theirs")
    assert "changed on disk" in client.failure("save_workbook")
    assert (user.work / "new.ods").read_text() == "theirs"


@pytest.mark.parametrize(("content", "cause"), [(b"caf\xe9", "UTF-8"), (b'a,"b\n1,2', "never closed")])
def test_a_doubtful_file_is_refused_with_advice(user, serve, content, cause):
    (user.work / "data.csv").write_bytes(content)
    message = serve("data.csv").failure("describe_workbook")
    assert cause in message and "save it as .ods" in message
