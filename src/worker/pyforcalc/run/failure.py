"""An exception as the user should read it: one line, and a traceback with none of the worker's frames."""

from __future__ import annotations

import linecache
import re
import traceback
from collections.abc import Iterable

from pyforcalc.convert.calc_range import CalcRange
from pyforcalc.errors import Refusal
from pyforcalc.run.hints import hint_for
from pyforcalc.run.program import SCRIPT_FILENAME, Program
from pyforcalc.run.sandbox_hint import sandbox_hint
from pyforcalc.wire.messages import Failure

_MAX_LABELS = 100
_MAX_MESSAGE = 1_000
_MAX_TRACEBACK = 100_000
_EXCELS_ORDER = "Excel's order applies in this workbook: a name must come from an earlier cell, by sheet and then row."
# The address that the host puts in a mark's place has another length.
_CARETS_UNDER_A_MARK = re.compile(r"(?m)^(.*%ref\d+!?%.*\n)[ |]*[~^][~^ ]*\n")


def describe(
    error: BaseException, program: Program | None, others: Iterable[Program], has_excels_order: bool = False
) -> Failure:
    """`others` are the programs whose functions it may have called."""
    if isinstance(error, Refusal):
        return Failure(_one_line(str(error)), "")
    lines = {frame.f_code.co_filename: line for frame, line in traceback.walk_tb(error.__traceback__)}
    programs = {each.filename: each for each in [*others, *filter(None, [program])]}
    if program and program.filename not in lines and isinstance(error, SyntaxError) and error.lineno:
        lines[program.filename], detail = error.lineno, error.msg
        if error.filename == program.filename:
            # None of the code has run, so the frames and the earlier errors are those of our parsing.
            error.__traceback__ = error.__context__ = None
    else:
        detail = _detail(error, {name: why for each in programs.values() for name, why in each.unavailable.items()})
    places = []
    if program and program.filename in lines and program.filename != SCRIPT_FILENAME:
        places.append(f"line {lines[program.filename]}")
    if SCRIPT_FILENAME in lines:
        places.append(f"initialization script, line {lines[SCRIPT_FILENAME]}")
    message = _one_line(f"{type(error).__name__}: {detail}" if detail else type(error).__name__)
    if places:
        message += f" ({'; '.join(places)})"
    sources = {filename: each.source for filename, each in programs.items()}
    script = sources.pop(SCRIPT_FILENAME, "")
    is_explained = any(detail == reason for each in programs.values() for reason in each.unavailable.values())
    if hint := sandbox_hint(error) or ("" if is_explained else hint_for(error, script, sources.values())):
        message += f". {_one_line(hint)}"
    if has_excels_order and type(error) is NameError and not is_explained:
        message += f" {_EXCELS_ORDER}" if hint else f". {_EXCELS_ORDER}"
    return Failure(message, _traceback(error, programs))


def _detail(error: BaseException, unavailable: dict[str, str]) -> str:
    try:
        detail = str(error)
    except Exception:
        return ""
    if isinstance(error, NameError):
        for name, reason in unavailable.items():
            if detail == f"name '{name}' is not defined":
                return reason
    if isinstance(error, TypeError) and "CalcRange" in detail:
        return f"{detail}; .value gives one cell's plain value, and .values the rows; or use xl in a Python cell"
    if _may_be_from_a_cell_in_pandas(error):
        return f"{detail}; pandas was given a range of one cell, and may need its .value, or xl in a Python cell"
    return detail


def _may_be_from_a_cell_in_pandas(error: BaseException) -> bool:
    """Where pandas takes such a range for a list, its own message says nothing of that."""
    cells = []
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).startswith("pandas."):
            for local in frame.f_locals.values():
                items = local[:_MAX_LABELS] if type(local) in (list, tuple) else [local]
                cells += [item.value for item in items if type(item) is CalcRange and item._is_cell]
    # A KeyError for the cell's own text is true: there is no such label.
    missing = error.args[0] if isinstance(error, KeyError) and error.args else None
    return bool(cells) and not (isinstance(missing, str) and missing in cells)


def _one_line(text: str) -> str:
    return _shorten(" ".join(filter(None, map(str.strip, text.splitlines()))), _MAX_MESSAGE)


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]} ... {text[-limit // 2 :]}"


def _traceback(error: BaseException, programs: dict[str, Program]) -> str:
    for filename, program in programs.items():
        lines = program.source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        linecache.cache[filename] = (len(program.source), None, [line + "\n" for line in lines], filename)
    try:
        report = traceback.TracebackException.from_exception(error)
        _drop_own_frames(report)
        return _shorten(_CARETS_UNDER_A_MARK.sub(r"\1", "".join(report.format())), _MAX_TRACEBACK)
    finally:
        for filename in programs:
            linecache.cache.pop(filename, None)


def _drop_own_frames(report: traceback.TracebackException) -> None:
    package = describe.__code__.co_filename.removesuffix("run/failure.py")
    pending = [report]
    while pending:
        report = pending.pop()
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(package)]
        pending += filter(None, [report.__cause__, report.__context__, *(getattr(report, "exceptions", None) or ())])
