"""The CSV reader, through `run --input`. One run reads each file into a sheet of its own."""

import json

import pytest
from cli_support import new_user

# The file, its cells, and words of its warning.
FILES = {
    "clean.csv": (
        'a,b,c\n5" disk,1.5,true\n"x, y", 2 ,FALSE\n',
        [["a", "b", "c"], ['5" disk', 1.5, True], ["x, y", 2, False]],
        None,
    ),
    "both.csv": (
        "Name, Vorname;Betrag, EUR\nMeier, Jo;1,5\n",
        [["Name, Vorname", "Betrag, EUR"], ["Meier, Jo", "1,5"]],
        "split at semicolons. It would split as evenly at commas",
    ),
    "title.csv": (
        "Sales, 2024\nname;n\nJo;1\nAl;2\n",
        [["Sales, 2024", None], ["name", "n"], ["Jo", 1], ["Al", 2]],
        "but row 1 has 1",
    ),
    "column.csv": ("amount\n1,5\n2,25\n", [["amount"], ["1,5"], ["2,25"]], "read as one column"),
    "pairs.csv": ("1,5\n2,25\n", [[1, 5], [2, 25]], "could also be decimal signs"),
    "names.tsv": ("last, first\tage\nMeier, Jo\t41\n", [["last, first", "age"], ["Meier, Jo", 41]], None),
    "tabs.txt": ("a\tb\n1,5\t1.234\n", [["a", "b"], ["1,5", "1.234"]], '"1.234" (row 2, column 2)'),
    "spaced.csv": ('a, b, c\nx, "y, z", 3\n', [["a", "b", "c"], ["x", "y, z", 3]], None),
    "tags.csv": ("id,tags\n1,a;b;c\n2,d;e;f\n", [["id", "tags"], [1, "a;b;c"], [2, "d;e;f"]], None),
    "declared.csv": ("sep=|\r\na,b|c\r\n", [["a,b", "c"]], None),
    "words.csv": ("name\nTrue\nLee\n=1+1\n", [["name"], ["True"], ["Lee"], ["=1+1"]], '"=1+1"'),
    "gaps.csv": ("n\n1\n2\nlost\n3\n", [["n"], [1], [2], ["lost"], [3]], '"lost" (row 4, column 1)'),
    "units.csv": ("weight\n2.5 kg\n", [["weight"], ["2.5 kg"]], '"2.5 kg"'),
    "days.csv": (
        "iso,other\n2024-02-29 13:45:00,3/1/2024\n",
        [["iso", "other"], ["2024-02-29 13:45:00", "3/1/2024"]],
        '"3/1/2024" (row 2, column 2)',
    ),
}


@pytest.fixture(scope="module")
def outcome():
    with new_user() as user:
        for name, (text, _, _) in FILES.items():
            (user.work / name).write_bytes(text.encode())
        book = user.book([], **{name: [] for name in FILES})
        done = user("run", book, "-o", "out.json", *(f"--input={name}={name}" for name in FILES))
        assert done.returncode == 0, done.stderr
        return json.loads((user.work / "out.json").read_text())["sheets"], done.stderr.splitlines()


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_split_rightly_or_the_doubt_is_named(outcome, name):
    sheets, messages = outcome
    _, cells, doubt = FILES[name]
    assert json.dumps(sheets[name]) == json.dumps(cells)
    assert [doubt in message for message in messages if name in message] == ([True] if doubt else [])


def test_options_settle_the_doubts(user):
    (user.work / "in.csv").write_text("1,5\n-1.234,25\n1.234\n")
    options = ["--input", "Sheet1=in.csv", "--separator", "none", "--decimal", ","]
    assert user.compute(user.book([]), "out.csv", *options).read_text() == "1.5\n-1234.25\n1234\n"
