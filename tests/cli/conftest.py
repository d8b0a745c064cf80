import shutil
import sys
from pathlib import Path

import pytest
from cli_support import BUILD, new_user

# For excel_books, which unlike the rest of the harness needs no UNO.
sys.path.append(str(Path(__file__).resolve().parents[1] / "office/harness"))


@pytest.fixture
def user():
    with new_user() as someone:
        yield someone


@pytest.fixture
def ordinary_user(user):
    """Not root, and with a copy of the command where they can reach it."""
    shutil.copytree(BUILD / "lib/pyforcalc", user.root / "lib/pyforcalc")
    (user.root / "bin").mkdir()
    user.command = Path(shutil.copy(user.command, user.root / "bin"))
    user.give_up_root()
    return user
