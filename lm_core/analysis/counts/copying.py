"""The stretches of samples that stand word for word in the training text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lm_core.analysis.counts.ngrams import spans_as_text, surroundings
from lm_core.analysis.runs import occurrences, window_hashes
from lm_core.base.arrays import Floats, Ints
from lm_core.models import Sample
from lm_core.models.generation import UNKNOWN_PLACEHOLDER
from lm_core.models.ngram import Model
from lm_core.tokens import UNKNOWN


class Span(NamedTuple):
    first: int
    last: int
    source: int  # where the span starts in the training stream


class Piece(NamedTuple):
    text: str
    is_copied: bool
    is_prompt: bool


class MarkedSample(NamedTuple):
    pieces: list[Piece]
    sources: list[tuple[int, str]]  # each span's training text: its number, and the line around it
    share: float  # of the drawn tokens


class Copying(NamedTuple):
    shortest: int
    by_order: pd.DataFrame  # order, and the copied share when smoothed and unsmoothed


def usual_shortest(model: Model) -> int:
    """A run long enough to be no coincidence, but no longer than a typical text."""
    stream = model.counts.stream
    typical = len(stream.ids) // (len(stream.starts) - 1) - 1
    return max(min(model.tokenizer.phrase_length, typical), 2)


def mark_copies(model: Model, samples: Sequence[Sample], shortest: int) -> list[MarkedSample]:
    """Each sample in pieces, with the sources of those that are copied."""
    stream, prompt = model.counts.stream, samples[0].prompt
    opening, marked = stream.find(prompt), []
    texts = [np.concatenate((opening, sample.ids)) for sample in samples]
    for sample, found in zip(samples, copied_spans(model, texts, shortest), strict=True):
        spans = [span for span in found if span.last > len(prompt)]
        firsts = np.array([span.source for span in spans], int)
        lasts = firsts + np.array([span.last - span.first for span in spans], int)
        lines = spans_as_text(model, *surroundings(model, firsts, lasts))
        sources = list(zip((stream.text_at(firsts) + 1).tolist(), lines, strict=True))
        copied = sum(span.last - max(span.first, len(prompt)) for span in spans)
        share = copied / max(len(sample.ids), 1)
        marked.append(MarkedSample(_pieces(model, sample, spans), sources, share))
    return marked


def _pieces(model: Model, sample: Sample, spans: list[Span]) -> list[Piece]:
    drawn = zip(sample.ids, model.vocabulary.spell(sample.ids), strict=True)
    tokens = [*sample.prompt, *(UNKNOWN_PLACEHOLDER if i == UNKNOWN else t for i, t in drawn)]
    places, ends = np.arange(len(tokens)), np.array([0, len(tokens)])
    spaced = model.tokenizer.spaces_before(pa.array(tokens, pa.large_string()), places, ends)
    spelt = [f" {token}" if space else token for token, space in zip(tokens, spaced, strict=True)]
    cuts = {0, len(sample.prompt), len(tokens), *(edge for span in spans for edge in span[:2])}
    pieces = []
    for first, last in pairwise(sorted(cuts)):
        if spaced[first]:  # unmarked, so that two spans stay apart
            pieces.append(Piece(" ", False, False))
        is_copied = any(span.first <= first < span.last for span in spans)
        text = tokens[first] + "".join(spelt[first + 1 : last])
        pieces.append(Piece(text, is_copied, first < len(sample.prompt)))
    return pieces


def copied_spans(model: Model, samples: Sequence[Ints], shortest: int) -> list[list[Span]]:
    """For each sample, spans that together cover every copied run of `shortest` tokens or more.

    A shorter sample is copied if it is a whole training text.
    """
    training = model.counts.stream.ids
    hashes = [window_hashes(ids, shortest) for ids in samples]
    wanted = np.unique(np.concatenate(hashes))
    found, positions = occurrences(training, wanted, shortest)
    spans, short_texts = [], _texts_by_length(model, {len(i) for i in samples if len(i) < shortest})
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
        if len(candidates := short_texts.get(len(ids), ids[:0])):
            source, length = _longest_match(training, candidates, ids)
            if length == len(ids):
                own.append(Span(0, length, source))
        spans.append(own)
    return spans


def _texts_by_length(model: Model, wanted: set[int]) -> dict[int, Ints]:
    """Where the training texts with each of these numbers of tokens have their first one."""
    starts = model.counts.stream.starts
    lengths = np.diff(starts) - (1 if model.settings.markers == "none" else 2)
    return {length: starts[:-1][lengths == length] + 1 for length in wanted}


def copied_shares(model: Model, groups: Sequence[Sequence[Ints]], shortest: int) -> Floats:
    """The copied share of each group of samples, in one pass over the training text."""
    spans = iter(copied_spans(model, [ids for group in groups for ids in group], shortest))
    copied = [sum(s.last - s.first for _ in group for s in next(spans)) for group in groups]
    return np.array([n / max(sum(map(len, g)), 1) for n, g in zip(copied, groups, strict=True)])


def _longest_match(training: Ints, candidates: Ints, ids: Ints) -> tuple[int, int]:
    """The first candidate position that matches the most of `ids`, and how many that is."""
    for length, token in enumerate(ids.tolist()):
        matching = candidates[training[candidates + length] == token]
        if not len(matching):
            return int(candidates[0]), length
        candidates = matching
    return int(candidates[0]), len(ids)
