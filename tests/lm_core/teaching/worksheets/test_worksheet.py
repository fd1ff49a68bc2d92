import io
import re
import zipfile
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import pytest

import lm_core as lm
from lm_core import Corpus, CorpusError, SettingsError, read_corpus
from lm_core.base.paths import APP_FOLDER
from lm_core.teaching import (
    SHEET_EXERCISES,
    SHEET_ORDERS,
    SHEET_SMOOTHINGS,
    SheetPlan,
    answers_html,
    class_list,
    class_set,
    class_zip,
    make_worksheet,
    questions_html,
)
from lm_core.teaching.merge_steps import merge_history
from lm_core.tokens import BytePairs
from pages.workspace.state import MAX_SEED
from tests.solving import as_text, check_class_set, check_key, exercises, tables

TOY = read_corpus(APP_FOLDER / "sample_data" / "toy.txt")
CORPORA = {
    "toy": TOY,
    "stories": read_corpus(APP_FOLDER / "sample_data" / "stories.txt"),
    "names": Corpus.from_texts(["Anna", "Hannah", "Nina", "Ian", "Mary Ann", "Jo Ann", "Annika"]),
    "japanese": Corpus.from_texts(["猫が魚を食べた。", "犬が肉を食べた。", "猫が寝た。"]),
    "repetitive": Corpus.from_texts(["a a", "a a a"]),
    "one line": Corpus.from_texts(["one fish two fish red fish blue fish " * 30_000]),
}


EVERYTHING = tuple(SHEET_EXERCISES)
SMOOTHINGS = {
    "maximum likelihood": lm.MaximumLikelihood,
    "add-one": lm.AddK,
    "add-k": lm.AddK,
    "interpolation": lambda *weights: lm.Interpolation(weights),
    "Witten-Bell": lm.WittenBell,
    "absolute discounting": lm.AbsoluteDiscounting,
}


@lru_cache(maxsize=8)
def engine(texts, order, size, method, parameters, cutoff):
    smoothing = SMOOTHINGS[method](*map(float, parameters))
    lines = [" ".join(text[1:-1]) for text in texts]
    return lm.train(lines, "whitespace", False, order, smoothing, cutoff, vocab_size=size)


def engine_probability(stated, ngram):
    model = engine(tuple(stated.texts), *stated[1:])
    words = [token for token in ngram if token not in ("<s>", "</s>")]
    if ngram[-1] == "</s>":
        return float(model.next_tokens(" ".join(words)).set_index("token").probability["</s>"])
    return float(model.explain(" ".join(words)).probability.iloc[-2])


def engine_merges(words, new_word, number):
    corpus = Corpus.from_texts([word for word, count in words.items() for _ in range(count)])
    history = merge_history(corpus, BytePairs(merges=number).fit(corpus))
    made = history.table()[["left", "right", "count"]].to_numpy().tolist()
    return made, history.after(number, new_word).pieces.label.tolist()


def printed(corpus, seed, plan):
    sheet = make_worksheet(corpus, seed, plan)
    return questions_html(sheet), answers_html(sheet)


@pytest.mark.parametrize("order", SHEET_ORDERS)
@pytest.mark.parametrize("smoothing", SHEET_SMOOTHINGS)
def test_the_key_is_what_the_sheet_leads_to_by_hand_and_by_the_engine(smoothing, order):
    plan = SheetPlan(order, smoothing, EVERYTHING)
    first = 100 * order + 10 * list(SHEET_SMOOTHINGS).index(smoothing)
    for seed, corpus in enumerate(CORPORA.values(), start=first):
        for each in (seed, seed + 10_000):
            check_key(*printed(corpus, each, plan))
        check_key(
            *printed(corpus, seed, plan), probability=engine_probability, merges=engine_merges
        )


def test_any_choice_of_exercises_states_all_that_it_needs():
    for number in range(1, len(EVERYTHING) + 1):
        for seed, chosen in enumerate(combinations(EVERYTHING, number)):
            questions, key = printed(TOY, seed, SheetPlan(3, "interpolation", chosen))
            assert len(exercises(questions)) == number
            check_key(questions, key)


def test_a_seed_gives_the_sheet_that_version_1_1_printed():
    text = as_text(questions_html(make_worksheet(CORPORA["stories"], 7)))
    then = [
        *("and smelled the pages", "and then the deck", "and then he ran", "V = 13"),
        *("P(light | the)", "P(and | the)", "P(changed | and)", "<s> and light changed </s>"),
        "λ1 = ((3)/(5)) and λ2 = ((4)/(5))",
    ]
    assert [line for line in then if line not in text] == []


def test_one_seed_gives_one_sheet_and_other_seeds_other_exercises():
    sheets = [questions_html(replace(make_worksheet(TOY, n), seed=0)) for n in range(200)]
    assert len(set(sheets)) == 200
    assert questions_html(make_worksheet(TOY, 0)) == sheets[0]


def test_names_are_spelt_out_and_sentences_are_not():
    assert make_worksheet(CORPORA["names"], 0).unit == "character"
    assert {" ".join(text) for text in make_worksheet(TOY, 0).texts} == set(TOY)


def test_texts_that_share_words_are_preferred():
    strangers = [f"a{n} b{n} c{n}" for n in range(3)]
    family = [f"the cat {verb}" for verb in ("sat", "ran", "ate", "hid")]
    for seed in range(10):
        texts = make_worksheet(Corpus.from_texts(strangers + family), seed).texts
        assert {" ".join(text) for text in texts} == set(family)


@pytest.mark.parametrize("texts", [["a"], ["hello"], ["?!", "... --"], ["x" * 10**6]])
def test_a_corpus_without_enough_words_is_refused(texts):
    with pytest.raises(CorpusError, match="at least two different"):
        make_worksheet(Corpus.from_texts(texts), 0)


def test_a_bad_seed_is_refused():
    with pytest.raises(SettingsError, match="seed"):
        make_worksheet(TOY, -1)


@pytest.mark.parametrize("order", SHEET_ORDERS)
@pytest.mark.parametrize("smoothing", SHEET_SMOOTHINGS)
def test_every_printed_step_is_true(smoothing, order):
    _, key = printed(TOY, order, SheetPlan(order, smoothing, EVERYTHING))
    lines = re.findall(r"(?:^P\(|^Probability|^T |Perplexity).*=.*", as_text(key), re.MULTILINE)
    assert len(lines) > 8
    for line in lines:
        steps, _, decimal = line.partition("≈")
        values = [eval(step) for step in steps.split("=")[1:]]
        assert values == pytest.approx([values[0]] * len(values))
        assert eval(decimal or "values[0]") == pytest.approx(values[0], rel=5e-3)


def test_only_the_key_fills_the_tables():
    questions, key = printed(TOY, 1, SheetPlan())
    assert set(re.findall("<td>(.*?)</td>", questions)) == {""}
    assert 'class="result"' not in questions
    headings, *rows = tables(key)[0]
    counts = dict(zip(headings, next(row for row in rows if row[0] == "the"), strict=True))
    assert (counts["cat"], counts["mat"], counts["sat"], counts["c(h)"]) == ("2", "1", "0", "6")


@pytest.mark.parametrize(
    "bad", [{"order": 4}, {"smoothing": "kneser-ney"}, {"exercises": ()}, {"exercises": ("x",)}]
)
def test_a_bad_plan_is_refused(bad):
    with pytest.raises(SettingsError):
        SheetPlan(**bad)


@pytest.mark.parametrize("render", [questions_html, answers_html])
def test_text_is_escaped_and_never_looks_like_a_marker(render):
    sheet = make_worksheet(TOY, 0)
    texts = *sheet.texts, ("<s>", "<script>")
    html = render(replace(sheet, source="<img src=x>", texts=texts))
    assert not re.search("<script|<img|<s>|http", html)
    assert '"token">&lt;s&gt;<' in html
    assert '"marker">&lt;s&gt;<' in html


def unzipped(sheets, names=()):
    return zipfile.ZipFile(io.BytesIO(class_zip(sheets, names)))


def test_200_students_get_200_corpora_and_each_key_can_be_had_again():
    corpus, plan = CORPORA["stories"], SheetPlan(3, "add-k", ("cutoff", "perplexity", "merges"))
    sheets = class_set(corpus, 7, plan, 200)
    archive = unzipped(sheets)
    students = check_class_set(archive)
    assert list(students.values()) == [f"Student {n}" for n in range(1, 201)]
    assert len({frozenset(each.sheet.texts) for each in sheets}) == 200
    for number in list(students)[::40]:
        again = answers_html(make_worksheet(corpus, int(number), plan))
        assert again == archive.read(f"keys/key-{number}.html").decode()


def test_a_set_keeps_its_sheets_when_the_class_grows_and_shares_none_with_the_next_seed():
    def numbers(seed, students):
        return [
            each.sheet.seed for each in class_set(CORPORA["stories"], seed, SheetPlan(), students)
        ]

    first = numbers(1, 8)
    assert numbers(1, 5) == numbers(first[3], 5) == first[:5]
    others = [number for seed in (0, 2, MAX_SEED - 1) for number in numbers(seed, 8)]
    assert len({*first, *others}) == 32
    assert max(*others, *numbers(MAX_SEED, 1)) <= MAX_SEED


def test_sheets_with_other_texts_but_the_same_answers_do_not_count_as_different():
    corpus = Corpus.from_texts([f"a{n} b{n} c{n}" for n in range(100)])
    with pytest.raises(CorpusError, match="only 1 sheet "):
        class_set(corpus, 1, SheetPlan(1, exercises=("counts",)), 2)


def test_a_corpus_of_one_sheet_says_so():
    assert len(class_set(TOY, 1, SheetPlan(), 1)) == 1
    with pytest.raises(CorpusError, match=r"only 1 sheet .* 30 students"):
        class_set(TOY, 1, SheetPlan(), 30)


def test_names_stay_text_in_pages_file_names_and_the_table():
    names = class_list("=1+1\n\n../<b>x</b>\n Zoë\t李 \nZoë 李\n" + "😀" * 100, 200)
    archive = unzipped(class_set(CORPORA["stories"], 1, SheetPlan(), 5), names)
    students = list(check_class_set(archive).values())
    assert students == ["'=1+1", "../<b>x</b>", "Zoë 李", "Zoë 李", "😀" * 100]
    assert all(re.fullmatch(r"(sheets|keys)/[\w-]+\.\w+", name) for name in archive.namelist())
    assert "<bdi>../&lt;b&gt;x&lt;/b&gt;</bdi>" in archive.read("sheets/all-sheets.html").decode()


@pytest.mark.parametrize(("typed", "words"), [("a\n" * 201, "201 names"), ("a" * 101, "own")])
def test_a_bad_class_list_is_refused(typed, words):
    with pytest.raises(SettingsError, match=words):
        class_list(typed, 200)
