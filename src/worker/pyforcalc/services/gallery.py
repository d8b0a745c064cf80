"""The figures that a trial draws, and its table's types. The host opens the gallery, runs the code, and then asks."""

from __future__ import annotations

import os
import sys
from typing import Any

from pyforcalc.convert import pictures, result

_BACKEND = "module://pyforcalc.services.gallery_backend"


def answer(request: str) -> object:
    """The request is "open", "types", "count" or "take"."""
    return {"open": _open, "types": _types, "count": lambda: len(_waiting()), "take": _take}[request]()


def _open() -> None:
    pictures.trial_figures = {}
    result.trial_types = []
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].use(_BACKEND)
    else:
        os.environ["MPLBACKEND"] = _BACKEND


def _types() -> str:
    """Ask first: the reply to any request takes the place of the code's result."""
    return "\n".join(result.trial_types or ())


def _take() -> Any:
    """The figure counts as taken even if it then fails to be drawn."""
    figure = _waiting()[0]
    (pictures.trial_figures or {})[figure] = True
    return figure


def _waiting() -> list[Any]:
    # A figure's first child is its background.
    figures = pictures.trial_figures or {}
    return [figure for figure, is_taken in figures.items() if not is_taken and len(figure.get_children()) > 1]
