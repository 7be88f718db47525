"""Training examples made from stored rows, for a user who has no NLI data.

A scene is told twice. The second telling changes it in a way whose label is known, and has the row's other concept.
Natural logic gives the label of the two changes together.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from kgplatform.knowledge.records import (
    CONTRADICTION,
    ENTAILMENT,
    EQUAL,
    EXCLUSIVE,
    LOGIC,
    NARROWER,
    NEUTRAL,
    POS,
    USER,
    Fact,
)
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.knowledge.logic import label_after
from kgplatform.models.knowledge.swaps import Respelled, respell
from kgplatform.models.knowledge.terms import Bridge, Found, Spotter

_PEOPLE = "Maria,Tom,Ahmed,Lena,the farmer,the teacher,my neighbour,a young woman,an old man,the nurse".split(",")
_VERBS = "buy find see carry paint want draw sell bring photograph order choose describe hold".split()
_ALIKE = {"buy": "purchase", "find": "discover", "see": "notice", "choose": "select", "draw": "sketch"}
_OPPOSED = {"buy": "sell", "find": "lose", "want": "reject", "bring": "forget", "hold": "drop"}
_DEEDS = dict(pair.split("/") for pair in "fall/rise arrive/depart appear/vanish win/lose sleep/run sit/swim".split())
_THINGS = "soup road box room story plan coat river song machine".split()
_SETTINGS = (
    "at the market,in the garden,on Monday,last week,near the station,before lunch,for a friend,during the storm,"
    "in a crowded street,next to a red wall,at the end of a long day"
).split(",")
_APART = [("indoors", "outdoors"), ("at noon", "at midnight"), ("on land", "at sea"), ("quickly", "slowly")]
_SYLLABLES = [start + vowel for start in "b d f g k l m n p r t v z bl gr sn tr".split() for vowel in "aeiou"]

# {X} is the concept with its article, {x} is bare and {xs} plural; {A} is a thing of the scene.
# Each shape has a form that asserts and, where the two contradict each other, one that denies.
_NOUN_SHAPES = [
    ("{who} {past} {X}", "{who} did not {verb} {X}"),
    ("{who} {past} {X}", "{who} never {past} {X}"),
    ("{who} {present} {xs}", "{who} doesn't {verb} any {xs}"),
    ("{who} has {participle} two {xs}", "{who} has {participle} no {xs}"),
    ("somebody {past} {X}", "nobody {past} {X}"),
    ("{X} {deed}", "no {x} {deed}"),
    ("there is {X}", "there is no {x}"),
    ("this {A} is {X}", "this {A} is not {X}"),
    ("{who} {deed} with {X}", "{who} {deed} without {X}"),
    ("{who} {past} every {x}", "{who} did not {verb} every {x}"),
    ("all {xs} {deed}", "not all {xs} {deed}"),
    ("the {x} {deed}", "the {x} did not {act}"),
    ("most {xs} {deed}", "most {xs} did not {act}"),
    ("{who} {past} the largest {x}", "{who} did not {verb} the largest {x}"),
]
_ADJECTIVE_SHAPES = [
    ("the {A} is {x}", "the {A} is not {x}"),
    ("{who} was {x}", "{who} wasn't {x}"),
    ("{who} {past} {X} {A}", "{who} did not {verb} {X} {A}"),
]
_VERB_SHAPES = [("{who} will {x} the {A}", "{who} will not {x} the {A}"), ("{who} can {x}", "{who} cannot {x}")]


@dataclass(frozen=True)
class _Scene:
    shape: tuple[str, str]
    denied: bool
    who: str
    verb: str
    act: str
    thing: str
    setting: str


class Maker:
    def __init__(self, facts: Sequence[Fact], spotter: Spotter, trees: Trees, seed: int) -> None:
        self._trees = trees
        self._spotter, self._lexicon, self._random = spotter, spotter.lexicon, Random(seed)
        self._rows: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        parts = {"noun": self._lexicon.nouns, "adjective": self._lexicon.adjectives, "verb": self._lexicon.verbs}
        for fact in facts:
            for part, words in parts.items():
                if fact.relation in LOGIC and fact.head in words and fact.tail in words:
                    self._rows[part, LOGIC[fact.relation]].append(fact)

    def examples(self) -> Iterator[tuple[Respelled, str]]:
        """Without end. One in six has a second swap."""
        while True:
            part = self._random.choices(["noun", "adjective", "verb"], [8, 2, 1])[0]
            facts = [self._fact(part), *([self._fact("noun")] if self._random.random() < 1 / 6 else [])]
            links = [Bridge(fact, self._random.random() < 0.5) for fact in facts]
            *scenes, label = self._scenes(part)
            texts = [
                self._spotter.read(self._told(scene, [link.concepts[side] for link in links]))
                for side, scene in enumerate(scenes)
            ]
            self._spotter.mark(texts, {concept for link in links for concept in link.concepts})
            if all(link.concepts[side] in texts[side].terms for link in links for side in (0, 1)):
                respelled = respell(Found(texts[0], texts[1], links), self._spotter, lambda: self._trees)
                if respelled and len(respelled.swaps) == len(links) and (final := label_after(label, respelled.swaps)):
                    yield respelled, final

    def _fact(self, part: str) -> Fact:
        """A stored row, often with a made-up word for one end or both, so that the relation alone must decide."""
        random = self._random
        logic = random.choices([NARROWER, EXCLUSIVE, EQUAL], [5, 3, 1.5])[0]
        rows = self._rows[part, logic]
        ends = list(random.choice(rows)[:3:2]) if rows else []
        for side in random.choice([(), (0,), (1,), (0, 1)]) if ends else (0, 1):
            ends[side : side + 1] = [
                "".join(random.choices(_SYLLABLES, k=random.randint(1, 3))) + random.choice("nplk")
            ]
        relation = random.choice([name for name, kind in LOGIC.items() if kind == logic])
        return Fact(ends[0], relation, ends[1], USER, POS)

    def _scenes(self, part: str) -> tuple[_Scene, _Scene, str]:
        random = self._random
        shape = random.choice({"noun": _NOUN_SHAPES, "adjective": _ADJECTIVE_SHAPES, "verb": _VERB_SHAPES}[part])
        who, other = random.sample(_PEOPLE[:4] if random.random() < 0.4 else _PEOPLE, 2)
        verb, act, thing, setting = map(random.choice, (_VERBS, list(_DEEDS), _THINGS, _SETTINGS))
        scene = _Scene(shape, random.random() < 0.4, who, verb, act, thing, setting)
        short = replace(scene, setting="")
        scene = random.choice([scene, short])
        changes = [(scene, scene, ENTAILMENT)] * 6 + [
            (scene, replace(scene, denied=not scene.denied), CONTRADICTION)
        ] * 3
        if not scene.denied and not shape[0].startswith(("all", "most")):
            long = replace(scene, setting=setting)
            changes += [(long, short, ENTAILMENT)] * 2 + [(short, long, NEUTRAL)] * 2
            one, two = (replace(scene, setting=where) for where in random.choice(_APART))
            changes.append((one, two, CONTRADICTION))
            if "{deed}" in shape[0]:
                changes += [(scene, replace(scene, act=_DEEDS[act]), CONTRADICTION)] * 2
            if "two" in shape[0]:
                changes += [(scene, replace(scene, shape=(shape[0].replace("two", "nine"), "")), CONTRADICTION)] * 2
        if "{who}" in shape[0]:
            changes.append((scene, replace(scene, who=other), NEUTRAL))
        if "{verb}" in shape[1] and not scene.denied:
            changes.append((scene, replace(scene, verb=random.choice(["love", "steal", "wash", "borrow"])), NEUTRAL))
            for verbs, label in ((_ALIKE, ENTAILMENT), (_OPPOSED, CONTRADICTION)):
                changes += [(scene, replace(scene, verb=verbs[verb]), label)] * 2 if verb in verbs else []
        return random.choice(changes)

    def _told(self, scene: _Scene, concepts: list[str]) -> str:
        lexicon, (x, *second) = self._lexicon, concepts
        text = scene.shape[scene.denied].format(
            who=scene.who,
            verb=scene.verb,
            past=lexicon.past(scene.verb),
            present=lexicon.present(scene.verb),
            participle=lexicon.participle(scene.verb),
            act=scene.act,
            deed=lexicon.past(scene.act),
            A=scene.thing,
            x=x,
            xs=lexicon.present(x),
            X=_with_article(x),
        )
        text = " ".join(filter(None, [text, *(f"near {_with_article(other)}" for other in second), scene.setting]))
        return f"{text[0].upper()}{text[1:]}."


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
