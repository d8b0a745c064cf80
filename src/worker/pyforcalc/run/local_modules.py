"""Imports from the folder of a trusted workbook."""

from __future__ import annotations

import os
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

# They import what their caller names, or what its data does.
_GO_BETWEENS = ("importlib", "_frozen_importlib", "_frozen_importlib_external", "pkgutil", "runpy")
# The functions by which pickle, and the libraries that build on it, import the module of a class.
_UNPICKLING = ("find_class", "read_pickle")


class _LoaderWithoutCache(machinery.SourceFileLoader):
    def set_data(self, path: str, data: object, *, _mode: int = 0o666) -> None:
        """Leaves no __pycache__ among the user's documents."""


_LOADERS = (
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (_LoaderWithoutCache, machinery.SOURCE_SUFFIXES),
    (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
)


class _FolderFinder:
    """Libraries try modules that may be absent, such as `org` and `nt`. That must not run the user's files."""

    def __init__(self, folder: str) -> None:
        self._prefix = os.path.join(folder, "")
        # An environment may be installed below the folder. Its modules are libraries, and keep their caches.
        self._installed = tuple(
            os.path.join(path, "") for path in sys.path if path.startswith(self._prefix) and path != self._prefix
        )
        self._files = machinery.FileFinder(folder, *_LOADERS)

    def for_path(self, path: str) -> object:
        path = os.path.join(path, "")
        if not self._holds(path):
            raise ImportError("not in the workbook's folder")
        return self if path == self._prefix else machinery.FileFinder.path_hook(*_LOADERS)(path)

    def find_spec(self, name: str, target: object = None) -> machinery.ModuleSpec | None:
        return self._files.find_spec(name) if self._is_asked_by_user(sys._getframe(1)) else None

    def invalidate_caches(self) -> None:
        self._files.invalidate_caches()

    def _holds(self, path: str) -> bool:
        return path.startswith(self._prefix) and not path.startswith(self._installed)

    def _is_asked_by_user(self, frame: FrameType | None) -> bool:
        while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in _GO_BETWEENS:
            frame = frame.f_back
        if not frame:
            return False
        code = frame.f_code
        # Cells and the script run as `__main__`, and so does what they give to `exec`.
        is_workbooks = frame.f_globals.get("__name__", "__main__") == "__main__" and code.co_filename.startswith(
            ("<cell", "<initialization script", "<string>")
        )
        return is_workbooks or code.co_name in _UNPICKLING or self._holds(code.co_filename)


def allow_imports_from(folder: str) -> None:
    """The folder comes last, so that a file such as `random.py` in it hides no module that is installed."""
    folder = os.path.abspath(folder)
    if folder not in sys.path:
        sys.path_hooks.insert(0, _FolderFinder(folder).for_path)  # type: ignore[arg-type]
        sys.path_importer_cache.pop(folder, None)
        sys.path.append(folder)
