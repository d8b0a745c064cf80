"""Links in the docs, and paths to the docs from anywhere else, lead somewhere."""

import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
INDEX = CHECKOUT / "docs" / "README.md"
DOCS = sorted(INDEX.parent.rglob("*.md"))
PAGES = [CHECKOUT / "README.md", *DOCS, *sorted((CHECKOUT / "tests").rglob("README.md"))]
SOURCE_FOLDERS = ["examples", "idl", "make", "oxt", "registry", "scripts", "src", "strip", "tests"]


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    """The file and the anchor of each relative link."""
    for link in re.findall(r'(?:\]\(|<img src=")([^)"]+)', re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def broken_links_in(page):
    return [
        (file.name, anchor)
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_links_resolve(page):
    assert broken_links_in(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# `PY.AT`, too\n```\n# code\n```\n[a](#pyat-too) [`b`](#code) [c](gone.md) <img src="gone.png">')
    assert broken_links_in(page) == [("page.md", "code"), ("gone.md", ""), ("gone.png", "")]


def test_the_index_lists_every_page():
    assert {file for file, _ in links_in(INDEX)} == set(DOCS) - {INDEX}


def test_paths_in_the_sources_exist():
    files = [CHECKOUT / "Makefile", *(file for folder in SOURCE_FOLDERS for file in (CHECKOUT / folder).rglob("*"))]
    paths = {
        (path.decode(), file.name)
        for file in files
        if file.is_file() and file.suffix != ".pyc"
        for path in re.findall(rb"\bdocs/[\w/-]+\.(?:md|png)", file.read_bytes())
    }
    assert paths
    assert [(path, name) for path, name in paths if not (CHECKOUT / path).exists()] == []
