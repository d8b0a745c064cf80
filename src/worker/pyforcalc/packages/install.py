"""Fills a folder with wheels, by pip or uv.

What Python has already counts as installed. Otherwise a package that needs any numpy would bring the newest, and break
the pandas that was built for the older one. Each tool learns of those packages from stand-ins, which hold only their
descriptions, so that it can't change the real ones. It would still replace a stand-in sooner than take an older
version of anything, so their versions are pinned as well.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import venv
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pyforcalc.errors import Refusal
from pyforcalc.packages.changes import describe_changes, pins_of, pins_to_try
from pyforcalc.packages.present import Distributions, distributions_in, missing, needs_met
from pyforcalc.packages.search_path import path_with
from pyforcalc.packages.tools import choose_tool, index_options_for_uv
from pyforcalc.packages.versions import is_readable
from pyforcalc.system import TEMPORARY_FOLDER_VARIABLE

_STAND_IN = "pyforcalc-stand-in"
# In the tool's current folder, since uv would split a whole path at its spaces.
_PINS = "pins.txt"
_LINES_OF_A_CAUSE = 12
_SIGNS_OF_A_CONFLICT = re.compile(r"Resolution(Impossible|TooDeep)|resolution-too-deep|No solution found")
_SIGNS_OF_NO_CONNECTION = re.compile(r"Retry\(total=0|Max retries exceeded|error sending request")

_Run = Callable[[list[str]], None]


class Order(NamedTuple):
    requirements: list[str]
    folders: list[str]  # ours, which a worker will have besides
    earlier: list[str]  # the folder that the new one takes over from, if there is one
    is_shared: bool  # by all workbooks


class _Conflict(Refusal):
    """No set of versions fits."""


def install(order: Order, work: Path, target: Path) -> tuple[list[str], list[str]]:
    """Gives the name and version of all that was installed, and a line for each version that it changes."""
    tool, place = choose_tool()
    print(f"Installing with {tool}.", flush=True)
    target.mkdir(parents=True)
    present, earlier = distributions_in(path_with(order.folders)), distributions_in(order.earlier)
    tries = pins_to_try(pins_of(present, order.requirements), pins_of(earlier, order.requirements), order.is_shared)

    def run(command: list[str]) -> None:
        _run_until_versions_fit(tool, [*command, f"--constraint={_PINS}", "--", *order.requirements], tries, work)

    try:
        (_install_with_pip if tool == "pip" else _install_with_uv)(place, present, run, work, target)
    except _Conflict as conflict:
        if not order.is_shared:
            raise
        raise Refusal(
            "The index has no versions that fit the packages in your Python, and those must stay as they are for all "
            "workbooks. Upgrade them in your Python, or list the package with a version in one workbook's script.\n"
            f"{conflict}"
        ) from None
    installed = distributions_in([str(target)])
    for name, distribution in installed.items():
        if distribution.read_text("direct_url.json"):
            raise Refusal(f"A package asks for {name} from an address of its own, and not from your index.")
    if lacking := missing(order.requirements, distributions_in(path_with([str(target), *order.folders]))):
        raise Refusal(f"Python would still lack {', '.join(lacking)}. Look at PYTHONPATH, and {tool}'s settings.")
    names = sorted(f"{name} {distribution.version}" for name, distribution in installed.items())
    return names, describe_changes(installed, present, earlier)


def _install_with_uv(uv: str, present: Distributions, run: _Run, work: Path, target: Path) -> None:
    _write_stand_ins(present, target)
    # The sandbox can't save compiled modules, nor follow a link into uv's cache.
    options = ["--only-binary=:all:", "--compile-bytecode", "--link-mode=copy", "--color=never", "--no-progress"]
    options += [f"--python={sys.executable}", f"--target={target}", *index_options_for_uv()]
    # Our own constraints would overrule the variable.
    options += [f"--constraint={file}" for file in os.environ.get("UV_CONSTRAINT", "").split()]
    run([uv, "pip", "install", *options])
    for marker in list(target.glob(f"*.dist-info/{_STAND_IN}")):
        shutil.rmtree(marker.parent)


def _install_with_pip(pip: str, present: Distributions, run: _Run, work: Path, target: Path) -> None:
    """pip runs in an empty venv, and installs outside it, so that it can't come to import what it has installed."""
    home, prefix = work / "venv", work / "prefix"
    venv.create(home, symlinks=True)
    _write_stand_ins(present, next(home.glob("lib/*/site-packages")))
    if (settings := Path(sys.prefix, "pip.conf")).is_file():
        shutil.copy(settings, home)
    # These overrule any setting of the user's that names another place. The root is relative, because Python 3.9 would
    # take a "$" in the whole path for a variable.
    options = [f"--prefix=/{prefix.name}", "--root=.", "--target=", "--no-user", "--no-warn-script-location"]
    options += ["--only-binary=:all:", "--no-input", "--disable-pip-version-check", "--progress-bar=off", "--no-color"]
    runner = str(Path(__file__).with_name("run_pip.py"))
    run([str(home / "bin/python"), "-I", "-u", runner, pip, "install", *options])
    for folder in prefix.glob("**/lib*/*/*-packages"):
        shutil.copytree(folder, target, copy_function=os.replace, dirs_exist_ok=True)


def _write_stand_ins(present: Distributions, folder: Path) -> None:
    # The tools refuse to work beside a version that they can't read.
    readable = {name: each for name, each in present.items() if is_readable(each.version)}
    for name, distribution in readable.items():
        stand_in = folder / f"{name.replace('-', '_')}-{distribution.version}.dist-info"
        if stand_in.parent != folder:
            continue
        description = f"Metadata-Version: 2.1\nName: {name}\nVersion: {distribution.version}\n"
        description += "".join(f"Provides-Extra: {x}\n" for x in distribution.metadata.get_all("Provides-Extra") or [])
        description += "".join(f"Requires-Dist: {x}\n" for x in distribution.requires or [] if "extra ==" in x)
        description += "".join(f"Requires-Dist: {''.join(need)}\n" for need in needs_met(distribution, readable))
        files = {"METADATA": description, "WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n", _STAND_IN: ""}
        files["RECORD"] = "".join(f"{stand_in.name}/{file},,\n" for file in [*files, "RECORD"])
        stand_in.mkdir()
        for file, text in files.items():
            (stand_in / file).write_text(text, encoding="utf-8")


def _run_until_versions_fit(tool: str, command: list[str], tries: list[list[str]], work: Path) -> None:
    """A conflict is found before anything is installed, so a try leaves nothing to clear away."""
    for pins in tries:
        (work / _PINS).write_text("".join(f"{pin}\n" for pin in pins), encoding="utf-8")
        try:
            _run(tool, command, work)
            break
        except _Conflict:
            if pins is tries[-1]:
                raise
            print("That doesn't fit the versions in use. Trying with others.", flush=True)


def _run(tool: str, command: list[str], work: Path) -> None:
    """In `work`, where no file of a workbook's can pass for a setting, and which is removed in any case."""
    last_lines: deque[str] = deque(maxlen=_LINES_OF_A_CAUSE)
    fault, cause = Refusal, "Only wheels are installed, never source packages."
    with subprocess.Popen(
        command,
        cwd=work,
        env={**os.environ, TEMPORARY_FOLDER_VARIABLE: str(work)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        for line in process.stdout or ():
            os.write(1, line)
            if text := line.decode("utf-8", "replace").strip():
                last_lines.append(text)
            if _SIGNS_OF_A_CONFLICT.search(text):
                fault = _Conflict
            if _SIGNS_OF_NO_CONNECTION.search(text):
                cause = "It couldn't reach a package index. Check the network, and any proxy or index in its settings."
    if process.returncode != 0:
        raise fault("\n".join([f"{tool} failed. {cause}", *last_lines]))
