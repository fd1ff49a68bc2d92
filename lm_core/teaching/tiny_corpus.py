"""A handful of short texts from any corpus: few enough to count by hand."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from random import Random
from statistics import median

from lm_core.base.errors import CorpusError
from lm_core.teaching.browsing import browse
from lm_core.text.corpus import Corpus
from lm_core.tokens import Characters, Words

Text = tuple[str, ...]
TEXTS = 4
SHORTEST, LONGEST = 3, 7  # tokens in a text
LONGEST_WORD = 14  # characters that fit in a table's heading
CANDIDATES = 600
ATTEMPTS = 4


def tiny_corpus(corpus: Corpus, rng: Random) -> tuple[tuple[Text, ...], str]:
    """Lower-case phrases without punctuation, and what their tokens are: words or characters."""
    browsed = [tokens for _, tokens in browse(corpus, rng, Words(lowercase=True))]
    phrases = [
        tuple(run) for text in browsed for is_word, run in groupby(text, _is_word) if is_word
    ]
    candidates = {
        Words.unit: [phrase for phrase in phrases if max(map(len, phrase)) <= LONGEST_WORD],
        Characters.unit: [tuple(word) for phrase in phrases for word in phrase],
    }
    if median(map(len, browsed)) <= 1:  # a list of names has no word bigrams to count
        del candidates[Words.unit]
    for unit, texts in candidates.items():
        short = _short(texts)
        if len(short) >= 2:
            short = rng.sample(short, min(len(short), CANDIDATES))
            groups = [_gather(first, short) for first in short[:ATTEMPTS]]
            return tuple(max(groups, key=_overlap)), unit
    raise CorpusError(
        "This corpus has too few words for a worksheet. Give at least two different short "
        "sentences or names, such as “the cat sat” and “the dog sat”."
    )


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _short(texts: list[Text]) -> list[Text]:
    """The distinct short texts; where they are too few, pieces of the others too."""
    whole = list(dict.fromkeys(text for text in texts if SHORTEST <= len(text) <= LONGEST))
    if len(whole) >= TEXTS:
        return whole
    pieces = (text[at : at + LONGEST] for text in texts for at in range(0, len(text), LONGEST))
    return list(dict.fromkeys(piece for piece in pieces if len(piece) > 1))


def _gather(first: Text, candidates: list[Text]) -> list[Text]:
    """The first text and those most like it, so that the counts are not all 1."""
    chosen = [first]
    while len(chosen) < min(TEXTS, len(candidates)):
        seen = _ngrams(chosen)
        others = (text for text in candidates if text not in chosen)
        chosen.append(max(others, key=lambda text: _share_seen(text, seen)))
    return chosen


def _ngrams(texts: Iterable[Text]) -> set[Text]:
    return {ngram for text in texts for ngram in (*zip(text), *pairwise(text))}


def _share_seen(text: Text, seen: set[Text]) -> float:
    own = _ngrams([text])
    return len(own & seen) / len(own)


def _overlap(texts: list[Text]) -> float:
    """In how many of the texts an n-gram occurs, on average."""
    return sum(len(_ngrams([text])) for text in texts) / len(_ngrams(texts))
