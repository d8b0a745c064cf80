"""In Excel, PIL's `show` makes the image the cell's picture. Elsewhere it starts a viewer."""

from __future__ import annotations

from functools import cache, wraps
from typing import Any

from pyforcalc.run import script
from pyforcalc.run.notebook.imports import when_imported

# What the running code last showed, if anything.
_last: list[object] = []


@cache
def watch_for_shown_images() -> None:
    when_imported("PIL.Image", _replace_show)


def take_shown_image() -> object | None:
    return _last.pop() if _last else None


def _replace_show(module: Any) -> None:
    start_viewer = module.Image.show

    @wraps(start_viewer)
    def show(image: Any, *arguments: object, **options: object) -> None:
        if script.current.follows_excel:
            _last[:] = [image.copy()]
        else:
            start_viewer(image, *arguments, **options)

    module.Image.show = show
