"""A site on loopback that is busy, silent, slow, or not what it says."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lm_core import CorpusError
from lm_core.base import downloading
from pages.server import jobs

BOOK = b"Once upon a time. " * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        if self.path == "/silent":
            self.server.closing.wait()
            return
        is_busy = self.path == "/busy" or (self.path == "/busy-once" and self.server.asked == 1)
        self.send_response(503 if is_busy else 200)
        self.end_headers()
        with suppress(OSError):
            while self.path == "/trickle" and not self.server.closing.wait(0.02):
                self.wfile.write(b"O")
            while self.path == "/endless":
                self.wfile.write(BOOK)
            self.wfile.write(BOOK)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloading, "SILENCE_SECONDS", 1)
    monkeypatch.setattr(downloading, "DEADLINE_SECONDS", 1)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.closing = 0, threading.Event()

        def fetch(path, scheme="http"):
            url, digest = (
                f"{scheme}://127.0.0.1:{server.server_port}/{path}",
                hashlib.sha256(BOOK).hexdigest(),
            )
            work = partial(downloading.download, url, digest, len(BOOK), tmp_path / "book.txt")
            return jobs.run(url, "Downloading", work, None)

        server.fetch = fetch
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_a_busy_site_is_asked_again(site):
    assert (site.fetch("busy-once"), site.asked) == (BOOK, 2)


@pytest.mark.parametrize(
    ("path", "cause", "requests"),
    [
        ("silent", "did not answer in time", 1),
        ("trickle", "did not answer in time", 1),
        ("busy", r"is busy \(status 503\)", 3),
    ],
)
def test_four_visitors_share_one_attempt_and_hear_its_cause(site, path, cause, requests):
    with ThreadPoolExecutor(4) as pool:
        for asked in [pool.submit(site.fetch, path) for _ in range(4)]:
            with pytest.raises(CorpusError, match=cause):
                asked.result()
    assert site.asked == requests


def test_more_than_the_books_size_is_not_taken(site):
    with pytest.raises(CorpusError, match="checksum"):
        site.fetch("endless")


def test_a_failed_handshake_is_not_called_offline(site):
    with pytest.raises(CorpusError, match="certificate"):
        site.fetch("book", "https")
