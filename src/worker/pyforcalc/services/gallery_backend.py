"""A matplotlib backend that tells the gallery of each figure, so that one is kept even if the code closes it."""

from __future__ import annotations

import os
from importlib import import_module
from typing import Any

from pyforcalc.convert.pictures import note_drawn

# Child processes can't import this module.
os.environ["MPLBACKEND"] = "Agg"
_AggCanvas: Any = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg


class FigureCanvas(_AggCanvas):  # type: ignore[misc]
    def __init__(self, figure: Any = None) -> None:
        super().__init__(figure)
        note_drawn(self.figure)


def show(*arguments: object, **options: object) -> None:
    """As in a notebook, what is drawn next starts a new figure."""
    import_module("matplotlib.pyplot").close("all")
