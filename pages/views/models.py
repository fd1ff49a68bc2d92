"""Pinned models, compared on one text."""

from functools import partial

import pandas as pd
import streamlit as st

from lm_core import Corpus, LanguageModel, analysis
from lm_core.analysis.counts import sample_of
from lm_core.base.formatting import number, order_name
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace, guarded, progress
from pages.ui.widgets import persistent
from pages.views.sentences import typed
from pages.workspace.choices import MAX_NAME, MAX_TYPED, Pin
from pages.workspace.source import load

CURRENT = "Current model"
SCORED_BYTES = 500_000


def pinning(live: LiveWorkspace) -> None:
    st.write("Pin this model, change the corpus or the settings, and see which does better.")
    with st.form("pinning", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        suggested = _suggested_name(live)
        row.text_input("Name", key="pin-name", max_chars=MAX_NAME, placeholder=suggested)
        row.form_submit_button("Pin this model", on_click=guarded(_pin, live), type="primary")
    with st.container(horizontal=True, gap="xsmall"):
        for place, pin in enumerate(live.workspace.pins):
            label, others = (
                f"Unpin {text.code(pin.name)}",
                tuple(p for p in live.workspace.pins if p != pin),
            )
            unpin = partial(live.change, pins=others)
            st.button(label, f"unpin-{place}", on_click=unpin, icon=":material/close:")


def _suggested_name(live: LiveWorkspace) -> str:
    kind = order_name(live.settings.order) if live.has_counts else live.workspace.recipe.kind
    name = f"{live.parts.train.name[:40]}, {kind}"[: MAX_NAME - 3]
    taken = {pin.name for pin in live.workspace.pins}
    return next(
        n for n in (name, *(f"{name} {i + 2}" for i in range(len(taken)))) if n not in taken
    )


def _pin(live: LiveWorkspace) -> None:
    name = st.session_state["pin-name"].strip() or _suggested_name(live)
    pin = Pin(name, live.source, live.workspace.recipe)
    pin.model()  # one that cannot be built is refused here, not on every later page
    live.change(pins=(*live.workspace.pins, pin))


def _models(live: LiveWorkspace) -> dict[str, LanguageModel]:
    """The pinned models and the current one, at one N where that is needed or wanted."""
    work = live.workspace
    pins = {pin.name: pin for pin in work.pins}
    if all(
        (p.source.cache_key, p.recipe) != (work.source.cache_key, work.recipe) for p in work.pins
    ):
        name = f"{CURRENT} (not pinned)" if CURRENT in pins else CURRENT
        pins[name] = Pin(name, work.source, work.recipe)
    with progress("Counting…") as report:
        models = {name: pin.model(report) for name, pin in pins.items()}
    always = len({model.vocab_size for model in models.values()}) > 1 and st.toggle(
        "Use one N for models of the same corpus too",
        help="Models of different corpora always share one N.",
        **persistent(live, "common-size"),
    )
    common = analysis.at_common_size(models, always)
    sizes = {common[n].vocab_size for n in models if common[n].vocab_size != models[n].vocab_size}
    text.notes(
        f"Scored at the common N = {size:,}, so that they can be compared." for size in sizes
    )
    return common


def _texts(live: LiveWorkspace) -> dict[str, Corpus]:
    texts: dict[str, Corpus] = {}
    for source in (live.source, *(pin.source for pin in live.workspace.pins)):
        parts = load(source)
        for role, part in list(parts.parts().items())[1:]:
            name = f"{parts.train.name}: {role} text"
            if part.cache_key not in {other.cache_key for other in texts.values()}:
                texts[f"{name} ({len(texts) + 1})" if name in texts else name] = part
    if live.workspace.sentences.strip():
        texts["Your typed sentences"] = live.model.typed(typed(live))
    return texts or {"The training text": live.parts.train}


def on_one_text(live: LiveWorkspace) -> None:
    texts = _texts(live)
    whole = texts[
        st.selectbox("Score them on", texts, **persistent(live, f"on-{live.parts.train.cache_key}"))
    ]
    scored, models = sample_of(whole, SCORED_BYTES), _models(live)
    table = analysis.compare(models, scored)
    shown = table.assign(
        **{
            "gap to best (95%)": [
                "" if pd.isna(low) else f"{number(low)} to {number(high)}"
                for low, high in zip(table.low, table.high, strict=True)
            ]
        }
    )
    columns = ["rank", "model", "perplexity", "gap to best (95%)", "coverage"]
    tables.table(
        shown.filter([*columns, "settings", "cut-off", "N", "n-grams"]),
        "models",
        "The models ranked by perplexity on one text",
        {"rank": "%d", "coverage": "percent"},
        whole=lambda: table,
    )
    notes = []
    if len(scored) < len(whole):
        notes.append(f"For speed, this scores a sample of {len(scored):,} texts.")
    if len(models) > 1:
        notes.append(
            "The interval comes from resampling the texts 1,000 times (a paired bootstrap). "
            "If it holds 0, the difference may be chance."
        )
    text.notes(notes)
    _caveats(table)


def _caveats(table: pd.DataFrame) -> None:
    unranked = table["rank"].isna().all()
    for row in table.to_dict("records"):
        name = text.code(row["model"])
        if row["differs in"]:
            verdict = "Nothing is ranked:" if unranked else "Not ranked:"
            st.info(f"{verdict} {name} differs from the others in **{row['differs in']}**.")
        if row["impossible"]:
            st.warning(f"{name} is ∞: it gives {text.code(row['impossible'][:200])} probability 0.")
        if row["trained on"]:
            st.caption(
                f"{name} was trained on {row['trained on']:,} of these texts, which flatters it."
            )


def authorship(live: LiveWorkspace) -> None:
    st.write("Pin one model for each author, language or sentiment. The least surprised one wins.")
    sentence = st.text_input(
        "A sentence", "It was a long and dull evening.", MAX_TYPED, **persistent(live, "authored")
    )
    table = analysis.authorship(_models(live), sentence)
    if len(table) < 2:
        st.info("Pin this model, then choose another corpus or label, to have two to choose from.")
    elif table.chance.notna().any():
        best = table[table["rank"] == 1].model
        st.write(f"Most likely: {' or '.join(map(text.code, best))}")
        axis = Axis("Chance, if one of these wrote it", format="~%")
        charts.bars(
            table, "model", {"chance": "chance"}, axis, "Each model's chance of being the author"
        )
    formats = {"rank": "%d", "chance": "percent", "coverage": "percent"}
    columns = ["rank", "model", "perplexity", "chance", "coverage", "N"]
    tables.table(table[columns], "authorship", "The sentence under each model", formats)
    _caveats(table)
