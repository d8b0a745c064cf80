"""Python cells with the option `excel`, the module `excel`, and the function `excel.field`."""

import pytest
from linker import Book, ObjectOf, names_of
from worker_client import NUM, TRUE, Worker, day
from xl_support import failure_of, notes_of, value_of

from pyforcalc.errors import CalcError
from pyforcalc.wire.envelopes import Image

EXCEL = "excel\t1"
NA = CalcError.NA
DEFAULT_CONVERTERS = """import excel
excel.set_xl_scalar_conversion(excel.convert_to_scalar)
excel.set_xl_array_conversion(excel.convert_to_dataframe)
"""
TABLE = [["item", "units"], ["pen", 3], ["ink", 5], ["Total", 8]]
WITH_TOTALS = "table\t1\t1"
RED = "from PIL import Image\nred = Image.new('RGB', (8, 4), 'red')\n"


@pytest.fixture
def bare(workers):
    return workers("bare", "excel")


@pytest.fixture(params=["debian", "conda"])
def science(request, workers):
    return workers(request.param, "excel")


def from_excel(worker, script=DEFAULT_CONVERTERS, options=""):
    return Book(worker, script, options=f"{EXCEL}\n{options}")


def notes_in(book, position):
    return [line[1] for line in book.cells[position].remarks if line[0] == "note"]


def field(book, position, name, outcome=Worker.shows):
    return outcome(book.worker, "excel.field", book.cells[position].handle, name, form=["function", "cell", "value"])


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("None", 0),
        ("def f(): pass", 0),
        ("# Only a comment", 0),
        ("''", ""),
        ("math.nan", NUM),
        ("2**60", 2.0**60),
        ("10**400", NUM),
        ("a, b = 1, 2", [[1], [2]]),
        ("d = {}\nd['k'] = 7", 7),
        ("[1, None, 'a', True, 1j, {'k': 1}]", [[1], [0], ["a"], [TRUE], [NA], ["dict 1"]]),
        ("[[1, None], [math.nan]]", [[1, 0], [NUM, None]]),
        ("(x for x in [None, 2])", [[0], [2]]),
        ("{2, 1}", [[1], [2]]),
        ("{'a': None}.items()", [["a", 0]]),
        ("dt.date(1900, 1, 1)", day(2)),
        ("object()", NA),
    ],
)
def test_plain_results(bare, code, shown):
    assert from_excel(bare).fill(code) == [shown]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("pd.DataFrame({'n': [1, np.nan], 't': ['a', None]})", [["n", "t"], [1, "a"], [NUM, 0]]),
        ("pd.DataFrame([[np.nan, 1j, 2**60], ['a', 2j, 1]])", [[NUM, NA, 2.0**60], ["a", NA, 1]]),
        ("pd.DataFrame({'n': [4, 5]}).query('n > 4')", [["", "n"], [1, 5]]),
        ("pd.DataFrame({'n': [4]}, pd.Index(['a'], name='k'))", [["k", "n"], ["a", 4]]),
        ("pd.DataFrame([[7, 8]]).rename_axis(columns='k')", [[0, 1], [7, 8]]),
        ("pd.DataFrame({'d': pd.to_datetime(['1900-01-01', None])})", [["d"], [day(2)], [None]]),
        ("pd.DataFrame({'n': []})", "n"),
        ("pd.Series([1, None], ['a', 'b'], name='n')", [["", "n"], ["a", 1], ["b", NUM]]),
        ("pd.Series([1], pd.period_range('2024-01', periods=1, freq='M'))", [["2024-01", 1]]),
        ("[pd.Series([1, None]), pd.Series([2, 3])]", [[1, NUM], [2, 3]]),
        ("np.array([[1, None]])", [[1, 0]]),
        ("np.array([1j, 2])", [[NA], [NA]]),
        ("np.array(3)", 3),
        ("pd.DataFrame({'n': [1]}).dtypes", [["n", "int64"]]),
    ],
)
def test_tables_and_arrays(science, code, shown):
    assert from_excel(science).fill(code) == [shown]


def test_the_option_for_missing_values_decides_in_tables(science):
    book = from_excel(science, options="missing\tna")
    frame = "pd.DataFrame({'n': [np.nan], 't': [None]}, ['a'])"
    assert book.fill(frame, "None", "np.nan") == [[["", "n", "t"], ["a", NA, NA]], 0, NUM]
    book.set(3, frame, is_object=True)
    assert field(book, 3, "arrayPreview") == [["", "n", "t"], ["a", NA, NA]]


def test_results_that_no_cells_can_hold_are_refused(bare):
    book = from_excel(bare)
    endless, deep, large = book.fill("a = []; a.append(a); a", "[[[1]]]", "[[0.5] * 10**6] * 10**6")
    assert "contains itself" in endless.message
    assert "3-D" in deep.message
    assert "limit" in large.message


def test_the_rules_are_only_for_python_cells_of_such_a_workbook(bare):
    from_excel(bare)
    assert bare.shows("[None, 1j]") == [[None], ["1j"]]
    assert Book(bare).fill("None", "{'a': 1}", "1j") == [None, [["a", 1]], "1j"]


def test_objects(bare):
    book = from_excel(bare)
    book.inputs["A1"] = ObjectOf(0)
    assert book.fill("{'a': 1, 'b': 2}", "xl('A1')['b']", "1j") == ["dict 2", 2, NA]
    assert notes_in(book, 0) == []
    assert "type complex is #N/A" in notes_in(book, 2)[0]
    assert [book.set(3, code, is_object=True) for code in ("None", "2.5", "'a'", "1j")] == [0, 2.5, "a", "complex"]


def test_pictures(science):
    book = from_excel(science)
    *pictures, after = book.fill("plt.plot([1, 2]); (1, 2)", RED + "red.show(); 5", "red", "6")
    assert [type(each) for each in pictures] == [Image] * 3
    assert after == 6
    book.inputs["A1"] = ObjectOf(4)
    assert book.set(4, "plt.figure(figsize=(2, 1), dpi=50); plt.plot([1, 2]); 7", is_object=True) == "PngImageFile"
    (width,), (height,) = field(book, 4, "size")
    assert 100 > height < width < 150
    assert book.set(5, "xl('A1').width") == width
    assert isinstance(field(book, 4, "image"), Image)
    assert book.set(6, "red.show()", is_object=True) == "Image"
    assert field(book, 6, "size") == [[8], [4]]


def test_blanks_and_labels_in_a_range(science):
    from_excel(science)
    rows = [["a", "a", None, 7], [1, "x", None, 1], [None, None, None, "y"], [2, "z", None, None]]
    assert value_of(science, "x.columns.tolist()", rows, "True") == "['a', 'a', None, 7]"
    columns = "[[1.0, nan, 2.0], ['x', None, 'z'], [None, None, None], [1, 'y', None]]"
    assert value_of(science, "[c.tolist() for _, c in x.items()]", rows, "headers=True") == columns
    assert value_of(science, "x", [[4]]) == "4"
    assert value_of(science, "x.shape", [[4]], tail="#") == "(1, 1)"
    assert value_of(science, "x.shape", [["a"], [1], [None]], "True", role="open") == "(1, 1)"
    assert value_of(science, "x.n.tolist()", [["n"], [" 1.5"]], "True, tidy=True") == "[1.5]"
    assert "ignores its keyword header" in notes_of(science, rows, "header=True")[0]
    assert "True or False" in failure_of(science, rows, "'yes'")


def test_tables_and_queries(science):
    from_excel(science)

    def read(tail, options=""):
        return value_of(science, "[list(x), *x.values.tolist()]", TABLE, options, role=WITH_TOTALS, tail=tail)

    assert read("[#All]") == repr([[0, 1], *TABLE])
    assert read("[#All]", "headers=True") == repr(TABLE)
    assert read("[item]", "headers=True") == "[['pen'], ['ink']]"
    assert read("[#All]", "query='1-2'") == read("[#All]", "query='1-2', headers=False") == repr(TABLE[:3])
    code = "xl('query:Sales 2024', query='1-2')"
    assert "Power Query source 'Sales 2024' isn't loaded to a table" in science.fails(code, form=["values"]).message
    Book(science)
    assert "has no such cell" in science.fails(code, form=["values"]).message
    assert "unexpected keyword argument 'query'" in failure_of(science, TABLE, "query='1-2'")


def test_no_name_comes_from_a_later_cell(bare):
    book = from_excel(bare, "def late():\n    return k")
    direct, _, by_function, by_script, *rest = book.fill("k", "f = lambda: k", "f()", "late()", "k = 2", "f() + late()")
    for failed in (direct, by_function, by_script):
        assert "'k' is not defined" in failed.message
        assert "Excel's order applies" in failed.message
    assert rest == [2, 4]
    assert "reads" not in names_of(bare, "k + 1")[0]
    assert "Excel's order" not in bare.fails("k").message


def test_a_seed_still_reaches_later_cells(bare):
    _, drawn, expected = from_excel(bare).fill("random.seed(4)", "random.random()", "random.Random(4).random()")
    assert drawn == expected


def test_an_import_that_fails_fails_only_its_users(bare):
    script = "import pandas as pd, os\nimport absent.part as json\nfrom absent import thing\nuse = lambda: thing\n"
    book = from_excel(bare, script + DEFAULT_CONVERTERS)
    fine, frame, hidden, indirect = book.fill("os.sep", "pd.DataFrame()", "json", "use()")
    assert fine == "/"
    assert "No module named 'pandas'" in frame.message
    for failed in (hidden, indirect, bare.fails("json.dumps(1)")):
        assert "No module named 'absent'" in failed.message
        assert "Excel's order" not in failed.message
    assert "No module named 'pandas'" in failure_of(bare, TABLE)
    assert "line 2" in bare.run_scripts("import os\n1 / 0", options=EXCEL).message
    assert "No module named 'absent'" in bare.run_scripts("import absent").message
    assert Book(bare).fill("json.dumps(1)") == ["1"]


def test_the_scripts_sm_hides_the_ready_one(workers):
    book = from_excel(workers("debian", "excel"), "import statsmodels as sm")
    assert book.fill("sm.__name__") == ["statsmodels"]


@pytest.mark.parametrize("options", [EXCEL, ""])
def test_converters(bare, options):
    script = """import excel
unit = 10
excel.set_xl_scalar_conversion(lambda value, times=1: value * unit * times)
excel.set_xl_array_conversion(lambda rows, **keywords: json.dumps([rows, keywords]))
"""
    book = Book(bare, script, options=options)
    book.inputs.update({"A1": 2, "A1:B1": [[1, None]]})
    shown = book.fill("xl('A1', headers=False)", "xl('A1', times=2)", "xl('A1:B1', True, k=1)")
    assert shown == [20, 40, '[[[1, null]], {"headers": true, "k": 1}]']
    assert value_of(bare, "x", TABLE, role=WITH_TOTALS, tail="[units]") == "'[[[3], [5]], {}]'"


def test_a_converter_that_a_cell_sets_holds_for_later_cells(bare):
    book = from_excel(bare)
    book.inputs["A1"] = 2
    setter = "excel.set_xl_scalar_conversion(lambda value: value * k)"
    assert book.fill("k = 3; xl('A1')", setter, "xl('A1')", "k = 4", "xl('A1')") == [2, 0, 6, 4, 8]
    book.set(0, "k = 5; xl('A1')")
    assert [book[0], book[2], book[4]] == [2, 10, 8]
    book.set(1, None)
    assert [book[2], book[4]] == [2, 2]


def test_a_converter_can_call_the_default(science):
    convert = "lambda rows, **keywords: excel.convert_to_dataframe(rows, **keywords).tail(1)"
    from_excel(science, f"import excel\nexcel.set_xl_array_conversion({convert})")
    assert value_of(science, "x.units.tolist()", TABLE, "headers=True, other=1") == "[8]"


def test_types_choose_how_they_are_shown(bare):
    script = """from excel.repr import register_repr_xl_value, register_repr_xl_preview
register_repr_xl_value(complex, lambda z: math.hypot(z.real, z.imag))
register_repr_xl_preview(complex, lambda z: {"real": z.real})
class Pair:
    def _repr_xl_value_(self): return [1, None]
    def _repr_xl_preview_(self): return [[1, 2]]
class Broken:
    def _repr_xl_preview_(self): return 1 / 0
"""
    book = from_excel(bare, script)
    assert book.fill("3 + 4j", "[3j, 1]", "Pair()") == [5, [[3], [1]], [[1], [0]]]
    for position, code in enumerate(["Pair()", "3 + 4j", "Broken()"]):
        book.set(position, code, is_object=True)
    assert field(book, 0, "arrayPreview") == [[1, 2]]
    assert field(book, 1, "real") == 3
    assert "ZeroDivisionError" in notes_in(book, 2)[0]
    assert "takes a type" in book.fill("register_repr_xl_value(abs, complex)")[0].message
    assert from_excel(bare).fill("3j") == [NA]


def test_an_installed_module_wins_except_with_the_option(interpreters, tmp_path):
    (tmp_path / "excel.py").write_text("mine = 1")
    worker = Worker(interpreters("bare"))
    try:
        code = "import excel; str(hasattr(excel, 'mine'))"
        assert worker.shows(code) == "False"
        assert Book(worker, options=f"folder\t{tmp_path}").fill(code) == ["True"]
        assert from_excel(worker).fill(code) == ["False"]
    finally:
        worker.close()


def test_fields_need_no_script(bare):
    book = from_excel(bare, "")
    book.fill("{'Total': 5, 'total': None, 'size': [1, 2], 7: 'a' * 300}")
    names = ["Total", "total", "SIZE", "7", "Python_type", "python_typename"]
    assert [field(book, 0, name) for name in names] == [5, 0, [[1], [2]], "a" * 300, "<class 'dict'>", "dict"]
    text = field(book, 0, "Python_str")
    assert (len(text), text[:11], text[-4:]) == (255, "{'Total': 5", "a...")
    assert "no field 'image'. It has Python_str" in field(book, 0, "image", Worker.fails).message
    form = ["function", "cell", "value"]
    assert bare.shows("excel.field", 2.5, "basicValue", form=form) == 2.5
    assert bare.shows("excel.field", NA, "Python_str", form=form) == NA
    assert "an object cell" in bare.fails("excel.field", 2, "arrayPreview", form=form).message
    assert "needs its argument 'name'" in bare.fails("excel.field", 2, form=form[:2]).message


def test_previews(science):
    book = from_excel(science)

    def preview(code):
        book.set(0, code, is_object=True)
        return field(book, 0, "arrayPreview")

    assert preview("pd.DataFrame({'n': [1, np.nan], 't': ['a', None]})") == [["", "n", "t"], [0, 1, "a"], [1, 0, 0]]
    assert preview("pd.Series([4], pd.Index(['a'], name='k'), name='n')") == [["k", "n"], ["a", 4]]
    assert preview("pd.Series([4], pd.MultiIndex.from_tuples([('a', 'b')]))") == [["a", "b", 4]]
    ends = [0, 1, 2, 3, 4, "...", 7, 8, 9, 10, 11]
    assert preview("np.arange(12)") == [[each] for each in ends]
    assert preview("list(range(10))") == [[each] for each in range(10)]
    assert preview("np.tile(np.arange(12), (11, 1))") == [ends] * 5 + [["..."] * 11] + [ends] * 5
    rows = [["..."] * 12 if row == "..." else [row, *ends] for row in ends]
    assert preview("pd.DataFrame([range(12)] * 12)") == [["", *ends], *rows]
