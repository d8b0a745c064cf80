"""Usage: list_compile_commands.py FILE... -- COMPILER FLAG... Prints a compile_commands.json."""

import json
import sys
from pathlib import Path

if __name__ == "__main__":
    divide = sys.argv.index("--")
    files, command = sys.argv[1:divide], sys.argv[divide + 1 :]
    entries = [{"directory": str(Path.cwd()), "file": file, "arguments": [*command, "-c", file]} for file in files]
    json.dump(entries, sys.stdout, indent=1)
