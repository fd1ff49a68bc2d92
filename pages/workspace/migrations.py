"""The manifest of saved work is upgraded from an older format version, one version at a time."""

import json
from typing import Any

from lm_core.models.ngram import Settings

_VIEWS_GONE = {
    "compare_sentences": "from-probability-to-perplexity",
    "neural_network": "a-new-context",
}


def from_version_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Upgrade version 1, which had only n-gram models, and no reading options or views' choices."""
    for model in (manifest, *manifest["pins"]):
        model["settings"]["kind"] = Settings.kind
        model["corpus"]["reading"] = {}
    added: dict[str, Any] = {
        "version": 2,
        "other_model": None,
        "views": {},
        "places": {},
        "lessons": {},
    }
    return manifest | added | {"set_aside": {}}


def from_version_2(manifest: dict[str, Any]) -> dict[str, Any]:
    """Upgrade version 2, which had two more views, and two switches on Generate in place of one."""
    views, places = manifest["views"], manifest["places"]
    for page, gone in _VIEWS_GONE.items():
        if places.get(page) == gone:
            del places[page]
    if places.get("generate") != "orders-side-by-side":  # the only view that it acted on
        views.pop("unsmoothed", None)
    if places.get("compare_sentences") not in ("one-token-s-arithmetic", "where-it-looks"):
        views.pop("token", None)  # a chosen token is now an open one
    _remember_smoothing(manifest["set_aside"])
    for changes in manifest["lessons"].values():
        if "set-aside" in changes:
            _remember_smoothing(aside := json.loads(changes["set-aside"]))
            changes["set-aside"] = json.dumps(aside)
    return manifest | {"version": 3}


def _remember_smoothing(aside: dict[str, Any]) -> None:
    """Keep the values of a method that λ = 1 had displaced, for when it is chosen again."""
    if spelt := aside.pop("smoothing", ""):
        method, *values = spelt.split("_")
        aside["values"][method] = list(map(float, values))
