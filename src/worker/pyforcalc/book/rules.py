"""Conditional formats and validity."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pyforcalc.book.area import Area
from pyforcalc.book.known import Strict, choose, name_of
from pyforcalc.book.looks import look_of
from pyforcalc.book.values import as_formula

_COMPARISONS = {"==": 1, "!=": 2, ">": 3, ">=": 4, "<": 5, "<=": 6, "between": 7, "not between": 8, "=": 1, "<>": 2}
_CONDITIONS = {**_COMPARISONS, "formula": 9, "duplicate": 10, "unique": 11}
_VALIDITIES = {"any": 0, "whole": 1, "decimal": 2, "date": 3, "time": 4, "text_length": 5, "list": 6, "custom": 7}


def _operands(area: Area, operator: str, given: tuple[Any, ...]) -> dict[str, str | None]:
    needed = 2 if operator.endswith("between") else 0 if operator in ("duplicate", "unique") else 1
    if len(given) != needed:
        raise TypeError(f"{operator!r} takes {needed} values, and got {len(given)}")
    return {key: as_formula(area._link, value) for key, value in zip(("first", "second"), given)}


class ConditionalFormats(Strict):
    def __init__(self, area: Area) -> None:
        self._area = area

    def add(self, condition: str, *values: Any, **formats: Any) -> None:
        """The first rule that holds for a cell gives it its format."""
        if condition.startswith("=") and condition not in _CONDITIONS:
            condition, values = "formula", (condition, *values)
        if "bar" in condition:
            raise ValueError(
                'Calc lets no program add data bars. The nearest is a column of =REPT("█", 20*B2/MAX(B:B))'
            )
        if "scale" in condition or "icon" in condition:
            raise ValueError("Calc lets no program add scales or icons. The nearest is one rule for each colour")
        operator = choose("A conditional format", condition, _CONDITIONS)
        if not formats:
            raise TypeError("A conditional format needs a format, such as color='#FFC7CE' or bold=True")
        self._area._ask(
            "add_condition", operator=operator, look=look_of(formats), **_operands(self._area, condition, values)
        )

    def clear(self) -> None:
        self._area._ask("clear_conditions")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for rule in self._area._ask("conditions"):
            yield rule | {"operator": name_of(rule.get("operator"), _CONDITIONS) or "other"}

    def __len__(self) -> int:
        return len(self._area._ask("conditions"))

    def __repr__(self) -> str:
        return repr(list(self))


class Validation(Strict):
    def __init__(self, area: Area) -> None:
        self._area = area

    def set(self, type: str, *rule: Any, error: str | None = None, help: str | None = None) -> None:
        """The rule is a list's choices or their range, a custom formula, or an operator and its values."""
        fields: dict[str, object] = {"type": choose("Validation", type, _VALIDITIES), "operator": 0}
        if type in ("list", "custom") and len(rule) == 1:
            fields["operator"] = _CONDITIONS["==" if type == "list" else "formula"]
            if isinstance(rule[0], Area):
                fields["first"] = "=" + rule[0].get_address(include_sheetname=True)
            elif isinstance(rule[0], str):
                if not rule[0].startswith("="):
                    raise ValueError("Give a list of choices, a range, or a formula that starts with =")
                fields["first"] = rule[0]
            else:
                fields["choices"] = list(rule[0])
        elif type != "any":
            if type in ("list", "custom") or not rule:
                raise TypeError("Write it like set('list', ['a', 'b']) or set('whole', 'between', 1, 9)")
            fields["operator"] = choose("Validation", rule[0], _COMPARISONS)
            fields |= _operands(self._area, rule[0], rule[1:])
        self._area._ask("set_validity", error=error, help=help, **fields)

    def clear(self) -> None:
        self.set("any")

    @property
    def rule(self) -> dict[str, Any] | None:
        """That of the first cell."""
        rule = self._area._ask("validity")
        names = {"type": name_of(rule["type"], _VALIDITIES), "operator": name_of(rule["operator"], _CONDITIONS)}
        return {**rule, **names} if rule["type"] else None
