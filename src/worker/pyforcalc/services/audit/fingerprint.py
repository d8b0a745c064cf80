"""A digest of what a function does: without its comments, layout, docstring and anchors, and alike in every Python."""

from __future__ import annotations

import ast
import hashlib
from itertools import groupby

from pyforcalc.services.audit.source import Function, Source, docstring_of


def fingerprint(definitions: list[Function], source: Source) -> str:
    words = []
    pending: list[object] = [definitions]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.Constant):
            # Decimal digits have a limit, and `repr` follows the Unicode version.
            words.append(f"={hex(item.value) if type(item.value) is int else ascii(item.value)}")
        elif isinstance(item, ast.AST):
            fields = _fields(item, source)
            words.append(f"{type(item).__name__}({','.join(fields)})")
            pending += fields.values()
        elif isinstance(item, list):
            words.append(f"[{len(item)}]")
            pending += item
        else:
            words.append(ascii(item))
    return hashlib.sha256("\n".join(words).encode()).hexdigest()


def _fields(node: ast.AST, source: Source) -> dict[str, object]:
    """Empty ones are left out, because later versions add some."""
    fields = dict(ast.iter_fields(node))
    if docstring_of(node):
        fields["body"] = fields["body"][1:]
    if "decorator_list" in fields:
        fields["decorator_list"] = [each for each in fields["decorator_list"] if each not in source.anchors]
    if isinstance(node, ast.JoinedStr):
        fields["values"] = _joined_parts(node)
    return {name: value for name, value in sorted(fields.items()) if value is not None and value != []}


def _joined_parts(node: ast.JoinedStr) -> list[object]:
    """Versions split an f-string's text in different places, and some leave empty pieces."""
    parts: list[object] = []
    for is_text, run in groupby(node.values, lambda part: isinstance(part, ast.Constant)):
        pieces = list(run)
        parts += filter(None, ["".join(map(ast.literal_eval, pieces))]) if is_text else pieces
    return parts
