"""However a run ends, it leaves no process, no temporary file and no part of an output."""

import contextlib
import os
import signal
from pathlib import Path

import pytest
from cli_support import py, wait_until


@pytest.fixture
def busy(user):
    """The command, with its Python in an endless loop."""
    started = user.home / "started"
    (user.work / "out.ods").write_text("old")
    book = user.book([[py(f"open({str(started)!r}, 'w').close(); sum(itertools.repeat(0))")]])
    with user.start("run", book, "-o", "out.ods", "--trust") as process:
        try:
            wait_until(lambda: started.exists() or process.poll() is not None)
            assert started.exists(), process.stderr.read()
            yield process
        finally:
            process.kill()


def office_id(user):
    [found] = [number for number, words in user.processes().items() if words[0].endswith(b"soffice.bin")]
    return found


def is_tidy(user):
    return not user.processes() and not list(user.temp.iterdir()) and user.files() == ["book.fods", "out.ods"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_tidies_up_before_the_command_ends(user, busy, number):
    busy.send_signal(number)
    assert busy.wait(60) == -number
    assert is_tidy(user)
    assert (user.work / "out.ods").read_text() == "old"


def test_a_kill_is_tidied_up_afterwards(user, busy):
    descriptors = set()
    for link in Path(f"/proc/{office_id(user)}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # closed since the listing
            descriptors.add(os.readlink(link))
    sockets = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
    names = [Path(words[7]) for words in sockets if len(words) == 8 and f"socket:[{words[6]}]" in descriptors]
    assert names
    busy.kill()
    wait_until(lambda: is_tidy(user))
    assert not any(name.exists() for name in names)
    assert (user.work / "out.ods").read_text() == "old"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSEGV])
def test_an_office_crash_is_reported(user, busy, number):
    os.kill(office_id(user), number)
    assert busy.wait(60) == 3
    assert "before it had finished" in busy.stderr.read()
    assert is_tidy(user)
    assert (user.work / "out.ods").read_text() == "old"


def test_a_time_out_is_a_failed_cell(user):
    user.env["PYFORCALC_TIMEOUT"] = "1"
    done = user("run", user.book([[py("while True: pass")]]), "-o", "out.ods")
    assert (done.returncode, done.stderr[:10]) == (1, "Sheet1.A1:")
    assert is_tidy(user)


def test_a_library_that_does_not_load_is_reported(ordinary_user):
    user = ordinary_user
    (user.root / "lib/pyforcalc/libpyforcalc.so").write_text("for another machine")
    done = user("run", user.book([[1]]), "-o", "out.ods")
    assert (done.returncode, user.files()) == (3, ["book.fods"])
    assert "couldn't load" in done.stderr
