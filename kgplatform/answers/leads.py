"""The stored edges that bear on a question: its stated facts, the facts that may entail it, and predicted links."""

import re
from collections.abc import Callable, Iterable, Mapping

from kgplatform.answers.framing import Framed
from kgplatform.answers.glance import most_telling
from kgplatform.answers.holdings import Holdings, holdings
from kgplatform.answers.records import ENTAILED, PREDICTED, STATED, YES, Passage, Scope
from kgplatform.language.phrases import normal_form
from kgplatform.language.relation import Oriented, may_lead_to, parse_relation
from kgplatform.models.answers.candidates import Candidate
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.store import answers
from kgplatform.store.answers import Attested, Side

_CIRCUMSTANCES = {"in": ["time", "place"], "on": ["time"], "during": ["time"], "at": ["place"], "for": ["amount"]}
_ENDED = "no longer "
_COMPARED, _NEAREST = 2_000, 8  # relations of the entity


class Leads:
    """Of a question whose ends are entities. With `whole`, all of their relations are at hand."""

    def __init__(self, context: Context, framed: Framed, scope: Scope, least: float, whole: bool) -> None:
        assert framed.ends
        self._store, self._lexicon, self._scope, self._frame = context.store, context.lexicon, scope, framed.frame
        relations = self._frame.relations(self._lexicon)
        self._texts, self._passive = [text for text, _ in relations], relations[0].reversed
        side = Side(framed.ends[0], framed.ends[1], least)
        self._side = side.turned() if self._passive else side
        both = holdings(self._store, self._side, self._lexicon, None if whole or relations[1:] else self._texts[0])
        self._held: dict[bool, Holdings] = dict(zip((False, True), both, strict=True))

    def stated(self) -> list[Candidate]:
        """With those that a sentence says have ended."""
        spelled = {
            Oriented(spelling, turned): None
            for turned, held in self._held.items()
            for text in self._texts
            for marker in ("", _ENDED)
            for spelling in held.spellings.get((marker + text, turned), ())
        }
        found = self._facts(spelled, STATED)
        for candidate in found:
            candidate.ended = candidate.stated.startswith(_ENDED) and not self._texts[0].startswith(_ENDED)
            candidate.triple = None if candidate.ended else candidate.triple
        return found + [candidate for text in self._texts for candidate in self._circumstances(text)]

    def entailed(self, limit: int) -> list[Candidate]:
        asked = parse_relation(self._texts[0])
        scores = {
            key: score
            for key, score in answers.premises_of(self._store, self._texts).items()
            if key.text in self._held[key.reversed].facts and may_lead_to(parse_relation(key.text), asked)
        }
        return self._facts(scores, ENTAILED, "graph:", limit)

    def similar(self, likeness: Callable[[list[str]], Array], limit: int) -> list[Candidate]:
        """The facts of the relations whose words are nearest to the one asked."""
        keys = [
            Oriented(text, turned) for turned, held in self._held.items() for _, text, _ in held.commonest[:_COMPARED]
        ]
        keys = [key for key in keys if key.reversed or key.text not in self._texts]
        near = sorted(zip(keys, likeness([key.text for key in keys]).tolist(), strict=True), key=lambda pair: -pair[1])
        return self._facts(dict(near[:_NEAREST]), ENTAILED, "near:", limit)

    def predicted(self, limit: int) -> list[Candidate]:
        links = answers.predictions(self._store, self._side, self._scope, self._texts)[:limit]
        return [self._candidate(link, False, PREDICTED, "link:") for link in links]

    def _circumstances(self, text: str) -> Iterable[Candidate]:
        """ "Was acquired in" asks when or where someone acquired its subject."""
        verb, _, preposition = text.rpartition(" ")
        if not verb or preposition not in _CIRCUMSTANCES:
            return
        active, passive = normal_form(f"{verb} by", self._lexicon)
        asked = active if passive else verb, passive, _CIRCUMSTANCES[preposition]
        for link in answers.circumstances(self._store, self._side, self._scope, *asked):
            sentence, at = link.evidence.text, link.evidence.text.find(link.object)
            spans = link.evidence.spans and [
                *link.evidence.spans[2 * passive :][:2],
                *[max(at, 0), at + len(link.object) * (at >= 0)],
            ]
            evidence = link.evidence._replace(sentence=sentence, subject=link.subject, object=link.object, spans=spans)
            yield self._candidate(link._replace(relation=text, evidence=evidence), False, STATED, "")

    def _facts(
        self, scores: Mapping[Oriented, float | None], kind: str, source: str = "", limit: int = 0
    ) -> list[Candidate]:
        found = []
        for turned, held in self._held.items():
            if scored := [(score, held.facts[text]) for (text, against), score in scores.items() if against == turned]:
                links = answers.facts(self._store, scored, self._side.least, self._scope, limit)
                found += [self._candidate(link, turned, kind, source) for link in links]
        return sorted(found, key=lambda candidate: -candidate.features.get(f"{source}score", 0))[: limit or None]

    def _candidate(self, link: Attested, turned: bool, kind: str, source: str) -> Candidate:
        """`turned` says that the link runs against the question."""
        found, evidence = lead_of(link, kind, source, turned), link.evidence
        if not self._frame.is_open:
            return found
        end = int((self._side.objects is None) != turned)
        found.name, found.other = (link.subject, link.object)[end], (link.object, link.subject)[end]
        if kind == PREDICTED and not link.read:  # its evidence may have the pair either way round
            end = int(found.name not in evidence.subject and evidence.subject not in found.name)
        found.answer, found.type = (
            found.name if link.confidence is None and not link.read else (evidence.subject, evidence.object)[end],
            link.types[end],
        )
        if spans := evidence.spans:
            found.known, found.span = (spans[2 - 2 * end], spans[3 - 2 * end]), (spans[2 * end], spans[2 * end + 1])
            written = re.search(re.escape(found.answer) + r"\w*", evidence.text[slice(*found.span)], re.IGNORECASE)
            if written:
                found.span = found.span[0] + written.start(), found.span[0] + written.end()
                found.answer = written[0] if found.answer.islower() else found.answer
        return found


def between(context: Context, framed: Framed, scope: Scope, least: float, limit: int) -> list[Candidate]:
    """The relations that are stated or predicted between two entities, either way."""
    assert framed.ends
    store, side = context.store, Side(framed.ends[0], framed.ends[1], least)
    sides = list(dict.fromkeys((side, side.turned())))
    stated = answers.facts(
        store, ((None, ids) for way in sides for ids in answers.held(store, way).values()), least, scope
    )
    known = {link.triple for link in stated}
    predicted = [
        link for way in sides for link in answers.predictions(store, way, scope, None) if link.triple not in known
    ]
    return _listed(stated, predicted[:limit], lambda link: link.relation)


def everywhere(context: Context, framed: Framed, scope: Scope, least: float, limit: int) -> list[Candidate]:
    """Every pair that a relation is stated of, and with a `limit`, predicted of."""
    texts = list(dict.fromkeys([framed.frame.relations(context.lexicon)[0].text, framed.frame.relation]))
    stated = answers.facts(context.store, [(None, answers.facts_with(context.store, texts, least))], least, scope)
    known = {link.triple[::2] for link in stated}
    predicted = answers.predictions(context.store, None, scope, texts) if limit else []
    new = {link.triple[::2]: link for link in predicted[::-1] if link.triple[::2] not in known}
    return _listed(stated, new.values(), lambda link: " ".join(link.triple))


def about(context: Context, framed: Framed, scope: Scope, least: float, limit: int) -> list[Candidate]:
    """What is stated of an entity, in the order of `most_telling`."""
    [entities] = framed.names.values()
    ids = most_telling(answers.briefs(context.store, entities, least), context.lexicon)
    some = ids[:limit] if limit and scope == Scope() else ids
    stated = answers.facts(context.store, ((-place, [id_]) for place, id_ in enumerate(some)), least, scope)
    stated.sort(key=lambda link: -(link.score or 0))
    return _listed(stated[: limit or None], [], lambda link: " ".join(link.triple))


def _listed(
    stated: Iterable[Attested], predicted: Iterable[Attested], answer: Callable[[Attested], str]
) -> list[Candidate]:
    found = []
    for kind, source, links in ((STATED, "", stated), (PREDICTED, "link:", predicted)):
        for link in links:
            found.append(lead := lead_of(link, kind, source))
            lead.answer, lead.name = answer(link), "\t".join(link.triple)
    return found


def lead_of(link: Attested, kind: str, source: str, turned: bool = False) -> Candidate:
    """As an answer to whether the link holds. `source` names the score that it was found by."""
    features = {"fact:": 1.0, "fact:confidence": link.confidence or 1.0, "fact:turned": float(turned)}
    features |= {source: 1.0, f"{source}score": link.score or 0.0} if source else {"fact:stated": 1.0}
    passage = Passage(link.sentence, link.evidence.text, -1, link.document, link.date, link.date_precision, link.page)
    found = Candidate(
        YES, YES, "", passage, None, features, kind, link.evidence.relation, link.triple if kind != ENTAILED else None
    )
    found.settled = link.score if link.read else 1.0 if kind == STATED and link.confidence is None else None
    found.bare = link.evidence if link.evidence.sentence is None else None
    return found
