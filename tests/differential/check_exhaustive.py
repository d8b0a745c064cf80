"""Pack and unpack, in both languages and both forms, on every small grid over one value of each kind."""

from itertools import product

import properties
from model import bits_of, grid_of
from search import attempt

NUMBERS = [("number", 7), ("number", 0.5), ("logical", 1), ("date", 45000), ("date", 45000.5), ("time", 0.25)]
VALUES = [None, {"error": 7}, "a", *({name: bits_of(number)} for name, number in [*NUMBERS, ("duration", 1.5)])]
SHAPES = [(2, rows, columns) for rows, columns in product(range(4), repeat=2) if rows * columns <= 4]
SHAPES += [(1, rows, 1) for rows in range(4)]
BOUND = "every grid of up to 3 rows, 3 columns and 4 cells, over one value of each of 10 kinds"
PACKERS = ["pack_grid", "pack_nested_grid", "pack_split_grid", "unpack_grid"]
FUNCTIONS = {
    "c++": [f"codec::{name}" for name in (*PACKERS, "unpack_nested_grid", "unpack_split_grid")],
    "python": [f"grid_codec.{name}" for name in PACKERS],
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
