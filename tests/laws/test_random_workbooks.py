"""The short run. `make laws` makes a long one."""

from explore import explore, office_pairs

STEPS = 640


def test_the_laws_hold_on_random_workbooks():
    with office_pairs(4) as pairs:
        outcome = explore(pairs, seed=1, steps=STEPS, shrink_seconds=60)
    assert not outcome.failures, "\n".join(map(str, outcome.failures))
    assert sum(outcome.steps.values()) > STEPS * 0.8  # a workbook ends early if Calc crashes in the twin
