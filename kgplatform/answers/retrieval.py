"""The sentences that may answer a question, each with what speaks for reading it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from kgplatform.answers.framing import Framed
from kgplatform.answers.inquiry import Inquiry, Prospect
from kgplatform.answers.knowledge import Knower
from kgplatform.answers.records import STATED, Passage
from kgplatform.answers.search import forms
from kgplatform.knowledge.records import concept
from kgplatform.language.names import Span
from kgplatform.language.phrases import content_words
from kgplatform.language.statements import statement
from kgplatform.models.answers.candidates import Candidate, fits, wanted_types
from kgplatform.models.answers.likeness import Likeness
from kgplatform.models.answers.windows import Edit
from kgplatform.runtime.context import Context
from kgplatform.runtime.ids import sentence_id
from kgplatform.store import passages

_HUB, _MATCHES = 150, 80  # sentences
_FETCHED, _SURROUNDED, _STATED = 10, 5, 3
_AROUND, _FARTHER = (1, -1, 2, 3), (-2, 4, -3, 5)
_LONGEST = 3_000  # characters of a sentence that is read
_START = 25  # characters, within which a sentence's subject starts


class Retriever:
    def __init__(self, context: Context, likeness: Likeness, knower: Knower | None) -> None:
        self._store, self._lexicon, self._likeness, self._knower = context.store, context.lexicon, likeness, knower

    def retrieve(self, inquiry: Inquiry) -> None:
        """Its prospects: the nearest sentences that name its entities, those around them, and its leads'."""
        framed, named = inquiry.framed, self._likeness.lemmas(" ".join(inquiry.framed.names))
        inquiry.asked = [lemma for lemma in self._likeness.lemmas(framed.frame.words) if lemma not in named]
        stated = [lead for lead in inquiry.candidates if lead.kind == STATED]
        leads: dict[int, list[Candidate]] = defaultdict(list)
        for lead in [lead for lead in inquiry.candidates if lead.kind != STATED] + stated[:_STATED]:
            leads[lead.passage.id].append(lead)
        matched = {} if framed.frame.is_open else self._matched(inquiry, [*inquiry.asked, *named])
        steps = self._places(inquiry, inquiry.asked + named * (len(framed.names) > 1), [*matched][:_FETCHED])
        whole = passages.whole(self._store, {*steps, *leads})
        for id_, [lead, *_] in leads.items():
            if bare := lead.bare:
                whole[id_] = lead.passage._replace(text=statement(*bare[1:4], self._lexicon))
        kept = [passage for passage in whole.values() if len(passage.text) <= _LONGEST]
        edits = self._knower.edits(framed, kept) if self._knower else {}
        found = [self._prospect(framed, p, leads[p.id], steps.get(p.id, 0), edits.get(p.id, [])) for p in kept]
        texts = (" ".join([p.passage.text, *(edit.text for edit in p.edits)]) for p in found)
        subjects = {p.passage.document for p in found if p.passage.position == 0 and p.features["leads"]}
        for prospect, likeness in zip(found, self._likeness.of(inquiry.asked, texts).tolist(), strict=True):
            prospect.features.update(likeness=likeness, topic=float(prospect.passage.document in subjects))
        if not framed.frame.is_open:
            self._add_matches(found, matched, inquiry.asked)
        inquiry.prospects = found

    def _matched(self, inquiry: Inquiry, lemmas: list[str]) -> dict[Passage, float]:
        """A statement has all of its sentence's words, so these find it better than its names do."""
        words = {form: 1.0 for word in lemmas for form in forms(word, self._lexicon)}
        return dict(passages.matching(self._store, words, [], inquiry.scope, _MATCHES))

    def _add_matches(self, prospects: list[Prospect], matched: dict[Passage, float], asked: list[str]) -> None:
        scores, best = {hit.id: score for hit, score in matched.items()}, max(matched.values(), default=1)
        documents = defaultdict[str, float](float)
        for hit, score in matched.items():
            documents[hit.document] += score
        for prospect, rare in zip(
            prospects, self._likeness.rare(asked, [p.passage.text for p in prospects]), strict=True
        ):
            prospect.features["rare"] = rare
            prospect.features["match"] = scores.get(prospect.passage.id, 0) / best
            prospect.features["document"] = documents[prospect.passage.document] / max(documents.values(), default=1)

    def _places(self, inquiry: Inquiry, words: list[str], matched: list[Passage]) -> dict[int, int]:
        """The ids of sentences, each with its distance from the one that was found."""
        relatives = self._knower.relatives(inquiry.framed) if self._knower else []
        found = list({hit.id: hit for hit in self._hits(inquiry, relatives)}.values())
        near = dict(zip(found, self._likeness.of(words, (hit.text for hit in found)).tolist(), strict=True))
        ranked = sorted(found, key=lambda hit: (-near[hit], hit.position, hit.id))
        openings = [hit for hit in ranked if hit.position == 0][:2]
        taught = [hit for hit in ranked if any(word in hit.text.lower() for word in relatives)]
        most = max(_FETCHED, 2 * inquiry.limit)
        steps = {hit.id: 0 for hit in [*ranked[:most], *taught[:most], *openings, *matched]}
        for step in (*_AROUND, *_FARTHER):
            for hit in [*ranked[: _SURROUNDED if step in _AROUND else 2], *openings]:
                steps.setdefault(sentence_id(hit.document, hit.position + step), step)
        return {sentence_id(hit.document, 0): -1 for hit in ranked[:2]} | steps

    def _hits(self, inquiry: Inquiry, relatives: list[str]) -> list[Passage]:
        """Those of the names that few sentences have. Where every name is a hub or unknown, the words decide."""
        names, scope = inquiry.framed.names, inquiry.scope
        each = (passages.naming(self._store, ids, scope, _HUB + 1) for ids in names.values() if ids)
        few = [hit for hits in each if len(hits) <= _HUB for hit in hits]
        if few and not relatives:
            return few
        premises = " ".join(lead.stated for lead in inquiry.candidates if "graph:" in lead.features)
        words = {word: weight / 2 for word, weight in self._expanded(self._likeness.lemmas(premises)).items()}
        words |= self._expanded([*inquiry.asked, *self._likeness.lemmas(" ".join(names))])

        def matching(needed: list[list[str]]) -> list[Passage]:
            return [hit for hit, _ in passages.matching(self._store, words, needed, scope, _MATCHES)]

        found = few or matching([group for name, ids in names.items() for group in self._spellings(name, bool(ids))])
        found = found or (matching([list(names)]) if len(names) > 1 else [])
        inflected = [f"{word}{ending}" for word in relatives for ending in ("", "ed")]
        return found + (matching([inflected]) if relatives else [])

    def _spellings(self, name: str, known: bool) -> list[list[str]]:
        """Groups of phrases, of each of which a sentence that has the name has one."""
        words = content_words(name)
        if not known or name.islower():
            return [[word] for word in words]
        return [[name, *(word for word in words[-1:] if not self._lexicon.knows(word))]]

    def _expanded(self, lemmas: Iterable[str]) -> dict[str, float]:
        words: dict[str, float] = {}
        for lemma in lemmas:
            for word in self._likeness.kin(lemma):
                for form in forms(word, self._lexicon):
                    words[form] = max(words.get(form, 0), self._likeness.related(lemma)[word] ** 2)
        return dict(sorted(words.items(), key=lambda item: -item[1]))

    def _prospect(
        self, framed: Framed, passage: Passage, leads: list[Candidate], step: int, edits: list[Edit]
    ) -> Prospect:
        entities, spans = framed.entities, {name: list(literal(name, passage)) for name in framed.names}
        for named in passage.names:
            if named.entity in entities:
                spans[entities[named.entity]].append((named.start, named.end))
        for name, some in spans.items():
            some += [(min(e.start, e.end - 1), e.end) for e in edits if e.term == concept(name)]
        known = {span for some in spans.values() for span in some} or {lead.known for lead in leads if lead.known}
        others = [named for named in passage.names if named.entity not in entities]
        wanted = wanted_types(framed.frame, self._lexicon)
        features = {
            "names it": sum(map(bool, spans.values())) / len(spans) if spans else 0.0,
            "no names": not spans,
            "leads": bool(known) and min(known)[0] < _START,
            "opening": passage.position == 0,
            "after": step > 0,
            "before": step < 0,
            "steps": math.log1p(abs(step)),
            "others": math.log1p(len(others)),
            "length": math.log(len(passage.text) / 150),
            "wanted": any(fits(named.spelling, named.type, wanted) for named in others),
            "wants": bool(wanted),
            "fact": max((lead.features.get("near:score", 1.0) for lead in leads), default=0),
        }
        return Prospect(passage, sorted(known), {name: float(value) for name, value in features.items()}, edits)


def literal(name: str, passage: Passage) -> Iterable[Span]:
    """Where the name is written, other than within a word."""
    if name.lower() in passage.text.lower():
        pattern = rf"(?<!\w){re.escape(name)}(?:e?s)?(?!\w)"
        yield from (match.span() for match in re.finditer(pattern, passage.text, re.IGNORECASE * name.islower()))
