"""The models written the plain way, with dictionaries, for the engine to be compared with."""

import random
from collections import Counter

from lm_core import (
    AbsoluteDiscounting,
    AddK,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    WittenBell,
)

START, END, UNKNOWN = ("<s>",), ("</s>",), ("<unk>",)  # tuples, so that no text equals one


class Reference:
    def __init__(self, texts, order, smoothing, cutoff, rare, vocab_size, markers, **tokenizing):
        self.order, self.smoothing, self.markers = order, smoothing, markers
        self.tokenizing = tokenizing
        frequencies = Counter(token for text in texts for token in self.split(text))
        scored_markers = {"end": {END}, "both": {START, END}, "none": set()}[markers]
        self.known = {token for token, n in frequencies.items() if n > cutoff} | scored_markers
        sizes = {"auto": len(frequencies) + len(scored_markers) + 1, None: len(self.known) + 1}
        self.size = (sizes | {"closed": len(self.known)}).get(vocab_size, vocab_size)
        self.counts = Counter()
        for text in texts:
            tokens = self.marked(text)
            for first in range(len(tokens)):
                for last in range(first + 1, min(first + order, len(tokens)) + 1):
                    if rare == "pool" or UNKNOWN not in tokens[first:last]:
                        self.counts[tokens[first:last]] += 1
        if markers != "both":
            del self.counts[(START,)]
        if isinstance(smoothing, KneserNey):
            preceded = Counter(ngram[1:] for ngram in self.counts)
            for ngram in self.counts:
                if len(ngram) < order and ngram[0] != START:
                    self.counts[ngram] = max(preceded[ngram], 1)

    def split(self, text):
        text = text.replace("İ", "i").lower() if self.tokenizing["lowercase"] else text
        return list(text) if self.tokenizing["tokenizer"] == "characters" else text.split()

    def opening(self, text):
        return (START, *(token if token in self.known else UNKNOWN for token in self.split(text)))

    def marked(self, text):
        return self.opening(text) + (() if self.markers == "none" else (END,))

    def score(self, text):
        tokens = self.marked(text)
        first = 0 if self.markers == "both" else 1
        return [self.after(tokens[:at], tokens[at]) for at in range(first, len(tokens))]

    def after(self, opening, token):
        if token == UNKNOWN and self.size == len(self.known):
            return 0
        return self.probability(opening[max(len(opening) - self.order + 1, 0) :], token)

    def probability(self, history, token):
        method, size = self.smoothing, self.size
        followers = [n for ngram, n in self.counts.items() if ngram[:-1] == history]
        count, total = self.counts[(*history, token)], sum(followers)
        share = 1 / (size - len(self.known)) if token == UNKNOWN else 1
        if isinstance(method, MaximumLikelihood):
            return share * count / total if total else 0
        if isinstance(method, AddK):
            return (share * count + method.k) / (total + method.k * size)
        lower = self.probability(history[1:], token) if history else 1 / size
        if not total:
            return lower
        if isinstance(method, Interpolation | WittenBell):
            weight = total / (total + len(followers))
            if isinstance(method, Interpolation):
                weight = method.lambdas[len(history)]
            return weight * share * count / total + (1 - weight) * lower
        discounts = self.discounts(len(history) + 1)
        taken = sum(discounts[min(n, 3)] for n in followers)
        return (share * (count - discounts[min(count, 3)]) + taken * lower) / total

    def discounts(self, order):
        if isinstance(self.smoothing, AbsoluteDiscounting):
            return [0, *[self.smoothing.d] * 3]
        t = Counter(n for ngram, n in self.counts.items() if len(ngram) == order)
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            discounts = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if all(0 < d <= k for k, d in enumerate(discounts, 1)):
                return [0, *discounts]
        return [0, 0.5, 1, 1.5]


def random_texts(rng, number, words="a a a a b b b c c A d e f g h i é <unk> x</s>"):
    return [" ".join(rng.choices(words.split(), k=rng.randint(1, 7))) for _ in range(number)]


def random_case(seed):
    """A tiny corpus, valid options for `train`, and texts to score."""
    rng = random.Random(seed)
    order = rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 10])
    methods = [
        MaximumLikelihood(),
        AddK(rng.choice([1, 0.01, 3])),
        Interpolation([rng.choice([0, 0.3, 0.6, 0.95, 1]) for _ in range(order)]),
        WittenBell(),
        AbsoluteDiscounting(rng.choice([0.2, 0.75, 1])),
        KneserNey(),
        KneserNey(),
    ]
    cutoff = rng.choice([0, 0, 0, 1, 2, 4, 1000])
    options = {
        "tokenizer": rng.choice(["whitespace", "whitespace", "characters"]),
        "lowercase": rng.random() < 0.3,
        "order": order,
        "smoothing": rng.choice(methods),
        "cutoff": cutoff,
        "rare": rng.choice(["drop", "pool"]),
        "vocab_size": rng.choice(["auto", None, 40, 10**6, None if cutoff else "closed"]),
        "markers": rng.choice(["end", "end", "both", "none"]),
    }
    texts = random_texts(rng, rng.choice([1, 3, 8, 25]))
    return texts, options, [texts[0], *random_texts(rng, 2), "a new b"]
