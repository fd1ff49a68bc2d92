"""Memorisation shows as stretches of a sample that stand word for word in the training text."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.analysis.matching.phrases import find_hashes, window_hashes
from lm_core.analysis.quoting import quoted
from lm_core.base.arrays import Floats, Ints
from lm_core.models import Sample
from lm_core.models.ngram import Model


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
    """Return a run length that is too long for coincidence, but no longer than a typical text."""
    stream = model.counts.stream
    typical = len(stream.ids) // (len(stream.starts) - 1) - 1
    return max(min(model.tokenizer.phrase_length, typical), 2)


def mark_copies(model: Model, samples: Sequence[Sample], shortest: int) -> list[MarkedSample]:
    """Return each sample in pieces, with the sources of the pieces that are copied."""
    if not samples:
        return []
    stream, prompt = model.counts.stream, samples[0].prompt
    opening = stream.find(prompt)
    texts = [np.concatenate((opening, sample.ids)) for sample in samples]
    found = [
        [span for span in spans if span.last > len(prompt)]
        for spans in copied_spans(model, texts, shortest)
    ]
    sources, marked = _sources(model, [span for spans in found for span in spans]), []
    for sample, spans in zip(samples, found, strict=True):
        copied = sum(span.last - max(span.first, len(prompt)) for span in spans)
        share = copied / max(len(sample.ids), 1)
        own_sources = list(islice(sources, len(spans)))
        marked.append(MarkedSample(_pieces(model, sample, spans), own_sources, share))
    return marked


def _sources(model: Model, spans: list[Span]) -> Iterator[tuple[int, str]]:
    firsts = np.array([span.source for span in spans], int)
    lasts = firsts + np.array([span.last - span.first for span in spans], int)
    lines = map("".join, quoted(model.training, model.counts.stream, firsts, lasts))
    return zip((model.counts.stream.text_at(firsts) + 1).tolist(), lines, strict=True)


def _pieces(model: Model, sample: Sample, spans: list[Span]) -> list[Piece]:
    starts, ends = (edges.tolist() for edges in model.tokenizer.spans(sample.typed_prompt))
    end = len(sample.typed_prompt)
    for piece in model.pieces(sample.typed_prompt, sample.ids)[1:]:
        starts.append(end + len(piece) - len(piece.removeprefix(model.tokenizer.separator)))
        ends.append(end := end + len(piece))
    # The space before a span is not marked, so that two spans stay apart.
    copies = [range(starts[span.first], ends[span.last - 1]) for span in spans]
    edges = (edge for copy in copies for edge in (copy.start, copy.stop))
    return [
        Piece(
            sample.text[first:last],
            any(first in copy for copy in copies),
            first < len(sample.typed_prompt),
        )
        for first, last in pairwise(sorted({0, len(sample.typed_prompt), end, *edges}))
    ]


def copied_spans(model: Model, samples: Sequence[Ints], shortest: int) -> list[list[Span]]:
    """Return, for each sample, spans that cover every copied run of `shortest` tokens or more.

    A shorter sample is copied if it is a whole training text.
    """
    training = model.counts.stream.ids
    hashes = [window_hashes(ids, shortest) for ids in samples]
    wanted = np.unique(np.concatenate(hashes))
    found, positions = find_hashes(training, wanted, shortest)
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
    """Map each wanted length to the first positions of the training texts of that length."""
    starts, lengths = model.counts.stream.starts, model.counts.stream.text_lengths()
    return {length: starts[:-1][lengths == length] + 1 for length in wanted}


def copied_shares(model: Model, groups: Sequence[Sequence[Ints]], shortest: int) -> Floats:
    """Return the copied share of each group of samples, in one pass over the training text."""
    spans = iter(copied_spans(model, [ids for group in groups for ids in group], shortest))
    copied = [sum(s.last - s.first for _ in group for s in next(spans)) for group in groups]
    return np.array([n / max(sum(map(len, g)), 1) for n, g in zip(copied, groups, strict=True)])


def _longest_match(training: Ints, candidates: Ints, ids: Ints) -> tuple[int, int]:
    """Return the first candidate position that matches the most of `ids`, and how many that is."""
    for length, token in enumerate(ids.tolist()):
        matching = candidates[training[candidates + length] == token]
        if not len(matching):
            return int(candidates[0]), length
        candidates = matching
    return int(candidates[0]), len(ids)
