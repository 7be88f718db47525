"""Training on two processes."""

import json
import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from ..conftest import invoke


@pytest.mark.slow
def test_two_processes_learn_what_one_does(built, tmp_path):
    built.export_mentions(tmp_path / "mentions.parquet")
    data = ["--data", tmp_path / "mentions.parquet", "--preset", "cpu", "--epochs", 2]
    links = ["train", "links", *data, "--set", "dropout=0.0", "--set", "bf16=false"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]

    def on_two(*command):
        line = [*torchrun, "--nproc-per-node", 2, "-m", "kgplatform", "--home", tmp_path, *command]
        subprocess.run(map(str, line), check=True, timeout=900, env={**os.environ, "GLOO_SOCKET_IFNAME": "lo"})

    invoke(tmp_path, *links, "--output", tmp_path / "one")
    on_two(*links, "--output", tmp_path / "two")
    for model in ("cooce", "default"):
        weights = [load_file(tmp_path / side / model / "model.safetensors") for side in ("one", "two")]
        torch.testing.assert_close(*weights, atol=2e-3, rtol=0)
    on_two("train", "conve", *data, "--output", tmp_path / "two")
    first, second = map(json.loads, (tmp_path / "two" / "conve" / "trace.jsonl").read_text().splitlines())
    assert second["loss"] < first["loss"]
