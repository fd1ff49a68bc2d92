"""Every format is read into running text, or into rows that each hold a text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from lm_core.base.errors import CorpusError
from lm_core.text.reading.arrow_strings import split_lines, strings


class NoTextError(CorpusError):
    """A file is sound, but has nothing to read. Among other files, it is left out."""


class MisreadError(CorpusError):
    """Reading failed, but another format, encoding or separator might read the file."""


@dataclass(frozen=True)
class Prose:
    """Prose holds untrimmed lines of running text. Blank ones stay, as they can mark paragraphs."""

    lines: pa.Array
    removed: tuple[str, ...] = ()
    is_markup: bool = False  # then a tag or an entity that is still there was meant to be seen

    @classmethod
    def of_paragraphs(cls, paragraphs: Iterable[str], removed: tuple[str, ...] = ()) -> Prose:
        return cls(split_lines("\n\n".join(paragraphs).encode()), removed)


@dataclass(frozen=True)
class Rows:
    """Rows hold texts, such as one column of a table, and the labels beside them."""

    texts: pa.Array
    column: str | None = None
    columns: tuple[str, ...] = ()
    labels: Mapping[str, pa.Array] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    unit: str = "row"
    separator: str | None = None
    header: int | None = None

    @classmethod
    def of_turns(
        cls, turns: Sequence[tuple[str | None, str]], unit: str, removed: tuple[str, ...] = ()
    ) -> Rows:
        """Make rows from pairs of a speaker, where known, and what they said."""
        speakers = strings(speaker or None for speaker, _ in turns)
        labels = {"speaker": speakers} if speakers.null_count < len(speakers) else {}
        return cls(strings(text for _, text in turns), labels=labels, removed=removed, unit=unit)
