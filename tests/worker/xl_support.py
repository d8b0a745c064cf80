"""Runs `xl` on some rows in a Python cell."""

from pyforcalc.wire.messages import Failure


def _call(worker, code, rows, options, role="range", tail="", **call_options):
    source = f"x = xl({'%ref1%' + tail!r}, {options})\nrepr(({code}))"
    return worker.call(source, rows, form=["values", role], **call_options)


def value_of(worker, code, rows, options="", **reference):
    """The repr of some code, in which `x` is what `xl` gave."""
    outcome = _call(worker, code, rows, options, **reference).outcome
    assert not isinstance(outcome, Failure), f"{outcome.message}\n{outcome.traceback}"
    return outcome.strings[0]


def notes_of(worker, rows, options="", **reference):
    reply = _call(worker, "0", rows, options, **reference)
    assert not isinstance(reply.outcome, Failure), reply.outcome.message
    return [remark[1] for remark in reply.remarks if remark[0] == "note"]


def failure_of(worker, rows, options="", **reference):
    outcome = _call(worker, "0", rows, options, **reference).outcome
    assert isinstance(outcome, Failure)
    return outcome.message
