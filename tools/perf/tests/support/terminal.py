# SPDX-License-Identifier: GPL-2.0
"""Runs the program on a pseudo-terminal."""
import os
import pty
import select
import subprocess
import tty

from runner import BINARY, TIMEOUT

MARKING_PAGER = "sed 's/^/paged:/'"


class Terminal:
    """The program, with its standard output and error on a pseudo-terminal."""

    def __init__(self, *args, stdin=subprocess.DEVNULL, **env):
        self.screen, device = pty.openpty()
        tty.setraw(device)
        self.shown = b""
        self.process = subprocess.Popen([BINARY, *args], stdin=stdin, stdout=device, stderr=device,
                                        env=os.environ | {"TERM": "xterm"} | env)
        os.close(device)

    def read(self, timeout):
        """False if nothing came in time, or ever will."""
        try:
            data = select.select([self.screen], [], [], timeout)[0] and os.read(self.screen, 65536)
        except OSError:
            return False
        self.shown += data or b""
        return bool(data)

    def finish(self, status=0):
        while self.read(TIMEOUT):
            pass
        os.close(self.screen)
        assert self.process.wait(TIMEOUT) == status, self.shown
        return self.shown.decode()
