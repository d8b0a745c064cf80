"""`pyforcalc mcp` with no file, for someone who has installed only the .oxt."""

import json
import os
import pwd
import socket
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from chat_support import endless_code, started_python, text_of
from harness import Office, is_running, wait_until

OFF = "Chat/Enabled"  # the refusal names the setting


@pytest.fixture(scope="module")
def running_office(long_lived_desk, module_user):
    office = Office(long_lived_desk.office.profile)
    try:
        office.folder = office.home / "profile/user/pyforcalc"
        office.open()
        assert [path.name for path in office.folder.iterdir()] == ["pyforcalc"]
        office.set("Chat/Enabled", True)
        # From here on, a client knows only what it would be given to paste.
        server = json.loads((office.folder / "mcp.json").read_text())["mcpServers"]["calc"]
        assert (server["command"], server["args"]) == (str(office.folder / "pyforcalc"), ["mcp"])
        module_user.command, module_user.env = server["command"], server["env"]
        office.reset()
        yield office
    finally:
        office.stop()


@pytest.fixture
def office(running_office):
    running_office.set("Chat/Enabled", True)
    running_office.set("Limits/TimeoutSeconds", 3600.0)
    # A call into a frozen office never returns; killing the office makes it raise.
    watchdog = threading.Timer(240, running_office.kill)
    watchdog.start()
    yield running_office
    watchdog.cancel()
    running_office.reset()


@pytest.fixture
def client(office, module_serve):
    return module_serve()


def saved_book(office, path, value):
    path.parent.mkdir(exist_ok=True)
    book = office.open()
    book.fill("A1", [[value]])
    book.save_as(path)
    book.close()
    return office.open(path)


def test_the_setting_takes_effect_at_once(office, client):
    assert "No workbook is open" in client.failure("describe_workbook")
    book = office.open()
    for row in (1, 2):
        office.set("Chat/Enabled", False)
        assert OFF in client.failure("write_range", range=f"A{row}", values=[[0]])
        assert not (office.folder / "chat/socket").exists()
        office.set("Chat/Enabled", True)
        client.call("write_range", range=f"A{row}", values=[[row]])
    assert book.values("A1:A2") == [[1], [2]]


def test_several_workbooks_are_told_apart_and_never_guessed(office, client, tmp_path):
    paths = [tmp_path / name for name in ("ü.ods", "twin.ods", "other/twin.ods")]
    books = [saved_book(office, path, number) for number, path in enumerate(paths)]
    untitled = office.open()
    names = [*map(str, paths), untitled.document.Title]
    for choice in ({}, {"workbook": "absent.ods"}, {"workbook": "twin.ods"}):
        message = client.failure("write_range", range="B1", values=[[9]], **choice)
        assert [name for name in names if f'"{name}"' not in message] == []
    assert [book.value("B1") for book in (*books, untitled)] == [""] * 4
    for name, value in [("ü.ods", 0), ("ü", 0), (names[1], 1), (names[2], 2), (names[3], None)]:
        assert client.call("read_range", range="A1", workbook=name)["values"] == [[value]]

    for book in (*books[1:], untitled):
        book.close()
    assert "is now" in client.failure("write_range", range="B1", values=[[9]])
    client.call("write_range", range="B1", values=[[9]], workbook="ü.ods")
    client.call("write_range", range="C1", values=[[8]])
    assert books[0].values("B1:C1") == [[9, 8]]


def test_the_office_itself_holds_to_read_only_and_to_its_version(office, client):
    book = office.open()
    version = client.request("server/discover")["result"]["_meta"]["io.modelcontextprotocol/serverInfo"]["version"]
    call = {"tool": "write_range", "arguments": {"range": "A1", "values": [[1]]}, "trust": False, "last_workbook": ""}
    folder = os.open(office.folder / "chat", os.O_RDONLY)
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rw") as lines:
        connection.settimeout(120)
        connection.connect(f"/proc/self/fd/{folder}/socket")
        os.close(folder)
        for claimed, read_only, message in [(version, True, "--read-only"), ("0.0", False, "the command is 0.0")]:
            print(json.dumps({**call, "version": claimed, "read_only": read_only}), file=lines, flush=True)
            assert message in json.loads(lines.readline())["error"]
        print("not JSON", file=lines, flush=True)
        assert lines.readline() == ""
    assert book.value("A1") == ""
    assert client.call("read_range", range="A1")["values"] == [[None]]


ASK_AS_A_STRANGER = """
import contextlib, socket, sys
connection = socket.socket(socket.AF_UNIX)
connection.connect(f"/proc/self/fd/{sys.argv[1]}/socket")
with contextlib.suppress(ConnectionError):
    connection.sendall(b"{}\\n")
    assert connection.recv(1) == b""
"""


def test_only_this_user_can_connect_and_not_by_tcp(office):
    folder = office.folder / "chat"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "socket")] == [0o700, 0o600]
    tables = [path.read_text().splitlines()[1:] for path in Path(f"/proc/{office.process.pid}/net").glob("tcp*")]
    tcp = {f"socket:[{row.split()[9]}]" for table in tables for row in table}
    assert not tcp & {Path(os.path.realpath(path)).name for path in Path(f"/proc/{office.process.pid}/fd").iterdir()}
    # Only root can be someone else. With the modes opened up, the peer's credentials are all that is left.
    if os.geteuid() == 0:
        for path in (folder, folder / "socket"):
            path.chmod(0o777)
        opened = os.open(folder, os.O_RDONLY)
        command = [sys.executable, "-I", "-c", ASK_AS_A_STRANGER, str(opened)]
        subprocess.run(command, pass_fds=[opened], user=pwd.getpwnam("nobody").pw_uid, check=True, timeout=120)
        os.close(opened)


@pytest.mark.parametrize("ending", ["the client is killed", "the setting goes off"])
def test_an_endless_formula_frees_the_office_when(office, module_serve, tmp_path, ending):
    book = office.open_trusted(tmp_path / "book.ods")
    client = module_serve("--trust")
    marker = tmp_path / "marker"
    if ending == "the client is killed":
        client.begin_call("set_python_cell", cell="A1", code=endless_code(marker))
        started_python(marker)
        client.process.kill()
    else:
        client.begin_call("run_python", code=endless_code(marker))
        python = started_python(marker)
        # The office goes on while this code runs.
        assert book.run("1 + 1") == 2
        office.set("Chat/Enabled", False)
        assert client.receive()["result"]["isError"]
        wait_until(lambda: not is_running(python), "the Python to end")
    assert book.run("6 * 7") == 42


def test_a_client_outlasts_a_restart(office, module_serve, tmp_path):
    client = module_serve("--trust")
    book = office.open()
    client.begin_call("run_python", code=endless_code(tmp_path / "marker"))
    python = started_python(tmp_path / "marker")
    book.close()
    assert office.quit() == 0, office.log()
    assert text_of(client.receive()["result"])
    wait_until(lambda: not is_running(python), "the Python to end")
    assert OFF in client.failure("describe_workbook")

    # As after an update of the extension.
    (office.folder / "pyforcalc").unlink()
    (office.folder / "pyforcalc").symlink_to("gone")
    office.start_again()
    office.open().fill("A1", [[5]])
    assert client.call("read_range", range="A1")["values"] == [[5]]
    assert module_serve().call("read_range", range="A1")["values"] == [[5]]
