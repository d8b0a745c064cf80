"""The envelopes around grids and pictures: calc_range, handle, multi_data, dataframe and image."""

from __future__ import annotations

from struct import Struct

from pyforcalc.contracts import ensures, invariant, raises, requires
from pyforcalc.wire.fields import (
    CALC_RANGE,
    DATAFRAME,
    HANDLE,
    IMAGE,
    MULTI_DATA,
    U32_PAIR,
    WireError,
    bytes_field,
    expect_end,
    read_bytes,
    read_fields,
    read_tag,
    read_text,
    text_field,
)
from pyforcalc.wire.grid import Grid
from pyforcalc.wire.grid_codec import is_envelope, pack_grid, read_grid
from pyforcalc.wire.policy import ALWAYS, AUTO, NEVER

PNG, SVG = 1, 2
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_IMAGE_EXTENT = 10_000_000
HANDLE_SIZE = 24
_IMAGE_HEAD = Struct("<4I")
_HANDLE_ID = Struct("16s")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


@invariant(lambda self: self.grid.ndim == 2)
class Argument:
    """What a calc_range holds. The address is empty if unknown."""

    __slots__ = ("address", "grid")

    def __init__(self, address: str, grid: Grid) -> None:
        self.address = address
        self.grid = grid


@invariant(lambda self: _table_fault(self.labels, self.body) is None)
class Table:
    """What a dataframe holds."""

    __slots__ = ("body", "labels")

    def __init__(self, labels: Grid, body: Grid) -> None:
        self.labels = labels
        self.body = body


@invariant(lambda self: _image_fault(self.format, self.width, self.height, self.content) is None)
class Image:
    """Width and height are in 1/100 mm."""

    __slots__ = ("content", "format", "height", "width")

    def __init__(self, format: int, width: int, height: int, content: bytes) -> None:
        self.format = format
        self.width = width
        self.height = height
        self.content = content


@requires(lambda mode, threshold: mode in (AUTO, ALWAYS, NEVER) and threshold >= 0)
@ensures(lambda result: result[0] == CALC_RANGE and len(result) % 8 == 0)
def pack_calc_range(argument: Argument, mode: int, threshold: int) -> bytes:
    return U32_PAIR.pack(CALC_RANGE, 0) + text_field(argument.address) + pack_grid(argument.grid, mode, threshold)


@requires(lambda mode, threshold: mode in (AUTO, ALWAYS, NEVER) and threshold >= 0)
@requires(lambda arguments: all(isinstance(each, Argument) or len(each) == _HANDLE_ID.size for each in arguments))
@ensures(lambda result, arguments: U32_PAIR.unpack_from(result) == (MULTI_DATA, len(arguments)))
def pack_multi_data(arguments: Sequence[Argument | bytes], mode: int, threshold: int) -> bytes:
    """An item of bytes is a handle's id."""
    items = [
        pack_handle(argument) if isinstance(argument, bytes) else pack_calc_range(argument, mode, threshold)
        for argument in arguments
    ]
    return b"".join([U32_PAIR.pack(MULTI_DATA, len(items)), *items])


@requires(lambda mode, threshold: mode in (AUTO, ALWAYS, NEVER) and threshold >= 0)
@ensures(lambda result: result[0] == DATAFRAME and len(result) % 8 == 0)
def pack_dataframe(table: Table, mode: int, threshold: int) -> bytes:
    labels = pack_grid(table.labels, mode, threshold)
    return U32_PAIR.pack(DATAFRAME, 0) + labels + pack_grid(table.body, mode, threshold)


@requires(lambda handle: len(handle) == _HANDLE_ID.size)
@ensures(lambda result: result[0] == HANDLE and len(result) == HANDLE_SIZE)
def pack_handle(handle: bytes) -> bytes:
    return U32_PAIR.pack(HANDLE, 0) + handle


@ensures(lambda result, image: result[0] == IMAGE and read_bytes(result, 16) == (image.content, len(result)))
def pack_image(image: Image) -> bytes:
    return _IMAGE_HEAD.pack(IMAGE, image.format, image.width, image.height) + bytes_field(image.content)


@ensures(lambda result, data: data[0] == CALC_RANGE and result.grid.ndim == 2)
@raises(WireError)
def unpack_calc_range(data: bytes) -> Argument:
    argument, position = read_calc_range(data, 0)
    expect_end(data, position)
    return argument


@ensures(lambda result, data: pack_handle(result) == data)
@raises(WireError)
def unpack_handle(data: bytes) -> bytes:
    handle: bytes = read_fields(_HANDLE_ID, data, read_tag(data, 0, HANDLE))[0]
    expect_end(data, HANDLE_SIZE)
    return handle


@ensures(lambda result, data: U32_PAIR.unpack_from(data) == (MULTI_DATA, len(result)))
@raises(WireError)
def unpack_multi_data(data: bytes) -> list[Argument | bytes]:
    arguments, position = read_multi_data(data, 0)
    expect_end(data, position)
    return arguments


@ensures(lambda result, data: data[0] == DATAFRAME and result.labels.columns == result.body.columns)
@raises(WireError)
def unpack_dataframe(data: bytes) -> Table:
    labels, position = read_grid(data, read_tag(data, 0, DATAFRAME))
    body, position = read_grid(data, position)
    expect_end(data, position)
    if fault := _table_fault(labels, body):
        raise WireError(fault)
    return Table(labels, body)


@ensures(lambda result, data: data[0] == IMAGE and 0 < len(result.content) < len(data))
@raises(WireError)
def unpack_image(data: bytes) -> Image:
    tag, format, width, height = read_fields(_IMAGE_HEAD, data, 0)
    if tag != IMAGE:
        raise WireError(f"expected an image's tag, found {tag}")
    content, position = read_bytes(data, _IMAGE_HEAD.size)
    expect_end(data, position)
    if fault := _image_fault(format, width, height, content):
        raise WireError(fault)
    return Image(format, width, height, content)


@ensures(lambda result, data: not result or (data[0] == CALC_RANGE and len(data) >= 32))
def is_calc_range(data: bytes) -> bool:
    return is_envelope(data, CALC_RANGE, unpack_calc_range)


@ensures(lambda result, data: not result or (data[0] == HANDLE and len(data) == HANDLE_SIZE))
def is_handle(data: bytes) -> bool:
    return is_envelope(data, HANDLE, unpack_handle)


@ensures(lambda result, data: not result or (data[0] == MULTI_DATA and len(data) >= 8))
def is_multi_data(data: bytes) -> bool:
    return is_envelope(data, MULTI_DATA, unpack_multi_data)


@ensures(lambda result, data: not result or (data[0] == DATAFRAME and len(data) >= 40))
def is_dataframe(data: bytes) -> bool:
    return is_envelope(data, DATAFRAME, unpack_dataframe)


@ensures(lambda result, data: not result or (data[0] == IMAGE and len(data) >= 32))
def is_image(data: bytes) -> bool:
    return is_envelope(data, IMAGE, unpack_image)


def read_multi_data(
    data: bytes, position: int, read_range: Callable[[bytes, int], tuple[Argument, int]] | None = None
) -> tuple[list[Argument | bytes], int]:
    tag, count = read_fields(U32_PAIR, data, position)
    if tag != MULTI_DATA:
        raise WireError(f"expected multi_data's tag, found {tag}")
    position += 8
    arguments: list[Argument | bytes] = []
    for _ in range(count):
        if read_fields(U32_PAIR, data, position)[0] == HANDLE:
            arguments.append(unpack_handle(data[position : position + HANDLE_SIZE]))
            position += HANDLE_SIZE
        else:
            argument, position = (read_range or read_calc_range)(data, position)
            arguments.append(argument)
    return arguments, position


def read_calc_range(data: bytes, position: int) -> tuple[Argument, int]:
    address, position = read_text(data, read_tag(data, position, CALC_RANGE))
    grid, position = read_grid(data, position)
    if grid.ndim != 2:
        raise WireError("expected a 2-D grid in a calc_range, found a 1-D one")
    return Argument(address, grid), position


def _table_fault(labels: Grid, body: Grid) -> str | None:
    if labels.ndim != 2 or body.ndim != 2:
        return "expected 2-D grids in a dataframe, found a 1-D one"
    if (labels.rows, labels.columns) != (1, body.columns):
        return f"expected 1 x {body.columns} labels, found {labels.rows} x {labels.columns}"
    return None


def _image_fault(format: int, width: int, height: int, content: bytes) -> str | None:
    if format not in (PNG, SVG):
        return f"expected an image format, found {format}"
    if not (1 <= width <= MAX_IMAGE_EXTENT and 1 <= height <= MAX_IMAGE_EXTENT):
        return f"expected an image's size from 1 to {MAX_IMAGE_EXTENT}, found {width} x {height}"
    if not content or (format == PNG and not content.startswith(PNG_SIGNATURE)):
        return "expected an image's content"
    return None
