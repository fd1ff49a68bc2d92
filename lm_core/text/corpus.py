"""A corpus is an immutable list of texts, held in one Arrow array."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lm_core.base.errors import CorpusError
from lm_core.base.strings import map_non_ascii, offsets_and_bytes


@dataclass(frozen=True)
class Reading:
    """A reading records how one file was turned into texts."""

    file: str
    format: str
    unit: str
    texts: int
    encoding: str | None = None
    column: str | None = None
    columns: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    separator: str | None = None
    header: int | None = None  # how many rows of a table it took


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A corpus holds trimmed, NFC-normalised, non-empty texts.

    `labels` holds one value per text and column.
    """

    texts: pa.LargeStringArray
    name: str = "texts"
    labels: Mapping[str, pa.Array] = field(default_factory=dict)
    readings: tuple[Reading, ...] = ()

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str] | pa.Array,
        name: str = "texts",
        labels: Mapping[str, pa.Array] | None = None,
    ) -> Corpus:
        """Trim and normalise the texts, and leave out the empty ones."""
        tidied = tidy(texts)
        keep = pc.greater(pc.binary_length(tidied), 0)
        if not keep.true_count:
            raise CorpusError("There is no text here. Give at least one line that is not blank.")
        corpus = cls(tidied, name, labels or {})
        return corpus if keep.true_count == len(keep) else corpus.take(pc.indices_nonzero(keep))

    def take(self, rows: NDArray[np.integer[Any]] | pa.Array) -> Corpus:
        """Return the texts at these positions, with their labels."""
        labels = {column: values.take(rows) for column, values in self.labels.items()}
        return replace(self, texts=self.texts.take(rows), labels=labels)

    def label_values(self, column: str) -> list[str]:
        """Return the distinct values of a label column, sorted."""
        if column not in self.labels:
            choices = ", ".join(self.labels) or "none"
            raise CorpusError(f"There is no label column '{column}'. Label columns: {choices}.")
        return sorted(self.labels[column].drop_null().unique().to_pylist())

    def select(self, column: str, *values: str) -> Corpus:
        """Return the texts whose label in `column` is one of `values`."""
        present = self.label_values(column)
        if not set(values) & set(present):
            raise CorpusError(
                f"No text of {self.name} has that {column}. Choose from: {', '.join(present)}."
            )
        rows = pc.indices_nonzero(pc.is_in(self.labels[column], pa.array(values)))
        return replace(self.take(rows), name=f"{self.name} ({', '.join(values)})")

    def by_file(self) -> Corpus:
        """Return a corpus with one text for each file, made of its texts end to end."""
        runs = pa.LargeListArray.from_arrays(self.files()[1], self.texts)
        texts = pc.binary_join(runs, pa.scalar(" ", pa.large_string()))
        readings = tuple(replace(reading, unit="file") for reading in self.readings)
        return replace(self, texts=texts, labels={}, readings=readings)

    def files(self) -> tuple[list[str], list[int]]:
        """Return the files' names, the rows where they start, and the row where the last ends."""
        # A single table may have a column of that name too, which is then no such label.
        if len(self.readings) > 1 and "file" in self.labels:
            runs = pc.run_end_encode(self.labels["file"])
            return runs.values.to_pylist(), [0, *runs.run_ends.to_pylist()]
        if self.unit == "file" and len(self.readings) == len(self) > 1:
            return [reading.file for reading in self.readings], list(range(len(self) + 1))
        return [self.readings[0].file if len(self.readings) == 1 else self.name], [0, len(self)]

    @property
    def unit(self) -> str:
        """Return what most texts are, such as `sentence` or `row`, or `text` if that is unknown."""
        sizes: Counter[str] = Counter()
        for reading in self.readings:
            sizes[reading.unit] += reading.texts
        return sizes.most_common(1)[0][0] if sizes else "text"

    @cached_property
    def cache_key(self) -> str:
        """Return a hash of the texts, the name and the labels, to key caches by."""
        digest = hashlib.sha256(ascii([self.name, *self.labels]).encode())
        for strings in (self.texts, *self.labels.values()):
            for part in offsets_and_bytes(strings.cast(pa.large_string()).fill_null("")):
                digest.update(part.data)
        return digest.hexdigest()

    @property
    def nbytes(self) -> int:
        return int(self.texts.nbytes + sum(values.nbytes for values in self.labels.values()))

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        yield from self.texts.to_pylist()

    def __getitem__(self, rows: int | slice) -> Any:
        """Return one text, or a list of them for a slice."""
        found = self.texts[rows]
        return found.to_pylist() if isinstance(rows, slice) else found.as_py()

    def __repr__(self) -> str:
        return f"Corpus({self.name!r}, {len(self):,} texts)"


def tidy(texts: Iterable[str] | pa.Array) -> pa.LargeStringArray:
    """Return the texts, trimmed and NFC-normalised."""
    # Iterating over one of these would give letters, keys or column names.
    if isinstance(texts, str | Mapping | pd.DataFrame) or not isinstance(texts, Iterable):
        raise CorpusError(
            "Give a list of texts, such as ['a b c'] or one column of a table. "
            "For a file, call read_corpus first."
        )
    try:
        array = texts if isinstance(texts, pa.Array) else pa.array(list(texts), pa.large_string())
    except (pa.ArrowException, UnicodeError) as error:
        raise CorpusError(
            f"Every text must be one valid string ({error}). Leave out missing values, "
            "and join lists of tokens with spaces."
        ) from error
    trimmed = pc.utf8_trim_whitespace(array.cast(pa.large_string()).fill_null(""))
    return map_non_ascii(trimmed, lambda others: pc.utf8_normalize(others, "NFC"))
