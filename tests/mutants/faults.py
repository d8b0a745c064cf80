"""The faults that `make mutants` plants. Each replaces text that occurs once in a file under src/."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str


WORKER = "worker/pyforcalc/wire/"

FAULTS = [
    Fault("a blank is 0", "codec/grid_builder.hpp", "push(blank_mark());", "push(0.0);"),
    Fault("a NaN keeps its payload", "codec/grid_builder.hpp", "std::isnan(number) ? plain_nan() : number", "number"),
    Fault(
        "rows and columns are swapped",
        "codec/grid_wire.cpp",
        "writer.number(shape.rows);\n    writer.number(shape.columns);",
        "writer.number(shape.columns);\n    writer.number(shape.rows);",
    ),
    Fault(
        "a text index may be one past the end",
        "codec/grid.cpp",
        "indexes.back() >= parts.values.size()",
        "indexes.back() > parts.values.size()",
    ),
    Fault("a text index may repeat", "codec/grid.cpp", "std::greater_equal{}", "std::greater{}"),
    Fault("#N/A is no mark", "codec/marks.hpp", "bits <= error_base_bits +", "bits < error_base_bits +"),
    Fault("a negated blank is a NaN", "codec/marks.hpp", " & ~(std::uint64_t{1} << 63U);", ";"),
    Fault(
        "text ends at a NUL", "codec/grid_builder.cpp", "intern(text));", "intern(text.substr(0, text.find(u'\\0'))));"
    ),
    Fault("2^53 isn't whole", "codec/policy.hpp", "<= exact_limit", "< exact_limit"),
    Fault("a frame's header row isn't counted", "codec/egress.cpp", "shape().rows + 1,", "shape().rows,"),
    Fault(
        "a frame may have more labels than columns",
        "codec/envelopes.cpp",
        "columns != frame.body",
        "columns < frame.body",
    ),
    Fault(
        "the cell count wraps at 32 bits",
        "codec/policy.cpp",
        "rows <= most_cells / columns",
        "static_cast<std::uint32_t>(rows * columns) <= most_cells",
    ),
    Fault("a byte count overflows", "codec/sizes.hpp", "count <= available / size", "count * size <= available"),
    Fault("-0 is 0", WORKER + "cells.py", "== BOOL else number", "== BOOL else number + 0.0"),
    Fault("a NaN keeps its payload in Python", WORKER + "cells.py", "return FLOAT, NAN", "return FLOAT, number"),
    Fault("the threshold is off by one", WORKER + "policy.py", "if cells >= threshold:", "if cells > threshold:"),
    Fault(
        "the cell count wraps at 32 bits in Python",
        WORKER + "policy.py",
        "count = rows * columns",
        "count = rows * columns & 0xFFFF_FFFF",
    ),
    Fault(
        "a lone surrogate is replaced", WORKER + "fields.py", 'encode(text, "surrogatepass")', 'encode(text, "replace")'
    ),
    Fault("padding isn't checked", WORKER + "fields.py", "if any(data[end:following]):", "if False:"),
    Fault(
        "an astral character counts as one code unit",
        WORKER + "grid_codec.py",
        "one_unit_each = len(units) == 2 * len(joined)",
        "one_unit_each = True",
    ),
]
