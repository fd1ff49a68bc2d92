"""The plainest prediction: what followed the longest context that the corpus has, in any case.

These are the probabilities of `Interpolation(1)`, read straight from the text, so that each one
comes with the places where it happened.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lm_core.analysis.folding import folded
from lm_core.analysis.runs import starts_of
from lm_core.analysis.samples import last_text
from lm_core.base.arrays import Floats, Ints
from lm_core.base.strings import lowered
from lm_core.models import Shaping
from lm_core.text import Corpus
from lm_core.tokens import START, Tokenizer, Vocabulary
from lm_core.tokens.lexicon import Lexicon
from lm_core.tokens.stream import Stream
from pages.server import streams

SHORTEST_CUE = SHORTEST_RECITAL = 2


class Prediction(NamedTuple):
    seen: Ints  # the end of the history that the model may look at
    used: Ints  # the end of that which the corpus has
    words: Ints  # all that followed it, commonest first
    times: Ints  # how often each one did
    by_id: Ints  # how often each of their spellings did

    def chances(self, temperature: float) -> Floats:
        weights, _ = Shaping(temperature).apply(
            self.times / self.times[0], np.ones_like(self.times)
        )
        chances: Floats = weights / weights.sum()
        return chances


@dataclass(frozen=True, eq=False)
class Predictor:
    """A word is the id of a token's commonest spelling. A position is a place in the stream."""

    corpus: Corpus  # the taught sentences come last
    vocabulary: Vocabulary
    first_taught: int  # the position at which they begin
    in_lower_case: Lexicon
    labels: pa.Array  # by id
    word_of: Ints  # by id
    words: Ints  # by position

    @property
    def stream(self) -> Stream:
        return self.vocabulary.training

    def history(self, prompt: str, written: Sequence[int]) -> Ints:
        """The words of the text in progress: a prompt, and then the tokens at these positions."""
        tokens = map(lowered, self.stream.tokenizer.tokenize(prompt))
        typed = self.word_of[self.in_lower_case.find(list(tokens))]
        return last_text(np.concatenate((typed, self.words[list(written)])))

    def predict(self, history: Ints, context: int) -> Prediction:
        seen = used = history[max(len(history) - context, 0) :]
        while len(used) and not len(starts := starts_of(self.words, used)):
            used = used[1:]
        if len(used):
            by_id = np.bincount(self.stream.ids[starts + len(used)], minlength=len(self.word_of))
        else:
            by_id = np.append(0, self.stream.frequencies[START + 1 :])
        counts = np.bincount(self.word_of, by_id).astype(int)
        words = np.flatnonzero(counts)
        words = words[np.argsort(-counts[words], kind="stable")]
        return Prediction(seen, used, words, counts[words], by_id)

    def label(self, prediction: Prediction, word: int) -> str:
        """The word as it is most often spelt after this context."""
        spellings = np.flatnonzero(self.word_of == word)
        return str(self.labels[spellings[prediction.by_id[spellings].argmax()]])

    def positions(self, prediction: Prediction, word: int) -> Ints:
        """Each place where the word followed the context."""
        return starts_of(self.words, np.append(prediction.used, word)) + len(prediction.used)

    def taught_words(self, prediction: Prediction) -> set[int]:
        """The words that followed the context in a taught sentence."""
        taught, used = self.words[self.first_taught :], prediction.used
        if len(taught) == 1 or not len(used):
            return set()
        return set(taught[starts_of(taught, used) + len(used)].tolist())

    def draw(self, prediction: Prediction, temperature: float, rng: np.random.Generator) -> int:
        """The position of a word that is drawn by its chance."""
        word = rng.choice(prediction.words, p=prediction.chances(temperature))
        return int(rng.choice(self.positions(prediction, word)))

    def cue(self, sentence: str, contexts: range) -> tuple[str, int]:
        """The least context, and opening, with which a taught sentence probably comes back.

        The opening is at most half of it, unless the corpus would then lead it astray.
        """
        history, (_, ends) = self.history(sentence, []), self.stream.tokenizer.spans(sentence)
        shortest = min(SHORTEST_CUE, len(ends) - 1)
        lengths = range(shortest, max(shortest, len(ends) - SHORTEST_RECITAL) + 1)
        half = max(shortest, len(ends) // 2)

        @cache
        def chance_of_next(length: int, context: int) -> float:
            prediction = self.predict(history[: length + 1], context)
            return float(prediction.chances(1)[prediction.words == history[length + 1]].sum())

        def chance(cue: tuple[int, int]) -> float:
            context, length = cue
            return prod(chance_of_next(each, context) for each in range(length, len(ends)))

        cues = sorted(product(contexts, lengths), key=lambda cue: cue[1] > half)
        context, length = next((c for c in cues if chance(c) > 0.5), None) or max(cues, key=chance)
        return sentence[: ends[length - 1]] if length else "", context

    def source(self, position: int) -> str | None:
        """The name of the file or book; None for a taught sentence."""
        if position >= self.first_taught:
            return None
        files = self.corpus.labels.get("file")
        return str(files[self.stream.text_at(np.array(position))]) if files else self.corpus.name

    @property
    def shared_parts(self) -> tuple[Corpus, Stream]:
        return self.corpus, self.stream

    @property
    def nbytes(self) -> int:
        own = self.in_lower_case.spellings.nbytes + self.word_of.nbytes + self.words.nbytes
        return int(self.corpus.nbytes + self.stream.nbytes + self.labels.nbytes + own)


def predictor(corpus: Corpus, tokenizer: Tokenizer, taught: Sequence[str] = ()) -> Predictor:
    texts = (
        pa.concat_arrays([corpus.texts, Corpus.from_texts(taught).texts])
        if taught
        else corpus.texts
    )
    files = (
        {"file": corpus.labels["file"]}
        if len(corpus.readings) > 1 and "file" in corpus.labels
        else {}
    )
    whole = Corpus(texts, corpus.name, files, corpus.readings)
    stream = streams.stream(whole, tokenizer, end_marker=True)
    in_lower_case, word_of, _ = folded(stream.spellings)
    words = word_of.astype(stream.ids.dtype).take(stream.ids)
    first_taught = int(stream.starts[len(corpus)])
    lexicon, labels = (
        Lexicon(stream.tokenizer, in_lower_case),
        stream.labels(np.arange(len(word_of))),
    )
    return Predictor(whole, Vocabulary.of(stream), first_taught, lexicon, labels, word_of, words)
