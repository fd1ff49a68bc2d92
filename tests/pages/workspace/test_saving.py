import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from lm_core import CorpusError
from pages.workspace import saving
from pages.workspace.saving import open_saved, save
from pages.workspace.source import Source
from pages.workspace.state import Sampling, Workspace
from tests.pages.workspace.examples import EVERYTHING, EXAMPLES, LIBRARY, UPLOADED, figures

VERSION_1 = Path(__file__).with_name("version-1.zip")


def edited(data, **changes):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "work.json":
                content = json.dumps(json.loads(content) | changes)
            new.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("name", EXAMPLES)
def test_opening_gives_the_same_numbers_and_samples(name):
    opened = open_saved(save(EXAMPLES[name]))
    assert figures(opened) == figures(open_saved(save(opened))) == figures(EXAMPLES[name])


def test_a_library_corpus_stays_one_so_that_links_work():
    assert open_saved(save(LIBRARY)) == LIBRARY


def test_a_version_1_file_opens_for_good():
    """Never rewrite this file or these figures: they stand for what users have saved."""
    opened = open_saved(VERSION_1.read_bytes())
    entropies, _, sentences, pins = figures(opened)
    assert entropies == pytest.approx(
        [
            2.59549527,
            2.70403552,
            2.69678222,
            3.47808241,
            3.42489691,
            3.768084,
            3.80148582,
            3.80697287,
        ]
    )
    assert (opened.settings, opened.sampling) == (UPLOADED.settings, Sampling())
    assert (sentences, pins) == ("a film\n=of kind 9", ["toy", "all films"])


def test_a_version_2_file_opens_for_good():
    """Never rewrite this file either."""
    opened = open_saved(VERSION_1.with_name("version-2.zip").read_bytes())
    assert figures(opened) == figures(open_saved(VERSION_1.read_bytes()))
    assert replace(opened, source=EVERYTHING.source, pins=EVERYTHING.pins) == EVERYTHING


def test_a_library_corpus_keeps_the_options_that_it_was_read_with():
    work = Workspace(Source(unit="paragraph", language="de"))
    assert open_saved(save(work)) == work


def test_a_newer_file_says_so():
    with pytest.raises(CorpusError, match="newer"):
        open_saved(edited(save(UPLOADED), version=saving.VERSION + 1))


@pytest.mark.parametrize(
    "changes",
    [
        {"settings": {}},
        {"pins": [1]},
        {"sentences": 5},
        {"version": "1"},
        {"sampling": {"seed": -1}},
    ],
)
def test_a_damaged_manifest_is_refused(changes):
    with pytest.raises(CorpusError, match="damaged"):
        open_saved(edited(save(UPLOADED), **changes))


def test_damaged_bytes_are_refused_or_harmless():
    data, rng, refused = save(UPLOADED), random.Random(0), 0
    for _ in range(150):
        at = rng.randrange(len(data))
        damaged = rng.choice([data[:at], data[:at] + rng.randbytes(1) + data[at + 1 :]])
        try:
            assert figures(open_saved(damaged)) == figures(UPLOADED)
        except CorpusError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("budget", "cause"), [("3000", "more than LM Explorer can"), ("3", "room for only 1 MB")]
)
def test_too_much_text_is_refused_unread_and_truthfully(budget, cause, monkeypatch):
    buffer = io.BytesIO(save(UPLOADED))
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("texts/9.jsonl", bytes(2_000_000))
    monkeypatch.setenv("LM_EXPLORER_MEMORY_MB", budget)
    if budget == "3000":
        monkeypatch.setattr(saving, "MAX_CORPUS_BYTES", 1_000_000)
    with pytest.raises(CorpusError, match=cause) as refusal:
        open_saved(buffer.getvalue())
    assert "later" not in str(refusal.value)


def test_a_file_that_unpacks_to_too_much_is_refused(monkeypatch):
    data = save(UPLOADED)
    monkeypatch.setattr(saving, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(CorpusError, match="too much"):
        open_saved(data)
