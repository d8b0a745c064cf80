import shutil
import subprocess
import zipfile

import pytest
from cli_support import BUILD, OFFICE, PYTHON, py, read_csv


@pytest.fixture
def venv(user):
    """The user's interpreter, with no packages."""
    folder = user.home / "venv"
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", folder], check=True)
    user.env["PYFORCALC_PYTHON"] = str(folder)
    return folder


def test_a_healthy_machine(user):
    del user.env["PYFORCALC_PYTHON"]
    (user.work / "json.py").write_text("raise SystemExit('imported from the working folder')")
    numpy = subprocess.check_output([PYTHON, "-c", "import numpy; print(numpy.__version__)"], text=True)
    done = user("doctor")
    assert done.returncode == 0, done.stdout
    for words in ("Calc is installed", "first Python found that has numpy", f"numpy {numpy}", "gave 42", "No problems"):
        assert words in done.stdout
    assert "ok       untrusted workbooks run under Landlock" in done.stdout


def test_a_missing_package_is_a_note_and_a_broken_one_a_problem(user, venv):
    done = user("doctor")
    assert done.returncode == 0, done.stdout
    assert f"To add: '{venv}/bin/python3' -m pip install numpy pandas" in done.stdout

    [packages] = venv.glob("lib/python*/site-packages")
    (packages / "numpy.py").write_text("raise ImportError('built for another Python')")
    done = user("doctor")
    assert done.returncode == 1
    assert "PROBLEM  numpy can't be imported: ImportError: built for another Python" in done.stdout
    assert "pip install --force-reinstall numpy\n" in done.stdout


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ('{"version": "3', "doesn't answer as a Python would"),
        ('{"version": 3}', "doesn't answer as a Python would"),
        (
            '{"version": "3.12.0", "supported": true, "prefix": "", "kind": "conda", '
            '"packages": [{"name": "numpy", "version": "", "error": ""}]}',
            "-p '' numpy",
        ),
    ],
    ids=["cut", "wrong type", "empty prefix"],
)
def test_an_odd_answer_from_the_interpreter(user, answer, words):
    program = user.home / "odd-python"
    program.write_text(f"#!/bin/sh\necho 'pyforcalc-facts:{answer}'\n")
    program.chmod(0o755)
    user.env["PYFORCALC_PYTHON"] = str(program)
    done = user("doctor")
    assert done.returncode == 1
    assert words in done.stdout


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("PYFORCALC_PYTHON", "/absent", 'PYFORCALC_PYTHON is "/absent", but it doesn\'t exist'),
        ("PYFORCALC_PYTHON", "/bin/true", "doesn't answer as a Python would"),
        ("PYFORCALC_PYTHON", "/bin/false", "exited with status 1"),
        ("PYFORCALC_OFFICE", "/absent", "there is no LibreOffice there"),
        ("PYFORCALC_TIMEOUT", "soon", "PYFORCALC_TIMEOUT"),
    ],
)
def test_a_wrong_variable(user, venv, variable, value, words):
    user.env[variable] = value
    done = user("doctor")
    assert done.returncode == 1
    assert words in done.stdout
    assert done.stdout.endswith("1 problem found.\n")


def test_the_setting_is_given_as_the_reason(user, venv):
    user.set("/org.pyforcalc.Settings/Python", "Interpreter", user.env.pop("PYFORCALC_PYTHON"))
    assert f"{venv}/bin/python3\n           Why this one: The Interpreter setting names it." in user("doctor").stdout


def test_an_extension_installed_for_the_user(ordinary_user, venv):
    user = ordinary_user
    package = shutil.copy(BUILD / "pyforcalc.oxt", user.home)
    version = user("--version").stdout.split()[1]
    assert user("--headless", "--terminate_after_init", program=OFFICE / "program/soffice").returncode == 0
    assert user("add", package, program=OFFICE / "program/unopkg").returncode == 0
    assert f"ok       version {version} is installed for this user" in user("doctor").stdout
    assert read_csv(user.compute(user.book([[py("6 * 7")]]))) == [["42"]]
    assert user("remove", "org.pyforcalc", program=OFFICE / "program/unopkg").returncode == 0
    assert "for this user" not in user("doctor").stdout


def test_a_warning_about_librepy(ordinary_user, venv):
    user = ordinary_user
    # The doctor knows an extension by its identifier, so an empty one serves.
    with zipfile.ZipFile(user.home / "other.oxt", "w") as package:
        package.writestr(
            "description.xml",
            '<description xmlns="http://openoffice.org/extensions/description/2006">'
            '<identifier value="org.extension.librepy"/><version value="1"/></description>',
        )
        package.writestr("META-INF/manifest.xml", '<manifest xmlns="http://openoffice.org/2001/manifest"/>')
    assert user("add", user.home / "other.oxt", program=OFFICE / "program/unopkg").returncode == 0
    done = user("doctor")
    assert done.returncode == 0, done.stdout
    assert "warning  LibrePy is installed too" in done.stdout
    assert user("remove", "org.extension.librepy", program=OFFICE / "program/unopkg").returncode == 0
    assert "LibrePy" not in user("doctor").stdout


def test_an_interpreter_can_be_tried_in_place_of_the_setting(user, venv):
    del user.env["PYFORCALC_PYTHON"]
    user.set("/org.pyforcalc.Settings/Python", "Interpreter", "/nowhere/python")
    odd = venv.rename(venv.with_name("a <venv> & more"))
    for choice, words in ((odd, f"at {odd}/bin/python3"), ("", "first Python found")):
        done = user("doctor", "--interpreter", choice)
        assert done.returncode == 0, done.stdout
        assert words in done.stdout
        assert "gave 42" in done.stdout
    assert user("trust", "list", "--interpreter", odd).returncode == 2


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [("FLATPAK_ID", "org.libreoffice.LibreOffice", "is a Flatpak"), ("SNAP_NAME", "libreoffice", "is a Snap")],
)
def test_a_confined_office_is_explained_and_another_confined_program_is_not(user, venv, variable, value, words):
    user.env[variable] = value
    assert words in user("doctor").stdout
    user.env[variable] = "editor"
    assert words not in user("doctor").stdout
