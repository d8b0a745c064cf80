"""Plants each fault in a copy of the checkout, and fails unless verification catches it. `make mutants` runs this."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from faults import FAULTS

CHECKOUT = Path(__file__).resolve().parents[2]


def make(copy, *targets):
    # The outer make's variables would point the build at the checkout.
    env = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")}
    return subprocess.run(["make", *targets], cwd=copy, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def require(done, what):
    if done.returncode != 0:
        sys.exit(f"{what}:\n{done.stdout.decode(errors='replace')}")


def first_to_catch(copy, fault, builds, checks):
    path = copy / "src" / fault.file
    source = path.read_text()
    if source.count(fault.right) != 1:
        sys.exit(
            f"{fault.name}: expected {fault.right!r} once in {fault.file}, found it {source.count(fault.right)} times"
        )
    path.write_text(source.replace(fault.right, fault.wrong))
    try:
        # A fault that the compiler catches says nothing about the checks.
        if path.suffix == ".py":
            compile(path.read_text(), path, "exec")
        require(make(copy, *builds), f"{fault.name}: the fault doesn't build")
        return next((check for check in checks if make(copy, check).returncode != 0), None)
    finally:
        path.write_text(source)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=FAULTS)
    parser.add_argument("--builds", nargs="+", required=True, help="make targets that must succeed with each fault")
    parser.add_argument("--checks", nargs="+", required=True, help="make targets, of which one must fail")
    parser.add_argument("--only", nargs="+", default=[""], help="faults whose name holds one of these texts")
    options = parser.parse_args()
    faults = [fault for fault in FAULTS[options.part] if any(text in fault.name for text in options.only)]
    caught = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy"
        build = Path(os.environ["PYFORCALC_TEST_BUILD"]).name
        shutil.copytree(CHECKOUT, copy, ignore=shutil.ignore_patterns(".*", "build", build))
        require(make(copy, *options.checks), "The checks fail with no fault planted")
        for fault in faults:
            check = first_to_catch(copy, fault, options.builds, options.checks)
            caught += check is not None
            print(f"| {fault.name} | {fault.file} | {check or 'MISSED'} |", flush=True)
    print(f"{caught} of {len(faults)} faults caught")
    sys.exit(not faults or caught != len(faults))


if __name__ == "__main__":
    main()
