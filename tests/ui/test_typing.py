from harness import py


def test_a_typed_formula_spills(window, screen, book):
    screen.type('=PY("[1, 2, 3]")\n')
    window.await_values("A1:A4", [[1], [2], [3], [""]])
    window.select("C2")
    screen.type(py("sum(row[0] for row in data)", "A1:A3") + "\n")
    window.await_values("C2", [[6]])
    screen.save_picture("typing")
