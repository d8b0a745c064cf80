import contextlib
import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).parents[1] / suite) for suite in ("cli", "office")]

from chat_support import Client
from cli_support import new_user
from desk import Desk
from harness import OXT, create_profile


@contextlib.contextmanager
def servers_of(user):
    with contextlib.ExitStack() as clients:
        yield lambda *arguments: clients.enter_context(Client(user, *arguments))


@pytest.fixture
def user():
    with new_user() as someone:
        yield someone


@pytest.fixture
def serve(user):
    """`serve(user.book(rows), "--trust")` gives a Client, for this test."""
    with servers_of(user) as start:
        yield start


@pytest.fixture(scope="module")
def module_user():
    with new_user() as someone:
        yield someone


@pytest.fixture(scope="module")
def module_serve(module_user):
    """As `serve`, for a server that a module's tests share."""
    with servers_of(module_user) as start:
        yield start


@pytest.fixture(scope="session")
def long_lived_desk(tmp_path_factory):
    with new_user() as someone:
        desk = Desk(create_profile(tmp_path_factory.mktemp("desk") / "profile", OXT["release"]), someone)
        yield desk
        desk.office.stop()


@pytest.fixture
def desk(long_lived_desk):
    """Settings are restored, and workbooks and servers closed, after each test."""
    yield long_lived_desk
    long_lived_desk.clear()
