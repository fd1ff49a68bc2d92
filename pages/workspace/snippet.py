"""A few lines of Python reproduce the figures on screen."""

from pages.workspace.source import (
    PASTED,
    Source,
    Uploads,
    given_files,
    given_parts,
    given_rows,
    has_none_held_out,
    is_joined_later,
    label_column_in,
    load,
    typed_held_out,
)
from pages.workspace.state import Workspace

SAVED_FILE = "lm-explorer-work.zip"
_PLAIN = {
    "column": None,
    "encoding": None,
    "format": None,
    "separator": None,
    "header": None,
    "prompt": "",
    "temperature": 1,
    "top_k": None,
    "top_p": 1,
    "greedy": False,
    "unknown": False,
}


def as_python(work: Workspace) -> str:
    """Return a script for the workspace, to run in the folder of any uploaded or saved files."""
    materials = work.source.materials
    has_files = all(isinstance(m, Uploads) and m.files[0].name != PASTED for m in materials)
    reading = _from_files(work.source) if has_files else _from_saved_work(work.source)
    held_out = [name for name in ("development", "test") if getattr(load(work.source), name)]
    writer = "model.with_smoothing(lm.Interpolation(1))" if work.generates_unsmoothed else "model"
    lines = [
        "import lm_core as lm",
        *reading,
        _splitting(work.source),
        *work.recipe.as_python("parts.train"),
        *(f"print(model.evaluate(parts.{name}))" for name in held_out or ["train"]),
        f"for sample in {writer}.sample({_arguments(vars(work.sampling))}):",
        "    print(sample.text)",
    ]
    return "\n".join(lines) + "\n"


def _arguments(given: dict[str, object]) -> str:
    return ", ".join(
        f"{name}={value!r}" for name, value in given.items() if value != _PLAIN.get(name, ...)
    )


def _from_saved_work(source: Source) -> list[str]:
    lines = [
        "import json, zipfile\n",
        "# These texts have no file of their own, so use “Save my work” first.",
        f"saved = zipfile.ZipFile({SAVED_FILE!r})",
        "texts = json.loads(saved.read('work.json'))['corpus']['texts']",
    ]
    for role, corpus in given_parts(source).parts().items():
        wanted = ""
        if column := label_column_in(corpus, source, role):
            label = f"label {list(corpus.labels).index(column) + 1}"
            wanted = f" if row[{label!r}] in {source.label_values!r}"
        lines += [
            f"rows = map(json.loads, saved.open(texts[{role!r}]['file']))",
            f"{role} = lm.Corpus.from_texts(row['text'] for row in rows{wanted})",
        ]
    return lines


def _from_files(source: Source) -> list[str]:
    lines, given = [""], given_rows(source)
    if isinstance(source.main, str):
        fetch = f"files = library.fetch(library.entry_named({source.main!r}))"
        lines = ["from lm_core import library\n", fetch]
    for role, (material, options) in given_files(source).items():
        files = "files.train" if role == "training" else "files.test"
        if isinstance(material, Uploads) and material in source.materials:
            files = repr([file.name for file in material.files])
        lines.append(f"{role} = lm.read_corpus({files}, {_arguments(vars(options))})")
        if column := label_column_in(given[role], source, role):
            lines.append(f"{role} = {role}.select{(column, *source.label_values)!r}")
        if is_joined_later(given[role], source):
            lines.append(f"{role} = {role}.by_file()")
    return lines


def _splitting(source: Source) -> str:
    if held_out := list(given_parts(source).parts())[1:]:
        return f"parts = lm.Split(training, {', '.join(f'{role}={role}' for role in held_out)})"
    if source.typed_held_out.strip() and has_none_held_out(source):
        typed = typed_held_out(source)
        return f"parts = lm.Split(training, lm.Corpus.from_texts({typed!r}))"
    shares = f"development={source.development_percent / 100}, test={source.test_percent / 100}"
    return f"parts = lm.split(training, {shares}, seed={source.split_seed})"
