"""Fails if any contract is left in the given files or folders. Usage: python -m strip.gate PATH...

It shares no code with `remove`, so that a fault there can't hide from it.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Searched in every byte of every file, which in a binary covers both its symbols and its strings.
TRACES = re.compile(
    rb"contract violated"
    rb"|9pyforcalc8contract"  # the C++ namespace, mangled
    rb"|pyforcalc(?:::|/|\.)contract"
    rb"|PYFORCALC_(?:REQUIRES|ENSURES|INVARIANT|THROWS)"
    rb"|\b_contract_\w+"
)
DECORATOR_NAMES = {"requires", "ensures", "raises", "invariant"}


def python_traces(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        yield f"line {error.lineno}: does not compile: {error.msg}"
        return
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            modules = [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
            if any("contracts" in module.split(".") for module in modules):
                yield f"line {node.lineno}: {ast.unparse(node)}"
        uses = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        for use in uses:
            if getattr(use, "id", getattr(use, "attr", None)) in DECORATOR_NAMES:
                yield f"line {use.lineno}: {ast.unparse(use)}"


def traces(path: Path) -> Iterator[str]:
    content = path.read_bytes()
    if path.name.partition(".")[0] == "contracts":
        yield "the contracts module"
    yield from sorted({match.decode() for match in TRACES.findall(content)})
    if path.suffix == ".py":
        yield from python_traces(content)


def problems(root: Path) -> Iterator[str]:
    files = [path for path in (root, *sorted(root.rglob("*"))) if path.is_file()]
    if not files:
        yield f"{root}: nothing to check"
    for path in files:
        for trace in traces(path):
            yield f"{path}: contract left in a release: {trace}"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit("\n".join(problem for root in sys.argv[1:] for problem in problems(Path(root))) or None)
