"""From matplotlib figures and PIL images to an image envelope."""

from __future__ import annotations

import io
import sys
from importlib import import_module
from itertools import islice
from struct import unpack_from
from typing import Any

from pyforcalc.convert.recognize import is_a
from pyforcalc.errors import Refusal
from pyforcalc.notes import note
from pyforcalc.wire.envelopes import MAX_IMAGE_EXTENT, PNG, Image

# What PDF export keeps. SVG fares worse: Calc blurs its heat maps, and saves it in .xlsx at 96 dpi.
_FIGURE_DPI = 300
_MAX_FIGURE_PIXELS = 25_000_000
_SCREEN_DPI = 96
_UNITS_PER_INCH = 2540
_PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")
# A trial is a run that changes no cell. Its pictures are for a screen or a model, not for print.
_TRIAL_DPI = 100
_TRIAL_LONGEST_SIDE = 1500

# In a trial, each figure in the order of their making, and whether the host has it. None in a workbook's worker.
trial_figures: dict[Any, bool] | None = None


def picture_of(value: Any, limit: int, figure_dpi: float = _FIGURE_DPI) -> Image | None:
    """The picture that a cell's value stands for, if any."""
    if is_a(value, "PIL.Image", "Image"):
        _check_pixels(value.width * value.height, limit)
        if trial_figures is not None:
            value = value.copy()
            value.thumbnail((_TRIAL_LONGEST_SIDE, _TRIAL_LONGEST_SIDE))
        stream = _LimitedStream(limit)
        (value if value.mode in _PNG_MODES else value.convert("RGBA" if "A" in value.mode else "RGB")).save(
            stream, "PNG"
        )
        return _image(stream.getvalue(), _SCREEN_DPI)
    figure = figure_of(value)
    if figure is None:
        return None
    width, height = figure.get_size_inches()
    dpi = min(figure_dpi, (_MAX_FIGURE_PIXELS / max(1, width * height)) ** 0.5)
    if trial_figures is not None:
        trial_figures[figure] = True
        dpi = min(_TRIAL_DPI, _TRIAL_LONGEST_SIDE / max(1, width, height))
    stream = _LimitedStream(limit)
    own_canvas = figure.canvas
    try:
        _attach_limited_canvas(figure, limit)
        figure.savefig(stream, format="png", dpi=dpi, bbox_inches="tight")
    finally:
        figure.set_canvas(own_canvas)
    return _image(stream.getvalue(), dpi)


def drawn_figure() -> object | None:
    """The figure that the running call drew on through pyplot, pandas or seaborn. Of several, the current one."""
    current = _current_figure()
    if current is None:
        return None
    figures = [manager.canvas.figure for manager in sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers()]
    # Every figure has its background as a child. `plt.figure(); frame.plot()` leaves one with nothing else.
    drawn = [figure for figure in figures if len(figure.get_children()) > 1]
    if len(drawn) > 1 and trial_figures is None:
        note(f"The code drew {len(drawn)} figures, and a cell shows one. Use plt.subplots, or a cell for each.")
    return current if current in drawn else next(reversed(drawn), None)


def _check_pixels(pixels: float, limit: int) -> None:
    if pixels > (most := max(2 * limit, 50_000_000)):
        raise Refusal(f"The picture has more than {most:,} pixels, the limit that follows from that on pictures")


def _attach_limited_canvas(figure: Any, limit: int) -> None:
    """A label far outside the figure stretches the picture, and only drawing finds that out."""
    canvas = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg(figure)
    get_renderer = canvas.get_renderer

    def get_limited_renderer(*arguments: object, **options: object) -> object:
        _check_pixels(figure.bbox.width * figure.bbox.height, limit)
        return get_renderer(*arguments, **options)

    canvas.get_renderer = get_limited_renderer


def note_drawn(figure: Any) -> None:
    if trial_figures is not None:
        trial_figures.setdefault(figure, False)


def close_figures() -> None:
    if _current_figure() is not None:
        for manager in sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers():
            note_drawn(manager.canvas.figure)
        sys.modules["matplotlib.pyplot"].close("all")


class _LimitedStream(io.BytesIO):
    def __init__(self, limit: int) -> None:
        self._limit = limit

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._limit:
            raise Refusal(f"The picture is larger than {self._limit:,} bytes, the limit on pictures")
        return super().write(content)


def _current_figure() -> Any:
    # Unlike `plt.gcf`, this makes none.
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    manager = helpers.Gcf.get_active() if helpers else None
    return manager.canvas.figure if manager else None


def figure_of(value: Any) -> Any:
    if value is None:
        return _current_figure()
    part = _plot_part(value, depth=2)
    if part is None:
        return None
    # An artist knows its figure, and a subfigure its parent.
    owner = getattr(getattr(part, "figure", None), "figure", None)
    for candidate in (part, owner):
        if is_a(candidate, "matplotlib.figure", "Figure"):
            return candidate
    return _current_figure()


def _plot_part(value: Any, depth: int) -> Any:
    """A plotting library's object in the value. `plot`, `hist` and `subplots` return theirs in containers."""
    if any(str(base.__module__).partition(".")[0] in ("matplotlib", "seaborn") for base in type(value).__mro__):
        return value
    if isinstance(value, dict):
        items = value.values()
    elif isinstance(value, (list, tuple)):
        items = value  # type: ignore[assignment]
    elif is_a(value, "numpy", "ndarray") and value.dtype == object:
        items = value.flat
    elif is_a(value, "pandas", "Series") and value.dtype == object:
        items = value
    else:
        return None
    parts = (_plot_part(item, depth - 1) for item in islice(items, 4 if depth else 0))
    return next((part for part in parts if part is not None), None)


def _image(content: bytes, dpi: float) -> Image:
    pixels = unpack_from(">II", content, 16)
    scale = min(_UNITS_PER_INCH / dpi, MAX_IMAGE_EXTENT / max(pixels))
    width, height = (max(1, round(count * scale)) for count in pixels)
    return Image(PNG, width, height, content)
