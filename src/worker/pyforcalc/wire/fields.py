"""The wire's basic fields. A `read_*` function takes a position and returns the value and the next position."""

from __future__ import annotations

from codecs import utf_16_le_decode, utf_16_le_encode
from struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NESTED_GRID, SPLIT_GRID, CALC_RANGE, MULTI_DATA, DATAFRAME, IMAGE, HANDLE = range(1, 8)

U32_PAIR = Struct("<II")
U64 = Struct("<Q")


class WireError(ValueError):
    """Bytes that are not what the wire format allows."""


def padding(size: int) -> bytes:
    return bytes(-size & 7)


def encode_units(text: str) -> bytes:
    return utf_16_le_encode(text, "surrogatepass")[0]


def decode_units(units: bytes | memoryview) -> str:
    return utf_16_le_decode(units, "surrogatepass", True)[0]


def text_field(text: str) -> bytes:
    units = encode_units(text)
    return U64.pack(len(units) // 2) + units + padding(len(units))


def bytes_field(content: bytes) -> bytes:
    return U64.pack(len(content)) + content + padding(len(content))


def read_fields(layout: Struct, data: bytes, position: int) -> tuple[Any, ...]:
    if position + layout.size > len(data):
        raise WireError(f"expected {layout.size} bytes at offset {position}, found {len(data) - position}")
    return layout.unpack_from(data, position)


def read_array(data: bytes, position: int, size: int) -> tuple[memoryview, int]:
    """A view of `size` bytes, which keeps `data` alive."""
    end = position + size
    following = end + (-size & 7)
    if following > len(data):
        raise WireError(f"expected {following - position} bytes at offset {position}, found {len(data) - position}")
    if any(data[end:following]):
        raise WireError(f"expected zero padding at offset {end}")
    return memoryview(data)[position:end], following


def read_text(data: bytes, position: int) -> tuple[str, int]:
    units, position = read_array(data, position + 8, 2 * read_fields(U64, data, position)[0])
    return decode_units(units), position


def read_bytes(data: bytes, position: int) -> tuple[bytes, int]:
    content, position = read_array(data, position + 8, read_fields(U64, data, position)[0])
    return bytes(content), position


def read_tag(data: bytes, position: int, tag: int) -> int:
    """Reads a tag and the reserved field that follows it."""
    found = read_fields(U32_PAIR, data, position)
    if found != (tag, 0):
        raise WireError(f"expected tag {tag} and 0, found {found[0]} and {found[1]}")
    return position + 8


def expect_end(data: bytes, position: int) -> None:
    if position != len(data):
        raise WireError(f"expected nothing after offset {position}, found {len(data) - position} bytes")
