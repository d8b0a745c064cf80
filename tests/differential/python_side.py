"""The Python codec, with the same values and operations as the driver."""

import numpy  # noqa: F401 (once it is loaded, the codec uses it on long arrays)

from pyforcalc.convert.from_scalars import encode_cells
from pyforcalc.wire import cells, envelopes, grid_codec, host_side, messages
from pyforcalc.wire.fields import WireError
from pyforcalc.wire.grid import Grid, cells_of, grid_from_cells, is_numeric_grid

ENVELOPES = ("grid", "calc_range", "multi_data", "dataframe", "image", "handle")
_KINDS = {
    "number": cells.FLOAT,
    "logical": cells.BOOL,
    "date": cells.DATETIME,
    "time": cells.TIME,
    "duration": cells.DURATION,
}
_TYPES = {cells.INT: "number", cells.DATE: "date", **{kind: name for name, kind in _KINDS.items()}}


def _cell_from(cell):
    if cell is None:
        return cells.NONE, cells.BLANK
    if isinstance(cell, str):
        return cell
    ((name, content),) = cell.items()
    if name == "error":
        return cells.NONE, cells.error_mark(content)
    number = cells.from_bits(content)
    if cells.is_blank(number) or cells.error_code(number):
        # A grid would take this number for a mark. In the worker, every result passes through here first.
        (number,), _, _ = encode_cells([number], 0)
    return _KINDS[name], number


def _built(value):
    """The codec's object for a value. Each envelope is known by its members."""
    if isinstance(value, list):
        return list(map(_built, value))
    if not isinstance(value, dict):
        return value
    if "cells" in value:
        return grid_from_cells(value["ndim"], value["rows"], value["columns"], list(map(_cell_from, value["cells"])))
    members = {name: _built(item) for name, item in value.items()}
    for build in (envelopes.Argument, envelopes.Table, envelopes.Image, messages.Failure):
        if members.keys() == set(build.__slots__):
            return build(**members)
    return members


def _described_cell(cell):
    if isinstance(cell, str):
        return cell
    kind, number = cell
    if kind == cells.NONE:
        return None if cells.is_blank(number) else {"error": cells.error_code(number)}
    return {_TYPES[kind]: cells.to_bits(number)}


def _described(value):
    if isinstance(value, (list, tuple)):
        return list(map(_described, value))
    if isinstance(value, Grid):
        shape = {"ndim": value.ndim, "rows": value.rows, "columns": value.columns}
        flat = list(map(_described_cell, cells_of(value)))
        return {**shape, "cells": flat, "kinds": value.column_kinds, "is_numeric": is_numeric_grid(value)}
    if hasattr(value, "__slots__"):
        return {name: _described(getattr(value, name)) for name in value.__slots__}
    return value


def encode(form, value, mode, threshold=0):
    value = _built(value)
    if form in ("grid", "calc_range", "multi_data", "dataframe"):
        return getattr(grid_codec if form == "grid" else envelopes, f"pack_{form}")(value, mode, threshold)
    if form in ("image", "handle"):
        return getattr(envelopes, f"pack_{form}")(value)
    settings = messages.Settings(**(value if form == "configure" else {}), mode=mode, threshold=threshold)

    def call():
        return host_side.pack_call(value["id"], value["null_date"], value["code"], value["arguments"], settings)

    return {
        "configure": lambda: host_side.pack_configure(settings),
        "call": call,
        "keep": lambda: host_side.pack_keep(call(), value["handle"]),
        "hold": lambda: host_side.pack_hold(value["id"], value["null_date"], value["range"], value["handle"], settings),
        "release": lambda: host_side.pack_release(value),
        "scripts": lambda: host_side.pack_scripts(value["id"], value["script"], value["is_shared"]),
        "service": lambda: host_side.pack_service(value["id"], value["name"], value["request"]),
        "hello": lambda: messages.pack_hello(value["version"]),
        "reply": lambda: messages.pack_reply(value["id"], value["output"], value["result"], settings),
    }[form]()


_MEMBERS = {
    "call": ("id", "null_date", "code", "arguments"),
    "keep": ("null_date", "code", "arguments", "handle"),
    "hold": ("null_date", "range", "handle"),
    "scripts": ("script", "is_shared"),
    "service": ("name", "request"),
    "reply": ("id", "output", "result"),
}


def decode(form, data):
    if form == "header":
        return dict(zip(("type", "size"), messages.unpack_header(data)))
    if form in ENVELOPES:
        return _described(getattr(grid_codec if form == "grid" else envelopes, f"unpack_{form}")(data))
    header, payload = data[:16], data[16:]
    if messages.unpack_header(header) != (getattr(messages, form.upper()), len(payload)):
        raise WireError(f"expected one whole {form} frame")
    value = _described(getattr(host_side if form in ("hello", "reply") else messages, f"unpack_{form}")(payload))
    if form == "hello":
        return {"version": value}
    return dict(zip(_MEMBERS[form], value)) if form in _MEMBERS else value


def detect(data):
    grids = {"nested_grid": grid_codec.is_nested_grid(data), "split_grid": grid_codec.is_split_grid(data)}
    return {**grids, **{name: getattr(envelopes, f"is_{name}")(data) for name in ENVELOPES if name != "grid"}}
