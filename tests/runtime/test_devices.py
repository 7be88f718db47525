"""Every model's training and inference on a pretended GPU, through the jobs of benchmarks/gpu.py."""

import importlib
from contextlib import chdir

import numpy as np
import pytest
import torch

from kgplatform.models.devices import autocast, device, tensor

from ..conftest import ROOT
from ..pretended_gpu import pretended_gpu

JOBS = [
    *(f"train {name}" for name in ("cooce", "default", "conve", "tucker", "pair encoder", "transe", "ernie")),
    *("encode, MiniLM", "encode, BERT-base", "classify, DeBERTa", "judge, DeBERTa", "classify, ERNIE", "read"),
]


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, chdir(folder := tmp_path_factory.mktemp("models")):
        patch.syspath_prepend(ROOT / "benchmarks")
        gpu = importlib.import_module("gpu")
        patch.setattr(gpu, "TRIPLE_SIZES", (50, 50))
        for name, (_, config) in gpu.stand_ins.CONFIGS.items():
            config.update(
                {"hidden_size": 24, "intermediate_size": 24, "num_hidden_layers": 2, "pooler_hidden_size": 24}
            )
            gpu.stand_ins.save_model(name, folder)
        assert list(gpu.JOBS) == JOBS
        yield gpu.JOBS


@pytest.mark.parametrize("name", JOBS)
def test_a_model_runs_on_a_gpu_and_agrees_with_the_cpu(jobs, name, monkeypatch):
    (job, variant), size = jobs[name], 600 if name in JOBS[:2] else 24
    with pretended_gpu():
        ours, _, outputs = job(variant, size)
        ours()
        found = outputs and outputs()
    if outputs:
        monkeypatch.setenv("KGP_DEVICE", "cpu")
        expected = job(variant, size)[2]().astype(np.float32)
        assert np.abs(found - expected).max() < 0.1 * np.abs(expected).max()


def test_the_pretence_catches_what_a_gpu_would():
    with pretended_gpu():
        there, layer = tensor(np.ones((2, 2), np.float32)), torch.nn.Linear(2, 2)
        with pytest.raises(RuntimeError, match="same device"):
            layer(there)
        with pytest.raises(RuntimeError, match="same device"):
            there + torch.zeros(2)
        with pytest.raises(TypeError, match="numpy"):
            (there * 2).numpy()
        layer.to(device())
        with torch.autocast("cpu", torch.bfloat16):
            assert layer(there).dtype == torch.float32
        with autocast():
            assert layer(there).dtype == torch.bfloat16
        assert (there * 2).cpu().numpy().sum() == 8
