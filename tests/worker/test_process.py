"""The worker as a process: its streams, signals and end."""

import signal
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from worker_client import PACKAGE_FOLDER, START, Worker

from pyforcalc.wire import host_side, messages


def interrupt(worker, code, started):
    worker.send(f"open({str(started)!r}, 'w').close()\n{code}")
    deadline = time.monotonic() + 60
    while not started.exists():
        assert time.monotonic() < deadline
        time.sleep(0.005)
    started.unlink()
    worker.process.send_signal(signal.SIGINT)
    return worker.receive().outcome


def test_hello_and_end_despite_leftovers(fresh):
    assert fresh.shows("import platform; platform.python_version()") == fresh.version
    fresh.shows("import threading, time; threading.Thread(target=time.sleep, args=[999]).start()")
    fresh.socket.shutdown(socket.SHUT_WR)
    assert fresh.process.wait(30) == 0


def test_standard_streams_are_off_the_wire(fresh):
    assert fresh.shows("import os; os.write(1, b'raw '); os.system('echo child'); len(os.read(0, 9))") == 0
    assert fresh.diagnostics() == "raw child\n"
    assert fresh.fails("input()").message.startswith("EOFError")


def test_forked_child_never_replies(fresh):
    for child in ("1", "1 / 0"):
        assert fresh.shows(f"import os\npid = os.fork()\nos.waitpid(pid, 0)[1] + 7 if pid else {child}") == 7
    assert fresh.shows("2") == 2


def test_interrupt_fails_the_call_and_keeps_the_worker(fresh, tmp_path):
    fresh.shows("import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); 0")
    for code in ("while True: pass", "import time; time.sleep(999)"):
        failure = interrupt(fresh, code, tmp_path / "started")
        assert failure.message.startswith("KeyboardInterrupt")
        assert '"<cell>"' in failure.traceback
        assert "pyforcalc" not in failure.traceback
    assert fresh.shows("1") == 1


def test_interrupt_while_idle_or_replying_is_harmless(fresh):
    fresh.process.send_signal(signal.SIGINT)
    fresh.send("'x' * 3_000_000")
    fresh.stream.peek(1)
    for _ in range(20):
        fresh.process.send_signal(signal.SIGINT)
    assert fresh.receive().outcome.strings == ("x" * 3_000_000,)
    assert fresh.shows("1") == 1


def test_damaged_call_fails_and_damaged_frame_ends_the_worker(fresh):
    fresh.socket.sendall(messages.pack_frame(messages.CALL, bytes(8)))
    assert fresh.receive().outcome.message.startswith("WireError")
    fresh.socket.sendall(b"not a frame here")
    assert fresh.process.wait(30) == 1
    assert "expected a frame" in fresh.diagnostics()


def test_services_answer_by_name(fresh):
    assert fresh.ask("places", "").strings[0].split("\0")[0] == fresh.shows("import sys; sys.executable")
    assert "expected the name of a service, found 'nothing'" in fresh.ask("nothing", "").message
    assert fresh.shows("1") == 1


def test_pipes_carry_the_wire_too():
    call = host_side.pack_call(1, 0, "6 * 7", [], messages.Settings())
    done = subprocess.run([sys.executable, "-Bc", START, PACKAGE_FOLDER], input=call, capture_output=True, check=True)
    assert done.stdout.endswith(messages.pack_number_reply(1, 42))


def test_old_python_is_refused():
    command = [sys.executable, "-Bc", "import sys; sys.hexversion = 0x030812f0; " + START, PACKAGE_FOLDER]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs Python 3.9 or later" in done.stderr


def test_package_need_not_be_real_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "worker.zip", "w") as archive:
        for path in Path(PACKAGE_FOLDER).rglob("*.py"):
            archive.write(path, path.relative_to(PACKAGE_FOLDER))
    worker = Worker(sys.executable, str(tmp_path / "worker.zip"))
    try:
        assert worker.shows("[data]", "a") == "a"
        assert "pyforcalc" not in worker.fails("float(data)", "a").traceback
    finally:
        worker.close()
