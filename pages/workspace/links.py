"""Work as the parameters of an address. Only what differs from the defaults is written."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from lm_core import SettingsError
from lm_core.base import check_choice
from lm_core.library import entry_named
from lm_core.models import plain_recipe, recipe_of
from lm_core.models.ngram import Settings, default_smoothing, smoothing_named
from lm_core.tokens import VocabSize
from pages.workspace.choices import Workspace

OWN_CORPUS = "own"
_SIZES: dict[str, VocabSize] = {"auto": "auto", "closed": "closed", "open": None}


def _switch(text: str) -> bool:
    check_choice("A switch", text, ("on", "off"))
    return text == "on"


def _size(text: str) -> VocabSize:
    return _SIZES[text] if text in _SIZES else int(text)


# Each parameter's part of the work, its field there, and how to read it.
_Field = tuple[str, str, Callable[[str], Any]]
_PUBLIC: dict[str, _Field] = {
    "tokens": ("settings", "tokenizer", str),
    "lowercase": ("settings", "lowercase", _switch),
    "order": ("settings", "order", int),
    "cutoff": ("settings", "cutoff", int),
    "rare": ("settings", "rare", str),
    "n": ("settings", "vocab_size", _size),
    "markers": ("settings", "markers", str),
    "seed": ("sampling", "seed", int),
    "samples": ("sampling", "number", int),
    "limit": ("sampling", "max_tokens", int),
    "temperature": ("sampling", "temperature", float),
    "top-k": ("sampling", "top_k", int),
    "top-p": ("sampling", "top_p", float),
    "greedy": ("sampling", "greedy", _switch),
    "unknown": ("sampling", "unknown", _switch),
    "clean": ("source", "clean", _switch),
    "development": ("source", "development_percent", int),
    "test": ("source", "test_percent", int),
    "split-seed": ("source", "split_seed", int),
}
# These describe or may quote the corpus, so they are written only for a corpus of the library.
_OF_THE_CORPUS: dict[str, _Field] = {
    "corpus": ("source", "main", lambda key: entry_named(key).key),
    "unit": ("source", "unit", str),
    "column": ("source", "column", str),
    "encoding": ("source", "encoding", str),
    "language": ("source", "language", str),
    "label": ("source", "label_column", str),
    "only": ("source", "label_values", lambda text: tuple(text.split("\n"))),
    "prompt": ("sampling", "prompt", str),
}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "\n".join(value)
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "open" if value is None else str(value)


def to_parameters(work: Workspace) -> dict[str, str]:
    is_own = bool(work.source.materials)
    parameters = {"corpus": OWN_CORPUS} if is_own else {}
    for name, (part, field, _) in (_PUBLIC if is_own else _OF_THE_CORPUS | _PUBLIC).items():
        value = getattr(getattr(work, part), field)
        if value != getattr(getattr(Workspace(), part), field):
            parameters[name] = _text(value)
    settings = work.settings
    if settings.smoothing != default_smoothing(settings.order):
        numbers = map(_text, settings.values)
        parameters["smoothing"] = "_".join([settings.smoothing.name, *numbers])
    if work.other_model:
        parameters["model"] = json.dumps(plain_recipe(work.other_model), separators=(",", ":"))
    return parameters


def from_parameters(parameters: Mapping[str, str]) -> tuple[Workspace, list[str]]:
    """The work, and a message for each value that had to be replaced by its default."""
    work, problems = Workspace(), []
    if parameters.get("corpus") == OWN_CORPUS:
        parameters = {name: text for name, text in parameters.items() if name != "corpus"}
        problems.append(
            "This link was made with an uploaded corpus, which links never carry. Supply that "
            "corpus on the Corpus page; until then the settings are shown on a sample."
        )
    for name, (part, field, read) in (_OF_THE_CORPUS | _PUBLIC).items():
        if name in parameters:
            try:
                changed = replace(getattr(work, part), **{field: read(parameters[name])})
                work = replace(work, **{part: changed})
            except ValueError as error:
                problems.append(bad_value(name, parameters[name], error))
    settings = work.settings.changed(smoothing=default_smoothing(work.settings.order))
    if "smoothing" in parameters:
        try:
            settings = _with_smoothing(settings, parameters["smoothing"])
        except ValueError as error:
            problems.append(bad_value("smoothing", parameters["smoothing"], error))
    if "model" in parameters:
        try:
            work = replace(work, other_model=recipe_of(json.loads(parameters["model"])))
        except (ValueError, TypeError):
            problems.append(bad_value("model", parameters["model"]))
    return replace(work, settings=settings), problems


def _with_smoothing(settings: Settings, text: str) -> Settings:
    name, *numbers = text.split("_")
    return settings.changed(smoothing=smoothing_named(name, [float(number) for number in numbers]))


def bad_value(name: str, text: str, error: ValueError | None = None) -> str:
    reason = f" {error}" if isinstance(error, SettingsError) and len(text) <= 40 else ""
    return f"The link's {name} “{text[:40]}” is not valid, so the default is used.{reason}"
