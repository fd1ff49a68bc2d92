import io
import math
import random
import re
import zipfile
from collections import Counter
from fnmatch import fnmatchcase

import numpy as np
import pytest

from lm_core import Corpus, SettingsError, Upload, read_corpus
from lm_core.analysis import concordance
from lm_core.analysis.concordance import searching
from lm_core.analysis.concordance.collocates import log_likelihood
from lm_core.analysis.matching import Stopwords

WORDS = ["a", "A", "ab", "Ab", "b", "ba", "äb", ",", "%"]


def random_corpus(seed):
    rng = random.Random(seed)
    return Corpus.from_texts(" ".join(rng.choices(WORDS, k=rng.randint(1, 9))) for _ in range(40))


def every_line(hits, order="position", originals=()):
    index = concordance.line_index(hits.stream, hits.corpus, originals)
    return concordance.lines(hits, hits.in_order(order), index)


def plain_hits(corpus, query, match_case):
    """(row, first token, last token + 1) of each."""
    fold, found = (str if match_case else str.lower), {}
    for row, text in enumerate(corpus):
        tokens = fold(text).split()
        for patterns in sorted((fold(each).split() for each in query.split("|")), key=len):
            for at in range(len(tokens) - len(patterns) + 1):
                pairs = zip(tokens[at:], patterns, strict=False)
                if all(t.isalpha() if p == "*" else fnmatchcase(t, p) for t, p in pairs):
                    found[row, at] = at + len(patterns)
    return [(*start, end) for start, end in sorted(found.items())]


@pytest.mark.parametrize("match_case", [False, True])
@pytest.mark.parametrize(
    "query", ["a", "A*", "*b", "*", "a * b", "a , *", "%", "a | a b | *a", "z"]
)
def test_hits_and_collocates_equal_a_plain_search(query, match_case):
    corpus = random_corpus(query)
    texts, expected = [text.split() for text in corpus], plain_hits(corpus, query, match_case)
    hits = concordance.concordance(corpus, query, match_case)
    table = every_line(hits)
    assert hits.total == len(expected)
    assert list(table.match) == [" ".join(texts[row][a:b]) for row, a, b in expected]
    assert list(table.token) == [sum(map(len, texts[:row])) + a + 1 for row, a, _ in expected]
    for line, (row, a, b) in zip(table.itertuples(), expected, strict=True):
        assert line.before.split() == texts[row][max(a - 7, 0) : a]
        assert line.after.split() == texts[row][b : b + 7]
    spread = concordance.dispersion(hits).iloc[:, 2:].sum().tolist()
    assert spread == [len(plain_hits(corpus, each, match_case)) for each in query.split("|")]

    own = {(row, at) for row, a, b in expected for at in range(a, b)}
    around = {(row, at) for row, a, b in expected for at in range(a - 2, b + 2)}
    others = {(r, at): t.lower() for r, text in enumerate(texts) for at, t in enumerate(text)}
    others = {place: token for place, token in others.items() if place not in own}
    near = Counter(token for place, token in others.items() if place in around)
    anywhere = Counter(others.values())
    attracted = {
        word: times
        for word, times in near.items()
        if word.isalpha() and times > 1 and times * len(others) > anywhere[word] * near.total()
    }
    found = concordance.collocates(hits, 2)
    assert dict(zip(found.word.str.lower(), found.near, strict=True)) == attracted
    assert found["G²"].is_monotonic_decreasing


def test_log_likelihood_is_dunnings_published_figure():
    """“the swiss”, in table 2 of Dunning (1993): 110, 2442, 111 and 29114."""
    (score,) = log_likelihood(np.array([110.0]), np.array([221.0]), 2552, 31777)
    assert math.isclose(score, 270.72, abs_tol=0.005)


def test_hidden_collocates_leave_the_others_scores_alone():
    hits = concordance.concordance(
        Corpus.from_texts(["my red hat"] * 3 + ["no more now"] * 4), "hat"
    )
    shown = concordance.collocates(hits, 2)
    assert list(shown.word) == ["my", "red"]
    less = concordance.collocates(hits, 2, Stopwords(typed="MY"))
    assert less.to_numpy().tolist() == shown.to_numpy().tolist()[1:]


def test_sorting_is_alphabetical_in_any_case_and_stays_within_a_text():
    texts = ["zebra X ,", "x1 Bee x apple", "x Zoo", "ärger x apple art", "A bee xy apple Ant"]
    hits = concordance.concordance(Corpus.from_texts(texts), "x | xy")

    def order(name):
        return (hits.in_order(name) + 1).tolist()

    assert order("before") == [4, 5, 2, 1, 3]
    assert order("after") == [5, 4, 2, 3, 1]
    assert order("match") == [1, 2, 3, 4, 5]


def test_compounds_are_pointed_out_and_can_be_found():
    corpus = Corpus.from_texts(["My sister's sisters, my sister-in-law and my half-sister."])
    hits = concordance.concordance(corpus, "sister")
    assert hits.total == 1
    assert hits.in_compounds() == [("sister-in-law", 1), ("half-sister", 1)]
    assert concordance.concordance(corpus, "Sister", match_case=True).in_compounds() == []
    assert concordance.concordance(corpus, "*sister*").total == 4
    assert concordance.concordance(corpus, "sister’s").total == 1


def test_a_phrase_runs_on_into_the_next_sentence_but_not_the_next_file():
    uploads = [Upload("a.txt", b"We sat. No. It fell down. We sat."), Upload("b.txt", b"No. So.")]
    hits = concordance.concordance(read_corpus(uploads, unit="sentence"), "sat. no. it | sat. no")
    assert every_line(hits).iloc[:, -3:].to_numpy().tolist() == [
        ["We ", "sat. No. It", " fell down."]
    ]
    assert concordance.passages(hits, np.arange(1)) == [
        ("We ", "sat. No. It", " fell down. We sat.")
    ]
    assert concordance.concordance(Corpus.from_texts(["We sat.", "No."]), "sat. no").total == 0


def test_a_name_with_its_title_is_counted_as_in_the_file(test_data):
    path = test_data / "corpora" / "pride-and-prejudice.txt"
    plain = re.findall(r"Mr\._?\s+_?Darcy", path.read_text("utf-8"))
    assert concordance.concordance(read_corpus(path), "Mr. Darcy").total == len(plain) == 273


def test_a_script_without_spaces_is_searched_by_character():
    hits = concordance.concordance(Corpus.from_texts(["ฉันชอบกินข้าวผัด", "เขาชอบกินขนมปัง"]), "กิน")
    assert list(every_line(hits).before) == ["ฉันชอบ", "เขาชอบ"]


def test_only_the_first_hits_are_listed_but_all_are_counted(monkeypatch):
    monkeypatch.setattr(searching, "MAX_HITS", 3)
    hits = concordance.concordance(Corpus.from_texts(["so so", "so so so"]), "so")
    assert (hits.total, len(every_line(hits))) == (5, 3)
    assert concordance.dispersion(hits)["“so”"].sum() == 5


@pytest.mark.parametrize("query", ["|".join("abcdefghijk"), "a " * 21])
def test_too_much_to_search_for(query):
    with pytest.raises(SettingsError, match="at most"):
        concordance.concordance(random_corpus(0), query)


def test_places_and_passages_stay_within_each_file():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("b.txt", "\n\nOwl two\r\nLast owl".encode("utf-16"))
    uploads = [
        Upload("a.csv", b'id,text\n1,"An ""owl"" here\nand an owl there"\n2,No bird at all\n'),
        Upload("b.zip", archive.getvalue()),
    ]
    hits = concordance.concordance(read_corpus(uploads), "owl")
    table = every_line(hits, originals=uploads)
    assert table[["file", "line", "token"]].to_numpy().tolist() == [
        ["a.csv", 2, 3],
        ["a.csv", 3, 8],
        ["b.zip/b.txt", 3, 1],
        ["b.zip/b.txt", 4, 4],
    ]
    assert list(concordance.hits_by_file(hits).hits) == [2, 2]
    assert every_line(hits).line.isna().all()
    lines = [Upload("a.txt", b"one\ntwo owl\nthree"), Upload("b.txt", b"owl four\nfive")]
    hits = concordance.concordance(read_corpus(lines, unit="line"), "owl")
    assert concordance.passages(hits, np.arange(2)) == [
        ("one\ntwo ", "owl", "\nthree"),
        ("", "owl", " four\nfive"),
    ]


def test_a_line_that_could_be_either_of_two_is_not_given():
    upload = Upload("t.csv", b"note,text\nowl,owl\nx,the owl sat down\n")
    hits = concordance.concordance(read_corpus(upload, column="text"), "owl")
    assert every_line(hits, originals=[upload]).line.fillna(0).tolist() == [0, 3]


def test_a_text_that_cleaning_changed_does_not_lose_the_lines_after_it():
    upload = Upload("t.txt", b"an <b>owl</b> sat\nno an owl sat\nthe owl ran\nlast owl")
    hits = concordance.concordance(read_corpus(upload, unit="line"), "owl")
    assert every_line(hits, originals=[upload]).line.fillna(0).tolist() == [0, 0, 3, 4]


@pytest.mark.parametrize(
    ("book", "name"),
    [
        ("die-verwandlung.txt", "Schwester"),
        ("pride-and-prejudice.txt", "Elizabeth"),
        ("sherlock-holmes.txt", "Lestrade"),
    ],
)
def test_a_name_is_found_on_the_lines_that_hold_it(test_data, book, name):
    upload = Upload(book, (test_data / "corpora" / book).read_bytes())
    corpus = read_corpus(upload)
    lines = upload.data.decode(corpus.readings[0].encoding).split("\n")
    pattern = rf"(?<![^\W_]){name}(?![^\W_])"
    expected = [n + 1 for n, line in enumerate(lines) for _ in re.finditer(pattern, line)]
    hits = concordance.concordance(corpus, name, match_case=True)
    assert list(every_line(hits, originals=[upload]).line) == expected


def test_a_phrase_is_found_across_the_marks_of_italics():
    texts = ["to tempt _me_ now", "_to_ _tempt me_", "to tempt __me", "to tempt, me", "to _"]
    corpus = Corpus.from_texts(texts)
    found = every_line(concordance.concordance(corpus, "to tempt me")).match
    assert list(found) == ["to tempt _me", "to_ _tempt me", "to tempt __me"]
    assert concordance.concordance(corpus, "tempt _me_").total == 1


def test_where_each_file_ends():
    corpus = read_corpus([Upload("a.txt", b"a b\nc"), Upload("b.txt", b"a")])
    assert concordance.file_ends(concordance.concordance(corpus, "a")) == [
        ("a.txt", 0.75),
        ("b.txt", 1),
    ]
