"""Choosing a corpus: from the library, by upload, or by pasting."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import CorpusError, Upload, library
from pages.ui import text
from pages.ui.state import LiveWorkspace, guarded
from pages.ui.widgets import control, persistent, uploader
from pages.workspace import quota
from pages.workspace.saving import is_saved_work
from pages.workspace.source import PASTED, Source, Uploads, name_of

ENTRY_KINDS = {"sample": "sample", "book": "book", "local": "from your teacher"}
MAX_PASTED = 5_000_000


def entry_label(entry: library.Entry) -> str:
    return f"{entry.title} ({ENTRY_KINDS[entry.kind]})"


def from_library(live: LiveWorkspace) -> None:
    entries = {entry.key: entry for entry in library.entries()}
    current = entries.get(live.source.main) if isinstance(live.source.main, str) else None
    control(
        st.selectbox,
        "Samples and books",
        live.key("entry"),
        current and current.key,
        lambda key: _take_entry(live, entries[key]) if key else None,
        options=entries,
        format_func=lambda key: entry_label(entries[key]),
        index=None,
        placeholder="Choose a text",
        help="Samples work offline. A book is downloaded once, when it is first chosen.",
    )
    if current:
        st.caption(text.escape(f"{current.credit}."))


def _take_entry(live: LiveWorkspace, entry: library.Entry) -> None:
    settings, before = live.settings, live.source.main
    if entry.characters:
        settings = settings.changed(tokenizer="characters")
    elif any(other.key == before and other.characters for other in library.entries()):
        settings = settings.changed(tokenizer="words")
    live.take(replace(live.workspace, settings=settings).with_source(Source(entry.key)))


def upload(live: LiveWorkspace) -> None:
    uploader(
        "Training text",
        "training",
        partial(_take_training, live),
        accept_multiple_files=True,
        help="Text, Markdown, CSV, TSV, JSON, Excel, Word, PDF or HTML; several files, or a zip.",
    )
    for column, role in zip(st.columns(2), ("development", "test"), strict=True):
        with column:
            uploader(
                f"Your own {role} text (optional)",
                role,
                partial(_take_held_out, live, role),
                accept_multiple_files=True,
                help="With held-out files of your own, the training text is used whole.",
            )
            if material := getattr(live.source, role):
                st.button(
                    f"Remove {text.code(name_of(material))}",
                    key=f"remove-{role}",
                    on_click=guarded(_take_held_out, live, role, None),
                    icon=":material/close:",
                )


def _take_training(live: LiveWorkspace, uploads: Uploads) -> None:
    if any(is_saved_work(file.data) for file in uploads.files):
        raise CorpusError(
            "That is saved work. Open it under “Save, open and export” in the sidebar."
        )
    old = live.source
    live.take(live.workspace.with_source(Source(uploads, old.development, old.test)))


def _take_held_out(live: LiveWorkspace, role: str, uploads: Uploads | None) -> None:
    live.change_source(**{role: uploads})


def paste(live: LiveWorkspace) -> None:
    st.text_area(
        "Your text",
        max_chars=MAX_PASTED,
        placeholder="Prose, or one sentence on each line",
        **persistent(live, "pasted"),
    )
    st.button("Use this text", type="primary", on_click=guarded(_take_pasted, live))


def _take_pasted(live: LiveWorkspace) -> None:
    pasted = st.session_state[live.key("pasted")]
    if not pasted.strip():
        raise CorpusError("The box is empty. Paste or type some text first.")
    uploads = quota.admit(Uploads((Upload(PASTED, pasted.encode(errors="replace")),)))
    live.take(live.workspace.with_source(Source(uploads, encoding="utf-8")))
