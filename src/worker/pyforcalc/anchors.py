"""The decorators that state what is known of a function. They do nothing, and never raise, unless a check watches."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

# Given an anchor's kind and arguments, it makes the decorator.
watcher: Callable[[str, tuple[object, ...], dict[str, object]], Callable[[object], object]] | None = None


def test(*arguments: object, **keywords: object) -> object:
    """@test(description, predicate, source=...): a claim, and where its expected value came from."""
    return _anchor("test", arguments, keywords)


def i_dont_know(*arguments: object, **keywords: object) -> object:
    """@i_dont_know(what, since="2026-01-31"): what is untested."""
    return _anchor("i_dont_know", arguments, keywords)


def _anchor(kind: str, arguments: tuple[object, ...], keywords: dict[str, object]) -> object:
    may_be_target = len(arguments) == 1 and not keywords and not isinstance(arguments[0], str)
    is_bare = may_be_target and _is_applying_decorators(sys._getframe(2))
    decorate = watcher(kind, () if is_bare else arguments, keywords) if watcher else _unchanged
    return decorate(arguments[0]) if is_bare else decorate


def _unchanged(target: object) -> object:
    return target


def _is_applying_decorators(frame: FrameType) -> bool:
    """Only the caller's code tells `@test` from `@test(predicate)`: just calls remain before the name is stored."""
    import dis

    rest = (step.opname for step in dis.get_instructions(frame.f_code) if step.offset > frame.f_lasti)
    return next((name for name in rest if "CALL" not in name and name != "EXTENDED_ARG"), "").startswith("STORE_")
