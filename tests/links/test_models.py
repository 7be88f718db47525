"""The link predictors, on corpora made in memory."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from kgplatform import InputError, NotTrainedError, Progress
from kgplatform.links.scoring import mention_precisions
from kgplatform.links.settings import LinkSettings, link_settings
from kgplatform.links.training import learnable
from kgplatform.models.batching import on_each_core
from kgplatform.models.devices import device
from kgplatform.models.entailment.chain import markov_chain
from kgplatform.models.links.contextual import Contextual
from kgplatform.models.links.counts import Counts
from kgplatform.models.links.dataset import DEV, TEST, TRAIN
from kgplatform.models.links.embeddings import TripleModel
from kgplatform.models.links.encoder import Encoder
from kgplatform.models.links.heads import Batch, Cooce, draw_candidates
from kgplatform.models.links.interactions import ConvE, TuckER
from kgplatform.models.links.pairs import hide_one
from kgplatform.models.links.saved import Saved
from kgplatform.models.training.folders import WEIGHTS, complete, weights_in, write_tensors
from kgplatform.models.training.trainer import Trainer
from kgplatform.runtime.settings import read_settings

from ..corpora import GROUPS, corpus_of, dataset_of, grouped, label_of


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


def trained(model, corpus, cache, folder, dev=None, **changes):
    settings = link_settings(model, "cpu", {"epochs": 3, "batch_size": 32, **changes})
    dataset = learnable(corpus, settings)
    predictor = Saved(model, settings, "", dataset.labels.relations).predictor(dataset, cache, Progress())
    folder.mkdir(exist_ok=True)
    epochs = iter(range(1000))
    Trainer(predictor, settings, Progress()).fit(folder, model, dev or (lambda: float(next(epochs))))
    return dataset, predictor


def test_cooce_by_hand():
    dataset = dataset_of([(1, "buy", 2)])  # two labels, and an example in each order
    head = Cooce(dataset.labels, 2, LinkSettings(dropout=0.0)).to(device())
    with torch.no_grad():
        head.projections.weight[:] = torch.tensor([[1.0, 0], [0, 2], [0, 1], [1, 0]])  # A0 stretches, A1 exchanges
        head.queries[0][:] = torch.tensor([[1.0, 0], [0, -1]])
    batch = Batch(dataset, 0, np.array([0, 1]), torch.tensor([[1.0, 3], [1, 3]], device=device()))
    assert head.logits(batch).tolist() == [[1, -6], [3, -1]]
    by_hand = -sum(np.log(1 / (1 + np.exp(-x))) for x in (1, 6, -3, -1))  # negatives change sign
    assert head.loss(batch, np.random.default_rng(0)).item() == pytest.approx(by_hand)


@pytest.mark.parametrize(
    ("seen", "labels", "negatives", "total"),
    [(30, 9000, 0, 60), (30, 9000, 5000, 5120), (77, 9000, 5000, 5120), (600, 9000, 100, 1536), (30, 900, 5000, 900)],
)
def test_candidates_come_in_few_sizes_except_as_published(seen, labels, negatives, total):
    drawn = draw_candidates(np.arange(seen), labels, negatives, np.random.default_rng(0))
    assert (drawn[:seen].tolist(), len(drawn), len(set(drawn))) == (list(range(seen)), total, total)


def test_a_models_folder_keeps_no_leftovers_and_names_what_is_wrong(tmp_path):
    (tmp_path / ".tmpA1b2C3").write_text("what a kill left")
    write_tensors(tmp_path / WEIGHTS, {"a": torch.eye(2)[:, 0]})
    assert ([path.name for path in tmp_path.iterdir()], weights_in(tmp_path)["a"].tolist()) == ([WEIGHTS], [1, 0])
    (tmp_path / WEIGHTS).write_text("damaged")
    for read in (weights_in, Saved.read):
        with pytest.raises(NotTrainedError, match="holds no whole model"):
            read(tmp_path)
    complete(tmp_path, {"format": 2})
    with pytest.raises(NotTrainedError, match="has format 2"):
        Saved.read(tmp_path)


@pytest.mark.parametrize("model", ["cooce", "default", "conve"])
def test_no_held_out_pair_reaches_training_or_the_graph(model, cache, tmp_path):
    """Changing what is stated of the held-out pairs, and turning them round, changes no weight and no edge."""
    triples = grouped()
    whole = dataset_of(triples)
    held = {tuple(whole.entities[ends]) for ends in whole.ends.T[whole.split != TRAIN]}
    assert held == {pair[::-1] for pair in held}
    shifted = {text: GROUPS[i - 1][j] for i, group in enumerate(GROUPS) for j, text in enumerate(group)}
    altered = [(b, shifted[text], a) if (a, b) in held else (a, text, b) for a, text, b in triples]
    results = []
    for name, rows in (("same", triples), ("altered", altered)):
        dataset, predictor = trained(
            model, corpus_of(rows), cache, tmp_path / name, epochs=1, batch_size=4096, dropout=0.0
        )
        train, training = dataset.examples(TRAIN), dataset.split == TRAIN
        walk = markov_chain(dataset, predictor.scorer(train, training), train, training, 3, 0.5)
        results.append((load_file(tmp_path / name / WEIGHTS), walk.toarray()))
    torch.testing.assert_close(results[0][0], results[1][0])
    assert results[0][1] == pytest.approx(results[1][1], abs=1e-5)


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        ("cooce", {}),
        ("default", {}),
        ("conve", {"epochs": 12}),
        ("tucker", {"epochs": 40, "width": 40, "rate": 0.02}),
        ("cooce", {"fine_tune": True}),
        ("cooce", {"fine_tune": True, "window": 40}),
    ],
)
def test_each_model_learns_what_goes_together(model, changes, cache, tmp_path):
    triples = grouped()
    if model in ("conve", "tucker"):  # they need to have seen both entities
        triples = [(a, text, 100 + b % 19) for a, text, b in triples]
    dataset, predictor = trained(model, corpus_of(triples), cache, tmp_path, **changes)
    test, training = dataset.examples(TEST), dataset.split == TRAIN
    learned, frequency = (
        np.nanmean(mention_precisions(dataset, scorer, test)[1])
        for scorer in (predictor.scorer(test, training), Counts(dataset, training).frequency)
    )
    assert learned > frequency + 0.2


@pytest.mark.parametrize("model", ["default", "conve"])
def test_a_run_killed_within_an_epoch_resumes_to_the_same_weights(model, cache, tmp_path, monkeypatch):
    corpus = corpus_of(grouped())
    trained(model, corpus, cache, tmp_path / "unbroken", dev=iter([0.0, 1.0, 2.0]).__next__)
    monkeypatch.setattr("kgplatform.models.training.trainer._CHECKPOINT_SECONDS", 0)
    step = Trainer.step

    def killed(self, batches, epoch, number):
        if (epoch, number) == (1, 3):
            raise KeyboardInterrupt
        return step(self, batches, epoch, number)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "step", killed)
        trained(model, corpus, cache, tmp_path / "broken")
    trained(model, corpus, cache, tmp_path / "broken", dev=iter([1.0, 2.0]).__next__)
    weights = [load_file(tmp_path / name / WEIGHTS) for name in ("unbroken", "broken")]
    torch.testing.assert_close(*weights, **{} if device().type == "cuda" else {"rtol": 0, "atol": 0})


def test_training_stops_early_and_keeps_the_best_epoch(cache, tmp_path):
    _, predictor = trained(
        "cooce", corpus_of(grouped()), cache, tmp_path, dev=iter([0.1, 0.5, 0.4, 0.3]).__next__, epochs=9
    )
    assert len((tmp_path / "trace.jsonl").read_text().splitlines()) == 4
    last = load_file(tmp_path / "checkpoint.safetensors")["model/head.bias"]
    assert not torch.equal(predictor.head.bias.cpu(), last)


def test_a_pair_never_counts_towards_its_own_features():
    dataset = dataset_of([(1, "buy", 2), (1, "own", 2), (1, "buy", 3), (1, "sue", 3)])
    example = np.flatnonzero(dataset.label == label_of(dataset, "own"))
    counts = Counts(dataset, np.ones(4, bool))
    together, first, first_untyped, second, second_untyped = (f.toarray()[0] for f in counts.features(0, example))
    assert set(np.flatnonzero(first)) == {label_of(dataset, "buy"), label_of(dataset, "sue")}
    assert first.tolist() == first_untyped.tolist()
    assert not np.any([together, second, second_untyped])


def test_hiding_a_relation_hides_every_sentence_that_states_it():
    dataset = dataset_of([(1, "visit", 1001, 7), (1, "like", 1001, 7), (1, "leave", 1001, 8)])
    [hidden] = hide_one(dataset, np.arange(3))
    own = dataset.own(0, hidden.pairs.examples)
    visible = {target: set(own[hidden.columns[hidden.queries == i]]) for i, target in enumerate(hidden.target)}
    visit, like, leave = (label_of(dataset, text) for text in ("visit", "like", "leave"))
    assert visible == {visit: {leave}, like: {leave}, leave: {visit, like}}
    scores = hidden.scores(dataset, lambda *_: np.ones((3, 3)))
    assert ((scores >= 0).sum(1) == 1).all()  # the known relations are filtered


@pytest.mark.parametrize("kind", [ConvE, TuckER])
def test_triple_models_have_the_published_loss_and_one_score(kind):
    model = TripleModel(kind, np.array([[0, 0, 1], [0, 0, 2], [3, 1, 1]]), 5, 2, LinkSettings(width=40)).eval()
    batch = np.arange(model._tails.shape[0])
    heads, relations = torch.as_tensor(model._queries, device=device())
    targets = 0.9 * torch.as_tensor(model._tails.toarray(), device=device()) + 1 / 5
    plain = torch.nn.functional.binary_cross_entropy_with_logits(
        model(heads, relations) @ model.entities.T + model.bias, targets
    )
    ours = model.loss(batch, None)
    torch.testing.assert_close(ours, plain)
    learned = [model.entities, *[model.bias] * (kind is ConvE), *model.interaction.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(loss, learned) for loss in (ours, plain)))
    every = torch.arange(4, device=device())
    torch.testing.assert_close(next(model.states_of(every[3:], every)), model(torch.full_like(every, 3), every))


def test_the_folded_convolution_trains_as_the_layers_would():
    ours = ConvE(40)
    plain, images = deepcopy(ours), torch.randn(6, 20, 4)
    results = []
    for model, maps in ((ours, ours._maps), (plain, lambda x: plain.image(x[:, None]).permute(0, 2, 3, 1).flatten(1))):
        torch.manual_seed(0)
        found = maps(images)
        gradients = torch.autograd.grad(found.square().mean(), [*model.image.parameters()])
        results.append((found, gradients, model.image[3].running_mean, model.image[3].running_var))
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_only_the_top_layers_learn_if_so_asked():
    def learning(layers):
        encoder = Encoder(LinkSettings.encoder, training=True).tune(layers).train()
        names = {
            name.split(".")[3] if ".layer." in name else "rest"
            for name, p in encoder.named_parameters()
            if p.requires_grad
        }
        return names, encoder.model.encoder.layer[0].training

    assert learning(2) == ({"4", "5"}, False)
    assert learning(0) == learning(6) == ({*"012345", "rest"}, True)


def test_a_sentence_is_encoded_once_unless_each_relation_has_a_window():
    text = "one " * 30 + "declared war on " + "two " * 30
    contexts = [(text, 120, 135), (text, 0, 3)]
    whole, windowed = (Encoder(LinkSettings.encoder, window).passes(contexts) for window in (0, 40))
    assert whole.places.tolist() == [[0, 31, 33], [0, 1, 1]]
    assert windowed.places.tolist() == [[0, 20, 22], [1, 1, 1]]
    ids = whole.sequences[0]
    assert windowed.sequences[0] == (ids[0], *ids[12:50], ids[-1])  # 20 before to 19 after, the edges overwritten


def test_a_sparse_corpus_says_what_it_lacks():
    with pytest.raises(NotTrainedError, match=r"20 for training.*It has 0, 0 and 0"):
        learnable(corpus_of([(1, "buy", 2), (1, "own", 2)]), LinkSettings())


def test_the_split_of_a_pair_stays_as_the_corpus_grows():
    small, large = (dataset_of(grouped(pairs)) for pairs in (100, 240))
    assert set(small.pair[small.split == DEV]) == set(large.pair[large.split == DEV]) & set(small.pair) != set()


def test_a_sample_thins_the_commonest_relations_in_any_order_of_loading():
    triples = [(i, text, 1001, i) for text, count in (("visit", 20), ("like", 5), ("leave", 2)) for i in range(count)]

    def sample(rows, most):
        dataset = dataset_of(rows)
        mentions = dataset.mention[dataset.sampled(np.arange(len(rows)), most)]
        return {
            (dataset.corpus.relations[dataset.corpus.relation[m]].text, dataset.corpus.subject[m]) for m in mentions
        }

    assert Counter(text for text, _ in sample(triples, 10)) == {"visit": 4, "like": 4, "leave": 2}
    assert sample(triples, 10) == sample(triples[::-1], 10)
    assert [len(sample(triples, most)) for most in (1, 27, 0)] == [3, 27, 27]


def test_scoring_within_a_budget_takes_whole_pairs_and_no_hub():
    dataset = dataset_of([(i, text, 1001) for i in range(200) for text in ["visit", "like"] * (1 if i else 100)])
    every = np.arange(len(dataset.row))
    assert len(dataset.affordable(every, 2 * len(every))) == len(every)
    assert list(Counter(dataset.row[dataset.affordable(every, 400)]).values()) == [2] * 100


def test_cooce_learns_from_a_sample_with_sparse_steps(cache, tmp_path, monkeypatch):
    monkeypatch.setattr("kgplatform.models.links.heads._LARGE_TABLE", 4)
    dataset, predictor = trained("cooce", corpus_of(grouped()), cache, tmp_path, max_mentions=200)
    assert (len(set(dataset.mention[dataset.examples(TRAIN)])), len(predictor.sparse_tables())) == (200, 1)
    test = dataset.examples(TEST)
    assert np.nanmean(mention_precisions(dataset, predictor.scorer(test, None), test)[1]) > 0.5


def test_the_paper_preset():
    paper = replace(link_settings("cooce", "paper", {}), epochs=1, patience=1)
    assert paper == LinkSettings(
        **{"encoder": "google-bert/bert-base-uncased", "fine_tune": True, "window": 40, "encoder_rate": 1e-6},
        **{"rate": 1e-4, "batch_size": 64, "negatives": 0, "held_out": 0.025, "epochs": 1, "patience": 1},
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("epoch = 3", "Unknown setting epoch. Try epochs"),
        ("epochs = 'many'", "whole number"),
        ("dropout = 2", "between"),
        ("= 3", "line 1"),
    ],
)
def test_a_bad_settings_file_is_refused(tmp_path, content, message):
    (tmp_path / "run.toml").write_text(content)
    with pytest.raises(InputError, match=f"run.toml: .*{message}"):
        read_settings(tmp_path / "run.toml", LinkSettings())


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize(
    ("model", "fine_tune"), [("default", False), ("cooce", True), ("conve", False), ("tucker", False)]
)
def test_models_train_on_the_gpu(model, fine_tune, cache, tmp_path):
    dataset, predictor = trained(model, corpus_of(grouped()), cache, tmp_path, fine_tune=fine_tune)
    assert {parameter.device.type for parameter in predictor.parameters()} == {"cuda"}
    test = dataset.examples(TEST)
    assert np.isfinite(predictor.scorer(test, dataset.split == TRAIN)(0, test)).all()


def test_a_batch_that_the_gpu_cannot_hold_is_halved_and_gives_the_same_step(cache, tmp_path, monkeypatch):
    def run(folder):
        trained("default", corpus_of(grouped()), cache, tmp_path / folder, epochs=1, dropout=0.0, bf16=False)
        return load_file(tmp_path / folder / WEIGHTS)

    def holding(most):
        def loss(model, batch, random):
            if len(batch) > most:
                raise torch.OutOfMemoryError
            return whole(model, batch, random)

        monkeypatch.setattr(Contextual, "loss", loss)

    expected, whole = run("whole"), Contextual.loss
    holding(10)
    torch.testing.assert_close(run("pieces"), expected, atol=2e-3, rtol=0)
    holding(0)
    with pytest.raises(InputError, match="too little free memory"):
        run("none")


def test_inference_goes_on_in_halves():
    def double(batch):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return (2 * batch).tolist()

    assert on_each_core(double, [np.arange(5), np.arange(1)]) == [[0, 2], [4], [6, 8], [0]]


def test_another_encoder_gets_a_rate_that_suits_longer_vectors():
    changes = {}, {"encoder": "other"}, {"encoder": "other", "rate": 0.5}
    assert [link_settings("cooce", "cpu", some).rate for some in changes] == [0.01, 0.003, 0.5]
