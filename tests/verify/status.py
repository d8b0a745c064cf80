"""Turns the results of `make verify` into verification_status.json and an evidence file."""

import argparse
import difflib
import json
import os
import platform
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

ROOT = Path(__file__).parents[2]
PARTS = ("differential", "generated-cpp", "generated-python", "proofs")


def status_of(results):
    """Holds nothing that varies with the budget, the seed or the clock, unless a verdict does."""

    def key(entry):
        return entry["language"], entry["function"]

    claims = results["proofs"]["claims"]
    verdicts = {key(claim): claim["verdict"] for claim in claims}
    bounds = {key(entry): entry["bound"] for entry in results["differential"]["exhaustive"]}
    functions = {}
    for entry in sorted(results["generated-cpp"]["functions"] + results["generated-python"]["functions"], key=key):
        if entry["counterexample"] or verdicts.get(key(entry)) == "refuted":
            status = "counterexample"
        elif verdicts.get(key(entry)) == "proved":
            status = "proved"
        elif key(entry) in bounds:
            status = f"exhaustive to a bound: {bounds[key(entry)]}"
        elif entry["tried"] > entry["discarded"]:
            status = "no counterexample found"
        else:
            status = "precondition never met"
        functions.setdefault(entry["language"], {})[entry["function"]] = status
    by_language = {}
    for claim in claims:
        by_language.setdefault(claim["language"], {})[claim["claim"]] = claim["verdict"]
    return {"format": 1, "functions": functions, "claims": by_language}


def discarded_shares(results):
    shares = {}
    for part in ("generated-cpp", "generated-python"):
        for entry in results.get(part, {}).get("functions", ()):
            shares[entry["function"]] = round(entry["discarded"] / max(entry["tried"], 1), 3)
    return shares


def evidence_of(results):
    import hypothesis
    import z3

    def first_line(*command):
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.partition("\n")[0]

    return {
        "time": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "seed": int(os.environ["PYFORCALC_VERIFY_SEED"]),
        "examples": int(os.environ["PYFORCALC_VERIFY_EXAMPLES"]),
        "versions": {
            "commit": first_line("sh", "-c", "git describe --always --dirty"),
            "c++": first_line("sh", "-c", "${CXX:-g++} --version"),
            "libreoffice": first_line("sh", "-c", '"$PYFORCALC_TEST_OFFICE/program/soffice.bin" --version'),
            "python": platform.python_version(),
            "hypothesis": hypothesis.__version__,
            "z3": z3.get_version_string(),
        },
        "discarded": discarded_shares(results),
        "results": results,
    }


def summarize(results, status):
    for language, functions in status["functions"].items():
        kinds = [text.partition(":")[0] for text in functions.values()]
        entries = results[f"generated-{language.replace('c++', 'cpp')}"]["functions"]
        share = sum(each["discarded"] for each in entries) / max(sum(each["tried"] for each in entries), 1)
        counts = "; ".join(f"{kind}: {kinds.count(kind)}" for kind in sorted(set(kinds)))
        print(f"{language}: {counts}; inputs discarded: {share:.0%}")


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the status file is stale, and leave it alone")
    parser.add_argument("--file", type=Path, default=ROOT / "verification_status.json")
    options = parser.parse_args(arguments)
    folder = Path(os.environ["PYFORCALC_VERIFY_RESULTS"])
    folder.mkdir(parents=True, exist_ok=True)
    results = {part: json.loads(path.read_text()) for part in PARTS if (path := folder / f"{part}.json").exists()}
    (folder / "evidence.json").write_text(json.dumps(evidence_of(results), indent=2) + "\n")
    if missing := [f"verify-{part}" for part in PARTS if part not in results]:
        return f"No results from {', '.join(missing)}, so {options.file.name} is left as it was."

    status = status_of(results)
    summarize(results, status)
    print(f"Evidence: {folder / 'evidence.json'}")
    text = json.dumps(status, indent=2) + "\n"
    if not options.check:
        options.file.write_text(text)
    elif text != (old := options.file.read_text() if options.file.exists() else ""):
        sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), text.splitlines(True), "tracked", "found"))
        return f"{options.file.name} is stale. Run `make verify` and commit it."
    groups = [*status["functions"].values(), *status["claims"].values()]
    failed = [name for group in groups for name, verdict in group.items() if verdict in ("counterexample", "refuted")]
    return f"Counterexamples: {'; '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
