"""Names that share objects are held and copied together, as a group, so that an alias stays one."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pyforcalc.run.notebook.checksums import checksum_of
from pyforcalc.run.notebook.snapshots import Contents, Values, capture

# The name under which an object cell holds its value.
OBJECT = "<object>"


class Recipe:
    """What it takes to run a cell again with the same outcome. `sources` has the names that it took from each group."""

    def __init__(self, run: Callable[[dict[str, Any]], object], entropy: bytes) -> None:
        self.run = run
        self.entropy = entropy
        self.sources: dict[Group, list[str]] = {}
        self.ready: Values = {}
        self.seconds = 0.0
        self.groups: weakref.WeakSet[Group] = weakref.WeakSet()


class Group:
    """A name that the contents lack was deleted. Contents that were used up or dropped are made again by the recipe."""

    def __init__(self, names: Iterable[str], contents: Contents, recipe: Recipe | None) -> None:
        self.names = sorted(names)
        self.contents: Contents | None = contents
        self.needs = contents.needs
        self.size = sum(len(piece.content) for piece in contents.pieces)
        self.checksum = checksum_of(contents)
        self.may_copy = True
        self.is_superseded = False
        # Constants are never made again, and a recipe keeps all of its cell's arguments alive.
        self.recipe = None if type(contents) is Contents else recipe
        if self.recipe:
            self.recipe.groups.add(self)


def values_of(names: Iterable[str], namespace: Mapping[str, object]) -> Values:
    return {name: namespace[name] for name in names if name in namespace}


def regroup(
    written: set[str],
    unchanged: list[tuple[list[str], dict[int, object]]],
    namespace: Mapping[str, object],
    recipe: Recipe,
    most_bytes: float = math.inf,
) -> list[Group]:
    """The groups of the `written` names. Names that were only read, with their objects, join those that share any."""
    alone: dict[str, Contents] = {}
    units = list(unchanged)
    for name in sorted(written):
        objects: dict[int, object] = {}
        alone[name] = capture(values_of([name], namespace), objects, most_bytes=most_bytes)
        units.append(([name], objects))
    groups = []
    for members in _connected([objects for _, objects in units]):
        if len(members) > 1:
            names = sorted({name for member in members for name in units[member][0]})
            groups.append(Group(names, capture(values_of(names, namespace)), recipe))
        elif members[0] >= len(unchanged):
            (name,) = units[members[0]][0]
            groups.append(Group([name], alone[name], recipe))
    return groups


def _connected(units: list[dict[int, object]]) -> list[list[int]]:
    """The positions of the units, gathered by the objects that they have in common."""
    clusters: list[tuple[list[int], set[int]]] = []
    everything: set[int] = set()
    for position, objects in enumerate(units):
        members, ids = [position], set(objects)
        if not everything.isdisjoint(ids):
            for cluster in [cluster for cluster in clusters if not cluster[1].isdisjoint(ids)]:
                clusters.remove(cluster)
                members += cluster[0]
                ids |= cluster[1]
        everything.update(objects)
        clusters.append((members, ids))
    return [members for members, _ in clusters]
