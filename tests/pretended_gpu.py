"""A pretended GPU: its tensors stay on the CPU, with their storage marked, and must keep CUDA's rules."""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

GPU, CPU = torch.device("cuda", 0), torch.device("cpu")
_ACROSS = {"__getitem__", "__setitem__", "copy_", "_has_compatible_shallow_copy_type", "__set__", "backward"}


def on_gpu(tensor):
    """Only gradients are sparse, and those have no storage to mark."""
    return isinstance(tensor, torch.Tensor) and (tensor.is_sparse or hasattr(tensor.untyped_storage(), "on_gpu"))


def _marked(result):
    for tensor in tree_leaves(result):
        if isinstance(tensor, torch.Tensor) and not tensor.is_sparse:
            tensor.untyped_storage().on_gpu = True
    return result


class _Rules(TorchFunctionMode):
    def __torch_function__(self, function, types, arguments=(), options=None):
        options, name = options or {}, function.__name__
        tensors = [leaf for leaf in tree_leaves((arguments, options)) if isinstance(leaf, torch.Tensor)]
        there = any(map(on_gpu, tensors))
        if name == "__get__" and there and function.__self__.__name__ == "device":
            return GPU
        if name in ("numpy", "__array__") and there:
            raise TypeError("can't convert cuda:0 device type tensor to numpy")
        if name == "_parse_to":
            return function(*arguments, **options)
        target = _target(name, arguments, options)
        here = [tensor for tensor in tensors if tensor.dim() and tensor.numel() and not on_gpu(tensor)]
        indexed = name in ("__getitem__", "__setitem__") and not on_gpu(arguments[0])
        if there and here and not target and (name not in _ACROSS or indexed):
            raise RuntimeError(f"Expected all tensors to be on the same device, in {name}")
        if target:
            arguments, options = tree_map(lambda leaf: CPU if _is_gpu(leaf) else leaf, (arguments, options))
        result = function(*arguments, **options)
        if target and (target == "cuda") != on_gpu(result):
            result = result.clone() if tensors or name in ("as_tensor", "asarray") else result
        if target:
            return _marked(result) if target == "cuda" else result
        return _marked(result) if there and (name not in _ACROSS or on_gpu(arguments[0])) else result


def _is_gpu(leaf):
    return isinstance(leaf, torch.device | str) and str(leaf).startswith("cuda")


def _target(name, arguments, options):
    """The type of the device that a call names."""
    named = [options.get("device"), *(arguments[1:] if name == "to" else ()), CPU if name == "cpu" else None]
    if name == "to" and any(map(on_gpu, arguments[1:])):
        return "cuda"
    return next((torch.device(one).type for one in named if isinstance(one, torch.device | str)), None)


@contextmanager
def pretended_gpu():
    """With bf16. The CPU's autocast stands in for CUDA's, and one that is asked of the CPU does nothing."""
    start, enabled = torch.autocast.__init__, torch.is_autocast_enabled

    def autocast(self, device_type, dtype=None, enabled=True, **options):
        start(self, "cpu" if device_type == "cuda" else "xpu", dtype, enabled and device_type == "cuda", **options)

    with (
        patch.multiple(
            "kgplatform.models.devices", _device=lambda _: GPU, _has_bf16=lambda _: True, _batch_scale=lambda _: 2
        ),
        patch.object(torch.autocast, "__init__", autocast),
        patch("torch.is_autocast_enabled", lambda kind="cuda": kind == "cuda" and enabled("cpu")),
        _Rules(),
    ):
        yield
