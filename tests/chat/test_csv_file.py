"""`pyforcalc mcp data.csv`."""

import pytest
from chat_support import READING_TOOLS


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
    assert list(client.tools()) == READING_TOOLS
    assert user.files() == ["data.CSV"]


def test_semicolons_leave_the_decimal_sign_open(user, serve):
    (user.work / "data.csv").write_text("a;b, c;d\n1,5;1.234;7\n")
    assert serve("data.csv").call("read_range", range="2:2")["values"] == [["1,5", "1.234", 7]]


@pytest.mark.parametrize(("content", "cause"), [(b"caf\xe9", "UTF-8"), (b'a,"b\n1,2', "never closed")])
def test_a_doubtful_file_is_refused_with_advice(user, serve, content, cause):
    (user.work / "data.csv").write_bytes(content)
    message = serve("data.csv").failure("describe_workbook")
    assert cause in message and "save it as .ods" in message
