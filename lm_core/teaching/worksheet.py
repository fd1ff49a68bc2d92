"""Seeded exercises on a tiny corpus, with their answers in exact fractions."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random

from lm_core.teaching.browsing import seeded
from lm_core.teaching.tiny_corpus import Text, tiny_corpus
from lm_core.text.corpus import Corpus
from lm_core.tokens import END, START
from lm_core.tokens.markers import MARKER_SPELLINGS

TABLE_ROWS, TABLE_COLUMNS = 4, 9
WEIGHTS = tuple(map(Fraction, ("1/2", "3/5", "2/3", "3/4", "4/5", "9/10")))


class Marker(Enum):
    """Not a string, so that no text equals one."""

    OPENING = MARKER_SPELLINGS[START]
    CLOSING = MARKER_SPELLINGS[END]


Token = str | Marker
Bigram = tuple[Token, Token]


def with_markers(text: Text) -> tuple[Token, ...]:
    return Marker.OPENING, *text, Marker.CLOSING


@dataclass(frozen=True)
class HandCounts:
    """What a student tallies: `<s>` is context only, and `</s>` is counted."""

    texts: tuple[Text, ...]

    @cached_property
    def bigrams(self) -> Counter[Bigram]:
        return Counter(bigram for text in self.texts for bigram in pairwise(with_markers(text)))

    @cached_property
    def histories(self) -> Counter[Token]:
        return Counter(history for history, _ in self.bigrams.elements())

    @cached_property
    def tokens(self) -> Counter[Token]:
        return Counter(token for _, token in self.bigrams.elements())


@dataclass(frozen=True)
class Worksheet:
    source: str  # the name of the corpus
    seed: int
    unit: str  # what a token is: a word or a character
    counts: HandCounts
    vocab_size: int
    unigram_weight: Fraction
    bigram_weight: Fraction
    rows: tuple[Token, ...]
    columns: tuple[Token, ...]
    add_one_bigrams: tuple[Bigram, ...]
    interpolated_bigrams: tuple[Bigram, ...]
    sentence: Text

    def maximum_likelihood(self, bigram: Bigram) -> Fraction:
        return Fraction(self.counts.bigrams[bigram], self.counts.histories[bigram[0]])

    def add_one(self, bigram: Bigram) -> Fraction:
        total = self.counts.histories[bigram[0]] + self.vocab_size
        return Fraction(self.counts.bigrams[bigram] + 1, total)

    def unigram(self, token: Token) -> Fraction:
        share = Fraction(self.counts.tokens[token], self.counts.tokens.total())
        return self.unigram_weight * share + (1 - self.unigram_weight) / self.vocab_size

    def interpolated(self, bigram: Bigram) -> Fraction:
        weight = self.bigram_weight
        return weight * self.maximum_likelihood(bigram) + (1 - weight) * self.unigram(bigram[1])

    @property
    def sentence_bigrams(self) -> tuple[Bigram, ...]:
        return tuple(pairwise(with_markers(self.sentence)))

    @property
    def sentence_probability(self) -> Fraction:
        """Under add-one, whose fractions stay small enough to multiply by hand."""
        return math.prod(map(self.add_one, self.sentence_bigrams), start=Fraction(1))

    @property
    def sentence_perplexity(self) -> float:
        return math.pow(self.sentence_probability, -1 / len(self.sentence_bigrams))


def make_worksheet(corpus: Corpus, seed: int) -> Worksheet:
    """One seed gives one sheet."""
    rng = seeded(seed)
    texts, unit = tiny_corpus(corpus, rng)
    counts = HandCounts(texts)
    rows, columns = _table(counts, rng)
    seen = [(row, column) for row in rows for column in columns if counts.bigrams[row, column]]
    # `<s> </s>` is always here, so even the most repetitive texts leave one bigram unseen.
    unseen = [(h, w) for h in rows for w in counts.tokens if not counts.bigrams[h, w]]
    return Worksheet(
        source=corpus.name,
        seed=seed,
        unit=unit,
        counts=counts,
        vocab_size=len(counts.tokens) + rng.randint(1, 4),
        unigram_weight=rng.choice(WEIGHTS),
        bigram_weight=rng.choice(WEIGHTS),
        rows=rows,
        columns=columns,
        add_one_bigrams=(*rng.sample(seen, 2), rng.choice(unseen)),
        interpolated_bigrams=(rng.choice(seen), rng.choice(unseen)),
        sentence=_new_sentence(texts, rng),
    )


def _table(counts: HandCounts, rng: Random) -> tuple[tuple[Token, ...], tuple[Token, ...]]:
    """The commonest histories, and the tokens that fill most of their cells, in reading order."""
    histories, tokens = counts.histories, counts.tokens
    rows = sorted(histories, key=lambda h: (h != Marker.OPENING, -histories[h], rng.random()))
    rows = rows[:TABLE_ROWS]
    columns = sorted(tokens, key=lambda w: -sum(counts.bigrams[h, w] for h in rows))
    shown = [token for token in tokens if token in columns[:TABLE_COLUMNS]]
    shown.sort(key=lambda token: token == Marker.CLOSING)
    return tuple(history for history in histories if history in rows), tuple(shown)


def _new_sentence(texts: tuple[Text, ...], rng: Random) -> Text:
    """One text's opening and another's ending: some bigrams were seen, and often one was not."""
    splices = [
        first[:opening] + second[-ending:]
        for first in texts
        for second in texts
        for opening, ending in ((1, 2), (2, 1), (2, 2), (3, 1))
    ]
    fluent = [text for text in splices if all(a != b for a, b in pairwise(text))]
    return rng.choice([text for text in fluent if text not in texts] or splices)
