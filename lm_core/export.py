"""An n-gram model can be exported as a table, or as an ARPA file for other toolkits."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import SettingsError
from lm_core.base.strings import joined_by_row, offsets_and_bytes
from lm_core.base.threads import Progress, no_progress, on_threads
from lm_core.models.ngram import Model
from lm_core.tokens import FIRST_TOKEN

LOG_OF_ZERO = -99  # the format's convention
ROWS_AT_ONCE = 200_000
# White space and control characters, and a < that opens a marker's spelling or an escape.
_ESCAPED = regex.compile(r"[\s\p{Z}\p{Cc}]|^<(?=(?:/?s|unk|UNK)>$)|<(?=U\+)")
_MAY_NEED_ESCAPING = r"[\p{Z}\p{Cc}<]"


def escape_token(token: str) -> str:
    """Escape a token for export: a space is `<U+0020>`, and the text `<s>` is `<U+003C>s>`."""
    return _ESCAPED.sub(lambda match: f"<U+{ord(match[0]):04X}>", token)


def ngram_table(model: Model) -> pd.DataFrame:
    """Return a row per counted n-gram: order, ngram, count, and P(last token | the others)."""
    spellings, frames = _escaped_spellings(model), []
    for order, probabilities in enumerate(_probabilities(model), start=1):
        counts = model.estimator.table(order).raw.counts()
        rows = np.flatnonzero(counts)
        ngrams = _spell(model, order, rows, spellings).to_pandas()
        columns = {"ngram": ngrams, "count": counts[rows], "probability": probabilities[rows]}
        frames.append(pd.DataFrame({"order": order} | columns))
    return pd.concat(frames, ignore_index=True)


def write_arpa(model: Model, file: str | Path | BinaryIO, progress: Progress = no_progress) -> None:
    """Write each n-gram's interpolated probability and back-off weight in the ARPA format."""
    if not model.smoothing.interpolates:
        raise SettingsError(
            f"{model.smoothing.title} does not back off to lower orders, so an ARPA file cannot "
            "hold it. Choose an interpolated method, or export the table of n-grams."
        )
    if isinstance(file, str | Path):
        with Path(file).open("wb") as opened:
            write_arpa(model, opened, progress)
        return
    sizes = [len(model.estimator.table(order)) for order in range(1, model.order + 1)]
    # KenLM refuses a file with unigrams alone, but takes an empty section of bigrams.
    listed = "".join(
        f"ngram {n}={size}\n"
        for n, size in enumerate([*sizes, 0] if model.order == 1 else sizes, start=1)
    )
    file.write(f"\\data\\\n{listed}".encode())
    spellings = _escaped_spellings(model)
    for order, probabilities in enumerate(_probabilities(model), start=1):
        file.write(f"\n\\{order}-grams:\n".encode())
        lines_of = partial(_arpa_lines, model, order, probabilities, spellings)
        for first in range(0, len(probabilities), ROWS_AT_ONCE):
            progress((sum(sizes[: order - 1]) + first) / sum(sizes))
            rows = np.arange(first, min(first + ROWS_AT_ONCE, len(probabilities)))
            for lines in on_threads(lines_of, np.array_split(rows, 4)):
                file.write(offsets_and_bytes(lines)[1].data)
    if model.order == 1:
        file.write(b"\n\\2-grams:\n")
    file.write(b"\n\\end\\\n")


def _arpa_lines(
    model: Model, order: int, probabilities: Floats, spellings: pa.Array, rows: Ints
) -> pa.Array:
    fields = [_log10(probabilities[rows]), _spell(model, order, rows, spellings)]
    if order < model.order:
        followed = model.estimator.table(order + 1).is_followed(rows)
        leftover = np.ones(len(rows))
        history = model.estimator.history(order + 1, rows[followed])
        leftover[followed] = model.estimator.leftover(history)
        fields.append(_log10(leftover))
    return joined_by_row(joined_by_row(*fields, between="\t"), "\n")


def _probabilities(model: Model) -> Iterator[Floats]:
    for table, probabilities in zip(
        model.counts.tables, model.estimator.row_probabilities(), strict=False
    ):
        yield model.vocabulary.per_token(table.tokens(slice(None)), probabilities.copy())


def _spell(model: Model, order: int, rows: Ints, spellings: pa.Array) -> pa.Array:
    columns = model.counts.ngram_ids(order, rows)
    return joined_by_row(*(spellings.take(ids) for ids in columns), between=" ")


def _escaped_spellings(model: Model) -> pa.Array:
    spellings = model.vocabulary.spellings
    markers, tokens = spellings[:FIRST_TOKEN], spellings[FIRST_TOKEN : model.vocabulary.width]
    risky = pc.match_substring_regex(tokens, _MAY_NEED_ESCAPING)
    escaped = pa.array(map(escape_token, tokens.filter(risky).to_pylist()), tokens.type)
    return pa.concat_arrays([markers, pc.replace_with_mask(tokens, risky, escaped)])


def _log10(values: Floats) -> pa.Array:
    with np.errstate(divide="ignore"):
        logs = np.clip(np.log10(values), LOG_OF_ZERO, 0)
    return pa.array(logs.astype(np.float32)).cast(pa.large_string())
