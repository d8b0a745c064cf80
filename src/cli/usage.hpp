#pragma once

namespace pyforcalc::cli {

inline constexpr const char* usage = R"(Usage: pyforcalc run BOOK... -o OUT [--sheet NAME] [--range CELLS] [--trust]
                     [--set CELL=VALUE]... [--input SHEET=FILE.csv]...
                     [--for-excel | --values]
       pyforcalc script FILE.py [BOOK | FILE.csv] -o OUT [the same options]
       pyforcalc mcp [BOOK | FILE.csv] [--read-only | --create] [--trust]
       pyforcalc record BOOK -o DIR [--trust]
       pyforcalc replay --compare A B [--json] [--budget-strict] [--tolerance X]
       pyforcalc replay A --against BOOK [--trust] [the same options]
       pyforcalc check BOOK [--json | --context] [--trust]
       pyforcalc card BOOK ID [--lesson TEXT] [--tag TAG]... [--test TEXT]
       pyforcalc code export BOOK [-o FILE]
       pyforcalc code import BOOK FILE -o OUT [--force] [--trust]
       pyforcalc trust add BOOK... | remove BOOK... | list
       pyforcalc packages install [BOOK] [--yes] [--trust] | list | remove ID...
       pyforcalc doctor [--interpreter PYTHON]

Commands:
  run      Recalculate BOOK, Python formulas included, in a private LibreOffice,
           and write the result to OUT. BOOK is never changed.
  script   Run FILE.py, which edits `book`: BOOK, a CSV file or an empty
           workbook. Write the result to OUT, unless the script fails.
  mcp      Serve BOOK, or the workbooks open in your LibreOffice, to a chat
           assistant: the Model Context Protocol on standard input and output.
  record   Recalculate BOOK, and keep what each Python cell gave in the folder DIR.
  replay   Tell whether the record A has the values of the record B, or of BOOK now.
  check    Scan BOOK's Python for likely faults, run its anchors, and keep a card
           for each failure.
  card     Show one of those cards, or note what came of it.
  code     Write all of BOOK's Python as a plain file, without running it; or
           write BOOK with the code of such a file to OUT.
  trust    Let the code of BOOK, as it is now, run outside the sandbox; take
           that back; or list the trusted workbooks.
  packages Install what BOOK lists, or else numpy, pandas and matplotlib, in your
           LibreOffice profile; list those environments; or remove some.
  doctor   Check LibreOffice, the extension, the sandbox, Python and its packages.

Options:
  -o, --output OUT   The file to write: .ods, .xlsx, .fods, .csv, .json or .pdf;
                     - for CSV on standard output; for several workbooks, DIR/
                     or a pattern such as DIR/{name}.pdf
      --sheet NAME   The sheet for .csv (default: the first) or .json (all)
      --range CELLS  The cells or named range for .csv or .json
      --set CELL=VALUE
                     Put a value, never a formula, in a cell or named cell first
      --input SHEET=FILE.csv
                     Replace what is on a sheet with a CSV file first
      --separator S  Of the CSV files that are read: a character, tab or none
      --decimal SIGN Of those files and of --set: a point or a comma
      --for-excel    Write Python in Excel's format, and list what became values
      --values       Write results in place of all Python: no extension is needed
      --trust        Run the code outside the sandbox this once, in BOOK's folder
      --force        Import FILE's code even where BOOK's has changed since
      --yes          Install the listed packages without asking
      --read-only    Give the assistant no tool that writes
      --create       Serve a new, empty .ods or .xlsx workbook
      --json         Print the whole report as JSON
      --context      Print the open failure cards as short text for an assistant
      --budget-strict
                     Fail if the records were made under different limits
      --tolerance X  Take numbers that differ by at most X as equal (default: 0)
      --interpreter PYTHON
                     Have doctor try this in place of the Interpreter setting
  -h, --help         Show this help
      --version      Show the version
      --             Take what follows as names, even if they start with a dash

Environment:
  PYFORCALC_PYTHON    A Python program, venv or conda folder
  PYFORCALC_TIMEOUT   Seconds allowed for one formula
  PYFORCALC_OFFICE    LibreOffice's folder

Exit status:
  0  Success
  1  A cell failed (OUT is still written), the script failed, the records
     diverge, check or doctor found a problem, or packages weren't installed
  2  Wrong arguments, or an input can't be opened, or OUT can't be written
  3  LibreOffice is missing, didn't start or crashed; your settings or your list
     of trusted workbooks can't be used; or record or check can't run Python
  4  A record is corrupt
  5  The records' limits differ, with --budget-strict
  6  check found no problem, but couldn't check everything
)";

} // namespace pyforcalc::cli
