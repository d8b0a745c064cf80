"""Whatever a script asks for that isn't there fails, and names the nearest thing that is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, Generic, TypeVar

Item = TypeVar("Item")

# Names from xlwings, openpyxl and VBA that look like none of ours.
_INSTEAD = {
    "save": "the caller saves, once the script has ended",
    "close": "the caller closes, once the script has ended",
    "refresh": "delete it and add it again: a refresh could not be taken back",
    "fill": "color",
    "interior": "color",
    "bold": "font",
    "alignment": "horizontal_alignment",
    "comment": "note",
    "autofilter": "filter",
    "remove_filter": "show_all_data",
    "drop_duplicates": "remove_duplicates",
    "format_conditions": "conditional_formats",
    "create_sheet": "sheets",
    "active": "sheets",
    "title": "name",
    "add_chart": "charts",
    "cell": "range",
}


def nearest(wanted: str, known: Iterable[str]) -> str:
    """A sentence for the end of a message."""
    by_lower = {name.lower(): name for name in known}
    if close := get_close_matches(wanted.lower(), by_lower, 1, 0.7):
        return f"The nearest is {by_lower[close[0]]!r}"
    return f"It has {', '.join(by_lower.values())}" if by_lower else "It has none"


def choose(what: str, wanted: object, choices: Mapping[str, Item]) -> Item:
    if isinstance(wanted, str) and wanted.lower() in choices:
        return choices[wanted.lower()]
    raise ValueError(f"{what} has no {wanted!r}. It has {', '.join(choices)}")


def name_of(number: object, choices: Mapping[str, object]) -> str | None:
    return next((name for name, value in choices.items() if value == number), None)


class Strict:
    """A misspelt attribute that is set would otherwise do nothing, in silence."""

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            raise self._lacks(name)

        def __setattr__(self, name: str, value: Any) -> None:
            if not name.startswith("_"):
                if not hasattr(type(self), name):
                    raise self._lacks(name)
                if not hasattr(getattr(type(self), name), "__set__"):
                    raise AttributeError(f"{type(self).__name__}.{name} is a method: call it, and don't assign to it")
            object.__setattr__(self, name, value)

    def _lacks(self, name: str) -> AttributeError:
        known = [each for each in dir(type(self)) if not each.startswith("_")]
        instead = _INSTEAD.get(name.lower(), "")
        hint = nearest(instead if instead in known else name, known)
        return AttributeError(
            f"{type(self).__name__} has no {name!r}. {instead.capitalize() if ' ' in instead else hint}"
        )


class Collection(Strict, Generic[Item]):
    """Its items go by position from 0, or by name in any case."""

    def _items(self) -> list[Item]:
        raise NotImplementedError

    def _find(self, name: str) -> Item | None:
        named: list[Any] = self._items()
        return next((item for item in named if item.name.lower() == name.lower()), None)

    def __getitem__(self, key: Any) -> Item:
        if not isinstance(key, str):
            return self._items()[key]  # type: ignore[no-any-return]
        if (found := self._find(key)) is None:
            named: list[Any] = self._items()
            raise KeyError(f"{type(self).__name__} has no {key!r}. {nearest(key, [item.name for item in named])}")
        return found

    def __call__(self, key: Any) -> Item:
        """As in xlwings, this counts from 1."""
        return self[key if isinstance(key, str) else key - 1]

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None if isinstance(key, str) else key in self._items()

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())

    def __len__(self) -> int:
        return len(self._items())

    def __repr__(self) -> str:
        return repr(self._items())

    @property
    def count(self) -> int:
        return len(self)

    def _free_name(self, stem: str) -> str:
        return next(name for number in range(1, len(self) + 2) if (name := f"{stem}{number}") not in self)
