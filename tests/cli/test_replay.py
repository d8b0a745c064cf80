"""The tiers of `replay --compare`, on records that are written here to the documented format. No office runs."""

import hashlib
import json
import random
import re
import shutil
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent / "record_version_1"
ABSENT = {"absent": True}


def compact(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def write_record(folder, results, timeout=60, pandas="1.5.3", version=1):
    """`results` has the rows for each address."""
    files = {
        "cells.jsonl": b"".join(compact({"address": name, "result": rows}) + b"\n" for name, rows in results.items()),
        "script.json": compact({"initialization": "", "shared_namespace": False}),
    }
    manifest = {
        "format": "pyforcalc-record",
        "version": version,
        "limits": {"timeout_seconds": timeout},
        "versions": {"python": "3.11.2", "libreoffice": "7.4", "extension": "0.1.0", "packages": {"pandas": pandas}},
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        # By UTF-16 code units the emoji sorts first, and by code points last.
        "workbook": {"\ufb33": 1, "😀": 2},
    }
    ordered = compact(manifest).replace('{"\ufb33":1,"😀":2}'.encode(), '{"😀":2,"\ufb33":1}'.encode())
    files["manifest.json"] = compact({**manifest, "record_sha256": hashlib.sha256(ordered).hexdigest()})
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


@pytest.fixture
def compare(user):
    def run(a, b, *options, **second):
        write_record(user.work / "a", a)
        write_record(user.work / "b", b, **second)
        done = user("replay", "--compare", "a", "b", "--json", *options)
        assert done.stderr == ""
        return done.returncode, json.loads(done.stdout)

    return run


def test_equal_hashes_and_equal_values(compare):
    results = {"S.A1": [[1, "x"]]}
    for second, identical in [({}, True), ({"pandas": "3.0.0"}, False)]:
        status, report = compare(results, results, "--budget-strict", **second)
        assert (status, report["verdict"], report["identical"]) == (0, "EQUIVALENT", identical)


@pytest.mark.parametrize(
    ("value", "options", "outcome"),
    [
        (1, [], (0, "BUDGET_MISMATCH")),
        (1, ["--budget-strict"], (5, "BUDGET_MISMATCH")),
        (2, [], (1, "DIVERGED")),
        (2, ["--budget-strict"], (5, "BUDGET_MISMATCH")),
    ],
)
def test_other_limits_fail_only_if_strict_and_hide_no_change(compare, value, options, outcome):
    status, report = compare({"S.A1": [[1]]}, {"S.A1": [[value]]}, *options, timeout=5)
    assert (status, report["verdict"]) == outcome
    assert (report["limits"], report["values_agree"]) == ([{"name": "timeout_seconds", "a": 60, "b": 5}], value == 1)


def test_a_divergence_is_listed_in_order(user, compare):
    a = {"S.A1": [[1]], "'a.b'.Z9": [["k", 1, 2], ["l", 3, 4], ["m", 5, 6]]}
    b = {"'a.b'.Z9": [["k", 0, None], ["l", "3", {"error": "#N/A"}]], "S.B1": [["\x1b[2J\x9b"], [True]]}
    status, report = compare(a, b, pandas="3.0.0")
    assert (status, report["only_in_a"]) == (1, [{"cell": "S.A1", "range": "S.A1", "values": [[1]]}])
    assert report["only_in_b"] == [{"cell": "S.B1", "range": "S.B1:B2", "values": b["S.B1"]}]
    assert user("replay", "--compare", "a", "b").stdout == (
        "DIVERGED: 2 ranges changed; 1 cell only in A, 1 only in B.\n\n"
        "Only in A:\n  S.A1: 1\n\n"
        'Only in B:\n  S.B1:B2: "\\u001b[2J\\xC2\\x9B"; true\n\n'
        "Changed:\n  'a.b'.AA9:AB10 (from 'a.b'.Z9)\n    A: 1, 2; 3, 4\n    B: 0, blank; \"3\", #N/A\n"
        "  'a.b'.Z11:AB11 (from 'a.b'.Z9)\n    A: \"m\", 5, 6\n    B: nothing, nothing, nothing\n\n"
        "Versions that differ:\n  pandas: 1.5.3 -> 3.0.0\n"
    )
    first = user("replay", "--compare", "a", "b", "--json").stdout
    moved = [shutil.move(user.work / name, user.home / f"other {name}") for name in "ab"]
    user.env.update(TZ="Asia/Tokyo", LANG="C")
    assert user("replay", "--json", "--compare", *moved).stdout == first


def test_the_tolerance_is_absolute_and_for_numbers_only(compare):
    a = {"S.A1": [[0.3, 1e9, 1, {"date": "2024-01-01"}, 1e308]]}
    b = {"S.A1": [[0.1 + 0.2, 1e9 + 3, True, {"date": "2024-01-02"}, -1e308]]}
    for options, changed, tolerated in [([], "S.A1:E1", 0), (["--tolerance", "2"], "S.B1:E1", 1)]:
        status, report = compare(a, b, *options)
        assert (status, [change["range"] for change in report["changed"]]) == (1, [changed])
        assert report["within_tolerance"] == tolerated
    assert compare({"S.A1": [[1]]}, {"S.A1": [[1.5]]}, "--tolerance", "0.5")[0] == 0


def test_the_changed_ranges_are_just_the_values_that_differ(compare):
    chance = random.Random(1)

    def result():
        columns = chance.randint(1, 4)
        return [[chance.choice([1, 1, 1, "1", None]) for _ in range(columns)] for _ in range(chance.randint(1, 5))]

    def by_place(sheet, rows, top=0, left=0):
        return {(sheet, r, c): value for r, row in enumerate(rows, top) for c, value in enumerate(row, left)}

    a, b = ({f"S{number}.A1": result() for number in range(200)} for _ in "ab")
    old, new = ({k: v for name in a for k, v in by_place(name[:-3], side[name]).items()} for side in (a, b))
    pairs = {place: (old.get(place, ABSENT), new.get(place, ABSENT)) for place in {*old, *new}}
    listed = []
    for change in compare(a, b)[1]["changed"]:
        sheet, column, row = re.match(r"(\w+)\.([A-Z])(\d+)", change["range"]).groups()
        before, after = (by_place(sheet, change[side], int(row) - 1, ord(column) - ord("A")) for side in "ab")
        listed += [(place, (before[place], after[place])) for place in before]
    assert sorted(listed) == sorted((place, pair) for place, pair in pairs.items() if pair[0] != pair[1])


@pytest.mark.parametrize("name", ["manifest.json", "cells.jsonl", "script.json"])
def test_any_damage_is_corrupt_even_in_both_records(user, name):
    folder = shutil.copytree(SAMPLE, user.work / "a")
    sound = (folder / name).read_bytes()
    chance = random.Random(1)
    places = chance.sample([place for place, byte in enumerate(sound) if not chr(byte).isspace()], 15)
    flipped = [sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :] for place in places]
    for damaged in [*flipped, sound[: len(sound) // 2], b"", b"[" * 100_000, None]:
        (folder / name).unlink() if damaged is None else (folder / name).write_bytes(damaged)
        done = user("replay", "--compare", "a", "a", "--json")
        report = json.loads(done.stdout)
        assert (done.returncode, report["verdict"], [fault["record"] for fault in report["faults"]]) == (
            4,
            "CORRUPT",
            ["A", "B"],
        )
        assert report["faults"][0]["fault"].startswith(name)
    assert user("replay", "a", "--against", "never opened.ods").stdout.startswith("CORRUPT: nothing was compared.")


@pytest.mark.parametrize("results", [{"A1": [[1]]}, {"S.A0": [[1]]}, {"S.A1": []}, {"S.A1": [[1], []]}, {"S.A1": 1}])
def test_nonsense_with_true_hashes_is_corrupt(compare, results):
    status, report = compare({}, results)
    assert (status, [fault["record"] for fault in report["faults"]]) == (4, ["B"])


def test_a_later_version_is_refused_and_not_called_corrupt(user):
    write_record(user.work / "a", {}, version=2)
    done = user("replay", "--compare", SAMPLE, "a")
    assert (done.returncode, done.stdout) == (2, "")
    assert "later version" in done.stderr
