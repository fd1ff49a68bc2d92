"""Example sentences and prompts come from the corpus at hand."""

from collections import Counter, defaultdict
from random import Random

import pyarrow.compute as pc

from lm_core.base.arrays import spread
from lm_core.text import Corpus
from pages.server.cache import cached

_LOOKED_AT, _LONGEST = 3000, 90
_SENTENCE_WORDS, _PROMPT_WORDS, _GOOD_CHOICE = 7, 3, 5


def _openings(corpus: Corpus) -> list[str]:
    texts = corpus.texts.take(spread(len(corpus), _LOOKED_AT))
    return [
        " ".join(text.split()) for text in pc.utf8_slice_codeunits(texts, 0, _LONGEST).to_pylist()
    ]


@cached
def example_sentences(corpus: Corpus) -> list[str]:
    """Return a short text of the corpus, the same text in a jumbled order, and another text."""

    def awkwardness(text: str) -> tuple[bool, bool, bool, int]:
        has_odd_marks = any(not (c.isalpha() or c in " .,、。") for c in text)
        is_sentence = text.endswith((".", "。")) and sum(map(str.isupper, text)) < 3
        length = abs(len(text.split()) - _SENTENCE_WORDS)
        return len(text) == _LONGEST, not is_sentence, has_odd_marks, length

    first, *others = sorted(dict.fromkeys(_openings(corpus)), key=awkwardness)
    between = " " if " " in first else ""
    body = first.rstrip(".!?。 ") or first
    pieces = body.split() if between else list(body)
    jumbled = between.join(Random(0).sample(pieces, len(pieces))) + first[len(body) :]
    return list(dict.fromkeys([first, jumbled, *others[:1]]))


@cached
def example_prompt(corpus: Corpus) -> str:
    """Return a common opening with varied continuations or, in unspaced text, its first letters."""
    followers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in (openings := _openings(corpus)):
        words = text.split()
        for length in range(1, min(_PROMPT_WORDS + 1, len(words))):
            if all(map(str.isalpha, words[:length])) and words[length].isalpha():
                followers[" ".join(words[:length])][words[length]] += 1
    if sum(" " in text for text in openings) < len(openings) / 2 or not followers:
        return Counter(text[:2] for text in openings).most_common(1)[0][0]

    def merit(opening: str) -> tuple[int, bool, int]:
        ways = followers[opening]
        return min(len(ways), _GOOD_CHOICE), " " in opening, max(ways.values())

    return max(followers, key=merit)
