"""These edits change several parts of a workspace at once, and keep the visitor's own choices."""

from contextlib import suppress
from dataclasses import replace

from lm_core import SettingsError, Upload, library
from lm_core.models.ngram import METHODS
from lm_core.tokens import TOKENIZERS, Characters, VocabSize
from pages.server import ngrams
from pages.workspace import kinds
from pages.workspace.best import with_best_after
from pages.workspace.source import PASTED, Source, Uploads, load
from pages.workspace.state import MAX_PINS, PRESETS, Pin, Workspace, suggested_name

# Each role that a file can have, and the field of a source that holds such files.
ROLES = {"training": "main", "development": "development", "test": "test"}


def with_corpus(work: Workspace, source: Source) -> Workspace:
    """Switch to another corpus, and drop what was chosen for the last one."""
    if is_read_by_letter(work.source) and work.settings.unfitted_tokenizer.keeps_spaces:
        work = with_tokens(work, work.set_aside.tokenizer)
    if is_read_by_letter(source):
        aside = replace(work.set_aside, tokenizer=work.settings.tokenizer)
        work = with_tokens(replace(work, set_aside=aside), Characters.name)
    aside = replace(work.set_aside, values={})
    if aside.cleaning:
        source = replace(source, clean=False)
    source = replace(source, typed_held_out=source.typed_held_out or work.source.typed_held_out)
    return kinds.with_network(work.changed(source=source, set_aside=aside, awaited=None), None)


def is_read_by_letter(source: Source) -> bool:
    return any(entry.key == source.main and entry.characters for entry in library.entries())


def with_own_text(work: Workspace, uploads: Uploads, encoding: str | None = None) -> Workspace:
    """Use the uploads in place of the training text, and keep any held-out files."""
    old, options = work.source, work.awaited or Source(encoding=encoding)
    return with_corpus(
        work, replace(options, main=uploads, development=old.development, test=old.test)
    )


def with_files(work: Workspace, role: str, files: tuple[Upload, ...]) -> Workspace:
    """Add the files to the uploads that have the same role: training, development or test."""
    held = getattr(work.source, ROLES[role])
    earlier = held.files if isinstance(held, Uploads) and held.files[0].name != PASTED else ()
    uploads = Uploads((*earlier, *(file for file in files if file not in earlier)))
    if role == "training" and not earlier:
        return with_own_text(work, uploads)
    return work.changed(source=replace(work.source, **{ROLES[role]: uploads}))  # type: ignore[arg-type]


def without_file(work: Workspace, role: str, place: int) -> Workspace:
    source = work.source
    held = getattr(source, ROLES[role])
    files = held.files if isinstance(held, Uploads) else ()
    others = Uploads(files[:place] + files[place + 1 :]) if len(files) > 1 else None
    if role != "training":
        return work.changed(source=replace(source, **{role: others}))  # type: ignore[arg-type]
    if others is None:
        return with_corpus(work, Source(development=source.development, test=source.test))
    labels = tuple(value for value in source.label_values if value != files[place].name)
    return work.changed(source=replace(source, main=others, label_values=labels))


def with_preset(work: Workspace, name: str) -> Workspace:
    settings, clean = PRESETS[name]
    work = _with_cleaning_back(work)
    if work.source.clean and not clean:
        aside = replace(work.set_aside, cleaning=True)
        work = work.changed(source=replace(work.source, clean=False), set_aside=aside)
    return work.changed(settings=settings, other_model=None)


def with_tokenizer(work: Workspace, name: str) -> Workspace:
    """Switch to a tokenizer, and remember it as the visitor's own choice."""
    work = with_tokens(_with_cleaning_back(work), name)
    return work.changed(set_aside=replace(work.set_aside, tokenizer=name))


def with_tokens(work: Workspace, name: str) -> Workspace:
    """Switch to a tokenizer. If it can have no cut-off, set that aside until one can."""
    settings, aside = work.settings, work.set_aside
    cutoff = aside.cutoff if settings.unfitted_tokenizer.is_closed else settings.cutoff
    in_use, kept = (0, cutoff) if TOKENIZERS[name].is_closed else (cutoff, 0)
    settings = settings.changed(tokenizer=name, cutoff=in_use)
    return work.changed(settings=settings, set_aside=replace(aside, cutoff=kept))


def _with_cleaning_back(work: Workspace) -> Workspace:
    return with_cleaning(work, True) if work.set_aside.cleaning else work


def with_cleaning(work: Workspace, clean: bool) -> Workspace:
    aside = replace(work.set_aside, cleaning=False)
    return work.changed(source=replace(work.source, clean=clean), set_aside=aside)


def with_vocab_size(work: Workspace, size: VocabSize) -> Workspace:
    before, aside = work.settings.vocab_size, work.set_aside
    if isinstance(before, int):
        aside = replace(aside, vocab_size=before)
    return work.changed(settings=work.settings.changed(vocab_size=size), set_aside=aside)


def with_order_and_method(work: Workspace, order: int, method: str) -> Workspace:
    """Set the order and smoothing, restoring earlier values and tuning any further order's."""
    before, values = work.settings, dict(work.set_aside.values)
    beyond = values.get(before.smoothing.name, ())[len(before.values) :]
    values[before.smoothing.name] = [*before.values, *beyond]
    known = values.get(method) or METHODS[method]().values(1)
    smoothing = METHODS[method].with_values(known).per_order(len(known)).at_order(order)
    settings = before.changed(order=order, smoothing=smoothing)
    if len(known) < len(settings.values):
        parts = load(work.source)
        with suppress(SettingsError):  # the page says what is wrong
            model = ngrams.model(parts.train, settings)
            best = with_best_after(model, len(known), parts.development)
            settings = settings.changed(smoothing=best.smoothing)
    return work.changed(settings=settings, set_aside=replace(work.set_aside, values=values))


def with_pin(work: Workspace, pin: Pin, place: int) -> Workspace:
    return work.changed(pins=(*work.pins[:place], pin, *work.pins[place:]))


def with_pin_for_each(work: Workspace, column: str) -> Workspace:
    """Pin a model for each value of a label column, in place of any that were pinned in this way.

    From then on, held-out files keep their lines or rows, since each is to get one verdict.
    """
    work = replace(work, source=replace(work.source, own_units=True))
    pins = [pin for pin in work.pins if not pin.source.trained_on]
    values = load(work.source).train.label_values(column)
    if len(pins) + len(values) > MAX_PINS:
        raise SettingsError(
            f"“{column}” has {len(values):,} values, and there is room for "
            f"{MAX_PINS - len(pins)} more pinned models. Choose fewer under “Keep only” on the "
            f"Corpus page{', or unpin some models' if len(values) <= MAX_PINS else ''}."
        )
    for value in values:
        source = replace(work.source, trained_on=(column, value))
        pins.append(Pin(suggested_name(source, work.recipe, pins), source, work.recipe))
    return work.changed(pins=tuple(pins))
