"""`run` beside the user's own LibreOffice."""

import contextlib
import uuid

import pytest
import uno
from cli_support import OFFICE, py, read_csv, wait_until


def properties(**values):
    return tuple(uno.createUnoStruct("com.sun.star.beans.PropertyValue", name, 0, v, 0) for name, v in values.items())


@pytest.fixture
def desktop(user):
    """An office on the user's own profile."""
    connection = f"pipe,name=pyforcalc-test-{uuid.uuid4().hex};urp;"
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")

    def connect():
        with contextlib.suppress(uno.getClass("com.sun.star.connection.NoConnectException")):
            return resolver.resolve(f"uno:{connection}StarOffice.ServiceManager")

    with user.start(
        "--headless", "--norestore", f"--accept={connection}", program=OFFICE / "program/soffice"
    ) as office:
        found = wait_until(connect).createInstance("com.sun.star.frame.Desktop")
        yield found
        with contextlib.suppress(uno.getClass("com.sun.star.uno.RuntimeException")):
            found.terminate()
        office.wait(60)


def test_a_workbook_that_is_open_and_locked(user, desktop):
    book = user.book([[py("6 * 7")]])
    document = desktop.loadComponentFromURL(book.as_uri(), "_blank", 0, properties(Hidden=True))
    lock = (user.work / ".~lock.book.fods#").read_bytes()
    assert read_csv(user.compute(book)) == [["42"]]
    assert (user.work / ".~lock.book.fods#").read_bytes() == lock

    document.storeAsURL((user.work / "open.ods").as_uri(), properties(FilterName="calc8"))
    done = user("run", book, "-o", "open.ods")
    assert done.returncode == 0
    assert "File > Reload" in done.stderr
    document.close(True)


def test_a_password_is_named_as_the_cause(user, desktop):
    document = desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, properties(Hidden=True))
    formats = {"a.ods": "calc8", "a.xlsx": "Calc MS Excel 2007 XML", "a.xls": "MS Excel 97"}
    # The .xlsx filter ignores Password.
    keys = {"CryptoType": "Standard", "OOXPassword": "secret"}
    encryption = tuple(uno.createUnoStruct("com.sun.star.beans.NamedValue", *key) for key in keys.items())
    for name, filter_name in formats.items():
        secret = {"Password": "secret"}
        if name == "a.xlsx":
            secret = {"EncryptionData": uno.Any("[]com.sun.star.beans.NamedValue", encryption)}
        document.storeToURL((user.work / name).as_uri(), properties(FilterName=filter_name, **secret))
    document.close(True)
    for name in formats:
        done = user("run", name, "-o", "out.csv")
        assert done.returncode == 2
        assert f"cannot open {name}: it is protected by a password" in done.stderr
    assert user.files() == sorted(formats)
