"""Each limit is a setting, applies from the next call, and names itself."""

import re
import resource
from pathlib import Path

import pytest
from forgery import forged_reply
from harness import VALUE, py


def test_defaults(office):
    defaults = {
        "TimeoutSeconds": 60,
        "CellsIn": 50_000_000,
        "CellsOut": 5_000_000,
        "MemoryMegabytes": 0,
        "PictureMegabytes": 50,
        "OutputKilobytes": 1024,
    }
    assert {name: office.setting(f"Limits/{name}") for name in defaults} == defaults


def test_cells_in_counts_every_argument(office, book):
    office.set("Limits/CellsIn", 100)
    assert book.run("len(ranges)", "A1:A60", "B1:B40") == 2
    message = book.failure_of("len(ranges)", "A1:A60", "B1:B41").Message
    assert "100" in message
    assert "limit" in message.lower()


def test_cells_out(office, book):
    assert book.evaluate('=SUM(PY("[1] * 101"))') == 101
    office.set("Limits/CellsOut", 100)
    assert book.evaluate('=SUM(PY("[1] * 100"))') == 100
    for code in ("[1] * 101", "np.ones((11, 10))", "itertools.count()"):
        message = book.failure_of(code).Message
        assert "100" in message
        assert "limit" in message.lower()


def test_memory(office, book):
    allocate = "len(b'x' * (600 << 20))"
    assert book.run(allocate) == 600 << 20
    office.set("Limits/MemoryMegabytes", 400)
    message = book.failure_of(allocate).Message
    assert "400" in message
    assert "memory" in message.lower()
    assert book.run("6 * 7") == 42


def test_picture_size(office, book):
    office.set("Limits/PictureMegabytes", 1)
    noise = "import os, PIL.Image; PIL.Image.frombytes('RGB', (700, 700), os.urandom(700 * 700 * 3))"
    assert "limit" in book.failure_of(noise).Message.lower()


def test_too_much_output_costs_no_value(office, book):
    office.set("Limits/OutputKilobytes", 1)
    assert book.run("print('x' * 5_000_000); 2") == 2


@pytest.mark.only_with("release")
def test_the_timeout_variable_overrides_the_setting(start_office):
    office = start_office(PYFORCALC_TIMEOUT="0.5")
    office.set("Limits/TimeoutSeconds", 600.0)
    book = office.open()
    assert book.evaluate(py("import time; time.sleep(30); 1")) == VALUE
    assert "0.5" in book.failures()[0].Message


FAR_TOO_LARGE = {
    "range(10**12)": "limit on cells out",
    "range(10**30)": "limit on cells out",
    "[range(10**12)]": "limit on cells out",
    "{'a': range(10**12)}": "limit on cells out",
    "np.broadcast_to(1.0, (10**6, 10**6))": "limit on cells out",
    "[np.broadcast_to(1.0, 10**12)]": "limit on cells out",
    "pd.DataFrame(index=range(10**12)).index": "limit on cells out",
    "'x' * 200_000_000": "160,000,000 characters",
    "['x' * 10**6] * 10**4": "160,000,000 characters",
    "pd.DataFrame({'a': ['x' * 10**6] * 10**4})": "160,000,000 characters",
    "np.broadcast_to(np.array('x' * 10**5), 10**6)": "160,000,000 characters",
    "('x' * 10**6 + str(n) for n in itertools.count())": "160,000,000 characters",
    "plt.figure(figsize=(5, 5)).text(40, 40, 'far'); plt.plot([1])": "pixels",
    "import PIL.Image; PIL.Image.new('1', (11_000, 11_000))": "pixels",
}
FORGED = {
    "struct.pack('<6I', 2, 2, 40_000, 40_000, 0, 0)": "damaged reply",
    "pack_split_grid(build_grid(1, 101, 1, [1.0] * 101, bytes([2]) * 101, []))": "limit of 100 cells out",
    "pack_image(Image(1, 9, 9, b'\\x89PNG\\r\\n\\x1a\\n' + struct.pack('>I4sII', 13, b'IHDR', 9**5, 9**5)))": "pixels",
}


def memory_of(office, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{office.process.pid}/status").read_text())[1]) << 10


@pytest.mark.only_with("release")
def test_limits_refuse_before_the_memory_is_spent(start_office):
    """Both processes are capped far below what any of these would take, and no message is about memory."""
    office = start_office(OPENBLAS_NUM_THREADS="1")
    office.set("Limits/MemoryMegabytes", 700)
    book = office.open()
    worker = book.worker()
    cap = memory_of(office, "VmData") + (400 << 20)
    resource.prlimit(office.process.pid, resource.RLIMIT_DATA, (cap, cap))
    peak = memory_of(office, "VmHWM")

    for code, words in FAR_TOO_LARGE.items():
        assert words in book.failure_of(code).Message, code
    assert book.worker() == worker

    sheets = book.document.Sheets
    sheets.insertNewByName("Wide", 1)
    sheets.getByName("Wide").getCellRangeByName("ZZ1000000").Value = 1
    assert book.evaluate("=PY.RANGE($Wide.A:ZZ)") == VALUE
    assert "limit of 50000000 cells" in book.failures()[0].Message

    repeated = "pack_split_grid(build_grid(1, n, 1, [BLANK] * n, bytes([TEXT]) * n, ['x' * 10**6] * n))"
    assert "characters, over the limit" in book.failure_of("n = 10**5\n" + forged_reply(repeated)).Message
    office.set("Limits/CellsOut", 100)
    for body, words in FORGED.items():
        assert words in book.failure_of(forged_reply(body)).Message, body
    assert book.run("6 * 7") == 42
    assert memory_of(office, "VmHWM") - peak < 100 << 20
