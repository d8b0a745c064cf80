"""Measures the release package in a headless Calc. `make bench` runs it; see docs/reference/performance.md."""

import argparse
import contextlib
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import by_hand
import chart
import forms
import starts
import workloads as w
from harness import BUILD, OXT, Office, create_profile
from memory import peak_bytes
from sides import Side, check_last_result

PEER_FUNCTION = "ORG.EXTENSION.WRITERAGENT.PYTHONFUNCTION.PY"


@dataclass
class Row:
    name: str
    size: int
    target: float | None
    ours: Callable
    base: Callable | None = None  # the same work, if None
    base_side: str = "floor"
    peer_size: int = 0  # 0 if LibrePy can't do it
    scales: bool = True
    is_slow: bool = False  # then it runs once, with no warm-up


ROWS = [
    Row("cells of data * 2 + 1", 10_000, 3, w.many_cells, peer_size=200),
    Row("function with a float argument, cells", 10_000, 3, forms.float_function, w.many_cells),
    Row("function with no annotation, cells", 10_000, 8, forms.plain_function, w.many_cells),
    Row("Python cells with xl of one cell", 10_000, 8, forms.python_cells, w.many_cells),
    Row("np.sum, rows × 5", 100_000, 1.2, w.sum_numbers, peer_size=20_000),
    Row("to_pandas and groupby, rows × 5", 100_000, 1.7, w.group_frame, peer_size=20_000),
    Row("xl and groupby, rows × 5", 100_000, 1.5, forms.group_in_a_cell, w.group_frame),
    Row("20 readers of one range with text, rows × 5", 100_000, 3, forms.readers_of_one_range, w.group_frame),
    Row("20 readers of one range of numbers, rows × 5", 100_000, 3, forms.readers_of_numbers, w.sum_numbers),
    Row("one of 20 chains, against all, cells", 200, 0.1, forms.one_chain, forms.all_chains, "ours"),
    Row(
        "result with text, against a tenth, rows × 3",
        100_000,
        10,
        w.result_with_text,
        w.at_a_tenth(w.result_with_text),
        "ours",
        scales=False,
        is_slow=True,
    ),
    Row("result recalculated, rows × 5", 20_000, 1.25, w.large_result, peer_size=200),
    Row("first spill, rows × 5", 20_000, 1.5, w.first_spill, w.first_array, "ours"),
    Row("spills with equal first cells, recalculated", 200, 1.5, w.equal_spills, w.distinct_spills, "ours"),
    Row("spills with equal first cells, reopened", 200, 1.5, w.reopen_equal_spills, w.reopen_distinct_spills, "ours"),
    Row("first spill of dates and numbers in turn, rows", 5_000, None, w.alternating_dates, w.only_dates, "ours"),
    Row("PY.RANGE(A:E), used rows", 1_000, 1.5, w.whole_columns, w.sum_numbers, "ours"),
    Row("50 formulas on a handle, rows × 5", 100_000, 0.1, w.shared_handle),
    Row("pure Python loop, turns", 2_000_000, 1.1, w.loop_in_a_cell, w.loop_in_python, peer_size=50_000),
    Row("a workbook's first formula", 1, 3, starts.first_formula, starts.bare_interpreter, scales=False),
    Row("an office's first formula", 1, 3, starts.first_formula_of_an_office, starts.bare_interpreter, scales=False),
    Row(
        "first formula after installing",
        1,
        3,
        starts.first_formula_after_installing,
        starts.bare_interpreter,
        scales=False,
    ),
    Row(
        "first formula from the editor",
        1,
        0.2,
        by_hand.first_formula_from_the_editor,
        starts.importing_pandas,
        scales=False,
    ),
    Row(
        "opening a pandas workbook, rows",
        100_000,
        1.2,
        starts.open_with_pandas,
        starts.longer_of_loading_and_importing,
        "bare",
    ),
    Row(
        "parallel in a window, calls",
        200,
        0.6,
        by_hand.parallel_in_a_window,
        by_hand.serial_in_a_window,
        "ours",
        is_slow=True,
    ),
    Row("parallel in run, calls", 200, 0.6, by_hand.parallel_in_run, by_hand.serial_in_run, "ours", is_slow=True),
    Row("one edit, formulas", 10_000, None, w.one_edit_among_many),
    Row("one edit, formulas that give logicals", 10_000, None, w.one_edit_among_logicals),
    Row("one edit, formulas that give dates", 10_000, None, w.one_edit_among_dates),
    Row(
        "summary by 1,000 keys, against SUMIFS, rows",
        100_000,
        None,
        forms.summary_by_pandas,
        forms.summary_by_sumifs,
        "ours",
        is_slow=True,
    ),
    Row("a function, against Basic, cells", 10_000, None, forms.float_function, forms.basic_function, "ours"),
    Row("load without Python, formulas", 10_000, None, w.load_without_python, base_side="bare"),
    Row("edit without Python, formulas", 10_000, None, w.edit_without_python, base_side="bare"),
]


def compare(row, size, side, base_side, runs):
    """Median seconds of each, taken in turns so that both meet the same noise. The first run of each warms up."""
    series = [row.ours(side, size), (row.base or row.ours)(base_side, size)]
    try:
        times = [[next(each) for each in series] for _ in range(1 if row.is_slow else runs + 1)]
        for each in series:
            check_last_result(each)
    finally:
        for each in series:
            each.close()
        side.office.reset()
        base_side.office.reset()
    return [statistics.median(column) for column in zip(*times[-runs:])]


def verdict(ratio, target):
    return "" if target is None else f"≤ {target:g}× " + ("met" if ratio <= target else "MISSED")


def report(row, size, ours, base, peer):
    ratio = ours / base
    outcome = verdict(ratio, row.target)
    print(
        f"| {row.name} | {size:,} | {ours * 1e3:.2f} | {base * 1e3:.2f} | {ratio:.2f}× | {outcome} | {peer} |",
        flush=True,
    )


def measure_peer(row, sides, runs):
    if "peer" not in sides or not row.peer_size:
        return ""
    try:
        theirs, base = compare(row, row.peer_size, sides["peer"], sides[row.base_side], min(runs, 3))
    except AssertionError as error:
        return f"failed: {error}"
    return f"{theirs / base:.0f}× at {row.peer_size:,}"


def measure_memory(profile, rows):
    peaks = []
    for function in ("PY", "NOTHING"):
        with contextlib.ExitStack() as stack:
            office = Office(
                profile, {"MALLOC_ARENA_MAX": "1"}
            )  # else each thread that calculates has a peak of its own
            stack.callback(office.stop)
            peaks.append(peak_bytes(Side(office, function), rows))
    ratio = (peaks[0] - peaks[1]) / (rows * 40)
    print(f"\nPeak memory beyond Calc's for {rows:,} × 5 numbers: {ratio:.1f}× the data, {verdict(ratio, 3)}")


def require_sandbox(office):
    office.open().failure_of(f"open({str(office.home / 'log')!r}).read()")
    office.reset()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="rows whose name holds one of these texts, parted by |")
    parser.add_argument("--scales", default="1,10", help="multiples of each row's size")
    parser.add_argument("--runs", type=int, default=11, help="timed runs at scale 1; a third as many above it")
    parser.add_argument("--peer", type=Path, help="LibrePy's .oxt")
    parser.add_argument("--chart", type=Path, help="a picture to write")
    options = parser.parse_args()
    charted = []
    scales = [int(scale) for scale in options.scales.split(",")]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:

        def start(name, *packages):
            profile = create_profile(Path(folder) / name, *packages)
            if name == "peer":
                (profile / "user/config").mkdir(exist_ok=True)
                (profile / "user/config/writeragent.json").write_text('{"scripting.python_venv_path": "/usr"}')
            office = Office(profile, has_extension=name == "ours")
            stack.callback(office.stop)
            return office

        office = start("ours", OXT["release"], BUILD / "bench/floor.oxt")
        require_sandbox(office)
        sides = {"ours": Side(office, "PY"), "floor": Side(office, "NOTHING"), "bare": Side(start("bare"), "")}
        if options.peer:
            sides["peer"] = Side(start("peer", options.peer), PEER_FUNCTION)
        print("| Work | Size | Ours, ms | Baseline, ms | Ratio | Target | LibrePy |\n|---|--:|--:|--:|--:|---|---|")
        for scale in scales:
            for row in ROWS:
                if any(text in row.name for text in options.only.split("|")) and (row.scales or scale == 1):
                    runs = options.runs if scale == 1 else max(1, options.runs // 3)
                    ours, base = compare(row, row.size * scale, sides["ours"], sides[row.base_side], runs)
                    report(row, row.size * scale, ours, base, measure_peer(row, sides, runs) if scale == 1 else "")
                    if scale == 1 and row.target:
                        charted.append((row.name, ours / base, row.target))
        if options.chart:
            chart.draw(charted, options.chart)
        if options.only in "memory":
            for scale in scales:
                measure_memory(Path(folder) / "ours", 100_000 * scale)


if __name__ == "__main__":
    main()
