"""This module defines a named file in memory, and errors that carry its name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lm_core.base.errors import CorpusError


@dataclass(frozen=True)
class Upload:
    """An upload holds a file's name and bytes. The name's ending helps to tell the format."""

    name: str
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix


@contextmanager
def errors_named(file: str) -> Iterator[None]:
    """Put the file's name in front of any complaint about it."""
    try:
        yield
    except CorpusError as error:
        raise type(error)(f"{file}: {error}") from error
    except MemoryError as error:
        raise CorpusError(f"{file}: There is not enough memory. Use a part of it.") from error


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Report a parser's failure as damage: on broken bytes, parsers raise errors of any type."""
    try:
        yield
    except CorpusError, MemoryError:
        raise
    except Exception as error:
        raise CorpusError(
            f"This {kind} is damaged or incomplete. Save or download it again."
        ) from error
