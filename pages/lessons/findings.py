"""A lesson's explanation quotes figures, which are all picked out of its views' results."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd

from lm_core.analysis.counts import Copying, Frequencies
from lm_core.analysis.embeddings import Neighbours
from lm_core.analysis.sentences import Working, first_unknown
from lm_core.base.formatting import probability_from_bits
from pages.tokenizers.comparison import Tokenizations
from pages.tune.sweeps import YOUR_SETTING, Sweep
from pages.workspace.basis import Headline

Figures = dict[str, Any]


def counting(drawn: Frequencies) -> Figures:
    bars = drawn.top.to_dict("records")
    top = {"first": bars[0], "last": bars[-1], "top_share": drawn.top.share.sum()}
    return drawn.size._asdict() | top | {"slope": drawn.law.exponent}


def sampling(drawn: pd.DataFrame, greedy: pd.DataFrame) -> Figures:
    return {
        "greedy": greedy.iloc[0].to_dict(),
        "samples": len(drawn),
        "different": drawn.text.nunique(),
        "lowest_perplexity": drawn.perplexity.min(),
        "highest_perplexity": drawn.perplexity.max(),
    }


def perplexity(working: Working) -> Figures:
    return {
        "result": working.result,
        "first_probability": working.steps["true product"].iloc[0],
        "probability": probability_from_bits(-working.result.log2_likelihood),
        "geometric_mean": probability_from_bits(working.result.entropy),
        "underflow": None if working.underflow is None else working.underflow + 1,
    }


def unknown(costs: Sweep) -> Figures:
    model = costs.basis.model
    plain, add_one, weighted = costs.table.rename(columns={"held-out": "perplexity"}).to_dict(
        "records"
    )
    result = costs.basis.result
    return {
        "plain": plain
        | {name: getattr(result, name) for name in ("tokens", "unknown_tokens", "coverage")},
        "add_one": add_one,
        "weighted": weighted,
        "add_one_for_unknown": add_one["kept for unknown tokens"],
        "culprit": first_unknown(result),
        "size": model.vocab_size,
        "has_room": model.vocabulary.unknown_tokens > 0,
    }


def held_out(headline: Headline, curve: Sweep) -> Figures:
    on_training, on_held_out = curve.lowest("training") or {}, curve.lowest() or {}
    return {
        "training_lambda": on_training.get("value"),
        "highest_lambda": curve.table.value.max(),
        "development_lambda": on_held_out.get("value"),
        "tuned": on_held_out.get("held-out"),
        "where": curve.basis.where,
        "current_lambda": curve.basis.model.settings.values[0],
        "result": headline.basis.result,
        "test": headline.test,
    }


def cutoff(curve: Sweep) -> Figures:
    names = {"held-out": "perplexity", "V": "N", "fixed V": "fixed N"}  # as lesson files have them
    rows = curve.table.rename(columns=names).to_dict("records")
    return {"uncut": rows[0], "cut": rows[-1], "best": min(rows, key=lambda row: row["fixed N"])}


def context(copying: Copying, curve: Sweep) -> Figures:
    table = curve.table.merge(copying.by_order, on="order")
    rows = table.rename(columns={"held-out": "development", "smoothed": "copied"}).to_dict(
        "records"
    )
    return {
        "orders": rows,
        "best": min(rows, key=lambda row: row["development"]),
        "known": curve.basis.model.known_tokens,
        "run": copying.shortest,
    }


def smoothing(comparison: Sweep) -> Figures:
    table = comparison.table.rename(columns={"held-out": "development"})
    rows = {row["method"]: row for row in table.to_dict("records")}
    return {
        "add_one": rows["Add-one"]["development"],
        "add_one_ratio": rows["Add-one"]["times the best"],
        "current": rows[YOUR_SETTING],
        "methods": {name: row["development"] for name, row in rows.items()},
        "best": next(iter(rows.values())),
    }


def subwords(cut: Tokenizations) -> Figures:
    """Return the token counts, with the longest word's subwords as `pieces` and `ids`."""
    labels, ids = (cut["subwords"][column].tolist() for column in ("label", "id"))
    starts = [0, *(n for n, label in enumerate(labels) if n and not label[0].isalpha()), len(ids)]
    first, last = max(
        pairwise(starts), key=lambda run: sum(map(str.isalpha, "".join(labels[slice(*run)])))
    )
    return {kind: len(pieces) for kind, pieces in cut.items()} | {
        "unknown": cut["words"].label[cut["words"].id.isna()].tolist(),
        "pieces": labels[first:last],
        "ids": ids[first:last],
    }


def vectors(near: Neighbours) -> Figures:
    return {"word": near.word, "nearest": near.table.to_dict("records"), "is_noise": near.is_noise}


class Agreement(NamedTuple):
    context: str
    words: list[str]
    by_counts: float  # the first word's share of the two words' probability
    by_transformer: float
    transformer: str
    counted_context: int


class Chat(NamedTuple):
    continued: str  # by the base model
    answer: str
    is_about_no_book: bool  # whether the question is the one about a novel that does not exist


class Finding(NamedTuple):
    views: tuple[str, ...]  # whose results it is given, in this order
    figures: Callable[..., Figures]


FINDINGS = {
    "counting": Finding(("tokens",), counting),
    "sampling": Finding(("samples", "greedy sample"), sampling),
    "perplexity": Finding(("working",), perplexity),
    "unknown": Finding(("unknown tokens",), unknown),
    "held_out": Finding(("figures", "parameter curve"), held_out),
    "cutoff": Finding(("cut-off curves",), cutoff),
    "context": Finding(("copying", "orders"), context),
    "vectors": Finding(("similar words",), vectors),
    "agreement": Finding(("long context",), Agreement._asdict),
    "chat": Finding(("chat",), Chat._asdict),
    "subwords": Finding(("kinds of token",), subwords),
    "smoothing": Finding(("methods",), smoothing),
}
