"""The global generators of `random` and numpy. A Python cell draws from its own state, which a seed passes on."""

from __future__ import annotations

import os

from pyforcalc.run.notebook.imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RANDOM = "<random>"

_streams: list[Stream] = []
_running: list[Draws] = []


class Stream:
    """A state doesn't tell whether it came from a seed, so the functions that set one are wrapped."""

    def __init__(self, module: Any) -> None:
        self._is_numpy = module.__name__ != "random"
        self._seed = module.seed
        self._get = module.get_state if self._is_numpy else module.getstate
        self.set = module.set_state if self._is_numpy else module.setstate
        self.is_seeded = False
        self.seed_count = 0
        for name in ("seed", self.set.__name__):
            setattr(module, name, self._watched(getattr(module, name)))

    def get(self) -> object:
        return self._get(legacy=False) if self._is_numpy else self._get()

    def seed(self, entropy: bytes) -> None:
        self._seed(list(memoryview(entropy).cast("I")) if self._is_numpy else int.from_bytes(entropy, "big"))

    def _watched(self, original: Any) -> Any:
        def seed(*arguments: object, **options: object) -> None:
            original(*arguments, **options)
            self.is_seeded = next(iter([*arguments, *options.values()]), None) is not None
            self.seed_count += 1

        seed.__name__ = seed.__qualname__ = original.__name__
        seed.__doc__, seed.__module__ = original.__doc__, "numpy.random" if self._is_numpy else "random"
        return seed


def seeded_states() -> dict[Stream, object]:
    return {stream: stream.get() for stream in _streams if stream.is_seeded}


def forget_seeds() -> None:
    for stream in _streams:
        stream.is_seeded = False


def new_entropy() -> bytes:
    return os.urandom(16)


class Draws:
    """Around one run of a cell. The same `seeded` states and `entropy` give the same numbers again."""

    def __init__(self, seeded: dict[Stream, object], entropy: bytes) -> None:
        self._seeded = seeded
        self._entropy = entropy
        self._outer: dict[Stream, tuple[object, bool]] = {}
        self._start: dict[Stream, tuple[object, int]] = {}

    def __enter__(self) -> Draws:
        for stream in _streams:
            self.take_over(stream)
        _running.append(self)
        return self

    def take_over(self, stream: Stream) -> None:
        self._outer[stream] = stream.get(), stream.is_seeded
        stream.is_seeded = stream in self._seeded
        if stream.is_seeded:
            stream.set(self._seeded[stream])
        else:
            stream.seed(self._entropy)
        self._start[stream] = stream.get(), stream.seed_count

    def outcome(self) -> tuple[bool, dict[Stream, object] | None]:
        """Whether the cell has drawn or seeded, and the states for later cells if it has changed them."""
        from pickle import dumps

        used = [
            stream
            for stream, (state, seed_count) in self._start.items()
            if stream.seed_count != seed_count or dumps(stream.get()) != dumps(state)
        ]
        passes_on = any(stream.is_seeded or stream in self._seeded for stream in used)
        return bool(used), seeded_states() if passes_on else None

    def __exit__(self, *error: object) -> None:
        _running.remove(self)
        for stream, (state, is_seeded) in self._outer.items():
            stream.is_seeded = is_seeded
            stream.set(state)


def _watch(module: Any) -> None:
    _streams.append(stream := Stream(module))
    for draws in _running:
        draws.take_over(stream)


when_imported("random", _watch)
when_imported("numpy.random", _watch)
