"""The way from a script's thread to the office, and back."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NamedTuple

from pyforcalc.wire.envelopes import Image, Table
from pyforcalc.wire.grid import Grid
from pyforcalc.wire.messages import Settings


class BookError(Exception):
    """The office refused an operation, which has changed nothing."""

    __module__ = "builtins"  # a traceback would show this file's name


class Request(NamedTuple):
    text: str
    cells: Grid | Table | Image | None


class Link:
    """`requests` also takes whatever ends the script. An answer is a message and the cells that came with it."""

    def __init__(self, null_date: int, settings: Settings) -> None:
        self.null_date = null_date
        self.settings = settings
        self.requests: SimpleQueue[object] = SimpleQueue()
        self.answers: SimpleQueue[tuple[dict[str, Any], list[Any]]] = SimpleQueue()
        self._turn = threading.Lock()
        self._postponed: dict[Callable[[], None], None] = {}

    def ask(self, operation: str, cells: Grid | Table | Image | None = None, /, **fields: object) -> Any:
        return self.exchange(operation, cells, fields)[0]

    def exchange(
        self, operation: str, cells: Grid | Table | Image | None, fields: dict[str, object]
    ) -> tuple[Any, list[Any]]:
        text = json.dumps({"do": operation, **fields}, allow_nan=False, default=_plain_number)
        with self._turn:
            self.requests.put(Request(text, cells))
            message, returned = self.answers.get()
        if "error" in message:
            raise BookError(message["error"])
        return message["value"], returned

    def postpone(self, work: Callable[[], None]) -> None:
        """Until the script ends, or does something that `work` must precede."""
        self._postponed[work] = None

    def cancel(self, work: Callable[[], None]) -> None:
        self._postponed.pop(work, None)

    def catch_up(self) -> None:
        while self._postponed:
            work = next(iter(self._postponed))
            self.cancel(work)
            work()


def _plain_number(value: Any) -> object:
    if type(value).__module__ == "numpy" and value.ndim == 0:
        return value.item()
    raise TypeError(f"Expected text or a number, found {type(value).__name__}")
