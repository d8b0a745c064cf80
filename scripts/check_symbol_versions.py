"""Fails if a program or library needs a newer system than Ubuntu 22.04 and RHEL 9 have. Usage: ... FILE..."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator

NEWEST = {"GLIBC": "2.34", "GLIBCXX": "3.4.29", "CXXABI": "1.3.13", "GCC": "7.0.0"}


def numbers(version: str) -> list[int]:
    """A need with no number, such as GLIBC_ABI_DT_RELR, came after those that have one."""
    return [int(part) if part.isdigit() else sys.maxsize for part in version.split(".")]


def faults(file: str) -> Iterator[str]:
    listing = subprocess.check_output(
        ["readelf", "--version-info", "--wide", file], text=True, env={"PATH": os.environ["PATH"]}
    )
    for library, version in re.findall(r"Name: ([A-Z]+)_(\S+) +Flags", listing):
        if library in NEWEST and numbers(version) > numbers(NEWEST[library]):
            yield f"{file} needs {library}_{version}, so it won't load on a system that has only {NEWEST[library]}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for file in sys.argv[1:] for fault in faults(file)) or None)
