"""The stretches of samples that stand word for word in the training text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lm_core.analysis.counts.ngrams import spans_as_text, surroundings
from lm_core.base.arrays import Floats, Ints
from lm_core.models import Sample
from lm_core.models.generation import UNKNOWN_PLACEHOLDER
from lm_core.models.ngram.model import Model
from lm_core.tokens import UNKNOWN, Words

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(44)
_BLOCK = 100_000


class Span(NamedTuple):
    first: int
    last: int
    source: int  # where the span starts in the training stream


class MarkedSample(NamedTuple):
    pieces: list[tuple[str, bool]]  # the sample's text, and whether each piece is copied
    sources: list[tuple[int, str]]  # each span's training text: its number, and the line around it
    share: float


def usual_shortest(model: Model) -> int:
    """A run long enough to be no coincidence, but no longer than a typical text."""
    stream = model.counts.stream
    typical = len(stream.ids) // (len(stream.starts) - 1) - 1
    return max(min(model.tokenizer.phrase_length, typical), 2)


def mark_copies(model: Model, samples: Sequence[Sample], shortest: int) -> list[MarkedSample]:
    """The drawn part of each sample as readable text, with its copied spans and their sources."""
    stream, drawn, marks = model.counts.stream, [sample.ids for sample in samples], []
    joiner = model.tokenizer if model.tokenizer.keeps_spaces else Words()
    for ids, spans in zip(drawn, copied_spans(model, drawn, shortest), strict=True):
        tokens = np.where(ids == UNKNOWN, UNKNOWN_PLACEHOLDER, np.array(stream.spell(ids), object))
        spaced = joiner.spaces_before(stream.spellings, ids, np.array([0, len(ids)]))
        cuts = sorted({0, len(ids), *(edge for span in spans for edge in span[:2])})
        pieces = []
        for first, last in pairwise(cuts):
            piece = "".join((" " if spaced[at] else "") + tokens[at] for at in range(first, last))
            gap = int(spaced[first])
            pieces += [(piece[:gap], False), (piece[gap:], (first, last) in {s[:2] for s in spans})]
        firsts = np.array([span.source for span in spans], int)
        lasts = firsts + np.array([span.last - span.first for span in spans], int)
        lines = spans_as_text(model, *surroundings(model, firsts, lasts))
        sources = list(zip((stream.text_at(firsts) + 1).tolist(), lines, strict=True))
        marks.append(MarkedSample(pieces, sources, copied_share([ids], [spans])))
    return marks


def copied_spans(model: Model, samples: Sequence[Ints], shortest: int) -> list[list[Span]]:
    """For each sample, spans that together cover every copied run of `shortest` tokens or more."""
    training = model.counts.stream.ids
    hashes = [_window_hashes(ids, shortest) for ids in samples]
    wanted = np.unique(np.concatenate(hashes))
    found, positions = _occurrences(training, wanted, shortest)
    spans = []
    for ids, windows in zip(samples, hashes, strict=True):
        firsts, lasts = found.searchsorted(windows), found.searchsorted(windows, "right")
        own: list[Span] = []
        for start in np.flatnonzero(lasts > firsts).tolist():
            covered = own[-1].last if own else 0
            if start + shortest <= covered:
                continue
            source, length = _longest_match(
                training, positions[firsts[start] : lasts[start]], ids[start:]
            )
            if length >= shortest:  # otherwise only the hashes agreed
                first = max(start, covered)
                own.append(Span(first, start + length, source + first - start))
        spans.append(own)
    return spans


def copied_share(samples: Sequence[Ints], spans: Sequence[Sequence[Span]]) -> float:
    copied = sum(span.last - span.first for own in spans for span in own)
    return copied / max(sum(map(len, samples)), 1)


def copied_shares(model: Model, groups: Sequence[Sequence[Ints]], shortest: int) -> Floats:
    """The copied share of each group of samples, in one pass over the training text."""
    spans = iter(copied_spans(model, [ids for group in groups for ids in group], shortest))
    return np.array([copied_share(group, [next(spans) for _ in group]) for group in groups])


def _window_hashes(ids: Ints, length: int) -> np.ndarray:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    wide = ids.astype(np.uint64)
    for place in range(length):
        hashes += wide[place : place + len(hashes)]
        hashes *= _MULTIPLIER
    return hashes


def _occurrences(training: Ints, wanted: np.ndarray, length: int) -> tuple[np.ndarray, Ints]:
    """The training windows that may have a wanted hash, sorted by hash, and their positions."""
    sieve = np.zeros(1 << (64 - int(_SIEVE_SHIFT)), bool)
    sieve[wanted >> _SIEVE_SHIFT] = True
    found, positions = [], []
    for first in range(0, len(training), _BLOCK):
        hashes = _window_hashes(training[first : first + _BLOCK + length - 1], length)
        hits = np.flatnonzero(sieve[hashes >> _SIEVE_SHIFT])
        found.append(hashes[hits])
        positions.append(first + hits)
    by_hash = np.argsort(np.concatenate(found), kind="stable")
    return np.concatenate(found)[by_hash], np.concatenate(positions)[by_hash]


def _longest_match(training: Ints, candidates: Ints, ids: Ints) -> tuple[int, int]:
    """The first candidate position that matches the most of `ids`, and how many that is."""
    for length, token in enumerate(ids.tolist()):
        matching = candidates[training[candidates + length] == token]
        if not len(matching):
            return int(candidates[0]), length
        candidates = matching
    return int(candidates[0]), len(ids)
