# SPDX-License-Identifier: GPL-2.0
"""scripts/deps and scripts/bootstrap name what is missing as the user's distribution does."""
import shutil
import subprocess
from pathlib import Path

import pytest
from runner import ROOT, TIMEOUT


def on_bare_system(os_release, script, *args):
    """Runs a script where there is no compiler, no library and no package manager."""
    Path("bin").mkdir()
    for program in "bash", "dirname", "sort":
        Path("bin", program).symlink_to(shutil.which(program))
    if os_release is not None:
        Path("os-release").write_text(os_release)
    return subprocess.run([ROOT / "scripts" / script, *args], capture_output=True, text=True,
                          timeout=TIMEOUT, check=False,
                          env={"PATH": f"{Path.cwd()}/bin",
                               "OS_RELEASE": f"{Path.cwd()}/os-release"})


@pytest.mark.parametrize("os_release, package", [
    ("ID=debian\n", "libdw-dev"),
    ("ID=linuxmint\nID_LIKE=ubuntu\n", "libdw-dev"),
    ('NAME="Fedora Linux"\nID=fedora\n', "elfutils-devel"),
    ('ID="rocky"\nID_LIKE="rhel centos fedora"\n', "elfutils-devel"),
    ("ID=arch", "libelf"),
    ("ID=manjaro\nID_LIKE='arch'\n", "libelf"),
    ("ID=gentoo\n", "libdw-dev"),
    (None, "libdw-dev"),
])
def test_a_missing_library_is_named_with_the_package_of_the_distribution(os_release, package):
    done = on_bare_system(os_release, "deps", "require", "all")
    assert done.returncode == 1
    assert f"libdw is missing: install {package}," in done.stderr


@pytest.mark.parametrize("system, advice, package", [
    ("fedora", "sudo dnf install", "protobuf-c-devel"),
    ("arch", "sudo pacman -S --needed", "protobuf-c"),
    ("gentoo", "(Debian's names)", "libprotobuf-c-dev"),
])
def test_bootstrap_names_each_package_once_where_it_cannot_install(system, advice, package):
    done = on_bare_system(f"ID={system}\n", "bootstrap", "deb")
    assert done.returncode == 2
    assert advice in done.stderr
    assert done.stderr.split().count(package) == 1
    assert "-" not in done.stderr.split()


def test_each_need_has_a_package_for_each_distribution():
    for line in (ROOT / "scripts/deps.table").read_text().splitlines():
        if line and not line.startswith("#"):
            _, kind, _, *rest = line.split()
            packages = [word for word in rest if not word.startswith("-l")]
            assert len(packages) == (0 if kind in ("feature", "target") else 3), line
