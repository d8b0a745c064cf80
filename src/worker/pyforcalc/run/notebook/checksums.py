"""Tells whether a cell that ran again made the same variables, even in another worker."""

from __future__ import annotations

import pickle
import time
from contextlib import suppress

from pyforcalc.run.notebook.arrays import Piece
from pyforcalc.run.notebook.snapshots import Contents, Original


def checksum_of(contents: Contents) -> int:
    if isinstance(contents, Original):
        # Nothing says that values which can't be copied are the same.
        return time.time_ns()
    if contents.pieces:
        return hash(tuple(map(_of_piece, contents.pieces)))
    constants = contents.take()[0]
    return hash(tuple(_of_constant(constants[name]) for name in sorted(constants)))


def _of_piece(piece: Piece) -> int:
    if piece.checksum is None:
        piece.checksum = hash(piece.content) if piece.objects is None else _of_constant(piece.objects.tolist())
    return piece.checksum


def _of_constant(value: object) -> int:
    """A module can't be pickled, and is the same in each worker."""
    with suppress(Exception):
        return hash(pickle.dumps(value))
    return 0
