"""These views show a text under each tokenizer, and how byte-pair encoding learns its merges."""

import html
from collections.abc import Sequence
from functools import partial
from typing import cast

import pandas as pd
import streamlit as st

from lm_core.base.formatting import counted, listed, number, order_name
from lm_core.models import neural
from lm_core.teaching import MAX_CORPUS_CHARACTERS, exercise_corpus
from lm_core.tokens import USUAL_MERGES, BytePairs, PretrainedTokenizer
from pages.server import jobs, streams, transformers
from pages.server.internals import Container
from pages.tokenizers import choices
from pages.tokenizers.comparison import Tokenizations, compare_tokenizers, shared_history
from pages.tune.merge_sweep import merge_curve
from pages.ui import charts, downloads, frame, sidebar, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.sidebar import Acts
from pages.ui.widgets import button, choice, named
from pages.workspace import edits
from pages.workspace.choices import MAX_CUT, Choice

KINDS = {
    "words": ("word token", "Ids are by frequency; ? is unknown."),
    "subwords": ("subword", r"Ids below 256 are bytes, such as \xe0; the rest are merges."),
    "characters": ("character", "Ids are Unicode code points."),
    "bytes": ("byte", "As UTF-8 stores the text."),
}
ENGLISH = "The old man opened the door of the house."
TRANSLATIONS = {
    "German": "Der alte Mann öffnete die Tür des Hauses.",
    "Hindi": "बूढ़े आदमी ने घर का दरवाज़ा खोला।",
}
SOURCES = {"corpus": "The training text", "exercise": "Your exercise"}
MERGES = Axis("Merges", "steps")


def _card(pieces: pd.DataFrame, unit: str, note: str) -> None:
    """Draw a card of coloured tokens, each above its id."""
    shown = (
        f'<span class="lm-piece"><bdi>{html.escape(label)}</bdi>'
        f"<small>{'?' if pd.isna(id_) else id_}</small></span>"
        for label, id_ in zip(pieces.label, pieces.id, strict=True)
    )
    aside = f'<small class="lm-note">{html.escape(note)}</small>'
    heading = f"<strong>{counted(len(pieces), unit)}</strong> {aside}"
    text.cards(
        [text.card(f'{heading}<div class="lm-pieces" dir="auto">{"".join(shown)}</div>', [])]
    )


def _text_box(live: LiveWorkspace, label: str, box: Choice[str], **options: object) -> str:
    return choice(live, st.text_input, label, box, max_chars=MAX_CUT, live=True, **options)


def _fill_in(live: LiveWorkspace, translation: str) -> None:
    live.choose(choices.CUT_TEXT, ENGLISH)
    live.choose(choices.OTHER_TEXT, translation)


def side_by_side(live: LiveWorkspace) -> Tokenizations | None:
    left, right = st.columns(2)
    with left:
        typed = [_text_box(live, "Text", choices.CUT_TEXT)]
    with right, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        typed.append(
            _text_box(live, "A text to compare", choices.OTHER_TEXT, placeholder="Optional")
        )
        for language, other in TRANSLATIONS.items():
            example = partial(_fill_in, live, other)
            hint = f"Fills both boxes with one sentence, in English and in {language}."
            button(live, f"{language} example", f"in-{language}", example, help=hint)
    training, asked = live.parts.train, live.settings.merges
    typed = [each for each in typed if each.strip()]
    cuts = [compare_tokenizers(training, each, asked) for each in typed]
    if not cuts:
        st.info("Type a few words to see their tokens.")
        return None
    _compare(cuts)
    for kind, (unit, ids) in KINDS.items():
        for column, cut in zip(st.columns(len(cuts)), cuts, strict=True):
            with column:
                _card(cut[kind], unit, ids if cut is cuts[0] else "")
        if kind == "subwords":
            _pretrained(live, typed)
    learnt = streams.subwords(training, BytePairs(merges=asked)).merges
    short = f" That is all that it allows, of the {asked:,} asked for." if learnt < asked else ""
    st.caption(f"The subwords come from {counted(learnt, 'merge')} of the training text.{short}")
    tables.download("pieces", partial(_all_pieces, cuts))
    return cuts[0]


def _pretrained(live: LiveWorkspace, typed: Sequence[str]) -> None:
    titles: dict[PretrainedTokenizer, list[str]] = {}
    for entry in filter(neural.is_ready, neural.entries()):
        titles.setdefault(
            cast("PretrainedTokenizer", transformers.vocabulary(entry).tokenizer), []
        ).append(entry.title)
    for tokenizer, models in titles.items():
        note = f"Of {len(tokenizer.all_tokens):,} in {listed(models)}."
        for column, each in zip(st.columns(len(typed)), typed, strict=True):
            with column:
                _card(tokenizer.table(each), "pretrained token", note if each is typed[0] else "")
    if not titles:
        with st.expander("Add a pretrained model's own tokens"):
            downloads.any_transformer(live)


def _all_pieces(cuts: Sequence[Tokenizations]) -> pd.DataFrame:
    texts = {place: pd.concat(cut, names=["tokens"]) for place, cut in enumerate(cuts, start=1)}
    return pd.concat(texts, names=["text"]).reset_index(["text", "tokens"])


def _compare(cuts: Sequence[Tokenizations]) -> None:
    if len(cuts) < 2:
        return

    def for_both(kind: str, per: str) -> str:
        first, second = (number(len(cut[kind]) / len(cut[per]), 1) for cut in cuts)
        return f"{second} (the first has {first})"

    first, second = (len(cut["subwords"]) for cut in cuts)
    st.write(
        f"The second text takes **{number(second / first, 1)} times** the subwords of the first. "
        f"It has {for_both('bytes', 'characters')} bytes per character, and "
        f"{for_both('bytes', 'subwords')} bytes per subword, as merges join only what is common "
        "in the training text."
    )


def _merge_by_merge(live: LiveWorkspace) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = {"required": True, **named(SOURCES)}
        source = choice(live, st.segmented_control, "Learn from", choices.MERGE_SOURCE, **kinds)
        typed = _text_box(live, "A text to watch", choices.CUT_TEXT)
    corpus = live.parts.train
    if source == "exercise":
        label = "The exercise: running text, or a word and its count on each line"
        box = {"max_chars": MAX_CORPUS_CHARACTERS, "height": 68}
        exercise = choice(live, st.text_area, label, choices.MERGE_EXERCISE, **box)
        corpus = exercise_corpus(exercise)
    history = shared_history(corpus)
    step = history.after(live[choices.MERGE_STEP], typed, top=8)
    if history.merges:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            limits = {"value": step.merges, "min_value": 0, "max_value": history.merges}
            choice(live, st.slider, "Merges made", choices.MERGE_STEP, **limits)
            is_last = step.merges == history.merges
            button(
                live, "Next merge", "repeatable-merge", partial(_next_merge, live), disabled=is_last
            )
    left, right = st.columns(2, gap="medium")
    with left:
        if won := step.winner:
            is_tied = step.pairs["count"].head(2).duplicated().any()
            st.write(
                f"Next, {text.code(won.left)} and {text.code(won.right)} become "
                f"{text.code(won.joined)}: that pair occurs **{won.occurrences:,} times**."
                + (" In a tie, the lowest ids win." if is_tied else "")
            )
        else:
            st.write("No pair occurs twice now, so learning stops here.")
        pairs = step.pairs.assign(pair=step.pairs.left + " + " + step.pairs.right)
        alt = "The commonest pairs of neighbouring tokens at this step"
        charts.bars(pairs, "pair", {"count": "count"}, Axis("Count", format=",d"), alt)
    with right:
        _card(step.pieces, "token", f"{SOURCES[source]} is now {step.tokens:,} tokens long.")
        tables.download("merges", history.table, "Download the merges")


def _next_merge(live: LiveWorkspace) -> None:
    live.choose(choices.MERGE_STEP, live[choices.MERGE_STEP] + 1)


def merges(live: LiveWorkspace) -> None:
    with frame.error_boundary(live, "merges"):
        _merge_by_merge(live)
    st.subheader("How many merges?", anchor=False)
    st.write("More merges make the corpus shorter, but each token rarer and harder to count.")
    sidebar.offer(live, Acts.MERGES | Acts.ORDER | Acts.SMOOTHING)
    curves(live, st.columns(2, gap="medium"), (charts.HEIGHT, charts.HEIGHT))
    if not live.settings.unfitted_tokenizer.has_merges:
        button(
            live,
            "Use subwords on every page",
            "use-subwords",
            lambda: live.take(edits.with_tokenizer(live.workspace, BytePairs.name)),
        )


def curves(
    live: LiveWorkspace, places: Sequence[Container] = (), heights: Sequence[int] = (180, 135)
) -> None:
    settings = live.settings
    with jobs.taking_turns("Trying merges") as report:
        sweep = merge_curve(settings, live.parts.train, live.parts.development, report)
    table, where = sweep.table, sweep.basis.where
    last = table.merges.max()
    current = min(settings.merges, last)
    for measure, place, height in zip(
        ("bits per byte", "tokens per word"), places or [st.container()] * 2, heights, strict=True
    ):
        with place:
            charts.curves(
                table,
                "merges",
                {measure: measure},
                MERGES,
                Axis(measure.capitalize()),
                f"The {measure} of {where} against the number of merges",
                current,
                lambda merges: live.change_settings(merges=int(merges)),
                height=height,
            )
    notes = [f"These are figures for {where}, under a {order_name(settings.order)} model."]
    if lowest := sweep.lowest("bits per byte"):
        bits = number(lowest["bits per byte"], 3)
        notes.append(f"The lowest point drawn is {bits} bits per byte, at {lowest['merges']:,.0f}.")
        if lowest["merges"] == last > 0:
            notes.append("That is the last, so here shorter texts still outweigh rarer tokens.")
    if last < USUAL_MERGES:
        notes.append(f"The curves end at {last:,}, where no other pair occurs twice.")
    if settings.lowercase:
        notes.append("Letter case is kept here, or the tokens would not spell the text.")
    text.notes([*notes, *sweep.basis.caveats])
    tables.download("merge-curves", lambda: table)
