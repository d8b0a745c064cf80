"""Usage: find_contracts.py FOLDER. Prints one C++ line for each function there that has a contract.

It relies on clang-format's layout, and fails on a contract that it can't give to a function with an address.
"""

import re
import sys
from pathlib import Path

CONTRACT = re.compile(r"\bPYFORCALC_(REQUIRES|ENSURES|INVARIANT|THROWS)\b")
NO_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|R"\((?s:.*?)\)"|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|^\#(.*\\\n)*.*""", re.M)
NAMESPACE = re.compile(r"namespace ?([\w:]*) \{$")
FUNCTION = re.compile(r"(?!(?:class|struct|static|template)\b)[^(]*?([\w:]+)\(")


def contracted_in(source):
    """Gives {qualified name: (first line, last line, whether it declares exceptions)}. Raises ValueError."""
    lines = NO_CODE.sub(lambda found: "\n" * found[0].count("\n"), source).split("\n")
    found, namespaces, name, first, is_open = {}, [], None, 1, False
    for number, line in enumerate(lines, 1):
        if opened := NAMESPACE.match(line):
            namespaces.append(opened[1])
        elif line.startswith("}"):
            if not is_open:
                namespaces.pop()
            elif name in found and found[name][0] == first:
                # Compilers differ in which line of a long contract they report.
                found[name] = (first, number, False)
            is_open = False
        elif not is_open and re.match(r"[\w\[]", line) and not CONTRACT.match(line):
            first = first if lines[first - 1].startswith("template") and number == first + 1 else number
        if not opened and "{" in line:
            so_far = "".join(lines[first - 1 : number])
            is_open = so_far.count("{") > so_far.count("}")
        if CONTRACT.search(line):
            function = FUNCTION.match(" ".join(lines[first - 1 : number]))
            if not function or "" in namespaces:
                raise ValueError(
                    f"{number}: no harness reaches this contract. Declare its function in the file's header, "
                    "and define it outside any class, template or unnamed namespace."
                )
            name = "::".join([*namespaces, function[1]])
            if name in found and found[name][0] != first:
                raise ValueError(f"{number}: no harness reaches both overloads of {name}. Rename one.")
            found[name] = (first, number, "PYFORCALC_THROWS" in line)
    return found


def main(folder):
    includes, targets = [], []
    for file in sorted(Path(folder).rglob("*.[ch]pp")):
        # The engine's contracts hold of whole workbooks, which the tests of its laws make up.
        if file.parent.name == "engine":
            continue
        source = file.read_text(encoding="utf-8")
        try:
            functions = contracted_in(source) if CONTRACT.search(source) else {}
        except ValueError as error:
            sys.exit(f"{file}:{error}")
        if functions:
            includes.append(f'#include "{file.with_suffix(".hpp")}"')
        for name, (first, last, throws) in functions.items():
            definition = f'{{"{file}", {first}, {last}, {str(throws).lower()}}}'
            targets.append(f'    target_of(&{name}, "{name.removeprefix("pyforcalc::")}", {definition}),')
    if not targets:
        sys.exit(f"{folder} holds no contract")
    print('#include "generated/target_of.hpp"', *includes, sep="\n")
    print(f"std::vector<pyforcalc::generated::Target> pyforcalc::generated::{Path(folder).name}_targets() {{ return {{")
    print(*targets, "}; }", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
