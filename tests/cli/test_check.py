"""`check` and `card`. tests/worker/test_audit.py has the scanner's rules and the forms of anchors."""

import datetime
import json
import shutil
from pathlib import Path

import pytest
from cli_support import formula, py, read_csv, script_head

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.fods"))
VAT = '@pyforcalc.test("adds VAT", lambda f: f(100) == 119, source="Invoice 42")\ndef gross(net): return net * {}\n'


def check(user, rows, script="", *options):
    book = user.book(rows, head=script_head(script))
    before = book.read_bytes()
    done = user("check", book, "--json", *options)
    assert (done.stderr, book.read_bytes(), user.files()) == ("", before, ["book.fods"])
    return done.returncode, json.loads(done.stdout)


def states(report):
    return {function["name"]: function["state"] for function in report["functions"]}


def findings(report):
    return [(finding["where"], finding["line"], finding["rule"], finding["severity"]) for finding in report["findings"]]


def card_files(user):
    return list((user.profile / "pyforcalc/cards").glob("*.json"))


def days_ago(days):
    return datetime.datetime.now(datetime.timezone.utc).date() - datetime.timedelta(days)


def test_a_sound_workbook_passes_and_leaves_no_trace(user):
    status, report = check(user, [[py("gross(200)")]], VAT.format(1.19))
    assert (status, report["verdict"], report["complete"], states(report)) == (0, "PASSED", True, {"gross": "healthy"})
    assert report["functions"][0]["anchors"][0]["source"] == "Invoice 42"
    assert not user.profile.exists()


@pytest.mark.parametrize("example", [path for path in EXAMPLES if path.stem != "dask"], ids=lambda path: path.stem)
def test_the_examples_pass(user, example):
    done = user("check", example)
    summary = done.stdout.splitlines()[0]
    assert (done.returncode, summary.split(":")[0]) == (0, "PASSED"), done.stdout
    assert summary.endswith("0 warnings, 0 notes.")


def test_findings_name_their_cell_and_line_wherever_the_code_is(user):
    swallowing = "x = 1\ntry: x = 1 / 0\nexcept Exception: pass\nx"
    rows = [
        [py(swallowing), py(swallowing), "1", formula("ORG.PYFORCALC.ADDIN.PY([.C1:.C2])")],
        [formula('ORG.PYFORCALC.ADDIN.PY("assert "&[.C1])'), None, "2 # TODO fix"],
    ]
    script = "def pure(x): return x\ndef load(): return open('f').read()\ndef _own(): ...\n"
    status, report = check(user, rows, script)
    assert findings(report) == [
        ("initialization script", 1, "no-anchor", "warning"),
        ("initialization script", 2, "no-anchor", "note"),
        ("Sheet1.A1", 3, "swallowed-exception", "warning"),
        ("Sheet1.D1", 2, "vague-todo", "warning"),
        ("Sheet1.A2", 1, "always-true-test", "warning"),
    ]
    assert (status, report["complete"], states(report)) == (1, True, {"pure": "no anchors", "load": "no anchors"})


def test_each_state_and_an_anchor_that_takes_its_python_down(user):
    script = f"""
import os
@pyforcalc.test("exits", lambda: os._exit(3), source="s")
def crashes(): ...
@pyforcalc.test("hangs", lambda: any(False for _ in itertools.count()), source="s")
def hangs(): ...
{VAT.format(1.2)}
def apart(): return 1
@pyforcalc.test("is one", lambda f: f() == 1, source="s")
def _anchor_apart(): ...
@pyforcalc.test("has no source", lambda f: f() == 1)
def sourceless(): return 1
@pyforcalc.test("is one", lambda f: f() == 1, source="s")
@pyforcalc.i_dont_know("leap years", since="{days_ago(3)}")
def doubtful(): return 1
"""
    user.env["PYFORCALC_TIMEOUT"] = "3"
    status, report = check(user, [[py("gross(10) + sourceless()")]], script)
    assert states(report) == {
        **dict.fromkeys(["crashes", "hangs", "gross"], "degrading"),
        "apart": "healthy",
        **dict.fromkeys(["sourceless", "doubtful"], "unverified"),
    }
    assert (status, report["complete"], [rule for _, _, rule, _ in findings(report)]) == (1, True, ["invalid-anchor"])
    assert [card["function"] for card in report["cards"]] == ["crashes", "hangs", "gross"]
    # No anchor runs in a calculation.
    assert read_csv(user.compute("book.fods")) == [["13"]]


def test_what_cannot_run_here_comes_first_and_is_no_pass(user):
    secret = user.home / "secret"
    secret.write_text("1")
    script = f"""{VAT.format(1.19)}
@pyforcalc.test("reads", lambda f: f() == "1", source="s")
def blocked(): return open({str(secret)!r}).read()
@pyforcalc.test("imports", lambda f: f() == 1, source="s")
def lacking(): import no_such_package
"""
    status, report = check(user, [[1]], script)
    assert (status, report["verdict"], report["complete"], report["cards"]) == (6, "PARTIAL", False, [])
    assert states(report) == {"gross": "healthy", "blocked": "can't run here", "lacking": "can't run here"}
    assert list(report)[0] == "summary"
    done = user("check", "book.fods", "--trust")
    first, second, *_ = done.stdout.splitlines()
    assert first.startswith("PARTIAL: not everything could be checked.") and "no_such_package" in second
    assert "blocked: healthy" in done.stdout and "PASSED" not in done.stdout


def test_code_that_cannot_be_read_or_run_is_not_checked(user):
    rows = [[py("1 +"), formula('IF(1;2;ORG.PYFORCALC.ADDIN.PY("1"&"+"&[.A2]))')]]
    status, report = check(user, rows, VAT.format(1.19) + "1 / 0")
    assert (status, report["complete"], states(report)) == (1, False, {"gross": "can't run here"})
    assert report["summary"].startswith("PARTIAL")
    assert sorted(part.split(":")[0] for part in report["not_checked"]) == [
        "Sheet1.A1",
        "Sheet1.B1",
        "no anchor ran, because the initialization script didn't",
    ]
    assert [card["trigger"] for card in report["cards"]] == ["script", "cell"]

    user.env["PYFORCALC_PYTHON"] = "/no/such/python"
    done = user("check", "book.fods")
    assert (done.returncode, done.stdout) == (3, "")
    assert "Nothing was checked" in done.stderr and "/no/such/python" in done.stderr


def test_a_cell_that_never_ran_is_no_pass_and_keeps_its_card(user):
    wandering = py("import tempfile; open(tempfile.gettempdir() + '/absent')")
    _, before = check(user, [[1, py("data.nope", "[.A1]"), wandering]])
    circle = [py("data", "[.B2]"), py("data", "[.A2]")]
    _, report = check(user, [[formula("NA()"), py("data.nope", "[.A1]"), wandering], circle])
    assert [part.split(":")[0] for part in report["not_checked"]] == ["Sheet1.B1", "Sheet1.A2", "Sheet1.B2"]
    assert {card["id"] for card in report["cards"]} == {card["id"] for card in before["cards"]}


def test_a_failure_counts_behind_a_wrapper_or_a_name(user):
    call = 'ORG.PYFORCALC.ADDIN.PY("{}"{})'.format
    rows = [[number, formula(f"IFERROR({call('1 // data', f';[.A{number + 1}]')};0)")] for number in (0, 1)]
    rows += [[formula(f"COUNT({call('[][0]', '')})"), formula(f"IF(1;2;{call('1 // data', ';[.A1]')})")]]
    rows += [[formula("Twice"), formula('"Twice"'), py("CalcError.NA")]]
    names = {"Total": call("assert True; {}[0]", ""), "Twice": "2*Total"}
    report = json.loads(user("check", user.book(rows, names=names), "--json").stdout)
    assert [(card["cell"], card["count"], card["observed"].split(":")[0]) for card in report["cards"]] == [
        ("Sheet1.B1", 1, "ZeroDivisionError"),
        ("Sheet1.A3", 1, "IndexError"),
        ("Sheet1.A4", 1, "KeyError"),
    ]
    assert (findings(report), report["complete"]) == ([("Sheet1.A4", 1, "always-true-test", "warning")], True)


def test_an_anchor_that_a_helper_makes_counts(user):
    helper = "def _case(x, y): return pyforcalc.test('a', lambda f: f(x) == y, source='s')\n"
    status, report = check(user, [[1]], helper + "@_case(1, 1)\ndef same(x): return x")
    assert (status, states(report)) == (0, {"same": "healthy"})


def test_a_declaration_goes_stale_when_it_is_old_and_its_function_has_changed(user):
    def script(body):
        declared = '@pyforcalc.i_dont_know("rounding", since="{}")\ndef {}():\n    return {}\n'.format
        return (
            declared(days_ago(92), "old", body)
            + declared(days_ago(88), "young", body)
            + declared(days_ago(92), "same", f"1  # {body}")
        )

    status, report = check(user, [[1]], script(1))
    assert (status, set(states(report).values())) == (0, {"unverified"})
    for _ in range(2):
        status, report = check(user, [[1]], script(2))
        assert states(report) == {"old": "stale", "young": "unverified", "same": "unverified"}
        assert (status, findings(report)) == (1, [("initialization script", 1, "stale-anchor", "warning")])


def test_the_life_of_cards(user):
    long_code = "1 / data  # " + "é" * 600
    status, report = check(user, [[0, py(long_code, "[.A1]"), py(long_code, "[.A1]")]], VAT.format(1.2))
    anchor, cell = report["cards"]
    assert (status, anchor["trigger"], anchor["function"], anchor["anchor"]) == (1, "anchor", "gross", "adds VAT")
    assert (anchor["observed"], anchor["expected"]) == ("f(100) = 120.0", "== 119")
    assert anchor["code"].strip() == "def gross(net): return net * 1.2"
    assert (cell["cell"], cell["count"], cell["code"]) == ("Sheet1.B1", 2, long_code[:499] + "…")
    assert cell["observed"].startswith("ZeroDivisionError") and cell["resolved"] is False

    notes = ["--lesson", "Guard against 0", "--tag", "a", "--tag", "b", "--test", "test_zero"]
    assert json.loads(user("card", "book.fods", cell["id"], *notes).stdout)["tags"] == ["a", "b"]
    context = user("check", "book.fods", "--context").stdout
    assert f"2 open failure cards:\n  [{anchor['id']}] gross" in context
    assert "Sheet1.B1 and 1 more cell" in context and "lesson: Guard against 0" in context

    # Failing in another way, or not running, resolves nothing.
    _, report = check(user, [["x", py(long_code, "[.A1]")]], VAT.format("__import__('no_such_package')"))
    assert [card["count"] for card in report["cards"]] == [1, 0, 0] and report["resolved_cards"] == []

    status, report = check(user, [[1, py(long_code, "[.A1]")]], VAT.format(1.19))
    assert (status, report["cards"], len(report["resolved_cards"])) == (0, [], 3)
    (resolved,) = [card for card in report["resolved_cards"] if card["id"] == cell["id"]]
    assert (resolved["time"], resolved["test"], resolved["resolved"]) == (cell["time"], "test_zero", True)
    assert resolved["resolved_time"] >= cell["time"]

    (reopened,) = check(user, [[], [0, py(long_code, "[.A2]")]])[1]["cards"]
    assert (reopened["id"], reopened["cell"], reopened["lesson"]) == (cell["id"], "Sheet1.B2", "Guard against 0")


def test_cards_of_version_1_are_kept_and_bounded_and_damaged_ones_left_alone(user):
    failing = [[py(f"{{}}[{number}]")] for number in range(60)]
    _, report = check(user, failing)
    assert (len(report["cards"]), "10 more have none" in report["notes"][0]) == (50, True)
    (file,) = card_files(user)
    assert file.stat().st_mode & 0o077 == 0

    shutil.copy(Path(__file__).parent / "cards_version_1.json", file)
    stored = json.loads(file.read_text())
    (annotated,) = [card for card in stored["cards"] if "lesson" in card]
    plain = stored["cards"][0]
    stored["cards"] += [{**plain, "id": str(number), "last_seen": "2999"} for number in range(198)]
    file.write_text(json.dumps(stored))
    for number in range(250):
        (file.parent / f"{number}.json").touch()
    _, report = check(user, failing)
    # The sample's card for A1 stays open too.
    assert (len(report["cards"]), len(report["resolved_cards"]), len(card_files(user))) == (51, 149, 200)
    assert annotated["lesson"] in [card.get("lesson") for card in json.loads(file.read_text())["cards"]]

    for text, words in [('{"version": 2}', "later version"), ('{"version": 1, "cards": [1]}', "is damaged")]:
        file.write_text(text)
        status, report = check(user, failing[:1])
        assert (status, len(report["cards"]), file.read_text()) == (1, 1, text)
        assert words in report["notes"][0]


def test_python_that_is_not_ours_is_not_checked_even_if_its_error_is_hidden(user):
    status, report = check(user, [[formula('IFERROR(OTHER.ADDIN.PY("1");0)'), formula('IFERROR("PY(1)";0)')]])
    # LibreOffice 26.8 can't parse an unknown function inside IFERROR, so there the error shows after all.
    user("run", "book.fods", "-o", "shown.csv")
    verdict = {"0": (6, "PARTIAL"), "Err:509": (1, "PROBLEMS")}[read_csv(user.work / "shown.csv")[0][0]]
    assert (status, report["verdict"], len(report["not_checked"])) == (*verdict, 1)
    assert report["not_checked"][0].startswith("Sheet1.A1: ")


def test_a_formula_that_calc_cannot_parse_fails_and_is_not_checked(user):
    status, report = check(user, [[py("1" + " " * 1100), formula('ORG.PYFORCALC.ADDIN.PY("1"))')]])
    assert (status, report["complete"]) == (1, False)
    assert sorted(line.split(":")[0] for line in report["not_checked"]) == ["Sheet1.A1", "Sheet1.B1"]
