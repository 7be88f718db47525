"""A trained model as a folder: what it is, in `run.json`, beside its weights and its trace."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from kgplatform.runtime.errors import NotTrainedError, first_line
from kgplatform.runtime.files import replacing

FORMAT = 1
DESCRIPTION, WEIGHTS, TRACE = "run.json", "model.safetensors", "trace.jsonl"
CHECKPOINT = "checkpoint.safetensors"


def complete(folder: Path, description: Mapping[str, Any]) -> None:
    """The description is written last, so a folder that has one is whole, and needs its checkpoint no more."""
    with replacing(folder / DESCRIPTION) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, **description}))
    (folder / CHECKPOINT).unlink(missing_ok=True)


def write_tensors(path: Path, tensors: Mapping[str, torch.Tensor], metadata: dict[str, str] | None = None) -> None:
    """Straight from their own memory. safetensors writes by way of a temporary file, which a kill leaves behind."""
    for left in path.parent.glob(".tmp*"):
        left.unlink()
    try:
        with replacing(path) as scratch:
            save_file({name: value.contiguous() for name, value in tensors.items()}, scratch, metadata)
    except SafetensorError as error:
        raise OSError(f"{path} cannot be written: {first_line(error)}") from error


def is_trained(folder: Path) -> bool:
    return (folder / DESCRIPTION).exists()


def description_in(folder: Path) -> dict[str, Any]:
    with reading(folder):
        description: dict[str, Any] = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] > FORMAT:
            raise NotTrainedError(
                f"The model in {folder} has format {description['format']}, and this release reads {FORMAT}. "
                "Upgrade kgp."
            )
    return description


def weights_in(folder: Path) -> dict[str, torch.Tensor]:
    with reading(folder):
        return load_file(folder / WEIGHTS)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Whatever is missing from the folder, or damaged in it, becomes an error that names the remedy."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise NotTrainedError(
            f"{folder} holds no whole model ({first_line(error)}). Train it again; delete a damaged folder first."
        ) from error
