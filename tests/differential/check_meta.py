"""The generators reach what they should, and a failure shrinks and repeats. These have a seed of their own."""

import ast
import math
import shlex
import subprocess
import sys
from pathlib import Path

import model
import properties
import pytest
import python_side as python
import strategies as some
from hypothesis import strategies as st
from rig import Rig, build_folder
from search import for_examples, search

from pyforcalc.wire.policy import ALWAYS


def examples_of(strategy, count):
    found = []
    for_examples(lambda value: found.append(value), strategy, count, 1)
    return found


def unreached(kinds, values):
    return [name for name, is_one in kinds.items() if not any(map(is_one, values))]


@pytest.fixture(scope="module")
def grids():
    return examples_of(some.grids, 1000)


@pytest.fixture(scope="module")
def cells(grids):
    return [cell for grid in grids for cell in grid["cells"][-6:]]


def test_grids_reach_every_shape_and_column_kind(grids):
    kinds = {
        "1-D": lambda grid: grid["ndim"] == 1 and grid["rows"] > 1,
        "empty 1-D": lambda grid: grid["ndim"] == 1 and not grid["cells"],
        "0 x 0": lambda grid: grid["rows"] == 0 == grid["columns"],
        "0 x n": lambda grid: grid["rows"] == 0 < grid["columns"] and grid["ndim"] == 2,
        "n x 0": lambda grid: grid["rows"] > 0 == grid["columns"],
        "one cell": lambda grid: len(grid["cells"]) == 1,
        "wide": lambda grid: 1 < grid["rows"] < grid["columns"],
        "tall": lambda grid: grid["rows"] > grid["columns"] > 1,
        "repeated text": lambda grid: any(grid["cells"].count(text) > 1 for text in ("", "a", "😀", "\0")),
        "many strings": lambda grid: sum(isinstance(cell, str) for cell in grid["cells"]) > 256,
        "a borrowed buffer": lambda grid: len(grid["cells"]) >= 4096,
    }
    assert unreached(kinds, grids) == []
    assert {kind for grid in grids for kind in model.as_read(grid)["kinds"]} == set(range(9))


def test_cells_reach_every_type_and_error(cells):
    assert None in cells
    assert {name for cell in cells if isinstance(cell, dict) for name in cell} == {"error", *model.KINDS}
    assert [code for code in range(1, 8) if {"error": code} not in cells] == []


def test_numbers_reach_every_family_of_double(cells):
    def is_nan(bits):
        return math.isnan(model.number_of(bits))

    kinds = {
        "0": lambda bits: bits == 0,
        "-0": lambda bits: bits == model.SIGN,
        "subnormal": lambda bits: 0 < abs(model.number_of(bits)) < sys.float_info.min,
        "infinity": lambda bits: model.number_of(bits) == math.inf,
        "-infinity": lambda bits: model.number_of(bits) == -math.inf,
        "negative NaN": lambda bits: is_nan(bits) and bits & model.SIGN,
        "signalling NaN": lambda bits: is_nan(bits) and not bits & 1 << 51,
        "NaN with a payload": lambda bits: is_nan(bits) and bits & 0xFFFF_0000,
        "NaN like a blank": lambda bits: bits & ~model.SIGN == model.BLANK_MARK,
        "NaN like an error": lambda bits: 1 <= (bits & ~model.SIGN) - model.ERROR_MARK <= 7,
        "2^53": lambda bits: abs(model.number_of(bits)) == 2**53,
        "just past 2^53": lambda bits: abs(model.number_of(bits)) == 2**53 + 2,
        "17 digits": lambda bits: not is_nan(bits) and float(f"{model.number_of(bits):.16g}") != model.number_of(bits),
    }
    assert unreached(kinds, [bits for cell in cells if model.numeric(cell) for bits in cell.values()]) == []


def test_text_reaches_every_awkward_character(cells):
    kinds = {
        "empty": lambda text: not text,
        "NUL": lambda text: "\0" in text,
        "astral": lambda text: max(text, default="") > "\uffff",
        "lone high surrogate": lambda text: "\ud83d" in model.as_read(text),
        "lone low surrogate": lambda text: "\ude00" in model.as_read(text),
        "two surrogates that make a pair": lambda text: model.as_read(text) != text,
    }
    assert unreached(kinds, [cell for cell in cells if isinstance(cell, str)]) == []


def test_every_message_is_reached():
    forms = {form for form, _ in examples_of(some.host_messages, 100)}
    assert forms == {"configure", "call", "keep", "hold", "release", "scripts", "service"}


@pytest.mark.parametrize(
    ("samples", "forms"), [(some.envelopes, python.ENVELOPES), (some.worker_messages, ["hello", "reply"])]
)
def test_damage_to_each_form_is_sometimes_refused_and_sometimes_read(samples, forms):
    outcomes = set()
    for (form, value), edits in examples_of(st.tuples(samples, some.damage), 300):
        valid = python.encode(form, value, ALWAYS)
        if (data := properties.damaged(valid, edits)) != valid:
            outcomes.add((form, properties.reading(python, form, data) == properties.REFUSED))
    assert outcomes == {(form, is_refused) for form in forms for is_refused in (False, True)}


def test_a_failure_shrinks_and_its_script_repeats_it(tmp_path, monkeypatch):
    sound_build = build_folder()
    faulty = tmp_path / "dev" / "differential-driver"
    faulty.parent.mkdir()
    driver = shlex.quote(str(sound_build / "dev" / faulty.name))
    faulty.write_text(f"""#!/bin/sh\n{driver} | sed -u 's/null/{{"number":0}}/'\n""")
    faulty.chmod(0o755)
    monkeypatch.setenv("PYFORCALC_TEST_BUILD", str(tmp_path))
    samples = {"sample": st.tuples(st.just("grid"), some.grids)}
    with Rig() as rig, pytest.raises(AssertionError, match="reproduce.py"):
        search(rig, properties.envelopes_keep_their_cells, samples, 100, 1, tmp_path / "failures")
    (saved,) = (tmp_path / "failures").iterdir()
    assert ast.literal_eval(saved.read_text())["case"] == {"sample": ("grid", model.grid_of(1, 1, [None]))}

    script = tmp_path / "repeat.py"
    subprocess.run([sys.executable, Path(__file__).with_name("reproduce.py"), saved, script], check=True)
    monkeypatch.delenv("PYFORCALC_TEST_BUILD")
    assert b"assert rig.cpp.decode" in subprocess.run([sys.executable, script], capture_output=True).stderr
    monkeypatch.setenv("PYFORCALC_TEST_BUILD", str(sound_build))
    assert subprocess.check_output([sys.executable, script]) == b"The property holds.\n"
