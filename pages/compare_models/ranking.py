"""Pinned models are ranked on one text."""

from functools import partial
from itertools import takewhile

import pandas as pd
import streamlit as st

from lm_core import LanguageModel
from lm_core.analysis.by_file import files_of
from lm_core.analysis.comparison import at_common_size, compare
from lm_core.base.formatting import counted, number, percent
from pages.compare_models import choices, fair_texts, ladder, pins
from pages.tune import by_file
from pages.tune.measures import BITS_PER_BYTE, MAY_HAVE_READ
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, control, fold, named
from pages.workspace.source import title_of
from pages.workspace.state import MAX_PINS

FORMATS = {"rank": "%d", "chance": "percent", "coverage": "percent", "bits per byte": "%.3f"}


def _models(live: LiveWorkspace) -> dict[str, LanguageModel]:
    """Return the compared models, at a common V where that is needed or asked for."""
    models = pins.models_of(live)
    always = pins.sizes_differ(models) and choice(
        live,
        st.toggle,
        "Use one V for models of the same corpus too",
        choices.COMMON_SIZE,
        help="Models of different corpora always share one V.",
    )
    common = at_common_size(models, always)
    sizes = {common[n].vocab_size for n in models if common[n].vocab_size != models[n].vocab_size}
    text.notes(
        f"Scored at the common V = {size:,}, so that they can be compared." for size in sizes
    )
    return common


def ranking_tab(live: LiveWorkspace) -> None:
    if ladder.is_offered(live.workspace):
        ladder.offer(live)
    if len(pins.in_comparison(live)) > 1:
        ranking(live)
    elif live.workspace.pins:
        st.info("Now change the corpus or a setting, to have a second model to compare.")


def ranking(live: LiveWorkspace) -> None:
    chooser, models = st.container(), _models(live)
    found = fair_texts.candidates(live, models)
    candidates = {f"{each.role}-{number}": each for number, each in enumerate(found, start=1)}
    if not candidates:
        chooser.error("There is no held-out text to rank on. Type some on Compare sentences.")
        return
    key = (
        live[choices.SCORED_ON]
        if live[choices.SCORED_ON] in candidates
        else fair_texts.fairest(candidates)
    )
    with chooser:
        labels = named({key: each.label for key, each in candidates.items()})
        # A list does not notice that an entry is renamed.
        name = f"scored_on-{hash(tuple(each.label for each in candidates.values()))}"
        control(
            live,
            st.selectbox,
            "Score them on",
            name,
            key,
            lambda new: live.choose(choices.SCORED_ON, new),
            **labels,
        )
        chosen = candidates[key]
        scored, ranked = fair_texts.to_score(live, chosen)
    if scored is None:
        return
    table = compare(models, scored, ranked)
    measure = table["ranked by"].iloc[0]
    # Beside a ranking of pins, a current model that cannot join it would only be in the way.
    is_pinned = table.model.isin([pin.name for pin in live.workspace.pins])
    has_ranks = bool(table["rank"].notna().any())
    left_out = table[~is_pinned & (table["differs in"] != "") & has_ranks]
    table = table.drop(left_out.index)
    if has_ranks:
        _bars(table.dropna(subset="rank"), measure)
    write = partial(number, decimals=2 if measure == "perplexity" else 3)
    gaps = zip(table.low, table.high, strict=True)
    intervals = ["" if pd.isna(low) else f"{write(low)} to {write(high)}" for low, high in gaps]
    shown = table.assign(**{"gap to best (95%)": intervals})
    tables.table(
        shown[["rank", "model", measure, "gap to best (95%)"]],
        "models",
        f"Each model's {measure} on one text",
        FORMATS,
        whole=lambda: table,
        rows=MAX_PINS + 1,
    )
    notes = [f"Scored on {counted(len(scored), scored.unit)}."]
    if len(chosen.text) < chosen.sample_of:
        notes.append(f"To save time, that is a random sample of all {chosen.sample_of:,}.")
    if table.low.notna().any():
        notes.append(
            f"The interval comes from resampling the {scored.unit}s 1,000 times (a paired "
            "bootstrap). "
            "If it includes 0, the difference may be chance."
        )
    if any(model.training is None for model in models.values()):
        notes.append(f"{MAY_HAVE_READ} It was not trained on your corpus, so it can lose too.")
    notes += [
        f"The current model is left out, as it differs in {difference}."
        for difference in left_out["differs in"]
    ]
    ladder.explain(live, scored)
    text.notes(notes)
    caveats(table)
    if len(names := files_of(chosen.in_full)) > 1:
        by_file.against_models(*chosen.for_each_file(table, ranked), measure, names)
    _details(live, shown)


def _bars(table: pd.DataFrame, measure: str) -> None:
    # Suggested names open alike, with the corpus, and a label has room only for what differs.
    alike = [name.split(" ")[:-1] for name in table.model if ", " in name]
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*alike, strict=False))
    opening = "".join(f"{words[0]} " for words in shared) if len(alike) > 1 else ""
    names = table.model.str.removeprefix(opening) if "," in opening else table.model
    if names.is_unique:
        table = table.assign(model=names)
    axis = Axis(f"{measure.capitalize()} (lower is better)")
    charts.bars(table, "model", {measure: measure}, axis, f"Each model's {measure}")


def _details(live: LiveWorkspace, table: pd.DataFrame) -> None:
    """Draw each model's settings and size on cards, which wrap where a table would be too wide."""
    boxes, compared = [], pins.in_comparison(live)
    for row in table.to_dict("records"):
        facts = [
            row["settings"],
            title_of(compared[row["model"]].source),
            f"coverage {percent(row['coverage'])}",
        ]
        if row["ranked by"] == "perplexity" and pd.notna(row.get("bits per byte")):
            facts.append(f"{number(row['bits per byte'], 3)} bits per byte")
        sizes = {"cut-off": "cut-off {}", "V": "V = {}", "n-grams": "{} n-grams"}
        facts += [
            form.format(number(row[n], 0)) for n, form in sizes.items() if pd.notna(row.get(n))
        ]
        boxes.append(text.card(text.plain(row["model"]), facts))
    with fold(live, "Each model's settings and size"):
        text.cards(boxes)


def caveats(table: pd.DataFrame) -> None:
    """Say what keeps a model of a ranking from its rank, or flatters it."""
    if table["ranked by"].iloc[0] != "perplexity":
        st.caption(f"The tokens differ, so the measure is bits per byte. {BITS_PER_BYTE}")
    if len(table) > 1 and (table.impossible != "").all():
        st.info("Every model is ∞ here, so none has a rank.")
    unranked = table["rank"].isna().all()
    has_other_tokens = table["differs in"].str.contains("tokenizer|letter case").any()
    for row in table.to_dict("records"):
        name = text.code(row["model"])
        # Where tokens differ, bits per byte is the way to a ranking, so say who lacks it.
        remedy = row["why no bits per byte"] if has_other_tokens else ""
        if row["differs in"]:
            lead = "Nothing is ranked:" if unranked else "Not ranked:"
            differs = f"differs from the others in **{row['differs in']}**"
            if has_other_tokens and not remedy and not unranked:
                remedy = "To rank them all, give the others subwords (BPE)."
            st.info(f"{lead} {name} {differs}. {remedy}")
        elif remedy and unranked:
            st.info(f"{name}: {remedy}")
        if row["impossible"]:
            st.warning(f"{name} is ∞: it gives {text.code(row['impossible'][:200])} probability 0.")
        if row.get("trained on it"):
            st.caption(f"{name} was trained on this very sentence, which flatters it.")
