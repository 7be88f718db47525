"""Loading models whole, on the chosen device, and using them from threads."""

import io
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

from kgplatform import DownloadError, KgpWarning, Platform
from kgplatform.links import training
from kgplatform.models.devices import device
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.hub import REVISIONS, model_folder
from kgplatform.models.pretrained import fingerprint, load_pretrained
from kgplatform.runtime.home import Home
from kgplatform.runtime.settings import DEFAULT_ENCODER, DEFAULT_NLI
from kgplatform.store.runs import current_run

from ..conftest import invoke

TINY = "google/bert_uncased_L-2_H-128_A-2"


@pytest.mark.parametrize("kept", [[], ["tokenizer.json"], ["tokenizer_config.json"]])
def test_a_cut_download_is_not_loaded(tmp_path, monkeypatch, kept):
    whole = model_folder(DEFAULT_NLI)
    (cut := tmp_path / whole.relative_to(whole.parents[2])).mkdir(parents=True)
    for name in ("config.json", "model.safetensors", *kept):
        (cut / name).symlink_to(whole / name)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DownloadError, match="not whole"):
        load_pretrained(DEFAULT_NLI)
    assert whole.name == REVISIONS[DEFAULT_NLI]


def test_an_endless_timeout_is_cut_to_one_that_a_socket_takes(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**10)
    model_folder(TINY)
    assert 1000 * constants.HF_HUB_ETAG_TIMEOUT < 2**31


def test_a_folder_with_half_a_vocabulary_or_half_its_weights_is_not_loaded(tmp_path):
    for name in ("words", "weights"):
        shutil.copytree(model_folder(TINY), tmp_path / name)
    (tmp_path / "words" / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n")
    weights = load_file(model_folder(TINY) / "model.safetensors")
    save_file({k: v for k, v in weights.items() if "layer.1" not in k}, tmp_path / "weights" / "model.safetensors")
    for name, said in (("words", "tokenizer has"), ("weights", "lacks 16 weights")):
        with pytest.raises(DownloadError, match=said):
            load_pretrained(str(tmp_path / name))


def test_caches_go_by_revision_and_those_that_did_not_are_dropped(tmp_path, monkeypatch):
    before = fingerprint(DEFAULT_NLI)
    monkeypatch.setitem(REVISIONS, DEFAULT_NLI, "0" * 40)
    assert fingerprint(DEFAULT_NLI) != before
    for name in (f"{before}/odds", "nli-labels", "nli-experiments"):
        (tmp_path / "cache" / name).mkdir(parents=True)
    Home(tmp_path).model_cache()
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["nli-experiments"]


def test_no_kernel_is_taken_from_the_hub():
    model, _ = load_pretrained(DEFAULT_ENCODER, training=True)
    assert not model.train().use_kernels


def test_the_device_can_be_named(tmp_path, monkeypatch):
    pair = ["nli", "A man eats.", "Someone eats."]
    assert "There is no device cuda:99" in invoke(tmp_path, *pair, "--device", "cuda:99", status=1).stderr
    monkeypatch.setenv("KGP_DEVICE", "gpu")
    assert "cuda:N, not gpu" in invoke(tmp_path, *pair, status=1).stderr
    assert "entailment" in invoke(tmp_path, "--device", "cpu", *pair).stdout
    monkeypatch.setenv("KGP_DEVICE", "cpu")
    assert device().type == "cpu"


def test_a_scorer_reaches_a_worker_with_no_tensor_that_lives_on_a_device(built):
    class Watching(pickle.Pickler):
        def persistent_id(self, value):
            places.update([value.device.type] if isinstance(value, torch.Tensor) else [])

    _, dataset, model = training.load(built._context, current_run(built._context.store, "links", "cooce"))
    graph, examples = next(dataset.by_graph(np.arange(20)))
    scorer, places = model.scorer(examples, dataset.rich), set()
    Watching(sent := io.BytesIO()).dump(scorer)
    assert places == {"meta"}
    assert pickle.loads(sent.getvalue())(graph, examples) == pytest.approx(scorer(graph, examples))


@pytest.mark.slow
def test_threads_get_the_answers_of_one(built):
    pairs = [("A man is eating " + "a very large pizza and " * i + "soup.", "A man is eating.") for i in range(12)]
    with Platform(built.home) as shared:
        calls = [
            *(lambda pair=pair: shared.nli(*pair) for pair in pairs),
            lambda: list(shared.nli_pairs(pairs * 10)),
            lambda: shared.entails("Acme, acquired, Zeta", "Acme, owns, Zeta", nli=DEFAULT_NLI),
            lambda: shared.ask("Quillon", "buy", "?"),
            lambda: len(shared.frame("mentions")),
            shared.status,
        ]
        calls = [call for call in calls for _ in range(3)]
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda call: call(), calls))
        assert found[::3] == found[1::3] == found[2::3] == [call() for call in calls[::3]]


def test_a_judge_finds_no_support_in_what_it_cannot_read_whole():
    denied = "Acme bought Borex, it was said. " + "It rained all day. " * 120 + "Acme did not buy Borex."
    with pytest.warns(KgpWarning, match="1 pairs count as unsupported"):
        long, short = Judge(DEFAULT_NLI).entails([(denied, "Acme bought Borex."), (denied[:17], "Acme bought Borex.")])
    assert long < 1e-6 < 0.9 < short
