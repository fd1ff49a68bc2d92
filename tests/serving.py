"""A real server on loopback and a real browser, for browser tests and benchmarks."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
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
def serve(command=None, cwd=ROOT, log=subprocess.DEVNULL, port=None, **environment):
    """Run the command with a free port as its last argument, until the block ends."""
    port = port or free_port()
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


@contextmanager
def book_server(folder, text, seconds=0, characters=""):
    """The command of a dashboard whose one book is on loopback, and the requests for that book."""
    data, asked = text.encode(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            time.sleep(seconds)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as books:
        threading.Thread(target=books.serve_forever, daemon=True).start()
        row = {
            "characters": characters,
            "key": "tales",
            "title": "Tales",
            "credit": "Model-written",
            "role": "train",
            "file": "tales.txt",
            "unit": "line",
            "language": "en",
            "bytes": len(data),
            "sha256": hashlib.sha256(data).hexdigest(),
            "url": f"http://127.0.0.1:{books.server_port}/tales.txt",
        }
        catalogue = folder / "catalogue.csv"
        catalogue.write_text(f"{','.join(row)}\n{','.join(map(str, row.values()))}\n", "utf-8")
        start = (
            "import os, pathlib; from lm_core import library; from pages.ui import launcher;"
            f"library.CATALOGUE = pathlib.Path({str(catalogue)!r});"
            f"os.environ.update(LM_EXPLORER_CACHE={str(folder)!r}, no_proxy='127.0.0.1');"
            "launcher.main()"
        )
        yield [sys.executable, "-c", start, "--no-browser", "--port"], asked
        books.shutdown()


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
