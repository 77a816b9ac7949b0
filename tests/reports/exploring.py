"""Start `explore`, and use its page as a reader does."""

import csv
import http.client
import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

FLAGS = ["--dim", "8", "--sample", "0", "--epochs", "5"]

# Playwright runs a function at each frame, but may wait half a second between tries of a selector.
IS_SETTLED = """heading => document
    .querySelector("main:not([aria-busy]):not(:has(.waiting)) #heading")
    ?.textContent.includes(heading)"""


class Explorer:
    def __init__(self, process, folder):
        self.pid = process.pid
        self.folder = folder
        self.address = process.stdout.readline().strip()
        assert self.address, process.stderr.read()

    def send(self, method, path, body=None, **headers):
        parts = urlsplit(self.address)
        token = parts.query.removeprefix("token=")
        link = http.client.HTTPConnection(parts.netloc)
        link.request(method, path, body, {"Authorization": f"Bearer {token}"} | headers)
        with link.getresponse() as reply:
            return reply.status, reply.read().decode()

    def ask(self, request, /, **given):
        state = json.loads(self.send("POST", f"/ask/{request}", json.dumps(given))[1])
        while not state["done"]:
            state = json.loads(self.send("GET", f"/jobs/{state['job']}")[1])
        return state

    def result(self, request, /, **given):
        state = self.ask(request, **given)
        assert "result" in state, state
        return state["result"]

    def open(self, tab, **parameters):
        tab.goto("about:blank")
        tab.goto(f"{self.address}#{urlencode({'asked': 'yes', **parameters})}")
        settled(tab)


@contextmanager
def exploring(*arguments, cwd):
    """Run the command until the block ends. Its `log` then has what the terminal showed."""
    line = [sys.executable, "-m", "robustgram", "explore", *map(str, arguments), "--no-browser"]
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    if sys.platform != "win32":
        # A shell makes its background jobs ignore Ctrl-C, and their children would inherit that.
        settings["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(line, cwd=cwd, **settings) as process:
        try:
            explorer = Explorer(process, cwd)
            yield explorer
            if sys.platform == "win32":  # where Ctrl-C cannot be sent to one process
                process.kill()
            else:
                process.send_signal(signal.SIGINT)
            explorer.log = process.communicate(timeout=20)[1]
        finally:
            process.kill()
        assert "Traceback" not in explorer.log, explorer.log
        assert process.returncode == 130 or sys.platform == "win32"


def settled(tab, heading=""):
    """Wait until the view with this heading has all its parts."""
    tab.wait_for_function(IS_SETTLED, arg=heading)


def type_into(tab, selector, text):
    """Replace what a field has, key by key."""
    tab.click(selector)
    tab.keyboard.press("ControlOrMeta+a")
    tab.keyboard.type(text)


def look_up(tab, typed, heading=None):
    type_into(tab, "#query", typed)
    tab.keyboard.press("Enter")
    settled(tab, heading or typed)


def download(tab, button):
    with tab.expect_download() as saving:
        tab.click(button)
    return saving.value.path()


def saved_rows(tab, button):
    with download(tab, button).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
