"""The models written the plain way, with dictionaries, for the engine to be compared with."""

import math
import random
from collections import Counter
from itertools import pairwise

import regex

from lm_core import (
    AbsoluteDiscounting,
    AddK,
    Corpus,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    WittenBell,
)

START, END, UNKNOWN = ("<s>",), ("</s>",), ("<unk>",)  # tuples, so that no text equals one

GPT2_PIECE = regex.compile(
    r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
)


class PlainBytePairs:
    """Counts everything again for each merge. Tokens are numbers, and `tokens` has their bytes."""

    def __init__(self, texts, merges):
        self.tokens, self.merges = [bytes([byte]) for byte in range(256)], []
        pieces = [piece for text in texts for piece in self.pieces(text)]
        while (
            len(self.merges) < merges and (ranked := self.ranked_pairs(pieces)) and ranked[0][2] > 1
        ):
            left, right, _ = ranked[0]
            pieces = [self.merged(piece, left, right, len(self.tokens)) for piece in pieces]
            self.merges.append(ranked[0])
            self.tokens.append(self.tokens[left] + self.tokens[right])
        self.pairs_left = self.ranked_pairs(pieces)

    @staticmethod
    def pieces(text):
        return [list(piece.encode()) for piece in GPT2_PIECE.findall(text)]

    @staticmethod
    def ranked_pairs(pieces):
        counts = Counter(pair for piece in pieces for pair in pairwise(piece))
        return sorted(((*pair, n) for pair, n in counts.items()), key=lambda row: (-row[2], row))

    @staticmethod
    def merged(piece, left, right, token):
        result = []
        for own in piece:
            if result[-1:] == [left] and own == right:
                result[-1] = token
            else:
                result.append(own)
        return result

    def numbers(self, text):
        pieces = self.pieces(text)
        for token, (left, right, _) in enumerate(self.merges, start=256):
            pieces = [self.merged(piece, left, right, token) for piece in pieces]
        return [token for piece in pieces for token in piece]

    def spell(self, numbers):
        return [self.tokens[number].decode("utf-8", "backslashreplace") for number in numbers]


class Reference:
    def __init__(self, texts, order, smoothing, cutoff, rare, vocab_size, markers, **tokenizing):
        self.order, self.smoothing, self.markers = order, smoothing, markers
        self.tokenizing, self.byte_pairs = tokenizing, None
        if tokenizing["tokenizer"] == "bpe":
            self.byte_pairs = PlainBytePairs(map(self.cased, texts), tokenizing["merges"])
        frequencies = Counter(token for text in texts for token in self.split(text))
        scored_markers = {"end": {END}, "both": {START, END}, "none": set()}[markers]
        self.known = {token for token, n in frequencies.items() if n > cutoff} | scored_markers
        sizes = {"auto": len(frequencies) + len(scored_markers) + 1, None: len(self.known) + 1}
        self.size = (sizes | {"closed": len(self.known)}).get(vocab_size, vocab_size)
        if self.byte_pairs:
            self.known |= set(self.byte_pairs.spell(range(len(self.byte_pairs.tokens))))
            self.size = len(self.known)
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

    def cased(self, text):
        return text.replace("İ", "i").lower() if self.tokenizing["lowercase"] else text

    def split(self, text):
        text = self.cased(text)
        if self.byte_pairs:
            return self.byte_pairs.spell(self.byte_pairs.numbers(text))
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


def plain_bits(trainings, texts, **options):
    """For each text, its −log₂ P under each name's model, with V the union of their tokens + 1."""
    everything = [text for own in trainings.values() for text in own]
    size = Reference(everything, **options | {"order": 1, "vocab_size": "auto"}).size
    models = {
        name: Reference(own, **options | {"vocab_size": size}) for name, own in trainings.items()
    }
    return [
        {
            name: sum(-math.log2(p) if p else math.inf for p in model.score(text))
            for name, model in models.items()
        }
        for text in texts
    ]


def plain_unigram_bits(trainings, texts):
    """The same for the default λ, from lists of tokens, and quick enough for novels."""
    counts = {
        name: Counter(token for tokens in own for token in (*tokens, END))
        for name, own in trainings.items()
    }
    size = len(set().union(*counts.values())) + 1
    totals = {name: own.total() for name, own in counts.items()}
    return [
        {
            name: -sum(math.log2(0.95 * own[t] / totals[name] + 0.05 / size) for t in (*text, END))
            for name, own in counts.items()
        }
        for text in texts
    ]


def plain_verdict(bits):
    best, second, *_ = sorted(bits, key=bits.get)
    return best if bits[second] - bits[best] > 1e-9 else None


def random_texts(rng, number, words="a a a a b b b c c A d e f g h i é <unk> x</s>"):
    return [" ".join(rng.choices(words.split(), k=rng.randint(1, 7))) for _ in range(number)]


def awkward_texts(rng, number):
    """Few enough parts for pairs to repeat and tie, with every case of GPT-2's pattern."""
    parts = [*"aaaabbst  ''\n\t1.é猫👍²\u00a0\u3000\x1c\x00\x85\\␣", "ll", "re", "'ve", "aaaaa"]
    parts += ["<s>", "</s>", "<unk>", "⟨s⟩", r"\xc3", "\u0301", "\ufffd"]
    parts = rng.sample(parts, rng.choice([3, 8, len(parts)]))
    texts = ("".join(rng.choices(parts, k=rng.randint(1, 40))) for _ in range(number))
    return Corpus.from_texts([*texts, "a"])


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
