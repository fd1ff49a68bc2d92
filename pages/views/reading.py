"""How the corpus was read, split and tokenised, and the controls to change that."""

from collections import Counter
from functools import partial

import streamlit as st

from lm_core import Corpus, analysis
from lm_core.base.formatting import counted
from lm_core.text import ENCODINGS, LANGUAGES, SMALLEST_TO_SPLIT, UNITS
from lm_core.tokens import Characters
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, control, controls_for
from pages.workspace import edits
from pages.workspace.source import (
    MAX_HELD_OUT_PERCENT,
    given_parts,
    has_none_held_out,
    label_column_in,
    selected_texts,
)
from pages.workspace.view_choices import MAX_TYPED

AUTOMATIC = "Automatic"


def summary(live: LiveWorkspace) -> None:
    source, parts = live.source, live.parts
    given = given_parts(source).parts()
    corpus = given["training"]
    st.html(f"<h3>{text.plain(parts.train.name, limit=100)}</h3>")
    size = analysis.size_of_training(parts.train, live.settings)
    figures = {f"{role.title()} texts": len(part) for role, part in parts.parts().items()}
    figures |= {"Training tokens": size.tokens, "Different tokens": size.distinct}
    with st.container(horizontal=True):
        for name, figure in figures.items():
            st.metric(name, f"{figure:,}", width=140)
    facts = [f"The texts were read {_how_read(corpus)}."]
    for role, part in list(parts.parts().items())[1:]:
        if role in given:
            unselected = source.label_values and not label_column_in(given[role], source)
            whole = ", and is used whole, having no such label" if unselected else ""
            facts.append(f"The {role} text, {given[role].name}, was read {_how_read(part)}{whole}.")
        repeated = analysis.also_in_training(parts.train, part)
        facts.append(f"{role.title()} texts that are in the training text too: {repeated:,}.")
    st.caption(text.escape(" ".join(facts)))
    if removed := list(dict.fromkeys(item for file in corpus.readings for item in file.removed)):
        st.caption(text.escape(f"Removed: {'; '.join(removed[:12])}{'…' if removed[12:] else ''}."))
    if not live.settings.unfitted_tokenizer.keeps_spaces and analysis.is_unspaced(corpus):
        st.info("This script has no spaces between words, so characters are the better tokens.")
        by_letter = partial(edits.with_tokenizer, name=Characters.name)
        button(
            live, "Use characters", "use-characters", lambda: live.take(by_letter(live.workspace))
        )
    held_out_typing(live)


def _how_read(corpus: Corpus) -> str:
    if not corpus.readings:
        return "from saved work"
    ways = Counter(
        f"{file.format}{f' in {file.encoding}' if file.encoding else ''}, one text per {file.unit}"
        + (f" of the column “{file.column}”" if file.column else "")
        for file in corpus.readings
    )
    several = len(corpus.readings) > 1
    listed = (f"{way} ({counted(n, 'file')})" if several else way for way, n in ways.most_common(5))
    return f"as {'; '.join(listed)}"


def held_out_typing(live: LiveWorkspace, hidden: bool = False) -> None:
    """For a corpus with nothing held out, a box to type some. `hidden` folds it once it is full."""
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
            help=f"A corpus of under {SMALLEST_TO_SPLIT} texts is trained on whole. "
            "What you type here is used as development text.",
        )


def options(live: LiveWorkspace) -> None:
    corpus, option = given_parts(live.source).train, controls_for(live, "source")
    columns = list(dict.fromkeys(name for file in corpus.readings for name in file.columns))
    with st.expander("Change how it is read", expanded=len(columns) > 1):
        with st.container(horizontal=True):
            if len(columns) > 1:
                _automatic(live, "Column with the texts", "column", {c: c for c in columns})
            if corpus.labels:
                _labels(live, corpus)
        if not corpus.readings:
            st.caption("To read the texts in another way, upload their files again.")
            return
        with st.container(horizontal=True):
            option(
                st.selectbox,
                "One text is a",
                "unit",
                options=UNITS,
                format_func=lambda unit: AUTOMATIC if unit == "auto" else unit.title(),
                help="N-grams never cross from one text to the next.",
            )
            _automatic(live, "Encoding", "encoding", {name: name for name in ENCODINGS})
            _automatic(live, "Language, for finding sentences", "language", LANGUAGES)
        control(
            live,
            st.toggle,
            "Clean the text",
            "clean",
            live.source.clean,
            lambda clean: live.take(edits.with_cleaning(live.workspace, clean)),
            help="Removes Project Gutenberg licences, HTML tags and line breaks inside a text.",
        )
        if len(corpus.readings) > 1:
            tables.table(analysis.files_read(corpus), "files", "How each file was read")


def _automatic(live: LiveWorkspace, label: str, field: str, names: dict[str, str]) -> None:
    """A choice that is None until the visitor overrules it."""
    value = getattr(live.source, field)
    control(
        live,
        st.selectbox,
        label,
        field,
        value or "",
        lambda chosen: live.change_source(**{field: chosen or None}),
        options=list(dict.fromkeys(["", *names, value or ""])),
        format_func=lambda key: names.get(key, key or AUTOMATIC),
        help="Change this if the texts below look wrong.",
    )


def _labels(live: LiveWorkspace, corpus: Corpus) -> None:
    source = live.source
    simplest = min(corpus.labels, key=lambda name: len(corpus.label_values(name)))
    column = source.label_column if source.label_column in corpus.labels else simplest
    control(
        live,
        st.selectbox,
        "Select texts by",
        "label-column",
        column,
        lambda chosen: live.change_source(label_column=chosen, label_values=()),
        options=corpus.labels,
        help="A column with few different values, or the file that a text came from.",
    )
    values = corpus.label_values(str(column))
    control(
        live,
        st.multiselect,
        "Keep only",
        "label-values",
        [value for value in source.label_values if value in values],
        lambda chosen: live.change_source(label_column=column, label_values=tuple(chosen)),
        options=values,
        placeholder="All texts",
        help="For example, only the positive reviews.",
    )


def splitting(live: LiveWorkspace) -> None:
    given, option = given_parts(live.source), controls_for(live, "source")
    with st.expander("Change the split"):
        st.caption(
            "The model counts the training text. Settings are chosen on the development text, "
            "and the test text is kept for the final figure."
        )
        if given.held_out:
            st.write("This corpus has held-out files of its own, so its training text is whole.")
            return
        if selected_texts(live.source) < SMALLEST_TO_SPLIT:
            st.write(f"A corpus of under {SMALLEST_TO_SPLIT} texts is trained on whole.")
            return
        with st.container(horizontal=True):
            for role in ("development", "test"):
                option(
                    st.slider,
                    f"{role.title()} text",
                    f"{role}_percent",
                    min_value=0,
                    max_value=MAX_HELD_OUT_PERCENT,
                    format="%d%%",
                    help="The share of texts that is held out, chosen at random.",
                )
            hint = "Another seed holds out other texts."
            option(st.number_input, "Seed", "split_seed", min_value=0, max_value=10**9, help=hint)


def tokenised(live: LiveWorkspace) -> None:
    training, settings = live.parts.train, live.settings
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.subheader("The first texts, as tokens", anchor=False)
        first = analysis.first_texts(training, settings)
        text.cards(text.card(text.chips(labels), []) for labels in first)
    with right:
        st.subheader("How long the texts are", anchor=False)
        lengths = analysis.text_lengths(training, settings)
        alt = "How many training texts have each length in tokens"
        charts.bars(lengths, "tokens", {"texts": "texts"}, Axis("Training texts", format=",d"), alt)
