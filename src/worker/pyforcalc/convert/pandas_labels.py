"""Lets a range of one text cell be a label in pandas, as in `frame[data]` and `data in frame`.

pandas 1 finds a label by its hash and `==`, which such a range shares with its text. pandas 3 takes only a real `str`
for a label of text, and says that any other key is absent. A range can't be a `str`, since its items are rows. So the
two methods that every such look-up goes through are wrapped, once a call has had an argument of this kind.
"""

from __future__ import annotations

import sys

from pyforcalc.convert.recognize import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def accept_cells_as_labels() -> None:
    """Call it once."""
    adapter = _Adapter()
    sys.meta_path.insert(0, adapter)
    adapter.find_spec("pandas.")


class _Adapter:
    """pandas may be imported later, by the code itself. To notice that, this acts as a finder that finds nothing."""

    _is_done = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith("pandas.") and not self._is_done:
            # While pandas loads, it goes on importing its own modules after it has defined Index.
            index = getattr(sys.modules.get("pandas"), "__dict__", {}).get("Index")
            if index is not None:
                self._is_done = True
                index.get_loc = _taking_cells(index.get_loc)
                index.__contains__ = _taking_cells(index.__contains__)


def _taking_cells(look_up: Callable[..., Any]) -> Callable[..., Any]:
    from functools import wraps

    @wraps(look_up)
    def wrapper(index: object, key: object, *arguments: object, **options: object) -> Any:
        return look_up(index, key if type(key) is str else plain(key), *arguments, **options)

    return wrapper
