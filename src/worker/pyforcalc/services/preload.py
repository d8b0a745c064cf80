"""Imports a library, with our own modules that go with it, before any call needs them."""

import importlib
import importlib.util

_OWN_MODULES = {
    "numpy": ("run.notebook.cells", "services.names", "convert.xl", "convert.result", "convert.from_numpy"),
    "pandas": (
        "convert.frames",
        "convert.from_pandas",
        "convert.from_structures",
        "convert.text_columns",
        "run.pitfalls",
    ),
}


def answer(request: str) -> str:
    """A library that isn't installed is no failure."""
    if importlib.util.find_spec(request.partition(".")[0]):
        for name in (request, *(f"pyforcalc.{own}" for own in _OWN_MODULES.get(request, ()))):
            importlib.import_module(name)
    return ""
