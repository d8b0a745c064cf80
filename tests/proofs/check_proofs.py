"""Proves the claims of both languages, and shows that wrong ones are refuted."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from symbolic import prove

sys.path.insert(0, str(Path(__file__).parents[2] / "src" / "worker"))

from pyforcalc.contracts import ensures
from pyforcalc.wire import fields, policy


def counts_cells(rows, columns):
    if not policy.cell_count.__contract__.accepts(rows, columns):
        return rows < 0 or columns < 0
    count = policy.cell_count(rows, columns)
    is_possible = max(rows, columns) <= 2**20 if rows == 0 or columns == 0 else rows * columns < 2**31
    return count is not None and count == rows * columns if is_possible else count is None


def chooses_encoding(cells, mode, threshold):
    if not policy.choose_binary.__contract__.accepts(cells, mode, threshold):
        return cells < 0 or threshold < 0 or not 0 <= mode <= 2
    is_binary, _ = policy.choose_binary(cells, mode, threshold)
    return is_binary == (cells >= threshold if mode == policy.AUTO else mode == policy.ALWAYS)


def pads(size):
    padding = fields.padding(size)
    return len(padding) < 8 and (size + len(padding)) & 7 == 0 and not any(padding)


# A function is named only if the claim covers its whole contract.
PYTHON_CLAIMS = [
    (
        "wire.policy.cell_count",
        "cell_count is the exact product, and refuses just the shapes past the limits",
        counts_cells,
    ),
    ("wire.policy.choose_binary", "choose_binary follows the mode, or else the threshold", chooses_encoding),
    (None, "padding is the least that reaches a multiple of 8", pads),
]


def cpp_claims(*arguments):
    prover = Path(os.environ["PYFORCALC_TEST_BUILD"], "proofs", "prove")
    for line in subprocess.check_output([prover, *arguments], text=True).splitlines():
        function, claim, verdict, paths, counterexample = line.split("\t")
        outcome = {"verdict": verdict, "paths": int(paths), "counterexample": counterexample or None}
        yield {"language": "c++", "function": function or None, "claim": claim, **outcome}


def test_no_claim_is_refuted():
    claims = list(cpp_claims())
    for function, claim, check in PYTHON_CLAIMS:
        claims.append({"language": "python", "function": function, "claim": claim, **prove(check)})
    Path(os.environ["PYFORCALC_VERIFY_RESULTS"], "proofs.json").write_text(json.dumps({"claims": claims}))
    assert [claim for claim in claims if claim["verdict"] == "refuted"] == []


def test_wrong_cpp_claims_are_refuted():
    found = {claim["claim"]: claim["counterexample"] or "" for claim in cpp_claims("wrong")}
    for theory in ("bits", "reals"):
        count = int(found[f"overflow in {theory}"].partition("count=")[2].partition(",")[0])
        assert count * 8 % 2**64 <= 64 < count * 8
    assert f"rows={2**31 - 1}" in found["limit"]
    assert "division by zero" in found["division"] and "size=0" in found["division"]
    assert f"word={2**32}" in found["narrowing"]
    assert "postcondition" in found["contract"] and f"word={2**64 - 1}" in found["contract"]


@ensures(lambda result: result != 123456789)
def _successor(number):
    return number + 1


@pytest.mark.parametrize(
    ("claim", "counterexample"),
    [
        (lambda rows: rows < 0 or policy.cell_count(rows, 1) is not None or rows > 2**31, f"rows={2**31}"),
        (lambda cells: cells < 0 or policy.choose_binary(cells, policy.AUTO, 64)[0] == (cells > 64), "cells=64"),
        (lambda number: _successor(number) > number, "number=123456788"),
    ],
)
def test_wrong_python_claims_are_refuted(claim, counterexample):
    assert prove(claim)["counterexample"].endswith(counterexample)


def test_a_limit_planted_in_the_policy_is_refuted(monkeypatch):
    monkeypatch.setattr(policy, "MAX_EMPTY_EXTENT", 2**20 + 1)
    assert prove(counts_cells)["verdict"] == "refuted"


def test_running_out_of_resources_proves_nothing():
    assert prove(counts_cells, limit=1)["verdict"] == "undecided"
