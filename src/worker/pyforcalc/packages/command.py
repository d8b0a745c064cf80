"""The installer's process, which src/environment/installer.cpp starts outside the sandbox.

    missing WORD...
    install WORK_FOLDER TARGET [--shared] [--earlier=FOLDER] WORD...

A word is a requirement, or the absolute path of a folder of packages that goes before Python's own. Those folders are
only read, and never get on `sys.path`. The last line of the output is the answer.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from pathlib import Path

from pyforcalc.packages.present import distributions_in, missing
from pyforcalc.packages.search_path import path_with
from pyforcalc.system import end_with_all_children


def main() -> None:
    threading.Thread(target=_end_with_host, daemon=True).start()
    answer: dict[str, object]
    try:
        answer = _perform(*sys.argv[1:])
    except Exception as error:
        answer = {"error": str(error).encode("utf-8", "replace").decode() or repr(error)}
    print(f"\npyforcalc-answer:{json.dumps(answer)}", flush=True)


def _end_with_host() -> None:
    os.read(0, 1)
    end_with_all_children()


def _perform(action: str, *arguments: str) -> dict[str, object]:
    words = arguments[2:] if action == "install" else arguments
    requirements = [word for word in words if not word.startswith(("/", "--"))]
    folders = [word for word in words if word.startswith("/")]
    if action == "missing":
        return {"names": missing(requirements, distributions_in(path_with(folders)))}
    from pyforcalc.packages.install import Order, install

    earlier = [word.removeprefix("--earlier=") for word in words if word.startswith("--earlier=")]
    order = Order(requirements, folders, earlier, is_shared="--shared" in words)
    names, changes = install(order, Path(arguments[0]), Path(arguments[1]))
    return {"names": names, "changes": changes} if changes else {"names": names}
