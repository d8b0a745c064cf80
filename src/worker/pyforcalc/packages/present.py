"""What is installed, by the packages' own descriptions. None of their code runs."""

from __future__ import annotations

import re
from importlib import metadata

from pyforcalc.packages.versions import satisfies


def distributions_in(path: list[str]) -> dict[str, metadata.Distribution]:
    """By canonical name. Of two with one name it gives the one that Python would import."""
    found: dict[str, metadata.Distribution] = {}
    for distribution in metadata.distributions(path=path):
        try:
            name, version = distribution.metadata["Name"], distribution.metadata["Version"]
        except (OSError, ValueError, KeyError, TypeError):
            continue  # Broken installs leave such folders behind.
        if name and version:
            found.setdefault(re.sub(r"[-_.]+", "-", name).lower(), distribution)
    return found


def missing(requirements: list[str], path: list[str]) -> list[str]:
    present = distributions_in(path)

    def is_met(requirement: str) -> bool:
        name = re.split(r"[=!~<>]", requirement)[0]
        return name in present and satisfies(present[name].version, requirement.removeprefix(name))

    return [requirement for requirement in requirements if not is_met(requirement)]
