"""Where a cell's names live: in a namespace of its own, or in one that the workbook's cells share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyforcalc.run.program import Program

# Code that uses one of these can reach a variable without naming it.
_INDIRECT = frozenset(("eval", "exec", "globals", "locals", "vars"))
_MISSING = object()


class FreshNamespaces:
    """Each call starts from the initialization script's names, with its own copy of the values that it uses."""

    def __init__(self, defined: dict[str, Any]) -> None:
        self._defined = {name: value for name, value in defined.items() if name not in ("result", "data", "ranges")}
        self._changeable = self._defined.keys() - {"__builtins__"}

    def run(self, program: Program, ranges: list[object]) -> object:
        namespace = program.ready_names(self._defined)
        if self._defined:
            namespace.update(self._defined)
            self._copy_used_values(program, namespace)
        namespace["ranges"] = ranges
        namespace["data"] = ranges[0] if len(ranges) == 1 else ranges or None
        value = program.run(namespace)
        return _chosen(namespace["result"], value, program) if "result" in namespace else value

    def _copy_used_values(self, program: Program, namespace: dict[str, Any]) -> None:
        names = self._changeable & program.names if _INDIRECT.isdisjoint(program.names) else set(self._changeable)
        if not names:
            return
        from pyforcalc.run.copies import Copier

        copier = Copier()
        for name in names:
            namespace[name] = copier.copy(self._defined[name])
            if namespace[name] is self._defined[name]:
                self._changeable.remove(name)


class SharedNamespace:
    """Every call runs in the initialization script's own namespace."""

    def __init__(self, defined: dict[str, Any]) -> None:
        from pyforcalc.run.stale_reads import StaleReads

        self._namespace = defined
        self._stale_reads = StaleReads()

    def run(self, program: Program, ranges: list[object]) -> object:
        value = self._run(program, ranges)
        self._stale_reads.review(program.source, ranges, value)
        return value

    def _run(self, program: Program, ranges: list[object]) -> object:
        namespace = self._namespace
        for name, ready in program.ready_names(namespace).items():
            namespace.setdefault(name, ready)
        namespace["ranges"] = ranges
        namespace["data"] = ranges[0] if len(ranges) == 1 else ranges or None
        earlier = namespace.get("result", _MISSING)
        if earlier is not _MISSING and "result" in program.names:
            return self._run_over_result(program, earlier)
        value = program.run(namespace)
        result = namespace.get("result", earlier)
        return value if result is earlier else _chosen(result, value, program)

    def _run_over_result(self, program: Program, earlier: object) -> object:
        """The code may assign the very object that `result` holds already."""
        namespace = self._namespace
        if "result" in program.free_names():
            watch = _ResultWatch(namespace)
            value = program.run(namespace, watch)
            result = namespace.get("result", _MISSING)
            is_set = result is not _MISSING and (watch.assigned or result is not earlier)
            return _chosen(result, value, program) if is_set else value
        del namespace["result"]
        try:
            value = program.run(namespace)
            return _chosen(namespace.get("result", value), value, program)
        finally:
            namespace.setdefault("result", earlier)


def _chosen(result: object, last_value: object, program: Program) -> object:
    if last_value is not result and last_value is not None:
        from pyforcalc.run.unshown_value import note_unshown_value

        note_unshown_value(program.source, last_value)
    return result


class _ResultWatch(dict[str, object]):
    """Passes a cell's top-level names on to a namespace. It is slow, so only code that reads `result` gets one."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self.assigned = False

    def __getitem__(self, name: str) -> object:
        return self._namespace[name]

    def __setitem__(self, name: str, value: object) -> None:
        self.assigned |= name == "result"
        self._namespace[name] = value

    def __delitem__(self, name: str) -> None:
        del self._namespace[name]
