"""Finds a service. Each is imported only when it is asked, so that none slows another."""

from __future__ import annotations

from pyforcalc.wire.fields import WireError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def find_service(name: str) -> Callable[[str], object]:
    if name == "advice":
        from pyforcalc.services.advice import question

        return question.answer
    if name == "audit":
        from pyforcalc.services.audit import requests

        return requests.answer
    if name == "functions":
        from pyforcalc.services import functions

        return functions.answer
    if name == "names":
        from pyforcalc.services import names

        return names.answer
    if name == "gallery":
        from pyforcalc.services import gallery

        return gallery.answer
    if name == "places":
        from pyforcalc.services import places

        return places.answer
    if name == "preload":
        from pyforcalc.services import preload

        return preload.answer
    raise WireError(f"expected the name of a service, found {name!r}")
