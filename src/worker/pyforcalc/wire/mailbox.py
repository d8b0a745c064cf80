"""The shared-memory shortcut for a run of small calls (docs/internals/wire-format.md). The stream always works too."""

from __future__ import annotations

import mmap
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SIZE = 8192
_CAPACITY = 4096 - 64
# In 32-bit words.
_REQUEST_ID, _REQUEST_SIZE, _ABANDONED_ID = 0, 1, 2
_REPLY_ID, _REPLY_SIZE, _TAKEN_ID, _WATCHING = 1024, 1025, 2046, 2047
# In bytes. Of a request's header, only the type matters.
_REQUEST, _TYPE, _PAYLOAD, _REPLY = 16, 22, 32, 4104
# About a tenth of a millisecond.
_SPIN = (None,) * 4000
_ONE_LOOK = (None,)
_MOST_RESTS = 256


class Mailbox:
    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, _SIZE)
        os.close(descriptor)
        self._words = memoryview(self._memory).cast("I")
        self._served = 0
        self._rests = 0
        self._rests_after_miss = 0

    def serve(self, answer: Callable[[int, bytes], bytes], send: Callable[[bytes], None], has_replied: bool) -> None:
        """Answers calls for as long as they follow each other closely. Only after a reply is one likely."""
        memory, words, served = self._memory, self._words, self._served
        spin = _SPIN if has_replied and not self._rests else _ONE_LOOK
        words[_WATCHING] = spin is _SPIN
        hits = 0
        while True:
            for _ in spin:
                if words[_REQUEST_ID] != served:
                    break
            else:
                break
            served = words[_TAKEN_ID] = words[_REQUEST_ID]
            if words[_ABANDONED_ID] == served:
                # The host gave up before we ran: the two of us are taking turns on one processor.
                spin, hits = _ONE_LOOK, -1
                words[_WATCHING] = 0
            hits += 1
            reply = answer(memory[_TYPE], memory[_PAYLOAD : _REQUEST + words[_REQUEST_SIZE]])
            size = len(reply)
            if size <= _CAPACITY and words[_ABANDONED_ID] != served:
                memory[_REPLY : _REPLY + size] = reply
                words[_REPLY_SIZE] = size
                words[_REPLY_ID] = served
            else:
                words[_REPLY_SIZE] = 0
                words[_REPLY_ID] = served
                send(reply)
        words[_WATCHING] = 0
        self._served = served
        if has_replied:
            self._pace(hits)

    def _pace(self, hits: int) -> None:
        """Each spin in vain doubles the number of calls that pass before the next."""
        if self._rests:
            self._rests -= 1
        elif hits:
            self._rests_after_miss = 0
        else:
            self._rests = self._rests_after_miss
            self._rests_after_miss = min(2 * self._rests + 1, _MOST_RESTS)
