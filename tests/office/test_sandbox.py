"""The sandbox as a workbook meets it. tests/kernel/sandbox_test.cpp tries each guard."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import VALUE, interpreter, py, wait_until

LIBRARIES = {
    "round(float(np.linalg.det(np.eye(300) @ np.eye(300))))": 1,
    "pd.DataFrame(dict(a=[1, 2])).to_csv('own.csv'); pd.read_csv('own.csv').a.sum()": 3,
    "st.norm.cdf(0)": 0.5,
    "from sklearn.ensemble import RandomForestClassifier as F; x = [[0], [1]] * 9;"
    " F(9, n_jobs=2).fit(x, [0, 1] * 9).score(x, [0, 1] * 9)": 1,
    "from sklearn.cluster import KMeans; KMeans(2, n_init=1).fit([[0], [0], [9]]).inertia_": 0,
    "plt.title('é'); plt.plot([1, 2])": "Picture",
    "from concurrent.futures import ThreadPoolExecutor as T; sum(T(4).map(abs, [-1, -2]))": 3,
    "import asyncio; asyncio.run(asyncio.sleep(0, 7))": 7,
}
POLARS = "import polars as pl; pl.LazyFrame(dict(a=[1, 2, 2])).group_by('a').len().collect().height"


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """With Debian's packages, a module of its own, and one that a .pth file brings in."""
    folder = tmp_path_factory.mktemp("my venv")
    subprocess.run([interpreter("debian"), "-m", "venv", "--without-pip", "--system-site-packages", folder], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "installed.py").write_text("value = 20")
    project = tmp_path_factory.mktemp("project")
    (project / "editable.py").write_text("value = 22")
    (packages / "project.pth").write_text(str(project))
    return folder


@pytest.mark.parametrize("kind", ["debian", "venv", "conda"])
def test_the_libraries_work_inside(office, book, venv, kind):
    office.set("Python/Interpreter", str(venv) if kind == "venv" else interpreter(kind))
    extra = {
        "debian": {},
        "conda": {POLARS: 2},
        "venv": {"import installed as a, editable as b; a.value + b.value": 42},
    }
    assert "sandbox blocks" in book.failure_of("import socket; socket.socket()").Message
    for code, expected in {**LIBRARIES, **extra[kind]}.items():
        assert book.run(code) == expected, code


def test_libraries_load_from_the_home_folder_and_the_rest_of_it_stays_shut(start_office):
    office = start_office()

    def answer(python, code):
        command = [python, "-c", f"print({code}, end='')"]
        return Path(subprocess.check_output(command, env={"HOME": str(office.home)}, encoding="utf-8"))

    debian, venv = interpreter("debian"), office.home / ".venv"
    subprocess.run([debian, "-m", "venv", "--without-pip", "--system-site-packages", venv], check=True)
    user_site = answer(debian, "__import__('site').getusersitepackages()")
    (venv_site,) = venv.glob("lib/*/site-packages")
    for name in ("numpy", "matplotlib"):
        source = answer(debian, f"__import__('importlib.util').util.find_spec({name!r}).origin").parent
        shutil.copytree(source, user_site / name, ignore=shutil.ignore_patterns("tests"), ignore_dangling_symlinks=True)
    secrets = [office.home / name for name in ("secret", ".local/secret", ".venv/secret")]
    for secret in secrets:
        secret.touch()

    def check(python, packages):
        office.set("Python/Interpreter", str(python))
        book = office.open()
        assert book.run("plt.plot(np.ones(2) @ np.eye(2))") == "Picture"
        for module in ("np", "plt"):
            assert Path(book.run(f"{module}.__file__")).is_relative_to(packages)
        for secret in secrets:
            assert "sandbox blocks" in book.failure_of(f"open({str(secret)!r})").Message

    check(debian, user_site)
    for name in ("numpy", "matplotlib"):
        (user_site / name).rename(venv_site / name)
    check(venv, venv_site)


def test_a_project_added_to_a_venv_reaches_the_next_workbook(office, venv, tmp_path):
    office.set("Python/Interpreter", str(venv))
    assert office.open().run("1") == 1
    (tmp_path / "late.py").write_text("value = 5")
    (next(venv.glob("lib/*/site-packages")) / f"{tmp_path.name}.pth").write_text(str(tmp_path))
    assert office.open().run("import late; late.value") == 5


def test_a_workbook_is_sandboxed_from_its_first_call_on_loading(office, book, tmp_path):
    planted = tmp_path / "planted"
    code = f"open({str(planted)!r}, 'w').close()"
    book.enter("A1", py(code))
    book.save_as(tmp_path / "download.ods")
    assert office.open(tmp_path / "download.ods").value("A1") == VALUE
    assert not planted.exists()
    subprocess.run([interpreter("debian"), "-c", code], check=True)
    assert planted.exists()


@pytest.mark.parametrize("ending", ["close", "kill"])
def test_the_scratch_folder_goes_with_the_workbook_or_the_office(start_office, ending):
    office = start_office()
    book = office.open()
    scratch = Path(book.run("import os; open('file', 'w').close(); os.getcwd()"))
    assert (scratch / "file").exists()
    book.close() if ending == "close" else office.kill()
    wait_until(lambda: not scratch.exists(), "the scratch folder to go")


def test_code_has_a_user_name_that_is_not_the_users(book):
    assert book.run("import getpass; getpass.getuser()") == "sandbox"


def test_memory_that_arrow_only_reserves_does_not_count_against_the_limit(office, book):
    office.set("Python/Interpreter", interpreter("conda"))
    office.set("Limits/MemoryMegabytes", 1500)
    code = "import pyarrow; texts = pyarrow.array(['a'] * 100_000); float(np.ones(80_000_000).sum())"
    assert book.run(code) == 80_000_000
