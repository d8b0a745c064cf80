"""Contracts report what broke and where, and the codec carries them."""

import pytest

from pyforcalc.contracts import ContractViolation, ensures, raises, requires
from pyforcalc.wire import envelopes, grid, grid_codec, host_side, messages, policy


@requires(lambda number: number >= 0)
@ensures(lambda result, scale: result < 10 * scale)
@raises(KeyError)
def scaled(number, scale=2):
    if number == 3:
        raise KeyError(number)
    return 12 // (4 - number) * scale if number <= 4 else number * scale


def test_violations_name_function_condition_and_place():
    with pytest.raises(ContractViolation, match=r"precondition of scaled.*number >= 0.*test_contracts.py:9"):
        scaled(-1)
    with pytest.raises(ContractViolation, match=r"postcondition of scaled.*result < 10 \* scale.*test_contracts.py:10"):
        scaled(number=10)
    with pytest.raises(ContractViolation, match="scaled raised an undeclared ZeroDivisionError"):
        scaled(4)
    with pytest.raises(ContractViolation, match=r"invariant of Grid.*nbytes == 8.*grid.py:\d+"):
        grid.Grid(2, 2, 1, memoryview(bytes(8)).cast("d"), b"\0")


def test_kept_contract_changes_nothing():
    assert scaled(0) == 6
    with pytest.raises(KeyError):
        scaled(3)


def test_contract_is_on_the_function():
    contract = scaled.__contract__
    assert (contract.accepts(1), contract.accepts(-1), contract.exceptions) == (True, False, (KeyError,))


@pytest.mark.parametrize("module", [envelopes, grid, grid_codec, host_side, messages, policy])
def test_codec_functions_have_contracts(module):
    prefixes = ("pack_", "unpack_", "is_", "cell_count", "choose_", "column_kinds", "settle_")
    functions = {name: value for name, value in vars(module).items() if name.startswith(prefixes)}
    functions.pop("is_envelope", None)
    assert functions
    assert [name for name, function in functions.items() if not hasattr(function, "__contract__")] == []
