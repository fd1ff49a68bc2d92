"""Four models are on offer at pinned revisions, with those named by `LM_EXPLORER_MODELS`."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from lm_core.base.errors import CorpusError, SettingsError

_HUB_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*(?:@(\w[\w.-]*))?", re.ASCII)


@dataclass(frozen=True)
class ModelEntry:
    """An entry describes one pretrained model. Its sizes are None if not known beforehand."""

    key: str  # in links and saved work
    title: str
    credit: str
    licence: str = "See its model card"
    revision: str = "main"
    download_bytes: int | None = None
    memory_bytes: int | None = None
    chats: bool = False  # whether it is known to be tuned to answer
    folder: Path | None = field(default=None, repr=False)  # for one that is not on the hub

    @property
    def hub_name(self) -> str:
        return self.key.partition("@")[0]


_SMOL = "By Hugging Face"
PINNED = (
    ModelEntry(
        "distilbert/distilgpt2",
        "DistilGPT2",
        "By Hugging Face, distilled from OpenAI's GPT-2",
        "Apache 2.0",
        "2290a62682d06624634c1f46a6ad5be0f47f38aa",
        download_bytes=354_180_457,
        memory_bytes=428_000_000,
    ),
    ModelEntry(
        "openai-community/gpt2",
        "GPT-2",
        "By OpenAI",
        "MIT",
        "607a30d783dfa663caf39e06633721c8d4cfcd7e",
        download_bytes=549_461_118,
        memory_bytes=598_000_000,
    ),
    ModelEntry(
        "HuggingFaceTB/SmolLM2-135M",
        "SmolLM2-135M",
        _SMOL,
        "Apache 2.0",
        "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        download_bytes=271_169_470,
        memory_bytes=638_000_000,
    ),
    ModelEntry(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "SmolLM2-135M-Instruct",
        _SMOL,
        "Apache 2.0",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        download_bytes=271_169_733,
        memory_bytes=638_000_000,
        chats=True,
    ),
)


def entries() -> list[ModelEntry]:
    offered = {entry.key: entry for entry in PINNED}
    for named in filter(None, os.environ.get("LM_EXPLORER_MODELS", "").split(os.pathsep)):
        # A folder on a missing drive stays on offer, and says what is wrong when it is chosen.
        entry = entry_for(named.strip())
        while entry.folder and offered.get(entry.key, entry).folder != entry.folder:
            entry = replace(entry, key=f"{entry.key}+")  # another folder of the same name
        offered.setdefault(entry.key, entry)
    return list(offered.values())


def entry_named(key: str) -> ModelEntry:
    for entry in entries():
        if entry.key == key:
            return entry
    raise SettingsError("That pretrained model is not on offer on this server. Choose another.")


def entry_for(name_or_folder: str | os.PathLike[str]) -> ModelEntry:
    """Return an entry for any hub name or folder, whether or not it is on offer."""
    if not isinstance(name_or_folder, str | os.PathLike) or not name_or_folder:
        raise CorpusError("Give a model's name on the hub, such as owner/model, or its folder.")
    for entry in PINNED:
        if name_or_folder == entry.key:
            return entry
    folder = Path(os.path.expanduser(name_or_folder))  # noqa: PTH111 (Path's own can raise)
    named = isinstance(name_or_folder, str) and _HUB_NAME.fullmatch(name_or_folder)
    if named and not os.path.isdir(folder):  # noqa: PTH112 (likewise)
        title = named[0].rpartition("/")[2]
        return ModelEntry(named[0], title, "From the Hugging Face Hub", revision=named[1] or "main")
    folder = folder.absolute()
    return ModelEntry(f"local:{folder.name}", folder.name, "From this server", folder=folder)
