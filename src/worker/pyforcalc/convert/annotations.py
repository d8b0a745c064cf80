"""What the annotation of a function's parameter asks for."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Mapping
from typing import Any, NamedTuple

# Types go by their names, so that none needs its library, and `float | None` in a string works on Python 3.9.
_TYPES_BY_MODULE = {
    "builtins": ("int", "float", "str", "bool", "list", "tuple", "NoneType"),
    "datetime": ("date", "datetime", "time", "timedelta"),
    "collections": ("Sequence", "Iterable", "Collection"),
    "numpy": ("ndarray", "NDArray"),
    "pandas": ("Series", "DataFrame"),
    "pyforcalc": ("CalcError",),
}
_SYNONYMS = {
    **dict.fromkeys(("List", "Sequence", "Iterable", "Collection"), "list"),
    "Tuple": "tuple",
    "NDArray": "ndarray",
    "NoneType": "None",
}
_KNOWN = {*_SYNONYMS, *(name for names in _TYPES_BY_MODULE.values() for name in names)}
_MOST_NESTING = 20


class Choice(NamedTuple):
    """A type's name, or "Any". `items` is what a list or a tuple holds."""

    type: str
    items: tuple[Any, ...] = ()


Wanted = tuple[Choice, ...]
ANYTHING: Wanted = (Choice("Any"),)
_BLANK: Wanted = (Choice("None"),)


def wanted_by(annotation: object, names: Mapping[str, Any], allows_blank: bool) -> Wanted:
    """The types that will do. `names` are the function's globals, for an annotation that is a string."""
    wanted = _of_object(annotation, names, 0)
    return wanted + _BLANK if allows_blank and wanted != ANYTHING else wanted


def _of_object(annotation: Any, names: Mapping[str, Any], depth: int) -> Wanted:
    annotation = getattr(annotation, "__forward_arg__", annotation)
    if annotation is None:
        return _BLANK
    if depth > _MOST_NESTING:  # An alias that holds itself.
        return ANYTHING
    if isinstance(annotation, str):
        try:
            return _of_syntax(ast.parse(annotation.strip(), mode="eval").body, names, depth + 1)
        except SyntaxError:
            return ANYTHING
    if hasattr(annotation, "__metadata__"):
        return _of_object(annotation.__origin__, names, depth + 1)
    # What `NewType` and the `type` statement make.
    for attribute in ("__supertype__", "__value__"):
        if hasattr(annotation, attribute):
            return _of_object(getattr(annotation, attribute), names, depth + 1)
    origin = getattr(annotation, "__origin__", annotation)
    if type(annotation).__name__ in ("UnionType", "Union") or str(origin) == "typing.Union":
        name = "Union"
    else:
        module, name = str(getattr(origin, "__module__", "")).partition(".")[0], getattr(origin, "__name__", "")
        if name not in _TYPES_BY_MODULE.get(module, ()):
            return ANYTHING
    members = [each for each in getattr(annotation, "__args__", ()) if each is not ...]
    return _combine(name, [_of_object(each, names, depth + 1) for each in members])


def _of_syntax(node: ast.expr, names: Mapping[str, Any], depth: int) -> Wanted:
    if isinstance(node, ast.Constant):
        return _of_object(node.value, names, depth)
    if isinstance(node, ast.BinOp):
        return _of_syntax(node.left, names, depth) + _of_syntax(node.right, names, depth)
    if isinstance(node, ast.Subscript):
        listed = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        members = [_of_syntax(each, names, depth) for each in listed if ast.unparse(each) != "..."]
        name = ast.unparse(node.value).rpartition(".")[2]
        if name not in ("Optional", "Union", "Annotated"):
            name = _of_syntax(node.value, names, depth)[0].type
        return _combine(name, members)
    first, *attributes = ast.unparse(node).split(".")
    try:
        found = names[first] if first in names else getattr(builtins, first)
        for attribute in attributes:
            found = getattr(found, attribute)
    except AttributeError:
        # A ready module such as `pd` isn't loaded for a name that is only in a string.
        name = [first, *attributes][-1]
        return _combine(name, []) if name in _KNOWN else ANYTHING
    return _of_object(found, names, depth)


def _combine(name: str, members: list[Wanted]) -> Wanted:
    name = _SYNONYMS.get(name, name)
    if name in ("Union", "Optional"):
        return tuple(choice for member in members for choice in member) + _BLANK * (name == "Optional")
    if name == "Annotated":
        return members[0]
    if name in ("list", "tuple"):
        return (Choice(name, members[0] if len(set(members)) == 1 else ANYTHING),)
    return (Choice(name),)
