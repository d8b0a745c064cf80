"""A whole task through the TypeScript clients, which hold every message and result to its schema."""

import base64
import io
import json
import shutil

import pytest
from chat_support import TOOLS, text_of
from cli_support import BUILD, read_csv
from PIL import Image

SALES = [["region", "amount"], ["north", 10], ["south", 5], ["north", 2.5]]
TOTALS = "data.to_pandas().groupby('region', as_index=False)['amount'].sum()"


def drive(user, kind, book, *calls):
    node = shutil.which("node")
    assert node, "node is missing; `make test-chat` installs it"
    script = BUILD / "mcp-clients/drive.mjs"
    done = user(script, kind, json.dumps(calls), user.command, "mcp", book, program=node)
    assert done.returncode == 0, done.stderr
    session = json.loads(done.stdout)
    assert (session["tools"], session["errors"]) == (TOOLS, [])
    assert session.get("version") == {"1.x": None, "2.x": "2026-07-28"}[kind]
    return session["results"]


def values_of(results):
    assert [text_of(result) for result in results if result["isError"]] == []
    return [json.loads(text_of(result)) for result in results]


@pytest.mark.parametrize("kind", ["1.x", "2.x"])
def test_describe_read_analyse_plot_write_save_and_reopen(user, kind):
    book = user.compute(user.book(SALES), "sales.ods")
    *results, raised, misaddressed = drive(
        user,
        kind,
        book,
        ("describe_workbook", {}),
        ("read_range", {"range": "sheet1!a:b"}),
        ("find", {"text": "south"}),
        ("run_python", {"code": "print('hi'); sum(row[0] for row in data)", "ranges": ["B2:B4"]}),
        ("run_python", {"code": "plt.plot([row[0] for row in data]); plt.gcf()", "ranges": ["B2:B4"]}),
        ("set_python_cell", {"cell": "D1", "code": TOTALS, "ranges": ["A1:B4"]}),
        ("write_range", {"range": "B3", "values": [[7]], "overwrite": True}),
        ("save_workbook", {}),
        ("check_workbook", {}),
        ("run_python", {"code": "1 / 0"}),
        ("read_range", {"range": "Missing!A1"}),
    )
    described, read, found, analysed, _, written, _, saved, checked = values_of(results)
    assert [field["header"] for field in described["sheets"][0]["fields"]] == SALES[0]
    assert read["values"] == SALES
    assert [match["cell"] for match in found["matches"]] == ["Sheet1.A3"]
    assert (analysed["value"], analysed["output"]) == (17.5, "hi\n")
    (picture,) = [part for part in results[4]["content"] if part["type"] == "image"]
    with Image.open(io.BytesIO(base64.b64decode(picture["data"], validate=True))) as image:
        assert (picture["mimeType"], image.format) == ("image/png", "PNG")
        assert len(set(image.getdata())) > 2
    assert written["result"]["values"] == [SALES[0], ["north", 12.5], ["south", 5]]
    assert saved["path"] == str(book)
    assert checked["verdict"] == "PASSED"
    assert raised["isError"] and "ZeroDivisionError" in text_of(raised)
    assert misaddressed["isError"] and "Sheet1" in text_of(misaddressed)

    reopened, _, changed, _ = values_of(
        drive(
            user,
            kind,
            book,
            ("read_range", {"range": "D1:E3"}),
            ("write_range", {"range": "B2", "values": [[20]], "overwrite": True}),
            ("read_range", {"range": "E2"}),
            ("save_workbook", {"path": "out.csv"}),
        )
    )
    assert reopened["values"] == [SALES[0], ["north", 12.5], ["south", 7]]
    assert changed["values"] == [[22.5]]
    assert read_csv(user.work / "out.csv")[1] == ["north", "20", "", "north", "22.5"]
