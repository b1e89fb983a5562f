# SPDX-License-Identifier: GPL-2.0
"""Fixtures. Every test runs in an empty folder of its own, with an empty HOME."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("runner")

from runner import TIMEOUT, Perfdelta, suppress_toolkit_leaks  # noqa: E402

PERSONAL_SETTINGS = ("PERF_", "PAGER", "NO_COLOR", "LESS", "COLUMNS", "XDG_", "DEBUGINFOD_")
EXPECTED_SKIPS = os.environ.get("PERFDELTA_EXPECTED_SKIPS")


def fail_if_skipped_unexpectedly(report):
    if EXPECTED_SKIPS and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not re.search(EXPECTED_SKIPS, reason):
            report.outcome = "failed"
            report.longrepr = f"{reason}, which PERFDELTA_EXPECTED_SKIPS does not allow"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    fail_if_skipped_unexpectedly((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_if_skipped_unexpectedly((yield).get_result())


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(PERSONAL_SETTINGS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(path))
    monkeypatch.setenv("DEBUGINFOD_URLS", "")
    monkeypatch.setenv("LSAN_OPTIONS", suppress_toolkit_leaks(tmp_path_factory.mktemp("leaks")))
    monkeypatch.setenv("TSAN_OPTIONS", "halt_on_error=1")
    monkeypatch.chdir(tmp_path)
    return path


@pytest.fixture
def perfdelta():
    return Perfdelta()


@pytest.fixture
def compile_c(tmp_path):
    """compile_c(SOURCE, "app", "-O2", ...) returns the path of what it built."""
    def build(source, output="app", *flags, compiler="cc", language="c"):
        path = tmp_path / output
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([compiler, "-O1", "-g", "-x", language, "-", "-x", "none", "-o", path,
                        *flags], input=source.encode(), timeout=TIMEOUT, check=True)
        return path
    return build


def perf_record(output, options, command, **run_options):
    return subprocess.run(["perf", "record", "-e", "cpu-clock", "--no-bpf-event", "-o", output,
                           *options, "--", *command], stdin=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, timeout=TIMEOUT, check=False, **run_options)


@pytest.fixture(scope="session")
def system_perf(tmp_path_factory):
    """The installed perf. Skips the test unless it may record."""
    path = shutil.which("perf")
    if not path:
        pytest.skip("perf is not installed")
    trial = perf_record(tmp_path_factory.mktemp("trial") / "perf.data", ["-N"], ["true"])
    if trial.returncode:
        pytest.skip("perf may not record here: " + " ".join(trial.stderr.decode().split())[:200])
    return path


@pytest.fixture
def record(system_perf):
    """record([PROGRAM, ARG...], "old.data", "-g", ...) samples cpu-clock and returns the path.

    The kernel is left out unless asked for, since a sample may fall in any of its functions.
    """
    def run(command, output="perf.data", *options, pipe=False, kernel=False):
        options = options if kernel else ("--all-user", *options)
        if pipe:
            with open(output, "wb") as saved:
                done = perf_record("-", options, command, stdout=saved)
        else:
            done = perf_record(output, options, command, stdout=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr.decode()
        return Path(output)
    return run
