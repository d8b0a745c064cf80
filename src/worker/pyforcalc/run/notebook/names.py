"""What a cell's code reads, binds and changes, as far as its syntax shows."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from typing import Any

from pyforcalc.run.notebook.scopes import COMPREHENSIONS, FUNCTIONS, bound_by, inner_parts, outer_parts

ANY_NAME = "*"
HIDING_FUNCTIONS = frozenset(("eval", "exec", "globals"))
_HIDING_WITHOUT_ARGUMENTS = ("locals", "vars", "dir")
CHANGING_METHODS = frozenset(
    {"append", "appendleft", "extend", "extendleft", "insert", "remove", "pop", "popleft", "popitem", "clear"}
    | {"sort", "reverse", "rotate", "update", "setdefault", "add", "discard", "subtract", "move_to_end"}
    | {"difference_update", "intersection_update", "symmetric_difference_update"}
    | {"fill", "resize", "put", "fit", "partial_fit", "set_params"}
    | {"write", "writelines", "seek", "execute", "executemany", "executescript", "commit"}
)
# A frame has methods of these names that change nothing, so as the cell's value they are no evidence.
ALSO_PURE_METHODS = ("add", "subtract", "resize", "rotate", "execute")
_WORD = r"[^\W\d]\w*"


def names_in_texts(methods: Iterable[str], texts: Iterable[str]) -> tuple[set[str], set[str]]:
    """Libraries look up their caller's names: surely for `query("x > @k")`, perhaps for formulas and SQL."""
    called = set(methods)
    sure: set[str] = set()
    possible: set[str] = set()
    for text in texts:
        if called & {"query", "eval"}:
            sure.update(re.findall(rf"(?<!\w)@({_WORD})", text))
        if called & {"eval", "sql"} or ("~" in text and "query" not in called):
            possible.update(re.findall(_WORD, text))
    return sure, possible


class Names:
    """The fields are those of the service `names`. `names` are the tree's global ones."""

    def __init__(self, tree: ast.Module, names: set[ast.Name]) -> None:
        self.reads: set[str] = set()
        self.peeks: set[str] = set()
        self.binds: set[str] = set()
        self.defines: set[str] = set()
        self.changes: set[str] = set()
        self.hides = False
        self._globals = names
        self._last = tree.body[-1] if tree.body else None
        # Bound on every path to the statement at hand, so that no other cell's value can show through.
        self._settled: set[str] = set()
        self._imported: set[str] = set()
        self._imports_all = False
        # The code that runs only once the function or class of that name is used.
        self._bodies: dict[str, list[ast.AST]] = {}
        self._used_by_bodies: set[str] = set()
        self._bound_by_bodies: set[str] = set()
        self._visit_all(tree.body)
        self._finish()
        # Whatever is still unsettled may keep the value that an earlier cell gave it.
        self.may_skip = self.binds - self._settled

    def used_by(self, function: str) -> set[str]:
        """The global names in the body of one of this cell's functions or classes."""
        return {name for body in self._bodies.get(function, ()) for name in self._uses_in(body)}

    def _finish(self) -> None:
        # A function may call one that was defined after its own first use.
        for name in list(self._used_by_bodies):
            self._use_bodies(self._bodies.get(name, []))
        self.binds |= self._bound_by_bodies
        self.defines |= self._bound_by_bodies
        own = self._used_by_bodies & self.defines
        self.peeks |= own
        self.reads |= self._used_by_bodies - own
        self.peeks -= self.reads
        self.changes -= self._imported

    def _read(self, name: str) -> None:
        if name not in self._settled:
            (self.peeks if name in self.defines or self._imports_all else self.reads).add(name)
            self.hides |= name in HIDING_FUNCTIONS
        self._use_bodies(self._bodies.get(name, []))

    def _bind(self, name: str) -> None:
        self.binds.add(name)
        self.defines.add(name)
        self._settled.add(name)

    def _uses_in(self, body: ast.AST) -> set[str]:
        nodes = list(ast.walk(body))
        used = {node.id for node in nodes if node in self._globals and isinstance(node, ast.Name)}
        return used | _names_in_texts_of(nodes)[0] | ({ANY_NAME} if used & HIDING_FUNCTIONS else set())

    def _use_bodies(self, bodies: list[ast.AST]) -> None:
        pending = list(bodies)
        seen: set[str] = set()
        while pending:
            body = pending.pop()
            used = self._uses_in(body)
            self.hides |= ANY_NAME in used
            for name in used - seen - {ANY_NAME}:
                seen.add(name)
                pending += self._bodies.get(name, ())
                if name not in self._settled:
                    self._used_by_bodies.add(name)
            for node in ast.walk(body):
                if node in self._globals and isinstance(getattr(node, "ctx", None), ast.Store):
                    self._bound_by_bodies.update(bound_by(node))

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        # No recursion into plain expressions, which can be thousands deep.
        pending = list(nodes)[::-1]
        while pending:
            node = pending.pop()
            if node is None:
                continue
            if visit := getattr(self, f"_visit_{type(node).__name__}", None):
                visit(node)
            elif isinstance(node, COMPREHENSIONS):
                pending += [*outer_parts(node), *inner_parts(node)][::-1]
            else:
                if isinstance(node, ast.Call):
                    self._note_call(node)
                elif isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
                    self._change(node)
                for name in bound_by(node):
                    self._bind(name)
                pending += list(ast.iter_child_nodes(node))[::-1]

    def _branch(self, nodes: list[Any]) -> set[str] | None:
        """What would be settled after code that may not run. None if it never gets to its end."""
        before = self._settled.copy()
        self._visit_all(nodes)
        after, self._settled = self._settled, before
        return None if nodes and isinstance(nodes[-1], (ast.Raise, ast.Break, ast.Continue)) else after

    def _one_of(self, branches: list[list[Any]]) -> None:
        if ends := [end for end in map(self._branch, branches) if end is not None]:
            self._settled = set.intersection(*ends)

    def _change(self, target: ast.AST) -> None:
        while isinstance(target, (ast.Attribute, ast.Subscript)):
            target = target.value
        if isinstance(target, ast.Name) and target in self._globals:
            self.changes.add(target.id)

    def _note_call(self, call: ast.Call) -> None:
        if isinstance(call.func, ast.Name):
            self.hides |= call.func.id in _HIDING_WITHOUT_ARGUMENTS and not call.args and call.func in self._globals
        elif is_in_place(call):
            self._change(call.func)
        method = getattr(call.func, "attr", "")
        arguments = [*call.args, *call.keywords]
        sure, possible = names_in_texts([method], _texts_in(node for each in arguments for node in ast.walk(each)))
        for name in sure:
            self._read(name)
        for name in possible:
            self.peeks |= {name} - self._settled
            self._use_bodies(self._bodies.get(name, []))

    def _visit_Name(self, node: ast.Name) -> None:
        if node not in self._globals:
            return
        if isinstance(node.ctx, ast.Store):
            self._bind(node.id)
        elif isinstance(node.ctx, ast.Load):
            self._read(node.id)
        else:
            self._rebind(node.id)

    def _rebind(self, name: str) -> None:
        self._read(name)
        self.binds.add(name)
        self._settled.add(name)

    def _visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call) and isinstance(method := node.value.func, ast.Attribute):
            is_shown = node is self._last and method.attr in ALSO_PURE_METHODS
            if method.attr in CHANGING_METHODS and not is_shown:
                self._change(method)
        self._visit_all([node.value])

    def _visit_Assign(self, node: ast.Assign) -> None:
        if isinstance(node.value, ast.Lambda) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name):
            self._visit_all([*outer_parts(node.value), *node.targets])
            self._bodies.setdefault(node.targets[0].id, []).append(node.value.body)
        else:
            self._visit_all([node.value, *node.targets])

    def _visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._visit_all([node.value, node.target if node.value else None, node.annotation])

    def _visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._change(node.target)
        self._visit_all([node.value])
        if isinstance(node.target, ast.Name):
            self._rebind(node.target.id)
        else:
            self._visit_all([node.target])

    def _visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self._visit_all([node.value])
        self._branch([node.target])

    def _visit_alias(self, node: ast.alias) -> None:
        if node.name == "*":
            self.hides = self._imports_all = True
        for name in bound_by(node):
            self._bind(name)
            self._imported.add(name)

    def _visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all(outer_parts(node))
        self._use_bodies([node.body])

    def _visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        self._visit_all(outer_parts(node))
        self._bind(node.name)
        self._bodies.setdefault(node.name, []).extend(node.body)
        if node.decorator_list:
            self._use_bodies(list(node.body))

    _visit_AsyncFunctionDef = _visit_FunctionDef

    def _visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._visit_all(outer_parts(node))
        for statement in node.body:
            self._use_bodies(outer_parts(statement) if isinstance(statement, FUNCTIONS) else [statement])
        self._bind(node.name)
        self._bodies.setdefault(node.name, []).extend(node.body)

    def _visit_If(self, node: ast.If) -> None:
        self._visit_all([node.test])
        self._one_of([node.body, node.orelse])

    def _visit_For(self, node: ast.For) -> None:
        self._visit_all([node.iter, node.target if _is_never_empty(node.iter) else None])
        self._branch([node.target, *node.body])
        self._branch(node.orelse)

    def _visit_While(self, node: ast.While) -> None:
        self._visit_all([node.test])
        self._branch(node.body)
        self._branch(node.orelse)

    def _visit_With(self, node: ast.With) -> None:
        self._visit_all(node.items)
        if any("suppress" in ast.dump(item) for item in node.items):
            self._branch(node.body)
        else:
            self._visit_all(node.body)

    def _visit_Try(self, node: ast.Try) -> None:
        self._one_of([[*node.body, *node.orelse], *([handler] for handler in node.handlers)])
        self._visit_all(node.finalbody)

    _visit_TryStar = _visit_Try

    def _visit_Match(self, node: Any) -> None:
        self._visit_all([node.subject])
        for case in node.cases:
            self._branch([case])


def is_in_place(call: ast.Call) -> bool:
    return any(each.arg == "inplace" and getattr(each.value, "value", None) is True for each in call.keywords)


def _is_never_empty(items: ast.expr) -> bool:
    if isinstance(items, (ast.List, ast.Tuple)):
        return any(not isinstance(item, ast.Starred) for item in items.elts)
    if isinstance(items, ast.Call) and getattr(items.func, "id", "") == "range" and 0 < len(items.args) < 3:
        bounds = [each.value for each in items.args if isinstance(each, ast.Constant) and type(each.value) is int]
        return len(bounds) == len(items.args) and bool(range(*bounds))
    return False


def _texts_in(nodes: Iterable[ast.AST]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _names_in_texts_of(nodes: list[ast.AST]) -> tuple[set[str], set[str]]:
    return names_in_texts([node.attr for node in nodes if isinstance(node, ast.Attribute)], _texts_in(nodes))
