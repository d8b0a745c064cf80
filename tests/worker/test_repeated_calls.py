"""A call that is like the last one takes a shorter way, and must give what a first call gives."""

import random

import pytest
from worker_client import TRUE, day

from pyforcalc.errors import CalcError
from pyforcalc.wire import host_side, messages

VALUES = [0, 1, -3, 2.5, -0.0, 2.0**53, 2.0**60, 1e308, 7, None, "7", TRUE, day(45000), CalcError.NA]
SCRIPT = """
@pyforcalc.function
def typed(x: float, y=2): return repr((x, y))
@pyforcalc.function
def plain(x, y): return x / y
@pyforcalc.function
def whole(x: int, y: float): return x * y
@pyforcalc.function(parallel=True)
def noisy(x, y: float):
    print(x)
    return y
def min(*values): return 42
"""
CELLS = [
    "xl('%ref1%') * 2 + xl('%ref2%')",
    "xl('%ref2%') // xl('%ref1%')",
    "round(abs(-xl('%ref1%')) ** 0.5, 2) if xl('%ref2%') > 1 else 'low'",
    "xl('%ref1%') < xl('%ref2%')",
    "min(xl('%ref1%'), xl('%ref2%'))",
    "total = xl('%ref1%') or xl('%ref2%')",
    "(-2) ** 2 - -xl('%ref1%') ** 2",
]


def said(reply):
    outcome = reply.outcome
    if isinstance(outcome, messages.Failure):
        return reply.output, outcome.message
    return (
        reply.output,
        bytes(outcome.numbers),
        outcome.column_kinds,
        outcome.strings,
        [line[0] for line in reply.remarks],
    )


@pytest.mark.parametrize(
    ("kind", "code"),
    [*(("function", name) for name in ("typed", "plain", "whole", "noisy")), *(("values", each) for each in CELLS)],
)
def test_a_filled_column_gives_what_each_call_gives_alone(workers, kind, code):
    column, alone = workers("bare", "column"), workers("bare", "alone")
    column.run_scripts(SCRIPT)
    pick = random.Random(1).choice
    for arguments in [(3, 4), *((pick(VALUES), pick(VALUES)) for _ in range(80))]:
        alone.run_scripts(SCRIPT)
        first, later = (said(worker.call(code, *arguments, form=[kind, "cell", "cell"])) for worker in (alone, column))
        assert later == first, arguments


def test_the_reply_to_the_script_describes_its_functions(workers):
    worker = workers("bare", "column")
    worker.call_id += 1
    worker.socket.sendall(host_side.pack_scripts(worker.call_id, SCRIPT, False))
    assert worker.receive().remarks == [
        ["function", "typed", "0", "10"],
        ["function", "plain", "0", "00"],
        ["function", "whole", "0", "11"],
        ["function", "noisy", "1", "01"],
    ]
    assert "True or False" in worker.run_scripts(SCRIPT.replace("True", "4")).message


@pytest.mark.parametrize("python", ["debian", "conda"])
def test_each_reader_of_a_large_range_has_a_frame_and_notes_of_its_own(workers, python):
    worker = workers(python, "readers")
    rows = [["units", "n"], *([f"{n}.5", n] for n in range(6000))]
    code = """frame = xl('%ref1%', headers=True)
found = repr((list(frame), frame.n.sum(), frame.units[0], frame.index.name))
frame.loc[0, 'units'] = 'changed'; frame.loc[1, 'n'] = -5; frame.index.name = 'row'
np.asarray(frame.columns).flags.writeable and np.asarray(frame.columns).fill('x')
del frame; found"""
    replies = [worker.call(code, rows, form=["values", "range"]) for _ in range(4)]
    assert "numbers stored as text" in str(replies[0].remarks)
    assert [(reply.outcome.strings, reply.remarks) for reply in replies[1:]] == [
        (replies[0].outcome.strings, replies[0].remarks)
    ] * 3
    held = [worker.call("t = xl('%ref1%')", [*rows, ["0", 0]], form=["object", "range"]).remarks for _ in range(3)]
    assert held[0] == held[1] == held[2]
    rows[-1][1] = 0
    assert worker.shows("int(xl('%ref1%', headers=True).n.sum())", rows, form=["values", "range"]) == sum(range(5999))


@pytest.mark.parametrize("python", ["debian", "conda"])
def test_workers_of_a_pool_share_the_scripts_data_but_no_random_numbers(workers, python):
    script = """
random.seed(1); np.random.seed(1)
own, generator, old = random.Random(1), np.random.default_rng(1), np.random.RandomState(1)
seeds = np.random.SeedSequence(1)
table = generator.random()
@pyforcalc.function(parallel=True)
def draw():
    spawned = np.random.default_rng(seeds.spawn(1)[0])
    return [[table, *(source.random() for source in (random, np.random, own, generator, old, spawned))]]
"""
    worker, draws = workers(python, "pool"), []
    for _ in range(2):
        assert worker.run_scripts(script, options="pool\t1") is None
        draws += worker.shows("draw", form=["function"])
    assert [one == other for one, other in zip(*draws)] == [True] + [False] * 6
