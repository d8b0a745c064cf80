"""Scripts that build a workbook. The oracles are Calc's own API, its saved files, and pandas."""

import openpyxl
import pytest
from chat_support import endless_code, started_python, text_of
from harness.python_cells import Notebook, cell
from snapshot import assert_same, snapshot

SALES = [
    ["region", "item", "units", "price"],
    ["North", "pens", 10, 2.5],
    ["South", "ink", 12, 8],
    ["North", "ink", 7, 8],
    ["East", "paper", 9, 4],
    ["North", "pens", 10, 2.5],
]
START = "s = book.sheets['Sheet1']; t = s['A1'].expand()\n"
# Each leaves the workbook different, and the next can follow it.
EDITS = [
    "n = book.sheets.add('New', before=0); n['A1'].value = xl('A:D', True).assign(day=dt.date(2024, 2, 29))",
    "s['E2:E6'].formula = '=C2*D2'; s['E1'].value = 'total'; s['H2:H3'].formula_array = '=C2:C3*2'",
    "s['J1'].python = 'xl(\"A1:D6\", True).groupby(\"region\").units.sum()'; s['4:4'].insert(); s['4:4'].delete()",
    "s['1:1'].insert(); s['A1'].value = 'Title'; s['A1:D1'].merge(); s['A1'].unmerge(); s['1:1'].delete()",
    "t.rows[0].font.bold = True; t.color = '#ffeedd'; t.font.size = 14; t.columns[3].number_format = '0.00'",
    "t.borders.set('all'); t.rows[0].borders.set('bottom', 'thick', 'red'); t.horizontal_alignment = 'center'",
    "t.autofit(); s['B1'].column_width = 30; s['A3'].row_height = 40; s['G9'].columns.hidden = True",
    "t.conditional_formats.add('=$C1>9', bold=True); s['C2:C9'].conditional_formats.add('<', 8, color='red')",
    "s['A2:A9'].validation.set('list', ['North', 'So\"uth']); s['B2'].note = 'Check'; s['C2:C6'].name = 'Units'",
    "t.sort(['region', 'units'], [True, False]); t.copy('A20'); s['A20'].expand().remove_duplicates()",
    "s['B21:C22'].delete('up'); s['A20'].insert('right'); s['A21:B23'].clear()",
    "s.charts.add(source=[t.columns[0], t.columns[2]], chart_type='line', title='Units', anchor='M2')",
    "p = book.sheets.add('P'); p.pivot_tables.add(t, 'A3', rows='region', values={'units': 'sum', 'price': 'mean'})",
    "t.filter({'region': ['North', 'East'], 'units': ('>', 8)})",
    "c = book.sheets['Other'].copy(name='Twin'); c.name = 'Kin'; c.move(before=0); c.visible = False",
    "book.sheets['Other'].delete(); book.names['Rate'].delete()",
]


@pytest.fixture
def chat(desk):
    return desk.assistant()


@pytest.fixture
def book(desk):
    book = desk.office.open()
    book.fill("A1", SALES)
    cells = Notebook(book)
    cells["Other.A1"] = "=SUM(Sheet1.C2:C6)"
    cells["Other.C1"] = cell("xl('Sheet1!A1:A3')")
    book.define("Rate", "0.5")
    book.settle()
    return book


def run(chat, code):
    return chat.call("run_script", code=START + code)


@pytest.mark.parametrize(
    "edits",
    [EDITS[:4], EDITS[4:9], EDITS[9:11], EDITS[11:14], EDITS[14:], EDITS],
    ids=["cells", "looks", "moves", "summaries", "sheets", "all"],
)
def test_a_run_is_one_undo_step_and_a_failure_leaves_nothing(book, chat, tmp_path, edits):
    undo, code = book.document.UndoManager, "\n".join(edits)
    before, steps = snapshot(book, tmp_path), undo.getAllUndoActionTitles()
    book.document.setModified(False)
    assert f"ZeroDivisionError: division by zero (line {len(edits) + 2})" in chat.failure(
        "run_script", code=f"{START}{code}\n1 / 0"
    )
    assert (undo.getAllUndoActionTitles(), undo.isRedoPossible(), book.document.isModified()) == (steps, False, False)
    assert_same(before, snapshot(book, tmp_path))

    run(chat, code)
    after = snapshot(book, tmp_path)
    assert after != before
    assert undo.getAllUndoActionTitles() == ("Assistant's script", *steps)
    undo.undo()
    assert_same(before, snapshot(book, tmp_path))
    undo.redo()
    assert_same(after, snapshot(book, tmp_path))


def test_a_long_run_is_taken_back_from_its_first_change(book, chat, tmp_path):
    before = snapshot(book, tmp_path)
    code = "for row in range(150): s[row, 6].value = row\n" + EDITS[12] + "; p['A4'].select(); p.move(before=0); 1 / 0"
    assert "ZeroDivisionError" in chat.failure("run_script", code=START + code)
    assert_same(before, snapshot(book, tmp_path))


def test_a_formula_over_a_date_gives_a_number(book, chat):
    code = "s['G1'].value = dt.date(2024, 1, 1); s['G1'].formula = '=SUM(C2:C3)'; s['G1'].value"
    assert run(chat, code)["value"] == 22


def test_each_new_pivot_table_has_the_numbers_of_now(book, chat):
    add = "book.sheets.add().pivot_tables.add(t, rows='region', values='units')"
    run(chat, add)
    code = f"""
s['C2'].value = 110; second = {add}; print(second.range.value[1:])
second.delete(); s['C2'].value = 210; print({add}.range.value[-1][1])"""
    assert run(chat, code)["output"] == "[['East', 9], ['North', 127], ['South', 12], ['Total Result', 148]]\n248\n"


def test_what_would_go_wrong_in_silence_is_said(book, chat):
    code = "s['G1'].value = '=1+1'; s['G2'].formula = s['G1'].formula; s['G3'].formula = 'SUM(1)'; s['C:C'].delete()"
    note = run(chat, code)["note"]
    assert book.values("F1:F3") == [["=1+1"], ["=1+1"], ["SUM(1)"]]
    assert "don't start with =" in note and "deletions: 1, from Other.A1 on" in note
    assert "would become a formula" in chat.failure("run_script", code=START + "s['H1'].formula = s['F1:F2'].formula")
    assert "a filter hides" in chat.failure("run_script", code=START + "t.filter({'item': 'ink'}); t.copy('A20')")


def test_tables_and_pivot_tables_that_are_left_behind_are_named(book, chat):
    book.document.DatabaseRanges.addNewByName("Sales", book.range("A1:D6").RangeAddress)
    run(chat, EDITS[12] + "; s['G1'].formula = '=SUM(Sales)'")
    note = run(chat, "s['A7'].value = ['West', 'ink', 100, 0]")["note"]
    assert "The pivot table Pivot1 doesn't follow" in note and "The table Sales ends above Sheet1.A7:D7" in note
    assert run(chat, "s.tables['Sales'].resize(t); s['G1'].value")["value"] == 173
    book.document.UndoManager.undo()
    assert book.value("G1") == 73


def test_a_chart_gets_its_options_and_a_later_title_is_undone(book, chat):
    run(
        chat,
        "s.charts.add(source=s['C1:D6'], chart_type='scatter', title='Old', trendline='linear', y_min=1, labels=True)",
    )
    chart = book.sheet.Charts.getByIndex(0).EmbeddedObject
    (series,) = chart.FirstDiagram.CoordinateSystems[0].ChartTypes[0].DataSeries
    cells = {part.Values.Role: part.Values.SourceRangeRepresentation for part in series.DataSequences}
    assert cells == {"values-x": "$Sheet1.$C$2:$C$6", "values-y": "$Sheet1.$D$2:$D$6"}
    assert (len(series.RegressionCurves), series.Label.ShowNumber, chart.Diagram.YAxis.Min) == (1, True, 1)
    run(chat, "s.charts[0].title = 'New'")
    assert chart.Title.String == "New"
    book.document.UndoManager.undo()
    assert chart.Title.String == "Old"


def test_new_rows_can_be_filled_and_what_misses_them_is_named(book, chat):
    book.document.DatabaseRanges.addNewByName("Sales", book.range("A1:E6").RangeAddress)
    code = """
s['E2:E6'].formula = '=C2*D2'; s['C7'].formula = '=SUM(C2:C6)'
s['7:11'].insert(); s['C7:D11'].value = 2; s.tables['Sales'].resize('A1:E11'); s['E6'].copy('E7:E11')"""
    note = run(chat, code)["note"]
    assert "above 'Sheet1'!C12, its =SUM(C2:C6) did not" in note and "lack the formula in $E$6" in note
    assert book.values("E6:E12") == [[25], *[[4]] * 5, [""]]
    run(chat, "s['H1:I2'].value = s['A1:B2'].value; s['H1:I2'].copy('H1:M6')")
    assert book.values("H1:M6") == [row[:2] * 3 for row in SALES[:2]] * 3


def test_a_deleted_sheet_comes_back_with_its_chart_reading_it(book, chat):
    run(chat, "r = book.sheets.add('R'); r['A1'].value = [['a', 'b'], ['x', 7]]; r.charts.add(source='A1:B2')")
    assert "ZeroDivision" in chat.failure("run_script", code="book.sheets['R'].delete(); book.sheets.add(); 1 / 0")
    chart = book.document.Sheets.getByName("R").Charts.getByIndex(0)
    assert ({cells.Sheet for cells in chart.Ranges}, chart.EmbeddedObject.Data.Data) == ({2}, ((7,),))
    code = "s.charts.add(source='R!A1:B2'); book.sheets['R'].delete()"
    assert "A chart on Sheet1 reads this sheet" in chat.failure("run_script", code=START + code)


def test_a_report_reads_the_same_in_another_program(serve, user):
    chat = serve(user.book(SALES))
    reply = run(
        chat,
        """
sales = xl('A:D', headers=True)
r = book.sheets.add('Report')
r['A1'].value = sales.groupby('region')[['units']].sum()
r['C1'].value = ['share', 'day', 'odd']
r['C2:C4'].formula = '=B2/SUM($B$2:$B$4)'
r['D2:D4'].value = [dt.date(2024, 2, 29), dt.datetime(2024, 3, 1, 12, 30), True]
r['E2'].options(transpose=True).value = ['=1+1', '007', None]
r['C2:C4'].number_format = '0.0%'
head = r['A1'].expand('right')
head.font.bold, head.color, head.font.color = True, (0, 64, 128), 'white'
head.borders.set('bottom', 'medium')
r['A6:C6'].merge()
r['B2:B4'].conditional_formats.add('>', 10, color='#FFC7CE')
r['A2:A4'].validation.set('list', s['A2:A6'])
r['A1'].note = 'By region'
book.names.add('Totals', '=Report!B2:B4')
r.freeze_panes.freeze_at('1:1')
r['A1:E4'].filter()
chart = r.charts.add(anchor='G2')
chart.set_source_data(r['A1:B4'])
chart.chart_type, chart.title = 'bar_clustered', 'Units'
plt.plot([1, 2]); r.pictures.add(plt.gcf(), anchor='G20', width=200)
print('done')
r['C2:C4'].value""",
    )
    assert (reply["output"], reply["table"]["values"]) == ("done\n", [[9 / 48], [27 / 48], [12 / 48]])
    assert "sheet added: Report" in reply["changed"] and "overwrote" not in reply
    assert "written as text" in reply["note"]
    chat.call("save_workbook", path=str(user.work / "out.xlsx"))
    file = openpyxl.load_workbook(user.work / "out.xlsx")
    sheet = file["Report"]
    assert [[str(each.value) for each in row] for row in sheet["A1:E3"]] == [
        ["region", "units", "share", "day", "odd"],
        ["East", "9", "=B2/SUM($B$2:$B$4)", "2024-02-29 00:00:00", "=1+1"],
        ["North", "27", "=B3/SUM($B$2:$B$4)", "2024-03-01 12:30:00", "007"],
    ]
    head = sheet["E1"]
    assert (head.font.b, head.fill.fgColor.rgb, head.font.color.rgb) == (True, "FF004080", "FFFFFFFF")
    assert (sheet["E2"].data_type, head.border.bottom.style, sheet["C3"].number_format) == ("s", "medium", "0.0%")
    assert (str(sheet.merged_cells), sheet.freeze_panes, sheet.auto_filter.ref) == ("A6:C6", "A2", "A1:E4")
    (rule,) = sheet.conditional_formatting["B2:B4"]
    assert (rule.operator, rule.formula, rule.dxf.fill.bgColor.rgb) == ("greaterThan", ["10"], "FFFFC7CE")
    assert sheet.data_validations.dataValidation[0].formula1 == "Sheet1!$A$2:$A$6"
    assert (sheet["A1"].comment.text, file.defined_names["Totals"].value) == ("By region", "Report!$B$2:$B$4")
    (chart,), (_picture,) = sheet._charts, sheet._images
    assert (chart.barDir, chart.series[0].val.numRef.f) == ("bar", "Report!$B$2:$B$4")


def test_what_is_written_reads_back(book, chat):
    run(
        chat,
        "\n".join(EDITS[1:2] + EDITS[4:9] + EDITS[11:13])
        + "\ns.freeze_panes.freeze_at('A1:B1'); s['J1'].python = '6 * 7'",
    )
    reply = run(
        chat,
        """
(chart,), pivot = s.charts, book.sheets['P'].pivot_tables[0]
for line in [
    (s['A2:C2'].value, s['C2:C3'].options(ndim=2).value, s['A2:B3'].options(dict).value, s['Z9'].value),
    (t.options(pd.DataFrame).value.loc['South', 'total'], s['C2:D3'].options(np.array).value.sum()),
    (s['E3'].formula, s['H2'].formula_array, s['J1'].python, s['J1'].value, xl('Units').sum().item()),
    (t.address, s['A1'].end('down').row, s['A99'].end('up').row, s['B3'].current_region == t, s.used_range.shape),
    (s['A1'].font.bold, t.font.bold, t[0].color, t[0, 3].number_format, t[0].horizontal_alignment, t[0].font.size),
    (s['A1'].borders['bottom'], s['B1'].column_width, s['A3'].row_height, s['G1'].columns.hidden),
    (s['B2'].note.text, s['B3'].note, s['C2:C6'].name.name, s['A2'].validation.rule['first']),
    [rule['operator'] for rule in s['C2'].conditional_formats],
    (chart.chart_type, chart.title, s.freeze_panes.rows, s.freeze_panes.columns),
    (pivot.rows, pivot.range.value[-2]),
]:
    print(*line)""",
    )
    assert reply["changed"] == []
    assert reply["output"].splitlines() == [
        "['North', 'pens', 10] [[10], [12]] {'North': 'pens', 'South': 'ink'} None",
        "96 32.5",
        "=C3*D3 =C2:C3*2 6 * 7 42 48",
        "$A$1:$E$6 6 6 True (6, 10)",
        "True None (255, 238, 221) 0.00 center 14.0",
        "{'weight': 'thick', 'color': (255, 0, 0), 'style': 'solid'} 30.0 40.0 True",
        'Check None Units "North";"So""uth"',
        "formula <",
        "line Units 1 2",
        "['region'] ['South', 12, 8]",
    ]


def test_sorting_filtering_and_duplicates_agree_with_pandas(book, chat):
    reply = run(
        chat,
        """
frame = pd.DataFrame(np.random.default_rng(1).integers(0, 4, (200, 3)), columns=list('abc')).assign(n=range(200))
n = book.sheets.add(); n['A1'].value = frame
n['E1'].value = 'twice'; n['E2:E201'].formula = '=D2*2'; n['G150'].value = 'beside'; n['A205'].value = 'below'
read = lambda: n['A1'].expand().options(pd.DataFrame, index=False).value.values.tolist()
frame['twice'] = frame.n * 2
n['A1'].expand().sort(['b', 'a'], [False, True])
frame = frame.sort_values(['b', 'a'], ascending=[False, True], kind='stable')
assert read() == frame.values.tolist()
count = n['A1'].expand().remove_duplicates(['a', 'c'])
frame = frame.drop_duplicates(['a', 'c'])
assert (read(), count) == (frame.values.tolist(), 200 - len(frame))
assert (n['G150'].value, n['A205'].value) == ('beside', 'below')
table = n['A1'].expand()
table.filter({'a': [0, 2, 3], 'c': ('between', 1, 2), 'n': list(range(1, 200, 2))})
shown = [not row.rows.hidden for row in table.rows][1:]
assert any(shown) and shown == list(frame.a.isin([0, 2, 3]) & frame.c.between(1, 2) & (frame.n % 2 == 1))
n.show_all_data()
[any(row.rows.hidden for row in table.rows), len(n.filtered_ranges)]""",
    )
    assert reply["table"]["values"] == [[False], [1]]


def test_the_reply_says_what_was_overwritten_and_which_formulas_fail(book, chat):
    reply = run(chat, "s['C5:C9'].value = 1; s['C9'].value = 2; s['F1'].formula = '=1/0'; s['F3'].python = 'nobody'")
    assert reply["changed"] == ["values: Sheet1.C5:C9", "formulas: Sheet1.F1", "Python cells: Sheet1.F3"]
    assert reply["overwrote"] == [{"range": "Sheet1.C5:C6", "cells": 2, "held": {"Sheet1.C5": "9", "Sheet1.C6": "10"}}]
    assert "Sheet1.F1 shows #DIV/0!" in reply["note"] and "NameError" in reply["note"]


def test_mistakes_are_named_and_can_be_caught(book, chat):
    book.document.Sheets.getByName("Other").protect("")
    mistakes = {
        "t.font.bolt = True": "The nearest is 'bold'",
        "t.fill": "The nearest is 'color'",
        "t.merge = True": "is a method",
        "book.sheets['Shet1']": "The nearest is 'Sheet1'",
        "t.sort('unit')": "The nearest is 'units'",
        "book.sheets.add('sheet1')": "already",
        "book.sheets.add('a/b')": "can't be empty, hold any of",
        "t.merge()": "would hide what Sheet1.B1 holds",
        "s['A1'].formula = '=SUMM(1)'": "Calc knows no function",
        "s['A1'].formula = '=WEBSERVICE(\"x\")'": "outside the workbook",
        "book.names.add('Out', '=INDIRECT(\"A1\")')": "outside the workbook",
        "t.conditional_formats.add('=DDE(1,2,3)', bold=True)": "outside the workbook",
        "t.validation.set('custom', '=WEBSERVICE(\"x\")')": "outside the workbook",
        "book.sheets['Other']['A1'].value = 1": "is protected",
        "book.sheets['Other']['A1'].color = 'red'": "is protected",
        "s['A1048576'].value = [[1], [2]]": "edge of the sheet",
        "s['A:Z'].value = 1": "the limit on results",
        "s.charts.add(chart_type='bubbles')": "It has column_clustered",
        "s['A1:A3'].copy('F1:F4')": "have the source's size",
        "t.conditional_formats.add('data_bar')": "The nearest is a column",
        "xl('Nowhere')": "has no cells, name or table like Nowhere",
        "book._link.ask('explode')": "Expected an operation",
        "book._link.ask('write', sheet='Sheet1', block=[0, 0, 2**40, 1])": "Expected a whole number",
        "book._link.ask('write', sheet='Sheet1', block=[0, 0])": "out of range",
    }
    attempt = "try: exec(line); print('passed')\n except Exception as error: print(error)"
    reply = run(chat, f"for line in {list(mistakes)!r}:\n {attempt}")
    assert reply["changed"] == []
    assert [
        line for line, part in zip(reply["output"].splitlines(), mistakes.values(), strict=True) if part not in line
    ] == []


def test_a_change_that_fails_halfway_ends_the_run_even_if_it_is_caught(book, chat):
    code = "try: s.pivot_tables.add(t, 'B2', rows='item', values='units')\nexcept Exception: pass"
    assert "would overwrite" in chat.failure("run_script", code=START + code)
    assert book.values("A1:D6") == SALES


@pytest.mark.parametrize("rest", ["while True: s['A1'].value", "while True: pass", "import os; os._exit(1)"])
def test_a_time_out_or_a_crash_takes_everything_back(desk, book, chat, rest):
    desk.office.set("Limits/TimeoutSeconds", 2.0)
    failure = chat.failure("run_script", code=f"{START}book.sheets.add('N'); t.clear()\n{rest}")
    assert ("timed out" in failure) == rest.startswith("while"), failure
    assert (book.values("A1:D6"), book.document.Sheets.ElementNames) == (SALES, ("Sheet1", "Other"))


def test_cancelling_takes_back_the_sheets_of_the_right_workbook(desk, book, tmp_path):
    other, chat = desk.office.open(), desk.assistant("--trust")
    chat.call("run_script", code="book.sheets.add('Kept', before=0)", workbook=other.document.Title)
    code = f"book.sheets.add('N', before=0)\n{endless_code(tmp_path / 'started')}"
    number = chat.begin_call("run_script", code=code, workbook=book.document.Title)
    started_python(tmp_path / "started")
    chat.cancel(number)
    assert chat.call("run_script", code="book.sheet_names", workbook=book.document.Title)["table"]["values"] == [
        ["Sheet1"],
        ["Other"],
    ]
    assert other.document.Sheets.ElementNames == ("Kept", "Sheet1")


def test_only_code_takes_trust_away_and_the_script_stays_in_the_sandbox(desk, chat, tmp_path):
    desk.office.open_trusted(tmp_path / "book.ods")
    assert "trusted" not in text_of(
        chat.result("run_script", code=START + "s['A1'].value = 1; s['A2'].formula = '=A1'")
    )
    assert "PermissionError" in chat.failure("run_script", code=f"open({str(tmp_path / 'made')!r}, 'w')")
    reply = run(chat, f"s['B1'].python = \"open({str(tmp_path / 'made')!r}, 'w')\"")
    assert "no longer trusted" in reply["note"] and "PermissionError" in reply["note"]
    assert not (tmp_path / "made").exists()
    assert "name 'book' is not defined" in run(chat, "s['B1'].python = 'book.sheets.add()'")["note"]


def test_rows_go_through_a_spill_and_xl_reads_every_kind_of_reference(book, chat):
    book.document.DatabaseRanges.addNewByName("Sales", book.range("A1:D6").RangeAddress)
    Notebook(book).set_script("@pyforcalc.function\ndef twice(x): return 2 * x")
    reply = run(
        chat,
        """
o = book.sheets['Other']
o['2:2'].insert(); o['1:1'].insert(); o['E1'].python_object = '{"k": 5}'; o['F1'].formula = '=TWICE(4)'
print(xl('Other!C2#')[0].tolist(), xl('Sales[units]')[0].sum(), xl('Other!E1'), xl(o['F1']), twice(1))""",
    )
    assert reply["output"] == "['region', 'North', 'South'] 48 {'k': 5} 8 2\n"
