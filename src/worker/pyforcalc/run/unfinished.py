"""Notes a last expression that is a step short of what its writer wants to see."""

from __future__ import annotations

import ast

from pyforcalc.notes import note
from pyforcalc.run.quiet_parse import last_expression_of


def note_unfinished(source: str, value: object) -> None:
    """`value` is a method, a grouping or None. Assigned to a name, each of them is as it should be."""
    last = last_expression_of(source)
    if value is None:
        if isinstance(last, ast.Call) and getattr(last.func, "attr", "") == "info" and not last.args:
            note("info() only prints, so the cell is blank. For cells, write .dtypes, .count() or .describe().")
    elif callable(value):
        if isinstance(last, ast.Attribute):
            note(f"The result is the method {last.attr} itself. To call it, write {last.attr}().")
    elif last and str(type(value).__module__).startswith("pandas."):
        note(f"The result is a {type(value).__name__}, which has no values yet. Add a step such as .sum().")
