"""Times the editor's questions at the end of 500 lines, in a worker of the Python that is named, or of this one."""

import json
import statistics
import sys
import time
from pathlib import Path

from worker_client import Worker, shown_rows

RUNS = 21
LINES = "df = xl('A:C', headers=True)\nimport os\n" + "".join(
    f"def share{n}(rows, rate=0.{n}):\n    return sum(row * rate for row in rows) / len(rows)\n"
    f"top{n} = df[df['units'] > {n}].groupby('region')['units'].sum()  # by region\n"
    for n in range(166)
)
SURROUNDINGS = {
    "kind": "cell",
    "script": "",
    "variables": [{"name": f"other{n}", "type": "DataFrame", "columns": ["a", "b"]} for n in range(50)],
    "ranges": {"A:C": {"role": ["range"], "tail": "", "rows": [["region", "units", "price"], ["North", 1, 2]]}},
    "completes": True,
}
# What is typed, and a completion that must come.
QUESTIONS = {
    "A name": ("sha", "share7"),
    "A column": ("df.groupby('", "region"),
    "The members of a frame": ("df.", "groupby"),
    "The members of numpy": ("np.", "arange"),
    "A member, in code that compiles": ("df.units.su", "sum"),
    "A member that jedi finds": ("os.path.ba", "basename"),
}


def processor_seconds(worker):
    return int(Path(f"/proc/{worker.process.pid}/schedstat").read_text().split()[0]) / 1e9


def timed(worker, request):
    """The reply, and the milliseconds that it took on the clock and on the worker's processor."""
    clock, processor = time.perf_counter(), processor_seconds(worker)
    reply = json.loads(shown_rows(worker.ask("advice", request))[0][0])
    return reply, 1000 * (time.perf_counter() - clock), 1000 * (processor_seconds(worker) - processor)


def main():
    worker = Worker(sys.argv[1] if len(sys.argv) > 1 else sys.executable)
    print("| Question | Median | Its processor time | The first |\n|---|--:|--:|--:|")
    for library in ("pandas", "jedi"):
        print(f"| Loading {library} | | | {timed(worker, json.dumps({'warm': library}))[1]:.0f} ms |")
    for name, (typed, expected) in QUESTIONS.items():
        times = []
        for run in range(RUNS):
            code = f"{LINES}new = {run}\n{typed}"  # as after a key, the code is never the same
            reply, *taken = timed(worker, json.dumps({**SURROUNDINGS, "caret": len(code)}) + "\n" + code)
            assert expected in dict(reply["completions"]), name
            times.append(taken)
        clock, processor = map(statistics.median, zip(*times))
        print(f"| {name} | {clock:.0f} ms | {processor:.0f} ms | {times[0][0]:.0f} ms |")
    worker.close()


if __name__ == "__main__":
    main()
