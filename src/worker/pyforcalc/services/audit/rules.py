"""The scanner's rules. docs/reference/anchors.md says what each one leaves alone, and why."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyforcalc.services.audit.source import FUNCTIONS, Function, Source, docstring_of, in_scope, is_public, lines_of
from pyforcalc.services.audit.truth import always_true_part

_BROAD = {"Exception", "BaseException"}
# These say that something optional is absent, or already done.
_HARMLESS = {"ImportError", "ModuleNotFoundError", "StopIteration", "FileNotFoundError", "FileExistsError"}
_REPORTS = re.compile(
    r"(print|CalcError.*|traceback\..*|(.*\.)?(warn|warning|error|exception|critical|exit|exc_info))"
    r"|(.*\.)?_?log(ger|ging)?\..*",
    re.IGNORECASE,
)
_IO_CALLS = re.compile(
    r"open|input|(os(?!\.path\.(join|split|basename|dirname))|shutil|glob|tempfile|subprocess|socket|http|urllib\.request"
    r"|requests|httpx|smtplib|sqlite3|sqlalchemy|plt|sns|matplotlib|seaborn)\..*|(np|numpy)\.(load|save|genfromtxt).*"
    r"|.*\.(open|(read|write|scan)_\w+|to_(csv|excel|sql|parquet|feather|pickle|hdf)|read|write|connect|execute"
    r"|savefig|plot(\.\w+)?)"
)
# In lower case it is a Spanish word, so there it needs a colon or to stand alone.
_TODO = re.compile(r"\b(?:TODO|FIXME|(?i:fixme|todo(?=:)))\b(?:\(\w*\))?|^[#\s]*(?i:todo)\W*$")
_REFERENCE = re.compile(r"#\d|https?://|\b[A-Z]+-\d|\d{4}-\d\d")
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_FILLER = re.compile(
    r"a|an|the|this|that|these|it|me|i|we|is|be|to|of|for|and|in|up|out|here|now|later|soon|some\w*|eventually|maybe"
    r"|please|should|needs?|more|better|proper(ly)?|do|make|add|fix|handle|handling|implement|improve|finish|check"
    r"|clean(up)?|refactor|remove|review|update|work|code|stuff|things?|bugs?|errors?|edge|cases?"
)


class Finding(NamedTuple):
    line: int
    rule: str
    message: str
    severity: str = "warning"


def findings(source: Source) -> list[Finding]:
    rules = (_handlers, _none_guards, _true_tests, _vague_todos, _missing_anchors)
    return sorted({finding for rule in rules for finding in rule(source)})


def _handlers(source: Source) -> Iterator[Finding]:
    for node in source.nodes:
        for handler in getattr(node, "handlers", ()):
            if handler.type is None and not isinstance(handler.body[-1], ast.Raise):
                message = "A bare except also catches Stop and the time limit. Name the exception that you expect."
                yield Finding(handler.lineno, "bare-except", message)
            if _swallows(handler, node, source):
                message = (
                    "The exception leaves no trace. Raise it, report it, or give a named one an explicit fallback."
                )
                yield Finding(handler.lineno, "swallowed-exception", message)
        is_suppress = isinstance(node, ast.Call) and source.full_name(node.func) == "contextlib.suppress"
        if isinstance(node, ast.Call) and is_suppress and _BROAD & set(map(source.full_name, node.args)):
            message = "This suppresses every exception. Name the one that you expect."
            yield Finding(node.lineno, "swallowed-exception", message)


def _swallows(handler: ast.ExceptHandler, attempt: ast.AST, source: Source) -> bool:
    types = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    caught = set(map(source.full_name, types))
    if handler.type is None or caught & _BROAD:
        return not any(
            isinstance(node, ast.Raise)
            or (isinstance(node, ast.Name) and node.id in (handler.name, "CalcError"))
            or (isinstance(node, ast.Call) and _REPORTS.fullmatch(source.full_name(node.func)))
            for statement in handler.body
            for node in ast.walk(statement)
        )
    # Where success leaves the block, what follows it is the fallback.
    fields = vars(attempt)
    tries_next = isinstance((fields["orelse"] or fields["body"])[-1], (ast.Return, ast.Break, ast.Continue, ast.Raise))
    return not _effective(handler.body) and not tries_next and not caught <= _HARMLESS


def _effective(body: list[ast.stmt]) -> list[ast.stmt]:
    """Without `pass`, `...` and docstrings."""
    return [
        each
        for each in body
        if not isinstance(each, ast.Pass) and not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
    ]


def _returned(body: Iterable[ast.AST]) -> list[ast.expr]:
    """The values other than None."""
    values = [node.value for node in in_scope(body) if isinstance(node, ast.Return)]
    return [value for value in values if value and not _is_none(value)]


def _is_none(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value is None)


def _none_guards(source: Source) -> Iterator[Finding]:
    message = "This guard only passes None on, which hides where a value went missing. Raise, or give a default."
    for function in source.definitions:
        if not isinstance(function, FUNCTIONS) or not _returned(function.body):
            continue
        for node in in_scope(function.body):
            if isinstance(node, ast.If):
                is_next_to_last = function.body[-2:-1] == [node]
                test, branches = node.test, [node.body, node.orelse or (function.body[-1:] if is_next_to_last else [])]
            elif isinstance(node, ast.Return) and isinstance(node.value, ast.IfExp):
                test, branches = node.value.test, [[ast.Return(node.value.body)], [ast.Return(node.value.orelse)]]
            else:
                continue
            for branch, is_negated in zip(map(_effective, branches), (False, True)):
                guarded = _compared_with_none(test, is_negated)
                only = branch[0] if guarded and len(branch) == 1 else None
                if isinstance(only, ast.Return) and (_is_none(only.value) or guarded == [ast.dump(only.value or only)]):
                    yield Finding(node.lineno, "none-passthrough", message)


def _compared_with_none(test: ast.expr, is_negated: bool) -> list[str]:
    """`a` and `b` for `a is None or b is None`, or for its negation. Empty if the test asks anything else."""
    joint, operators = (ast.And, (ast.IsNot, ast.NotEq)) if is_negated else (ast.Or, (ast.Is, ast.Eq))
    parts = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, joint) else [test]
    guarded = [
        ast.dump(part.left)
        for part in parts
        if isinstance(part, ast.Compare) and isinstance(part.ops[0], operators) and all(map(_is_none, part.comparators))
    ]
    return guarded if len(guarded) == len(parts) else []


def _true_tests(source: Source) -> Iterator[Finding]:
    parts = []
    for node in source.nodes:
        is_endless_loop = isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
        if isinstance(node, (ast.If, ast.IfExp, ast.Assert, ast.While)) and not is_endless_loop:
            parts.append(always_true_part(node.test))
        elif isinstance(node, ast.comprehension):
            parts += [always_true_part(test, may_filter_nan=True) for test in node.ifs]
    for predicate in map(source.predicate_of, source.anchors):
        if isinstance(predicate, ast.Lambda):
            parts.append(always_true_part(predicate.body))
        elif isinstance(predicate, ast.Name) and predicate.id in source.functions:
            body = _effective(source.functions[predicate.id][-1].body)
            if len(body) == 1 and isinstance(body[0], ast.Return):
                parts += map(always_true_part, _returned(body))
    for part in filter(None, parts):
        code = " ".join((ast.get_source_segment(source.text, part) or "").split())
        left, _, right = code.partition(" == ")
        advice = " To rule out NaN, use math.isnan or pd.isna." if left == right else ""
        yield Finding(part.lineno, "always-true-test", f"`{code}` is always true, so it tests nothing.{advice}")


def _vague_todos(source: Source) -> Iterator[Finding]:
    if not re.search("todo|fixme", source.text, re.IGNORECASE):
        return
    tokens = tokenize.generate_tokens(io.StringIO(source.text).readline)
    comments = [token for token in tokens if token.type == tokenize.COMMENT]
    remarks = {token.start[0]: token.string for token in comments}
    # A comment after code doesn't continue the one above it.
    trailing = {token.start[0] for token in comments if token.line[: token.start[1]].strip()}
    lines = source.text.split("\n")
    for docstring in filter(None, map(docstring_of, source.nodes)):
        remarks.update((line, lines[line - 1]) for line in lines_of(docstring))
    for line, remark in remarks.items():
        if not (mark := _TODO.search(remark)):
            continue
        following = remarks.get(line + 1, "")
        task = remark[mark.end() :] + ("" if line + 1 in trailing or _TODO.search(following) else f" {following}")
        words = [word for word in _WORD.findall(task.lower()) if not _FILLER.fullmatch(word)]
        if len(words) < 2 and not _REFERENCE.search(task):
            yield Finding(line, "vague-todo", "This TODO doesn't say what is left to do.")


def _missing_anchors(source: Source) -> Iterator[Finding]:
    if not source.is_script:
        for decorator in source.anchors:
            message = "Nothing runs this anchor: anchors work in the initialization script only."
            yield Finding(decorator.lineno, "no-anchor", message)
    advice = "Add @pyforcalc.test or @pyforcalc.i_dont_know."
    if not source.is_script:
        advice = "Anchors work in the initialization script only: move it there, or start its name with _."
    for name, definitions in source.functions.items():
        if is_public(name) and name not in source.anchored_names:
            severity, remark = ("note", ", but does I/O") if _does_io(definitions[-1], source) else ("warning", "")
            yield Finding(definitions[-1].lineno, "no-anchor", f"{name} has no anchor{remark}. {advice}", severity)


def _does_io(function: Function, source: Source) -> bool:
    """Also through the functions beside it. Printing counts only where there is no value to test."""
    reached = [function]
    called: set[str] = set()
    for each in reached:
        nodes = (node for statement in each.body for node in ast.walk(statement))
        names = {source.full_name(node.func) for node in nodes if isinstance(node, ast.Call)} - called
        called |= names
        reached += [source.functions[name][-1] for name in names & source.functions.keys()]
    return any(map(_IO_CALLS.fullmatch, called)) or ("print" in called and not _returned(function.body))
