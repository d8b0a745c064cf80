"""The service's requests and replies. Their offsets count UTF-16 units, and all others in here count characters."""

from __future__ import annotations

import ast
import json
import warnings
from functools import lru_cache
from typing import Any

from pyforcalc import notes
from pyforcalc.services.advice.caret import Caret
from pyforcalc.services.advice.completions import completions_at
from pyforcalc.services.advice.faults import first_fault
from pyforcalc.services.advice.inference import Inference, has_jedi
from pyforcalc.services.advice.modules import missing_modules
from pyforcalc.services.advice.ranges import Ranges
from pyforcalc.services.advice.scanning import Statement, statements_in
from pyforcalc.services.advice.scope import Scope
from pyforcalc.services.advice.signatures import signature_of

_UTF_16 = ("utf-16-le", "surrogatepass")
_WARMING_CODE = {
    "pandas": ["xl('A:B', headers=True).groupby('a').sum(np."],
    "jedi": ["import os; os.getcwd().", "import s", "max("],
}
_WARMING_RANGE = {"role": ["range"], "tail": "", "rows": [["a", "b"], ["c", 1]]}


def answer(request: str) -> str:
    head, _, code = request.partition("\n")
    # Compiling code and looking at deprecated names both warn.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        question = json.loads(head)
        reply = _warm(question["warm"]) if "warm" in question else _advise(question, code)
    notes.pending.clear()
    return json.dumps(reply)


def _warm(library: str) -> dict[str, object]:
    question = {"kind": "cell", "script": "", "variables": [], "ranges": {"A:B": _WARMING_RANGE}, "completes": True}
    for code in _WARMING_CODE[library]:
        _advise({**question, "caret": len(code)}, code)
    return {}


def _advise(question: dict[str, Any], code: str) -> dict[str, object]:
    def units(offset: int) -> int:
        return len(code[:offset].encode(*_UTF_16)) // 2

    before = code.encode(*_UTF_16)[: 2 * question["caret"]].decode(*_UTF_16)
    statements = statements_in(before)
    all_statements = statements if before == code else statements_in(code)
    caret = Caret(statements[-1].tokens, len(before))
    ranges = Ranges(question["ranges"])
    scope = Scope(question["kind"], ranges)
    ready = scope.names.copy()
    scope.follow(_statements_of_script(question["script"]))
    for variable in question["variables"]:
        scope.add_variable(variable)
    other_names = {name for name, value in scope.names.items() if value is not ready.get(name)}
    inference = Inference(before, question["script"], scope.names.copy())

    signature, parameter, typed = None, "", ""
    completions: list[tuple[str, str]] = []
    if caret.call or question["completes"]:
        _define_later_functions(scope, all_statements[len(statements) :])
        scope.follow(statements)
        scope.enter_lambdas(caret.brackets)
    if caret.call:
        function = scope.evaluate(caret.call.owner)
        signature = signature_of(function)
        if not signature and not function.is_from_pandas:
            signature = inference.signature()
        parameter = signature.current(caret.call) if signature else ""
    if question["completes"]:
        typed, completions = completions_at(caret, scope, signature, inference)
    fault = first_fault(code, is_cell=question["kind"] == "cell")
    return {
        "fault": fault and [units(fault.begin), units(fault.end), fault.message],
        "from": units(len(before) - len(typed)),
        "completions": completions,
        "signature": signature.text() if signature else "",
        "parameter": parameter,
        "missing": missing_modules(all_statements, other_names, len(before)),
        "references": list(ranges.wanted),
        "has_jedi": has_jedi(),
    }


@lru_cache(maxsize=1)
def _statements_of_script(script: str) -> list[Statement]:
    return [*statements_in(script + "\n")[:-1], Statement([], 0)]


def _define_later_functions(scope: Scope, statements: list[Statement]) -> None:
    for statement in statements:
        if statement.tokens and not statement.indent and statement.tokens[0][0] in ("def", "class"):
            node = statement.parse()
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                scope.define(node)
