"""Compares versions by PEP 440. A bare Python has no library for that."""

from __future__ import annotations

import operator
import re
from math import inf

_VERSION = re.compile(r"(?:(\d+)!)?(\d+(?:\.\d+)*)(?:\.?(a|b|rc)(\d+))?(?:\.post(\d+))?(?:\.dev(\d+))?(?:\+(.+))?")
_CLAUSE = re.compile(r"([=!~<>]=?)([^,]+)")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _Version:
    def __init__(self, text: str) -> None:
        parts = _VERSION.fullmatch(text.lower())
        if not parts:
            raise ValueError(text)
        epoch, release, stage, number, post, dev, self.local = parts.groups()
        self.numbers = [int(epoch or 0), *map(int, release.split("."))]
        self.is_plain = not (stage or post or dev)
        # A dev release comes before "a", and a final one after "rc".
        before_final = (stage, int(number)) if stage else ("" if dev and not post else "z", 0)
        self.order = (self.padded(50), before_final, int(post or -1), int(dev) if dev else inf)

    def padded(self, length: int) -> list[int]:
        return (self.numbers + [0] * length)[:length]

    def starts_with(self, numbers: list[int]) -> bool:
        return self.padded(len(numbers)) == numbers


def is_readable(version: str) -> bool:
    return bool(_VERSION.fullmatch(version.lower()))


def satisfies(version: str, clauses: str) -> bool:
    """`clauses` is like ">=1.4,<2", or empty. A version that can't be read satisfies only that."""
    try:
        return all(_holds(_Version(version), sign, bound) for sign, bound in _CLAUSE.findall(clauses))
    except ValueError:
        return False


def _holds(version: _Version, sign: str, text: str) -> bool:
    bound = _Version(text.removesuffix(".*"))
    # "<2" leaves out 2rc1, and ">2" leaves out 2.post1.
    if sign in ("<", ">") and bound.is_plain and version.order[0] == bound.order[0]:
        return False
    if sign in _ORDERS:
        return bool(_ORDERS[sign](version.order, bound.order))
    if sign == "~=":
        return version.order >= bound.order and version.starts_with(bound.numbers[:-1])
    if text.endswith(".*"):
        return version.starts_with(bound.numbers) == (sign == "==")
    return (version.order == bound.order and bound.local in (None, version.local)) == (sign == "==")
