"""Runs Python cells, and holds what each leaves for the later ones."""

from __future__ import annotations

import builtins
import math
import re
import sys
import time
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from pyforcalc.convert.pictures import drawn_figure
from pyforcalc.convert.recognize import is_a
from pyforcalc.errors import Refusal
from pyforcalc.notes import note
from pyforcalc.run import script
from pyforcalc.run.excel import hooks
from pyforcalc.run.excel.shown_images import take_shown_image
from pyforcalc.run.notebook import kinds
from pyforcalc.run.notebook.cell_code import MARK, QUERY, CellCode
from pyforcalc.run.notebook.descriptions import variable_remarks
from pyforcalc.run.notebook.groups import OBJECT, Group, Recipe, regroup, values_of
from pyforcalc.run.notebook.names import ANY_NAME
from pyforcalc.run.notebook.seeds import RANDOM, new_entropy
from pyforcalc.run.notebook.settings import EXCEL_HOOKS, SETTINGS
from pyforcalc.run.notebook.snapshots import Original, TooLarge, capture
from pyforcalc.run.notebook.stage import Loan, Stage
from pyforcalc.run.notebook.store import Store
from pyforcalc.run.preview import label_of, preview_of, shows_as_itself
from pyforcalc.run.program import READY_MODULES
from pyforcalc.run.review import review_cell
from pyforcalc.wire.envelopes import Argument
from pyforcalc.wire.grid import Grid, grid_from_cells

Shown = TypeVar("Shown")

# Larger values of the script are not copied until a Python cell is there to need them.
_MOST_BYTES_COPIED_AHEAD = 8 << 20
_NOT_GIVEN = object()


class Arguments:
    """What one cell's calls of `xl` read. An item is a range, another cell's object, or a way to copy one of `PY`."""

    def __init__(self, notebook: Notebook, roles: list[list[str]], items: list[Any], null_date: int) -> None:
        # Code objects hold this one, and Python doesn't collect a cycle that runs through code.
        self._notebook: Notebook = weakref.proxy(notebook)
        self._roles = roles
        self.items = items
        self._null_date = null_date

    def xl(self, reference: str, headers: Any = _NOT_GIVEN, tidy: Any = _NOT_GIVEN, **keywords: Any) -> object:
        if reference.startswith(QUERY):
            raise Refusal(
                f"The Power Query source {reference.removeprefix(QUERY)!r} isn't loaded to a table, so the file lacks"
                " its rows. Load it to a table in Excel, or put the rows on a sheet and read them with xl"
            )
        found = MARK.match(reference)
        if not found or int(found[1]) > len(self.items):
            raise Refusal("The formula lacks a reference that its code uses. Enter the code again")
        position, tail = int(found[1]) - 1, reference[found.end() :]
        item = self.items[position]
        if isinstance(item, Argument):
            # The host would put the running cell's address in the place of another cell's mark.
            mark = found[0] if self._notebook.arguments is self else "the reference in another cell's function"
            switches = {"headers": headers, "tidy": tidy}
            given = {name: value for name, value in switches.items() if value is not _NOT_GIVEN}
            if keywords or script.current.follows_excel or hooks.chosen != hooks.DEFAULTS:
                from pyforcalc.run.excel.inputs import converted_xl_value

                return converted_xl_value(self._roles[position], item, self._null_date, mark, tail, given | keywords)
            from pyforcalc.convert.xl import xl_value

            return xl_value(self._roles[position], item, self._null_date, mark, tail, **given)
        return self._notebook.object_of(item) if isinstance(item, Group) else item()

    xl.__qualname__ = "xl"


class Notebook:
    """`remarks` gathers the lines for the reply, also those of a cell that fails."""

    def __init__(self, remarks: list[str]) -> None:
        self._remarks = remarks
        self._held: dict[bytes, dict[str, Group]] = {}
        self._store = Store()
        self._script_groups: dict[str, Group] | None = None
        self._loan = Loan()
        self._stage: Stage | None = None
        self._is_script_uncopied = False
        self.arguments: Arguments | None = None

    def copy_script_ahead(self) -> None:
        """Call it before other formulas can change the script's values."""
        try:
            self._script_groups = self._group_script(_MOST_BYTES_COPIED_AHEAD)
        except (TooLarge, Exception):
            # A workbook without Python cells must not fail for their sake.
            self._is_script_uncopied = True

    def release(self, handle: bytes) -> None:
        if self._held.pop(handle, None):
            kinds.forget_classes()

    def object_under(self, handle: bytes) -> Group | None:
        return self._held.get(handle, {}).get(OBJECT)

    def object_of(self, group: Group) -> object:
        contents, values, states = self._store.take([group])[group]
        (self._stage or self._loan).install(contents, states)
        return values[OBJECT]

    def lend(self, group: Group, keeps_names: bool) -> object:
        """An object for a formula that is no Python cell. Its functions find their globals until `end_call`."""
        contents, values, states = self._store.take([group])[group]
        self._loan.install(contents, states)
        namespace = script.current.namespace
        for name in values.keys() - {OBJECT} - (namespace.keys() if keeps_names else set()):
            if name in namespace:
                self._loan.callback(namespace.__setitem__, name, namespace[name])
            else:
                self._loan.callback(namespace.pop, name, None)
            namespace[name] = values[name]
        return values[OBJECT]

    def end_call(self) -> None:
        """Puts back what the call found. It comes after a failure is described, where no interrupt can come."""
        loan, self._loan = self._loan, Loan()
        self._stage = self.arguments = None
        # A library may refuse an earlier setting. The other steps are taken all the same.
        with suppress(Exception):
            loan.close()

    def run(
        self,
        code: CellCode,
        arguments: Arguments,
        links: dict[str, bytes],
        handle: bytes,
        is_object: bool,
        convert: Callable[[object], Shown | None],
        picture_bytes: int,
    ) -> Shown | Grid:
        """`links` has the handle that each name comes from. `convert` gives None for a value that stays an object."""
        code.check_xl(links)
        self.release(handle)
        # A handle is random, and stays the same when a new worker has to make the cell's variables again.
        recipe = Recipe(lambda namespace: code.run_with(namespace, arguments), entropy=handle)
        needs, unread = self._gather(recipe, code, arguments, links)
        # An interrupt may come while a cell that was run again is clearing up.
        self._loan.keep_namespace()
        stage = self._loan.enter_context(Stage(recipe, self._store.take(recipe.sources)))
        stage.set_up()
        stage.watch(code.uses.binds, code.uses.changes)
        stage.mark_unbound(unread)
        self._stage, self.arguments = stage, arguments
        take_shown_image()  # One that other code showed is not this cell's.
        value = self._run_code(recipe, stage, needs, links)
        skipped = stage.take_unbound()
        review_cell(code.source, arguments.items, value, is_shown=not is_object)
        groups = stage.written_groups((code.uses.binds | code.uses.changes) - skipped)
        held = {name: group for group in groups for name in group.names}
        shown: Shown | Grid | None = None
        if is_object and script.current.follows_excel:
            from pyforcalc.run.excel.results import as_object

            value = as_object(_figure_or(value, stage), picture_bytes)
        if not is_object or shows_as_itself(value):
            _drop_iterators_in(value, groups)
            try:
                shown = convert(value if is_object and value is not None else _figure_or(value, stage))
            except Refusal as refusal:
                # The cell is there for its variable, and the cells that read that must not fail with it.
                if not code.ends_with_assignment:
                    raise
                note(f"{refusal}, so the cell holds it as an object")
        if shown is None:
            held[OBJECT] = _hold_object(value, stage, recipe, groups)
            label = label_of(value)
            shown = grid_from_cells(2, 1, 2, [label, _preview_of(value) or label])
            self._remarks.append("object")
        self._hold(handle, held, recipe)
        self._remarks += [f"group\t{' '.join(each.names)}\t{' '.join(sorted(each.needs))}" for each in groups]
        self._remarks += variable_remarks(held, stage.namespace)
        self._remark("skips", skipped)
        return shown

    def _run_code(self, recipe: Recipe, stage: Stage, needs: set[str], links: Iterable[str]) -> object:
        reads = needs.intersection(links)
        start = time.process_time()
        try:
            return recipe.run(stage.namespace)
        except NameError as error:
            reads |= needs.intersection(re.findall(r"'(\w+)' is not defined", str(error)))
            raise
        finally:
            recipe.seconds = time.process_time() - start
            if script.current.follows_excel:
                reads.clear()  # The cell needs or peeks each of them, which takes it from an earlier cell.
            self._remark("reads", reads | ({RANDOM} if stage.draws.outcome()[0] else set()))

    def _gather(
        self, recipe: Recipe, code: CellCode, arguments: Arguments, links: dict[str, bytes]
    ) -> tuple[set[str], set[str]]:
        """Fills in the recipe's sources.

        Gives the globals of functions that only some cell can define, and the names that this one may bind unread.
        """
        for name, handle in links.items():
            if name not in self._held.get(handle, ()):
                raise Refusal(f"The Python cell that {name} came from no longer sets it")
            recipe.sources.setdefault(self._held[handle][name], []).append(name)
        evident = code.uses.reads | code.uses.peeks
        known = evident.union(*(group.needs for group in recipe.sources))
        objects = [item for item in arguments.items if isinstance(item, Group)]
        implied = _needs_of_hooks(recipe.sources).union(*(each.needs for each in objects))
        wanted = self._add_script_values(recipe, code, known | implied, links)
        for name in READY_MODULES.keys() & wanted:
            if name not in script.current.names and (module := code.ready_module(name)):
                recipe.ready[name] = module
        self._remark("peeks", wanted - known)
        given = {*vars(builtins), *READY_MODULES, *script.current.names}
        unread = set() if ANY_NAME in wanted else code.uses.may_skip - wanted - links.keys()
        return wanted - evident - given - code.uses.binds, unread

    def _add_script_values(self, recipe: Recipe, code: CellCode, names: set[str], links: Iterable[str]) -> set[str]:
        """Gives the names, and all that they lead to: the globals of functions, and the script's aliases."""
        if self._script_groups is None:
            self._script_groups = self._group_script(math.inf)
        groups = {name: group for name, group in self._script_groups.items() if name not in links}
        wanted: set[str] = set()
        pending = [*names, *([ANY_NAME] if code.uses.hides else [])]
        while pending:
            if (name := pending.pop()) in wanted:
                continue
            wanted.add(name)
            pending += groups if name == ANY_NAME else code.uses.used_by(name) if name not in code.uses.reads else ()
            if group := groups.get(name):
                recipe.sources.setdefault(group, []).append(name)
                pending += [*group.names, *group.needs]
        return wanted

    def _group_script(self, most_bytes: float) -> dict[str, Group]:
        current = script.current
        recipe = Recipe(current.run, new_entropy())
        names = {name for name in current.names if name.isidentifier() and not name.startswith("__")}
        groups = regroup(names, [], current.names, recipe, most_bytes)
        is_too_late = self._is_script_uncopied and current.may_have_changed
        for group in groups:
            # Other formulas use the originals, and may have changed what wasn't copied in time.
            if isinstance(group.contents, Original) or (is_too_late and group.size):
                group.contents = None
        return {name: group for group in groups for name in group.names}

    def _hold(self, handle: bytes, held: dict[str, Group], recipe: Recipe) -> None:
        if not held:
            return
        self._held[handle] = held
        self._remarks.append(f"held\t{hash(tuple(held[name].checksum for name in sorted(held)))}")
        for source in recipe.sources:
            if source.recipe and not held.keys().isdisjoint(source.names):
                self._store.supersede(source)
                for other in source.recipe.groups:
                    if OBJECT in other.names:
                        self._store.supersede(other)
        self._store.trim()

    def _remark(self, kind: str, names: set[str]) -> None:
        if names:
            self._remarks.append(f"{kind}\t{' '.join(sorted(names))}")


def _needs_of_hooks(sources: Iterable[Group]) -> set[str]:
    """The globals of the functions that were given to the module `excel`. They run without the cell naming them."""
    chosen = hooks.chosen.copy()
    for group in sources:
        if SETTINGS in group.names and group.contents:
            chosen.update(group.contents.take()[0][SETTINGS].get(EXCEL_HOOKS, {}))
    return set() if chosen == hooks.DEFAULTS else capture(chosen).needs


def _preview_of(value: object) -> str:
    try:
        return preview_of(hooks.represented(value, "preview"))
    except Exception as error:
        # The object is sound, and its readers must not fail for its preview.
        note(f"The object's own preview failed: {type(error).__name__}: {error}")
        return preview_of(value)


def _hold_object(value: object, stage: Stage, recipe: Recipe, variables: list[Group]) -> Group:
    values = {OBJECT: value}
    contents = capture(values)
    needs = contents.needs
    while missing := values_of(contents.needs - values.keys(), stage.namespace):
        values = {**values, **missing}
        contents = capture(values)
    group = Group(values, contents, recipe)
    group.needs = needs
    if isinstance(contents, Original) and variables:
        group.contents = None
    return group


def _drop_iterators_in(value: object, groups: list[Group]) -> None:
    """Showing an iterator uses it up, and a later cell must get it from its start."""
    originals = [group for group in groups if isinstance(group.contents, Original)]
    shown = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else ()
    if originals and any(map(kinds.is_iterator, [value, *shown])):
        for group in originals:
            group.contents = None


def _figure_or(value: object, stage: Stage) -> object:
    if is_a(value, "matplotlib.figure", "Figure"):
        return value
    figure = (drawn_figure() or stage.redrawn_figure()) if "matplotlib" in sys.modules else None
    return figure or take_shown_image() or value
