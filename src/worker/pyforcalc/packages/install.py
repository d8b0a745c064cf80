"""Fills a folder with wheels, by pip or uv.

What Python has already counts as installed. Otherwise a package that needs any numpy would bring the newest, and break
the pandas that was built for the older one. Each tool learns of those packages from stand-ins, which hold only their
descriptions, so that it can't change the real ones.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import venv
from collections import deque
from pathlib import Path

from pyforcalc.errors import Refusal
from pyforcalc.packages.present import distributions_in, missing
from pyforcalc.packages.search_path import path_with
from pyforcalc.packages.tools import choose_tool, index_options_for_uv
from pyforcalc.packages.versions import satisfies

_STAND_IN = "pyforcalc-stand-in"
_LINES_OF_A_CAUSE = 8


def install(requirements: list[str], folders: list[str], work: Path, target: Path) -> list[str]:
    """`folders` are ours that a worker will have besides. Gives the name and version of all that was installed."""
    tool, place = choose_tool()
    print(f"Installing with {tool}.", flush=True)
    target.mkdir(parents=True)
    (_install_with_pip if tool == "pip" else _install_with_uv)(place, requirements, path_with(folders), work, target)
    installed = distributions_in([str(target)])
    for name, distribution in installed.items():
        if distribution.read_text("direct_url.json"):
            raise Refusal(f"A package asks for {name} from an address of its own, and not from your index.")
    if lacking := missing(requirements, path_with([str(target), *folders])):
        raise Refusal(f"Python would still lack {', '.join(lacking)}. Look at PYTHONPATH, and {tool}'s settings.")
    return sorted(f"{name} {distribution.version}" for name, distribution in installed.items())


def _install_with_uv(uv: str, requirements: list[str], path: list[str], work: Path, target: Path) -> None:
    _write_stand_ins(path, target)
    # The sandbox can't save compiled modules, nor follow a link into uv's cache.
    options = ["--only-binary=:all:", "--compile-bytecode", "--link-mode=copy", "--color=never", "--no-progress"]
    options += [f"--python={sys.executable}", f"--target={target}", *index_options_for_uv()]
    _run("uv", [uv, "pip", "install", *options, "--", *requirements], work)
    for marker in list(target.glob(f"*.dist-info/{_STAND_IN}")):
        shutil.rmtree(marker.parent)


def _install_with_pip(pip: str, requirements: list[str], path: list[str], work: Path, target: Path) -> None:
    """pip runs in an empty venv, and installs outside it, so that it can't come to import what it has installed."""
    home, prefix = work / "venv", work / "prefix"
    venv.create(home, symlinks=True)
    _write_stand_ins(path, next(home.glob("lib/*/site-packages")))
    if (settings := Path(sys.prefix, "pip.conf")).is_file():
        shutil.copy(settings, home)
    # These overrule any setting of the user's that names another place.
    options = [f"--prefix={prefix}", "--root=/", "--target=", "--no-user", "--no-warn-script-location"]
    options += ["--only-binary=:all:", "--no-input", "--disable-pip-version-check", "--progress-bar=off", "--no-color"]
    runner = str(Path(__file__).with_name("run_pip.py"))
    _run("pip", [str(home / "bin/python"), "-I", "-u", runner, pip, "install", *options, "--", *requirements], work)
    for folder in prefix.glob("**/lib*/*/*-packages"):
        shutil.copytree(folder, target, copy_function=os.replace, dirs_exist_ok=True)


def _write_stand_ins(path: list[str], folder: Path) -> None:
    for name, distribution in distributions_in(path).items():
        stand_in = folder / f"{name.replace('-', '_')}-{distribution.version}.dist-info"
        if not satisfies(distribution.version, ">=0.dev0") or stand_in.parent != folder:
            continue  # The tools refuse to work beside a version that they can't read.
        # What it needs is there already, under whatever names its own installer used.
        description = f"Metadata-Version: 2.1\nName: {name}\nVersion: {distribution.version}\n"
        description += "".join(f"Provides-Extra: {x}\n" for x in distribution.metadata.get_all("Provides-Extra") or [])
        description += "".join(f"Requires-Dist: {x}\n" for x in distribution.requires or [] if "extra ==" in x)
        files = {"METADATA": description, "WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n", _STAND_IN: ""}
        files["RECORD"] = "".join(f"{stand_in.name}/{file},,\n" for file in [*files, "RECORD"])
        stand_in.mkdir()
        for file, text in files.items():
            (stand_in / file).write_text(text, encoding="utf-8")


def _run(tool: str, command: list[str], work: Path) -> None:
    """In `work`, where no file of a workbook's can pass for a setting, and which is removed in any case."""
    last_lines: deque[str] = deque(maxlen=_LINES_OF_A_CAUSE)
    with subprocess.Popen(
        command,
        cwd=work,
        env={**os.environ, "TMPDIR": str(work)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        for line in process.stdout or ():
            os.write(1, line)
            if text := line.decode("utf-8", "replace").strip():
                last_lines.append(text)
    if process.returncode != 0:
        raise Refusal("\n".join([f"{tool} failed. Only wheels are installed, never source packages.", *last_lines]))
