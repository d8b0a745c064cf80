"""Times a script that moves 100,000 cells, beside Calc's own bulk calls. Basic makes those, with no bridge."""

import json
import statistics
import tempfile
from pathlib import Path

from cli_support import new_user
from desk import Desk
from harness import OXT, create_profile

RUNS = 7
CALC = """
Function Move(source, target)
    start = GetSystemTicks()
    rows = source.getDataArray()
    middle = GetSystemTicks()
    target.setDataArray(rows)
    Move = Array(middle - start, GetSystemTicks() - middle)
End Function
"""
# Reading a cell of the target takes in what a write leaves for later: row heights, and the settle step.
OURS = """
import time
source, target = book.sheets[0]['A1:E20000'], book.sheets.add()['A1']
frame = source.options(pd.DataFrame, index=False, header=False).value
start = time.perf_counter()
frame = source.options(pd.DataFrame, index=False, header=False).value
middle = time.perf_counter()
target.value = frame
assert target.offset(19999, 4).value == frame.iloc[-1, -1]
print([1000 * (middle - start), 1000 * (time.perf_counter() - middle)])
"""
TABLES = {
    "Numbers": lambda row: [row + column / 8 for column in range(5)],
    "Two columns of text": lambda row: [f"region {row % 9}", f"item {row}", row, row / 8, row % 7],
}


def calcs_own(office):
    libraries = office.service("com.sun.star.script.ApplicationScriptLibraryContainer")
    libraries.createLibrary("Bench").insertByName("Module", CALC)
    provider = office.service("com.sun.star.script.provider.MasterScriptProviderFactory").createScriptProvider("")
    return provider.getScript("vnd.sun.star.script:Bench.Module.Move?language=Basic&location=application")


def measure(desk):
    move, chat = calcs_own(desk.office), desk.assistant()
    print("| Cells | Work | Script | Calc | Ratio |\n|---|---|--:|--:|--:|")
    for name, make_row in TABLES.items():
        book = desk.office.open()
        book.fill("A1", [make_row(row) for row in range(20_000)])
        ours, calcs = [], []
        for run in range(RUNS):
            ours.append(json.loads(chat.call("run_script", code=OURS)["output"]))
            book.document.Sheets.insertNewByName(f"Calc{run}", 1)
            target = book.document.Sheets.getByIndex(1).getCellRangeByName("A1:E20000")
            calcs.append(move.invoke((book.range("A1:E20000"), target), (), ())[0])
        for index, work in enumerate(["Read", "Write"]):
            script, calc = (statistics.median(times[index] for times in side) for side in (ours, calcs))
            print(f"| {name} | {work} | {script:.0f} ms | {calc:.0f} ms | {script / calc:.2f} |")
        book.close()


if __name__ == "__main__":
    with new_user() as user, tempfile.TemporaryDirectory() as folder:
        desk = Desk(create_profile(Path(folder, "profile"), OXT["release"]), user)
        try:
            measure(desk)
        finally:
            desk.clear()
            desk.office.stop()
