"""What must hold. Each property takes a `Rig` and plain values, so that a script can call it without Hypothesis."""

import python_side as python
from model import as_read, is_whole, number_of, on_a_sheet

from pyforcalc.wire import messages, policy
from pyforcalc.wire.fields import WireError
from pyforcalc.wire.policy import ALWAYS, AUTO, NEVER

REFUSED = "refused"
# Each reads its argument in another way, or gives its result in another.
PROGRAMS = [
    "data",
    "data.values",
    "ascii(data.values)",
    "data.value",
    "data * 1",
    "data.to_numpy()",
    "data.to_numpy(float).tobytes().hex()",
    "for row in data.values: row[0] = bool(row[0])\ndata",
    "data.to_pandas(header_row=None)",
]


def damaged(data, edits):
    for place, removed, inserted in edits:
        place %= len(data) + 1
        data = data[:place] + inserted + data[place + removed :]
    return data


def reading(side, form, data):
    try:
        return side.decode(form, data)
    except WireError:
        return REFUSED


def encodings_are_identical(rig, sample, mode, threshold):
    form, value = sample
    first, *others = (side.encode(form, value, mode, threshold) for side in (python, rig.cpp) * 2)
    assert others == [first] * 3


def envelopes_keep_their_cells(rig, sample):
    """Whichever side writes, whichever reads, and in either form."""
    form, value = sample
    expected = as_read(value)
    for data in {writer.encode(form, value, mode) for writer in (python, rig.cpp) for mode in (ALWAYS, NEVER)}:
        assert python.decode(form, data) == expected
        assert rig.cpp.decode(form, data) == expected


def host_messages_arrive(rig, sample, mode, threshold):
    form, value = sample
    frame = rig.cpp.encode(form, value, mode, threshold)
    assert frame == python.encode(form, value, mode, threshold)
    expected = as_read(value)
    if form == "configure":
        expected.update(mode=mode, threshold=threshold)
    elif form in ("keep", "hold", "scripts", "service"):
        del expected["id"]  # The runner reads that itself.
    assert python.decode(form, frame) == expected


def detectors_agree(rig, sample, mode, threshold, edits):
    form, value = sample
    valid = python.encode(form, value, mode, threshold)
    found = python.detect(valid)
    assert rig.cpp.detect(valid) == found
    (name,) = filter(found.get, found)
    assert name.endswith(form)

    data = damaged(valid, edits)
    found, read = python.detect(data), reading(python, form, data)
    assert rig.cpp.detect(data) == found
    assert reading(rig.cpp, form, data) == read
    assert any(found[name] for name in found if name.endswith(form)) == (read != REFUSED)


def damaged_frames_are_refused_alike(rig, sample, mode, threshold, edits):
    """Damage that leaves a valid frame must be read alike."""
    form, value = sample
    valid = python.encode(form, value, mode, threshold)
    assert python.decode(form, valid) == rig.cpp.decode(form, valid) == as_read(value)
    # The second has a true header, so that the damage reaches the payload's reader.
    for frame in (damaged(valid, edits), messages.pack_frame(valid[6], damaged(valid[16:], edits))):
        assert reading(python, form, frame) == reading(rig.cpp, form, frame)
    header = damaged(valid[:16], edits[:1])
    assert reading(python, "header", header) == reading(rig.cpp, "header", header)


def policy_helpers_agree(rig, rows, columns, mode, threshold, bits):
    # With the most rows that fit, and one more.
    most_rows = (2**31 - 1) // max(columns, 1)
    for shape in ([rows, columns], [rows, 0], [0, columns], [most_rows, columns], [most_rows + 1, columns]):
        assert rig.cpp.ask("cell_count", shape) == policy.cell_count(*shape)
    for cells in (rows, threshold, max(threshold - 1, 0)):
        choice = rig.cpp.ask("choose_encoding", cells, mode=mode, threshold=threshold)
        assert (choice["binary"], choice["reason"]) == policy.choose_binary(cells, mode, threshold)
    assert rig.cpp.ask("is_whole", bits) == policy.is_whole(number_of(bits)) == is_whole(number_of(bits))


def _result_from_worker(rig, code, grid, mode):
    """The C++ codec writes the call and reads the reply, as in the office."""
    call = {"id": 1, "null_date": -25569, "code": code, "arguments": [{"address": "", "grid": grid}]}
    limits = {"cells_out": 10**6, "picture_bytes": 0, "output_bytes": 0}
    worker = rig.worker
    worker.socket.sendall(rig.cpp.encode("configure", limits, mode) + rig.cpp.encode("call", call, mode))
    result = rig.cpp.decode("reply", messages.pack_frame(messages.REPLY, worker.read(messages.REPLY)))["result"]
    assert "ContractViolation" not in result.get("message", ""), result
    return result.get("message", result)


def form_never_shows_in_a_worker(rig, grid, code):
    echo = _result_from_worker(rig, "data", grid, NEVER)
    assert echo == as_read(grid if grid["cells"] else {"ndim": 1, "rows": 1, "columns": 1, "cells": [None]})
    assert _result_from_worker(rig, code, grid, ALWAYS) == _result_from_worker(rig, code, grid, NEVER)


# Cells cross to the test as hexadecimal, because UNO's bridge can't carry a lone surrogate.
_IMPORTS = "from pyforcalc.convert import calc_range; from pyforcalc.wire import grid_codec; "
_WRITE = _IMPORTS + "calc_range.range_of_grid(grid_codec.unpack_grid(bytes.fromhex(data.value)), '', 0)"
_READ = _IMPORTS + "grid_codec.pack_nested_grid(data._as_grid()).hex()"


def form_never_shows_in_calc(rig, grid):
    """Python puts the grid on the sheet, and reads it back both with and without PY.RANGE."""
    from harness import py

    book, shape = rig.book, (grid["rows"], grid["columns"])
    book.clear()
    book.fill("F1", [[python.encode("grid", grid, AUTO).hex()]])
    results = []
    # Each mode has its own rows and its own code, so that nothing is answered from a cache.
    for mode, row in (("never", 1), ("always", 11)):
        book.office.set("Wire/BinaryMode", mode)
        book.enter_array(f"A{row}", py(f"{_WRITE} # {mode}", "F1"), shape)
        book.settle()
        address = f"A{row}:{'ABC'[shape[1] - 1]}{row + shape[0] - 1}"
        typed = python.decode("grid", bytes.fromhex(book.run(f"{_READ} # {mode}", f"PY.RANGE({address})")))
        assert list(map(on_a_sheet, typed["cells"])) == list(map(on_a_sheet, as_read(grid)["cells"]))
        results.append((typed, book.evaluate(py(f"{_READ} # {mode}", address))))
    assert results[0] == results[1]
