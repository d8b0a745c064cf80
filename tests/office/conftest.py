import os
import threading

import pytest
from harness import OXT, Office, create_profile, interpreter

HANG_SECONDS = 240
# Contracts guard the data path, so the other files would test the same code twice.
DATA_PATH = {"code", "locale", "formats", "handles", "into_calc", "into_python", "limits", "package", "spill"}
# So do the engine's, which the laws and the scenarios put to the test.
DATA_PATH |= {"laws", "laws_together", "laws_undo", "scenarios", "variables", "xl", "functions"}
# With "dev", a run after an edit needs no release build.
ONLY_PACKAGE = os.environ.get("PYFORCALC_TEST_OFFICE_PACKAGE")


def pytest_configure(config):
    config.addinivalue_line("markers", "only_with(package): a slow test that gains nothing from the other package")


def pytest_collection_modifyitems(items):
    # Parametrizing such a test anew would upset the order, and each change of package costs an installation.
    def is_wanted(item):
        if not hasattr(item, "callspec") or "package" not in item.callspec.params:
            return True
        marker = item.get_closest_marker("only_with")
        wanted = marker.args if marker else OXT if item.path.stem[len("test_") :] in DATA_PATH else ["release"]
        wanted = [ONLY_PACKAGE] if ONLY_PACKAGE and not marker else wanted
        assert set(wanted) <= set(OXT), item.nodeid
        return item.callspec.params["package"] in wanted

    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session", params=OXT)
def package(request):
    """The dev or the release package."""
    return request.param


@pytest.fixture(scope="session")
def profile(package, tmp_path_factory):
    return create_profile(tmp_path_factory.mktemp(package) / "profile", OXT[package])


@pytest.fixture(scope="session")
def long_lived_offices(profile):
    """The last one is in use. Another is added when a test has crashed it, so that only that test fails."""
    offices = [Office(profile)]
    yield offices
    for office in offices:
        office.stop()


@pytest.fixture
def kill_if_hung():
    """A call into a frozen office never returns; killing the office makes it raise."""
    timers = []

    def watch(office):
        timers.append(threading.Timer(HANG_SECONDS, office.kill_as_hung))
        timers[-1].start()
        return office

    yield watch
    for timer in timers:
        timer.cancel()


@pytest.fixture
def office(long_lived_offices, profile, kill_if_hung):
    """The shared office. Settings are restored and workbooks closed after each test."""
    if not long_lived_offices[-1].is_running():
        long_lived_offices.append(Office(profile))
    office = kill_if_hung(long_lived_offices[-1])
    yield office
    assert office.is_running(), f"the office crashed or hung (status {office.process.returncode}):\n{office.log()}"
    assert "contract violated" not in office.take_new_log()
    try:
        office.reset()
    except Exception:
        office.kill()  # so that the next test gets a new one
        raise


@pytest.fixture
def start_office(profile, kill_if_hung):
    """Starts an office for this test alone, with extra environment variables."""
    started = []

    def start(**env):
        started.append(Office(profile, env))
        return kill_if_hung(started[-1])

    yield start
    for office in started:
        office.stop()


@pytest.fixture
def book(office):
    """A new workbook, with no worker yet."""
    return office.open()


@pytest.fixture
def bare_book(office):
    """A new workbook whose Python has no packages, and so starts quickly."""
    office.set("Python/Interpreter", interpreter("bare"))
    return office.open()


@pytest.fixture
def warm_book(office):
    """An empty workbook whose worker has served other tests. It saves a second of imports for each table row."""
    return office.warm_book()


@pytest.fixture
def expect(warm_book):
    """Checks a formula in `warm_book` under each encoding. Rows as `expected` make it an array formula."""

    def check(formula, expected):
        shape = (len(expected), len(expected[0])) if isinstance(expected, list) else None
        for mode in ("never", "always", "auto"):
            warm_book.office.set("Wire/BinaryMode", mode)
            assert warm_book.evaluate(formula, shape) == expected, f"BinaryMode {mode}: {warm_book.failures()}"

    return check
