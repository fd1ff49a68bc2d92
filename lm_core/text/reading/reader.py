"""This module makes a corpus of files: it unpacks, parses, cleans, segments and combines them."""

from collections.abc import Iterable
from dataclasses import replace

import pyarrow as pa

from lm_core.base.errors import CorpusError
from lm_core.base.formatting import counted
from lm_core.base.threads import Progress, no_progress
from lm_core.text.corpus import Corpus, Reading
from lm_core.text.reading.archives import unpack
from lm_core.text.reading.content import NoTextError, Prose
from lm_core.text.reading.formats.detection import parse
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.options import Options
from lm_core.text.reading.segmentation import segment_prose, segment_rows
from lm_core.text.reading.sources import PathOrUpload, gather
from lm_core.text.reading.tables.columns import constant, stack_labels
from lm_core.text.reading.upload import Upload, errors_named


def read_corpus(
    source: PathOrUpload | Iterable[PathOrUpload],
    unit: str = "auto",
    column: str | None = None,
    encoding: str | None = None,
    clean: bool = True,
    language: str = "en",
    progress: Progress = no_progress,
    *,
    format: str | None = None,
    separator: str | None = None,
    header: int | None = None,
) -> Corpus:
    """Read a file, a folder, an `Upload` or a list of these.

    `unit` says what one text is, `column` which column of a table holds the texts, and `language`
    whose rules split sentences. `clean` removes licences, tags and markers. `header` is a table's
    number of header rows. What is None is guessed; each guess, and what was removed, is in the
    corpus's `readings`. `progress` is told the share of the files that is read.
    """
    options = Options(unit, column, encoding, clean, language, format, separator, header)
    budget = Budget()
    uploads = gather(source)
    # Everything is unpacked first, so that too much is refused before any of it is parsed.
    files = [file for upload in uploads for file in unpack(upload, budget)]
    parts: list[Corpus] = []
    left_out: dict[str, NoTextError] = {}
    for number, file in enumerate(files):
        progress(number / len(files))
        try:
            parts.append(_read_file(file, options, budget))
        except NoTextError as error:
            left_out[file.name] = error
    if not parts:
        raise next(iter(left_out.values()))
    if column is not None and not any(part.readings[0].column for part in parts):
        raise CorpusError(
            f"{uploads[0].name}: There is no column '{column}', because this is not a table. "
            "Leave the column out, or save the file as .csv."
        )
    name = uploads[0].name
    if len(uploads) > 1:
        name += f" and {counted(len(uploads) - 1, 'more file')}"
    corpus = parts[0] if len(parts) == 1 else _combined(parts)
    first, *others = corpus.readings
    notes = tuple(f"the file “{file}”, which holds no text" for file in left_out)
    return replace(
        corpus, name=name, readings=(replace(first, removed=first.removed + notes), *others)
    )


def _read_file(file: Upload, options: Options, budget: Budget) -> Corpus:
    with errors_named(file.name):
        parsed = parse(file, options, budget)
        if isinstance(parsed.content, Prose):
            rows = segment_prose(parsed.content, options)
        else:
            rows = segment_rows(parsed.content, options)
        corpus = Corpus.from_texts(rows.texts, file.name, rows.labels)
    reading = Reading(
        file=file.name,
        format=parsed.format,
        unit=rows.unit,
        texts=len(corpus),
        encoding=parsed.encoding,
        column=rows.column,
        columns=rows.columns,
        removed=rows.removed,
        separator=rows.separator,
        header=rows.header,
    )
    return replace(corpus, readings=(reading,))


def _combined(parts: list[Corpus]) -> Corpus:
    labels = stack_labels([(len(part), part.labels) for part in parts])
    if "file" in labels:
        labels["file (column)"] = labels["file"]
    labels["file"] = pa.concat_arrays([constant(part.name, len(part)) for part in parts])
    return Corpus(
        pa.concat_arrays([part.texts for part in parts]),
        labels=labels,
        readings=tuple(part.readings[0] for part in parts),
    )
