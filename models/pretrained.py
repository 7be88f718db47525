"""Pretrained models: which revision, whether all of it is there, loading it, and holding it for every thread."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from kgplatform.models.devices import device, has_bf16
from kgplatform.runtime.errors import DownloadError, first_line
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.settings import BERT, CAREFUL_NLI, DEFAULT_ENCODER, DEFAULT_NLI

REVISIONS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_NLI: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    CAREFUL_NLI: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    BERT: "86b5e0934494bd15c9632b12f734a8a67f723594",
}
_NEEDED = {
    "config.json": ["config.json"],
    "safetensors weights": ["model*.safetensors"],
    "vocabulary": ["tokenizer.json", "vocab.*", "*.model"],
}
_USUAL = {**_NEEDED, "tokenizer_config.json": ["tokenizer_config.json"]}  # a few old models have none
_FILES = [
    *(pattern for patterns in _USUAL.values() for pattern in patterns),
    *("model.safetensors.index.json", "merges.txt", "special_tokens_map.json", "added_tokens.json"),
]
_MOST_HELD = 8

_lock = threading.RLock()
_held: dict[Hashable, Any] = {}


@contextmanager
def exclusive() -> Iterator[None]:
    """One thread at a time loads a model, tokenizes or infers.

    Loading sets torch's default type for the whole process, a tokenizer keeps its last call's settings, and one
    inference uses every core anyway.
    """
    with _lock:
        yield


@exclusive()
def held[Model](load: Callable[..., Model], name: str | Path, *arguments: Hashable) -> Model:
    """`load(name, *arguments)`, once for the process. `name` is a pretrained model's, or a trained one's folder."""
    key = (load, name, arguments, isinstance(name, str) and fingerprint(name), device())
    model: Model = _held.pop(key) if key in _held else load(name, *arguments)
    _held[key] = model
    if len(_held) > _MOST_HELD:
        del _held[next(iter(_held))]
    return model


def fingerprint(name: str) -> str:
    """Names one version of a model: a hub's revision, or the state of a folder's files."""
    if not Path(name).is_dir():
        return content_digest(name, REVISIONS.get(name) or _revision(name))
    files = sorted(Path(name).glob("*.*"))
    return content_digest(name, *(f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files))


@exclusive()
def load_pretrained(name: str, kind: str = "AutoModel", training: bool = False) -> tuple[Any, Any]:
    """A whole model and its tokenizer. No pickle is loaded, and no code from the hub, be it a model's or a kernel."""
    dtype = torch.bfloat16 if has_bf16() and not training else torch.float32
    tokenizer = tokenizer_of(name)
    with _explained(name):
        model, loading = getattr(_transformers(), kind).from_pretrained(
            _folder(name), dtype=dtype, use_safetensors=True, use_kernels=False, output_loading_info=True
        )
    # transformers makes up what is missing. Only an encoder that was never a classifier may lack a head.
    has_head = any("ForSequenceClassification" in saved for saved in model.config.architectures or ())
    headless = kind == "AutoModel" or not has_head
    if missing := [
        key for key in loading["missing_keys"] if not (headless and ("pooler" in key or "classifier" in key))
    ]:
        raise DownloadError(f"The model {name} is not whole: it lacks {len(missing)} weights, such as {min(missing)}.")
    if len(tokenizer) < (words := model.get_input_embeddings().num_embeddings) / 2:
        raise DownloadError(f"The model {name} is not whole: its tokenizer has {len(tokenizer):,} of {words:,} tokens.")
    return model.to(device()), tokenizer


def tokenizer_of(name: str) -> Any:
    """It takes longer to load than a small model does, and no training changes it. Call it under `exclusive`."""
    return held(_tokenizer, name)


def _tokenizer(name: str) -> Any:
    with _explained(name):
        return _transformers().AutoTokenizer.from_pretrained(_folder(name))


@cache
def _revision(name: str) -> str:
    return _folder(name).name


def _folder(name: str) -> Path:
    """With all of the model's files. What the cache lacks is fetched, and a model that is at hand costs no request."""
    if not (folder := Path(name)).is_dir():
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        disable_progress_bars()
        fetch = partial(
            snapshot_download, name, revision=REVISIONS.get(name), allow_patterns=_FILES, ignore_patterns="*/*"
        )
        with suppress(OSError, ValueError):
            if not _lacking(folder := Path(fetch(local_files_only=True)), _USUAL):
                return folder
        with _explained(name):
            folder = Path(fetch())
    if lacking := _lacking(folder, _USUAL if name in REVISIONS else _NEEDED):
        raise DownloadError(f"The model {name} is not whole: {folder} has no {' and no '.join(lacking)}.")
    return folder


def _lacking(folder: Path, parts: dict[str, list[str]]) -> list[str]:
    return [
        part
        for part, patterns in parts.items()
        if not any(file.exists() and file.stat().st_size for pattern in patterns for file in folder.glob(pattern))
    ]


def _transformers() -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except DownloadError:
        raise
    except Exception as error:  # the hub's client, safetensors and tokenizers share no base class
        raise DownloadError(f"Cannot load the model {name}: {first_line(error)}") from error
