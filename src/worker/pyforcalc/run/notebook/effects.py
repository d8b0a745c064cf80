"""What code may change through calls and aliases. A cell that has failed can't show that by running.

A function may be another cell's, so the answer is a set of rules that the host puts together. An outcome is a global
name that may change, `f()` for a function that may run, or `f(0)` and `f(rows)` for a parameter that `f` may change.
A method goes by its name alone, as `.add`, and `.add(self)` is the object that it is called on.
"""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pyforcalc.run.notebook.names import ALSO_PURE_METHODS, CHANGING_METHODS, is_in_place
from pyforcalc.run.notebook.scopes import bound_by, global_names
from pyforcalc.run.notebook.seeds import RANDOM
from pyforcalc.run.notebook.settings import SETTINGS
from pyforcalc.run.program import READY_MODULES

# The outcomes for a function that runs ("" for the code's own statements) and a condition ("" for none).
Effects = dict[tuple[str, str], set[str]]

_SEEDING = ("seed", "setstate", "set_state")
_CHANGING_FIRST_ARGUMENT = frozenset(
    {"next", "setattr", "delattr", "shuffle", "copyto", "fill_diagonal", "putmask", "insort"}
    | {"heapify", "heappush", "heappop", "heapreplace", "heappushpop"}
)
_GIVING_PARTS = ("values", "items", "get", "setdefault", "enumerate", "zip", "reversed", "sorted", "iter")
_APPLYING = ("pipe", "apply", "map")
_MOST_SPREAD_ARGUMENTS = 8


def effects_of(tree: ast.Module) -> Effects:
    effects: Effects = defaultdict(set)
    imported = {name for node in ast.walk(tree) if isinstance(node, ast.alias) for name in bound_by(node)}
    _Body(effects, global_names(tree), imported | READY_MODULES.keys(), "", {}).read(tree.body)
    return effects


def with_functions_from(script: Effects, effects: Effects) -> Effects:
    """Adds the effects of those functions of the script that the code leads to."""
    joined = dict(effects)
    reached = set().union(*effects.values())
    unused = {key: outcomes for key, outcomes in script.items() if key[0]}
    while used := [key for key in unused if key[0] in reached]:
        for key in used:
            joined[key] = joined.get(key, set()) | unused[key]
            reached |= unused.pop(key)
    return joined


class _Body:
    """The statements of one function. `aliases` has, for a variable, the outcomes of changing its value."""

    def __init__(
        self, effects: Effects, names: set[ast.Name], modules: set[str], function: str, aliases: dict[str, set[str]]
    ) -> None:
        self._effects = effects
        self._globals = names
        self._modules = modules
        self._function = function
        self._aliases = aliases

    def read(self, statements: list[Any]) -> None:
        for statement in statements:
            pending = [statement]
            while pending:
                node = pending.pop()
                if not self._read_definition(node):
                    self._note(node, is_last=statement is statements[-1])
                    pending += _parts_in_running_order(node)[::-1]
            # After `table = table.copy()`, a change no longer reaches the caller's table.
            if isinstance(statement, ast.Assign):
                for target in statement.targets:
                    if isinstance(target, ast.Name):
                        self._aliases[target.id] = self._holders_of(statement.value)

    def _add(self, outcomes: Iterable[str], condition: str = "") -> None:
        if outcomes := set(outcomes):
            self._effects[self._function, condition] |= outcomes

    def _read_definition(self, node: ast.AST) -> bool:
        if isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, (ast.FunctionDef, ast.AsyncFunctionDef)):
                    has_self = not any(getattr(each, "id", "") == "staticmethod" for each in method.decorator_list)
                    name = node.name if method.name in ("__init__", "__post_init__") else f".{method.name}"
                    self._read_function(name, method, has_self)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            self._read_function(node.name, node)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            self._read_function(getattr(node.targets[0], "id", "lambda"), node.value)
        else:
            return False
        return True

    def _read_function(self, name: str, node: Any, has_self: bool = False) -> None:
        aliases = dict(self._aliases) if self._function else {}
        positional = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
        if has_self and positional:
            aliases[positional.pop(0)] = {f"{name}(self)"}
        for position, parameter in enumerate(positional):
            aliases[parameter] = {f"{name}({position})", f"{name}({parameter})"}
        for parameter in node.args.kwonlyargs:
            aliases[parameter.arg] = {f"{name}({parameter.arg})"}
        if node.args.vararg:
            positions = range(len(positional), len(positional) + _MOST_SPREAD_ARGUMENTS)
            aliases[node.args.vararg.arg] = {f"{name}({position})" for position in positions}
        if self._function:
            self._add([f"{name}()"])
        body = node.body if isinstance(node.body, list) else [node.body]
        _Body(self._effects, self._globals, self._modules, f"{name}()", aliases).read(body)

    def _note(self, node: ast.AST, is_last: bool) -> None:
        if isinstance(node, ast.Name) and node in self._globals:
            if not isinstance(node.ctx, ast.Load):
                self._add([node.id] if self._function else [])
            elif node.id not in READY_MODULES and node.id not in vars(builtins):
                # Whoever gets a function may call it.
                self._add([f"{node.id}()"])
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            self._add(self._holders_of(node.value))
            self._add([SETTINGS] if any(_called_name(each) == "getcontext" for each in ast.walk(node)) else [])
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            # `n += 1` makes a new number, but `rows += [row]` changes the list.
            if isinstance(node.value, (ast.List, ast.ListComp, ast.Set, ast.Dict)):
                self._add(self._holders_of(node.target))
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                self._alias(target, node.value)
        elif isinstance(node, (ast.For, ast.comprehension)):
            self._alias(node.target, node.iter)
        elif isinstance(node, ast.Call):
            self._note_call(node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            is_shown = is_last and not self._function
            if _called_name(node.value) in ALSO_PURE_METHODS and not is_shown:
                self._add(self._holders_of(node.value.func))

    def _note_call(self, call: ast.Call) -> None:
        name = _called_name(call)
        is_method = isinstance(call.func, ast.Attribute)
        receiver = self._holders_of(call.func) if is_method else set()
        arguments = [self._holders_of(each) for each in call.args]
        if is_in_place(call) or name in _SEEDING or (name in CHANGING_METHODS and name not in ALSO_PURE_METHODS):
            self._add(receiver)
        if name in _SEEDING and not receiver:
            self._add([RANDOM])
        if name == "setcontext":
            self._add([SETTINGS])
        if name in _CHANGING_FIRST_ARGUMENT and arguments:
            self._add(arguments[0])
        if name in _APPLYING and call.args and isinstance(applied := call.args[0], ast.Name):
            self._add(receiver.union(*arguments[1:]), f"{applied.id}(0)")
        callee = f".{name}" if is_method else name
        self._add([f"{callee}()"] if is_method else [])
        self._add(receiver, f"{callee}(self)")
        for position, holders in enumerate(arguments):
            self._add(holders, f"{callee}({position})")
        for keyword in call.keywords:
            self._add(self._holders_of(keyword.value), "" if keyword.arg == "out" else f"{callee}({keyword.arg})")

    def _alias(self, target: ast.AST, value: ast.AST) -> None:
        holders = self._holders_of(value)
        for node in ast.walk(target):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._aliases[node.id] = self._aliases.get(node.id, set()) | holders

    def _holders_of(self, value: ast.AST) -> set[str]:
        """The global names and parameters whose values change if this value does."""
        holders: set[str] = set()
        pending = [value]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Name):
                holders |= self._aliases.get(node.id, set())
                holders |= {node.id} - self._modules - vars(builtins).keys() if node in self._globals else set()
            elif isinstance(node, (ast.Attribute, ast.Starred)):
                pending.append(node.value)
            elif isinstance(node, ast.Subscript):
                # A mask, a list of columns and a slice of a list give a copy.
                is_copy = isinstance(node.slice, (ast.Compare, ast.List, ast.Slice, ast.Call, ast.BinOp))
                pending += [] if is_copy else [node.value]
            elif isinstance(node, (ast.Tuple, ast.List)):
                pending += node.elts
            elif isinstance(node, ast.Call) and _called_name(node) in _GIVING_PARTS:
                pending += [node.func] if isinstance(node.func, ast.Attribute) else node.args
        return holders


def _called_name(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "id", "") or getattr(function, "attr", ""))


def _parts_in_running_order(node: ast.AST) -> list[ast.AST]:
    """A comprehension's loops bind their variables before its result uses them."""
    return sorted(ast.iter_child_nodes(node), key=lambda part: not isinstance(part, ast.comprehension))
