"""What sets a worker of the pool apart from a workbook's own."""

from __future__ import annotations

import gc
import os
import sys


def use_one_thread() -> None:
    """Call it before the script runs. The pool has a worker for each core already."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ[variable] = "1"


def seed_anew() -> None:
    """Call it after the script has run. With the script's seeds, every worker would draw the same numbers."""
    random, numpy_random = sys.modules.get("random"), sys.modules.get("numpy.random")
    if not (random or numpy_random):
        return
    for found in gc.get_objects():
        kind = type(found)
        if random and issubclass(kind, random.Random):
            found.seed()
        elif numpy_random and issubclass(kind, numpy_random.BitGenerator):
            found.state = kind().state
        elif numpy_random and issubclass(kind, numpy_random.SeedSequence):
            # `spawn` makes the seeds of new generators from this.
            found.__init__(spawn_key=found.spawn_key, pool_size=found.pool_size)
