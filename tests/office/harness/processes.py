"""Watches processes from the outside."""

import os
import time
from pathlib import Path

# A lower one makes a run with many failures shorter.
PATIENCE = float(os.environ.get("PYFORCALC_TEST_PATIENCE", 60))


def wait_until(condition, what, seconds=PATIENCE):
    """Returns the first true value of `condition()`. The deadline is generous: it catches hangs, not slowness."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.02)
    return value


def _parent_if_alive(pid):
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[:2]
    except (OSError, ValueError):
        return None
    return None if state in (b"Z", b"X") else int(parent)


def is_running(pid):
    return _parent_if_alive(int(pid)) is not None


def wait_for_end(pids):
    assert pids
    wait_until(lambda: not any(map(is_running, pids)), f"processes {pids} to end")


def descendants(ancestor):
    parents = {int(entry.name): _parent_if_alive(entry.name) for entry in Path("/proc").glob("[0-9]*")}
    found, generation = set(), {ancestor}
    while generation := {pid for pid, parent in parents.items() if parent in generation} - found:
        found |= generation
    return found


def is_python(pid):
    try:
        return Path(f"/proc/{pid}/comm").read_text().startswith("python")
    except OSError:
        return False
