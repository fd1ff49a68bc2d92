"""A real server on loopback and a real browser, for browser tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class Server(NamedTuple):
    url: str
    port: int
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def streamlit_command(script):
    return [
        *(sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true"),
        *("--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"),
    ]


@contextmanager
def serve(command=None, cwd=ROOT, log=subprocess.DEVNULL, **environment):
    """Run the command with a free port as its last argument, until the block ends."""
    port = free_port()
    process = subprocess.Popen(
        [*(command or streamlit_command(ROOT / "app.py")), str(port)],
        cwd=cwd,
        env=os.environ | environment,
        stdout=log,
        stderr=log,
    )
    try:
        url = f"http://127.0.0.1:{port}"
        _wait_for(url, process)
        yield Server(url, port, process)
    finally:
        process.kill()
        process.wait()


def _wait_for(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{url}/_stcore/health", timeout=2).close()
            return
        except OSError:
            time.sleep(0.02)
    raise RuntimeError("the server did not start")


def chromium_path():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())
