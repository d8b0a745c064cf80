"""Work too big for this machine: an interpreter that a command reaches, and a Dask cluster."""

import contextlib
import shlex
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from harness import CHECKOUT, descendants, interpreter, py, wait_for_end

CLUSTER = """
import sys
from distributed import LocalCluster
quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
with LocalCluster(
    host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None, scheduler_kwargs=quiet
) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def ssh(tmp_path_factory):
    """The words that reach a shell with an empty environment, as `ssh host` does."""
    far_home = tmp_path_factory.mktemp("far")
    (far_home / "queue.py").write_text("raise SystemExit('imported from the current folder')")
    shells = []

    def serve():
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as connection:
                    line = b"".join(iter(lambda: connection.recv(1), b"\n"))
                    streams = {"stdin": connection, "stdout": connection, "stderr": subprocess.DEVNULL}
                    shells.append(subprocess.Popen(["/bin/sh", "-c", line], env={}, cwd=far_home, **streams))

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(far_home / "socket"))
        listener.listen()
        threading.Thread(target=serve, daemon=True).start()
        yield shlex.join([sys.executable, str(Path(__file__).with_name("remote_shell.py")), str(far_home / "socket")])
        listener.shutdown(socket.SHUT_RDWR)
    for shell in shells:
        shell.kill()
        shell.wait()


@pytest.fixture
def trusted(office, tmp_path):
    return office.open_trusted(tmp_path / "book.ods")


def far_word(kind):
    """Quoted once for us and once for the far shell."""
    return shlex.quote(shlex.quote(interpreter(kind)))


@pytest.mark.parametrize("python", ["bare", "conda"])
def test_values_cross_a_remote_shell(office, trusted, ssh, python):
    office.set("Python/Interpreter", f"{ssh} {far_word(python)}")
    assert trusted.worker() not in descendants(office.process.pid)
    assert trusted.run("import pyforcalc; hasattr(pyforcalc, '__file__')") == 0
    trusted.fill("A1", [["日本😀\n'\\", 0.1]])
    assert trusted.evaluate(py("print('noise'); data", "A1:B1"), (1, 2)) == [["日本😀\n'\\", 0.1]]
    assert trusted.run("len(data.values)", "A1:B300000") == 300_000
    failure = trusted.failure_of("float(data)", "A1")
    assert failure.Message.startswith("ValueError")
    assert "pyforcalc" not in failure.Traceback


@pytest.mark.parametrize("errors", ["", "2>&-", "2>&1"])
def test_a_wrapper_that_passes_its_arguments_as_they_are(office, trusted, tmp_path, errors):
    wrapper = tmp_path / "my wrapper"
    wrapper.write_text(f'#!/bin/sh\necho Welcome\ncd /\nexec env -i "$@" {errors}\n')
    wrapper.chmod(0o755)
    office.set("Python/Interpreter", f"'{wrapper}' 'WORD=a $b; c' {shlex.quote(interpreter('bare'))}")
    assert trusted.run("import os; os.write(1, b'a'); os.write(2, b'b'); os.environ['WORD']") == "a $b; c"


def test_an_untrusted_workbook_starts_no_command(office, book, tmp_path):
    office.set("Python/Interpreter", shlex.join(["sh", "-c", f"touch '{tmp_path}/started'"]))
    assert "trust the workbook" in book.failure_of("1").Message
    assert not (tmp_path / "started").exists()
    assert "did not start" in office.open_trusted(tmp_path / "book.ods").failure_of("1").Message
    assert (tmp_path / "started").exists()


def test_faults_of_a_remote_python(office, trusted, ssh):
    office.set("Python/Interpreter", f"{ssh} {far_word('bare')}")
    worker = trusted.worker()
    child = trusted.run("import subprocess; subprocess.Popen(['sleep', '300']).pid")
    trusted.failure_of("1 / 0")  # loads what reports a failure, for which an interrupt leaves little time
    office.set("Limits/TimeoutSeconds", 0.5)
    assert trusted.failure_of("while True: pass").Message.startswith("Timed out")
    office.set("Limits/TimeoutSeconds", 60.0)
    assert trusted.worker() == worker
    office.set("Limits/TimeoutSeconds", 0.5)
    assert trusted.failure_of("sum(itertools.repeat(0))").Message.startswith("Timed out")
    wait_for_end({worker, child})

    office.set("Limits/TimeoutSeconds", 60.0)
    assert "crashed" in trusted.failure_of("import os; os._exit(3)").Message
    worker = trusted.worker()
    relay = trusted.run("import os; os.getppid()")
    trusted.close()
    wait_for_end({worker, relay})


@pytest.fixture
def scheduler(tmp_path):
    command = [interpreter("conda"), "-c", CLUSTER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        yield address, cluster.pid


def test_the_dask_example(office, scheduler, tmp_path):
    address, cluster = scheduler
    text = (CHECKOUT / "examples/dask.fods").read_text()
    assert "tcp://127.0.0.1:8786" in text
    (tmp_path / "dask.fods").write_text(text.replace("tcp://127.0.0.1:8786", address))
    office.set("Python/Interpreter", interpreter("conda"))
    book = office.open_trusted(tmp_path / "dask.fods")

    def expect_summary(divisor):
        book.settle()
        assert book.failures() == []
        groups = [range(rest, 2_000_000, divisor) for rest in range(divisor)]
        rows = [[group.start, len(group), sum(group)] for group in groups]
        assert book.values("A20", (divisor + 2, 3)) == [["Remainder", "count", "sum"], *rows, ["", "", ""]]

    expect_summary(4)
    book.enter("B5", "3")
    expect_summary(3)
    assert book.run("import os; data.submit(os.getpid).result()", "A9") in descendants(cluster)
    assert book.run("sum(map(len, data.has_what().values()))", "A9") >= 8
