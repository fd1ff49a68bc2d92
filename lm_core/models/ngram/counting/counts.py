"""The n-gram counts of a corpus, which every smoothing method shares."""

from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np

from lm_core.base.arrays import Ints, Progress, no_progress
from lm_core.models.ngram.counting.budget import check_budget
from lm_core.models.ngram.counting.building import build_tables, unigram_table
from lm_core.models.ngram.counting.tables import NgramTable
from lm_core.models.ngram.settings import Settings
from lm_core.text.corpus import Corpus
from lm_core.tokens.stream import END, FIRST_TOKEN, START, UNKNOWN, Stream, tokenize


@dataclass(frozen=True, eq=False)
class Counts:
    corpus: Corpus
    stream: Stream
    tables: tuple[NgramTable, ...]  # unigrams first
    known_ids: Ints  # the tokens above the cut-off, and the markers that are scored
    identity: str = field(default_factory=lambda: uuid4().hex)

    def known_or_unknown(self, ids: Ints) -> Ints:
        """The ids, with UNKNOWN for the tokens that were cut."""
        return _without_rare(ids, len(self.tables[0]))

    def ngram_ids(self, order: int, rows: Ints) -> list[Ints]:
        """The first, second, … token of the n-grams in these rows of an order's table."""
        columns = []
        for table in reversed(self.tables[:order]):
            columns.append(table.tokens(rows))
            rows = table.histories(rows)
        return columns[::-1]

    @property
    def pooled_tokens(self) -> int:
        return int(self.tables[0].raw.counts(UNKNOWN, UNKNOWN + 1)[0])

    @property
    def nbytes(self) -> int:
        tables = sum(table.nbytes for table in self.tables)
        return self.corpus.nbytes + self.stream.nbytes + self.known_ids.nbytes + tables


def stream_of(corpus: Corpus, settings: Settings, progress: Progress = no_progress) -> Stream:
    return tokenize(corpus.texts, *settings.tokenizing, progress)


def count(
    corpus: Corpus, stream: Stream, settings: Settings, progress: Progress = no_progress
) -> Counts:
    """Count the n-grams of a tokenised corpus, up to the order in the settings."""
    frequencies = stream.frequencies
    kept = FIRST_TOKEN + int(np.count_nonzero(frequencies[FIRST_TOKEN:] > settings.cutoff))
    pooled = settings.rare == "pool"
    unigram_counts = frequencies[:kept].copy()
    unigram_counts[UNKNOWN] = frequencies[kept:].sum() if pooled else 0
    scored_markers = {"end": [END], "both": [START, END], "none": []}[settings.markers]
    if START not in scored_markers:
        unigram_counts[START] = 0
    known_ids = np.concatenate((np.array(scored_markers, int), np.arange(FIRST_TOKEN, kept)))

    if settings.order == 1:
        return Counts(corpus, stream, (unigram_table(unigram_counts),), known_ids)
    ids = stream.ids if kept == len(frequencies) else _without_rare(stream.ids, kept)
    check_budget(ids, len(frequencies), settings.order)
    tables = build_tables(ids, unigram_counts, settings.order, pooled, progress)
    return Counts(corpus, stream, tables, known_ids)


def _without_rare(ids: Ints, kept: int) -> Ints:
    return np.where(ids < kept, ids, UNKNOWN)
