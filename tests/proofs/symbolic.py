"""Runs ordinary Python on unknown integers. A comparison that can go both ways splits the run; every path is run."""

import inspect
import operator

import z3

# For one query. It counts z3's steps and not seconds, so a verdict is the same on any machine.
RESOURCE_LIMIT = 2_000_000


class Path:
    """`turns` are the outcomes of the first comparisons; each turn not taken after them is added to `untried`."""

    def __init__(self, turns, untried, limit):
        self.turns, self.untried, self.limit = turns, untried, limit
        self.facts = []

    def solver_with(self, *conditions):
        solver = z3.SimpleSolver()  # The default one switches tactics by the clock.
        solver.set("rlimit", self.limit)
        solver.add(*self.facts, *conditions)
        return solver

    def decide(self, condition):
        if len(self.facts) == len(self.turns):
            # A side that z3 can't rule out is taken.
            may_hold = self.solver_with(condition).check() != z3.unsat
            if may_hold and self.solver_with(z3.Not(condition)).check() != z3.unsat:
                self.untried.append([*self.turns, False])
            self.turns.append(may_hold)
        holds = self.turns[len(self.facts)]
        self.facts.append(condition if holds else z3.Not(condition))
        return holds


def _lifted(operation):
    def method(self, other):
        term = operation(self.term, other.term if isinstance(other, Integer) else z3.IntVal(operator.index(other)))
        return self.path.decide(term) if z3.is_bool(term) else Integer(self.path, term)

    return method


class Integer:
    """Stands in for int. An operation that it lacks raises, which fails the proof."""

    def __init__(self, path, term):
        self.path, self.term = path, term

    __add__ = __radd__ = _lifted(operator.add)
    __mul__ = __rmul__ = _lifted(operator.mul)
    __eq__, __ne__ = _lifted(operator.eq), _lifted(operator.ne)
    __lt__, __le__ = _lifted(operator.lt), _lifted(operator.le)
    __gt__, __ge__ = _lifted(operator.gt), _lifted(operator.ge)

    def __bool__(self):
        return self != 0

    def __neg__(self):
        return self * -1

    def __and__(self, mask):
        assert mask >= 0 and mask & (mask + 1) == 0, "only a mask of low bits is modelled"
        return Integer(self.path, self.term % (mask + 1))

    def __index__(self):
        for value in range(64):
            if self == value:
                return value
        raise OverflowError("only a small number can be made concrete")


def prove(claim, limit=RESOURCE_LIMIT):
    """Proved if no integers make `claim` return false or raise."""
    verdict, paths, untried = "proved", 0, [[]]
    while untried:
        path = Path(untried.pop(), untried, limit)
        paths += 1
        unknowns = {name: z3.Int(name) for name in inspect.signature(claim).parameters}
        try:
            if claim(*(Integer(path, term) for term in unknowns.values())):
                continue
            failure = "false"
        except Exception as error:
            failure = repr(error)
        solver = path.solver_with()
        reachable = solver.check()
        if reachable == z3.sat:
            values = [f"{name}={solver.model().eval(term, True)}" for name, term in unknowns.items()]
            return {"verdict": "refuted", "paths": paths, "counterexample": ", ".join([failure, *values])}
        if reachable == z3.unknown:
            verdict = "undecided"
    return {"verdict": verdict, "paths": paths, "counterexample": None}
