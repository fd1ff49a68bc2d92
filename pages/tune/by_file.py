"""A text made of several files can be evaluated file by file."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from lm_core import Corpus, LanguageModel
from lm_core.analysis.by_file import by_file, files_of
from lm_core.base.formatting import counted, listed
from pages.server.cache import cached
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import fold
from pages.workspace.basis import Basis, evaluated

FORMATS = {"coverage": "percent", "perplexity": "%,.3f", "entropy": "%.6f", "bits per byte": "%.4f"}
files_of = cached(files_of)


@cached
def _by_file(model: LanguageModel, texts: Corpus) -> pd.DataFrame:
    return by_file(evaluated(model, texts), texts)


def first_few(names: Sequence[str], most: int = 4) -> str:
    """Join the names into a phrase. If there are over `most`, name the first and count the rest."""
    kept = most - 1
    return listed(names if len(names) <= most else [*names[:kept], f"{len(names) - kept:,} more"])


def together(basis: Basis[LanguageModel]) -> str:
    """Return a suffix such as " (3 files)" for a figure that pools several files, or else ""."""
    number = len(files_of(basis.text))
    return f" ({number:,} files)" if number > 1 else ""


def of_one_model(live: LiveWorkspace, basis: Basis[LanguageModel]) -> None:
    if together(basis):
        table = _by_file(basis.model, basis.text).dropna(axis="columns", how="all")
        with fold(live, f"Each file's figures on {basis.where}"):
            shown = table.drop(columns=["texts", "tokens"])
            alt = f"The figures of each file of {basis.where}"
            tables.table(shown, f"{basis.role}-files", alt, FORMATS, lambda: table)


def against_models(
    models: Mapping[str, LanguageModel], texts: Corpus, measure: str, files: Sequence[str]
) -> None:
    each = {name: _by_file(model, texts) for name, model in models.items()}
    table = pd.concat(each, names=["model"]).reset_index("model")
    # A file's name alone could be that of another column.
    groups = table.groupby("file", sort=False)
    grid = {f"on {file}": rows[measure].tolist() for file, rows in groups}
    st.subheader(f"{measure.capitalize()} on each file", anchor=False)
    tables.table(
        pd.DataFrame({"model": list(models), **grid}),
        "models-and-files",
        f"Each model's {measure} on each file",
        dict.fromkeys(grid, "%,.2f" if measure == "perplexity" else "%.3f"),
        lambda: table,
        len(models),
        column_config={"model": st.column_config.TextColumn(pinned=True)},
    )
    notes = [f"Scored on {counted(len(texts), texts.unit)}."]
    if missing := [file for file in files if f"on {file}" not in grid]:
        notes.append(f"Left out, as the models saw all of it in training: {first_few(missing)}.")
    text.notes(notes)
