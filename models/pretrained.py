"""Hugging Face models, on the best device and in the best precision that the machine has."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from kgplatform.core.corpus import Array
from kgplatform.core.errors import DownloadError, first_line
from kgplatform.core.ids import content_digest

_MOST_WORKERS = 8  # they take turns at the interpreter


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def has_bf16() -> bool:
    """In hardware: emulated bf16 is slower than fp32."""
    if device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def autocast(wanted: bool = True) -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=wanted and has_bf16())


def tensor(array: Array) -> torch.Tensor:
    return torch.as_tensor(array, device=device())


def load_pretrained(name: str, kind: str = "AutoModel", training: bool = False) -> tuple[Any, Any]:
    """A model and its tokenizer, from a folder, the local cache or the hub. No pickle and no remote code is loaded."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    dtype = torch.bfloat16 if has_bf16() and not training else torch.float32
    for offline in (True, False):  # a model that is at hand costs no request
        try:
            model = getattr(transformers, kind).from_pretrained(
                name, dtype=dtype, use_safetensors=True, local_files_only=offline
            )
            return model.to(device()), _tokenizer(name, fingerprint(name), offline)
        except (OSError, ValueError) as error:
            failure = error
    raise DownloadError(f"Cannot load the model {name}: {first_line(failure)}") from failure


@lru_cache(maxsize=4)
def _tokenizer(name: str, version: str, offline: bool) -> Any:
    """It takes longer to load than a small model does, and no training changes it."""
    import transformers

    return transformers.AutoTokenizer.from_pretrained(name, local_files_only=offline)


def fingerprint(name: str) -> str:
    """Names a model's cached outputs. A folder's changes when its files do."""
    files = sorted(Path(name).glob("*.*")) if Path(name).is_dir() else []
    return content_digest(name, *(f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files))


def by_length(sequences: Sequence[Sequence[int]], tokens: int = 4096) -> Iterator[Array]:
    """The positions of the sequences, in batches of like length that each pad to at most so many tokens."""
    lengths = np.array([len(sequence) for sequence in sequences])
    order, start = np.argsort(-lengths, kind="stable"), 0
    tokens *= 16 if device().type == "cuda" else 1
    while start < len(order):
        size = max(tokens // int(lengths[order[start]]), 1)
        yield order[start : start + size]
        start += size


def on_each_core[Result](work: Callable[[Array], Result], batches: Sequence[Array]) -> list[Result]:
    """Inference on each batch. On a CPU each core takes whole batches, which beats sharing a small model's products."""
    cores, cast = torch.get_num_threads(), torch.is_autocast_enabled(device().type)
    workers = min(cores, _MOST_WORKERS)

    def infer(batch: Array) -> Result:
        with torch.inference_mode(), autocast(cast):  # both belong to a thread
            return work(batch)

    if device().type != "cpu" or workers == 1 or len(batches) < 4 * workers:
        return list(map(infer, batches))
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(cores // workers,)) as pool:
            return list(pool.map(infer, batches))
    finally:
        torch.set_num_threads(cores)


def padded(sequences: Sequence[Sequence[int]], fill: int = 0) -> tuple[torch.Tensor, torch.Tensor]:
    """The sequences as one matrix, and the mask of what is not padding."""
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, fill)
    ids[mask] = np.concatenate(sequences)
    return tensor(ids), tensor(mask.astype(np.int64))
