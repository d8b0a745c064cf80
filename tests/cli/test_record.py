"""What `record` writes, and `replay` on real workbooks."""

import hashlib
import json
import os
import random
import struct
import subprocess
from pathlib import Path

from cli_support import formula, py, script_head

CONDA = os.environ["PYFORCALC_TEST_PYTHON_CONDA"]
SALES = [["region", "sales"], ["north", 10], ["south", -5], ["north", 2.5]]
TABLE = "ORG.PYFORCALC.ADDIN.RANGE([.A1:.B4])"
# RFC 8785 is ECMAScript's own serialization, with keys in the order of its sort().
CANONICAL_JS = """
const text = value => value === null || typeof value !== 'object' ? JSON.stringify(value)
    : Array.isArray(value) ? `[${value.map(text)}]`
    : `{${Object.keys(value).sort().map(key => JSON.stringify(key) + ':' + text(value[key]))}}`;
process.stdout.write(JSON.parse(require('fs').readFileSync(0, 'utf8')).map(value => text(value) + '\\n').join(''));
"""


def canonical_lines(values):
    done = subprocess.run(["node", "-e", CANONICAL_JS], input=json.dumps(values).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def record(user, book, folder, *options, status=0):
    done = user("record", book, "-o", folder, *options)
    assert done.returncode == status, done.stderr
    lines = (user.work / folder / "cells.jsonl").read_bytes().splitlines()
    return {cell["address"].removeprefix("Sheet1."): cell for cell in map(json.loads, lines)}


def replay(user, *arguments):
    done = user("replay", *arguments, "--json")
    return done.returncode, json.loads(done.stdout)


def test_a_record_is_canonical_and_vouches_for_its_files(user):
    chance = random.Random(1)
    numbers = [
        5e-324,
        1.7976931348623157e308,
        1e21,
        1e-7,
        1e-6,
        1e23,
        999999999999999900000.0,
        2.0**53,
        -0.0,
        0.1 + 0.2,
    ]
    numbers += [struct.unpack("d", chance.randbytes(7) + bytes([chance.randrange(127)]))[0] for _ in range(300)]
    numbers += [chance.uniform(-1, 1) * 10.0 ** chance.randrange(-9, 24) for _ in range(300)]
    text = "".join(map(chr, range(1, 160))) + "\u2028€😀"
    script = f"NUMBERS = {numbers!r}\nTEXT = {text!a}"
    book = user.book([[py("NUMBERS"), py("TEXT")]], head=script_head(script))
    cells = record(user, book, "new/record")
    assert cells["B1"]["result"] == [[text]]
    assert [[float(value) for value in row] for row in cells["A1"]["result"]] == [[number] for number in numbers]

    folder = user.work / "new/record"
    assert (folder / "cells.jsonl").read_bytes() == canonical_lines(list(cells.values()))
    assert json.loads((folder / "script.json").read_bytes()) == {"initialization": script, "shared_namespace": False}
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert manifest.pop("record_sha256") == hashlib.sha256(canonical_lines([manifest])[:-1]).hexdigest()
    others = [path for path in folder.iterdir() if path.name != "manifest.json"]
    assert manifest["files"] == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in others}
    assert manifest["workbook"] == {"name": "book.fods", "sha256": hashlib.sha256(book.read_bytes()).hexdigest()}
    assert (manifest["limits"]["timeout_seconds"], manifest["limits"]["sandbox"]) == (60, True)
    versions = manifest["versions"]
    assert user("--version").stdout.split()[1] == versions["extension"]
    assert all(version[0].isdigit() for version in (versions["python"], versions["libreoffice"]))
    assert {"numpy", "pandas"} <= versions["packages"].keys()


def test_the_option_for_missing_values_is_noted_once_it_is_set(user):
    option = '<meta:user-defined meta:name="PyForCalc.MissingValues">version=1 missing=na</meta:user-defined>'
    record(user, user.book([[py("1")]], head=f"<office:meta>{option}</office:meta>"), "record")
    assert json.loads((user.work / "record/script.json").read_bytes())["missing_values"] == "#N/A"


def test_each_kind_of_cell_with_its_code_and_inputs(user):
    def book(first):
        made = formula('ORG.PYFORCALC.ADDIN.OBJECT("{1: data.value}";ORG.PYFORCALC.ADDIN.RANGE([.A1]))')
        rows = [
            [
                first,
                7,
                "data + 1",
                py("[[dt.date(2024, 2, 29), True], [dt.time(10, 30), None], ['007', float('nan')]]"),
            ],
            [py("data * 0", "[.A1]"), py("data * 0", "[.B1]"), py("data * 0", "[.B1]*1")],
            [made, py("data[1]", "[.A3]"), formula("ORG.PYFORCALC.ADDIN.PY([.C1];[.B1])")],
            [formula('2*ORG.PYFORCALC.ADDIN.PY("2+"&[.B1])'), py("1 / 0"), py("data", "[.A4:.B4]"), py("chr(0xD800)")],
            [formula('ORG.OTHER.PYTHON("1")'), formula("1+1")],
        ]
        return user.book(rows)

    cells = record(user, book(1), "a", status=1)
    assert {address: cell["result"] for address, cell in cells.items() if address != "A3"} == {
        "D1": [[{"date": "2024-02-29"}, True], [{"time": "10:30:00"}, None], ["007", {"error": "#NUM!"}]],
        **{address: [[0]] for address in ("A2", "B2", "C2")},
        "B3": [[1]],
        "C3": [[8]],
        "A4": [[18]],
        "B4": [[{"error": "#VALUE!"}]],
        "C4": [[{"error": "Err:504"}]],
        "D4": [[{"utf16": [0xD800]}]],
        "A5": [[{"error": "#NAME?"}]],
    }
    assert "dict" in cells["A3"]["result"][0][0]["handle"]
    assert [cells[address]["code"] for address in ("A2", "C3", "A4", "C4")] == ["data * 0", "data + 1", "2+7", "data"]
    assert [address for address, cell in cells.items() if "error" in cell] == ["B4", "C4", "A5"]
    assert cells["A2"]["input_sha256"] != cells["B2"]["input_sha256"] == cells["C2"]["input_sha256"]
    assert cells["C4"]["input_sha256"] is None

    # Handles differ in each run, and the record doesn't.
    status, report = replay(user, "a", "--against", "book.fods")
    assert (status, report["identical"], report["failed_in_both"]) == (0, True, ["Sheet1.B4", "Sheet1.C4", "Sheet1.A5"])

    again = record(user, book(2), "a", status=1)
    assert [name for name in cells if cells[name].get("input_sha256") != again[name].get("input_sha256")] == [
        "A2",
        "A3",
        "B3",
    ]


def test_code_runs_once_and_in_the_sandbox_unless_trusted(user):
    log = user.home / "log"
    book = user.book([[py(f"with open({str(log)!r}, 'a') as file: file.write('x')\n[1, 2]")]])
    assert "PermissionError" in record(user, book, "a", status=1)["A1"]["error"]
    assert not log.exists()
    status, report = replay(user, "a", "--against", book, "--trust")
    assert (status, report["limits"], log.read_text()) == (1, [{"name": "sandbox", "a": True, "b": False}], "x")


def test_code_text_output_and_pictures_are_no_change(user):
    def book(code, colour):
        return user.book([[py(code), py(f"from PIL import Image; Image.new('RGB', (4, 4), '{colour}')")]])

    record(user, book("2 + 2", "red"), "a")
    status, report = replay(user, "a", "--against", book("print('hello'); 2 * 2", "blue"))
    assert (status, report["verdict"], report["identical"], report["cells_compared"]) == (0, "EQUIVALENT", False, 2)


def test_python_in_a_named_expression_is_compared(user):
    def book(total):
        rows = [[formula("Total+1"), py("1 / 0"), formula('ORG.PYFORCALC.ADDIN.OBJECT("1")')]]
        return user.book(rows, names={"Total": f'ORG.PYFORCALC.ADDIN.PY("{total}")'})

    assert record(user, book("100"), "a", status=1)["A1"]["code"] == "100"
    status, report = replay(user, "a", "--against", book("200"))
    assert (status, report["changed"]) == (1, [{"cell": "Sheet1.A1", "range": "Sheet1.A1", "a": [[101]], "b": [[201]]}])
    assert user("replay", "a", "--against", book("99 + 1")).stdout.startswith(
        "EQUIVALENT: the values of 1 Python cell agree; 1 failed in both; 1 with a handle had only its label compared."
    )


def test_inputs_hash_alike_whether_read_from_the_sheet_or_watched(user):
    arguments = ["[.A1]", "[.B1]", "[.C1]", "[.A1:.C1]", "2.5", '"é"', "ORG.PYFORCALC.ADDIN.RANGE([.A1:.C1])"]
    call = 'ORG.PYFORCALC.ADDIN.PY("1";{})'.format
    rows = [[formula(call(each)), formula(f"SUM({call(each)})")] for each in arguments]
    cells = record(user, user.book([[7, None, "x"], *rows]), "a")
    read, watched = ([cells[f"{column}{row + 2}"]["input_sha256"] for row in range(len(rows))] for column in "AB")
    assert read == watched and len(set(read)) >= len(rows) - 1


def test_files_that_only_have_a_records_names_are_left_alone(user):
    (user.work / "mine").mkdir()
    for name in ("manifest.json", "cells.jsonl"):
        (user.work / "mine" / name).write_text("{}")
    for folder in ("mine", "absent/../mine"):
        done = user("record", user.book([[py("1")]]), "-o", folder)
        assert (done.returncode, "it holds" in done.stderr) == (2, True)
    assert (user.work / "mine/manifest.json").read_text() == "{}"


def test_an_upgrade_of_pandas(user):
    def book(name, cleaning):
        code = f"df = data.to_pandas()\n{cleaning}\ndf.groupby('region').sum()"
        return user.book([[*SALES[0], None, py(code, TABLE)], *SALES[1:]], name)

    agrees = book("agrees.fods", "df.loc[df['sales'] < 0, 'sales'] = 0")
    # From pandas 3 on, a chained assignment changes only a copy.
    diverges = book("diverges.fods", "df['sales'][df['sales'] < 0] = 0")
    assert record(user, agrees, "agrees")["D1"]["result"] == record(user, diverges, "diverges")["D1"]["result"]

    user.env["PYFORCALC_PYTHON"] = CONDA
    status, report = replay(user, "agrees", "--against", agrees)
    assert (status, report["verdict"], report["identical"]) == (0, "EQUIVALENT", False)
    (pandas,) = [entry for entry in report["versions"] if entry["name"] == "pandas"]
    assert int(pandas["a"].split(".")[0]) < 3 <= int(pandas["b"].split(".")[0])

    done = user("replay", "diverges", "--against", diverges)
    changes, _, versions = done.stdout.partition("Versions that differ:\n")
    assert (done.returncode, done.stdout.split(":")[0]) == (1, "DIVERGED")
    assert "  Sheet1.E3 (from Sheet1.D1)\n    A: 0\n    B: -5\n" in changes
    assert f"  pandas: {pandas['a']} -> {pandas['b']}\n" in versions


def test_a_record_of_version_1_still_compares(user):
    sample = Path(__file__).parent / "record_version_1"
    status, report = replay(user, sample, "--against", sample.with_suffix(".fods"))
    assert (status, report["values_agree"], report["cells_compared"]) == (0, True, 3)


def test_without_python_nothing_is_recorded(user):
    user.env["PYFORCALC_PYTHON"] = "/no/such/python"
    done = user("record", user.book([[py("1")]]), "-o", "a")
    assert (done.returncode, user.files()) == (3, ["book.fods"])
    assert "/no/such/python" in done.stderr.splitlines()[-1]
