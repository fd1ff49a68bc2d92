import json

import pytest

from lm_core import CorpusError, Upload, read_corpus

TEXTS = ["the first one", "a second, longer one", "café ☕"]
RECORDS = [{"id": n, "text": text, "stars": n % 2} for n, text in enumerate(TEXTS)]
SHAPES = {
    "strings": TEXTS,
    "records": RECORDS,
    "wrapped": {"version": "1", "data": {"items": RECORDS}},
    "wrapped strings": {"title": "Mine", "sentences": TEXTS},
    "nested fields": [{"user": {"name": "Al"}, "post": {"body": text}} for text in TEXTS],
    "lists in records": [{"text": text, "tags": ["a", "b"]} for text in TEXTS],
    "groups": [{"n": 1, "items": RECORDS[:1]}, {"n": 2, "items": RECORDS[1:]}],
    "groups by name": {"good": TEXTS[:1], "bad": TEXTS[1:]},
    "splits": {"train": RECORDS[:2], "test": RECORDS[2:]},
    "columns": {"id": [0, 1, 2], "text": TEXTS},
    "columns by index": {"id": dict(enumerate("abc")), "text": dict(enumerate(TEXTS))},
    "keyed records": dict(zip(["x", "y", "z"], RECORDS, strict=True)),
    "keyed strings": {f"doc{n}": text for n, text in enumerate(TEXTS)},
    "grid": [["id", "text"], *enumerate(TEXTS)],
    "lists of words": [text.split() for text in TEXTS],
    "columns and data": {"columns": ["id", "text"], "data": list(enumerate(TEXTS))},
    "mixed": [TEXTS[0], {"text": TEXTS[1]}, {"Text": TEXTS[2]}],
    "gaps": [RECORDS[0], {"id": 7}, {"text": None}, *RECORDS[1:]],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["a.json", "pasted"])
def test_records_are_found_in_any_shape(read, shape, name):
    assert list(read(name, json.dumps(SHAPES[shape], indent=1))) == TEXTS


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.txt"])
def test_json_lines(read, name):
    corpus = read(name, "\n\n".join(map(json.dumps, RECORDS)))
    assert list(corpus.select("stars", "0")) == [TEXTS[0], TEXTS[2]]


def test_labels_in_parallel_lists_stay_with_their_texts(read):
    corpus = read("a.json", json.dumps({"text": TEXTS, "label": ["x", "y", "x"]}))
    assert list(corpus.select("label", "y")) == [TEXTS[1]]


def test_a_group_labels_each_of_its_records(read):
    groups = [{"topic": "x", "items": RECORDS[:2]}, {"topic": "y", "items": RECORDS[2:]}]
    assert list(read("a.json", json.dumps(groups)).select("topic", "x")) == TEXTS[:2]


def test_a_group_name_is_not_taken_for_its_short_texts(read):
    corpus = read("a.json", json.dumps({"feminine": ["ava", "mia"], "masculine": ["leo"]}))
    assert list(corpus.select("group", "feminine")) == ["ava", "mia"]


def test_numbers_keep_their_spelling(read):
    assert list(read("a.json", "[1.50, true, 1e3]")) == ["1.50", "true", "1e3"]


def test_broken_json_names_the_line(refusal):
    assert "line 2" in refusal("a.jsonl", '{"text": "a"}\n{"text": oops}\n')


def test_half_a_character_is_refused(refusal):
    assert "half of a character" in refusal("a.json", '["cut \\ud83d"]')


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_nesting_is_refused(refusal, depth):
    assert "too deeply" in refusal("a.json", "[" * depth + '"a"' + "]" * depth)


def test_millions_of_empty_lists_are_refused_before_they_are_parsed():
    with pytest.raises(CorpusError, match="too many JSON lists"):
        read_corpus(Upload("a.json", b"[" + b"[]," * 5_000_000 + b"not even JSON"))
