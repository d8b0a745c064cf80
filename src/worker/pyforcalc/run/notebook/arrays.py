"""Stores arrays and frames column by column, so that versions share the columns that they have in common."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from pyforcalc.run.notebook.kinds import are_constant

_SHORTEST_COLUMN = 4096


class Piece:
    """Bytes that are stored once. Those of an array of objects are addresses, which `objects` keeps valid."""

    __slots__ = ("__weakref__", "checksum", "content", "objects")

    def __init__(self, content: bytes, objects: Any) -> None:
        self.content = content
        self.objects = objects
        self.checksum: int | None = None


_pieces: WeakValueDictionary[tuple[bytes, bool], Piece] = WeakValueDictionary()


def piece_of(content: bytes, objects: Any = None) -> Piece:
    key = content, objects is None
    if (piece := _pieces.get(key)) is None:
        piece = _pieces[key] = Piece(content, None if objects is None else objects.flatten())
    return piece


def reduce_array(array: Any) -> tuple[Any, ...] | None:
    """As `__reduce__`, but a view stays a view. None leaves the array to numpy."""
    if array.dtype.hasobject and array.dtype != object or not array.nbytes:
        return None
    owner = _owner_of(array)
    if owner is not array:
        offset = array.__array_interface__["data"][0] - owner.__array_interface__["data"][0]
        return _view, (owner, offset, array.shape, array.strides, array.dtype, array.flags.writeable)
    axes = _axes_in_memory(array)
    dense = array.transpose(axes)
    layout = array.dtype, dense.shape, axes
    if array.dtype == object and not are_constant(dense.flat):
        return _empty, layout, (dense.ravel().tolist(), array.flags.writeable), None, None, _fill
    is_table = dense.ndim == 2 and len(dense) < dense.shape[1] and dense[0].nbytes >= _SHORTEST_COLUMN
    columns = dense if is_table else [dense]
    pieces = [piece_of(column.tobytes(), column if array.dtype == object else None) for column in columns]
    return _empty, layout, (pieces, array.flags.writeable), None, None, _fill_from_pieces


def frames_have_views() -> bool:
    """Whether a change to a frame can show in a column or slice that was taken from it, as it does before pandas 3."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not pandas.__version__.startswith(("1.", "2.")):
        return False
    return getattr(pandas.options.mode, "copy_on_write", False) is not True


def reduce_pandas(value: Any, reduce: Callable[[Any], Any], keeps_views: bool) -> Any:
    """Leaves out caches. With copy-on-write, frames must stop sharing memory, as pandas' record of that is lost."""
    pandas = sys.modules["pandas"]
    if type(value) is pandas.Index:
        return pandas.Index, (value.copy(deep=True).values, value.dtype, False, value.name, False)
    if isinstance(value, (pandas.DataFrame, pandas.Series, pandas.Index)):
        value = value.copy(deep=not keeps_views or isinstance(value, pandas.Index))
    reduced = reduce(value)
    if isinstance(reduced, tuple) and len(reduced) > 2 and type(reduced[2]) is dict:
        state = {key: part for key, part in reduced[2].items() if key != "_cache"}
        if "_metadata" in state:
            # All frames have their class's list, which would make them look like aliases.
            state["_metadata"] = list(state["_metadata"])
        return (*reduced[:2], state, *reduced[3:])
    return reduced


def _axes_in_memory(array: Any) -> list[int]:
    return sorted(range(array.ndim), key=lambda axis: -array.strides[axis])


def _owner_of(array: Any) -> Any:
    owner = base = array
    while (base := getattr(base, "base", None)) is not None:
        if type(base) is type(array):
            owner = base
    is_dense = owner.transpose(_axes_in_memory(owner)).flags.c_contiguous
    return owner if is_dense and owner.dtype.hasobject == array.dtype.hasobject else array


def _empty(dtype: Any, shape: tuple[int, ...], axes: list[int]) -> Any:
    numpy = sys.modules["numpy"]
    # Unlike a transposed array, this one owns its memory, which `resize` needs.
    return numpy.empty_like(numpy.empty(shape, dtype).transpose([axes.index(axis) for axis in range(len(axes))]))


def _flat(array: Any) -> Any:
    return array.transpose(_axes_in_memory(array)).reshape(-1)


def _fill(array: Any, state: tuple[list[object], bool]) -> None:
    flat = _flat(array)
    for position, item in enumerate(state[0]):
        flat[position] = item
    array.flags.writeable = state[1]


def _fill_from_pieces(array: Any, state: tuple[list[Piece], bool]) -> None:
    frombuffer = sys.modules["numpy"].frombuffer
    for column, piece in zip(_flat(array).reshape(len(state[0]), -1), state[0]):
        column[:] = frombuffer(piece.content, array.dtype) if piece.objects is None else piece.objects
    array.flags.writeable = state[1]


class _Window:
    """Describes part of another array's memory to numpy, and keeps that array alive."""

    def __init__(self, base: Any, interface: dict[str, object]) -> None:
        self.base = base
        self.__array_interface__ = interface


def _view(owner: Any, offset: int, shape: Any, strides: Any, dtype: Any, is_writeable: bool) -> Any:
    data = owner.__array_interface__["data"][0] + offset, not is_writeable
    interface = {"version": 3, "data": data, "shape": shape, "strides": strides, "typestr": dtype.str}
    view = sys.modules["numpy"].asarray(_Window(owner, interface))
    return view if view.dtype == dtype else view.view(dtype)
