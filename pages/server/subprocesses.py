"""A slow function can be called in a process of its own.

Some parsers hold the interpreter's lock for seconds, which would stall every other visitor. A
process can also be ended at any moment, and gives all of its memory back.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.threads import Progress
from pages.server.waiting import POLL_SECONDS

_CHILD = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import serve; serve()"


def run_in_subprocess[Value](function: Callable[..., Value], progress: Progress) -> Value:
    """Call a picklable `function(progress=…)` in a subprocess, which ends if `progress` raises."""
    command = [sys.executable, "-P", "-c", _CHILD, str(Path(__file__).parents[2])]
    done = [0.0]

    def talk(orders: IO[bytes], replies: IO[bytes]) -> Any:
        pickle.dump(function, orders, pickle.HIGHEST_PROTOCOL)
        orders.flush()
        while isinstance(reply := pickle.load(replies), float):
            done[0] = reply
        return reply

    with (
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 16
        ) as child,
        futures.ThreadPoolExecutor(1) as pool,
    ):
        assert child.stdin and child.stdout
        talking = pool.submit(talk, child.stdin, child.stdout)
        try:
            while not futures.wait([talking], POLL_SECONDS).done:
                progress(done[0])
        finally:
            child.kill()
            futures.wait([talking])
            with suppress(BrokenPipeError):
                child.stdin.close()
    if talking.exception():
        raise CorpusError(
            "Reading stopped unexpectedly, perhaps for lack of memory. Use less text."
        )
    if isinstance(result := talking.result(), Exception):
        raise result
    return result  # type: ignore[no-any-return]


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the replies

    def reply(value: object) -> None:
        pickle.dump(value, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()

    try:
        reply(pickle.load(sys.stdin.buffer)(progress=lambda done: reply(float(done))))
    except (CorpusError, SettingsError) as error:
        reply(error)
