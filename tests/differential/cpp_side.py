"""The C++ codec, through the driver."""

import json
import subprocess

from pyforcalc.wire.fields import WireError

_READERS = {
    "bytes": bytes,
    "utf8": lambda content: content.decode("utf-8", "replace"),
    "utf16": lambda content: content.decode("utf-16-le", "surrogatepass"),
}


def _to_json(value):
    if isinstance(value, str):
        return {"utf16": value.encode("utf-16-le", "surrogatepass").hex()}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, dict):
        return {name: _to_json(item) for name, item in value.items()}
    return list(map(_to_json, value)) if isinstance(value, list) else value


def _from_json(members):
    name = next(iter(members))
    return _READERS[name](bytes.fromhex(members[name])) if name in _READERS else members


_parse = json.JSONDecoder(object_hook=_from_json).decode


class CppSide:
    def __init__(self, driver):
        self._driver = driver
        self._process = None

    def ask(self, op, value, **options):
        self._process = self._process or subprocess.Popen([self._driver], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._process.stdin.write(json.dumps({"op": op, "input": _to_json(value), **options}).encode() + b"\n")
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        # The next request starts a new driver, so that a crash shrinks like any other failure.
        assert line, f"the driver died with status {self.close()}"
        response = _parse(line.decode())
        if "refused" in response:
            raise WireError(response["refused"])
        assert "ok" in response, response["fault"]
        return response["ok"]

    def encode(self, form, value, mode, threshold=0):
        return self.ask("encode", value, form=form, mode=mode, threshold=threshold)

    def decode(self, form, data):
        return self.ask("decode", data, form=form)

    def detect(self, data):
        return self.ask("detect", data)

    def close(self):
        process, self._process = self._process, None
        if process:
            process.communicate()
        return process and process.returncode
