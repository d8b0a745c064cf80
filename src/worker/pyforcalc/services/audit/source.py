"""The functions and anchors of a script or a cell, as its syntax shows them."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterable, Iterator
from typing import Union

from pyforcalc.run.notebook.cell_code import CellCode
from pyforcalc.run.program import SCRIPT_FILENAME, Program

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
Definition = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
PARAMETERS_BY_KIND = {"test": ("description", "predicate", "source"), "i_dont_know": ("what", "since")}


class Source:
    """`program` has been compiled. A cell is given the `script`, whose imports it inherits."""

    def __init__(self, program: Program, script: Source | None = None) -> None:
        self.is_script = program.filename == SCRIPT_FILENAME
        self.text = program.source.replace("\r\n", "\n").replace("\r", "\n")
        tree = program.parse(self.text) if isinstance(program, CellCode) else ast.parse(self.text, program.filename)
        self.nodes = list(ast.walk(tree))
        self._imports: dict[str, str] = {**(script._imports if script else {}), **dict(_imports_in(self.nodes))}
        # A name may be defined twice, as in the branches of an `if`.
        self.functions: dict[str, list[Function]] = {}
        for node in in_scope(tree.body):
            if isinstance(node, FUNCTIONS):
                self.functions.setdefault(node.name, []).append(node)
        self.definitions = [node for node in self.nodes if isinstance(node, DEFINITIONS)]
        self.anchors = {
            decorator: definition
            for definition in self.definitions
            for decorator in definition.decorator_list
            if self.anchor_kind(decorator)
        }
        self.anchored_names = {target_name(each.name) for each in self.anchors.values() if self.is_top_level(each)}

    def is_top_level(self, definition: Definition) -> bool:
        return definition in self.functions.get(definition.name, ())

    def full_name(self, node: ast.AST | None) -> str:
        """`a.b.c` with the imports resolved. It starts with a dot where `a` is no plain name."""
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        return ".".join([self._imports.get(node.id, node.id) if isinstance(node, ast.Name) else "", *attributes])

    def anchor_kind(self, decorator: ast.expr) -> str:
        """Empty for any other decorator."""
        name = self.full_name(decorator.func if isinstance(decorator, ast.Call) else decorator)
        module, _, kind = name.partition(".")
        return kind if module == "pyforcalc" and kind in PARAMETERS_BY_KIND else ""

    def predicate_of(self, decorator: ast.expr) -> ast.expr | None:
        if not isinstance(decorator, ast.Call) or self.anchor_kind(decorator) != "test":
            return None
        named = [keyword.value for keyword in decorator.keywords if keyword.arg == "predicate"]
        return next(iter(decorator.args[1:2] or named), None)

    def code_without_anchors(self, function: Function) -> str:
        skipped = {line for each in function.decorator_list if each in self.anchors for line in lines_of(each)}
        lines = self.text.split("\n")
        span = range(header_lines(function).start, lines_of(function).stop)
        return textwrap.dedent("\n".join(lines[line - 1] for line in span if line not in skipped))


def is_public(name: str) -> bool:
    return not name.startswith(("_", "test_"))


def target_name(name: str) -> str:
    """The function that the anchors on a definition are about."""
    return name.removeprefix("_anchor_")


def lines_of(node: ast.expr | ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def header_lines(definition: Definition) -> range:
    """From the first decorator to the `def`."""
    return range(min(node.lineno for node in (definition, *definition.decorator_list)), definition.lineno + 1)


def in_scope(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node in the source's order, without the insides of functions and classes."""
    pending = list(body)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            pending += list(ast.iter_child_nodes(node))[::-1]


def docstring_of(node: ast.AST) -> ast.Constant | None:
    first = node.body[0] if isinstance(node, (ast.Module, *DEFINITIONS)) and node.body else None
    value = first.value if isinstance(first, ast.Expr) else None
    return value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None


def _imports_in(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.asname, alias.name) for alias in node.names if alias.asname)
        elif isinstance(node, ast.ImportFrom):
            yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)
            if node.module == "pyforcalc" and node.names[0].name == "*":
                yield from ((kind, f"pyforcalc.{kind}") for kind in PARAMETERS_BY_KIND)
