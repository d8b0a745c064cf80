"""The audit service. Each request stands alone, because the worker may be lost between two."""

from __future__ import annotations

import json
import re
import sys
import warnings
from contextlib import suppress
from typing import Any

from pyforcalc.errors import Refusal
from pyforcalc.run.failure import describe
from pyforcalc.run.notebook.cell_code import CellCode
from pyforcalc.run.program import FILENAME, SCRIPT_FILENAME, Program
from pyforcalc.services.audit.anchors import list_anchors, run_anchor
from pyforcalc.services.audit.fingerprint import fingerprint
from pyforcalc.services.audit.rules import findings
from pyforcalc.services.audit.source import Source, is_public

_SCRIPT = "initialization script"
_MAX_TEXT = 1_000


def answer(request_text: str) -> str:
    """Takes JSON and gives JSON, in ASCII."""
    request = json.loads(request_text)
    reply: object
    if request["do"] == "versions":
        reply = {"python": sys.version.split()[0], "packages": _packages()}
    elif request["do"] == "scan":
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The compiler's own remarks on the code.
            reply = _scan(request["script"], request["cells"])
    elif request["do"] == "anchors":
        reply = list_anchors(request["script"])
    elif request["do"] == "test":
        reply = run_anchor(request["script"], request["index"])
    else:
        raise Refusal(f"There is no audit request {request['do']!r}")
    return json.dumps(_fit_to_send(reply))


def _packages() -> dict[str, str]:
    from importlib.metadata import distributions

    versions: dict[str, str] = {}
    for distribution in distributions():
        with suppress(Exception):  # Damaged metadata names no package.
            metadata = distribution.metadata
            if metadata["Name"] and metadata["Version"]:
                versions.setdefault(re.sub(r"[-_.]+", "-", metadata["Name"]).lower(), str(metadata["Version"]))
    return dict(sorted(versions.items()))


def _scan(script_text: str, cells: list[dict[str, Any]]) -> dict[str, list[dict[str, object]]]:
    report: dict[str, list[dict[str, object]]] = {"findings": [], "unread": [], "functions": []}

    def read(where: str, program: Program, script: Source | None) -> Source | None:
        try:
            program.compile_or_repair()
            source = Source(program, script)
            report["findings"] += [{**finding._asdict(), "where": where} for finding in findings(source)]
        except (RecursionError, MemoryError):
            report["unread"].append({"where": where, "reason": "The code is nested too deeply"})
        except (SyntaxError, ValueError, Refusal) as error:
            report["unread"].append({"where": where, "reason": describe(error, program, []).message})
        else:
            return source
        return None

    script = read(_SCRIPT, Program(script_text, SCRIPT_FILENAME), None) if script_text.strip() else None
    if script:
        report["functions"] = [
            {
                "name": name,
                "line": definitions[-1].lineno,
                "fingerprint": fingerprint(definitions, script),
                "code": script.code_without_anchors(definitions[-1]),
                "is_anchored": name in script.anchored_names,
            }
            for name, definitions in script.functions.items()
            if is_public(name) or name in script.anchored_names
        ]
    for cell in cells:
        code = cell["code"]
        # A Python cell may hold %matplotlib. Its calls of xl are no concern of the scanner's.
        program = CellCode(code, FILENAME, True) if cell.get("is_python_cell") else Program(code, FILENAME)
        read(cell["where"], program, script)
    return report


def _fit_to_send(value: Any) -> Any:
    if isinstance(value, dict):
        return {_fit_to_send(key): _fit_to_send(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_fit_to_send(item) for item in value]
    if isinstance(value, str):
        # A hint or a place comes at a message's end.
        text = value if len(value) <= _MAX_TEXT else f"{value[: _MAX_TEXT - 305]} ... {value[-300:]}"
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return value
