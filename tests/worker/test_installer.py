"""The installer's process, with real pip and uv."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from pyforcalc.packages.versions import satisfies

sys.path.append(str(Path(__file__).resolve().parents[1] / "office/harness"))

from wheel_index import WheelIndex, uv_program  # noqa: E402

WORKER = Path(__file__).resolve().parents[2] / "src/worker"
START = "import sys; sys.path[0] = sys.argv.pop(); from pyforcalc.packages.command import main; main()"
# As on a Debian that has neither python3-pip nor python3-venv.
WITHOUT_PIP = (
    "import sys, sysconfig; sys.modules['pip'] = None; sysconfig.get_config_vars()['WHEEL_PKG_DIR'] = None; "
    "sysconfig.get_path = lambda name: '/nowhere'; "
)


@pytest.fixture
def index(tmp_path):
    index = WheelIndex(tmp_path / "index")
    yield index
    index.close()


class Installer:
    def __init__(self, folder, python, settings, has_uv):
        self.folder, self.python, self.start, self.count = folder, python, START, 0
        self.output = ""
        (folder / "bin").mkdir()
        if has_uv:
            (folder / "bin/uv").symlink_to(uv_program())
        self.env = {"HOME": str(folder), "PATH": str(folder / "bin"), **settings}

    def ask(self, *words):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            command = [self.python, "-c", self.start, *words, WORKER]
            done = subprocess.run(command, env=self.env, stdin=theirs, capture_output=True, start_new_session=True)
        output, _, answer = done.stdout.decode().rpartition("pyforcalc-answer:")
        self.output += output
        assert answer, done.stderr
        return json.loads(answer)

    def install(self, *words):
        self.count += 1
        work = self.folder / f"work {self.count}"
        self.target = work / "packages"
        return self.ask("install", work, self.target, *words)


@pytest.fixture(params=["debian-pip", "bare-pip", "conda-pip", "debian-uv"])
def installer(request, tmp_path, index, interpreters):
    python, tool = request.param.split("-")
    installer = Installer(tmp_path, interpreters(python), index.settings(tool), has_uv=True)
    yield installer
    assert f"Installing with {tool}." in installer.output


def test_what_python_has_is_used_and_never_changed(installer, index):
    index.add_wheel("kept"), index.add_wheel("raised")
    assert installer.install("kept", "raised") == {"names": ["kept 1.0", "raised 1.0"]}
    own = installer.target
    before = {path: path.read_bytes() for path in own.rglob("*") if path.is_file()}
    assert list(own.glob("__pycache__/kept.*.pyc"))

    index.add_wheel("kept", "2.0"), index.add_wheel("raised", "2.0")
    mark = installer.folder / "mark"
    code = f"import os; open({str(mark)!r}, 'w').close()"
    files = dict.fromkeys(["top.pth", "sitecustomize.py", "keyring.py", "top.py"], code)
    index.add_wheel("top", needs=["kept", "raised>=2"], files=files)
    installer.env |= {"PIP_USER": "1", "PIP_TARGET": str(own), "PIP_REQUIRE_VIRTUALENV": "1"}
    assert installer.install("top", own) == {
        "names": ["raised 2.0", "top 1.0"],
        "changes": ["raised 2.0 hides raised 1.0."],
    }
    assert {path: path.read_bytes() for path in own.rglob("*") if path.is_file()} == before
    assert installer.ask("missing", "top", "kept==1.*", "raised<2", "absent", installer.target, own) == {
        "names": ["raised<2", "absent"]
    }
    assert not mark.exists()


def describe(folder, name, version, *needs):
    """As if it were installed there."""
    about = folder / f"{name}-{version}.dist-info"
    about.mkdir(parents=True)
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {need}" for need in needs)]
    (about / "METADATA").write_text("\n".join(["Metadata-Version: 2.1", *lines, ""]))


@pytest.mark.parametrize("installer", ["debian-pip", "conda-pip", "debian-uv"], indirect=True)
def test_versions_in_use_are_kept_or_the_change_is_named(installer, index):
    own, earlier = installer.folder / "own", installer.folder / "earlier one"
    describe(own, "arrays", "1.24")
    describe(own, "science", "1.10", "Arrays[fast] (<1.27, >=1.19)", "renamed", "arrays>=9", "arrays>=1.*")
    index.add_wheel("arrays", "2.0")
    index.add_wheel("plots", "3.0", needs=["arrays>=1.20"]), index.add_wheel("plots", "4.0", needs=["arrays>=2"])
    assert installer.install("--shared", "arrays", "plots", own) == {"names": ["plots 3.0"]}
    assert "must stay as they are" in installer.install("--shared", "plots>=4", own)["error"]
    assert installer.install("plots>=4", own) == {
        "names": ["arrays 2.0", "plots 4.0"],
        "changes": ["arrays 2.0 hides arrays 1.24.", "science 1.10 needs arrays<1.27,>=1.19, and may no longer work."],
    }

    # A package that Python has keeps its limits.
    assert "science" in installer.install("science", "arrays>=2", own)["error"]
    index.add_wheel("science", "1.14", needs=["arrays"])
    assert installer.install("science", "arrays>=2", own)["names"] == ["arrays 2.0", "science 1.14"]

    describe(earlier, "rates", "1.0"), describe(earlier, "--no-index", "1")
    index.add_wheel("rates"), index.add_wheel("rates", "2.0"), index.add_wheel("loans", needs=["rates>=2"])
    assert installer.install(f"--earlier={earlier}", "rates", "plots", own) == {"names": ["plots 3.0", "rates 1.0"]}
    assert installer.install(f"--earlier={earlier}", "loans", "plots", own) == {
        "names": ["loans 1.0", "plots 3.0", "rates 2.0"],
        "changes": ["rates 2.0 replaces rates 1.0."],
    }


def test_an_index_that_is_down_is_named_as_the_cause(installer, index):
    index.close()
    installer.env |= {"PIP_RETRIES": "1", "UV_HTTP_RETRIES": "0"}
    assert "couldn't reach a package index" in installer.install("anything")["error"].splitlines()[0]


def test_only_wheels_of_the_index_are_installed(installer, index):
    mark = installer.folder / "mark"
    index.add_wheel("by-url", needs=[f"source @ {index.add_source('source', mark)}"])
    index.add_wheel("wheel-by-url", needs=[f"other @ {index.add_wheel('other')}"])
    assert "Only wheels are installed" in installer.install("source")["error"]
    assert "source" in installer.install("by-url")["error"]
    assert "other" in installer.install("wheel-by-url")["error"]
    assert not mark.exists()


def test_without_pip_it_takes_uv_with_the_index_of_pip_or_says_what_to_install(tmp_path, index, interpreters):
    index.add_wheel("private")
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {index.url}\nextra-index-url =\nfind-links =\n")
    settings = {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf"), "UV_NO_CONFIG": "1"}
    installer = Installer(tmp_path, interpreters("bare"), settings, has_uv=False)
    installer.start = WITHOUT_PIP + START
    assert "sudo apt install python3-pip" in installer.install("private")["error"]
    assert index.requests == []
    (tmp_path / "bin/uv").symlink_to(uv_program())
    assert installer.install("private") == {"names": ["private 1.0"]}
    assert "with uv" in installer.output


@pytest.mark.parametrize("python", ["bare", "debian"])
def test_a_venv_without_pip_gets_pythons_own_and_keeps_its_settings(tmp_path, index, interpreters, python):
    index.add_wheel("private")
    subprocess.run([interpreters(python), "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (tmp_path / "venv/pip.conf").write_text(f"[global]\nindex-url = {index.url}\nextra-index-url =\nfind-links =\n")
    installer = Installer(tmp_path, tmp_path / "venv/bin/python", {}, has_uv=False)
    assert installer.install("private") == {"names": ["private 1.0"]}
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/*"))


def test_versions_are_compared_as_pip_does():
    from packaging.specifiers import SpecifierSet

    versions = ["1", "1.0.0", "1.4", "1.4.2", "1.10", "2.0", "2.0.post1", "1!0.5", "1.4+local", "2.1rc1", "2.1.dev3"]
    clauses = ["", "==1", "==1.4", "==1.4+local", "!=1.4", "==1.*", "!=1.4.*", "~=1.4", "~=1.4.1", ">=1.4,<2", ">1.9"]
    for version in versions:
        for clause in [*clauses, "<=2", ">=2.1a1", ">=2.1", "<2.1", ">2", ">1.4"]:
            assert satisfies(version, clause) == SpecifierSet(clause).contains(version, True), (version, clause)
    assert satisfies("1.0-odd", "") and not satisfies("1.0-odd", ">=1")
