"""Plays steps on a workbook and its twin, and checks the laws after each."""

import contextlib
import os
import resource
import shutil
import signal
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import cell_code
from choices import Chooser
from computing import check_computing, open_tags
from formulas import FIRST_SHEET, NAMED_OBJECT, OBJECT_NAME, RANGE_NAMES
from harness import Office, is_running, wait_until
from model import Model, Violation, check_nothing_waits
from steps import Steps, Unfit
from views import UnoException, View, Workbook

HANG_SECONDS = 120
LARGEST_FILE = 2**24  # a save without end would fill the disk
# The extension may follow a calculation this much later with an edit that changes nothing in sight.
LATE_SECONDS = 0.6
WORKBOOKS = "org.pyforcalc.Workbooks"
STARTING = threading.Lock()  # when threads connect at once, a UNO object can come without its methods


class FaultOfCalc(Exception):
    """The office without the extension failed, so the workbook can show no more."""


@dataclass
class Doubts:
    """What a workbook's past leaves open."""

    has_lost_names: bool = False
    has_lost_objects: bool = False
    runs_before_undo: int = 0
    tags_run_since_opening: set = field(default_factory=set)


class Offices:
    """An office with the extension and one without. Each is started when it is needed, and again if it has ended."""

    def __init__(self, profile, plain_profile):
        self._profiles = {True: profile, False: plain_profile}
        self._started = {}
        self.folder = Path(tempfile.mkdtemp(prefix="pyforcalc-laws-"))

    def get(self, has_extension):
        office = self._started.get(has_extension)
        if office is None or not office.is_running():
            if office:
                office.stop()
            with STARTING:
                office = Office(self._profiles[has_extension], has_extension=has_extension)
            self._started[has_extension] = office
            resource.prlimit(office.process.pid, resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
            # At the limit, a resize may push the oldest step out before it joins the newest.
            office.keep_setting("/org.openoffice.Office.Common/Undo/Steps", 1000)
        return office

    def new_workbook(self, script):
        """The file of a workbook with this initialization script."""
        office, path = self.get(True), self.folder / f"{hash(script):x}.ods"
        if path.exists():
            return path
        book = _prepared(office.open(), f'PY.OBJECT("{NAMED_OBJECT}")')
        office.service(WORKBOOKS).setInitializationScript(book.document, script)
        book.save_as(path)
        book.close()
        return path

    def close(self):
        for office in self._started.values():
            office.stop()
        shutil.rmtree(self.folder)


class Session:
    """One workbook and its twin. A wrong state is a violation once it has stood still for `patience` seconds."""

    steps, chooser = Steps, Chooser
    script_text = Path(cell_code.__file__).read_text()

    def __init__(self, offices, patience):
        self._office, self._plain_office = offices.get(True), offices.get(False)
        self._offices, self._patience = offices, patience
        self._folder = Path(tempfile.mkdtemp(dir=offices.folder))
        self._log_start = len(self._office.log())
        self._recently_open = []
        self._user_formats = []
        self._reaches, self._surroundings = defaultdict(set), defaultdict(set)  # by tag
        self.is_shared = self.is_manual = False
        self.doubts = Doubts()
        self.runs = []
        self.script = []

    def __enter__(self):
        (self._folder / cell_code.LOG).touch()
        with self._watched():
            path = shutil.copy(self._offices.new_workbook(self.script_text), self._folder)
            self.subject = Workbook(self._office.open_trusted(path))  # so that its code may write the log
            self.twin = Workbook(_prepared(self._plain_office.open(), "1"))
            self.model = self._first_model()
        return self

    def _first_model(self):
        return Model(View(self.subject), View(self.twin), self.runs, self.doubts)

    def __exit__(self, *_):
        if self._plain_office.is_running():
            self._plain_office.reset()
        if self._office.is_running():
            with self._watched():
                self._office.reset()
        shutil.rmtree(self._folder)

    @contextlib.contextmanager
    def _watched(self):
        timer = threading.Timer(HANG_SECONDS, self._office.kill_as_hung)
        timer.start()
        try:
            yield
        except UnoException as error:
            time.sleep(1)  # a dying office drops the connection first
            status = self._office.process.poll()
            if status is None and not self._plain_office.is_running():
                raise FaultOfCalc(f"{self.script[-1]}: {error.Message}") from error
            self._office.kill()
            log = self._office.log()[self._log_start :]
            if f"Signal {signal.SIGXFSZ.value}" in log:
                raise Violation(6, "endless save", f"a file passed {LARGEST_FILE:,} bytes") from None
            what = "call failed" if status is None else "crash or hang"
            raise Violation(6, what, f"{type(error).__name__}: {error.Message}; status {status}\n{log}") from error
        finally:
            timer.cancel()
        for line in self._office.log()[self._log_start :].splitlines():
            if "contract violated" in line or line.startswith("pyforcalc:"):
                self._log_start = len(self._office.log())
                raise Violation(6, "complaint in the log", line)

    def play(self, step):
        """Returns whether the step fitted. If so, it is added to `script`."""
        name, *arguments = step.split()
        self.script.append(step)
        with self._watched():
            try:
                effect = getattr(self.steps(self), name)(*arguments)
            except Unfit:
                self.script.pop()
                return False
            self._check(effect)
            if self.is_manual:
                self.is_manual = False
                for workbook in (self.subject, self.twin):
                    workbook.document.enableAutomaticCalculation(True)
        return True

    def _check(self, effect):
        before, known_runs = self.model, len(self.runs)
        twin = View(self.twin)
        for cell, formula in twin.formulas.items():
            self._reaches[formula.tag].add(formula.reach(cell))
            self._surroundings[formula.tag].update(filter(None, [formula.reach(cell), formula.source]))
        if effect.formatted or (effect.moves_cells and self._has_had("format")):
            self._user_formats = twin.formats
        self.model = self._wait_until_right(
            lambda subject: self._model_of(subject, twin, effect), lambda subject: check_nothing_waits(subject, twin)
        )
        self._check_history(twin)
        now = time.monotonic()
        allowed = open_tags(before, self.model, effect, self.doubts)
        runs = self.runs[known_runs:]
        still_open = allowed.union(*(tags for _, tags in self._recently_open))
        check_computing(before, self.model, runs, effect, still_open, self._has_had("reopen"))
        self._recently_open = [(when, tags) for when, tags in self._recently_open if now - when < LATE_SECONDS]
        self._recently_open.append((now, allowed))
        self.doubts.tags_run_since_opening.update(run.tag for run in runs)

    def _check_history(self, twin):
        for name, titles in twin.history.items():
            if (found := self.model.subject.history[name]) != titles:
                raise Violation(4, f"wrong {name} list", f"expected {_brief(titles)}, found {_brief(found)}")

    def tags_behind(self, violation):
        """The tags of the formula that `violation` is about, and of those that it has read or come near."""
        tags = {violation.tag}
        while True:
            near = {area for tag in tags for area in self._surroundings[tag]}
            found = {tag for tag, areas in self._reaches.items() if any(a.meets(b) for a in areas for b in near)}
            if found <= tags:
                return tags
            tags |= found

    def _has_had(self, word):
        return any(word in step.split() for step in self.script)

    def _model_of(self, subject, twin, effect):
        model = Model(subject, twin, self.runs, self.doubts)
        model.check_formats(self._user_formats, {} if effect.moves_cells else self.model.typed)
        # Reading pictures is slow, so it is left for the steps that should change them, and the last.
        if model.pictures != self.model.pictures or (
            self._has_had("picture") and (effect.moves_cells or effect.computes_anything or effect.is_pause)
        ):
            model.check_pictures()
        return model

    def _wait_until_right(self, model_of, check_first_look=lambda subject: None):
        """Looks, as a user would, until `model_of` a view raises no violation."""
        last_seen, delay = None, 0.03
        deadline = time.monotonic() + HANG_SECONDS / 2
        while True:
            subject = View(self.subject)
            self._read_log()
            if last_seen is None:
                check_first_look(subject)
            try:
                return model_of(subject)
            except Violation:
                seen, now = (subject.values, subject.texts, len(self.runs)), time.monotonic()
                if seen != last_seen:
                    last_seen, waited = seen, 0
                if waited > self._patience or now > deadline:
                    raise
            # Only these pauses count as waiting, since a look at a busy office takes long.
            time.sleep(delay)
            waited += delay
            delay = min(delay * 1.4, 0.3)

    def _read_log(self):
        with open(self._folder / cell_code.LOG) as log:
            log.seek(len(self.runs) * cell_code.LINE_BYTES)
            self.runs += [cell_code.Run(*map(int, line.split())) for line in log if line.endswith("\n")]

    def kill_worker(self):
        worker = self.runs[-1].worker if self.runs else None
        if worker not in self._office.workers():
            return False
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: not is_running(worker), "the worker to end")
        self.doubts.has_lost_names = self.doubts.has_lost_objects = True
        return True

    def reopen(self, suffix):
        """The twin only forgets its history, which is quicker."""
        path = self._folder / f"{len(self.script)}.{suffix}"
        self.subject.book.save_as(path)
        self.subject.book.close()
        self.subject = Workbook(self._office.open(path))
        self.twin.history.clear()
        self.doubts.has_lost_names = True
        self.doubts.tags_run_since_opening.clear()

    def share_namespace(self):
        self._office.service(WORKBOOKS).setSharedNamespace(self.subject.document, True)
        self.is_shared = True


def _prepared(book, named_object):
    document = book.document
    book.sheet.Name = FIRST_SHEET
    document.Sheets.insertNewByName("Other", 1)
    book.fill("A1", [[2], [3], [1], [4], [7], [5]])
    for name, content in {**RANGE_NAMES, OBJECT_NAME: named_object}.items():
        document.NamedRanges.addNewByName(name, content, book.range("A1").CellAddress, 0)
    document.UndoManager.clear()
    return book


def _brief(titles):
    return f"{len(titles)} steps {list(titles[:4])}"
