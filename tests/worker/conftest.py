import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[2] / "src" / "worker")]

settings.register_profile(
    "worker", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("worker")


@pytest.fixture(scope="session")
def interpreters():
    def path(name):
        variable = f"PYFORCALC_TEST_PYTHON_{name.upper()}"
        if not os.environ.get(variable):
            pytest.fail(f"Set {variable} to an interpreter, or run `make test`")
        return os.environ[variable]

    return path


@pytest.fixture(scope="session")
def pool(interpreters):
    """One warm worker for each interpreter, with the default settings in the given encoding."""
    from worker_client import Worker

    workers = {}

    def get(name, mode):
        if name not in workers or workers[name].process.poll() is not None:
            workers[name] = Worker(interpreters(name))
        workers[name].configure(mode=mode)
        return workers[name]

    yield get
    for worker in workers.values():
        worker.close()


@pytest.fixture(params=[1, 2], ids=["split", "nested"])
def mode(request):
    return request.param


@pytest.fixture(params=["bare", "debian", "conda"])
def worker(request, pool, mode):
    return pool(request.param, mode)


@pytest.fixture(params=["debian", "conda"])
def science(request, pool, mode):
    """A worker with numpy, pandas and matplotlib."""
    return pool(request.param, mode)


@pytest.fixture
def bare(pool, mode):
    return pool("bare", mode)


@pytest.fixture
def conda(pool, mode):
    return pool("conda", mode)


@pytest.fixture(params=["bare", "debian", "conda"])
def fresh(request, interpreters):
    """A worker of the test's own."""
    from worker_client import Worker

    worker = Worker(interpreters(request.param))
    yield worker
    worker.close()


@pytest.fixture(scope="session")
def workers(interpreters):
    """Warm workers, by interpreter and job, for tests that each begin with a script of their own."""
    from worker_client import Worker

    started = {}

    def get(name, job):
        if (name, job) not in started:
            started[name, job] = Worker(interpreters(name))
        return started[name, job]

    yield get
    for worker in started.values():
        worker.close()
