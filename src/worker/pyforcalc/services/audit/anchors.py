"""Runs the initialization script while watching its anchors, and says which of them are valid."""

from __future__ import annotations

import ast
import datetime
import inspect
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from pyforcalc import anchors
from pyforcalc.errors import Refusal
from pyforcalc.run.program import SCRIPT_FILENAME, Program
from pyforcalc.services.audit.predicate import Verdict, globals_read_by, judge, predicate_arguments, verdict_of_error
from pyforcalc.services.audit.source import PARAMETERS_BY_KIND, Definition, Source, header_lines, lines_of, target_name

_SLOW_SECONDS = 1.0
_MISPLACED = "An anchor works only on a function at the top level of the script"


@dataclass
class _Anchor:
    kind: str
    given: dict[str, object]
    line: int
    invalid: str = ""
    applied_at: int = 0
    function: str = ""
    predicate_syntax: ast.expr | None = None
    globals_then: dict[str, object] = field(default_factory=dict)


class _Run:
    """One run of a script."""

    def __init__(self, text: str) -> None:
        self.program = Program(text, SCRIPT_FILENAME)
        self.namespace: dict[str, Any] = {}
        self.anchors: list[_Anchor] = []
        self.failure: Verdict | None = None
        self.is_used = False
        self._watched: list[tuple[_Anchor, list[int]]] = []
        anchors.watcher = self._watch
        try:
            if text.strip():
                self.namespace = self.program.ready_names()
                self.program.run(self.namespace)
                self.anchors = self._settle(Source(self.program))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.failure = verdict_of_error(error, self.program, "the initialization script runs")
        finally:
            anchors.watcher = None

    def _watch(self, kind: str, values: tuple[object, ...], keywords: dict[str, object]) -> Callable[[object], object]:
        names = PARAMETERS_BY_KIND[kind]
        anchor = _Anchor(kind, {**dict(zip(names, values)), **keywords}, _script_line())
        if unexpected := [name for name in keywords if name not in names[len(values) :]]:
            anchor.invalid = f"Unexpected argument {unexpected[0]!r}: {kind} takes {', '.join(names)}"
        elif len(values) > len(names):
            anchor.invalid = f"Too many arguments: {kind} takes {', '.join(names)}"
        anchor.globals_then = globals_read_by(anchor.given.get("predicate"))
        uses: list[int] = []
        self._watched.append((anchor, uses))

        def decorate(target: object) -> object:
            uses.append(_script_line())
            return target

        return decorate

    def _settle(self, source: Source) -> list[_Anchor]:
        found = [replace(anchor, applied_at=line) for anchor, uses in self._watched for line in uses or [0]]
        unseen = dict(source.anchors)
        for anchor in found:
            definition = next((each for each in source.definitions if anchor.applied_at in header_lines(each)), None)
            if definition is None:
                anchor.invalid = "The anchor decorates nothing: write it with @, above a def"
                continue
            written = next((each for each in definition.decorator_list if anchor.line in lines_of(each)), None)
            if not written and not anchor.given:
                # Python 3.9 applies every decorator at the line of the def.
                bare = (each for each in definition.decorator_list if each in unseen and not isinstance(each, ast.Call))
                written = next((each for each in bare if source.anchor_kind(each) == anchor.kind), None)
            anchor.function = target_name(definition.name)
            anchor.line = written.lineno if written else definition.lineno
            if written:
                unseen.pop(written, None)
                anchor.predicate_syntax = source.predicate_of(written)
            anchor.invalid = self._fault_of_target(definition, source) or anchor.invalid or _fault_of_arguments(anchor)
            anchor.invalid = anchor.invalid or self._fault_of_globals(anchor, source)
        for decorator, definition in unseen.items():
            reason = "The script didn't reach this anchor" if source.is_top_level(definition) else _MISPLACED
            kind, function = source.anchor_kind(decorator), target_name(definition.name)
            found.append(_Anchor(kind, {}, decorator.lineno, reason, function=function))
        # A nested function's anchor is met each time that the outer one is called.
        distinct = {(each.line, each.invalid or index): each for index, each in enumerate(found)}
        return sorted(distinct.values(), key=lambda each: each.line)

    def _fault_of_globals(self, anchor: _Anchor, source: Source) -> str:
        """A predicate runs after the script, so each one that a loop makes would test the loop's last case."""
        for name, value in anchor.globals_then.items():
            if name not in source.functions and self.namespace.get(name) is not value:
                return f"The predicate reads {name}, which the script changes later: bind it with {name}={name}"
        return ""

    def _fault_of_target(self, definition: Definition, source: Source) -> str:
        name = target_name(definition.name)
        if not source.is_top_level(definition):
            return _MISPLACED
        if name not in source.functions or not callable(self.namespace.get(name)):
            return f"The script defines no function {name!r} with def"
        return ""


class _Script:
    """Gives each test a run of its own, so that none sees another's changes, unless the script proves slow."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._is_slow = False
        self.run = _Run(text)

    def run_for_test(self) -> _Run:
        if self.run.is_used and not self._is_slow:
            start = time.monotonic()  # The first run is no measure, because of its imports.
            self.run = _Run(self._text)
            self._is_slow = time.monotonic() - start > _SLOW_SECONDS
        self.run.is_used = True
        return self.run


_script_of = lru_cache(maxsize=1)(_Script)


def list_anchors(text: str) -> dict[str, object]:
    run = _script_of(text).run
    failure = run.failure and {"cannot_run": run.failure.outcome == "cannot_run", "message": run.failure.observed}
    listed = [
        {
            "function": anchor.function,
            "kind": anchor.kind,
            "description": _description(anchor),
            "source": _text(anchor.given.get("source")),
            "since": _day(anchor.given.get("since")),
            "line": anchor.line,
            "invalid": anchor.invalid,
        }
        for anchor in run.anchors
    ]
    return {"failure": failure, "anchors": listed}


def run_anchor(text: str, index: int) -> dict[str, str]:
    run = _script_of(text).run_for_test()
    if run.failure:
        return run.failure._asdict()
    if not 0 <= index < len(run.anchors) or run.anchors[index].kind != "test":
        raise Refusal(f"The script has no test as anchor {index}")
    anchor = run.anchors[index]
    if anchor.invalid:
        return Verdict("failed", anchor.invalid, "a valid anchor")._asdict()
    claim, predicate, function = _description(anchor), anchor.given["predicate"], run.namespace[anchor.function]
    try:
        return judge(predicate, anchor.predicate_syntax, function, claim)._asdict()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return verdict_of_error(error, run.program, claim)._asdict()


def _script_line() -> int:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename != SCRIPT_FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def _fault_of_arguments(anchor: _Anchor) -> str:
    given = anchor.given
    if not _description(anchor):
        return "The anchor has no description: its first argument must be text"
    if anchor.kind == "test":
        if not callable(given.get("predicate")):
            return "The predicate isn't callable: write a lambda, such as lambda f: f(100) == 119"
        if predicate_arguments(given["predicate"], None) is None:
            return "The predicate must take no argument, or one: the function"
        return (
            "" if _text(given.get("source")) else 'No source: say where the expected value came from, in source="..."'
        )
    if given.get("since") is None:
        return 'No date: add since="YYYY-MM-DD"'
    if not (since := _day(given["since"])):
        return 'since must be a date, or text in the form "YYYY-MM-DD"'
    return f"since is in the future: {since}" if since > datetime.date.today().isoformat() else ""


def _description(anchor: _Anchor) -> str:
    return _text(anchor.given.get(PARAMETERS_BY_KIND[anchor.kind][0]))


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _day(value: object) -> str:
    """Empty unless it is a date. The forms that only later Pythons read are refused."""
    text = value.isoformat()[:10] if isinstance(value, datetime.date) else _text(value)
    with suppress(ValueError):
        if datetime.date.fromisoformat(text).isoformat() == text:
            return text
    return ""
