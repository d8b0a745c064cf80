"""The processes that properties talk to. Each starts on first use."""

import contextlib
import functools
import os
import sys
import tempfile
import threading
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
sys.path += [str(CHECKOUT / folder) for folder in ("src/worker", "tests/worker", "tests/office")]
HANG_SECONDS = 900


def build_folder():
    return Path(os.environ.get("PYFORCALC_TEST_BUILD", CHECKOUT / "build"))


class Rig(contextlib.ExitStack):
    @functools.cached_property
    def cpp(self):
        from cpp_side import CppSide

        return self.enter_context(contextlib.closing(CppSide(build_folder() / "dev" / "differential-driver")))

    _worker = None

    @property
    def worker(self):
        """A new one after a crash, so that the failure can shrink."""
        from worker_client import Worker

        if self._worker is None or self._worker.process.poll() is not None:
            self._worker = Worker(os.environ.get("PYFORCALC_TEST_PYTHON_DEBIAN", sys.executable))
            self.callback(self._worker.close)
        return self._worker

    @functools.cached_property
    def book(self):
        from harness import OXT, Office, create_profile

        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        office = Office(create_profile(folder / "profile", OXT["dev"]))
        self.callback(office.stop)
        # A call into a frozen office never returns; killing the office makes it raise.
        watchdog = threading.Timer(HANG_SECONDS, office.kill)
        watchdog.start()
        self.callback(watchdog.cancel)
        return office.open()
