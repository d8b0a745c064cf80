"""No fault in Python harms the office: the cell fails and says why, nothing is left over, and the next call works."""

import re

import pytest
from forgery import FIND_WIRE
from harness import VALUE, descendants, interpreter, py, quoted, wait_until

# Faults take real time, and contracts have no part in them.

SHORT_LIMIT = 0.3
TIMED_OUT = r"^Timed out.* 0\.3 s"
LEAVE_A_CHILD = "import subprocess; subprocess.Popen(['sleep', '300'], start_new_session=True).pid"


def traces(office):
    return descendants(office.process.pid) | set(office.home.glob("pyforcalc-scratch-*"))


@pytest.fixture
def book(office):
    """Closing it must leave no process and no scratch folder."""
    before = traces(office)
    office.set("Python/Interpreter", interpreter("bare"))
    book = office.open()
    yield book
    book.close()
    wait_until(lambda: traces(office) <= before, "the workbook's processes and scratch folder to go")


def wrapped_python(tmp_path, first):
    program = tmp_path / "python"
    program.write_text(f'#!/bin/sh\n{first}\nexec "{interpreter("bare")}" "$@"\n')
    program.chmod(0o755)
    return str(program)


def fill_column(book, formulas):
    """Computes them all in one recalculation."""
    cells = book.range("A1", (len(formulas), 1))
    book.document.enableAutomaticCalculation(False)
    book.document.addActionLock()
    cells.setFormulaArray(tuple((formula,) for formula in formulas))
    book.document.removeActionLock()
    book.document.enableAutomaticCalculation(True)
    return [row[0] for row in book.values("A1", (len(formulas), 1))]


ENDS_THE_WORKER = {
    "loop in C": ("sum(itertools.repeat(0))", TIMED_OUT),
    "deaf loop": ("while True:\n try:\n  while True: pass\n except BaseException: pass", TIMED_OUT),
    "stopped": ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", TIMED_OUT),
    "segfault": ("import ctypes; ctypes.string_at(0)", "^Python crashed.*SIGSEGV"),
    "exit": ("import os; os._exit(7)", "^Python crashed.*status 7"),
    "recursion in C": (
        "import sys; sys.setrecursionlimit(10**8)\nf = lambda _: list(map(f, [0]))\nf(0)",
        "^Python crashed.*SIGSEGV",
    ),
    "kill in mid-frame": (FIND_WIRE + "send(header(4096) + bytes(99)); os.kill(os.getpid(), 9)", "crashed.*SIGKILL"),
    "truncated frame": (FIND_WIRE + "send(header(4096) + bytes(99)); time.sleep(99)", TIMED_OUT),
    "oversized frame": (FIND_WIRE + "send(header(2**30)); time.sleep(99)", "damaged reply.*at most"),
    "no frame": (FIND_WIRE + "send(b'nonsense' * 9); time.sleep(99)", "damaged reply"),
    "wrong frame": (FIND_WIRE + "send(header(0, 3)); time.sleep(99)", "damaged reply.*frame type"),
    "nonsense in a frame": (FIND_WIRE + "send(header(64) + b'nonsense' * 8); time.sleep(99)", "damaged reply"),
}
KEEPS_THE_WORKER = {
    "loop": ("while True: pass", TIMED_OUT),
    "sleep": ("import time; time.sleep(300)", TIMED_OUT),
    "flood of print": ("while True: print('x' * 9999)", TIMED_OUT),
    "flood of bytes": ("import os\nwhile True: os.write(1, bytes(9999)); os.write(2, bytes(9999))", TIMED_OUT),
    "memory at once": ("bytearray(10**10)", "^MemoryError.*300 MB"),
    "memory bit by bit": (
        "def fill():\n kept = []\n while True: kept.append(bytes(10**6))\nfill()",
        "MemoryError.*300 MB",
    ),
    "recursion": ("def f(): f()\nf()", "^RecursionError"),
    "list in itself": ("a = []; a.append(a); a", "itself"),
    "list in itself, later": ("a = [1]; a.append(a); a", "itself"),
    "endless generator": ("itertools.repeat(1)", "limit on cells out"),
    "sys.exit": ("import sys; sys.exit(3)", "^SystemExit"),
}


def expect_fault(book, code, pattern):
    if pattern == TIMED_OUT:
        book.office.set("Limits/TimeoutSeconds", SHORT_LIMIT)
    message = book.failure_of(code).Message
    assert re.search(pattern, message), message
    book.clear("H1")
    book.office.set("Limits/TimeoutSeconds", 60.0)


@pytest.mark.parametrize(("code", "pattern"), ENDS_THE_WORKER.values(), ids=ENDS_THE_WORKER)
def test_a_fault_that_ends_the_worker(office, book, code, pattern):
    before = traces(office)
    book.run(LEAVE_A_CHILD)
    # The supervisor, the worker, its child and its scratch folder.
    assert len(traces(office) - before) == 4
    expect_fault(book, code, pattern)
    assert traces(office) <= before
    assert book.run("6 * 7") == 42


@pytest.mark.parametrize(("code", "pattern"), KEEPS_THE_WORKER.values(), ids=KEEPS_THE_WORKER)
def test_a_fault_that_keeps_the_workbooks_objects(office, book, code, pattern):
    office.set("Limits/MemoryMegabytes", 300)
    book.enter("A1", '=PY.OBJECT("random.random()")')
    held = book.run("data", "A1")
    book.failure_of("1 / 0")  # loads what reports a failure, for which an interrupt leaves little time
    expect_fault(book, code, pattern)
    assert book.run("data", "A1") == held


def test_a_segfault_shows_where(book):
    failure = book.failure_of("import ctypes\ndef culprit():\n  ctypes.string_at(0)\nculprit()")
    assert 'File "<cell>", line 3 in culprit' in failure.Traceback


def test_code_that_crashed_is_not_run_again(office, tmp_path):
    book = office.open_trusted(tmp_path / "book.ods")
    book.enter("A1", py("import os; print('ran', file=open('log', 'a'), flush=True); os._exit(1)"))
    book.enter("B1", "=PY.ERROR(A1)")
    book.settle()
    assert "crashed" in book.value("B1")
    assert book.run("6 * 7") == 42
    assert [failure.Address for failure in book.failures()] == ["Sheet1.A1"]
    book.save_as(tmp_path / "copy.ods")
    assert (tmp_path / "log").read_text() == "ran\n"


def test_leftover_threads_and_children_disturb_no_call(book):
    noisy = (
        "import os, subprocess, threading, time\n"
        "def chatter():\n  while True: print('PYFC'); os.write(1, b'PYFC'); time.sleep(0.001)\n"
        "threading.Thread(target=chatter).start()\n"
        "subprocess.Popen(['sh', '-c', 'cat; while echo PYFC; do sleep 0.01; done'], close_fds=False)\n"
        "os.fork(); os.getpid()"
    )
    worker = book.run(noisy)
    assert fill_column(book, [py("data * 2", "ROW()")] * 200) == list(range(2, 402, 2))
    assert book.worker() == worker


def test_a_leftover_thread_cannot_answer_a_later_call(book):
    lie_in_wait = (
        "import threading\nsys.go = threading.Event()\n"
        "threading.Thread(target=lambda: (sys.go.wait(), send(pack_number_reply(call_id + 1, 666)))).start(); 1"
    )
    assert book.run(FIND_WIRE + lie_in_wait) == 1
    assert "damaged reply" in book.failure_of("import sys, time; sys.go.set(); time.sleep(30)").Message
    assert book.run("6 * 7") == 42


def test_a_leftover_thread_that_holds_the_interpreter_costs_one_call(book):
    book.run(
        "import sys, threading; sys.go = threading.Event()\n"
        "threading.Thread(target=lambda: (sys.go.wait(), sum(itertools.repeat(0)))).start(); 1"
    )
    expect_fault(book, "import sys, time; sys.go.set(); time.sleep(300)", TIMED_OUT)
    assert book.run("6 * 7") == 42


def test_an_interpreter_may_print_a_little_at_start(office, book, tmp_path):
    office.set("Python/Interpreter", wrapped_python(tmp_path, "echo Welcome; echo Beware >&2"))
    assert book.run("6 * 7") == 42
    assert office.open_trusted(tmp_path / "book.ods").run("6 * 7") == 42
    office.reset()


@pytest.mark.parametrize(
    ("first", "words"),
    [("sleep 300", "did not start within 3 s"), ("yes", "keeps printing"), ("echo No licence >&2; exit 1", "licence")],
)
def test_an_interpreter_that_does_not_start_gets_one_try(office, book, tmp_path, first, words):
    before = traces(office)
    if first.startswith("sleep"):
        office.set("Limits/TimeoutSeconds", SHORT_LIMIT)
    office.set("Python/Interpreter", wrapped_python(tmp_path, f"echo >> '{tmp_path}/starts'; {first}"))
    assert fill_column(book, [py(str(row)) for row in range(1000)]) == [VALUE] * 1000
    messages = [failure.Message for failure in book.failures()]
    assert sum(words in message for message in messages) == 1000
    assert sum(message.startswith("Not run because Python failed to start") for message in messages) == 999
    assert (tmp_path / "starts").read_text() == "\n"
    assert traces(office) <= before
    book.clear()
    office.set("Limits/TimeoutSeconds", 60.0)
    office.set("Python/Interpreter", interpreter("bare"))
    assert book.run("6 * 7") == 42


def faulty_column(fault, differs):
    """The fault is there while B1 is true."""
    code = quoted(f"if ranges[0]:\n  {fault}\n'fine' # ")
    return [f"=PY({code};$B$1;ROW())" if differs == "argument" else f"=PY({code}&ROW();$B$1)"] * 1000


def expect_few_tries(book, words, most):
    messages = [failure.Message for failure in book.failures()]
    tried = [message for message in messages if not message.startswith("Not run because")]
    assert len(messages) == 1000
    assert 2 <= len(tried) <= most
    assert all(words in message for message in messages)


def test_a_thousand_hanging_cells_cost_few_time_outs(office, book):
    book.enter("B1", "1")
    book.worker()
    office.set("Limits/TimeoutSeconds", SHORT_LIMIT)
    assert fill_column(book, faulty_column("while True: pass", "argument")) == [VALUE] * 1000
    expect_few_tries(book, "Timed out", 5)


@pytest.mark.parametrize(("differs", "most"), [("argument", 5), ("code", 20)])
def test_a_thousand_crashing_cells_cost_few_crashes(book, differs, most):
    healthy = "6 * 7"
    book.enter("B1", "1")
    assert book.run(healthy) == 42
    assert fill_column(book, [*faulty_column("import os; os._exit(1)", differs), py(healthy)]) == [VALUE] * 1000 + [42]
    expect_few_tries(book, "Python crashed", most)

    book.enter("B1", "0")
    assert book.values("A1:A1000") == [["fine"]] * 1000
