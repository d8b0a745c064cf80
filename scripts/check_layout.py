"""Holds src/ to the table of folders in docs/architecture.md. Run it in the checkout's top folder."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path("docs/architecture.md")
LIBRARY_HEADERS = re.compile(r"(expat|sha2|xxhash)\.h|(osl|rtl|sal)/.*")


def faults() -> Iterator[str]:
    first_cells = re.findall(r"^\|([^|]*)\|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    folders = re.findall(r"`src/([\w/]+)`", " ".join(first_cells))
    layers = [folder.split("/")[0] for folder in folders]
    for file in sorted(Path("src").rglob("*.[ch]pp")):
        if file.parent.relative_to("src").as_posix() not in folders:
            yield f"{file}: its folder is missing from the table in {PAGE}"
            continue
        layer = file.parts[1]
        source = file.read_text(encoding="utf-8")
        for other in re.findall(r'^#include "(\w+)/', source, re.MULTILINE):
            if other not in layers[: layers.index(layer) + 1]:
                yield f"{file}: includes from src/{other}, which isn't above src/{layer} in {PAGE}"
        for header in re.findall(r"^#include <(.*\.h)>", source, re.MULTILINE):
            if layer != "platform" and not LIBRARY_HEADERS.fullmatch(header):
                yield f"{file}: includes <{header}>, but OS calls belong in src/platform"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
