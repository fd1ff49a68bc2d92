"""What the benchmarks share: fair timing, the corpora, and a table of ratios."""

import os
import time
from pathlib import Path


def best_seconds(*works, runs=3):
    """The best of several runs of each, taken in turn so that a busy moment hits them alike."""
    seconds = [[] for _ in works]
    for _ in range(runs):
        for work, times in zip(works, seconds, strict=True):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return [min(times) for times in seconds]


def data_file(variable, *parts):
    """A path under the one that an environment variable names, or None, saying so."""
    if root := os.environ.get(variable):
        return Path(root, *parts)
    print(f"Skipping what needs {variable}, which is not set.")
    return None


def published(name):
    return data_file("LM_EXPLORER_TEST_DATA", "corpora", name)


def large(name):
    return data_file("LM_EXPLORER_LARGE_CORPUS", name)


def print_header(title):
    print(f"\n### {title}\n\n| Work | Ours | Against | Ratio | Target | Met |")
    print("|---|--:|--:|--:|---|---|")


def print_row(work, ours, theirs, unit="s", at_least=None, at_most=None):
    """`at_least` bounds theirs / ours (how many times faster); `at_most` bounds ours / theirs."""
    ratio = theirs / ours if at_least else ours / theirs
    target = f"≥ {at_least}× faster" if at_least else f"≤ {at_most:.3g}×"
    met = ratio >= at_least if at_least else ratio <= at_most
    if unit == "s" and max(ours, theirs) < 1:
        ours, theirs, unit = ours * 1000, theirs * 1000, "ms"
    figures = " | ".join(
        f"{value:.{max(3, len(str(int(value))))}g} {unit}" for value in (ours, theirs)
    )
    print(f"| {work} | {figures} | {ratio:.2f} | {target} | {'yes' if met else 'NO'} |", flush=True)
