import csv
import hashlib
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lm_core import CorpusError, library
from lm_core.text.reading import Upload, read_corpus
from pages.workspace.source import Source, load

with library.CATALOGUE.open(encoding="utf-8", newline="") as catalogue:
    PUBLISHED = list(csv.DictReader(catalogue))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        data = self.server.files.get(self.path[1:])
        self.send_response(404 if data is None else 200)
        self.end_headers()
        self.wfile.write(data or b"")

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """A server on loopback that every address of the catalogue is turned to."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    server.files = {row["file"]: f"words of {row['file']}".encode() for row in PUBLISHED}
    with (tmp_path / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, PUBLISHED[0])
        writer.writeheader()
        for row in PUBLISHED:
            data = server.files[row["file"]]
            url = f"http://127.0.0.1:{server.server_port}/{row['file']}"
            digest = hashlib.sha256(data).hexdigest()
            writer.writerow(row | {"url": url, "bytes": len(data), "sha256": digest})
    monkeypatch.setattr(library, "CATALOGUE", tmp_path / "catalogue.csv")
    monkeypatch.setenv("LM_EXPLORER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("LM_EXPLORER_CORPORA", raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    go_offline(server)


def go_offline(server):
    server.shutdown()
    server.server_close()


def entry(key):
    return next(entry for entry in library.entries() if entry.key == key)


def test_a_book_is_downloaded_once_and_then_works_offline(site):
    book = entry("alice")
    assert not library.is_ready(book)
    with ThreadPoolExecutor(4) as pool:  # as when a class picks it
        list(pool.map(load, [Source("alice")] * 4))
    fetched = {library.fetch(book)}
    assert site.requests == ["/alice.txt"]
    go_offline(site)
    assert library.is_ready(book)
    assert fetched == {library.fetch(book)}
    assert library.fetch(book).train == (Upload("alice.txt", b"words of alice.txt"),)


def test_entries_bring_their_reading_options():
    files = library.fetch(entry("wikipedia"))
    names = [file.name for file in files.train], [file.name for file in files.test]
    assert (names, files.unit) == ((["wiki-en-train.word"], ["wiki-en-test.word"]), "line")
    assert library.fetch(entry("die-verwandlung")).language == "de"
    assert [entry.key for entry in library.entries() if entry.characters] == ["names"]


@pytest.mark.parametrize("key", ["stories", "toy", "reviews", "python-docs"])
def test_offline_a_book_says_so_and_the_samples_work(site, key):
    go_offline(site)
    with pytest.raises(CorpusError, match="offline"):
        library.fetch(entry("alice"))
    files = library.fetch(entry(key))
    assert library.is_ready(entry(key))
    assert len(read_corpus(files.train, unit=files.unit)) >= 3


def test_the_python_manual_is_prose():
    texts = list(read_corpus(library.fetch(entry("python-docs")).train))
    assert len(texts) > 1000
    assert not [text for text in texts if re.search(r">>>|::=|\+---|\*\*\*\*", text)]


def test_a_wrong_download_is_refused_and_not_kept(site):
    site.files["alice.txt"] = b"Please sign in"
    with pytest.raises(CorpusError, match="checksum"):
        library.fetch(entry("alice"))
    assert not list(library.cache_folder().iterdir())


def test_a_damaged_copy_is_replaced():
    files = library.fetch(entry("alice"))
    (library.cache_folder() / "alice.txt").write_bytes(b"oops")
    assert not library.is_ready(entry("alice"))
    assert library.fetch(entry("alice")) == files


def test_an_unusable_cache_is_reported_without_its_path(tmp_path):
    (tmp_path / "cache").write_bytes(b"")
    with pytest.raises(CorpusError, match="LM_EXPLORER_CACHE") as caught:
        library.fetch(entry("alice"))
    assert tmp_path.name not in str(caught.value)


def test_fetch_all_goes_on_past_a_failure(site):
    data = site.files.pop("names.txt")
    with pytest.raises(CorpusError, match=r"First names.*refused"):
        library.fetch_all()
    assert [entry.key for entry in library.entries() if not library.is_ready(entry)] == ["names"]
    site.files["names.txt"] = data
    assert library.fetch_all() == [entry for entry in library.entries() if entry.kind == "book"]


def test_local_files_and_folders_are_offered(tmp_path, monkeypatch):
    names = ["class/Week 1.txt", "class/essays/a.txt", "class/.hidden", "other/Week 1.txt"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(name.encode())
    named = [tmp_path / "class", tmp_path / "missing", tmp_path / names[3]]
    monkeypatch.setenv("LM_EXPLORER_CORPORA", os.pathsep.join(map(str, named)))
    local = library.entries()[-3:]
    texts = [read_corpus(library.fetch(entry).train)[0] for entry in local]
    assert texts == [names[1], names[0], names[3]]
    assert all(re.fullmatch(r"[a-z0-9-]+", entry.key) for entry in library.entries())
    assert tmp_path.name not in repr(local)
    (tmp_path / names[3]).unlink()
    with pytest.raises(CorpusError, match="no longer"):
        library.fetch(local[2])


def test_the_checksums_are_those_of_the_published_files(test_data):
    for row in PUBLISHED:
        data = (test_data / "corpora" / row["file"]).read_bytes()
        assert (hashlib.sha256(data).hexdigest(), len(data)) == (row["sha256"], int(row["bytes"]))
