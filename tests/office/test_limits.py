"""Each limit is a setting, applies from the next call, and names itself."""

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


def test_the_timeout_variable_overrides_the_setting(start_office):
    office = start_office(PYFORCALC_TIMEOUT="0.5")
    office.set("Limits/TimeoutSeconds", 600.0)
    book = office.open()
    assert book.evaluate(py("import time; time.sleep(30); 1")) == VALUE
    assert "0.5" in book.failures()[0].Message
