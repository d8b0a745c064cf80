"""Calc's error values, and the worker's own refusals."""

from __future__ import annotations


class Refusal(Exception):
    """A call that can't give a value. Its message is shown as it is."""


class CalcError:
    """An error in a cell. There is one object for each error, so `is` and `==` agree."""

    __slots__ = ("code", "name", "text")

    NULL: CalcError
    DIV0: CalcError
    VALUE: CalcError
    REF: CalcError
    NAME: CalcError
    NUM: CalcError
    NA: CalcError

    def __init__(self, code: int, name: str, text: str) -> None:
        self.code = code
        self.name = name
        self.text = text

    def __repr__(self) -> str:
        return f"CalcError.{self.name}"

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[object, ...]:
        return getattr, (CalcError, self.name)


CalcError.NULL = CalcError(1, "NULL", "#NULL!")
CalcError.DIV0 = CalcError(2, "DIV0", "#DIV/0!")
CalcError.VALUE = CalcError(3, "VALUE", "#VALUE!")
CalcError.REF = CalcError(4, "REF", "#REF!")
CalcError.NAME = CalcError(5, "NAME", "#NAME?")
CalcError.NUM = CalcError(6, "NUM", "#NUM!")
CalcError.NA = CalcError(7, "NA", "#N/A")

ERROR_BY_CODE = {error.code: error for error in vars(CalcError).values() if isinstance(error, CalcError)}
