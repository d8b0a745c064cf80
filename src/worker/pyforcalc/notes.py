"""Warnings about a call that computed, but perhaps not what was meant. The runner sends them with its reply."""

from __future__ import annotations

MOST_NOTES = 8

pending: list[str] = []


def note(text: str) -> None:
    line = " ".join(text.split())
    if line not in pending and len(pending) < MOST_NOTES:
        pending.append(line)
