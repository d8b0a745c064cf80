"""Splits unfinished code into statements. Python's own tokenizer gives up at an open string or bracket."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

_STRINGS = "|".join(
    [rf"{quote}{{3}}(?:\\.|.)*?(?:(?P<end{name}3>{quote}{{3}})|\Z)" for name, quote in (("a", "'"), ("b", '"'))]
    + [rf"{quote}(?:\\.|[^{quote}\r\n])*(?P<end{name}>{quote})?" for name, quote in (("a", "'"), ("b", '"'))]
)
_TOKEN = re.compile(
    rf"(?P<string>[rRbBuUfFtT]{{0,2}}(?:{_STRINGS}))|(?P<name>[^\W\d]\w*)|(?P<number>\d[\w.]*)"
    r"|(?P<comment>#[^\r\n]*)|(?P<joint>\\\r?\n)|(?P<newline>\r\n?|\n)|(?P<sign>[=!<>]=|\*\*|\S)",
    re.DOTALL,
)
OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")
Token = re.Match[str]


class Statement(NamedTuple):
    """A simple statement, or the first line of a compound one."""

    tokens: list[Token]
    indent: int

    @staticmethod
    def of(text: str) -> Statement:
        return Statement(list(_TOKEN.finditer(text)), 0)

    def parse(self) -> ast.stmt | None:
        first, last = self.tokens[0], self.tokens[-1]
        return _parse(first.string[first.start() : last.end()])


def is_open_string(token: Token) -> bool:
    return token.lastgroup == "string" and not any(token.group("enda", "endb", "enda3", "endb3"))


def statements_in(code: str) -> list[Statement]:
    """The last is the one that the code ends in, and the only one that may have no tokens."""
    statements = [Statement([], 0)]
    depth = line_start = 0
    for token in _TOKEN.finditer(code):
        tokens, indent = statements[-1]
        if token.lastgroup == "newline" or token[0] == ";":
            if token[0] != ";":
                line_start = token.end()
            if tokens and (depth <= 0 or is_open_string(tokens[-1])):
                statements.append(Statement([], indent))
                depth = 0
        elif token.lastgroup != "joint" and (token.lastgroup != "comment" or token.end() == len(code)):
            if not tokens and not code[line_start : token.start()].strip():
                statements[-1] = Statement(tokens, token.start() - line_start)
            tokens.append(token)
            depth += (token[0] in OPENERS) - (token[0] in CLOSERS)
    if not statements[-1].tokens and not code[line_start:].strip():
        statements[-1] = Statement([], len(code) - line_start)
    return statements


@lru_cache(maxsize=4096)
def _parse(text: str) -> ast.stmt | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return next(iter(ast.parse(f"{text} pass" if text.endswith(":") else text).body), None)
    return None
