"""From a grid to a DataFrame."""

from __future__ import annotations

import operator
import re
from typing import Any

import numpy as np
import pandas as pd

from pyforcalc.convert.dates import MICROSECONDS_PER_DAY, SERIAL_NOISE, to_serial
from pyforcalc.convert.recognize import RangeBase, plain
from pyforcalc.convert.text_parsing import parse_date, parse_dates, parse_numbers
from pyforcalc.convert.to_numpy import Cells, are_whole, cells_of_grid, used_rows
from pyforcalc.wire.cells import BLANK, BOOL, DATE, DATETIME, DURATION, FLOAT, MISSING_TEXT, NONE
from pyforcalc.wire.grid import Grid

_PANDAS_VERSION = int(pd.__version__.partition(".")[0])
# Days from 1970. Before version 2, pandas counts only in nanoseconds, which reach from 1677 to 2262.
_DAY_RANGE = (-106_750, 106_750) if _PANDAS_VERSION < 2 else (-719_162, 2_932_897)
_PLAUSIBLE_DAYS = (-18_262, 65_744)  # 1920 to 2150
_DATE_LABEL = re.compile(
    r"date$|\b(date|datetime|dates|datum|fecha|time|timestamp|when|day|week|month|period|dob|born|birthday|due"
    r"|deadline|start|end|created|updated|modified)\b| (at|on)$"
)


def to_frame(
    grid: Grid,
    null_date: int,
    header_row: int | None,
    index_col: Any,
    parse_strings: bool,
    date_cols: Any,
    date_origin: Any,
) -> Any:
    cells = cells_of_grid(grid)
    header, body = _split_header(cells, plain(header_row), null_date)
    labels = distinct_labels(header)
    body = body[: used_rows(body)]
    origin = float(null_date) if date_origin is None else _origin(plain(date_origin))
    guesses_dates = date_cols is True
    dated = [] if guesses_dates else _positions(date_cols, labels, "date_cols")

    columns = {}
    for position, label in enumerate(labels):
        column = body[:, position]
        if parse_strings and position not in dated:
            column = _parsed(column, null_date, parse_numbers, FLOAT) or column
        if parse_strings or guesses_dates:
            column = _parsed(column, null_date, parse_dates, DATETIME) or column
        if position in dated or (guesses_dates and _looks_like_dates(label, column, origin)):
            column = _as_dates(label, column, null_date, origin)
        columns[position] = to_series(column, null_date)

    frame = pd.DataFrame(columns) if columns else pd.DataFrame(index=pd.RangeIndex(len(body.numbers)))
    frame.columns = text_or_objects(pd.Index, labels)
    keys = [labels[position] for position in _positions(index_col, labels, "index_col")]
    return frame.set_index(keys) if keys else frame


def _split_header(cells: Cells, header_row: int | None, null_date: int) -> tuple[list[Any], Cells]:
    rows, columns = cells.numbers.shape
    if header_row is None or (rows == 0 and header_row == 0):
        return [None] * columns, cells
    if isinstance(header_row, bool):
        raise TypeError("header_row is a row's position, such as 0, or None for no header")
    if not 0 <= operator.index(header_row) < rows:
        raise ValueError(f"header_row is {header_row}, but the range has rows 0 to {rows - 1}")
    return cells[header_row].to_objects(null_date).tolist(), cells[header_row + 1 :]


def distinct_labels(header: list[Any]) -> list[Any]:
    header = [int(label) if isinstance(label, float) and are_whole(label) else label for label in header]
    # A made-up label never takes one that a later column really has.
    taken = set(header)
    labels: dict[Any, None] = {}
    for position, label in enumerate(header):
        is_blank = label is None or (isinstance(label, str) and not label.strip())
        if is_blank or label in labels:
            stem = label = f"col_{position}" if is_blank else label
            suffix = 0
            while label in taken:
                suffix += 1
                label = f"{stem}_{suffix}"
            taken.add(label)
        labels[label] = None
    return list(labels)


def _positions(chosen: Any, labels: list[Any], parameter: str) -> list[int]:
    """An integer is a position, unless it lies outside the range and is a label."""
    if chosen is None or chosen is False:
        return []
    if isinstance(chosen, RangeBase):
        chosen = [cell for row in chosen.values for cell in row]
    positions = []
    for item in map(plain, chosen if pd.api.types.is_list_like(chosen) else [chosen]):
        if pd.api.types.is_integer(item) and -len(labels) <= item < len(labels):
            positions.append(int(item) % len(labels))
        elif item in labels:
            positions.append(labels.index(item))
        else:
            raise KeyError(f"{parameter} names {item!r}, but the columns are {labels}")
    return positions


def _origin(date_origin: Any) -> float:
    if isinstance(date_origin, (int, float)):
        raise TypeError("date_origin is a date, or text such as '1904-01-01'")
    return to_serial(pd.Timestamp(date_origin), 0)[1]


def _parsed(column: Cells, null_date: int, parse: Any, kind: int) -> Cells | None:
    """The column with its text read by `parse`, or None unless all of it can be."""
    is_text = column.codes >= 0
    codes, places = np.unique(column.codes[is_text], return_inverse=True)
    texts = column.strings[codes]
    values = parse(filter(None, map(str.strip, texts)))
    if values is None:
        return None
    serials = (value if isinstance(value, float) else to_serial(value, null_date)[1] for value in values)
    parsed = [next(serials) if text.strip() else BLANK for text in texts]
    numbers, kinds = column.numbers.copy(), column.kinds.copy()
    numbers[is_text] = np.array(parsed, np.float64)[places]
    kinds[is_text] = kind
    return Cells(numbers, kinds, np.full(len(numbers), -1), column.strings)


def _looks_like_dates(label: Any, column: Cells, origin: float) -> bool:
    """Numbers alone are no evidence: a salary of 45,000 is also a day in 2023."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+", " ", str(label)).lower().strip()
    days = column.numbers[~np.isnan(column.numbers)] + origin
    if column.has_text() or not days.size or not _DATE_LABEL.search(words):
        return False
    return bool(_PLAUSIBLE_DAYS[0] <= days.min() and days.max() <= _PLAUSIBLE_DAYS[1])


def _as_dates(label: Any, column: Cells, null_date: int, origin: float) -> Cells:
    is_serial = ~np.isnan(column.numbers) & ~np.isin(column.kinds, (DATE, DATETIME))
    parsed = _parsed(column, null_date, parse_dates, DATETIME)
    if parsed is None:
        texts = column.strings[column.codes[column.codes >= 0]]
        text = next(text for text in texts if text.strip() and parse_date(text.strip()) is None)
        raise ValueError(f"date column {label!r} holds {text!r}, which is neither a serial number nor an ISO date")
    parsed.numbers[is_serial] += origin - null_date
    parsed.kinds[:] = DATETIME
    return parsed


def to_series(column: Cells, null_date: int) -> Any:
    numbers = np.array(column.numbers)
    missing = np.isnan(numbers)
    if column.has_text():
        if missing.all():
            return _text_series(column)
        return pd.Series(column.to_objects(null_date), dtype=object)
    kinds = column.kinds[~missing]
    if not kinds.size:
        # Under `date_cols`, a column with nothing in it is still one of dates.
        kinds = column.kinds[:1] if column.kinds[:1].tolist() == [DATETIME] else np.array([NONE])
    lowest, highest = kinds.min(), kinds.max()
    if highest <= FLOAT:
        return pd.Series(numbers.astype(np.int64) if numbers.size and are_whole(numbers).all() else numbers)
    if lowest == highest == BOOL:
        return pd.Series(pd.arrays.BooleanArray(numbers != 0, missing) if missing.any() else numbers != 0)
    if (lowest >= DATE and highest <= DATETIME) or lowest == highest == DURATION:
        offset, dtype = (0, "m8[us]") if highest == DURATION else (null_date, "M8[us]")
        numbers[missing] = 0
        if _DAY_RANGE[0] <= numbers.min() + offset and numbers.max() + offset < _DAY_RANGE[1]:
            ticks = (_microseconds(numbers) + offset * MICROSECONDS_PER_DAY).view(dtype)
            ticks[missing] = "NaT"
            return pd.Series(ticks)
    return pd.Series(column.to_objects(null_date), dtype=object)


def _text_series(column: Cells) -> Any:
    texts, is_blank = column.strings[column.codes], column.codes < 0
    if _PANDAS_VERSION < 3 or not is_blank.any() or pd.Series([""]).dtype == object:
        return text_or_objects(pd.Series, texts)
    # pandas 3 would give each blank back as `np.nan`, which is #NUM!. Its `str` type keeps the very NaN that it was
    # given, but only if Python stores the column, and not Arrow.
    texts[is_blank] = MISSING_TEXT
    return pd.Series(pd.arrays.StringArray(texts, dtype=pd.StringDtype("python", np.nan)))  # type: ignore[call-arg]


def text_or_objects(container: Any, values: Any) -> Any:
    try:
        return container(values)
    except UnicodeEncodeError:
        # Arrow's strings can't hold a lone surrogate.
        return container(values, dtype=object)


def _microseconds(serials: Any) -> Any:
    """Rounds as `dates.from_serial` does."""
    days = np.trunc(serials)
    exact = (serials - days) * MICROSECONDS_PER_DAY
    whole_milliseconds = np.rint(exact / 1000) * 1000
    is_noise = np.abs(exact - whole_milliseconds) <= np.abs(serials) * SERIAL_NOISE
    rest = np.where(is_noise, whole_milliseconds, np.rint(exact))
    return days.astype(np.int64) * MICROSECONDS_PER_DAY + rest.astype(np.int64)
