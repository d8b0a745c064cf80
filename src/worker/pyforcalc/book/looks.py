"""Fonts, fills, alignment and borders."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pyforcalc.book.area import UNITS_PER_POINT, Area
from pyforcalc.book.known import Strict, choose, name_of, nearest

_NO_COLOR = -1
_INDENT_STEP = 353
_COLORS = {
    "black": 0x000000,
    "white": 0xFFFFFF,
    "red": 0xFF0000,
    "green": 0x008000,
    "blue": 0x0000FF,
    "yellow": 0xFFFF00,
    "orange": 0xFFA500,
    "gray": 0x808080,
}


def color_number(color: Any) -> int:
    if color is None:
        return _NO_COLOR
    if isinstance(color, str) and color.lower() in _COLORS:
        return _COLORS[color.lower()]
    if isinstance(color, str) and re.fullmatch(r"#?[0-9A-Fa-f]{6}", color):
        return int(color.lstrip("#"), 16)
    if isinstance(color, (tuple, list)) and len(color) == 3 and all(part in range(256) for part in color):
        return int.from_bytes(bytes(map(int, color)), "big")
    raise ValueError(f"A colour is like '#FF8000' or (255, 128, 0), or one of {', '.join(_COLORS)}; not {color!r}")


def _color_parts(number: int) -> tuple[int, ...] | None:
    return None if number == _NO_COLOR else tuple((number & 0xFFFFFF).to_bytes(3, "big"))


class Trait(NamedTuple):
    """One format of a range, as an attribute. It reads as None where the cells differ."""

    name: str
    to_office: Callable[[Any], object]
    from_office: Callable[[Any], object]

    def __get__(self, owner: Any, kind: type) -> Any:
        if owner is None:
            return self
        value = owner._ask("look", name=self.name)
        return None if value is None else self.from_office(value)

    def __set__(self, owner: Any, value: Any) -> None:
        owner._ask("set_look", look={self.name: self.to_office(value)})


def _switch(name: str, off: int, on: int) -> Trait:
    return Trait(name, lambda value: on if value else off, lambda number: number > off)


def _choice(name: str, choices: dict[str, int]) -> Trait:
    return Trait(
        name, lambda value: choose(f"The {name} alignment", value, choices), lambda number: name_of(number, choices)
    )


class Font(Strict):
    bold = _switch("weight", 100, 150)
    italic = _switch("slant", 0, 2)
    underline = _switch("underline", 0, 1)
    strikethrough = _switch("strikethrough", 0, 1)
    size = Trait("size", float, float)
    name = Trait("font", str, str)
    color = Trait("font_color", color_number, _color_parts)

    def __init__(self, area: Area) -> None:
        self._ask = area._ask


class Borders(Strict):
    """The office sets one side of each cell of a block."""

    _SIDES = ("top", "bottom", "left", "right")
    _WEIGHTS = {"hairline": 2, "thin": 26, "medium": 62, "thick": 88}  # noqa: RUF012
    _STYLES = {"solid": 0, "dotted": 1, "dashed": 2, "double": 3}  # noqa: RUF012

    def __init__(self, area: Area) -> None:
        self._area = area

    def set(self, edges: Any = "all", weight: str = "thin", color: Any = "black", style: str = "solid") -> None:
        width = choose("A border's weight", weight, self._WEIGHTS)
        self._draw(
            edges,
            max(width, 60) if style == "double" else width,
            choose("A border's style", style, self._STYLES),
            color_number(color),
        )

    def clear(self, edges: Any = "all") -> None:
        self._draw(edges, 0, 0, 0)

    def __getitem__(self, edge: str) -> dict[str, object] | None:
        """The line at the start of that edge, if there is one."""
        sides = {name: self._strips(name)[0] for name in self._SIDES}
        side, strip = choose("Borders", edge, sides)
        line = self._area._part(*strip)._ask("border", side=side)
        if not line["width"]:
            return None
        weight = min(self._WEIGHTS, key=lambda name: abs(self._WEIGHTS[name] - line["width"]))
        return {"weight": weight, "color": _color_parts(line["color"]), "style": name_of(line["style"], self._STYLES)}

    def _strips(self, edge: str) -> list[tuple[int, tuple[int, int, int, int]]]:
        _, _, rows, columns = self._area._block
        outer = [(0, 0, 1, columns), (rows - 1, 0, 1, columns), (0, 0, rows, 1), (0, columns - 1, rows, 1)]
        horizontal = [(0, (1, 0, rows - 1, columns)), (1, (0, 0, rows - 1, columns))] if rows > 1 else []
        vertical = [(2, (0, 1, rows, columns - 1)), (3, (0, 0, rows, columns - 1))] if columns > 1 else []
        strips = {name: [(side, outer[side])] for side, name in enumerate(self._SIDES)}
        strips |= {"outline": list(enumerate(outer)), "inside": horizontal + vertical}
        strips |= {"inside_horizontal": horizontal, "inside_vertical": vertical}
        return choose("Borders", edge, strips | {"all": [(side, (0, 0, rows, columns)) for side in range(4)]})

    def _draw(self, edges: Any, width: int, style: int, color: int) -> None:
        strips = [strip for edge in ([edges] if isinstance(edges, str) else edges) for strip in self._strips(edge)]
        for side, strip in strips:
            self._area._part(*strip)._ask("set_border", side=side, width=width, style=style, color=max(color, 0))


def _characters_to_units(characters: float) -> int:
    """As Excel does it for its usual font: 7 pixels each, and 5 of margin."""
    return round((characters * 7 + 5) * 2540 / 96)


class Formatted(Area):
    number_format = Trait("number_format", str, str)
    color = Trait("color", color_number, _color_parts)
    wrap_text = Trait("wrap", bool, bool)
    indent = Trait("indent", lambda steps: round(steps * _INDENT_STEP), lambda units: round(units / _INDENT_STEP))
    rotation = Trait("rotation", lambda degrees: round(degrees * 100) % 36000, lambda units: units / 100)
    horizontal_alignment = _choice("horizontal", {"general": 0, "left": 1, "center": 2, "right": 3, "justify": 4})
    vertical_alignment = _choice("vertical", {"general": 0, "top": 1, "center": 2, "bottom": 3, "justify": 4})

    @property
    def font(self) -> Font:
        return Font(self)

    @property
    def borders(self) -> Borders:
        return Borders(self)

    def _size(self, is_of_rows: bool) -> int | None:
        sizes = {size for size, _ in self._ask("lines", rows=is_of_rows)}
        return sizes.pop() if len(sizes) == 1 else None

    @property
    def column_width(self) -> float | None:
        return (size := self._size(False)) and round((size * 96 / 2540 - 5) / 7, 1)

    @column_width.setter
    def column_width(self, characters: float) -> None:
        self._ask("set_lines", rows=False, size=_characters_to_units(characters))

    @property
    def row_height(self) -> float | None:
        return (size := self._size(True)) and round(size / UNITS_PER_POINT, 1)

    @row_height.setter
    def row_height(self, points: float) -> None:
        self._ask("set_lines", rows=True, size=round(points * UNITS_PER_POINT))

    def autofit(self) -> None:
        self._ask("set_lines", rows=False)
        self._ask("set_lines", rows=True)

    def merge(self, across: bool = False) -> None:
        rows = self._block.rows
        for area in [self._part(row, 0, 1, self._block.columns) for row in range(rows)] if across else [self]:
            area._ask("merge", merges=True)

    def unmerge(self) -> None:
        self._link.ask("merge", **self._ask("surroundings", merged=True), merges=False)

    @property
    def merge_cells(self) -> bool:
        return bool(self._ask("is_merged"))


def look_of(formats: dict[str, Any]) -> dict[str, object]:
    """For keywords such as bold=True. `color` is the fill, as on a range."""
    traits: dict[str, Trait] = {name: vars(Font)[name] for name in ("bold", "italic", "underline", "strikethrough")}
    traits |= {
        "font_color": vars(Font)["color"],
        **{name: vars(Formatted)[name] for name in ("color", "number_format")},
    }
    for name in formats.keys() - traits.keys():
        raise TypeError(f"A conditional format has no {name!r}. {nearest(name, traits)}")
    return {traits[name].name: traits[name].to_office(value) for name, value in formats.items()}
