"""Parsing for notes, which must neither fail nor repeat the warnings that compiling the code gave."""

from __future__ import annotations

import ast
import warnings


def statements_of(source: str) -> list[ast.stmt]:
    """Empty for code that only a Python cell's own parser takes, or that is nested too deeply."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(source).body
        except (SyntaxError, RecursionError):
            return []


def last_expression_of(source: str) -> ast.expr | None:
    """None if the code ends in any other statement."""
    statements = statements_of(source)
    return statements[-1].value if statements and isinstance(statements[-1], ast.Expr) else None
