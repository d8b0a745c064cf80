"""Where `make` put the things under test."""

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("PYFORCALC_TEST_BUILD", CHECKOUT / "build"))
OFFICE_PROGRAMS = Path(os.environ.get("PYFORCALC_TEST_OFFICE", "/usr/lib/libreoffice")) / "program"
QT_PLUGIN = "qt5" if (OFFICE_PROGRAMS / "libvclplug_qt5lo.so").exists() else "qt6"
OXT = {"dev": BUILD / "pyforcalc-dev.oxt", "release": BUILD / "pyforcalc.oxt"}


def interpreter(kind):
    """The path of the "bare", "debian" or "conda" test interpreter."""
    variable = f"PYFORCALC_TEST_PYTHON_{kind.upper()}"
    path = os.environ.get(variable, "")
    assert os.path.isfile(path), f"{variable} is {path!r}, which is no interpreter; `make test-office` provides one"
    return path
