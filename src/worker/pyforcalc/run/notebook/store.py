"""Hands out the contents of groups. What was used up, or dropped to save memory, is made again by its cell."""

from __future__ import annotations

import io
import sys
from collections.abc import Collection
from contextlib import redirect_stderr, redirect_stdout
from weakref import WeakKeyDictionary

from pyforcalc import notes
from pyforcalc.errors import Refusal
from pyforcalc.run.notebook.checksums import checksum_of
from pyforcalc.run.notebook.groups import OBJECT, Group, Recipe, values_of
from pyforcalc.run.notebook.snapshots import Original, Snapshot, capture
from pyforcalc.run.notebook.stage import Stage, Taken

# Versions that a later cell has replaced may take this much, or as much as a few of the largest.
BUDGET_BYTES = 64 << 20
_VERSIONS_IN_BUDGET = 4
_SMALLEST_TO_DROP = 16 << 10
# Making a version again counts towards a call's time limit.
_LONGEST_REMAKE_SECONDS = 3


class Store:
    def __init__(self) -> None:
        # The least recently used come first.
        self._superseded: WeakKeyDictionary[Group, None] = WeakKeyDictionary()

    def take(self, groups: Collection[Group]) -> dict[Group, Taken]:
        """A private version of each."""
        # Each entry is a group to make again, and no recursion, since a chain of cells can be long.
        pending: list[Group] = []
        while True:
            wanted = _sources_of(pending[-1]) if pending else groups
            if missing := next((group for group in wanted if group.contents is None), None):
                pending.append(missing)
            elif (taken := self._try_to_take(wanted)) is None:
                continue
            elif not pending:
                return taken
            else:
                self._remake(pending.pop(), taken)
                self.trim({*groups, *(source for group in pending for source in _sources_of(group))})

    def supersede(self, group: Group) -> None:
        """A cell that took no large value may have read a file or a server, and so is not run again to save memory."""
        if group.size >= _SMALLEST_TO_DROP and any(each.size >= _SMALLEST_TO_DROP for each in _sources_of(group)):
            group.is_superseded = True
            self._superseded[group] = None

    def trim(self, spared: Collection[Group] = ()) -> None:
        groups = [group for group in self._superseded if group.contents]
        budget = max([BUDGET_BYTES, *(_VERSIONS_IN_BUDGET * group.size for group in groups)])
        counted: set[object] = set()
        excess = []
        size = 0
        for group in reversed(groups):
            pieces = set(group.contents.pieces if group.contents else ()) - counted
            counted |= pieces
            size += sum(len(piece.content) for piece in pieces)
            if size > budget and group not in spared:
                excess.append(group)
        for group in reversed(excess):
            del self._superseded[group]
            if _seconds_to_remake(group) < _LONGEST_REMAKE_SECONDS:
                group.contents = None

    def _try_to_take(self, groups: Collection[Group]) -> dict[Group, Taken] | None:
        taken = {}
        for group in groups:
            assert group.contents
            try:
                taken[group] = group.contents, *group.contents.take()
            except MemoryError:
                raise
            except Exception:
                # Some objects can be pickled but not read back. From now on, readers get the original.
                group.contents, group.may_copy = None, False
                return None
        for group in groups:
            if isinstance(group.contents, Original):
                group.contents = None
            elif group in self._superseded:
                self._superseded[group] = self._superseded.pop(group)
        return taken

    def _remake(self, wanted: Group, taken: dict[Group, Taken]) -> None:
        recipe = wanted.recipe
        assert recipe
        earlier_notes = notes.pending.copy()
        with Stage(recipe, taken) as stage:
            stage.set_up()
            stage.namespace[OBJECT] = _run_quietly(recipe, stage, wanted)
            notes.pending[:] = earlier_notes
            # The object may be one of the variables too, and only one reader can have an original.
            variables = [group for group in recipe.groups if OBJECT not in group.names]
            for group in [wanted] if OBJECT in wanted.names else variables:
                if group.contents is None:
                    self._refill(group, stage)

    def _refill(self, group: Group, stage: Stage) -> None:
        group.contents = capture(values_of(group.names, stage.namespace), may_copy=group.may_copy)
        if group.is_superseded:
            self._superseded[group] = None
            if isinstance(group.contents, Snapshot) and checksum_of(group.contents) != group.checksum:
                notes.note(
                    f"To save memory, {_describe(group)} was dropped and its cell run again, which gave another value."
                    " Recalculate hard to make the cells agree."
                )


def _run_quietly(recipe: Recipe, stage: Stage, wanted: Group) -> object:
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return recipe.run(stage.namespace)
    except MemoryError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise Refusal(f"The code that makes {_describe(wanted)} had to run again, and failed: {cause}") from None
    finally:
        if "matplotlib.pyplot" in sys.modules:
            sys.modules["matplotlib.pyplot"].close("all")


def _describe(group: Group) -> str:
    return "an object" if OBJECT in group.names else ", ".join(group.names)


def _sources_of(group: Group) -> Collection[Group]:
    return group.recipe.sources if group.recipe else ()


def _seconds_to_remake(group: Group) -> float:
    recipes = set()
    pending = [group]
    while pending:
        if (recipe := pending.pop().recipe) and recipe not in recipes:
            recipes.add(recipe)
            pending += [source for source in recipe.sources if source.contents is None]
    return sum(recipe.seconds for recipe in recipes)
