"""Derives a stress test from a signature and a contract."""

import inspect
import signal
from contextlib import suppress
from functools import cache
from struct import pack

from discovery import Unreached, contracted_names, parameter_types, resolve
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from values import FLOATS, Discarded, Values

from pyforcalc.contracts import ContractViolation
from pyforcalc.wire import host_side, messages
from pyforcalc.wire.cells import FLOAT
from pyforcalc.wire.envelopes import Argument
from pyforcalc.wire.grid import grid_from_cells

ATTEMPTS = 10
# Of CPU time, for a call that should take a millisecond.
ENDLESS_SECONDS = 60
SETTINGS = settings(
    database=None,
    deadline=None,
    derandomize=False,
    report_multiple_bugs=False,
    phases=(Phase.generate, Phase.shrink),
    suppress_health_check=list(HealthCheck),
)


class Counterexample(Exception):
    pass


class Endless(BaseException):
    """Passes by the function's handlers, and by the shrinker, which would wait as long for each attempt."""


def _give_up(*_):
    raise Endless


class Stress:
    """The test of one function or class. `tried` counts inputs, and includes the `discarded`."""

    def __init__(self, subject, envelopes=()):
        self.subject, self.envelopes = subject, envelopes
        self.tried = self.discarded = 0
        self.results = set()  # whether each was something other than None or False
        self.outputs = set()  # those that were bytes

    def run(self, examples, seed_value):
        """Tries that many inputs that meet the precondition. Gives the shrunk counterexample, or None."""
        exercise = self._construct if isinstance(self.subject, type) else self._call
        # Starting an example costs Hypothesis more than the call, so a large budget puts several calls in each.
        batch = min(1 + examples // 200, 20)

        def test(data):
            for _ in range(batch):
                with suppress(Discarded):
                    exercise(Values(data.conjecture_data.draw, self.envelopes), self.subject)

        signal.signal(signal.SIGVTALRM, _give_up)
        try:
            # Later rounds make up for what was discarded.
            for round_number in range(ATTEMPTS):
                if (missing := examples - (self.tried - self.discarded)) > 0:
                    budget = settings(SETTINGS, max_examples=max(missing * (round_number + 1) // batch, 10))
                    seed(seed_value * ATTEMPTS + round_number)(budget(given(st.data())(test)))()
        except (Counterexample, Endless) as found:
            return found.args[0]
        if self.tried > self.discarded and not self.results:
            raise Unreached(f"{self.subject.__qualname__} never returned, so no postcondition was checked")
        return None

    def _discard(self):
        self.tried += 1
        self.discarded += 1

    def _arguments(self, values, function, known):
        """Takes the preconditions in turn, and for each draws the arguments that it adds until they meet it."""
        types, arguments = parameter_types(function), dict(known)
        for condition, names in [*_preconditions(function), (lambda *_: True, tuple(types))]:
            added = [name for name in types if name in names and name not in arguments]
            settled = list(arguments.values())
            for _ in range(ATTEMPTS if added else 1):
                values.earlier = settled.copy()
                for name in added:
                    arguments[name] = values.of(types[name])
                    values.earlier.append(arguments[name])
                try:
                    if condition(*map(arguments.get, names)):
                        break
                except Exception as error:
                    raise Counterexample(f"a precondition raised {error!r} on {_shown(arguments)}") from error
                self._discard()
            else:
                raise Discarded
        return arguments

    def _call(self, values, function, /, **known):
        arguments = self._arguments(values, function, known)
        self.tried += 1
        declared = function.__contract__.exceptions if hasattr(function, "__contract__") else ()
        signal.setitimer(signal.ITIMER_VIRTUAL, ENDLESS_SECONDS)
        try:
            result = function(**arguments)
        except Endless:
            raise Endless(f"{function.__qualname__}(**{_shown(arguments)}) doesn't end") from None
        except Exception as error:
            if isinstance(error, declared) and not isinstance(error, ContractViolation):
                return
            raise Counterexample(f"{function.__qualname__}(**{_shown(arguments)}): {error!r}") from error
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        self.results.add(result is not None and result is not False)
        if isinstance(result, bytes) and len(self.outputs) < 1000:
            self.outputs.add(result)

    def _construct(self, values, cls):
        """An invariant is the constructor's precondition, and each public method's duty."""
        fields = dict(list(parameter_types(cls.__init__).items())[1:])
        valid = values.of(cls)
        changed = values.pick([None, *fields])
        arguments = {
            name: getattr(valid, name) if name != changed and hasattr(valid, name) else values.of(kind)
            for name, kind in fields.items()
        }
        try:
            instance = cls(**arguments)
        except ContractViolation:
            self._discard()
            return
        except Exception as error:
            raise Counterexample(f"{cls.__qualname__}(**{_shown(arguments)}): {error!r}") from error
        self.tried += 1
        self.results.add(True)
        methods = [each for name, each in vars(cls).items() if inspect.isfunction(each) and not name.startswith("_")]
        for _ in range(values.below(4) if methods else 0):
            self._call(values, values.pick(methods), self=instance)


@cache
def _preconditions(function):
    conditions = function.__contract__.preconditions if hasattr(function, "__contract__") else []
    return [(condition, tuple(inspect.signature(condition).parameters)) for condition in conditions]


def _shown(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name!r}: {_shown(item)}" for name, item in value.items()) + "}"
    if isinstance(value, (list, tuple, memoryview)):
        return "[" + ", ".join(map(_shown, value)) + "]"
    if isinstance(value, float) and value != value:
        return f"nan(0x{pack('>d', value).hex()})"
    if fields := getattr(value, "__slots__", None) or getattr(value, "__dict__", None):
        return f"{type(value).__name__}(**{_shown({name: getattr(value, name) for name in fields})})"
    return ascii(value)


@cache
def corpus(examples, seed_value):
    """Valid envelopes, frames, headers and payloads: what every contracted writer gives."""
    found = set()
    for subject in map(resolve, contracted_names()):
        if subject.__annotations__.get("return") == "bytes" and not subject.__contract__.exceptions:
            stress = Stress(subject, [_shortest_first(found)] if found else ())
            stress.run(examples, seed_value)
            found |= stress.outputs
    # A call with one plain number has a reader of its own, and is too rare to come by chance.
    for size, number in enumerate(FLOATS):
        argument = Argument("", grid_from_cells(2, 1, 1, [(FLOAT, number)]))
        found.add(host_side.pack_call(size, -size, "x" * size, [argument], messages.Settings()))
    frames = [each for each in found if each.startswith(messages.MAGIC)]
    found.update(part for each in frames for part in (each[: messages.HEADER.size], each[messages.HEADER.size :]))
    return _shortest_first(found)


def _shortest_first(envelopes):
    return sorted(envelopes, key=lambda each: (len(each), each))


def envelopes_for(subject, everything):
    """The corpus, and for a reader of bytes, three shares of those that it takes."""
    if isinstance(subject, type) or list(parameter_types(subject).values()) != [bytes]:
        return [everything]
    taken = []
    for envelope in everything:
        with suppress(*subject.__contract__.exceptions):
            try:
                if subject.__contract__.accepts(envelope) and subject(envelope) not in (None, False):
                    taken.append(envelope)
            except ContractViolation:
                return [[envelope]]  # The stress test will report it.
    return [taken] * 3 * bool(taken) + [everything]
