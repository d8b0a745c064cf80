"""From numpy arrays to a grid, with no Python for each number."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyforcalc.convert.from_lists import grid_of_scalar, grid_of_sequence, grid_of_values
from pyforcalc.convert.from_scalars import encode_cells
from pyforcalc.convert.limits import check_cells_out, check_text_out, most_characters
from pyforcalc.convert.missing import FILLERS
from pyforcalc.convert.numpy_times import serials_of_times
from pyforcalc.convert.recognize import is_a
from pyforcalc.convert.to_numpy import are_blank, are_whole
from pyforcalc.errors import Refusal
from pyforcalc.wire.cells import (
    BLANK,
    BLANK_BITS,
    BOOL,
    DATE,
    DATETIME,
    FLOAT,
    INT,
    MAX_EXACT_INT,
    MIXED,
    NAN,
    NAN_BITS,
    NONE,
    TEXT,
    WITHOUT_SIGN,
    error_mark,
)
from pyforcalc.wire.envelopes import Table
from pyforcalc.wire.grid import Grid, number_strings
from pyforcalc.wire.policy import column_kinds


class Block:
    """Canonical cells as arrays of one shape. `texts` matters only where the kind is TEXT."""

    def __init__(self, numbers: Any, kind: Any, texts: Any = None) -> None:
        self.numbers = numbers
        self.kinds = np.full(numbers.shape, kind, np.uint8)
        self.texts = texts

    def blanked(self, where: Any) -> Block:
        self.numbers[where] = BLANK
        self.kinds[where] = NONE
        return self

    def filled(self, missing: str) -> Block:
        """Blanks and NaNs become what the option `missing` says, if it is set. Errors stay."""
        if missing:
            marks = self.numbers.view(np.uint64) & np.uint64(WITHOUT_SIGN)
            where = (self.kinds != TEXT) & ((marks == NAN_BITS) | (marks == BLANK_BITS))
            error = FILLERS[missing]
            self.numbers[where] = error_mark(error.code) if error else BLANK
            self.kinds[where] = NONE
        return self


def envelope_of_array(array: Any, null_date: int, limit: int) -> Grid | Table:
    if array.ndim > 2 or (array.dtype.names and array.ndim == 2):
        raise Refusal(f"The result has shape {array.shape}, but cells hold at most two dimensions")
    if array.dtype.names:
        names = list(array.dtype.names)
        check_cells_out((array.size + 1) * len(names), limit)
        fields = [array[name].reshape(array.size, *array.dtype[name].shape) for name in names]
        if any(field.ndim > 1 for field in fields):
            raise Refusal(f"The result is 3-D: its fields are {array.dtype}")
        _check_text(fields, limit)
        return table_of_blocks(names, [block_of_array(field, null_date) for field in fields], null_date)
    check_cells_out(array.size, limit)
    if array.ndim == 0 or array.size == 0:
        return grid_of_scalar(array if array.size else None, null_date)
    if array.dtype == object:
        return grid_of_sequence(array.tolist(), null_date, limit)
    _check_text([array], limit)
    return _grid_of_block(block_of_array(array, null_date))


def _check_text(arrays: list[Any], limit: int) -> None:
    """A broadcast array holds its text once, but converting it makes a string for each cell."""
    texts = [np.asarray(array) for array in arrays if array.dtype.kind in "SU"]
    if sum(array.size * array.itemsize for array in texts) <= most_characters(limit):
        return
    characters = 0
    for array in texts:
        step = 1 + (1 << 22) // (1 + array.itemsize)
        for start in range(0, array.size, step):
            characters += sum(map(len, array.flat[start : start + step].tolist()))
            check_text_out(characters, limit)


def block_of_array(array: Any, null_date: int, keeps_blanks: bool = False) -> Block:
    """Only a frame `keeps_blanks`: on a bare array the mark also survives `sum`, where it isn't a blank."""
    if is_a(array, "numpy.ma", "MaskedArray"):
        return block_of_array(np.ma.getdata(array), null_date).blanked(np.ma.getmaskarray(array))
    array = np.asarray(array)
    family = array.dtype.kind
    if family == "b":
        return Block(array.astype(np.float64), BOOL)
    if family in "Mm":
        kind, serials, missing = serials_of_times(array, null_date)
        return Block(serials, kind).blanked(missing)
    if family == "f":
        with np.errstate(all="ignore"):
            block = Block(array.astype(np.float64), FLOAT)
        if (undefined := np.isnan(block.numbers)).any():
            blanks = are_blank(block.numbers) & keeps_blanks
            block.numbers[undefined] = NAN
            block.blanked(blanks)
        return block
    if family in "iu" and (not array.size or max(int(array.max()), -int(array.min())) <= MAX_EXACT_INT):
        return Block(array.astype(np.float64), FLOAT)
    return block_of_values(array.ravel().tolist(), array.shape, null_date)


def block_of_values(values: list[Any], shape: tuple[int, ...], null_date: int) -> Block:
    if {str, type(None)}.issuperset(map(type, values)):
        texts = np.array(values, object).reshape(shape)
        return Block(np.full(shape, BLANK), TEXT, texts).blanked(np.equal(texts, np.array(None)))
    numbers, kinds, own_texts = encode_cells(values, null_date)
    block = Block(np.array(numbers, np.float64).reshape(shape), np.frombuffer(kinds, np.uint8).reshape(shape))
    if own_texts:
        block.texts = np.empty(shape, object)
        block.texts[block.kinds == TEXT] = np.array(own_texts, object)
    return block


def table_of_blocks(labels: list[Any] | None, columns: list[Block], null_date: int) -> Grid | Table:
    whole = Block(np.column_stack([column.numbers for column in columns]), NONE)
    for position, column in enumerate(columns):
        whole.kinds[:, position] = column.kinds
        if column.texts is not None:
            if whole.texts is None:
                whole.texts = np.empty(whole.numbers.shape, object)
            whole.texts[:, position] = column.texts
    body = _grid_of_block(whole)
    return body if labels is None else Table(grid_of_values(2, 1, len(labels), labels, null_date), body)


def _grid_of_block(block: Block) -> Grid:
    """Gives what `build_grid` would."""
    ndim, rows = block.numbers.ndim, len(block.numbers)
    columns = block.numbers.shape[1] if ndim == 2 else 1
    numbers = np.ascontiguousarray(block.numbers).reshape(rows, columns)
    kinds = block.kinds.reshape(rows, columns)
    is_text = kinds == TEXT
    kinds[is_text] = NONE
    fractional = ~are_whole(numbers)
    for whole_kind, fractional_kind in ((INT, FLOAT), (DATE, DATETIME)):
        members = (kinds == whole_kind) | (kinds == fractional_kind)
        if members.any():
            settled = np.where((members & fractional).any(axis=0), fractional_kind, whole_kind)
            np.copyto(kinds, settled.astype(np.uint8), where=members)
    per_cell = kinds.tobytes()
    per_column = column_kinds(columns, per_cell)
    indexes = np.flatnonzero(is_text)
    text_numbers, strings = number_strings(block.texts.ravel()[indexes].tolist() if indexes.size else [])
    return Grid(
        ndim,
        rows,
        columns,
        memoryview(numbers.tobytes()).cast("d"),
        per_column,
        per_cell if MIXED in per_column else b"",
        memoryview(indexes.astype(np.uint32).tobytes()).cast("I"),
        text_numbers,
        strings,
    )
