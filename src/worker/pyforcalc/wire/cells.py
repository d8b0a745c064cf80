"""Cell kinds, and the NaN marks that stand for blanks and errors."""

from __future__ import annotations

from struct import Struct

NONE, INT, FLOAT, BOOL, DATE, DATETIME, TIME, DURATION, MIXED, TEXT = range(10)

MAX_EXACT_INT = 2**53
WITHOUT_SIGN = 0x7FFF_FFFF_FFFF_FFFF
NAN_BITS = 0x7FF8_0000_0000_0000
BLANK_BITS = 0x7FF8_B1A0_0000_0000
ERROR_BITS = 0x7FF8_E440_0000_0000
ERROR_CODES = range(1, 8)

_FLOAT = Struct("<d")
_BITS = Struct("<Q")


def from_bits(bits: int) -> float:
    number: float = _FLOAT.unpack(_BITS.pack(bits))[0]
    return number


def to_bits(number: float) -> int:
    bits: int = _BITS.unpack(_FLOAT.pack(number))[0]
    return bits


NAN = from_bits(NAN_BITS)
BLANK = from_bits(BLANK_BITS)
# A blank in a text column of pandas 3, which must be a NaN. It is told by `is`, so no computed NaN can pass for it.
MISSING_TEXT = float("nan")


def is_blank(number: float) -> bool:
    return to_bits(number) & WITHOUT_SIGN == BLANK_BITS


def error_code(number: float) -> int:
    """1 to 7 for an error mark, else 0."""
    code = (to_bits(number) & WITHOUT_SIGN) - ERROR_BITS
    return code if code in ERROR_CODES else 0


def error_mark(code: int) -> float:
    return from_bits(ERROR_BITS + code)


def canonical(kind: int, number: float) -> tuple[int, float]:
    """A numeric cell as writers give it: marks unsigned and of no kind, any other NaN a plain float, a bool 0 or 1."""
    if number != number:
        if is_blank(number) or error_code(number):
            return NONE, from_bits(to_bits(number) & WITHOUT_SIGN)
        return FLOAT, NAN
    return kind or FLOAT, float(number != 0) if kind == BOOL else number
