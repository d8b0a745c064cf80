import shutil
import tempfile
from pathlib import Path

import pytest
from cli_support import BUILD, User, wait_until


@pytest.fixture
def user():
    # Not pytest's own folder, which another account can't enter. The name is hard on URLs and bootstrap variables.
    with tempfile.TemporaryDirectory(prefix="pyforcalc ü $x ") as root:
        someone = User(Path(root).resolve())
        yield someone
        wait_until(lambda: not someone.processes())
        assert not list(someone.temp.glob("pyforcalc-*"))


@pytest.fixture
def ordinary_user(user):
    """Not root, and with a copy of the command where they can reach it."""
    shutil.copytree(BUILD / "lib/pyforcalc", user.root / "lib/pyforcalc")
    (user.root / "bin").mkdir()
    user.command = Path(shutil.copy(user.command, user.root / "bin"))
    user.give_up_root()
    return user
