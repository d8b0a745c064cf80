"""The initialization script's functions, which formulas call by name."""

from __future__ import annotations

import sys

from pyforcalc.errors import Refusal
from pyforcalc.run.program import SCRIPT_FILENAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from pyforcalc.run.parameters import Parameters

_LAST_COLUMN = "XFD"
_LAST_ROW = 1_048_576

# All four go by the name in no particular case.
_functions: dict[str, Callable[..., object]] = {}
_parameters: dict[str, Parameters] = {}
_is_parallel: dict[str, bool] = {}
_taken: set[str] = set()
_first_runs: dict[CodeType, FrameType] = {}
marked_scripts: dict[str, Callable[..., object]] = {}


def prepare(options: dict[str, list[str]]) -> None:
    """Call it before the script runs. `options` has each option's other fields by its first."""
    _first_runs.clear()
    _functions.clear()
    marked_scripts.clear()
    _parameters.clear()
    _taken.clear()
    _taken.update(" ".join(options.get("taken", ())).casefold().split())
    if folder := "\t".join(options.get("folder", ())):
        from pyforcalc.run.local_modules import allow_imports_from

        allow_imports_from(folder)


def function(target: Any = None, *, parallel: bool = False) -> Any:
    """@pyforcalc.function: lets formulas call a function of the initialization script by its name.

    `parallel=True` promises that its calls don't depend on each other, so that they can use every core.
    """
    frame = _script_frame()
    if frame is None:
        raise RuntimeError("@pyforcalc.function works only in the initialization script. Move the function there")
    if not isinstance(parallel, bool):
        raise TypeError(f"@pyforcalc.function's parallel is True or False, not {parallel!r}")
    if target is None:
        return lambda given: function(given, parallel=parallel)
    name = getattr(target, "__name__", None)
    if not callable(target) or not isinstance(name, str):
        raise TypeError("@pyforcalc.function takes no arguments but parallel=True. Write it on the line above a def")
    _check_name(name)
    # The script may run again, to give a Python cell values of its own. Formulas keep the functions of the first run.
    if _first_runs.setdefault(frame.f_code, frame) is frame:
        _functions[name.casefold()] = target
        _is_parallel[name.casefold()] = parallel
    return target


def script(target: Any = None) -> Any:
    """@pyforcalc.script: offers a function of the initialization script to Python > Run Script, and to buttons."""
    if _script_frame() is None:
        raise RuntimeError("@pyforcalc.script works only in the initialization script. Move the function there")
    if target is None:
        return script
    if not callable(target) or not isinstance(getattr(target, "__name__", None), str):
        raise TypeError("@pyforcalc.script takes no arguments. Write it alone, on the line above a def")
    marked_scripts[target.__name__] = target
    return target


def function_names() -> list[str]:
    return [target.__name__ for target in _functions.values()]


def function_remarks() -> list[str]:
    """For the reply to the script."""
    lines = []
    for key, target in _functions.items():
        try:
            numbers = parameters_of(key).number_parameters()
        except Exception:  # Its calls will fail, and say why.
            numbers = []
        flags = "".join("01"[each] for each in numbers)
        lines.append(f"function\t{target.__name__}\t{_is_parallel[key]:d}\t{flags}")
    return lines


def parameters_of(name: str) -> Parameters:
    key = name.strip().casefold()
    if key not in _parameters:
        if key not in _functions:
            raise Refusal(_no_such_function(name))
        from pyforcalc.run.parameters import Parameters

        _parameters[key] = Parameters(_functions[key])
    return _parameters[key]


def _script_frame() -> FrameType | None:
    """None unless the script is running. The decorator may be in a function that it calls, or a module."""
    frame: FrameType | None = sys._getframe()
    while frame and (frame.f_code.co_filename, frame.f_code.co_name) != (SCRIPT_FILENAME, "<module>"):
        frame = frame.f_back
    return frame


def _check_name(name: str) -> None:
    earlier = _functions.get(name.casefold())
    if not name.isidentifier():
        raise ValueError(f"{name} can't be typed in a formula. Define the function with def")
    if name.casefold() in _taken:
        raise ValueError(f"Calc has a function {name.upper()} of its own. Give yours another name, such as my_{name}")
    if _is_address(name):
        raise ValueError(f"a formula takes {name.upper()} for a cell. Give the function another name, such as {name}_")
    if earlier is not None and earlier.__name__ != name:
        raise ValueError(f"{earlier.__name__} and {name} are one name in a formula, which ignores case. Rename one")


def _is_address(name: str) -> bool:
    column = name.rstrip("0123456789").upper()
    if not (name.isascii() and column.isalpha() and (len(column), column) <= (len(_LAST_COLUMN), _LAST_COLUMN)):
        return False
    return 1 <= int(name[len(column) :] or 0) <= _LAST_ROW


def _no_such_function(name: str) -> str:
    from difflib import get_close_matches

    message = f"The initialization script has no function {name.upper()} with @pyforcalc.function above it"
    if nearest := get_close_matches(name.casefold(), _functions, 1):
        return f"{message}. Did you mean {nearest[0].upper()}?"
    return f"{message}. It has {', '.join(_functions).upper()}" if _functions else message
