# SPDX-License-Identifier: GPL-2.0
"""run --revs and bisect. The cost is page faults, whose number does not depend on the machine."""
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from runner import BINARY, ROOT, TIMEOUT

pytestmark = pytest.mark.usefixtures("system_perf")

SOURCE = """#include <sys/mman.h>
#define TOUCH(n) for (char *p = mmap(0, 4096 * (n), 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), \\
    *end = p + 4096 * (n); p < end; p += 4096) *(volatile char *)p = 1
__attribute__((noinline)) void parse(void)
{
    TOUCH(%d);
}
__attribute__((noinline)) void emit(void) { TOUCH(300); }
int main(void) { parse(); emit(); return %s; }
"""
BUILD = "cc -O1 -g -o app app.c"
RECORD = ["-e", "page-faults/period=1/u", "--no-waits", "--no-stacks", "--warmup=0"]


def git(*args):
    return subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org",
                           "-c", "protocol.file.allow=always", *args], check=True, text=True,
                          capture_output=True, timeout=TIMEOUT).stdout.strip()


def commit(pages=None, status="0", subject="step", path="app.c"):
    if pages:
        Path(path).write_text(SOURCE % (pages, status))
    git("add", "-A")
    git("commit", "--allow-empty", "-m", subject)
    return git("rev-parse", "HEAD")


def snapshot():
    return {path: (path.stat().st_mtime_ns, path.read_bytes())
            for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The tests run in a repository, and leave nothing in TMPDIR."""
    folder = tmp_path / "tmp dir's"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    git("init", "-b", "main", "repo")
    monkeypatch.chdir("repo")
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def revs(perfdelta):
    def run(revisions, *args, build=BUILD, command="./app", **options):
        return perfdelta("run", "--revs", revisions, "--build", build, *RECORD, "--runs=2",
                         "--format=json", "-s", "symbol", *args, command, **options)
    return run


@pytest.fixture
def bisect(perfdelta):
    def run(revisions, *args, build=BUILD, form="json", **options):
        return perfdelta("bisect", revisions, "--build", build, *RECORD, "--max-runs=3",
                         f"--format={form}", *args, "./app", **options)
    return run


def pages(result):
    return [side["samples"] // 2 for side in result.rows()["parse"]["sides"]]


def test_two_revisions_are_compared_and_the_repository_is_untouched(revs):
    Path("src").mkdir()
    commit(200, path="src/app.c"), commit(900, path="src/app.c")
    os.chdir("src")
    Path("app.c").write_text("unsaved")
    before = snapshot()
    result = revs("HEAD~..HEAD", env={"GIT_INDEX_FILE": os.path.abspath("../.git/index")})
    assert pages(result) == [200, 900] and snapshot() == before
    assert "most at src/app.c:6" in result.json["findings"][0]["text"]


def test_one_revision_is_compared_with_the_work_tree_as_it_is(revs):
    Path("gone").touch()
    commit(200)
    Path("gone").unlink()
    Path("-new file.c").write_text(SOURCE % (500, "0"))
    Path("app.c").write_text('#include "-new file.c"\n')
    before = snapshot()
    assert pages(revs("HEAD", build=f"{BUILD}; test -e gone || test -e ./-new*")) == [200, 500]
    assert snapshot() == before


def test_three_dots_start_from_the_merge_base(revs):
    commit(200)
    git("switch", "-c", "topic"), commit(400), git("switch", "main"), commit(300)
    assert pages(revs("main...topic")) == [200, 400]
    assert pages(revs("main..topic")) == [300, 400]


def test_submodules_are_checked_out_at_their_own_commits(revs):
    git("init", "../library")
    os.chdir("../library"), commit(200), os.chdir("../repo")
    git("submodule", "add", "../library", "lib"), commit()
    os.chdir("lib"), commit(400), os.chdir(".."), commit()
    Path("lib/app.c").write_text(SOURCE % (600, "0"))
    assert pages(revs("HEAD~..HEAD", build="cc -O1 -o app lib/app.c")) == [200, 400]
    assert pages(revs("HEAD", build="cc -O1 -o app lib/app.c")) == [400, 600]


def test_kept_runs_keep_their_builds_for_annotate(revs, perfdelta):
    commit(200), commit(900)
    revs("HEAD~..HEAD", "--keep=../kept")
    for side, line in ("old", "TOUCH(200)"), ("new", "TOUCH(900)"):
        assert line in perfdelta("annotate", "parse", f"../kept/{side}-1.data").stdout


@pytest.mark.parametrize("revisions, build, cause", [
    ("nope..HEAD", BUILD, "git knows no commit 'nope'"),
    ("$(touch ran)'..HEAD", BUILD, "git knows no commit '$(touch ran)''"),
    ("--output=ran", BUILD, "git knows no commit"),
    ("HEAD", "echo last words; false", "It said: last words")])
def test_a_failure_names_its_cause(revs, revisions, build, cause):
    commit(200)
    assert cause in revs(revisions, build=build, status=2).stderr
    assert not Path("ran").exists()


def test_a_shallow_clone_and_a_plain_folder_get_their_remedies(revs):
    commit(200), commit(300), commit(400)
    git("clone", "--depth=2", Path.cwd().as_uri(), "../shallow")
    os.chdir("../shallow")
    assert pages(revs("HEAD~..HEAD")) == [300, 400]
    assert "git fetch --unshallow" in revs("HEAD~2..HEAD", status=2).stderr
    os.chdir("..")
    assert "not in a git work tree" in revs(
        "HEAD", status=2, env={"GIT_CEILING_DIRECTORIES": str(Path.cwd().parent)}).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_nothing(scratch, tmp_path, how):
    def wait_for(condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.02)

    commit(200)
    before = snapshot()
    process = subprocess.Popen([BINARY, "run", "-q", "--revs=HEAD", "--build",
                                f"touch {tmp_path}/started; sleep 100", "true"],
                               start_new_session=True,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for((tmp_path / "started").exists)
    os.killpg(process.pid, how)
    assert process.wait(TIMEOUT) == -how
    wait_for(lambda: not list(scratch.iterdir()))
    assert snapshot() == before


@pytest.mark.slow
@pytest.mark.parametrize("history, guilty, status", [
    ("aaaaabbbb", [5], 0), ("bbbaaaaaa", [3], 0), ("aaaxfabbb", [6], 0),
    ("aaxfbbbbb", [2, 3, 4], 3), ("aaaa", [], 3), ("abbcc", [1, 3], 0)],
    ids=["slower", "faster", "past broken ones", "hidden by broken ones", "no change", "two steps"])
def test_bisect_finds_the_guilty_commits(bisect, tmp_path, history, guilty, status):
    """a, b and c are rising costs; x does not build, and f fails to run."""
    commits = [commit({"b": 1500, "c": 2500}.get(kind, 500), {"x": "", "f": "1"}.get(kind, "0"))
               if kind != "x" else commit(500, "oops") for kind in history]
    before = snapshot()
    result = bisect(f"{commits[0]}..HEAD", build=f"git rev-parse HEAD >>{tmp_path}/built; {BUILD}",
                    status=status)
    assert result.json["bisect"]["commits"] == [commits[i] for i in guilty]
    assert (result.json["bisect"]["probability"] > 0.9) == bool(guilty)
    assert [finding["symbol"] for finding in result.json["findings"]] == ["parse"] * bool(guilty)
    built = (tmp_path / "built").read_text().split()
    assert len(built) == len(set(built)) == result.json["bisect"]["builds"]
    assert snapshot() == before


@pytest.mark.slow
def test_bisect_descends_into_a_merge_and_keeps_subjects_as_text(bisect):
    good = commit(500)
    git("switch", "-c", "topic"), commit()
    guilty = commit(1500, subject="slow \x1b[31m<b>")
    commit(), git("switch", "main"), commit(), git("merge", "--no-ff", "topic"), commit()
    result = bisect(f"{good}..HEAD", "-S", "parse", form="stdio")
    assert f"#   {guilty} slow \\x1b[31m<b>\n" in result.stdout
    assert re.search(rf"\* {guilty[:12]} +1.5\d k +={{20,}}", result.stdout)
    assert "commits left" in result.stderr


@pytest.mark.slow
def test_bisect_does_not_blame_a_rename(bisect):
    good, guilty = commit(500), commit(1500)
    Path("app.c").write_text(Path("app.c").read_text().replace("parse", "decode"))
    commit()
    assert bisect(f"{good}..HEAD").json["bisect"]["commits"] == [guilty]


@pytest.mark.slow
def test_bisect_does_not_follow_an_improvement_while_noise_hides_a_regression(bisect, tmp_path):
    def commit_with(parse, emit):
        """Only the very first run finds no marker file, and it costs far more."""
        noise = f'(fopen("{tmp_path}/marker", "wx") ? 15000 : 0)'
        Path("app.c").write_text("#include <stdio.h>\n" + (SOURCE % (parse, 0)).replace(
            "TOUCH(300)", f"int pages = {emit} + {noise}; TOUCH(pages)"))
        return commit()

    good, _, guilty, _ = (commit_with(*pages) for pages in
                          [(400, 1000), (100, 1000), (100, 3000), (100, 3000)])
    assert bisect(f"{good}..HEAD", "--max-runs=40").json["bisect"]["commits"] == [guilty]


def test_bisect_needs_good_to_come_before_bad(bisect):
    commit(200), commit(300)
    assert "Give the older one first" in bisect("HEAD..HEAD~", status=2).stderr


@pytest.mark.slow
def test_the_commands_of_the_documented_workflow_work(tmp_path):
    workflow = (ROOT / "Documentation/examples/perfdelta.yml").read_text()
    steps = re.findall(r"name: (?:Compare|Make the page).*?run: \|\n(.*?)\n\n", workflow, re.DOTALL)
    Path("Makefile").write_text("bench: app.c\n\tcc -O1 -g -o bench app.c\n")
    base = commit(5000)
    commit(4000)
    statuses = [subprocess.run(["bash", "-e", "-c", step.replace("max-time 600", "max-time 5")],
                               timeout=4 * TIMEOUT, env=os.environ | {
        "BASE": base, "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "sum.md"),
        "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}).returncode for step in steps]
    assert statuses in ([0, 0], [1, 0])
    assert (tmp_path / "sum.md").read_text().startswith("**Gate ")
    assert (tmp_path / "perfdelta.html").read_text().startswith("<!DOCTYPE html>")
