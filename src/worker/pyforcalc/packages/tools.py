"""Finds pip and uv, and chooses the one that knows the user's index."""

from __future__ import annotations

import configparser
import os
import re
import shutil
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from pyforcalc.errors import Refusal
from pyforcalc.system import HOW_TO_INSTALL_PIP, settings_folders

_UV_INDEX_VARIABLES = re.compile(r"UV_(DEFAULT_INDEX|INDEX|INDEX_URL|EXTRA_INDEX_URL|FIND_LINKS|CONFIG_FILE)")


def choose_tool() -> tuple[str, str]:
    """("pip", the folder or wheel to import it from) or ("uv", its program). Neither reads the other's settings."""
    pip, uv = _find_pip(), _find_uv()
    if uv and (not pip or _uv_has_an_index()):
        return "uv", uv
    if pip:
        return "pip", pip
    raise Refusal(
        f"{sys.executable} has no pip, and uv wasn't found. Install either of them, and try again. "
        + HOW_TO_INSTALL_PIP
    )


def index_options_for_uv() -> list[str]:
    """pip's, unless uv has its own. A name meant for a private index must not be looked up in the public one."""
    if _uv_has_an_index():
        return []
    settings = _pip_settings()
    options = [
        f"--{name}={value}"
        for name in ("index-url", "extra-index-url", "find-links", "trusted-host")
        for value in settings.get(name, "").split()
    ]
    if configparser.RawConfigParser.BOOLEAN_STATES.get(settings.get("no-index", "").lower()):
        options.append("--no-index")
    return options


def _find_pip() -> str | None:
    if (pip := find_spec("pip")) and pip.origin:
        return str(Path(pip.origin).parents[1])
    # The wheel from which Python would install pip can be imported as it is.
    folders = [sysconfig.get_config_var("WHEEL_PKG_DIR"), Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled")]
    return next((str(wheel) for folder in folders if folder for wheel in Path(folder).glob("pip-*.whl")), None)


def _find_uv() -> str | None:
    """An office that was started from the desktop lacks what the shell adds to PATH."""
    usual = [os.path.dirname(sys.executable), *map(os.path.expanduser, ["~/.local/bin", "~/.cargo/bin"])]
    return shutil.which("uv", path=os.pathsep.join(filter(os.path.isabs, [*os.get_exec_path(), *usual])))


def _uv_has_an_index() -> bool:
    shared, system, own = settings_folders()
    files = [Path(folder, "uv/uv.toml") for folder in [own, *shared, system]]
    if os.environ.get("UV_NO_CONFIG"):
        files.clear()
    return any(_UV_INDEX_VARIABLES.fullmatch(name) and value for name, value in os.environ.items()) or any(
        re.search(rb"(?m)^[^#\n]*(index|find-links)", file.read_bytes()) for file in files if os.access(file, os.R_OK)
    )


def _pip_settings() -> dict[str, str]:
    """In pip's own order, where the later wins."""
    shared, system, own = settings_folders()
    files = [f"{folder}/pip/pip.conf" for folder in shared]
    files += [f"{system}/pip.conf", os.path.expanduser("~/.pip/pip.conf"), f"{own}/pip/pip.conf"]
    files += [f"{sys.prefix}/pip.conf", os.environ.get("PIP_CONFIG_FILE", "")]
    parser = configparser.RawConfigParser()
    parser.read([] if files[-1] == os.devnull else files)
    pairs = [pair for section in ("global", "install") if section in parser for pair in parser.items(section)]
    pairs += [(name[4:].lower(), value) for name, value in os.environ.items() if name.startswith("PIP_")]
    return {name.replace("_", "-"): value for name, value in pairs if value}
