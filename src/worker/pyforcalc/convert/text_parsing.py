"""Numbers and dates in text, for code that asks. What locales read differently, such as "1,234", stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime

from pyforcalc.wire.cells import MAX_EXACT_INT

# No whole part starts with a needless zero: "01234" is a code, such as a postcode.
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥]\s?)?"
    r"(?P<digits>(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*|0)(?:\.[0-9]*)?|\.[0-9]+)"
    r"(?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?(?P<percent>\s?%)?"
)
# A thousand and more in one locale, and a fraction in another.
_ONE_SEPARATOR = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|[-+]\d\d:?\d\d)?)?")


def parse_numbers(texts: Iterable[str]) -> list[float] | None:
    """A column's numbers, or None unless every text is one, beyond doubt."""
    numbers = []
    has_doubtful_point = has_decimal_point = False
    for text in texts:
        match = _NUMBER.fullmatch(text)
        if not match:
            return None
        if not _reads_two_ways(match):
            has_decimal_point |= "." in match["digits"]
        elif "," in match["digits"]:
            return None
        else:
            has_doubtful_point = True
        digits = match["digits"].replace(",", "")
        if digits.isdigit() and (len(digits) > 100 or int(digits) > MAX_EXACT_INT):
            return None  # An identifier, whose last digits a float would lose.
        exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
        numbers.append(float(f"{match['sign']}{digits}e{exponent}"))
    # "2.25" in the same column shows what the point in "1.500" is.
    return None if has_doubtful_point and not has_decimal_point else numbers


def _reads_two_ways(number: re.Match[str]) -> bool:
    """An exponent, or a currency other than the euro, is written with a decimal point."""
    if (number["currency"] or "€").strip() != "€" or (number["exponent"] and "." in number["digits"]):
        return False
    return _ONE_SEPARATOR.fullmatch(number["digits"]) is not None


def parse_dates(texts: Iterable[str]) -> list[datetime] | None:
    """A column's dates, or None unless every text is one."""
    dates = []
    for date in map(parse_date, texts):
        if date is None:
            return None
        dates.append(date)
    return dates


def parse_date(text: str) -> datetime | None:
    match = _ISO_DATE.fullmatch(text)
    if not match:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        return datetime(year, month, day, hour, minute, second, int((match[7] or "").ljust(6, "0")[:6]))
    except ValueError:
        return None
