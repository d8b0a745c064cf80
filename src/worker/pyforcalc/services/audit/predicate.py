"""Calls an anchor's predicate, and puts what it found into words."""

from __future__ import annotations

import ast
import dis
import inspect
from contextlib import suppress
from typing import Any, NamedTuple

from pyforcalc.convert.recognize import is_a
from pyforcalc.run.failure import describe
from pyforcalc.run.program import SCRIPT_FILENAME, Program
from pyforcalc.run.sandbox_hint import sandbox_hint

_LONGEST_CHAIN = 20
_MISTAKES = (ArithmeticError, AssertionError, AttributeError, LookupError, NameError, TypeError)
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Verdict(NamedTuple):
    outcome: str
    observed: str
    expected: str


def predicate_arguments(predicate: Any, function: object) -> tuple[object, ...] | None:
    """None if it needs more than the function."""
    try:
        signature = inspect.signature(predicate)
    except (TypeError, ValueError):
        return (function,)  # Some built-in functions don't tell.
    for arguments in ((), (function,)):
        with suppress(TypeError):
            signature.bind(*arguments)
            return arguments
    return None


def globals_read_by(predicate: object) -> dict[str, object]:
    """With their present values."""
    if not inspect.isfunction(predicate):
        return {}
    codes = [predicate.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    names = {step.argval for code in codes for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return {name: predicate.__globals__[name] for name in sorted(names & predicate.__globals__.keys())}


def judge(predicate: Any, syntax: ast.expr | None, function: object, claim: str) -> Verdict:
    """`syntax` is the predicate as the anchor spells it."""
    arguments = predicate_arguments(predicate, function) or ()
    # Compiling a lambda again would evaluate its defaults again.
    is_plain = isinstance(syntax, ast.Lambda) and not (predicate.__defaults__ or predicate.__kwdefaults__)
    if isinstance(syntax, ast.Lambda) and is_plain and isinstance(syntax.body, ast.Compare) and not syntax.body.ops[1:]:
        result, observed, expected = _compare(syntax.args, syntax.body, predicate.__globals__, arguments)
    else:
        result, observed, expected = predicate(*arguments), "the predicate gave False", claim
    if not (isinstance(result, bool) or is_a(result, "numpy", "bool_")):
        return Verdict("failed", _not_a_bool(result), claim)
    return Verdict("passed", "", "") if result else Verdict("failed", observed, expected)


def verdict_of_error(error: BaseException, program: Program, expected: str) -> Verdict:
    message = describe(error, program, []).message
    missing = {f"name '{name}' is not defined" for name in program.unavailable}
    cause: BaseException | None = error
    # Not `__context__`: a fault in the fallback for a missing package is a real one.
    for _ in range(_LONGEST_CHAIN):
        if cause and (_lacks_package(cause) or isinstance(cause, NameError) and str(cause) in missing):
            reason = "" if cause is error else f", caused by {describe(cause, program, []).message}"
            return Verdict("cannot_run", message + reason, expected)
        cause = cause and cause.__cause__
    # Libraries wrap a refusal without naming it as the cause, but not in one of these.
    is_mistake = isinstance(error, _MISTAKES) and not error.__cause__
    return Verdict("cannot_run" if sandbox_hint(error) and not is_mistake else "failed", message, expected)


def _lacks_package(error: BaseException) -> bool:
    """A name that an installed package lacks is a fault, as after an upgrade."""
    return isinstance(error, ImportError) and not str(error).startswith("cannot import name")


def _compare(
    parameters: ast.arguments, comparison: ast.Compare, namespace: dict[str, Any], arguments: tuple[object, ...]
) -> tuple[object, str, str]:
    """Runs a lambda in two steps, so as to see both sides while evaluating each once."""

    def evaluate(node: ast.expr, names: dict[str, Any]) -> Any:
        tree = ast.fix_missing_locations(ast.Expression(ast.copy_location(node, comparison)))
        return eval(compile(tree, SCRIPT_FILENAME, "eval", dont_inherit=True), names)

    sides = [comparison.left, *comparison.comparators]
    left, right = evaluate(ast.Lambda(parameters, ast.Tuple(sides, ast.Load())), namespace)(*arguments)
    step = ast.Compare(ast.Name("left", ast.Load()), comparison.ops, [ast.Name("right", ast.Load())])
    result = evaluate(step, {"left": left, "right": right})
    operator = ast.unparse(step).removeprefix("left ").removesuffix(" right")
    if isinstance(sides[0], ast.Constant) and operator in _MIRRORED:
        return result, f"{ast.unparse(sides[1])} = {_shown(right)}", f"{_MIRRORED[operator]} {_shown(left)}"
    return result, f"{ast.unparse(sides[0])} = {_shown(left)}", f"{operator} {_shown(right)}"


def _not_a_bool(result: object) -> str:
    if result is None:
        return "the predicate gave None, not True or False; is a return missing?"
    advice = "; use .all()" if hasattr(type(result), "all") else ""
    return f"the predicate gave a value of type {type(result).__name__}, not True or False{advice}"


def _shown(value: object) -> str:
    try:
        return str(value) if is_a(value, "numpy", "number", "bool_") else repr(value)
    except Exception:
        return f"<{type(value).__name__}>"
