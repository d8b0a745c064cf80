"""Runs a notebook's Python cells from top to bottom in one namespace. It knows nothing of links or copies.

It adds two rules to plain Python. A name that no earlier cell sets comes from the last cell that defines it, so the
notebook runs again until those values stand still. A cell that fails changes nothing, and spoils the names it sets.
It may also spoil those that it could have changed through a function or an alias.
"""

import ast
import builtins
import copy
import random
import re
import types
from dataclasses import dataclass, field
from functools import cache

import notebook_script
from views import ERROR

MOST_PASSES = 12
ANY_DRAW = object()
SCRIPT = {name: value for name, value in vars(notebook_script).items() if not name.startswith("_")}
CHANGING_METHODS = ("append", "reverse", "extend")


class Code:
    """What can be seen of a cell's names without running it."""

    def __init__(self, text):
        self.reads, self.defines, self.sets, self.in_functions = set(), set(), set(), set()
        self.hides = "exec(" in text or "globals(" in text
        self.may_change_more = bool(re.search(r"\b(grow|f|g|seed|append|reverse)\(|\] =|\+=", text))
        body = ast.parse(text).body
        for statement in body:
            self._visit(statement)
        last = body[-1]
        target = last.targets[0] if isinstance(last, ast.Assign) else getattr(last, "target", None)
        if isinstance(last, ast.Expr):
            body, value = body[:-1], ast.unparse(last)
        elif isinstance(last, (ast.Assign, ast.AugAssign)) and isinstance(target, ast.Name):
            value = target.id
        else:
            value = "''"
        self.statements = compile(ast.Module(body, []), "cell", "exec")
        self.value = compile(value, "cell", "eval")

    def _define(self, name):
        self.defines.add(name)
        self.sets.add(name)

    def _visit(self, node):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.Lambda)):
            self.in_functions |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            if not isinstance(node, ast.Lambda):
                self._define(node.name)
            return
        if isinstance(node, ast.alias):
            self._define(node.asname or node.name)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            self.reads.add(node.target.id)
            self.sets.add(node.target.id)
            self._visit(node.value)
            return
        elif isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                self._define(node.id)
            else:
                self.reads.add(node.id)
            if isinstance(node.ctx, ast.Del):
                self.sets.add(node.id)
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.value, ast.Name):
            is_changed = not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in CHANGING_METHODS
            self.sets |= {node.value.id} if is_changed else set()
        for child in ast.iter_child_nodes(node):
            self._visit(child)


parsed = cache(Code)


class Namespace(dict):
    """Tells `look_up` of each name that code reads, and lists those that it binds."""

    def __setitem__(self, name, value):
        self.bound.add(name)
        super().__setitem__(name, value)

    def __getitem__(self, name):
        self.look_up(name)
        return super().__getitem__(name)


class Dice(random.Random):
    is_seeded = False

    def seed(self, number=None):
        self.is_seeded = number is not None
        super().seed(number)

    def randrange(self, stop):
        return super().randrange(stop) if self.is_seeded else ANY_DRAW


@dataclass
class Ran:
    value: object = ERROR
    has_failed: bool = True
    used: set = field(default_factory=set)  # names, with those that share an object or that its functions mention
    written: set = field(default_factory=set)
    needs: set = field(default_factory=set)  # the cells that last wrote those


def parts(value, found=None):
    """The state of each changeable object in a value, by its id."""
    found = {} if found is None else found
    if id(value) in found or value is None or isinstance(value, (int, str, types.ModuleType, types.BuiltinMethodType)):
        return found
    if isinstance(value, Dice):
        inner, state = [], hash(value.getstate())
    elif isinstance(value, types.FunctionType):
        inner, state = [], value.__code__
    else:
        if isinstance(value, type):
            inner = [each for each in vars(value).values() if isinstance(each, types.FunctionType)]
        elif isinstance(value, (list, dict)):
            inner = list(value.values() if isinstance(value, dict) else value)
        else:
            inner = [type(value), *getattr(value, "__dict__", {}).values()]
        state = [each if isinstance(each, int) else id(each) for each in inner]
    found[id(value)] = state
    for each in inner:
        parts(each, found)
    return found


class PlainPython:
    """`codes` are by cell and in order. `xl` gives what `shown` has, or the object of one of `object_cells`.

    `gives_up(cell, spoiled)` says whether a cell fails though its code might run, given the spoiled names.
    """

    def __init__(self, codes, object_cells, shown, gives_up):
        self._codes, self._object_cells, self._shown, self._gives_up = codes, object_cells, shown, gives_up
        self._names = Namespace()
        self._names.look_up, self._names.bound = self._look_up, set()
        self._after = {}  # the names after each cell that didn't fail, in the last pass
        self.ran = {}
        for _ in range(MOST_PASSES):
            before = self._summary()
            failed = {}
            while not self._run_all(failed):
                pass
            self.ran, self._after = self._running, self._new_after
            if self._summary() == before:
                break

    def _summary(self):
        def plain(value):
            return repr(value) if isinstance(value, (int, list, dict)) else repr(getattr(value, "v", None))

        return [(ran.has_failed, plain(ran.value)) for ran in self.ran.values()], [
            {name: plain(value) for name, value in names.items()} for names in self._after.values()
        ]

    def _run_all(self, failed):
        """Stops at a new failure, which it adds to `failed`: only a fresh start takes back what that cell did."""
        self._names.clear()
        self._names.update(SCRIPT, xl=self._xl, random=Dice(), __builtins__=builtins)
        self._running, self._new_after, self._lent, self._lenders = {}, {}, {}, {}
        self._spoiled, self._suspect, self._writers = set(), set(), {}
        for cell, code in self._codes.items():
            self._cell = cell
            self._running[cell] = ran = failed.get(cell) or self._run(code)
            if ran.has_failed and cell not in failed:
                failed[cell] = ran
                return False
            self._spoiled = self._spoiled | code.sets if ran.has_failed else self._spoiled - ran.written
            if ran.has_failed and code.may_change_more:
                self._suspect |= ran.used - SCRIPT.keys() - {"xl"}
            self._writers.update(dict.fromkeys(ran.written, cell))
            if not ran.has_failed:
                self._new_after[cell] = copy.deepcopy(
                    {n: v for n, v in self._variables().items() if n != "random"}, self._modules()
                )
        return True

    def _modules(self):
        return {id(value): value for value in self._names.values() if isinstance(value, types.ModuleType)}

    def _variables(self):
        return {name: value for name, value in self._names.items() if name not in (*SCRIPT, "xl", "__builtins__")}

    def _state(self):
        return {name: (value, parts(value)) for name, value in self._variables().items()}

    def _run(self, code):
        self._ran = ran = Ran(used=code.reads | code.sets, written=set(code.sets))
        self._before = self._state()
        self._names.bound.clear()
        for name in self._spoiled:
            self._names.pop(name, None)
        if not self._gives_up(self._cell, self._spoiled | self._suspect):
            try:
                for name in code.sets - code.defines:  # `del` looks nothing up
                    self._look_up(name)
                exec(code.statements, self._names)
                ran.value, ran.has_failed = (
                    copy.deepcopy(eval(code.value, self._names), {id(ANY_DRAW): ANY_DRAW}),
                    False,
                )
            except Exception:
                ran.value = ERROR
        before, after = self._before, self._state()
        if not ran.has_failed:
            ran.written -= code.defines - self._names.bound  # under a condition that didn't hold
            ran.written |= {
                n for n in after if n not in before or before[n][0] is not after[n][0] or before[n][1] != after[n][1]
            }
            ran.written = _with_sharers(
                _with_sharers(ran.written, after) | _with_sharers(ran.written - code.defines, before), after
            )
            ran.written -= self._spoiled - after.keys() - code.sets
        while (more := _with_sharers(ran.used, before) | _mentioned_by_functions(ran.used, before)) - ran.used:
            ran.used |= more
        ran.needs |= {cell for name, cell in self._writers.items() if name in ran.used or code.hides}
        return ran

    def _look_up(self, name):
        self._ran.used.add(name)
        if name in self._lenders and name not in self._writers:
            self._ran.needs.add(self._lenders[name])
        if name in self._names or name in self._writers:
            return
        definers = [cell for cell, code in self._codes.items() if name in code.defines and cell != self._cell]
        definers = [cell for cell in definers if cell not in self.ran or name in self.ran[cell].written]
        if definers:
            last = definers[-1]
            self._ran.needs.add(last)
            if last not in self._lent:
                names = self._after.get(last, {})
                modules = {id(value): value for value in names.values() if isinstance(value, types.ModuleType)}
                self._lent[last] = copy.deepcopy(names, modules)
            if name in self._lent[last]:
                self._lenders[name] = last
                self._names.update({name: (value := self._lent[last][name])})
                self._before[name] = value, parts(value)

    def _xl(self, sheet, row, column):
        cell = sheet, row, column
        if cell in self._object_cells and isinstance(self._shown.get(cell), str) and cell in self.ran:
            return copy.deepcopy(self.ran[cell].value)
        return as_python(self._shown.get(cell, ""))


def as_python(shown):
    return ValueError() if shown is ERROR else None if shown == "" else shown


def _with_sharers(names, state):
    objects = {each for name in names & state.keys() for each in state[name][1]}
    return names | {name for name, (_, own) in state.items() if not objects.isdisjoint(own)}


def _mentioned_by_functions(names, state):
    states = [each for name in names & state.keys() for each in state[name][1].values()]
    return {name for each in states if isinstance(each, types.CodeType) for name in each.co_names}
