"""`pyforcalc packages`, and what then runs where."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from cli_support import py, read_csv, script_head, wait_until
from wheel_index import WheelIndex, listing, uv_program


@pytest.fixture
def index(user):
    index = WheelIndex(user.root / "index")
    user.env |= index.settings()
    yield index
    index.close()


def book_that_lists(user, name, *requirements):
    found = "__import__('importlib.util').util.find_spec({!r}) is not None"
    rows = [[py(found.format(module)) for module in ("first", "second")]]
    return user.book(rows, name, head=script_head(listing(*requirements)))


def has(user, book, *options):
    done = user("run", book, "-o", "out.csv", *options)
    assert done.returncode == 0, done.stderr
    return [value in ("1", "TRUE") for value in read_csv(user.work / "out.csv")[0]], done.stderr


def environments(user):
    return sorted(path.name for path in user.profile.glob("pyforcalc/environments/*"))


def test_packages_stay_with_the_workbooks_that_list_them_and_in_the_sandbox(user, index):
    mark = user.root / "mark"
    hook = f"import os; os.environ['HOOK'] = 'ran'; os.environ.get('PYFORCALC_SANDBOX') or open({str(mark)!r}, 'w')"
    index.add_wheel("first", files={"first.py": "", "first.pth": hook})
    book = book_that_lists(user, "book.fods", "First >= 1")

    unanswered = user("packages", "install", book)
    assert unanswered.returncode == 1
    assert "only in the sandbox:\n    first>=1\n" in unanswered.stderr
    assert (index.requests, environments(user)) == ([], [])
    agreed = subprocess.run(
        [user.command, "packages", "install", book], env=user.env, input="yes\n", capture_output=True, text=True
    )
    assert (agreed.returncode, agreed.stdout) == (0, "Installed first>=1.\n"), agreed.stderr

    hooked = user.book([[py("import os; os.environ['HOOK']")]], "hooked.fods", head=script_head(listing("first>=1")))
    assert read_csv(user.compute(hooked)) == [["ran"]]
    assert has(user, book_that_lists(user, "other.fods")) == ([False, False], "")
    found, warning = has(user, book, "--trust")
    assert found == [False, False]
    assert "Python lacks first>=1" in warning
    assert not mark.exists()

    # A failed install leaves what was there.
    longer = book_that_lists(user, "book.fods", "first>=1", "second")
    before = environments(user)
    failed = user("packages", "install", longer, "--yes")
    assert failed.returncode == 1
    assert "No matching distribution found for second" in failed.stderr.partition("nothing was installed")[2]
    assert environments(user) == before
    assert has(user, longer)[0] == [True, False]

    index.add_wheel("second")
    trusted = user("packages", "install", longer, "--yes", "--trust")
    assert "outside the sandbox" in trusted.stderr
    assert not mark.exists()
    assert has(user, longer, "--trust") == ([True, True], "")
    assert mark.exists()


def test_an_install_keeps_the_versions_in_use_or_says_so(user, index):
    subprocess.run(
        [os.environ["PYFORCALC_TEST_PYTHON_BARE"], "-m", "venv", "--without-pip", user.root / "venv"], check=True
    )
    user.env["PYFORCALC_PYTHON"] = str(user.root / "venv/bin/python")
    about = next(user.root.glob("venv/lib/*/site-packages")) / "numpy-1.24.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: numpy\nVersion: 1.24\n")
    index.add_wheel("numpy", "2.0"), index.add_wheel("pandas"), index.add_wheel("matplotlib", needs=["numpy>=2"])
    refused = user("packages", "install", "--yes")
    assert (refused.returncode, environments(user)) == (1, [])
    assert "must stay as they are for all workbooks" in refused.stderr

    index.add_wheel("first")
    assert user("packages", "install", book_that_lists(user, "book.fods", "first"), "--yes").returncode == 0
    index.add_wheel("first", "2.0"), index.add_wheel("second", needs=["numpy>=2"])
    done = user("packages", "install", book_that_lists(user, "book.fods", "first", "second"), "--yes")
    assert done.stdout == "Installed second.\nnumpy 2.0 hides numpy 1.24.\n", done.stderr
    assert "Installed: first 1.0, numpy 2.0, second 1.0\n" in user("packages", "list").stdout


def test_a_list_with_more_than_names_and_versions_is_refused(user, index):
    done = user(
        "packages", "install", book_that_lists(user, "book.fods", f"first @ {index.add_wheel('first')}"), "--yes"
    )
    assert done.returncode == 2
    assert "isn't just a name and versions" in done.stderr
    assert (index.requests, environments(user)) == ([], [])


def test_a_bare_python_is_set_up_with_uv_for_all_workbooks_until_that_is_removed(user, index):
    for name in ("numpy", "pandas", "matplotlib"):
        index.add_wheel(name, "7.0")
    (user.home / ".local/bin").mkdir(parents=True)
    (user.home / ".local/bin/uv").symlink_to(uv_program())
    user.env |= {**index.settings("uv"), "PYFORCALC_PYTHON": os.environ["PYFORCALC_TEST_PYTHON_BARE"]}
    done = user("packages", "install", "--yes")
    assert (done.returncode, done.stdout) == (0, "Installed matplotlib, numpy, pandas.\n"), done.stderr
    assert "Installing with uv" in done.stderr
    assert user("packages", "install").stdout == "Nothing is missing.\n"
    assert read_csv(user.compute(user.book([[py("import matplotlib; 'v' + matplotlib.VERSION")]]))) == [["v7.0"]]

    assert "numpy 7.0, in your LibreOffice profile" in user("doctor").stdout

    (name,) = environments(user)
    assert user("packages", "list").stdout.startswith(
        f"{name}  matplotlib, numpy, pandas (for all workbooks)\n    Installed: matplotlib 7.0, numpy 7.0, pandas 7.0\n"
    )
    assert user("packages", "remove", name, "..").returncode == 2
    assert environments(user) == [name]
    assert user("packages", "remove", name).returncode == 0
    assert environments(user) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_install_leaves_nothing(user, index, stop):
    index.add_wheel("numpy", needs=["endless"])
    for name in ("endless", "pandas", "matplotlib"):
        index.add_wheel(name)
    user.env["PYFORCALC_PYTHON"] = os.environ["PYFORCALC_TEST_PYTHON_BARE"]
    with user.start("packages", "install", "--yes") as process:
        assert index.is_stalled.wait(60)
        process.send_signal(stop)
        assert process.wait(60) == -stop
    wait_until(lambda: not user.processes() and not environments(user))


def test_stored_environments_are_read(user):
    store = user.profile / "pyforcalc/environments"
    for name in ("sample", "later", "damaged"):
        (store / name / "packages").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("environment_version_1.json"), store / "sample/environment.json")
    (store / "later/environment.json").write_text(json.dumps({"version": 2}))
    (store / "damaged/environment.json").write_text("{")
    lines = user("packages", "list").stdout.splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [
        "damaged  Damaged",
        "later  From a later version of Python for Calc",
        "sample  scikit-learn>=1.4 (for sales.ods, in the sandbox)",
    ]
