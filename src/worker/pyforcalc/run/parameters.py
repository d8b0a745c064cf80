"""Calls a function with a formula's arguments, each as its parameter asks."""

from __future__ import annotations

import inspect
from collections.abc import Callable

from pyforcalc.convert.annotations import ANYTHING, Choice, wanted_by
from pyforcalc.convert.arguments import ErrorInArgument, Unsuitable, argument_value
from pyforcalc.convert.to_lists import plain_number
from pyforcalc.errors import Refusal

_Parameter = inspect.Parameter
_FLOAT, _INT = (Choice("float"),), (Choice("int"),)


class Parameters:
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._name = function.__name__.upper()
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except ValueError:  # Some functions that are written in C don't tell.
            parameters = [_Parameter("arguments", _Parameter.VAR_POSITIONAL)]
        for each in parameters:
            if each.kind == each.KEYWORD_ONLY and each.default is each.empty:
                raise Refusal(f"A formula can't give {self._name} its keyword-only '{each.name}'. Give that a default")
        names = getattr(inspect.unwrap(function), "__globals__", {})
        self._parameters = [
            (each, wanted_by(each.annotation, names, allows_blank=each.default is None))
            for each in parameters
            if each.kind <= each.VAR_POSITIONAL
        ]
        self._takes_any_number = any(each.kind == each.VAR_POSITIONAL for each in parameters)
        self._named_count = len(self._parameters) - self._takes_any_number

    def number_parameters(self) -> list[bool]:
        """For each named parameter: whether a blank, a logical and a date are all just numbers to it."""
        return [wanted in (_FLOAT, _INT) for _, wanted in self._parameters[: self._named_count]]

    def for_plain_numbers(self, count: int) -> Callable[..., object] | None:
        """What `call` does with so many plain numbers, as a function of those floats. None if it takes more."""
        wanted = [each for _, each in self._parameters[: min(count, self._named_count)]]
        if len(wanted) != count or not {_FLOAT, ANYTHING}.issuperset(wanted):
            return None
        function = self._function
        if ANYTHING not in wanted:
            return function
        if count == 1:
            return lambda number: function(plain_number(number))
        converters = [plain_number if each == ANYTHING else float for each in wanted]
        return lambda *numbers: function(*[convert(number) for convert, number in zip(converters, numbers)])

    def call(self, roles: list[list[str]], arguments: list[object], null_date: int) -> object:
        """An argument is an `Argument`, or a handle's object."""
        count = len(arguments)
        while count and roles[count - 1][0] == "omitted":
            count -= 1
        if count > self._named_count and not self._takes_any_number:
            raise Refusal(f"{self._usage()} takes {self._most_arguments()}, but was given {count}")
        values = []
        for position in range(max(count, self._named_count)):
            parameter, wanted = self._parameters[min(position, self._named_count)]
            is_named = position < self._named_count
            if is_named and (position >= count or roles[position][0] == "omitted"):
                if parameter.default is parameter.empty:
                    raise Refusal(f"{self._usage()} needs its argument '{parameter.name}'")
                if position < count:
                    values.append(parameter.default)
                continue
            number = "" if is_named else f" (number {position + 1})"
            name = f"argument '{parameter.name}'{number} of {self._name}"
            try:
                values.append(argument_value(roles[position], arguments[position], wanted, null_date, name))
            except Unsuitable as fault:
                raise Refusal(f"The {name} {fault}") from None
            except ErrorInArgument as found:
                return found.error
        return self._function(*values)

    def _usage(self) -> str:
        names = [f"{each.name}..." if each.kind == each.VAR_POSITIONAL else each.name for each, _ in self._parameters]
        return f"{self._name}({'; '.join(names)})"

    def _most_arguments(self) -> str:
        has_defaults = any(each.default is not each.empty for each, _ in self._parameters)
        return f"{'at most ' * has_defaults}{self._named_count or 'no'} argument{'s' * (self._named_count != 1)}"
