import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.cli import main
from workbench.models import MODELS, plugins

ROOT = Path(__file__).parents[1]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips((yield))


def _no_skips(report):
    """With WORKBENCH_NO_SKIPS set, a missing extra or browser is a failure."""
    if report.skipped and os.environ.get("WORKBENCH_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"would be skipped: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def without_plugins():
    yield
    for name in list(plugins.ORIGINS):
        del MODELS[name], plugins.ORIGINS[name]
    plugins.FILES.clear()


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, and return its exit code, standard output and standard error."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["workbench", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def package_copy(tmp_path):
    """Run Python code on a copy of the package that a test may edit, with a cache of its own."""
    shutil.copytree(ROOT / "workbench", tmp_path / "workbench")

    def python(code):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment, text=True).strip()

    return python
