"""The names that code has at the caret, and what is known of their values."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pyforcalc.run.program import READY_MODULES
from pyforcalc.services.advice import frames
from pyforcalc.services.advice.caret import Bracket
from pyforcalc.services.advice.ranges import Ranges
from pyforcalc.services.advice.scanning import Statement
from pyforcalc.services.advice.values import (
    ARRAY,
    AXES,
    FRAME,
    FROM_PANDAS,
    GROUPS,
    RANGE,
    SERIES,
    SERIES_GROUPS,
    UNKNOWN,
    Value,
)

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LITERALS = {
    **dict.fromkeys((ast.List, ast.ListComp), "list"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "dict"),
    **dict.fromkeys((ast.Set, ast.SetComp), "set"),
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
}
_CLASSES = {
    **{path.rpartition(".")[2]: path for path in (FRAME, SERIES, GROUPS, SERIES_GROUPS, ARRAY, AXES, RANGE)},
    **{name: f"builtins.{name}" for name in ("bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple")},
    **{name: f"datetime.{name}" for name in ("date", "datetime", "time", "timedelta")},
    **{name: f"pandas.{name}" for name in ("Index", "Timestamp")},
}
_MAKING_ARRAYS = {f"numpy.{name}" for name in ("arange", "array", "asarray", "full", "linspace", "ones", "zeros")}
_ELEMENTWISE = frames.words("abs ceil cos cumsum exp floor isnan log log10 log1p maximum minimum round sin sqrt")


def _function(header: str) -> Value:
    definition = Statement.of(f"def {header}:").parse()
    return Value(definition=definition) if isinstance(definition, _FUNCTIONS) else Value(label="function")


_XL = _function("xl(reference, headers=False, tidy=False)")
_READY = {
    **{name: Value(path=module, label="module") for name, module in READY_MODULES.items()},
    "CalcError": Value(path="pyforcalc.errors.CalcError", label="class"),
}
_BY_KIND = {
    "cell": {"xl": _XL, "display": _function("display(*values)")},
    "formula": {"data": Value(made_by=RANGE), "ranges": Value(made_by="builtins.list")},
    "script": {},
    "once": {"xl": _XL, "book": Value(made_by="pyforcalc.book.workbook.Book", label="Book")},
}


class Scope:
    """Follows the statements in order, whichever branch each is in."""

    def __init__(self, kind: str, ranges: Ranges) -> None:
        self.names = {**_READY, **_BY_KIND[kind]}
        self._ranges = ranges

    def add_variable(self, variable: dict[str, Any]) -> None:
        """One of another cell, as the host describes it."""
        kind = variable["type"]
        if variable.get("signature"):
            value = _function(variable["signature"])
        else:
            value = Value(made_by=_CLASSES.get(kind, ""), columns=tuple(variable.get("columns", ())), label=kind)
        # A cell that imports a ready module again mustn't hide what is known of it.
        if kind != "module" or variable["name"] not in self.names:
            self.names[variable["name"]] = value

    def follow(self, statements: list[Statement]) -> None:
        """Up to the last statement, and into the functions that it is in."""
        outer: list[tuple[int, dict[str, Value], str]] = []
        for statement in statements:
            while outer and statement.indent <= outer[-1][0]:
                self.names = outer.pop()[1]
            node = statement.parse() if statement is not statements[-1] else None
            if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
                self.define(node)
                outer.append((statement.indent, self.names, node.name))
                self.names = self.names.copy()
                for parameter in ast.walk(node.args) if isinstance(node, _FUNCTIONS) else ():
                    if isinstance(parameter, ast.arg):
                        self.names[parameter.arg] = Value(made_by=self.evaluate(parameter.annotation).path)
            elif isinstance(node, ast.Return) and outer:
                _, names, function = outer[-1]
                if (result := self.evaluate(node.value)).made_by:
                    names[function] = replace(names[function], result=result)
            elif node:
                self._follow(node)

    def enter_lambdas(self, brackets: list[Bracket]) -> None:
        """A frame gives a lambda its rows in `apply`, and itself elsewhere."""
        for bracket in brackets:
            words = [token[0] for token in bracket.arguments[-1]][2 if bracket.keywords[-1] else 0 :]
            if words[:1] == ["lambda"] and words[2:3] == [":"]:
                method = self.evaluate(bracket.owner)
                frame = method.owner or method
                given = replace(frame, made_by=SERIES) if method.name == "apply" else frame
                self.names[words[1]] = given if frame.made_by == FRAME else UNKNOWN

    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        self.names[node.name] = Value(label="class") if isinstance(node, ast.ClassDef) else Value(definition=node)

    def evaluate(self, node: ast.expr | None) -> Value:
        try:
            return self._evaluate(node)
        except RecursionError:
            return UNKNOWN

    def _evaluate(self, node: ast.expr | None) -> Value:
        if isinstance(node, ast.Name):
            return self.names.get(node.id, Value(path=f"builtins.{node.id}") if node.id in vars(builtins) else UNKNOWN)
        if isinstance(node, ast.Attribute):
            return self._attribute(self.evaluate(node.value), node.attr)
        if isinstance(node, ast.Subscript):
            value = self.evaluate(node.value)
            return frames.item_of(value, node.slice, self.evaluate) if value.is_from_pandas else UNKNOWN
        if isinstance(node, ast.Call):
            return self._result(self.evaluate(node.func), node)
        if isinstance(node, (ast.BinOp, ast.Compare, ast.UnaryOp)):
            operands = [self.evaluate(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            tables = (each for kind in (FRAME, SERIES, ARRAY) for each in operands if each.made_by == kind)
            return next(tables, FROM_PANDAS if any(each.is_from_pandas for each in operands) else UNKNOWN)
        kind = type(node.value).__name__ if isinstance(node, ast.Constant) else _LITERALS.get(type(node), "")
        return Value(made_by=_CLASSES.get(kind, ""))

    def _attribute(self, value: Value, name: str) -> Value:
        if value is FROM_PANDAS or (value.owner and value.is_from_pandas):
            return FROM_PANDAS
        if value.made_by:
            return frames.attribute_of(value, name) or Value(path=f"{value.made_by}.{name}", owner=value)
        return Value(path=f"{value.path}.{name}") if value.path and not value.owner else UNKNOWN

    def _result(self, function: Value, call: ast.Call) -> Value:
        if function is _XL:
            return self._ranges.result_of(call)
        if function.is_from_pandas:
            return frames.result_of(function, call, self.evaluate)
        if function.path == f"{RANGE}.to_pandas":
            return frames.frame_with()
        if function.path in _MAKING_ARRAYS or function.path == f"{RANGE}.to_numpy":
            return Value(made_by=ARRAY)
        if function.definition:
            return function.result or Value(made_by=self._class_named(function.definition.returns))
        if function.path.startswith("numpy.") and function.name in _ELEMENTWISE and call.args:
            given = self.evaluate(call.args[0])
            return given if given.is_from_pandas else Value(made_by=ARRAY)
        return UNKNOWN if function.owner else Value(made_by=function.path)

    def _class_named(self, annotation: ast.expr | None) -> str:
        return self.evaluate(annotation).path if isinstance(annotation, (ast.Name, ast.Attribute)) else ""

    def _follow(self, node: ast.stmt) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                path = alias.name if alias.asname else alias.name.partition(".")[0]
                self.names[alias.asname or path] = Value(path=path, label="module")
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if alias.name != "*":
                    self.names[alias.asname or alias.name] = Value(path=f"{node.module}.{alias.name}")
        elif isinstance(node, ast.Assign):
            value = self.evaluate(node.value)
            for target in node.targets:
                self._assign(target, value, node.value)
        elif isinstance(node, ast.AnnAssign):
            value = self.evaluate(node.value)
            self._assign(node.target, value if value.made_by else Value(made_by=self._class_named(node.annotation)))
        elif isinstance(node, ast.Expr):
            self._change_in_place(node.value)
        elif isinstance(node, ast.For):
            self._forget([node.target])
            self._loop_over(node.iter, getattr(node.target, "elts", [node.target])[-1:])
        elif isinstance(node, ast.With):
            self._forget(item.optional_vars for item in node.items if item.optional_vars)

    def _loop_over(self, items: ast.expr, last_target: list[ast.expr]) -> None:
        method = self.evaluate(items.func) if isinstance(items, ast.Call) else UNKNOWN
        frame = method.owner
        if last_target and frame and frame.made_by == FRAME and method.name in ("groupby", "iterrows"):
            self._assign(last_target[0], frame if method.name == "groupby" else replace(frame, made_by=SERIES))

    def _assign(self, target: ast.expr, value: Value, source: ast.expr | None = None) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, (ast.Subscript, ast.Attribute)):
            self._set_columns(target, source)
        elif isinstance(target, ast.Tuple) and len(target.elts) == 2 and value.made_by == "matplotlib.pyplot.subplots":
            has_one_plot = isinstance(source, ast.Call) and not source.args
            self._assign(target.elts[0], Value(made_by="matplotlib.figure.Figure"))
            self._assign(target.elts[1], Value(made_by=AXES) if has_one_plot else UNKNOWN)
        else:
            self._forget([target])

    def _set_columns(self, target: ast.Subscript | ast.Attribute, source: ast.expr | None) -> None:
        frame = self.evaluate(target.value)
        if isinstance(target.value, ast.Name) and frame.made_by == FRAME:
            if isinstance(target, ast.Subscript):
                self.names[target.value.id] = frames.frame_with(frame.columns, frames.texts_in(target.slice))
            elif target.attr == "columns":
                self.names[target.value.id] = replace(frame, columns=tuple(frames.texts_in(source)))

    def _change_in_place(self, node: ast.expr) -> None:
        if (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Attribute)
            and any(each.arg == "inplace" and getattr(each.value, "value", False) for each in node.keywords)
            and isinstance(node.func.value, ast.Name)
            and (changed := self.evaluate(node)).made_by == FRAME
        ):
            self.names[node.func.value.id] = changed

    def _forget(self, targets: Iterable[ast.expr]) -> None:
        for target in targets:
            for node in ast.walk(target):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    self.names[node.id] = UNKNOWN
