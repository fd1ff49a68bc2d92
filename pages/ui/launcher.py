"""This is the `lm-explorer` command. In a wheel, it cannot import `pages` until the app starts."""

import argparse
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from lm_core import CorpusError, SettingsError, library
from lm_core.base import APP_FOLDER
from lm_core.base.formatting import listed
from lm_core.models import neural

SHARED_SECRET, SHORTEST_SECRET = "STREAMLIT_SERVER_COOKIE_SECRET", 32


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("lm-explorer", description="Open the LM Explorer dashboard.")
    parser.add_argument("corpora", nargs="*", type=Path, metavar="FILE_OR_FOLDER", help="to offer")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="that a proxy passes on"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--keep-keys", action="store_true", help="show answer keys only in the teacher's browser"
    )
    parser.add_argument(
        "--fetch",
        nargs="*",
        metavar="MODEL",
        help="download the library, or else these pretrained models ('models' for all), then stop",
    )
    options = parser.parse_args(arguments)
    for path in options.corpora:
        if not path.exists():
            parser.error(f"there is no file or folder {str(path)!a}")
    if options.port is not None and not 0 < options.port < 65536:
        parser.error("the port must be from 1 to 65535")
    secret = os.environ.get(SHARED_SECRET)
    if options.keep_keys and secret is not None and len(secret) < SHORTEST_SECRET:
        parser.error(
            f"the teacher's address is made from {SHARED_SECRET}, so unset that, "
            f"or give it at least {SHORTEST_SECRET} random characters"
        )
    return options


def fetch_models(names: Sequence[str]) -> None:
    offered = neural.entries()
    known = {name.lower(): [entry] for entry in offered for name in (entry.title, entry.key)}
    known["models"] = offered
    if unknown := [name for name in names if name.lower() not in known]:
        raise SettingsError(
            f"{unknown[0]!a} is not on offer. Choose {listed([e.key for e in offered], 'or')}, "
            "or add it to LM_EXPLORER_MODELS."
        )
    for entry in (entry for name in names for entry in known[name.lower()]):
        if not neural.is_ready(entry):
            size = neural.download_size(entry) / 1e6
            print(f"{entry.title}: {size:,.0f} MB. {entry.credit}. Licence: {entry.licence}.")
        neural.fetch(entry, show_progress)
        print(f"{entry.title} is ready for use offline.")


def show_progress(done: float) -> None:
    if sys.stdout.isatty():
        print(f"{done:4.0%}", end="\r", flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    if options.fetch is not None:
        try:
            if options.fetch:
                fetch_models(options.fetch)
            else:
                print(f"{len(library.fetch_all())} books are ready for use offline.")
        except (CorpusError, SettingsError) as error:
            sys.exit(str(error))
        return
    offered = [str(path.resolve()) for path in options.corpora]
    offered.append(os.environ.get("LM_EXPLORER_CORPORA", ""))
    os.environ["LM_EXPLORER_CORPORA"] = os.pathsep.join(offered)
    if options.keep_keys:
        os.environ["LM_EXPLORER_KEEP_KEYS"] = "1"
    flags = [f"--server.address={options.host}", "--browser.gatherUsageStats=false"]
    flags += ["--logger.hideWelcomeMessage=true"]
    flags += [f"--server.allowedHosts={name}" for name in options.allow_host]
    if options.no_browser:
        flags.append("--server.headless=true")
    if options.port is not None:
        flags.append(f"--server.port={options.port}")
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")  # as `python -m streamlit` does


if __name__ == "__main__":
    main()
