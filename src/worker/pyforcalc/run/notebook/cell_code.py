"""A Python cell's code: repaired, analysed, and compiled so that each `xl` reads that cell's own arguments."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Container
from types import CodeType

from pyforcalc.errors import Refusal
from pyforcalc.run import script
from pyforcalc.run.notebook.names import Names
from pyforcalc.run.notebook.scopes import global_names, uses_of_xl
from pyforcalc.run.program import READY_MODULES, Program
from pyforcalc.run.syntax import compile_tree

MARK = re.compile(r"%ref([1-9]\d*)!?%")
# It starts the reference to a Power Query source that no table holds.
QUERY = "query:"
_MAGIC_LINE = re.compile(r"(?m)^([ \t]*)%(?=matplotlib\b)")
# A constant that stands where `xl` was, until a run puts its arguments there.
_PLACEHOLDER = "\0the arguments of this cell\0"
# With two underscores at each end, it is no variable that other cells get.
_ASSIGNED = "__assigned__"


class CellCode(Program):
    """Call `compile_or_repair` first. `has_own_xl` is whether the initialization script defines that name."""

    def __init__(self, code: str, filename: str, has_own_xl: bool) -> None:
        super().__init__(code, filename)
        self._has_own_xl = has_own_xl

    def parse(self, source: str) -> ast.Module:
        try:
            return ast.parse(source, self.filename)
        except SyntaxError:
            # A comment of the same length moves nothing.
            return ast.parse(_MAGIC_LINE.sub(r"\1#", source), self.filename)

    def check_xl(self, linked: Container[str]) -> None:
        if self._other_uses_of_xl and "xl" not in linked:
            line = min(name.lineno for name in self._other_uses_of_xl)
            raise Refusal(f'xl can only be called, with a reference in quotes, as in xl("A1:B9") (line {line})')
        for call in self.xl_calls:
            literal = literal_of(call)
            if literal is None:
                raise Refusal(
                    f'The reference of xl must be a string literal, as in xl("A1:B9"), so that Calc can track it'
                    f" (line {call.lineno})"
                )
            is_query = script.current.follows_excel and any(each.arg == "query" for each in call.keywords)
            if not (MARK.match(str(literal.value)) or (is_query and str(literal.value).startswith(QUERY))):
                raise Refusal(
                    f"xl({literal.value!r}): this workbook has no such cell, range, sheet, name or table."
                    " Cells of another sheet are written as in xl('Data!A:F')"
                )

    def run_with(self, namespace: dict[str, object], arguments: object) -> object:
        """The cell's value. Its calls of `xl`, also those that a later cell makes, go to `arguments.xl`."""
        statements, expression = (
            _with_arguments(code, arguments) if code and self.xl_calls else code
            for code in (self._statements, self._expression)
        )
        if statements:
            exec(statements, namespace)
        return eval(expression, namespace) if expression else None

    def without_marks(self) -> Program:
        """For the traceback of another cell, in which the host would put that cell's addresses for the marks."""
        shown = Program(MARK.sub(lambda mark: "." * len(mark[0]), self.source), self.filename)
        shown.unavailable = self.unavailable
        return shown

    def _compile(self, source: str) -> None:
        tree = self.parse(source)
        names = global_names(tree)
        self.xl_calls, self._other_uses_of_xl = ([], []) if self._has_own_xl else uses_of_xl(tree, names)
        for call in self.xl_calls:
            owner = ast.copy_location(ast.Constant(_PLACEHOLDER), call.func)
            call.func = ast.copy_location(ast.Attribute(owner, "xl", ast.Load()), call.func)
        self.uses = Names(tree, names)
        self.uses.changes -= {*READY_MODULES, *vars(builtins)}
        last = tree.body[-1] if tree.body else None
        self.ends_with_assignment = isinstance(last, (ast.Assign, ast.AnnAssign, ast.AugAssign))
        if isinstance(last, ast.AugAssign) and isinstance(last.target, ast.Name):
            total = ast.copy_location(ast.Name(last.target.id, ast.Load()), last.target)
            tree.body.append(ast.copy_location(ast.Expr(total), last))
        if isinstance(last, ast.Assign) and script.current.follows_excel:
            # In Excel any assignment gives its value, also one to a column or to several names.
            last.targets.append(ast.copy_location(ast.Name(_ASSIGNED, ast.Store()), last))
        self._statements, self._expression = compile_tree(tree, self.filename)
        self.defines_functions = CodeType in map(type, self._statements.co_consts)


def literal_of(call: ast.Call) -> ast.Constant | None:
    """The string that a call of `xl` has for its reference."""
    given = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "reference")]
    return given[0] if given and isinstance(given[0], ast.Constant) and isinstance(given[0].value, str) else None


def _with_arguments(code: CodeType, arguments: object) -> CodeType:
    def replace(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _with_arguments(constant, arguments)
        return arguments if isinstance(constant, str) and constant == _PLACEHOLDER else constant

    return code.replace(co_consts=tuple(map(replace, code.co_consts)))
