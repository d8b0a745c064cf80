"""The figures that a trial draws. The host opens the gallery, runs the code, and then takes them one by one."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For a screen or a model, not for print.
DPI = 100
LONGEST_SIDE = 1500
_BACKEND = "module://pyforcalc.gallery_backend"

# Each figure, in the order of their making, and whether the host has it. None in a workbook's worker.
_figures: dict[Any, bool] | None = None


def begin() -> None:
    global _figures
    _figures = {}
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].use(_BACKEND)
    else:
        os.environ["MPLBACKEND"] = _BACKEND


def is_open() -> bool:
    return _figures is not None


def note_drawn(figure: Any) -> None:
    if _figures is not None:
        _figures.setdefault(figure, False)


def note_delivered(figure: Any) -> None:
    if _figures is not None:
        _figures[figure] = True


def count() -> int:
    return len(_waiting())


def take() -> Any:
    figure = _waiting()[0]
    note_delivered(figure)
    return figure


def _waiting() -> list[Any]:
    # A figure's first child is its background.
    return [figure for figure, is_taken in (_figures or {}).items() if not is_taken and len(figure.get_children()) > 1]
