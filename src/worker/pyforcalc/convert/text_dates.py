"""A date or a time as people write it."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from typing import NamedTuple

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "with the day first", "with the month first", "with the year first"

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 9)}
_MONTHS["sept"] = 9
# As in Calc, a year of two digits lies between this one and 99 years later.
_FIRST_SHORT_YEAR = 1930

_CLOCK = r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,9}))?)?(?: ?([ap])\.?m\.?)?"
_TIME = re.compile(_CLOCK, re.IGNORECASE)
_WITH_TIME = re.compile(
    rf"(?P<day>.{{6,30}}?)(?:T|,? )(?P<clock>{_CLOCK}) ?(?P<zone>Z|UTC|[-+][0-9]{{2}}(?::?[0-9]{{2}})?)?", re.IGNORECASE
)
_IN_DIGITS = re.compile(r"([0-9]{4}|[0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{1,2})")
_DAY, _MONTH, _YEAR = (
    r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?",
    r"(?P<month>[a-z]{3,9})\.?",
    "(?P<year>[0-9]{4}|[0-9]{2})",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_IN_WORDS = [
    re.compile(f"{_WEEKDAY}{first}[-/ ]{second}(?:[-/]|,? ){_YEAR}")
    for first, second in [(_DAY, _MONTH), (_MONTH, _DAY)]
]


class Moment(NamedTuple):
    """`readings` has its value for each way in which it can be read. `zone` is its offset from UTC, if it has one."""

    readings: dict[str, datetime]
    zone: str


def read_date(text: str) -> Moment | None:
    clock: timedelta | None = timedelta()
    zone = ""
    if ":" in text and (match := _WITH_TIME.fullmatch(text)):
        text, clock, zone = match["day"], read_time(match["clock"]), match["zone"] or ""
    if clock is None or clock.days:
        return None
    readings = {}
    for way, (year, month, day) in _orders(text).items():
        full_year = int(year) if len(year) == 4 else _FIRST_SHORT_YEAR + (int(year) - _FIRST_SHORT_YEAR) % 100
        try:
            readings[way] = datetime(full_year, int(month), int(day)) + clock
        except ValueError:
            continue
    return Moment(readings, zone) if readings else None


def read_time(text: str) -> timedelta | None:
    match = _TIME.fullmatch(text)
    if not match:
        return None
    hours, minutes, seconds = (int(part or 0) for part in match.groups()[:3])
    if match[5]:
        if not 1 <= hours <= 12:
            return None
        hours = hours % 12 + 12 * (match[5].lower() == "p")
    return timedelta(hours=hours, minutes=minutes, seconds=seconds + float(f"0.{match[4] or 0}"))


def _orders(text: str) -> dict[str, tuple[str, str, str]]:
    """The year, month and day for each way. A form that is beyond doubt fits into a column of any way."""
    ways = DAY_FIRST, MONTH_FIRST, YEAR_FIRST
    if match := _IN_DIGITS.fullmatch(text):
        first, separator, second, third = match.groups()
        if len(first) == 4:
            return dict.fromkeys(ways, (first, second, third)) if len(third) <= 2 else {}
        # "1.2.3" and "1.2.10" are numbers of versions or chapters.
        if len(third) == 1 or (separator == "." and len(third) == 2 and len(first + second) < 4):
            return {}
        orders = {DAY_FIRST: (third, second, first), MONTH_FIRST: (third, first, second)}
        if separator == "-" and len(first) == len(third) == 2:
            orders[YEAR_FIRST] = first, second, third
        return orders
    for pattern in _IN_WORDS:
        if (match := pattern.fullmatch(text.lower())) and match["month"] in _MONTHS:
            return dict.fromkeys(ways, (match["year"], str(_MONTHS[match["month"]]), match["day"]))
    return {}
