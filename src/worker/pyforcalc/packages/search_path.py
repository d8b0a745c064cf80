"""Where our folders of packages go among Python's own."""

from __future__ import annotations

import os
import site
import sys


def path_with(folders: list[str]) -> list[str]:
    """They hide the packages that Python has, but not its standard library."""
    is_for_packages = [os.path.basename(path) in ("site-packages", "dist-packages") for path in sys.path]
    first = [*is_for_packages, True].index(True)
    return [*sys.path[:first], *folders, *sys.path[first:]]


def use_folders(folders: list[str]) -> None:
    """This runs their .pth files, so only a worker may call it."""
    sys.path[:] = path_with(folders)
    for folder in folders:
        site.addsitedir(folder)
