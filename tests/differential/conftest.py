import json

import pytest
from rig import Rig
from search import RESULTS, search

pytest.register_assert_rewrite("properties")


@pytest.fixture(scope="session")
def rig():
    with Rig() as started:
        yield started


@pytest.fixture(scope="session")
def results():
    """What passed, for `make verify`."""
    found = {"properties": {}, "exhaustive": []}
    yield found
    RESULTS.mkdir(parents=True, exist_ok=True)
    (RESULTS / "differential.json").write_text(json.dumps(found, indent=2) + "\n")


@pytest.fixture
def holds(rig, results):
    def check(prop, strategies, **options):
        results["properties"][prop.__name__] = {"examples": search(rig, prop, strategies, **options)}

    return check
