"""Where models run, and in what precision."""

import os
import re
from functools import cache

import torch

from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError

OUT_OF_MEMORY = "The GPU has too little free memory for this model. Free some, or pass --device cpu."
_LARGEST_SCALE = 64


def device() -> torch.device:
    """What KGP_DEVICE names; by default a GPU where there is one."""
    return _device((os.environ.get("KGP_DEVICE") or "auto").lower())


def has_bf16() -> bool:
    """In hardware: emulated bf16 is slower than fp32."""
    return _has_bf16(device())


def batch_scale() -> int:
    """How many times a CPU's batch the device takes: on a GPU, one for each 256 MB that was free at first."""
    return _batch_scale(device())


def autocast(wanted: bool = True) -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=wanted and has_bf16())


def tensor(array: Array) -> torch.Tensor:
    return torch.as_tensor(array, device=device())


@cache
def _device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if not (match := re.fullmatch(r"cpu|cuda(?::(0|[1-9]\d*))?", name)):
        raise InputError(f"The device (--device, KGP_DEVICE) is auto, cpu, cuda or cuda:N, not {name}.")
    if name != "cpu" and int(match[1] or 0) >= (count := torch.cuda.device_count()):
        raise InputError(f"There is no device {name}: PyTorch sees {count} GPUs. Pass --device cpu.")
    return torch.device(name)


@cache
def _batch_scale(chosen: torch.device) -> int:
    return min(max(torch.cuda.mem_get_info(chosen)[0] >> 28, 1), _LARGEST_SCALE) if chosen.type == "cuda" else 1


@cache
def _has_bf16(chosen: torch.device) -> bool:
    if chosen.type == "cuda":
        with torch.cuda.device(chosen):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())
