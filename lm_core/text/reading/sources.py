"""This module loads paths, folders and uploads as files in memory."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from lm_core.base.errors import CorpusError
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import Upload, errors_named

PathOrUpload = str | os.PathLike[str] | Upload

_SYSTEM_FILES = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "icon\uf00d"}


def gather(source: PathOrUpload | Iterable[PathOrUpload]) -> list[Upload]:
    """Return every file that the source names, in order."""
    budget = Budget()
    uploads: list[Upload] = []
    for item in (
        source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    ):
        if isinstance(item, Upload):
            uploads.append(item)
        elif isinstance(item, str | os.PathLike) and item != "" and "\0" not in str(item):
            uploads += _load(Path(item), budget)
        else:
            raise CorpusError("Give a path, an Upload(name, data), or a list of these.")
    if not uploads:
        raise CorpusError("There is no file to read. Give at least one.")
    return uploads


def is_clutter(name: str) -> bool:
    """Say whether an operating system or an editor, not a person, put this file in a folder."""
    return any(
        part.lower() in _SYSTEM_FILES or (part.startswith((".", "~$")) and part != "..")
        for part in PurePosixPath(name).parts
    )


def natural_order(name: str) -> list[str]:
    """Return a sort key that puts `2.txt` before `10.txt`."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _load(path: Path, budget: Budget) -> list[Upload]:
    with _opening(path.name):
        files = _folder_files(path) if path.is_dir() else {path.name: path}
        budget.spend(sum(file.stat().st_size for file in files.values()), len(files))
        if not files or not all(file.is_file() for file in files.values()):
            raise CorpusError("There is no file to read here. Choose a file or a folder of files.")
    uploads = []
    for name in sorted(files, key=natural_order):
        with _opening(name):
            uploads.append(
                Upload(os.fsencode(name).decode(errors="replace"), files[name].read_bytes())
            )
    return uploads


def _folder_files(folder: Path) -> dict[str, Path]:
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    return {name: file for name, file in files.items() if file.is_file() and not is_clutter(name)}


@contextmanager
def _opening(name: str) -> Iterator[None]:
    with errors_named(name):
        try:
            yield
        except OSError as error:
            # The error's own text holds the whole path, which a visitor must not see.
            raise CorpusError(
                f"It cannot be opened ({error.strerror}). Check its name and permissions."
            ) from error
