"""The summary shows how the corpus was read, split and tokenised, with controls to change it."""

from collections import Counter
from functools import partial

import streamlit as st

from lm_core import Corpus
from lm_core.analysis.by_file import file_of_each, files_of
from lm_core.base.formatting import counted
from lm_core.text import SMALLEST_TO_SPLIT
from lm_core.tokens import Characters, Whitespace, Words, is_unspaced
from pages.tune.by_file import first_few
from pages.ui import charts, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, controls_for
from pages.workspace import edits
from pages.workspace.choices import MAX_TYPED
from pages.workspace.overview import (
    also_in_training,
    first_texts,
    looks_tokenised,
    size_of_training,
    text_lengths,
)
from pages.workspace.source import (
    MAX_HELD_OUT_PERCENT,
    given_parts,
    given_rows,
    has_none_held_out,
    label_column_in,
    selected_texts,
)

FILES_NAMED = 8


def summary(live: LiveWorkspace) -> None:
    source, parts = live.source, live.parts
    given = given_parts(source).parts()
    corpus = given["training"]
    st.html(f"<h3>{text.plain(parts.train.name, limit=100)}</h3>")
    size = size_of_training(parts.train, live.settings)
    units, sizes = f"{corpus.unit}s", {role: len(part) for role, part in parts.parts().items()}
    figures = {f"{units.title()} in all": sum(sizes.values())}
    if len(sizes) > 1:
        figures |= {role.title(): number for role, number in sizes.items()}
    figures |= {"Training tokens": size.tokens, "Types": size.distinct}
    with st.container(horizontal=True):
        for name, figure in figures.items():
            hint = "The different tokens of the training text." if name == "Types" else None
            st.metric(name, f"{figure:,}", width=128, help=hint)
    facts = [f"It was read {_how_read(corpus)}."]
    for role, part in list(parts.parts().items())[1:]:
        if role in given:
            unselected = source.label_values and not label_column_in(
                given_rows(source)[role], source, role
            )
            whole = ", and is used whole, having no such label" if unselected else ""
            facts.append(f"The {role} text, {_origin(part)}, was read {_how_read(part)}{whole}.")
            if len(files_of(part)) > 1:
                facts.append("Tune and Compare models have each file's figures.")
        if repeated := also_in_training(parts.train, part):
            facts.append(f"{role.title()} {units} that are in the training text too: {repeated:,}.")
    st.caption(text.escape(" ".join(facts)))
    if removed := list(dict.fromkeys(item for file in corpus.readings for item in file.removed)):
        st.caption(text.escape(f"Removed: {'; '.join(removed[:12])}{'…' if removed[12:] else ''}."))
    tokenizer = live.settings.unfitted_tokenizer
    if not tokenizer.keeps_spaces and is_unspaced(corpus):
        reason = "This script has no spaces between words, so characters are the better tokens."
        _suggest(live, reason, "Use characters", Characters.name)
    elif tokenizer == Words(tokenizer.lowercase) and looks_tokenised(corpus):
        reason = (
            "This text looks tokenised already. Splitting at spaces keeps its tokens as they are."
        )
        _suggest(live, reason, Whitespace.title, Whitespace.name)
    held_out_typing(live)


def _suggest(live: LiveWorkspace, reason: str, label: str, tokenizer: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(reason)
        change = partial(edits.with_tokenizer, name=tokenizer)
        button(live, label, f"use-{tokenizer}", lambda: live.take(change(live.workspace)))


def _origin(held_out: Corpus) -> str:
    sizes = file_of_each(held_out).value_counts(sort=False)
    if len(sizes) == 1:
        return held_out.name
    each = [f"{file} ({counted(size, held_out.unit)})" for file, size in sizes.items()]
    return f"from {first_few(each, FILES_NAMED)}"


def _how_read(corpus: Corpus) -> str:
    if not corpus.readings:
        return "from saved work"
    ways = Counter(
        f"{file.format}, split by {file.unit}"
        + (f" of the column “{file.column}”" if file.column else "")
        for file in corpus.readings
    )
    several = len(corpus.readings) > 1
    listed = (f"{way} ({counted(n, 'file')})" if several else way for way, n in ways.most_common(5))
    return f"as {'; '.join(listed)}"


def held_out_typing(live: LiveWorkspace, hidden: bool = False) -> None:
    """Draw a box for held-out text, if the corpus has none. `hidden` folds it once it is filled."""
    if not has_none_held_out(live.source):
        return
    is_folded = hidden and live.parts.held_out
    with (
        st.expander("Change the held-out text (this shows the answers)")
        if is_folded
        else st.container()
    ):
        controls_for(live, "source")(
            st.text_area,
            "Nothing is held out of this corpus. Type some held-out text, one on each line",
            "typed_held_out",
            max_chars=MAX_TYPED,
            height=68,
            help=f"A corpus of under {SMALLEST_TO_SPLIT} {live.parts.train.unit}s is "
            "trained on whole. What you type here is used as development text.",
        )


def splitting(live: LiveWorkspace) -> None:
    given, option = given_parts(live.source), controls_for(live, "source")
    units = f"{given.train.unit}s"
    if given.held_out:
        st.caption("This corpus has held-out files of its own, so its training text is whole.")
        return
    if selected_texts(live.source) < SMALLEST_TO_SPLIT:
        st.caption(f"A corpus of under {SMALLEST_TO_SPLIT} {units} is trained on whole.")
        return
    hints = {
        "development": f"The share of {units} held out at random, to choose settings on.",
        "test": f"The share of {units} held out at random, for the final figure.",
    }
    limits = {"min_value": 0, "max_value": MAX_HELD_OUT_PERCENT, "format": "%d%%"}
    with st.container(horizontal=True):
        for role, hint in hints.items():
            option(st.slider, f"{role.title()} text", f"{role}_percent", help=hint, **limits)
        hint = f"Another seed holds out other {units}."
        option(st.number_input, "Seed", "split_seed", min_value=0, max_value=10**9, help=hint)


def tokenised(live: LiveWorkspace) -> None:
    training, settings = live.parts.train, live.settings
    units = f"{training.unit}s"
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.subheader(f"The first training {units}, as tokens", anchor=False)
        first = first_texts(training, settings)
        text.cards(text.card(text.chips(labels), []) for labels in first)
    with right:
        st.subheader(f"{training.unit.capitalize()} lengths", anchor=False)
        lengths = text_lengths(training, settings)
        alt = f"How many training {units} have each length in tokens"
        charts.bars(
            lengths, "tokens", {"texts": "texts"}, Axis(f"Training {units}", format=",d"), alt
        )
