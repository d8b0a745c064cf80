"""One cell's value as the type that a function asks for."""

from __future__ import annotations

import math
from datetime import date, datetime, time, timedelta
from numbers import Integral, Real

from pyforcalc.convert.dates import from_serial, to_serial
from pyforcalc.convert.recognize import is_a
from pyforcalc.wire.cells import DATETIME, DURATION, TIME

_FOR_A_BLANK = {"int": 0, "float": 0.0, "str": "", "bool": False, "timedelta": timedelta()}
# Calc shows 15 digits, so 0.1 * 3 * 10 is 3 to its users.
_NOISE = 4e-15


def as_scalar(value: object, type_name: str, null_date: int) -> object:
    """None if the value can't stand for one of that type."""
    if value is None:
        return _FOR_A_BLANK.get(type_name)
    if is_a(value, "numpy", "bool_"):
        value = bool(value)
    if type_name == "str":
        return _as_text(value)
    if type_name in ("date", "datetime"):
        moment = _as_moment(value, null_date)
        return moment.date() if moment and type_name == "date" else moment
    if type_name == "int" and isinstance(value, Integral):
        return int(value)
    if isinstance(value, (date, time, timedelta)):
        if type_name == "bool" or (isinstance(value, date) and type_name in ("time", "timedelta")):
            return value.time() if isinstance(value, datetime) and type_name == "time" else None
        return _from_number(to_serial(value, null_date)[1], type_name)
    return _from_number(float(value), type_name) if isinstance(value, Real) else None


def _from_number(number: float, type_name: str) -> object:
    if type_name == "float":
        return number
    if not math.isfinite(number):
        return None
    if type_name == "bool":
        return number != 0
    if type_name == "int":
        return round(number) if math.isclose(number, round(number), rel_tol=_NOISE) else None
    span = from_serial(TIME if type_name == "time" else DURATION, number, 0)
    return span if type(span).__name__ == type_name else None


def _as_text(value: object) -> str | None:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (str, Integral)):
        return str(value)
    return f"{value:.15g}" if isinstance(value, float) else None


def _as_moment(value: object, null_date: int) -> datetime | None:
    if isinstance(value, str):
        from pyforcalc.convert.text_parsing import parse_date

        return parse_date(value.strip())
    if isinstance(value, Real) and not isinstance(value, bool):
        value = from_serial(DATETIME, float(value), null_date)
    if isinstance(value, datetime):
        return value
    return datetime(value.year, value.month, value.day) if isinstance(value, date) else None
