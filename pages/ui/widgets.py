"""Each widget shows a value of the workspace and records the intent to change it.

The workspace is the only truth. So a value survives page switches and reloads, and a preset, a
link, a saved file and a click on a chart can all set it.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import streamlit as st

from lm_core import Corpus, CorpusError, Upload
from pages.server import internals, quota
from pages.ui.live import LiveWorkspace
from pages.ui.text import escape, plain
from pages.ui.visit import Action, Intent
from pages.workspace.choices import Choice
from pages.workspace.page_list import script_of

View = Callable[[LiveWorkspace], object]  # one that a lesson can quote returns what it drew

EMPTIED = "Still sending"


def bound(
    live: LiveWorkspace,
    name: str,
    value: object,
    change: Callable[[Any], object],
    read: Callable[[Any], object] = lambda state: state,
) -> tuple[str, Callable[[], None]]:
    """Return the key and the callback of a widget that shows `value`."""
    name = live.key(name)
    key = live.visit.widget_key(name, value)

    def record() -> None:
        new = read(internals.widget_value(key))
        live.visit.report(key, Intent(name, partial(change, new)), new)

    return key, record


def control(
    live: LiveWorkspace,
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: object,
    change: Callable[[Any], object],
    /,
    **options: Any,
) -> None:
    if live.visit.is_printing:
        _print_value(label, value, options)
        return
    key, record = bound(live, name, value, change)
    # The value is the widget's default, since one that appears late reports its default.
    if widget.__name__ == "selectbox":
        options["index"] = None if value is None else list(options["options"]).index(value)
    elif widget.__name__ in ("multiselect", "pills", "segmented_control"):
        options["default"] = value
    else:
        options["value"] = value
    widget(label, key=key, on_change=record, **options)
    show_error(live, name)


def _print_value(label: str, value: object, options: Mapping[str, Any]) -> None:
    write = options.get("format_func", lambda each: options.get("format", "%s") % each)
    if isinstance(value, bool):
        written = "yes" if value else "no"
    else:
        written = ", ".join(map(write, value)) if isinstance(value, list) else write(value)
    if written and value is not None:
        st.html(f"<small>{plain(label)}:</small> {plain(written, 300)}", width="content")


def fold(live: LiveWorkspace, label: str, **options: Any) -> AbstractContextManager[object]:
    """Return an expander, or nothing in the report, where all must be in sight."""
    return nullcontext() if live.visit.is_printing else st.expander(label, **options)


def on_screen(live: LiveWorkspace, sentence: str) -> str:
    """Return a sentence about clicking or downloading, or nothing in the report."""
    return "" if live.visit.is_printing else sentence


def controls_for(live: LiveWorkspace, part: str) -> Callable[..., Any]:
    """Return a `control` for the fields of the settings, the sampling or the source."""

    def field_control(widget: Callable[..., Any], label: str, field: str, **options: Any) -> Any:
        value = options.pop("value", getattr(getattr(live, part), field))
        change = getattr(live, f"change_{part}")
        control(live, widget, label, field, value, lambda new: change(**{field: new}), **options)
        return value

    return field_control


def choice[Value](
    live: LiveWorkspace,
    widget: Callable[..., Any],
    label: str,
    chosen: Choice[Value],
    /,
    **options: Any,
) -> Value:
    """Draw the control of a view's choice, and return its value. The view may give the `value`."""
    value: Value = options.pop("value", live[chosen])
    # A switch that is off says nothing on paper.
    if not (live.visit.is_printing and value is False):
        control(live, widget, label, chosen.key, value, partial(live.choose, chosen), **options)
    return value


def stepped(steps: tuple[int, ...], current: int) -> dict[str, Any]:
    """Return a slider's options: uneven steps, and the current value, which a link may have set."""
    return {"options": sorted({*steps, current}), "format_func": "{:,}".format}


def named(labels: Mapping[Any, str]) -> dict[str, Any]:
    """Return the options of a list widget that holds ids and shows their labels."""
    return {"options": list(labels), "format_func": lambda key: labels.get(key, key)}


def button(live: LiveWorkspace, label: str, name: str, action: Action, **options: Any) -> None:
    """Draw a button. A double click presses it once, unless its name holds “repeatable”."""
    if live.visit.is_printing:
        return
    intent = Intent(live.key(name), action)
    st.button(label, intent.control, on_click=partial(live.visit.intend, intent), **options)
    show_error(live, name)


def page_link(page: str, label: str, icon: str, **options: Any) -> None:
    st.page_link(script_of(page), label=label, icon=f":material/{icon}:", **options)


def submit_button(
    live: LiveWorkspace,
    label: str,
    name: str,
    box: str,
    action: Callable[[str], object],
    **options: Any,
) -> None:
    """Draw a form's submit button, which calls `action` with the text of the widget keyed `box`."""

    def record() -> None:
        live.visit.intend(Intent(live.key(name), partial(action, internals.widget_value(box))))

    st.form_submit_button(label, on_click=record, **options)


def component(
    live: LiveWorkspace,
    name: str,
    script: str,
    acts: Mapping[str, Callable[..., object]],
    data: object = None,
    markup: str | None = None,
) -> None:
    """Run a script in the browser. It triggers `act` with an act's name and its numbers."""
    key = live.key(name)

    def record() -> None:
        act, *numbers = internals.widget_value(key).get("act") or [""]
        if act in acts and all(isinstance(number, int) for number in numbers):
            live.visit.intend(Intent(key, partial(acts[act], *numbers)))

    mount = st.components.v2.component(f"lm-{name}", html=markup, js=script, isolate_styles=False)
    mount(key=key, data=data, on_act_change=record)


def show_error(live: LiveWorkspace, name: str) -> None:
    if message := live.visit.refusals.get(live.key(name)):
        st.error(escape(message), icon=":material/error:")
        live.visit.unshown.discard(live.key(name))


def uploader(
    live: LiveWorkspace,
    label: str,
    name: str,
    accept: Callable[[tuple[Upload, ...]], object],
    **options: Any,
) -> None:
    """Draw an uploader that hands its files over and empties, so only the workspace holds them."""
    visit = live.visit
    generation, _ = visit.widgets.get(name, (0, None))

    def take(files: tuple[Upload, ...]) -> object:
        admit(live, files)
        return accept(files)

    def record(key: str) -> None:
        held = internals.widget_value(key)
        taken = internals.take_files(held if isinstance(held, list) else [held])
        if files := tuple(Upload(file.name, file.getvalue()) for file in taken):
            visit.intend(Intent(name, partial(take, files)))
            if key.endswith(f"-{generation}"):
                visit.widgets[name] = generation + 1, None

    # The box that was emptied last stays in its place, hidden, in case it is still sending a file.
    with st.container(gap=None):
        for each in sorted((generation, generation - 1), key=lambda number: number % 2):
            key = f"{name}-{visit.id}-{each}"
            if each < 0:
                continue
            shown = label if each == generation else EMPTIED
            st.file_uploader(shown, key=key, on_change=partial(record, key), **options)
    if generation:
        st.html(f"<style>.st-key-{name}-{visit.id}-{generation - 1} {{display: none}}</style>")
    show_error(live, name)


def admit(live: LiveWorkspace, uploads: Sequence[Upload | Corpus]) -> None:
    """Count uploads against the quota. If it is full, drop the visitor's undo history and retry."""
    try:
        quota.admit(uploads)
    except CorpusError:
        live.visit.undos.clear()
        quota.admit(uploads)
