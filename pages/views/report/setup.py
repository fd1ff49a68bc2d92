"""The report's account of what was chosen: the corpus, and every setting."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lm_core import Corpus, analysis, library
from lm_core.base.formatting import counted
from lm_core.models import Recipe
from lm_core.models.neural import MixtureRecipe
from lm_core.models.ngram import Settings
from lm_core.text import LANGUAGES, SMALLEST_TO_SPLIT
from lm_core.tokens import TOKENIZERS
from pages.ui.live import LiveWorkspace
from pages.ui.settings_controls import MARKER_NAMES, RARE_NAMES, SIZES
from pages.views.report import paper
from pages.workspace.source import (
    Source,
    given_files,
    given_parts,
    has_none_held_out,
    selected_texts,
)

MAX_FILES = 12
# A setting's name, and the names of its values. One that is not listed is shown as it is.
_NAMES: dict[str, tuple[str, dict[Any, str]]] = {
    "tokenizer": ("Tokens", {name: each.title for name, each in TOKENIZERS.items()}),
    "lowercase": ("Ignore letter case", {False: "No", True: "Yes"}),
    "cutoff": ("Cut-off", {}),
    "rare": ("Tokens below the cut-off", RARE_NAMES),
    "vocab_size": ("Vocabulary size (N)", {**SIZES, None: SIZES["open"]}),
    "markers": ("Scored besides tokens", MARKER_NAMES),
    "steps": ("Training steps", {None: "Until it finishes"}),
    "network_weight": ("The network's weight", {None: "Tuned"}),
    "key": ("Pretrained model", {}),
}


def corpus(live: LiveWorkspace) -> Iterator[str]:
    source, parts = live.source, live.parts
    size = analysis.size_of_training(parts.train, live.settings)
    about: dict[str, object] = {"Name": parts.train.name}
    if isinstance(source.main, str):
        about["Credit"] = library.entry_named(source.main).credit
    about |= reading(source)
    for role, part in parts.parts().items():
        amount = counted(len(part), part.unit)
        if role != "training":
            amount += f", {analysis.also_in_training(parts.train, part):,} also in training"
        about[f"{role.title()} text"] = amount
    tokens = f"Training tokens ({live.settings.unfitted_tokenizer.title})"
    yield paper.facts(about | {tokens: f"{size.tokens:,}, {size.distinct:,} different"})
    for role, given in given_parts(source).parts().items():
        yield from _files(given, "File" if role == "training" else f"{role.title()} file")


def reading(source: Source) -> dict[str, object]:
    """The choices that made texts of the material, and split them."""
    unit, chosen = given_parts(source).train.unit, {}
    if not isinstance(source.main, Corpus):
        language = LANGUAGES[given_files(source)["training"][1].language]
        rules = f", by the rules for {language}" if unit == "sentence" else ""
        column = f" of the column “{source.column}”" if source.column else ""
        chosen["Read"] = f"By {unit}{column}{rules}; {'cleaned' if source.clean else 'not cleaned'}"
    if source.label_values:
        chosen["Kept only"] = f"{source.label_column}: {', '.join(source.label_values)}"
    if source.trained_on:
        chosen["Trained only on"] = ": ".join(source.trained_on)
    return {**chosen, "Split": _split(source)}


def _split(source: Source) -> str:
    given = given_parts(source)
    if held_out := list(given.parts().items())[1:]:
        return "None; " + ", ".join(f"{role} text from {part.name}" for role, part in held_out)
    if not has_none_held_out(source):
        shares = f"{source.development_percent}% development, {source.test_percent}% test"
        return f"At random: {shares}, seed {source.split_seed}"
    is_small = selected_texts(source) < SMALLEST_TO_SPLIT
    why = f", with under {SMALLEST_TO_SPLIT} {given.train.unit}s" if is_small else ""
    return f"None{why}{'; any development text was typed' if source.typed_held_out else ''}"


def _files(corpus: Corpus, heading: str) -> Iterator[str]:
    if not corpus.readings:
        yield paper.notes([f"{paper.isolated(corpus.name)} was read from saved work."])
        return
    files = analysis.files_read(corpus)
    shown = files.head(MAX_FILES).drop(columns="removed").astype(object).map(_written)
    yield paper.table(shown.rename(columns={"file": heading}).rename(columns=str.capitalize))
    more = [f"These are the first {MAX_FILES} of {len(files):,}."] * (len(files) > MAX_FILES)
    removed = "; ".join(dict.fromkeys(item for file in corpus.readings for item in file.removed))
    yield paper.notes([*more, removed and f"Removed: {paper.isolated(removed)}."])


def _written(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "–" if pd.isna(value) else f"{value:,.15g}"


def settings(live: LiveWorkspace) -> Iterator[str]:
    recipe = live.workspace.recipe
    yield paper.facts({"Model": recipe.describe()} | options(recipe))


def options(recipe: Recipe) -> dict[str, object]:
    """Every setting that acts on the model, as the controls name it."""
    values = dict(vars(recipe))
    if isinstance(recipe, MixtureRecipe):
        values = vars(recipe.network) | {"network_weight": recipe.weight}
    if tokenizer := TOKENIZERS.get(values.get("tokenizer", "")):
        idle = ["cutoff", "rare", "vocab_size"] * tokenizer.is_closed
        for name in idle + ["merges"] * (not tokenizer.has_merges):
            values.pop(name, None)
    named: dict[str, object] = {}
    for name, value in values.items():
        if isinstance(recipe, Settings) and name == "smoothing":
            named["Smoothing"] = value.title
            parameters = zip(recipe.parameters, recipe.values, strict=True)
            named |= {parameter.label: _written(each) for parameter, each in parameters}
            continue
        label, names = _NAMES.get(name, (name.capitalize(), {}))
        named[label] = names.get(value, f"{value:,}" if isinstance(value, int) else value)
    return named
