"""The classifier is evaluated on held-out texts, whose gold labels name the competing models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from lm_core import Corpus
from lm_core.analysis.by_file import FILE, file_of_each
from lm_core.analysis.classification import gold_label_column, named_in
from lm_core.text import first_lines
from pages.server.cache import cached
from pages.workspace.source import Source, load, original_files, title_of
from pages.workspace.state import Pin

ROLES = "development", "test"
GOLD_LABEL = "truth"


@dataclass(frozen=True)
class EvaluationSet:
    role: str
    texts: Corpus  # its label GOLD_LABEL holds the name of a model, where that is known
    label_columns: tuple[str, ...]  # the columns that gave the gold labels
    is_supplied: bool  # as files that the current corpus has in this role
    unmatched_labels: tuple[str, ...] = ()  # their labels' values, where none names a model


def evaluation_sets(current: Source, class_pins: Mapping[str, Pin]) -> dict[str, EvaluationSet]:
    """Return the evaluation sets by id: the corpus's held-out files, then the models' others."""
    aliases = {name: _aliases(pin) for name, pin in class_pins.items()}
    sources = [pin.source for pin in class_pins.values()]
    usual = next((s.trained_on[0] for s in sources if s.trained_on), sources[0].label_column)
    supplied, others = {}, {}
    for role in ROLES:
        files = load(current).parts()[role] if getattr(current, role) else None
        if files:
            labelled = _labelled(files, tuple(aliases.items()), usual, None)
            columns = [] if labelled[1] else [name for name in files.labels if name != FILE]
            values = tuple(value for name in columns for value in files.label_values(name))
            supplied[f"{role}-files"] = EvaluationSet(role, *_joined([labelled]), True, values)
        parts = [
            _labelled(part, tuple(aliases.items()), usual, owner)
            for part, owner in _held_out(class_pins, role)
            if not files or part.cache_key != files.cache_key
        ]
        if parts:
            others[role] = EvaluationSet(role, *_joined(parts), is_supplied=False)
    return supplied | others


@cached
def lines_in_files(source: Source, role: str) -> pd.Series:
    """Return each text's line in its file, which blank lines and headers put past its number."""
    texts = load(source).parts()[role]
    return pd.Series(first_lines(texts, original_files(source, role)), dtype="Int64")


def _aliases(pin: Pin) -> tuple[str, ...]:
    source = pin.source
    if values := source.trained_on[1:] or source.label_values:
        return values
    return pin.name, title_of(source), *([source.main] if isinstance(source.main, str) else [])


def _held_out(class_pins: Mapping[str, Pin], role: str) -> list[tuple[Corpus, str | None]]:
    """Return each distinct held-out part, with the one model whose corpus it is from, or None."""
    parts: dict[str, tuple[Corpus, str | None]] = {}
    for name, pin in class_pins.items():
        source = pin.source
        if part := load(source).parts().get(role):
            # Uploaded or typed text stays when the corpus changes, so it may be anyone's.
            is_foreign = getattr(source, role) or not part.readings or source.trained_on
            parts[part.cache_key] = part, None if is_foreign or part.cache_key in parts else name
    return list(parts.values())


@cached
def _labelled(
    part: Corpus, aliases: Sequence[tuple[str, Sequence[str]]], usual: str | None, owner: str | None
) -> tuple[Corpus, str | None]:
    """Return the part with its gold labels and file names, and the column that gave the labels."""
    column = None if owner else gold_label_column(part, dict(aliases), usual)
    gold = pd.Series(owner, range(len(part)), dtype="str")
    if column:
        gold = named_in(part, column, dict(aliases))
    labels = {GOLD_LABEL: gold, FILE: file_of_each(part)}
    arrays = {
        name: pa.array(list(values), pa.large_string(), from_pandas=True)
        for name, values in labels.items()
    }
    return replace(part, labels=arrays), column


@cached
def _joined(labelled: Sequence[tuple[Corpus, str | None]]) -> tuple[Corpus, tuple[str, ...]]:
    parts = [part for part, _ in labelled]
    labels = {
        name: pa.concat_arrays([p.labels[name] for p in parts]) for name in (GOLD_LABEL, FILE)
    }
    readings = tuple(reading for part in parts for reading in part.readings)
    texts = Corpus(
        pa.concat_arrays([part.texts for part in parts]), parts[0].name, labels, readings
    )
    return texts, tuple(dict.fromkeys(column for _, column in labelled if column))
