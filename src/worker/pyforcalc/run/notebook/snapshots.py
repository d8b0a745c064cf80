"""Variables as a cell left them. A snapshot is a pickle that never leaves this process, and may refer to objects."""

from __future__ import annotations

import copyreg
import gc
import io
import math
import pickle
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from pyforcalc.convert.recognize import is_a
from pyforcalc.run.notebook import kinds
from pyforcalc.run.notebook.arrays import Piece, frames_have_views, piece_of, reduce_array, reduce_pandas
from pyforcalc.run.notebook.definitions import is_definition, needs_of, state_of
from pyforcalc.run.program import SCRIPT_FILENAME

_PROTOCOL = 5
_PICKLED_NAN = b"G\x7f\xf8\0\0\0\0\0\0"
_DICT_VIEWS: dict[type, Any] = {type(method({})): method for method in (dict.keys, dict.values, dict.items)}

Values = dict[str, Any]
States = list[tuple[Any, Any]]


class TooLarge(BaseException):
    """Not an Exception, which would only mean that the values can't be copied."""


class Contents:
    """Some variables, with the states of the definitions in them, and the global names that those need."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self.needs: set[str] = set()
        self.pieces: list[Piece] = []
        self.caches: list[Any] = []

    def take(self) -> tuple[Values, States]:
        return self._values, []

    def is_like(self, other: Contents) -> bool:
        return self._values.keys() == other._values.keys()

    def _find_needs(self, part: object) -> None:
        if type(part) is FunctionType and is_definition(part):
            self.needs |= needs_of(part.__code__)
        elif type(part) is CodeType and part.co_filename.startswith(("<cell", SCRIPT_FILENAME)):
            self.needs |= needs_of(part)
        elif kinds.is_cache(part) and is_definition(getattr(part, "__wrapped__", None)):
            self.caches.append(part)


class Original(Contents):
    """Values that can't be copied. Only one reader can take them."""

    def __init__(self, values: Values, objects: dict[int, object]) -> None:
        super().__init__(values)
        self._states: States = []
        self.figures: list[Any] = []
        for part in kinds.parts_of(list(values.values())):
            self._find_needs(part)
            if is_definition(part):
                closure = getattr(part, "__closure__", None) or ()
                self._states += [(each, state_of(each)) for each in (part, *closure)]
            elif is_a(part, "matplotlib.figure", "Figure"):
                self.figures.append(part)
            if kinds.has_identity(part) and (is_definition(part) or not isinstance(part, (type, FunctionType))):
                objects[id(part)] = part

    def take(self) -> tuple[Values, States]:
        return self._values, self._states

    def is_like(self, other: Contents) -> bool:
        return False


class Snapshot(Contents):
    """Each reader takes a copy."""

    def __init__(self, values: Values, objects: dict[int, object] | None, most_bytes: float, keeps_views: bool) -> None:
        super().__init__({})
        writer = _Writer(values, most_bytes, keeps_views)
        if _PICKLED_NAN in writer.payload:
            writer = _NanWriter(values, most_bytes, keeps_views)
        self._payload = piece_of(writer.payload)
        self._kept = writer.kept
        self._buffers = writer.buffers
        self._definitions = writer.definitions
        self.pieces = [self._payload, *(each for each in self._kept if type(each) is Piece)]
        self.pieces += [piece for piece, _ in self._buffers]
        for part in writer.code_parts:
            self._find_needs(part)
        if objects is not None:
            objects.update(writer.changeable_objects())
            del objects[id(values)]

    def take(self) -> tuple[Values, States]:
        buffers = [piece.content if is_fixed else bytearray(piece.content) for piece, is_fixed in self._buffers]
        reader = _Reader(io.BytesIO(self._payload.content), buffers=buffers)
        reader.kept = self._kept
        with _undisturbed():
            values = reader.load()[1]
            return values, [(definition, reader.load()) for definition in self._definitions]

    def is_like(self, other: Contents) -> bool:
        return (
            isinstance(other, Snapshot)
            and (self._payload, self._buffers, len(self._kept)) == (other._payload, other._buffers, len(other._kept))
            and all(map(_is_same, self._kept, other._kept))
        )


def capture(
    values: Values,
    objects: dict[int, object] | None = None,
    may_copy: bool = True,
    most_bytes: float = math.inf,
    is_to_compare: bool = False,
) -> Contents:
    """`objects` gets what can change in the values, by its id.

    Reading a frame may rearrange its memory, so contents that are only there to compare leave that layout out.
    """
    if kinds.are_constant(values.values()):
        return Contents(values)
    if may_copy:
        try:
            with _undisturbed():
                return Snapshot(values, objects, most_bytes, frames_have_views() and not is_to_compare)
        except MemoryError:
            raise
        except Exception:
            pass
    return Original(values, {} if objects is None else objects)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Libraries warn about pickling, and collecting garbage among many new objects takes longer than making them."""
    was_collecting = gc.isenabled()
    try:
        gc.disable()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        if was_collecting:
            gc.enable()


def _is_same(one: Any, other: Any) -> bool:
    """Constants such as a dtype may be made anew each time that they are asked for."""
    if one is other:
        return True
    return type(one) is type(other) and kinds.is_constant(type(one)) and repr(one) == repr(other) and one == other


def _kept(position: int) -> object:
    """Only its name is used: a reader looks up an object that was kept as it is."""
    raise NotImplementedError


class _Reader(pickle.Unpickler):
    kept: list[Any]

    def find_class(self, module: str, name: str) -> Any:
        return self.kept.__getitem__ if module == __name__ else super().find_class(module, name)

    def persistent_load(self, name: str) -> float:
        return _nans()[int(name)]


def _nans() -> list[float]:
    return [math.nan, getattr(sys.modules.get("numpy"), "nan", math.nan)]


class _Output(io.BytesIO):
    """Counts bytes for its writer, which it must not refer to: a cycle would keep the values alive."""

    def __init__(self, most_bytes: float) -> None:
        self.room = most_bytes
        self.buffers: list[tuple[Piece, bool]] = []

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise TooLarge

    def write(self, content: Any) -> int:
        self.spend(len(content))
        return super().write(content)

    def add_buffer(self, buffer: pickle.PickleBuffer) -> None:
        self.spend(buffer.raw().nbytes)
        self.buffers.append((piece_of(bytes(buffer.raw())), buffer.raw().readonly))


class _Writer(pickle.Pickler):
    def __init__(self, values: Values, most_bytes: float, keeps_views: bool) -> None:
        self._keeps_views = keeps_views
        self._output = _Output(most_bytes)
        super().__init__(self._output, _PROTOCOL, buffer_callback=self._output.add_buffer)
        self.kept: list[Any] = []
        self.definitions: list[Any] = []
        self.code_parts: list[object] = []
        self._known: set[int] = set()
        self.dump((_kept, values))
        # The list grows meanwhile.
        for definition in self.definitions:
            self.dump(state_of(definition))
        self.payload, self.buffers = self._output.getvalue(), self._output.buffers

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if value is _kept:
            return NotImplemented
        if kind is Piece or kinds.is_constant(kind):
            return self._keep(value)
        if kind is getattr(sys.modules.get("numpy"), "ndarray", None):
            self._output.spend(value.nbytes)
            return reduce_array(value) or NotImplemented
        if kind is CellType or is_definition(value):
            self._add_definition(value)
            return self._keep(value)
        if kinds.is_shared(value):
            return self._share(value)
        if kinds.is_unique(value):
            raise TypeError("can't be copied")
        reduced = _reduce_special(value, self._keeps_views)
        return self._share(value) if isinstance(reduced, str) else reduced

    def changeable_objects(self) -> dict[int, object]:
        met = [value for _, value in self.memo.copy().values()]
        samples = dict(zip(map(type, met), met))
        changeable = {kind for kind, sample in samples.items() if kinds.has_identity(sample)}
        shared = {id(_kept), *map(id, self.kept)}
        copied = [value for value in met if type(value) in changeable and id(value) not in shared]
        return {id(value): value for value in (*copied, *self.definitions)}

    def _keep(self, value: object) -> tuple[Any, ...]:
        self.kept.append(value)
        return _kept, (len(self.kept) - 1,)

    def _share(self, value: object) -> tuple[Any, ...]:
        """A decorator's wrapper, a property or a connection may hold functions of the user's."""
        for part in islice(kinds.parts_of(value), kinds.MOST_OBJECTS_IN_A_CLIENT):
            self.code_parts.append(part)
            if is_definition(part):
                self._add_definition(part)
        return self._keep(value)

    def _add_definition(self, definition: object) -> None:
        if id(definition) not in self._known:
            self._known.add(id(definition))
            self.definitions.append(definition)
            self.code_parts.append(definition)


class _NanWriter(_Writer):
    """`np.nan in values` goes by identity. This is slower, and so only for values that hold a NaN."""

    def __init__(self, values: Values, most_bytes: float, keeps_views: bool) -> None:
        self._nan_names = {id(nan): str(position) for position, nan in enumerate(_nans())}
        super().__init__(values, most_bytes, keeps_views)

    def persistent_id(self, value: object) -> str | None:
        return self._nan_names.get(id(value))


def _reduce_special(value: Any, keeps_views: bool) -> Any:
    kind = type(value)
    if kind is MethodType:
        return MethodType, (value.__func__, value.__self__)
    if kind in _DICT_VIEWS:
        return _DICT_VIEWS[kind], tuple(gc.get_referents(value))
    if str(kind.__module__).partition(".")[0] == "pandas" or is_a(value, "pandas", "DataFrame", "Series"):
        return reduce_pandas(value, _reduce, keeps_views)
    if is_a(value, "statsmodels.base.data", "ModelData"):
        # Its own way evaluates the model's formula again, without the names that the formula uses.
        return object.__new__, (kind,), vars(value), None, None, _set_attributes
    return _reduce(value)


def _set_attributes(value: object, attributes: Values) -> None:
    vars(value).update(attributes)


def _reduce(value: Any) -> Any:
    reducer = copyreg.dispatch_table.get(type(value))
    return reducer(value) if reducer else value.__reduce_ex__(_PROTOCOL)
