"""The files of pretrained models: which revision, and whether all of it is there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from kgplatform.runtime.errors import DownloadError, first_line
from kgplatform.runtime.settings import (
    BERT,
    CAREFUL_NLI,
    DEFAULT_ENCODER,
    DEFAULT_JUDGE,
    DEFAULT_NLI,
    DEFAULT_READER,
    FILLER,
    RANKER,
)

REVISIONS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_NLI: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    CAREFUL_NLI: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    DEFAULT_READER: "12b287c9df677e28b07f0a023850dba68c997dbf",
    RANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_JUDGE: "262ae02f29173eec1c250f90804dc7edc677dcff",
    FILLER: "12040accade4e8a0f71eabdb258fecc2e7e948be",
    BERT: "86b5e0934494bd15c9632b12f734a8a67f723594",
}
_LONGEST_WAIT = 86_400  # seconds. The environment may ask for years, and httpcore2 2.19 overflows beyond 24 days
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


def model_folder(name: str) -> Path:
    """With all of the model's files. What the cache lacks is fetched, and a model that is at hand costs no request."""
    if not (folder := Path(name)).is_dir():
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import constants, snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        disable_progress_bars()
        constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
        fetch = partial(
            snapshot_download, name, revision=REVISIONS.get(name), allow_patterns=_FILES, ignore_patterns="*/*"
        )
        with suppress(OSError, ValueError):
            if not _lacking(folder := Path(fetch(local_files_only=True)), _USUAL):
                return folder
        with explained(name):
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


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except DownloadError:
        raise
    except Exception as error:  # the hub's client, safetensors and tokenizers share no base class
        raise DownloadError(f"Cannot load the model {name}: {first_line(error)}") from error
