"""Holds src/ to its layers, which docs/internals/architecture.md describes. Run it in the checkout's top folder."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

PAGE = Path("docs/internals/architecture.md")
LIBRARY_HEADERS = re.compile(r"(expat|sha2|xxhash|minizip/\w+|toml\+\+/toml)\.h|(osl|rtl|sal)/.*")
UNO_HEADERS = re.compile(r"(com/sun|org/pyforcalc|cppu|cppuhelper|osl|rtl|sal|salhelper|typelib|uno)/.*")

WORKER = Path("src/worker")
# The modules and subpackages of `pyforcalc`. Each imports only from itself and from those before it.
WORKER_LAYERS = [
    "contracts",
    "errors",
    "notes",
    "system",
    "anchors",
    "wire",
    "convert",
    "book",
    "run",
    "__init__",
    "services",
    "packages",
    "main",
    "remote",
]

# What belongs to one kind of system, and so to src/platform or to the worker's `system`.
PORTABLE_FOLDERS = ("kernel", "environment", "cli", "worker")
# `remote` runs on the far machine, which is a Unix whatever this one is.
SYSTEM_MODULES = ("system.py", "remote.py")
PARTICULAR_TO_LINUX = re.compile(
    r"""["':]/(?:bin|dev|etc|home|lib|opt|proc|run|snap|sys|tmp|usr|var)\b"""
    r"""|"(?:HOME|PATH|TMPDIR)[="]|\b(?:LD|XDG|MALLOC|GLIBC)_[A-Z]|\.so[."]|soffice\.bin|\bsudo\b|[Ll]andlock|seccomp"""
    r"""|\bSIG[A-Z]{3,4}\b(?<!SIGN)(?<!SIGNS)"""
    r"""|^(?:from|import) (?:\w+, )*(?:_?signal|fcntl|resource|select|pwd)\b"""
    r"""|\bos\.(?:fork|kill|register_at_fork|setsid)"""
)


def listed_folders() -> dict[str, bool]:
    """The table's folders under src/, in its order, and whether each may use UNO."""
    rows = re.findall(r"^\|([^|\n]*)\|(.*)", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    return {folder: "No UNO" not in job for names, job in rows for folder in re.findall(r"`src/([\w/]+)`", names)}


def includes(file: Path, quote: str) -> list[str]:
    return re.findall(rf'^\s*#\s*include {quote}([^">]*)', file.read_text(encoding="utf-8"), re.MULTILINE)


def uno_header_in(file: Path, seen: set[Path]) -> str | None:
    """One that the file includes, itself or through our own headers."""
    if file in seen or not file.exists():
        return None
    seen.add(file)
    own = filter(UNO_HEADERS.fullmatch, includes(file, "<"))
    inherited = (uno_header_in(Path("src", header), seen) for header in includes(file, '"'))
    return next(own, None) or next(filter(None, inherited), None)


def cpp_faults() -> Iterator[str]:
    may_use_uno = listed_folders()
    order = list(may_use_uno)
    for file in sorted(Path("src").rglob("*.[ch]pp")):
        folder = file.parent.relative_to("src").as_posix()
        if folder not in order:
            yield f"{file}: its folder is missing from the table in {PAGE}"
            continue
        for header in includes(file, '"'):
            if header.rpartition("/")[0] not in order[: order.index(folder) + 1]:
                yield f"{file}: includes {header}, whose folder doesn't come before src/{folder} in {PAGE}"
        for header in includes(file, "<"):
            if header.endswith(".h") and file.parts[1] != "platform" and not LIBRARY_HEADERS.fullmatch(header):
                yield f"{file}: includes <{header}>, but OS calls belong in src/platform"
        if not may_use_uno[folder] and (uno_header := uno_header_in(file, set())):
            yield f"{file}: reaches <{uno_header}>, but {PAGE} says that src/{folder} has no UNO"


def portability_faults() -> Iterator[str]:
    files = (file for folder in PORTABLE_FOLDERS for file in sorted(Path("src", folder).rglob("*")))
    for file in files:
        if file.suffix in (".cpp", ".hpp", ".py") and file.name not in SYSTEM_MODULES:
            for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
                code = line.strip()
                if not code.startswith(("//", "# ")) and (found := PARTICULAR_TO_LINUX.search(code)):
                    yield f"{file}:{number}: {found[0]} is particular to Linux, and belongs in the platform layer"


def imported_files(file: Path) -> Iterator[Path]:
    """The worker's files that this one imports, also inside a function or only for a type."""

    def file_of(name: str) -> Path | None:
        path = WORKER.joinpath(*name.split("."))
        return next(filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py")), None)

    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from filter(None, (file_of(alias.name) for alias in node.names))
        elif isinstance(node, ast.ImportFrom):
            package = file.relative_to(WORKER).parts[: -node.level] if node.level else ()
            module = ".".join(filter(None, (*package, node.module)))
            yield from filter(None, (file_of(f"{module}.{alias.name}") or file_of(module) for alias in node.names))


def worker_faults() -> Iterator[str]:
    imports = {file: sorted(set(imported_files(file))) for file in sorted(WORKER.rglob("*.py"))}
    layers = {file: file.relative_to(WORKER / "pyforcalc").parts[0].removesuffix(".py") for file in imports}
    for file, layer in layers.items():
        if layer not in WORKER_LAYERS:
            yield f"{file}: {layer} is missing from WORKER_LAYERS"
            continue
        for other in imports[file]:
            if layers[other] not in WORKER_LAYERS[: WORKER_LAYERS.index(layer) + 1]:
                yield f"{file}: imports from {layers[other]}, which doesn't come before {layer} in WORKER_LAYERS"
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        yield "an import cycle: " + " imports ".join(map(str, reversed(error.args[1])))


if __name__ == "__main__":
    sys.exit("\n".join([*cpp_faults(), *portability_faults(), *worker_faults()]) or None)
