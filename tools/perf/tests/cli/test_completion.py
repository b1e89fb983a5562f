# SPDX-License-Identifier: GPL-2.0
"""The Tab key, in a real bash and a real zsh."""
import re
from pathlib import Path

import pytest
from tmux import Tmux

START = {
    "bash": "exec bash --norc --noprofile +o history",
    "zsh": "exec zsh --no-rcs --emacs",
}
LOAD = {
    "bash": "source <(perfdelta --completion bash)",
    "zsh from fpath": "fpath=($PWD $fpath); autoload compinit; compinit -uD",
    "zsh sourced": "autoload compinit; compinit -uD; source <(perfdelta --completion zsh)",
}
COMPLETED = {
    "perfdelta ann": "perfdelta annotate",
    "perfdelta --ver": "perfdelta --version",
    "perfdelta --completion z": "perfdelta --completion zsh",
    "perfdelta diff --basel": "perfdelta diff --baseline-only",
    "perfdelta diff -c ra": "perfdelta diff -c ratio",
    "perfdelta diff --format=ma": "perfdelta diff --format=markdown",
    "perfdelta convert --format pp": "perfdelta convert --format pprof",
    "perfdelta report -s dso,sy": "perfdelta report -s dso,symbol",
    "perfdelta script --fields=ip,br": "perfdelta script --fields=ip,brstack",
    "perfdelta diff -g no": "perfdelta diff -g none",
    "perfdelta diff -g rec": "perfdelta diff -g recording",
    "perfdelta diff -g --chil": "perfdelta diff -g --children",
    "perfdelta diff -q rec": "perfdelta diff -q recording",
    "perfdelta diff --kallsyms=rec": "perfdelta diff --kallsyms=recording",
    "perfdelta diff --symfs r": "perfdelta diff --symfs root/",
    "perfdelta diff --jobs rec": "perfdelta diff --jobs rec",
    "perf-delta --match e": "perf-delta --match exact",
}


@pytest.fixture(params=LOAD)
def shell(request, perfdelta):
    Path("_perfdelta").write_text(perfdelta("--completion=zsh").stdout)
    Path("recording").touch()
    Path("root").mkdir()
    terminal = Tmux(width=100)
    terminal.type(START[request.param.split()[0]])
    terminal.type(f"{LOAD[request.param]}; PS1='loaded''> '").wait("loaded>")
    yield terminal
    terminal.close()


def test_commands_options_and_values_are_completed(shell):
    for typed, completed in COMPLETED.items():
        # The mark shows that the shell has dealt with the Tab before it.
        shell.press("C-u", "C-l", typed, "Tab", "@")
        wanted = re.compile(rf"loaded> {re.escape(completed)}[ ,]?@")
        shell.until(lambda lines: any(map(wanted.fullmatch, lines)), completed)


@pytest.mark.parametrize("name", START)
def test_every_option_is_offered(perfdelta, name):
    script = perfdelta("--completion", name).stdout
    for command in re.findall(r"^  (\w+) ", perfdelta("-h").stdout, re.M):
        function = re.search(rf"^_perfdelta_{command}\(\) .*?^}}", script, re.M | re.S)[0]
        listed = re.findall(r"^  (?:(-\w)|  )(?:[, ] (--\S+))?",
                            perfdelta(command, "-h").stdout, re.M)
        assert set(re.findall(r"^\t\t(?:\[|'\*)(-[\w-]+)", function, re.M)) == {
            form for forms in listed for form in forms if form}
