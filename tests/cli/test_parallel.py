"""Parallel functions in `run`."""

from cli_support import formula, py, read_csv, script_head

SCRIPT = """
import os, time
random.seed(1)
@pyforcalc.function(parallel=True)
def slow(x: float):
    time.sleep(0.05)
    if x == 13: os.abort()
    return f"{x * 2:g} {os.getpid()} {random.random()}"
@pyforcalc.function(parallel=True)
def pair(text):
    time.sleep(0.03)
    return [[int(text.split()[0]), os.getpid()]]
@pyforcalc.function(parallel=True)
def greedy(x: float):
    try:
        large = b"x" * (600 << 20 if x == 9 else 0)
    except MemoryError:
        return -1
    time.sleep(1 if large else 0.05)
    return x + len(large)
@pyforcalc.function(parallel=True)
def next_of(x: float):
    time.sleep(0.005)
    return x + 1
"""


def test_stages_spills_and_a_crash(user):
    rows = [[row, formula(f"SLOW([.A{row}])"), formula(f"PAIR([.B{row}])")] for row in range(1, 21)]
    rows[0] += [None, py("float(np.sum(data))", "[.C14:.C20]")]
    done = user("run", user.book(rows, head=script_head(SCRIPT)), "-o", "out.csv")
    assert "Sheet1.B13" in done.stderr and "Python crashed" in done.stderr
    found = read_csv(user.work / "out.csv")
    del found[12]
    assert [row[2] for row in found] == [str(2 * row) for row in range(1, 21) if row != 13]
    assert found[0][4] == str(2 * sum(range(14, 21)))
    _, workers, draws = zip(*(row[1].split() for row in found))
    assert len(set(workers)) > 2 and len(set(draws)) == len(draws)


def test_a_call_can_still_have_all_of_the_memory(user):
    user.set("/org.pyforcalc.Settings/Limits", "MemoryMegabytes", 900)
    rows = [[formula(f'ORG.PYFORCALC.ADDIN.CALL("greedy";{row})')] for row in range(12)]
    found = read_csv(user.compute(user.book(rows, head=script_head(SCRIPT))))
    assert found == [[str(row + (600 << 20) * (row == 9))] for row in range(12)]


def test_calls_that_read_each_other_run_in_order(user):
    rows = [[0], *([formula(f'ORG.PYFORCALC.ADDIN.CALL("next_of";[.A{row}])')] for row in range(1, 101))]
    assert read_csv(user.compute(user.book(rows, head=script_head(SCRIPT)))) == [[str(row)] for row in range(101)]
