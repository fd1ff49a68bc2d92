"""A source says where a corpus comes from and how to read and split it, so it can be rebuilt."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial

from lm_core import Corpus, Split, library, split
from lm_core.analysis.by_file import FILE
from lm_core.base import check_choice, check_number
from lm_core.base.formatting import counted
from lm_core.text import MAX_TEXT_BYTES, UNITS, Options, Upload, read_corpus, same_name, typed_texts
from pages.server import jobs, subprocesses
from pages.server.cache import cached
from pages.workspace.choices import MAX_TYPED, check_length

DEFAULT_ENTRY = "stories"
PASTED = "Pasted text"
MAX_HELD_OUT_PERCENT = 45
READ_APART_BYTES = 1_500_000  # less is read sooner than another process starts
PACKED_WEIGHT, READING_BYTES_PER_BYTE = 20, 8
_PACKED = b"PK", b"\x1f\x8b", b"%PDF"


@dataclass(frozen=True, eq=False)
class Uploads:
    files: tuple[Upload, ...]

    @cached_property
    def cache_key(self) -> tuple[tuple[str, str], ...]:
        return tuple((file.name, hashlib.sha256(file.data).hexdigest()) for file in self.files)

    @property
    def nbytes(self) -> int:
        return sum(len(file.data) for file in self.files)


# Files to read, or texts that were read before they were saved.
Material = Uploads | Corpus


@dataclass(frozen=True)
class Source:
    main: str | Material = DEFAULT_ENTRY  # a string is a key of the library
    development: Material | None = None
    test: Material | None = None
    typed_held_out: str = ""
    unit: str = "auto"
    column: str | None = None
    encoding: str | None = None
    clean: bool = True
    language: str | None = None  # None is the library's own, or English
    label_column: str | None = None
    label_values: tuple[str, ...] = ()
    development_percent: int = 10
    test_percent: int = 10
    split_seed: int = 0
    format: str | None = None
    separator: str | None = None
    header: int | None = None
    # A label column and one value. It narrows the training text alone, after the split, so that
    # the models of all values have the same held-out text.
    trained_on: tuple[str, ...] = ()
    own_units: bool = False  # whether held-out files keep their lines or rows, to be identified

    def __post_init__(self) -> None:
        self.options()
        check_choice("The length of a column and its value", len(self.trained_on), (0, 2))
        check_length("The held-out text", self.typed_held_out, MAX_TYPED)
        for switch in (self.clean, self.own_units):
            check_choice("A switch", switch, (False, True))
        for share in (self.development_percent, self.test_percent):
            check_number("A held-out percentage", share, 0, MAX_HELD_OUT_PERCENT, whole=True)
        check_number("The split's seed", self.split_seed, 0, 10**9, whole=True)

    def options(self, unit: str = "auto", language: str = "en") -> Options:
        """Return the reading options. The arguments are a library entry's own defaults."""
        chosen = {field.name: getattr(self, field.name) for field in fields(Options)}
        unit = unit if self.unit == "auto" else self.unit
        chosen.update(unit=unit, language=self.language or language)
        return Options(**chosen)

    @property
    def cache_key(self) -> tuple[object, ...]:
        return tuple(getattr(value, "cache_key", value) for value in vars(self).values())

    @property
    def materials(self) -> list[Material]:
        """List the files and texts that a visitor supplied, which cannot be fetched again."""
        parts = self.main, self.development, self.test
        return [part for part in parts if isinstance(part, Uploads | Corpus)]


def given_files(source: Source) -> dict[str, tuple[Material, Options]]:
    """Return the training and any held-out material by role, each with its reading options."""
    main, options = source.main, source.options()
    held_out = {"development": source.development, "test": source.test}
    if isinstance(main, str):
        main, own_test, *own_options = _fetched(main)
        options = source.options(*own_options)
        held_out["test"] = source.test or own_test
    files = {"training": (main, options)}
    for role, material in held_out.items():
        if material is not None:
            files[role] = (
                material,
                _suited(options, _read(main, options), material, source.own_units),
            )
    return {
        role: (
            material,
            replace(options, unit="line") if _joins(source, material, options) else options,
        )
        for role, (material, options) in files.items()
    }


def _joins(source: Source, material: Material, options: Options) -> bool:
    """Say whether rows must be selected by their label before each file becomes one text."""
    if source.unit != "file" or not source.label_values or isinstance(material, Corpus):
        return False
    whole, rows = (_read(material, replace(options, unit=unit)) for unit in ("file", "line"))
    return bool(label_column_in(rows, source) and not label_column_in(whole, source))


def _suited(options: Options, training: Corpus, held_out: Material, own_units: bool) -> Options:
    """Adapt the training file's reading options to a held-out file, keeping those that fit."""
    suited = replace(options, column=None, encoding=None)
    kinds = {file.suffix for file in held_out.files} if isinstance(held_out, Uploads) else set()
    other_kinds = kinds - {Upload(reading.file, b"").suffix for reading in training.readings}
    if options.unit == "auto" and training.readings and not own_units:
        unit = training.unit if training.unit in UNITS else "line"
        # A PDF's lines end at its margin, and are nothing like the lines of another file.
        suited = replace(suited, unit="auto" if unit == "line" and ".pdf" in other_kinds else unit)
    if other_kinds:
        suited = replace(suited, format=None, separator=None, header=None)
    found = _read(held_out, suited).readings
    # Unicode is recognised reliably; any other encoding is likelier the one that was chosen.
    if not all((file.encoding or "utf").startswith("utf") for file in found):
        suited = replace(suited, encoding=options.encoding)
    column = next((file.column for file in training.readings), None)
    if column and found and all(_named(column, file.columns) for file in found):
        suited = replace(suited, column=column)
    return suited


def _named(wanted: str | None, names: Iterable[str]) -> str | None:
    return next((name for name in names if wanted and same_name(name, wanted)), None)


def label_column_in(corpus: Corpus, source: Source, role: str = "training") -> str | None:
    """Return the corpus's own name for the label column that selects texts, or None."""
    column = _named(source.label_column, corpus.labels) if source.label_values else None
    # Choosing among the training files says nothing about held-out files with other names.
    if column == FILE and role != "training":
        return column if set(source.label_values) & set(corpus.label_values(FILE)) else None
    return column


def given_rows(source: Source) -> dict[str, Corpus]:
    """Read each role's material with the options that `given_files` finds for it."""
    return {role: _read(*file) for role, file in given_files(source).items()}


def is_joined_later(corpus: Corpus, source: Source) -> bool:
    return source.unit == "file" and corpus.unit != "file"


@cached
def _joined(corpus: Corpus, source: Source, role: str) -> Corpus:
    return _selected(corpus, source, role).by_file()


def given_parts(source: Source) -> Split:
    """Read the material in its unit, with no random split, and select only if the unit needs it."""
    read = {
        role: _joined(corpus, source, role) if is_joined_later(corpus, source) else corpus
        for role, corpus in given_rows(source).items()
    }
    corpus = read["training"]
    if isinstance(source.main, str):
        corpus = replace(corpus, name=library.entry_named(source.main).title)
    return Split(corpus, read.get("development"), read.get("test"))


@cached
def load(source: Source) -> Split:
    """Return the training, development and test text. With held-out files, nothing is split off."""
    if source.trained_on:
        parts = load(replace(source, trained_on=()))
        return replace(parts, train=parts.train.select(*source.trained_on))
    if source.typed_held_out:
        parts = load(replace(source, typed_held_out=""))
        typed = typed_held_out(source)
        if parts.held_out or not typed:
            return parts
        return replace(parts, development=Corpus.from_texts(typed, "typed text"))
    given = given_parts(source).parts()
    selected = {role: _selected(part, source, role) for role, part in given.items()}
    if len(selected) > 1:
        return Split(selected["training"], selected.get("development"), selected.get("test"))
    shares = source.development_percent / 100, source.test_percent / 100
    return split(selected["training"], *shares, source.split_seed)


def uncut_unit(source: Source, role: str) -> str | None:
    """Return held-out files' own unit, `line` or `row`, if they were re-cut like training text."""
    material, options = given_files(source)[role]
    own = _read(material, replace(options, unit="auto")).unit
    is_cut = source.unit == "auto" and own != _read(material, options).unit
    return own if is_cut and own in ("line", "row") else None


def original_files(source: Source, role: str = "training") -> tuple[Upload, ...]:
    """Return a role's files. There are none for saved work, which holds only the texts."""
    material, _ = given_files(source)[role]
    return material.files if isinstance(material, Uploads) else ()


def unsplit(source: Source) -> Corpus:
    """Return all the texts that would be split, as one corpus."""
    return load(replace(source, typed_held_out="", development_percent=0, test_percent=0)).train


def typed_held_out(source: Source) -> list[str]:
    """Return the typed held-out text as lines, or as sentences if those are the training unit."""
    unit, language = given_parts(source).train.unit, given_files(source)["training"][1].language
    return typed_texts(source.typed_held_out, source.clean, unit, language)


def selected_texts(source: Source) -> int:
    """Count the selected texts in all parts, leaving out any typed held-out text."""
    return sum(map(len, load(replace(source, typed_held_out="")).parts().values()))


def has_none_held_out(source: Source) -> bool:
    """Say whether the only held-out text is what the visitor may type."""
    return load(replace(source, typed_held_out="")).held_out is None


@cached
def _fetched(key: str) -> tuple[Uploads, Uploads | None, str, str]:
    fetch = partial(library.fetch, entry := library.entry_named(key))
    if library.is_ready(entry):
        files = fetch()
    else:  # when a class clicks on the same book, they all wait for one attempt
        files = jobs.run(("download", key), "Downloading", fetch, nbytes=None)
    test = Uploads(files.test) if files.test else None
    return Uploads(files.train), test, files.unit, files.language


def _read(material: Material, options: Options) -> Corpus:
    if isinstance(material, Corpus):
        return material
    read = partial(read_corpus, material.files, **vars(options))
    # Much text can hide in a small packed file, and its parser is slow.
    weight = sum(
        len(f.data) * (PACKED_WEIGHT if f.data.startswith(_PACKED) else 1) for f in material.files
    )
    return jobs.cached_run(
        ("read", material.cache_key, options),
        "Reading",
        partial(subprocesses.run_in_subprocess, read)
        if weight > READ_APART_BYTES
        else lambda report: read(progress=report),
        lambda: min(weight, MAX_TEXT_BYTES) * READING_BYTES_PER_BYTE,
    )


def _selected(corpus: Corpus, source: Source, role: str) -> Corpus:
    column = label_column_in(corpus, source, role)
    return corpus.select(column, *source.label_values) if column else corpus


def title_of(source: Source) -> str:
    """Return the name of the training material, without reading it."""
    if isinstance(source.main, str):
        return library.entry_named(source.main).title
    if isinstance(source.main, Corpus):
        return source.main.name
    first, *others = source.main.files
    return f"{first.name} and {counted(len(others), 'more file')}" if others else first.name
