"""The harness finds planted faults, shrinks them, and owns up to what it can't reach."""

import pytest
from discovery import Unreached, contracted_names, resolve
from harness import Stress, corpus, envelopes_for

from pyforcalc.contracts import ensures, invariant, raises, requires
from pyforcalc.wire.envelopes import unpack_dataframe
from pyforcalc.wire.fields import WireError


@ensures(lambda result, number: result == number)
def wraps_at_32_bits(number: int):
    return number if number < 0 else number % 2**32


@raises(KeyError)
def takes_the_first(items: list[str]):
    return items[0]


@ensures(lambda result: result)
def forgets_nan(number: float):
    return number >= 0 or number < 0


@ensures(lambda result: result > 0)
def forgets_surrogates(text: str):
    return 1 + len(text.encode())


@ensures(lambda result: result > 0)
@raises(WireError)
def expects_rows(data: bytes):
    return unpack_dataframe(data).body.rows


@requires(lambda number: number > 0)
def needs_a_positive(number: int):
    return number


@raises(AssertionError)
def misuses_its_callee(number: int):
    return needs_a_positive(number)


@invariant(lambda self: self.count >= 0)
class Counter:
    def __init__(self, count: int):
        self.count = count

    def lower(self):
        self.count -= 1


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        (wraps_at_32_bits, ["postcondition"]),
        (takes_the_first, ["{'items': []}", "undeclared IndexError"]),
        (forgets_nan, ["nan(0x", "postcondition"]),
        (forgets_surrogates, ["\\ud", "undeclared UnicodeEncodeError"]),
        (expects_rows, ["postcondition"]),
        (misuses_its_callee, ["{'number': 0}", "precondition of needs_a_positive"]),
        (Counter, ["invariant of Counter.lower"]),
    ],
)
def test_a_planted_fault_is_found(subject, words):
    envelopes = envelopes_for(subject, corpus(26, 1)) if subject is expects_rows else ()
    counterexample = Stress(subject, envelopes).run(500, 1)
    assert all(word in counterexample for word in words), counterexample


def test_an_endless_loop_is_reported(monkeypatch):
    @raises()
    def spins(flag: bool):
        while True:
            pass

    monkeypatch.setattr("harness.ENDLESS_SECONDS", 0.05)
    assert Stress(spins).run(5, 1).endswith("spins(**{'flag': False}) doesn't end")


def test_inputs_that_miss_the_precondition_are_discarded_and_counted():
    stress = Stress(needs_a_positive)
    assert stress.run(50, 1) is None
    assert 0 < stress.discarded < stress.tried


def test_a_precondition_that_is_never_met_shows_in_the_counts():
    @requires(lambda flag: flag is None)
    def impossible(flag: bool):
        raise NotImplementedError

    stress = Stress(impossible)
    assert stress.run(5, 1) is None
    assert stress.discarded == stress.tried > 0


def test_what_cannot_be_tested_fails():
    @raises(ValueError)
    def always_refuses(number: int):
        raise ValueError

    @raises()
    def has_an_unknown_type(number: complex):
        return number

    @raises()
    def has_no_type(number):
        return number

    for subject in (always_refuses, has_an_unknown_type, has_no_type):
        with pytest.raises(Unreached):
            Stress(subject).run(5, 1)


def test_a_contract_inside_a_function_is_listed_and_unreached(tmp_path, monkeypatch):
    (tmp_path / "planted").mkdir()
    (tmp_path / "planted" / "hidden.py").write_text("def outer():\n    @raises()\n    def inner(): ...\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert list(contracted_names(tmp_path / "planted")) == ["hidden.outer.inner"]
    with pytest.raises(Unreached):
        resolve("hidden.outer.inner", "planted")
