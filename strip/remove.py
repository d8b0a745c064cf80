"""Removes the contracts from a package's Python, in place. Usage: python -m strip.remove FOLDER

Their lines become blank, so a traceback from a release names the same lines as the source. Anything unusual is left
alone for the gate to report.
"""

from __future__ import annotations

import ast
import io
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path

CONTRACTS_MODULE = "pyforcalc.contracts"
DECORATORS = {"requires", "ensures", "raises", "invariant"}
HELPER_PREFIX = "_contract_"

Definition = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_contract_decorator(node: ast.expr) -> bool:
    callee = node.func if isinstance(node, ast.Call) else node
    return isinstance(callee, ast.Name) and callee.id in DECORATORS


def is_contract_statement(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == CONTRACTS_MODULE
    return isinstance(node, ast.FunctionDef) and node.name.startswith(HELPER_PREFIX)


def logical_lines(source: str) -> Iterator[range]:
    """The line numbers of each statement or decorator, from its first token to its last."""
    first = None
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.NEWLINE and first is not None:
            yield range(first, token.start[0] + 1)
            first = None
        elif first is None and token.string.strip() and token.type != tokenize.COMMENT:
            first = token.start[0]


def contract_lines(source: str) -> set[int]:
    tree = ast.parse(source)
    contracts: list[ast.stmt | ast.expr] = []
    kept_starts = set()
    for statement in tree.body:
        if is_contract_statement(statement):
            contracts += [statement, *getattr(statement, "decorator_list", [])]
        else:
            kept_starts.add(statement.lineno)
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            contracts += [decorator for decorator in node.decorator_list if is_contract_decorator(decorator)]

    lines = {line for node in contracts for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)}
    for logical in logical_lines(source):
        if not lines.isdisjoint(logical):
            lines.update(logical)
    if shared := lines & kept_starts:
        raise ValueError(f"line {min(shared)} holds both a contract and other code")
    return lines


def without_contracts(source: str) -> str:
    blanked = contract_lines(source)
    # Not splitlines(): it also breaks at characters that Python doesn't count as line ends.
    return "\n".join("" if number in blanked else line for number, line in enumerate(source.split("\n"), 1))


def remove_contracts(folder: Path) -> None:
    for path in sorted(folder.rglob("*.py")):
        if path.match(CONTRACTS_MODULE.replace(".", "/") + ".py"):
            path.unlink()
            continue
        try:
            path.write_text(without_contracts(path.read_text(encoding="utf-8")), encoding="utf-8")
        except (SyntaxError, ValueError) as error:
            sys.exit(f"{path}: cannot remove contracts: {error}")


if __name__ == "__main__":
    remove_contracts(Path(sys.argv[1]))
