"""The classifier predicts a label for each held-out text, and is scored against gold labels."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from lm_core import Classification, LanguageModel, SettingsError, classify
from lm_core.analysis.by_file import FILE
from lm_core.analysis.classification import NO_VERDICT
from lm_core.base.formatting import counted, listed, number, percent
from pages.compare_models import choices, pins
from pages.compare_models.held_out import GOLD_LABEL, EvaluationSet, evaluation_sets, lines_in_files
from pages.server.streams import seen_in_training
from pages.tune.by_file import first_few
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, named
from pages.workspace.basis import affordable
from pages.workspace.source import load, uncut_unit
from pages.workspace.state import Pin

MISTAKES, DECIDING_TOKENS, SHOWN_ROWS, SHOWN_CHARACTERS = 5, 6, 1000, 400
EXCERPT = 40  # characters of a text, in a table
HEADINGS = 40  # the characters that fit above the confusion matrix
NAMES = {"verdict": "prediction", "truth": "label", "why no verdict": "why no prediction"}
LINE = "line in the file"
FEW = 0.1  # as a share of the texts


def on_held_out(live: LiveWorkspace) -> None:
    class_pins, models = pins.class_pins(live), pins.class_models(live)
    _who_competes(live, class_pins)
    offered = evaluation_sets(live.source, class_pins)
    if not offered:
        st.info("These models have no held-out text. Upload a test file on the Corpus page.")
        return
    top = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    key = live[choices.IDENTIFIED] if live[choices.IDENTIFIED] in offered else next(iter(offered))
    if len(offered) > 1:
        labels = named({key: _title(each) for key, each in offered.items()})
        with top:
            choice(
                live, st.selectbox, "Classify", choices.IDENTIFIED, value=key, width=300, **labels
            )
    evaluation_set = offered[key]
    try:
        result = _classified(class_pins, models, evaluation_set)
    except SettingsError as error:
        st.warning(text.escape(f"No predictions for held-out text: {error}"))
        return
    with top, st.container(horizontal=True, gap="medium", width="content"):
        _figures(result, evaluation_set)
    _caveats(live, result, evaluation_set)
    table = _with_places(live, result, evaluation_set)
    if result.accuracy is None:
        _every_prediction(table, len(models))
        _shares(result)
    else:
        _confusion(result)
        _mistakes(result, table, evaluation_set.role)
        if not live.visit.is_printing:
            _every_prediction(table, len(models))


def _classified(
    class_pins: Mapping[str, Pin],
    models: Mapping[str, LanguageModel],
    evaluation_set: EvaluationSet,
) -> Classification:
    nbytes = min(pin.recipe.quick_bytes for pin in class_pins.values())
    return classify(models, affordable(evaluation_set.texts, nbytes), GOLD_LABEL, seen_in_training)


def _with_places(
    live: LiveWorkspace, result: Classification, evaluation_set: EvaluationSet
) -> pd.DataFrame:
    """Return the predictions table, with each text's file where there are several.

    Where supplied files are classified whole, it also has each text's number and line there.
    """
    table, files = result.table, result.texts.labels[FILE].to_pandas()
    if evaluation_set.is_supplied and result.texts is evaluation_set.texts:
        table["number"] = table.groupby(files).cumcount() + 1
        lines = lines_in_files(live.source, evaluation_set.role)
        if (lines != table.number).any():
            table.insert(1, LINE, lines)
    if files.nunique() > 1:
        table.insert(0, FILE, files)
    return table


def _title(evaluation_set: EvaluationSet) -> str:
    if not evaluation_set.is_supplied:
        return f"The models' {evaluation_set.role} text"
    return f"Your {evaluation_set.role} file{'s' if len(evaluation_set.texts.readings) > 1 else ''}"


def _who_competes(live: LiveWorkspace, class_pins: Mapping[str, Pin]) -> None:
    work = live.workspace
    if first := next((pin for pin in class_pins.values() if pin.source.trained_on), None):
        again = f"press “Pin a model for each {text.escape(first.source.trained_on[0])}” again."
        counted_then = load(replace(first.source, trained_on=())).train
        if not first.recipe.is_same(work.recipe):
            st.info(
                "The pinned models keep the settings that they had "
                f"({text.escape(first.recipe.describe())}). For the current ones, {again}"
            )
        elif counted_then.cache_key != live.parts.train.cache_key:
            st.info(
                f"The pinned models keep the training text that they had. "
                f"For the current one, {again}"
            )
    if out := [f"“{pin.name}”" for pin in work.pins if pin.name not in class_pins]:
        text.notes([f"Left out, having been trained on all labels: {first_few(out)}."])


def _figures(result: Classification, evaluation_set: EvaluationSet) -> None:
    marked, unit = result.marked, result.texts.unit
    if result.accuracy is not None and result.baseline is not None:
        hint = f"{marked.correct.sum():,} right of {counted(len(marked), unit)}."
        st.metric("Accuracy", percent(result.accuracy), help=hint, width="content")
        hint = "The accuracy of always answering with the commonest label among them."
        st.metric("Majority baseline", percent(result.baseline), help=hint, width="content")
    st.metric(f"{evaluation_set.role.title()} {unit}s", f"{len(result.texts):,}", width="content")


def _notes_on(result: Classification, evaluation_set: EvaluationSet) -> list[str]:
    rows, unit = result.verdicts, result.texts.unit
    labelled, notes = rows[rows.truth.notna()], []
    if labelled.empty and evaluation_set.unmatched_labels:
        labels, names = (
            [f"“{n}”" for n in each] for each in (evaluation_set.unmatched_labels, result.models)
        )
        notes.append(
            f"There is no accuracy: the labels are {first_few(labels)}, but the models are "
            f"{first_few(names)}. Name the training files, or the pins, as the labels are named."
        )
    elif labelled.empty:
        notes.append(
            f"Nothing says whose these {unit}s are, so there is no accuracy. For one, give a "
            "table with the label column, or files named like the models (english-test.txt)."
        )
    elif evaluation_set.label_columns:
        ways = [
            "its file's name" if c == FILE else f"the column “{c}”"
            for c in evaluation_set.label_columns
        ]
        notes.append(f"A {unit}'s label comes from {listed(ways, 'or')}.")
    if 0 < len(labelled) < len(rows):
        unknown = counted(len(rows) - len(labelled), unit)
        notes.append(f"The accuracy leaves out {unknown} whose label names no model.")
    if len(rows) < len(evaluation_set.texts):
        notes.append(f"For speed, this is a sample of the {len(evaluation_set.texts):,}.")
    notes.append(
        f"The prior is equal: the model with the fewest bits (−log₂ P) wins. A tie, or ∞ under "
        f"every model, gets no prediction{'' if labelled.empty else ' and counts as wrong'}."
    )
    for why, times in rows["why no verdict"][rows.verdict.isna()].value_counts().items():
        notes.append(f"{str(why).capitalize()}: {counted(times, unit)}.")
    return [*notes, _vocabulary(result)]


def _caveats(live: LiveWorkspace, result: Classification, evaluation_set: EvaluationSet) -> None:
    rows, unit = result.verdicts, result.texts.unit
    labelled = rows[rows.truth.notna()]
    text.notes(_notes_on(result, evaluation_set))
    seen = int(labelled["seen in training"].sum())
    if seen and result.accuracy is None:
        st.warning(f"There is no accuracy: every {unit} with a label was seen in training.")
    elif seen:
        st.info(
            f"The accuracy leaves out {counted(seen, unit)} that a model saw in training. "
            f"With those counted, it would be {percent(labelled.correct.mean())}."
        )
    if doubtful := int((rows.coverage < 0.5).sum()):
        (st.warning if doubtful > FEW * len(rows) else st.caption)(
            f"For {counted(doubtful, unit)}, the winner knows under half of the tokens. Such a "
            "prediction can come from the smoothing alone."
        )
    if evaluation_set.is_supplied and (own := uncut_unit(live.source, evaluation_set.role)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"This text was cut into {unit}s, as the training text was.")
            uncut = partial(live.change_source, own_units=True)
            button(live, f"Classify each {own}", "own-units", uncut)


def _vocabulary(result: Classification) -> str:
    if not result.has_same_tokens:
        return "The models' tokens differ, so the bits are those that spell the text."
    model = next(iter(result.models.values()))
    learnt = "the same merges, and " if model.tokenizer.has_merges else ""
    return f"All models have {learnt}the common V = {model.vocab_size:,}."


def _confusion(result: Classification) -> None:
    st.subheader("Confusion matrix", anchor=False)
    table = pd.DataFrame({"texts": result.confusion.stack()}).reset_index()
    alt = "How many texts of each label got each prediction"
    shown, across = table, "Prediction"
    if max(map(len, result.models)) * len(result.models) > HEADINGS:
        places = {name: str(place) for place, name in enumerate(result.models, start=1)}
        numbered = table.truth.map(places) + ". " + table.truth
        shown = table.assign(truth=numbered, verdict=table.verdict.map(places).fillna("none"))
        across = "Prediction, by number"
    charts.heat_map(shown, ("verdict", "truth", "texts"), (across, "Label", "Texts"), alt)
    tables.download("confusion", lambda: table.rename(columns=NAMES), "Download the matrix")


def _shares(result: Classification) -> None:
    given = result.verdicts.verdict.fillna(NO_VERDICT)
    axis = Axis(f"{result.texts.unit.title()}s with this prediction", format=",d")
    alt = "How many of the texts got each prediction"
    charts.bars(given.value_counts().reset_index(), "verdict", {"count": "texts"}, axis, alt)


def _mistakes(result: Classification, table: pd.DataFrame, role: str) -> None:
    mistakes, boxes = result.mistakes, []
    if mistakes.empty:
        return
    st.subheader("The worst mistakes", anchor=False)
    for place, behind in zip(mistakes.index[:MISTAKES], mistakes.behind, strict=False):
        row = table.loc[place]
        body = text.plain(row["text"], SHOWN_CHARACTERS)
        if result.has_same_tokens:
            tokens = result.deciding_tokens(place).query("bits >= 0.05")
            strongest = tokens.head(DECIDING_TOKENS).itertuples(index=False)
            chips = (f"{token[:40]} +{number(bits, 1)}" for token, bits in strongest)
            body += f"<div>{text.chips(chips)}</div>"
        facts = [
            f"{row['truth']}, taken for {row['verdict']}",
            f"by {number(behind, 1)} bits",
            f"{role} {result.texts.unit} {row['number']:,}",
            row.get(FILE, ""),
        ]
        boxes.append(text.card(body, facts))
    text.cards(boxes)
    if result.has_same_tokens:
        st.caption(
            "Under each: the tokens that most favour the prediction over the label, in bits."
        )


def _every_prediction(table: pd.DataFrame, models: int) -> None:
    st.subheader("Every prediction", anchor=False)
    if table.truth.isna().all():
        table = table.drop(columns=["truth", "correct"])
    shown = table.head(SHOWN_ROWS).filter(
        [LINE if LINE in table else "number", "verdict", "text", "truth", *table.columns[-models:]]
    )
    excerpts = shown.text.str.slice(0, EXCERPT)
    tables.table(
        shown.assign(text=excerpts.where(excerpts == shown.text, excerpts + "…")).rename(
            columns=NAMES
        ),
        "predictions",
        "Each held-out text with its prediction, and its bits under each model",
        whole=lambda: table.rename(columns=NAMES),
    )
    if len(table) > SHOWN_ROWS:
        st.caption(f"These are the first {SHOWN_ROWS:,}; the download has all {len(table):,}.")
    elif (excerpts != shown.text).any():
        st.caption("The download has each text whole.")
