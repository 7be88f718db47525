"""Pretrained models: loading one whole, and holding it for every thread."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import torch

from kgplatform.models.devices import device, has_bf16
from kgplatform.models.hub import REVISIONS, explained, model_folder
from kgplatform.runtime.errors import DownloadError
from kgplatform.runtime.ids import content_digest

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
    with explained(name):
        model, loading = getattr(_transformers(), kind).from_pretrained(
            model_folder(name), dtype=dtype, use_safetensors=True, use_kernels=False, output_loading_info=True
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
    with explained(name):
        return _transformers().AutoTokenizer.from_pretrained(model_folder(name))


@cache
def _revision(name: str) -> str:
    return model_folder(name).name


def _transformers() -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
