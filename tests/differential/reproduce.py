#!/usr/bin/python3
"""Writes a script that repeats a saved failure, without Hypothesis or pytest."""

import argparse
import ast
import pprint
from pathlib import Path

SCRIPT = """\
#!/usr/bin/python3
# Fails for as long as the fault is there.
import os
import sys

for name, value in {environment!a}.items():
    os.environ.setdefault(name, value)
sys.path.insert(0, {folder!a})

from rig import Rig
import properties

case = {case}
with Rig() as rig:
    properties.{property}(rig, **case)
print("The property holds.")
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("failure", type=Path, help="a file in build/verify/differential-failures")
    parser.add_argument("script", type=Path, help="the script to write")
    options = parser.parse_args()
    try:
        failure = ast.literal_eval(options.failure.read_text())
        failure["case"] = pprint.pformat(failure["case"], width=110, sort_dicts=False)
        options.script.write_text(SCRIPT.format(folder=str(Path(__file__).resolve().parent), **failure), "utf-8")
        options.script.chmod(0o755)
    except OSError as error:
        parser.error(str(error))
    except (SyntaxError, ValueError, TypeError, KeyError):
        parser.error(f"{options.failure} is not a saved failure")


if __name__ == "__main__":
    main()
