"""NLI models as judges, and `kgp entails`."""

import numpy as np
import pytest
import torch

from kgplatform import InputError, Platform, Progress
from kgplatform.entailment.records import Implication, Worded, implication_of
from kgplatform.loaders.entailments import parse_triple
from kgplatform.loaders.thesaurus import load_thesaurus
from kgplatform.models.devices import device
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.scorer import RelationScorer
from kgplatform.models.entailment.wording import Wording
from kgplatform.models.pretrained import load_pretrained
from kgplatform.runtime.errors import DownloadError
from kgplatform.runtime.settings import DEFAULT_ENCODER, DEFAULT_NLI

from ..conftest import invoke


@pytest.fixture(scope="module")
def wording(lexicon):
    return Wording(lexicon, load_thesaurus(Progress()))


@pytest.fixture(scope="module")
def nli():
    return Judge(DEFAULT_NLI)


def test_the_judge_gives_the_checkpoints_own_probabilities(nli):
    pairs = [
        ("Acme bought Zeta.", "Acme owns Zeta."),
        ("It rained, " * 70 + "and Acme sold Zeta.", "Acme may own Zeta."),
    ]
    model, tokenizer = load_pretrained(DEFAULT_NLI, "AutoModelForSequenceClassification")
    with torch.no_grad():
        logits = [model(**tokenizer(*pair, return_tensors="pt").to(device())).logits[0] for pair in pairs]
    expected = [row.float().softmax(0)[model.config.label2id["entailment"]].item() for row in logits]
    assert [nli.entails([pair])[0] for pair in pairs] == pytest.approx(expected, rel=0.05)


def test_a_model_without_nli_labels_is_refused():
    with pytest.raises(InputError, match="no NLI model"):
        Judge(DEFAULT_ENCODER).entails([("a", "b")])


@pytest.mark.parametrize(
    ("premise", "hypothesis", "turned", "plausible"),
    [
        ("acquire", "own", False, True),
        ("be unit of", "be part of", False, True),
        ("own", "buy", False, False),
        ("sell", "sell to", False, False),
        ("acquire from", "buy", False, False),
        ("be in", "be", False, False),
    ],
)
def test_which_entailments_are_put_to_a_model(wording, premise, hypothesis, turned, plausible):
    assert wording.plausible(Implication(premise, hypothesis, turned)) == plausible


def test_the_scorer_by_hand():
    weigh = RelationScorer({"use": {"a": 2.0, "state": [1.0, -1.0], "bias": -1.0}}, 0, 0, 0, 0)
    columns = {"a": np.array([True, False]), "state": np.array([[1.0, 2], [3, 1]]), "unused": np.ones(2)}
    assert weigh("use", columns) == pytest.approx([0.5, 1 / (1 + np.exp(-1))])


def test_the_wording_decides_where_no_model_reads(tmp_path):
    up, down, planned = (
        invoke(tmp_path, "entails", f"Ana, {premise}, Bo", f"Ana, {hypothesis}, Bo", "--no-read", "--json").rows[0]
        for premise, hypothesis in (("murdered", "killed"), ("killed", "hired"), ("plans to kill", "killed"))
    )
    assert (up["decided_by"], up["nli"], planned["score"]) == ("wording", None, 0)
    assert up["score"] > 0.5 > down["score"]


def test_the_features_of_wording(wording):
    down, up = (wording.features(Implication(*pair, False)) for pair in (("murder", "kill"), ("kill", "murder")))
    assert (down.hypernym > 0.5, up.hypernym) == (True, 0)
    assert down.commoner == -up.commoner > 0
    assert wording.features(Implication("be murdered in", "be killed in", False)).hypernym == down.hypernym
    assert wording.features(Implication("compose", "be composer of", False)).same_words
    marked = [wording.features(Implication(text, "buy", False))[-3:] for text in ("may buy", "begin to buy", "not buy")]
    assert marked == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Ana,was born in,Oslo", ("Ana", "was born in", "Oslo")),
        ("Acme, Inc., bought, 1,000 shares", ("Acme, Inc.", "bought", "1,000 shares")),
        ('"Hope, Love and Co", sued, Zeta', ("Hope, Love and Co", "sued", "Zeta")),
        ("Paris, Texas, is in, the USA", ("Paris, Texas", "is in", "the USA")),
    ],
)
def test_a_claim_may_have_commas(lexicon, text, claim):
    assert parse_triple(text, lexicon, "here") == claim


def test_voice_and_order_combine(lexicon):
    premise = Worded("The cities", "were bought by", "Apple")
    assert implication_of(premise, Worded("apple", "owns", "a city"), lexicon) == ("buy", "own", False, None)
    assert implication_of(premise, Worded("a city", "owns", "Apple"), lexicon) == ("buy", "own", True, None)


CASES = [
    ("Apple, acquired, Beats", "Apple, owns, Beats", True, "nli"),
    ("Apple, bought, Beats", "Beats, was purchased by, Apple", True, "nli"),
    ("Ana, married, Bo", "Bo, married, Ana", True, "nli"),
    ("Apple, bought, Beats", "apple, bought, Beats", True, "identity"),
    ("Apple, does not own, Beats", "Apple, did not buy, Beats", True, "negation"),
    ("Apple, bought, Beats", "Apple, did not buy, Beats", False, "negation"),
    ("Apple, bought, Beats", "Beats, bought, Apple", False, "argument order"),
    ("Apple, acquired, Beats", "Beats, owns, Apple", False, None),
    ("Apple, agreed to buy, Beats", "Apple, bought, Beats", False, "marker"),
    ("Apple, bought a stake in, Beats", "Apple, owns, Beats", False, "marker"),
    ("Apple, sold, Beats", "Apple, bought, Beats", False, "nli"),
    ("Apple, bought, Beats", "Google, owns, Nest", False, "nli"),
    ("Apple, owns, Beats", "Apple, acquired, Beats", None, "nli"),
]


@pytest.mark.parametrize("model", [[], ["--nli", DEFAULT_NLI]])
def test_entails_in_an_empty_home_keeps_the_order_and_says_what_decided(tmp_path, model):
    (tmp_path / "a.tsv").write_text("Hypothesis\tPremise\n" + "".join(f"{h}\t{p}\n" for p, h, _, _ in CASES))
    rows = invoke(tmp_path / "home", "entails", "--pairs", tmp_path / "a.tsv", *model, "--json").rows
    for row, (premise, hypothesis, holds, reason) in zip(rows, CASES, strict=True):
        assert (row["premise"], row["hypothesis"]) == (premise, hypothesis)
        assert holds in (None, row["score"] > 0.5), row
        assert reason in (None, row["decided_by"]), row
    assert rows[0]["score"] > rows[-1]["score"]
    assert not (tmp_path / "home" / "neo4j").exists()


def test_a_bad_pair_is_named(tmp_path):
    (tmp_path / "a.csv").write_text('premise,hypothesis\n"a, b, c","a, d, c"\n"a, b, c",no triple\n')
    assert "a.csv:3: expected" in invoke(tmp_path, "entails", "--pairs", tmp_path / "a.csv", status=1).stderr
    invoke(tmp_path, "entails", "a, b, c", status=2)


def test_no_other_model_stands_in_for_the_default(tmp_path, monkeypatch):
    monkeypatch.setattr("kgplatform.entailment.entails.CAREFUL_NLI", str(tmp_path))
    with pytest.raises(DownloadError, match="not whole"):
        Platform(tmp_path).entails("a, buy, b", "a, own, b")
