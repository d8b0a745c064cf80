"""The examples that define Python cells and functions, on each interpreter that has what they need."""

import pytest
from harness import NUM, VALUE, interpreter
from harness.python_cells import SALES, Notebook, cell

KEYS = [["hello", 2, "=DATE(2024;1;15)", "", "=TRUE()"]]
UNTIDY = [
    ["Stock report"],
    [""],
    ["Item ", " cost", "bought", "zip"],
    ["tea", "'1.234,50", "'03.02.2024", "'01234"],
    [""],
    ["jam", "'2,25", "'15.02.2024", "'00501"],
    ["oil", "n/a", "'16.02.2024", "'10115"],
]
YEARS = [["item", 2022, 2023], ["tea", 1, 2], ["jam", 10, 20]]
COLUMN = [[4], [8], [6]]
TABLE = "df = xl('A1:E5', headers=True); "
COUNTING = {"A1": 3, "B1": cell("list(range(1, xl('A1') + 1))")}
SCRIPT = """
@pyforcalc.function
def gross(net, rate=0.5):
    return net * (1 + rate)

@pyforcalc.function
def spread(xs):
    return max(xs) - min(xs)
"""

# The cells, the formula for H1, what is typed afterwards, and what H1 then shows.
WITHOUT_FRAMES = {
    "one cell is its value": ({"A1": KEYS}, cell("xl('A1')[:xl('B1')] + str(len(xl('A1')))"), {}, "he5"),
    "blank is None": ({"A1": KEYS}, cell("str(xl('D1'))"), {}, "None"),
    "xl in a comment": ({}, cell("len('xl(Z9)')  # xl('nowhere')"), {}, 6),
    "computed reference": ({"A1": COLUMN}, cell("xl('A' + '1')"), {}, VALUE),
    "lone NaN": ({}, cell("float('nan')"), {}, NUM),
    "result is a name": ({}, cell("result = 10; result / 4"), {}, 2.5),
    "uneven rows": ({}, cell("[['a', 1, 2], ['b', 3]]"), {}, [["a", 1, 2], ["b", 3, ""]]),
    "records": ({}, cell("[dict(a=1, b=2), dict(a=3, b=4)]"), {}, [["a", "b"], [1, 2], [3, 4]]),
    "a set": ({}, cell("{8, 3, 5}"), {}, [[3], [5], [8]]),
    "variable": ({"A1": 5, "B1": cell("total = xl('A1') + 1")}, cell("total * 2"), {"A1": 19}, 40),
    "variable from a later cell": ({"A9": cell("rate = 7")}, cell("rate * 100"), {}, 700),
    "change in place applies once": (
        {"A1": cell("xs = [1]", True), "B1": cell("xs.append(xl('A5')); len(xs)"), "A5": 2},
        cell("xs"),
        {"A5": 9},
        [[1], [9]],
    ),
    "deleted name": ({"A1": cell("k = 1")}, cell("k + 1"), {"A1": ""}, VALUE),
    "whole spill in Calc": (COUNTING, "=SUM(PY.SPILL(B1))", {"A1": 5}, 15),
    "failed spill is not zero": ({"A1": 1, "B1": cell("['head', 6 / xl('A1'), 2]")}, "=SUM(B2:B9)", {"A1": 0}, VALUE),
    "function": ({"A1": COLUMN}, "=GROSS(A1)+1", {}, 7),
    "function by name": ({"A1": COLUMN}, '=PY.CALL("gross";A2;1)', {}, 16),
    "function takes a list": ({"A1": COLUMN}, "=SPREAD(A1:A3)", {}, 4),
}
WITH_FRAMES = {
    "typed PY becomes a cell": (
        {"A1": SALES},
        "=PY(\"xl('A1:E5', headers=True).groupby('shop').units.sum()\")",
        {},
        [["shop", "units"], ["east", 8], ["north", 6], ["south", 5]],
    ),
    "follows an edit": ({"A1": SALES}, cell("xl('A1:E5', headers=True).units.sum()"), {"D2": 100}, 116),
    "follows new rows": ({"A1": SALES}, cell("xl('A:E', headers=True).units.sum()"), {"D6": 10}, 29),
    "dates are dates": (
        {"A1": SALES},
        cell(TABLE + "df.groupby(df.day.dt.year).units.sum()"),
        {},
        [["day", "units"], [2023, 8], [2024, 11]],
    ),
    "logicals are logicals": ({"A1": SALES}, cell(TABLE + "df.loc[df.paid, 'units'].sum()"), {}, 14),
    "no headers": ({"A1": COLUMN}, cell("xl('A1:A3')[0].sum()"), {}, 18),
    "integer labels": (
        {"A1": YEARS},
        cell("xl('A1:C3', headers=True).set_index('item').sum()"),
        {},
        [[2022, 11], [2023, 22]],
    ),
    "filtered rows keep labels": (
        {"A1": SALES},
        cell(TABLE + "df.loc[df.units > 4, ['shop', 'units']]"),
        {},
        [["", "shop", "units"], [1, "south", 5], [3, "east", 8]],
    ),
    "missing is blank": (
        {"A1": SALES},
        cell(TABLE + "df.pivot_table(index='shop', columns='item', values='units', aggfunc='sum')"),
        {},
        [["shop", "ink", "pen"], ["east", "", 8], ["north", 3, 3], ["south", 5, ""]],
    ),
    "infinity in a table": ({}, cell("pd.Series([1, np.inf])"), {}, [[1], [NUM]]),
    "sympy numbers": ({}, cell("x = sp.Symbol('x'); sp.solve(x**2 - 4)"), {}, [[-2], [2]]),
    "tidy": (
        {"A1": UNTIDY},
        cell("xl('A1:D7', headers=True, tidy=True)"),
        {},
        [
            ["Item", "cost", "bought", "zip"],
            ["tea", 1234.5, 45325, "01234"],
            ["jam", 2.25, 45337, "00501"],
            ["oil", "", 45338, "10115"],
        ],
    ),
    "object cell": ({"A1": cell("np.ones(3)", True)}, cell("xl('A1').shape[0]"), {}, 3),
    "whole spill": (COUNTING, cell("xl('B1#')[0].sum()"), {"A1": 5}, 15),
}


@pytest.mark.parametrize("python", ["bare", "debian", "conda"])
def test_cases(office, python):
    """In one workbook, since importing pandas takes longer than all the cases."""
    office.set("Python/Interpreter", interpreter(python))
    notebook = Notebook(office.open())
    notebook.set_script(SCRIPT)
    found, expected = {}, {}
    for name, (cells, formula, then, value) in (WITHOUT_FRAMES | ({} if python == "bare" else WITH_FRAMES)).items():
        notebook.book.clear()
        for edits in ({**cells, "H1": formula}, then):
            for address, typed in edits.items():
                notebook[address] = typed
            found[name] = notebook["H1"]
        expected[name] = value
    assert found == expected
