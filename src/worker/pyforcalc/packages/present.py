"""What is installed, by the packages' own descriptions. None of their code runs."""

from __future__ import annotations

import re
from importlib import metadata
from typing import NamedTuple

from pyforcalc.packages.versions import satisfies

Distributions = dict[str, metadata.Distribution]

_NEED = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?([^;@]*)(;.*)?")
_LIMIT = re.compile(r"[=!]=[\d.]+\*|([=!~<>]=|[<>])\d[\w.!+]*")


class Need(NamedTuple):
    name: str
    limits: str  # ">=1.19,<1.27", or empty
    condition: str  # "; python_version < '3.10'", or empty


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def distributions_in(path: list[str]) -> Distributions:
    """By canonical name. Of two with one name it gives the one that Python would import."""
    found: Distributions = {}
    for distribution in metadata.distributions(path=path):
        try:
            name, version = distribution.metadata["Name"], distribution.metadata["Version"]
        except (OSError, ValueError, KeyError, TypeError):
            continue  # Broken installs leave such folders behind.
        if name and version:
            found.setdefault(_canonical(name), distribution)
    return found


def needs_met(distribution: metadata.Distribution, present: Distributions) -> list[Need]:
    """Its other needs are met under whatever names and versions its own installer used, or were broken before."""
    needs = [
        Need(_canonical(parts[1]), re.sub(r"[\s()]", "", parts[2]), parts[3] or "")
        for text in distribution.requires or []
        if "extra ==" not in text and (parts := _NEED.fullmatch(text))
    ]
    return [
        need
        for need in needs
        if all(_LIMIT.fullmatch(limit) for limit in need.limits.split(",") if need.limits)
        and need.name in present
        and satisfies(present[need.name].version, need.limits)
    ]


def name_in(requirement: str) -> str:
    return re.split(r"[=!~<>]", requirement)[0]


def missing(requirements: list[str], present: Distributions) -> list[str]:
    def is_met(requirement: str) -> bool:
        name = name_in(requirement)
        return name in present and satisfies(present[name].version, requirement.removeprefix(name))

    return [requirement for requirement in requirements if not is_met(requirement)]
