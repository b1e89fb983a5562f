# SPDX-License-Identifier: GPL-2.0
"""Drives one tab of headless Chromium, over the DevTools protocol on a pair of pipes."""
import json
import os
import select
import subprocess
import time

from runner import TIMEOUT

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-back-forward-cache", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40}
COMPLAINTS = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")


class Chromium:
    def __init__(self, program, profile):
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        # It takes commands on descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags,
             f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            env=os.environ | {"HOME": str(profile)})
        self.unread, self.events, self.last_id, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        try:
            self.process.communicate(timeout=TIMEOUT)  # It ends when its input does.
        finally:
            self.process.kill()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "Chromium hangs"
            chunk = self.process.stdout.read(1 << 16)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")

    def call(self, method, **params):
        self.send(method, **params)
        while (message := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in message, message
        return message["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, path, theme="light", width=1280, scripts=True):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": theme}])
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.visit(path.resolve().as_uri())

    def load(self, address):
        self.events.clear()
        # The page before it, such as the first blank one, may yet announce its own load.
        loader = self.call("Page.navigate", url=address)["loaderId"]
        while not any((event["name"], event["loaderId"]) == ("load", loader)
                      for event in self.seen("Page.lifecycleEvent")):
            self.receive()

    def visit(self, address):
        """Loads it afresh, as a link from elsewhere would, even if only its fragment is new."""
        self.load("about:blank")
        self.load(address)
        self.call("Page.resetNavigationHistory")  # It holds only 50 entries.

    def leave_and_return(self):
        # The browser learns of the page's new address by a message, which may come late.
        address, deadline = self.evaluate("location.href"), time.monotonic() + TIMEOUT
        while (entry := self.call("Page.getNavigationHistory")["entries"][-1])["url"] != address:
            assert time.monotonic() < deadline, f"the history lacks {address}"
        self.load("about:blank")
        self.events.clear()
        self.call("Page.navigateToHistoryEntry", entryId=entry["id"])
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def back(self):
        """Within the page. It returns once the page's own listeners have run."""
        self.evaluate("""new Promise(done => {
            addEventListener("popstate", () => done(), {once: true});
            history.back();
        })""")

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        """The value of the expression for each element e."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def locate(self, selector, text):
        """The middle of the first such element that has the text, once it is in sight."""
        return self.evaluate(f"""{{
            const found = [...document.querySelectorAll({json.dumps(selector)})]
                .find(e => e.textContent.includes({json.dumps(text)}));
            found.scrollIntoView({{block: "nearest"}});
            const box = found.getBoundingClientRect();
            ({{x: box.x + box.width / 2, y: box.y + box.height / 2}})
        }}""")

    def point(self, selector, text=""):
        place = self.locate(selector, text)
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def tap(self, selector, text=""):
        """The touch ends without waiting for the first event, or it could become a long press."""
        place = self.locate(selector, text)
        self.evaluate("""void (window.tapped = new Promise(done =>
            addEventListener("click", () => done(), {once: true})))""")
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[place])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.evaluate("tapped")

    def click(self, selector, text=""):
        place = self.point(selector, text)
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else "" if key in KEY_CODES else key
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def complaints(self):
        return self.seen(*COMPLAINTS)

    def requests(self):
        return [sent["request"]["url"] for sent in self.seen("Network.requestWillBeSent")]
