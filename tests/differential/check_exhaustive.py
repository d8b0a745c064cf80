"""Pack and unpack, in both languages and both forms, on every small grid over one value of each kind; and every
smallest damage to a few envelopes."""

from itertools import product

import properties
from model import BLANK_MARK, ERROR_MARK, PLAIN_NAN, SIGN, bits_of, grid_of
from search import attempt

from pyforcalc.wire.policy import ALWAYS, NEVER

NUMBERS = [("number", 7), ("number", 0.5), ("logical", 1), ("date", 45000), ("date", 45000.5), ("time", 0.25)]
VALUES = [None, {"error": 7}, "a", *({name: bits_of(number)} for name, number in [*NUMBERS, ("duration", 1.5)])]
SHAPES = [(2, rows, columns) for rows, columns in product(range(4), repeat=2) if rows * columns <= 4]
SHAPES += [(1, rows, 1) for rows in range(4)]
BOUND = "every grid of up to 3 rows, 3 columns and 4 cells, over one value of each of 10 kinds"
PACKERS = ["pack_grid", "pack_nested_grid", "pack_split_grid", "unpack_grid"]
FUNCTIONS = {
    "c++": [f"codec::{name}" for name in (*PACKERS, "unpack_nested_grid", "unpack_split_grid")],
    "python": [f"wire.grid_codec.{name}" for name in PACKERS],
}


def test_every_small_grid(rig, results):
    cases = 0
    for ndim, rows, columns in SHAPES:
        for cells in product(VALUES, repeat=rows * columns):
            attempt(
                rig, properties.envelopes_keep_their_cells, {"sample": ("grid", grid_of(rows, columns, cells, ndim))}
            )
            cases += 1
    for language, functions in FUNCTIONS.items():
        results["exhaustive"] += [
            {"language": language, "function": function, "bound": BOUND, "cases": cases} for function in functions
        ]


def test_every_byte_off_by_one(rig):
    """Random damage seldom hits an edge, such as a text index equal to the last or to the number of cells."""
    grid = grid_of(3, 2, ["a", "bc", VALUES[3], "a", VALUES[5], ""])
    labels = grid_of(1, 2, ["x", None])
    samples = [
        ("multi_data", [{"address": "A1", "grid": grid}, bytes(16)]),
        ("dataframe", {"labels": labels, "body": grid}),
        ("dataframe", {"labels": labels, "body": grid_of(0, 2, [])}),
        ("image", {"format": 2, "width": 1, "height": 10_000_000, "content": b"<"}),
    ]
    for sample, mode, step in product(samples, (ALWAYS, NEVER), (1, -1)):
        for place, byte in enumerate(properties.python.encode(*sample, mode, 0)):
            edits = [(place, 1, bytes([(byte + step) % 256]))]
            attempt(rig, properties.detectors_agree, {"sample": sample, "mode": mode, "threshold": 0, "edits": edits})


def test_every_mark_and_its_neighbours_under_every_kind(rig):
    """No writer gives a mark with its sign set, but negating a column does."""
    marks = [PLAIN_NAN, BLANK_MARK, *range(ERROR_MARK + 1, ERROR_MARK + 8)]
    for cell, mode, mark, step, sign in product(VALUES[3:], (ALWAYS, NEVER), marks, (-1, 0, 1), (0, SIGN)):
        edits = [(24 + 8 * (mode == ALWAYS), 8, (mark + step | sign).to_bytes(8, "little"))]
        sample = "grid", grid_of(1, 1, [cell])
        attempt(rig, properties.detectors_agree, {"sample": sample, "mode": mode, "threshold": 0, "edits": edits})


def test_every_pair_of_shapes_as_a_frame(rig):
    """No writer joins grids that don't fit."""
    grids = [grid_of(rows, columns, ["a"] * (rows * columns), ndim) for ndim, rows, columns in SHAPES]
    sample = "dataframe", {"labels": grid_of(1, 0, []), "body": grid_of(0, 0, [])}
    for pair in product(grids, repeat=2):
        edits = [(8, 2**32, b"".join(properties.python.encode("grid", grid, NEVER, 0) for grid in pair))]
        attempt(rig, properties.detectors_agree, {"sample": sample, "mode": NEVER, "threshold": 0, "edits": edits})
