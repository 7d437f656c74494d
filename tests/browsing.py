"""The app on a loopback port, in a real browser. The benchmark of the app uses this too."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
IDLE = "[data-test-script-state=notRunning]"


@contextmanager
def serving(command, folder):
    """`command` has {port} in it. Gives the app's address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [word.format(port=port) for word in command]
    with subprocess.Popen(words, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.1)
            assert server.poll() is None, "the app did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _answers(port):
    with suppress(URLError, OSError), urlopen(f"http://127.0.0.1:{port}/_stcore/health", timeout=5):
        return True
    return False


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


def visit(browser, url, **options):
    page = browser.new_page(viewport={"width": 1280, "height": 1100}, **options)
    page.set_default_timeout(180_000)  # a first run compiles
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))
    page.goto(url)
    page.wait_for_selector("h1, [data-testid=stAlert]")
    page.wait_for_selector(IDLE)
    return page
