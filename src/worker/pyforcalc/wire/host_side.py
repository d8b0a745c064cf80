"""The messages as the office writes and reads them, for tests and tools that take its place. No worker loads this."""

from __future__ import annotations

from collections.abc import Sequence

from pyforcalc.contracts import ensures, raises, requires
from pyforcalc.wire.envelopes import (
    HANDLE_SIZE,
    Argument,
    Image,
    Table,
    pack_calc_range,
    pack_handle,
    pack_multi_data,
    unpack_dataframe,
    unpack_image,
)
from pyforcalc.wire.fields import (
    DATAFRAME,
    IMAGE,
    U32_PAIR,
    WireError,
    expect_end,
    read_bytes,
    read_fields,
    text_field,
)
from pyforcalc.wire.grid import Grid
from pyforcalc.wire.grid_codec import unpack_grid
from pyforcalc.wire.messages import (
    CALL,
    CALL_HEAD,
    CONFIGURE,
    CONFIGURE_FIELDS,
    FAILED,
    FORM,
    HAS_REMARKS,
    HEADER,
    HOLD,
    KEEP,
    RELEASE,
    SCRIPTS,
    SERVICE,
    SUCCEEDED,
    Failure,
    Settings,
    pack_frame,
)


@ensures(lambda result, payload: len(result) < len(payload))
@raises(WireError)
def unpack_hello(payload: bytes) -> str:
    version, position = _read_message(payload, 0)
    expect_end(payload, position)
    return version


@ensures(lambda result: _contract_is_frame(result, CONFIGURE))
def pack_configure(settings: Settings) -> bytes:
    limits = settings.cells_out, settings.picture_bytes, settings.output_bytes
    return pack_frame(CONFIGURE, CONFIGURE_FIELDS.pack(*limits, settings.threshold, settings.mode, 0))


@requires(lambda call_id, null_date: 0 <= call_id < 2**32 and -(2**31) <= null_date < 2**31)
@requires(lambda arguments: all(isinstance(each, Argument) or _contract_is_handle(each) for each in arguments))
@ensures(lambda result: _contract_is_frame(result, CALL))
def pack_call(
    call_id: int, null_date: int, code: str, arguments: Sequence[Argument | bytes], settings: Settings
) -> bytes:
    data = pack_multi_data(arguments, settings.mode, settings.threshold)
    return pack_frame(CALL, CALL_HEAD.pack(call_id, null_date) + text_field(code) + data)


@requires(lambda call: _contract_is_frame(call, CALL))
@requires(lambda handle: _contract_is_handle(handle))
@ensures(lambda result: _contract_is_frame(result, KEEP))
def pack_keep(call: bytes, handle: bytes) -> bytes:
    """`call` is a call's frame."""
    return pack_frame(KEEP, call[HEADER.size :] + pack_handle(handle))


@requires(lambda call: _contract_is_frame(call, CALL))
@requires(lambda handle: _contract_is_handle(handle))
@ensures(lambda result: _contract_is_frame(result, FORM))
def pack_form(call: bytes, form: str, handle: bytes) -> bytes:
    """`call` is a call's frame."""
    return pack_frame(FORM, call[HEADER.size :] + text_field(form) + pack_handle(handle))


@requires(lambda call_id, null_date: 0 <= call_id < 2**32 and -(2**31) <= null_date < 2**31)
@requires(lambda handle: _contract_is_handle(handle))
@ensures(lambda result: _contract_is_frame(result, HOLD))
def pack_hold(call_id: int, null_date: int, argument: Argument, handle: bytes, settings: Settings) -> bytes:
    cells = pack_calc_range(argument, settings.mode, settings.threshold)
    return pack_frame(HOLD, CALL_HEAD.pack(call_id, null_date) + cells + pack_handle(handle))


@requires(lambda handles: all(map(_contract_is_handle, handles)))
@ensures(lambda result: _contract_is_frame(result, RELEASE))
def pack_release(handles: Sequence[bytes]) -> bytes:
    return pack_frame(RELEASE, b"".join(map(pack_handle, handles)))


@requires(lambda call_id: 0 <= call_id < 2**32)
@ensures(lambda result: _contract_is_frame(result, SCRIPTS))
def pack_scripts(call_id: int, script: str, is_shared: bool, options: str = "") -> bytes:
    texts = text_field(script) + (text_field(options) if options else b"")
    return pack_frame(SCRIPTS, U32_PAIR.pack(call_id, is_shared) + texts)


@requires(lambda call_id: 0 <= call_id < 2**32)
@ensures(lambda result: _contract_is_frame(result, SERVICE))
def pack_service(call_id: int, name: str, request: str) -> bytes:
    return pack_frame(SERVICE, U32_PAIR.pack(call_id, 0) + text_field(name) + text_field(request))


@ensures(lambda result, payload: result[0] == U32_PAIR.unpack_from(payload)[0])
@ensures(lambda result, payload: isinstance(result[2], Failure) == bool(payload[4] & FAILED))
@raises(WireError)
def unpack_reply(payload: bytes) -> tuple[int, str, Grid | Table | Image | Failure]:
    """The call's id, what it printed, and its outcome."""
    call_id, status = read_fields(U32_PAIR, payload, 0)
    output, position = _read_message(payload, 8)
    if status & HAS_REMARKS:
        position = _read_message(payload, position)[1]
        status -= HAS_REMARKS
    if status == FAILED:
        message, position = _read_message(payload, position)
        traceback, position = _read_message(payload, position)
        expect_end(payload, position)
        return call_id, output, Failure(message, traceback)
    if status != SUCCEEDED:
        raise WireError(f"expected a known status, found {status}")
    tag = read_fields(U32_PAIR, payload, position)[0]
    unpack = unpack_dataframe if tag == DATAFRAME else unpack_image if tag == IMAGE else unpack_grid
    return call_id, output, unpack(payload[position:])


@ensures(lambda result, payload: len(result) < len(payload))
@raises(WireError)
def unpack_remarks(payload: bytes) -> str:
    """Those of a reply."""
    status = read_fields(U32_PAIR, payload, 0)[1]
    return _read_message(payload, _read_message(payload, 8)[1])[0] if status & HAS_REMARKS else ""


def _read_message(payload: bytes, position: int) -> tuple[str, int]:
    content, position = read_bytes(payload, position)
    return content.decode("utf-8", "replace"), position


def _contract_is_handle(handle: bytes) -> bool:
    return U32_PAIR.size + len(handle) == HANDLE_SIZE


def _contract_is_frame(frame: bytes, frame_type: int) -> bool:
    return len(frame) % 8 == 0 and frame == pack_frame(frame_type, frame[HEADER.size :])
