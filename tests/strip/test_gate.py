"""The gate passes the real release, and catches a contract planted in it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PYFORCALC_TEST_BUILD", CHECKOUT / "build"))


def gate(path):
    return subprocess.run([sys.executable, "-m", "strip.gate", path], cwd=CHECKOUT, capture_output=True, text=True)


def assert_passes(path):
    verdict = gate(path)
    assert (verdict.returncode, verdict.stderr) == (0, "")


def assert_catches(path, name):
    verdict = gate(path)
    assert verdict.returncode == 1
    assert f"{name}: contract left in a release" in verdict.stderr


@pytest.fixture
def release(tmp_path):
    with zipfile.ZipFile(BUILD / "pyforcalc.oxt") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_the_release_and_the_command_pass(release):
    assert_passes(release)
    assert_passes(BUILD / "bin/pyforcalc")


@pytest.mark.parametrize("name", ["libpyforcalc.so", "worker/pyforcalc/contracts.py"])
def test_a_file_of_the_dev_package_is_caught(release, name):
    shutil.copy(BUILD / "dev/package" / name, release / name)
    assert_catches(release, name)


def test_the_release_python_differs_from_the_source_only_by_blank_lines(release):
    blanked = 0
    for shipped in (release / "worker").rglob("*.py"):
        source = (CHECKOUT / "src" / shipped.relative_to(release)).read_text(encoding="utf-8").split("\n")
        lines = shipped.read_text(encoding="utf-8").split("\n")
        assert len(lines) == len(source)
        changed = [line for line, original in zip(lines, source) if line != original]
        assert set(changed) <= {""}
        blanked += len(changed)
    assert blanked > 0


@pytest.mark.parametrize(
    "planted",
    [
        "@requires(lambda x: x > 0)\ndef f(x): ...",
        "class C:\n    @checks.ensures(bool)\n    def f(self): ...",
        "@invariant\nclass C: ...",
        "f = raises(KeyError)(len)",
        "from pyforcalc.contracts import requires as needs",
        "from pyforcalc import contracts",
        "from .contracts import ensures",
        "def f():\n    import pyforcalc.contracts",
        "def _contract_is_sorted(values): ...",
        "valid = _contract_is_sorted([])",
        "def emptied_by_the_strip_stage():",
    ],
)
def test_planted_python_is_caught(release, planted):
    (release / "worker/pyforcalc/planted.py").write_text(planted + "\n")
    assert_catches(release, "planted.py")


PLANTED_CPP = """
#include "contract/contract.hpp"
int half(int number) try {
    PYFORCALC_REQUIRES(number % 2 == 0);
    return number / 2;
} PYFORCALC_THROWS(std::range_error)
"""


def compile_planted(folder, *flags):
    library = folder / "planted.so"
    command = ["g++", "-std=c++20", "-O2", "-shared", "-fPIC", "-Isrc", *flags, "-xc++", "-", "-o", library]
    subprocess.run(command, input=PLANTED_CPP, text=True, cwd=CHECKOUT, check=True)
    return library


@pytest.mark.parametrize("flags", [[], ["-s", "-fvisibility=hidden"]], ids=["with symbols", "without symbols"])
def test_planted_cpp_is_caught(release, flags):
    compile_planted(release, "-DPYFORCALC_CONTRACTS", *flags)
    assert_catches(release, "planted.so")


def test_the_same_cpp_is_clean_without_the_switch(release):
    assert b"number % 2" not in compile_planted(release).read_bytes()
    assert_passes(release)


def test_a_missing_package_does_not_pass(tmp_path):
    assert gate(tmp_path / "absent").returncode == 1


def test_a_contract_that_survives_the_strip_stage_fails_the_build(tmp_path):
    for name in ("Makefile", "description.xml", "LICENSE"):
        shutil.copy(CHECKOUT / name, tmp_path)
    for name in ("META-INF", "make", "oxt", "registry", "scripts", "src/worker", "strip"):
        shutil.copytree(CHECKOUT / name, tmp_path / name)
    (tmp_path / "build/release").mkdir(parents=True)
    make = ["make", "oxt"]
    (tmp_path / "build/bin").mkdir()
    binaries = "release/libpyforcalc.so", "release/pyforcalc-supervisor", "bin/pyforcalc"
    for name in (*binaries, "types.rdb", "system-packages"):
        shutil.copy(BUILD / name, tmp_path / "build" / name)
        make.append(f"--assume-old=build/{name}")
    options = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"]}, "capture_output": True, "text": True}
    assert subprocess.run(make, **options).returncode == 0

    (tmp_path / "src/worker/pyforcalc/planted.py").write_text("from pyforcalc import contracts\n")
    build = subprocess.run(make, **options)
    assert build.returncode != 0
    assert "planted.py: contract left in a release" in build.stderr
    assert not (tmp_path / "build/pyforcalc.oxt").exists()
