"""Shortens a script that fails."""

import time


def shrink(script, failing_part, suspects, seconds):
    """Leaves out steps until no single one can go, or the time is up.

    `failing_part(steps)` gives the steps that were played up to the same fault, or None if it didn't show. Each try
    takes seconds, so the likeliest come first: the formulas whose tags aren't in `suspects`, then whole kinds of step.
    """
    deadline = time.monotonic() + seconds

    def attempt(steps):
        nonlocal script
        if len(steps) < len(script) and time.monotonic() < deadline:
            script = failing_part(steps) or script

    def name(step):
        return step.split()[0]

    attempt([step for step in script[:-1] if name(step) != "enter" or int(step.split()[3]) in suspects] + script[-1:])
    attempt([step for step in script[:-1] if name(step) in ("enter", "share")] + script[-1:])
    for kind in sorted(set(map(name, script)) - {"enter"}):
        attempt([step for step in script[:-1] if name(step) != kind] + script[-1:])
    size = max(1, len(script) // 4)
    while True:
        length = end = len(script)
        while end > 0:
            start = max(0, end - size)
            attempt(script[:start] + script[end:])
            end = min(start, len(script))
        if size == 1 and len(script) == length:
            return script
        size = max(1, size // 2)
