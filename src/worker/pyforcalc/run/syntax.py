"""Reading a cell's syntax tree. `_ast` has the node types of `ast`, at a fraction of its import time."""

from __future__ import annotations

import _ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def compile_cell(source: str, filename: str) -> tuple[CodeType, CodeType | None]:
    """The statements, and the expression that then gives the value."""
    return compile_tree(_parse(source, filename), filename)


def compile_tree(tree: Any, filename: str) -> tuple[CodeType, CodeType | None]:
    last = tree.body[-1] if tree.body else None
    value: _ast.expr | None = None
    if isinstance(last, _ast.Expr):
        value = tree.body.pop().value
    elif isinstance(last, (_ast.Assign, _ast.AnnAssign)) and last.value:
        targets = last.targets if isinstance(last, _ast.Assign) else [last.target]
        for target in targets:
            if isinstance(target, _ast.Name):
                value = _ast.Name(target.id, _ast.Load(), lineno=target.lineno, col_offset=target.col_offset)
    statements = compile(tree, filename, "exec", dont_inherit=True)
    return statements, compile(_ast.Expression(value), filename, "eval", dont_inherit=True) if value else None


def free_names(source: str, filename: str) -> set[str]:
    """The names that the code may read before it has bound them itself."""
    free: set[str] = set()
    bound: set[str] = set()
    for statement in _parse(source, filename).body:
        if isinstance(statement, _ast.For):
            free |= _names(statement.iter, _ast.Load) - bound
            free |= _names(statement, _ast.Load) - bound - _names(statement.target, _ast.Store)
            continue
        free |= _names(statement, _ast.Load) - bound
        if isinstance(statement, _ast.Assign):
            bound.update(*[_names(target, _ast.Store) for target in statement.targets])
        elif isinstance(statement, (_ast.Import, _ast.ImportFrom)):
            bound.update(alias.asname or alias.name.partition(".")[0] for alias in statement.names)
    return free


def _parse(source: str, filename: str) -> Any:
    return compile(source, filename, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)


def _names(root: _ast.AST, use: type) -> set[str]:
    names = set()
    pending: list[object] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, _ast.Name):
            if isinstance(node.ctx, use):
                names.add(node.id)
        elif isinstance(node, _ast.AST):
            if use is _ast.Load and isinstance(node, _ast.AugAssign) and isinstance(node.target, _ast.Name):
                names.add(node.target.id)
            pending += [getattr(node, field, None) for field in node._fields]
        elif isinstance(node, list):
            pending += node
    return names
