"""Serial numbers to and from dates, times and durations. A null date counts days from 1970-01-01."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta

from pyforcalc.wire.cells import DATE, DATETIME, DURATION, TIME

EPOCH = datetime(1970, 1, 1)
MICROSECONDS_PER_DAY = 86_400_000_000
NANOSECONDS_PER_DAY = 1000 * MICROSECONDS_PER_DAY
# Two steps of a float64 serial, in microseconds for each day of its size. Within that, 10:29:59.999999 is 10:30.
SERIAL_NOISE = 4e-5


def from_serial(kind: int, serial: float, null_date: int) -> object:
    """Nothing is lost: a time outside one day is a duration, and what Python's types can't hold stays a number."""
    try:
        span = timedelta(microseconds=_microseconds(serial))
        if kind in (DATE, DATETIME):
            return EPOCH + (timedelta(null_date) + span)
        return (EPOCH + span).time() if kind == TIME and span.days == 0 else span
    except (OverflowError, ValueError):
        return serial


def to_serial(value: date | time | timedelta, null_date: int) -> tuple[int, float]:
    """The kind and the serial. pandas' subclasses add nanoseconds."""
    if isinstance(value, timedelta):
        total = ((value.days * 86_400 + value.seconds) * 10**6 + value.microseconds) * 1000
        total += getattr(value, "nanoseconds", 0)
        days, rest = divmod(abs(total), NANOSECONDS_PER_DAY)
        length = days + rest / NANOSECONDS_PER_DAY
        return DURATION, -length if total < 0 else length
    if isinstance(value, time):
        return TIME, _day_fraction(value)
    days = date(value.year, value.month, value.day).toordinal() - EPOCH.toordinal() - null_date
    return (DATETIME, days + _day_fraction(value)) if isinstance(value, datetime) else (DATE, float(days))


def _day_fraction(clock: datetime | time) -> float:
    microseconds = ((clock.hour * 60 + clock.minute) * 60 + clock.second) * 10**6 + clock.microsecond
    return (microseconds * 1000 + int(getattr(clock, "nanosecond", 0))) / NANOSECONDS_PER_DAY


def _microseconds(serial: float) -> int:
    days = int(serial)
    exact = (serial - days) * MICROSECONDS_PER_DAY
    whole_milliseconds = round(exact / 1000) * 1000
    is_noise = abs(exact - whole_milliseconds) <= abs(serial) * SERIAL_NOISE
    return days * MICROSECONDS_PER_DAY + (whole_milliseconds if is_noise else round(exact))
