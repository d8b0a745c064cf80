"""A package index on this machine, of wheels that a test makes. It needs no UNO."""

import functools
import io
import os
import tarfile
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def uv_program():
    path = Path(os.environ.get("PYFORCALC_TEST_UV") or Path(os.environ["PYFORCALC_TEST_PYTHON_CONDA"]).with_name("uv"))
    assert path.is_file(), f"{path} is missing; `make test-pythons` provides uv"
    return path


def listing(*requirements):
    """The block of a script."""
    return "# /// script\n# dependencies = [" + ", ".join(f'"{each}"' for each in requirements) + "]\n# ///\n"


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        index = self.server.index
        index.requests.append(self.path)
        if self.path.endswith(".whl") and "endless" in self.path:
            index.is_stalled.set()
            index.is_closed.wait()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


class WheelIndex:
    """The download of a package called "endless" never ends."""

    def __init__(self, folder):
        self.folder, self.requests = folder, []
        self.is_stalled, self.is_closed = threading.Event(), threading.Event()
        folder.mkdir()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Handler, directory=folder))
        self._server.index = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.is_closed.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, tool="pip"):
        """Environment variables by which the tool knows this index, and no other."""
        variable = {"pip": "PIP_INDEX_URL", "uv": "UV_DEFAULT_INDEX"}[tool]
        return {"PIP_CONFIG_FILE": os.devnull, "UV_NO_CONFIG": "1", "no_proxy": "127.0.0.1", variable: self.url}

    def _place(self, name, file):
        (self.folder / name).mkdir(exist_ok=True)
        return self.folder / name / file

    def add_wheel(self, name, version="1.0", needs=(), files=None):
        """Its module has the package's name and a VERSION, unless `files` says otherwise."""
        module = name.replace("-", "_")
        about = f"{module}-{version}.dist-info"
        files = {
            **(files or {f"{module}.py": f"VERSION = {version!r}"}),
            f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            + "".join(f"Requires-Dist: {each}\n" for each in needs),
            f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        files[f"{about}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{about}/RECORD"])
        path = self._place(name, f"{module}-{version}-py3-none-any.whl")
        with zipfile.ZipFile(path, "w") as wheel:
            for member, text in files.items():
                wheel.writestr(member, text)
        return f"{self.url}{name}/{path.name}"

    def add_source(self, name, mark):
        """A source package whose build makes the file `mark`, and needs nothing else."""
        files = {
            "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
            "backend.py": f"open({str(mark)!r}, 'w').close()",
        }
        path = self._place(name, f"{name}-1.0.tar.gz")
        with tarfile.open(path, "w:gz") as archive:
            for member, text in files.items():
                entry = tarfile.TarInfo(f"{name}-1.0/{member}")
                entry.size = len(text.encode())
                archive.addfile(entry, io.BytesIO(text.encode()))
        return f"{self.url}{name}/{path.name}"

    def add_from_debian(self, name, version, needs=()):
        """A real library, as a wheel of the files that Debian's Python has."""
        root = Path("/usr/lib/python3/dist-packages")
        paths = [path for path in (root / name).rglob("*") if not {"__pycache__", "tests"} & set(path.parts)]
        files = {str(path.relative_to(root)): path.read_bytes() for path in paths if path.is_file()}
        assert files, f"python3-{name} isn't installed"
        self.add_wheel(name, version, needs, files)
