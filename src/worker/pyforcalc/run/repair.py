"""Undoing what AutoCorrect and pasting do to code, while leaving the text inside strings alone."""

from __future__ import annotations

from os.path import commonprefix

_DOUBLE_QUOTES = "\u201c\u201d\u201e\u201f\u00ab\u00bb"
_SINGLE_QUOTES = "\u2018\u2019\u201a\u201b\u2039\u203a"
_QUOTES = {**dict.fromkeys(_DOUBLE_QUOTES + '"', '"'), **dict.fromkeys(_SINGLE_QUOTES + "'", "'")}
_NO_BREAK_SPACES = "\u00a0\u2007\u202f"
_PLAIN = {**dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"), **dict.fromkeys(_NO_BREAK_SPACES, " ")}


def repairs(source: str) -> list[str]:
    """Versions of code that didn't compile, the least changed first. Each keeps the line numbers."""
    versions = [_dedent(_straighten(source, closes_any)) for closes_any in (False, True)]
    return [version for version in dict.fromkeys(versions) if version != source]


def _straighten(source: str, closes_any: bool) -> str:
    """With `closes_any`, a curly quote also closes a string that a straight one opened, and fields are repaired."""
    pieces = []
    position = 0
    while position < len(source):
        character = source[position]
        if character in _QUOTES:
            is_format = "f" in source[max(0, position - 2) : position].lower()
            piece, position = _read_string(source, position, closes_any, is_format and closes_any)
        elif character == "#":
            piece = source[position:].partition("\n")[0]
            position += len(piece)
        else:
            piece = _PLAIN.get(character, character)
            position += 1
        pieces.append(piece)
    return "".join(pieces)


def _read_string(source: str, start: int, closes_any: bool, repairs_fields: bool) -> tuple[str, int]:
    quote = _QUOTES[source[start]]
    is_curly = source[start] != quote

    def quotes_at(position: int, count: int, any_shape: bool) -> bool:
        found = source[position : position + count]
        return [_QUOTES.get(mark) if any_shape else mark for mark in found] == [quote] * count

    width = 3 if quotes_at(start, 3, True) else 1
    body: list[str] = []
    depth = 0
    position = start + width
    while position < len(source):
        character = source[position]
        is_apostrophe = character == "\u2019" and source[position + 1 : position + 2].isalpha()
        if quotes_at(position, width, is_curly or closes_any) and not is_apostrophe:
            text = "".join(body)
            if source[start] == "\u00ab":  # French AutoCorrect pads its quotes.
                text = text.strip(_NO_BREAK_SPACES)
            return quote * width + text + quote * width, position + width
        if character == "\\":
            character = source[position : position + 2]
        position += len(character)
        if repairs_fields:
            depth += (character == "{") - (character == "}")
            if depth % 2:
                character = _QUOTES.get(character) or _PLAIN.get(character, character)
        body.append(character)
    return source[start:], len(source)


def _dedent(source: str) -> str:
    lines = source.split("\n")
    code_lines = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    indent = commonprefix([line[: len(line) - len(line.lstrip(" \t"))] for line in code_lines])
    return "\n".join(line.removeprefix(indent) for line in lines)
