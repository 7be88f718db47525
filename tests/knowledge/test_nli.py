"""ERNIE-NLI: its layers, its training, taught facts and its evaluation."""

import json

import numpy as np
import pytest
import torch
from torch.nn import functional

from kgplatform import InputError, NotTrainedError, Platform, Reading, Skipped
from kgplatform.knowledge.metrics import moves, paired_change, scores
from kgplatform.knowledge.records import LABELS, Fact
from kgplatform.knowledge.settings import KnowledgeChoice, NliSettings, nli_settings
from kgplatform.loaders.files import sources
from kgplatform.loaders.nli import read_labelled
from kgplatform.models.devices import has_bf16
from kgplatform.models.knowledge.checkpoint import Checkpoint
from kgplatform.models.knowledge.ernie import Ernie, Mark, Marked
from kgplatform.models.knowledge.fusion import WIDTH, Entities, KnowledgeLayer
from kgplatform.models.pretrained import load_pretrained
from kgplatform.runtime.settings import DEFAULT_NLI

from ..conftest import clear, invoke, shared_data, write_records
from .test_knowledge import assertion, write_animals, write_rows

TINY = "google/bert_uncased_L-2_H-128_A-2"
PAIRS = [
    ("A man is eating a pizza in the park.", "A man is eating."),
    ("A man is eating.", "A tall man is eating lunch with his sister."),
    ("A man is eating.", "Nobody is eating."),
]
CLOSE = 0.03 if has_bf16() else 1e-4


class Noise:
    def vectors(self, pairs):
        return torch.randn(len(pairs), 2, WIDTH)


def test_the_fast_pass_equals_the_librarys_in_the_order_of_labels():
    model, tokenizer = load_pretrained(DEFAULT_NLI, "AutoModelForSequenceClassification")
    with torch.no_grad():
        inputs = tokenizer(*map(list, zip(*PAIRS, strict=True)), padding=True, return_tensors="pt")
        expected = model(**inputs.to(model.device)).logits.float().softmax(1).cpu()
    found = Checkpoint(DEFAULT_NLI).probabilities(PAIRS)
    assert found == pytest.approx(expected[:, [model.config.label2id[name] for name in LABELS]].numpy(), abs=CLOSE)
    assert found.argmax(1).tolist() == [0, 1, 2]


def test_batches_on_several_cores_give_the_same_answers():
    checkpoint, before = Checkpoint(DEFAULT_NLI), torch.get_num_threads()
    expected = np.tile(checkpoint.probabilities(PAIRS), (50, 1))
    torch.set_num_threads(2)
    try:
        assert checkpoint.probabilities(PAIRS * 50) == pytest.approx(expected, abs=CLOSE)
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)


def test_the_fusion_starts_at_zero_and_touches_only_pairs_with_knowledge():
    model = Ernie(NliSettings(), Noise())
    readings = [Marked(pair, [Mark(0, 2, ("man", "man"), 3)] * i) for i, pair in enumerate(PAIRS)]
    plain = model.checkpoint.probabilities(PAIRS)
    assert model.probabilities(readings) == pytest.approx(plain, abs=1e-6)
    for layer in model.fusion.layers:
        torch.nn.init.normal_(layer.into.weight)
    assert (np.abs(model.probabilities(readings) - plain).max(1) > 1e-6).tolist() == [False, True, True]


def test_a_knowledge_layer_follows_ernies_equations():
    torch.manual_seed(0)
    layer = KnowledgeLayer(8, mix=False).eval()
    torch.nn.init.normal_(layer.into.weight)
    e, tokens = torch.randn(1, 3, WIDTH), torch.randn(1, 4, 8)
    places = torch.zeros(1, 4, 3)
    places[0, 1, 0] = places[0, 3, 1] = 1  # the third slot is padding
    entities = Entities(e, places)
    z = functional.gelu(layer.inject(entities, layer, None, tokens))
    layer.update(entities, layer, None, z)

    real = e[:, :2]
    attended = functional.layer_norm(real + layer.attention(real, real, real)[0], [WIDTH])
    expected = tokens.clone()
    expected[:, [1, 3]] += attended @ layer.into.weight.T
    assert torch.allclose(z, functional.gelu(expected), atol=1e-4)
    assert torch.allclose(
        entities.states[:, :2], functional.layer_norm(attended + layer.out(z[:, [1, 3]]), [WIDTH]), atol=1e-4
    )


def test_an_encoder_with_no_nli_labels_is_refused():
    with pytest.raises(InputError, match="no NLI model"):
        Checkpoint(TINY)


def test_the_paper_preset_is_the_published_setting():
    s = nli_settings("paper", {})
    assert (s.epochs, s.batch_size, s.rate, s.encoder_rate, s.seed, s.typed) == (4, 12, 2e-5, 2e-5, 42, False)


def test_setups_choose_and_thin_the_knowledge():
    facts = {Fact(f"a{i}", "RelatedTo", "b", "conceptnet", "pos") for i in range(8)} | {
        Fact("a", "Antonym", "b", "ppdb", "neg"),
        Fact("a", "Antonym", "b", "wordnet", "neg"),
        Fact("a", "IsA", "b", "wordnet", "pos"),
    }
    sizes = {
        setup: len(KnowledgeChoice(setup).for_training(facts)) for setup in ("all", "PC", "PC&Bal", "PCW", "PCW&Bal")
    }
    assert sizes == {"all": 11, "PC": 9, "PC&Bal": 2, "PCW": 10, "PCW&Bal": 4}
    assert [len(KnowledgeChoice("PCW", share).for_training(facts)) for share in (0, 0.5, 0.75, 1)] == [2, 4, 8, 10]
    assert KnowledgeChoice("PC", 0.25).for_training(facts) < KnowledgeChoice("PC", 0.5).for_training(facts)
    assert len(KnowledgeChoice(relations="antonym, hypernym").for_training(facts)) == 3


def test_scores_by_hand():
    gold, before, after = np.array([0, 0, 1, 2]), np.array([0, 1, 1, 1]), np.array([0, 0, 2, 2])
    row = scores("new", gold, after[None], ("old", before[None]))
    assert row.accuracy == {"entailment": 100, "neutral": 0, "contradiction": 100, "total": 75}
    assert {kind: count for kind, count in row.errors.items() if count} == {
        "entailment as neutral": -1,
        "neutral as contradiction": 1,
        "contradiction as neutral": -1,
    }
    margin = 3.1824 * np.sqrt(11 / 12 / 4)  # the gains 0, 1, -1, 1 have the variance 11/12; t has 3 degrees of freedom
    assert row.change["total"] == pytest.approx((25, 25 - 100 * margin, 25 + 100 * margin), abs=0.01)
    moved = moves(gold, before, after, [set(), {"pos"}, {"neg", "pos"}, {"neg", "pos"}])
    assert [tuple(move) for move in moved if move.pairs] == [
        ("pos", "neutral", "entailment", 1, 1),
        ("pos and neg", "neutral", "contradiction", 2, 1),
    ]


def test_seeds_that_disagree_widen_the_interval():
    change = paired_change(np.array([[1.0] * 50, [0.0] * 50, [0.0] * 50]))
    assert change.low < 0 < change.points


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("base_val.jsonl.gz", 1268),
        ("base_val.tsv.gz", 1268),
        ("base_val.txt.gz", 1268),
        ("raw_quotes.tsv.gz", 9815),
        ("mnli_dev_matched_200.parquet", 200),
        ("snli_1.0_test_hard.jsonl.gz", 3261),
        ("glue_tsv/dev_matched.tsv", 1),
        ("glue_tsv/train.tsv", 1),
    ],
)
def test_every_layout_is_read(name, pairs):
    with sources([shared_data(f"mnli/layouts/{name}")], Reading(), skipped := Skipped()) as [file]:
        rows = list(read_labelled(file, None))
    assert len(rows) + skipped.total() == pairs
    assert {label for _, label in rows} <= set(LABELS)
    assert all("labelled" in reason for reason in skipped.counts)


def write_nli(path, names=LABELS, extra=()):
    rows = [
        {"premise": premise.replace("man", who), "hypothesis": hypothesis.replace("man", who), "label": label}
        for who in ("man", "boy", "girl", "woman", "farmer", "dog")
        for (premise, hypothesis), label in zip(PAIRS, names, strict=True)
    ]
    return write_records(path, [*rows, *extra])


def test_numbered_labels_are_read_from_the_pairs(platform, tmp_path):
    unlabelled = [{"premise": "A.", "hypothesis": "B.", "label": label} for label in ("-", -1)]
    result = invoke(platform.home, "eval", "nli", write_nli(tmp_path / "a.jsonl", (2, 0, 1), unlabelled), "--json")
    assert "0 is neutral, 1 is contradiction, 2 is entailment" in result.stderr
    assert (result.rows[0]["accuracy"]["total"], result.rows[0]["skipped"]) == (100, 2)
    unclear = write_nli(tmp_path / "b.jsonl", (0, 0, 1))
    assert "--labels" in invoke(platform.home, "eval", "nli", unclear, status=1).stderr
    assert platform.evaluate_nli(unclear, labels=["e", "c", "n"]).scores[0].accuracy["contradiction"] == 100


def test_with_no_knowledge_the_checkpoint_answers(platform, tmp_path):
    result = invoke(platform.home, "nli", "--pairs", write_nli(tmp_path / "a.jsonl"), "--json")
    assert [(row["label"], row["knowledge"]) for row in result.rows] == [(label, []) for label in LABELS] * 6
    assert "1 to 20,000" in invoke(platform.home, "nli", " ", "A man.", status=1).stderr
    assert "512 sub-words" in invoke(platform.home, "nli", "A [red]man[/] eats. " * 200, "A man eats.", status=1).stderr
    with pytest.raises(NotTrainedError, match="ingest wordnet"):
        platform.train_nli()


@pytest.fixture
def paper(platform, tmp_path):
    rows = [("RelatedTo", "pizza", "eat"), ("RelatedTo", "eat", "lunch"), ("Antonym", "man", "sister")]
    rows += [("IsA", "farmer", "sister"), ("AtLocation", "boy", "park")]
    (path := tmp_path / "assertions.csv").write_text("".join(assertion(r, f"en/{h}", f"en/{t}") for r, h, t in rows))
    platform.ingest_conceptnet(path)
    return write_nli(tmp_path / "train.jsonl")


def test_the_pair_encoder_scores_the_edges(platform, paper):
    run = platform.train_knowledge(encoder=TINY, score_all=True)
    rows = list(platform.query("MATCH ()-[e:RELATED]->() RETURN e.run AS run, e.score AS score"))
    assert [(row["run"], 0 < row["score"] < 1) for row in rows] == [(run.id, True)] * 5
    assert platform.train_knowledge(paper, encoder=TINY).metrics["positive"] == 4


def test_the_paper_preset_trains_saves_and_loads(platform, paper):
    platform.train_nli(paper, preset="paper", checkpoint=TINY, epochs=1)
    with Platform(platform.home) as again:
        answer = again.nli(*PAIRS[1])
    assert [(row.relation, row.used) for row in answer.knowledge] == [("Antonym", True), ("RelatedTo", True)]
    assert [row.model for row in platform.evaluate_nli(paper).scores] == ["no knowledge", "with knowledge"]


def test_a_tuned_checkpoint_is_saved_with_its_labels_and_its_lower_layers_can_stay(tmp_path):
    tuned = Checkpoint(TINY, fine_tune=True)
    tuned.save(tmp_path)
    assert Checkpoint(str(tmp_path)).probabilities(PAIRS) == pytest.approx(tuned.probabilities(PAIRS), abs=0.02)
    model = Ernie(nli_settings("paper", {"checkpoint": str(tmp_path), "tuned_layers": 1}), None).tuned
    learning = [name for name, weights in model.named_parameters() if weights.requires_grad]
    assert {"bert.encoder.layer.1.output.dense.weight", "classifier.weight"} <= {*learning}
    assert not [name for name in learning if "layer.0" in name or "embeddings" in name]


@pytest.mark.slow
def test_the_papers_tables(platform, paper, tmp_path):
    command = ["eval", "nli", paper, "--train", paper, "--checkpoint", TINY, "--epochs", 1, "--seeds", 2]
    command += ["--first", 40]
    shown = invoke(platform.home, *command, "--html", tmp_path / "report.html").stdout
    for text in (
        "Table 2",
        "Table 3",
        "Table 4",
        "Table 5",
        "Table 7",
        "PCW&Bal",
        "no Independent row",
        "up to 40 pairs",
    ):
        assert text in shown
    assert "PCW&amp;Bal" in (tmp_path / "report.html").read_text()
    assert not list(platform.query("MATCH (r:Run) RETURN r"))


@pytest.fixture(scope="module", params=["rule", pytest.param("layers", marks=pytest.mark.slow)])
def trained(server, tmp_path_factory, request):
    clear(server)
    server.ingest_wordnet(write_animals(tmp_path_factory.mktemp("taught") / "animals.xml"))
    if request.param == "layers":
        server.train_nli(encoder=TINY, examples=1500, batch_size=8)
    return server


def test_a_fact_counts_from_the_moment_that_it_is_stored(trained, tmp_path):
    cases = {
        ("She took zorvatin.", "She took an antibiotic."): "entailment",
        ("She took an antibiotic.", "She took zorvatin."): "neutral",
        ("The ward stocks no antibiotics.", "The ward stocks no zorvatin."): "entailment",
        ("The sky turned quen.", "The sky turned thool."): "contradiction",
    }
    rows = write_rows(tmp_path / "a.csv", "zorvatin,IsA,antibiotic", "thool,Antonym,quen")
    before = list(trained.nli_pairs(cases))
    trained.ingest_knowledge(write_rows(tmp_path / "b.csv", "zorvatin,IsA,teapot"))
    assert list(trained.nli_pairs(cases)) == before
    trained.ingest_knowledge(rows)
    assert [answer.label for answer in trained.nli_pairs(cases)] == list(cases.values())
    assert "by IsA(zorvatin, antibiotic)" in invoke(trained.home, "nli", *next(iter(cases))).stdout
    trained.remove_knowledge(rows)
    assert list(trained.nli_pairs(cases)) == before
    assert [answer.label for answer in before] != list(cases.values())


def test_the_evaluation_lists_what_a_chain_changed(trained, tmp_path):
    row = {"premise": "He does not own an animal.", "hypothesis": "He does not own a poodle.", "label": "entailment"}
    turned = {"premise": row["hypothesis"], "hypothesis": row["premise"], "label": "neutral"}
    *models, effect = invoke(
        trained.home, "eval", "nli", write_records(tmp_path / "a.jsonl", [row, turned]), "--json"
    ).rows
    assert models[0]["accuracy"]["total"] < models[1]["accuracy"]["total"] == 100
    assert effect["found_in_errors"] == 1
    assert '"steps": 3' in json.dumps(effect["changed"])
