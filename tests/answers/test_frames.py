"""Questions as frames, and the arithmetic of scores."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.answers.marking import Marks, matches
from kgplatform.answers.records import Named, Passage
from kgplatform.language.phrases import normal_form
from kgplatform.language.questions import Expected, Frame, frame_of_question, worded_triple
from kgplatform.models.answers.scorer import Scorer
from kgplatform.models.answers.windows import references, spelled

NAMES = ("Ana Lind", "Acme")


def frame(text, lexicon):
    spans = sorted((text.index(name), text.index(name) + len(name)) for name in NAMES if name in text)
    return frame_of_question(text, spans, lexicon, set)


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Who founded Acme?", "X founded Acme."),
        ("Who did Ana Lind marry?", "Ana Lind married X."),
        ("Where was Ana Lind born?", "Ana Lind was born in X."),
        ("Which teams did Ana Lind play for?", "Ana Lind played for X."),
        ("How much did Ana Lind pay for Acme?", "Ana Lind paid X for Acme."),
        ("Who are the children of Ana Lind?", "X is a child of Ana Lind."),
        ("To whom was Acme sold?", "Acme was sold to X."),
        ("Acme bought what?", "Acme bought X."),
        ("Does Ana Lind own Acme?", "Ana Lind owns Acme."),
    ],
)
def test_a_question_becomes_a_statement(lexicon, question, statement):
    assert frame(question, lexicon).filled("X", lexicon) == statement


@pytest.mark.parametrize(
    ("relation", "noun", "type_", "question"),
    [
        ("was born on", "", "location", "Where or when was Acme born?"),
        ("was founded in", "year", "time", "When was Acme founded?"),
        ("is a citizen of", "country", "location", "Which country is Acme a citizen of?"),
        ("took part in", "event", "event", "Which event did Acme take part in?"),
        ("is owned by", "", "organization", "Who owns Acme?"),
        ("is caused by", "", "disease", "What caused Acme?"),
        ("married", "", "person", "Who did Acme marry?"),
        ("own", "", "product", "What does Acme own?"),
        ("may buy", "", "product", "What may Acme buy?"),
    ],
)
def test_a_triple_becomes_a_question(lexicon, relation, noun, type_, question):
    expected = Expected(noun, ((type_, 1.0),))
    assert worded_triple(Frame("Acme", relation, "?"), lexicon, lambda *_: expected).question == question


WORDS = "who what which how many did is was has n't 's not to of by the , ? list Acme buy bought born when".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7))
def test_any_words_have_a_frame(lexicon, words):
    assert frame(" ".join(words), lexicon).filled("X", lexicon)


def test_a_marker_keeps_its_place_in_the_normal_form(lexicon):
    assert normal_form("no longer works for", lexicon) == ("no longer work for", False)
    assert normal_form("is no longer owned by", lexicon) == ("no longer own", True)


def test_marks_by_hand():
    marks = Marks.total([Marks(2, 1, 4), Marks(1, 0, 2)])
    assert (marks.precision, marks.recall, marks.f1) == (3 / 4, 3 / 6, 0.6)
    assert [matches(answer, ["Oslo"]) for answer in ("in OSLO, Norway", "Oslofjord", "a b c d e Oslo")] == [
        True,
        False,
        False,
    ]


def test_the_scorer_by_hand():
    network = np.array([[1.0, -1], [2, 0]]), np.zeros(2), np.array([1.0, 5]), -3.0
    scorer = Scorer({"a": 0, "b": 1}, *network, np.array([1.0, -2, 4]), {}, *[0.5] * 4)
    assert (scorer.probed(np.array([3.0, 1]))["nli:probe"], scorer.probed(None)) == (5, {})
    assert scorer([{"a": 1, "b": 1, "unknown": 9}, {"a": -1}]) == pytest.approx([0.5, 1 / (1 + np.exp(-2))])


def test_a_noun_is_not_spelled_out_over_its_own_words():
    text, name = "Residents of Cranford met, and the residents won.", "resident of Cranford"
    names = tuple(Named(start=at, end=at + 9, entity=1, name=name, type="people", spelling=name) for at in (0, 35))
    passage = Passage(1, text.replace("R", "r"), 0, "", names=names)
    assert spelled(passage, references(passage, {})).text == "residents of Cranford met, and resident of Cranford won."
