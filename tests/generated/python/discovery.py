"""Finds what has a contract, and the types in its signature."""

import ast
import importlib
import inspect
import pkgutil
from functools import cache
from pathlib import Path

WORKER = Path(__file__).parents[3] / "src" / "worker"

DECORATORS = {"requires", "ensures", "raises", "invariant"}


class Unreached(Exception):
    """A contract that the harness can't put to the test."""


class View:
    """`memoryview` in an annotation; the real one takes no subscript at run time."""

    def __class_getitem__(cls, item):
        return FloatView if item is float else cls


class FloatView(View):
    pass


def contracted_names(package=WORKER / "pyforcalc"):
    """Read from the source, so that a contract which no import can reach is still listed."""

    def walk(node, prefix):
        for child in ast.iter_child_nodes(node):
            is_definition = hasattr(child, "decorator_list")
            name = f"{prefix}.{child.name}" if is_definition else prefix
            calls = [each.func for each in getattr(child, "decorator_list", ()) if isinstance(each, ast.Call)]
            if any(ast.unparse(call).rpartition(".")[2] in DECORATORS for call in calls):
                yield name
            yield from walk(child, name)

    for path in sorted(package.rglob("*.py")):
        yield from walk(ast.parse(path.read_text()), ".".join(path.relative_to(package).with_suffix("").parts))


def resolve(name, package="pyforcalc"):
    try:
        found = pkgutil.resolve_name(f"{package}.{name}")
    except AttributeError:
        found = None
    if not hasattr(found, "__contract__") and not hasattr(found, "__invariants__"):
        raise Unreached(f"{name} has a contract that can't be reached from its module")
    return found


@cache
def parameter_types(function):
    function = inspect.unwrap(function)
    names = _annotation_names(function.__module__)
    types = {}
    for parameter in inspect.signature(function).parameters.values():
        annotation = function.__qualname__.rpartition(".")[0] if parameter.name == "self" else parameter.annotation
        if annotation is parameter.empty:
            raise Unreached(f"{function.__qualname__} has no type for {parameter.name}")
        types[parameter.name] = eval(annotation, names) if isinstance(annotation, str) else annotation
    return types


@cache
def _annotation_names(module_name):
    """A module's names, with those under `if TYPE_CHECKING`."""
    module = importlib.import_module(module_name)
    names = {**vars(module), "memoryview": View}
    for block in ast.parse(inspect.getsource(module)).body:
        if isinstance(block, ast.If) and ast.unparse(block.test) == "TYPE_CHECKING":
            for statement in block.body:
                if isinstance(statement, ast.ImportFrom) and statement.module.startswith("pyforcalc."):
                    theirs = _annotation_names(statement.module)
                    names.update({alias.asname or alias.name: theirs[alias.name] for alias in statement.names})
                else:
                    exec(ast.unparse(statement), names)
    return names
