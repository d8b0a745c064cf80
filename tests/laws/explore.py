"""Checks the laws on random workbooks in a real office. docs/internals/verification.md describes it."""

import argparse
import contextlib
import os
import queue
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from harness import OXT, create_profile
from model import Violation
from notebook_session import NotebookSession
from session import FaultOfCalc, Offices, Session
from shrink import shrink

PACKAGE = os.environ.get("PYFORCALC_TEST_LAWS_PACKAGE", "dev")
STEPS_IN_A_WORKBOOK = 80
PATIENCE_SECONDS = float(os.environ.get("PYFORCALC_TEST_LAWS_PATIENCE", 5))
PATIENCE_WHILE_SHRINKING = 1
FEATURES = list(dict.fromkeys([*Session.chooser.features, *NotebookSession.chooser.features]))


@dataclass
class Failure:
    seed: int
    script: list
    violation: Violation

    def __str__(self):
        """A script that --replay takes."""
        comments = [f"# {line}" for line in f"Seed {self.seed}: {self.violation}".splitlines()]
        return "\n".join([*comments, *self.script, ""])


@dataclass
class Outcome:
    steps: Counter = field(default_factory=Counter)
    failures: list = field(default_factory=list)


@contextlib.contextmanager
def office_pairs(count):
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        profiles = create_profile(Path(folder) / "ours", OXT[PACKAGE]), create_profile(Path(folder) / "plain")
        yield [stack.enter_context(contextlib.closing(Offices(*profiles))) for _ in range(count)]


def attempt(kind, offices, steps_for, patience=PATIENCE_SECONDS):
    """Plays `steps_for(session)` in a new session of this kind. Returns the steps that fitted, and any violation."""
    session = kind(offices, patience)
    try:
        with session:
            for step in steps_for(session):
                session.play(step)
            session.play("pause")  # for what follows the last step late
    except Violation as violation:
        violation.suspects = session.tags_behind(violation)
        return session.script, violation
    except FaultOfCalc as fault:
        print(f"Calc crashed without the extension, which ends this workbook. {fault}", flush=True)
    return session.script[:-1], None


def random_steps(seed, count, without):
    def steps_for(session):
        chooser = session.chooser(seed, without)
        while len(session.script) < count:
            yield chooser.next_step(session.model)

    return steps_for


def shorten(kind, offices, failure, seconds):
    def failing_part(steps):
        played, violation = attempt(kind, offices, lambda _: steps, PATIENCE_WHILE_SHRINKING)
        if not violation or violation.what != failure.violation.what:
            return None
        failure.script, failure.violation = [step for step in played if step != "pause"], violation
        return failure.script

    shrink(failure.script, failing_part, failure.violation.suspects, seconds)


def explore(
    pairs, seed, steps, without=(), most_failures=1, shrink_seconds=120, report=lambda failure: None, kind=Session
):
    """Workbook n has the seed `seed + n`, so each can be made again alone."""
    outcome = Outcome()
    idle = queue.SimpleQueue()
    for offices in pairs:
        idle.put(offices)

    def try_workbook(start):
        if len(outcome.failures) >= most_failures:
            return []
        own_seed, offices = seed + start // STEPS_IN_A_WORKBOOK, idle.get()
        try:
            played, violation = attempt(
                kind, offices, random_steps(own_seed, min(STEPS_IN_A_WORKBOOK, steps - start), without)
            )
            if violation:
                outcome.failures.append(failure := Failure(own_seed, played, violation))
                shorten(kind, offices, failure, shrink_seconds)
                report(failure)
        finally:
            idle.put(offices)
        return played

    with ThreadPoolExecutor(len(pairs)) as pool:
        for played in pool.map(try_workbook, range(0, steps, STEPS_IN_A_WORKBOOK)):
            outcome.steps.update(step.split()[0] for step in played)
    return outcome


def replay(offices, text, kind=Session):
    steps = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return attempt(kind, offices, lambda _: steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--notebooks",
        dest="kind",
        action="store_const",
        const=NotebookSession,
        default=Session,
        help="Python cells, against plain Python",
    )
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--offices", type=int, default=4, help="how many work at once, each with a twin")
    parser.add_argument("--without", nargs="+", default=[], choices=FEATURES, metavar="NAME", help=" ".join(FEATURES))
    parser.add_argument("--only", nargs="+", default=FEATURES, choices=FEATURES, metavar="NAME", help="the reverse")
    parser.add_argument("--failures", type=int, default=1, help="start no workbook after this many have failed")
    parser.add_argument("--shrink", type=float, default=120, metavar="SECONDS", help="for each failure")
    parser.add_argument("--replay", nargs="+", type=Path, metavar="SCRIPT", help="play these instead")
    options = parser.parse_args()
    started = time.monotonic()
    with office_pairs(1 if options.replay else options.offices) as pairs:
        if options.replay:
            has_failed = False
            for path in options.replay:
                played, violation = replay(pairs[0], path.read_text(), options.kind)
                print(f"{path}: after {len(played)} steps, {violation or 'the laws hold'}", flush=True)
                has_failed |= violation is not None
            return int(has_failed)
        outcome = explore(
            pairs,
            options.seed,
            options.steps,
            set(FEATURES) - set(options.only) | set(options.without),
            options.failures,
            options.shrink,
            lambda failure: print(failure, flush=True),
            options.kind,
        )
    print(
        f"{sum(outcome.steps.values()):,} steps in {time.monotonic() - started:.0f} s, {len(outcome.failures)} failed"
    )
    print(", ".join(f"{name} {count}" for name, count in outcome.steps.most_common()))
    return int(bool(outcome.failures))


if __name__ == "__main__":
    sys.exit(main())
