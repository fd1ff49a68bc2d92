"""This module downloads a pretrained model from the Hugging Face Hub."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any, NamedTuple

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.threads import Progress, no_progress
from lm_core.models.neural.pretrained import folders
from lm_core.models.neural.pretrained.catalogue import ModelEntry
from lm_core.models.neural.pretrained.store import folder_of, is_whole, matches, write_receipt

_SMALL_FILES = folders.CONFIG, folders.TOKENIZER, folders.TOKENIZER_CONFIG, folders.CHAT_TEMPLATE


class _File(NamedTuple):
    name: str
    commit: str
    size: int
    checksum: str


def fetch(entry: ModelEntry, progress: Progress = no_progress) -> None:
    """Download a model, unless an intact copy is on this computer."""
    if not is_whole(entry):
        _download(entry, progress)


def download_size(entry: ModelEntry) -> int:
    """Return the bytes to download. For a model that is not pinned, this asks the hub."""
    if entry.folder or entry.download_bytes:
        return entry.download_bytes or 0
    with _plain_errors(entry):
        return sum(file.size for file in _files(entry))


def _client() -> Any:
    import huggingface_hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # that kind of transfer cannot be cancelled from its bar
    return huggingface_hub


def _files(entry: ModelEntry) -> list[_File]:
    """List the files that the model needs, all at one commit, with the config first."""
    hub = _client()
    patience = hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
    info = hub.model_info(entry.hub_name, revision=entry.revision, timeout=patience, token=False)
    listed = [file.rfilename for file in info.siblings or () if "/" not in file.rfilename]
    for name in (folders.CONFIG, folders.TOKENIZER):
        if name not in listed:
            raise CorpusError(f"This model has no {name}. Choose another model.")
    if folders.WEIGHTS in listed:
        weights = [folders.WEIGHTS]
    elif folders.SHARDS in listed:
        shards = [n for n in listed if n.startswith("model") and n.endswith(".safetensors")]
        weights = [folders.SHARDS, *shards]
    else:
        raise folders.no_safetensors()

    def described(name: str) -> _File:
        url = hub.hf_hub_url(entry.hub_name, name, revision=info.sha)
        found = hub.get_hf_file_metadata(url, token=False, timeout=patience)
        return _File(name, info.sha, found.size or 0, found.etag or "")

    return [described(name) for name in (*_SMALL_FILES, *weights) if name in listed]


def _download(entry: ModelEntry, progress: Progress) -> None:
    folder = folder_of(entry)
    with _plain_errors(entry):
        files, done = _files(entry), 0
        total = sum(file.size for file in files)

        def count(arrived: int) -> None:
            nonlocal done
            done += arrived
            progress(min(done / total, 1))

        for file in files:
            if (folder / file.name).exists() and matches(folder / file.name, file.checksum):
                count(file.size)
            else:
                _download_file(entry, file, count)
            if file.name == folders.CONFIG:  # refuse a model before fetching its weights
                folders.check_budget(folders.memory_of(*folders.read_config(folder)))
        write_receipt(folder, {file.name: file.checksum for file in files})


def _download_file(entry: ModelEntry, file: _File, count: Callable[[int], None]) -> None:
    path = folder_of(entry) / file.name
    path.unlink(missing_ok=True)
    _client().hf_hub_download(
        entry.hub_name,
        file.name,
        revision=file.commit,
        local_dir=path.parent,
        force_download=True,
        token=False,
        tqdm_class=_bar(count),
    )
    if not matches(path, file.checksum):
        path.unlink()
        raise _failure(entry, "what arrived does not match its checksum. Try again.")


def _bar(count: Callable[[int], None]) -> type:
    """Return a stand-in for the hub client's progress bar, which reports bytes to `count`."""

    class Bar(nullcontext[SimpleNamespace]):
        def __init__(self, **_options: object) -> None:
            super().__init__(SimpleNamespace(update=count))

    return Bar


@contextmanager
def _plain_errors(entry: ModelEntry) -> Iterator[None]:
    import httpx2

    try:
        yield
    except CorpusError, SettingsError:
        raise
    except (OSError, ValueError, KeyError, TypeError, httpx2.HTTPError) as error:
        raise _failure(entry, _cause(error)) from error


def _failure(entry: ModelEntry, cause: str) -> CorpusError:
    return CorpusError(f"“{entry.title}” could not be downloaded: {cause}")


def _cause(error: BaseException) -> str:
    from huggingface_hub import errors

    match error:
        case errors.HfHubHTTPError() if error.response.status_code in (401, 403, 404):
            return "the hub has no public model of that name and revision. Check the name."
        case errors.HfHubHTTPError():
            status = error.response.status_code
            return f"the hub refused the request (status {status}). Try again later."
        case errors.HFValidationError():
            return "that is not a name that the hub allows. Check the name."
        case OSError(errno=int()) if not isinstance(error, ConnectionError | TimeoutError):
            return (
                "the cache folder is full or cannot be used. Make room, or set LM_EXPLORER_CACHE "
                "to one that can be written to."
            )
    return (
        "the hub cannot be reached or the connection broke off, so this computer may be offline. "
        "Connect and try again, or choose a model that needs no download."
    )
