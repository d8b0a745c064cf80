"""From numpy's datetime64 and timedelta64 to serial numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyforcalc.errors import Refusal
from pyforcalc.wire.cells import BLANK, DATETIME, DURATION, NONE

_TICKS_PER_DAY = {"D": 1, "h": 24, "m": 1440, "s": 86_400, "ms": 864 * 10**5, "us": 864 * 10**8, "ns": 864 * 10**11}


def serials_of_times(array: Any, null_date: int) -> tuple[int, Any, Any]:
    """The cells' kind, their serials, and which of them are NaT."""
    is_duration = array.dtype.kind == "m"
    unit, _ = np.datetime_data(array.dtype)
    missing = np.isnat(array)
    if is_duration and unit in ("Y", "M", "generic") and not missing.all():
        raise Refusal(f"The result is a {array.dtype}, which has no fixed length in days")
    if unit not in _TICKS_PER_DAY:
        unit = "ns" if unit in ("ps", "fs", "as") else "D"
    ticks = array.astype(f"{array.dtype.kind}8[{unit}]", casting="unsafe").view(np.int64)
    per_day = _TICKS_PER_DAY[unit]
    days, rest = np.divmod(np.abs(ticks) if is_duration else ticks, per_day)
    if is_duration:
        return DURATION, np.copysign(days + rest / per_day, ticks), missing
    return DATETIME, (days - null_date) + rest / per_day, missing


def cell_of_time(value: Any, null_date: int) -> tuple[int, float]:
    kind, serials, missing = serials_of_times(np.array([value]), null_date)
    return (NONE, BLANK) if missing[0] else (kind, float(serials[0]))
