"""Taught facts and WordNet's nouns, in sentence shapes that training never makes. All labels are model-written.

    python benchmarks/taught_facts.py HOME [SEED]

HOME has had `kgp ingest wordnet`, and for the learned layers `kgp train nli`.
The rows that this adds to it are removed again.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from kgplatform import Platform

E, N, C = "entailment", "neutral", "contradiction"

# {a} is the noun with its article, {n} the bare noun and {s} its plural. A wider noun keeps these true:
UPWARD = [
    "Yesterday a courier left {a} on our doorstep.",
    "Two children are staring at {a} through the window.",
    "Several {s} were stolen from the museum overnight.",
    "According to the report, {a} was found behind the shed.",
    "My aunt keeps three {s} in her attic.",
    "The guests who did not dance talked about {a}.",
    "He didn't pay the rent, but he still ordered {a}.",
    "Every visitor was handed {a}.",
    "A woman without shoes is pointing at some {s}.",
]
# And a narrower one these:
DOWNWARD = [
    "The inspector has not come across {a} this year.",
    "None of the shops in town stock {s}.",
    "There is a boy not looking at {s} on the beach.",
    "We couldn't get hold of {a}.",
    "Each {n} in the warehouse carries a label.",
    "If you spot {a}, call the office.",
    "They refused to take any {s} on board.",
    "It is not true that Priya owns {a}.",
    "Neither of the twins has ever touched {a}.",
]
# The premise has the narrower noun, and the hypothesis differs in more than that.
REWORDED = [
    ("After a long search, the officers recovered {a} from the lake.", "The officers recovered {a}.", E),
    ("The clerk handed {a} to Omar.", "Omar was given {a}.", E),
    ("Ingrid keeps {a} in the barn.", "Ingrid does not keep {a} in the barn.", C),
    ("The hikers came across {a}.", "The hikers came across no {s}.", C),
]
# The row is true, and settles nothing.
STILL_NEUTRAL = [
    ("Omar dreamt about {a}.", "Omar dreamt about {a} twice last winter."),
    ("The club rented {a}.", "The club rented {a} to impress its sponsors."),
    ("Ingrid might get {a}.", "Ingrid already has {a} from her uncle."),
    ("A tourist asked about {a}.", "A tall tourist from Peru asked about {a}."),
]
OPPOSED = {
    "Antonym": [
        ("By evening the water had turned {n}.", "By evening the water had turned {n}.", C),
        ("Everyone agreed that the film felt {n}.", "Everyone agreed that the film felt {n}.", C),
        ("Her answer seemed very {n} to the jury.", "Her answer seemed {n}.", C),
        ("The hallway looks {n} today.", "The hallway doesn't look {n} today.", E),
        ("The coffee here never tastes {n}.", "The coffee here never tastes {n}.", N),
    ],
    "DistinctFrom": [
        ("The object on the shelf turned out to be {a}.", "The object on the shelf turned out to be {a}.", C),
        ("What Priya is holding is {a}.", "What Priya is holding is {a}.", C),
        ("Those two things in the yard are {s}.", "Those two things in the yard are {s}.", C),
        ("Omar's only pet is {a}.", "Omar's only pet isn't {a}.", E),
        ("The parcel doesn't contain {a}.", "The parcel doesn't contain {a}.", N),
    ],
}
# Written from everyday knowledge, with no look at WordNet. A plural that is not regular follows the slash.
KINDS = (
    "poodle dog,beagle animal,dog mammal,sparrow bird,salmon/salmon animal,goose/geese bird,tulip flower,oak tree,"
    "rose plant,cactus/cacti plant,violin instrument,trumpet instrument,sedan car,truck vehicle,canoe boat,"
    "kayak vessel,sombrero hat,jacket garment,sandal shoe,hammer tool,knife/knives tool,sofa seat,apple fruit,"
    "carrot vegetable,cookie cake,pistol weapon,novel book,surgeon doctor,nurse person/people,cobra snake,"
    "lizard reptile,beetle insect,mouse/mice rodent,pony/ponies horse,cottage house,laptop computer,"
    "necklace ornament,helicopter aircraft/aircraft,wolf/wolves carnivore,mug container"
).split(",")


def fill(shape, noun):
    word, _, plural = noun.partition("/")
    return shape.format(a=f"{'an' if word[0] in 'aeiou' else 'a'} {word}", n=word, s=plural or f"{word}s")


def swaps(narrow, wide, shapes):
    """Rows of group, premise, hypothesis and label."""
    for shape in shapes:
        way, labels = ("upward", (E, N)) if shape in UPWARD else ("downward", (N, E))
        yield f"{way}, to the wider", fill(shape, narrow), fill(shape, wide), labels[0]
        yield f"{way}, to the narrower", fill(shape, wide), fill(shape, narrow), labels[1]


def taught(random):
    """Each case has its own row, between words made of other sounds than training uses."""
    used = set()

    def word():
        parts = ("th sh qu w j ch y str".split(), "ai oo ea i u".split(), "mb rv lth nd x".split())
        made = "".join(map(random.choice, parts)) + random.choice(["et", "or", "in", "ule", "ant"])
        return word() if made in used else used.add(made) or made

    def row(relation):
        return word(), relation, word() if random.random() < 0.6 else random.choice(["gadget", "reptile", "vehicle"])

    for _ in range(3):
        for shape in UPWARD + DOWNWARD:
            head, _, tail = fact = row("IsA")
            yield from ((fact, f"IsA, {group}", *rest) for group, *rest in swaps(head, tail, [shape]))
            fact = row("Synonym")
            yield fact, "Synonym", *(fill(shape, end) for end in random.sample(fact[::2], 2)), E
        for premise, hypothesis, label in REWORDED * 2:
            fact = row("IsA")
            yield fact, "IsA, reworded", fill(premise, fact[0]), fill(hypothesis, fact[2]), label
        for relation, shapes in OPPOSED.items():
            for premise, hypothesis, label in shapes * 2:
                fact = word(), relation, word()
                one, other = random.sample(fact[::2], 2)
                yield fact, relation, fill(premise, one), fill(hypothesis, other), label
        for premise, hypothesis in STILL_NEUTRAL * 2:
            fact = row(random.choice(["IsA", "Synonym"]))
            yield fact, "control: a true row, and still neutral", fill(premise, fact[0]), fill(hypothesis, fact[2]), N


def report(title, cases, *columns):
    right = defaultdict(list)
    for (group, _, _, label), *answers in zip(cases, *columns, strict=True):
        for name in (group, "all"):
            right[name].append([answer == label for answer in answers])
    print(title)
    for name, rows in sorted(right.items()):
        print(
            f"  {name:42}{len(rows):5}",
            *(f"{100 * sum(column) / len(rows):7.1f}" for column in zip(*rows, strict=True)),
        )


def main(home, seed="0"):
    random = Random(int(seed))
    rows = list(taught(random))
    cases, facts = [row[1:] for row in rows], [row[0] for row in rows]
    with Platform(home) as platform, TemporaryDirectory() as folder:

        def labels(cases):
            return [answer.label for answer in platform.nli_pairs(case[1:3] for case in cases)]

        def labels_with(facts):
            with (table := Path(folder, "rows.csv")).open("w", newline="") as file:
                csv.writer(file).writerows([("head", "relation", "tail"), *facts])
            platform.ingest_knowledge(table)
            try:
                return labels(cases)
            finally:
                platform.remove_knowledge(table)

        without, stored, removed = labels(cases), labels_with(facts), labels(cases)
        irrelevant = labels_with([(head, relation, "teapot") for head, relation, _ in facts])
        report("Made-up words: pairs, % right without the row, and with it", cases, without, stored)
        for name, answers in (("a removed row", removed), ("an irrelevant row", irrelevant)):
            same = sum(map(str.__eq__, answers, without, strict=True))
            print(f"  control: {name} leaves {same} of {len(cases)} answers alone")

        real = [
            case
            for kind in KINDS
            for case in swaps(*kind.split(), random.sample(UPWARD, 3) + random.sample(DOWNWARD, 3))
        ]
        answers = list(platform.nli_pairs(case[1:3] for case in real))
        alone, informed = [answer.without_knowledge for answer in answers], [answer.label for answer in answers]
        report("Real nouns: pairs, % right by the checkpoint, and with WordNet", real, alone, informed)


if __name__ == "__main__":
    main(*sys.argv[1:])
