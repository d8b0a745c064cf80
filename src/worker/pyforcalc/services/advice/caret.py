"""What surrounds the caret: the word being typed, the expression before it, and the brackets that are open."""

from __future__ import annotations

import ast
import keyword
import re
from contextlib import suppress
from dataclasses import dataclass, field

from pyforcalc.services.advice.scanning import CLOSERS, OPENERS, Token, is_open_string, statements_in

_QUOTE = re.compile(r"(\w*)('''|\"\"\"|'|\")")
_OPEN_FIELD = re.compile(r"(?<!\{)(?:\{\{)*\{(?!\{)([^{}]*)\Z")


@dataclass
class Bracket:
    sign: str
    owner: ast.expr | None  # what it calls or indexes
    arguments: list[list[Token]] = field(default_factory=lambda: [[]])

    @property
    def keywords(self) -> list[str]:
        """One for each argument so far, and empty for a positional one."""
        return [each[0][0] if len(each) > 1 and each[1][0] == "=" else "" for each in self.arguments]

    def given(self, name: str) -> ast.expr | None:
        """The first finished argument with this keyword."""
        for tokens, keyword_given in zip(self.arguments[:-1], self.keywords):
            if keyword_given == name:
                return _expression(tokens[2 if name else 0 :])
        return None


class Caret:
    """`tokens` are those of its statement before what is `typed`: a name, or a string's text after its `quote`."""

    def __init__(self, tokens: list[Token], end: int) -> None:
        self.typed = self.quote = ""
        self.takes_words = True
        last = tokens[-1] if tokens and tokens[-1].end() == end else None
        if last and is_open_string(last) and (opening := _QUOTE.match(last[0])):
            text = last[0][opening.end() :]
            if "f" in opening[1].lower() and (code := _OPEN_FIELD.search(text)):
                vars(self).update(vars(Caret(statements_in(code[1])[-1].tokens, len(code[1]))))
                return
            self.typed, self.quote, tokens = text, opening[2], tokens[:-1]
        elif last and last.lastgroup == "name":
            self.typed, tokens = last[0], tokens[:-1]
        elif last and last.lastgroup != "sign":
            self.takes_words = False
        self.tokens = tokens
        self.words = [token[0] for token in tokens]
        self.previous = self.words[-1] if tokens else ""
        self.brackets = _open_brackets(tokens)

    @property
    def call(self) -> Bracket | None:
        return next((each for each in reversed(self.brackets) if each.sign == "(" and each.owner), None)

    def before_dot(self) -> ast.expr | None:
        return _operand_ending(self.tokens[:-1])


def _open_brackets(tokens: list[Token]) -> list[Bracket]:
    starts: list[int] = []
    commas: list[list[int]] = []
    for index, token in enumerate(tokens):
        if token[0] in OPENERS:
            starts.append(index)
            commas.append([])
        elif starts and token[0] in CLOSERS:
            starts.pop()
            commas.pop()
        elif starts and token[0] == ",":
            commas[-1].append(index)
    return [
        Bracket(
            tokens[start][0],
            _operand_ending(tokens[:start]),
            [tokens[after + 1 : before] for after, before in zip([start, *parts], [*parts, len(tokens)])],
        )
        # Python refuses far more than anybody nests, so the innermost will do.
        for start, parts in list(zip(starts, commas))[-8:]
    ]


def _operand_ending(tokens: list[Token]) -> ast.expr | None:
    """The name or literal, with its attributes, calls and indexes, that the tokens end with."""
    start, depth = len(tokens), 0
    while start:
        token = tokens[start - 1]
        following = tokens[start][0] if start < len(tokens) else "."
        is_atom = token.lastgroup in ("name", "string") and not keyword.iskeyword(token[0])
        if not depth:
            if is_atom and start > 1 and tokens[start - 2][0] in ("def", "class"):
                return None
            wants_operand = following in (".", "(", "[")
            if not (is_atom or token[0] in CLOSERS if wants_operand else token[0] == "."):
                break
        depth += (token[0] in CLOSERS) - (token[0] in OPENERS)
        start -= 1
    return _expression(tokens[start:])


def _expression(tokens: list[Token]) -> ast.expr | None:
    if tokens:
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.parse(f"({tokens[0].string[tokens[0].start() : tokens[-1].end()]})", mode="eval").body
    return None
