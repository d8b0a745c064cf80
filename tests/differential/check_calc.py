"""A sample through a real Calc."""

import properties
import strategies as some
from search import EXAMPLES


def test_form_never_shows_in_calc(holds):
    holds(properties.form_never_shows_in_calc, {"grid": some.sheet_grids}, examples=min(EXAMPLES // 4 + 1, 100))
