"""The questions that the scorer of answers is fitted on, each set with a home of its own documents."""

import csv
import json
import random
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fitting import extractor, records

from kgplatform.answers.marking import UNMARKED, WRONG, mark, words
from kgplatform.answers.records import Gold
from kgplatform.language.names import NAME
from kgplatform.language.phrases import content_words, normal_form
from kgplatform.language.statements import statement
from kgplatform.models.entailment.wording import one_way
from kgplatform.runtime.ids import content_id

CLOSED = ("claims", "statements", "triples", "deeds")  # the sets whose answer is yes, no or nothing
ARTICLES = 1_000  # of AllSides, in the home that has trained models

_STRANGE = (  # relations that an encyclopedia's openings seldom state
    "sue", "praise", "invest in", "sell", "buy", "hire", "criticize", "fund", "own", "advise", "apologize to", "fine",
    "rescue", "interview", "compete with", "borrow from", "supply", "insure", "employ", "sponsor",
)  # fmt: skip


class Set(NamedTuple):
    sources: list[Path]
    texts: dict[str, str]
    questions: list[Gold]
    trained: bool = False  # whether the home has link predictors and a graph
    home: str | None = None  # the set whose home it shares
    evidence: dict[str, list[str]] | None = None  # the sentences that settle each claim


def is_for_fitting(document):
    """The other half of the documents is for the reported figures."""
    return content_id(document) % 2 == 0


def texts_of(path):
    return {str(row["id"]): row["text"] for row in records(path)}


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def labelled(folder):
    rows = records(folder / "questions.jsonl.gz")
    golds = [
        Gold(r["question"], (r["subject"], r["relation"], r["object"]), r["document"], r["answers"], r["ignore"])
        for r in rows
    ]
    path = folder / "documents.jsonl.gz"
    return Set([path], texts_of(path), [gold for gold in golds if is_for_fitting(gold.document)])


def everyday(path):
    """Model-labelled questions on Wikinews, for answers that are no names."""
    ids, rows = (
        list(texts := texts_of(path)),
        csv.DictReader(Path(__file__).with_name("everyday.tsv").open(), delimiter="\t"),
    )
    golds = [
        Gold(
            row["question"],
            None,
            ids[int(row["article"])],
            [one.split("|") for one in row["answers"].split(";") if one],
            [],
        )
        for row in rows
    ]
    return Set([path], texts, golds)


def claims(folder):
    """A claim is a question whose answer is yes, no or nothing."""
    path, answers = folder / "documents.jsonl.gz", {"supported": [["yes"]], "refuted": [["no"]], "unknown": []}
    rows = [row for row in records(folder / "claims.jsonl.gz") if is_for_fitting(row["document"])]
    golds = [Gold(row["claim"], None, None, answers[row["verdict"]], []) for row in rows]
    return Set([path], texts_of(path), golds, evidence={row["claim"]: row["evidence"] for row in rows})


def closed(labelled, lexicon, careful):
    """Plain statements: with a right answer, with that denied, with another question's answer, or another's relation.

    `ignore` has the subject, and the spellings of a right answer.
    """
    draw, golds = random.Random(careful), []
    answered = [gold for gold in labelled.questions if gold.answers and gold.triple[2] == "?"]
    for gold in draw.sample(answered, 130):
        (subject, relation, _), right = gold.triple, draw.choice(gold.answers)[0]
        text, turned = normal_form(relation, lexicon)
        alike = draw.random() < 0.5  # the wrong answer is one to the same relation, or one from the same document
        near = [g for g in answered if (g.triple[1] == relation if alike else g.document == gold.document)]
        others = [one[0] for g in near for one in g.answers if mark(gold, one[0], gold.document, str) == [WRONG]]
        single = alike and sum(len(g.answers) for g in near) < 1.15 * len(near)  # then it excludes the right one
        kinds = [("", right, [["yes"]]), ("not ", right, [["no"]])][: 1 + (draw.random() < 0.4)]
        for marker, object_, answers in [*kinds, *[("", draw.choice(others), [["no"]] * single) for _ in others[:1]]]:
            first, second = (object_, subject) if turned else (subject, object_)
            triple = first, marker + text, second
            claim = statement(*triple, lexicon) if careful else None
            golds.append(Gold(claim, triple, gold.document, answers, [[subject, *one] for one in gold.answers]))
        if right[0].isupper() and draw.random() < 0.6:
            triple = subject, draw.choice(_STRANGE), right
            golds.append(Gold(statement(*triple, lexicon) if careful else None, triple, gold.document, [], []))
    return labelled._replace(questions=golds, home="wikipedia")


def idle(labelled, lexicon):
    """As `predict --relation` asks: entities with a relation that is not theirs, and answers with their question's."""
    draw, asked = random.Random(0), {(gold.document, *gold.triple[:2]) for gold in labelled.questions}
    golds, relations = [], sorted({gold.triple[1] for gold in labelled.questions})
    for gold in draw.sample([gold for gold in labelled.questions if gold.triple[2] == "?"], 300):
        subject, relation = draw.choice([gold.triple[0], *(one[0] for one in gold.answers)]), draw.choice(relations)
        if (gold.document, subject, relation) not in asked and not subject[0].isdigit():
            golds.append(Gold(None, (subject, relation, "?"), gold.document, [], []))
    for gold in draw.sample([gold for gold in labelled.questions if gold.triple[2] == "?"], 120):
        golds.append(Gold(None, (gold.triple[0], draw.choice(_STRANGE), "?"), gold.document, [], []))
    for gold in draw.sample([gold for gold in labelled.questions if gold.answers and gold.triple[2] == "?"], 350):
        subject, relation = gold.answers[0][0], gold.triple[1]
        named = subject[0].isupper() and not any(map(str.isdigit, subject)) and subject.lower() not in lexicon.homelands
        if named and one_way(normal_form(relation, lexicon)[0]) and (gold.document, subject, relation) not in asked:
            golds.append(Gold(None, (subject, relation, "?"), gold.document, [], []))
    return labelled._replace(questions=golds, home="wikipedia")


def open_domain(gold, folder):
    """CaRB's tuples with one argument hidden, for relations of every kind. A third get another sentence's relation."""
    tuples, draw = defaultdict(list), random.Random(0)
    for sentence, *parts in (line.split("\t") for line in gold.read_text().splitlines()):
        if len(parts) > 2 and not parts[2].startswith(("C: ", "T: ", "L: ")):
            tuples[sentence].append((parts[1].strip(), parts[0].strip(), parts[2].strip()))
    relations, golds = [relation for some in tuples.values() for _, relation, _ in some if content_words(relation)], []
    texts = {str(i): sentence for i, sentence in enumerate(tuples)}
    for id_, sentence in texts.items():
        for triple in tuples[sentence][:2]:
            hidden = draw.choice((0, 2))
            known, relation = triple[2 - hidden], triple[1]
            answers = [
                [other[hidden]] for other in tuples[sentence] if (other[1], other[2 - hidden]) == (relation, known)
            ]
            if (
                content_words(known)
                and content_words(triple[hidden])
                and max(len(end.split()) for end in triple[::2]) < 8
            ):
                if draw.random() < 1 / 3 and not {*content_words(other := draw.choice(relations))} & {*words(sentence)}:
                    relation, answers = other, []
                asked = ("?", relation, known) if hidden == 0 else (known, relation, "?")
                english = f"What {relation} {known}?" if hidden == 0 else None
                golds.append(
                    Gold(
                        english,
                        asked,
                        id_,
                        answers,
                        [
                            [phrase]
                            for other in tuples[sentence]
                            for phrase in other[::2]
                            if answers and other[1].split()[:1] == relation.split()[:1]
                        ],
                    )
                )
    path = written(folder / "carb.jsonl", ({"id": id_, "text": text} for id_, text in texts.items()))
    return Set([path], texts, golds)


def deeds(news, lexicon, careful):
    """Facts between two names in the news, with a verb or an object that their article lacks; closed or open."""
    draw, golds, reader = random.Random(careful), [], extractor()
    texts, objects = dict(islice(news.texts.items(), 300)), []

    def worded(triple, *rest):
        return Gold(statement(*triple, lexicon) if draw.random() < 0.5 else None, triple, *rest)

    for (id_, text), extraction in zip(texts.items(), reader.extract(list(texts.values())), strict=True):
        mentions = (m for sentence in extraction.sentences for m in sentence.mentions if m.resolved)
        named = [m for m in mentions if m.subject.kind == m.object.kind == NAME and not m.relation.startswith("be")]
        for m in draw.sample(named, min(len(named), 1)):
            first, second, verb = m.subject.text, m.object.text, draw.choice(_STRANGE)
            if verb[:4] not in text:
                triple = first, verb, second if careful else "?"
                golds.append(Gold(statement(*triple, lexicon) if careful else None, triple, id_, [], []))
            if careful and draw.random() < 0.4:
                triple = first, m.relation, second
                golds.append(worded(triple, id_, [["yes"]], [[first, second]]))
            if careful and (others := [name for name in objects if name not in text]) and draw.random() < 0.6:
                golds.append(worded((first, m.relation, draw.choice(others)), id_, [], []))
            objects.append(second)
    return news._replace(questions=golds, home="news")


def sets(data, folder, lexicon):
    wikipedia = labelled(data / "questions" / "wikipedia")
    news = written(folder / "allsides.jsonl", islice(records(data / "news" / "allsides-000.jsonl.gz"), ARTICLES))
    return {
        "wikipedia": wikipedia._replace(questions=[gold for i, gold in enumerate(wikipedia.questions) if i % 3]),
        "web": labelled(data / "questions" / "web"),
        "news": (wikinews := everyday(data / "news" / "wikinews.jsonl.gz")),
        "deeds": deeds(wikinews, lexicon, True),
        "undone": deeds(wikinews, lexicon, False),
        "carb": open_domain(data / "carb" / "dev_gold.tsv", folder),
        "claims": claims(data / "questions" / "claims"),
        "idle": idle(wikipedia, lexicon),
        "statements": closed(wikipedia, lexicon, True),
        "triples": closed(wikipedia, lexicon, False),
        "big": Set(
            [*wikipedia.sources, news],
            wikipedia.texts,
            wikipedia.questions[::6],
            True,
        ),
    }


def label(name, gold, answer, document, texts):
    """As `mark`. A phrase of CaRB has no one right extent, so most of it is right, and a part of it is not wrong."""
    marked = mark(gold, answer, document, lambda id_: texts.get(id_, " ".join(gold.triple or ())))
    if name == "carb" and marked[0] < 0:
        own = {*content_words(answer)}
        shares = [len(own & {*content_words(one)}) / len(own | {*content_words(one)}) for [one] in gold.answers]
        near = any(own & {*content_words(one)} for [one] in gold.answers + gold.ignore)
        return [i for i, share in enumerate(shares) if share >= 0.6] or [UNMARKED if near else marked[0]]
    return [WRONG] if name in CLOSED and marked[0] < 0 else marked
