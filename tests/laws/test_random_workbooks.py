"""The short run. `make laws` makes a long one."""

import pytest
from explore import explore, office_pairs, replay
from notebook_session import NotebookSession

STEPS, NOTEBOOK_STEPS = 640, 640
# What long runs have shrunk their failures to.
SCRIPTS = {
    "a picture's formula is copied to where its reference is lost": """
        enter Other.F8:F10 picture 8 plain $Data.A2
        copy Other.F8:G8 Data.F5""",
    "a size follows a volatile spill after F9": """
        enter Data.B5 pair 36 volatile $A$6
        enter Data.C3 logical 42 summed $B$5
        enter Other.D5 column 46 plain $Data.$B$5:$C$6
        manual Data.A6=0""",
    "a volatile spill keeps its values when AutoCalculate goes off after F9": """
        type Data.A6=8
        enter Data.B5 pair 36 volatile $A$6
        enter Data.C6 draw 32 boxed A6:A8
        enter Other.D5 column 46 plain $Data.$B$5:$C$6
        manual Data.A6=0
        manual Data.A6=1
        manual Data.A6=2""",
    "a filled column is resized after loading": """
        type Data.A1=3 Data.A2=2 Data.A3=0 Data.A4=2 Data.A5=6
        enter Data.F3:F5 row 16 plain A1:A3
        reopen ods
        type Data.A5=4
        type Data.A3=5""",
}


@pytest.fixture(scope="module")
def pairs():
    with office_pairs(4) as started:
        yield started


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_laws_hold_after(pairs, name):
    played, violation = replay(pairs[0], SCRIPTS[name])
    assert violation is None
    assert len(played) == len(SCRIPTS[name].strip().splitlines())


def test_the_laws_hold_on_random_workbooks(pairs):
    outcome = explore(pairs, seed=1, steps=STEPS, shrink_seconds=60)
    assert not outcome.failures, "\n".join(map(str, outcome.failures))
    assert sum(outcome.steps.values()) > STEPS * 0.8  # a workbook ends early if Calc crashes in the twin


def test_random_notebooks_agree_with_plain_python(pairs):
    outcome = explore(pairs, seed=1, steps=NOTEBOOK_STEPS, shrink_seconds=60, kind=NotebookSession)
    assert not outcome.failures, "\n".join(map(str, outcome.failures))
    assert sum(outcome.steps.values()) > NOTEBOOK_STEPS * 0.7
