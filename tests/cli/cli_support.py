"""Runs the command in folders of its own, and writes the workbooks for it."""

import contextlib
import csv
import os
import pwd
import re
import subprocess
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

BUILD = Path(os.environ.get("PYFORCALC_TEST_BUILD", "build")).resolve()
OFFICE = Path(os.environ.get("PYFORCALC_TEST_OFFICE", "/usr/lib/libreoffice"))
PYTHON = os.environ.get("PYFORCALC_TEST_PYTHON_DEBIAN", "/usr/bin/python3")

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}"'
    for prefix, name in {
        "office": "office:1.0",
        "table": "table:1.0",
        "text": "text:1.0",
        "style": "style:1.0",
        "script": "script:1.0",
        "meta": "meta:1.0",
        "number": "datastyle:1.0",
        "of": "of:1.2",
    }.items()
)
STYLES = """
<number:date-style style:name="N1"><number:day/><number:text>.</number:text><number:month/></number:date-style>
<number:time-style style:name="N2"><number:hours/><number:text>:</number:text><number:minutes/></number:time-style>
<number:boolean-style style:name="N3"><number:boolean/></number:boolean-style>
<number:number-style style:name="N4"><number:number number:decimal-places="1"/></number:number-style>
""" + "".join(
    f'<style:style style:name="{name}" style:family="table-cell" style:data-style-name="N{number}"/>'
    for number, name in enumerate(["date", "time", "logical", "rounded"], 1)
)


def formula(text, style=None):
    styled = f' table:style-name="{style}"' if style else ""
    return f"<table:table-cell table:formula={quoteattr('of:=' + text)}{styled}/>"


def py(code, *arguments, style=None):
    quoted = '"' + code.replace('"', '""') + '"'
    return formula(f"ORG.PYFORCALC.ADDIN.PY({';'.join([quoted, *arguments])})", style)


def python_cell(code, holds_object=False):
    """As it is typed."""
    return formula('PY.CELL("' + code.replace('"', '""') + ('";1)' if holds_object else '")'))


def cell(value):
    if value is None:
        return "<table:table-cell/>"
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value!r}"/>'
    if value.startswith("<table:"):
        return value
    return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'


def script_head(script, shared=False):
    """An initialization script, for write_book's `head`."""
    escaped = re.sub(r"[^ -~]|\\|_(?=x)", lambda found: f"\\u{ord(found[0]):04x}", script).replace("\\u000a", "\\n")
    parts = {f".{number}": f"[{part}]" for number, part in enumerate(re.findall(".{1,250}", escaped), 1)}
    properties = "".join(
        f'<meta:user-defined meta:name="PyForCalc.Scripts{suffix}">{escape(value)}</meta:user-defined>'
        for suffix, value in {"": f"version=1 shared={shared:d} length={len(escaped)}", **parts}.items()
    )
    return f"<office:meta>{properties}</office:meta>"


def write_book(path, rows, head="", settings="", names=None, **more_sheets):
    tables = "".join(
        f"<table:table table:name={quoteattr(name)}>"
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in sheet)
        + "</table:table>"
        for name, sheet in {"Sheet1": rows, **more_sheets}.items()
    )
    if names:
        named = (
            '<table:named-expression table:name={} table:expression={} table:base-cell-address="$Sheet1.A1"/>'.format
        )
        expressions = "".join(named(quoteattr(name), quoteattr(f"of:={text}")) for name, text in names.items())
        tables += f"<table:named-expressions>{expressions}</table:named-expressions>"
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.spreadsheet" {NAMESPACES} '
        'xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:ooo="http://openoffice.org/2004/office" '
        f'xmlns:dom="http://www.w3.org/2001/xml-events">{head}'
        f"<office:automatic-styles>{STYLES}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{settings}{tables}</office:spreadsheet></office:body></office:document>",
        encoding="utf-8",
    )
    return path


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return outcome


class User:
    """Someone with a home, a working folder and a temporary folder under `root`."""

    def __init__(self, root):
        self.root = root
        self.home, self.work, self.temp = (root / name for name in ("home", "work", "temp"))
        for folder in (self.home, self.work, self.temp):
            folder.mkdir()
        self.profile = self.home / ".config/libreoffice/4/user"
        self.command = BUILD / "bin/pyforcalc"
        self.account = {}
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.temp),
            "LANG": "C.UTF-8",
            "PYFORCALC_OFFICE": str(OFFICE),
            "PYFORCALC_PYTHON": PYTHON,
        }

    def give_up_root(self):
        """Root may read and write anything, and may not install an extension for itself."""
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.root, *self.root.rglob("*")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)

    def start(self, *arguments, program=None, stderr=subprocess.PIPE):
        return subprocess.Popen(
            # A run in the background, or under nohup, hands down ignored signals.
            ["/usr/bin/env", "--default-signal=INT,HUP", program or self.command, *arguments],
            cwd=self.work,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            **self.account,
        )

    def __call__(self, *arguments, program=None):
        with self.start(*arguments, program=program) as process:
            try:
                output = process.communicate(timeout=120)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def compute(self, book, output="out.csv", *options):
        done = self("run", book, "-o", output, *options)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        return self.work / output

    def book(self, rows, name="book.fods", **options):
        return write_book(self.work / name, rows, **options)

    def set(self, path, name, value):
        self.profile.mkdir(parents=True, exist_ok=True)
        (self.profile / "registrymodifications.xcu").write_text(
            '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
            f'<item oor:path="{path}"><prop oor:name="{name}" oor:op="fuse"><value>{escape(str(value))}</value></prop>'
            "</item></oor:items>",
            encoding="utf-8",
        )

    def files(self):
        return sorted(path.name for path in self.work.iterdir())

    def processes(self):
        """The command lines, by id, of the processes that work in this user's folders."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if os.readlink(process / "cwd").startswith(str(self.root)):
                    found[int(process.name)] = (process / "cmdline").read_bytes().split(b"\0")
            except OSError:
                continue
        return found


@contextlib.contextmanager
def new_user():
    # Not pytest's own folder, which another account can't enter. The name is hard on URLs and bootstrap variables.
    with tempfile.TemporaryDirectory(prefix="pyforcalc ü $x ") as root:
        someone = User(Path(root).resolve())
        yield someone
        wait_until(lambda: not someone.processes())
        assert not list(someone.temp.glob("pyforcalc-*"))
