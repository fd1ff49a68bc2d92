"""This module limits how much one call may read, and checks before the memory is spent."""

from dataclasses import dataclass

from lm_core.base.errors import CorpusError

MAX_TEXT_BYTES = 200_000_000
MAX_FILES = 20_000
MAX_ARCHIVE_DEPTH = 5
MAX_JSON_DEPTH = 100
# An empty line, cell or JSON value takes a byte in the file but many in memory.
MAX_ITEMS = 30_000_000
MAX_JSON_CONTAINERS = 5_000_000
MAX_COLUMNS = 20_000
MAX_OPEN_TAGS = 10_000
MAX_XML_ELEMENTS = 5_000_000


@dataclass
class Budget:
    """A budget counts the bytes and files that one call has used so far."""

    size: int = 0
    files: int = 0

    @property
    def bytes_left(self) -> int:
        return MAX_TEXT_BYTES - self.size

    def spend(self, size: int = 0, files: int = 0) -> None:
        self.size += size
        self.files += files
        if self.size > MAX_TEXT_BYTES:
            raise CorpusError(
                f"This is too large: the limit is {MAX_TEXT_BYTES // 10**6} MB of text in all, "
                "after unpacking. Use a part of it."
            )
        check_count(self.files, MAX_FILES, "files")


def check_size(rows: int, columns: int) -> None:
    check_count(columns, MAX_COLUMNS, "columns")
    check_count(rows * columns, MAX_ITEMS, "cells")


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise CorpusError(f"There are too many {things}: the limit is {limit:,}. Use fewer.")
