"""How reading grows with size, and how it compares with PyArrow's own CSV reader.

Run from the project's root: python -m tests.benchmarks.bench_reading
"""

import csv
import gzip
import html
import io
import json
import os
import random
import textwrap
from functools import partial
from pathlib import Path

import chardet
import pyarrow as pa
import pyarrow.csv

from lm_core.base.paths import APP_FOLDER
from lm_core.text.reading import Upload, read_corpus
from tests.benchmarks.timing import best_seconds
from tests.lm_core.text.reading.builders import docx, pdf, word_paragraph, xlsx, zipped


def rows(texts):
    return [["id", "text", "label"], *([n, text, "ab"[n % 2]] for n, text in enumerate(texts))]


def records(texts):
    header, *body = rows(texts)
    return [dict(zip(header, row, strict=True)) for row in body]


def lines(texts):
    return "\n".join(texts).encode()


def table(texts, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(rows(texts))
    return buffer.getvalue().encode()


def batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def wrapped(texts):
    return "\n\n".join(textwrap.fill(" ".join(batch), 72) for batch in batches(texts, 5))


# File name, number of sentences in the small file, and how to write them.
FORMATS = [
    ("lines.txt", 20_000, lines),
    ("prose.txt", 5_000, lambda texts: wrapped(texts).encode()),
    ("table.csv", 20_000, table),
    ("table.tsv", 20_000, partial(table, separator="\t")),
    ("stray-quote.csv", 5_000, lambda texts: table(texts) + b'0,"oh,a\n'),
    ("records.json", 5_000, lambda texts: json.dumps(records(texts)).encode()),
    ("records.jsonl", 5_000, lambda texts: lines(map(json.dumps, records(texts)))),
    ("sheet.xlsx", 2_000, lambda texts: xlsx({"Sheet": rows(texts)})),
    ("essay.docx", 5_000, lambda texts: docx("".join(map(word_paragraph, texts)))),
    ("essay.pdf", 500, lambda texts: pdf(batches(wrapped(texts).split("\n"), 50))),
    ("page.html", 5_000, lambda texts: lines(f"<p>{html.escape(text)}</p>" for text in texts)),
    ("lines.txt.gz", 20_000, lambda texts: gzip.compress(lines(texts), 1)),
    (
        "folder.zip",
        3_000,
        lambda texts: zipped({f"{n}.txt": lines(b) for n, b in enumerate(batches(texts, 100))}),
    ),
]


def print_growth():
    stories = read_corpus(APP_FOLDER / "sample_data" / "stories.txt")
    sentences = [text for text in stories if not set(text) & set("()&<\\")]
    print("| File | MB | Seconds | At ten times the size | Ratio |\n|---|--:|--:|--:|--:|")
    for name, count, write in FORMATS:
        texts = random.Random(0).choices(sentences, k=10 * count)
        files = Upload(name, write(texts[:count])), Upload(name, write(texts))
        small, large = best_seconds(*(partial(read_corpus, file) for file in files))
        size = len(files[0].data) / 1e6
        print(f"| {name} | {size:.2f} | {small:.3f} | {large:.3f} | {large / small:.1f} |")


def detect_and_parse(data, **options):
    chardet.detect(data, max_bytes=len(data))
    return pyarrow.csv.read_csv(pa.BufferReader(data), **options)


def print_comparison(path):
    text = path.read_bytes()
    as_lines = {
        "read_options": pyarrow.csv.ReadOptions(column_names=["text"]),
        "parse_options": pyarrow.csv.ParseOptions(delimiter="\x01", quote_char=False),
    }
    cases = [
        (Upload("large.txt", text), as_lines),
        (Upload("large.csv", table(text.decode().splitlines())), {}),
    ]
    print(
        "\n| File | MB | `read_corpus`, s | PyArrow + chardet, s | Ratio |\n|---|--:|--:|--:|--:|"
    )
    for file, options in cases:
        ours, theirs = best_seconds(
            partial(read_corpus, file), partial(detect_and_parse, file.data, **options)
        )
        size = len(file.data) / 1e6
        print(f"| {file.name} | {size:.0f} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} |")


def main():
    print_growth()
    if folder := os.environ.get("LM_EXPLORER_LARGE_CORPUS"):
        print_comparison(Path(folder) / "large.train")
    else:
        print("\nSet LM_EXPLORER_LARGE_CORPUS to a folder with large.train for the comparison.")


if __name__ == "__main__":
    main()
