"""The check of what the package needs from a system can fail. The release's build runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_symbol_versions.py"


@pytest.mark.parametrize(
    ("version", "passes"),
    [
        ("GLIBC_2.34", True),
        ("GLIBC_2.4", True),
        ("GLIBC_2.35", False),
        ("GLIBCXX_3.4.30", False),
        ("GLIBC_ABI_DT_RELR", False),
    ],
)
def test_a_library_that_needs_this_version(tmp_path, version, passes):
    (tmp_path / "versions").write_text(version + " { given; };")
    (tmp_path / "giver.c").write_text("void given(void) {}")
    (tmp_path / "taker.c").write_text("void given(void); void take(void) { given(); }")
    for name, more in (("giver", "-Wl,--version-script=versions"), ("taker", "./giver.so")):
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-nostdlib", f"{name}.c", more, "-o", f"{name}.so"], cwd=tmp_path, check=True
        )
    done = subprocess.run([sys.executable, SCRIPT, tmp_path / "taker.so"], capture_output=True, text=True, check=False)
    assert (done.returncode == 0, version in done.stderr) == (passes, not passes)
