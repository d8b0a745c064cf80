"""One warm worker for each workbook, which never outlives it."""

import contextlib
import os
import signal
import threading
import time
from pathlib import Path

import pytest
from harness import descendants, py, wait_for_end, wait_until


def test_one_warm_worker_for_each_workbook(office):
    others = office.workers()
    first, second = office.open(), office.open()
    assert office.workers() <= others
    workers = first.worker(), second.worker()
    assert workers[0] != workers[1]
    assert (first.worker(), second.worker()) == workers
    assert len(office.workers() - others) == 2


def test_closing_a_workbook_ends_only_its_processes(office):
    kept, closed = office.open(), office.open()
    kept_worker = kept.worker()
    others = descendants(office.process.pid)
    closed.run("import subprocess; subprocess.Popen(['sleep', '300']).pid")
    processes = descendants(office.process.pid) - others
    closed.close()
    wait_for_end(processes)
    assert kept.worker() == kept_worker


def test_quitting_the_office_is_clean_and_ends_the_worker(start_office):
    office = start_office()
    book = office.open()
    book.worker()
    book.document.setModified(False)
    processes = descendants(office.process.pid)
    assert office.quit() == 0, office.log()
    wait_for_end(processes)


def test_killing_the_office_ends_idle_and_busy_workers(start_office):
    office = start_office()
    idle, busy = office.open(), office.open()
    idle.worker()
    started = Path(busy.run("import os; os.getcwd()")) / "started"

    def loop_for_ever():
        # The loop is in C and holds the interpreter's lock, so no Python thread can notice anything.
        with contextlib.suppress(Exception):
            busy.evaluate(py(f"open({str(started)!r}, 'w').close(); sum(itertools.repeat(0))"))

    call = threading.Thread(target=loop_for_ever, daemon=True)
    call.start()
    wait_until(started.exists, "the loop to start")
    processes = descendants(office.process.pid)
    assert len(office.workers()) == 2
    office.kill()
    wait_for_end(processes)
    call.join()


@pytest.mark.parametrize("code", ["while True: pass", "import time; time.sleep(300)", "sum(itertools.repeat(0))"])
def test_a_time_out_fails_one_call(office, book, code):
    book.worker()
    office.set("Limits/TimeoutSeconds", 0.3)
    assert "0.3" in book.failure_of(code).Message
    office.set("Limits/TimeoutSeconds", 60.0)
    assert book.run("6 * 7") == 42


@pytest.mark.parametrize("code", ["import os; os._exit(7)", "import os; os.kill(os.getpid(), 9)"])
def test_a_crash_fails_one_call(book, code):
    crashed = book.worker()
    assert book.failure_of(code).Message
    assert book.worker() != crashed


def test_a_worker_that_died_while_idle_is_replaced(book):
    worker = book.worker()
    os.kill(worker, signal.SIGKILL)
    wait_for_end({worker})
    assert book.run("6 * 7") == 42


def test_an_idle_worker_sleeps(book):
    book.range("A1:A500").setFormulaArray(((py("data + 1", "1"),),) * 500)
    status = Path(f"/proc/{book.worker()}/stat")
    book.recalculate()
    book.settle()

    def ticks():
        return status.read_text().rpartition(")")[2].split()[11:13]

    wait_until(lambda: status.read_text().rpartition(")")[2].split()[0] == "S", "the worker to sleep")
    before = ticks()
    time.sleep(0.5)
    assert ticks() == before
