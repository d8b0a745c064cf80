import subprocess

from harness import py
from harness.python_cells import Notebook
from window import Window


def test_a_typed_formula_spills(window, screen, book):
    screen.type('=PY("[1, 2, 3]")\n')
    window.await_values("A1:A4", [[1], [2], [3], [""]])
    window.select("C2")
    screen.type(py("sum(row[0] for row in data)", "A1:A3") + "\n")
    window.await_values("C2", [[6]])
    screen.save_picture("typing")


def type_the_new_forms(window, half):
    cells = Notebook(window.book)
    cells.set_script("@pyforcalc.function\ndef gross(net, rate=0.25):\n    return net * (1 + rate)")
    window.screen.type("2\n100\n")
    window.select("C1")
    window.screen.type("=PY(\"k = xl('A1') * 1.5\")\n=PY.CELL(\"[k, xl('A2')]\";1)\n")
    window.screen.type(f"=GROSS(A2)\n=gross(A2;{half})+1\n=PY(\"xl('C2') + [k]\")\n")
    window.await_values("C3:C8", [[125], [151], [3], [100], [3], [""]])
    assert cells["C2"].startswith("list 2")
    window.type_in("A2", "8")
    window.await_values("C3:C6", [[10], [13], [3], [8]])


def test_python_cells_and_functions(window):
    type_the_new_forms(window, "0.5")


def test_in_a_german_locale(start_office, screen, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    office = start_office(LANG="de_DE.UTF-8", LC_ALL="de_DE.UTF-8", LOCPATH=str(tmp_path))
    screen.await_office = office.catch_up
    try:
        type_the_new_forms(Window(office, screen, office.open(Hidden=False)), "0,5")
        screen.save_picture("german")
    finally:
        office.kill()
