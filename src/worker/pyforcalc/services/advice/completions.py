"""What could be typed at the caret, each with a word for its kind."""

from __future__ import annotations

import ast
import builtins
import keyword
import re

from pyforcalc.services.advice.caret import Bracket, Caret
from pyforcalc.services.advice.frames import words
from pyforcalc.services.advice.inference import Inference
from pyforcalc.services.advice.libraries import kind_of, members_of
from pyforcalc.services.advice.modules import modules_in
from pyforcalc.services.advice.scope import Scope
from pyforcalc.services.advice.signatures import Signature
from pyforcalc.services.advice.values import FRAME, GROUPS, SERIES, Value

_MOST_COMPLETIONS = 500
_BUILTINS = {name: kind_of(thing) for name, thing in vars(builtins).items()}
_IMPORT = re.compile(r"(?:from|import(?: .* ,)?)((?: \w+ \.)*)|from ([\w. ]+) import(?: \(| .* ,)?")
# The methods whose first argument names columns, and the parameters that do so anywhere.
_TAKING_COLUMNS = words(
    "agg aggregate astype bar barh boxplot drop drop_duplicates dropna duplicated eval explode fillna filter get"
    " groupby hist line melt nlargest nsmallest pivot pivot_table plot pop query scatter set_index sort_values"
    " value_counts"
)
_NAMING_COLUMNS = words(
    "by col column columns hue id_vars index items keys labels left_on on right_on row size style subset value_vars"
    " values vars weights x y"
)


def completions_at(
    caret: Caret, scope: Scope, signature: Signature | None, inference: Inference
) -> tuple[str, list[tuple[str, str]]]:
    """The text before the caret that they replace, and the completions, the likeliest first."""
    typed = caret.typed
    if not caret.takes_words or caret.previous in ("def", "class", "as"):
        groups = []
    elif caret.quote:
        typed, columns = _columns(caret, scope)
        return typed, [(name, "column") for name in columns if name.lower().startswith(typed.lower())]
    elif caret.words[:1] in (["import"], ["from"]):
        groups = [_importable(caret, inference)]
    elif caret.previous == ".":
        groups = _members(scope.evaluate(caret.before_dot()), inference)
    else:
        groups = _names(caret, scope, signature)
    found: dict[str, str] = {}
    for group in groups:
        for name, kind in group.items():
            if name.lower().startswith(typed.lower()) and (typed or kind == "column" or not name.startswith("_")):
                found.setdefault(name, kind)
    return typed, sorted(found.items(), key=lambda each: not each[0].startswith(typed))[:_MOST_COMPLETIONS]


def _in_order(names: dict[str, str]) -> dict[str, str]:
    return dict(sorted(names.items(), key=lambda each: each[0].lower()))


def _importable(caret: Caret, inference: Inference) -> dict[str, str]:
    match = _IMPORT.fullmatch(" ".join(caret.words))
    if not match:
        return {"as" if "import" in caret.words else "import": "keyword"}
    package = (match[1] or match[2] or "").replace(" ", "").rstrip(".")
    members = (members_of(Value(path=package)) or inference.members()) if match[2] else {}
    return _in_order({**members, **dict.fromkeys(modules_in(package), "module")})


def _members(value: Value, inference: Inference) -> list[dict[str, str]]:
    members = members_of(value)
    if members is None:
        members = {} if value.is_from_pandas else inference.members()
    # A method wins over a column of its name.
    columns = [name for name in value.columns if name.isidentifier() and not keyword.iskeyword(name)]
    columns = [name for name in columns if name not in members and value.made_by in (FRAME, GROUPS, SERIES)]
    return [dict.fromkeys(columns, "column"), _in_order(members)]


def _names(caret: Caret, scope: Scope, signature: Signature | None) -> list[dict[str, str]]:
    call = caret.call
    starts_argument = call is not None and call is caret.brackets[-1] and caret.previous in ("(", ",")
    keywords = [each for each in signature.keywords() if each not in call.keywords] if signature and call else []
    known = _in_order({name: _kind(value) for name, value in scope.names.items()})
    in_statement = re.findall(r"\b(?:for|lambda) ((?:\w+ , )*\w+)", " ".join(caret.words))
    return [
        {name: "variable" for names in in_statement for name in names.split(" , ")},
        {name: kind for name, kind in known.items() if kind != "module"},
        known,
        {f"{name}=": "parameter" for name in keywords if starts_argument},
        _in_order({**_BUILTINS, **dict.fromkeys(keyword.kwlist, "keyword")}),
    ]


def _kind(value: Value) -> str:
    if value.definition:
        return "function"
    made_by = value.made_by.rpartition(".")[2]
    is_class = made_by[:1].isupper() or made_by == "ndarray" or isinstance(vars(builtins).get(made_by), type)
    return value.label or (made_by if is_class else "imported" if value.path and not value.owner else "variable")


def _columns(caret: Caret, scope: Scope) -> tuple[str, list[str]]:
    """The part of the string that is being completed, and the names as that string has to spell them."""
    bracket = next((each for each in reversed(caret.brackets) if each.owner), None)
    if not bracket or caret.previous not in ("(", "[", "{", ",", "="):
        return caret.typed, []
    owner = scope.evaluate(bracket.owner)
    typed = caret.typed
    if bracket.sign == "[":
        is_column_of_indexer = owner.owner and owner.name in ("loc", "at") and len(bracket.arguments) == 2
        names = owner.owner.columns if owner.owner and is_column_of_indexer else owner.columns
    else:
        names = _columns_in_call(owner, bracket, caret.brackets[-1], scope)
        if owner.name in ("query", "eval"):
            typed = re.split(r"\W", typed)[-1]
            names = tuple(name if name.isidentifier() else f"`{name}`" for name in names)
    mark = caret.quote[0]
    spelled = (name.replace("\\", "\\\\").replace(mark, f"\\{mark}") for name in names[:_MOST_COMPLETIONS])
    return typed, ["".join(each if each.isprintable() else repr(each)[1:-1] for each in name) for name in spelled]


def _columns_in_call(function: Value, call: Bracket, innermost: Bracket, scope: Scope) -> tuple[str, ...]:
    def columns_of(*nodes: ast.expr | None) -> tuple[str, ...]:
        return next(filter(None, (scope.evaluate(node).columns for node in nodes)), ())

    own = function.owner.columns if function.owner else function.columns
    parameter = call.keywords[-1]
    if function.name in ("agg", "aggregate"):
        # In {"units": "sum"} and total=("units", "sum"), the rest names functions.
        is_column = innermost.sign == "{" or (innermost is not call and parameter and len(innermost.arguments) == 1)
        return own if is_column else ()
    if parameter == "right_on":
        return columns_of(call.given("right"), call.given("")) if own else ()
    if parameter:
        return (own or columns_of(call.given("data"), call.given(""))) if parameter in _NAMING_COLUMNS else ()
    is_plot = function.made_by.endswith(".plot")
    takes_columns = is_plot or function.name in _TAKING_COLUMNS
    return own if takes_columns and (function.name != "fillna" or innermost.sign == "{") else ()
