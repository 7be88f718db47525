import pytest
import torch

from kgplatform import InputError
from kgplatform.core.corpus import TypedRelation
from kgplatform.core.settings import DEFAULT_ENCODER, DEFAULT_NLI
from kgplatform.models.entailment.nli import Judge
from kgplatform.models.entailment.rescoring import ACCEPTED, Question, judge
from kgplatform.models.pretrained import device, load_pretrained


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
    ("premise", "hypothesis", "turned", "accepted"),
    [
        ("acquire", "buy", False, True),
        ("acquire", "own", False, True),
        ("be unit of", "be part of", False, True),
        ("acquire", "buy", True, False),
        ("sell", "buy", False, False),
        ("own", "buy", False, False),
        ("lose to", "beat", False, False),
        ("sell", "sell to", False, False),
        ("acquire from", "buy", False, False),
        ("be in", "be", False, False),
    ],
)
def test_which_entailments_are_accepted(nli, lexicon, premise, hypothesis, turned, accepted):
    question = Question(TypedRelation(1, premise, "organization", "organization"), hypothesis, turned)
    assert (judge([question], nli.entails, lexicon)[0] >= ACCEPTED) == accepted
