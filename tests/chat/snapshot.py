"""All that a saved workbook holds, as lines that don't depend on how Calc numbers its styles or groups its cells."""

import difflib
from xml.etree import ElementTree

from harness.structs import properties

# Calc renews these by itself. A chart's frame stays, without the picture and the copy of its cells.
UNSTABLE = {"date", "object", "image", "base-cell-address", "map", "number-rows-repeated", "number-columns-repeated"}
MOST_REPEATS = 40


def local(name):
    return name.rpartition("}")[2]


def attributes(element):
    return {local(name): value for name, value in element.attrib.items()}


def text_of(element, styles):
    if local(element.tag) in UNSTABLE:
        return ""
    own = [styles.get(value, value) for name, value in sorted(attributes(element).items()) if name not in UNSTABLE]
    return " ".join(
        filter(
            None,
            [local(element.tag), *own, (element.text or "").strip(), *(text_of(child, styles) for child in element)],
        )
    )


def repeated(parent, tag, count):
    for element in parent:
        if local(element.tag).endswith(("-header-rows", "-header-columns", "-group")):
            yield from repeated(element, tag, count)
        elif local(element.tag).endswith(tag):
            yield from [element] * min(int(attributes(element).get(count, 1)), MOST_REPEATS)


def sheet_lines(table, styles):
    name = attributes(table)["name"]
    columns = [attributes(each) for each in repeated(table, "table-column", "number-columns-repeated")]
    yield f"{name} {styles[attributes(table)['style-name']]}"
    for number, column in enumerate(columns):
        if "0.889in" not in (width := styles[column["style-name"]]) or "visibility" in column:
            yield f"{name} column {number}: {width} {column.get('visibility')}"
    for number, row in enumerate(repeated(table, "table-row", "number-rows-repeated")):
        if "0.178in" not in (height := styles[attributes(row)["style-name"]]) or "visibility" in attributes(row):
            yield f"{name} row {number}: {height} {attributes(row).get('visibility')}"
        for place, (cell, column) in enumerate(
            zip(repeated(row, "table-cell", "number-columns-repeated"), columns, strict=False)
        ):
            own = attributes(cell)
            look = styles.get(own.pop("style-name", column.get("default-cell-style-name")), "")
            contents = [value for key, value in sorted(own.items()) if key not in UNSTABLE]
            if line := " ".join(filter(None, [look, *contents, *(text_of(child, styles) for child in cell)])):
                yield f"{name} {number},{place}: {line}"
    yield from (text_of(child, styles) for child in table if not local(child.tag).startswith("table-"))


def snapshot(book, folder):
    book.settle()
    path = folder / "snapshot.fods"
    book.document.storeToURL(path.as_uri(), properties(FilterName="OpenDocument Spreadsheet Flat XML"))
    parts = {local(part.tag): part for part in ElementTree.parse(path).getroot()}
    styles = {}
    for style in parts["automatic-styles"]:
        number_format = attributes(style).get("data-style-name", "N0")
        looks = [text_of(child, {}) for child in style]
        styles[attributes(style).get("name")] = " ".join(
            filter(None, [number_format != "N0" and number_format, *looks])
        )
    lines = [attributes(style)["name"] for style in parts["styles"] if local(style.tag) == "style"]
    lines = [name for name in lines if not name.startswith("Pivot")]  # Calc's own Undo leaves these too
    for part in parts["body"][0]:
        if local(part.tag) == "table":
            lines += sheet_lines(part, styles)
        else:
            # Calc remembers what was last sorted or filtered, in a range that nobody sees.
            lines += [line for child in part if "__Anonymous" not in (line := text_of(child, styles))]
    return lines


def assert_same(expected, found):
    assert expected == found, "\n".join(difflib.unified_diff(expected, found, n=0, lineterm=""))
