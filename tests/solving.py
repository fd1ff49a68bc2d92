"""A student who has only the printed worksheet, and works it in the plainest way."""

import csv
import io
import math
import re
from collections import Counter
from fractions import Fraction
from html import unescape
from itertools import pairwise
from typing import NamedTuple

METHODS = "maximum likelihood|add-one|add-k|interpolation|Witten-Bell|absolute discounting"


class Model(NamedTuple):
    """All that a sheet says of a model."""

    texts: list
    order: int
    size: int
    method: str = "maximum likelihood"
    parameters: tuple = ()
    cutoff: int = 0

    def ngrams(self, length):
        words = Counter(word for text in self.texts for word in text[1:-1])
        return [
            text[end - length : end]
            for text in self.texts
            for end in range(max(length, 2), len(text) + 1)
            if not any(0 < words[word] <= self.cutoff for word in text[end - length : end])
        ]

    def followers(self, history):
        return [ngram[-1] for ngram in self.ngrams(len(history) + 1) if ngram[:-1] == history]

    def probability(self, ngram):
        after = self.followers(ngram[:-1])
        count, total, distinct = Fraction(after.count(ngram[-1])), len(after), len(set(after))
        if self.method == "maximum likelihood":
            return count / total if total else count
        if self.method.startswith("add"):
            (k,) = self.parameters or (1,)
            return (count + k) / (total + k * self.size)
        lower = self.probability(ngram[1:]) if len(ngram) > 1 else Fraction(1, self.size)
        if not total:
            return lower
        if self.method == "interpolation":
            weight = self.parameters[len(ngram) - 1]
            return weight * count / total + (1 - weight) * lower
        if self.method == "Witten-Bell":
            return (count + distinct * lower) / (total + distinct)
        (discount,) = self.parameters
        return (max(count - discount, 0) + discount * distinct * lower) / total


def as_text(html):
    """With its fractions and powers as Python, and a line for each paragraph."""
    while '"fraction"' in html:
        inner = r'<span class="fraction"><span>((?:(?!<span).)*?)</span><span>((?:(?!<span).)*?)'
        html = re.sub(f"{inner}</span></span>", r"((\1)/(\2))", html)
    html = re.sub(r"<sup>(.*?)</sup>", r"**(\1)", html)
    text = unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|li|div|tr|h2)>", "\n", html)))
    return text.replace("×", "*").replace("−", "-")


def tables(html):
    return [
        [
            list(map(as_text, re.findall("<t[hd].*?>(.*?)</t[hd]>", row)))
            for row in re.findall("<tr>(.*?)</tr>", table)
        ]
        for table in re.findall("<table>(.*?)</table>", html)
    ]


def exercises(html):
    return re.findall(r"<section><h2>(\d)\. (.*?)</h2>(.*?)</section>", html)


def fraction(text):
    return Fraction(re.sub(r"[()\s]", "", text).replace("÷", "/"))


def merged(tokens, left, right):
    return re.sub(rf"\b{left} {right}\b", left + right, " ".join(tokens)).split()


def plain_merges(words, new_word, number):
    """Each merge with its count, and the tokens of the new word."""
    known, made, new = list("abcdefghijklmnopqrstuvwxyz"), [], list(new_word)
    texts = [list(word) for word, count in words.items() for _ in range(count)]
    for _ in range(number):
        pairs = Counter(pair for text in texts for pair in pairwise(text))
        pair = min(pairs, key=lambda pair: (-pairs[pair], *map(known.index, pair)))
        made.append((*pair, pairs[pair]))
        known.append("".join(pair))
        texts, new = [merged(text, *pair) for text in texts], merged(new, *pair)
    return made, new


def solve(html, probability=Model.probability, merges=plain_merges):
    """Every answer in order, each with its question's number and letter."""
    whole, answers, models = as_text(html), [], {}
    if "The corpus" in whole:
        corpus = as_text(re.search('"corpus">(.*?)<ul>', html)[1])
        texts = [tuple(line.split()) for line in corpus.splitlines() if line]
        order = ["Uni", "Bi", "Tri"].index(re.search(r"<h1>(\w+)gram", html)[1]) + 1
        plain = Model(texts, order, int(re.search(r"V = (\d+)", whole)[1]))
    for number, title, body in exercises(html):
        text = as_text(body)
        if "byte-pair" in title:
            found = _merges(body, merges)
        elif title.startswith("Count"):
            found = _counts(body, plain, probability)
        else:
            if earlier := re.search(r"as in exercise (\d)", text):
                model = models[earlier[1]]
            else:
                stated = re.search(f"model with ({METHODS})(.*?)\\.", text)
                values = tuple(map(fraction, re.findall(r"= (\S+\))", stated[2])))
                model = models[number] = plain._replace(method=stated[1], parameters=values)
            found = zip("abcd", _scores(text, model, probability), strict=False)
        answers += [(f"Q{number}{part}", answer) for part, answer in found]
    return answers


def _counts(body, model, probability):
    _, ((_, *columns), *rows) = tables(body)
    histories = [tuple(row[0].split()) if model.order > 1 else () for row in rows]
    yield from (("a", model.followers(h).count(w)) for h in histories for w in columns)
    yield from (("a", len(model.followers(h))) for h in histories)
    yield from (("b", probability(model, (*h, w))) for h in histories for w in columns)


def _scores(text, model, probability):
    if cutoff := re.search(r"cut-off of (\d+)", text):
        model = model._replace(cutoff=int(cutoff[1]))
        yield from (len(set(model.ngrams(1))), len(model.ngrams(1)))
    for word, history in re.findall(r"^P\((\S+)(?: \| (.+))?\) = $", text, re.MULTILINE):
        yield probability(model, (*history.split(), word))
    if sentence := re.search("Score this text.\n(.*)", text):
        words = tuple(sentence[1].split())
        ngrams = [words[:end][-model.order :] for end in range(2, len(words) + 1)]
        yield (product := math.prod(probability(model, ngram) for ngram in ngrams))
        yield float(product) ** (-1 / len(ngrams))


def _merges(body, merges):
    (((_, *words), (_, *counts)),) = tables(body)
    new_word = re.search(r"The new word (\w+)", as_text(body))[1]
    assert new_word not in words
    words = dict(zip(words, map(int, counts), strict=True))
    made, new = merges(words, new_word, body.count("Merge "))
    for part, (left, right, count) in zip("abcd", made, strict=True):
        yield from ((part, f"{left} + {right}"), (part, count))
    yield "e", " | ".join(new)


def key_answers(html):
    """What a key has in its tables and boxes, in the order of `solve`."""
    answers = []
    for _, title, body in exercises(html):
        if title.startswith("Count"):
            (_, *counts), (_, *shares) = tables(body)
            cells = [cell for row in counts for cell in row[1:-1]] + [row[-1] for row in counts]
            answers += map(fraction, cells + [cell for row in shares for cell in row[1:]])
            continue
        boxed = body.replace('<span class="result">', "⟦").replace("<p>", "\n")
        for line in as_text(boxed).splitlines():
            for box in line.split("⟦")[1:]:
                box = box.removesuffix(", count ").partition(" ≈")[0]
                if "is cut into" in line:
                    answers.append(" | ".join(box.split()))
                elif "**" in box:
                    answers.append(eval(box))
                else:
                    answers.append(box if "+" in box else fraction(box))
    return answers


def same(ours, theirs):
    """Exactly, unless one of them is a float."""
    if isinstance(ours, float) or isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-9)
    return ours == theirs


def check_key(questions, key, **ways):
    for (question, ours), theirs in zip(solve(questions, **ways), key_answers(key), strict=True):
        assert same(ours, theirs), (question, ours, theirs, as_text(key))


def check_class_set(archive):
    """Every key and every row of the marking table. Returns each sheet's student, by its number."""
    read = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    rows = list(csv.DictReader(io.StringIO(read["keys/marking.csv"])))
    students = {row["sheet"]: row["student"] for row in rows}
    assert len(read) == 2 * len(students) + 3
    all_answers = set()
    for number in students:
        questions, key = (
            next(html for name, html in read.items() if f"/{kind}-{number}" in name)
            for kind in ("sheet", "key")
        )
        for html, whole in ((questions, "sheets/all-sheets.html"), (key, "keys/all-keys.html")):
            body = re.search("<body>(.*)</body>", html, re.DOTALL)[1]
            assert f"<article>{body}</article>" in read[whole]
        check_key(questions, key)
        own, solved = [row for row in rows if row["sheet"] == number], solve(questions)
        for row, (question, answer) in zip(own, solved, strict=True):
            assert row["question"] == question
            if isinstance(answer, str):
                assert (row["exact"], row["decimal"]) == (answer, "")
                continue
            exact = row["exact"].replace("÷", "/").replace("^", "**")
            assert same(answer, eval(exact) if "**" in exact else fraction(exact))
            assert same(answer, float(row["decimal"]))
            assert "/" not in row["exact"]  # a spreadsheet would read a date
        all_answers.add(tuple(solved))
    assert len(all_answers) == len(students)
    assert not any('class="result"' in html for name, html in read.items() if "sheets/" in name)
    return students
