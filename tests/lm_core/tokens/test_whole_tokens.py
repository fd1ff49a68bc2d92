import io
import json
import random

import pytest

from lm_core import train
from lm_core.analysis.matching.typed_labels import typed_ids
from lm_core.export import write_arpa
from lm_core.tokens import END, FIRST_TOKEN, START, TOKENIZERS, UNKNOWN, Words

EXAMPLES = {
    "a<unk>, <UNK>'s <s></s> <b>": "a <unk> , <UNK> 's <s> </s> < b >",
    "(see https://a.org/b?c=1&d=e#f).": "( see https://a.org/b?c=1&d=e#f ) .",
    '"WWW.a.org/", «http://a.f»… <http://b.c>': '" WWW.a.org/ " , « http://a.f » … < http://b.c >',
    "(http://a.org/Owl_(bird)), 'www.a.org'": "( http://a.org/Owl_(bird) ) , ' www.a.org '",
    "看https://a.cn/猫吧。见www.a.cn吧": "看 https://a.cn/猫吧 。 见 www.a.cn 吧",
    "awww.nice www. http:// www.a.org's": "awww . nice www . http : / / www.a.org 's",
    "<jo.o'neil+x@mail.a-b.org>. a@b 2@1.50": "< jo.o'neil+x@mail.a-b.org > . a @ b 2 @ 1.50",
    "so...t_1@a.de, иван@почта.рф.": "so . . . t_1@a.de , иван@почта.рф .",
    "(#a_b) @_jo's #हिन्दी #東京 @юля!": "( #a_b ) @_jo 's #हिन्दी #東京 @юля !",
    "C# a#b #1 #2go # #️⃣": "C # a # b # 1 #2go # #️⃣",
    "9:05, 10:30:15. 10:30-11:00 8:15pm": "9:05 , 10:30:15 . 10:30 - 11:00 8:15 pm",
    "3:1 1:100 132:11 a:10": "3 : 1 1 : 100 132 : 11 a : 10",
    'צה"ל "שלום" וכו׳, תנ״ך-ישן a"b': 'צה"ל " שלום " וכו׳ , תנ״ך-ישן a " b',
    "L’Été jusqu'à QU'ELLE (d'un) dell'arte": "L' Été jusqu' à QU' ELLE ( d' un ) dell' arte",
    "all'una un'ora l'11 j'l'ai 'l'air'": "all' una un' ora l' 11 j' l' ai ' l' air '",
    "qu'aujourd'hui chef-d'œuvre l'«air» l'": "qu' aujourd'hui chef-d'œuvre l' « air » l'",
    "O'Brien ma'am y'all all's T's": "O'Brien ma'am y'all all 's T 's",
    "rock'n'roll 'n' 'that is all' don't'": "rock'n'roll ' n ' ' that is all ' don 't '",
}


@pytest.mark.parametrize(("text", "tokens"), EXAMPLES.items())
def test_examples(text, tokens):
    assert Words().tokenize(text) == tokens.split()
    assert Words(lowercase=True).tokenize(text) == tokens.lower().split()
    assert Words().tokenize(tokens.replace("all' ", "all'")) == tokens.split()


def test_the_published_examples(test_data):
    examples = json.loads((test_data / "more-inputs" / "tokens.json").read_text("utf-8"))
    assert {text: Words().tokenize(text) for text in examples["tokens"]} == examples["tokens"]
    for texts in (examples["spacing"], *([text] for text in examples["spacing"])):
        model = train(texts, order=10)
        assert {sample.text for sample in model.sample(300)} >= set(texts)


def test_neighbouring_pieces_do_not_matter():
    pieces = " ".join(EXAMPLES).split()
    random.Random(0).shuffle(pieces)
    alone = [token for piece in pieces for token in Words().tokenize(piece)]
    assert Words().tokenize(" ".join(pieces)) == alone


@pytest.mark.parametrize("name", TOKENIZERS)
def test_the_dotted_capital_is_a_plain_i(name):
    assert "".join(TOKENIZERS[name](lowercase=True).tokenize("İZMİR")) == "izmir"


def test_spelt_markers_stay_text():
    model = train(["a <s> <unk> </s> b"], order=2)
    ids = typed_ids(model, "<s> <unk> </s>")
    assert (ids >= FIRST_TOKEN).all()
    assert model.vocabulary.ngram_label(ids) == "<s> <unk> </s>"
    assert list(typed_ids(model, "⟨s⟩ ⟨unk⟩ ⟨/s⟩")) == [START, UNKNOWN, END]
    assert model.tokenize("<s> a") == ["<s>", "a"]
    write_arpa(model, file := io.BytesIO())
    unigrams = file.getvalue().decode().split("-grams:")[1].splitlines()
    spelt = [line.split("\t")[1] for line in unigrams if "\t" in line]
    assert len(set(spelt)) == len(spelt) == 8


def test_a_typed_marker_does_not_turn_text_beside_it_into_one():
    model = train(["<unk> b"])
    assert list(typed_ids(model, "<s> <unk>")) == [START, *model.vocabulary.find(["<unk>"])]
    assert train(["a <S>"], lowercase=True).tokenize("<s> a") == ["<s>", "a"]
