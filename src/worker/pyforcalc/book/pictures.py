"""Pictures that no formula shows."""

from __future__ import annotations

import os
from importlib import import_module
from typing import Any

from pyforcalc.book.area import UNITS_PER_POINT
from pyforcalc.book.known import Collection, Strict
from pyforcalc.convert.pictures import picture_of

_FIGURE_DPI = 200


class Picture(Strict):
    def __init__(self, sheet: Any, found: dict[str, Any]) -> None:
        self._sheet = sheet
        self._found = found

    name = property(lambda self: self._found["name"])
    left = property(lambda self: self._found["rectangle"][0] / UNITS_PER_POINT)
    top = property(lambda self: self._found["rectangle"][1] / UNITS_PER_POINT)
    width = property(lambda self: self._found["rectangle"][2] / UNITS_PER_POINT)
    height = property(lambda self: self._found["rectangle"][3] / UNITS_PER_POINT)

    def delete(self) -> None:
        present = self._sheet._ask("pictures")
        same = [index for index, found in enumerate(present) if found["name"] == self.name]
        if not same:
            raise LookupError(f"The picture {self.name!r} has been deleted")
        self._sheet._ask("delete_picture", index=same[0] if len(same) == 1 else present.index(self._found))

    def __repr__(self) -> str:
        return f"<Picture {self.name!r}>"


class Pictures(Collection[Picture]):
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet

    def _items(self) -> list[Picture]:
        return [Picture(self._sheet, found) for found in self._sheet._ask("pictures")]

    def add(
        self,
        image: Any,
        *,
        name: str | None = None,
        update: bool = False,
        anchor: Any = None,
        left: float = 0,
        top: float = 0,
        width: float | None = None,
        height: float | None = None,
        scale: float = 1,
    ) -> Picture:
        """`image` is a figure or its axes, a PIL image, or the path of a file that PIL reads."""
        link = self._sheet._link
        if isinstance(image, (str, os.PathLike)):
            image = import_module("PIL.Image").open(image)
        picture = None if image is None else picture_of(image, link.settings.picture_bytes, _FIGURE_DPI)
        if picture is None:
            raise TypeError(f"Expected a matplotlib figure, a PIL image or a path, found {type(image).__name__}")
        earlier = self._find(name) if name else None
        if earlier and not update:
            raise ValueError(f"The sheet has a picture {name!r}. To replace it, pass update=True")
        if anchor is not None:
            left, top = self._sheet.range(anchor).left, self._sheet.range(anchor).top
        elif earlier:
            left, top = earlier.left, earlier.top
        if earlier:
            earlier.delete()
        proportion = picture.width / picture.height
        width = width or (height * proportion if height else scale * picture.width / UNITS_PER_POINT)
        rectangle = [round(points * UNITS_PER_POINT) for points in (left, top, width, height or width / proportion)]
        name = name or self._free_name("Picture ")
        link.ask("add_picture", picture, sheet=self._sheet.name, name=name, rectangle=rectangle)
        return self[name]
