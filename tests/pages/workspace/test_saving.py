import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from lm_core import CorpusError
from pages.workspace import saving
from pages.workspace.choices import all_choices
from pages.workspace.saving import open_saved, save
from pages.workspace.source import Source
from pages.workspace.state import Sampling, SetAside, Workspace
from tests.pages.driving import labelled, open_step, shown, start
from tests.pages.workspace.examples import EVERYTHING, EXAMPLES, LIBRARY, UPLOADED, figures

VERSION_1 = Path(__file__).with_name("version-1.zip")
VERSION_2 = Path(__file__).with_name("version-2.zip")
RELEASED_KEYS = """
    answer authored common_size containing context contrast_length counted_in cut_text draws
    exercise exercise_sentences first_corpus game_text grid grid_tokens guesses head
    hide_commonest hide_punctuation hide_typed hit_order hit_page identified layer lines_of
    long_context match_case measure merge_exercise merge_source merge_step ngram_length
    ngram_row on_sample opening other_text parameter pasted phrase pin_column prediction prefix
    question rare_length rivals scored_on search second_corpus seen_texts sentence sheet
    sheet_exercises sheet_order sheet_smoothing shortest_run span step steps student_names
    students taught test_figure token unseen_context unsmoothed word written
"""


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
    opened = open_saved(VERSION_2.read_bytes())
    assert figures(opened) == figures(open_saved(VERSION_1.read_bytes()))
    # Its “Without smoothing” was not in sight, and must not start to act on the samples.
    expected = replace(EVERYTHING, views={**EVERYTHING.views, "unsmoothed": False})
    assert replace(opened, source=EVERYTHING.source, pins=EVERYTHING.pins) == expected


def from_version_2(**changes):
    return open_saved(edited(VERSION_2.read_bytes(), **changes))


def test_the_old_ladders_choices_are_dropped_and_the_others_stay():
    views = {"ladder": True, "ladder_prompt": "It was", "search": "film"}
    opened = from_version_2(views=views, places={"compare_models": "the-ladder"})
    assert opened.views == {"search": "film"}
    assert opened.places == {"compare_models": "the-ladder"}


def test_a_view_that_has_left_its_page_is_forgotten():
    gone = {
        "compare_sentences": "from-probability-to-perplexity",
        "neural_network": "a-new-context",
    }
    assert from_version_2(places=gone | {"tune": "order"}).places == {"tune": "order"}


@pytest.mark.parametrize(
    ("places", "kept"),
    [
        ({}, {}),
        ({"generate": "samples", "compare_sentences": "ranking"}, {}),
        ({"generate": "orders-side-by-side"}, {"unsmoothed": True}),
        ({"compare_sentences": "one-token-s-arithmetic"}, {"token": 3}),
        ({"compare_sentences": "where-it-looks"}, {"token": 3}),
    ],
)
def test_a_choice_that_now_acts_more_widely_stays_only_where_it_was_in_sight(places, kept):
    opened = from_version_2(views={"unsmoothed": True, "token": 3}, places=places)
    assert (opened.views, opened.places) == (kept, places)


@pytest.mark.parametrize(
    ("spelt", "values"),
    [
        ("", {}),
        ("add-k_0.5", {"add-k": [0.5]}),
        ("interpolation_0.9_0.3", {"interpolation": [0.9, 0.3]}),
        ("kneser-ney", {"kneser-ney": []}),
    ],
)
def test_smoothing_that_was_set_aside_keeps_its_values(spelt, values):
    aside = {"values": {}, "vocab_size": 77, "smoothing": spelt}
    lessons = {"7-context": {"order": "2", "set-aside": json.dumps(aside)}}
    opened = from_version_2(set_aside=aside, lessons=lessons)
    in_lesson = opened.lessons["7-context"]
    assert opened.set_aside == SetAside(values, vocab_size=77)
    assert SetAside(**json.loads(in_lesson["set-aside"])) == opened.set_aside
    app = open_step(start("lessons", opened, "7-context"), "Try it")
    assert shown(app) and not app.error
    assert labelled(app.slider, "N-gram order").value == 2


def test_a_choice_that_this_release_does_not_know_is_skipped():
    work = Workspace(views={"search": "film"})
    assert open_saved(edited(save(work), views={"search": "film", "later": [1]})) == work


def test_the_keys_that_were_released_are_all_still_there():
    """A renamed key would silently lose what users saved under the old one."""
    assert set(RELEASED_KEYS.split()) <= set(all_choices())


def test_held_out_files_keep_their_own_lines_on_reopening():
    work = Workspace(replace(EXAMPLES["own test file"].source, own_units=True))
    assert open_saved(save(work)).source.own_units


def test_new_work_keeps_those_choices_wherever_it_is():
    work = Workspace(views={"unsmoothed": True, "token": 3, "all_measures": True})
    assert open_saved(save(work)) == work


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
