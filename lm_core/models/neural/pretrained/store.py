"""This module locates downloaded models and checks that they are intact. It makes no request."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from lm_core.base.errors import CorpusError
from lm_core.base.paths import cache_folder
from lm_core.models.neural.pretrained.catalogue import ModelEntry
from lm_core.models.neural.pretrained.folders import CONFIG, read_json, reading

RECEIPT = "receipt.json"  # written last: each file's size, checksum and time of change


class NotDownloadedError(CorpusError):
    """The model is on offer, but must be fetched first."""

    def __init__(self, entry: ModelEntry) -> None:
        super().__init__(entry)
        self.entry = entry

    def __str__(self) -> str:
        return f"“{self.entry.title}” is not on this computer yet, or not whole. Download it first."


def folder_of(entry: ModelEntry) -> Path:
    name = f"{entry.hub_name.replace('/', '--')}@{entry.revision}"
    return entry.folder or cache_folder() / "models" / name


def is_ready(entry: ModelEntry) -> bool:
    """Say whether the model can be loaded without a download, judging by its files' sizes."""
    if entry.folder:
        return True
    try:
        files = read_json(folder := folder_of(entry), RECEIPT)
        return CONFIG in files and all(
            (folder / name).stat().st_size == file["size"] for name, file in files.items()
        )
    except CorpusError, OSError, KeyError, TypeError:
        return False


def is_whole(entry: ModelEntry) -> bool:
    """Say whether the model `is_ready`, and each file touched since still matches its checksum."""
    if entry.folder or not is_ready(entry):
        return bool(entry.folder)
    files = read_json(folder := folder_of(entry), RECEIPT)
    checksums = {name: str(file.get("checksum")) for name, file in files.items()}
    with reading("folder"):
        touched = [n for n in files if (folder / n).stat().st_mtime_ns != files[n].get("changed")]
        are_whole = all(matches(folder / name, checksums[name]) for name in touched)
    with suppress(OSError):  # the folder may be read-only
        if not are_whole:
            (folder / RECEIPT).unlink()
        elif touched:
            write_receipt(folder, checksums)
    return are_whole


def matches(path: Path, checksum: str) -> bool:
    """Say whether a file has the hub's checksum: SHA-256 if it is large, Git's hash if small."""
    header = b"blob %d\0" % path.stat().st_size
    digest = hashlib.sha256() if len(checksum) == 64 else hashlib.sha1(header)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == checksum


def write_receipt(folder: Path, checksums: dict[str, str]) -> None:
    files: dict[str, Any] = {}
    for name, checksum in checksums.items():
        found = (folder / name).stat()
        files[name] = {"size": found.st_size, "checksum": checksum, "changed": found.st_mtime_ns}
    draft = folder / f"{uuid4().hex}.tmp"
    draft.write_text(json.dumps(files), encoding="utf-8")
    draft.replace(folder / RECEIPT)


def identity_of(entry: ModelEntry) -> str:
    """Return a hash that changes when the name, size or modification time of any file does."""
    try:
        with os.scandir(folder := folder_of(entry)) as listing:
            files = [(file.name, file.stat()) for file in listing if file.is_file()]
    except (OSError, ValueError) as error:
        raise CorpusError(
            f"There is no folder “{entry.title:.60}” that can be read. Give the folder that holds "
            f"the model's {CONFIG}, or the model's name on the hub."
        ) from error
    states = sorted(
        (name, found.st_size, found.st_mtime_ns) for name, found in files if name != RECEIPT
    )
    return hashlib.sha256(ascii((folder, states)).encode()).hexdigest()
