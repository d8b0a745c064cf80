"""Frames, and the worker's side of each message. A `pack_*` gives a whole frame; an `unpack_*` takes a payload."""

from __future__ import annotations

from codecs import utf_16_le_decode
from struct import Struct

from pyforcalc.contracts import ensures, invariant, raises, requires
from pyforcalc.wire.cells import FLOAT, INT, MAX_EXACT_INT
from pyforcalc.wire.envelopes import (
    HANDLE_SIZE,
    Argument,
    Image,
    Table,
    pack_dataframe,
    pack_image,
    read_calc_range,
    read_multi_data,
    unpack_handle,
)
from pyforcalc.wire.fields import (
    CALC_RANGE,
    MULTI_DATA,
    NESTED_GRID,
    U32_PAIR,
    WireError,
    bytes_field,
    expect_end,
    read_fields,
    read_text,
)
from pyforcalc.wire.grid import Grid, grid_from_cells
from pyforcalc.wire.grid_codec import pack_grid
from pyforcalc.wire.policy import ALWAYS, AUTO, DEFAULT_THRESHOLD, NEVER
from pyforcalc.wire.repeated_ranges import read_range

MAGIC = b"PYFC"
VERSION = 1
HELLO, CONFIGURE, CALL, REPLY, KEEP, HOLD, RELEASE, SCRIPTS, SERVICE, FORM = range(1, 11)
SUCCEEDED, FAILED = range(2)
HAS_REMARKS = 2  # added to a reply's status

HEADER = Struct("<4sHHQ")
CONFIGURE_FIELDS = Struct("<4Q2I")
CALL_HEAD = Struct("<Ii")
_NUMBER_REPLY = Struct("<4sHHQ IIQ 4I IId")
_NUMBER_CALL_HEAD = Struct("<IiQ")
# A nested 1 x 1 range of no address, up to its cell; and a multi_data of that range alone.
ONE_CELL = Struct("<2IQ4I").pack(CALC_RANGE, 0, 0, NESTED_GRID, 2, 1, 1)
_ONE_ARGUMENT = U32_PAIR.pack(MULTI_DATA, 1) + ONE_CELL
_NUMBER_CALL_TAIL = Struct(f"<{len(_ONE_ARGUMENT)}sQd")


@invariant(lambda self: self.mode in (AUTO, ALWAYS, NEVER))
@invariant(lambda self: all(0 <= getattr(self, name) < 2**64 for name in self.__slots__))
class Settings:
    """What a configure message holds."""

    __slots__ = ("cells_out", "mode", "output_bytes", "picture_bytes", "threshold")

    def __init__(
        self,
        cells_out: int = 5_000_000,
        picture_bytes: int = 50_000_000,
        output_bytes: int = 1_000_000,
        threshold: int = DEFAULT_THRESHOLD,
        mode: int = AUTO,
    ) -> None:
        self.cells_out = cells_out
        self.picture_bytes = picture_bytes
        self.output_bytes = output_bytes
        self.threshold = threshold
        self.mode = mode


class Failure:
    """Why a call gave no value."""

    __slots__ = ("message", "traceback")

    def __init__(self, message: str, traceback: str) -> None:
        self.message = message
        self.traceback = traceback


@requires(lambda frame_type: HELLO <= frame_type <= FORM)
@ensures(lambda result, frame_type, payload: HEADER.unpack_from(result)[2:] == (frame_type, len(payload)))
def pack_frame(frame_type: int, payload: bytes) -> bytes:
    return HEADER.pack(MAGIC, VERSION, frame_type, len(payload)) + payload


@ensures(lambda result, header: header.startswith(MAGIC) and HELLO <= result[0] <= FORM)
@raises(WireError)
def unpack_header(header: bytes) -> tuple[int, int]:
    """The frame's type and its payload's length."""
    if len(header) != 16:
        raise WireError(f"expected a frame header of 16 bytes, found {len(header)}")
    magic, version, frame_type, length = HEADER.unpack(header)
    if magic != MAGIC or version != VERSION or not HELLO <= frame_type <= FORM:
        raise WireError(f"expected a frame of version {VERSION}, found {header[:8]!r}")
    return frame_type, length


@ensures(lambda result: _contract_is_frame(result, HELLO))
def pack_hello(version: str) -> bytes:
    return pack_frame(HELLO, _message_field(version))


@ensures(lambda result, payload: CONFIGURE_FIELDS.unpack(payload) == _contract_fields_of(result))
@raises(WireError)
def unpack_configure(payload: bytes) -> Settings:
    cells_out, picture_bytes, output_bytes, threshold, mode, reserved = read_fields(CONFIGURE_FIELDS, payload, 0)
    expect_end(payload, CONFIGURE_FIELDS.size)
    if mode > NEVER or reserved:
        raise WireError(f"expected a binary mode and 0, found {mode} and {reserved}")
    return Settings(cells_out, picture_bytes, output_bytes, threshold, mode)


@ensures(lambda result, payload: result[:2] == CALL_HEAD.unpack_from(payload))
@raises(WireError)
def unpack_call(payload: bytes) -> tuple[int, int, str, list[Argument | bytes]]:
    """The call's id, null date, code and arguments."""
    call_id, null_date = read_fields(CALL_HEAD, payload, 0)
    code, position = read_text(payload, CALL_HEAD.size)
    arguments, position = read_multi_data(payload, position)
    expect_end(payload, position)
    return call_id, null_date, code, arguments


@ensures(lambda result, payload: payload.endswith(result[3]))
@raises(WireError)
def unpack_keep(payload: bytes) -> tuple[int, str, list[Argument | bytes], bytes]:
    """The call's null date, code and arguments, and the handle for its result."""
    null_date = read_fields(CALL_HEAD, payload, 0)[1]
    code, position = read_text(payload, CALL_HEAD.size)
    arguments, position = read_multi_data(payload, position)
    return null_date, code, arguments, unpack_handle(payload[position:])


@ensures(lambda result, payload: payload.endswith(result[4]))
@raises(WireError)
def unpack_form(payload: bytes) -> tuple[int, str, list[Argument | bytes], str, bytes]:
    """As `unpack_keep`, with the call's form before the handle."""
    null_date = read_fields(CALL_HEAD, payload, 0)[1]
    code, position = read_text(payload, CALL_HEAD.size)
    arguments, position = read_multi_data(payload, position, read_range)
    form, position = read_text(payload, position)
    return null_date, code, arguments, form, unpack_handle(payload[position:])


@ensures(lambda result, payload: payload.endswith(result[2]))
@raises(WireError)
def unpack_hold(payload: bytes) -> tuple[int, Argument, bytes]:
    """The null date, the range and its handle."""
    null_date = read_fields(CALL_HEAD, payload, 0)[1]
    argument, position = read_calc_range(payload, CALL_HEAD.size)
    return null_date, argument, unpack_handle(payload[position:])


@ensures(lambda result, payload: len(result) * HANDLE_SIZE == len(payload))
@raises(WireError)
def unpack_release(payload: bytes) -> list[bytes]:
    return [unpack_handle(payload[start : start + HANDLE_SIZE]) for start in range(0, len(payload), HANDLE_SIZE)]


@ensures(lambda result, payload: result[1] == payload[4])
@raises(WireError)
def unpack_scripts(payload: bytes) -> tuple[str, bool, str]:
    """The initialization script, whether cells share a namespace, and the workbook's options."""
    shared = read_fields(U32_PAIR, payload, 0)[1]
    if shared > 1:
        raise WireError(f"expected 0 or 1 for the shared namespace, found {shared}")
    script, position = read_text(payload, U32_PAIR.size)
    options, position = read_text(payload, position) if position < len(payload) else ("", position)
    expect_end(payload, position)
    return script, shared == 1, options


@ensures(lambda result, payload: len(result[0]) + len(result[1]) < len(payload))
@raises(WireError)
def unpack_service(payload: bytes) -> tuple[str, str]:
    """The service's name, and what it is asked."""
    if reserved := read_fields(U32_PAIR, payload, 0)[1]:
        raise WireError(f"expected 0 after the call's id, found {reserved}")
    name, position = read_text(payload, U32_PAIR.size)
    request, position = read_text(payload, position)
    expect_end(payload, position)
    return name, request


@ensures(lambda result, payload: result is None or _contract_agrees_with_unpack_call(result, payload))
def unpack_number_call(payload: bytes) -> tuple[int, int, str, float] | None:
    """The commonest call, with one plain number, read without building a grid. None for any other payload."""
    start = len(payload) - _NUMBER_CALL_TAIL.size
    if start < _NUMBER_CALL_HEAD.size:
        return None
    shape, kind, number = _NUMBER_CALL_TAIL.unpack_from(payload, start)
    if shape != _ONE_ARGUMENT or not INT <= kind <= FLOAT or number != number:
        return None
    call_id, null_date, count = _NUMBER_CALL_HEAD.unpack_from(payload)
    end = _NUMBER_CALL_HEAD.size + 2 * count
    if start != (end + 7) & ~7 or any(payload[end:start]):
        return None
    return call_id, null_date, utf_16_le_decode(payload[16:end], "surrogatepass", True)[0], number


@requires(lambda call_id: 0 <= call_id < 2**32)
@ensures(lambda result: _contract_is_frame(result, REPLY))
def pack_reply(
    call_id: int, output: str, outcome: Grid | Table | Image | Failure, settings: Settings, remarks: str = ""
) -> bytes:
    status = SUCCEEDED
    if isinstance(outcome, Grid):
        body = pack_grid(outcome, settings.mode, settings.threshold)
    elif isinstance(outcome, Table):
        body = pack_dataframe(outcome, settings.mode, settings.threshold)
    elif isinstance(outcome, Image):
        body = pack_image(outcome)
    else:
        status = FAILED
        body = _message_field(outcome.message) + _message_field(outcome.traceback)
    head = U32_PAIR.pack(call_id, status + (HAS_REMARKS if remarks else 0)) + _message_field(output)
    if remarks:
        head += _message_field(remarks)
    return b"".join((HEADER.pack(MAGIC, VERSION, REPLY, len(head) + len(body)), head, body))


@requires(lambda call_id, number: 0 <= call_id < 2**32 and abs(number) <= MAX_EXACT_INT)
@ensures(lambda result, call_id, number: result == _contract_general_reply(call_id, number))
def pack_number_reply(call_id: int, number: float) -> bytes:
    """The commonest reply, one nested number and no output, written without building a grid."""
    kind = FLOAT if number % 1 else INT
    return _NUMBER_REPLY.pack(MAGIC, VERSION, REPLY, 48, call_id, SUCCEEDED, 0, NESTED_GRID, 2, 1, 1, kind, 0, number)


def _message_field(message: str) -> bytes:
    return bytes_field(message.encode("utf-8", "backslashreplace"))


def _contract_is_frame(frame: bytes, frame_type: int) -> bool:
    size = len(frame) - HEADER.size
    return size >= 0 and size % 8 == 0 and HEADER.unpack_from(frame) == (MAGIC, VERSION, frame_type, size)


def _contract_fields_of(settings: Settings) -> tuple[int, ...]:
    return settings.cells_out, settings.picture_bytes, settings.output_bytes, settings.threshold, settings.mode, 0


def _contract_agrees_with_unpack_call(call: tuple[int, int, str, float], payload: bytes) -> bool:
    *head, (argument,) = unpack_call(payload)
    return isinstance(argument, Argument) and (*head, *argument.grid.numbers) == call


def _contract_general_reply(call_id: int, number: float) -> bytes:
    return pack_reply(call_id, "", grid_from_cells(2, 1, 1, [(FLOAT, float(number))]), Settings())
