"""One office with the release package for all the tests. PYFORCALC_TEST_UI_PACKAGE=dev takes the other."""

import os
import sys
import threading
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "office"))

pytest.register_assert_rewrite("sidebar", "window")

from gates import Gates  # noqa: E402
from harness import OXT, create_profile  # noqa: E402
from main_thread import OfficeWithWindows  # noqa: E402
from screen import Screen  # noqa: E402
from sidebar import Sidebar  # noqa: E402
from window import Window  # noqa: E402

HANG_SECONDS = 150


@pytest.fixture(scope="session")
def screen(tmp_path_factory):
    screen = Screen(tmp_path_factory.mktemp("screen"))
    yield screen
    screen.stop()


@pytest.fixture(scope="session")
def start_office(screen, tmp_path_factory):
    """Starts an office on the screen. GTK_THEME="Adwaita:dark" makes it dark."""
    package = OXT[os.environ.get("PYFORCALC_TEST_UI_PACKAGE", "release")]
    profile = create_profile(tmp_path_factory.mktemp("ui") / "profile", package)
    started = []

    def start(**env):
        desktop = {"DISPLAY": screen.display, "SAL_USE_VCLPLUGIN": "gtk3", "NO_AT_BRIDGE": "1"}
        started.append(office := OfficeWithWindows(profile, {**desktop, **env}))
        office.prepare_for_windows()
        return office

    yield start
    for office in started:
        office.stop()


@pytest.fixture(scope="session")
def offices():
    return []


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    yield
    item.has_failed = call.excinfo is not None or (call.when != "setup" and item.has_failed)


@pytest.fixture
def office(request, offices, start_office, screen):
    if not offices or not offices[-1].is_running():
        offices.append(start_office())
    office = offices[-1]
    screen.await_office = office.catch_up
    watch = threading.Timer(HANG_SECONDS, office.kill_as_hung)
    watch.start()
    yield office
    try:
        assert office.is_running(), f"the office crashed or hung:\n{office.log()}"
        if request.node.has_failed:
            # A dialog may be left open, and would fail the next test too.
            screen.save_picture(f"failed-{request.node.originalname}")
            office.kill()
        else:
            office.reset()
    finally:
        watch.cancel()


@pytest.fixture
def window(office, screen):
    """A new workbook in a window that has the keyboard, with A1 selected."""
    return Window(office, screen, office.open(Hidden=False))


@pytest.fixture
def book(window):
    return window.book


@pytest.fixture
def sidebar(window):
    sidebar = Sidebar(window)
    yield sidebar
    sidebar.close()


@pytest.fixture
def gates(tmp_path):
    return Gates(tmp_path)
