"""The status file claims no more than the results show."""

import json

import pytest
import status


def results(tried=10, discarded=1, counterexample=None, verdict=None, whole=True, bound=None):
    name = {"language": "python", "function": "f"}
    claim = {**name, "function": "f" if whole else None, "claim": "f is right", "verdict": verdict}
    entry = {**name, "tried": tried, "discarded": discarded, "counterexample": counterexample}
    return {
        "differential": {"exhaustive": [{**name, "bound": bound}] if bound else []},
        "generated-cpp": {"functions": []},
        "generated-python": {"functions": [entry]},
        "proofs": {"claims": [claim] if verdict else []},
    }


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({}, "no counterexample found"),
        ({"discarded": 10}, "precondition never met"),
        ({"bound": "2 x 2"}, "exhaustive to a bound: 2 x 2"),
        ({"verdict": "proved", "bound": "2 x 2"}, "proved"),
        ({"verdict": "proved", "whole": False}, "no counterexample found"),
        ({"verdict": "undecided"}, "no counterexample found"),
        ({"verdict": "refuted"}, "counterexample"),
        ({"verdict": "proved", "counterexample": "f(0)"}, "counterexample"),
    ],
)
def test_status_of_a_function(facts, expected):
    assert status.status_of(results(**facts))["functions"] == {"python": {"f": expected}}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("PYFORCALC_VERIFY_RESULTS", str(tmp_path))
    monkeypatch.setenv("PYFORCALC_TEST_OFFICE", str(tmp_path))

    def run(parts, *flags):
        for part, content in parts.items():
            (tmp_path / f"{part}.json").write_text(json.dumps(content))
        return status.main(["--file", str(tmp_path / "status.json"), *flags])

    return run


def test_a_stale_file_fails_the_check_and_other_counts_do_not(run):
    assert "stale" in run(results(), "--check")
    assert run(results()) is None
    assert "stale" in run(results(verdict="proved"), "--check")
    assert run(results(tried=1000), "--check") is None


def test_only_a_counterexample_fails_a_run(run):
    assert run(results(discarded=10, verdict="undecided")) is None
    assert run(results(counterexample="f(0)")) == "Counterexamples: f"
    assert run(results(verdict="refuted", whole=False)) == "Counterexamples: f is right"


def test_a_missing_part_leaves_evidence_but_no_status(run, tmp_path):
    assert "verify-differential" in run({"generated-python": results()["generated-python"]})
    assert json.loads((tmp_path / "evidence.json").read_text())["discarded"] == {"f": 0.1}
    assert not (tmp_path / "status.json").exists()
