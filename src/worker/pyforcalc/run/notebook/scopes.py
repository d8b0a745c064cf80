"""Which names in a syntax tree are global, and which of those are calls of `xl`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)


def global_names(tree: ast.Module) -> set[ast.Name]:
    found: set[ast.Name] = set()
    pending: list[tuple[ast.AST, set[str]]] = [(tree, set())]
    while pending:
        scope, enclosing = pending.pop()
        nodes = list(_nodes_of(scope))
        declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        own = set() if scope is tree else _locals_of(scope, nodes)
        hidden = (enclosing | own) - declared
        for node in nodes:
            if isinstance(node, _SCOPES):
                pending.append((node, enclosing if isinstance(scope, ast.ClassDef) else hidden))
            elif isinstance(node, ast.Name) and (node.id not in hidden or _is_read_early(node, scope, nodes)):
                found.add(node)
    return found


def uses_of_xl(tree: ast.Module, names: set[ast.Name]) -> tuple[list[ast.Call], list[ast.Name]]:
    """The calls, and the other uses. Code that binds `xl` itself has neither. `names` are the global ones."""
    uses = {name for name in names if name.id == "xl"}
    if not uses or any(isinstance(name.ctx, ast.Store) for name in uses):
        return [], []
    if any("xl" in bound_by(node) for node in _nodes_of(tree)):
        return [], []
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.func in uses]
    called = {call.func for call in calls}
    return calls, [name for name in uses if name not in called]


def calls_undefined_xl(source: str) -> bool:
    tree = ast.parse(source)
    names = global_names(tree)
    imports_all = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    may_define_it = imports_all or any(name.id in ("exec", "globals") for name in names)
    return not may_define_it and bool(uses_of_xl(tree, names)[0])


def bound_by(node: Any) -> list[str]:
    """The names that this very node binds or deletes."""
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, ast.alias):
        return [] if node.name == "*" else [node.asname or node.name.partition(".")[0]]
    # Definitions, exception handlers and patterns.
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if isinstance(name, str) else []


def outer_parts(scope: Any) -> list[ast.AST]:
    """What is evaluated where a function, class or comprehension is written, and not inside it."""
    if isinstance(scope, COMPREHENSIONS):
        return [scope.generators[0].iter]
    if isinstance(scope, ast.ClassDef):
        return [*scope.decorator_list, *scope.bases, *scope.keywords]
    annotations = [parameter.annotation for parameter in _parameters(scope)] + [getattr(scope, "returns", None)]
    parts = [*getattr(scope, "decorator_list", ()), *scope.args.defaults, *scope.args.kw_defaults, *annotations]
    return [part for part in parts if part]


def inner_parts(scope: Any) -> list[ast.AST]:
    if isinstance(scope, COMPREHENSIONS):
        first, *others = scope.generators
        results = [scope.key, scope.value] if isinstance(scope, ast.DictComp) else [scope.elt]
        return [first.target, *first.ifs, *others, *results]
    return [scope.body] if isinstance(scope, ast.Lambda) else list(scope.body)


def _nodes_of(scope: ast.AST) -> Iterator[ast.AST]:
    pending = inner_parts(scope)
    while pending:
        node = pending.pop()
        yield node
        pending += outer_parts(node) if isinstance(node, _SCOPES) else ast.iter_child_nodes(node)


def _parameters(function: Any) -> list[ast.arg]:
    return [node for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)]


def _locals_of(scope: ast.AST, nodes: list[ast.AST]) -> set[str]:
    if isinstance(scope, COMPREHENSIONS):
        return {name for each in scope.generators for node in ast.walk(each.target) for name in bound_by(node)}
    parameters = [parameter.arg for parameter in _parameters(scope)] if isinstance(scope, FUNCTIONS) else []
    return {*parameters, *(name for node in nodes for name in bound_by(node))}


def _is_read_early(name: ast.Name, scope: ast.AST, nodes: list[Any]) -> bool:
    """A class's body reads the global until it has bound its own, as in `rate = rate`."""
    if not isinstance(scope, ast.ClassDef) or not isinstance(name.ctx, ast.Load):
        return False
    lines = [getattr(node, "lineno", 0) for node in nodes if name.id in bound_by(node)]
    return bool(lines) and min(lines) >= name.lineno
