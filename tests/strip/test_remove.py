import traceback

import pytest

from strip.remove import without_contracts

# Lines marked with `-` must become blank; all others must stay as they are.
MARKED = '''\
  """Mentions @requires(x), and holds a form feed \f and a line separator \u2028."""
  import functools
- from pyforcalc.contracts import (
-     ensures, invariant, raises, requires,
- )
- @functools.cache
- def _contract_is_even(number):
-     # Half of them are.
-     return number % 2 == 0
  # A comment that stays.
- @requires(lambda number: _contract_is_even(number))  # why
  @functools.cache
- @ensures(
-     lambda result: result != "é)",
- )
- @(
-     raises(ZeroDivisionError)
- )
  def invert(number):
      return 1 / number
- @invariant(lambda self: True)
  class Counter:
-     @requires(lambda self: True)
      async def count(self):
-         @ensures(lambda result: True)
          def nested():
              return "@ensures(x)"
'''
LINES = MARKED.split("\n")
SOURCE = "\n".join(line[2:] for line in LINES)


def test_contracts_become_blank_lines():
    assert without_contracts(SOURCE).split("\n") == ["" if line[:1] == "-" else line[2:] for line in LINES]


def test_a_traceback_names_the_same_line_as_the_source():
    namespace = {}
    exec(without_contracts(SOURCE), namespace)
    assert namespace["invert"](4) == 0.25
    with pytest.raises(ZeroDivisionError) as caught:
        namespace["invert"](0)
    assert LINES[traceback.extract_tb(caught.tb)[-1].lineno - 1].strip() == "return 1 / number"


def test_other_code_on_a_contract_line_is_refused_not_lost():
    with pytest.raises(ValueError, match="line 1"):
        without_contracts("from pyforcalc.contracts import requires; limit = 5\n")
