"""One run of a cell: its names go into the script's own namespace, where every function looks, and out again."""

from __future__ import annotations

import builtins
from contextlib import ExitStack
from typing import Any

from pyforcalc.errors import CalcError
from pyforcalc.run import script
from pyforcalc.run.notebook.definitions import install, state_of
from pyforcalc.run.notebook.groups import Group, Recipe, regroup, values_of
from pyforcalc.run.notebook.kinds import are_constant
from pyforcalc.run.notebook.seeds import RANDOM, Draws
from pyforcalc.run.notebook.settings import SETTINGS, Overrides
from pyforcalc.run.notebook.snapshots import Contents, Original, States, Values, capture

Taken = tuple[Contents, Values, States]
_MISSING = object()
_UNBOUND = object()


def display(*values: object, **options: object) -> None:
    for value in values:
        print(value)


_BASE = {"__name__": "__main__", "__builtins__": builtins, "CalcError": CalcError, "display": display}


class Loan(ExitStack):
    """Definitions in the state that some cell left them in. Closing it puts back what they were before."""

    def __init__(self) -> None:
        super().__init__()
        self._installed: set[int] = set()

    def keep_namespace(self) -> None:
        self.callback(_replace, script.current.namespace, script.current.namespace.copy())

    def install(self, contents: Contents, states: States) -> None:
        for definition, state in states:
            if id(definition) not in self._installed:
                self._installed.add(id(definition))
                self.callback(install, definition, state_of(definition))
                install(definition, state)
        # What a cached function remembers may come from other values of its globals.
        for cache in contents.caches:
            cache.cache_clear()
            self.callback(cache.cache_clear)


class Stage(Loan):
    """`taken` has the values of each of the recipe's sources."""

    def __init__(self, recipe: Recipe, taken: dict[Group, Taken]) -> None:
        super().__init__()
        self._recipe = recipe
        self._taken = taken
        self._before: dict[Group, Contents] = {}
        self.namespace = script.current.namespace

    def set_up(self) -> None:
        self.keep_namespace()
        self._start: dict[str, Any] = {**_BASE, **self._recipe.ready}
        for group, (contents, values, states) in self._taken.items():
            self._start.update(values_of(self._recipe.sources[group], values))
            self.install(contents, states)
        self.draws = self.enter_context(Draws(self._start.pop(RANDOM, script.current.seeds), self._recipe.entropy))
        self._overrides = self.enter_context(Overrides(self._start.pop(SETTINGS, {})))
        _replace(self.namespace, self._start)
        for figure in self._figures():
            figure.stale = False

    def watch(self, binds: set[str], changes: set[str]) -> None:
        """Notes how the sources are now, except those that count as written anyway."""
        for group, names in self._recipe.sources.items():
            contents = self._taken[group][0]
            is_written = isinstance(contents, Original) or binds.issuperset(names) or not changes.isdisjoint(names)
            if not is_written:
                self._before[group] = capture(values_of(names, self._start), is_to_compare=True)

    def mark_unbound(self, names: set[str]) -> None:
        """Without a mark, a name that was never bound would look like one that was bound and then deleted."""
        self.namespace.update(dict.fromkeys(names, _UNBOUND))

    def take_unbound(self) -> set[str]:
        """Removes the marks that the code has left in place, and gives their names."""
        names = {name for name, value in self.namespace.items() if value is _UNBOUND}
        for name in names:
            del self.namespace[name]
        return names

    def redrawn_figure(self) -> object:
        """A figure of an earlier cell that this one drew on."""
        return next((figure for figure in self._figures() if figure.stale), None)

    def written_groups(self, declared: set[str]) -> list[Group]:
        rebound = {
            name
            for name in self.namespace.keys() | self._start.keys()
            if _is_variable(name) and self.namespace.get(name, _MISSING) is not self._start.get(name, _MISSING)
        }
        written = declared | rebound
        # Listing a value's objects takes long, and is only needed if something else could hold one of them.
        changeable = [each for each in self._taken.values() if not are_constant(each[1].values())]
        may_share = len(changeable) > 1 or not are_constant(values_of(written, self.namespace).values())
        unchanged = []
        for group, names in self._recipe.sources.items():
            values, before = values_of(names, self._start), self._before.get(group)
            if before and before.is_like(capture(values, is_to_compare=True)):
                if may_share and (kept := [name for name in names if name not in written]):
                    objects: dict[int, object] = {}
                    capture(values, objects)
                    unchanged.append((kept, objects))
            else:
                written.update(names)
        groups = regroup(written, unchanged, self.namespace, self._recipe)
        for name, state in ((RANDOM, self.draws.outcome()[1]), (SETTINGS, self._overrides.outcome())):
            if state is not None:
                groups.append(Group([name], Contents({name: state}), None))
        return groups

    def _figures(self) -> list[Any]:
        return [figure for each, _, _ in self._taken.values() if isinstance(each, Original) for figure in each.figures]


def _is_variable(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not (name.startswith("__") and name.endswith("__"))


def _replace(namespace: dict[str, Any], names: dict[str, Any]) -> None:
    namespace.clear()
    namespace.update(names)
