"""A visitor chooses a corpus from the library, uploads one, or pastes one."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import Corpus, CorpusError, Upload, library
from lm_core.text import MisreadError
from pages.corpus import choices, reading_options
from pages.corpus.choices import MAX_PASTED
from pages.tune.by_file import first_few
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import admit, button, choice, control, named, uploader
from pages.workspace import edits
from pages.workspace.saving import is_saved_work
from pages.workspace.source import PASTED, Source, Uploads, title_of
from pages.workspace.state import Workspace

ENTRY_KINDS = {"sample": "sample", "book": "book", "local": "from your teacher"}
_Supplied = tuple[str, Upload | Corpus]  # a role, and a file in it


def entry_label(entry: library.Entry) -> str:
    return f"{entry.title} ({ENTRY_KINDS[entry.kind]})"


def _take(live: LiveWorkspace, work: Workspace) -> None:
    """Switch to `work`, and name any of the visitor's files that it drops, with an undo."""
    before = live.workspace
    live.take(work)
    live.visit.unread = None
    still_there = _supplied(work.source)
    if gone := [each for each in _supplied(before.source) if each not in still_there]:
        names = first_few([file.name for _, file in gone])
        restore = partial(_bring_back, live, gone, before, work.source)
        live.visit.offer_undo(f"No longer in use: {names}.", restore)


def _bring_back(
    live: LiveWorkspace, gone: list[_Supplied], before: Workspace, after: Source
) -> None:
    """Restore the dropped files, and keep any that were added since."""
    work, files = live.workspace, [(role, file) for role, file in gone if isinstance(file, Upload)]
    if _supplied(work.source) == _supplied(after) or len(files) < len(gone):
        work = edits.with_tokens(work, before.settings.tokenizer)
        work = work.changed(source=before.source, set_aside=before.set_aside)
    else:
        for role, file in files:
            work = edits.with_files(work, role, (file,))
    _take(live, work)


def _supplied(source: Source) -> list[_Supplied]:
    roles = edits.ROLES.items()
    return [(role, file) for role, field in roles for file in _files_in(getattr(source, field))]


def _files_in(material: object) -> list[Upload | Corpus]:
    if isinstance(material, Uploads):
        return list(material.files)
    return [material] if isinstance(material, Corpus) else []


def take_entry(live: LiveWorkspace, key: str) -> None:
    _take(live, edits.with_corpus(live.workspace, Source(key)))


def library_list(live: LiveWorkspace, label: str) -> None:
    """Draw the list of samples and books."""
    entries = {entry.key: entry for entry in library.entries()}
    current = entries.get(live.source.main) if isinstance(live.source.main, str) else None
    control(
        live,
        st.selectbox,
        label,
        "entry",
        current and current.key,
        lambda key: take_entry(live, key) if key else None,
        **named({key: entry_label(entry) for key, entry in entries.items()}),
        placeholder=title_of(live.source)[:60],
        help="Samples work offline. A book is downloaded once, when it is first chosen.",
    )


def from_library(live: LiveWorkspace) -> None:
    library_list(live, "Samples and books")
    credit(live)


def credit(live: LiveWorkspace) -> None:
    """Say where a corpus of the library comes from."""
    for entry in library.entries():
        if entry.key == live.source.main:
            st.caption(text.escape(f"{entry.credit}."))


def training_files(live: LiveWorkspace) -> None:
    hint = (
        "Text, a table, a document, an e-book, a web page, subtitles or a chat; "
        "several files, or a zip."
    )
    _files(live, "training", "Training text", hint)
    if unread := live.visit.unread:
        with st.container(horizontal=True):
            for field in ("format", "encoding", "separator"):
                reading_options.overrule(
                    live, field, unread.source, [], partial(_read_again, live), "again"
                )


def upload(live: LiveWorkspace) -> None:
    training_files(live)
    for column, role in zip(st.columns(2), ("development", "test"), strict=True):
        with column:
            hint = "With held-out files of your own, the training text is used whole."
            _files(live, role, f"Your own {role} text (optional)", hint)


def _files(live: LiveWorkspace, role: str, label: str, hint: str) -> None:
    """Draw the upload box for one role, above a Remove button for each file that it has."""
    uploader(live, label, role, partial(_add, live, role), accept_multiple_files=True, help=hint)
    if files := _files_in(getattr(live.source, edits.ROLES[role])):
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.caption("In use:", width="content")
            for place, file in enumerate(files):
                # Not by place: a click may arrive after the list has changed.
                same_name = [other.name for other in files[:place]].count(file.name)
                label, remove = f"Remove {text.code(file.name)}", partial(_remove, live, role, file)
                button(
                    live,
                    label,
                    f"remove-{role}-{hash(file.name)}-{same_name}",
                    remove,
                    icon=":material/close:",
                )


def _add(live: LiveWorkspace, role: str, files: tuple[Upload, ...]) -> None:
    if any(is_saved_work(file.data) for file in files):
        raise CorpusError(
            "That is saved work. Open it under “Save, open and export” in the sidebar."
        )
    work, live.visit.unread = edits.with_files(live.workspace, role, files), None
    try:
        _take(live, work)
    except MisreadError:
        live.visit.unread = work if role == "training" else None
        raise


def _read_again(live: LiveWorkspace, **option: object) -> None:
    if unread := live.visit.unread:
        source = replace(unread.source, **option)  # type: ignore[arg-type]
        _take(live, edits.with_corpus(live.workspace, source))


def _remove(live: LiveWorkspace, role: str, file: Upload | Corpus) -> None:
    if file in (files := _files_in(getattr(live.source, edits.ROLES[role]))):
        _take(live, edits.without_file(live.workspace, role, files.index(file)))


def paste(live: LiveWorkspace) -> None:
    hint = "Prose, or one sentence on each line"
    choice(live, st.text_area, "Your text", choices.PASTED, max_chars=MAX_PASTED, placeholder=hint)
    button(live, "Use this text", "use-pasted", lambda: _take_pasted(live), type="primary")


def _take_pasted(live: LiveWorkspace) -> None:
    if not live[choices.PASTED].strip():
        raise CorpusError("The box is empty. Paste or type some text first.")
    file = Upload(PASTED, live[choices.PASTED].encode(errors="replace"))
    admit(live, [file])
    _take(live, edits.with_own_text(live.workspace, Uploads((file,)), "utf-8"))
