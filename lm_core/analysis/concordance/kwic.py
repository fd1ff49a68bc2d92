"""KWIC (keyword in context) lines show a search's hits as they were written, and where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lm_core.analysis.concordance.searching import MARKERS_PER_TEXT, Hits
from lm_core.analysis.quoting import Quotation, quoted
from lm_core.base.arrays import Ints, offsets_of
from lm_core.text import Corpus, Upload
from lm_core.text.reading.line_numbers import NOT_FOUND, Origins, letters, origins
from lm_core.tokens import Stream

QUOTED_AT_ONCE = 20_000
PASSAGE_PHRASES, PASSAGE_CHARACTERS, PASSAGE_TEXTS = 16, 300, 3  # on each side
RUNNING_UNITS = "sentence", "line"  # whose neighbours belong to the same passage
SLICES = 40


class LineIndex(NamedTuple):
    origins: Origins
    letters_before: Ints  # for each position of the stream


def lines(hits: Hits, numbers: Ints, index: LineIndex | None = None) -> pd.DataFrame:
    """Return a KWIC row for each of these hits. `token` and `through` are its place in its file.

    With a `line_index`, `line` is its line there, where that is certain.
    """
    starts, ends = hits.starts[numbers], hits.ends[numbers]
    (names, _), file, file_starts = hits.corpus.files(), _file_at(hits, starts), _file_starts(hits)
    before = _tokens_before(hits, starts) - file_starts[file]
    places = {
        "file": pa.array(names).take(file).to_pandas(),
        "line": pd.Series(_line_numbers(hits, starts, index), dtype="Int64"),
        "token": before + 1,
        "through": before / np.diff(file_starts)[file],
    }
    by_position = np.argsort(starts)  # so that each batch reads few texts
    batches = np.array_split(by_position, len(starts) // QUOTED_AT_ONCE + 1)
    words = pd.concat(
        pd.DataFrame(_quoted(hits, starts[rows], ends[rows]), rows, Quotation._fields)
        for rows in batches
    )
    table = pd.DataFrame(places).join(words)
    return table.assign(line=table.line.mask(table.line == NOT_FOUND))


def _quoted(hits: Hits, starts: Ints, ends: Ints, reach: int | None = None) -> list[Quotation]:
    """Quote each hit. One that runs on into later sentences is put together from its parts."""
    corpus, stream = hits.corpus, hits.stream
    found = quoted(corpus, stream, starts, ends, reach)
    firsts, lasts = stream.text_at(starts), stream.text_at(ends - 1)
    split = np.flatnonzero(lasts > firsts)
    tails = quoted(corpus, stream, stream.starts[lasts[split]], ends[split], reach)
    for n, tail in zip(split.tolist(), tails, strict=True):
        match = " ".join([found[n].match, *corpus[firsts[n] + 1 : lasts[n]], tail.match])
        found[n] = Quotation(found[n].before, match, tail.after)
    return found


def _file_at(hits: Hits, positions: Ints) -> Ints:
    file_starts = hits.stream.starts[hits.corpus.files()[1]]
    return np.asarray(file_starts.searchsorted(positions, "right") - 1)


def _tokens_before(hits: Hits, positions: Ints) -> Ints:
    return positions - MARKERS_PER_TEXT * hits.stream.text_at(positions) - 1


def line_index(stream: Stream, corpus: Corpus, files: Sequence[Upload]) -> LineIndex | None:
    """Trace a corpus back to the files that it was read from, where that is possible."""
    if not files or (found := origins(corpus, files)) is None:
        return None
    lengths = np.array([len(letters(each.encode())) for each in stream.spellings.to_pylist()])
    return LineIndex(found, offsets_of(lengths[stream.ids]))


def _line_numbers(hits: Hits, starts: Ints, index: LineIndex | None) -> Ints:
    if index is None:
        return np.full(len(starts), NOT_FOUND)
    stream = hits.stream
    (found, letters_before), (opening, _) = index, stream.bounds_at(starts)
    numbers = found.lines(stream.text_at(starts), letters_before[starts] - letters_before[opening])
    # Punctuation has no letter to be found by.
    return np.where(letters_before[starts + 1] > letters_before[starts], numbers, NOT_FOUND)


def passages(hits: Hits, numbers: Ints) -> list[Quotation]:
    """Return more of the text around each hit. Sentences and lines run on into their neighbours."""
    corpus, stream, starts, ends = (
        hits.corpus,
        hits.stream,
        hits.starts[numbers],
        hits.ends[numbers],
    )
    reach = PASSAGE_PHRASES * stream.tokenizer.phrase_length
    opening, closing = stream.bounds_at(starts)[0], stream.bounds_at(ends - 1)[1]
    rows, next_rows = stream.text_at(starts).tolist(), (stream.text_at(ends - 1) + 1).tolist()
    edges, files = corpus.files()[1], _file_at(hits, starts)
    texts = PASSAGE_TEXTS if corpus.unit in RUNNING_UNITS else 0
    between, found = "\n" if corpus.unit == "line" else " ", []
    for n, (before, match, after) in enumerate(_quoted(hits, starts, ends, reach)):
        row, first, last = rows[n], edges[files[n]], edges[files[n] + 1]
        if starts[n] - reach > opening[n]:
            before = f"…{before}"
        elif earlier := between.join(corpus[max(row - texts, first) : row]):
            before = f"{_shortened(earlier[::-1])[::-1]}{between}{before}"
        if ends[n] + reach < closing[n]:
            after = f"{after}…"
        elif later := between.join(corpus[next_rows[n] : min(next_rows[n] + texts, last)]):
            after = f"{after}{between}{_shortened(later)}"
        found.append(Quotation(before, match, after))
    return found


def _shortened(text: str) -> str:
    if len(text) <= PASSAGE_CHARACTERS:
        return text
    return f"{text[:PASSAGE_CHARACTERS].rsplit(' ', 1)[0]}…"


def _file_starts(hits: Hits) -> Ints:
    """Return the number of tokens before each file, and then the total."""
    return _tokens_before(hits, hits.stream.starts[hits.corpus.files()[1]] + 1)


def file_ends(hits: Hits) -> list[tuple[str, float]]:
    """Return each file's name, and the share of the corpus that is read by its end."""
    ends = _file_starts(hits)[1:]
    return list(zip(hits.corpus.files()[0], (ends / ends[-1]).tolist(), strict=True))


def hits_by_file(hits: Hits) -> pd.DataFrame:
    """Return each file's count and rate of hits, among the first MAX_HITS."""
    (names, _), tokens = hits.corpus.files(), np.diff(_file_starts(hits))
    found = np.bincount(_file_at(hits, hits.starts), minlength=len(names))
    return pd.DataFrame({"file": names, "hits": found, "per 10,000 tokens": 1e4 * found / tokens})


def dispersion(hits: Hits) -> pd.DataFrame:
    """Count each alternative's hits in equal slices of the corpus, with their middles and files."""
    tokens = int(hits.stream.text_lengths().sum())
    edges = np.linspace(0, tokens, min(SLICES, tokens) + 1).round().astype(int)
    text_starts = offsets_of(hits.stream.text_lengths())

    def position(token: Ints) -> Ints:
        return token + MARKERS_PER_TEXT * (text_starts.searchsorted(token, "right") - 1) + 1

    middles, names = (edges[:-1] + edges[1:]) / 2, np.array(hits.corpus.files()[0], object)
    slices = {
        "through": middles / tokens,
        "file": names[_file_at(hits, position(middles.astype(int)))],
    }
    counts = {
        f"“{found.phrase}”": np.diff(found.starts.searchsorted(position(edges)))
        for found in hits.by_choice
    }
    return pd.DataFrame(slices | counts)
