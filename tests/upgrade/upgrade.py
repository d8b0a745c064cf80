"""Installs this version over 0.1.0, in a profile that 0.1.0 has used. `make test-upgrade` builds that and runs this."""

import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from harness import BUILD, OXT, Office, create_profile, interpreter, py
from harness.office import install_into
from harness.paths import OFFICE_PROGRAMS

OLD = BUILD / "first-release"
SUFFIXES = [".ods", ".fods", ".xlsx"]
FORMULAS = {
    "D1": py("data.to_pandas().groupby('shop').units.sum().reset_index()", "A1:B4"),
    "G1": py("[dt.date(2024, 1, 2), rate > 1]"),
    "H1": "=PY.OBJECT(\"{'n': float(np.sum(data))}\";PY.RANGE(B2:B4))",
    "I1": py("data['n'] * rate", "H1"),
    "J1": "=SUM(E2:E3)+" + py("len(data)", "A1:A4")[1:],
    "A10": py("plt.plot(np.ravel(data)); plt.gcf()", "B2:B4"),
    "K1": py("1 / 0"),
}


def command(program, home, *arguments):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "UserInstallation": (home / "profile").as_uri(),
        "PYFORCALC_OFFICE": str(OFFICE_PROGRAMS.parent),
    }
    return subprocess.run([program, *arguments], env=environment, capture_output=True, text=True, timeout=120)


def contents(book):
    """Of each sheet: what its cells show, but for the ids of handles; its formulas; and its pictures' names."""
    book.settle()
    found = []
    for sheet in book.document.Sheets:
        cells = sheet.getCellRangeByName("A1:Z60")
        shown = [[cells.getCellByPosition(x, y).String for x in range(26)] for y in range(60)]
        formulas = cells.getFormulaArray()
        for row, texts in zip(shown, formulas):
            row[:] = [
                "" if "ADDIN.OBJECT" in text[:28] or "ADDIN.RANGE" in text[:28] else value
                for value, text in zip(row, texts)
            ]
        found.append((shown, formulas, sorted(shape.Name for shape in sheet.DrawPage)))
    return found


def differences(new, old):
    if isinstance(new, str) or len(new) != len(old):
        return [] if new == old else [(new, old)]
    return [found for pair in zip(new, old) for found in differences(*pair)]


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgrade")
    office = Office(create_profile(folder / "first", OLD / "build/pyforcalc.oxt"))
    try:
        office.keep_setting("Limits/TimeoutSeconds", 33.0)
        book = office.open()
        book.fill("A1", [["shop", "units"], ["north", 3], ["south", 5], ["north", 4]])
        office.service("org.pyforcalc.Workbooks").setInitializationScript(book.document, "rate = 2")
        for address, formula in FORMULAS.items():
            book.enter(address, formula)
        book.settle()
        assert book.value("I1") == 24
        paths = [folder / f"book{suffix}" for suffix in SUFFIXES]
        for path in paths:
            book.save_as(path)
        paths += [shutil.copy(OLD / "examples" / name, folder) for name in ("basics.fods", "model.fods", "sales.fods")]
        reader = office.open()
        reader.enter("A1", py(f"len(open({str(paths[1])!r}).read()) > 0"))
        reader.save_as(folder / "trusted.ods")
        before = {path: contents(office.open(path)) for path in paths}
        office.reset()
        office.quit()
        old_command = OLD / "build/bin/pyforcalc"
        assert command(old_command, office.home, "trust", "add", folder / "trusted.ods").returncode == 0
        (card,) = json.loads(command(old_command, office.home, "check", paths[0], "--json").stdout)["cards"]
        assert command(old_command, office.home, "card", paths[0], card["id"], "--lesson", "Kept").returncode == 0
        install_into(office.home, OXT["release"])
        office.start_again()
        yield SimpleNamespace(office=office, folder=folder, before=before, card=card)
    finally:
        office.stop()


def test_the_chat_link_leads_to_the_new_command_before_any_workbook_is_open(upgraded):
    link = upgraded.office.home / "profile/user/pyforcalc/pyforcalc"
    new, linked = (command(each, upgraded.office.home, "--version").stdout for each in (BUILD / "bin/pyforcalc", link))
    assert linked == new and "0.1.0" not in new


def test_settings_trust_and_cards(upgraded):
    office = upgraded.office
    assert (office.setting("Limits/TimeoutSeconds"), office.setting("Python/Interpreter")) == (
        33,
        interpreter("debian"),
    )
    assert office.open(upgraded.folder / "trusted.ods").value("A1") == 1
    report = command(BUILD / "bin/pyforcalc", office.home, "check", upgraded.folder / "book.ods", "--json")
    (card,) = json.loads(report.stdout)["cards"]
    assert (card["id"], card["time"], card["lesson"]) == (upgraded.card["id"], upgraded.card["time"], "Kept")


def test_workbooks_open_unmodified_and_compute_the_same(upgraded):
    for path, before in upgraded.before.items():
        book = upgraded.office.open(path)
        assert differences(contents(book), before) == [], (path, book.failures())
        assert not book.document.isModified(), path
        book.recalculate()
        assert differences(contents(book), before) == [], (path, book.failures())
