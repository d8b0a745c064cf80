"""What a cell's remarks say about its variables."""

import pytest
from linker import Book


@pytest.fixture(params=["debian", "conda"])
def lab(request, workers):
    return Book(workers(request.param, "cells"))


def described(book, position=0):
    return {line[1]: line[2:] for line in book.cells[position].remarks if line[0] == "variable"}


def test_types_shapes_and_columns(lab):
    lab.fill(
        "df = pd.DataFrame({'région': [1, 2], 'unit price': 3, 7: 4, 'a\\tb': 5, 'c\\nheld': 6, '\\ud800': 7})\n"
        "column, cube, rows, nothing, gone = df['région'], np.zeros((2, 0, 4)), [1, 2, 3], None, 1\n"
        "del gone\nimport re\ndef f(): pass\nclass Box: pass",
        "df['more'] = len(rows)",
    )
    assert described(lab) == {
        "df": ["DataFrame", "2 6", "région", "unit price"],
        "column": ["Series", "2"],
        "cube": ["ndarray", "2 0 4"],
        "rows": ["list", "3"],
        "nothing": ["None", ""],
        "re": ["module", ""],
        "f": ["function", ""],
        "Box": ["class", ""],
    }
    assert described(lab, 1)["df"] == ["DataFrame", "2 7", "région", "unit price", "more"]
    assert "rows" not in described(lab, 1)


def test_describing_runs_no_code_of_the_users(lab):
    lab.fill(
        "class Lazy:\n    @property\n    def shape(self): print('shape'); return (1,)\n"
        "class Rows(list):\n    def __len__(self): print('len'); return 9\n"
        "lazy, rows = Lazy(), Rows([1, 2])\n1"
    )
    assert (described(lab)["lazy"], described(lab)["rows"]) == (["Lazy", ""], ["Rows", "2"])
    assert lab.cells[0].reply.output == ""


def test_wide_frames_lose_their_columns_before_a_variable_is_left_out(lab):
    lab.fill("a = b = c = pd.DataFrame(columns=[f'{n:060}' for n in range(900)]); z = 1")
    assert [len(fields) - 2 for fields in described(lab).values()] == [500, 0, 0, 0]
    assert described(lab)["c"] == ["DataFrame", "0 900"]
