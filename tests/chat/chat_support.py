"""A small MCP client for `pyforcalc mcp`."""

import itertools
import json
import queue
import subprocess
import tempfile
import threading

from cli_support import wait_until

READING_TOOLS = ["describe_workbook", "read_range", "render_range", "find", "run_python", "check_workbook"]
WRITING_TOOLS = ["write_range", "set_python_cell", "run_script", "set_initialization_script", "save_workbook"]
TOOLS = READING_TOOLS + WRITING_TOOLS
PATIENCE_SECONDS = 120
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
META = {VERSION_KEY: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


def text_of(result):
    return "\n".join(part["text"] for part in result["content"] if part["type"] == "text")


def endless_code(marker):
    """Trusted code that says which process runs it, and never ends."""
    return f"import os, time; os.symlink(str(os.getpid()), {str(marker)!r}); time.sleep(1e6)"


def started_python(marker):
    wait_until(marker.is_symlink)
    return int(marker.readlink().name)


def _refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class Client:
    """Runs `pyforcalc mcp ARGUMENTS` as `user`, a cli_support.User. It speaks 2026-07-28 until `initialize`."""

    def __init__(self, user, *arguments):
        self.user = user
        self.meta = META
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [user.command, "mcp", *arguments],
            cwd=user.work,
            env=user.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            **user.account,
        )
        self._ids = itertools.count(1)
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put(None)

    def log(self):
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def close(self):
        """Ends the input, and returns the exit status."""
        self.process.stdin.close()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def receive(self):
        line = self._lines.get(timeout=PATIENCE_SECONDS)
        assert line is not None, f"the server ended:\n{self.log()}"
        return json.loads(line.decode(), parse_constant=_refuse_constant)

    def begin(self, method, **params):
        """Sends a request, and returns its id."""
        number = next(self._ids)
        meta = {"_meta": self.meta} if self.meta else {}
        self.send({"jsonrpc": "2.0", "id": number, "method": method, "params": {**meta, **params}})
        return number

    def request(self, method, **params):
        """The whole response, which must be the next message."""
        number = self.begin(method, **params)
        response = self.receive()
        assert (response["jsonrpc"], response["id"]) == ("2.0", number), response
        return response

    def initialize(self, version):
        self.meta = None
        client = {"name": "tests", "version": "1"}
        result = self.request("initialize", protocolVersion=version, capabilities={}, clientInfo=client)["result"]
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        return result

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def begin_call(self, tool, /, **arguments):
        return self.begin("tools/call", name=tool, arguments=arguments)

    def cancel(self, number):
        self.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}})

    def result(self, tool, /, **arguments):
        """A tool's whole result: content, structuredContent and isError."""
        response = self.request("tools/call", name=tool, arguments=arguments)
        assert "result" in response, response
        return response["result"]

    def call(self, tool, /, **arguments):
        """The structured content of a call that must succeed."""
        result = self.result(tool, **arguments)
        assert not result["isError"], text_of(result)
        assert json.loads(text_of(result)) == result["structuredContent"]
        return result["structuredContent"]

    def failure(self, tool, /, **arguments):
        """The text of a call that must fail."""
        result = self.result(tool, **arguments)
        assert result["isError"], result
        return text_of(result)
