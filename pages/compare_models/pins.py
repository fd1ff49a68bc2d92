"""Pinning keeps a model's corpus and settings, so that it can be compared with others later."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from lm_core.analysis.comparison import at_common_size
from pages.compare_models import choices, ladder
from pages.server.cache import key_of
from pages.server.lazy_model import LazyModel, on_one_vocabulary
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, show_error, submit_button
from pages.workspace import edits
from pages.workspace.source import Source
from pages.workspace.state import MAX_NAME, Pin, suggested_name

CURRENT = "Current model"
MOST_IN_SIGHT = 3


def pinning(live: LiveWorkspace) -> None:
    work = live.workspace
    if not work.pins:
        st.write("Pin this model, change the corpus or the settings, and see which does better.")
    with st.form("pinning", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            suggested = suggested_name(work.source, work.recipe, work.pins)
            st.text_input("Name", key="pin-name", max_chars=MAX_NAME, placeholder=suggested)
            submit_button(
                live, "Pin this model", "pin", "pin-name", partial(_pin, live), type="primary"
            )
        show_error(live, "pin")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        _pinning_each(live)
        if not ladder.is_offered(work):
            ladder.pin_button(live)
        if len(work.pins) <= MOST_IN_SIGHT:
            _unpinning(live)
    if len(work.pins) > MOST_IN_SIGHT:
        with (
            st.expander(f"{len(work.pins)} pinned models", key="pinned"),
            st.container(horizontal=True, gap="xsmall"),
        ):
            button(live, "Unpin all", "unpin-all", partial(_unpin_all, live))
            _unpinning(live)


def _unpinning(live: LiveWorkspace) -> None:
    for pin in live.workspace.pins:
        label, unpin = f"Unpin {text.code(pin.name)}", partial(_unpin, live, pin)
        button(live, label, f"unpin-{hash(pin.name)}", unpin, icon=":material/close:")


def _pinning_each(live: LiveWorkspace) -> None:
    training = live.parts.train
    sizes = {column: len(training.label_values(column)) for column in training.labels}
    columns = sorted((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__)
    if not columns or not live.workspace.recipe.learns:
        return
    column = live[choices.PIN_COLUMN] if live[choices.PIN_COLUMN] in columns else columns[0]
    if len(columns) > 1:
        hint = "The file that a text came from, or a column with few different values."
        options = {"value": column, "options": columns, "help": hint, "width": 180}
        choice(live, st.selectbox, "Label column", choices.PIN_COLUMN, **options)
    label = f"Pin a model for each {text.escape(column)}"
    button(live, label, "pin-each", partial(_pin_each, live, column))


def _pin_each(live: LiveWorkspace, column: str) -> None:
    before, work = live.workspace.pins, edits.with_pin_for_each(live.workspace, column)
    each = {pin.name: pin.lazy_model() for pin in work.pins if pin.source.trained_on}
    for model in on_one_vocabulary(each).values():
        model.built()  # as in `_pin`
    live.workspace = work
    if work.pins != before:
        replaced = sum(bool(pin.source.trained_on) for pin in before)
        instead = f", in place of the {replaced} from before" if replaced else ""
        message = f"Pinned {len(each)} models, one for each {column}{instead}."
        live.visit.offer_undo(message, partial(_take_back, live, before, work.pins))


def _unpin_all(live: LiveWorkspace) -> None:
    if before := live.workspace.pins:
        live.change(pins=())
        live.visit.offer_undo("Unpinned all models.", partial(_take_back, live, before, ()))


def _take_back(live: LiveWorkspace, before: Sequence[Pin], after: Sequence[Pin]) -> None:
    """Restore the earlier pins, and keep any that were added since."""
    since = (pin for pin in live.workspace.pins if pin not in after)
    live.change(pins=(*before, *since))


def _pin(live: LiveWorkspace, name: str) -> str | None:
    work = live.workspace
    if not name.strip() and work.is_pinned(work.recipe):
        return "This model is pinned already."
    name = name.strip() or suggested_name(work.source, work.recipe, work.pins)
    pin = Pin(name, work.source, work.recipe)
    pin.model()  # one that cannot be built is refused here, not on every later page
    live.workspace = edits.with_pin(work, pin, len(work.pins))
    return None


def _unpin(live: LiveWorkspace, pin: Pin) -> None:
    if pin in (pins := live.workspace.pins):
        live.change(pins=tuple(other for other in pins if other != pin))

        def restore() -> None:
            live.workspace = edits.with_pin(live.workspace, pin, pins.index(pin))

        live.visit.offer_undo(f"Unpinned “{pin.name}”.", restore)


def in_comparison(live: LiveWorkspace) -> dict[str, Pin]:
    """Return the pinned models by name, and the current one unless it is among them."""
    work = live.workspace
    pins = {pin.name: pin for pin in work.pins}
    if not work.is_pinned(work.recipe):
        name = f"{CURRENT} (not pinned)" if CURRENT in pins else CURRENT
        pins[name] = Pin(name, work.source, work.recipe)
    return pins


def models_of(live: LiveWorkspace) -> dict[str, LazyModel]:
    """Return the compared models by name. Those pinned for each label share one vocabulary."""
    compared = in_comparison(live)
    models = {name: pin.lazy_model() for name, pin in compared.items()}
    of_labels = {name: models[name] for name, pin in compared.items() if pin.source.trained_on}
    return models | on_one_vocabulary(of_labels)


def sizes_differ(models: Mapping[str, LazyModel]) -> bool:
    """Say whether models of one corpus and tokenizer differ in V, which one V would mend."""
    usual, common = (at_common_size(models, always) for always in (False, True))
    return any(usual[name].vocab_size != common[name].vocab_size for name in models)


def class_pins(live: LiveWorkspace) -> dict[str, Pin]:
    """Return the pins that compete to classify a text.

    A model trained on all labels does not compete with the models of single labels.
    """
    pinned, compared = live.workspace.pins, in_comparison(live)

    def sits_out(pin: Pin) -> bool:
        alike = [other.source for other in pinned if _material(other) == _material(pin)]
        if not any(_labels(pin.source)) and any(any(_labels(other)) for other in alike):
            return True
        is_repeated = len(pinned) > 1 and _labels(pin.source) in map(_labels, alike)
        return pin not in pinned and (is_repeated or any(p.source.trained_on for p in pinned))

    return {name: pin for name, pin in compared.items() if not sits_out(pin)}


def class_models(live: LiveWorkspace) -> dict[str, LazyModel]:
    """Return the models that compete to classify a text, on one vocabulary."""
    return on_one_vocabulary({name: pin.lazy_model() for name, pin in class_pins(live).items()})


def can_classify(live: LiveWorkspace) -> bool:
    """Say whether the competing models were trained on different texts."""
    return len({pin.source.cache_key for pin in class_pins(live).values()}) > 1


def _material(pin: Pin) -> object:
    return key_of(pin.source.main)


def _labels(source: Source) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return source.label_values, source.trained_on
