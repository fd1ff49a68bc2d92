"""A query finds a word or phrase, in which `*` stands for any letters and `|` for “or”."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.analysis.matching.case_folding import Folding, folded
from lm_core.analysis.matching.phrases import find_phrase
from lm_core.base.arrays import Flags, Ints
from lm_core.base.errors import SettingsError, check_choice, check_text
from lm_core.base.strings import lowered
from lm_core.models.language_model import Texts, as_corpus
from lm_core.text import Corpus
from lm_core.tokens import END, FIRST_TOKEN, START, Characters, Words, is_unspaced
from lm_core.tokens.stream import Cutter, Stream, training_stream

MAX_HITS = 1_000_000
MAX_CHOICES, LONGEST_PHRASE = 10, 20
ORDERS = "position", "before", "match", "after"
SORTED_TOKENS, MARKERS_PER_TEXT = 3, 2
ITALICS = "_"  # as plain-text books mark them
_ANY = "ꙮ"  # a letter of no living script, so that the tokenizer keeps `*` within its word
_NAMES_LOOKED_AT = 2000


class Found(NamedTuple):
    """These are the hits of one of a query's alternatives, which `|` separates."""

    phrase: str
    starts: Ints
    lengths: Ints  # in the stream, so with the markers between two sentences


@dataclass(frozen=True, eq=False)
class Hits:
    corpus: Corpus
    stream: Stream
    folding: Folding
    match_case: bool
    by_choice: list[Found]
    total: int
    starts: Ints  # of the first MAX_HITS, in the corpus's order
    ends: Ints

    @property
    def cache_key(self) -> Hashable:
        return self.stream.identity, self.match_case, *(each.phrase for each in self.by_choice)

    def neighbours(self, side: str, number: int) -> list[Ints]:
        """Return the positions 1, 2, 3… tokens before or after each hit, stopping at a marker."""
        step, edge = (-1, self.starts) if side == "before" else (1, self.ends - 1)
        found = [edge + step]
        while len(found) < number:
            is_token = self.stream.ids[found[-1]] >= FIRST_TOKEN
            found.append(np.where(is_token, found[-1] + step, found[-1]))
        return found

    def in_order(self, order: str) -> Ints:
        """Return the hits' numbers, sorted by position or alphabetically by the nearest tokens."""
        check_choice("The order of the hits", order, ORDERS)
        if order == "position":
            return np.arange(len(self.starts))
        if order == "match":
            steps = range(min(int((self.ends - self.starts).max(initial=1)), SORTED_TOKENS))
            keys = [
                np.where(self.starts + n < self.ends, self.stream.ids[self.starts + n], START)
                for n in steps
            ]
        else:
            keys = [self.stream.ids[at] for at in self.neighbours(order, SORTED_TOKENS)]
        return np.lexsort(self._alphabetical(np.array(keys))[::-1])

    def _alphabetical(self, ids: Ints) -> Ints:
        """Rank ids alphabetically: words in any case, then punctuation, then a text's edge."""
        used = np.flatnonzero(np.bincount(ids.ravel()))
        letters = pc.utf8_normalize(self.folding.in_lower_case.take(used), "NFD")
        ranks = np.zeros(len(self.stream.spellings), np.int32)
        ranks[used] = pc.rank(letters, tiebreaker="dense").to_numpy()
        ranks[~self.folding.is_word] += len(used)
        ranks[:FIRST_TOKEN] = 2 * len(used) + 1
        return ranks[ids]

    def in_compounds(self) -> list[tuple[str, int]]:
        """Count the compounds that the search skips, such as “sister-in-law” for “sister”."""
        words = [each.phrase for each in self.by_choice if each.phrase.isalnum()]
        if not (word := "|".join(words)):
            return []
        joint = r"[^\pL\pN\pM]"
        inside = f"{joint}(?:{word})(?:{joint}|$)|^(?:{word}){joint}"
        holds_it = pc.match_substring_regex(
            self.stream.spellings, inside, ignore_case=not self.match_case
        )
        ids = np.flatnonzero(holds_it)
        ids = np.setdiff1d(ids, [*range(FIRST_TOKEN), *np.unique(self.stream.ids[self.starts])])
        return list(zip(self.stream.spell(ids), self.stream.frequencies[ids].tolist(), strict=True))

    @property
    def shared_parts(self) -> tuple[object, ...]:
        return self.corpus, self.stream, self.folding

    @property
    def nbytes(self) -> int:
        own = (
            self.starts,
            self.ends,
            *(a for found in self.by_choice for a in found[1:]),
            *self.folding,
        )
        return int(self.corpus.nbytes + self.stream.nbytes + sum(each.nbytes for each in own))


@dataclass(frozen=True, eq=False)
class Index:
    """A corpus is searched by its words, or by its characters in a script without spaces."""

    corpus: Corpus
    stream: Stream
    folding: Folding

    @classmethod
    def of(cls, corpus: Corpus, cut: Cutter = training_stream) -> Index:
        stream = cut(corpus, Characters() if is_unspaced(corpus) else Words(), True)
        return cls(corpus, stream, folded(stream.spellings))

    @property
    def cache_key(self) -> Hashable:
        return self.stream.identity

    @property
    def shared_parts(self) -> tuple[object, ...]:
        return self.corpus, self.stream, self.folding


def concordance(corpus: Texts, query: str, match_case: bool = False) -> Hits:
    """Find every place where a word or phrase occurs."""
    return search(Index.of(as_corpus(corpus)), query, match_case)


def search(index: Index, query: str, match_case: bool = False) -> Hits:
    """Find the hits. Where two alternatives begin at one token, the longer is the hit."""
    check_text(query)
    corpus, stream, folding = index.corpus, index.stream, index.folding
    phrases = list(dict.fromkeys(filter(None, map(str.strip, query.split("|"))))) or ["|"]
    if len(phrases) > MAX_CHOICES:
        raise SettingsError(f"Search for at most {MAX_CHOICES} words or phrases at once.")
    by_choice = [_hits_of(index, phrase, match_case) for phrase in phrases]
    lengths = np.zeros(len(stream.ids), np.uint8)
    for found in by_choice:
        lengths[found.starts] = np.maximum(lengths[found.starts], found.lengths)
    every = np.flatnonzero(lengths > 0)
    starts = every[:MAX_HITS].copy()
    ends = starts + lengths[starts]
    return Hits(corpus, stream, folding, match_case, by_choice, len(every), starts, ends)


def _hits_of(index: Index, phrase: str, match_case: bool) -> Found:
    corpus, stream, folding = index.corpus, index.stream, index.folding
    patterns = stream.tokenizer.tokenize(re.sub(r"\*+", _ANY, phrase))
    if len(patterns) > (longest := LONGEST_PHRASE * stream.tokenizer.phrase_length // 5):
        raise SettingsError(f"Search for a phrase of at most {longest} tokens.")
    spellings = stream.spellings if match_case else folding.in_lower_case
    fits = [
        _fitting(spellings, folding, each if match_case else lowered(each)) for each in patterns
    ]
    is_italics = np.asarray(pc.equal(spellings, ITALICS)) & (not stream.tokenizer.keeps_spaces)

    def past_italics(positions: Ints, allowed: Flags) -> Ints:
        positions, is_passed = _following(corpus, stream, positions), is_italics & ~allowed
        for _ in range(2):  # one stretch can close, and the next open
            marks = np.flatnonzero(is_passed.take(stream.ids[positions]))
            positions[marks] = _following(corpus, stream, positions[marks])
        return positions

    starts, lasts = find_phrase(stream.ids, fits, past_italics)
    return Found(phrase, starts, (lasts - starts + 1).astype(np.uint8))


def _following(corpus: Corpus, stream: Stream, positions: Ints) -> Ints:
    """Return the next positions, across a file's sentences: an abbreviation can pass for an end."""
    following = positions + 1
    if corpus.unit == "sentence":
        ends = np.flatnonzero(stream.ids[following] == END)
        ends = ends[~np.isin(following[ends] + 1, stream.starts[corpus.files()[1]])]
        following[ends] += MARKERS_PER_TEXT
    return following


def _fitting(spellings: pa.Array, folding: Folding, pattern: str) -> Flags:
    """Say which ids match the pattern. `*` alone matches any word, but no punctuation."""
    if pattern == _ANY:
        return folding.is_word
    like = re.sub(r"[\\%_]", r"\\\g<0>", pattern).replace(_ANY, "%")
    fits = np.array(pc.match_like(spellings, like))
    fits[:FIRST_TOKEN] = False
    return fits


def example_query(index: Index) -> str:
    """Return the commonest name (a word never seen in lower case), or else the commonest word."""
    stream, folding = index.stream, index.folding
    ids = np.flatnonzero(folding.is_word)[:_NAMES_LOOKED_AT]
    alone = ids[np.bincount(folding.word_of)[folding.word_of[ids]] == 1]
    names = (word for word in stream.spell(alone) if len(word) > 3 and word.istitle())
    return next(names, stream.spell(np.append(ids, FIRST_TOKEN)[:1])[0])
