"""What `make` does before it builds, against package indexes on localhost."""

import os
import socket
import sys
import zipfile

import pytest

from tools import install
from tools.serve import serving


@pytest.mark.parametrize("version", [(3, 10), (3, 15)])
def test_an_unsupported_python_is_named_before_anything_is_made(version, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["install", str(tmp_path / "venv")])
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(SystemExit, match=f"need Python 3.11 to 3.14, and this is 3.{version[1]}"):
        install.main()
    assert not list(tmp_path.iterdir())


def publish(index, version):
    """Put an empty torch of this version in an index."""
    (index / "torch").mkdir(parents=True, exist_ok=True)
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(index / f"torch/torch-{version}-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(f"torch-{version}.dist-info/{name}", text)


@pytest.fixture
def install_torch(tmp_path, monkeypatch):
    """Gives the builds that were installed, when pip knows only the index in `default`."""
    (tmp_path / "pins.txt").write_text("numpy==1\ntorch==9.0\n")
    publish(tmp_path / "default", "9.0")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_TARGET", str(tmp_path / "installed"))

    def attempt(index):
        found = install.install_cpu_torch(sys.executable, tmp_path / "pins.txt", index)
        builds = [each.stem for each in tmp_path.glob("installed/*.dist-info")]
        assert found == bool(builds)
        return builds

    with serving(tmp_path / "default") as default:
        monkeypatch.setenv("PIP_INDEX_URL", default)
        yield attempt


@pytest.fixture
def silent():
    """An index that takes a connection and never answers, as one behind a firewall."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server, f"http://127.0.0.1:{server.getsockname()[1]}/"


def test_the_cpu_build_comes_from_its_own_index(install_torch, tmp_path):
    publish(tmp_path / "cpu", "9.0+cpu")
    with serving(tmp_path / "cpu") as index:
        assert install_torch(index) == ["torch-9.0+cpu"]


def test_that_index_is_not_asked_if_pip_has_the_build(install_torch, tmp_path, silent):
    server, index = silent
    publish(tmp_path / "default", "9.0+cpu")
    assert install_torch(index) == ["torch-9.0+cpu"]
    with pytest.raises(BlockingIOError):
        server.accept()


def test_a_silent_index_is_given_up_after_one_try(install_torch, silent, monkeypatch):
    server, index = silent
    monkeypatch.setattr(install, "PATIENCE_SECONDS", 0.2)
    assert install_torch(index) == []
    server.accept()[0].close()
    with pytest.raises(BlockingIOError):
        server.accept()
