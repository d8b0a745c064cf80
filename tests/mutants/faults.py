"""The faults that `make mutants` plants. Each replaces text that occurs once in a file under src/."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str


WORKER = "worker/pyforcalc/wire/"

CODEC = [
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

ENGINE = [
    Fault(
        "a spill covers what is in its way",
        "engine/plan.cpp",
        "    if (surroundings.obstacle) {",
        "    if (surroundings.obstacle && false) {",
    ),
    Fault(
        "a size that never rests isn't given up",
        "engine/plan.cpp",
        "rules.gives_up && !shrinks_to_error",
        "rules.gives_up && !shrinks_to_error && false",
    ),
    Fault(
        "a mixed table isn't split", "engine/plan.cpp", "call.is_split || demand.contents.is_mixed();", "call.is_split;"
    ),
    Fault(
        "a blocked spill isn't entered again",
        "engine/plan.cpp",
        " || planned.obstacle != cell.obstacle || is_link",
        " || is_link",
    ),
    Fault("formats stay where a spill has shrunk", "engine/plan.cpp", "        vacated.move_to(planned.edits);\n", ""),
    Fault("a new picture isn't drawn", "engine/plan.cpp", "answer.outcome != cell.picture", "!cell.picture"),
    Fault(
        "code that gave a table counts as plain",
        "engine/answers.cpp",
        "is_always_plain &= demand.is_plain()",
        "is_always_plain = demand.is_plain()",
    ),
    Fault(
        "a call whose result varies counts as steady",
        "engine/answers.cpp",
        "    known.has_varied |= call.has_varied;\n",
        "",
    ),
    Fault(
        "a resize runs the code again",
        "engine/entries.cpp",
        "if (giving == Giving::own_answers) {",
        "if (giving == Giving::own_answers && false) {",
    ),
    Fault(
        "a cell takes another's stored result",
        "engine/entries.cpp",
        "own.is_only_user = parts_.index.is_only_user(cell);",
        "own.is_only_user = true;",
    ),
    Fault("a volatile spill isn't pinned", "engine/entries.cpp", "        pinned_.insert(cell.position());\n", ""),
    Fault(
        "readers aren't computed after a resize",
        "engine/entries.cpp",
        "    parts_.calculation.compute_outdated();\n    parts_.calls.file_last_answer();\n    for",
        "    parts_.calls.file_last_answer();\n    for",
    ),
]

FAULTS = {"codec": CODEC, "engine": ENGINE}
