"""What the texts of one column stand for. They are read in one way throughout, and never by a guess."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from pyforcalc.convert.text_dates import read_date, read_time
from pyforcalc.convert.text_numbers import read_number
from pyforcalc.errors import Refusal
from pyforcalc.wire.cells import BOOL, DATETIME, DURATION, FLOAT, NONE, TEXT
from pyforcalc.wire.policy import is_whole

_ALWAYS_MISSING = frozenset(("n/a", "#n/a", "-", "--", "–", "—"))
# In a column of text these may be meant as they are: NA is also Namibia.
_MISSING = _ALWAYS_MISSING | {"na", "n.a.", "k.a.", "nan", "nat", "null", "none", "nil", "?", ".", "..", "...", "\\n"}
_LOGICALS = {"true": True, "false": False}
_ODD_SPACES = {**dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f"), " "), **dict.fromkeys(map(ord, "\u200b\ufeff"))}
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_CODE_LABEL = re.compile(
    r"(code|phone)s?\b|\b(id|ids|no|nr|key|ref|zip|plz|postal|sku|ean|upc|isbn|account|tel|mobile|fax|version|year)\b"
    r"|\w (number|num)$"
)


def trimmed(text: str) -> str:
    """Also makes equal what looks equal: any kind of space, and an accent that is stored apart from its letter."""
    return (text if text.isascii() else unicodedata.normalize("NFC", text.translate(_ODD_SPACES))).strip()


def read_text(text: str) -> tuple[int, Any]:
    """The kind of cell that a trimmed text stands for, and how it reads. The kind of a missing value is NONE."""
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    word = text.lower()
    if word in _MISSING:
        return NONE, None
    if word in _LOGICALS:
        return BOOL, _LOGICALS[word]
    if number := read_number(text):
        return FLOAT, number
    if moment := read_date(text):
        return DATETIME, moment
    time = read_time(text)
    return (TEXT, None) if time is None else (DURATION, time)


def is_always_missing(text: str) -> bool:
    return text.lower() in _ALWAYS_MISSING


def settle(kind: int, found: Mapping[str, Any], place: str) -> list[Any]:
    """The values of a column's texts, all of one kind. `found` has how each reads, and `place` names the column."""
    if kind not in (FLOAT, DATETIME):
        return list(found.values())
    readings = {text: each.readings for text, each in found.items()}
    ways: list[str] = []
    deciding_text = ""
    for text, own in readings.items():
        shared = [way for way in ways or own if way in own]
        if not shared:
            raise Refusal(
                f"{place} reads two ways: {deciding_text!r} is written {ways[0]}, and {text!r} {next(iter(own))}."
                " Write them alike"
            )
        if shared != ways:
            ways, deciding_text = shared, text
    for text, own in readings.items():
        for way in ways[1:]:
            if own[way] != own[ways[0]]:
                example = "1,200.00 or 1.200,00" if kind == FLOAT else "31/01/2024, or all as in 2024-01-31"
                raise Refusal(
                    f"{place} reads two ways: {text!r} is {_shown(own[ways[0]])} {ways[0]}, and {_shown(own[way])}"
                    f" {way}. Convert it in the sheet with Data > Text to Columns, or write one as in {example}"
                )
    return [own[ways[0]] for own in readings.values()]


def unlike_pair(kind: int, found: Mapping[str, Any]) -> tuple[str, str] | None:
    """Two texts whose values can't be compared, as they differ in their currency, percent sign or time zone."""
    examples: dict[str, str] = {}
    if kind == DATETIME:
        examples = {moment.zone: text for text, moment in reversed(list(found.items()))}
    elif kind == FLOAT:
        examples = {
            number.unit: text for text, number in reversed(list(found.items())) if any(number.readings.values())
        }
        # Often only the first amount of a column shows its currency.
        if "%" not in examples:
            examples.pop("", None)
    texts = list(examples.values())
    return (texts[1], texts[0]) if len(texts) > 1 else None


def tidy_cell(text: str, name: str) -> object:
    text = trimmed(text)
    kind, reading = read_text(text)
    if kind in (NONE, TEXT):
        return None if not text or is_always_missing(text) else text
    (value,) = settle(kind, {text: reading}, name)
    return int(value) if kind == FLOAT and is_whole(value) else value


def number_among(texts: Sequence[str], label: str, has_numbers: bool) -> str | None:
    """One of a column's texts, if they are amounts stored as text. Digits that are meant as codes are not."""
    numbers = []
    for text in dict.fromkeys(map(trimmed, texts)):
        kind = read_text(text)[0] if text else NONE
        if kind == FLOAT:
            numbers.append(text)
        elif kind != NONE:
            return None
    if not numbers or (not has_numbers and _are_codes(numbers, label)):
        return None
    return numbers[0]


def _are_codes(numbers: list[str], label: str) -> bool:
    if _CODE_LABEL.search(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", label).lower().strip()):
        return True
    has_one_width = len(numbers) >= 5 and len(numbers[0]) >= 4 and len(set(map(len, numbers))) == 1
    return has_one_width and all(map(str.isdigit, numbers)) and not all(text.endswith("0") for text in numbers)


def _shown(value: float | datetime) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value.date().isoformat()
