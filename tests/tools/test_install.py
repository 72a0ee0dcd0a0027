"""Setting up refuses what cannot work, and recovers from what did not finish."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from tools import install


@pytest.mark.parametrize("version", [(3, 10, 13), (3, 15, 0)])
def test_an_unsupported_python_is_refused_by_name(monkeypatch, version):
    fake = SimpleNamespace(
        version_info=version, version=".".join(map(str, version)), exit=sys.exit
    )
    monkeypatch.setattr(install, "sys", fake)
    with pytest.raises(SystemExit, match=f"Python {fake.version}.*3.11 to 3.14"):
        install.require_supported_python()


@pytest.mark.parametrize("stamp, kept", [(None, 0), ("3.9.18", 0), (sys.version, 1)])
def test_only_a_finished_environment_of_this_python_is_kept(
    monkeypatch, tmp_path, stamp, kept
):
    monkeypatch.setattr(install.venv.EnvBuilder, "_setup_pip", lambda *_: None)
    (tmp_path / "leftover").touch()
    if stamp:
        (tmp_path / "created").write_text(stamp)
    install.create(tmp_path)
    assert (tmp_path / "leftover").exists() == kept


def test_a_failed_install_is_tried_again_and_a_finished_one_is_not(
    monkeypatch, tmp_path
):
    codes = [0, 1, 0, 0, 0, 0]  # each install is two commands
    pip = lambda *_, **__: SimpleNamespace(returncode=codes.pop(0))  # noqa: E731
    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(SystemExit, match="did not finish"):
        install.install(tmp_path, ["book"])
    install.install(tmp_path, ["book"])
    install.install(tmp_path, ["book"])
    assert codes == [0, 0]
    install.install(tmp_path, ["book", "dev"])
    assert codes == []
