# SPDX-License-Identifier: GPL-2.0
"""A terminal of a fixed size, in a tmux server of its own, with a shell to type into."""
import os
import re
import shlex
import subprocess
import time
from pathlib import Path

from runner import BINARY, SANITIZER_REPORT, TIMEOUT

PROMPT = "ready>"
HELP_LINE = "? help"
DIFF = "perfdelta diff --tui -s symbol"
STYLE = re.compile(r"\x1b\[([\d;]*)m")


class Tmux:
    """Its socket is in the working folder. The shell knows the program as `perfdelta`."""

    def __init__(self, width=80, height=24):
        self.folder = Path.cwd()
        Path("path").mkdir()
        Path("path/perfdelta").symlink_to(BINARY)
        shell = ["env", f"PATH={self.folder}/path:{os.environ['PATH']}", f"PS1={PROMPT} ",
                 "TERM=screen", "bash", "--norc", "--noprofile", "--noediting", "+o", "history"]
        self("new-session", "-d", "-x", width, "-y", height, shlex.join(shell))
        self.wait(PROMPT)

    def __call__(self, *args):
        return subprocess.run(["tmux", "-u", "-S", "tmux.socket", "-f", os.devnull,
                               *map(str, args)], cwd=self.folder, check=True, timeout=TIMEOUT,
                              env=os.environ | {"LC_ALL": "C.UTF-8"}, stdout=subprocess.PIPE,
                              encoding="utf-8").stdout

    def close(self):
        self("kill-server")

    def press(self, *keys):
        """By tmux's names, such as "Enter", "C-c" or "q"."""
        self("send-keys", "--", *keys)
        return self

    def type(self, text):
        """Types a line."""
        self("send-keys", "-l", "--", text)
        return self.press("Enter")

    def resize(self, width, height):
        """tmux may put off telling the terminal, so this waits until it has."""
        self("resize-window", "-x", width, "-y", height)
        self.until(lambda _: self.stty("size").split() == [str(height), str(width)])
        return self

    def lines(self, *options):
        return [line.rstrip() for line in self("capture-pane", "-p", *options).splitlines()]

    def until(self, condition, describe=""):
        """Waits for a screen that is not half drawn and meets the condition. Returns its lines."""
        deadline = time.monotonic() + TIMEOUT
        while not (condition(lines := self.lines()) and lines == self.lines()):
            text = "\n".join(lines)
            assert not SANITIZER_REPORT.search(text), text
            assert time.monotonic() < deadline, f"expected\n{describe}\nbut saw\n{text}"
            time.sleep(0.01)
        return lines

    def wait(self, *texts, without=None):
        def shows(lines):
            screen = "\n".join(lines)
            return all(text in screen for text in texts) and not (without and without in screen)
        return self.until(shows, f"{texts} without {without}")

    def expect(self, screen):
        """Waits for exactly this screen, blank lines aside."""
        wanted = [line for line in screen.splitlines() if line.strip()]
        self.until(lambda lines: [line for line in lines if line] == wanted, screen)

    def style_of(self, text):
        """The SGR parameters that are set just before the text."""
        before = "\n".join(self.lines("-e")).partition(text)[0].rstrip()
        styles = re.search(rf"({STYLE.pattern})*$", before)[0]
        return {int(code) for codes in STYLE.findall(styles) for code in codes.split(";")}

    def stty(self, request):
        device = self("display", "-p", "#{pane_tty}").strip()
        return subprocess.check_output(["stty", "-F", device, request], text=True)

    def modes(self):
        """What a full-screen program changes, and must put back."""
        return self.stty("-g"), self("display", "-p", "#{alternate_on} #{cursor_flag} "
                                     "#{keypad_cursor_flag} #{wrap_flag}")


def browse(term, command=DIFF):
    return term.type(command).wait(HELP_LINE)
