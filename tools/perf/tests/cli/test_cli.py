# SPDX-License-Identifier: GPL-2.0
"""What all commands share: usage, configuration and the links for perf."""
import os
import re
import shutil
from pathlib import Path

import pytest
from perfdata import Recording, write_profile
from runner import BINARY, ROOT

MANUAL = ROOT / "Documentation"


@pytest.fixture(autouse=True)
def pair(home):
    write_profile("perf.data.old", {"parse": 3, "emit": 1})
    write_profile("perf.data", {"parse": 3, "emit": 9})


def commands(perfdelta):
    return re.findall(r"^  (\w+) ", perfdelta("-h").stdout, re.M)


def manual_page(name):
    return re.sub(r"^include::(.*)\[\]$", lambda match: manual_page(match[1]),
                  (MANUAL / name).read_text(), flags=re.M)


def options_in(lines):
    return {option for line in lines for option in re.findall(r"(?<![\w-])--?[\w-]+", line)}


def options_in_help(text):
    return options_in(re.findall(r"^  (-\w(?:, --\S+)?|    --\S+)", text, re.M))


# Usage

def test_version_and_help(perfdelta):
    assert re.match(r"perfdelta version \d", perfdelta("--version").stdout)
    assert {"diff", "report"} <= set(commands(perfdelta))
    assert perfdelta(status=2).stderr == perfdelta("--help").stdout
    assert perfdelta("help", "diff").stdout == perfdelta("diff", "-h").stdout


def test_help_and_manual_name_the_same_options(perfdelta):
    for command in commands(perfdelta):
        terms = re.findall(r"^\*-.*::$", manual_page(f"perfdelta-{command}.adoc"), re.M)
        assert options_in_help(perfdelta(command, "-h").stdout) == options_in(terms)
        assert f"*perfdelta-{command}*(1)" in manual_page("perfdelta.adoc")


def test_help_and_manual_give_each_option_the_same_value(perfdelta):
    for command in commands(perfdelta):
        text, page = perfdelta(command, "-h").stdout, manual_page(f"perfdelta-{command}.adoc")
        for option, optional in re.findall(r"^ {2,6}(?:-\w, )?(-\S+) (\[?)[A-Z]", text, re.M):
            term = re.search(rf"^(?:\*-\w\*, )?\*{option}\*[ =](.*)::$", page, re.M)
            assert term and bool(re.fullmatch(r"\[\w+\]", term[1])) == bool(optional), option


def test_the_first_page_lists_every_manual_page_and_no_page_cites_a_missing_one():
    texts = [path.read_text() for path in MANUAL.rglob("*.adoc")]
    titles = {title for text in texts
              for title in re.findall(r"^= (perfdelta-\w+)\((\d)\)$", text, re.M)}
    citation = r"\*(perfdelta-\w+)\*\((\d)\)"
    assert set(re.findall(citation, manual_page("perfdelta.adoc"))) == titles
    assert set(re.findall(citation, " ".join(texts))) == titles


def test_the_manual_names_each_word_that_help_lists(perfdelta):
    pages = " ".join(manual_page(path.name) for path in MANUAL.glob("perfdelta-*.adoc"))
    for command in commands(perfdelta):
        lists = re.findall(r"^ {30}[A-Z]+: ((?:.*,\n)*.*)", perfdelta(command, "-h").stdout, re.M)
        assert lists and not [word for word in re.findall(r"[\w-]+", " ".join(lists))
                              if not re.search(rf"(?<![\w-]){word}(?![\w-])", pages)]


def test_help_fits_80_columns(perfdelta):
    for args in [[], *([command] for command in commands(perfdelta))]:
        assert max(map(len, perfdelta(*args, "-h").stdout.splitlines())) <= 80


def test_the_version_tells_which_features_were_built(perfdelta):
    said = {"NEWT": perfdelta("diff", "--tui"),
            "GTK": perfdelta("diff", "--gtk", env={"DISPLAY": "", "WAYLAND_DISPLAY": ""}),
            "LIBPERL": perfdelta("script", "-l", status=None)}
    assert {row[0]: row[1] == "off" for row in perfdelta("--version").table()[1:]} == {
        name: "not in this build" in result.stderr for name, result in said.items()}


def test_stdio_color_alone_means_always(perfdelta):
    assert "\x1b[" in perfdelta("diff", "--stdio-color", "perf.data").stdout


def test_no_command_has_an_option_twice(perfdelta):
    for command in commands(perfdelta):
        text = perfdelta(command, "-h").stdout
        for options in (re.findall(r"^  (-\w)", text, re.M),
                        re.findall(r"^  (?:-\w,|   ) (--\S+)", text, re.M)):
            assert len(options) == len(set(options))


def test_the_options_of_perf_diff_keep_their_names(perfdelta):
    text = perfdelta("diff", "-h").stdout
    for letter, name in zip("bCcdDfFmopqsStv", """baseline-only comms compute dsos dump-raw-trace
            force formula modules order period quiet sort symbols field-separator
            verbose""".split()):
        assert f"-{letter}, --{name} " in text
    assert options_in(["--cpu --kallsyms --percentage --pid --symfs --tid --time"]) <= (
        options_in_help(text))


def test_options_may_follow_files_and_be_taken_back(perfdelta):
    plain = perfdelta("diff").stdout
    assert perfdelta("diff", "perf.data.old", "-p", "perf.data", "--no-period").stdout == plain
    assert perfdelta("diff", "perf.data", "-p").stdout != plain
    shutil.copy("perf.data", "-p")
    assert perfdelta("diff", "--", "-p").stdout == plain


@pytest.mark.parametrize("args, cause", [
    (["dif"], "did you mean 'diff'?"),
    (["--verison"], "did you mean '--version'?"),
    (["--completion", "fish"], "bash or zsh"),
    (["top"], "'top' is not a command"),
    (["diff", "--baselin-only"], "did you mean --baseline-only?"),
    (["diff", "-s"], "-s needs a value"),
    (["diff", "-s", "colour"], "colour"),
    (["diff", "-c", "sum"], "sum"),
    (["diff", "-c", "wdiff:1"], "wdiff"),
    (["diff", "-o", "x"], "'x'"),
    (["diff", "-t", "."], "'.'"),
    (["diff", "-t", ""], "-t"),
    (["diff", "-w", "wide"], "wide"),
    (["diff", "--percentage=some"], "some"),
    (["diff", "--format=xml"], "xml"),
    (["diff", "--match=loose"], "loose"),
    (["diff", "--time=soon"], "soon"),
    (["diff", "--cpu=x"], "--cpu"),
    (["diff", "--jobs=-1"], "--jobs"),
    (["diff", "--symfs=absent"], "absent"),
    (["diff", "--kallsyms=absent"], "absent"),
    (["diff", "-S", "file://absent"], "absent: No such file"),
    (["diff", "--output=absent/out"], "absent/out: No such file"),
    (["diff", "--output=."], ".: Is a directory"),
    (["diff", "-", "-"], "only once"),
    (["diff", "absent"], "absent: No such file"),
    (["diff", "a\x1b[2J"], "a\\x1b[2J: No such file"),
    (["report", "-z"], "unknown option -z"),
], ids=ascii)
def test_a_mistake_gets_one_line_that_names_it(perfdelta, args, cause):
    result = perfdelta(*args, status=2)
    assert result.stdout == ""
    assert re.fullmatch(r"perfdelta: .*\n", result.stderr)
    assert cause in result.stderr


# Configuration

@pytest.mark.parametrize("text", [
    "[diff]\ncompute = ratio\norder = 0\n",
    "\ufeff# mine\r\n[Diff] ; too\r\n\r\n\tCompute=\"ratio\" # why\r\n  ORDER =  0  \r\n",
    "[diff] compute = ratio\n[report]\ncompute = x\nchildren\n[diff]\norder = 0",
])
def test_perfconfig_gives_defaults(perfdelta, home, text):
    plain, wanted = perfdelta("diff").stdout, perfdelta("diff", "-cratio", "-o0").stdout
    (home / ".perfconfig").write_text(text)
    assert perfdelta("diff").stdout == wanted
    assert perfdelta("diff", "-c", "delta-abs", "-o", "1").stdout == plain


def test_perf_config_replaces_perfconfig(perfdelta, home):
    (home / ".perfconfig").write_text("[diff]\ncompute = ratio\n")
    Path("other").write_text("[diff]\ncompute = wdiff:1,1\n")
    assert "Weighted diff" in perfdelta("diff", env={"PERF_CONFIG": "other"}).stdout
    assert "Delta Abs" in perfdelta("diff", env={"PERF_CONFIG": "/dev/null"}).stdout


def test_a_bad_setting_is_located_and_stops_only_the_command_that_needs_it(perfdelta, home):
    (home / ".perfconfig").write_text("[diff]\n\ncompute = sum\n")
    assert f"{home}/.perfconfig: line 3: diff.compute: " in perfdelta("diff", status=2).stderr
    perfdelta("diff", "-h")
    perfdelta("report")


def test_the_build_id_cache_is_where_the_nearest_setting_says(perfdelta, home):
    rec = Recording()
    rec.sample(rec.map_functions(["cached"], dso="gone", build_id=b"\xab" * 20)["cached"])
    rec.write()
    entry = Path("root/.debug/.build-id/ab", "ab" * 19)
    entry.mkdir(parents=True)
    next(Path().glob("bin-*/gone")).rename(entry / "elf")

    def found(*args, **env):
        return "cached" in perfdelta.report("perf.data", *args, env=env).rows()

    assert not found()
    (home / ".perfconfig").write_text("[buildid]\ndir = root/.debug\n")
    assert found()
    assert not found(PERF_BUILDID_DIR="elsewhere")
    assert found("--buildid-dir=root/.debug", PERF_BUILDID_DIR="elsewhere")
    assert found("--symfs=root", PERF_BUILDID_DIR="elsewhere")


# Links

def link(path, target=BINARY):
    path = Path(path).absolute()
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(target)
    return path


@pytest.fixture
def shim(perfdelta):
    """Runs the shim before a perf that prints its arguments and exits with 7."""
    program = link("shim/perf")
    Path("real").mkdir()
    Path("real/perf").write_text('#!/bin/sh\nprintf "<%s>" "$@"\nexit 7\n')
    Path("real/perf").chmod(0o755)

    def run(*args, folders=("shim", "real"), **options):
        path = ":".join(os.path.abspath(folder) for folder in folders)
        return perfdelta(*args, program=program, env={"PATH": path}, **options)
    return run


def test_perf_delta_is_diff(perfdelta):
    assert perfdelta("-p", program=link("perf-delta")).stdout == perfdelta("diff", "-p").stdout


def test_the_installed_perf_runs_perf_delta(perfdelta, system_perf):
    path = f"{link('bin/perf-delta').parent}:{os.environ['PATH']}"
    result = perfdelta("delta", "-p", program=system_perf, env={"PATH": path})
    assert result.stdout == perfdelta("diff", "-p").stdout


@pytest.mark.parametrize("leading", [
    [], ["--no-pager"], ["-p", "--debug", "verbose=1"], ["--buildid-dir", ".", "--exec-path=x"],
], ids=str)
def test_the_shim_keeps_diff(perfdelta, shim, leading):
    assert shim(*leading, "diff", "-p").stdout == perfdelta("diff", "-p").stdout


@pytest.mark.parametrize("args", [
    ["report", "-i", "a b"], ["record", "diff"], ["--version"], ["--no-pager", "stat", "diff"],
    ["--buildid-dir", "diff", "list"], ["--help", "diff"], ["--debug"], [],
], ids=str)
def test_the_shim_passes_all_else_on_unchanged(shim, args):
    assert shim(*args, status=7).stdout == "<" + "><".join(args) + ">"


def test_the_shim_skips_other_shims_and_what_cannot_be_run(shim):
    link("second/perf", Path(shutil.copy(BINARY, "perfdelta")).absolute())
    Path("folder/perf").mkdir(parents=True)
    folders = "shim", "second", "absent", "folder", "shim", "real"
    assert shim("list", folders=folders, status=7).stdout == "<list>"


def test_the_shim_says_when_there_is_no_other_perf(shim):
    assert "no other perf on PATH" in shim("record", folders=["shim"], status=2).stderr
