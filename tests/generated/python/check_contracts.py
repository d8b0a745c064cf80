"""A generated stress test for everything in the worker that has a contract."""

import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from discovery import Unreached, contracted_names, resolve
from harness import Stress, corpus, envelopes_for

EXAMPLES = int(os.environ["PYFORCALC_VERIFY_EXAMPLES"])
SEED = int(os.environ["PYFORCALC_VERIFY_SEED"])
CORPUS = (min(EXAMPLES // 4, 250) + 1, SEED)


def outcome_of(name):
    subject = resolve(name)
    stress = Stress(subject, envelopes_for(subject, corpus(*CORPUS)))
    counterexample = stress.run(EXAMPLES, SEED)
    if not counterexample and stress.results == {False} and subject.__annotations__["return"] != "None":
        raise Unreached(f"{name} gave only None or False, which leaves its postconditions untested")
    counts = {"tried": stress.tried, "discarded": stress.discarded}
    return {"language": "python", "function": name, **counts, "counterexample": counterexample}


@pytest.fixture(scope="module")
def outcomes(request):
    names = [item.callspec.params["name"] for item in request.session.items if item.module is request.module]
    corpus(*CORPUS)  # Once, before the fork.
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        futures = {name: pool.submit(outcome_of, name) for name in names}
    # Results that lack a function would be taken for the whole list.
    if len(names) == len(list(contracted_names())) and not any(each.exception() for each in futures.values()):
        results = {"functions": [each.result() for each in futures.values()]}
        Path(os.environ["PYFORCALC_VERIFY_RESULTS"], "generated-python.json").write_text(json.dumps(results))
    return futures


@pytest.mark.parametrize("name", list(contracted_names()))
def test_contract(name, outcomes):
    if counterexample := outcomes[name].result()["counterexample"]:
        pytest.fail(counterexample, pytrace=False)
