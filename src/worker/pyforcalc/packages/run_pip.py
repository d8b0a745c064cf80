"""Runs pip so that it can build nothing. Usage: run_pip.py FOLDER_OR_WHEEL_OF_PIP ARGUMENT...

`--only-binary` doesn't cover a source package that a wheel asks for by its URL, whose code pip would run.
"""

from __future__ import annotations

import os
import runpy
import sys
from importlib import machinery
from typing import Any


def _refuse_programs(event: str, details: tuple[Any, ...]) -> None:
    """pip builds in other processes. It needs one only for a password, or to ask musl for its version."""
    if event == "subprocess.Popen" and not os.path.basename(details[0]).startswith(("keyring", "ld-musl")):
        raise PermissionError("a package would have to be built, and only wheels are installed")


class _PipFinder:
    """With its folder on `sys.path`, pip would see the packages beside it in place of their stand-ins."""

    def __init__(self, place: str) -> None:
        self._place = place

    def find_spec(self, name: str, path: object = None, target: object = None) -> machinery.ModuleSpec | None:
        return machinery.PathFinder.find_spec(name, [self._place]) if name == "pip" else None


if __name__ == "__main__":
    sys.meta_path.insert(0, _PipFinder(sys.argv.pop(1)))
    sys.addaudithook(_refuse_programs)
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
