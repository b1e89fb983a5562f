# SPDX-License-Identifier: GPL-2.0
"""A private X display. xdotool gives the input, and the window is read as by a screen reader."""
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import dbus

from runner import BINARY, TIMEOUT, suppress_toolkit_leaks

REGISTRY_PROGRAM = "/usr/libexec/at-spi2-registryd"
REGISTRY = "org.a11y.atspi.Registry"
ROOT = "/org/a11y/atspi/accessible/root"
ACCESSIBLE = "org.a11y.atspi.Accessible"
WINDOW_COORDINATES = 1
CALL_TIMEOUT = 3  # So that a call without an answer leaves wait_for() the time for more looks.
BORDER = 5  # Between the X window and those coordinates.


def wait_for(look, expected=True):
    """Looks until it sees what is expected. A widget that goes meanwhile means another look."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        last_look = time.monotonic() > deadline
        try:
            seen = look()
        except (dbus.DBusException, LookupError) as error:
            seen = error
        else:
            if seen == expected or (expected is True and seen):
                return seen
        assert not last_look, f"saw {seen!r}, not {expected!r}"
        time.sleep(0.05)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "GDK_BACKEND": "x11",
                    "XDG_RUNTIME_DIR": str(folder), "GSETTINGS_BACKEND": "memory",
                    "GIO_USE_VFS": "local", "DBUS_SESSION_BUS_ADDRESS": "disabled:",
                    "LSAN_OPTIONS": suppress_toolkit_leaks(folder)}
        # Two quick clicks would be a double click, of which a header ignores the second half.
        settings = folder / ".config/gtk-4.0/settings.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text("[Settings]\ngtk-double-click-time = 0\n")

    def serve(self, *command):
        """Starts a server, and returns the line that it prints once it listens."""
        server = self.enter_context(running(command, env=self.env, stdout=subprocess.PIPE))
        return server.stdout.readline().decode().strip()

    def start(self):
        self.env["DISPLAY"] = ":" + self.serve("Xvfb", "-displayfd", "1", "-noreset", "-nolisten",
                                               "tcp", "-screen", "0", "1280x800x24",
                                               "-extension", "GLX")
        # GTK would try out an OpenGL driver, which is slow and leaks past any suppression.
        self.env["__EGL_VENDOR_LIBRARY_DIRS"] = "/nonexistent"
        address = self.serve("dbus-daemon", "--session", "--nofork", "--print-address")
        self.env["AT_SPI_BUS_ADDRESS"] = address
        self.serve(REGISTRY_PROGRAM)
        self.bus = dbus.bus.BusConnection(address)
        self.callback(self.bus.close)
        wait_for(lambda: self.bus.name_has_owner(REGISTRY))

    def xdotool(self, *args):
        return subprocess.run(["xdotool", *map(str, args)], env=self.env, capture_output=True,
                              text=True, timeout=TIMEOUT, check=False).stdout.strip()

    @contextmanager
    def open(self, *args, **options):
        # Left on a button by an earlier test, the pointer would bring a tooltip that takes clicks.
        self.xdotool("mousemove", 1279, 799)
        with open("stdout", "w") as out, open("stderr", "w") as err, \
                running([BINARY, *map(str, args)], env=self.env, stdout=out, stderr=err,
                        **options) as process:
            yield Window(self, process)


@dataclass
class Widget:
    role: str
    name: str
    x: int
    y: int
    width: int
    height: int
    children: list

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def all(self, role):
        return [widget for widget in self.walk() if widget.role == role]

    @property
    def texts(self):
        return [label.name for label in self.all("label") if label.name not in ("", "GtkLabel")]


class Window:
    def __init__(self, desktop, process):
        self.desktop, self.process = desktop, process
        self.id = wait_for(lambda: desktop.xdotool("search", "--all", "--onlyvisible", "--pid",
                                                   process.pid, "--name", "^perfdelta: "))
        desktop.xdotool("windowfocus", "--sync", self.id)
        self.peer = wait_for(self._find_peer)

    def _find_peer(self):
        bus = self.desktop.bus
        for peer, _ in bus.call_blocking(REGISTRY, ROOT, ACCESSIBLE, "GetChildren", "", ()):
            if self.process.pid == bus.call_blocking(
                    "org.freedesktop.DBus", "/", "org.freedesktop.DBus",
                    "GetConnectionUnixProcessID", "s", (peer,)):
                return peer

    def _call(self, path, interface, method, signature="", *args):
        return self.desktop.bus.call_blocking(self.peer, path, interface, method, signature, args,
                                              timeout=CALL_TIMEOUT)

    def _children(self, path):
        return [self._read(child) for _, child in self._call(path, ACCESSIBLE, "GetChildren")]

    def _read(self, path):
        name = self._call(path, "org.freedesktop.DBus.Properties", "Get", "ss", ACCESSIBLE, "Name")
        extents = self._call(path, "org.a11y.atspi.Component", "GetExtents", "u",
                             WINDOW_COORDINATES)
        return Widget(str(self._call(path, ACCESSIBLE, "GetRoleName")), str(name),
                      *map(int, extents), self._children(path))

    def look(self):
        assert self.process.poll() is None, Path("stderr").read_text()
        return self._children(ROOT)[0]

    def title(self):
        return self.desktop.xdotool("getwindowname", self.id)

    def shows(self, text):
        return any(text in shown for shown in self.look().texts)

    def press(self, *keys):
        self.desktop.xdotool("key", *keys)

    def type(self, text):
        self.desktop.xdotool("type", text)

    def click(self, name, times=1):
        """The first widget of that name, once it has a place and stays there."""
        def place():
            widget = [w for w in self.look().walk() if w.name == name and w.width and w.height][0]
            return widget.x + widget.width // 2, widget.y + widget.height // 2

        x, y = wait_for(lambda: (first := place()) == place() and first)
        self.desktop.xdotool("mousemove", "--window", self.id, x + BORDER, y + BORDER,
                             "click", "--repeat", times, "--delay", 1, 1)

    def ended(self):
        """The exit status, standard output and standard error."""
        return self.process.wait(TIMEOUT), Path("stdout").read_text(), Path("stderr").read_text()
