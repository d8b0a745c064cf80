"""Where this Python is installed, and so what the sandbox must let it read."""

import os
import site
import sys

# A sandboxed worker can't save compiled modules, but the one that is asked for its places can. Most cells need this.
import pyforcalc.run.syntax  # noqa: F401
from pyforcalc.system import library_folders


def answer(request: str) -> str:
    """Paths with a NUL between them, in the order that `PythonPlaces::parse` reads. Each character is one byte."""
    found = [sys.executable, site.getuserbase(), site.getusersitepackages(), sys.prefix, sys.base_prefix, *sys.path]
    found += library_folders()
    return b"\0".join(map(os.fsencode, found)).decode("latin-1")
