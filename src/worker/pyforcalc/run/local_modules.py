"""Imports from the folder of a trusted workbook."""

from __future__ import annotations

import os
import sys
from importlib import machinery


class _LoaderWithoutCache(machinery.SourceFileLoader):
    def set_data(self, path: str, data: object, *, _mode: int = 0o666) -> None:
        """Leaves no __pycache__ among the user's documents."""


def allow_imports_from(folder: str) -> None:
    """The folder comes last, so that a file such as `random.py` in it hides no module that is installed."""
    folder = os.path.abspath(folder)
    make_finder = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_LoaderWithoutCache, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    # An environment may be installed below the folder, and its modules keep their caches.
    installed = tuple(os.path.join(path, "") for path in sys.path if path.startswith(os.path.join(folder, "")))

    def finder_below_folder(path: str) -> object:
        path_with_slash = os.path.join(path, "")
        if not path_with_slash.startswith(os.path.join(folder, "")) or path_with_slash.startswith(installed):
            raise ImportError("not in the workbook's folder")
        return make_finder(path)

    if folder not in sys.path:
        sys.path_hooks.insert(0, finder_below_folder)  # type: ignore[arg-type]
        sys.path_importer_cache.pop(folder, None)
        sys.path.append(folder)
