"""Contracts for development builds; a release holds neither this module nor its uses.

A condition's parameter names pick the arguments that it is given. A postcondition may also name `result`.
Each decorated function carries its `Contract` as `__contract__`, and each class its conditions as `__invariants__`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Condition = Callable[..., object]
    Decorated = TypeVar("Decorated", bound=Callable[..., Any])


class ContractViolation(AssertionError):
    """A fault in this package, never in its input."""


class Contract:
    """What one function requires, ensures and may raise."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.parameters = _parameters(function)
        self.preconditions: list[Condition] = []
        self.postconditions: list[Condition] = []
        self.exceptions: tuple[type[BaseException], ...] = ()
        self._defaults = dict(zip(reversed(self.parameters), reversed(function.__defaults__ or ())))

    def accepts(self, *args: object, **kwargs: object) -> bool:
        """Whether these arguments meet the preconditions."""
        arguments = self._bind(args, kwargs)
        return all(_holds(condition, arguments) for condition in self.preconditions)

    def call(self, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        name = self.function.__qualname__
        arguments = self._bind(args, kwargs)
        _check("precondition", name, self.preconditions, arguments)
        allowed = self.exceptions + (ContractViolation, MemoryError, RecursionError)
        try:
            arguments["result"] = self.function(*args, **kwargs)
        except allowed:
            raise
        except Exception as error:
            raise ContractViolation(f"{name} raised an undeclared {error!r} at {_place(self.function)}") from error
        _check("postcondition", name, self.postconditions, arguments)
        return arguments["result"]

    def _bind(self, args: tuple[object, ...], kwargs: dict[str, object]) -> dict[str, object]:
        return {**self._defaults, **dict(zip(self.parameters, args)), **kwargs}


def requires(condition: Condition) -> Callable[[Decorated], Decorated]:
    return _amending(lambda contract: contract.preconditions.insert(0, condition))


def ensures(condition: Condition) -> Callable[[Decorated], Decorated]:
    return _amending(lambda contract: contract.postconditions.insert(0, condition))


def raises(*types: type[BaseException]) -> Callable[[Decorated], Decorated]:
    """Declares every exception that the function may raise. Without this, it may raise none."""
    return _amending(lambda contract: setattr(contract, "exceptions", contract.exceptions + types))


def invariant(condition: Condition) -> Callable[[Decorated], Decorated]:
    """Checks `condition` after construction and after each public method."""

    def decorate(cls: Any) -> Any:
        if "__invariants__" not in vars(cls):
            cls.__invariants__ = []
            for name, member in list(vars(cls).items()):
                if type(member) is type(decorate) and (name == "__init__" or not name.startswith("_")):
                    setattr(cls, name, _keeping(cls.__invariants__, member))
        cls.__invariants__.insert(0, condition)
        return cls

    return decorate


def _keeping(invariants: list[Condition], method: Callable[..., Any]) -> Any:
    def checked(self: object, *args: object, **kwargs: object) -> object:
        result = method(self, *args, **kwargs)
        _check("invariant", method.__qualname__, invariants, {"self": self})
        return result

    return _named_after(method, checked)


def _amending(amend: Callable[[Contract], None]) -> Callable[[Decorated], Decorated]:
    def decorate(function: Any) -> Any:
        if not hasattr(function, "__contract__"):
            contract = Contract(function)
            function = _named_after(function, lambda *args, **kwargs: contract.call(args, kwargs))
            function.__contract__ = contract
        amend(function.__contract__)
        return function

    return decorate


def _named_after(original: Callable[..., Any], wrapper: Callable[..., Any]) -> Any:
    # functools.wraps would put `collections` on the worker's start path.
    for name in ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__"):
        setattr(wrapper, name, getattr(original, name))
    vars(wrapper).update(vars(original), __wrapped__=original)
    return wrapper


def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def _holds(condition: Condition, arguments: dict[str, object]) -> bool:
    return bool(condition(*[arguments[name] for name in _parameters(condition)]))


def _check(role: str, name: str, conditions: list[Condition], arguments: dict[str, object]) -> None:
    for condition in conditions:
        if not _holds(condition, arguments):
            raise ContractViolation(f"{role} of {name} failed: {_source(condition)} at {_place(condition)}")


def _place(function: Callable[..., Any]) -> str:
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"


def _source(condition: Condition) -> str:
    import linecache

    code = condition.__code__
    return linecache.getline(code.co_filename, code.co_firstlineno).strip() or condition.__name__
