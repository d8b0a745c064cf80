"""`make soak`: many mixed calls in many workbooks, while workers are killed at random."""

import contextlib
import os
import random
import re
import signal
import statistics
import threading
import time
from pathlib import Path

import pytest
from harness import OXT, VALUE, Office, create_profile, descendants, interpreter, py, wait_until

WORKBOOKS = int(os.environ.get("SOAK_WORKBOOKS", "200"))
ROWS = 250
ROUNDS = 2
HANG_SECONDS = 3600
KILLED = re.compile("SIGKILL")
# Each takes the number in column A of its row. B1 holds an object, and B2 a range.
KINDS = [
    (py("data * 2 + 0.5", "A{row}"), lambda n, column: n * 2 + 0.5),
    (py("f'é{int(data)}😀'", "A{row}"), lambda n, column: f"é{n}😀"),
    (py("print(data); -data", "A{row}"), lambda n, column: -n),
    (py("sum(r[0] for r in ranges[0].values) + ranges[1]", "A1:A250", "A{row}"), lambda n, column: sum(column) + n),
    (py("ranges[0]['base'] + ranges[1]", "B1", "A{row}"), lambda n, column: column[0] + n),
    (py("ranges[0].values[-1][0] - ranges[1]", "B2", "A{row}"), lambda n, column: column[-1] - n),
    ("=SUM(" + py("[[int(data), 1]] * 50", "A{row}")[1:] + ")", lambda n, column: 50 * (n + 1)),
    (py("{}[int(data)]", "A{row}"), lambda n, column: KeyError(n)),
]


@pytest.fixture
def office(tmp_path):
    office = Office(create_profile(tmp_path / "profile", OXT["release"]))
    watchdog = threading.Timer(HANG_SECONDS, office.kill)
    watchdog.start()
    yield office
    watchdog.cancel()
    office.stop()


@contextlib.contextmanager
def killing_workers(office):
    chance, done, kills = random.Random(1), threading.Event(), []

    def kill():
        while not done.wait(chance.uniform(0, 1)):
            for worker in office.workers():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(worker, signal.SIGKILL)
                    kills.append(worker)

    killer = threading.Thread(target=kill)
    killer.start()
    try:
        yield kills
    finally:
        done.set()
        killer.join()


def check_round(book, kinds, column):
    """Every cell is right, or fails and blames a kill. Returns the number that do."""
    book.settle()
    reasons = {failure.Address.partition(".")[2]: failure.Message for failure in book.failures()}
    lost = 0
    for row, (kind, number, (value,)) in enumerate(zip(kinds, column, book.values(f"C1:C{ROWS}")), 1):
        expected, reason = kind[1](number, column), reasons.get(f"C{row}", "")
        if value == VALUE and KILLED.search(reason or (reasons.get("B1", "") if "B1" in kind[0] else "")):
            lost += 1
        elif isinstance(expected, KeyError):
            assert (value, reason) == (VALUE, f"KeyError: {number} (line 1)")
        else:
            assert value == expected, (kind[0], reason, reasons.get("B1"))
    return lost


def exercise(office, chance):
    book = office.open()
    kinds = chance.choices(KINDS, k=ROWS)
    lost = 0
    for turn in range(ROUNDS):
        column = chance.sample(range(1, 10**6), ROWS)
        book.fill("A1", [[number] for number in column])
        if turn == 0:
            book.enter("B1", "=PY.OBJECT(\"{'base': int(data)}\";A1)")
            book.enter("B2", f"=PY.RANGE(A1:A{ROWS})")
            formulas = tuple((kind[0].replace("{row}", str(row)),) for row, kind in enumerate(kinds, 1))
            book.range(f"C1:C{ROWS}").setFormulaArray(formulas)
        lost += check_round(book, kinds, column)
    book.close()
    return lost


def footprint(office):
    """Resident megabytes and descriptors, once no process or scratch folder is left."""
    pid = office.process.pid
    wait_until(lambda: not descendants(pid) and not any(office.home.glob("pyforcalc-scratch-*")), "the workers to end")
    resident = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    return resident / 1024, len(os.listdir(f"/proc/{pid}/fd"))


def test_soak(office):
    office.set("Python/Interpreter", interpreter("debian"))
    chance, samples, lost, start = random.Random(2), [], 0, time.monotonic()
    with killing_workers(office) as kills:
        for _ in range(WORKBOOKS):
            lost += exercise(office, chance)
            samples.append(footprint(office))
    # The first quarter fills the office's own caches.
    quarter = WORKBOOKS // 4
    early, late = (
        [statistics.median(values) for values in zip(*part)]
        for part in (samples[quarter : 2 * quarter], samples[-quarter:])
    )
    calls = WORKBOOKS * ROWS * ROUNDS
    print(f"\n{calls} calls in {WORKBOOKS} workbooks, {time.monotonic() - start:.0f} s")
    print(f"{len(kills)} kills failed {lost} cells; no wrong value")
    print(f"Second quarter to last: {early[0]:.1f} to {late[0]:.1f} MB, {early[1]:.0f} to {late[1]:.0f} descriptors")
    assert kills
    assert lost < calls / 4
    assert late[0] - early[0] < 20
    assert late[1] <= early[1]
