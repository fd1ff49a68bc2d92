"""Start's model predicts what followed the longest context in the corpus, ignoring letter case.

These are the probabilities of `Interpolation(1)`, read straight from the text, so that each one
comes with the places where it happened and a new sentence needs no counting.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core import Corpus, LanguageModel
from lm_core.analysis.matching import find_phrase, folded
from lm_core.base.arrays import Floats, Ints
from lm_core.tokens import END, FIRST_TOKEN, START, Stream, Tokenizer, Vocabulary
from pages.server import streams

SHORTEST_PROMPT = SHORTEST_RECITAL = 2


class Followers(NamedTuple):
    used: Ints  # the longest end of the history that the model sees and the corpus has
    times: Ints  # how often each word followed that, by id
    by_spelling: Ints  # the same before letter case is merged


@dataclass(frozen=True, eq=False)
class LongestMatch(LanguageModel):
    """This model backs off to the longest context that occurs in the corpus.

    A word has the id of its commonest spelling. A position is an index into the token stream.
    """

    corpus: Corpus  # the taught sentences come last
    words: Vocabulary  # in lower case; a word's rarer spellings have none
    spelt: Vocabulary  # as the corpus has them, with the same ids
    word_of: Ints  # by id
    word_at: Ints  # by position
    first_taught: int  # the position at which those sentences begin
    context_length: int = 2
    _found: dict[bytes, Followers] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, corpus: Corpus, tokenizer: Tokenizer, taught: Sequence[str] = ()) -> LongestMatch:
        texts = corpus.texts
        if taught:
            texts = pa.concat_arrays([texts, Corpus.from_texts(taught).texts])
        has_files = len(corpus.readings) > 1 and "file" in corpus.labels
        files = {"file": corpus.labels["file"]} if has_files else {}
        whole = Corpus(texts, corpus.name, files, corpus.readings)
        stream = streams.stream(whole, tokenizer, True)
        in_lower_case, word_of, _ = folded(stream.spellings)
        spelt, known = Vocabulary.of(stream), np.append(END, np.unique(word_of[FIRST_TOKEN:]))
        words = replace(
            spelt,
            tokenizer=replace(tokenizer, lowercase=True),
            spellings=pc.if_else(word_of == np.arange(len(word_of)), in_lower_case, None),
            known_ids=known,
            size=len(known) + 1,
        )
        word_at = word_of.astype(stream.ids.dtype).take(stream.ids)
        return cls(whole, words, spelt, word_of, word_at, int(stream.starts[len(corpus)]))

    def with_context(self, length: int) -> LongestMatch:
        return replace(self, context_length=length)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.words

    @property
    def context(self) -> int:
        return self.context_length

    @property
    def training(self) -> Corpus:
        return self.corpus

    @property
    def stream(self) -> Stream:
        return self.spelt.training

    def next_probabilities(self, history: Ints) -> Floats:
        counts = self.followers(history).times
        probabilities: Floats = counts / counts.sum()
        return probabilities

    def followers(self, history: Ints) -> Followers:
        used = np.asarray(history[max(len(history) - self.context, 0) :], np.int64)
        if (key := used.tobytes()) not in self._found:
            while len(used) and not len(after := self._after(used)):
                used = used[1:]
            by_spelling = np.append(0, self.stream.frequencies[START + 1 :])
            if len(used):
                by_spelling = np.bincount(self.stream.ids[after], minlength=len(self.word_of))
            counts = np.bincount(self.word_of, by_spelling, len(self.word_of)).astype(int)
            self._found.clear()  # the bars ask several times about one history
            self._found[key] = Followers(used, counts, by_spelling)
        return self._found[key]

    def _after(self, phrase: Ints, first: int = 0) -> Ints:
        return first + find_phrase(self.word_at[first:], phrase.tolist())[1] + 1

    def label(self, history: Ints, word: int) -> str:
        """Return the word as it is most often spelt after this history."""
        spellings = np.flatnonzero(self.word_of == word)
        commonest = spellings[self.followers(history).by_spelling[spellings].argmax()]
        return str(self.stream.labels(np.array([commonest]))[0])

    def positions(self, history: Ints, word: int) -> Ints:
        """Return each place where the word followed the context."""
        return self._after(np.append(self.followers(history).used, word)) - 1

    def taught_words(self, history: Ints) -> set[int]:
        """Return the words that followed the context in a taught sentence."""
        used = self.followers(history).used
        return set(self.word_at[self._after(used, self.first_taught)].tolist() if len(used) else ())

    def source(self, position: int) -> str | None:
        """Return the name of a position's file or book, or None for a taught sentence."""
        if position >= self.first_taught:
            return None
        files = self.corpus.labels.get("file")
        return str(files[self.stream.text_at(np.array(position))]) if files else self.corpus.name

    def prompt_for(self, sentence: str, contexts: range) -> tuple[str, int]:
        """Return the shortest prompt and context length likely to reproduce a taught sentence.

        The prompt is at most half of the sentence, unless the corpus would then lead it astray.
        """
        ids, (_, ends) = self.words.opening(self.tokenize(sentence)), self.tokenizer.spans(sentence)
        shortest = min(SHORTEST_PROMPT, len(ends) - 1)
        lengths = range(shortest, max(shortest, len(ends) - SHORTEST_RECITAL) + 1)
        half = max(shortest, len(ends) // 2)
        probabilities = cache(lambda context: self.with_context(context).probabilities(ids))

        def chance(option: tuple[int, int]) -> float:
            context, length = option
            return float(prod(probabilities(context)[length + 1 :]))

        options = sorted(product(contexts, lengths), key=lambda option: option[1] > half)
        likely = (option for option in options if chance(option) > 0.5)
        context, length = next(likely, None) or max(options, key=chance)
        return sentence[: ends[length - 1]] if length else "", context

    @property
    def shared_parts(self) -> tuple[Corpus, Stream]:
        return self.corpus, self.stream

    @property
    def nbytes(self) -> int:
        own = self.words.spellings, self.word_of, self.word_at
        return int(self.corpus.nbytes + self.stream.nbytes + sum(each.nbytes for each in own))
