"""Work of each kind, and the figures by which two are the same."""

from dataclasses import replace

from lm_core import AbsoluteDiscounting, AddK, Interpolation, Upload
from lm_core.models.ngram.settings import Settings
from pages.workspace.source import PASTED, Source, Uploads, load
from pages.workspace.state import Pin, Sampling, SetAside, Workspace

ROWS = "".join(
    f"{n},a film of kind {n % 7} and “length” {n % 5},{'+-'[n % 2]}\n" for n in range(60)
)
FILES = {
    "films.csv": f"id,review,label\n{ROWS}".encode(),
    "it's held out.txt": b"a film of another kind\nand length 3\n",
}


def uploads(name):
    return Uploads((Upload(name, FILES[name]),))


LIBRARY = Workspace(
    Source("reviews", label_column="sentiment", label_values=("positive",), split_seed=3),
    Settings("whitespace", True, 3, Interpolation([0.9, 0.4, 0.1]), 1, "pool", None, "both"),
    Sampling(3, 7, "a & b", 20, 0.7, 5, 0.9, unknown=True),
)
UPLOADED = Workspace(
    Source(uploads("films.csv"), label_column="label", label_values=("-",), test_percent=20),
    Settings(order=2, smoothing=AddK(0.1), vocab_size=500),
    sentences="a film\n=of kind 9",
    pins=(
        Pin("toy", Source("toy", typed_held_out="the cat"), Settings("characters")),
        Pin("all films", Source(uploads("films.csv")), Settings(smoothing=AbsoluteDiscounting())),
    ),
)
EVERYTHING = replace(
    UPLOADED,
    views={"authored": "é wrote this", "exercise": "a b", "answer": "1/6", "unsmoothed": True},
    places={"tune": "methods", "lessons": "6-cut-off"},
    lessons={"6-cut-off": {"cutoff": "3"}},
    set_aside=SetAside({"interpolation": [0.9, 0.3]}, vocab_size=77),
)
EXAMPLES = {
    "default": Workspace(),
    "library": LIBRARY,
    "uploaded": UPLOADED,
    "everything": EVERYTHING,
    "own test file": Workspace(Source(uploads("films.csv"), test=uploads("it's held out.txt"))),
    "typed held-out text": Workspace(Source("toy", typed_held_out="the cat\n\nthe dog sat")),
    "chosen reading": Workspace(Source(uploads("films.csv"), separator=",", header=0)),
    "one label as one text": Workspace(
        Source(uploads("films.csv"), unit="file", label_column="label", label_values=("-",))
    ),
    "subwords": Workspace(settings=Settings("bpe", order=2, merges=50)),
    "pasted": Workspace(Source(Uploads((Upload(PASTED, b"a b\nb c"),)))),
}


def figures(work):
    entropies = [
        each.model().evaluate(part).entropy
        for each in (work, *work.pins)
        for part in load(each.source).parts().values()
    ]
    samples = [sample.text for sample in work.sampling.draw(work.model())]
    return entropies, samples, work.sentences, [pin.name for pin in work.pins]
