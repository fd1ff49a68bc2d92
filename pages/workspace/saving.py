"""Work is saved as one file: a zip of `work.json` and the texts as JSON Lines.

Texts are stored as they were read, so the file needs neither the originals nor the network, and
gives the same numbers whatever later changes in the readers.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.json

from lm_core import Corpus, CorpusError, Split, library
from lm_core.base import Progress, check_choice
from lm_core.models import Recipe, plain_recipe, recipe_of
from lm_core.models.neural import NetworkRecipe
from lm_core.models.ngram import Settings
from lm_core.text import Reading
from pages.server import jobs, quota
from pages.workspace import migrations
from pages.workspace.choices import all_choices
from pages.workspace.source import Source, given_parts, load
from pages.workspace.state import Pin, Sampling, SetAside, Workspace

FORMAT, VERSION = "lm-explorer", 3
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CORPUS_BYTES = 700_000_000  # the most text that can be read, with the most lines and labels
BLOCK_BYTES, BYTES_PER_BYTE = 8_000_000, 3
ROWS_AT_ONCE = 5000  # pandas holds the interpreter's lock for each batch
MAX_MANIFEST_BYTES = 50_000_000
# These are the keys in the file. A field that is renamed must still be stored under its key.
_SAMPLING = (
    "number",
    "seed",
    "prompt",
    "max_tokens",
    "temperature",
    "top_k",
    "top_p",
    "greedy",
    "unknown",
)
_SET_ASIDE = ("values", "vocab_size", "tokenizer", "cutoff", "cleaning")
_SPLITTING = (
    "typed_held_out",
    "clean",
    "label_column",
    "label_values",
    "development_percent",
    "test_percent",
    "split_seed",
)
_READING = ("unit", "column", "encoding", "language", "format", "separator", "header")
_READING_TYPE = pa.struct(
    dict.fromkeys(("file", "format", "unit", "encoding", "column", "separator"), pa.string())
    | dict.fromkeys(("texts", "header"), pa.int64())
    | dict.fromkeys(("columns", "removed"), pa.list_(pa.string()))
)
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    OSError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    pa.ArrowException,
)


def save(work: Workspace) -> bytes:
    sources = [work.source, *(pin.source for pin in work.pins)]
    parts: dict[object, Split] = {source.cache_key: given_parts(source) for source in sources}
    corpora = {each.cache_key: each for split in parts.values() for each in split.shared_parts}
    nbytes = sum(each.nbytes for each in corpora.values())
    return jobs.run(object(), "Saving", partial(_saved, work, parts), nbytes)


def _saved(work: Workspace, parts: Mapping[object, Split], progress: Progress) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        writer = _Writer(archive, parts)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            **writer.model(work.source, work.settings),
            "other_model": work.other_model and plain_recipe(work.other_model),
            "network": work.network and work.network.to_plain(),
            "sampling": _fields(work.sampling, _SAMPLING),
            "views": {key: work[choice] for key, choice in all_choices().items()},
            "places": work.places,
            "lessons": work.lessons,
            "set_aside": _fields(work.set_aside, _SET_ASIDE),
            "sentences": work.sentences,
            "pins": [{"name": p.name, **writer.model(p.source, p.recipe)} for p in work.pins],
        }
        archive.writestr("work.json", json.dumps(manifest, indent=1, ensure_ascii=False))
    return buffer.getvalue()


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, parts: Mapping[object, Split]) -> None:
        self.archive, self.parts = archive, parts
        self.files: dict[str, str] = {}

    def model(self, source: Source, recipe: Recipe) -> dict[str, Any]:
        texts = {
            role: self._corpus(part) for role, part in self.parts[source.cache_key].parts().items()
        }
        entry = source.main if isinstance(source.main, str) else None
        options = _fields(source, (*_SPLITTING, "trained_on", "own_units"))
        reading = _fields(source, _READING)
        return {
            "corpus": {"texts": texts, "library": entry, "reading": reading, **options},
            "settings": plain_recipe(recipe),
        }

    def _corpus(self, corpus: Corpus) -> dict[str, Any]:
        if corpus.cache_key not in self.files:
            name = self.files[corpus.cache_key] = f"texts/{len(self.files) + 1}.jsonl"
            columns = [corpus.texts, *corpus.labels.values()]
            table = pa.table(columns, _column_names(len(corpus.labels)))
            with self.archive.open(name, "w") as file:
                for batch in table.to_batches(ROWS_AT_ONCE):
                    lines = batch.to_pandas().to_json(
                        orient="records", lines=True, force_ascii=False
                    )
                    file.write(lines.encode())
        file_name, readings = self.files[corpus.cache_key], list(map(asdict, corpus.readings))
        labels = list(corpus.labels)
        return {"file": file_name, "name": corpus.name, "labels": labels, "readings": readings}


def _fields(value: object, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(value, key) for key in keys}


def _known(saved: dict[str, Any], keys: Container[str]) -> dict[str, Any]:
    """Skip the choices that this release does not have, so that a later one's file still opens."""
    return {key: value for key, value in saved.items() if key in keys}


def _column_names(labels: int) -> list[str]:
    return ["text", *(f"label {number + 1}" for number in range(labels))]


class _RefusedError(CorpusError):
    pass


def is_saved_work(data: bytes) -> bool:
    with suppress(*_DAMAGE), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {"work.json", "texts/1.jsonl"} <= set(archive.namelist())
    return False


def open_saved(data: bytes) -> Workspace:
    """Open saved work and check all of it. A damaged or newer file raises `CorpusError`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Reader(data, archive).work()
    except _RefusedError:
        raise
    except _DAMAGE as error:
        raise CorpusError(
            "This is not a file saved by LM Explorer, or it is damaged. "
            "Choose the zip that “Save my work” made, unchanged."
        ) from error


class _Reader:
    def __init__(self, data: bytes, archive: zipfile.ZipFile) -> None:
        if archive.getinfo("work.json").file_size > MAX_MANIFEST_BYTES:
            raise ValueError("too large for a manifest")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise _RefusedError(
                f"This file unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB, which is "
                "too much to open. Save it again with fewer pinned corpora."
            )
        sizes = [each.file_size for each in archive.infolist() if each.filename != "work.json"]
        if max(sizes, default=0) > MAX_CORPUS_BYTES:
            raise _RefusedError(
                f"This file holds a corpus of {max(sizes) / 1e6:,.0f} MB, which is more than "
                "LM Explorer can have saved. Choose the zip that “Save my work” made, unchanged."
            )
        try:
            quota.admit([], expected=sum(sizes))
        except CorpusError as error:
            raise _RefusedError(str(error)) from error
        self.data, self.archive, self.digest = data, archive, hashlib.sha256(data).digest()
        self.corpora: dict[str, Corpus] = {}

    def work(self) -> Workspace:
        manifest = json.loads(self.archive.read("work.json"))
        check_choice("The format", manifest["format"], [FORMAT])
        if manifest["version"] > VERSION:
            raise _RefusedError(
                "This file was saved by a newer LM Explorer. Upgrade this one to open it."
            )
        if manifest["version"] == 1:
            manifest = migrations.from_version_1(manifest)
        if manifest["version"] == 2:
            manifest = migrations.from_version_2(manifest)
        check_choice("The version", manifest["version"], [VERSION])
        pins = tuple(Pin(pin["name"], *self._model(pin)) for pin in manifest["pins"])
        sampling = Sampling(**_known(manifest["sampling"], _SAMPLING))
        source, settings = self._model(manifest)
        if not isinstance(settings, Settings):
            raise TypeError("not the settings of an n-gram model")
        other_model = manifest["other_model"] and recipe_of(manifest["other_model"])
        return Workspace(
            source,
            settings,
            sampling,
            manifest["sentences"],
            pins,
            other_model,
            _known(manifest["views"], all_choices()),
            _strings(manifest["places"]),
            {lesson: _strings(changes) for lesson, changes in manifest["lessons"].items()},
            SetAside(**_known(manifest["set_aside"], _SET_ASIDE)),
            network=NetworkRecipe.from_plain(saved) if (saved := manifest.get("network")) else None,
        )

    def _model(self, saved: dict[str, Any]) -> tuple[Source, Recipe]:
        recipe = recipe_of(saved["settings"])
        options = {name: saved["corpus"][name] for name in _SPLITTING}
        options["label_values"] = tuple(options["label_values"])
        options["trained_on"] = tuple(saved["corpus"].get("trained_on", ()))
        options["own_units"] = saved["corpus"].get("own_units", False)
        texts = {role: self._corpus(**part) for role, part in saved["corpus"]["texts"].items()}
        source = Source(texts["training"], texts.get("development"), texts.get("test"), **options)
        load(source)
        return _from_library(source, saved["corpus"]["library"], saved["corpus"]["reading"]), recipe

    def _corpus(
        self, file: str, name: str, labels: list[str], readings: Sequence[Any] = ()
    ) -> Corpus:
        if file not in self.corpora:
            nbytes = self.archive.getinfo(file).file_size * BYTES_PER_BYTE
            read = partial(_read_corpus, self.data, file, labels)
            self.corpora[file] = replace(
                jobs.run((self.digest, file), "Opening", read, nbytes),
                name=str(name),
                readings=tuple(map(_reading, readings)),
            )
        return self.corpora[file]


def _reading(saved: dict[str, Any]) -> Reading:
    """Rebuild a `Reading` through fixed Arrow types, so that a damaged entry is refused here."""
    (checked,) = pa.array([saved], _READING_TYPE).to_pylist()
    return Reading(**checked | {name: tuple(checked[name]) for name in ("columns", "removed")})


def _read_corpus(data: bytes, file: str, labels: list[str], progress: Progress) -> Corpus:
    schema = pa.schema([(name, pa.large_string()) for name in _column_names(len(labels))])
    options, tables = pyarrow.json.ParseOptions(explicit_schema=schema), []
    with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(file) as lines:
        while block := lines.read(BLOCK_BYTES) + lines.readline():
            progress(lines.tell() / archive.getinfo(file).file_size)
            whole = pyarrow.json.ReadOptions(block_size=len(block) + 1)
            tables.append(pyarrow.json.read_json(pa.BufferReader(block), whole, options))
    texts, *values = (column.combine_chunks() for column in pa.concat_tables(tables).columns)
    tables.clear()
    texts.validate(full=True)
    return Corpus.from_texts(texts, labels=dict(zip(labels, values, strict=True)))


def _strings(saved: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in saved.items()}


def _from_library(source: Source, key: str | None, reading: dict[str, Any]) -> Source:
    """Prefer the library's entry if it is at hand and gives the same texts, so that links work."""
    if not any(entry.key == key and library.is_ready(entry) for entry in library.entries()):
        return source
    listed = replace(source, main=str(key), development=None, test=None, **reading)
    theirs, ours = (
        [part.cache_key for part in given_parts(each).parts().values()] for each in (listed, source)
    )
    return listed if theirs == ours else source
