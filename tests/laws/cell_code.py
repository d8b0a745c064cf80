"""What the formulas run. This is each workbook's initialization script, and the model calls it too.

Every run is logged in a file beside the workbook, so the test counts runs without asking the office.
"""

import collections
import datetime
import os
import random
import time

LOG = "runs.log"
LINE_BYTES = 40
NULL_DATE = datetime.datetime(1899, 12, 30)
LOST = "lost"

# `serial` is the run's line in the log, `tag` the number in the formula's code, and `total` the sum of its argument.
Run = collections.namedtuple("Run", "serial tag total worker")


def whole(value):
    """The same for a number whether or not its format made it a date or a logical."""
    if isinstance(value, datetime.datetime):
        return (value - NULL_DATE).days
    return int(value) if isinstance(value, (int, float)) else 0


def add_up(rows):
    return sum(whole(value) for row in rows for value in row)


def ran(tag, rows):
    with open(LOG, "a") as log:
        run = Run(log.tell() // LINE_BYTES, tag, add_up(rows), os.getpid())
        log.write(" ".join(map(str, run)).ljust(LINE_BYTES - 1) + "\n")
    return run


def scalar(run):
    return run.total % 97 + 1


def slow(run):
    time.sleep(0.6 if run.total % 16 == 3 else 0.03)  # after half a second, a window would go on in the background
    return scalar(run)


def logical(run):
    return run.total % 2 == 1


def draw(run):
    return run.serial + random.random() / 2


def column(run):
    return [[run.total % 89 + n] for n in range(run.total % 5 + 1)]


def row(run):
    return [[run.total % 83 + n for n in range(run.total % 3 + 1)]]


def table(run):
    return [["n", run.total % 79 + n] for n in range(run.total % 4 + 1)]


def failing(run):
    if run.total % 3 == 0:
        raise ValueError("as planned")
    return column(run)


def dates(run):
    days = range(1, run.total // 2 % 4 + 2)
    return [[datetime.date(2024, 1, day) if run.total % 2 else day] for day in days]


def pair(run):
    """Equal calls give the same first cell, and differ after it."""
    return [["OK", run.serial]]


def restless(run):
    """Its height changes from run to run."""
    return [[run.serial]] * random.Random(run.serial).randint(1, 5)


def held(run):
    return [[scalar(run)]]


def picture_width(total):
    return 8 + total % 32


def picture(run):
    from PIL import Image

    return Image.new("L", (picture_width(run.total), 8))


def recall(_run, total):
    return LOST if total is None else total * 2
