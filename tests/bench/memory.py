"""The peak memory of one large call, beyond what Calc needs to make it."""

from pathlib import Path

from workloads import sum_numbers


def status_bytes(pid, field):
    (line,) = (line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field + ":"))
    return int(line.split()[1]) * 1024


def peak_bytes(side, rows):
    """Use a new office: memory that one has freed is used again unseen."""
    warm = side.office.open()
    warm.evaluate(side.formula("float(np.sum(data))", "A1:E100"))
    idle_worker = sum(status_bytes(pid, "VmHWM") for pid in side.office.workers())
    warm.close()
    runs = sum_numbers(side, rows)
    office = side.office.process.pid
    Path(f"/proc/{office}/clear_refs").write_text("5")  # starts the peak afresh
    before = status_bytes(office, "VmRSS")
    for _ in range(3):
        next(runs)
    workers = sum(status_bytes(pid, "VmHWM") for pid in side.office.workers())
    return status_bytes(office, "VmHWM") - before + workers - idle_worker
