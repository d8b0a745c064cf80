"""`excel.field`, the function that stands for Excel's `A1.arrayPreview` and the other fields of a Python object."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyforcalc.convert.from_lists import is_sequence
from pyforcalc.convert.missing import FILLERS
from pyforcalc.convert.recognize import is_a, is_mapping
from pyforcalc.errors import Refusal
from pyforcalc.notes import note
from pyforcalc.run.excel import hooks
from pyforcalc.run.excel.results import Results, is_nan, is_picture
from pyforcalc.run.parameters import Parameters
from pyforcalc.run.preview import label_of, shows_as_itself

_LONGEST_STR = 255
_KEPT_AT_EACH_END = 5
_GAP = "..."
_MOST_LISTED = 12


def call_field(roles: list[list[str]], arguments: list[object], null_date: int, limit: int, missing: str) -> object:
    def field(value: Any, name: str) -> object:
        return Results(limit, missing).of(hooks.represented(_field(value, name, missing), "value"))

    field.__name__ = "excel.field"
    return Parameters(field).call(roles, arguments, null_date)


def _field(value: Any, name: str, missing: str) -> object:
    fields = _fields_of(value, missing)
    # Excel ignores case, but a dict may have keys that differ in nothing else.
    for simplify in (str, str.casefold):
        for known, read in fields.items():
            if simplify(known) == simplify(name):
                return read()
    listed = ", ".join(list(fields)[:_MOST_LISTED]) + ", ..." * (len(fields) > _MOST_LISTED)
    advice = ". For the fields of a table or a picture, make its cell an object cell" * shows_as_itself(value)
    raise Refusal(f"A value of type {type(value).__name__} has no field {name!r}. It has {listed}{advice}")


def _fields_of(value: Any, missing: str) -> dict[str, Callable[[], object]]:
    preview = hooks.represented(value, "preview")
    fields: dict[str, Callable[[], object]] = {}
    if shows_as_itself(value):
        fields["basicValue"] = lambda: value
    if is_picture(preview):
        fields["image"] = lambda: preview
        if is_a(preview, "PIL.Image", "Image"):
            fields["size"] = lambda: list(preview.size)
    elif is_a(preview, "pandas", "DataFrame", "Series"):
        fields["arrayPreview"] = lambda: _preview_of_table(preview, missing)
    elif _has_positions(preview):
        fields["arrayPreview"] = lambda: _preview_of_sequence(preview)
    fields["Python_str"] = lambda: _shortened(str(value))
    fields["Python_type"] = lambda: str(type(value))
    fields["Python_typeName"] = lambda: type(value).__name__
    for mapping in filter(is_mapping, (preview, value)):
        fields.update({str(key): _constant(item) for key, item in mapping.items()})
    return fields


def _constant(item: object) -> Callable[[], object]:
    return lambda: item


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_STR else text[: _LONGEST_STR - len(_GAP)] + _GAP


def _has_positions(value: Any) -> bool:
    is_array = is_a(value, "numpy", "ndarray") and value.ndim > 0
    return is_array or isinstance(value, (list, tuple, range)) or is_a(value, "pandas", "Index")


def _ends(count: int) -> list[int | None]:
    """The positions that a preview keeps, with None for the gap between them."""
    if count <= 2 * _KEPT_AT_EACH_END:
        return list(range(count))
    return [*range(_KEPT_AT_EACH_END), None, *range(count - _KEPT_AT_EACH_END, count)]


def _picked(items: Any, positions: list[int | None]) -> list[Any]:
    return [_GAP if position is None else items[position] for position in positions]


def _preview_of_sequence(sequence: Any) -> list[list[object]]:
    if is_a(sequence, "numpy", "matrix"):
        sequence = sequence.A  # A row of a matrix is a matrix again.
    positions = _ends(len(sequence))
    items = _picked(sequence, positions)
    rows = [_picked(item, _ends(len(item))) if _has_positions(item) else [item] for item in items]
    width = max(map(len, rows), default=0)
    return [[_GAP] * width if at is None else [_cell(each, "") for each in row] for at, row in zip(positions, rows)]


def _preview_of_table(table: Any, missing: str) -> list[list[object]]:
    from pyforcalc.convert.from_pandas import label_text

    frame = table if table.ndim == 2 else table.to_frame()
    levels, columns = frame.index.nlevels, _ends(frame.shape[1])
    rows: list[list[Any]] = []
    if table.ndim == 2 or table.name is not None:
        labels = [*("" if name is None else name for name in frame.index.names), *_picked(frame.columns, columns)]
        rows.append([label_text(label, is_cell=True) for label in labels])
    for row in _ends(len(frame)):
        if row is None:
            rows.append([_GAP] * (levels + len(columns)))
        else:
            keys = frame.index[row] if levels > 1 else [frame.index[row]]
            rows.append([*keys, *(_GAP if column is None else frame.iat[row, column] for column in columns)])
    return [[_cell(each, missing) for each in row] for row in rows]


def _cell(value: Any, missing: str) -> object:
    if missing and (is_nan(value) or value is None):
        return FILLERS[missing] or ""
    if is_nan(value):
        note("As in Excel, the preview has 0 for NaN.")
        return 0
    return label_of(value) if is_sequence(value) or isinstance(value, (set, frozenset)) else value
