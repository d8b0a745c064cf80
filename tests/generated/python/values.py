"""A generator for each type. None of them knows the function that it serves."""

import types
import typing
from collections.abc import Sequence
from struct import pack

from discovery import FloatView, Unreached, View, parameter_types
from hypothesis import strategies as st

from pyforcalc.contracts import ContractViolation
from pyforcalc.wire import cells
from pyforcalc.wire.envelopes import MAX_IMAGE_EXTENT, PNG, PNG_SIGNATURE, SVG, Image, Table
from pyforcalc.wire.grid import Grid, grid_from_cells

EDGES = [sign * 2**bits + step for bits in (0, 8, 20, 31, 32, 53, 63, 64) for sign in (1, -1) for step in (-1, 0, 1)]
FLOATS = [0.0, 1.0, -0.0, 0.5, -7.0, 5e-324, -5e-324, 2.0**53, -(2.0**53), 2.0**53 + 2, 1.7976931348623157e308]
FLOATS += [float("inf"), -float("inf"), cells.NAN, cells.BLANK, -cells.BLANK, *map(cells.error_mark, range(9))]
CHARACTERS = "a\0é€\U0001f600\ud83d\ude00\uffff"
LENGTHS = (0, 1, 2, 3)
BLOCK = st.binary(min_size=32, max_size=32)


class Discarded(Exception):
    """No input that meets the precondition came up."""


class Values:
    """Makes values from blocks of bytes, since Hypothesis's time goes by the draw. Zeros give the simplest value."""

    def __init__(self, draw, envelopes=()):
        self.draw = draw
        self.envelopes = envelopes  # lists of bytes, each as likely as the next
        self.unused = b""
        self.earlier = []  # the arguments so far

    def raw(self, size):
        while len(self.unused) < size:
            self.unused += self.draw(BLOCK)
        taken, self.unused = self.unused[:size], self.unused[size:]
        return taken

    def below(self, limit):
        return int.from_bytes(self.raw(1 if limit <= 32 else 3), "big") % limit

    def pick(self, options):
        return options[self.below(len(options))]

    def of(self, kind):
        origin, items = typing.get_origin(kind), typing.get_args(kind)
        if kind in _MAKERS:
            return _MAKERS[kind](self)
        if origin in (typing.Union, types.UnionType):
            return self.of(self.pick(items))
        if origin in (list, Sequence):
            return [self.of(items[0]) for _ in range(self.length())]
        if origin is tuple:
            return tuple(map(self.of, items[:1] * self.length() if items[-1] is ... else items))
        if isinstance(kind, type) and isinstance(kind.__init__, types.FunctionType):
            return self.instance(kind)
        raise Unreached(f"no generator for {kind}")

    def length(self, usual=LENGTHS):
        """Often the length of the last argument, or the product of the last two, as preconditions like to ask."""
        related = [len(value) for value in self.earlier[-1:] if hasattr(value, "__len__")]
        if [type(value) for value in self.earlier[-2:]] == [int, int]:
            related.append(self.earlier[-1] * self.earlier[-2])
        return self.pick([*usual, *[size for size in related if 0 <= size <= 32] * len(usual)])

    def instance(self, kind):
        fields = list(parameter_types(kind.__init__).values())[1:]
        for _ in range(20):
            try:
                return kind(*map(self.of, fields))
            except ContractViolation:
                continue
        raise Discarded

    def integer(self):
        style, choice = self.raw(2)
        if style < 208:
            return choice % (3 if style < 160 else 10)
        return EDGES[choice % len(EDGES)] if style < 240 else int.from_bytes(self.raw(1 + choice % 9), "big")

    def number(self):
        return _number(self.raw(9))

    def text(self):
        return _text(self.raw(9))

    def octets(self):
        style = self.below(8)
        if style >= 4 and self.envelopes:
            envelope = self.pick(self.pick(self.envelopes))
            return self.damaged(envelope) if style >= 6 else envelope
        if style % 4 == 3:
            return self.raw(16)
        content = self.raw(self.length((*LENGTHS, 8, 16)))
        return content if style % 4 == 2 else bytes(byte % 10 for byte in content)

    def damaged(self, data):
        place, style = self.below(len(data) + 1), self.below(5)
        if style == 0:
            return data[:place]
        if style == 1:
            return data + bytes(self.pick((1, 8)))
        if style == 2:
            return data[:place] + self.raw(1) + data[place + 1 :]
        place -= place % 4
        field = int.from_bytes(data[place : place + 4], "little")
        field = field + self.pick((1, -1)) if style == 3 else self.integer()
        return data[:place] + pack("<I", field % 2**32) + data[place + 4 :]

    def grid(self, rows=None, columns=None, ndim=None):
        shape, style = self.raw(2)
        rows = shape % 4 if rows is None else rows
        columns = shape // 4 % 4 if columns is None else columns
        ndim = ndim or (1 if columns == 1 and style % 2 else 2)
        kinds = cells.MIXED if style < 96 else cells.MIXED + 3  # The surplus stands for text.
        raw = self.raw(10 * rows * columns)
        pairs = [(raw[start] % kinds, raw[start + 1 : start + 10]) for start in range(0, len(raw), 10)]
        content = [(kind, _number(rest)) if kind < cells.MIXED else _text(rest) for kind, rest in pairs]
        return grid_from_cells(ndim, rows, columns, content)

    def table(self):
        body = self.grid(ndim=2)
        return Table(self.grid(1, body.columns, 2), body)

    def image(self):
        width, height = (self.pick((1, 2540, MAX_IMAGE_EXTENT)) for _ in range(2))
        format, start = self.pick(((PNG, PNG_SIGNATURE), (SVG, b"<")))
        return Image(format, width, height, start + self.raw(self.below(9)))


def _number(raw):
    """An edge case, or any double by its bits."""
    return FLOATS[raw[0] % len(FLOATS)] if raw[0] < 176 else cells.from_bits(int.from_bytes(raw[1:], "big"))


def _text(raw):
    return "".join(CHARACTERS[byte % len(CHARACTERS)] for byte in raw[1 : 1 + raw[0] % 6])


_MAKERS = {
    type(None): lambda values: None,
    bool: lambda values: values.pick((False, True)),
    int: Values.integer,
    float: Values.number,
    str: Values.text,
    bytes: Values.octets,
    View: lambda values: memoryview(values.raw(4 * values.length())).cast("I"),
    FloatView: lambda values: memoryview(values.raw(8 * values.length())).cast("d"),
    Grid: Values.grid,
    Table: Values.table,
    Image: Values.image,
}
