"""Hypothesis strategies for the values of README.md.

A draw costs more than a call to either codec, so each cell, number or edit is made from one draw of bytes. Zeros give
the simplest, which is where shrinking leads.
"""

import math
from itertools import cycle, islice

from hypothesis import strategies as st
from model import BLANK_MARK, ERROR_MARK, KINDS, PLAIN_NAN, SIGN, bits_of, grid_of


def _drawn(size, make):
    return st.binary(min_size=size, max_size=size).map(make)


def _record(**members):
    return st.fixed_dictionaries(members)


def _pick(options, byte):
    return options[byte % len(options)]


def _integer(raw):
    return int.from_bytes(raw, "big")


_PLAIN = [bits_of(number) for number in (0, 1, 2, 45000, 0.25, 2**53, 2**53 + 2, math.inf)]
_EDGES = [*_PLAIN, *map(bits_of, (2.0**-1022, 2.0**31, 2.0**63)), PLAIN_NAN, BLANK_MARK, ERROR_MARK + 1, ERROR_MARK + 7]
_EXPONENT = 0x7FF << 52


def _double(raw):
    """Any of the 2^64 patterns can come; the other choices make the rare families common."""
    bits, sign = _integer(raw[1:9]), SIGN if raw[1] & 0x80 else 0
    plain, edge = _pick(_PLAIN, raw[8]) | sign, _pick(_EDGES, raw[8]) | sign
    near_edge = (edge + _pick([1, -1], raw[7])) % 2**64
    return _pick([plain, plain, edge, near_edge, bits, bits, bits | _EXPONENT, bits & ~_EXPONENT], raw[0])


def _unsigned(raw):
    near_power = 2 ** _pick([0, 6, 16, 20, 31, 32, 63, 64], raw[8]) + raw[7] % 3 - 1
    return _pick([near_power % 2**64, _integer(raw[1:9]) >> raw[0] // 4], raw[0])


_AWKWARD = ["a", "\0", "é", "😀", "\ud83d", "\ude00", "\ud83d\ude00", "\ufeff", "\uffff", "\n"]
_LENGTHS = [0, 1, 1, 1, 2, 3, 4, 5]


def _text(raw):
    any_character = chr(_integer(raw[1:4]) % 0x110000 if raw[4] & 1 else _integer(raw[1:3]))
    return "".join(
        _pick([*_AWKWARD, any_character, any_character], byte) for byte in raw[4:][: _pick(_LENGTHS, raw[0])]
    )


def _cell(raw):
    name = _pick(["blank", "number", "number", "number", "text", "text", "text", "error", *KINDS], raw[0])
    if name in KINDS:
        return {name: _double(raw[1:])}
    return {"blank": None, "text": _text(raw[1:]), "error": {"error": raw[1] % 7 + 1}}[name]


doubles = _drawn(9, _double)
u64 = _drawn(9, _unsigned)
u32 = _drawn(9, lambda raw: _unsigned(raw) % 2**32)
texts = _drawn(9, _text)
cells = _drawn(10, _cell)

_SHAPES = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (3, 2), (2, 3), (1, 1)]
_SHAPES_2D = _SHAPES * 3 + [(0, 0), (0, 2), (2, 0), (1, 0)]
# Past the sizes at which the codecs change method: 64 cells, 256 strings, and 32 KB in one array.
_ADDED_ROWS = [0] * 238 + [30, 31, 62, 63] * 4 + [2100] * 2


def _grid(shape, pool, added_rows=0):
    """A short pool repeats, which gives equal strings and columns of one kind."""
    rows, columns, *ndim = shape
    filler = [str(index) if index % 8 == 1 else {"number": bits_of(index)} for index in range(added_rows * columns)]
    return grid_of(added_rows + rows, columns, [*filler, *islice(cycle(pool), rows * columns)], *ndim)


def _grids(shapes, added_rows):
    def make(drawn):
        choices, pool = drawn
        return _grid(_pick(shapes, choices[0]), pool, _pick(added_rows, choices[1]))

    return st.tuples(st.binary(min_size=2, max_size=2), st.lists(cells, min_size=1, max_size=6)).map(make)


def _dataframe(body, pool):
    return {"labels": _grid((1, body["columns"]), pool), "body": body}


sheet_grids = _grids(_SHAPES, [0])
grids_2d = _grids(_SHAPES_2D, _ADDED_ROWS)
grids = _grids(_SHAPES_2D + [(rows, 1, 1) for rows in range(4)], _ADDED_ROWS)

handles = st.binary(min_size=16, max_size=16)
ranges = _record(address=texts, grid=grids_2d)
arguments = st.lists(ranges | handles, max_size=2)
dataframes = st.builds(_dataframe, grids_2d, st.lists(cells, min_size=1, max_size=3))
_sides = st.sampled_from([1, 2, 10_000_000]) | st.integers(1, 10_000_000)
_png = st.binary(max_size=9).map(b"\x89PNG\r\n\x1a\n".__add__)
images = st.one_of(
    _record(format=st.just(1), width=_sides, height=_sides, content=_png),
    _record(format=st.just(2), width=_sides, height=_sides, content=st.binary(min_size=1, max_size=9)),
)
_null_dates = _drawn(9, lambda raw: _unsigned(raw) % 2**32 - 2**31)
_call = {"id": u32, "null_date": _null_dates, "code": texts, "arguments": arguments}
_results = st.one_of(grids, dataframes, images, _record(message=texts, traceback=texts))


def _forms(**strategies):
    """Pairs of a form's name and a value of it."""
    return st.one_of([st.tuples(st.just(form), strategy) for form, strategy in strategies.items()])


envelopes = _forms(
    grid=grids, calc_range=ranges, multi_data=arguments, dataframe=dataframes, image=images, handle=handles
)
host_messages = _forms(
    call=_record(**_call),
    keep=_record(**_call, handle=handles),
    hold=_record(id=u32, null_date=_null_dates, range=ranges, handle=handles),
    configure=_record(cells_out=u64, picture_bytes=u64, output_bytes=u64),
    release=st.lists(handles, max_size=3),
    scripts=_record(id=u32, script=texts, is_shared=st.booleans()),
    service=_record(id=u32, name=texts, request=texts),
)
_reply = st.tuples(st.just("reply"), _record(id=u32, output=texts, result=_results))
_hello = st.tuples(st.just("hello"), _record(version=texts))
worker_messages = st.sampled_from([_reply] * 5 + [_hello]).flatmap(lambda strategy: strategy)

modes = st.sampled_from([1, 2, 0])
thresholds = st.sampled_from([0, 1, 2, 3, 4, 6, 64, 65, 2**32, 2**64 - 1])


def _edit(raw):
    """For `properties.damaged`: where, how many bytes to remove, and what to put there."""
    place, small = _integer(raw[1:3]), bytes([raw[3] % 11])
    edits = [
        (place, 1, small),
        (4 * place, 1, small),
        (place, 1, raw[3:4]),
        (4 * place, 4, (_unsigned(raw[3:]) % 2**32).to_bytes(4, "little")),
        (8 * place, 8, _double(raw[3:]).to_bytes(8, "little")),
        (place, _pick([0, 1, 8, 2**32], raw[3]), bytes(_pick([0, 1, 8], raw[4]))),
    ]
    return _pick(edits, raw[0])


damage = st.lists(_drawn(12, _edit), min_size=1, max_size=2)
