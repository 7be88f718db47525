"""How likely it is that a sentence supports a triple, from the parse."""

import math
from collections.abc import Callable, Iterator

from kgplatform.corpus.records import Mention
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.relation import parse_relation
from kgplatform.models.corpus.fitted import band, fitted
from kgplatform.models.corpus.words import Parse, Word

type Rater = Callable[[list[str]], float]


def probability(features: list[str]) -> float:
    """Logistic regression, with the weights of scripts/fit_confidence.py."""
    return round(1 / (1 + math.exp(-fitted("confidence").total(features))), 3)


def features_of(
    mention: Mention, words: tuple[Word, ...], ends: tuple[Word, Word], parse: Parse, lexicon: Lexicon
) -> list[str]:
    """`words` are those of the relation's base, its head first. None names a content word, so none fits one genre."""
    head, (marker, base) = words[0], parse_relation(mention.relation)
    first, *rest = base.split()
    preposition = words[-1].lower if words[-1].dep in ("prep", "agent", "dative") else ""
    shape = f"{first if first in ('be', 'have') else 'verb'} {min(len(rest), 3)} {head.is_verb}"
    depth = sum(word.is_verb for word in head.ancestors())
    root = [head, *head.ancestors()][-1]
    features = [
        *("bias", f"shape {shape}", f"head {head.dep} {head.is_verb}", f"tag {head.tag}", f"preposition {preposition}"),
        *(
            f"marker {min(len(marker.split()), 3)}",
            f"depth {min(depth, 3)}",
            f"length {band(len(parse.words), 8, 16, 28, 45)}",
        ),
        *(
            f"root {root.is_verb}",
            f"ends {parse.text[-1] in '."”'}",
            f"kinds {mention.subject.kind == 'noun'} {mention.object.kind == 'noun'}",
        ),
        f"odd {any(word.dep == 'dep' for word in parse.words)}",
    ]
    named = " ".join(str(word.referent is not None) for word in ends)
    features += [f"{shape} {named}", f"{head.dep} {head.is_verb} {named}"]
    if not head.is_verb:
        features.append(f"role {lexicon.nouns.get(head.lemma) in ('person', 'organization')} {named} {bool(rest)}")
    if any(word.has({"or"}) for end in ends for word in end.first_conjunct().conjuncts()):
        features.append("alternatives")
    if head.is_verb:
        features.append(f"clause {head.dep} {head.tag} {bool(head.child('nsubj', 'nsubjpass'))}")
        features += {f"verb has {child.dep}" for child in head.children if child not in ends and child not in words}
        features.append(f"known {head.lemma in lexicon.verbs} {head.text.islower()}")
        features.append(f"passive {first == 'be' and head.lemma != 'be'} {ends[0].dep == 'dobj'}")
        if preposition:
            features.append(f"adjacent {words[-1].before in words} {bool(head.child('dobj', 'attr', 'acomp'))}")
    for side, word, argument in zip(("subject", "object"), ends, (mention.subject, mention.object), strict=True):
        side += "" if head.is_verb else " of a noun"
        features += (f"{side} {feature}" for feature in _about(word, head, argument.text, parse, lexicon))
    return features


def _about(word: Word, head: Word, name: str, parse: Parse, lexicon: Lexicon) -> Iterator[str]:
    if (first := word.first_conjunct()) is not word:  # a list of names is seldom misread
        yield f"listed {word.is_name and first.is_name}"
        word, name = (first, first.text) if word.is_name and first.is_name else (word, name)
    between = parse.text[min(word.end, head.end) : max(word.start, head.start)]
    yield from (f"dep {word.dep}", f"tag {word.tag}", f"far {band(between.count(' '), 3, 6, 12)}")
    yield from (f"commas {min(between.count(','), 2)}", f"own {word.head is head} {word.start < head.start}")
    if (word.is_name and not word.label) or (
        word.before and word.before.text.istitle() and word.is_name and word.before.text not in name
    ):
        yield "doubtful name"
    if word.head.dep == "pobj" or (word.dep == "pobj" and word.start < head.start):
        yield "attachment"
    if word.referent:
        yield f"name {bool(word.label)} {word.referent.text.endswith(word.text)}"
        yield f"certainty {band(word.certainty, 0.6, 0.75, 0.9, 0.97, 1)}"
    else:
        yield f"noun {word.lemma in lexicon.abstract} {bool(word.label)} {' ' in name}"
        lost = (child for child in word.children if child.dep != "punct" and child.lower not in name.lower())
        yield from {
            f"loses {child.dep if child.dep != 'det' or child.lower not in ('the', 'a', 'an') else child.lower[0]}"
            for child in lost
        }
