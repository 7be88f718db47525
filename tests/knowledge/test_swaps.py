"""Finding concepts, monotonicity, swaps and natural logic. None of it needs a model or the database."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from kgplatform import Progress
from kgplatform.knowledge.records import Fact
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.knowledge.examples import Maker
from kgplatform.models.knowledge.logic import probabilities_after, project
from kgplatform.models.knowledge.monotonicity import direction
from kgplatform.models.knowledge.operators import DOWN, NEITHER, UP
from kgplatform.models.knowledge.swaps import Swap, respell
from kgplatform.models.knowledge.taxonomy import Taxonomy
from kgplatform.models.knowledge.terms import Bridge, Found, Spotter
from kgplatform.models.knowledge.trust import DOUBTFUL, HINT, SURE, TAUGHT, share, trust_at
from kgplatform.runtime.settings import DEFAULT_PIPELINE


@pytest.fixture(scope="module")
def spotter(lexicon):
    return Spotter(lexicon)


@pytest.fixture(scope="module")
def trees(lexicon):
    return Trees(spacy_pipeline(DEFAULT_PIPELINE, Progress()), lexicon)


def fact(head, relation, tail, source="user", sense=None):
    return Fact(head, relation, tail, source, "pos", sense=sense)


def respelled(spotter, trees, premise, hypothesis, *facts):
    texts = [spotter.read(premise), spotter.read(hypothesis)]
    spotter.mark(texts, {end for row in facts for end in (row.head, row.tail)})
    links = [Bridge(row, forward) for row in facts for forward in (True, False)]
    links = [link for link in links if all(c in text.terms for c, text in zip(link.concepts, texts, strict=True))]
    return respell(Found(*texts, links), spotter, lambda: trees)


@pytest.mark.parametrize(
    ("sentence", "concept", "words"),
    [
        ("The Geese flew.", "goose", "Geese"),
        ("She was born in Oslo.", "be born in", "was born in"),
        ("Two attorneys general spoke.", "attorney general", "attorneys general"),
        ("He glipped twice.", "glip", "glipped"),
        ("Three zorbies ran.", "zorby", "zorbies"),
        ("It is the dog’s bowl.", "dog", "dog’s"),
        ("A well-known face.", "well known", "well-known"),
        ("They like C++ a lot.", "c++", "C++"),
        ("A happier man.", "happy", "happier"),
        ("The boss is in.", "bos", None),
        ("The boss is in.", "in", None),
        ("Add ice, cream and salt.", "ice cream", None),
    ],
)
def test_concepts_are_found_inflected_or_not(spotter, sentence, concept, words):
    text = spotter.read(sentence)
    spotter.mark([text], {concept})
    assert [sentence[slice(*text.characters(span))] for span in text.terms.get(concept, [])] == [words] * bool(words)


def test_monotonicity(trees):
    """The word in question is in square brackets."""
    rows = [line.split("\t") for line in Path(__file__).with_name("directions.txt").read_text().splitlines()]
    ways = {UP: "up", DOWN: "down", NEITHER: "neither"}
    assert [[ways[direction(trees, re.sub(r"[][]", "", text), text.index("["))], text] for _, text in rows] == rows


@pytest.mark.parametrize(
    ("premise", "hypothesis", "row", "expected"),
    [
        ("I saw a zorp.", "I saw an animal.", ("zorp", "animal"), ("I saw an animal.", "I saw an animal.")),
        ("An animal ran.", "A zorp ran.", ("zorp", "animal"), ("An animal ran.", "An animal ran.")),
        ("Zorps ran off.", "An animal ran.", ("zorp", "animal"), ("Animals ran off.", "An animal ran.")),
        ("The zorp's leg hurt.", "Animals hurt.", ("zorp", "animal"), ("The animal's leg hurt.", "Animals hurt.")),
        ("I own no car.", "I own no sports car.", ("sports car", "car"), ("I own no sports car.",) * 2),
        ("Pine trees fell.", "Plant trees fell.", ("pine", "plant"), ("Plant trees fell.",) * 2),
        ("A dog bit a dog.", "A dog bit a mammal.", ("dog", "mammal"), ("A dog bit a mammal.",) * 2),
        ("A zorp and an animal ran.", "An animal and a zorp ran.", ("zorp", "animal"), None),
        ("I saw a poodle.", "I washed a dog.", ("poodle", "dog"), None),
    ],
)
def test_respelling(spotter, trees, premise, hypothesis, row, expected):
    found = respelled(spotter, trees, premise, hypothesis, fact(row[0], "IsA", row[1]))
    assert (found and found.pair) == expected


def test_a_row_is_trusted_by_its_source_words_and_sense(spotter, trees):
    def trust(head, *rows):
        found = respelled(spotter, trees, f"A {head} ran.", "A man ran.", *rows)
        return found and found.trust

    assert trust("zorp", fact("zorp", "IsA", "man")) == TAUGHT
    assert trust("dog", fact("dog", "IsA", "man")) == SURE
    assert trust("dog", fact("dog", "IsA", "man", "wordnet", 0.01)) == DOUBTFUL
    assert trust("dog", fact("dog", "IsA", "man", "conceptnet")) == HINT
    assert trust("dog", fact("dog", "RelatedTo", "man")) is None
    assert trust("zorp", fact("zorp", "IsA", "man"), fact("zorp", "DistinctFrom", "man")) is None


def test_wordnet_overrules_a_checkpoint_only_where_that_fails():
    lady, knows = fact("lady", "IsA", "woman", "wordnet", 0.9), {"lady", "woman"}.__contains__
    assert trust_at(lady, (UP, UP), SURE, knows) == HINT
    assert trust_at(lady, (DOWN, DOWN), DOUBTFUL, knows) == SURE
    assert trust_at(lady._replace(head="dowager"), (UP, UP), SURE, knows) == SURE
    sure, close = np.array([0.02, 0.03, 0.95]), np.array([0.5, 0.4, 0.1])
    assert [share(trust, sure) for trust in (HINT, DOUBTFUL, SURE)] == [0, 0, 1]
    assert [share(trust, close) for trust in (HINT, DOUBTFUL)] == pytest.approx([0.3, 0.9])


@pytest.mark.parametrize(
    ("relation", "forward", "directions", "same", "expected"),
    [
        ("IsA", True, (UP, UP), "entailment", "entailment"),  # has a dog; has an animal
        ("IsA", False, (UP, UP), "entailment", "neutral"),  # has an animal; has a dog
        ("IsA", True, (DOWN, DOWN), "entailment", "neutral"),  # has no dog; has no animal
        ("IsA", False, (DOWN, DOWN), "entailment", "entailment"),  # has no animal; has no dog
        ("IsA", True, (UP, DOWN), "contradiction", "contradiction"),  # has a dog; has no animal
        ("IsA", False, (UP, DOWN), "contradiction", "neutral"),  # has an animal; has no dog
        ("IsA", False, (DOWN, UP), "contradiction", "contradiction"),  # has no animal; has a dog
        ("IsA", True, (DOWN, UP), "contradiction", "neutral"),  # has no dog; has an animal
        ("IsA", True, (NEITHER, NEITHER), "entailment", "neutral"),  # most dogs; most animals
        ("Antonym", True, (UP, UP), "entailment", "contradiction"),  # is hot; is cold
        ("Antonym", True, (UP, DOWN), "contradiction", "entailment"),  # is hot; is not cold
        ("Antonym", True, (DOWN, UP), "contradiction", "neutral"),  # is not hot; is cold
        ("Antonym", True, (DOWN, DOWN), "entailment", "neutral"),  # is not hot; is not cold
        ("Synonym", False, (DOWN, UP), "contradiction", "contradiction"),
    ],
)
def test_natural_logic(relation, forward, directions, same, expected):
    assert project(same, Swap(Bridge(fact("a", relation, "b"), forward), (0, 0), directions)) == expected


def test_probabilities_follow_their_labels():
    swap = Swap(Bridge(fact("dog", "IsA", "animal"), True), (0, 0), (DOWN, DOWN))  # has no dog; has no animal
    assert probabilities_after(np.array([0.7, 0.2, 0.1]), [swap]) == pytest.approx([0, 0.9, 0.1])
    swap = Swap(Bridge(fact("hot", "Antonym", "cold"), True), (0, 0), (UP, UP))
    assert probabilities_after(np.array([0.7, 0.2, 0.1]), [swap]) == pytest.approx([0, 0.3, 0.7])


def test_made_examples_are_seeded_and_have_every_label(spotter, trees):
    first, second = (
        list(islice(Maker([fact("dog", "IsA", "animal")], spotter, trees, 1).examples(), 200)) for _ in "12"
    )
    assert first == second
    assert {label for _, label in first} == {"entailment", "neutral", "contradiction"}
    assert any(swap.link.fact[:3:2] == ("dog", "animal") for example, _ in first for swap in example.swaps)


def test_a_chain_keeps_to_one_sense():
    senses = {"robin": {"r": 1.0}, "crane": {"bird": 0.4, "hoist": 0.6}, "animal": {"a": 1.0}, "device": {"d": 1.0}}
    parents = {"r": ["bird"], "bird": ["a"], "hoist": ["d"], "a": ["bird"]}  # with a cycle, as some wordnets have
    taxonomy = Taxonomy(senses, parents, {"zorp": {"robin": ("IsA", 1)}}, lambda *_: "pos")
    found = taxonomy.facts({word: {"animal", "device"} for word in ("robin", "crane", "zorp", "animal", "device")})
    assert {(f.head, f.tail, f.source, f.steps, f.sense) for f in found} == {
        ("robin", "animal", "wordnet", 2, 1.0),
        ("crane", "animal", "wordnet", 1, 0.4),
        ("crane", "device", "wordnet", 1, 0.6),
        ("zorp", "animal", "user", 3, None),
    }
