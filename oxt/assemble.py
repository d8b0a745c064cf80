"""Lays out the extension's folder. Usage, from the checkout's root: assemble.py FOLDER BUILT_FILE..."""

import platform
import shutil
import sys
from pathlib import Path
from xml.sax.saxutils import quoteattr

# Schemas come first: the office rejects data whose schema it hasn't seen.
REGISTRY_TYPES = {
    ".xcs": "application/vnd.sun.star.configuration-schema",
    ".xcu": "application/vnd.sun.star.configuration-data",
}
# The office's names for the machines that uname calls something else.
OFFICE_MACHINES = {"i686": "x86", "armv7l": "arm_eabi", "ppc64le": "powerpc64_le"}


def registry_entries() -> str:
    return "\n  ".join(
        f'<manifest:file-entry manifest:full-path={quoteattr(path.as_posix())} manifest:media-type="{media_type}"/>'
        for suffix, media_type in REGISTRY_TYPES.items()
        for path in sorted(Path("registry").rglob(f"*{suffix}"))
    )


def fill_template(name: str, folder: Path, placeholder: str, value: str) -> None:
    target = folder / name
    target.parent.mkdir(exist_ok=True)
    target.write_text(Path(name).read_text(encoding="utf-8").replace(placeholder, value), encoding="utf-8")


def assemble(folder: Path, built_files: list[str]) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    shutil.copytree("oxt", folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.mk", "*.py"))
    shutil.copytree("registry", folder / "registry", ignore=shutil.ignore_patterns(".*"))
    shutil.copytree("src/worker", folder / "worker", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for path in [*built_files, "LICENSE"]:
        shutil.copy(path, folder)
    machine = platform.machine()
    fill_template("description.xml", folder, "@PLATFORM@", f"linux_{OFFICE_MACHINES.get(machine, machine)}")
    fill_template("META-INF/manifest.xml", folder, "<!-- @REGISTRY@ -->", registry_entries())


if __name__ == "__main__":
    assemble(Path(sys.argv[1]), sys.argv[2:])
