"""A link holds a workspace as query parameters, and omits whatever is at its default."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from lm_core import SettingsError
from lm_core.base import check_choice
from lm_core.library import entry_named
from lm_core.models import plain_recipe, recipe_of
from lm_core.models.neural import NetworkRecipe
from lm_core.models.ngram import Settings, Smoothing, default_smoothing
from lm_core.tokens import VocabSize
from pages.workspace.choices import Reach, all_choices
from pages.workspace.source import Source
from pages.workspace.state import (
    MAX_PINS,
    Pin,
    SetAside,
    Workspace,
    format_smoothing,
    parse_smoothing,
    suggested_name,
)

OWN, LESSONS, OF_LESSON = "own", "lessons", "lesson-"
TRAINED_ON = "trained-on"  # of a pin only
_SIZES: dict[str, VocabSize] = {"auto": "auto", "closed": "closed", "open": None}


def _switch(text: str) -> bool:
    check_choice("A switch", text, ("on", "off"))
    return text == "on"


def _size(text: str) -> VocabSize:
    return _SIZES[text] if text in _SIZES else int(text)


class _Field(NamedTuple):
    part: str  # of the workspace; "" for the workspace itself
    name: str
    read: Callable[[str], Any]
    reach: Reach = Reach.ADDRESS
    what: str = ""

    def of(self, work: Workspace) -> Any:
        if self.part == "views":
            return work[all_choices()[self.name]]
        return getattr(getattr(work, self.part) if self.part else work, self.name)

    def into(self, work: Workspace, text: str) -> Workspace:
        change = {self.name: self.read(text)}
        if self.part == "views":
            return replace(work, views={**work.views, **change})
        if self.part == "settings":
            return replace(work, settings=work.settings.changed(**change))
        return replace(
            work,
            **{self.part: replace(getattr(work, self.part), **change)} if self.part else change,
        )


_READERS: dict[type, Callable[[str], Any]] = {bool: _switch, int: int}
_LABELS = Reach.QUOTES_CORPUS, "columns and labels"
_FIELDS = {
    "corpus": _Field("source", "main", lambda key: entry_named(key).key),
    "unit": _Field("source", "unit", str),
    "column": _Field("source", "column", str, *_LABELS),
    "encoding": _Field("source", "encoding", str),
    "format": _Field("source", "format", str),
    "separator": _Field("source", "separator", str),
    "header": _Field("source", "header", int),
    "language": _Field("source", "language", str),
    "label": _Field("source", "label_column", str, *_LABELS),
    "only": _Field("source", "label_values", lambda text: tuple(text.split("\n")), *_LABELS),
    TRAINED_ON: _Field("source", "trained_on", lambda text: tuple(text.split("\n", 1)), *_LABELS),
    "own-units": _Field("source", "own_units", _switch),
    "clean": _Field("source", "clean", _switch),
    "development": _Field("source", "development_percent", int),
    "test": _Field("source", "test_percent", int),
    "split-seed": _Field("source", "split_seed", int),
    "held-out-text": _Field("source", "typed_held_out", str, Reach.TYPED, "typed held-out text"),
    "tokens": _Field("settings", "tokenizer", str),
    "merges": _Field("settings", "merges", int),
    "lowercase": _Field("settings", "lowercase", _switch),
    "order": _Field("settings", "order", int),
    "cutoff": _Field("settings", "cutoff", int),
    "rare": _Field("settings", "rare", str),
    "n": _Field("settings", "vocab_size", _size),
    "markers": _Field("settings", "markers", str),
    "seed": _Field("sampling", "seed", int),
    "samples": _Field("sampling", "number", int),
    "limit": _Field("sampling", "max_tokens", int),
    "temperature": _Field("sampling", "temperature", float),
    "top-k": _Field("sampling", "top_k", lambda text: None if text == "open" else int(text)),
    "top-p": _Field("sampling", "top_p", float),
    "greedy": _Field("sampling", "greedy", _switch),
    "unknown": _Field("sampling", "unknown", _switch),
    "prompt": _Field("sampling", "prompt", str, Reach.TYPED, "the prompt"),
    "set-aside": _Field("", "set_aside", lambda text: SetAside(**json.loads(text)), Reach.SAVED),
    "sentences": _Field("", "sentences", str, Reach.TYPED, "sentences"),
} | {
    key.replace("_", "-"): _Field(
        "views", key, _READERS.get(type(choice.default), str), choice.reach, choice.what
    )
    for key, choice in all_choices().items()
}
_DEFAULT = Workspace()


class Link(NamedTuple):
    parameters: dict[str, str]
    typed: list[str]  # the typed things that it leaves out, and could carry
    uploaded: list[str]  # what no link can carry


def link_to(work: Workspace, page: str = "", typed: bool = False) -> Link:
    """Return a workspace's link. It holds typed text only with `typed`, so never in the URL bar."""
    link = Link({}, [], [])
    shown = replace(work, source=work.awaited) if work.awaited else work
    is_own = bool(work.awaited) or not isinstance(work.source.main, str)
    if is_own:
        link.parameters["corpus"] = OWN
        link.uploaded.append("your own corpus")
    if work.source.development or work.source.test:
        link.parameters["held-out"] = OWN
        link.uploaded.append("your held-out files")
    _add(link, "", changes(shown), is_own, typed)
    _add_pins(link, work.pins, typed)
    if place := work.places.get(page):
        link.parameters["view"] = place
        if page == LESSONS:
            _add(link, OF_LESSON, work.lessons.get(place, {}), is_own, typed)
    return link._replace(typed=list(dict.fromkeys(link.typed)))


def _add(link: Link, prefix: str, values: Mapping[str, str], is_own: bool, typed: bool) -> None:
    for name, text in values.items():
        reach = _FIELDS[name].reach if name in _FIELDS else Reach.ADDRESS
        if reach == Reach.QUOTES_CORPUS:
            reach = Reach.TYPED if is_own else Reach.ADDRESS
        if reach == Reach.ADDRESS or (reach == Reach.TYPED and typed):
            link.parameters[prefix + name] = text
        elif reach == Reach.TYPED:
            link.typed.append(_FIELDS[name].what)
        elif _FIELDS[name].what:
            link.uploaded.append(_FIELDS[name].what)


def _add_pins(link: Link, pins: tuple[Pin, ...], typed: bool) -> None:
    linked = [pin for pin in pins if not pin.source.materials]
    if len(linked) < len(pins):
        link.uploaded.append("pinned models of your own texts")
    for place, pin in enumerate(linked):
        own = link_to(_as_workspace(pin), typed=typed)
        link.typed.extend(own.typed)
        link.parameters[f"pin{place + 1}"] = urlencode({"corpus": pin.source.main} | own.parameters)
        if pin.name != suggested_name(pin.source, pin.recipe, linked[:place]):
            if typed:
                link.parameters[f"pin{place + 1}-name"] = pin.name
            else:
                link.typed.append("the names of pinned models")


def _as_workspace(pin: Pin) -> Workspace:
    if isinstance(pin.recipe, Settings):
        return Workspace(pin.source, pin.recipe)
    return Workspace(pin.source, other_model=pin.recipe)


def changes(work: Workspace, start: Workspace = _DEFAULT) -> dict[str, str]:
    """Return each field that differs from `start`, whatever its reach, for `with_changes`."""
    found = {
        name: _text(value)
        for name, field in _FIELDS.items()
        if (value := field.of(work)) != field.of(start)
        and (name != "corpus" or isinstance(value, str))
    }
    settings, implied = work.settings, _implied(work.settings, start.settings)
    if (settings.smoothing.name, settings.values) != (implied.name, implied.values(settings.order)):
        found["smoothing"] = format_smoothing(settings)
    if work.other_model:
        found["model"] = json.dumps(plain_recipe(work.other_model), separators=(",", ":"))
    if work.network:
        found["network"] = json.dumps(work.network.to_plain(), separators=(",", ":"))
    return found


def _implied(settings: Settings, start: Settings) -> Smoothing:
    """Return the smoothing that a link with no `smoothing` parameter means."""
    return start.smoothing if settings.order == start.order else default_smoothing(settings.order)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, SetAside):
        return json.dumps(vars(value))
    if isinstance(value, tuple):
        return "\n".join(value)
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "open" if value is None else str(value)


def with_changes(start: Workspace, parameters: Mapping[str, str], problems: list[str]) -> Workspace:
    """Apply a link's parameters to `start`, and add a message to `problems` for each bad value."""
    work = start
    for name, field in _FIELDS.items():
        if name in parameters:
            with _checking(name, parameters, problems):
                work = field.into(work, parameters[name])
    settings = work.settings.changed(smoothing=_implied(work.settings, start.settings))
    if "smoothing" in parameters:
        with _checking("smoothing", parameters, problems):
            settings = settings.changed(smoothing=parse_smoothing(parameters["smoothing"]))
    if "model" in parameters:
        with _checking("model", parameters, problems):
            work = replace(work, other_model=recipe_of(json.loads(parameters["model"])))
    if "network" in parameters:
        with _checking("network", parameters, problems):
            work = replace(
                work, network=NetworkRecipe.from_plain(json.loads(parameters["network"]))
            )
    return replace(work, settings=settings)


def from_parameters(parameters: Mapping[str, str], page: str = "") -> tuple[Workspace, list[str]]:
    """Return a link's workspace, and a message for each value that fell back to its default."""
    problems: list[str] = []
    is_own = parameters.get("corpus") == OWN
    usable = {name: text for name, text in parameters.items() if not (is_own and name == "corpus")}
    usable.pop(TRAINED_ON, None)
    work = with_changes(_DEFAULT, usable, problems)
    if is_own:
        work = replace(work, source=Source(), awaited=work.source)
    if parameters.get("held-out") == OWN:
        problems.append(
            "This link was made with held-out files, which links never carry. "
            "Upload them on the Corpus page to see the same figures."
        )
    for name in (f"pin{number + 1}" for number in range(MAX_PINS)):
        if name in parameters:
            with _checking(name, parameters, problems):
                own = with_changes(_DEFAULT, dict(parse_qsl(parameters[name])), problems)
                title = parameters.get(f"{name}-name") or suggested_name(
                    own.source, own.recipe, work.pins
                )
                work = replace(work, pins=(*work.pins, Pin(title, own.source, own.recipe)))
    if place := parameters.get("view"):
        changed = {
            n.removeprefix(OF_LESSON): t for n, t in parameters.items() if n.startswith(OF_LESSON)
        }
        work = replace(work, places={page: place}, lessons={place: changed} if changed else {})
    return work, problems


@contextmanager
def _checking(name: str, parameters: Mapping[str, str], problems: list[str]) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError) as error:
        problems.append(bad_value(name, parameters[name], error))


def bad_value(name: str, text: str, error: Exception | None = None) -> str:
    reason = f" {error}" if isinstance(error, SettingsError) and len(text) <= 40 else ""
    return f"The link's {name} “{text[:40]}” is not valid, so the default is used.{reason}"
