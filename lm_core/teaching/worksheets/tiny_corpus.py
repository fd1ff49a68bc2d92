"""This module picks a handful of short texts from any corpus, few enough to count by hand."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, pairwise
from random import Random
from statistics import median

from lm_core.base.errors import CorpusError
from lm_core.teaching.random_texts import sample_texts
from lm_core.teaching.worksheets.ngram_counts import Text
from lm_core.text.corpus import Corpus
from lm_core.tokens import Characters, Words

TEXTS, WORDS = 4, 5
SHORTEST, LONGEST = 3, 7  # tokens in a text
LONGEST_WORD = 14  # characters that fit in a table's heading
CANDIDATES, ATTEMPTS = 600, 4
FEWER_CANDIDATES, FEWER_ATTEMPTS = 120, 2
# Byte-pair encoding merges bytes, and only these letters are one byte each.
PLAIN_WORD = re.compile(f"[a-z]{{{SHORTEST},{LONGEST}}}")
STOCK_WORDS = "low lower lowest slow slower new newer newest renew wide wider widest west nest rest"


class TextPool:
    """A pool holds short texts to choose from."""

    def __init__(self, texts: Iterable[Text]) -> None:
        self.ngrams = {text: {*zip(text), *pairwise(text)} for text in texts}
        self.texts = list(self.ngrams)

    def choose_similar(self, number: int, rng: Random, varied: bool) -> tuple[Text, ...]:
        """Return texts that share tokens, so that the counts are not all 1.

        To be `varied`, it looks at few of them. The most alike of all are the same every time.
        """
        most, attempts = CANDIDATES, ATTEMPTS
        if varied:
            most = min(max(len(self.texts) // 2, number), FEWER_CANDIDATES)
            attempts = FEWER_ATTEMPTS
        candidates = rng.sample(self.texts, min(len(self.texts), most))
        groups = (self._gather(first, candidates, number) for first in candidates[:attempts])
        return tuple(max(groups, key=self._overlap))

    def _gather(self, first: Text, candidates: list[Text], number: int) -> list[Text]:
        chosen, seen = [first], set(self.ngrams[first])
        others = [(text, self.ngrams[text]) for text in candidates if text != first]
        while others and len(chosen) < number:
            shares_seen = [len(own & seen) / len(own) for _, own in others]
            text, own = others.pop(shares_seen.index(max(shares_seen)))
            chosen.append(text)
            seen |= own
        return chosen

    def _overlap(self, texts: list[Text]) -> float:
        """Return in how many of the texts an n-gram occurs, on average."""
        ngrams = [ngram for text in texts for ngram in self.ngrams[text]]
        return len(ngrams) / len(set(ngrams))


class CorpusSample:
    """A sample holds some phrases and words of a corpus, in lower case and without punctuation."""

    def __init__(self, corpus: Corpus, rng: Random) -> None:
        sampled = [tokens for _, tokens in sample_texts(corpus, rng, Words(lowercase=True))]
        phrases = [
            tuple(run) for text in sampled for is_word, run in groupby(text, _is_word) if is_word
        ]
        self.source = corpus.name
        self._words = [word for phrase in phrases for word in phrase]
        candidates = {
            Words.unit: (phrase for phrase in phrases if max(map(len, phrase)) <= LONGEST_WORD),
            Characters.unit: map(tuple, self._words),
        }
        if median(map(len, sampled)) <= 1:  # a list of names has no word bigrams to count
            del candidates[Words.unit]
        for unit, texts in candidates.items():
            if len(short := _short(list(texts))) >= 2:
                self.phrases, self.unit = TextPool(short), unit
                return
        raise CorpusError(
            "This corpus has too few words for a worksheet. Give at least two different short "
            "sentences or names, such as “the cat sat” and “the dog sat”."
        )

    @cached_property
    def words(self) -> TextPool:
        """Return the words to merge, spelt out, or stock words if too few use only a to z."""
        own = list(filter(PLAIN_WORD.fullmatch, dict.fromkeys(self._words)))
        return TextPool(map(tuple, own if len(own) > WORDS else STOCK_WORDS.split()))


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _short(texts: list[Text]) -> list[Text]:
    """Return the distinct short texts or, if they are too few, pieces of the others too."""
    whole = list(dict.fromkeys(text for text in texts if SHORTEST <= len(text) <= LONGEST))
    if len(whole) >= TEXTS:
        return whole
    pieces = (text[at : at + LONGEST] for text in texts for at in range(0, len(text), LONGEST))
    return list(dict.fromkeys(piece for piece in pieces if len(piece) > 1))
