"""What a Python cell's code reads and binds, and where its references are. None of the code runs."""

from __future__ import annotations

import ast
import builtins
import re
import sys
import warnings
from contextlib import suppress
from functools import lru_cache

from pyforcalc.errors import Refusal
from pyforcalc.run import script
from pyforcalc.run.notebook.cell_code import CellCode, literal_of
from pyforcalc.run.notebook.effects import Effects, effects_of, with_functions_from
from pyforcalc.run.notebook.settings import SETTINGS
from pyforcalc.run.program import FILENAME, READY_MODULES, Program

_ALWAYS_THERE = {*vars(builtins), *READY_MODULES, "CalcError", "display", "__builtins__"}
_STRING = "[rRuU]?(?:" + "|".join(f"{quote}.*?{quote}" for quote in ("'''", '"""', "'", '"')) + ")"
_QUOTED = re.compile(rf"({_STRING}(?:\s*{_STRING})*)")
_COMMENT_LINE_OR_XL = re.compile(r"""(?m)^[ \t]*#.*|(?<![\w.])xl\(\s*((['"])(?:(?!\2)[^\\\r\n])+\2)""")
_STATEMENT = r"(?m)(?:^|;)[ \t]*"


def answer(request: str) -> list[str]:
    code = CellCode(request, FILENAME, "xl" in script.current.names)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            code.compile_or_repair()
        except (SyntaxError, ValueError, RecursionError, Refusal):
            return [_guess(request), *_cut_at(request, _guess_references(request))]
        return [_describe(code), *_pieces(code)]


def _describe(code: CellCode) -> str:
    uses = code.uses
    # Only a name that a cell reads can come from a later cell, and in Excel's order none does.
    reads = set() if script.current.follows_excel else uses.reads - _ALWAYS_THERE - script.current.names.keys()
    peeks = (uses.reads | uses.peeks | {SETTINGS}) - reads
    fields = {"reads": reads, "peeks": peeks, "binds": uses.binds, "defines": uses.defines, "changes": uses.changes}
    effects = with_functions_from(_effects_of_script(script.current.program), effects_of(code.parse(code.source)))
    return _lines(fields, hides=uses.hides, xl=bool(code.xl_calls)) + "".join(
        f"effect\t{function}\t{condition}\t{' '.join(sorted(outcomes))}\n"
        for (function, condition), outcomes in effects.items()
    )


@lru_cache(maxsize=1)
def _effects_of_script(program: Program | None) -> Effects:
    with suppress(SyntaxError, ValueError, RecursionError):
        return effects_of(ast.parse(program.source if program else ""))
    return {}


def _guess(source: str) -> str:
    """Code that doesn't parse still claims its names, so that its readers fail and don't take an older value."""
    targets = re.findall(_STATEMENT + r"([\w, \t]+?)[ \t]*(?::[^=\n]+)?=(?!=)", source)
    targets += re.findall(_STATEMENT + r"(?:def|class|for)[ \t]+(\w+)", source)
    for imported in re.findall(r"\bimport[ \t]+([\w., \t]+)", source):
        targets += [each.split()[-1].partition(".")[0] for each in imported.split(",") if each.strip()]
    defines = {name for target in targets for name in map(str.strip, target.split(",")) if name.isidentifier()}
    changes = set(re.findall(_STATEMENT + r"([^\W\d]\w*)(?:[.\[][^=(\n]*|[ \t]*[-+*/%|&]+)=(?!=)", source))
    calls_xl = "xl" not in script.current.names and bool(re.search(r"(?<![\w.])xl\(", source))
    return _lines({"binds": defines | (changes - READY_MODULES.keys()), "defines": defines}, xl=calls_xl)


def _guess_references(source: str) -> list[tuple[int, int, str]]:
    """They must follow their cells meanwhile, or the code would read other cells once it is mended."""
    calls = () if "xl" in script.current.names else _COMMENT_LINE_OR_XL.finditer(source)
    return [(*call.span(1), call[1][1:-1]) for call in calls if call[1]]


def _lines(fields: dict[str, set[str]], **flags: bool) -> str:
    lines = [f"{field}\t{' '.join(sorted(names))}" for field, names in fields.items() if names]
    return "".join(f"{line}\n" for line in [*lines, *(flag for flag, is_set in flags.items() if is_set)])


def _pieces(code: CellCode) -> list[str]:
    source = code.source
    starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", source))]

    def offset(line: int, column: int) -> int:
        start = starts[line - 1]
        return start + len(source[start : start + column].encode()[:column].decode(errors="ignore"))

    literals = [literal for literal in map(literal_of, code.xl_calls) if literal]
    places = []
    for literal in literals:
        place = offset(literal.lineno, literal.col_offset), offset(literal.end_lineno or 0, literal.end_col_offset or 0)
        places.append((*place, str(literal.value)))
    if sys.version_info < (3, 12) and literals and _has_calls_in_f_strings(code):
        places = _search(code, {str(literal.value) for literal in literals})
    return _cut_at(source, places)


def _cut_at(source: str, places: list[tuple[int, int, str]]) -> list[str]:
    pieces, position = [], 0
    for start, end, value in sorted(places):
        pieces += [source[position:start], source[start:end], value]
        position = end
    return [*pieces, source[position:]]


def _has_calls_in_f_strings(code: CellCode) -> bool:
    strings = [node for node in ast.walk(code.parse(code.source)) if isinstance(node, ast.JoinedStr)]
    return any(getattr(node, "id", "") == "xl" for string in strings for node in ast.walk(string))


def _search(code: CellCode, values: set[str]) -> list[tuple[int, int, str]]:
    """Before 3.12, Python misplaces what is inside an f-string. A string is a reference if changing it changes one."""
    places: list[tuple[int, int, str]] = []
    probe = "a probe for a reference"
    for match in re.finditer(r"""(?=[rRuU]?['"])""", code.source):
        quoted = _QUOTED.match(code.source, match.start())
        if not quoted or (places and match.start() < places[-1][1]):
            continue
        start, end = quoted.span(1)
        quote = quoted[1][-1]
        with suppress(SyntaxError, ValueError):
            if (value := ast.literal_eval(f"({quoted[1]})")) in values:
                trial = CellCode(f"{code.source[:start]}{quote}{probe}{quote}{code.source[end:]}", FILENAME, False)
                trial.compile_or_repair()
                if any(literal and literal.value == probe for literal in map(literal_of, trial.xl_calls)):
                    places.append((start, end, value))
    return places
