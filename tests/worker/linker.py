"""A model of the host: it links Python cells by their names and remarks, and runs what is out of date."""

import uuid
from collections import namedtuple

from worker_client import shown_rows

from pyforcalc.wire.envelopes import Image, Table
from pyforcalc.wire.messages import Failure

Failed = namedtuple("Failed", "message")
ObjectOf = namedtuple("ObjectOf", "position")
MOST_ROUNDS = 200


def names_of(worker, code):
    """The service's lines by their first field, and the pieces of the code."""
    outcome = worker.ask("names", code)
    assert not isinstance(outcome, Failure), outcome.traceback
    lines, *pieces = (row[0] or "" for row in shown_rows(outcome))
    fields = [line.split("\t") for line in lines.splitlines()]
    names = {kind: set(" ".join(rest).split()) for kind, *rest in fields if kind != "effect"}
    return {**names, "effect": [rest for kind, *rest in fields if kind == "effect"]}, pieces


class Cell:
    def __init__(self, worker, code, is_object):
        self.names, pieces = names_of(worker, code)
        self.references = pieces[2::3]
        self.code = pieces[0]
        for number, (source, rest) in enumerate(zip(pieces[1::3], pieces[3::3]), 1):
            self.code += f"{source[-1]}%ref{number}%{source[-1]}{rest}"
        self.kind = "object" if is_object else "values"
        self.call = self.handle = self.value = self.reply = None
        self.remarks = []

    def said(self, *kinds):
        return set().union(*(self.names.get(kind, ()) for kind in kinds))

    def remarked(self, kind):
        return {name for line in self.remarks if line[0] == kind for name in line[1].split()}

    def has_computed(self):
        return self.call is not None and not isinstance(self.value, Failed)

    def may_change(self, cells):
        effects = [each for cell in cells for each in cell.names["effect"] if each[0] or cell is self]
        outcomes = {"", *self.said("changes")}
        while (
            more := {name for *needed, names in effects if outcomes >= {*needed} for name in names.split()} - outcomes
        ):
            outcomes |= more
        return {name for name in outcomes if name and not name.endswith(")")}

    def group_of(self, name):
        groups = (line for line in self.remarks if line[0] == "group" and name in line[1].split())
        return [set(field.split()) for field in next(groups, ["", "", ""])[1:]]


class Book:
    """Cells go by any positions that sort. `inputs` has what each reference gives; `ran` the cells that last ran."""

    def __init__(self, worker, script="", shared=False, options=""):
        self.worker, self.script, self.shared, self.options = worker, script, shared, options
        self.cells, self.inputs, self.ran = {}, {}, []
        assert worker.run_scripts(script, shared, options) is None

    def __getitem__(self, position):
        return self.cells[position].value

    def fill(self, *codes):
        """The values of these cells, put after the others."""
        first = max(self.cells, default=-1) + 1
        self.ran = []
        for position, code in enumerate(codes, first):
            self.cells[position] = Cell(self.worker, code, False)
        self.settle()
        return [self[position] for position in range(first, first + len(codes))]

    def set(self, position, code, is_object=False):
        """None deletes the cell."""
        if old := self.cells.pop(position, None):
            self._release(old)
        if code is not None:
            self.cells[position] = Cell(self.worker, code, is_object)
        self.settle()
        return None if code is None else self[position]

    def enter(self, reference, value):
        self.inputs[reference] = value
        self.settle()

    def restart(self, worker=None):
        """A worker forgets everything with a new script. The calls are sent again under the same handles."""
        self.worker = worker or self.worker
        assert self.worker.run_scripts(self.script, self.shared, self.options) is None
        sent = set()

        def send(cell):
            if cell not in sent and cell.handle:
                sent.add(cell)
                for other in self.cells.values():
                    if other.handle in cell.call[1]:
                        send(other)
                self._send(cell)

        for cell in self.cells.values():
            send(cell)

    def settle(self):
        self.ran = []
        for _ in range(MOST_ROUNDS):
            links, writers = {}, {}
            for position in sorted(self.cells):
                links[position] = self.links_of(position, writers)
                writers.update(dict.fromkeys(self.written_by(position, writers), position))
            done = set()
            if not any([self._compute(position, links, done, ()) for position in sorted(self.cells)]):  # noqa: C419
                return
        raise AssertionError("The links never settle")

    def written_by(self, position, earlier):
        cell = self.cells[position]
        names = cell.said("binds") - cell.remarked("skips") | cell.said("changes") | cell.remarked("group")
        for name in () if cell.has_computed() else cell.may_change(self.cells.values()):
            mates = self.cells[earlier[name]].group_of(name)[0] if name in earlier else ()
            names |= {name, *(mate for mate in mates if earlier[mate] == earlier[name])}
        return names

    def links_of(self, position, earlier):
        """`earlier` has the last writer of each name. Unlike the host, this opens no circles."""
        cell = self.cells[position]
        may_be_later = cell.said("reads") | cell.remarked("reads")
        pending = [*cell.said("reads", "peeks"), *cell.remarked("peeks"), *(cell.remarked("reads") & {"<random>"})]
        pending += ["*"] if "hides" in cell.names else []

        def source_of(name):
            if name in earlier or name not in may_be_later:
                return earlier.get(name)
            return max(
                (
                    at
                    for at, each in self.cells.items()
                    if at > position and name in each.said("defines") - each.remarked("skips")
                ),
                default=None,
            )

        links = {}
        while pending:
            name = pending.pop()
            if name == "*":
                pending += earlier
            elif name not in links and (source := source_of(name)) is not None:
                links[name] = source
                mates, needs = self.cells[source].group_of(name)
                pending += [*needs, *(mate for mate in mates if source_of(mate) == source)]
        return links

    def _compute(self, position, links, done, path):
        """Whether anything ran or failed anew."""
        if position in done:
            return False
        cell = self.cells[position]
        given = [self.inputs.get(reference) for reference in cell.references]
        sources = sorted(set(links[position].values()))
        used = sources + [each.position for each in given if isinstance(each, ObjectOf)]
        if position in path:
            return False
        has_changed = any([self._compute(other, links, done, (*path, position)) for other in used])  # noqa: C419
        failed = [other for other in used if other not in done or isinstance(self[other], Failed)]
        done.add(position)
        arguments = [self.cells[each.position].handle if isinstance(each, ObjectOf) else each for each in given]
        form = [cell.kind, *("range" if isinstance(each, list) else "cell" for each in given)]
        for source in sources:
            form.append("link\t" + " ".join(sorted(name for name, at in links[position].items() if at == source)))
            arguments.append(self.cells[source].handle)
        call = (None, failed) if failed else (form, arguments)
        if call == cell.call:
            return has_changed
        self._release(cell)
        cell.call = call
        if failed:
            cell.value = Failed(f"cell {failed[0]} failed")
            cell.remarks = [line for line in cell.remarks if line[0] in ("reads", "peeks")]
        else:
            cell.handle = uuid.uuid4().bytes
            self._send(cell)
            self.ran.append(position)
        return True

    def _send(self, cell):
        cell.reply = self.worker.call(cell.code, *cell.call[1], form=cell.call[0], keep_as=cell.handle)
        outcome, cell.remarks = cell.reply.outcome, cell.reply.remarks
        if isinstance(outcome, Failure):
            cell.value, cell.handle = Failed(outcome.message), None
        elif isinstance(outcome, Image):
            cell.value = outcome
        else:
            grids = [outcome.labels, outcome.body] if isinstance(outcome, Table) else [outcome]
            rows = [row for grid in grids for row in shown_rows(grid)]
            cell.value = rows[0][0] if len(rows) == 1 == len(rows[0]) or ["object"] in cell.remarks else rows

    def _release(self, cell):
        if cell.handle:
            self.worker.release(cell.handle)
        cell.handle = None
