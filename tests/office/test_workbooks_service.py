"""The service org.pyforcalc.Workbooks, as scripts in each language reach it."""

import subprocess
import sys

import unohelper
from com.sun.star.awt import XCallback
from harness import py, wait_until

OUTSIDE_SCRIPT = """
import sys, uno
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
context = resolver.resolve(sys.argv[1])
desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
document = desktop.loadComponentFromURL(sys.argv[2], "_blank", 0, ())
try:
    workbooks = context.ServiceManager.createInstanceWithContext("org.pyforcalc.Workbooks", context)
    # What a person at a prompt would do.
    repr(workbooks), workbooks.Types
    assert "settle" in dir(workbooks)
    workbooks.setInitializationScript(document, "zero = 0")
    workbooks.settle(document)
    (failure,) = workbooks.getFailures(document)
    print(failure.Address, failure.Message.split(":")[0], workbooks.isTrusted(document))
    try:
        workbooks.settle(desktop)
    except uno.getClass("com.sun.star.uno.RuntimeException"):
        print(workbooks.getInitializationScript(document))
finally:
    document.close(True)
"""
MACRO = """
Function Main(document)
    workbooks = CreateUnoService("org.pyforcalc.Workbooks")
    workbooks.SETINITIALIZATIONSCRIPT(document, "zero = 0")
    workbooks.setSharedNamespace(document, 1)
    failures = workbooks.getFailures(document)
    Main = failures(0).Address & " " & Left(failures(0).message, 4) & " " & workbooks.getSharedNamespace(document)
End Function
"""


def test_a_script_in_another_process_needs_none_of_our_types(office, book, tmp_path):
    book.enter("B2", py("1 / zero"))
    book.save_as(tmp_path / "book.ods")
    command = [sys.executable, "-c", OUTSIDE_SCRIPT, office.connection_url(), (tmp_path / "book.ods").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines() == ["Sheet1.B2 ZeroDivisionError False", "zero = 0"], done.stderr


def test_a_basic_macro(office):
    always_execute = 4
    book = office.open(MacroExecutionMode=always_execute)
    book.enter("B2", py("1 / zero"))
    book.document.BasicLibraries.createLibrary("Trial").insertByName("Module", MACRO)
    url = "vnd.sun.star.script:Trial.Module.Main?language=Basic&location=document"
    script = book.document.ScriptProvider.getScript(url)
    results = []

    # A macro must run on the office's main thread, as it does when a person starts it.
    class Callback(unohelper.Base, XCallback):
        def notify(self, _):
            results.append(script.invoke((book.document,), (), ())[0])

    office.service("com.sun.star.awt.AsyncCallback").addCallback(Callback(), None)
    assert wait_until(lambda: results, "the macro") == ["Sheet1.B2 Zero True"]
