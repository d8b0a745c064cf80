"""Workloads that need a window or the command. They work as in `workloads`."""

import contextlib
import functools
import itertools
import subprocess
import tempfile
import time
from pathlib import Path

from editor import edit
from harness import BUILD, interpreter, wait_until
from harness.python_cells import Notebook
from harness.spills import fill_down
from main_thread import OfficeWithWindows
from screen import Screen
from sides import seconds
from window import Window
from workloads import fill

# It spends the processor's time and not the clock's, so that two calls on one core gain nothing.
SLOW_FUNCTION = """
import time

@pyforcalc.function({})
def slow(x: float, run: float):
    end = time.process_time() + (0.05 if run else 0)
    while time.process_time() < end:
        sum(range(1000))
    return (x + run) * 2
"""


@contextlib.contextmanager
def windows(side):
    """Gives a function that opens a new workbook in a window."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        screen = Screen(Path(folder))
        stack.callback(screen.stop)
        desktop = {"DISPLAY": screen.display, "SAL_USE_VCLPLUGIN": "gtk3", "NO_AT_BRIDGE": "1"}
        office = OfficeWithWindows(side.office.profile, desktop)
        stack.callback(office.stop)
        office.prepare_for_windows()
        screen.await_office = office.catch_up
        yield lambda: Window(office, screen, office.open(Hidden=False))


def await_value(cell, value):
    end = time.monotonic() + 600
    while cell.getValue() != value:
        if time.monotonic() > end:
            raise AssertionError(f"a cell shows {cell.String}, not {value}")
        time.sleep(0.002)


def first_formula_from_the_editor(side, _size):
    """From Save until the result is in the cell."""
    with windows(side) as new_window:
        for run in itertools.count(1):
            window = new_window()
            window.book.fill("A1", [[run], [1]])
            editor, result = edit(window, "C1"), window.book.range("C1")
            editor.set_code("float(xl('A1:A2')[0].sum())")
            time.sleep(3)
            save = editor.control("save").AccessibleContext
            yield seconds(
                lambda save=save, result=result, run=run: (save.doAccessibleAction(0), await_value(result, run + 1))
            )
            window.book.close()


def fill_with_slow_calls(book, count, marking):
    Notebook(book).set_script(SLOW_FUNCTION.format(marking))
    book.document.enableAutomaticCalculation(False)
    fill(book, count, lambda row: [row])
    fill_down(book, f"B1:B{count}", '=PY.CALL("slow";A1;$D$1)')
    book.enter("C1", f"=SUM(B1:B{count})")


def slow_calls_in_a_window(side, count, marking):
    with windows(side) as new_window:
        window = new_window()
        fill_with_slow_calls(window.book, count, marking)
        window.book.document.enableAutomaticCalculation(True)
        window.book.settle()
        total = window.book.range("C1")
        for run in itertools.count(1):
            window.select("D1")
            window.screen.type(str(run))
            expected = count * (count - 1) + 2 * count * run

            def recalculate(expected=expected):
                window.screen.press("Return")
                wait_until(lambda: total.getValue() == expected, "the results", seconds=count)

            yield seconds(recalculate)


def slow_calls_in_run(side, count, marking):
    """The whole command, with the start of its office."""
    with tempfile.TemporaryDirectory() as folder:
        book, home = side.office.open(), Path(folder)
        fill_with_slow_calls(book, count, marking)
        book.save_as(home / "slow.ods")
        book.close()
        environment = {"HOME": folder, "PATH": "/usr/bin:/bin", "PYFORCALC_PYTHON": interpreter("debian")}
        for run in itertools.count(1):
            command = [BUILD / "bin/pyforcalc", "run", "slow.ods", "--set", f"D1={run}", "-o", f"{run}.csv"]
            yield seconds(
                functools.partial(subprocess.run, command, cwd=home, env=environment, check=True, capture_output=True)
            )
            total = (home / f"{run}.csv").read_text().split(",")[2]
            side.check(float(total), count * (count - 1) + 2 * count * run)


parallel_in_a_window = functools.partial(slow_calls_in_a_window, marking="parallel=True")
serial_in_a_window = functools.partial(slow_calls_in_a_window, marking="")
parallel_in_run = functools.partial(slow_calls_in_run, marking="parallel=True")
serial_in_run = functools.partial(slow_calls_in_run, marking="")
