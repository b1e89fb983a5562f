# SPDX-License-Identifier: GPL-2.0
"""make install, uninstall and dist, and what debian/ repeats of the build."""
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from perfdata import write_profile
from runner import BINARY, ROOT, TIMEOUT

pytestmark = pytest.mark.slow

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, check=False,
                          **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def version():
    return run(BINARY, "--version").split()[2]


def left_out():
    return re.findall(r"^  (\w+) +off ", run(BINARY, "--version"), re.M)


def make(*args, cwd=ROOT, out=BINARY.parent):
    """Takes the program as it is, since other tests are running it."""
    return run("make", f"O={out}", "--assume-old=all", f"--assume-old={BINARY}",
               *(f"NO_{name}=1" for name in left_out()), *args, cwd=cwd, umask=0o077,
               env=os.environ | {"MAKEFLAGS": ""})


def entries(folder):
    return {str(path.relative_to(folder)) for path in Path(folder).rglob("*")}


def check_plugins(perfdelta, program):
    write_profile("perf.data", {"parse": 3})
    if "GTK" not in left_out():
        assert "display" in perfdelta("report", "--gtk", program=program, env=NO_DISPLAY).stderr
    if "LIBPERL" not in left_out():
        Path("modules.pl").write_text('use Perf::Trace::Util; print $INC{"Perf/Trace/Util.pm"};')
        module = perfdelta("script", "-s", "modules.pl", program=program).stdout
        assert module.startswith(str(Path(program).resolve().parent))
        assert "timeline" in perfdelta("script", "-l", program=program).stdout


def test_an_installed_tree_works_after_it_was_moved_and_through_a_link(perfdelta):
    make("install", f"prefix={Path.cwd()}/it's here")
    Path("it's here").rename("moved")
    Path("link").symlink_to("moved/bin/perfdelta")
    check_plugins(perfdelta, "./link")

    wanted = perfdelta("diff", "perf.data", "perf.data").stdout
    assert run("moved/bin/perf-delta", "perf.data", "perf.data") == wanted
    assert run("moved/lib/perfdelta/shim/perf", "diff", "perf.data", "perf.data") == wanted
    assert "fold_by_letter" in perfdelta(
        program="moved/share/perfdelta/demo/run",
        env={"PATH": f"{Path.cwd()}/moved/bin:{os.environ['PATH']}", "CC": "false"}).stdout


def test_a_staged_tree_follows_each_folder_and_is_open_to_all(perfdelta):
    make("install", f"DESTDIR={Path.cwd()}/stage", "prefix=/opt/pd", "bindir=/usr/bin",
         "libdir=/usr/lib/some-arch", "mandir=/man")
    check_plugins(perfdelta, "stage/usr/bin/perfdelta")
    assert entries("stage/usr/bin") == {"perfdelta", "perf-delta"}  # And no perf.
    assert {"man/man1/perfdelta.1", "man/man1/perfdelta-diff.1", "man/man1/perf-delta.1",
            "man/man7/perfdelta-pairing.7", "man/man7/perfdelta-gate.7",
            "opt/pd/share/bash-completion/completions/perfdelta",
            "opt/pd/share/zsh/site-functions/_perfdelta"} <= entries("stage")
    assert {path.stat().st_mode & 0o777 for path in Path("stage").rglob("*")} == {0o644, 0o755}


def test_uninstall_leaves_nothing_even_of_two_installs(home):
    for target in "install", "install", "uninstall", "uninstall":
        make(target, "prefix=~/new/prefix")
    assert not (home / "new").exists()


def test_uninstall_keeps_what_is_not_ours():
    Path("prefix/share/man").mkdir(parents=True)
    make("install", f"prefix={Path.cwd()}/prefix")
    Path("prefix/lib/perfdelta/mine").touch()
    make("uninstall", f"prefix={Path.cwd()}/prefix")
    assert entries("prefix") == {"share", "share/man", "lib", "lib/perfdelta", "lib/perfdelta/mine"}


def test_the_tarball_holds_the_sources_and_makes_itself_again_without_git():
    if (ROOT / ".git").exists() and (not shutil.which("git") or ROOT.stat().st_uid != os.getuid()):
        pytest.skip("this checkout takes git, run by its owner")
    release = f"perfdelta-{version()}"
    make("dist", out=Path.cwd())
    with tarfile.open(f"{release}.tar.gz") as tarball:
        members = tarball.getmembers()
    run("tar", "-xf", f"{release}.tar.gz", umask=0o077)

    assert {(member.uid, member.mtime) for member in members} == {(0, members[0].mtime)}
    assert all(member.name.startswith(f"{release}/") for member in members)
    assert {"Makefile", "COPYING", "debian/rules", "tools/perf/perf.c"} <= entries(release)
    assert not {".git", "build"} & entries(release)
    make("dist", cwd=release, out="build")
    run("cmp", f"{release}.tar.gz", f"{release}/build/{release}.tar.gz")


def test_the_package_has_the_version_of_the_program():
    assert (ROOT / "debian/changelog").read_text().startswith(f"perfdelta ({version()}) ")


def test_the_package_asks_for_what_the_build_needs():
    rows = [line.split() for line in (ROOT / "scripts/deps.table").read_text().splitlines()
            if line and not line.startswith("#")]
    targets = {"all", "doc", *(row[2] for row in rows if row[1] == "feature")}
    needed = {row[3] for row in rows if row[1] != "feature" and targets & set(row[0].split(","))}
    listed = set(re.findall(r"^ (\S+),$", (ROOT / "debian/control").read_text(), re.M))
    assert listed == needed - {"make", "gcc", "libc6-dev"}  # Debian takes these for granted.
