"""What a cell prints."""

from __future__ import annotations

import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Capture(io.TextIOBase):
    """Stands in for stdout and stderr, and keeps up to `limit` bytes for each call."""

    encoding = "utf-8"
    errors = "backslashreplace"

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.buffer = _Sink(self)
        self.kept = bytearray()

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.keep(text[: self.limit + 1].encode(self.encoding, self.errors))
        return len(text)

    def keep(self, content: bytes) -> None:
        # One byte past the limit records that there was more.
        self.kept += content[: max(0, self.limit + 1 - len(self.kept))]

    def take(self) -> str:
        kept, self.kept = self.kept, bytearray()
        if len(kept) <= self.limit:
            return kept.decode(self.encoding, "replace")
        text = kept[: self.limit].decode(self.encoding, "ignore")
        return f"{text}\n[Cut at {self.limit:,} bytes, the limit on captured output]\n"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        """Later cells still print."""

    def reconfigure(self, **options: object) -> None:
        """Scripts often ask for UTF-8 or line buffering, and have both already."""


class _Sink(io.BufferedIOBase):
    def __init__(self, capture: Capture) -> None:
        self._capture = capture

    def write(self, content: Any) -> int:
        content = bytes(memoryview(content))
        self._capture.keep(content)
        return len(content)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells still print."""
