"""The signature of the call around the caret, and the parameter that is being given."""

from __future__ import annotations

import ast
import inspect
import re
from typing import NamedTuple

from pyforcalc.services.advice.caret import Bracket
from pyforcalc.services.advice.libraries import class_of, thing_at
from pyforcalc.services.advice.scanning import Statement
from pyforcalc.services.advice.values import Value

_LONGEST_DEFAULT = 24
_OPTIONAL_PART = re.compile(r"\[,[^\]]*\]")


class Signature(NamedTuple):
    name: str
    parameters: list[str]  # as they are shown: "by=None", "*args", "*"

    def text(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def keywords(self) -> list[str]:
        start = self.parameters.index("/") if "/" in self.parameters else 0
        return [name[0] for each in self.parameters[start:] if (name := re.match(r"\w+", each))]

    def current(self, call: Bracket) -> str:
        *earlier, keyword = call.keywords
        if keyword:
            named = (each for each in self.parameters if re.match(rf"{re.escape(keyword)}\b|\*\*", each))
            return next(named, "")
        if not any(earlier):
            for position, each in enumerate(each for each in self.parameters if each != "/"):
                if each.startswith("*"):
                    return "" if each == "*" or each.startswith("**") else each
                if position == len(earlier):
                    return each
        return ""


# pandas declares only `*args, **kwargs` for it.
_PLOT = Signature("plot", ["x=None", "y=None", "kind='line'", "title=None", "figsize=None", "**kwargs"])


def signature_of(function: Value) -> Signature | None:
    if function.definition:
        return Signature(function.definition.name, _written_parameters(function.definition.args))
    if function.made_by.endswith(".plot") and function.is_from_pandas:
        return _PLOT
    if function.owner and not class_of(function.owner):
        return None
    thing = thing_at(function.path)
    try:
        parameters = list(inspect.signature(thing).parameters.values())  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return _documented(function.name, thing)
    if function.owner and parameters and parameters[0].name == "self":
        del parameters[0]
    shown = []
    for before, each in zip([None, *parameters], parameters):
        if each.kind == each.KEYWORD_ONLY and (not before or before.kind < each.VAR_POSITIONAL):
            shown.append("*")
        if each.kind == each.POSITIONAL_ONLY and "/" in shown:
            shown.remove("/")
        stars = "*" if each.kind == each.VAR_POSITIONAL else "**" if each.kind == each.VAR_KEYWORD else ""
        shown.append(_with_default(stars + each.name, None if each.default is each.empty else repr(each.default)))
        shown += ["/"] * (each.kind == each.POSITIONAL_ONLY)
    return Signature(function.name, shown)


def _documented(name: str, thing: object) -> Signature | None:
    """Much of numpy is written in C, and has its signature only at the start of its documentation."""
    start = (
        re.match(rf"\s*{re.escape(name)}(\(.*?\))\s*\n\n", str(thing.__doc__), re.DOTALL) if callable(thing) else None
    )
    node = Statement.of(f"def f{re.sub(_OPTIONAL_PART, '', start[1])}:").parse() if start else None
    return Signature(name, _written_parameters(node.args)) if isinstance(node, ast.FunctionDef) else None


def _written_parameters(arguments: ast.arguments) -> list[str]:
    def shown(parameters: list[ast.arg], defaults: list[ast.expr | None]) -> list[str]:
        padded = [None] * (len(parameters) - len(defaults)) + defaults
        texts = [ast.unparse(each) if each else None for each in padded]
        return [_with_default(ast.unparse(each), text) for each, text in zip(parameters, texts)]

    parameters = shown(arguments.posonlyargs + arguments.args, list(arguments.defaults))
    if arguments.posonlyargs:
        parameters.insert(len(arguments.posonlyargs), "/")
    if arguments.vararg or arguments.kwonlyargs:
        parameters.append("*" + (arguments.vararg.arg if arguments.vararg else ""))
    parameters += shown(arguments.kwonlyargs, arguments.kw_defaults)
    return [*parameters, f"**{arguments.kwarg.arg}"] if arguments.kwarg else parameters


def _with_default(parameter: str, default: str | None) -> str:
    if default is None:
        return parameter
    return f"{parameter}={'...' if len(default) > _LONGEST_DEFAULT or default.startswith('<') else default}"
