"""Which versions an install tries to keep, and what it tells the user of those that it couldn't."""

from __future__ import annotations

import re

from pyforcalc.packages.present import Distributions, missing, name_in, needs_met
from pyforcalc.packages.versions import is_readable, satisfies

# A package describes itself, and a file of constraints can hold options too.
_PIN = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*==[a-z0-9.!]+(\+[a-z0-9]+([._-][a-z0-9]+)*)?")


def pins_of(distributions: Distributions, requirements: list[str]) -> dict[str, str]:
    """By name, as in "numpy==1.24.2". A version that the requirements rule out has none."""
    ruled_out = set(map(name_in, missing(requirements, distributions)))
    pins = {
        name: f"{name}=={each.version.lower()}" for name, each in distributions.items() if is_readable(each.version)
    }
    return {name: pin for name, pin in pins.items() if name not in ruled_out and _PIN.fullmatch(pin)}


def pins_to_try(of_python: dict[str, str], earlier: dict[str, str], is_shared: bool) -> list[list[str]]:
    """From the strictest. What all workbooks get may never hide a package that Python has."""
    tries = [{**earlier, **of_python}, of_python] if is_shared else [{**of_python, **earlier}, of_python, earlier, {}]
    return [list(pins) for pins in dict.fromkeys(tuple(sorted(each.values())) for each in tries)]


def describe_changes(installed: Distributions, present: Distributions, earlier: Distributions) -> list[str]:
    before, after = {**present, **earlier}, {**present, **installed}
    changed = {name for name in before.keys() & after.keys() if before[name].version != after[name].version}
    lines = [
        f"{name} {after[name].version} {'replaces' if name in earlier else 'hides'} {name} {before[name].version}."
        for name in sorted(changed)
    ]
    # The tools look only at the packages that the list leads to.
    for name in sorted(present.keys() - installed.keys()):
        lines += [
            f"{name} {present[name].version} needs {need.name}{need.limits}, and may no longer work."
            for need in needs_met(present[name], present)
            if need.name in changed and not need.condition and not satisfies(after[need.name].version, need.limits)
        ]
    return lines
