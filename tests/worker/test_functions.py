"""The initialization script's functions, called by name."""

import pytest
from worker_client import FALSE, NULL_1904, TRUE, Worker, clock, day, span

from pyforcalc.errors import CalcError

LINE = [[1], [None], [2.5]]
BLOCK = [["a", "b"], [1, 2.5]]
GROSS = "@pyforcalc.function\ndef gross(net, rate=0.5):\n    return net * (1 + rate)\n"
STRINGS = "from __future__ import annotations\n"
IMPORTS = "from datetime import date, datetime, time, timedelta\nfrom typing import *\n"


@pytest.fixture(scope="module")
def workers(interpreters):
    """These get scripts, so they aren't those of the other tests."""
    started = {name: Worker(interpreters(name)) for name in ("bare", "debian", "conda")}
    yield started
    for worker in started.values():
        worker.close()


@pytest.fixture
def bare(workers):
    return workers["bare"]


@pytest.fixture(params=["debian", "conda"])
def science(request, workers):
    return workers[request.param]


def form(*arguments):
    return ["function", *["range" if isinstance(argument, list) else "cell" for argument in arguments]]


def define(worker, parameters, body="repr(x)", head=IMPORTS):
    failure = worker.run_scripts(f"{head}@pyforcalc.function\ndef f({parameters}):\n    return {body}\n")
    assert failure is None, failure.message


def shows(worker, *arguments):
    return worker.shows("f", *arguments, form=form(*arguments))


def test_a_function_is_called_in_any_case_and_by_cells(bare):
    script = GROSS + "@pyforcalc.function()\ndef Größe():\n    return gross(2)\n"
    assert bare.run_scripts(script) is None
    assert bare.shows("GROSS", 4, form=form(4)) == 6
    assert bare.shows("GRÖSSE", form=form()) == 3
    assert bare.shows("gross(4, rate=1)") == 8
    assert bare.ask("functions", "").strings == ("gross Größe",)


def test_an_unknown_function_names_the_nearest(bare):
    bare.run_scripts(GROSS)
    assert bare.fails("gros", form=form()).message.endswith("Did you mean GROSS?")
    bare.run_scripts("def gross(): pass")
    assert "no function GROSS with @pyforcalc.function" in bare.fails("gross", form=form()).message


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (GROSS.replace("gross", "Sum"), "Calc has a function SUM"),
        (GROSS + GROSS.replace("gross", "Gross"), "gross and Gross are one name"),
        (GROSS.replace("gross", "tax2024"), "takes TAX2024 for a cell"),
        ("pyforcalc.function(lambda x: x)", "can't be typed in a formula"),
        (GROSS.replace("function", "function('name')"), "takes no arguments"),
    ],
)
def test_a_name_that_no_formula_can_call_is_refused(bare, script, words):
    assert words in bare.run_scripts(script, options="taken\tABS SUM").message


def test_names_that_only_resemble_cells_are_taken(bare):
    assert bare.run_scripts("".join(GROSS.replace("gross", name) for name in ("xyz1", "rate2", "a0", "f", "f"))) is None


def test_only_the_script_defines_functions(bare):
    bare.run_scripts("def later():\n    pyforcalc.function(later)")
    for code in (GROSS, "later()"):
        assert "only in the initialization script" in bare.fails(code).message


@pytest.mark.parametrize("head", [IMPORTS, STRINGS + IMPORTS], ids=["objects", "strings"])
@pytest.mark.parametrize(
    ("parameter", "argument", "expected"),
    [
        ("x", 3, "3"),
        ("x", None, "None"),
        ("x", day(45351), "datetime.datetime(2024, 2, 29, 0, 0)"),
        ("x", LINE, "[1, None, 2.5]"),
        ("x", [[1, "a", CalcError.NA]], "[1, 'a', CalcError.NA]"),
        ("x", [[1]], "[1]"),
        ("x", BLOCK, "[['a', 'b'], [1, 2.5]]"),
        ("x: dict", 3, "3"),
        ("x: int", None, "0"),
        ("x: int", 0.1 * 3 * 10, "3"),
        ("x: int", TRUE, "1"),
        ("x: float", 3, "3.0"),
        ("x: float", [[3]], "3.0"),
        ("x: float = 0.19", None, "0.0"),
        ("x: float = None", None, "None"),
        ("x: float", day(45351.5), "45351.5"),
        ("x: Optional[float]", None, "None"),
        ("x: Optional['float']", 3, "3.0"),
        ("x: 'float | None'", None, "None"),
        ("x: Annotated[float, 'a price']", 3, "3.0"),
        ("x: Union[str, float]", 3, "3.0"),
        ("x: Union[float, str]", "a", "'a'"),
        ("x: Union[float, CalcError]", CalcError.NA, "CalcError.NA"),
        ("x: Union[float, list[float]]", [[1, 2]], "[1.0, 2.0]"),
        ("x: str", None, "''"),
        ("x: str", 10115, "'10115'"),
        ("x: str", 0.1 + 0.2, "'0.3'"),
        ("x: bool", 1, "True"),
        ("x: bool", FALSE, "False"),
        ("x: bool", None, "False"),
        ("x: date", 45351, "datetime.date(2024, 2, 29)"),
        ("x: date", day(45351.5), "datetime.date(2024, 2, 29)"),
        ("x: dt.date", "2024-02-29", "datetime.date(2024, 2, 29)"),
        ("x: datetime", 45351.5, "datetime.datetime(2024, 2, 29, 12, 0)"),
        ("x: time", 0.5, "datetime.time(12, 0)"),
        ("x: timedelta", clock(0.5), "datetime.timedelta(seconds=43200)"),
        ("x: list", 3, "[3]"),
        ("x: list", BLOCK, "[['a', 'b'], [1, 2.5]]"),
        ("x: list[float]", LINE, "[1.0, 0.0, 2.5]"),
        ("x: List[Optional[float]]", LINE, "[1.0, None, 2.5]"),
        ("x: Sequence[str]", [[1, "a"]], "['1', 'a']"),
        ("x: tuple[float, ...]", [[1, 2]], "(1.0, 2.0)"),
        ("x: list[list[int]]", [[1, 2]], "[[1, 2]]"),
        ("x: Optional[list]", None, "None"),
    ],
)
def test_arguments(bare, head, parameter, argument, expected):
    define(bare, parameter, head=head)
    assert shows(bare, argument) == expected


def test_aliases_in_strings_and_wrapped_functions(bare):
    script = STRINGS + "import functools\nMoney = float\n@pyforcalc.function\n@functools.cache\ndef f(x: Money | None):"
    assert bare.run_scripts(script + " return repr(x)") is None
    assert shows(bare, 3) == "3.0"


@pytest.mark.parametrize(
    ("parameter", "argument", "words"),
    [
        ("x: int", 2.5, "must be a whole number, but is 2.5"),
        ("x: float", "12", "must be a number, but is the text '12'"),
        ("x: float", LINE, "must be a number, but is a range of 3 x 1 cells"),
        ("x: bool", "yes", "must be TRUE or FALSE"),
        ("x: str", day(45351), "must be text, but is 2024-02-29"),
        ("x: date", None, "must be a date, but is blank"),
        ("x: date", 1e9, "must be a date"),
        ("x: date", "01/02/2024", "must be a date"),
        ("x: time", span(1.5), "must be a time of day"),
        ("x: list[float]", [[1, "a"]], "has a cell 2 that must be a number"),
        ("x: list[float]", BLOCK, "must be one row or column"),
        ("x: list[list[float]]", BLOCK, "has a row 1 that has a cell 1 that must be a number"),
        ("x: 'pd.DataFrame'", BLOCK, "needs pandas"),
        ("x: 'np.ndarray'", BLOCK, "needs numpy"),
    ],
)
def test_an_unsuitable_argument_is_named(bare, parameter, argument, words):
    define(bare, parameter)
    assert f"The argument 'x' of F {words}" in bare.fails("f", argument, form=form(argument)).message


def test_a_serial_counts_from_the_workbooks_null_date(bare):
    define(bare, "x: date", "str(x)")
    assert bare.shows("f", 1, form=["function", "value"], null_date=NULL_1904) == "1904-01-02"


@pytest.mark.parametrize("parameter", ["x", "x: float", "x: str", "x: list", "*x"])
def test_an_error_goes_on_to_the_result(bare, parameter):
    define(bare, parameter)
    assert shows(bare, CalcError.DIV0) is CalcError.DIV0


def test_an_error_among_numbers_goes_on_to_the_result(bare):
    define(bare, "x: list[float]")
    assert shows(bare, [[1], [CalcError.NA]]) is CalcError.NA


def test_arguments_that_are_left_out(bare):
    define(bare, "a, b=2, c=3, *rest: float, key=4", "repr((a, b, c, rest, key))")
    assert shows(bare, 1) == "(1, 2, 3, (), 4)"
    assert shows(bare, 1, None, 0, 5, 6) == "(1, None, 0, (5.0, 6.0), 4)"
    assert (
        bare.shows("f", 1, None, 9, None, form=["function", "cell", "omitted", "value", "omitted"])
        == "(1, 2, 9, (), 4)"
    )
    assert "argument 'rest' (number 4) of F" in bare.fails("f", 1, 2, 3, "a", form=form(1, 2, 3, 4)).message


def test_a_wrong_count_is_named(bare):
    bare.run_scripts(GROSS)
    assert bare.fails("gross", form=form()).message == "GROSS(net; rate) needs its argument 'net'"
    assert "needs its argument 'net'" in bare.fails("gross", None, 1, form=["function", "omitted", "cell"]).message
    assert "takes at most 2 arguments, but was given 3" in bare.fails("gross", 1, 2, 3, form=form(1, 2, 3)).message
    define(bare, "*, x")
    assert "keyword-only 'x'" in bare.fails("f", form=form()).message


def test_open_ranges_and_tables(bare):
    define(bare, "x")
    assert bare.shows("f", [[1], [""], [2], [""]], form=["function", "open"]) == "[1, None, 2]"
    assert bare.shows("f", [[None]], form=["function", "open"]) == "[]"
    assert bare.shows("f", [*BLOCK, ["sum", 2.5]], form=["function", "table\t1\t1"]) == "[[1, 2.5]]"


def test_objects(bare):
    define(bare, "x, y: list[float], z: float", "repr((x, y, z))")
    handles = [bare.keep(code) for code in ("{'a': 1}", "(1, 2)", "3")]
    assert shows(bare, *handles) == "({'a': 1}, [1.0, 2.0], 3.0)"
    assert "but is an object of type dict" in bare.fails("f", 1, 1, handles[0], form=form(1, 2, 3)).message
    assert shows(bare, bare.hold(LINE), 1, 1) == "([1, None, 2.5], [1.0], 1.0)"


@pytest.mark.parametrize("head", ["", STRINGS], ids=["objects", "strings"])
@pytest.mark.parametrize(
    ("parameter", "argument", "body", "expected"),
    [
        ("x: np.ndarray", LINE, "x.tolist()", "[1.0, nan, 2.5]"),
        ("x: np.ndarray", [[1, 2], [3, 4]], "x.tolist(), x.flags.writeable", "([[1.0, 2.0], [3.0, 4.0]], True)"),
        ("x: np.ndarray", 3, "x.tolist()", "[3.0]"),
        ("x: np.ndarray", [[TRUE, FALSE]], "x.tolist()", "[True, False]"),
        ("x: np.ndarray", [["a", 1]], "x.tolist()", "['a', 1]"),
        ("x: pd.Series", [[1, 2]], "x.tolist()", "[1, 2]"),
        ("x: pd.Series", [[day(45351)], [None]], "x.dtype.kind, len(x)", "('M', 2)"),
        ("x: pd.DataFrame", BLOCK, "x.to_dict('list')", "{'a': [1], 'b': [2.5]}"),
    ],
)
def test_arrays_and_frames(science, head, parameter, argument, body, expected):
    define(science, parameter, f"repr(({body}))", head)
    assert shows(science, argument) == expected


def test_arrays_and_frames_from_tables_errors_and_objects(science):
    define(science, "x: pd.DataFrame", "x.b.sum()")
    assert science.shows("f", [*BLOCK, ["sum", 2.5]], form=["function", "table\t1\t1"]) == 2.5
    assert shows(science, science.keep("pd.DataFrame({'b': [1, 2]})")) == 3
    define(science, "x: pd.Series", "x.sum()")
    assert shows(science, science.keep("[1, 2]")) == 3
    assert "must be one row or column" in science.fails("f", BLOCK, form=form(BLOCK)).message
    note = "The #N/A in row 2, column 1 of the argument 'x' of F is read as a missing value"
    assert ["note", note] in science.call("f", [[1], [CalcError.NA]], form=form([])).remarks


def test_modules_beside_the_workbook(fresh, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "__init__.py").write_text("")
    (tmp_path / "shop" / "tax.py").write_text("import pyforcalc\n" + GROSS)
    (tmp_path / "rates.py").write_text("vat = 19")
    (tmp_path / "colorsys.py").write_text("raise SystemExit")
    assert fresh.shows("import sys; sys.dont_write_bytecode = False; sys.pycache_prefix = None; 1") == 1
    assert fresh.run_scripts("import shop.tax", options=f"folder\t{tmp_path}") is None
    assert fresh.shows("gross", 4, form=form(4)) == 6
    assert fresh.shows("import rates; rates.vat") == 19
    assert fresh.shows("import sys; sys.dont_write_bytecode = True; import colorsys; colorsys.ONE_THIRD") == 1 / 3
    assert not list(tmp_path.rglob("__pycache__"))


def test_only_the_users_code_imports_from_the_workbooks_folder(fresh, tmp_path):
    library = tmp_path / "environment"
    library.mkdir()
    (library / "prober.py").write_text("try: import absent\nexcept ImportError: pass")
    for name in ("absent", "org", "nt", "msvcrt", "_winapi"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    (tmp_path / "outer.py").write_text("def load():\n import inner\n return inner.n")
    for name in ("inner", "named", "executed", "pickled", "slowly_pickled"):
        (tmp_path / f"{name}.py").write_text("n = 1\nclass K: n = 2")
    assert fresh.shows(f"import sys; sys.path.append({str(library)!r}); 1") == 1
    assert fresh.run_scripts("", options=f"folder\t{tmp_path}") is None
    assert fresh.shows("import copy, pickle, subprocess, ntpath, mimetypes, prober; 1") == 1
    assert fresh.shows("import outer; outer.load()", form=["values"]) == 1
    assert fresh.shows("import importlib; importlib.import_module('named').n") == 1
    assert fresh.shows("exec('import executed', {}); 1") == 1
    assert fresh.shows("import pickle; pickle.loads(b'cpickled\\nK\\n.').n") == 2
    assert fresh.shows("import pickle; pickle._loads(b'cslowly_pickled\\nK\\n.').n") == 2


def test_a_function_keeps_its_own_values_when_the_script_runs_again_for_a_cell(bare):
    # A generator can't be copied, so a cell gets one from a new run of the script.
    define(bare, "own=numbers", "next(own)", head="numbers = (n for n in range(9))\n")
    for expected in range(3):
        assert shows(bare) == expected
        assert bare.shows("next(numbers)", form=["values"]) == 0
