"""Numbers and dates in text, for code that asks. What locales read differently, such as "1,234", stays text."""

from __future__ import annotations

import re
from datetime import datetime

from pyforcalc.cells import MAX_EXACT_INT

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥]\s?)?"
    r"(?P<digits>(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+)"
    r"(?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?(?P<percent>\s?%)?"
)
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|[-+]\d\d:?\d\d)?)?")


def parse_number(text: str) -> float | None:
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    digits = match["digits"]
    if digits.count(",") == 1 and "." not in digits and (match["currency"] or "€").strip() == "€":
        return None
    digits = digits.replace(",", "")
    if digits.isdigit() and (len(digits) > 100 or int(digits) > MAX_EXACT_INT):
        return None  # An identifier, whose last digits a float would lose.
    exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
    return float(f"{match['sign']}{digits}e{exponent}")


def parse_date(text: str) -> datetime | None:
    match = _ISO_DATE.fullmatch(text)
    if not match:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        return datetime(year, month, day, hour, minute, second, int((match[7] or "").ljust(6, "0")[:6]))
    except ValueError:
        return None
