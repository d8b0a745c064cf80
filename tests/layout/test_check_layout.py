"""The check of the layers can fail. `make lint` runs it on the real sources."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_layout.py"
WORKER = "src/worker/pyforcalc/"
SOUND = {
    "docs/internals/architecture.md": (
        "| `src/platform` | No UNO. |\n| `src/ui` | Shared |\n| `src/ui/one`, `src/ui/two` | Features |\n"
        "| `src/cli` | No UNO. |\n"
    ),
    "src/platform/a.hpp": "#include <unistd.h>",
    "src/ui/a.hpp": '#include "platform/a.hpp"\n#include <com/sun/star/uno/Any.hxx>',
    "src/ui/plain.hpp": "#include <string>",
    "src/ui/one/a.hpp": '#include "ui/a.hpp"',
    "src/ui/two/a.hpp": '#include "ui/one/a.hpp"',
    "src/cli/a.cpp": '#include "ui/plain.hpp"',
    WORKER + "__init__.py": "",
    WORKER + "wire/a.py": "import os",
    WORKER + "run/a.py": "from pyforcalc.wire import a",
    WORKER + "run/b.py": "from pyforcalc.run.a import name",
}


def check(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.run([sys.executable, SCRIPT], cwd=folder, capture_output=True, text=True, check=False)


def test_sound_layers_pass(tmp_path):
    done = check(tmp_path, SOUND)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("src/ui/three/a.cpp", "", "missing from the table"),
        ("src/platform/b.cpp", '#include "ui/plain.hpp"', "doesn't come before src/platform"),
        ("src/ui/b.cpp", '#include "ui/one/a.hpp"', "doesn't come before src/ui "),
        ("src/ui/one/b.cpp", '#include "ui/two/a.hpp"', "doesn't come before src/ui/one"),
        ("src/ui/b.cpp", "#include <unistd.h>", "OS calls belong"),
        ("src/cli/b.cpp", "#include <rtl/ustring.hxx>", "src/cli has no UNO"),
        ("src/cli/b.cpp", '#include "ui/two/a.hpp"', "src/cli has no UNO"),
        ("src/cli/b.cpp", 'auto file = "/proc/self/exe";', "particular to Linux"),
        ("src/cli/b.cpp", 'variable("XDG_CONFIG_HOME")', "particular to Linux"),
        (WORKER + "run/c.py", "import os, signal  # why", "particular to Linux"),
        (WORKER + "run/c.py", "from fcntl import flock", "particular to Linux"),
        (WORKER + "run/c.py", "os.killpg(0, 9)", "particular to Linux"),
        (WORKER + "stray.py", "", "stray is missing"),
        (WORKER + "wire/b.py", "import pyforcalc.run.a", "imports from run"),
        (WORKER + "wire/b.py", "from ..run import a", "imports from run"),
        (WORKER + "run/a.py", "def f():\n    from pyforcalc.run import b", "an import cycle"),
    ],
)
def test_each_fault_is_found(tmp_path, file, text, complaint):
    done = check(tmp_path, {**SOUND, file: text})
    assert done.returncode == 1
    assert [complaint in line for line in done.stderr.splitlines()] == [True]
