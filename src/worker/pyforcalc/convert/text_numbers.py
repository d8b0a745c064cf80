"""A number as people write it: with separators of either kind, a currency, a percent sign or brackets."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from pyforcalc.wire.cells import MAX_EXACT_INT

DECIMAL_POINT, DECIMAL_COMMA = "with a decimal point", "with a decimal comma"

_CURRENCY = (
    r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪]|kr\.?|zł|Kč|Fr\."
    r"|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|INR|JPY|KRW|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR"
)
_PARTS = re.compile(
    rf"(?P<before>(?:[-+(\s]|{_CURRENCY}){{0,6}})"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]{0,40}[0-9])?)(?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?"
    rf"(?P<after>(?:[-)%\s]|{_CURRENCY}){{0,6}})"
)
_UNIT = re.compile(f"%|{_CURRENCY}")
# The signs before and after the digits. Accounts put a negative amount in brackets, or its minus last.
_SIGNS = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("(", ")"): "-", ("", "-"): "-"}
_DIGITS = {
    DECIMAL_POINT: re.compile(
        r"(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[,'’\s][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})?(?:\.([0-9]+))?"
    ),
    DECIMAL_COMMA: re.compile(r"(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[.'’\s][0-9]{3})+)?(?:,([0-9]+))?"),
}
_CODE = re.compile(r"0[0-9]+|\+[0-9][0-9 ]{7,}|[0-9]{16,}")
_DASHES = str.maketrans("−–", "--")


class Number(NamedTuple):
    """`readings` has its value for each way in which it can be read. `unit` is a currency, "%" or empty."""

    readings: dict[str, float]
    unit: str


def is_code(text: str) -> bool:
    """Digits that would lose something as a number: a postcode's zero, a phone number's plus, an account's end."""
    return _CODE.fullmatch(text) is not None


def read_number(text: str) -> Number | None:
    parts = _PARTS.fullmatch(text if text.isascii() else text.translate(_DASHES))
    if not parts or is_code(text):
        return None
    before, digits, exponent, after = parts.groups()
    sign: str | None = ""
    units = []
    if before or after:
        units = _UNIT.findall(f"{before} {after}")
        sign = _SIGNS.get(("".join(_UNIT.sub("", before).split()), "".join(_UNIT.sub("", after).split())))
    if sign is None or len(units) > 1:
        return None
    unit = "".join(units)
    readings = {}
    for way, pattern in _DIGITS.items():
        if match := pattern.fullmatch(digits):
            whole = re.sub("[^0-9]", "", match[1] or "0")
            # "12E3" is more likely a part number than twelve thousand.
            if int(whole) > (9 if exponent else MAX_EXACT_INT):
                continue
            value = float(f"{sign}{whole}.{match[2] or 0}e{int(exponent or 0) - 2 * (unit == '%')}")
            if math.isfinite(value):
                readings[way] = value + 0.0
    # Nobody writes dollars, pounds or yen with a decimal comma and three decimals.
    if unit in ("$", "US$", "£", "¥") and "," in digits and DECIMAL_POINT in readings:
        readings.pop(DECIMAL_COMMA, None)
    return Number(readings, unit) if readings else None
