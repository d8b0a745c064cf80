"""The codec on its own: round trips, policy, and damaged input."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyforcalc.wire import cells, envelopes, grid_codec, host_side, messages, policy
from pyforcalc.wire.fields import WireError
from pyforcalc.wire.grid import cells_of, grid_from_cells, grid_from_rows, is_numeric_grid, unpack_ndarray

doubles = st.one_of(
    st.integers(0, 2**64 - 1).map(cells.from_bits),
    st.integers(-3, 3).map(float),
    st.sampled_from([cells.BLANK, -cells.BLANK, cells.NAN, cells.error_mark(7), cells.error_mark(8), -0.0]),
)
texts = st.text(st.sampled_from("a\0é😀\ud800"), max_size=3)
any_cells = st.one_of(texts, st.tuples(st.integers(cells.NONE, cells.DURATION), doubles))
modes = st.sampled_from([policy.ALWAYS, policy.NEVER])


@st.composite
def grids(draw):
    rows, columns = draw(st.integers(0, 4)), draw(st.integers(0, 3))
    flat = draw(st.lists(any_cells, min_size=rows * columns, max_size=rows * columns))
    return grid_from_cells(2, rows, columns, flat)


def exactly(grid):
    flat = [cell if isinstance(cell, str) else (cell[0], cells.to_bits(cell[1])) for cell in cells_of(grid)]
    return grid.ndim, grid.rows, grid.columns, flat


DETECTORS = {
    1: grid_codec.is_nested_grid,
    2: grid_codec.is_split_grid,
    3: envelopes.is_calc_range,
    4: envelopes.is_multi_data,
    5: envelopes.is_dataframe,
    6: envelopes.is_image,
}


def detected(data):
    return [tag for tag, detector in DETECTORS.items() if detector(data)]


def every_envelope(grid, mode):
    argument = envelopes.Argument("A1", grid)
    labels = grid_from_cells(2, 1, grid.columns, ["x"] * grid.columns)
    return [
        grid_codec.pack_nested_grid(grid),
        grid_codec.pack_split_grid(grid),
        envelopes.pack_calc_range(argument, mode, 0),
        envelopes.pack_multi_data([argument] * 2, mode, 0),
        envelopes.pack_dataframe(envelopes.Table(labels, grid), mode, 0),
        envelopes.pack_image(envelopes.Image(envelopes.SVG, 1, 2, b"<svg/>")),
    ]


def test_documented_reply():
    expected = bytes.fromhex(
        "50594643 01000400 30000000 00000000 01000000 00000000 00000000 00000000"
        "01000000 02000000 01000000 01000000 01000000 00000000 00000000 00004540"
    )
    assert messages.pack_reply(1, "", grid_from_rows([[(cells.FLOAT, 42.0)]]), messages.Settings()) == expected
    assert messages.pack_number_reply(1, 42) == expected


def split(kinds=(1,), indexes=(0, 2), numbers=(0, 1), ends=(1, 2), shape=(2, 3, 1), tail=b"a\0b\0\0\0\0\0"):
    head = struct.pack("<6I", 2, *shape, len(indexes), len(ends)) + bytes(kinds).ljust(8, b"\0")
    return head + struct.pack("<QdQ6I", cells.BLANK_BITS, 7, cells.BLANK_BITS, *indexes, *numbers, *ends) + tail


def test_split_grid_layout():
    assert grid_codec.pack_split_grid(grid_from_rows([["a"], [(cells.FLOAT, 7.0)], ["b"]])) == split()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"kinds": (9,)}, "kind"),
        ({"kinds": (1, 1)}, "padding"),
        ({"indexes": (2, 2)}, "rise"),
        ({"indexes": (0, 3)}, "inside"),
        ({"numbers": (0, 2)}, "string numbers"),
        ({"ends": (3, 2)}, "never fall"),
        ({"shape": (3, 3, 1)}, "dimensions"),
        ({"shape": (1, 1, 3)}, "dimensions"),
        ({"shape": (2, 2**16, 2**16)}, "size"),
        ({"shape": (2, 2**21, 0)}, "size"),
        ({"tail": b""}, "expected 8 bytes"),
        ({"tail": bytes(16)}, "nothing after"),
    ],
)
def test_damaged_split_grid(damage, cause):
    with pytest.raises(WireError, match=cause):
        grid_codec.unpack_grid(split(**damage))


@given(grids(), modes)
def test_envelopes_round_trip(grid, mode):
    nested, binary, one, many, table, image = packed = every_envelope(grid, mode)
    arguments = [envelopes.unpack_calc_range(one), *envelopes.unpack_multi_data(many)]
    found = [grid_codec.unpack_grid(nested), grid_codec.unpack_grid(binary), envelopes.unpack_dataframe(table).body]
    for copy in found + [argument.grid for argument in arguments]:
        assert exactly(copy) == exactly(grid)
        assert grid_codec.pack_split_grid(copy) == binary
    assert [argument.address for argument in arguments] == ["A1"] * 3
    assert envelopes.pack_image(envelopes.unpack_image(image)) == image
    assert [detected(data) for data in packed] == [[tag] for tag in DETECTORS]


@given(grids(), modes, st.integers(0, 999), st.integers(0, 255))
def test_detectors_refuse_damage_without_raising(grid, mode, position, byte):
    for data in every_envelope(grid, mode):
        cut = position % len(data)
        changed = data[:cut] + bytes([byte]) + data[cut + 1 :]
        assert detected(data[:cut]) == detected(data + bytes(8)) == []
        assert detected(changed) in ([], [changed[0]])


@given(texts, any_cells, modes)
def test_calls_round_trip(code, cell, mode):
    grid = grid_from_rows([[cell]])
    payload = host_side.pack_call(7, -9, code, [envelopes.Argument("", grid)], messages.Settings(mode=mode))[16:]
    *head, (argument,) = messages.unpack_call(payload)
    assert (head, exactly(argument.grid)) == ([7, -9, code], exactly(grid))
    is_number = grid.column_kinds[0] in (cells.INT, cells.FLOAT) and grid.numbers[0] == grid.numbers[0]
    expected = (7, -9, code, grid.numbers[0]) if is_number and mode == policy.NEVER else None
    assert messages.unpack_number_call(payload) == expected


def test_column_kinds():
    def kind(*column):
        return grid_from_rows([[cell] for cell in column]).column_kinds[0]

    assert kind("a", (cells.FLOAT, cells.BLANK), (cells.INT, cells.error_mark(1))) == cells.NONE
    assert kind("a", (cells.FLOAT, 2.0**53)) == cells.INT
    assert kind((cells.INT, 1.0), (cells.INT, 2.0**53 + 2)) == cells.FLOAT
    assert kind((cells.INT, 1.0), (cells.NONE, cells.NAN)) == cells.FLOAT
    assert kind((cells.DATETIME, 1.0)) == cells.DATE
    assert kind((cells.DATE, 1.0), (cells.DATETIME, 1.5)) == cells.DATETIME
    assert kind((cells.BOOL, 1.0), (cells.INT, 1.0)) == cells.MIXED


def test_sizes_and_choice_of_encoding():
    shapes = [(2**31 - 1, 1), (2**30, 2), (2**20, 0), (2**20 + 1, 0)]
    assert [policy.cell_count(*shape) for shape in shapes] == [2**31 - 1, None, 0, None]
    assert policy.choose_binary(63, policy.AUTO, 64) == (False, "below the threshold")
    assert policy.choose_binary(64, policy.AUTO, 64) == (True, "at or above the threshold")


def test_ragged_rows_are_refused():
    with pytest.raises(ValueError, match="row 2"):
        grid_from_rows([["a"], []])


def test_numeric_grid_is_viewed_in_place():
    import numpy

    data = grid_codec.pack_split_grid(grid_from_rows([[(cells.FLOAT, 1.5), (cells.FLOAT, 2.0)]]))
    grid = grid_codec.unpack_grid(data)
    assert is_numeric_grid(grid)
    assert unpack_ndarray(grid).tolist() == [[1.5, 2]]
    assert numpy.shares_memory(unpack_ndarray(grid), numpy.frombuffer(data, "u1"))


@pytest.mark.parametrize("odd", [[], [""], ["a\0b"], ["\0"], ["😀", "\ud83d", "\ude00"], ["\ufeff"]])
def test_many_strings_come_back_whole_once_numpy_is_loaded(odd):
    import numpy  # noqa: F401

    strings = [*odd, *map(str, range(300)), *(text + "z" for text in odd)]
    data = grid_codec.pack_split_grid(grid_from_cells(2, len(strings), 1, strings))
    assert list(cells_of(grid_codec.unpack_grid(data))) == strings


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ((cells.BOOL, -0.0), (cells.BOOL, 0)),
        ((cells.BOOL, 2.5), (cells.BOOL, cells.to_bits(1.0))),
        ((cells.BOOL, cells.NAN), (cells.FLOAT, cells.NAN_BITS)),
        ((cells.DATE, cells.NAN), (cells.FLOAT, cells.NAN_BITS)),
    ],
)
def test_a_bool_is_0_or_1_and_a_nan_is_a_float(cell, written):
    assert exactly(grid_from_rows([[cell]])) == (2, 1, 1, [written])
