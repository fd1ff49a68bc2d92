"""A corpus's n-grams are counted once, and every smoothing method shares the counts."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.base.threads import Progress, no_progress
from lm_core.models.ngram.counting.building import build_tables, unigram_table
from lm_core.models.ngram.counting.memory import check_budget
from lm_core.models.ngram.counting.tables import NgramTable
from lm_core.text.corpus import Corpus
from lm_core.tokens import MARKERS, START, UNKNOWN, Tokenizer, Vocabulary
from lm_core.tokens.stream import Stream

MAX_ORDER = 10


class Counting(NamedTuple):
    """These choices decide the counts, apart from how high the order goes."""

    tokenizer: Tokenizer
    markers: str
    cutoff: int
    pooled: bool

    @property
    def tokenizing(self) -> tuple[Tokenizer, bool]:
        """Return what decides the stream: the tokenizer, and whether texts end in a marker."""
        return self.tokenizer, self.markers != "none"


@dataclass(frozen=True, eq=False)
class Counts:
    corpus: Corpus
    stream: Stream
    vocabulary: Vocabulary
    tables: tuple[NgramTable, ...]  # unigrams first
    identity: str = field(default_factory=lambda: uuid4().hex)
    recent: dict[Hashable, Any] = field(default_factory=dict)  # what was last looked up in them

    def ngram_ids(self, order: int, rows: Ints) -> list[Ints]:
        """Return the first, second, … token ids of the n-grams in these rows of a table."""
        columns = []
        for table in reversed(self.tables[:order]):
            columns.append(table.tokens(rows))
            rows = table.histories(rows)
        return columns[::-1]

    @property
    def pooled_tokens(self) -> int:
        return int(self.tables[0].raw.counts(UNKNOWN, UNKNOWN + 1)[0])

    @property
    def shared_parts(self) -> tuple[Corpus, Stream]:
        return self.corpus, self.stream

    @property
    def nbytes(self) -> int:
        tables = sum(table.nbytes for table in self.tables)
        return self.corpus.nbytes + self.stream.nbytes + self.vocabulary.known_ids.nbytes + tables


def count(
    corpus: Corpus, stream: Stream, counting: Counting, order: int, progress: Progress = no_progress
) -> Counts:
    """Count the n-grams of a tokenised corpus, up to this order."""
    vocabulary = Vocabulary.of(stream, counting.cutoff, counting.markers)
    known, cut = stream.frequencies[: vocabulary.width], stream.frequencies[vocabulary.width :]
    unigram_counts = np.pad(known, (0, vocabulary.width - len(known)))
    if counting.pooled:
        unigram_counts[UNKNOWN] = cut.sum()
    if START not in MARKERS[counting.markers]:
        unigram_counts[START] = 0

    if order == 1:
        return Counts(corpus, stream, vocabulary, (unigram_table(unigram_counts),))
    ids = vocabulary.known_or_unknown(stream.ids) if len(cut) else stream.ids
    check_budget(ids, len(stream.frequencies), order)
    tables = build_tables(ids, unigram_counts, order, counting.pooled, progress)
    return Counts(corpus, stream, vocabulary, tables)


def count_part(
    corpus: Corpus,
    vocabulary: Vocabulary,
    ids: Ints,
    counting: Counting,
    order: int,
    progress: Progress,
) -> Counts:
    """Count only these of a corpus's texts, given end to end, but keep the whole vocabulary."""
    unigram_counts = np.bincount(ids, minlength=vocabulary.width)
    if not counting.pooled:
        unigram_counts[UNKNOWN] = 0
    if START not in MARKERS[counting.markers]:
        unigram_counts[START] = 0
    closed = np.insert(ids, len(ids), START)
    check_budget(closed, vocabulary.width, order)
    tables = build_tables(closed, unigram_counts, order, counting.pooled, progress)
    return Counts(corpus, vocabulary.training, vocabulary, tables)
