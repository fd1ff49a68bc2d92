"""The library offers sample texts, a catalogue of books to download, and a teacher's own files."""

import csv
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lm_core.base.downloading import download
from lm_core.base.errors import CorpusError
from lm_core.base.paths import APP_FOLDER, cache_folder
from lm_core.base.threads import Progress, no_progress
from lm_core.text.reading import Upload
from lm_core.text.reading.python_docs import python_docs
from lm_core.text.reading.sources import gather, is_clutter, natural_order

CATALOGUE = Path(__file__).with_name("catalogue.csv")


@dataclass(frozen=True)
class Entry:
    """An entry is one corpus on offer. `characters` suggests modelling it letter by letter."""

    key: str
    title: str
    credit: str
    kind: Literal["sample", "book", "local"]
    characters: bool = False


@dataclass(frozen=True)
class Files:
    """These are an entry's files and the options to read them with. `test` is empty for most."""

    train: tuple[Upload, ...]
    test: tuple[Upload, ...] = ()
    unit: str = "auto"
    language: str = "en"


_OURS = "Model-written for LM Explorer"
_SAMPLES = (
    Entry("stories", "Short stories", _OURS, "sample"),
    Entry("toy", "Three toy sentences", _OURS, "sample"),
    Entry("reviews", "Film reviews", f"{_OURS}, and model-labelled", "sample"),
    Entry(
        "python-docs",
        "Python's reference manual",
        "By the Python Software Foundation (PSF licence); read from the installed Python",
        "sample",
    ),
)
_SAMPLE_FILES = {"stories": "stories.txt", "toy": "toy.txt", "reviews": "reviews.csv"}


def entries() -> list[Entry]:
    """List the samples, then the catalogue, then the files named by `LM_EXPLORER_CORPORA`."""
    books = [
        Entry(key, first["title"], first["credit"], "book", bool(first["characters"]))
        for key, (first, *_) in _catalogue().items()
    ]
    local = [Entry(key, path.name, "From this server", "local") for key, path in _local().items()]
    return [*_SAMPLES, *books, *local]


def entry_named(key: str) -> Entry:
    for entry in entries():
        if entry.key == key:
            return entry
    raise CorpusError("That corpus is not in this library. Choose one on the Corpus page.")


def is_ready(entry: Entry) -> bool:
    """Say whether `fetch` can return the entry's files without a download."""
    if entry.kind != "book":
        return True
    return all(_is_cached(row) for row in _catalogue()[entry.key])


def fetch(entry: Entry, progress: Progress = no_progress) -> Files:
    """Return the entry's files, downloading any that are not in the cache folder."""
    if entry not in entries():
        raise CorpusError(f"“{entry.title}” is no longer in the library. Choose another text.")
    if entry.kind == "local":
        return Files(tuple(gather(_local()[entry.key])))
    if entry.key in _SAMPLE_FILES:
        return Files(tuple(gather(APP_FOLDER / "sample_data" / _SAMPLE_FILES[entry.key])))
    if entry.kind == "sample":
        return Files((Upload("python-docs.txt", python_docs().encode()),), unit="sentence")
    rows = _catalogue()[entry.key]
    train, test = (
        tuple(_download(row, entry.title, progress) for row in rows if row["role"] == role)
        for role in ("train", "test")
    )
    return Files(train, test, rows[0]["unit"], rows[0]["language"])


def fetch_all() -> list[Entry]:
    """Download every book and return them. Failures are raised together, after trying them all."""
    books = [entry for entry in entries() if entry.kind == "book"]
    failures = []
    for book in books:
        try:
            fetch(book)
        except CorpusError as error:
            failures.append(str(error))
    if failures:
        raise CorpusError("\n".join(failures))
    return books


def _catalogue() -> dict[str, list[dict[str, str]]]:
    """Return each book's rows, one for each file. The first holds the title and the options."""
    books: dict[str, list[dict[str, str]]] = {}
    with CATALOGUE.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            books.setdefault(row["key"], []).append(row)
    return books


def _is_cached(row: dict[str, str]) -> bool:
    try:
        return (cache_folder() / row["file"]).stat().st_size == int(row["bytes"])
    except OSError:
        return False


def _download(row: dict[str, str], title: str, progress: Progress) -> Upload:
    path = cache_folder() / row["file"]
    try:
        data = download(row["url"], row["sha256"], int(row["bytes"]), path, progress)
        return Upload(row["file"], data)
    except CorpusError as error:
        raise CorpusError(f"“{title}” could not be downloaded: {error}") from error


def _local() -> dict[str, Path]:
    """Map keys to the files that `LM_EXPLORER_CORPORA` names, and to its folders' children."""
    paths: dict[str, Path] = {}
    for named in filter(None, os.environ.get("LM_EXPLORER_CORPORA", "").split(os.pathsep)):
        for path in _offered(Path(named).expanduser()):
            if path not in paths.values():
                paths[_free_key(path.name, paths)] = path
    return paths


def _offered(path: Path) -> list[Path]:
    try:
        if path.is_file():
            return [path]
        children = [child for child in path.iterdir() if not is_clutter(child.name)]
    except OSError:
        return []  # A folder on a missing drive must not take the rest of the library with it.
    return sorted(children, key=lambda child: natural_order(child.name))


def _free_key(name: str, taken: dict[str, Path]) -> str:
    """Make an unused key from the file's name alone, so that links survive moving its folder."""
    slug = "-".join(re.findall(r"[a-z0-9]+", Path(name).stem.lower()))[:24]
    key = f"local-{slug}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:6]}"
    while key in taken:
        key += "x"
    return key
