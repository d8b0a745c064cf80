"""What the .oxt holds, what it needs, and what the office makes of it."""

import re
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from harness import BUILD, CHECKOUT, OXT

RUNTIME = re.compile(r"(libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+|ld-linux[\w-]*)\.so")


def needed_beyond_the_runtimes(binary):
    section = subprocess.run(["readelf", "--dynamic", binary], check=True, capture_output=True, text=True).stdout
    assert "RUNPATH" not in section
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", section)
    assert needed
    return [name for name in needed if not RUNTIME.match(name)]


@pytest.fixture
def unpacked(package, tmp_path):
    with zipfile.ZipFile(OXT[package]) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_binaries_need_only_the_office_and_the_runtimes(unpacked):
    assert [name for name in needed_beyond_the_runtimes(unpacked / "libpyforcalc.so") if "libuno_" not in name] == []
    assert needed_beyond_the_runtimes(unpacked / "pyforcalc-supervisor") == []
    assert needed_beyond_the_runtimes(BUILD / "bin/pyforcalc") == []


def test_the_manifest_lists_every_registry_file_and_nothing_absent(unpacked):
    entries = ElementTree.parse(unpacked / "META-INF/manifest.xml").getroot()
    listed = {entry.get("{http://openoffice.org/2001/manifest}full-path") for entry in entries}
    assert {path.relative_to(CHECKOUT).as_posix() for path in CHECKOUT.glob("registry/**/*.xc[su]")} < listed
    assert [name for name in listed if not (unpacked / name).is_file()] == []


def test_licence_and_platform(unpacked):
    assert (unpacked / "LICENSE").read_text().startswith("Mozilla Public License Version 2.0")
    assert '<platform value="linux_' in (unpacked / "description.xml").read_text()


def test_the_extension_manager_shows_it(office):
    manager = office.context.getByName("/singletons/com.sun.star.deployment.ExtensionManager")
    extension = manager.getDeployedExtension("user", "org.pyforcalc", "", None)
    assert extension.getDisplayName() == "Python for Calc"
    assert "=PYTHON()" in extension.getDescription()
    assert extension.getIcon(False).SizePixel.Width == 42


def test_the_worker_comes_from_the_profile_and_has_contracts_only_in_dev(office, book, package):
    assert book.run("import pyforcalc; pyforcalc.__file__").startswith(str(office.home / "profile"))
    assert book.run("import sys; 'pyforcalc.contracts' in sys.modules") == (package == "dev")


def test_the_function_wizard_describes_both_names(office, book):
    descriptions = office.service("com.sun.star.sheet.FunctionDescriptions")
    for name in ("PY", "PYTHON"):
        function = {field.Name: field.Value for field in descriptions.getByName(name)}
        assert "Python" in function["Description"]
        code, *_, more = function["Arguments"]
        assert (code.Name.lower(), more.IsOptional) == ("code", True)
        assert code.Description
        assert more.Description
