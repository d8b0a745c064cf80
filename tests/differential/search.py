"""Runs a property under Hypothesis, and saves its shrunk failure for reproduce.py."""

import os
from pathlib import Path

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from rig import build_folder

EXAMPLES = int(os.environ.get("PYFORCALC_VERIFY_EXAMPLES") or 100)
SEED = int(os.environ.get("PYFORCALC_VERIFY_SEED") or 1)
RESULTS = Path(os.environ.get("PYFORCALC_VERIFY_RESULTS") or build_folder() / "verify")
FAILURES = RESULTS / "differential-failures"


def for_examples(visit, strategy, examples, first_seed):
    chosen = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    seed(first_seed)(chosen(given(strategy)(visit)))()


def attempt(rig, prop, case, failures=FAILURES):
    try:
        prop(rig, **case)
    except Exception as error:
        # Hypothesis runs the smallest case last, so that one stays.
        saved = failures / f"{prop.__name__}.txt"
        environment = {name: value for name, value in os.environ.items() if name.startswith("PYFORCALC_TEST_")}
        failures.mkdir(parents=True, exist_ok=True)
        saved.write_text(ascii({"property": prop.__name__, "case": case, "environment": environment}))
        # Hypothesis tells faults apart by their causes too, so shrinking stays on one fault.
        raise AssertionError(f"To repeat this: tests/differential/reproduce.py {saved} repeat.py") from error


def search(rig, prop, strategies, examples=EXAMPLES, first_seed=SEED, failures=FAILURES):
    """The number of examples that passed."""
    passed = 0

    def visit(case):
        nonlocal passed
        attempt(rig, prop, case, failures)
        passed += 1

    for_examples(visit, st.fixed_dictionaries(strategies), examples, first_seed)
    return passed
